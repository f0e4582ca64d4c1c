#include "ideal.h"

#include <math.h>
#include <string.h>

double ideal_linear(double encoded) {
    double v = fabs(encoded);
    return copysign(v < 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4), encoded);
}

double ideal_encoded(double linear) {
    double v = fabs(linear);
    return copysign(v <= 0.0031308 ? v * 12.92 : 1.055 * pow(v, 1 / 2.4) - 0.055, linear);
}

stored_format ideal_pixel_format(const wtex_pixels *pixels) {
    uint32_t channels = (uint32_t[]){4, 4, 3, 1, 2}[pixels->channels];
    uint32_t bits = (uint32_t[]){8, 16, 16, 32}[pixels->type];
    return (stored_format){"uuff" [pixels->type],
                           pixels -> channels == WTEX_CHANNELS_BGRA,
                           false,
                           channels,
                           channels *bits / 8,
                           { bits, bits, bits, bits }};
}

static ideal pixel_at(const wtex_pixels *pixels, bool high_byte, uint32_t x, uint32_t y) {
    stored_format format = ideal_pixel_format(pixels);
    size_t stride =
        pixels->bytes_per_row ? pixels->bytes_per_row : (size_t)pixels->width * format.bytes;
    ideal c = {0};
    stored_color(&format, (const uint8_t *)pixels->data + y * stride + (size_t)x * format.bytes,
                 c.value);
    if (format.channels == 2)
        c.value[3] = c.value[1];
    if (format.channels <= 2)
        c.value[1] = c.value[2] = c.value[0];
    for (int i = 0; i < 4 && format.kind == 'u'; i++) {
        if (high_byte)
            c.value[i] = floor(round(c.value[i] * 65535) / 256) / 255;
        c.slack[i] = c.value[i] * 0x1p-24;
    }
    return c;
}

