/* x86-64 with AVX-512 F and BW. simd.h says what these do. */
#include <immintrin.h>
#define VECTOR_BYTES 64
#define VECTOR_REGISTER "+v"
#define LEAST_DOUBLES _mm512_min_pd
#include "types.h"

static inline uint64_t where_equal(const byte_lanes *one, const byte_lanes *other) {
    return _mm512_cmpeq_epi8_mask((__m512i)*one, (__m512i)*other);
}

static inline byte_lanes bits_to_bytes(uint64_t bits) { return (byte_lanes)_mm512_movm_epi8(bits); }

static inline int any_bit(lanes v) { return _mm512_test_epi32_mask((__m512i)v, (__m512i)v) != 0; }

#define ZEROS _mm512_setzero_si512()
static inline lanes lanes_up(lanes v) { return (lanes)_mm512_alignr_epi32((__m512i)v, ZEROS, 15); }
static inline lanes lanes_down(lanes v) { return (lanes)_mm512_alignr_epi32(ZEROS, (__m512i)v, 1); }
