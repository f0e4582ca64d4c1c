// The first stage of a conversion from video: loads a run of pixels as colours. A chroma sample may
// cover up to 2x2 pixels, so each pixel blends the four nearest: first between rows, then along
// one.
#ifndef WTEX_LOOP_VIDEO_H
#define WTEX_LOOP_VIDEO_H

#include "convert/loop_store.h"
#include "convert/texel_video.h"

// The most chroma samples of half width that a run blends, with room for whole vectors.
#define RUN_CHROMA (RUN / 2 + 3 + LANES)

#define AS_P010 (AS_UNORM16 | VIDEO_HIGH_BITS)

// LANES codes of one plane, from sample `i`.
LANE_FN lane_u load_samples(const uint8_t *row, size_t i, uint32_t source) {
    return video_bits(source) == 8 ? load_bytes(row + i)
                                   : sample_codes(load_shorts(row + i * 2), source);
}

// U and V of LANES samples, in the halves of a word, from sample `i` of one row's planes.
LANE_FN lane_u load_pairs(const uint8_t *const planes[2], size_t i, uint32_t source) {
    if (source & VIDEO_PLANAR)
        return load_samples(planes[0], i, source) | load_samples(planes[1], i, source) << 16U;
    if (video_bits(source) > 8)
        return sample_codes(load_words(planes[0] + i * 4), source);
    lane_u pair = load_shorts(planes[0] + i * 2);
    return (pair | pair << 8U) & 0x00FF00FFU;
}

LANE_FN void blend_vectors(const uint8_t *const nearest[2], const uint8_t *const next[2],
                           size_t count, uint32_t source, uint32_t halfway, uint32_t *blended) {
    for (size_t i = 0; i < count; i += LANES)
        store_words(blended + i, blend_chroma(load_pairs(nearest, i, source),
                                              load_pairs(next, i, source), halfway));
}

// Blends the two chroma rows that the run lies between, for `count` samples from `first`.
LANE_FN void blend_rows(Run *run, uint32_t first, uint32_t count, uint32_t *blended) {
    const wtex_conversion *c = run->conversion;
    uint32_t source = run->params.source;
    uint32_t y = run->params.y + run->y * run->params.z;
    uint32_t top = (source & VIDEO_TOP_SITED) != 0;
    // The pixel's own chroma row, and the neighbour that it lies towards if the image has that one.
    size_t rows[] = {y, y};
    if (source & VIDEO_HALF_HEIGHT) {
        rows[0] = y / 2;
        rows[1] = y & 1 ? y / 2 + (y / 2 + 1 < c->chroma_height) : y / 2 - (y > 0 && !top);
    }
    size_t planes = source & VIDEO_PLANAR ? 2 : 1;
    size_t bytes = (size_t)layout_bytes(source) * 2 / planes;
    size_t whole = (size_t)(count + LANES - 1) / LANES * LANES;
    const uint8_t *from[2][2] = {{NULL}};
    for (size_t i = 0; i < 2 * planes; i++) {
        const uint8_t *row = wtex_row(c->chroma[i / 2], rows[i % 2]);
        from[i % 2][i / 2] = readable(run->padded + i * whole * bytes, row + first * bytes,
                                      (c->chroma_width - first) * bytes, whole * bytes);
    }
    // The common ways of storing samples get loops of their own, with no tests in them.
    uint32_t storage = source & (AS_MASK | VIDEO_PLANAR | VIDEO_12_BITS | VIDEO_HIGH_BITS);
    if (storage == AS_UNORM8)
        blend_vectors(from[0], from[1], whole, AS_UNORM8, top, blended);
    else if (storage == (AS_UNORM8 | VIDEO_PLANAR))
        blend_vectors(from[0], from[1], whole, AS_UNORM8 | VIDEO_PLANAR, top, blended);
    else if (storage == AS_P010)
        blend_vectors(from[0], from[1], whole, AS_P010, top, blended);
    else
        blend_vectors(from[0], from[1], whole, storage, top, blended);
}

