// What happens to one texel between a source's bytes and a destination's. Both C and GLSL include
// this, after their lanes; texel_numbers.h says what keeps the two equal.
#ifndef WTEX_TEXEL_H
#define WTEX_TEXEL_H

#include "convert/texel_hdr.h"

// The bits of four floats, or up to 16 stored bytes as little-endian words.
RECORD(Texel) {
    lane_u r, g, b, a;
};

#define texel_of(r, g, b, a) MAKE(Texel, r, g, b, a)

LANE_FN uint32_t layout_bytes(const uint32_t stored) {
    return stored >> LAYOUT_BYTES_SHIFT;
}

// From RGBA to the order of a layout, or back.
LANE_FN Texel reordered(const Texel c, const uint32_t stored) {
    if ((stored & LAYOUT_BGR) != 0U)
        return texel_of(c.b, c.g, c.r, c.a);
    return c;
}

// ---- Sources

// The colour of a pixel in memory. Words and bytes past the pixel's own are ignored.
LANE_FN Texel unpack_pixel(const Texel words, const uint32_t source) {
    uint32_t encoding = source & AS_MASK;
    Texel c = words;
    if (encoding == AS_UNORM8 || (source & LAYOUT_HIGH_BYTE) != 0U) {
        if (encoding == AS_UNORM8)
            c = texel_of(words.r, words.r >> 8U, words.r >> 16U, words.r >> 24U);
        else
            c = texel_of(words.r >> 8U, words.r >> 24U, words.g >> 8U, words.g >> 24U);
        c = texel_of(from_unorm8(c.r & 0xFFU), from_unorm8(c.g & 0xFFU), from_unorm8(c.b & 0xFFU),
                     from_unorm8(c.a));
    } else if (encoding != AS_FLOAT32) {
        c = texel_of(words.r & 0xFFFFU, words.r >> 16U, words.g & 0xFFFFU, words.g >> 16U);
        if (encoding == AS_UNORM16)
            c = texel_of(from_unorm16(c.r), from_unorm16(c.g), from_unorm16(c.b),
                         from_unorm16(c.a));
        else
            c = texel_of(from_half(c.r), from_half(c.g), from_half(c.b), from_half(c.a));
    }
    if ((source & LAYOUT_GREY) != 0U)
        c = texel_of(c.r, c.r, c.r, c.g);
    if ((source & LAYOUT_OPAQUE) != 0U)
        c.a = splat(FLOAT_ONE);
    return reordered(c, source);
}

// ---- Steps

LANE_FN Texel tame_color(const Texel c, const uint32_t smallest, const uint32_t largest) {
    return texel_of(tamed(c.r, smallest, largest), tamed(c.g, smallest, largest),
                    tamed(c.b, smallest, largest), c.a);
}

LANE_FN Texel scale_color(const Texel c, const lane_f factor) {
    EXACT lane_f r = float_of(c.r) * factor;
    EXACT lane_f g = float_of(c.g) * factor;
    EXACT lane_f b = float_of(c.b) * factor;
    return texel_of(bits_of(r), bits_of(g), bits_of(b), c.a);
}

// Colour under an alpha of 0 is left alone, and a channel that equals alpha becomes exactly 1.
LANE_FN Texel unpremultiply(const Texel c) {
    lane_u one = splat(FLOAT_ONE);
    lane_u alpha = tamed(c.a, FLOAT_INVERSE_POWER(100U), FLOAT_POWER(100U));
    alpha = pick(is_same(alpha, splat(0U)), one, alpha);
    Texel q = scale_color(c, reciprocal(alpha));
    return texel_of(pick(is_same(c.r, alpha), one, q.r), pick(is_same(c.g, alpha), one, q.g),
                    pick(is_same(c.b, alpha), one, q.b), c.a);
}

