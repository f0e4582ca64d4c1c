// Ranges of mips and layers, weighting by alpha, alpha-test coverage and normals.
#include "filtered.h"
#include "sources.h"

#include <math.h>
#include <string.h>

#define RGBA WTEX_FORMAT_RGBA8_UNORM
#define SRGB WTEX_FORMAT_RGBA8_UNORM_SRGB

// Layers 1 and 2 get mips 2 and 3 from mip 1. The rest was written, or in the second run never was.
TEST_LOOP(only_the_range_is_filled, FILTER_PATHS * 2) {
    const path way = filter_paths[_i / 2];
    const uint32_t layers = way == SHADER_TO_ATTACHMENT ? 1 : 2;
    wtex_device *device = path_device(way);
    wtex_texture *texture = chain(device, (wtex_texture_desc){.size = {40, 24, 4}, RGBA}, NULL);
    level before[6];
    for (uint32_t mip = 0; mip < 6; mip++) {
        wtex_extent size = {40 >> mip, mip < 5 ? 24 >> mip : 1, 4};
        size_t bytes = (size_t)size.width * size.height * 16;
        bool written = _i % 2 || mip == 1;
        before[mip].texels = written ? test_random_bytes(bytes) : test_alloc(bytes);
        if (written)
            write_level(device, (wtex_texture_copy){texture, mip}, size, before[mip].texels);
    }
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_generate_mipmaps_with_options(encoder, texture,
                                                 &(wtex_mipmap_options){1, 3, 1, layers}));
    test_submit(device, encoder);
    level from = {0};
    for (uint32_t mip = 0; mip < 6; mip++) {
        level to = read_mip(device, texture, mip);
        size_t layer = texels_in(&to), end = mip == 2 || mip == 3 ? 1 + layers : 1;
        CHECK_BYTES(to.texels, before[mip].texels, layer);
        CHECK_BYTES(to.texels + end * layer, before[mip].texels + end * layer, (4 - end) * layer);
        to.texels += layer;
        to.side[2] = layers;
        if (end > 1)
            check_filtered(way, &from, &to, NULL);
        from = to;
    }
}

TEST(an_empty_range_does_nothing) {
    wtex_device *device = test_device();
    const wtex_mipmap_options ranges[] = {
        {.mip_level_count = 1}, {.base_mip_level = 1}, {.array_layer_count = WTEX_ZERO}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        wtex_texture *texture = generate(device, (wtex_texture_desc){.size = {2, 1}, RGBA},
                                         "\x80\x80\x80\x80\x80\x80\x80\x80", &ranges[i]);
        CHECK_BYTES(read_mip(device, texture, 1).texels, test_alloc(4), 4);
    }
}

// The dark outlines of https://github.com/mrdoob/three.js/issues/28238.
TEST_LOOP(a_cut_out_keeps_its_colour, FILTER_PATHS) {
    wtex_device *device = path_device(filter_paths[_i]);
    const wtex_texture_desc desc = {.size = {2, 2}, SRGB};
    const uint8_t texels[16] = {255, 255, 0, 255};
    const wtex_mipmap_options options = {.weight_by_alpha = true};
    CHECK_BYTES(read_mip(device, generate(device, desc, texels, &options), 1).texels,
                ((uint8_t[]){255, 255, 0, 64}), 4);
    check_near(read_mip(device, generate(device, desc, texels, NULL), 1).texels,
               (uint8_t[]){137, 137, 0, 64}, 4);
    // Where nothing is opaque, the colour that an artist has bled outwards stays.
    const uint8_t clear[16] = {90, 20, 10, 0, 90, 20, 10, 0, 90, 20, 10, 0, 90, 20, 10, 0};
    CHECK_BYTES(read_mip(device, generate(device, desc, clear, &options), 1).texels, clear, 4);
}

static const wtex_texture_desc shapes[] = {{.size = {160, 48, 1}},
                                           {.size = {37, 22, 2}},
                                           {.size = {9, 6, 5}, .dimension = WTEX_DIMENSION_3D}};

