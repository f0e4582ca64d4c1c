// Image files: the format that each gets, and that the defaults give a right picture.
#include "load/loading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AS(name) ((wtex_load_desc){.content = WTEX_CONTENT_##name})

static double to_linear(double v) {
    return v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
}

TEST(an_image_gets_srgb_and_all_its_mips_in_linear_light) {
    const uint8_t grey[] = {0, 255, 255, 0};
    loaded result = load(make_png((png_spec){2, 2, 1, .pixels = grey}), AS(COLOR));
    CHECK_EQ(result.desc.format, WTEX_FORMAT_RGBA8_UNORM_SRGB);
    CHECK_EQ(result.desc.mip_level_count, 2);
    CHECK_EQ(result.info.view_dimension, WTEX_VIEW_DIMENSION_2D);
    expect_mip(result, 0, TEXT("\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\xFF"));
    CHECK(fabs(floats_of(result, 1)[0] * 255 - 187.5) < 1);
    test_view(result.texture, &(wtex_view_desc){.swizzle = result.info.swizzle});
}

TEST(options_choose_the_format_usage_mips_and_row_order) {
    const uint8_t grey[] = {1, 2, 3, 4};
    loaded result = load(
        make_png((png_spec){1, 4, 1, .pixels = grey}),
        (wtex_load_desc){.format = WTEX_FORMAT_R8_UNORM, .mip_level_count = 2, .flip_y = true});
    CHECK(result.desc.mip_level_count == 2 && result.info.bottom_up);
    expect_mip(result, 0, TEXT("\4\3\2\1"));
    blob jpeg = make_jpeg((jpeg_spec){.exif = make_exif(6, false)});
    result = load(
        jpeg, (wtex_load_desc){.content = WTEX_CONTENT_DATA, .usage = WTEX_USAGE_STORAGE_BINDING});
    CHECK(result.desc.usage & WTEX_USAGE_STORAGE_BINDING);
    CHECK_EQ(result.desc.size.width, TEST_HEIGHT);
    expect_refusal(jpeg, (wtex_load_desc){.max_pixels = 9}, WTEX_RANGE_ERROR, "limit of 9 pixels");
}

// A yellow disc with a soft rim, on transparent black.
static blob make_cut_out(uint32_t side, int depth) {
    uint8_t *bytes = test_alloc((size_t)side * side * 8);
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t x = i % side, y = i / side;
        double alpha = fmin(fmax(7 - hypot(x - 11.0, y - 20.0), 0), 1);
        const double rgba[4] = {alpha > 0.01, alpha > 0.01, 0, alpha > 0.01 ? alpha : 0};
        for (size_t c = 0; c < 4; c++) {
            uint16_t code = (uint16_t)lround(rgba[c] * ((1 << depth) - 1));
            if (depth == 16)
                memcpy(bytes + ((size_t)i * 4 + c) * 2, &code, 2);
            else
                bytes[(size_t)i * 4 + c] = (uint8_t)code;
        }
    }
    return make_png((png_spec){side, side, 4, depth, bytes});
}

// If every texel of every mip is yellow, no sampler can mix a darker colour.
TEST_LOOP(a_cut_out_has_no_dark_edge_in_any_mip, 2) {
    loaded result = load(make_cut_out(37, _i ? 16 : 8), AS(COLOR));
    CHECK(!result.info.premultiplied_alpha);
    CHECK_EQ(floats_of(result, 0)[3], 0);
    for (uint32_t mip = 0; mip < result.desc.mip_level_count; mip++) {
        test_context("mip %u", mip);
        const float *texel = floats_of(result, mip);
        for (uint32_t i = 0; i < (37U >> mip) * (37U >> mip); i++, texel += 4)
            CHECK(texel[0] > 0.995 && texel[1] > 0.995 && texel[2] < 0.005);
    }
}