static double determinant(const double *a, const double *b, const double *c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// The weights of three vectors that sum to `v`, by Cramer's rule.
static void solve(double basis[3][3], const double *v, double *weights) {
    for (int i = 0; i < 3; i++)
        weights[i] = determinant(v, basis[(i + 1) % 3], basis[(i + 2) % 3]) /
                     determinant(basis[0], basis[1], basis[2]);
}

// The XYZ of full red, green and blue.
static void primaries_in_xyz(wtex_video_primaries primaries, double xyz[3][3]) {
    static const double xy[][6] = {{.64, .33, .3, .6, .15, .06},
                                   {.64, .33, .29, .6, .15, .06},
                                   {.63, .34, .31, .595, .155, .07},
                                   {.708, .292, .17, .797, .131, .046},
                                   {.68, .32, .265, .69, .15, .06}};
    for (size_t i = 0; i < 3; i++) {
        memcpy(xyz[i], &xy[primaries][i * 2], 2 * sizeof(double));
        xyz[i][2] = 1 - xyz[i][0] - xyz[i][1];
    }
    double strength[3];
    solve(xyz, (double[]){.3127 / .329, 1, (1 - .3127 - .329) / .329}, strength);
    for (int i = 0; i < 9; i++)
        xyz[i / 3][i % 3] *= strength[i / 3];
}

// Each channel's slack becomes what the least exact one may add to it.
static void change_primaries(ideal *c, wtex_video_primaries from, wtex_video_primaries to) {
    double old[3][3];
    double new[3][3];
    primaries_in_xyz(from, old);
    primaries_in_xyz(to, new);
    double xyz[3] = {0, 0, 0};
    for (int i = 0; i < 9; i++)
        xyz[i % 3] += c->value[i / 3] * old[i / 3][i % 3];
    solve(new, xyz, c->value);
    c->slack[0] = c->slack[1] = c->slack[2] = 2 * fmax(c->slack[0], fmax(c->slack[1], c->slack[2]));
}

static void scale(ideal *c, double factor) {
    for (int i = 0; i < 3; i++) {
        c->value[i] *= factor;
        c->slack[i] = c->slack[i] * fabs(factor) + fabs(c->value[i]) * ROUNDING;
    }
}

// What the numbers of a source or of a destination mean.
typedef struct meaning {
    wtex_video_primaries primaries;
    wtex_video_transfer transfer;
    wtex_alpha alpha;
    uint32_t peak_nits;
} meaning;

static meaning space_meaning(wtex_color_space space, wtex_alpha alpha) {
    return (meaning){space % 2 ? WTEX_PRIMARIES_SMPTE432 : WTEX_PRIMARIES_BT709,
                     space / 2 ? WTEX_TRANSFER_LINEAR : WTEX_TRANSFER_SRGB, alpha};
}

static meaning source_meaning(const wtex_external_source *source) {
    const wtex_video_frame *video = source->video;
    const wtex_pixels *pixels = source->pixels;
    if (video)
        return (meaning){video->primaries, video->transfer ? video->transfer : WTEX_TRANSFER_SRGB,
                         video->alpha_plane.data ? WTEX_ALPHA_STRAIGHT : WTEX_ALPHA_OPAQUE,
                         video->peak_nits};
    if (!pixels)
        return space_meaning(source->canvas->color_space, source->canvas->alpha);
    meaning named = space_meaning(pixels->color_space, pixels->alpha);
    return (meaning){pixels->primaries ? pixels->primaries : named.primaries,
                     pixels->transfer ? pixels->transfer : named.transfer, pixels->alpha,
                     pixels->peak_nits};
}

// Takes a colour to linear light in the destination's primaries, tone-mapped if `bounded`.
static void decode(ideal *c, meaning from, meaning to, bool bounded) {
    bool hdr = from.transfer == WTEX_TRANSFER_PQ || from.transfer == WTEX_TRANSFER_HLG;
    if (hdr)
        ideal_hdr_light(c, from.transfer);
    for (int i = 0; i < 3 && from.transfer == WTEX_TRANSFER_SRGB; i++) {
        double most = ideal_linear(fabs(c->value[i]) * (1 + ROUNDING) + c->slack[i]);
        c->value[i] = ideal_linear(c->value[i]);
        c->slack[i] = most - fabs(c->value[i]);
    }
    scale(c, 1);
    if (from.primaries != to.primaries)
        change_primaries(c, from.primaries, to.primaries);
    if (hdr && bounded)
        ideal_tone_map(c,
                       from.transfer == WTEX_TRANSFER_PQ && from.peak_nits ? from.peak_nits : 1000);
}

static void encode(ideal *c) {
    for (int i = 0; i < 3; i++) {
        double light = fabs(c->value[i]);
        double value = ideal_encoded(light);
        c->value[i] = copysign(value, c->value[i]);
        c->slack[i] = value - ideal_encoded(light - c->slack[i]) + 1.5e-6 * value + 1e-7;
    }
}

ideal ideal_texel(const copy *job, uint32_t x, uint32_t y) {
    const wtex_external_source *source = &job->source;
    const wtex_external_dest *destination = &job->destination;
    stored_format format = stored_describe(job->format);
    meaning from = source_meaning(source);
    meaning to = space_meaning(destination->color_space, WTEX_ALPHA_STRAIGHT);
    bool translucent = from.alpha != WTEX_ALPHA_OPAQUE &&
                       !(source->pixels && ideal_pixel_format(source->pixels).channels % 2);
    bool was = translucent && from.alpha == WTEX_ALPHA_PREMULTIPLIED;
    bool will_be =
        translucent && (destination->premultiplied_alpha || destination->premultiplied_linear);
    bool in_light =
        will_be && (destination->premultiplied_linear || to.transfer == WTEX_TRANSFER_LINEAR);
    bool converts = from.primaries != to.primaries || from.transfer != to.transfer ||
                    (in_light && to.transfer != WTEX_TRANSFER_LINEAR);
    bool stays =
        was && will_be && (!converts || (in_light && from.transfer == WTEX_TRANSFER_LINEAR));

    x += source->origin.x;
    y = source->origin.y + (source->flip_y ? job->height - 1 - y : y);
    ideal c;
    if (source->video)
        c = ideal_video_pixel(source->video, x, y);
    else if (source->pixels)
        c = pixel_at(source->pixels, source->pixels->high_byte && format.bits[0] == 8 && !converts,
                     x, y);
    else
        c = job->canvas_colors[y * job->canvas_width + x];
    if (!translucent)
        c.value[3] = 1;

    if (was && !stays && c.value[3] != 0)
        scale(&c, 1 / c.value[3]);
    if (converts)
        decode(&c, from, to, format.kind == 'u');
    if (in_light && !stays)
        scale(&c, c.value[3]);
    if (converts && to.transfer == WTEX_TRANSFER_SRGB)
        encode(&c);
    if (will_be && !in_light && !stays)
        scale(&c, c.value[3]);
    return c;
}

void ideal_check(const copy *job, const uint8_t *texels) {
    stored_format format = stored_describe(job->format);
    for (size_t i = 0; i < (size_t)job->width * job->height; i++) {
        ideal want = ideal_texel(job, (uint32_t)(i % job->width), (uint32_t)(i / job->width));
        // Scaling to a 16-bit code in float32 adds 1/256 of a step.
        stored_check(&format, texels + i * format.bytes, &want, 0.504, i);
    }
}

size_t copy_bytes(const copy *job) {
    return (size_t)job->width * job->height * stored_describe(job->format).bytes;
}
