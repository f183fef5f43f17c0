"""The declarations of simd.h. Cython takes a vector for an integer, so its operators work."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef extern from "simd.h" nogil:
    const char* VECTOR_SET
    enum:
        LANES
        GATHER_PITCH

    # These may stand at any address.
    ctypedef uint32_t lanes
    ctypedef uint32_t eight_lanes
    ctypedef uint64_t loose_word

    lanes every_lane(uint32_t value)
    uint64_t bytes_equal(const uint8_t* bytes, uint8_t value)
    void bits_to_bytes(uint8_t* bytes, uint64_t bits, uint8_t value)
    bint any_bit(lanes vector)
    lanes one_where_set(lanes vector)
    lanes gather_lanes(const uint8_t* bits, size_t first, uint32_t pitch, int count)
    uint64_t pick_bits(uint64_t bits, int pitch, int count)
    lanes lanes_beside(const uint32_t* at, lanes before, lanes here, lanes after)
    void prefer_huge_pages(void* memory, size_t size)

    int lowest_bit "__builtin_ctzll"(uint64_t bits)
    void prefetch "__builtin_prefetch"(const void* address)
    bint likely(bint condition)
    bint unlikely(bint condition)
