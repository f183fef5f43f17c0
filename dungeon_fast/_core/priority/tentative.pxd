"""How a search keeps and compares the minutes that it has found so far.

In memory of its own it keeps them XOR the bits of infinity. So zeroed memory reads as "not
reached", and pages that no search comes to cost nothing.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy


cdef inline uint64_t infinity_bits() noexcept nogil:
    return 0x7FF0000000000000ULL


cdef inline double flipped(double minutes, uint64_t mask) noexcept nogil:
    """The minutes with their bits XOR `mask`."""
    cdef uint64_t bits
    memcpy(&bits, &minutes, 8)
    bits ^= mask
    memcpy(&minutes, &bits, 8)
    return minutes


cdef inline double with_margin(double minutes) noexcept nogil:
    """Raise new minutes a little, so that a gain by mere rounding does not reopen a cell."""
    return minutes * (1 + 1e-14)


cdef inline double without_ties(double minutes) noexcept nogil:
    """Lower the best answer a little, so that routes that tie but for rounding need no search."""
    return minutes * (1 - 1e-13)
