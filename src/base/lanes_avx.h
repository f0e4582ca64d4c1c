// Conversions for which AVX2 and AVX-512 have instructions. A float travels as its bits. Code that
// uses them tests LANE_CONVERSIONS, and otherwise works the same bits out by arithmetic.
#ifndef WTEX_BASE_LANES_AVX_H
#define WTEX_BASE_LANES_AVX_H

#include "base/lanes.h"

#define LANE_CONVERSIONS (LANES > 4)
#if LANE_CONVERSIONS

// Transposes each 16 bytes as four rows of four: from four pixels to four channels, or back.
#define LANE_TRANSPOSED(i, n) (0x0C080400U + (i) % 4 * 0x01010101U)
LANE_FN native_u transposed(native_u bytes) {
    return INTRINSIC(shuffle_epi8)(bytes, (native_u)(lane_u){EACH_LANE(LANE_TRANSPOSED, 0)});
}

// The nearest code from 0 to 255, but something negative for NaN and for numbers below 0.
LANE_FN native_u to_signed_code(lane_u value) {
    lane_f held = INTRINSIC(min_ps)(splat_f(1.0F), float_of(value));
    return INTRINSIC(cvttps_epi32)(held * 255.0F + 0.5F);
}

// Four floats as the four bytes of a word: each is clamped to 0..1 and scaled to 0..255.
LANE_FN lane_u to_native_bytes(lane_u first, lane_u second, lane_u third, lane_u fourth) {
    native_u low = INTRINSIC(packs_epi32)(to_signed_code(first), to_signed_code(second));
    native_u high = INTRINSIC(packs_epi32)(to_signed_code(third), to_signed_code(fourth));
    return (lane_u)transposed(INTRINSIC(packus_epi16)(low, high));
}

// LANES half floats, as floats.
LANE_FN lane_u load_native_halves(const uint8_t *from) {
    native_narrow halves;
    memcpy(&halves, from, sizeof halves);
    return (lane_u)INTRINSIC(cvtph_ps)(halves);
}

// The nearest half float. One that is too large becomes infinity.
LANE_FN lane_u to_native_half(lane_u value) {
#if LANES == 16
    return (lane_u)_mm512_cvtepu16_epi32(_mm512_maskz_cvtps_ph(0xFFFF, float_of(value), 0));
#else
    return (lane_u)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(float_of(value), 0));
#endif
}

// Whether no half of a lane is infinity or NaN, whose exponents carry out when 1 is added.
LANE_FN bool all_halves_finite(lane_u a, lane_u b) {
    lane_u carries = ((a & 0x7C007C00U) + 0x04000400U) | ((b & 0x7C007C00U) + 0x04000400U);
#if LANES == 16
    return !_mm512_movepi16_mask((__m512i)carries);
#else
    return _mm256_testz_si256((__m256i)carries, (__m256i)splat(0x80008000U));
#endif
}

#endif
#endif
