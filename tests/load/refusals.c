// Files and arguments that are refused, and where the error goes.
#include "load/loading.h"

#include <string.h>

#define DEFAULTS ((wtex_load_desc){0})
#define BAD(file, text) expect_refusal(file, DEFAULTS, WTEX_OPERATION_ERROR, text)

static ktx2_spec small_ktx2(bool zstd) {
    return (ktx2_spec){VK_FORMAT_R8G8B8_SRGB,
                       2,
                       2,
                       .level_count = 2,
                       {random_blob(12), random_blob(3)},
                       zstd,
                       .key_and_value = TEXT("KTXswizzle\0rgba\0")};
}

static blob small_dds(void) {
    return make_dds((dds_spec){2, 2, 0, 2, random_blob(20), .dxgi = 28});
}

static blob patched(blob file, size_t at, uint32_t value) {
    blob copy = blob_of(file.data, file.size);
    put_little(copy.data + at, value, 4);
    return copy;
}

TEST(every_cut_of_a_container_is_called_truncated) {
    const blob files[] = {make_ktx2(small_ktx2(false)), make_ktx2(small_ktx2(true)), small_dds()};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        load(files[i], DEFAULTS);
        for (size_t size = 5; size < files[i].size; size++) {
            test_context("%zu bytes of file %zu", size, i);
            BAD(blob_of(files[i].data, size), i < 2 ? "is a truncated KTX2" : "is a truncated DDS");
        }
    }
}

TEST(basis_universal_is_named) {
    BAD(patched(make_ktx2((ktx2_spec){0, 4, 4, .levels = {random_blob(9)}, .model = 163}), 44, 1),
        "is a Basis Universal (ETC1S) KTX2");
    BAD(make_ktx2((ktx2_spec){0, 4, 4, .levels = {random_blob(16)}, true, 166}),
        "is a Basis Universal (UASTC) KTX2");
}

TEST(a_bad_ktx2_header_has_its_cause_named) {
    blob file = make_ktx2(small_ktx2(false));
    BAD(TEXT("\xABKTX 11\xBB\r\n\x1A\n"), "is a KTX 1 texture");
    BAD(patched(file, 8, 0), "its identifier is damaged");
    BAD(patched(file, 12, VK_FORMAT_R64_SFLOAT), "WebGPU has no format for its VkFormat 112");
    BAD(patched(file, 12, VK_FORMAT_R8G8B8_USCALED), "VkFormat 25");
    BAD(patched(file, 12, UINT32_MAX), "VkFormat 4294967295");
    BAD(patched(file, 12, VK_FORMAT_D32_SFLOAT), "depth or stencil");
    BAD(patched(file, 12, VK_FORMAT_ASTC_6x6_SFLOAT_BLOCK), "HDR ASTC");
    BAD(patched(file, 20, 0), "its size is 0");
    BAD(patched(file, 20, 3), "mip 0 has 12 bytes, but its size and format need 18");
    BAD(patched(patched(file, 28, 2), 32, 2), "an array of 3D textures");
    BAD(patched(patched(file, 28, 2), 36, 6), "it has a depth, but is a cube");
    BAD(patched(file, 36, 5), "neither 1 face nor 6");
    BAD(patched(patched(file, 20, 3), 36, 6), "are not square");
    BAD(patched(file, 40, UINT32_MAX), "it has 4294967295 mips, but its size allows 2");
    BAD(patched(file, 44, 3), "zlib");
    BAD(patched(file, 44, 0x10000), "supercompression scheme is unknown");
    BAD(patched(file, 52, 0), "no data format descriptor");
    BAD(patched(file, 156, 99), "overrun their section");
    BAD(patched(file, 171, 0x78), "KTXswizzle");
    BAD(patched(patched(file, 80, UINT32_MAX), 84, UINT32_MAX), "truncated");
}

TEST(zstd_must_give_the_whole_mip_and_no_more) {
    ktx2_spec spec = small_ktx2(true);
    blob file = make_ktx2(spec);
    BAD(patched(file, blob_find_last(file, TEXT("\x28\xB5\x2F\xFD")), 0),
        "the zstd data of mip 0: ");
    spec.levels[1] = random_blob(4);
    BAD(make_ktx2(spec), "mip 1: it is too long");
    spec.levels[1] = random_blob(2);
    BAD(make_ktx2(spec), "mip 1: it is too short");
}

