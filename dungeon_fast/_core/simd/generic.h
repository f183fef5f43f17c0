/* Any CPU, in the compiler's own vectors. simd.h says what these do. */
#define VECTOR_BYTES 16
#include "types.h"

static inline uint64_t where_equal(const byte_lanes *one, const byte_lanes *other) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++) {
        const words own = (words)(one[i] == other[i]) & OWN_BITS;
        /* The product sums a word's bytes into the top one. */
        bits |= (own[0] * EVERY_BYTE >> 56 | own[1] * EVERY_BYTE >> 56 << 8) << 16 * i;
    }
    return bits;
}

static inline byte_lanes bits_to_bytes(uint64_t bits) {
    const words copies = {(bits & 255) * EVERY_BYTE, (bits >> 8 & 255) * EVERY_BYTE};
    return (byte_lanes)((byte_lanes)(copies & OWN_BITS) != 0);
}

static inline int any_bit(lanes v) { return (((words)v)[0] | ((words)v)[1]) != 0; }

static inline lanes lanes_up(lanes v) { return (lanes){0, v[0], v[1], v[2]}; }
static inline lanes lanes_down(lanes v) { return (lanes){v[1], v[2], v[3], 0}; }
