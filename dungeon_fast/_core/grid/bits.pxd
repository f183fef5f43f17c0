"""Rearranging the bits of words."""

from libc.stdint cimport uint64_t

from ..simd.simd cimport inlined_void, reversed_bytes


cdef inline uint64_t reversed_bits(uint64_t bits) noexcept nogil:
    bits = reversed_bytes(bits)
    bits = bits >> 4 & 0x0F0F0F0F0F0F0F0FULL | (bits & 0x0F0F0F0F0F0F0F0FULL) << 4
    bits = bits >> 2 & 0x3333333333333333ULL | (bits & 0x3333333333333333ULL) << 2
    return bits >> 1 & 0x5555555555555555ULL | (bits & 0x5555555555555555ULL) << 1


cdef inline inlined_void swap_blocks(
    uint64_t* words, int count, int apart, uint64_t low_halves
) noexcept nogil:
    """One round of a transposition: words that are `apart` trade blocks across the diagonal."""
    cdef int i, shift = 64 // count * apart
    cdef uint64_t differ
    for i in range(count):
        if not i & apart:
            differ = (words[i] >> shift ^ words[i + apart]) & low_halves
            words[i] ^= differ << shift
            words[i + apart] ^= differ