// Written in differences, so that grey stays exactly grey.
LANE_FN Texel mix_primaries(const Texel c, const Gamut m) {
    EXACT lane_f g_r = float_of(c.g) - float_of(c.r);
    EXACT lane_f b_r = float_of(c.b) - float_of(c.r);
    EXACT lane_f b_g = float_of(c.b) - float_of(c.g);
    EXACT lane_f r = float_of(c.r) + (g_r * m.rg + b_r * m.rb);
    EXACT lane_f g = float_of(c.g) + (b_g * m.gb - g_r * m.gr);
    EXACT lane_f b = float_of(c.b) - (b_r * m.br + b_g * m.bg);
    return texel_of(bits_of(r), bits_of(g), bits_of(b), c.a);
}

LANE_FN Texel linear_color(const Texel c) {
    return texel_of(srgb_to_linear(c.r), srgb_to_linear(c.g), srgb_to_linear(c.b), c.a);
}

LANE_FN Texel srgb_color(const Texel c) {
    return texel_of(linear_to_srgb(c.r), linear_to_srgb(c.g), linear_to_srgb(c.b), c.a);
}

// The steps are in three parts, so that C can run each as a short loop over many texels. Devices
// differ on products that are subnormal, infinite or -0, so values that could give one are first
// `tamed`.
LANE_FN Texel steps_before(const Texel color, const uint32_t steps, const Gamut gamut) {
    Texel c = color;
    bool wild = (steps & STEP_TAME) != 0U;
    if (wild)
        c = tame_color(c, FLOAT_SMALLEST, FLOAT_LARGEST);
    if ((steps & STEP_UNPREMULTIPLY) != 0U)
        c = unpremultiply(c);
    if (wild) {
        bool light = (steps & STEPS_IN_LIGHT) != 0U;
        c = tame_color(c, light ? FLOAT_INVERSE_POWER(64U) : FLOAT_SMALLEST,
                       light ? FLOAT_POWER(48U) : FLOAT_LARGEST);
    }
    if ((steps & STEP_FROM_SRGB) != 0U)
        c = linear_color(c);
    if ((steps & (STEP_GAMUT | STEPS_FROM_HDR)) == STEP_GAMUT)
        c = mix_primaries(c, gamut);
    return c;
}

// The part that only PQ and HLG have starts with this, on each of red, green and blue.
LANE_FN lane_u from_hdr_signal(const lane_u signal, const uint32_t steps) {
    return (steps & STEP_FROM_PQ) != 0U ? pq_to_light(signal) : hlg_to_scene(signal);
}

// The rest of it. The largest channel is tone-mapped and the others follow, which keeps the hue.
// The primaries are by then the destination's, so none is left above 1.
LANE_FN Texel steps_of_hdr(const Texel color, const uint32_t steps, const Gamut gamut,
                           const float peak) {
    Texel c = color;
    if ((steps & STEP_FROM_HLG) != 0U)
        c = scale_color(c, hlg_gain(c.r, c.g, c.b));
    if ((steps & STEP_GAMUT) != 0U)
        c = mix_primaries(c, gamut);
    if ((steps & STEP_TONE_MAP) == 0U)
        return c;
    // With its sign flipped, a negative float is below every other.
    lane_u largest = greatest(greatest(c.r ^ FLOAT_SIGN, c.g ^ FLOAT_SIGN),
                              greatest(c.b ^ FLOAT_SIGN, splat(FLOAT_SIGN)));
    return scale_color(c, tone_gain(largest ^ FLOAT_SIGN, peak));
}

// Multiplies by an alpha that may be anything, and holds magnitudes to `largest`.
LANE_FN Texel premultiply_tamely(const Texel c, const uint32_t largest) {
    lane_u alpha = tamed(c.a, FLOAT_SMALLEST, FLOAT_LARGEST);
    return tame_color(scale_color(c, float_of(alpha)), FLOAT_SMALLEST, largest);
}

