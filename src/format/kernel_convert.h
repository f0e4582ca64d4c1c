// Converts rows on the CPU. Included once for each instruction set.
//
// A row goes through in runs that fit the first-level cache: one loop loads a run, two take the
// steps and one stores it. Short loops keep their constants in registers, and no pairing of a
// source with a destination needs code of its own.
#ifndef WTEX_KERNEL_CONVERT_H
#define WTEX_KERNEL_CONVERT_H

#include "format/convert.h"
#include "format/lanes.h"
#include "format/texel.h"

#define RUN 256 // pixels
#define STAGE static __attribute__((noinline)) LANE_TARGET

// A run of `count` pixels, from `x` in the destination's row `y`.
typedef struct Run {
    Texel colors[RUN / LANES];
    uint8_t padded[RUN * 16 + LANES * 16 + LANE_SLACK];
    const wtex_conversion *conversion;
    Params params;
    uint32_t x, y, count, vectors;
} Run;

// Where `wanted` bytes can be read that start with the `left` bytes that a row has from `from`.
LANE_FN const uint8_t *readable(Run *run, const uint8_t *from, size_t left, size_t wanted) {
    if (left >= wanted)
        return from;
    memcpy(run->padded, from, left);
    memset(run->padded + left, 0, wanted - left);
    return run->padded;
}

// The run's pixels or luma samples, with room for whole vectors and for load_strided.
LANE_FN const uint8_t *run_source(Run *run) {
    const wtex_conversion *c = run->conversion;
    size_t bytes = layout_bytes(run->params.source);
    size_t slack = bytes == 4 || (run->params.source & LAYOUT_VIDEO) ? 0 : LANE_SLACK;
    return readable(run, c->rows + (ptrdiff_t)run->y * c->row_step + run->x * bytes,
                    (c->width - run->x) * bytes, bytes * run->vectors * LANES + slack);
}

// ---- Loading

LANE_FN void load_as(Run *run, const uint8_t *from, uint32_t source, uint32_t bytes) {
    for (size_t i = 0, n = run->vectors; i < n; i++, from += (size_t)bytes * LANES) {
        Texel words = texel_of(load_strided(from, bytes), splat(0), splat(0), splat(0));
        if (bytes > 4)
            words.g = load_strided(from + 4, bytes);
        if (bytes > 8)
            words.b = load_strided(from + 8, bytes);
        if (bytes > 12)
            words.a = load_strided(from + 12, bytes);
        run->colors[i] = unpack_pixel(words, source);
    }
}

STAGE void load_pixels(Run *run) {
    uint32_t source = run->params.source;
    load_as(run, run_source(run), source, layout_bytes(source));
}

// Blends two chroma rows into `blended`, for `count` samples from `first`.
LANE_FN void add_chroma_row(Run *run, uint32_t row, uint32_t first, uint32_t count,
                            uint32_t *pairs) {
    const wtex_conversion *c = run->conversion;
    uint32_t source = run->params.source;
    size_t planes = source & LAYOUT_PLANAR ? 2 : 1;
    size_t bytes = (size_t)layout_bytes(source) * 2 / planes;
    size_t vectors = (count + LANES - 1) / LANES;
    for (size_t plane = 0; plane < planes; plane++) {
        const uint8_t *from =
            readable(run, c->chroma[plane] + row * c->chroma_step[plane] + first * bytes,
                     (c->chroma_width - first) * bytes, vectors * LANES * bytes);
        for (size_t i = 0; i < vectors * LANES; i += LANES) {
            lane_u pair;
            if (bytes == 2) {
                pair = load_shorts(from + i * 2);
                pair = (pair | pair << 8U) & 0x00FF00FFU;
            } else if (bytes == 4) {
                pair = (load_words(from + i * 4) >> 6U) & 0x03FF03FFU;
            } else {
                pair = load_bytes(from + i);
                if (plane)
                    pair = pair << 16U | load_words(pairs + i);
            }
            store_words(pairs + i, pair);
        }
    }
}

// Fills `chroma` with the blended chroma of the run, and says where its first pixel's is.
LANE_FN const uint32_t *load_chroma(Run *run, uint32_t *chroma) {
    const wtex_conversion *c = run->conversion;
    uint32_t x = run->params.x + run->x;
    uint32_t y = run->params.y + run->y * run->params.z;
    uint32_t first = x < 2 ? 0 : x / 2 - 1;
    uint32_t count = run->vectors * LANES / 2 + 3;
    if (count > c->chroma_width - first)
        count = c->chroma_width - first;

    // One place before the samples and those after them repeat the edge of the image.
    uint32_t nearest[RUN / 2 + 3 * LANES];
    uint32_t next[RUN / 2 + LANES];
    uint32_t next_row = y & 1 ? y / 2 + (y / 2 + 1 < c->chroma_height) : y / 2 - (y > 0);
    add_chroma_row(run, y / 2, first, count, nearest + 1);
    add_chroma_row(run, next_row, first, count, next);
    for (uint32_t i = 0; i < count; i += LANES)
        store_words(nearest + 1 + i,
                    blend_chroma(load_words(nearest + 1 + i), load_words(next + i)));
    nearest[0] = nearest[1];
    store_words(nearest + 1 + count, splat(nearest[count]));
    store_words(nearest + 1 + count + LANES - 4, splat(nearest[count]));

    const uint32_t *from = nearest + 1 + (x / 2 - first);
    for (size_t i = 0; i * 2 < run->vectors * LANES + (x & 1); i += LANES) {
        lane_u own = load_words(from + i);
        store_pairs((uint8_t *)(chroma + i * 2), blend_chroma(own, load_words(from + i - 1)),
                    blend_chroma(own, load_words(from + i + 1)));
    }
    return chroma + (x & 1);
}

