# The calls that queries/c_calls.pxd describes.

from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free

from ..grid.bitmap cimport cell_of, is_open
from ..grid.cells cimport Cell32, Cells, Index, Triple, volume_of
from ..loaders.mask cimport load_mask
from ..model.map cimport Map
from ..model.query cimport Query, Result, empty_result, field_query, minutes_query, whole_minutes
from ..queries.answer cimport answer
from ..queries.c_calls cimport FindField, FindMinutes, Load


cdef struct Session:
    Plan* plan
    Map map
    Scratch scratch


cdef Calls calls_for(Plan* plan) noexcept:
    return Calls(
        plan=plan, new_session=c_new_session, free_session=c_free_session, recover=c_recover,
        is_open=c_is_open, load=<Load>c_load, find_minutes=<FindMinutes>c_find_minutes,
        find_field=<FindField>c_find_field,
    )


cdef void* c_new_session(void* plan, bint keeps_its_map) noexcept nogil:
    cdef Session* session = <Session*>calloc(1, sizeof(Session))
    if session != NULL:
        session.plan = <Plan*>plan
        init_map(&session.map, Moves(STRAIGHT_MOVES, cuts_corners=False), NULL)
        session.map.is_kept = keeps_its_map
    return session


cdef void c_free_session(void* session) noexcept nogil:
    release_map(&(<Session*>session).map)
    release_scratch(&(<Session*>session).scratch)
    free(session)


cdef void c_recover(void* session) noexcept nogil:
    release_scratch(&(<Session*>session).scratch)


cdef bint c_is_open(const void* session, Index index) noexcept nogil:
    cdef const Map* map = &(<const Session*>session).map
    return is_open(&map.grid, cell_of(&map.grid, index))


cdef int c_load(Session* session, const uint8_t* mask, Triple shape) except -1 nogil:
    return load_mask(&session.map, shape, mask, mask + volume_of(shape), &session.scratch.work)


cdef int c_find_minutes(
    Session* session, Index start, Index exit, int32_t* minutes
) except -1 nogil:
    cdef Cell32 start_cell = cell_of(&session.map.grid, start)
    cdef Cell32 exit_cell = cell_of(&session.map.grid, exit)
    cdef Query query = minutes_query(Cells(&start_cell, 1), Cells(&exit_cell, 1))
    cdef Result result = empty_result()
    answer(session.plan, &session.map, &query, &session.scratch, &result)
    minutes[0] = whole_minutes(result.minutes)
    return 0


cdef int c_find_field(
    Session* session, Index start, double limit, int32_t fill, int32_t* minutes
) except -1 nogil:
    cdef Cell32 start_cell = cell_of(&session.map.grid, start)
    cdef Query query = field_query(Cells(&start_cell, 1), limit)
    cdef Result result = empty_result()
    result.field = minutes
    result.fill = fill
    answer(session.plan, &session.map, &query, &session.scratch, &result)
    return 0
