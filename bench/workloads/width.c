// Each feature on formats and sizes that are drawn from a seed, so that nobody has tuned to them.
#include "workloads/workloads.h"

#include <math.h>

// No point moves more in one call, so that the suite stays quick.
#define MOST_BYTES ((size_t)24 << 20)

#define FORMATS(list) list, BENCH_COUNT(list)

static const wtex_format any[] = {WTEX_FORMAT_R8_UNORM,
                                  WTEX_FORMAT_RG8_UNORM,
                                  WTEX_FORMAT_R16_FLOAT,
                                  WTEX_FORMAT_RGBA8_SNORM,
                                  WTEX_FORMAT_RGBA8_UNORM_SRGB,
                                  WTEX_FORMAT_BGRA8_UNORM_SRGB,
                                  WTEX_FORMAT_RGB10A2_UNORM,
                                  WTEX_FORMAT_RGB9E5_UFLOAT,
                                  WTEX_FORMAT_RG11B10_UFLOAT,
                                  WTEX_FORMAT_RG32_FLOAT,
                                  WTEX_FORMAT_RGBA16_FLOAT,
                                  WTEX_FORMAT_RGBA32_FLOAT,
                                  WTEX_FORMAT_BC1_RGBA_UNORM_SRGB,
                                  WTEX_FORMAT_BC3_RGBA_UNORM,
                                  WTEX_FORMAT_BC4_R_UNORM,
                                  WTEX_FORMAT_BC5_RG_UNORM,
                                  WTEX_FORMAT_BC6H_RGB_UFLOAT,
                                  WTEX_FORMAT_BC7_RGBA_UNORM_SRGB};
static const wtex_format drawable[] = {WTEX_FORMAT_R8_UNORM,     WTEX_FORMAT_RG8_UNORM,
                                       WTEX_FORMAT_BGRA8_UNORM,  WTEX_FORMAT_RG16_FLOAT,
                                       WTEX_FORMAT_R32_FLOAT,    WTEX_FORMAT_RGB10A2_UNORM,
                                       WTEX_FORMAT_RGBA16_FLOAT, WTEX_FORMAT_RGBA32_FLOAT};
static const wtex_format canvases[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_BGRA8_UNORM,
                                       WTEX_FORMAT_RGBA16_FLOAT};

// What a feature does many times over.
typedef enum batch {
    NOTHING,
    PARTS, // of one texture
    TEXTURES
} batch;

typedef struct feature {
    const char *name;
    const bench_workload *workload;
    const wtex_format *formats;
    size_t format_count;
    batch batch;
    bench_params params;
} feature;

static const feature features[] = {
    {"write", &bench_transfer, FORMATS(any), PARTS, {.from = BENCH_MEMORY}},
    {"copy", &bench_transfer, FORMATS(any), PARTS},
    {"to_texture", &bench_transfer, FORMATS(any), PARTS, {.from = BENCH_BUFFER}},
    {"from_texture", &bench_transfer, FORMATS(any), PARTS, {.to = BENCH_BUFFER}},
    {"read", &bench_readback, FORMATS(any)},
    {"polled", &bench_readback, FORMATS(any), TEXTURES, {.polled = true}},
    {"mapped", &bench_read_in_place, FORMATS(any)},
    {"floats", &bench_readback, FORMATS(drawable), NOTHING, {.as = WTEX_READ_FLOATS}},
    {"load", &bench_load, FORMATS(any), TEXTURES, {.mips = true, .expose_at_once = true}},
    {"clear", &bench_clear, FORMATS(drawable), TEXTURES},
    {"external", &bench_convert, FORMATS(drawable), NOTHING, {.from = BENCH_MEMORY}},
    {"canvas", &bench_convert, FORMATS(canvases), NOTHING, {.flip_premultiply = true}},
};

// The least and the greatest side of a transfer, and the most of them in a batch.
static const struct scale {
    uint32_t least, greatest, most;
} scales[] = {{3, 40, 1}, {3, 40, 1500}, {40, 150, 100}, {200, 900, 1}, {1100, 2800, 1}};

static uint32_t round_up(uint32_t n, uint32_t step) {
    return (n + step - 1) / step * step;
}

static void choose_source(uint64_t *seed, const feature *f, bench_params *p) {
    if (f->formats == canvases) {
        p->channels =
            p->format == WTEX_FORMAT_BGRA8_UNORM ? WTEX_CHANNELS_BGRA : WTEX_CHANNELS_RGBA;
        p->type =
            p->format == WTEX_FORMAT_RGBA16_FLOAT ? WTEX_CHANNEL_FLOAT16 : WTEX_CHANNEL_UNORM8;
    } else if (f->workload == &bench_convert) {
        p->channels =
            (wtex_channels)bench_between(seed, WTEX_CHANNELS_RGBA, WTEX_CHANNELS_GREY_ALPHA);
        p->type = (wtex_channel_type)bench_between(seed, WTEX_CHANNEL_UNORM8, WTEX_CHANNEL_FLOAT32);
    }
}

static void add_point(uint64_t *seed, const feature *f, const struct scale *scale) {
    bench_params p = f->params;
    p.format = f->formats[bench_random(seed) % f->format_count];
    wtex_block block = wtex_format_block(p.format, WTEX_ASPECT_ALL);
    p.part.width = round_up(bench_between(seed, scale->least, scale->greatest), block.width);
    p.part.height = round_up(bench_between(seed, scale->least, scale->greatest), block.height);
    p.part.depth_or_array_layers = 1;
    while (bench_bytes_of(p.format, p.part) > MOST_BYTES)
        p.part.height = round_up(p.part.height / 2, block.height);
    p.size = p.part;
    uint32_t count = bench_between(seed, 1 + scale->most / 10, scale->most);
    if (f->batch == TEXTURES) {
        count = p.textures = 1 + count / 8;
    } else if (f->batch == PARTS) {
        uint32_t across = (uint32_t)ceil(sqrt(count));
        p.size = (wtex_extent){p.part.width * across, p.part.height * across};
        p.calls = count;
    } else {
        count = 1;
    }
    // WebGPU wants the rows of a buffer 256 bytes apart.
    if (p.from == BENCH_BUFFER || p.to == BENCH_BUFFER)
        p.size.width = round_up(p.size.width, 256 / block.bytes * block.width);
    choose_source(seed, f, &p);
    bench_add("width", f->workload, p, "%s/%s/%u_of_%ux%u", f->name, wtex_format_name(p.format),
              count, p.part.width, p.part.height);
}

// Frames that write as many bytes to each of their buffers as a transfer of this scale has texels.
static void add_buffers(uint64_t *seed, const struct scale *scale) {
    uint32_t side = bench_between(seed, scale->least, scale->greatest);
    bench_params p = {.buffers = bench_between(seed, 1 + scale->most / 10, scale->most),
                      .buffer_bytes = round_up(side * side, 4),
                      .calls = 2};
    bench_add("width", &bench_frames, p, "buffers/%u_of_%u", p.buffers, p.buffer_bytes);
}

void bench_add_width(uint64_t seed) {
    for (int again = 0; again < 2; again++) {
        for (const struct scale *s = scales; s < scales + BENCH_COUNT(scales); s++) {
            add_buffers(&seed, s);
            for (const feature *f = features; f < features + BENCH_COUNT(features); f++)
                if (f->batch != NOTHING || s->most <= 100)
                    add_point(&seed, f, s);
        }
    }
}
