// The loop behind wtex_decode_floats: from a texture's texels to floats.
#ifndef WTEX_LOOP_DECODE_H
#define WTEX_LOOP_DECODE_H

#include "base/lanes_avx.h"
#include "base/past_cache.h"
#include "convert/texel.h"

// A two's complement code over the largest one, `top`. The code below -top also means -1. Flipping
// the sign bit adds top + 1, which makes the code a number without a sign.
LANE_FN lane_u from_snorm(lane_u code, uint32_t top) {
    lane_u raised = greatest(code ^ (top + 1), splat(1));
    return bits_of((to_float(raised) - (float)(top + 1)) / (float)top);
}

LANE_FN lane_u load_halves(const uint8_t *from) {
#if LANE_CONVERSIONS
    return load_native_halves(from);
#else
    // The instruction makes a signalling NaN a quiet one, so this must too.
    lane_u value = from_half(load_shorts(from));
    return pick(is_less(splat(FLOAT_INFINITY), value & FLOAT_MAGNITUDE), value | 0x400000U, value);
#endif
}

// A channel of a packed texel: the bits of `top`, from bit `shift`.
LANE_FN lane_u unorm_field(lane_u words, uint32_t shift, uint32_t top) {
    return bits_of(to_float((words >> shift) & top) / (float)top);
}

// A channel of rgb9e5ufloat: nine bits, times 2^(e - 24) for the e in the top five bits.
LANE_FN lane_u shared_exponent_field(lane_u words, uint32_t shift) {
    lane_f step = float_of(((words >> 27U) << 23U) + FLOAT_INVERSE_POWER(24U));
    return bits_of(to_float((words >> shift) & 0x1FFU) * step);
}

// Decodes LANES elements: channels, or whole texels of the packed formats.
LANE_FN void decode_lanes(uint32_t encoding, const uint8_t *from, uint8_t *to) {
    if (encoding == AS_UNORM8) {
        store_words(to, from_unorm8(load_bytes(from)));
    } else if (encoding == AS_UNORM16) {
        store_words(to, from_unorm16(load_shorts(from)));
    } else if (encoding == AS_FLOAT16) {
        store_words(to, load_halves(from));
    } else if (encoding == AS_SNORM8) {
        store_words(to, from_snorm(load_bytes(from), 127));
    } else if (encoding == AS_SNORM16) {
        store_words(to, from_snorm(load_shorts(from), 32767));
    } else {
        lane_u w = load_words(from);
        if (encoding == AS_RGB10A2)
            store_quads(to, unorm_field(w, 0, 1023), unorm_field(w, 10, 1023),
                        unorm_field(w, 20, 1023), unorm_field(w, 30, 3));
        else if (encoding == AS_RG11B10)
            store_triples(to, from_small_float(w & 0x7FFU, 6),
                          from_small_float((w >> 11U) & 0x7FFU, 6), from_small_float(w >> 22U, 5));
        else
            store_triples(to, shared_exponent_field(w, 0), shared_exponent_field(w, 9),
                          shared_exponent_field(w, 18));
    }
}

// `in` and `out` are the bytes of one element, stored and decoded.
LANE_LOOP void decode_vectors(uint32_t encoding, const uint8_t *from, size_t in, uint8_t *to,
                              size_t out, size_t vectors) {
    for (size_t i = 0; i < vectors; i++)
        decode_lanes(encoding, from + i * in * LANES, to + i * out * LANES);
}

// Each vector is sent on as soon as it is made, so that the reads and the writes overlap.
LANE_LOOP void decode_past_cache(uint32_t encoding, const uint8_t *from, size_t in, uint8_t *to,
                                 size_t out, size_t vectors) {
    uint8_t decoded[LANES * 16] = {0};
    for (size_t i = 0; i < vectors; i++) {
        decode_lanes(encoding, from + i * in * LANES, decoded);
        wtex_store_past_cache(to + i * out * LANES, decoded, out * LANES);
    }
    wtex_end_past_cache();
}

LANE_LOOP void decode_floats(uint32_t layout, const uint8_t *texels, size_t count, uint8_t *floats,
                             bool cold) {
    // The bytes of one element, stored and decoded.
    static const struct {
        uint8_t in, out;
    } sizes[] = {[AS_UNORM8] = {1, 4},   [AS_UNORM16] = {2, 4},  [AS_FLOAT16] = {2, 4},
                 [AS_RGB10A2] = {4, 16}, [AS_RG11B10] = {4, 12}, [AS_RGB9E5] = {4, 12},
                 [AS_SNORM8] = {1, 4},   [AS_SNORM16] = {2, 4}};
    uint32_t encoding = layout & AS_MASK;
    size_t bytes = count * layout_bytes(layout);
    if (encoding == AS_FLOAT32) {
        if (cold)
            wtex_copy_past_cache(floats, texels, bytes);
        else
            memcpy(floats, texels, bytes);
        return;
    }
    size_t in = sizes[encoding].in;
    size_t out = sizes[encoding].out;
    size_t rest = bytes / in % LANES;
    size_t whole = bytes / in - rest;
    if (cold && WTEX_STORES_PAST_CACHE &&
        ((uintptr_t)floats | out * LANES) % WTEX_PAST_CACHE_UNIT == 0)
        decode_past_cache(encoding, texels, in, floats, out, whole / LANES);
    else
        decode_vectors(encoding, texels, in, floats, out, whole / LANES);
    if (rest) { // too few for a vector, which would read and write past the caller's memory
        uint8_t padded[LANES * 4] = {0};
        uint8_t decoded[LANES * 16];
        memcpy(padded, texels + whole * in, rest * in);
        decode_vectors(encoding, padded, in, decoded, out, 1);
        memcpy(floats + whole * out, decoded, rest * out);
    }
}

#endif