// A few visible texels, each of its own grey.
TEST_LOOP(a_transparent_texel_takes_the_nearest_colour, 16) {
    const uint32_t width = 1 + test_rng_below(test_random(), 70), height = 1 + (uint32_t)_i / 2 * 3;
    uint8_t *grey_alpha = test_alloc((size_t)width * height * 2);
    for (uint8_t grey = 1; grey <= 9; grey++)
        memset(grey_alpha + (size_t)test_rng_below(test_random(), width * height) * 2, grey, 2);
    uint8_t *rgba = test_alloc((size_t)width * height * 4);
    for (size_t i = 0; i < (size_t)width * height * 4; i++)
        rgba[i] = grey_alpha[i / 4 * 2];
    const png_spec spec = {width, height, _i % 2 ? 4 : 2, .pixels = _i % 2 ? rgba : grey_alpha};
    const uint8_t *got = bytes_of(load(make_png(spec), AS(COLOR)), 0).data;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        int least = INT16_MAX, taken = -1;
        for (size_t k = 0; k < (size_t)width * height; k++) {
            int distance =
                abs((int)(i % width) - (int)(k % width)) + abs((int)(i / width) - (int)(k / width));
            least = grey_alpha[k * 2] && distance < least ? distance : least;
            taken = grey_alpha[k * 2] && grey_alpha[k * 2] == got[i * 4] ? distance : taken;
        }
        CHECK_EQ(taken, least);
        CHECK_EQ(got[i * 4 + 3], grey_alpha[i * 2 + 1]);
    }
}

// Opaque white, and black that is all but transparent.
TEST(alpha_weights_the_mips_only_where_it_is_opacity) {
    const uint8_t pixels[] = {255, 255, 255, 255, 0, 0, 0, 1};
    blob png = make_png((png_spec){2, 1, 4, .pixels = pixels});
    blob dds = make_dds((dds_spec){2, 1, .texels = blob_of(pixels, 8), .dxgi = 29});
    CHECK(bytes_of(load(png, AS(COLOR)), 1).data[0] >= 254);
    CHECK(bytes_of(load(dds, AS(COLOR)), 1).data[0] >= 254);
    CHECK(bytes_of(load(dds, AS(COLOR_PREMULTIPLIED)), 1).data[0] >= 254); // it stays straight
    CHECK(fabs(bytes_of(load(png, AS(COLOR_AND_DATA)), 1).data[0] - 187.5) < 1);
    CHECK(fabs(bytes_of(load(png, AS(DATA)), 1).data[0] - 127.5) < 1);
    put_little(dds.data + 144, 2, 4); // premultiplied already
    CHECK(fabs(bytes_of(load(dds, AS(COLOR)), 1).data[0] - 187.5) < 1);
}

TEST(premultiplying_is_done_on_what_a_sampler_returns) {
    blob png = make_png((png_spec){1, 1, 4, .pixels = (uint8_t[]){255, 255, 255, 128}});
    wtex_load_desc desc = AS(COLOR_PREMULTIPLIED);
    loaded result = load(png, desc);
    CHECK(result.info.premultiplied_alpha);
    expect_mip(result, 0, TEXT("\xBC\xBC\xBC\x80"));
    desc.format = WTEX_FORMAT_RGBA8_UNORM;
    expect_mip(load(png, desc), 0, TEXT("\x80\x80\x80\x80"));
    desc.format = WTEX_FORMAT_RGBA32_FLOAT;
    CHECK(fabs(floats_of(load(png, desc), 0)[0] - 128 / 255.0) < 1e-5);
}

TEST(data_is_stored_untouched_whatever_the_file_says_of_colour) {
    blob pixels = random_blob((size_t)TEST_PIXELS * 4);
    pixels.data[3] = 0;
    const blob tags[] = {make_gama(100000), make_iccp(make_rgb_profile(&p3_space, 0)),
                         make_cicp(9, 16)};
    for (size_t i = 0; i < COUNT_OF(tags) * 2; i++) {
        blob png =
            make_png((png_spec){.channels = 4, .pixels = pixels.data, .chunks = tags[i / 2]});
        loaded result = load(png, i % 2 ? AS(NORMALS) : AS(DATA));
        CHECK_EQ(result.desc.format, WTEX_FORMAT_RGBA8_UNORM);
        expect_mip(result, 0, pixels);
    }
    expect_mip(load(make_png((png_spec){.channels = 4, .pixels = pixels.data}), AS(COLOR_AND_DATA)),
               0, pixels);
}

// A ridge whose sides lean by 45 degrees. Their plain mean is 0.71 long.
TEST(normals_keep_their_direction_and_length_in_the_mips) {
    const uint8_t ridge[] = {218, 128, 218, 37, 128, 218};
    loaded result =
        load(make_png((png_spec){2, 1, .pixels = ridge, .chunks = make_gama(45455)}), AS(NORMALS));
    const uint8_t *mean = bytes_of(result, 1).data;
    CHECK(fabs(mean[0] - 127.5) < 1 && fabs(mean[1] - 128.0) <= 1 && mean[2] == 255);
    blob dds = make_dds((dds_spec){2, 1, .texels = TEXT("\x5A\0\x5A\0\xA6\0\x5A\0"), .dxgi = 31});
    expect_mip(load(dds, AS(NORMALS)), 1, TEXT("\0\0\x7F\0"));
}

