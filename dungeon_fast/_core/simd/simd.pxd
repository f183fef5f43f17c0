"""The declarations of simd.h. Cython takes a vector for an integer, so its operators work."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef extern from "simd/simd.h" nogil:
    const char* VECTOR_SET
    enum:
        VECTOR_BYTES
        LANES  # of 32 bits
        WORDS  # of 64 bits

    # These may stand at any address.
    ctypedef uint32_t byte_lanes
    ctypedef uint32_t lanes
    ctypedef uint64_t words
    ctypedef uint32_t eight_lanes
    ctypedef uint64_t loose_word

    ctypedef void inlined_void
    ctypedef int inlined_int

    uint64_t bytes_either(const uint8_t* bytes, uint8_t one, uint8_t other)
    uint64_t bytes_equal(const uint8_t* bytes, uint8_t value)
    byte_lanes bits_to_bytes(uint64_t bits)
    void blend_bytes(uint8_t* bytes, uint64_t bits, uint8_t value)
    lanes every_lane(uint32_t value)
    bint any_bit(lanes vector)
    lanes lanes_up(lanes vector)
    lanes lanes_down(lanes vector)
    words words_up(words vector)
    words words_down(words vector)

    int bit_count(uint64_t bits)
    int lowest_bit "__builtin_ctzll"(uint64_t bits)
    uint64_t high_product(uint64_t one, uint64_t other)
    void prefetch_at(const void* base, Py_ssize_t offset)
    bint likely(bint condition)
    bint unlikely(bint condition)