// Fills `chroma` with a word for each pixel of the run, and returns the first pixel's. From chroma
// of half width pixels are made in pairs, so a run that starts at an odd one has a word before it.
LANE_LOOP const uint32_t *load_chroma(Run *run, uint32_t *chroma) {
    uint32_t x = (run->params.x & 0xFFFFU) + run->x;
    bool half = run->params.source & VIDEO_HALF_WIDTH;
    uint32_t first = !half ? x : x / 2 - (x >= 2);
    uint32_t count = half ? run->vectors * LANES / 2 + 3 : run->count;
    if (count > run->conversion->chroma_width - first)
        count = run->conversion->chroma_width - first;
    uint32_t row[1 + RUN_CHROMA + 2 * LANES];
    blend_rows(run, first, count, half ? row + 1 : chroma);
    if (!half) {
        for (size_t i = 0; i < count; i += LANES)
            store_words(chroma + i, load_words(chroma + i) << 2U);
        return chroma;
    }

    // The place before the samples, and those after them, repeat the edge of the image.
    row[0] = row[1];
    lane_u edge = splat(row[count]);
    store_words(row + 1 + count, edge);
    store_words(row + 1 + count + LANES, edge);

    // A left-sited sample is the first pixel's own, and the second lies halfway to the next.
    uint32_t left = (run->params.source & VIDEO_LEFT_SITED) != 0;
    const uint32_t *from = row + 1 + (x / 2 - first);
    const uint32_t *before = from - !left;
    for (size_t i = 0, n = run->vectors * LANES + (x & 1); i * 2 < n; i += LANES) {
        lane_u own = load_words(from + i);
        store_pairs((uint8_t *)(chroma + i * 2), blend_chroma(own, load_words(before + i), 0),
                    blend_chroma(own, load_words(from + i + 1), left));
    }
    return chroma + (x & 1);
}

LANE_FN void color_vectors(Run *run, const uint8_t *from, const uint32_t *chroma,
                           const uint8_t *alpha, uint32_t source, uint8_t *to) {
    uint32_t target = run->params.target;
    Yuv yuv = run->params.yuv;
    for (size_t i = 0, n = (size_t)run->vectors * LANES; i < n; i += LANES) {
        Texel color = from_yuv(load_samples(from, i, source), load_words(chroma + i), source, yuv);
        if (alpha)
            color.a = from_video_alpha(load_samples(alpha, i, source), source);
        if (to)
            store_words(to + i * 4, pack_bytes(color, target));
        else
            run->colors[i / LANES] = clamp_color(color);
    }
}

// Loads the run's colours. Given `to`, it instead stores them there as four 8-bit channels, which
// clamps them by itself. The common frames do that in loops of their own.
LANE_LOOP void load_video(Run *run, uint8_t *to) {
    _Alignas(lane_u) uint32_t blended[RUN + 2 * LANES];
    const uint32_t *chroma = load_chroma(run, blended);
    uint32_t source = run->params.source;
    const uint8_t *from = run_source(run);
    const uint8_t *alpha = source & LAYOUT_OPAQUE ? NULL
                                                  : run_samples(run, run->conversion->alpha,
                                                                run->padded + (size_t)RUN * 2);
    bool plain = to && !alpha && !(source & VIDEO_GBR);
    uint32_t range = source & VIDEO_FULL_RANGE;
    if (plain && video_bits(source) == 8)
        color_vectors(run, from, chroma, NULL, AS_UNORM8 | range, to);
    else if (plain && (source & (AS_MASK | VIDEO_12_BITS | VIDEO_HIGH_BITS)) == AS_P010)
        color_vectors(run, from, chroma, NULL, AS_P010 | range, to);
    else
        color_vectors(run, from, chroma, alpha, source, to);
}

#endif
