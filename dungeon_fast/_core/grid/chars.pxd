"""The padded grid as a char for each cell, which is what the searches on a queue run in."""

from libc.stdint cimport uint8_t, uint64_t

from ..simd.simd cimport VECTOR_BYTES, bits_to_bytes, byte_lanes
from .bitmap cimport Grid


cdef inline void write_chars(
    const Grid* grid, uint8_t* chars, Py_ssize_t first_word, Py_ssize_t end_word, uint8_t if_open
) noexcept nogil:
    """Write 64 chars for each of those words of the bitmap, which may include its guards.

    `chars` points at the char of Cell 0. Rock gets 0.
    """
    cdef const uint64_t* bits = grid.open
    cdef byte_lanes* out
    cdef Py_ssize_t word, part
    for word in range(first_word, end_word):
        out = <byte_lanes*>(chars + 64 * word)
        for part in range(64 // VECTOR_BYTES):
            out[part] = bits_to_bytes(bits[word] >> (part * VECTOR_BYTES)) & if_open
