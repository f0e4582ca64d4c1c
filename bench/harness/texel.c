#include "harness/texel.h"

#include <math.h>
#include <string.h>

static bench_coding coding_of(wtex_format format, size_t channel_bytes) {
    if (format == WTEX_FORMAT_RGB10A2_UNORM)
        return BENCH_RGB10A2;
    if (format == WTEX_FORMAT_RG11B10_UFLOAT)
        return BENCH_RG11B10;
    if (format == WTEX_FORMAT_RGB9E5_UFLOAT)
        return BENCH_RGB9E5;
    if (strstr(wtex_format_name(format), "float"))
        return channel_bytes == 2 ? BENCH_FLOAT16 : BENCH_FLOAT32;
    if (strstr(wtex_format_name(format), "snorm"))
        return channel_bytes == 1 ? BENCH_SNORM8 : BENCH_SNORM16;
    return channel_bytes == 1 ? BENCH_UNORM8 : BENCH_UNORM16;
}

bench_texel bench_texel_of(wtex_format format) {
    wtex_block block = wtex_format_block(format, WTEX_ASPECT_ALL);
    const char *name = wtex_format_name(format);
    bench_texel texel = {coding_of(format, block.bytes / block.channels), block.channels,
                         block.bytes, strstr(name, "srgb") != NULL};
    for (int c = 0; c < 4; c++)
        texel.index[c] = c < (int)block.channels ? c : -1;
    if (strstr(name, "bgra")) {
        texel.index[0] = 2;
        texel.index[2] = 0;
    }
    return texel;
}

bench_texel bench_pixel_of(wtex_channels channels, wtex_channel_type type) {
    static const bench_texel orders[] = {
        [WTEX_CHANNELS_RGBA] = {.channels = 4, .index = {0, 1, 2, 3}},
        [WTEX_CHANNELS_BGRA] = {.channels = 4, .index = {2, 1, 0, 3}},
        [WTEX_CHANNELS_RGB] = {.channels = 3, .index = {0, 1, 2, -1}},
        [WTEX_CHANNELS_GREY] = {.channels = 1, .index = {0, 0, 0, -1}},
        [WTEX_CHANNELS_GREY_ALPHA] = {.channels = 2, .index = {0, 0, 0, 1}}};
    static const size_t channel_bytes[] = {1, 2, 2, 4};
    bench_texel texel = orders[channels];
    texel.coding = (bench_coding)type;
    texel.bytes = texel.channels * channel_bytes[type];
    return texel;
}

// An unsigned float with five exponent bits above `precision` bits of mantissa.
static double small_float(uint32_t bits, int precision) {
    int exponent = (int)(bits >> precision & 31);
    double fraction = ldexp(bits & ((1U << precision) - 1), -precision);
    if (exponent == 31)
        return fraction > 0 ? (double)NAN : (double)INFINITY;
    return exponent ? ldexp(1 + fraction, exponent - 15) : ldexp(fraction, -14);
}

double bench_channel(const bench_texel *texel, const uint8_t *data, size_t channel) {
    union {
        uint8_t u8[16];
        int8_t i8[16];
        uint16_t u16[8];
        int16_t i16[8];
        uint32_t packed;
        float f32[4];
    } v = {{0}};
    memcpy(&v, data, texel->bytes);
    switch (texel->coding) {
    case BENCH_UNORM8:
        return v.u8[channel] / 255.0;
    case BENCH_UNORM16:
        return v.u16[channel] / 65535.0;
    case BENCH_FLOAT16:
        return copysign(small_float(v.u16[channel], 10), v.i16[channel]);
    case BENCH_FLOAT32:
        return v.f32[channel];
    case BENCH_SNORM8:
        return fmax(v.i8[channel] / 127.0, -1);
    case BENCH_SNORM16:
        return fmax(v.i16[channel] / 32767.0, -1);
    case BENCH_RGB10A2:
        return (v.packed >> 10 * channel & 1023) / (channel == 3 ? 3.0 : 1023.0);
    case BENCH_RG11B10:
        return small_float(v.packed >> 11 * channel, channel == 2 ? 5 : 6);
    case BENCH_RGB9E5:
        return ldexp(v.packed >> 9 * channel & 511, (int)(v.packed >> 27) - 24);
    }
    return NAN;
}

void bench_color(const bench_texel *texel, const uint8_t *data, double rgba[4]) {
    for (int c = 0; c < 4; c++)
        rgba[c] =
            texel->index[c] < 0 ? c == 3 : bench_channel(texel, data, (size_t)texel->index[c]);
}

// The largest distance between two neighbouring values from 0 to 1.
static double step(bench_coding coding, int channel) {
    static const double steps[] = {
        [BENCH_UNORM8] = 1.0 / 255,   [BENCH_UNORM16] = 1.0 / 65535, [BENCH_FLOAT16] = 1.0 / 2048,
        [BENCH_FLOAT32] = 1e-7,       [BENCH_SNORM8] = 1.0 / 127,    [BENCH_SNORM16] = 1.0 / 32767,
        [BENCH_RGB10A2] = 1.0 / 1023, [BENCH_RG11B10] = 1.0 / 64,    [BENCH_RGB9E5] = 1.0 / 512};
    return coding == BENCH_RGB10A2 && channel == 3 ? 1.0 / 3 : steps[coding];
}

bool bench_near(const bench_texel *texel, const uint8_t *data, const double rgba[4], double slack) {
    double stored[4];
    bench_color(texel, data, stored);
    for (int c = 0; c < 4; c++)
        if (texel->index[c] >= 0 && !(fabs(stored[c] - rgba[c]) <= step(texel->coding, c) + slack))
            return false;
    return true;
}

double bench_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double bench_to_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

const uint8_t *bench_unit_noise(bench_run *run, const bench_texel *texel, size_t count) {
    size_t size = count * texel->bytes;
    const uint8_t *noise = bench_noise(size);
    if (texel->coding != BENCH_FLOAT16 && texel->coding != BENCH_FLOAT32)
        return noise;

    // Keep the mantissa and two bits of the exponent: values from 1/16 to 1.
    uint8_t *data = memcpy(bench_allocate(run, size), noise, size);
    uint16_t *halves = (void *)data;
    uint32_t *singles = (void *)data;
    for (size_t i = 0; i < count * texel->channels; i++)
        if (texel->coding == BENCH_FLOAT16)
            halves[i] = (uint16_t)(0x2C00 + (halves[i] & 0xFFF));
        else
            singles[i] = 0x3D800000 + (singles[i] & 0x1FFFFFF);
    return data;
}

size_t bench_check_step(size_t count) {
    return count < (1U << 20) ? count >> 12 | 1 : count >> 16 | 1;
}