TEST_LOOP(colour_is_weighted_by_alpha_in_any_shape, FILTER_PATHS - 1) {
    wtex_device *device = path_device(filter_paths[_i]);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        wtex_texture_desc desc = shapes[i];
        desc.format = (i + (size_t)_i) % 2 ? SRGB : WTEX_FORMAT_BGRA8_UNORM;
        // One mip, since rounding the alphas of a mip in between would change the weights.
        desc.mip_level_count = 2;
        check_chain(device, filter_paths[_i], desc,
                    &(wtex_mipmap_options){.weight_by_alpha = true});
    }
}

// Every texel that shows is one colour, and the rest are noise.
TEST_LOOP(transparent_texels_never_show, FILTER_PATHS - 1) {
    wtex_device *device = path_device(filter_paths[_i]);
    const uint8_t leaf[4] = {40, 200, 90, 255};
    uint8_t *texels = test_random_bytes((size_t)160 * 48 * 4);
    for (size_t i = 0; i < (size_t)160 * 48; i++) {
        texels[i * 4 + 3] = 0;
        if (!below(4))
            memcpy(texels + i * 4, leaf, 4);
    }
    wtex_texture *texture = generate(device, (wtex_texture_desc){.size = {160, 48}, SRGB}, texels,
                                     &(wtex_mipmap_options){.weight_by_alpha = true});
    for (uint32_t mip = 1; mip < 8; mip++) {
        level got = read_mip(device, texture, mip);
        for (size_t i = 0; i < texels_in(&got); i++)
            if (got.texels[i * 4 + 3])
                CHECK_BYTES(got.texels + i * 4, leaf, 3);
    }
}

// The share of `count` texels, from the `first`, that pass an alpha test.
static double coverage(const level *mip, size_t first, size_t count, double cutoff) {
    size_t passing = 0;
    for (size_t i = first; i < first + count; i++)
        passing += stored_channel(&mip->format, mip->texels + i * mip->format.bytes, 3) >= cutoff;
    return (double)passing / (double)count;
}

// The dissolving leaves of https://github.com/godotengine/godot-proposals/issues/9152. In the first
// mip alpha has five values, of which the nearest cut lets 35% pass.
TEST_LOOP(leaves_keep_their_coverage, 2) {
    wtex_device *device = path_device(filter_paths[_i]);
    uint8_t *texels = test_alloc((size_t)64 * 64 * 4);
    for (size_t i = 0; i < (size_t)64 * 64; i++)
        texels[i * 4 + 3] = below(10) < 3 ? 255 : 0;
    const wtex_texture_desc desc = {.size = {64, 64}, SRGB};
    wtex_texture *kept =
        generate(device, desc, texels, &(wtex_mipmap_options){.alpha_cutoff = 0.5F});
    for (uint32_t mip = 0; mip < 7; mip++) {
        level got = read_mip(device, kept, mip);
        double share = coverage(&got, 0, texels_in(&got), 0.5);
        CHECK_MSG(fabs(share - 0.3) < 0.1 + 1.0 / (double)texels_in(&got), "mip %u has %.3f", mip,
                  share);
    }
    level plain = read_mip(device, generate(device, desc, texels, NULL), 3);
    CHECK(coverage(&plain, 0, 64, 0.5) < 0.05);
}

// The share of those texels that are next to pass, or to fail, and too alike to be told apart.
static double next_to_cross(const level *mip, size_t first, size_t count, double cutoff, bool up) {
    const double now = coverage(mip, first, count, cutoff), step = up ? -0.0005 : 0.0005;
    int steps = 1;
    while (steps < 2000 && coverage(mip, first, count, cutoff + steps * step) == now)
        steps++;
    return fabs(coverage(mip, first, count, cutoff + (steps + 4) * step) - now);
}

