"""The calls that capi.pyx passes on to the backend in use. Shapes and indices have been checked."""

from libc.stdint cimport uint8_t, uint32_t

from ..grid.bitmap cimport Triple
from ..grid.field cimport Field


cdef struct Calls:
    void* (*new_workspace)(uint32_t moves) noexcept nogil
    void (*free_workspace)(void* space) noexcept nogil
    int (*load)(void* space, const uint8_t* mask, Triple shape) noexcept nogil
    int (*minutes)(void* space, Py_ssize_t start, Py_ssize_t exit) noexcept nogil
    int (*field)(void* space, Py_ssize_t start, Field field) noexcept nogil
