// The last stage of a conversion: stores a run's colours as the destination's texels.
#ifndef WTEX_LOOP_STORE_H
#define WTEX_LOOP_STORE_H

#include "base/lanes_avx.h"
#include "convert/loop_run.h"

// pack_texel for 8-bit channels.
LANE_FN lane_u pack_bytes(Texel color, uint32_t target) {
#if LANE_CONVERSIONS
    Texel c = reordered(color, target);
    return to_native_bytes(c.r, c.g, c.b, c.a);
#else
    return pack_texel(color, AS_UNORM8 | (target & LAYOUT_BGR)).r;
#endif
}

// pack_texel, by the CPU's own instructions where they give the same bytes. They do not for a float
// that is too large for a half, which must stay finite, or for NaN.
LANE_FN Texel pack_lanes(Texel c, uint32_t target) {
    if ((target & AS_MASK) == AS_UNORM8)
        return texel_of(pack_bytes(c, target), c.g, c.b, c.a);
#if LANE_CONVERSIONS
    if ((target & AS_MASK) == AS_FLOAT16) {
        lane_u rg = to_native_half(c.r) | to_native_half(c.g) << 16U;
        lane_u ba = to_native_half(c.b) | to_native_half(c.a) << 16U;
        if (all_halves_finite(rg, ba))
            return texel_of(rg, ba, c.b, c.a);
    }
#endif
    return pack_texel(c, target);
}

LANE_LOOP void store_colors(const Run *run, uint8_t *to) {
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
