// KTX2 and DDS files that load.
#include "load/loading.h"
#include "support/system.h"

#include <string.h>

#define VK(name) VK_FORMAT_##name
#define VIEW(name) WTEX_VIEW_DIMENSION_##name
#define FORMAT(name) WTEX_FORMAT_##name
#define AS_DATA ((wtex_load_desc){.content = WTEX_CONTENT_DATA})
#define DEFAULTS ((wtex_load_desc){0})

// A texture with three mips, in the fields of each container.
typedef struct shape {
    wtex_format format;
    uint32_t vk, dxgi;
    wtex_view_dimension view;
    uint32_t width, height, depth, layers, faces;
    size_t layer_bytes[3];
} shape;

static const shape shapes[] = {
    {FORMAT(RGBA8_UNORM), VK(R8G8B8A8_UNORM), 28, VIEW(2D), 7, 5, 0, 0, 1, {140, 24, 4}},
    {FORMAT(R8_UNORM), VK(R8_UNORM), 61, VIEW(2D_ARRAY), 5, 3, 0, 3, 1, {15, 2, 1}},
    {FORMAT(RGBA16_FLOAT), VK(R16G16B16A16_SFLOAT), 10, VIEW(CUBE), 4, 4, 0, 0, 6, {128, 32, 8}},
    {FORMAT(RG8_SNORM), VK(R8G8_SNORM), 51, VIEW(CUBE_ARRAY), 5, 5, 0, 2, 6, {50, 8, 2}},
    {FORMAT(R32_UINT), VK(R32_UINT), 42, VIEW(3D), 3, 2, 5, 0, 1, {120, 8, 4}},
    {FORMAT(RGB9E5_UFLOAT), VK(E5B9G9R9_UFLOAT_PACK32), 67, VIEW(2D), 6, 0, 0, 0, 1, {24, 12, 4}},
    {FORMAT(BC7_RGBA_UNORM), VK(BC7_UNORM_BLOCK), 98, VIEW(2D_ARRAY), 12, 8, 0, 2, 1, {96, 32, 16}},
    {FORMAT(BC4_R_UNORM), VK(BC4_UNORM_BLOCK), 80, VIEW(2D), 10, 5, 0, 0, 1, {48, 16, 8}},
    {FORMAT(ASTC_6X5_UNORM),
     VK(ASTC_6x5_UNORM_BLOCK),
     146,
     VIEW(2D),
     13,
     11,
     0,
     0,
     1,
     {144, 16, 16}},
};

static blob dds_of(const shape *s, const blob *levels, uint32_t layers) {
    blob texels = TEXT("");
    for (size_t i = 0; i < (size_t)layers * 3; i++) {
        size_t bytes = s->layer_bytes[i % 3];
        texels = blob_join(texels, (blob){levels[i % 3].data + i / 3 * bytes, bytes});
    }
    uint32_t flat = s->height ? 3 : 2;
    return make_dds((dds_spec){s->width, s->height, s->depth, 3, texels, .dxgi = s->dxgi,
                               s->depth ? 4 : flat, s->faces == 6 ? 4 : 0, s->layers});
}

// As KTX2, with zstd, and as DDS.
TEST_LOOP(each_shape_keeps_its_bytes, COUNT_OF(shapes)) {
    const shape *s = &shapes[_i];
    test_require_format(test_device(), s->format);
    uint32_t layers = (s->layers ? s->layers : 1) * s->faces;
    ktx2_spec spec = {s->vk, s->width, s->height, s->depth, s->layers, s->faces, 3};
    for (int mip = 0; mip < 3; mip++)
        spec.levels[mip] = random_blob(s->layer_bytes[mip] * layers);
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t mips = 3 - i % 2;
        test_context("container %u, with %u mips", i / 2, mips);
        spec.zstd = i / 2 == 1;
        loaded result =
            load(i < 4 ? make_ktx2(spec) : dds_of(s, spec.levels, layers),
                 (wtex_load_desc){.content = WTEX_CONTENT_DATA, .mip_level_count = i % 2 * mips});
        CHECK_EQ(result.desc.format, s->format);
        CHECK_EQ(result.desc.size.width, s->width);
        CHECK_EQ(result.desc.mip_level_count, mips);
        CHECK_EQ(result.info.view_dimension, s->view);
        for (uint32_t mip = 0; mip < mips; mip++)
            expect_mip(result, mip, spec.levels[mip]);
        if (s->view != VIEW(CUBE_ARRAY)) // which an imported device need not have
            test_view(result.texture, &(wtex_view_desc){.dimension = result.info.view_dimension,
                                                        .swizzle = result.info.swizzle});
    }
}