static blob make_every_code(unsigned channels) {
    uint16_t *codes = test_alloc((size_t)65536 * channels * sizeof *codes);
    for (size_t i = 0; i < (size_t)65536 * channels; i++)
        codes[i] = (uint16_t)(i / channels);
    return make_png((png_spec){256, 256, channels, 16, codes});
}

// With and without the feature that 16-bit unorm formats need.
TEST_LOOP(sixteen_bit_data_keeps_every_code, 4) {
    wtex_device *device = _i & 1 ? plain_device() : test_device();
    size_t channels = _i & 2 ? 4 : 1;
    loaded result = load_on(device, make_every_code(_i & 2 ? 3 : 1), AS(DATA));
    float *got = test_alloc(65536 * channels * sizeof *got);
    CHECK_EQ(wtex_format_block(result.desc.format, WTEX_ASPECT_ALL).channels, channels);
    EXPECT_OK(wtex_texture_read_floats(result.texture, got, 65536 * channels));
    for (size_t i = 0; i < 65536; i++)
        CHECK_EQ(lrintf(got[i * channels] * 65535), i);
}

TEST(sixteen_bit_colour_keeps_every_code_as_linear_light) {
    if (!(wtex_device_adapter(test_device()).features & WTEX_FEATURE_FLOAT32_FILTERABLE))
        test_skip("the adapter cannot filter 32-bit floats");
    const float *got = floats_of(load(make_every_code(1), AS(COLOR)), 0);
    for (uint32_t i = 1; i < 65535; i++) {
        float light = got[(size_t)i * 4 + 1];
        CHECK(light > to_linear((i - 0.5) / 65535) && light < to_linear((i + 0.5) / 65535));
    }
}

TEST(a_wide_gamut_is_not_clipped) {
    blob png = make_png((png_spec){1, 1, .pixels = (uint8_t[]){255, 0, 0},
                                   .chunks = make_iccp(make_rgb_profile(&p3_space, 0))});
    loaded result = load(png, AS(COLOR));
    CHECK_EQ(result.desc.format, WTEX_FORMAT_RGBA16_FLOAT);
    const float *red = floats_of(result, 0);
    CHECK(fabs(red[0] - 1.2249) < 0.002 && fabs(red[1] + 0.0421) < 0.002 &&
          fabs(red[2] + 0.0196) < 0.002);
}

TEST(pq_keeps_its_range) {
    blob png = make_png(
        (png_spec){1, 1, 3, 16, (uint16_t[]){65535, 65535, 65535}, .chunks = make_cicp(9, 16)});
    CHECK(fabs(floats_of(load(png, AS(COLOR)), 0)[1] - 10000 / 203.0) < 0.1);
}

TEST(radiance_keeps_light_above_white) {
    if (!WTEX_HAS_STB)
        test_skip("the build has no Radiance codec");
    blob hdr = TEXT("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x8B");
    for (int i = 0; i < 2; i++) {
        const float *light = floats_of(load(hdr, i ? AS(DATA) : AS(COLOR)), 0);
        CHECK(fabs(light[0] / 1024.0 - 1) < 0.02 && fabs(light[2] / 256.0 - 1) < 0.02);
    }
}

// Two pixels, as planes.
static blob make_float_exr(const float abgr[8]) {
#define CHANNEL(name) name "\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0"
#define WINDOW(name) name "Window\0box2i\0\x10\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0"
    blob file =
        TEXT("v/1\1\2\0\0\0channels\0chlist\0\x49\0\0\0" CHANNEL("A") CHANNEL("B") CHANNEL("G")
                 CHANNEL("R") "\0compression\0compression\0\1\0\0\0\0" WINDOW("data")
                     WINDOW("display") "lineOrder\0lineOrder\0\1\0\0\0\0"
                                       "pixelAspectRatio\0float\0\4\0\0\0\0\0\x80\x3F"
                                       "screenWindowCenter\0v2f\0\x08\0\0\0\0\0\0\0\0\0\0\0"
                                       "screenWindowWidth\0float\0\4\0\0\0\0\0\x80\x3F\0");
    const uint32_t offset_and_row[4] = {(uint32_t)file.size + 8, 0, 0, 32};
    file = blob_join(file, blob_of(offset_and_row, sizeof offset_and_row));
    return blob_join(file, blob_of(abgr, 32));
}

