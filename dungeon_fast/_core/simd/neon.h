/* Any 64-bit Arm. simd.h says what these do. */
#include <arm_neon.h>
#define VECTOR_BYTES 16
#include "types.h"

static inline uint64_t where_equal(const byte_lanes *one, const byte_lanes *other) {
    const byte_lanes own = (byte_lanes)(words){OWN_BITS, OWN_BITS};
    uint8x16_t bits[4];
    for (int i = 0; i < 4; i++) bits[i] = (uint8x16_t)((byte_lanes)(one[i] == other[i]) & own);
    /* Three rounds of adding neighbours make one byte of every eight. */
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
    return ((words)vpaddq_u8(sums, sums))[0];
}

static inline byte_lanes bits_to_bytes(uint64_t bits) {
    const words sources = {0, EVERY_BYTE}, own = {OWN_BITS, OWN_BITS};
    const uint8x16_t copies = vqtbl1q_u8((uint8x16_t)vdupq_n_u16(bits), (uint8x16_t)sources);
    return (byte_lanes)vtstq_u8(copies, (uint8x16_t)own);
}

static inline int any_bit(lanes v) {
    return ((words)vpmaxq_u32((uint32x4_t)v, (uint32x4_t)v))[0] != 0;
}

static inline lanes lanes_up(lanes v) { return (lanes)vextq_u8(vdupq_n_u8(0), (uint8x16_t)v, 12); }
static inline lanes lanes_down(lanes v) { return (lanes)vextq_u8((uint8x16_t)v, vdupq_n_u8(0), 4); }