TEST(the_old_dds_header_has_cubes_and_volumes) {
    dds_spec spec = {2, 2, 3, 1, random_blob(96), "r", .caps_2 = 0xFE00}; // D3DFMT_R32F is 114
    loaded cube = load(make_dds(spec), (wtex_load_desc){.mip_level_count = 1});
    CHECK_EQ(cube.info.view_dimension, VIEW(CUBE));
    CHECK_EQ(cube.desc.format, FORMAT(R32_FLOAT));
    expect_mip(cube, 0, spec.texels);
    spec.caps_2 = 0x200000;
    loaded volume = load(make_dds(spec), (wtex_load_desc){.mip_level_count = 1});
    CHECK_EQ(volume.desc.dimension, WTEX_DIMENSION_3D);
    expect_mip(volume, 0, (blob){spec.texels.data, 48});
}

TEST(a_row_without_mips_is_1d) {
    blob texels = random_blob(5);
    loaded result = load(make_ktx2((ktx2_spec){VK(R8_UNORM), 5, .levels = {texels}}), DEFAULTS);
    CHECK_EQ(result.desc.dimension, WTEX_DIMENSION_1D);
    expect_mip(result, 0, texels);
}

TEST(old_codes_name_their_formats) {
    static const struct {
        const char *code;
        wtex_format format;
    } codes[] = {{"DXT1", FORMAT(BC1_RGBA_UNORM)}, {"DXT2", FORMAT(BC2_RGBA_UNORM)},
                 {"DXT3", FORMAT(BC2_RGBA_UNORM)}, {"DXT4", FORMAT(BC3_RGBA_UNORM)},
                 {"DXT5", FORMAT(BC3_RGBA_UNORM)}, {"ATI1", FORMAT(BC4_R_UNORM)},
                 {"BC4S", FORMAT(BC4_R_SNORM)},    {"ATI2", FORMAT(BC5_RG_UNORM)},
                 {"BC5S", FORMAT(BC5_RG_SNORM)},   {"q", FORMAT(RGBA16_FLOAT)},
                 {"t", FORMAT(RGBA32_FLOAT)}};
    test_require_features(test_device(), WTEX_FEATURE_TEXTURE_COMPRESSION_BC);
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        test_context("%s", codes[i].code);
        loaded result =
            load(make_dds((dds_spec){4, 4, 0, 0, random_blob(256), codes[i].code}), AS_DATA);
        CHECK_EQ(result.desc.format, codes[i].format);
        CHECK_EQ(result.info.premultiplied_alpha, i == 1 || i == 3);
    }
}

// One texel as it is stored, and as the texture must have it.
typedef struct widening {
    const char *stored;
    size_t stored_size;
    const char *want;
    size_t want_size;
    wtex_format format;
    uint32_t vk; // for a KTX2; else `dds`
    const char *swizzle;
    dds_spec dds;
} widening;

#define BYTES(text) text, sizeof(text) - 1
#define MASKS(kind, ...) .dds = {.flags = kind, __VA_ARGS__}

