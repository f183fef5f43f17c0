# Cuts routes into legs, for the command to print. In Python that takes longer than to find them.

from libc.stdint cimport int64_t

from ..grid.moves cimport CUBE, STAY


cdef tuple legs_of(bytes cells, bytes lengths, Py_ssize_t axes):
    cdef const int32_t* cell = <const int32_t*><const char*>cells
    cdef const int32_t* length = <const int32_t*><const char*>lengths
    cdef Py_ssize_t cell_count = len(cells) // (sizeof(int32_t) * axes)
    cdef bytes legs = PyBytes_FromStringAndSize(NULL, sizeof(int64_t) * cell_count)
    cdef bytes counts = PyBytes_FromStringAndSize(NULL, len(lengths))
    cdef int32_t* count = <int32_t*><char*>counts
    cdef Py_ssize_t route, total = 0
    for route in range(len(lengths) // sizeof(int32_t)):
        count[route] = write_legs(cell, length[route], axes, <int64_t*><char*>legs + total)
        total += count[route]
        cell += length[route] * axes
    return legs[: sizeof(int64_t) * total], counts


cdef Py_ssize_t write_legs(
    const int32_t* cell, Py_ssize_t length, Py_ssize_t axes, int64_t* legs
) noexcept:
    """Write the legs of a route of `length` cells, and return how many there are.

    A leg is the number of its move in the cube, plus CUBE (27) for each time that it is made.
    """
    cdef Py_ssize_t _, axis, count = 0
    cdef int move, last_move = STAY
    for _ in range(length - 1):
        move = 0
        for axis in range(axes):
            move = 3 * move + cell[axes + axis] - cell[axis]
        move += STAY
        if move != last_move:
            legs[count] = move
            count += 1
        legs[count - 1] += CUBE
        last_move = move
        cell += axes
    return count