TEST(a_bad_dds_header_has_its_cause_named) {
    blob file = small_dds(), texels = random_blob(64);
    BAD(patched(file, 4, 0), "its header's size is not 124");
    BAD(patched(file, 12, 0), "its size is 0");
    BAD(patched(file, 28, 3), "it has 3 mips, but its size allows 2");
    BAD(patched(file, 128, 103), "DXGI_FORMAT 103");
    BAD(patched(file, 128, 1000), "DXGI_FORMAT 1000");
    BAD(patched(patched(file, 132, 4), 140, 2), "it is 3D, and also");
    BAD(make_dds((dds_spec){2, 2, 0, 0, texels, "YU\n2"}), "its FourCC is \"YU?2\"");
    BAD(make_dds((dds_spec){2, 2, 0, 0, texels, NULL, 0x20, 8}), "it has a palette");
    BAD(make_dds((dds_spec){1, 1, 0, 0, texels, "r", .caps_2 = 0x600}),
        "its cube lacks some faces");
    BAD(make_dds((dds_spec){2, 2, 0, 0, texels, NULL, 0x40, 16, {0xF0F}}),
        "16 bits and masks 0xF0F");
    BAD(make_dds((dds_spec){2, 2, 0, 0, texels, NULL, 0x40, 8, {0xFF00}}),
        "8 bits and masks 0xFF00");
    BAD(make_dds((dds_spec){2, 2, 0, 0, texels, NULL, 0x40, 24}), "24 bits and masks 0x0");
    expect_refusal(file, (wtex_load_desc){.max_pixels = 3}, WTEX_RANGE_ERROR,
                   "is a 2x2x1 DDS, too large for the limit of 3 pixels");
    expect_refusal(patched(patched(patched(file, 12, UINT32_MAX), 16, UINT32_MAX), 140, UINT32_MAX),
                   (wtex_load_desc){.max_pixels = UINT64_MAX}, WTEX_RANGE_ERROR, "too large");
}

TEST(a_feature_or_limit_that_the_device_lacks_is_named) {
    wtex_device *device = plain_device();
    const wtex_load_desc desc = {.label = "bricks"};
    blob block = random_blob(16);
    expect_refusal_on(device, make_dds((dds_spec){4, 4, 0, 0, block, "DXT5"}), desc,
                      WTEX_VALIDATION_ERROR,
                      "\"bricks\" cannot use format bc3-rgba-unorm-srgb without the feature "
                      "texture-compression-bc");
    expect_refusal_on(
        device, make_ktx2((ktx2_spec){VK_FORMAT_ASTC_4x4_SRGB_BLOCK, 4, 4, .levels = {block}}),
        desc, WTEX_VALIDATION_ERROR, "texture-compression-astc");
    expect_refusal_on(device, make_dds((dds_spec){1, 1, 0, 0, block, .dxgi = 56}), desc,
                      WTEX_VALIDATION_ERROR, "texture-formats-tier1");
    expect_refusal_on(device, make_dds((dds_spec){8193, 1, 0, 0, block, .dxgi = 61}), desc,
                      WTEX_VALIDATION_ERROR, "max_texture_dimension_2d");
    expect_refusal_on(device, make_png((png_spec){8193, 1, 1}), desc, WTEX_VALIDATION_ERROR,
                      "max_texture_dimension_2d");
    const uint32_t best = wtex_device_adapter(device).limits.max_texture_dimension_2d;
    if (best > 8192)
        expect_refusal_on(device, make_png((png_spec){8193, 1, 1}), desc, WTEX_VALIDATION_ERROR,
                          "best_limits");
    const uint8_t huge[13] = {0, 0, 0x23, 0x28, 0, 0, 0x23, 0x28, 8}; // 9000 x 9000
    blob png = blob_join(TEXT("\x89PNG\r\n\x1A\n"), make_chunk("IHDR", blob_of(huge, sizeof huge)));
    expect_refusal_on(device, blob_join(png, make_chunk("IDAT", block)), desc, WTEX_RANGE_ERROR,
                      best >= 9000 ? "best_limits" : "max_texture_dimension_2d is 8192");
}

TEST(a_size_that_is_not_whole_blocks_names_its_feature) {
    test_setup setup = test_default_setup();
    setup.desc.optional_features = WTEX_FEATURE_TEXTURE_COMPRESSION_BC;
    wtex_device *device = test_private_device(&setup);
    test_require_features(device, setup.desc.optional_features);
    expect_refusal_on(device, make_dds((dds_spec){3, 3, 0, 0, random_blob(8), "DXT1"}), DEFAULTS,
                      WTEX_VALIDATION_ERROR, "texture-compression-unaligned");
}

