"""Makes one call of the C interface, from this thread or from one that Python did not start."""

from cpython.exc cimport PyErr_Occurred
from libc.stdlib cimport free, malloc

from dungeon_fast.capi cimport (
    NO_MEMORY, Cell, Shape, escape_time, free_grid, free_scratch, grid_distances,
    grid_escape_time, new_grid, new_scratch,
)


cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    int pthread_create(pthread_t* thread, void* options, void* (*run)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t thread, void** result)


cdef enum:
    NEW_GRID, ESCAPE_TIME, GRID_ESCAPE_TIME, GRID_DISTANCES

NAMES = "new_grid", "escape_time", "grid_escape_time", "grid_distances"


cdef struct Job:
    int call
    const char* cells
    Py_ssize_t side
    void* grid
    void* scratch
    int* field
    int answer
    bint left_an_exception


cdef int ask(Job* job) noexcept nogil:
    """The minutes from the first cell to the one below it on the last level. 0 for a new grid."""
    cdef Py_ssize_t side = job.side
    cdef void* grid
    cdef int code
    if job.call == NEW_GRID:
        grid = new_grid(job.cells, side, side, side)
        code = NO_MEMORY if grid == NULL else 0
        free_grid(grid)
        return code
    if job.call == ESCAPE_TIME:
        return escape_time(
            job.scratch, job.cells, Shape(side, side, side), Cell(0, 0, 0), Cell(side - 1, 0, 0)
        )
    if job.call == GRID_ESCAPE_TIME:
        return grid_escape_time(job.grid, 0, 0, 0, side - 1, 0, 0)
    code = grid_distances(job.grid, 0, 0, 0, -1, -1, job.field)
    return code if code != 0 else job.field[(side - 1) * side * side]


cdef void* run(void* argument) noexcept nogil:
    cdef Job* job = <Job*>argument
    job.answer = ask(job)
    with gil:
        job.left_an_exception = PyErr_Occurred() != NULL
    return NULL


cdef class Caller:
    """Makes the same call again and again, on the same grid and scratch."""

    cdef Job job
    cdef bytes cells

    def __cinit__(self, str name, bytes cells, Py_ssize_t side):
        self.cells = cells
        self.job.call = NAMES.index(name)
        self.job.cells = cells
        self.job.side = side
        self.job.grid = new_grid(cells, side, side, side)
        self.job.scratch = new_scratch()
        self.job.field = <int*>malloc(sizeof(int) * len(cells))

    def __dealloc__(self):
        free_grid(self.job.grid)
        free_scratch(self.job.scratch)
        free(self.job.field)

    def here(self):
        with nogil:
            run(&self.job)
        return self.job.answer, self.job.left_an_exception

    def in_a_raw_thread(self):
        cdef pthread_t thread
        if pthread_create(&thread, NULL, run, &self.job) != 0:
            raise OSError("no thread could be started")
        with nogil:
            pthread_join(thread, NULL)
        return self.job.answer, self.job.left_an_exception
