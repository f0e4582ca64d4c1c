// What the bytes of a texel mean, in float64. It knows a format only by its WebGPU name.
#ifndef WTEX_TESTS_STORED_H
#define WTEX_TESTS_STORED_H

#include "support/harness.h"

// The exact colour that a texel should have, and how far float32 arithmetic may stray from it.
typedef struct ideal {
    double value[4];
    double slack[4];
} ideal;

// A format's channels, in memory order. `kind` is 0 unless it is a plain float, unorm or snorm one.
typedef struct stored_format {
    char kind; // 'u'norm, 's'norm, 'f'loat, or 'e' for a shared exponent
    bool bgr, srgb;
    uint32_t channels, bytes;
    uint32_t bits[4];
} stored_format;

stored_format stored_describe(wtex_format format);

// The `index`th such colour format, of which there are STORED_FORMATS.
#define STORED_FORMATS 24
wtex_format stored_format_at(int index);

// One channel, by its place in memory.
double stored_channel(const stored_format *format, const uint8_t *texel, uint32_t channel);

// R, G, B and A, with absent channels filled in.
void stored_color(const stored_format *format, const uint8_t *texel, double color[4]);

// Fails unless each channel is within `steps` of the format's own, plus the slack, of the ideal one
// clamped to the format's range.
void stored_check(const stored_format *format, const uint8_t *texel, const ideal *want,
                  double steps, size_t index);

// `count` random texels, all finite.
uint8_t *stored_random(const stored_format *format, size_t count);

#endif
