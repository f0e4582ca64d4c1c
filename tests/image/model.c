#include "image/model.h"

#include <math.h>
#include <string.h>

const rgb_space srgb_space = {{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}};
const rgb_space p3_space = {{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}};
const rgb_space adobe_space = {{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}, 563 / 256.0};
const rgb_space bt2020_space = {{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}}, 2.4};

double model_light(const rgb_space *space, double value) {
    double x = fabs(value);
    if (space->gamma > 0)
        return copysign(pow(x, space->gamma), value);
    return copysign(x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4), value);
}

static double encode(double light) {
    double x = fabs(light);
    return copysign(x <= 0.0031308 ? x * 12.92 : 1.055 * pow(x, 1 / 2.4) - 0.055, light);
}

// How much of primary `c`, as (x, y, 1), is in a colour given as (X, Y, X + Y + Z). By Cramer's
// rule, less its divisor, which cancels against white's.
static double share(const rgb_space *space, int c, const double color[3]) {
    const double *a = space->xy[(c + 1) % 3], *b = space->xy[(c + 2) % 3];
    return color[0] * (a[1] - b[1]) + color[1] * (b[0] - a[0]) +
           color[2] * (a[0] * b[1] - a[1] * b[0]);
}

rgba model_convert(rgba color, const rgb_space *from, const rgb_space *to) {
    const double white[3] = {0.3127, 0.329, 1};
    double mix[3] = {0};
    for (int c = 0; c < 3; c++) {
        const double primary[3] = {from->xy[c][0], from->xy[c][1], 1};
        double amount =
            model_light(from, color.v[c]) * share(from, c, white) / share(from, c, primary);
        for (int i = 0; i < 3; i++)
            mix[i] += amount * primary[i];
    }
    for (int c = 0; c < 3; c++)
        color.v[c] = encode(share(to, c, mix) / share(to, c, white));
    return color;
}

static double sample(const wtex_pixels *pixels, size_t i) {
    const uint8_t *data = pixels->data;
    if (pixels->type == WTEX_CHANNEL_UNORM8)
        return data[i] / 255.0;
    if (pixels->type == WTEX_CHANNEL_FLOAT32) {
        float value;
        memcpy(&value, data + 4 * i, 4);
        return value;
    }
    uint16_t bits;
    memcpy(&bits, data + 2 * i, 2);
    if (pixels->type == WTEX_CHANNEL_UNORM16)
        return bits / 65535.0;
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static const wtex_channels by_count[] = {WTEX_CHANNELS_GREY, WTEX_CHANNELS_GREY_ALPHA,
                                         WTEX_CHANNELS_RGB, WTEX_CHANNELS_RGBA};

rgba model_pixel(const wtex_pixels *pixels, size_t index) {
    size_t count = 1;
    while (count < 4 && by_count[count - 1] != pixels->channels)
        count++;
    rgba color;
    for (size_t c = 0; c < 3; c++)
        color.v[c] = sample(pixels, index * count + (count < 3 ? 0 : c));
    color.v[3] = count % 2 ? 1 : sample(pixels, index * count + count - 1);
    return color;
}

static const rgb_space *space_of(const wtex_pixels *pixels) {
    return pixels->color_space == WTEX_COLOR_SPACE_SRGB ? &srgb_space : &p3_space;
}

rgba model_pixel_in(const wtex_pixels *pixels, size_t index, const rgb_space *space) {
    return model_convert(model_pixel(pixels, index), space_of(pixels), space);
}

wtex_pixels model_source(const void *data, unsigned channels, int depth) {
    return (wtex_pixels){.data = data,
                         .width = TEST_WIDTH,
                         .height = TEST_HEIGHT,
                         .channels = by_count[channels - 1],
                         .type = depth == 16 ? WTEX_CHANNEL_UNORM16 : WTEX_CHANNEL_UNORM8};
}

void expect_near(rgba got, rgba want, double tolerance, size_t index) {
    for (int c = 0; c < 4; c++)
        CHECK_MSG(fabs(got.v[c] - want.v[c]) <= tolerance,
                  "channel %d of pixel %zu is %.6f, not within %g of %.6f", c, index, got.v[c],
                  tolerance, want.v[c]);
}

void expect_colors(const wtex_pixels *got, const wtex_pixels *stored, const rgb_space *space,
                   double tolerance) {
    CHECK_EQ(got->width, stored->width);
    CHECK_EQ(got->height, stored->height);
    for (size_t i = 0; i < (size_t)got->width * got->height; i++)
        expect_near(model_pixel(got, i),
                    model_convert(model_pixel(stored, i), space, space_of(got)), tolerance, i);
}
