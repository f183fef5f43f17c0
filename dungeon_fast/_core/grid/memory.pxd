"""Blocks of memory, which grow on demand and are reused."""

from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, free, realloc

from ..simd.simd cimport VECTOR_BYTES, every_lane, lanes, settled


cdef extern from "simd/pages.h" nogil:
    void prefer_huge_pages(void* memory, size_t size)
    void fence(void* block, size_t size, void* part, size_t used)


cdef struct Block:
    void* memory  # owned; a zeroed Block is empty
    size_t size


cdef inline bint reserve(Block* block, size_t size) noexcept nogil:
    """Make room for `size` bytes, keeping the contents. False if memory has run out."""
    cdef void* memory
    if size > block.size:
        memory = realloc(block.memory, size)
        if memory == NULL:
            return False
        block.memory, block.size = memory, size
    return True


cdef inline bint make_room(Block* block, size_t size) noexcept nogil:
    """The same for a list that grows step by step. Doubling keeps the total cost linear."""
    return size <= block.size or reserve(block, 2 * size + 64)


cdef inline void* reserve_dense(Block* block, size_t size) noexcept nogil:
    """Room that is whole cache lines and will be written all over, or NULL."""
    size = size + 63 & ~<size_t>63
    if size + 64 > block.size:
        release(block)
        if not reserve(block, size + 64):
            return NULL
        prefer_huge_pages(block.memory, block.size)
    cdef void* part = <void*>((<uintptr_t>block.memory + 63) & ~<uintptr_t>63)
    fence(block.memory, block.size, part, size)
    return part


cdef inline void* reserve_zeros(Block* block, size_t size) noexcept nogil:
    """For a block that its user leaves zeroed, or NULL. Pages cost nothing until written."""
    if size > block.size:
        release(block)
        block.memory = calloc(size, 1)
        block.size = size if block.memory else 0
    return block.memory


cdef inline void* zeroed(void* memory, size_t size) noexcept nogil:
    """Clears whole cache lines. For a few kilobytes, memset is slow to start."""
    cdef lanes zeros = settled(every_lane(0))
    cdef size_t line, part
    for line in range((size + 63) // 64):
        for part in range(64 // VECTOR_BYTES):
            (<lanes*>(<char*>memory + 64 * line))[part] = zeros
    return memory


cdef inline void release(Block* block) noexcept nogil:
    free(block.memory)
    block.memory, block.size = NULL, 0
