"""Sorts a list of 32-bit numbers. On the few hundred of a movement range, qsort is far slower."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from .memory cimport Block, List, items_of, reserve

cdef enum:
    DIGIT_BITS = 8
    DIGITS = 1 << DIGIT_BITS


cdef inline int sort(List* numbers, Block* spare) except -1 nogil:
    """Sort by radix, on how far each number is above the least. The two blocks may be swapped."""
    cdef uint32_t least = 0xFFFFFFFFU, most = 0
    cdef Py_ssize_t i, shift = 0
    for i in range(numbers.count):
        least = min(least, items_of(numbers)[i])
        most = max(most, items_of(numbers)[i])
    reserve(spare, sizeof(uint32_t) * numbers.count)
    while least < most and <size_t>(most - least) >> shift:
        sort_by_digit(items_of(numbers), numbers.count, least, shift, <uint32_t*>spare.memory)
        numbers.block, spare[0] = spare[0], numbers.block
        shift += DIGIT_BITS
    return 0


cdef inline void sort_by_digit(
    const uint32_t* numbers, Py_ssize_t count, uint32_t least, int shift, uint32_t* out
) noexcept nogil:
    cdef uint32_t[DIGITS] places
    cdef uint32_t digit, total = 0
    cdef Py_ssize_t i
    memset(places, 0, sizeof(places))
    for i in range(count):
        places[(numbers[i] - least) >> shift & (DIGITS - 1)] += 1
    for digit in range(DIGITS):
        places[digit], total = total, total + places[digit]
    for i in range(count):
        digit = (numbers[i] - least) >> shift & (DIGITS - 1)
        out[places[digit]] = numbers[i]
        places[digit] += 1
