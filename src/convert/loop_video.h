// The first stage of a conversion from video: loads a run of pixels as colours. One chroma sample
// covers 2x2 pixels, so each pixel blends the four nearest: first between rows, then along one.
#ifndef WTEX_LOOP_VIDEO_H
#define WTEX_LOOP_VIDEO_H

#include "convert/loop_store.h"

// The most chroma samples that a run blends, with room for whole vectors.
#define RUN_CHROMA (RUN / 2 + 3 + LANES)

// U and V of LANES samples, in the halves of a word, from sample `i` of one row's planes. A sample
// takes `bytes` of a plane: 2 in NV12, 4 in P010, whose codes are the top ten bits, and 1 in I420.
LANE_FN lane_u load_pairs(const uint8_t *const planes[2], size_t i, size_t bytes) {
    if (bytes == 2) {
        lane_u pair = load_shorts(planes[0] + i * 2);
        return (pair | pair << 8U) & 0x00FF00FFU;
    }
    if (bytes == 4)
        return (load_words(planes[0] + i * 4) >> 6U) & 0x03FF03FFU;
    return load_bytes(planes[0] + i) | load_bytes(planes[1] + i) << 16U;
}

// Blends the two chroma rows that the run lies between, for `count` samples from `first`.
LANE_FN void blend_rows(Run *run, uint32_t first, uint32_t count, uint32_t *blended) {
    const wtex_conversion *c = run->conversion;
    uint32_t y = run->params.y + run->y * run->params.z;
    // The pixel's own chroma row, and the nearer of its neighbours if the image has that one.
    size_t rows[] = {y / 2, y & 1 ? y / 2 + (y / 2 + 1 < c->chroma_height) : y / 2 - (y > 0)};
    size_t planes = run->params.source & LAYOUT_PLANAR ? 2 : 1;
    size_t bytes = (size_t)layout_bytes(run->params.source) * 2 / planes;
    size_t whole = (size_t)(count + LANES - 1) / LANES * LANES;
    const uint8_t *from[2][2] = {{NULL}};
    for (size_t i = 0; i < 2 * planes; i++) {
        const uint8_t *row = c->chroma[i / 2] + rows[i % 2] * c->chroma_step[i / 2];
        from[i % 2][i / 2] = readable(run->padded + i * whole * bytes, row + first * bytes,
                                      (c->chroma_width - first) * bytes, whole * bytes);
    }
    for (size_t i = 0; i < whole; i += LANES)
        store_words(blended + i,
                    blend_chroma(load_pairs(from[0], i, bytes), load_pairs(from[1], i, bytes)));
}

// Fills `chroma` with a word for each pixel of the run, and returns the first pixel's. Pixels are
// made in pairs, so a run that starts at an odd one has a spare word before it.
LANE_LOOP const uint32_t *load_chroma(Run *run, uint32_t *chroma) {
    uint32_t x = run->params.x + run->x;
    uint32_t first = x < 2 ? 0 : x / 2 - 1;
    uint32_t count = run->vectors * LANES / 2 + 3;
    if (count > run->conversion->chroma_width - first)
        count = run->conversion->chroma_width - first;

    // The place before the samples, and those after them, repeat the edge of the image.
    uint32_t row[1 + RUN_CHROMA + 2 * LANES];
    blend_rows(run, first, count, row + 1);
    row[0] = row[1];
    lane_u edge = splat(row[count]);
    store_words(row + 1 + count, edge);
    store_words(row + 1 + count + LANES, edge);

    const uint32_t *from = row + 1 + (x / 2 - first);
    for (size_t i = 0, n = run->vectors * LANES + (x & 1); i * 2 < n; i += LANES) {
        lane_u own = load_words(from + i);
        store_pairs((uint8_t *)(chroma + i * 2), blend_chroma(own, load_words(from + i - 1)),
                    blend_chroma(own, load_words(from + i + 1)));
    }
    return chroma + (x & 1);
}

// Loads the run's colours. Given `to`, it instead stores them there as four 8-bit channels, which
// clamps them by itself.
LANE_LOOP void load_video(Run *run, uint8_t *to) {
    _Alignas(lane_u) uint32_t blended[RUN + 2 * LANES];
    const uint32_t *chroma = load_chroma(run, blended);
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    uint32_t target = run->params.target;
    Yuv yuv = run->params.yuv;
    for (size_t i = 0, n = (size_t)run->vectors * LANES; i < n; i += LANES) {
        lane_u luma = (source & AS_MASK) == AS_UNORM8 ? load_bytes(from + i)
                                                      : load_shorts(from + i * 2) >> 6U;
        Texel color = from_yuv(luma, load_words(chroma + i), source, yuv);
        if (to)
            store_words(to + i * 4, pack_bytes(color, target));
        else
            run->colors[i / LANES] = clamp_color(color);
    }
}

#endif
