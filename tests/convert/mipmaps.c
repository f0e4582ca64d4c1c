// Each mip is the area-weighted mean of the one before it, as float64 works it out.
#include "filtered.h"
#include "sources.h"

#include <float.h>
#include <string.h>

TEST_LOOP(every_format_and_shape_is_filtered, FILTER_PATHS) {
    static const wtex_texture_desc shapes[] = {
        {.size = {16, 8, 1}},
        {.size = {288, 80, 2}},
        {.size = {2, 64, 1}},
        {.size = {75, 22, 3}},
        {.size = {6, 6, 6}},
        {.size = {1, 23, 1}},
        {.size = {30, 1, 2}},
        {.size = {41, 40, 1}, .mip_level_count = 3},
        {.size = {8, 4, 16}, .dimension = WTEX_DIMENSION_3D},
        {.size = {13, 7, 11}, .dimension = WTEX_DIMENSION_3D},
        {.size = {12, 10, 1}, .dimension = WTEX_DIMENSION_3D}};
    const path way = filter_paths[_i];
    wtex_device *device = path_device(way);
    // Drivers compile a shader anew for each format and kind of shape, so a round gives each format
    // one shape, and half of the paths. Twenty-two rounds make every combination.
    for (size_t i = 0; i < test_scaled(STORED_FORMATS); i++) {
        if ((i + i / STORED_FORMATS + (size_t)_i) % 2)
            continue;
        size_t format = i % STORED_FORMATS;
        wtex_texture_desc desc =
            shapes[(format + i / STORED_FORMATS + (size_t)_i * 5) % COUNT_OF(shapes)];
        desc.format = stored_format_at((int)format);
        if (can_make(device, desc.format, 0))
            check_chain(device, way, desc, NULL);
    }
    // Large enough to be given pipelines of its own, for even sides and for odd ones.
    check_chain(device, way,
                (wtex_texture_desc){.size = {1044, 1006, 1}, .format = WTEX_FORMAT_R8_UNORM}, NULL);
    CHECK(wtex_device_stats(device).shader_conversions > 0);
    CHECK_EQ(wtex_device_stats(device).blits > 0, way == DRIVER_BLIT);
}

// Checks that a chain whose layer i is all texel i of `count` keeps it in every mip.
static void check_flat(wtex_device *device, wtex_format format, const void *texels,
                       uint32_t count) {
    size_t bytes = stored_describe(format).bytes;
    size_t area = (size_t)14 * 22;
    uint8_t *flat = test_alloc(area * count * bytes);
    for (size_t i = 0; i < area * count; i++)
        memcpy(flat + i * bytes, (const uint8_t *)texels + i / area * bytes, bytes);
    wtex_texture *texture = generate(
        device, (wtex_texture_desc){.size = {14, 22, count}, .format = format}, flat, NULL);
    for (uint32_t mip = 1; mip < 5; mip++) {
        test_context("%s, mip %u", wtex_format_name(format), mip);
        level got = read_mip(device, texture, mip);
        for (size_t i = 0; i < texels_in(&got); i++)
            CHECK_BYTES(got.texels + i * bytes,
                        (const uint8_t *)texels + i * count / texels_in(&got) * bytes, bytes);
    }
}

TEST_LOOP(a_flat_image_keeps_its_colour_even_at_the_limits, FILTER_PATHS) {
    wtex_device *device = path_device(filter_paths[_i]);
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
    wtex_texture *texture = generate(device, desc, (uint8_t[]){255, 0, 0, 200, 0, 0, 255, 0}, NULL);
    check_near(read_mip(device, texture, 1).texels, (uint8_t[]){188, 0, 188, 100}, 4);
}

TEST(an_unwritten_texture_gives_zeros) {
    wtex_device *device = test_device();
    wtex_texture_desc desc = {.size = {9, 9, 2}, .format = WTEX_FORMAT_RGBA8_UNORM};
    CHECK_BYTES(read_mip(device, generate(device, desc, NULL, NULL), 1).texels, test_alloc(128),
                128);
}

