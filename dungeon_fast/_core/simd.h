/* What Cython cannot say: vector types, intrinsics and hints to the system.
   The compiler's target picks the branch; setup.py sets it for each module. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __SIZEOF_POINTER__ != 8
#error "the core needs a little-endian 64-bit target"
#endif

#if defined(__AVX512BW__)
#include <immintrin.h>
#define VECTOR_SET "avx512"
#define LANES 16
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_SET "avx2"
#define LANES 8
#else
#if defined(__SSE2__)
#include <emmintrin.h>
#endif
#define VECTOR_SET "portable"
#define LANES 4
#endif

#define UNALIGNED __attribute__((aligned(1), may_alias))
typedef uint32_t lanes __attribute__((vector_size(4 * LANES))) UNALIGNED;
typedef uint32_t eight_lanes __attribute__((vector_size(32))) UNALIGNED;
typedef uint8_t byte_lanes __attribute__((vector_size(4 * LANES))) UNALIGNED;
typedef uint64_t loose_word UNALIGNED;

/* The return type of a function that each caller needs compiled for its constant arguments. */
#define inlined_void __attribute__((always_inline)) void

static inline lanes every_lane(uint32_t value) { return (lanes){0} + value; }

/* Hides a value from the optimiser, which would regroup a chain of operations into a longer
   one, or rebuild a constant in every turn of a loop. */
static inline lanes in_register(lanes v) {
#if defined(__x86_64__)
    __asm__("" : "+v"(v));
#endif
    return v;
}

/* Bit i is set where bytes[i] is `one` or `other`, for 64 bytes. */
static inline uint64_t bytes_either(const uint8_t *bytes, uint8_t one, uint8_t other) {
    const byte_lanes ones = (byte_lanes)in_register(every_lane(0x01010101u * one));
    const byte_lanes others = (byte_lanes)in_register(every_lane(0x01010101u * other));
#if LANES == 16
    const __m512i all = _mm512_loadu_si512(bytes);
    const uint64_t bits = _mm512_cmpeq_epi8_mask(all, (__m512i)ones);
    return bits | _mm512_cmpeq_epi8_mask(all, (__m512i)others);
#else
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 4 * LANES) {
        const byte_lanes some = *(const byte_lanes *)(bytes + i);
        const byte_lanes equal = (byte_lanes)((some == ones) | (some == others));
#if LANES == 8
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)equal) << i;
#elif defined(__SSE2__)
        bits |= (uint64_t)_mm_movemask_epi8((__m128i)equal) << i;
#else
        /* Byte k keeps its bit k, and the product sums the bytes into the top one. */
        uint64_t half[2];
        memcpy(half, &equal, 16);
        for (int h = 0; h < 2; h++)
            bits |= (half[h] & 0x8040201008040201) * 0x0101010101010101 >> 56 << (i + 8 * h);
#endif
    }
    return bits;
#endif
}

#define bytes_equal(bytes, value) bytes_either(bytes, value, value)

/* The reverse: bytes[i] = value where bit i is set, else 0. */
static inline void bits_to_bytes(uint8_t *bytes, uint64_t bits, uint8_t value) {
#if LANES == 16
    _mm512_storeu_si512(bytes, _mm512_maskz_set1_epi8(bits, value));
#else
    typedef uint64_t words __attribute__((vector_size(4 * LANES)));
    const byte_lanes own_bit = (byte_lanes)((words){0} + 0x8040201008040201);
    for (int i = 0; i < 64; i += 4 * LANES, bits >>= 4 * LANES) {
        const uint64_t ones = 0x0101010101010101;
#if LANES == 8
        const words copies = (words)_mm256_shuffle_epi8(
            _mm256_set1_epi32((int)bits), (__m256i)(words){0, ones, 2 * ones, 3 * ones});
#else
        const words copies = {(bits & 255) * ones, (bits >> 8 & 255) * ones};
#endif
        const byte_lanes is_set = (byte_lanes)(((byte_lanes)copies & own_bit) == own_bit);
        *(byte_lanes *)(bytes + i) = is_set & value;
    }
#endif
}

