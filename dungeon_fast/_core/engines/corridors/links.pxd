"""Links: a char for each Cell that says which of its six straight ways are open.

In a corridor that tells at one load where to go next. The ways are those of list_straight_steps().
"""

from libc.stdint cimport uint8_t

from ...grid.bitmap cimport Grid, guard_words, word_count
from ...grid.chars cimport write_chars
from ...grid.moves cimport list_straight_steps
from ...simd.simd cimport VECTOR_BYTES, byte_lanes, every_byte

cdef enum:
    # The bits of a link.
    WAYS = 0b111111
    UNVISITED = 1 << 6
    EXIT = 1 << 7


cdef inline int ways_but_back(int way) noexcept nogil:
    """The set of ways by which a search may go on after a move along `way`: all but back."""
    return WAYS & ~(1 << (5 - way))


cdef inline Py_ssize_t links_size(const Grid* grid) noexcept nogil:
    return 64 * (word_count(grid) + 3 * guard_words(grid))


cdef inline void write_links(const Grid* grid, uint8_t* links) noexcept nogil:
    """Write each open cell's link into `links`, which needs links_size() bytes.

    It first writes plain chars a little further on. Each link then overwrites a char that lies
    more than a step behind, and so is no longer needed. The links of rock mean nothing.
    """
    cdef Py_ssize_t guard = guard_words(grid)
    cdef uint8_t* chars = links + 2 * 64 * guard
    cdef Py_ssize_t[6] steps
    cdef Py_ssize_t i, way
    cdef uint8_t possible = 0
    list_straight_steps(grid, steps)
    for way in range(6):
        if steps[way] != 0:
            possible |= 1 << way
    write_chars(grid, chars, -guard, word_count(grid) + guard, possible)
    cdef byte_lanes link
    for i in range(64 * word_count(grid) // VECTOR_BYTES):
        link = every_byte(UNVISITED)
        for way in range(6):
            link |= (<const byte_lanes*>(chars + steps[way]))[0] & <uint8_t>(1 << way)
        (<byte_lanes*>links)[i] = link
        chars += VECTOR_BYTES
