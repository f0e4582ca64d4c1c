// The first stage of a conversion from pixels: loads a run of them as colours.
#ifndef WTEX_LOOP_PIXELS_H
#define WTEX_LOOP_PIXELS_H

#include "convert/loop_store.h"

LANE_LOOP void load_pixels(Run *run) {
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    uint32_t bytes = layout_bytes(source);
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

// ---- Quicker ways for 8-bit pixels

// The first four bytes of each of LANES pixels, from pixel `i`. A smaller pixel is followed by
// junk.
LANE_FN lane_u load_codes(const uint8_t *from, size_t i, uint32_t source) {
    uint32_t bytes = layout_bytes(source);
    WTEX_ASSUME(bytes <= 4);
    return load_strided(from + i * bytes, bytes);
}

// The whole conversion in one loop, where stays_in_codes allows it.
LANE_LOOP void convert_in_codes(Run *run, uint8_t *to) {
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    uint32_t target = run->params.target;
    uint32_t steps = run->params.steps;
    uint32_t bytes = layout_bytes(target);
    for (size_t i = 0, n = (size_t)run->vectors * LANES; i < n; i += LANES)
        store_low(to + i * bytes, convert_codes(load_codes(from, i, source), source, target, steps),
                  bytes);
}

// Works out the linear light of each 8-bit code once, by the shared maths.
LANE_LOOP void fill_table(Run *run) {
    for (uint32_t i = 0; i < 256; i += LANES)
        set_entries(&run->linear, i, srgb_to_linear(from_unorm8(lane_numbers() + i)));
}

// Does the work of load_pixels and steps_before, with the table in place of the sRGB curve.
LANE_LOOP void load_through_table(Run *run) {
    const uint8_t *from = run_source(run);
    uint32_t source = run->params.source;
    bool mixes = run->params.steps & STEP_GAMUT;
    Gamut gamut = run->params.gamut;
    for (size_t i = 0, n = run->vectors; i < n; i++) {
        lane_u word = fill_codes(load_codes(from, i * LANES, source), source);
        lane_entries light = look_up(&run->linear, word);
        Texel color = texel_of(light.first, light.second, light.third, from_unorm8(word >> 24U));
        color = reordered(color, source);
        run->colors[i] = mixes ? mix_primaries(color, gamut) : color;
    }
}

#endif