STAGE void load_video(Run *run) {
    uint32_t blended[RUN + 2 * LANES];
    const uint32_t *chroma = load_chroma(run, blended);
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    Yuv yuv = run->params.yuv;
    for (size_t i = 0, n = run->vectors; i < n; i++) {
        lane_u luma = (source & AS_MASK) == AS_UNORM8 ? load_bytes(from + i * LANES)
                                                      : load_shorts(from + i * LANES * 2) >> 6U;
        run->colors[i] = unpack_video(luma, load_words(chroma + i * LANES), source, yuv);
    }
}

// ---- Steps

STAGE void take_steps(Run *run) {
    uint32_t steps = run->params.steps;
    Gamut gamut = run->params.gamut;
    size_t n = run->vectors;
    for (size_t i = 0; i < n; i++)
        run->colors[i] = steps_before(run->colors[i], steps, gamut);
    for (size_t i = 0; i < n; i++)
        run->colors[i] = steps_after(run->colors[i], steps);
}

// ---- Storing

#if LANES > 4
// to_half for finite numbers, by the CPU's own instruction.
LANE_FN lane_u finite_to_half(lane_u value) {
    lane_u held = least(value & FLOAT_MAGNITUDE, splat(SMALL_FLOAT_LARGEST(10U)));
    lane_f number = float_of(held | (value & FLOAT_SIGN));
#if LANES == 16
    return (lane_u)_mm512_cvtepu16_epi32(_mm512_maskz_cvtps_ph(0xFFFF, number, 0));
#else
    return (lane_u)_mm256_cvtepu16_epi32(_mm256_cvtps_ph(number, 0));
#endif
}

LANE_FN bool all_finite(Texel c) {
    lane_u top = greatest(greatest(c.r << 1U, c.g << 1U), greatest(c.b << 1U, c.a << 1U));
#if LANES == 16
    return !_mm512_cmpge_epu32_mask((__m512i)top, (__m512i)splat(FLOAT_INFINITY << 1U));
#else
    return !_mm256_movemask_epi8((__m256i)(top >= FLOAT_INFINITY << 1U));
#endif
}
#endif

LANE_FN Texel pack_lanes(Texel c, uint32_t target) {
#if LANES > 4
    if ((target & AS_MASK) == AS_FLOAT16 && all_finite(c))
        return texel_of(finite_to_half(c.r) | finite_to_half(c.g) << 16U,
                        finite_to_half(c.b) | finite_to_half(c.a) << 16U, c.b, c.a);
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

// ---- From bytes to bytes, with no floats between

// Two 8-bit codes, in the halves of each lane, times alpha / 255. No product lies near a tie, so
// rounding it exactly gives what the floats give.
LANE_FN lane_u scale_codes(lane_u codes, lane_u alpha) {
    lane_pairs product = (lane_pairs)codes * (lane_pairs)(alpha | alpha << 16U) + 128;
    return (lane_u)((product + (product >> 8)) >> 8);
}

STAGE void convert_bytes(Run *run, uint8_t *to) {
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    uint32_t in = layout_bytes(source);
    uint32_t out = layout_bytes(run->params.target);
    uint32_t opaque = source & LAYOUT_OPAQUE ? 0xFF000000U : 0;
    bool swap = (source ^ run->params.target) & LAYOUT_BGR;
    bool scale = run->params.steps & STEP_PREMULTIPLY;
    for (size_t i = 0, n = (size_t)run->vectors * LANES; i < n; i += LANES) {
        lane_u word = load_strided(from + i * in, in);
        if (source & LAYOUT_GREY)
            word = (word & 0xFFU) | (word & 0xFFU) << 8U | word << 16U;
        lane_u outer = word & 0x00FF00FFU;
        lane_u inner = word & 0xFF00FF00U;
        if (swap)
            outer = outer << 16U | outer >> 16U;
        if (scale) {
            outer = scale_codes(outer, word >> 24U);
            inner = scale_codes(inner >> 8U | 0x00FF0000U, word >> 24U) << 8U;
        }
        store_low(to + i * out, outer | inner | opaque, out);
    }
}

// ---- Rows

LANE_FN void convert_run(Run *run, uint8_t *to) {
    const Params *params = &run->params;
    if (!((params->source | params->target) & (AS_MASK | LAYOUT_VIDEO)) &&
        !(params->steps & ~STEP_PREMULTIPLY)) {
        convert_bytes(run, to);
        return;
    }
    if (params->source & LAYOUT_VIDEO)
        load_video(run);
    else
        load_pixels(run);
    if (params->steps)
        take_steps(run);
    store_colors(run, to);
}

static LANE_TARGET void convert_rows(const wtex_conversion *conversion, uint32_t first,
                                     uint32_t count, uint8_t *out) {
    Run run;
    run.conversion = conversion;
    memcpy(&run.params, &conversion->params, sizeof run.params);
    size_t bytes = layout_bytes(run.params.target);
    uint8_t last[LANES * 16];
    for (run.y = first; run.y - first < count; run.y++) {
        for (run.x = 0; run.x < conversion->width; run.x += run.count) {
            uint32_t left = conversion->width - run.x;
            bool partial = left < LANES;
            run.count = partial ? left : (left < RUN ? left : RUN) / LANES * LANES;
            run.vectors = (run.count + LANES - 1) / LANES;
            convert_run(&run, partial ? last : out);
            if (partial)
                memcpy(out, last, run.count * bytes);
            out += run.count * bytes;
        }
    }
}

#endif