static inline int any_bit(lanes v) {
#if LANES == 16
    return _mm512_test_epi32_mask((__m512i)v, (__m512i)v) != 0;
#elif LANES == 8
    return !_mm256_testz_si256((__m256i)v, (__m256i)v);
#else
    return (v[0] | v[1] | v[2] | v[3]) != 0;
#endif
}

/* Bit i is set where lane i is not zero. */
static inline uint32_t set_lanes(lanes v) {
#if LANES == 16
    return _mm512_test_epi32_mask((__m512i)v, (__m512i)v);
#elif LANES == 8
    return _mm256_movemask_ps((__m256)(v != 0));
#else
    return (v[0] != 0) | (v[1] != 0) << 1 | (v[2] != 0) << 2 | (v[3] != 0) << 3;
#endif
}

/* Lanes whose sum is the number of bits set. */
static inline lanes bit_counts(lanes v) {
    v -= v >> 1 & 0x55555555;
    v = (v & 0x33333333) + (v >> 2 & 0x33333333);
    v = (v + (v >> 4)) & 0x0F0F0F0F;
#if LANES == 16
    return (lanes)_mm512_sad_epu8((__m512i)v, _mm512_setzero_si512());
#elif LANES == 8
    return (lanes)_mm256_sad_epu8((__m256i)v, _mm256_setzero_si256());
#else
    v += v >> 8;
    return (v + (v >> 16)) & 63;
#endif
}

/* Lane i < count gets the 32 bits from bit first + i * pitch on; the others get 0.
   Reads a vector and 4 bytes. Only for a pitch up to GATHER_PITCH. */
#define GATHER_PITCH (LANES > 4 ? 33 : 0)
static inline lanes gather_lanes(const uint8_t *bits, size_t first, uint32_t pitch, int count) {
#if LANES == 16
    const lanes number = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define SHUFFLE(at, by) (lanes) _mm512_permutexvar_epi32((__m512i)(by), _mm512_loadu_si512(at))
#elif LANES == 8
    const lanes number = {0, 1, 2, 3, 4, 5, 6, 7};
#define SHUFFLE(at, by) (lanes) _mm256_permutevar8x32_epi32((__m256i)*(lanes *)(at), (__m256i)(by))
#else
    const lanes number = {0};
#define SHUFFLE(at, by) (by)
#endif
    const lanes bit = number * pitch + (uint32_t)(first & 7);
    const lanes low = SHUFFLE(bits + first / 8, bit >> 5);
    const lanes high = SHUFFLE(bits + first / 8 + 4, bit >> 5);
    return (low >> (bit & 31) | high << 1 << (~bit & 31)) & (lanes)(number < (uint32_t)count);
}

/* Bits 0, pitch, 2 * pitch and so on, packed together; count is 4, 8 or 16. */
static inline uint64_t pick_bits(uint64_t bits, int pitch, int count) {
#if defined(__BMI2__)
    uint64_t wanted = 1;
    for (int n = 1; n < count; n *= 2) wanted |= wanted << n * pitch;
    return _pext_u64(bits, wanted);
#else
    uint64_t picked = 0;
    for (int n = 0; n < count; n++, bits >>= pitch) picked |= (bits & 1) << n;
    return picked;
#endif
}

/* The offset may lead outside the block, where a pointer must not go. */
static inline void prefetch_at(const void *base, ptrdiff_t offset) {
    __builtin_prefetch((const void *)((uintptr_t)base + offset));
}

/* Ask for huge pages, which save page faults and TLB misses. Only a hint. */
static inline void prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const uintptr_t page = 2 << 20, first = ((uintptr_t)memory + page - 1) & -page;
    const uintptr_t last = ((uintptr_t)memory + size) & -page;
    if (first < last) madvise((void *)first, last - first, MADV_HUGEPAGE);
#endif
}
