// A slow, simple model of texels, against which converted and filtered results are checked.
#ifndef BENCH_TEXEL_H
#define BENCH_TEXEL_H

#include "harness/bench.h"

// How a texel's channels are stored.
typedef enum bench_coding {
    BENCH_UNORM8 = WTEX_CHANNEL_UNORM8,
    BENCH_UNORM16 = WTEX_CHANNEL_UNORM16,
    BENCH_FLOAT16 = WTEX_CHANNEL_FLOAT16,
    BENCH_FLOAT32 = WTEX_CHANNEL_FLOAT32,
    BENCH_SNORM8,
    BENCH_SNORM16,
    BENCH_RGB10A2,
    BENCH_RG11B10,
    BENCH_RGB9E5
} bench_coding;

// The texel of a source image or of an uncompressed colour format that is not an integer one.
typedef struct bench_texel {
    bench_coding coding;
    size_t channels;
    size_t bytes;
    bool srgb;
    int index[4]; // the stored channel that gives each of R, G, B and A; -1 for none
} bench_texel;

// The texel of a format, and of a source in memory.
bench_texel bench_texel_of(wtex_format format);
bench_texel bench_pixel_of(wtex_channels channels, wtex_channel_type type);

// The value of one stored channel, without sRGB decoding.
double bench_channel(const bench_texel *texel, const uint8_t *data, size_t channel);

// R, G, B and A, without sRGB decoding. An absent alpha is 1, and an absent colour 0.
void bench_color(const bench_texel *texel, const uint8_t *data, double rgba[4]);

// Whether each stored channel is within one step and `slack` of a colour from 0 to 1.
bool bench_near(const bench_texel *texel, const uint8_t *data, const double rgba[4], double slack);

// The sRGB transfer function and its inverse, for values from 0 to 1.
double bench_to_linear(double encoded);
double bench_to_srgb(double linear);

// `count` texels of noise whose channels are from 0 to 1. They last as long as the run.
const uint8_t *bench_unit_noise(bench_run *run, const bench_texel *texel, size_t count);

// The step between the texels to check in an image of `count`, so that the model stays quick. It
// is odd, so that it walks across the columns.
size_t bench_check_step(size_t count);

#endif
