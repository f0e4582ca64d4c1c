// Each mip is the area-weighted mean of the one before it, as float64 works it out.
#include "format/format.h"
#include "paths.h"
#include "sources.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define USAGE (WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST)

// One mip's texels.
typedef struct level {
    uint32_t side[3];
    const uint8_t *texels;
} level;

// The part of texel `i` of `count` that lies over texel `j` of `before`.
static double overlap(uint32_t i, uint32_t count, uint32_t j, uint32_t before) {
    double length = (double)before / count;
    return fmax(0, fmin((i + 1) * length, j + 1) - fmax(i * length, j)) / length;
}

static ideal ideal_mean(const stored_format *format, const level *from, const level *to,
                        const uint32_t at[3]) {
    ideal mean = {0};
    for (uint32_t tap = 0; tap < 27; tap++) {
        double weight = 1;
        size_t index = 0;
        for (uint32_t axis = 3, rest = tap; weight > 0 && axis--; rest /= 3) {
            uint32_t j = at[axis] * from->side[axis] / to->side[axis] + rest % 3;
            weight *= overlap(at[axis], to->side[axis], j, from->side[axis]);
            index = index * from->side[axis] + j;
        }
        if (weight < 1e-12)
            continue;
        double color[4];
        stored_color(format, from->texels + index * format->bytes, color);
        for (int c = 0; c < 4; c++) {
            double value = format->srgb && c < 3 ? ideal_linear(color[c]) : color[c];
            mean.value[c] += weight * value;
            mean.slack[c] += weight * fabs(value) * 1e-6 + FLT_MIN;
        }
    }
    // Vulkan lets a driver's sRGB decoding be some way off.
    for (int c = 0; c < 3 && format->srgb; c++) {
        mean.value[c] = ideal_encoded(mean.value[c]);
        mean.slack[c] = 0.5 / 255;
    }
    return mean;
}

static wtex_texture *generate(wtex_device *device, wtex_texture_desc desc, const void *texels) {
    desc.usage = USAGE;
    if (!desc.mip_level_count)
        desc.mip_level_count = wtex_full_mip_count(desc.dimension, desc.size);
    wtex_texture *texture = test_texture(device, &desc);
    if (texels)
        write_level(device, (wtex_texture_copy){texture}, desc.size, texels);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_generate_mipmaps(encoder, texture));
    wtex_commands *commands = test_finish(encoder);
    EXPECT_OK(wtex_submit(device, 1, &commands));
    return texture;
}

static level read_mip(wtex_device *device, wtex_texture *texture, uint32_t mip) {
    wtex_texture_desc desc = wtex_texture_describe(texture);
    wtex_size size = wtex_mip_size(wtex_extent_size(desc.size), desc.dimension, mip);
    return (level){{size.width, size.height, size.depth},
                   read_level(device, (wtex_texture_copy){texture, mip},
                              (wtex_extent){size.width, size.height, size.depth})};
}

static size_t texels_in(const level *mip) {
    return (size_t)mip->side[0] * mip->side[1] * mip->side[2];
}

static void check_chain(wtex_device *device, wtex_texture_desc desc) {
    stored_format format = stored_describe(desc.format);
    level from = {{desc.size.width, desc.size.height, desc.size.depth_or_array_layers}};
    from.texels = stored_random(&format, texels_in(&from));
    wtex_texture *texture = generate(device, desc, from.texels);
    CHECK_BYTES(read_mip(device, texture, 0).texels, from.texels, texels_in(&from) * format.bytes);
    for (uint32_t mip = 1; mip < wtex_texture_describe(texture).mip_level_count; mip++) {
        test_context("%s %ux%ux%u, dimension %d, mip %u", wtex_format_name(desc.format),
                     desc.size.width, desc.size.height, desc.size.depth_or_array_layers,
                     desc.dimension, mip);
        level to = read_mip(device, texture, mip);
        for (uint32_t i = 0; i < texels_in(&to); i++) {
            uint32_t at[] = {i % to.side[0], i / to.side[0] % to.side[1],
                             i / to.side[0] / to.side[1]};
            ideal want = ideal_mean(&format, &from, &to, at);
            stored_check(&format, to.texels + (size_t)i * format.bytes, &want, 0.51, i);
        }
        from = to;
    }
}

