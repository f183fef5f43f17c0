"""What both loops of the ring queue run in: a char for each cell, and a ring of ints."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ...grid.bitmap cimport Grid, longest_step
from ...simd.simd cimport VECTOR_BYTES, bits_to_bytes, byte_lanes

cdef enum:
    LAP = 4096  # slots that are used before the ring may wrap; fewer wrap more often
    SLACK = 8  # slots that may be written past the tail


cdef inline uint32_t* next_front(
    uint32_t* ring, const uint32_t* head, uint32_t* tail, Py_ssize_t moves
) noexcept nogil:
    """Where the next minute's entries begin: after this one's, or back at the first slot.

    The ring wraps as soon as they are sure to fit before this minute's, so it never overruns and
    stays in the cache. Between two wraps no entry comes twice, which bounds its size.
    """
    return ring if head - ring >= LAP + SLACK + moves * (tail - head) else tail


cdef inline Py_ssize_t guard_size(const Grid* grid) noexcept nogil:
    """The rock that the chars need at either end."""
    return (longest_step(grid) // 64 + 1) * 64


cdef inline Py_ssize_t chars_size(const Grid* grid) noexcept nogil:
    """Without the guards."""
    return (grid.size // 64 + 1) * 64


cdef inline void write_chars(const Grid* grid, uint8_t* chars, uint8_t open) noexcept nogil:
    """`open` for an open cell, and 0 for rock and the guards."""
    cdef Py_ssize_t word, part, guard = guard_size(grid), size = chars_size(grid)
    cdef const uint64_t* bits = grid.open
    memset(chars - guard, 0, guard)
    for word in range(size // 64):
        for part in range(64 // VECTOR_BYTES):
            (<byte_lanes*>(chars + 64 * word))[part] = open & bits_to_bytes(
                bits[word] >> part * VECTOR_BYTES
            )
    memset(chars + size, 0, guard)
