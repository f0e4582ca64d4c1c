// Stores colours as a destination's texels. Included once for each instruction set.
#ifndef WTEX_LOOP_STORE_H
#define WTEX_LOOP_STORE_H

#include "convert/loop_run.h"

#if LANES > 4
// Transposes each 16 bytes as four rows of four: from four pixels to four channels, or back.
#define LANE_TRANSPOSED(i, n) (0x0C080400U + (i) % 4 * 0x01010101U)
LANE_FN native_u transposed(native_u bytes) {
    return INTRINSIC(shuffle_epi8)(bytes, (native_u)(lane_u){EACH_LANE(LANE_TRANSPOSED, 0)});
}

// to_unorm, but negative where that gives 0 for NaN or a number below 0.
LANE_FN native_u to_signed_code(lane_u value) {
    lane_f held = INTRINSIC(min_ps)(splat_f(1.0F), float_of(value));
    return INTRINSIC(cvttps_epi32)(held * 255.0F + 0.5F);
}

// Rounds to nearest, and overflows to infinity.
LANE_FN lane_u to_native_half(lane_u value) {
#if LANES == 16
    return (lane_u)_mm512_cvtepu16_epi32(_mm512_maskz_cvtps_ph(0xFFFF, float_of(value), 0));
#else
    return (lane_u)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(float_of(value), 0));
#endif
}

LANE_FN bool all_halves_finite(lane_u a, lane_u b) {
    lane_u carries = ((a & 0x7C007C00U) + 0x04000400U) | ((b & 0x7C007C00U) + 0x04000400U);
#if LANES == 16
    return !_mm512_movepi16_mask((__m512i)carries);
#else
    return _mm256_testz_si256((__m256i)carries, (__m256i)splat(0x80008000U));
#endif
}
#endif

// pack_texel for 8-bit channels.
LANE_FN lane_u pack_bytes(Texel color, uint32_t target) {
#if LANES > 4
    Texel c = reordered(color, target);
    native_u rg = INTRINSIC(packs_epi32)(to_signed_code(c.r), to_signed_code(c.g));
    native_u ba = INTRINSIC(packs_epi32)(to_signed_code(c.b), to_signed_code(c.a));
    return (lane_u)transposed(INTRINSIC(packus_epi16)(rg, ba));
#else
    return pack_texel(color, AS_UNORM8 | (target & LAYOUT_BGR)).r;
#endif
}

// pack_texel, by the CPU's own instructions where they give the same.
LANE_FN Texel pack_lanes(Texel c, uint32_t target) {
    if ((target & AS_MASK) == AS_UNORM8)
        return texel_of(pack_bytes(c, target), c.g, c.b, c.a);
#if LANES > 4
    if ((target & AS_MASK) == AS_FLOAT16) {
        lane_u rg = to_native_half(c.r) | to_native_half(c.g) << 16U;
        lane_u ba = to_native_half(c.b) | to_native_half(c.a) << 16U;
        if (all_halves_finite(rg, ba))
            return texel_of(rg, ba, c.b, c.a);
    }
#endif
    return pack_texel(c, target);
}

STAGE void store_colors(const Run *run, uint8_t *to) {
    uint32_t target = run->params.target;
    uint32_t bytes = layout_bytes(target);
    for (size_t i = 0, n = run->vectors; i < n; i++, to += (size_t)bytes * LANES) {
        Texel words = pack_lanes(run->colors[i], target);
        if (bytes <= 4)
            store_low(to, words.r, bytes);
        else if (bytes == 8)
            store_pairs(to, words.r, words.g);
        else
            store_quads(to, words.r, words.g, words.b, words.a);
    }
}

#endif