// The first mip's results do not fit the scratch memory at once, and neither do the layers'.
TEST_LOOP(a_large_chain_goes_in_parts, 2) {
    wtex_device *device = path_device(SHADER_TO_BUFFER);
    const wtex_extent size = _i ? (wtex_extent){512, 512, 33} : (wtex_extent){4096, 2064, 1};
    wtex_texture_desc desc = {.size = size, WTEX_FORMAT_RGBA32_FLOAT, .mip_level_count = 3};
    desc.usage = wtex_default_usage(device, &desc);
    wtex_texture *texture = test_texture(device, &desc);
    wtex_texture_copy corner = {texture, 0, {size.width - 4, size.height - 4, _i ? 32 : 0}};
    float texels[16][4];
    for (size_t i = 0; i < 64; i++)
        texels[i / 4][i % 4] = (float)i;
    write_level(device, corner, (wtex_extent){4, 4}, texels);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_generate_mipmaps(encoder, texture));
    test_submit(device, encoder);
    corner =
        (wtex_texture_copy){texture, 2, {size.width / 4 - 2, size.height / 4 - 1, _i ? 32 : 0}};
    CHECK_BYTES(read_level(device, corner, (wtex_extent){2, 1}),
                ((float[]){0, 0, 0, 0, 30, 31, 32, 33}), 32);
    CHECK_EQ(wtex_device_stats(device).shader_conversions, 3);
}

// Chains that share a submit share their barriers and their scratch memory, and each other's
// results must not show.
TEST_LOOP(chains_in_one_submit_stay_apart, FILTER_PATHS) {
    wtex_device *device = path_device(filter_paths[_i]);
    wtex_texture *textures[12];
    wtex_encoder *encoder = test_encoder(device);
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        textures[i] =
            chain(device,
                  (wtex_texture_desc){.size = {1 + below(48), 1 + below(24), 1 + below(2)},
                                      .format = i % 2 ? WTEX_FORMAT_RGBA8_UNORM
                                                      : WTEX_FORMAT_BGRA8_UNORM_SRGB},
                  test_random_bytes((size_t)48 * 48 * 4));
        EXPECT_OK(wtex_generate_mipmaps(encoder, textures[i]));
    }
    test_submit(device, encoder);
    for (size_t i = 0; i < COUNT_OF(textures); i++)
        check_mips(device, filter_paths[_i], textures[i], NULL);
}

// No sRGB format allows storage, so the dispatch writes through an integer view.
TEST_LOOP(an_srgb_texture_with_storage_usage_is_stored_into, 2) {
    test_setup setup = test_default_setup();
    setup.desc.tuning = (wtex_tuning){.compute_copy = WTEX_PATH_ALWAYS};
    wtex_device *device = test_private_device(&setup);
    const wtex_format sibling = WTEX_FORMAT_RGBA8_UNORM;
    wtex_texture_desc desc = {.size = {96, 160, 1},
                              WTEX_FORMAT_RGBA8_UNORM_SRGB,
                              .view_format_count = (size_t)_i,
                              .view_formats = &sibling,
                              .vulkan = &(wtex_vulkan_options){VK_IMAGE_USAGE_STORAGE_BIT}};
    wtex_texture *texture = chain(device, desc, test_random_bytes((size_t)96 * 160 * 4));
    VkImageView view;
    EXPECT_OK(wtex_texture_vk_view(texture, &view));
    const wtex_stats before = wtex_device_stats(device);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_generate_mipmaps(encoder, texture));
    test_submit(device, encoder);
    const wtex_stats after = wtex_device_stats(device);
    check_mips(device, SHADER_TO_IMAGE, texture, NULL);
    if (setup.origin == TEST_BASELINE)
        test_skip("stores need shaderStorageImageWriteWithoutFormat");
    // Four mips, one more to 3x5, and two with odd sides.
    CHECK_EQ(after.shader_conversions - before.shader_conversions, 4);
    CHECK_EQ(after.copy_commands, before.copy_commands);
}
