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

    ctypedef void inlined_void

    lanes every_lane(uint32_t value)
    uint64_t bytes_either(const uint8_t* bytes, uint8_t one, uint8_t other)
    uint64_t bytes_equal(const uint8_t* bytes, uint8_t value)
    void bits_to_bytes(uint8_t* bytes, uint64_t bits, uint8_t value)
    lanes in_register(lanes vector)
    bint any_bit(lanes vector)
    uint32_t set_lanes(lanes vector)
    lanes bit_counts(lanes vector)
    lanes gather_lanes(const uint8_t* bits, size_t first, uint32_t pitch, int count)
    uint64_t pick_bits(uint64_t bits, int pitch, int count)
    void prefer_huge_pages(void* memory, size_t size)

    int lowest_bit "__builtin_ctzll"(uint64_t bits)
    int leading_zeros "__builtin_clz"(uint32_t bits)
    void prefetch_at(const void* base, Py_ssize_t offset)
    bint likely(bint condition)
    bint unlikely(bint condition)
