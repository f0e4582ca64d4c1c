// From a file, through the copy, into a texture.
#include "image/decode.h"

#include <math.h>

static rgba clipped(rgba color) {
    for (int c = 0; c < 4; c++)
        color.v[c] = fmin(fmax(color.v[c], 0), 1);
    return color;
}

// A file whose colours are of `space` has them in each format and colour space.
static void expect_copies(blob file, const rgb_space *space) {
    const wtex_pixels *image = decode(file), *stored = decode_with(file, unconverted);
    const wtex_format formats[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA16_FLOAT};
    for (int i = 0; i < 4; i++) {
        bool is_float = i & 1, p3 = i & 2;
        test_context("%s in %s", is_float ? "rgba16float" : "rgba8unorm", p3 ? "P3" : "sRGB");
        wtex_pixels got = copy_and_read(image, formats[is_float],
                                        p3 ? WTEX_COLOR_SPACE_DISPLAY_P3 : WTEX_COLOR_SPACE_SRGB);
        // Half floats hold light to a thousandth of white. A change of primaries carries that error
        // from the bright channels into a dark one, where the curve is 13 times as steep.
        double steps = p3 && image->type == WTEX_CHANNEL_FLOAT16 ? 3 : 1;
        for (size_t k = 0; k < TEST_PIXELS; k++) {
            rgba want = model_convert(model_pixel(stored, k), space, p3 ? &p3_space : &srgb_space);
            expect_near(model_pixel(&got, k), is_float ? want : clipped(want), steps / 255, k);
        }
    }
}

TEST_LOOP(srgb_files_reach_every_destination, 8) {
    expect_copies(make_png((png_spec){.channels = 1 + (unsigned)_i % 4, _i & 4 ? 16 : 8}),
                  &srgb_space);
}

TEST_LOOP(wide_files_keep_their_gamut, 3) {
    const rgb_space *spaces[] = {&p3_space, &adobe_space, &bt2020_space}, *space = spaces[_i];
    blob profile = make_rgb_profile(space, 0);
    expect_copies(make_jpeg((jpeg_spec){.profile = profile}), space);
    expect_copies(make_webp((webp_spec){.profile = profile}), space);
    expect_copies(make_png((png_spec){.channels = 4, 16, .chunks = make_iccp(profile)}), space);
}

TEST(sixteen_bits_give_floats_every_code_and_bytes_the_high_one) {
    uint16_t *codes = test_alloc(65536 * sizeof *codes);
    for (size_t i = 0; i < 65536; i++)
        codes[i] = (uint16_t)i;
    const wtex_pixels *image = decode(make_png((png_spec){128, 128, 4, 16, codes}));
    const float *floats = copy_and_read(image, WTEX_FORMAT_RGBA32_FLOAT, 0).data;
    const uint8_t *bytes = copy_and_read(image, WTEX_FORMAT_RGBA8_UNORM, 0).data;
    for (size_t i = 0; i < 65536; i++) {
        CHECK_EQ(lrintf(floats[i] * 65535), i);
        CHECK_EQ(bytes[i], i >> 8);
    }
}

TEST(a_pq_file_keeps_its_light_in_floats_and_is_tone_mapped_in_bytes) {
    const uint16_t codes[] = {38055, 49271}; // 203 and 1,000 nits
    const wtex_pixels *image =
        decode(make_png((png_spec){2, 1, 1, 16, codes, .chunks = make_cicp(9, 16)}));
    wtex_pixels light =
        copy_and_read(image, WTEX_FORMAT_RGBA32_FLOAT, WTEX_COLOR_SPACE_SRGB_LINEAR);
    expect_near(model_pixel(&light, 0), (rgba){{1, 1, 1, 1}}, 0.002, 0);
    expect_near(model_pixel(&light, 1), (rgba){{4.926, 4.926, 4.926, 1}}, 0.01, 1);
    const uint8_t *bytes = copy_and_read(image, WTEX_FORMAT_RGBA8_UNORM, 0).data;
    CHECK(bytes[0] > 200 && bytes[0] < 250 && bytes[4] == 255);
}

TEST(a_linear_file_is_encoded_for_srgb_and_exact_as_light) {
#if WTEX_HAS_STB
    const wtex_pixels *image = decode(TEXT("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"
                                           "\x80\x40\0\x80\x80\x40\0\x95"));
    CHECK_BYTES(copy_and_read(image, WTEX_FORMAT_RGBA8_UNORM, 0).data, "\xBC\x89\0\xFF", 4);
    wtex_pixels light =
        copy_and_read(image, WTEX_FORMAT_RGBA32_FLOAT, WTEX_COLOR_SPACE_SRGB_LINEAR);
    expect_near(model_pixel(&light, 1), (rgba){{1 << 20, 1 << 19, 0, 1}}, 0, 1);
#else
    test_skip("this build has no stb_image");
#endif
}
