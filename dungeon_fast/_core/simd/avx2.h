/* x86-64 with AVX2. simd.h says what these do. No pext or pdep: AMD's are slow before Zen 3. */
#include <immintrin.h>
#define VECTOR_BYTES 32
#define VECTOR_REGISTER "+v"
#define LEAST_DOUBLES _mm256_min_pd
#include "types.h"

static inline uint64_t where_equal(const byte_lanes *one, const byte_lanes *other) {
    const uint32_t first = _mm256_movemask_epi8((__m256i)(one[0] == other[0]));
    return (uint64_t)_mm256_movemask_epi8((__m256i)(one[1] == other[1])) << 32 | first;
}

static inline byte_lanes bits_to_bytes(uint64_t bits) {
    const words sources = {0, EVERY_BYTE, 2 * EVERY_BYTE, 3 * EVERY_BYTE};
    const words own = (words){0} + OWN_BITS;
    const words copies = (words)_mm256_shuffle_epi8(_mm256_set1_epi32(bits), (__m256i)sources);
    return (byte_lanes)((byte_lanes)(copies & own) == (byte_lanes)own);
}

static inline int any_bit(lanes v) { return !_mm256_testz_si256((__m256i)v, (__m256i)v); }

/* alignr shifts each half by itself, so it takes what crosses over from a shift by a whole half. */
static inline lanes lanes_up(lanes v) {
    const __m256i half_up = _mm256_permute2x128_si256((__m256i)v, (__m256i)v, 0x08);
    return (lanes)_mm256_alignr_epi8((__m256i)v, half_up, 12);
}

static inline lanes lanes_down(lanes v) {
    const __m256i half_down = _mm256_permute2x128_si256((__m256i)v, (__m256i)v, 0x81);
    return (lanes)_mm256_alignr_epi8(half_down, (__m256i)v, 4);
}
