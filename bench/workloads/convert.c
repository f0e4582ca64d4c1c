// copyExternalImageToTexture of a whole image.
#include "harness/texel.h"
#include "workloads/workloads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct convert {
    bench_external copy;
    bench_texel source; // of pixels, or of the canvas
    wtex_pixels pixels; // also what the canvas holds
    wtex_video_frame video;
} convert;

// The video frame, in 8-bit codes. Luma is busy. Chroma changes so slowly that its siting does not
// matter, and stays in the range where libyuv's fixed-point maths is accurate.
static uint32_t luma(size_t x, size_t y) {
    return (uint32_t)(16 + (x * 37 + y * 101 + (x ^ y)) % 220);
}

static uint32_t chroma(size_t position) {
    return (uint32_t)(112 + labs((long)(position / 16 % 64) - 32));
}

static void store(uint8_t *plane, size_t index, size_t sample_bytes, uint32_t code) {
    // P010 keeps a code in the high byte of a little-endian word.
    plane[index * sample_bytes + sample_bytes - 1] = (uint8_t)code;
}

static wtex_video_frame make_video(bench_run *run) {
    const bench_params *p = &run->params;
    size_t width = p->size.width, height = p->size.height;
    size_t bytes = p->video == WTEX_VIDEO_P010 ? 2 : 1, luma_size = width * height * bytes;
    bool planar = p->video == WTEX_VIDEO_I420;
    uint8_t *y = bench_allocate(run, luma_size * 3 / 2), *u = y + luma_size;
    uint8_t *v = planar ? u + luma_size / 4 : u + bytes;
    for (size_t row = 0; row < height; row++)
        for (size_t x = 0; x < width; x++)
            store(y, row * width + x, bytes, luma(x, row));
    for (size_t row = 0; row < height / 2; row++) {
        for (size_t x = 0; x < width / 2; x++) {
            size_t index = (row * (width / 2) + x) * (planar ? 1 : 2);
            store(u, index, bytes, chroma(x));
            store(v, index, bytes, chroma(row));
        }
    }
    wtex_video_frame frame = {.format = p->video,
                              .coded_width = p->size.width,
                              .coded_height = p->size.height,
                              .planes = {{y, luma_size, width * bytes}},
                              .matrix = WTEX_MATRIX_BT709,
                              .transfer = WTEX_TRANSFER_SRGB};
    frame.planes[1] = planar ? (wtex_video_plane){u, luma_size / 4, width / 2}
                             : (wtex_video_plane){u, luma_size / 2, width * bytes};
    if (planar)
        frame.planes[2] = (wtex_video_plane){v, luma_size / 4, width / 2};
    return frame;
}

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    convert *c = run->state = bench_allocate(run, sizeof *c);
    wtex_texture_desc desc = bench_describe(p, BENCH_USAGE | WTEX_USAGE_RENDER_ATTACHMENT);
    bench_texture planned = {desc};
    c->source = bench_pixel_of(p->channels, p->type);
    c->pixels = (wtex_pixels){
        .width = p->size.width, .height = p->size.height, .channels = p->channels, .type = p->type};
    c->copy = (bench_external){.pixels = p->from == BENCH_MEMORY ? &c->pixels : NULL,
                               .video = p->from == BENCH_VIDEO ? &c->video : NULL,
                               .canvas = p->from == BENCH_TEXTURE ? &planned : NULL,
                               .to = &planned,
                               .flip_premultiply = p->flip_premultiply,
                               .display_p3 = p->display_p3};
    if (!backend.supports(&desc) || (backend.takes_external && !backend.takes_external(&c->copy))) {
        run->skipped = "no such call";
        c->copy = (bench_external){0};
        return;
    }

    size_t count = (size_t)p->size.width * p->size.height;
    if (c->copy.video) {
        c->video = make_video(run);
    } else {
        c->pixels.data = bench_unit_noise(run, &c->source, count);
        c->pixels.size = count * c->source.bytes;
    }
    // A canvas has the destination's format, which the point's channels and type must describe.
    bench_create_textures(run, c->copy.canvas ? 2 : 1, &desc);
    c->copy.to = &run->textures[0];
    if (c->copy.canvas) {
        c->copy.canvas = &run->textures[1];
        bench_fill(c->copy.canvas, 0, c->pixels.data);
    }
}

static uint32_t sample(bench_run *run) {
    const convert *c = run->state;
    backend.copy_external(&c->copy);
    backend.finish();
    return 1;
}

// BT.709, limited range.
static void video_color(size_t x, size_t y, double rgba[4]) {
    double light = (luma(x, y) - 16.0) / 219;
    double blue = (chroma(x / 2) - 128.0) / 224, red = (chroma(y / 2) - 128.0) / 224;
    rgba[0] = light + 1.5748 * red;
    rgba[1] = light - 0.1873 * blue - 0.4681 * red;
    rgba[2] = light + 1.8556 * blue;
    rgba[3] = 1;
    for (int c = 0; c < 3; c++)
        rgba[c] = fmin(fmax(rgba[c], 0), 1);
}

static void to_display_p3(double rgba[4]) {
    double r = bench_to_linear(rgba[0]), g = bench_to_linear(rgba[1]), b = bench_to_linear(rgba[2]);
    rgba[0] = bench_to_srgb(0.8224620 * r + 0.1775380 * g);
    rgba[1] = bench_to_srgb(0.0331942 * r + 0.9668058 * g);
    rgba[2] = bench_to_srgb(0.0170826 * r + 0.0723974 * g + 0.9105199 * b);
}

static void expected_color(const convert *c, size_t x, size_t y, double rgba[4]) {
    const uint8_t *pixels = c->pixels.data;
    if (c->copy.flip_premultiply)
        y = c->pixels.height - 1 - y;
    if (c->copy.video)
        video_color(x, y, rgba);
    else
        bench_color(&c->source, pixels + (y * c->pixels.width + x) * c->source.bytes, rgba);
    if (c->copy.display_p3)
        to_display_p3(rgba);
    for (int i = 0; i < 3 && c->copy.flip_premultiply; i++)
        rgba[i] *= rgba[3];
}

static bool check(bench_run *run) {
    const convert *c = run->state;
    bench_texel texel = bench_texel_of(run->params.format);
    size_t width = c->pixels.width, count = width * c->pixels.height;
    uint8_t *data = bench_contents(c->copy.to, 0);
    bool same = true;
    for (size_t i = 0; i < count && same; i += bench_check_step(count)) {
        double rgba[4];
        expected_color(c, i % width, i / width, rgba);
        same = bench_near(&texel, data + i * texel.bytes, rgba, c->copy.video ? 0.016 : 0.0005);
    }
    bench_free(data);
    return same;
}

const bench_workload bench_convert = {setup, sample, check};
