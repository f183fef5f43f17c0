/* Any x86-64. simd.h says what these do. */
#include <emmintrin.h>
#define VECTOR_BYTES 16
#define VECTOR_REGISTER "+v"
#define LEAST_DOUBLES _mm_min_pd
#include "types.h"

static inline uint64_t where_equal(const byte_lanes *one, const byte_lanes *other) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (uint64_t)_mm_movemask_epi8((__m128i)(one[i] == other[i])) << 16 * i;
    return bits;
}

static inline byte_lanes bits_to_bytes(uint64_t bits) {
    const byte_lanes own = (byte_lanes)(words){OWN_BITS, OWN_BITS};
    const __m128i pairs = _mm_unpacklo_epi8(_mm_cvtsi32_si128(bits), _mm_cvtsi32_si128(bits));
    const byte_lanes copies = (byte_lanes)_mm_shuffle_epi32(_mm_unpacklo_epi16(pairs, pairs), 0x50);
    return (byte_lanes)((copies & own) == own);
}

static inline int any_bit(lanes v) { return _mm_movemask_epi8((__m128i)(v == 0)) != 0xFFFF; }

static inline lanes lanes_up(lanes v) { return (lanes)_mm_slli_si128((__m128i)v, 4); }
static inline lanes lanes_down(lanes v) { return (lanes)_mm_srli_si128((__m128i)v, 4); }
