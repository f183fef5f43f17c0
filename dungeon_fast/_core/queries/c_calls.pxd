"""The calls by which capi.pyx reaches the backend in use. Shapes and indices have been checked.

A session is a map and a scratch. The calls raise as the rest of the core does. They are declared
`noexcept` so that capi.pyx sees their -1, and can turn the exception into its own code.
"""

from libc.stdint cimport int32_t, uint8_t

from ..grid.cells cimport Index, Triple

ctypedef int (*Load)(void* session, const uint8_t* mask, Triple shape) noexcept nogil
ctypedef int (*FindMinutes)(void* session, Index start, Index exit, int32_t* minutes) noexcept nogil
ctypedef int (*FindField)(
    void* session, Index start, double limit, int32_t fill, int32_t* minutes
) noexcept nogil


cdef struct Calls:
    void* plan
    void* (*new_session)(void* plan, bint keeps_its_map) noexcept nogil  # NULL if memory is short
    void (*free_session)(void* session) noexcept nogil
    void (*recover)(void* session) noexcept nogil  # must follow an exception
    bint (*is_open)(const void* session, Index index) noexcept nogil
    Load load
    FindMinutes find_minutes
    FindField find_field