static void expect_mismatch(blob first, blob second, const char *text) {
    const wtex_file files[] = {{NULL, first.data, first.size}, {NULL, second.data, second.size}};
    expect_refusal(first, (wtex_load_desc){.files = files, .file_count = 2}, WTEX_OPERATION_ERROR,
                   text);
}

TEST(the_layers_of_an_array_must_match) {
    blob png = make_png((png_spec){2, 2}), dds = small_dds();
    expect_mismatch(png, make_png((png_spec){2, 3}),
                    "files[1]: the data is 2x3, but the first file is 2x2");
    expect_mismatch(png, dds, "not both image files, or both containers");
    expect_mismatch(dds, png, "not both image files, or both containers");
    expect_mismatch(dds, patched(dds, 128, 41), "has format r32float and 2 mips");
    expect_mismatch(dds, patched(dds, 28, 1), "and 1 mips, but the first file has");
    expect_mismatch(dds, patched(dds, 144, 2), "premultiplication");
    expect_mismatch(patched(patched(dds, 132, 4), 24, 1), dds,
                    "files[0]: the data is a 3D DDS, so it cannot be a layer");
    expect_mismatch(png, TEXT("nonsense"), "files[1]: the data is in an unknown format");
}

TEST(bad_arguments_are_refused) {
    blob png = make_png((png_spec){2, 2});
    const wtex_file none = {0};
    expect_refusal((blob){0}, DEFAULTS, WTEX_TYPE_ERROR,
                   "exactly one of path, data and file_count");
    expect_refusal(png, (wtex_load_desc){.file_count = 1}, WTEX_TYPE_ERROR, "files is NULL");
    expect_refusal(png, (wtex_load_desc){.files = &none, 1}, WTEX_TYPE_ERROR, "files[0] must set");
    expect_refusal(png, (wtex_load_desc){.files = &none, UINT32_MAX}, WTEX_VALIDATION_ERROR,
                   "max_texture_array_layers");
    expect_refusal(png, (wtex_load_desc){.content = 5}, WTEX_TYPE_ERROR, "content");
    expect_refusal(png, (wtex_load_desc){.format = 999}, WTEX_TYPE_ERROR, "format");
    expect_refusal(png, (wtex_load_desc){.format = WTEX_FORMAT_R8_UINT}, WTEX_VALIDATION_ERROR,
                   "r8uint");
    expect_refusal(png, (wtex_load_desc){.mip_level_count = WTEX_ZERO}, WTEX_VALIDATION_ERROR,
                   "mip_level_count 0");
    expect_refusal(png, (wtex_load_desc){.path = "absent %s.ktx2"}, WTEX_OPERATION_ERROR,
                   "\"absent %s.ktx2\" cannot be read");
    expect_refusal_on(NULL, png, DEFAULTS, WTEX_TYPE_ERROR, "device is NULL");
    wtex_texture *texture;
    EXPECT_RULE(wtex_texture_load(test_device(), NULL, &texture, NULL, NULL),
                WTEX_RULE_NULL_ARGUMENT);
    EXPECT_RULE(wtex_texture_load(test_device(), &(wtex_load_desc){"a.png"}, NULL, NULL, NULL),
                WTEX_RULE_NULL_ARGUMENT);
}

TEST(without_an_error_argument_it_raises_one_error_as_any_call_does) {
    wtex_device *device = test_device();
    blob png = make_png((png_spec){2, 2});
    wtex_load_desc desc = {NULL, png.data, png.size - 30};
    wtex_texture *texture;
    EXPECT_ERROR(wtex_texture_load(device, &desc, &texture, NULL, NULL), WTEX_OPERATION_ERROR);
    desc = (wtex_load_desc){NULL, png.data, png.size, .format = WTEX_FORMAT_R8_UINT};
    EXPECT_RULE(wtex_texture_load(device, &desc, &texture, NULL, NULL), WTEX_RULE_EXTERNAL_FORMAT);
    wtex_error error;
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    CHECK_EQ(wtex_texture_load(device, &desc, &texture, NULL, NULL), WTEX_VALIDATION_ERROR);
    EXPECT_OK(wtex_pop_error_scope(device, &error));
    CHECK(strstr(error.message, "wtex_texture_load: ") == error.message);
}

TEST(a_destroyed_device_is_lost) {
    wtex_device *device = plain_device();
    wtex_device_destroy(device);
    expect_refusal_on(device, small_dds(), DEFAULTS, WTEX_DEVICE_LOST, "lost");
}