TEST_LOOP(every_format_and_shape_is_filtered, SHADER_PATHS) {
    static const wtex_texture_desc shapes[] = {
        {.size = {16, 8, 1}},
        {.size = {75, 22, 3}},
        {.size = {6, 6, 6}},
        {.size = {1, 23, 1}},
        {.size = {30, 1, 2}},
        {.size = {41, 40, 1}, .mip_level_count = 3},
        {.size = {8, 4, 16}, .dimension = WTEX_DIMENSION_3D},
        {.size = {13, 7, 11}, .dimension = WTEX_DIMENSION_3D},
        {.size = {12, 10, 1}, .dimension = WTEX_DIMENSION_3D}};
    wtex_device *device = path_device((path)_i);
    // Drivers compile a shader anew for each format and kind of shape, so a round gives each format
    // one shape. Nine rounds make every pair.
    for (size_t i = 0; i < test_scaled(STORED_FORMATS); i++) {
        size_t format = i % STORED_FORMATS;
        wtex_texture_desc desc =
            shapes[(format + i / STORED_FORMATS + (size_t)_i * 5) % COUNT_OF(shapes)];
        desc.format = stored_format_at((int)format);
        if (can_make(device, desc.format, USAGE))
            check_chain(device, desc);
    }
    // Large enough to be given pipelines of its own, for even sides and for odd ones.
    check_chain(device,
                (wtex_texture_desc){.size = {1044, 1006, 1}, .format = WTEX_FORMAT_R8_UNORM});
    CHECK(wtex_device_stats(device).shader_conversions > 0);
}

// Checks that a chain whose layer i is all texel i of `count` keeps it in every mip.
static void check_flat(wtex_device *device, wtex_format format, const void *texels,
                       uint32_t count) {
    size_t bytes = stored_describe(format).bytes;
    size_t area = (size_t)14 * 22;
    uint8_t *flat = test_alloc(area * count * bytes);
    for (size_t i = 0; i < area * count; i++)
        memcpy(flat + i * bytes, (const uint8_t *)texels + i / area * bytes, bytes);
    wtex_texture *texture =
        generate(device, (wtex_texture_desc){.size = {14, 22, count}, .format = format}, flat);
    for (uint32_t mip = 1; mip < 5; mip++) {
        test_context("%s, mip %u", wtex_format_name(format), mip);
        level got = read_mip(device, texture, mip);
        for (size_t i = 0; i < texels_in(&got); i++)
            CHECK_BYTES(got.texels + i * bytes,
                        (const uint8_t *)texels + i * count / texels_in(&got) * bytes, bytes);
    }
}

TEST(a_flat_image_keeps_its_colour_even_at_the_limits) {
    wtex_device *device = test_device();
    check_flat(device, WTEX_FORMAT_R32_FLOAT, (float[]){FLT_MAX, -FLT_MAX, 0.1F, 1e-30F}, 4);
    check_flat(device, WTEX_FORMAT_R16_FLOAT, (uint16_t[]){0x7BFF, 0xFBFF, 0x0400, 0x3555}, 4);
    check_flat(device, WTEX_FORMAT_RG11B10_UFLOAT, (uint32_t[]){0xF7FDFFBF, 0}, 2);
    check_flat(device, WTEX_FORMAT_RGB9E5_UFLOAT, (uint32_t[]){0xFFFFFFFF, 0x00040201, 0}, 3);
    check_flat(device, WTEX_FORMAT_R8_SNORM, (int8_t[]){-127, -1, 0, 127}, 4);
    uint8_t codes[1024];
    for (int i = 0; i < 1024; i++)
        codes[i] = (uint8_t)(i / 4 + i % 4 * 60);
    check_flat(device, WTEX_FORMAT_RGBA8_UNORM_SRGB, codes, 256);
}

TEST(srgb_is_averaged_as_light_and_its_alpha_is_not) {
    wtex_device *device = test_device();
    wtex_texture_desc desc = {.size = {2, 1}, .format = WTEX_FORMAT_BGRA8_UNORM_SRGB};
    wtex_texture *texture = generate(device, desc, (uint8_t[]){255, 0, 0, 200, 0, 0, 255, 0});
    CHECK_BYTES(read_mip(device, texture, 1).texels, ((uint8_t[]){188, 0, 188, 100}), 4);
}

TEST(an_unwritten_texture_gives_zeros) {
    wtex_device *device = test_device();
    wtex_texture_desc desc = {.size = {9, 9, 2}, .format = WTEX_FORMAT_RGBA8_UNORM};
    CHECK_BYTES(read_mip(device, generate(device, desc, NULL), 1).texels, test_alloc(128), 128);
}
