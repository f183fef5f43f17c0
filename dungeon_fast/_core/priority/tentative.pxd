"""How a search keeps and compares the minutes that it has found so far.

In memory of its own it keeps them XOR the bits of infinity. So zeroed memory reads as "not
reached", and pages that no search comes to cost nothing.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from ..grid.memory cimport List, append, items_of, reserve
from ..grid.sorting cimport sort
from ..model.query cimport Result
from ..model.scratch cimport Scratch, borrow_block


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


cdef inline int report_reach(
    List* reached, const double* own_minutes, Scratch* scratch, Result* result
) except -1 nogil:
    """Answer a REACH from the list of each Index that has minutes in a search's own memory."""
    cdef Py_ssize_t i
    sort(reached, borrow_block(scratch))
    reserve(result.minutes_of_cells, sizeof(double) * reached.count)
    cdef const uint32_t* indices = items_of(reached)
    cdef double* minutes = <double*>result.minutes_of_cells.memory
    for i in range(reached.count):
        append(result.route, indices[i])
        minutes[i] = flipped(own_minutes[indices[i]], infinity_bits())
    return 0