static const widening widenings[] = {
    {BYTES("abc"), BYTES("abc\xFF"), FORMAT(RGBA8_UNORM), VK(R8G8B8_UNORM)},
    {BYTES("abc"), BYTES("cba\xFF"), FORMAT(RGBA8_UNORM), VK(B8G8R8_SRGB)},
    {BYTES("abc"), BYTES("abc\x7F"), FORMAT(RGBA8_SNORM), VK(R8G8B8_SNORM)},
    {BYTES("abc"), BYTES("abc\1"), FORMAT(RGBA8_SINT), VK(R8G8B8_SINT)},
    {BYTES("abcdef"), BYTES("abcdef\0\x3C"), FORMAT(RGBA16_FLOAT), VK(R16G16B16_SFLOAT)},
    {BYTES("abcdef"), BYTES("abcdef\1\0"), FORMAT(RGBA16_UINT), VK(R16G16B16_UINT)},
    {BYTES("abcdef"), BYTES("abcdef\xFF\xFF"), FORMAT(RGBA16_UNORM), VK(R16G16B16_UNORM)},
    {BYTES("abcdefghijkl"), BYTES("abcdefghijkl\0\0\x80\x3F"), FORMAT(RGBA32_FLOAT),
     VK(R32G32B32_SFLOAT)},
    {BYTES("a"), BYTES("a\0\0\xFF"), FORMAT(RGBA8_UNORM), VK(R8_SRGB)},
    {BYTES("\x03\xFC"), BYTES("\xFF\x82\x19\xFF"), FORMAT(RGBA8_UNORM), VK(R5G6B5_UNORM_PACK16)},
    {BYTES("\x34\x12"), BYTES("\x11\x22\x33\x44"), FORMAT(RGBA8_UNORM), VK(R4G4B4A4_UNORM_PACK16)},
    {BYTES("\x01\x08\x30\x80"), BYTES("\x03\x08\x10\x80"), FORMAT(RGB10A2_UNORM),
     VK(A2R10G10B10_UNORM_PACK32)},
    {BYTES("ab"), BYTES("aaab"), FORMAT(RGBA8_UNORM), VK(R8G8_UNORM), "rrrg"},
    {BYTES("abcd"), BYTES("\0d\xFF\x63"), FORMAT(RGBA8_UNORM), VK(B8G8R8A8_UNORM), "0a1r"},
    {BYTES("abc"), BYTES("cba\xFF"), FORMAT(RGBA8_UNORM),
     MASKS(0x40, 24, {0xFF0000, 0xFF00, 0xFF})},
    {BYTES("abcd"), BYTES("abcd"), FORMAT(BGRA8_UNORM),
     MASKS(0x41, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000})},
    {BYTES("abcd"), BYTES("cba\xFF"), FORMAT(RGBA8_UNORM),
     MASKS(0x40, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000})},
    {BYTES("\x1F\x04"), BYTES("\x08\0\xFF\xFF"), FORMAT(RGBA8_UNORM),
     MASKS(0x40, 16, {0x7C00, 0x3E0, 0x1F})},
    {BYTES("abcd"), BYTES("abcd"), FORMAT(RGB10A2_UNORM),
     MASKS(0x41, 32, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000})},
    {BYTES("a"), BYTES("aaa\xFF"), FORMAT(RGBA8_UNORM), MASKS(0x20000, 8, {0xFF000000})},
    {BYTES("ab"), BYTES("aaab"), FORMAT(RGBA8_UNORM), MASKS(0x20001, 16, {0xFF, 0, 0, 0xFF00})},
    {BYTES("ab"), BYTES("ababab\xFF\xFF"), FORMAT(RGBA16_UNORM), MASKS(0x20000, 16, {0xFFFF})},
    {BYTES("a"), BYTES("\0\0\0a"), FORMAT(RGBA8_UNORM), MASKS(2, 8, {0, 0, 0, 0xFF})},
    {BYTES("ab"), BYTES("ab"), FORMAT(RG8_SNORM), MASKS(0x80000, 16, {0xFF, 0xFF00})},
    {BYTES("a"), BYTES("\0\0\0a"), FORMAT(RGBA8_UNORM), .dds.dxgi = 65},
    {BYTES("abcd"), BYTES("cba\xFF"), FORMAT(RGBA8_UNORM), .dds.dxgi = 88},
    {BYTES("\x34\x12"), BYTES("\x22\x33\x44\x11"), FORMAT(RGBA8_UNORM), .dds.dxgi = 115},
};

TEST_LOOP(texels_that_webgpu_lacks_are_widened, COUNT_OF(widenings)) {
    const widening *w = &widenings[_i];
    test_require_format(test_device(), w->format);
    blob stored = blob_of(w->stored, w->stored_size), want = blob_of(w->want, w->want_size);
    ktx2_spec ktx2 = {w->vk, 3, 2, .level_count = 2, {blob_repeat(stored, 6), stored}, _i % 2};
    if (w->swizzle)
        ktx2.key_and_value = blob_join(TEXT("KTXswizzle\0"), blob_of(w->swizzle, 5));
    dds_spec dds = w->dds;
    dds.width = 3, dds.height = 2, dds.mips = 2, dds.texels = blob_repeat(stored, 7);
    loaded result = load(w->vk ? make_ktx2(ktx2) : make_dds(dds), AS_DATA);
    CHECK_EQ(result.desc.format, w->format);
    CHECK(strcmp(result.info.swizzle, "rgba") == 0);
    expect_mip(result, 0, blob_repeat(want, 6));
    expect_mip(result, 1, want);
}

TEST(three_channels_keep_their_places_in_an_array_with_mips) {
    blob rgb = random_blob(30), rgba = TEXT("");
    for (size_t i = 0; i < 10; i++)
        rgba = blob_join(blob_join(rgba, (blob){rgb.data + i * 3, 3}), TEXT("\xFF"));
    loaded ktx2 =
        load(make_ktx2((ktx2_spec){
                 VK(R8G8B8_SRGB), 2, 2, 0, 2, 1, 2, {{rgb.data, 24}, {rgb.data + 24, 6}}}),
             DEFAULTS);
    expect_mip(ktx2, 0, (blob){rgba.data, 32});
    expect_mip(ktx2, 1, (blob){rgba.data + 32, 8});
    loaded dds = load(
        make_dds((dds_spec){
            2, 2, 0, 2, blob_repeat(rgb, 3), NULL, 0x40, 24, {0xFF, 0xFF00, 0xFF0000}, 0xFE00}),
        DEFAULTS);
    expect_mip(dds, 1,
               blob_repeat(blob_join((blob){rgba.data + 16, 4}, (blob){rgba.data + 36, 4}), 3));
}

