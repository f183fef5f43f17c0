/* Vectors of VECTOR_BYTES, which may stand at any address. */
#include <stddef.h>
#include <stdint.h>

#define LANES (VECTOR_BYTES / 4)
#define WORDS (VECTOR_BYTES / 8)
#define ANYWHERE __attribute__((aligned(1), may_alias))
typedef uint8_t byte_lanes __attribute__((vector_size(VECTOR_BYTES))) ANYWHERE;
typedef uint32_t lanes __attribute__((vector_size(VECTOR_BYTES))) ANYWHERE;
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES))) ANYWHERE;
typedef uint32_t four_lanes __attribute__((vector_size(16))) ANYWHERE;
typedef uint64_t loose_word ANYWHERE;

typedef double four_doubles __attribute__((vector_size(32))) ANYWHERE;
typedef uint64_t four_words __attribute__((vector_size(32))) ANYWHERE;
#define four_from(at) ((four_doubles){(at)[0], (at)[1], (at)[2], (at)[3]})
#define any_word(four) ((four)[0] | (four)[1] | (four)[2] | (four)[3])

/* Return types for a function that each caller needs compiled for its constant arguments. */
#define inlined_void __attribute__((always_inline)) void
#define inlined_int __attribute__((always_inline)) int
/* And for one whose loop needs all the registers to itself. */
#define noinline_int __attribute__((noinline)) int
#pragma GCC diagnostic ignored "-Wattributes" /* Cython gives variables the return type too */

#define EVERY_BYTE 0x0101010101010101ULL
#define OWN_BITS 0x8040201008040201ULL /* byte k holds its bit k */

static inline lanes every_lane(uint32_t value) { return (lanes){0} + value; }
