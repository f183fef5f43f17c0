/* Vectors of VECTOR_BYTES, which may stand at any address. */
#include <stddef.h>
#include <stdint.h>

#define LANES (VECTOR_BYTES / 4)
#define WORDS (VECTOR_BYTES / 8)

/* In two steps, since gcc 14 and 15 for aarch64 crash where one typedef has both attributes. */
#define LOOSE_VECTOR(name, lane, size) \
    typedef lane aliasing_##name __attribute__((vector_size(size), may_alias)); \
    typedef aliasing_##name name __attribute__((aligned(1)))

LOOSE_VECTOR(byte_lanes, uint8_t, VECTOR_BYTES);
LOOSE_VECTOR(lanes, uint32_t, VECTOR_BYTES);
LOOSE_VECTOR(words, uint64_t, VECTOR_BYTES);
LOOSE_VECTOR(doubles, double, VECTOR_BYTES);
LOOSE_VECTOR(four_lanes, uint32_t, 16);
LOOSE_VECTOR(eight_shorts, int16_t, 16);
LOOSE_VECTOR(four_doubles, double, 32);
LOOSE_VECTOR(four_words, uint64_t, 32);
typedef uint64_t loose_word __attribute__((aligned(1), may_alias));

#define four_from(at) ((four_doubles){(at)[0], (at)[1], (at)[2], (at)[3]})
/* All ones in each lane where `one` is less. The sign of the difference is quicker than a
   comparison, which the compiler takes apart where its vectors are narrower than these. */
#define where_less(one, other) (-((four_words)((one) - (other)) >> 63))
#define any_word(four) ((four)[0] | (four)[1] | (four)[2] | (four)[3])

/* Return types for a function that each caller needs compiled for its constant arguments. */
#define inlined_void __attribute__((always_inline)) void
#define inlined_int __attribute__((always_inline)) int
#define inlined_word __attribute__((always_inline)) uint64_t
/* And for one whose loop needs all the registers to itself. */
#define noinline_int __attribute__((noinline)) int
#pragma GCC diagnostic ignored "-Wattributes" /* Cython gives variables the return type too */

#define EVERY_BYTE 0x0101010101010101ULL
#define OWN_BITS 0x8040201008040201ULL /* byte k holds its bit k */

static inline lanes every_lane(uint32_t value) { return (lanes){0} + value; }