TEST(the_content_and_the_file_decide_on_srgb) {
    blob texel = random_blob(4);
    blob linear = make_ktx2((ktx2_spec){VK(R8G8B8A8_UNORM), 1, 1, .levels = {texel}});
    blob srgb = make_ktx2((ktx2_spec){VK(R8G8B8A8_SRGB), 1, 1, .levels = {texel}});
    blob unsaid = make_dds((dds_spec){1, 1, .texels = texel, .dxgi = 28});
    CHECK_EQ(load(linear, DEFAULTS).desc.format, FORMAT(RGBA8_UNORM));
    CHECK_EQ(load(srgb, DEFAULTS).desc.format, FORMAT(RGBA8_UNORM_SRGB));
    CHECK_EQ(load(srgb, (wtex_load_desc){.content = WTEX_CONTENT_NORMALS}).desc.format,
             FORMAT(RGBA8_UNORM));
    blob packed =
        make_ktx2((ktx2_spec){VK(R5G6B5_UNORM_PACK16), 2, 1, .levels = {texel}, .transfer = 2});
    CHECK_EQ(load(packed, DEFAULTS).desc.format, FORMAT(RGBA8_UNORM_SRGB));
    CHECK_EQ(load(unsaid, DEFAULTS).desc.format, FORMAT(RGBA8_UNORM_SRGB));
    CHECK_EQ(load(unsaid, (wtex_load_desc){.format = FORMAT(RGBA8_UNORM)}).desc.format,
             FORMAT(RGBA8_UNORM));
    expect_refusal(srgb, (wtex_load_desc){.format = FORMAT(R8_UNORM)}, WTEX_OPERATION_ERROR,
                   "is a KTX2 of rgba8unorm-srgb, which is not converted, but format is r8unorm");
}

TEST(mips_are_made_where_the_file_leaves_them_out) {
    ktx2_spec spec = {VK(R8_UNORM), 2, 2, .levels = {TEXT("\x10\x20\x30\x40")}};
    expect_mip(load(make_ktx2(spec), DEFAULTS), 1, TEXT("\x28"));
    expect_mip(load(make_dds((dds_spec){2, 2, .texels = spec.levels[0], .dxgi = 61}), DEFAULTS), 1,
               TEXT("\x28"));
    spec.level_count = 1; // which says that it is meant to have no others
    CHECK_EQ(load(make_ktx2(spec), DEFAULTS).desc.mip_level_count, 1);
    CHECK_EQ(load(make_dds((dds_spec){2, 2, .texels = spec.levels[0], .dxgi = 62}), DEFAULTS)
                 .desc.mip_level_count,
             1);
}

TEST(what_is_not_applied_to_the_texels_is_told) {
    test_require_format(test_device(), FORMAT(BC1_RGBA_UNORM));
    ktx2_spec spec = {VK(BC1_RGB_SRGB_BLOCK), 4, 4, .level_count = 1, {random_blob(8)}};
    wtex_load_info info = load(make_ktx2(spec), (wtex_load_desc){.flip_y = true}).info;
    CHECK(strcmp(info.swizzle, "rgb1") == 0);
    CHECK(!info.bottom_up && !info.premultiplied_alpha &&
          info.color_space == WTEX_COLOR_SPACE_SRGB);
    spec.primaries = 10, spec.flags = 1, spec.key_and_value = TEXT("KTXorientation\0ru\0");
    info = load(make_ktx2(spec), DEFAULTS).info;
    CHECK(info.bottom_up && info.premultiplied_alpha &&
          info.color_space == WTEX_COLOR_SPACE_DISPLAY_P3);
    spec.key_and_value = TEXT("KTXswizzle\0ggga\0");
    CHECK(strcmp(load(make_ktx2(spec), DEFAULTS).info.swizzle, "ggg1") == 0);
}

TEST(several_containers_fill_one_array) {
    blob texels = random_blob(12), all = blob_join(texels, texels);
    blob ktx2 = make_ktx2((ktx2_spec){VK(R8G8_UNORM), 1, 1, 0, 0, 6, 1, {texels}, true});
    blob dds = make_dds((dds_spec){1, 1, .texels = texels, .dxgi = 49, .misc = 4});
    const char *path = test_temporary_path("cube.dds");
    test_write_file(path, dds.data, dds.size);
    const wtex_file files[] = {{path}, {NULL, ktx2.data, ktx2.size}};
    loaded result = load(dds, (wtex_load_desc){.files = files, .file_count = 2});
    CHECK_EQ(result.info.view_dimension, VIEW(CUBE_ARRAY));
    CHECK(strcmp(result.desc.label, path) == 0);
    expect_mip(result, 0, all);
}
