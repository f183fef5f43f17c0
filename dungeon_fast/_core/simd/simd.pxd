"""The declarations of simd.h. Cython takes a vector for an integer, so its operators work."""

from libc.stdint cimport int16_t, int32_t, uint32_t, uint64_t, uint8_t


cdef extern from "simd/simd.h" nogil:
    enum:
        VECTOR_BYTES
        LANES  # of 32 bits
        WORDS  # of 64 bits

    # These may stand at any address.
    ctypedef uint32_t byte_lanes
    ctypedef uint32_t lanes
    ctypedef uint64_t words
    ctypedef double doubles
    ctypedef uint32_t four_lanes
    ctypedef uint64_t loose_word
    ctypedef double four_doubles
    ctypedef uint64_t four_words

    ctypedef void inlined_void
    ctypedef int inlined_int
    ctypedef uint64_t inlined_word
    ctypedef int noinline_int

    lanes settled(lanes vector)
    byte_lanes every_byte(uint8_t value)
    byte_lanes same_bytes(byte_lanes vector, uint8_t value)
    byte_lanes replace_bytes(byte_lanes vector, uint8_t old, uint8_t by)
    uint64_t bytes_equal(const uint8_t* bytes, uint8_t value)
    uint64_t bytes_alike(const uint8_t* bytes, const uint8_t* others)
    words zero_words(words vector)
    words where_below(doubles one, doubles other)
    doubles least_of(doubles one, doubles other)
    doubles every_double(double value)
    double least_lane(doubles vector)
    byte_lanes bits_to_bytes(uint64_t bits)
    void blend_bytes(uint8_t* bytes, uint64_t bits, uint8_t value)
    void widen_less_one(int32_t* out, const uint8_t* low, const uint8_t* high, size_t count)
    lanes every_lane(uint32_t value)
    bint any_bit(lanes vector)
    lanes lanes_up(lanes vector)
    lanes lanes_down(lanes vector)

    four_doubles four_from(const double* numbers)
    four_doubles four_from_floats "four_from"(const float* numbers)
    four_doubles four_from_bytes "four_from"(const uint8_t* numbers)
    four_words where_less(four_doubles one, four_doubles other)
    uint64_t any_word(four_words vector)  # their OR
    bint all_within(const int16_t* one, const int16_t* other, int16_t bound)
    int bit_count(uint64_t bits)
    int lowest_bit "__builtin_ctzll"(uint64_t bits)
    int highest_bit(uint64_t bits)
    uint64_t reversed_bytes "__builtin_bswap64"(uint64_t bits)
    uint64_t rotated(uint64_t bits, int left)
    uint64_t high_product(uint64_t one, uint64_t other)
    void prefetch_far(const void* at)
    void prefetch_at(const void* base, Py_ssize_t offset)
    bint likely(bint condition)
    bint unlikely(bint condition)
