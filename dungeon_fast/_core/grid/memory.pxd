"""Blocks and lists, which grow on demand and are reused. A failed allocation raises MemoryError."""

from libc.stdint cimport uint32_t, uintptr_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from ..simd.simd cimport VECTOR_BYTES, every_lane, lanes, noinline_int, settled, unlikely
from ..simd.system cimport fence, keep_thread_state, prefer_huge_pages

cdef enum:
    CACHE_LINE = 64

    DIGIT_BITS = 8
    DIGITS = 1 << DIGIT_BITS


cdef struct Block:
    void* memory  # owned; a zeroed Block is empty
    size_t size


cdef struct List:
    Block block  # of 32-bit numbers
    Py_ssize_t count


cdef inline size_t round_up(size_t number, size_t unit) noexcept nogil:
    return (number + unit - 1) // unit * unit


cdef inline Py_ssize_t divide_up(Py_ssize_t number, Py_ssize_t unit) noexcept nogil:
    return <size_t>(number + unit - 1) // <size_t>unit


cdef inline noinline_int run_out_of_memory() except -1 nogil:
    keep_thread_state()
    with gil:
        raise MemoryError


cdef inline void release(Block* block) noexcept nogil:
    free(block.memory)
    block[0] = Block(NULL, 0)


cdef inline int reserve(Block* block, size_t size) except -1 nogil:
    """Make room for `size` bytes, keeping the contents."""
    if size <= block.size:
        return 0
    cdef void* memory = realloc(block.memory, size)
    if memory == NULL:
        run_out_of_memory()
    block[0] = Block(memory, size)
    return 0


cdef inline int make_room(Block* block, size_t size) except -1 nogil:
    """Make room for `size` bytes, keeping the contents. Doubling keeps the total cost linear."""
    if unlikely(size > block.size):
        reserve(block, 2 * size + CACHE_LINE)
    return 0


cdef inline void* reserve_lines(Block* block, size_t size) except NULL nogil:
    """Return `size` bytes of a block in whole, aligned cache lines, which are not cleared."""
    size = round_up(size, CACHE_LINE)
    if unlikely(size + CACHE_LINE > block.size):
        release(block)
        reserve(block, size + CACHE_LINE)
        prefer_huge_pages(block.memory, block.size)
    cdef void* part = <void*>round_up(<uintptr_t>block.memory, CACHE_LINE)
    fence(block.memory, block.size, part, size)
    return part


cdef inline void* reserve_zeros(Block* block, size_t size) except NULL nogil:
    """Return `size` bytes of a block: zeros if it had to grow, and else as its user left them.

    Its pages cost nothing until they are used.
    """
    if unlikely(size + CACHE_LINE > block.size):
        release(block)
        block.memory = calloc(size + CACHE_LINE, 1)
        if block.memory == NULL:
            run_out_of_memory()
        block.size = size + CACHE_LINE
    return <void*>round_up(<uintptr_t>block.memory, CACHE_LINE)


cdef inline void clear_lines(void* memory, size_t size) noexcept nogil:
    """Zero whole cache lines. For a few kilobytes, memset is slow to start."""
    cdef lanes zeros = settled(every_lane(0))  # or the compiler would call memset after all
    cdef Py_ssize_t line, part
    for line in range(divide_up(size, CACHE_LINE)):
        for part in range(64 // VECTOR_BYTES):
            (<lanes*>(<char*>memory + CACHE_LINE * line))[part] = zeros


cdef inline uint32_t* items_of(const List* numbers) noexcept nogil:
    return <uint32_t*>numbers.block.memory


cdef inline int make_room_for(List* numbers, Py_ssize_t more) except -1 nogil:
    return make_room(&numbers.block, sizeof(uint32_t) * (numbers.count + more))


cdef inline int append(List* numbers, uint32_t number) except -1 nogil:
    make_room_for(numbers, 1)
    items_of(numbers)[numbers.count] = number
    numbers.count += 1
    return 0


cdef inline int sort(List* numbers, Block* spare) except -1 nogil:
    """Sort by radix, on how far each number is above the least. The two blocks may be swapped.

    On the few hundred cells of a movement range, qsort is far slower.
    """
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
