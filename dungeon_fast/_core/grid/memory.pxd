"""Blocks of memory, which grow on demand and are reused. A failed allocation raises MemoryError."""

from libc.stdint cimport uint32_t, uintptr_t
from libc.stdlib cimport calloc, free, realloc

from ..simd.simd cimport VECTOR_BYTES, every_lane, lanes, noinline_int, settled, unlikely
from ..simd.system cimport fence, keep_thread_state, prefer_huge_pages

cdef enum:
    CACHE_LINE = 64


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
    """Return `size` zeroed bytes of a block, which its user must leave zeroed.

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