// Each layer has its own share. Alpha is smooth here, so nearly any share can be met.
TEST_LOOP(coverage_is_kept_in_any_shape_and_format, COUNT_OF(shapes)) {
    wtex_device *device = test_device();
    wtex_texture_desc desc = shapes[_i];
    const size_t area = (size_t)desc.size.width * desc.size.height;
    const size_t count = area * desc.size.depth_or_array_layers, layers = _i == 1 ? 2 : 1;
    desc.format = _i ? WTEX_FORMAT_RGBA32_FLOAT : RGBA;
    float *floats = test_alloc(count * 16);
    for (size_t i = 0; i < count * 4; i++)
        floats[i] = (float)below(1000) / (i / 4 < area ? 1000.0F : 1200.0F);
    const void *texels = _i ? (void *)floats : test_random_bytes(count * 4);
    wtex_texture *texture =
        generate(device, desc, texels,
                 &(wtex_mipmap_options){.weight_by_alpha = true, .alpha_cutoff = 0.75F});
    level base = read_mip(device, texture, 0);
    for (uint32_t mip = 1; mip < wtex_texture_describe(texture).mip_level_count; mip++) {
        level got = read_mip(device, texture, mip);
        for (size_t layer = 0, each = texels_in(&got) / layers; layer < layers; layer++) {
            double share = coverage(&got, layer * each, each, 0.75);
            double want = coverage(&base, layer * count / layers, count / layers, 0.75);
            double tied = next_to_cross(&got, layer * each, each, 0.75, share < want);
            CHECK_MSG(fabs(share - want) <= 0.02 + 0.5 / (double)each + tied / 2,
                      "mip %u, layer %zu has %.3f, not %.3f", mip, layer, share, want);
        }
    }
}

TEST(coverage_leaves_a_flat_alpha_alone) {
    wtex_device *device = test_device();
    const uint8_t alphas[] = {0, 1, 127, 128, 200, 255};
    uint8_t texels[6][30][4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i / 120][i / 4 % 30][i % 4] = alphas[i / 120];
    wtex_texture *texture = generate(device, (wtex_texture_desc){.size = {6, 5, 6}, RGBA}, texels,
                                     &(wtex_mipmap_options){.alpha_cutoff = 0.5F});
    level last = read_mip(device, texture, 2);
    for (size_t i = 0; i < 6; i++)
        CHECK_BYTES(last.texels + i * 4, texels[i], 4);
}

// Normals that lean up to about 45 degrees, in 8 bits.
static uint8_t *random_normals(size_t count, uint32_t channels, wtex_normals normals) {
    uint8_t *texels = test_random_bytes(count * channels);
    for (size_t i = 0; i < count; i++) {
        double vector[3] = {below(1001) / 1000.0 - 0.5, below(1001) / 1000.0 - 0.5};
        vector[2] = sqrt(1 - vector[0] * vector[0] - vector[1] * vector[1]);
        for (uint32_t c = 0; c < channels && c < 3; c++)
            texels[i * channels + c] = (uint8_t)lround(
                normals == WTEX_NORMALS_BIASED ? (vector[c] + 1) * 127.5 : vector[c] * 127);
    }
    return texels;
}

TEST_LOOP(normals_are_given_a_length_of_one, FILTER_PATHS - 1) {
    const wtex_format formats[] = {RGBA, WTEX_FORMAT_RG8_UNORM, WTEX_FORMAT_RGBA8_SNORM,
                                   WTEX_FORMAT_RG8_SNORM};
    wtex_device *device = path_device(filter_paths[_i]);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        wtex_texture_desc desc = shapes[(i + (size_t)_i) % COUNT_OF(shapes)];
        desc.format = formats[i];
        const wtex_mipmap_options options = {.normals =
                                                 i < 2 ? WTEX_NORMALS_BIASED : WTEX_NORMALS_SIGNED};
        const uint8_t *texels = random_normals((size_t)160 * 48, i % 2 ? 2 : 4, options.normals);
        check_mips(device, filter_paths[_i], generate(device, desc, texels, &options), &options);
    }
}

TEST(normals_that_cancel_out_point_up) {
    wtex_device *device = test_device();
    wtex_texture *texture = generate(device, (wtex_texture_desc){.size = {2, 1}, RGBA},
                                     (uint8_t[]){255, 128, 128, 10, 0, 128, 128, 30},
                                     &(wtex_mipmap_options){.normals = WTEX_NORMALS_BIASED});
    check_near(read_mip(device, texture, 1).texels, (uint8_t[]){128, 128, 255, 20}, 4);
}
