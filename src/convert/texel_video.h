// From the samples of a video frame to a pixel's colour. Both C and GLSL include this, under the
// rules of texel_numbers.h. `source` is the frame's layout.
#ifndef WTEX_TEXEL_VIDEO_H
#define WTEX_TEXEL_VIDEO_H

#include "convert/texel.h"

LANE_FN uint32_t video_bits(const uint32_t source) {
    return (source & AS_MASK) == AS_UNORM8 ? 8U : (source & VIDEO_12_BITS) != 0U ? 12U : 10U;
}

// The codes of the samples in the two halves of a word. Their spare bits are ignored.
LANE_FN lane_u sample_codes(const lane_u word, const uint32_t source) {
    uint32_t spare = 16U - video_bits(source);
    return (word >> ((source & VIDEO_HIGH_BITS) != 0U ? spare : 0U)) &
           ((0xFFFFU >> spare) * 0x10001U);
}

// Chroma is carried as U in the low half of a word and V in the high half. This is done once along
// each axis, and gives four times the chroma of a pixel that lies a quarter of the way from the
// nearest sample to the next or, if `halfway` is 1, half of it. The halves borrow from each other
// only in passing: sixteen 12-bit codes fit one.
LANE_FN lane_u blend_chroma(const lane_u nearest, const lane_u next, const uint32_t halfway) {
    return (nearest << 2U) + ((next - nearest) << halfway);
}

// The colour of an opaque pixel, not yet clamped, from its luma code and its blended chroma.
LANE_FN Texel from_yuv(const lane_u luma, const lane_u chroma, const uint32_t source,
                       const Yuv yuv) {
    lane_f middle = to_float(splat(8U << video_bits(source)));
    lane_f black =
        to_float(splat((source & VIDEO_FULL_RANGE) != 0U ? 0U : 1U << (video_bits(source) - 4U)));
    EXACT lane_f y = (to_float(luma) - black) * yuv.luma;
    EXACT lane_f u = to_float(chroma & 0xFFFFU) - middle;
    EXACT lane_f v = to_float(chroma >> 16U) - middle;
    EXACT lane_f r = y + v * yuv.r_v;
    EXACT lane_f g = y + u * yuv.g_u + v * yuv.g_v;
    EXACT lane_f b = y + u * yuv.b_u;
    if ((source & VIDEO_GBR) != 0U) {
        r = ((v + middle) * 0.0625F - black) * yuv.luma;
        g = y;
        b = ((u + middle) * 0.0625F - black) * yuv.luma;
    }
    return texel_of(bits_of(r), bits_of(g), bits_of(b), splat(FLOAT_ONE));
}

// Alpha has the full range of codes, whatever the colour's is.
LANE_FN lane_u from_video_alpha(const lane_u code, const uint32_t source) {
    if (video_bits(source) == 8U)
        return from_unorm8(code);
    bool twelve = video_bits(source) == 12U;
    return from_unorm(code, twelve ? 0.000244140625F : 0.0009765625F,
                      twelve ? 5.96192002e-08F : 9.54606549e-07F);
}

LANE_FN Texel clamp_color(const Texel c) {
    return texel_of(saturated(c.r), saturated(c.g), saturated(c.b), c.a);
}

#endif
