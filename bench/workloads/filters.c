// Mipmaps of everyday shapes and with each option, and blits. Raw Vulkan does all of these with
// vkCmdBlitImage, which has no options, and drops texels of an odd side or a thumbnail. So the
// picture is a ramp, on which every filter agrees, and raw Vulkan's time is only a yardstick there.
#include "harness/texel.h"
#include "workloads/workloads.h"

#include <wtex/vulkan.h>

enum {
    PLAIN,
    STORAGE,
    BY_ALPHA,
    COVERAGE
};

// Red rises from left to right and green from top to bottom, by one half, in stored values.
static void ramp(double x, double y, double rgba[4]) {
    rgba[0] = 0.25 + x / 2;
    rgba[1] = 0.25 + y / 2;
    rgba[2] = 0.5;
    rgba[3] = 1;
}

// A half float from 0.25 to 1.
static uint16_t to_half(double value) {
    return (uint16_t)(value < 0.5 ? 0x3000 + value * 4096 : 0x3400 + value * 2048);
}

static void fill_with_ramps(bench_run *run, size_t count) {
    const wtex_texture_desc *desc = &run->textures->desc;
    const size_t width = desc->size.width, height = desc->size.height;
    const bool halves = desc->format == WTEX_FORMAT_RGBA16_FLOAT;
    void *texels = bench_allocate(run, width * height * (halves ? 8 : 4));
    for (size_t y = 0, at = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            double rgba[4];
            ramp(((double)x + 0.5) / (double)width, ((double)y + 0.5) / (double)height, rgba);
            for (size_t c = 0; c < 4; c++, at++)
                if (halves)
                    ((uint16_t *)texels)[at] = to_half(rgba[c]);
                else
                    ((uint8_t *)texels)[at] = (uint8_t)(rgba[c] * 255 + 0.5);
        }
    }
    for (size_t i = 0; i < count; i++)
        bench_fill(&run->textures[i], 0, texels);
}

// With `encoded`, the ramp was linear light, and the texture holds its sRGB codes.
static bool holds_ramp(bench_texture *texture, uint32_t mip, bool encoded) {
    const bench_texel texel = bench_texel_of(texture->desc.format);
    const wtex_extent size = bench_mip_extent(&texture->desc, mip);
    const size_t count = (size_t)size.width * size.height;
    uint8_t *texels = bench_contents(texture, mip);
    bool same = true;
    for (size_t i = 0; i < count && same; i += bench_check_step(count)) {
        const size_t x = i % size.width, y = i / size.width;
        double rgba[4];
        ramp(((double)x + 0.5) / size.width, ((double)y + 0.5) / size.height, rgba);
        for (size_t c = 0; c < 3 && encoded; c++)
            rgba[c] = bench_to_srgb(rgba[c]);
        same = bench_near(&texel, texels + i * texel.bytes, rgba, 0.02);
    }
    bench_free(texels);
    return same;
}

// ---- Mipmaps

static void setup_chains(bench_run *run) {
    static const wtex_vulkan_options storage = {VK_IMAGE_USAGE_STORAGE_BIT};
    wtex_texture_desc desc =
        bench_describe(&run->params, BENCH_USAGE | WTEX_USAGE_RENDER_ATTACHMENT);
    desc.vulkan = run->params.variant == STORAGE ? &storage : NULL;
    bench_create_textures(run, run->params.textures, &desc);
    fill_with_ramps(run, run->texture_count);
}

static uint32_t make_chains(bench_run *run) {
    const uint32_t variant = run->params.variant;
    const wtex_mipmap_options options = {.weight_by_alpha = variant >= BY_ALPHA,
                                         .alpha_cutoff = variant == COVERAGE ? 0.5F : 0};
    void *encoder = backend.begin();
    for (size_t i = 0; i < run->texture_count; i++)
        backend.generate_mipmaps(encoder, &run->textures[i], &options);
    backend.submit(encoder);
    backend.finish();
    return 1;
}

