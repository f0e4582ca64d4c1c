// The floor under what wtex draws: one render pass of raw Vulkan, which is polled for.
#include "backends/raw.h"
#include "workloads/draw.h"
#include "workloads/workloads.h"

#include <math.h>
#include <string.h>

static void create_pass(bench_run *run, draw_kind kind, wtex_extent target_size) {
    bench_create_pair(run, run->params.format, target_size);
    draw_pass *draw = run->state = bench_allocate(run, sizeof *draw);
    *draw = draw_create((draw_source){run->textures, raw_staging}, &run->textures[1], kind);
}

static uint32_t draw_all(bench_run *run) {
    const bench_params *p = &run->params;
    VkCommandBuffer commands = bench_vk_begin();
    draw_record(run->state, commands,
                (draw_constants){.glyph = {p->part.width, p->part.height}, .side = p->size.width},
                p->calls);
    bench_vk_submit(commands);
    bench_vk_spin();
    return p->calls;
}

static void teardown(bench_run *run) {
    draw_destroy(run->state);
}

// ---- Glyphs: each is copied to staging, and one instanced draw takes them all

static void setup_glyphs(bench_run *run) {
    create_pass(run, DRAW_GLYPHS, run->params.size);
}

static uint32_t sample_glyphs(bench_run *run) {
    const bench_params *p = &run->params;
    const size_t bytes = bench_bytes_of(p->format, p->part);
    const uint8_t *noise = bench_noise(bytes * p->calls);
    for (size_t at = 0; at < bytes * p->calls; at += bytes)
        memcpy(raw_mapping + at, noise + at, bytes);
    return draw_all(run);
}

static bool check_glyphs(bench_run *run) {
    const bench_params *p = &run->params;
    const bench_box whole = bench_box_of(p->format, p->size),
                    part = bench_box_of(p->format, p->part);
    const uint32_t columns = p->size.width / p->part.width;
    const size_t bytes = bench_box_size(part);
    uint8_t *atlas = bench_contents(&run->textures[1], 0);
    uint8_t *glyphs = bench_allocate(run, bytes * p->calls);
    for (uint32_t i = 0; i < p->calls; i++) {
        const wtex_origin at = {i % columns * p->part.width, i / columns * p->part.height};
        bench_box_copy(glyphs + i * bytes, part, atlas + bench_box_offset(whole, p->format, at),
                       whole, part);
    }
    bench_free(atlas);
    return memcmp(glyphs, bench_noise(bytes * p->calls), bytes * p->calls) == 0;
}

// ---- The first mip of a square with an odd side, with every texel weighed

static void setup_halving(bench_run *run) {
    const bench_params *p = &run->params;
    create_pass(run, DRAW_HALVED, (wtex_extent){p->size.width / 2, p->size.height / 2, 1});
    bench_fill(run->textures, 0, bench_noise(bench_bytes_of(p->format, p->size)));
}

// Of the `k`th of the three texels that texel `i` covers along an axis.
static double weight(size_t side, size_t i, size_t k) {
    const size_t half = side / 2, shares[] = {half - i, half, i + 1};
    return (double)shares[k] / (double)side;
}

// Compares alpha, which has no curve, along the diagonal.
static bool check_halving(bench_run *run) {
    const size_t side = run->params.size.width, half = side / 2;
    const uint8_t *source = bench_noise(side * side * 4);
    uint8_t *mip = bench_contents(&run->textures[1], 0);
    bool same = true;
    for (size_t i = 0; i < half && same; i++) {
        double mean = 0;
        for (size_t y = 0; y < 3; y++)
            for (size_t x = 0; x < 3; x++)
                mean += source[((2 * i + y) * side + 2 * i + x) * 4 + 3] * weight(side, i, x) *
                        weight(side, i, y);
        same = fabs(mip[(i * half + i) * 4 + 3] - mean) < 3;
    }
    bench_free(mip);
    return same;
}

void bench_add_floor_draws(void) {
    static const bench_workload glyphs = {setup_glyphs, sample_glyphs, check_glyphs, teardown,
                                          .own_waits = true};
    static const bench_workload halving = {setup_halving, draw_all, check_halving, teardown,
                                           .own_waits = true};
    bench_add("floor", &glyphs,
              (bench_params){.size = {1024, 1024}, .part = {11, 23}, .calls = 700},
              "700_glyphs/one_draw");
    bench_add("floor", &halving, (bench_params){WTEX_FORMAT_RGBA8_UNORM_SRGB, {2047, 2047}},
              "2047_halved/four_taps");
}