LANE_FN Texel steps_after(const Texel color, const uint32_t steps) {
    Texel c = color;
    if ((steps & STEP_PREMULTIPLY_LIGHT) != 0U)
        c = premultiply_tamely(c, FLOAT_POWER(118U));
    if ((steps & STEP_TO_SRGB) != 0U)
        c = srgb_color(c);
    if ((steps & STEP_PREMULTIPLY) == 0U)
        return c;
    if ((steps & (STEP_TAME | STEPS_IN_LIGHT)) == 0U)
        return scale_color(c, float_of(c.a));
    return premultiply_tamely(c, FLOAT_LARGEST);
}

// ---- Destinations

// The words of a texel in any encoding up to AS_RG11B10. Those past its size are not zero.
LANE_FN Texel pack_texel(const Texel color, const uint32_t target) {
    uint32_t encoding = target & AS_MASK;
    Texel c = reordered(color, target);
    if (encoding == AS_UNORM8) {
        c.r = to_unorm(c.r, 255.0F) | to_unorm(c.g, 255.0F) << 8U | to_unorm(c.b, 255.0F) << 16U |
              to_unorm(c.a, 255.0F) << 24U;
    } else if (encoding == AS_UNORM16) {
        c.r = to_unorm(c.r, 65535.0F) | to_unorm(c.g, 65535.0F) << 16U;
        c.g = to_unorm(c.b, 65535.0F) | to_unorm(c.a, 65535.0F) << 16U;
    } else if (encoding == AS_FLOAT16) {
        c.r = to_half(c.r) | to_half(c.g) << 16U;
        c.g = to_half(c.b) | to_half(c.a) << 16U;
    } else if (encoding == AS_RGB10A2) {
        c.r = to_unorm(c.r, 1023.0F) | to_unorm(c.g, 1023.0F) << 10U |
              to_unorm(c.b, 1023.0F) << 20U | to_unorm(c.a, 3.0F) << 30U;
    } else if (encoding == AS_RG11B10) {
        c.r = to_unsigned_float(c.r, 6U) | to_unsigned_float(c.g, 6U) << 11U |
              to_unsigned_float(c.b, 5U) << 22U;
    }
    return c;
}

// ---- From 8-bit pixels to 8-bit channels, with no floats between

// Whether convert_codes can do the whole conversion.
LANE_FN bool stays_in_codes(const uint32_t source, const uint32_t target, const uint32_t steps) {
    return ((source | target) & (AS_MASK | LAYOUT_VIDEO)) == AS_UNORM8 &&
           (steps & ~STEP_PREMULTIPLY) == 0U;
}

// The four codes of the pixel that starts a word: RGBA, or BGRA for a source in that order.
LANE_FN lane_u fill_codes(const lane_u word, const uint32_t source) {
    uint32_t opaque = (source & LAYOUT_OPAQUE) != 0U ? 0xFF000000U : 0U;
    if ((source & LAYOUT_GREY) != 0U)
        return (word & 0xFFU) | (word & 0xFFU) << 8U | word << 16U | opaque;
    return word | opaque;
}

// Multiplies two codes by alpha / 255 at once. They come in the low bytes of a word's halves, and
// leave in the high bytes. No product lies near a tie, so this rounds as the floats do.
LANE_FN lane_u scale_codes(const lane_u pair, const lane_u alpha) {
    lane_u product = pair * alpha + 0x00800080U;
    return (product + ((product >> 8U) & 0x00FF00FFU)) & 0xFF00FF00U;
}

LANE_FN lane_u convert_codes(const lane_u word, const uint32_t source, const uint32_t target,
                             const uint32_t steps) {
    lane_u codes = fill_codes(word, source);
    lane_u outer = codes & 0x00FF00FFU;
    if (((source ^ target) & LAYOUT_BGR) != 0U)
        outer = outer << 16U | outer >> 16U;
    if (steps == 0U)
        return outer | (codes & 0xFF00FF00U);
    lane_u alpha = codes >> 24U;
    return scale_codes(outer, alpha) >> 8U |
           scale_codes(((codes >> 8U) & 0xFFU) | 0x00FF0000U, alpha);
}

#endif