static bool check_chains(bench_run *run) {
    bench_texture *last = &run->textures[run->texture_count - 1];
    return holds_ramp(last, 1, false) && holds_ramp(last, last->desc.mip_level_count - 5, false);
}

// ---- Blits, into an sRGB texture of the size of `part`

static void setup_blit(bench_run *run) {
    bench_create_pair(run, WTEX_FORMAT_RGBA8_UNORM_SRGB, run->params.part);
    fill_with_ramps(run, 1);
}

static uint32_t blit(bench_run *run) {
    void *encoder = backend.begin();
    backend.blit(encoder, &run->textures[0], &run->textures[1]);
    backend.submit(encoder);
    backend.finish();
    return 1;
}

static bool check_blit(bench_run *run) {
    return holds_ramp(&run->textures[1], 0, !bench_texel_of(run->params.format).srgb);
}

static const bench_workload chains = {setup_chains, make_chains, check_chains};
static const bench_workload blits = {setup_blit, blit, check_blit};

// Sides from `least` to twice that.
static wtex_extent random_size(uint64_t *seed, uint32_t least) {
    uint32_t width = bench_between(seed, least, 2 * least);
    return (wtex_extent){width, bench_between(seed, least, 2 * least)};
}

// For the suite of width.c. No blit shrinks to less than half, where raw Vulkan's drops texels.
static void add_random_shapes(uint64_t seed) {
    static const wtex_format formats[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM_SRGB,
                                          WTEX_FORMAT_RGBA16_FLOAT};
    for (uint32_t least = 60; least < 1000; least *= 2) {
        bench_params p = {formats[bench_random(&seed) % BENCH_COUNT(formats)]};
        const char *format = wtex_format_name(p.format);
        p.size = random_size(&seed, least);
        p.part = random_size(&seed, least);
        bench_add("width", &blits, p, "blit/%s/%ux%u_to_%ux%u", format, p.size.width, p.size.height,
                  p.part.width, p.part.height);
        p = (bench_params){p.format, p.size, .mips = true};
        p.textures = bench_between(&seed, 1, 1000 / least);
        bench_add("width", &chains, p, "mipmaps/%s/%u_of_%ux%u", format, p.textures, p.size.width,
                  p.size.height);
    }
}

void bench_add_filters(uint64_t seed) {
    add_random_shapes(seed);
    const wtex_format srgb = WTEX_FORMAT_RGBA8_UNORM_SRGB, halves = WTEX_FORMAT_RGBA16_FLOAT;
    const bench_target level = {BENCH_LEVEL, BENCH_LEVEL};
    const struct {
        const char *name;
        bench_params params;
        bench_target target;
    } points[] = {
        {"mipmaps_4096_srgb_storage",
         {srgb, {4096, 4096}, .mips = true, .variant = STORAGE},
         {2, BENCH_LEVEL, .gpu_us = 150}},
        {"mipmaps_100_of_256_srgb", {srgb, {256, 256}, .mips = true, .textures = 100}, level},
        {"mipmaps_256_srgb", {srgb, {256, 256}, .mips = true}, level},
        {"mipmaps_1080p_half", {halves, {1920, 1080}, .mips = true}, level},
        {"mipmaps_2047_srgb", {srgb, {2047, 2047}, .mips = true}, level},
        {"mipmaps_2048_by_alpha", {srgb, {2048, 2048}, .mips = true, .variant = BY_ALPHA}},
        {"mipmaps_2048_coverage", {srgb, {2048, 2048}, .mips = true, .variant = COVERAGE}},
        {"blit_1080p_half", {halves, {1920, 1080}}, level},
        {"blit_720p_to_1080p", {srgb, {1280, 720}, .part = {1920, 1080}}, level},
        {"blit_thumbnail", {srgb, {3840, 2160}, .part = {160, 90}}}};
    for (size_t i = 0; i < BENCH_COUNT(points); i++) {
        bench_add("sources", points[i].params.mips ? &chains : &blits, points[i].params, "%s",
                  points[i].name);
        bench_aim(points[i].target);
    }
}
