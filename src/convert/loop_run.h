// What the CPU's conversion loops share. Included once for each instruction set.
//
// A row goes through in runs that fit the first-level cache: one loop loads a run, two take the
// steps and one stores it. Short loops keep their constants in registers, and no pairing of a
// source with a destination needs code of its own.
#ifndef WTEX_LOOP_RUN_H
#define WTEX_LOOP_RUN_H

#include "convert/convert.h"
#include "base/lanes_memory.h"
#include "convert/texel.h"

#define RUN 512 // pixels
#define STAGE static __attribute__((noinline)) LANE_TARGET

// A run of `count` pixels, from `x` in the destination's row `y`.
typedef struct Run {
    Texel colors[RUN / LANES];
    uint32_t table[256]; // see fill_table
    uint8_t padded[RUN * 16 + LANE_SLACK];
    const wtex_conversion *conversion;
    Params params;
    uint32_t x, y, count, vectors;
} Run;

// Where `wanted` bytes can be read that start with the `left` bytes that a row has from `from`:
// there, or in `spare`.
LANE_FN const uint8_t *readable(uint8_t *spare, const uint8_t *from, size_t left, size_t wanted) {
    if (left >= wanted)
        return from;
    memcpy(spare, from, left);
    memset(spare + left, 0, wanted - left);
    return spare;
}

// The run's pixels or luma samples, with room for whole vectors and for load_strided.
STAGE const uint8_t *run_source(Run *run) {
    const wtex_conversion *c = run->conversion;
    size_t bytes = layout_bytes(run->params.source);
    const uint8_t *from = c->rows + (ptrdiff_t)run->y * c->row_step + run->x * bytes;
    // The CPU's own prefetcher does not follow flipped or strided rows.
    for (size_t i = 0; run->y + 1 < c->height && i < run->count * bytes; i += 64)
        __builtin_prefetch(from + c->row_step + i);
    size_t slack = bytes == 4 || (run->params.source & LAYOUT_VIDEO) ? 0 : LANE_SLACK;
    return readable(run->padded, from, (c->width - run->x) * bytes,
                    bytes * run->vectors * LANES + slack);
}

#endif
