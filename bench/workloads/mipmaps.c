// Filling a mip chain from its first level.
#include "harness/texel.h"
#include "workloads/workloads.h"

static void setup(bench_run *run) {
    wtex_texture_desc desc = bench_describe(&run->params, BENCH_USAGE);
    bench_create_textures(run, 1, &desc);
    bench_fill(run->textures, 0, bench_noise(bench_bytes_of(desc.format, desc.size)));
}

static uint32_t sample(bench_run *run) {
    void *encoder = backend.begin();
    backend.generate_mipmaps(encoder, run->textures, NULL);
    backend.submit(encoder);
    backend.finish();
    return 1;
}

// Whether a square level, `side` wide, averages the one above it.
static bool averages(const bench_texel *texel, const uint8_t *above, const uint8_t *level,
                     size_t side) {
    for (size_t i = 0; i < side * side; i += bench_check_step(side * side)) {
        double mean[4] = {0}, rgba[4];
        for (size_t corner = 0; corner < 4; corner++) {
            size_t x = i % side * 2 + corner % 2, y = i / side * 2 + corner / 2;
            bench_color(texel, above + (y * side * 2 + x) * texel->bytes, rgba);
            for (int c = 0; c < 4; c++)
                mean[c] += (texel->srgb && c < 3 ? bench_to_linear(rgba[c]) : rgba[c]) / 4;
        }
        for (int c = 0; c < 3 && texel->srgb; c++)
            mean[c] = bench_to_srgb(mean[c]);
        // A blit may filter in 8 bits, and round twice.
        if (!bench_near(texel, level + i * texel->bytes, mean, 1.0 / 255))
            return false;
    }
    return true;
}

static bool check(bench_run *run) {
    const wtex_texture_desc *desc = &run->textures->desc;
    bench_texel texel = bench_texel_of(desc->format);
    const uint8_t *noise = bench_noise(bench_bytes_of(desc->format, desc->size));
    uint8_t *above = NULL;
    bool same = true;
    for (uint32_t mip = 1; mip < desc->mip_level_count && same; mip++) {
        uint8_t *level = bench_contents(run->textures, mip);
        same = averages(&texel, above ? above : noise, level, desc->size.width >> mip);
        bench_free(above);
        above = level;
    }
    bench_free(above);
    return same;
}

const bench_workload bench_mipmaps = {setup, sample, check};

void bench_add_mipmaps(void) {
    const bench_target target = {2, BENCH_LEVEL};
    bench_params params = {.size = {4096, 4096}, .mips = true};
    bench_add("sources", &bench_mipmaps, params, "mipmaps_4096");
    bench_aim(target);
    params.format = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    bench_add("sources", &bench_mipmaps, params, "mipmaps_4096_srgb");
    bench_aim(target);
}
