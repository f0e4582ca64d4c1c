// What the stages of a conversion on the CPU share.
//
// A row is cut into runs, which are short enough to stay in the first-level cache. Each run passes
// through stages, and each stage is one loop: one loads the run, two take the steps and one stores
// it. Short loops keep their constants in registers, and no pairing of a source with a destination
// needs code of its own.
#ifndef WTEX_LOOP_RUN_H
#define WTEX_LOOP_RUN_H

#include "base/lanes_table.h"
#include "convert/convert.h"
#include "convert/texel.h"

#define RUN 512 // pixels

// A run of `count` pixels, from `x` in row `y` of the conversion's rows.
typedef struct Run {
    Texel colors[RUN / LANES];
    lane_table linear;                     // the linear light of each 8-bit code, if uses_table
    uint8_t padded[RUN * 16 + LANE_SLACK]; // a copy of the end of a row; see `readable`
    const wtex_conversion *conversion;
    Params params;
    uint32_t x, y, count;
    uint32_t vectors; // how many it takes to hold `count`
} Run;

// A vector reads whole, so near the end of a row it would read past the caller's memory. This gives
// `from` if the row has `wanted` bytes left there, and otherwise a padded copy in `spare`.
LANE_FN const uint8_t *readable(uint8_t *spare, const uint8_t *from, size_t left, size_t wanted) {
    if (left >= wanted)
        return from;
    memcpy(spare, from, left);
    memset(spare + left, 0, wanted - left);
    return spare;
}

// The run's part of these rows, with room for whole vectors and for load_strided.
LANE_LOOP const uint8_t *run_samples(const Run *run, wtex_source_rows rows, uint8_t *spare) {
    const wtex_conversion *c = run->conversion;
    size_t bytes = layout_bytes(run->params.source);
    const uint8_t *from = wtex_row(rows, run->y) + run->x * bytes;
    // The CPU's own prefetcher does not follow flipped or strided rows.
    for (size_t i = 0; run->y + 1 < c->height && i < run->count * bytes; i += 64)
        WTEX_PREFETCH(from + rows.step + i);
    size_t slack = bytes == 4 || (run->params.source & LAYOUT_VIDEO) ? 0 : LANE_SLACK;
    return readable(spare, from, (c->width - run->x) * bytes, bytes * run->vectors * LANES + slack);
}

// The run's pixels or luma samples.
LANE_FN const uint8_t *run_source(Run *run) {
    return run_samples(run, run->conversion->rows, run->padded);
}

#endif