// A light of 4 at half coverage, which OpenEXR stores as 2, and a clear pixel.
static blob make_premultiplied_exr(void) {
    return make_float_exr((float[]){0.5F, 0, 2, 0, 2, 0, 2, 0});
}

// A ridge and a flat map, signed and biased, in an image file and in two kinds of container.
TEST_LOOP(float_normals_may_be_signed_or_biased, 12) {
    const float scale = _i & 1 ? 0.5F : 1, zero = 1 - scale, lean = _i & 2 ? 0.6F * scale : 0;
    const float left = zero - lean, right = zero + lean, z = _i & 2 ? zero + 0.8F * scale : 1;
    const blob rgba = blob_of((float[]){left, zero, z, 1, right, zero, z, 1}, 32);
    const blob rg = blob_of((float[]){left, zero, right, zero}, 16);
    const blob files[] = {make_float_exr((float[]){1, 1, z, z, zero, zero, left, right}),
                          make_dds((dds_spec){2, 1, .texels = rgba, .dxgi = 2}),
                          make_dds((dds_spec){2, 1, .texels = rg, .dxgi = 16})};
    if (_i < 4 && !WTEX_HAS_EXR)
        test_skip("the build has no OpenEXR codec");
    const float *mean = floats_of(load(files[_i / 4], AS(NORMALS)), 1);
    CHECK(fabsf(mean[0] - zero) < 1e-3F && fabsf(mean[1] - zero) < 1e-3F);
    CHECK(_i >= 8 || fabsf(mean[2] - 1) < 1e-3F);
}

TEST(a_premultiplied_file_is_right_as_each_content) {
    if (!WTEX_HAS_EXR)
        test_skip("the build has no OpenEXR codec");
    static const float reds[][2] = {{4, 4}, {2, 0}, {2, 0}, {2, 0}};
    for (int content = 0; content <= WTEX_CONTENT_DATA; content++) {
        test_context("content %d", content);
        loaded result =
            load(make_premultiplied_exr(), (wtex_load_desc){.content = (wtex_content)content});
        const float *got = floats_of(result, 0);
        CHECK(fabsf(got[0] - reds[content][0]) < 1e-4F && fabsf(got[4] - reds[content][1]) < 1e-4F);
        CHECK(got[3] == 0.5F && got[7] == 0);
        CHECK_EQ(result.info.premultiplied_alpha, content == 1 || content == 2);
    }
}

TEST_LOOP(an_array_is_premultiplied_only_if_each_file_is, 4) {
    if (!WTEX_HAS_EXR)
        test_skip("the build has no OpenEXR codec");
    const blob kinds[] = {make_png((png_spec){2, 1, 4, .pixels = test_alloc(8)}),
                          make_premultiplied_exr()};
    const blob first = kinds[_i & 1], second = kinds[_i >> 1];
    const wtex_file files[] = {{NULL, first.data, first.size}, {NULL, second.data, second.size}};
    const wtex_load_desc desc = {.files = files, 2, WTEX_CONTENT_COLOR_AND_DATA};
    CHECK_EQ(load((blob){0}, desc).info.premultiplied_alpha, _i == 3);
}

TEST(six_files_make_a_cube_as_deep_as_its_deepest_face) {
    wtex_file files[6];
    for (uint16_t i = 0; i < 6; i++) {
        const uint16_t deep[4] = {1000, 1000, 1002, 1002};
        const uint8_t code = (uint8_t)(i * 51), plain[4] = {code, code, code, code};
        blob png = i == 4 ? make_png((png_spec){2, 2, 1, 16, deep})
                          : make_png((png_spec){2, 2, 1, 8, plain});
        files[i] = (wtex_file){NULL, png.data, png.size};
    }
    loaded cube = load((blob){0}, (wtex_load_desc){.files = files, 6, WTEX_CONTENT_DATA});
    CHECK_EQ(cube.info.view_dimension, WTEX_VIEW_DIMENSION_2D_ARRAY);
    test_view(cube.texture, &(wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_CUBE});
    const float *means = floats_of(cube, 1);
    for (int i = 0; i < 6; i++)
        CHECK_EQ(lrintf(means[i] * 65535), i == 4 ? 1001 : i * 51 * 257);
}
