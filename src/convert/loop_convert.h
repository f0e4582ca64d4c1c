// The loop behind wtex_convert_rows: cuts rows into runs, and chooses the stages for each.
#ifndef WTEX_LOOP_CONVERT_H
#define WTEX_LOOP_CONVERT_H

#include "convert/loop_pixels.h"
#include "convert/loop_video.h"

LANE_LOOP void take_steps_before(Run *run) {
    uint32_t steps = run->params.steps;
    Gamut gamut = run->params.gamut;
    for (size_t i = 0, n = run->vectors; i < n; i++)
        run->colors[i] = steps_before(run->colors[i], steps, gamut);
}

LANE_LOOP void take_steps_of_hdr(Run *run) {
    uint32_t steps = run->params.steps;
    Gamut gamut = run->params.gamut;
    float peak = run->params.peak;
    for (size_t i = 0, n = run->vectors; i < 3 * n; i++) {
        Texel *color = &run->colors[i / 3];
        lane_u *channel = i % 3 == 0 ? &color->r : i % 3 == 1 ? &color->g : &color->b;
        *channel = from_hdr_signal(*channel, steps);
    }
    for (size_t i = 0, n = run->vectors; i < n; i++)
        run->colors[i] = steps_of_hdr(run->colors[i], steps, gamut, peak);
}

LANE_LOOP void take_steps_after(Run *run) {
    uint32_t steps = run->params.steps;
    for (size_t i = 0, n = run->vectors; i < n; i++)
        run->colors[i] = steps_after(run->colors[i], steps);
}

// Whether the first step is the sRGB curve on 8-bit pixels, whose 256 codes fit a table.
LANE_FN bool uses_table(const Params *params) {
    return (params->source & (AS_MASK | LAYOUT_VIDEO)) == AS_UNORM8 &&
           (params->steps & (STEP_UNPREMULTIPLY | STEP_FROM_SRGB)) == STEP_FROM_SRGB;
}

LANE_FN void convert_run(Run *run, uint8_t *to) {
    const Params *params = &run->params;
    bool video = params->source & LAYOUT_VIDEO;
    if (stays_in_codes(params->source, params->target, params->steps)) {
        convert_in_codes(run, to);
        return;
    }
    if (video && !params->steps && (params->target & AS_MASK) == AS_UNORM8 &&
        layout_bytes(params->target) == 4) {
        load_video(run, to);
        return;
    }
    if (uses_table(params)) {
        load_through_table(run);
    } else {
        if (video)
            load_video(run, NULL);
        else
            load_pixels(run);
        if (params->steps & ~STEPS_AFTER)
            take_steps_before(run);
        if (params->steps & STEPS_FROM_HDR)
            take_steps_of_hdr(run);
    }
    if (params->steps & STEPS_AFTER)
        take_steps_after(run);
    store_colors(run, to);
}

LANE_LOOP void convert_rows(const wtex_conversion *conversion, wtex_rect part, uint8_t *out) {
    Run run;
    run.conversion = conversion;
    memcpy(&run.params, &conversion->params, sizeof run.params);
    if (uses_table(&run.params))
        fill_table(&run);
    size_t bytes = layout_bytes(run.params.target);
    uint8_t last[LANES * 16]; // takes the vector that a row only partly fills
    for (run.y = part.y; run.y - part.y < part.height; run.y++) {
        for (run.x = part.x; run.x - part.x < part.width; run.x += run.count) {
            uint32_t left = part.x + part.width - run.x;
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
