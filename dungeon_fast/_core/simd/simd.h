/* What Cython cannot say: vector types and intrinsics. The compiler's target picks a CPU's header.

   Each header sets VECTOR_BYTES, and perhaps VECTOR_REGISTER (a constraint for asm) and
   LEAST_DOUBLES. It includes types.h, and defines:
     where_equal(one, other)          for 64 bytes of each, bit i is set where byte i is the same
     bits_to_bytes(bits)              byte i is 255 where bit i is set, else 0
     any_bit(v)                       whether v is not all zeros
     lanes_up(v), lanes_down(v)       lane i moves to i + 1 or to i - 1, and a zero comes in */
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __SIZEOF_POINTER__ != 8
#error "the core needs gcc or clang, and a little-endian 64-bit target"
#endif

#if defined(__AVX512BW__)
#include "avx512.h"
#elif defined(__AVX2__)
#include "avx2.h"
#elif defined(DUNGEON_FAST_GENERIC)
#include "generic.h"
#elif defined(__SSE2__)
#include "sse2.h"
#elif defined(__aarch64__)
#include "neon.h"
#else
#include "generic.h"
#endif

/* Hidden from the optimiser, which might reorder its parts, or make it anew in a loop. */
static inline lanes settled(lanes v) {
#ifdef VECTOR_REGISTER
    __asm__("" : VECTOR_REGISTER(v));
#endif
    return v;
}

static inline byte_lanes every_byte(uint8_t value) { return (byte_lanes){0} + value; }

/* For 64 bytes, bit i is set where bytes[i] is others[i]. */
static inline uint64_t bytes_alike(const uint8_t *bytes, const uint8_t *others) {
    return where_equal((const byte_lanes *)bytes, (const byte_lanes *)others);
}

/* The same where bytes[i] is `value`. */
static inline uint64_t bytes_equal(const uint8_t *bytes, uint8_t value) {
    const byte_lanes v = every_byte(value), values[] = {v, v, v, v};
    return where_equal((const byte_lanes *)bytes, values);
}

/* All ones for each word that is zero, else zero. */
static inline words zero_words(words v) { return (words)(v == 0); }

/* All ones in each lane where `one` is less, else zero. */
static inline words where_below(doubles one, doubles other) { return (words)(one < other); }

/* In each lane the lesser; or `other`, if `one` is a quiet NaN. */
static inline doubles least_of(doubles one, doubles other) {
#ifdef LEAST_DOUBLES
    return LEAST_DOUBLES(one, other);
#else
    return (doubles)((words)other ^ (((words)one ^ (words)other) & where_below(one, other)));
#endif
}

static inline doubles every_double(double value) { return value - (doubles){0}; }

static inline double least_lane(doubles v) {
#if VECTOR_BYTES == 64
    return _mm512_reduce_min_pd(v);
#else
    double least = v[0];
    for (int i = 1; i < WORDS; i++) least = v[i] < least ? v[i] : least;
    return least;
#endif
}

/* 255 for each byte that is `value`, else 0. */
static inline byte_lanes same_bytes(byte_lanes v, uint8_t value) {
    return (byte_lanes)(v == every_byte(value));
}

/* With `new` in the place of each byte that is `old`. */
static inline byte_lanes replace_bytes(byte_lanes v, uint8_t old, uint8_t new) {
#if VECTOR_BYTES == 64 /* one instruction in the place of three, which the compiler does not find */
    const __mmask64 is_old = _mm512_cmpeq_epi8_mask((__m512i)v, _mm512_set1_epi8(old));
    return (byte_lanes)_mm512_mask_mov_epi8((__m512i)v, is_old, _mm512_set1_epi8(new));
#else
    return v ^ (same_bytes(v, old) & (uint8_t)(old ^ new));
#endif
}

/* Set bytes[i] to `value` where bit i is set, for 64 bytes. */
static inline void blend_bytes(uint8_t *bytes, uint64_t bits, uint8_t value) {
    for (int i = 0; i < 64; i += VECTOR_BYTES) {
        byte_lanes *some = (byte_lanes *)(bytes + i);
        *some ^= (*some ^ value) & bits_to_bytes(bits >> i);
    }
}

/* Join `count` pairs of bytes, or with no `high` widen single ones, and take 1 from each. */
static inline void widen_less_one(
    int32_t *restrict out, const uint8_t *restrict low, const uint8_t *restrict high, size_t count
) {
#pragma GCC unroll 1 /* or gcc would unroll a constant count, and not vectorise it */
    for (size_t i = 0; i < count; i++) out[i] = low[i] + (high ? high[i] << 8 : 0) - 1;
}

/* Without the instruction, the builtin is a call into the compiler's library. */
static inline int bit_count(uint64_t bits) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
#endif
}

/* Whether each of 16 numbers differs by less than `bound` from its partner. None is negative. */
static inline int all_within(const int16_t *one, const int16_t *other, int16_t bound) {
    typedef uint64_t two __attribute__((vector_size(16)));
    const eight_shorts *a = (const eight_shorts *)one, *b = (const eight_shorts *)other;
    const eight_shorts low = a[0] - b[0], high = a[1] - b[1];
    const int16_t least = -bound;
    const two within = (two)((low < bound) & (low > least) & (high < bound) & (high > least));
    return (within[0] & within[1]) == UINT64_MAX;
}

static inline int highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }

static inline uint64_t rotated(uint64_t bits, int left) {
    return bits << left | bits >> (-left & 63);
}

static inline uint64_t high_product(uint64_t one, uint64_t other) {
    return (unsigned __int128)one * other >> 64;
}

/* The offset may lead outside the block, where a pointer must not go. */
static inline void prefetch_at(const void *base, ptrdiff_t offset) {
    __builtin_prefetch((const void *)((uintptr_t)base + offset));
}

/* Into the second cache, so that it evicts nothing that is in use. */
static inline void prefetch_far(const void *at) { __builtin_prefetch(at, 0, 2); }
