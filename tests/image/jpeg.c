// JPEG's codings and colour models, and the oddities of real files.
#include "image/decode.h"

#include <math.h>

TEST_LOOP(every_coding_equals_libjpeg, 9) {
    const jpeg_spec specs[] = {
        {0},
        {.subsampled = true},
        {.subsampled = true, .progressive = true},
        {.restarts = true},
        {.arithmetic = true},
        {.scan_per_channel = true},
        {.untransformed = true},
        {.channels = 1},
        {.channels = 1, .progressive = true},
    };
    blob file = make_jpeg(specs[_i]);
    expect_stored(decode(file), reference_jpeg(file), specs[_i].channels ? 1 : 3, 8);
}

static const rgb_space press = {{{0.62, 0.34}, {0.2, 0.66}, {0.16, 0.09}}, 1.8};

// Adobe's YCCK, Adobe's CMYK and plain CMYK, each without a profile and with one.
TEST_LOOP(cmyk_shows_its_inks, 6) {
    bool inverted = _i % 3 != 2, profiled = _i >= 3;
    jpeg_spec spec = {.channels = 4, .untransformed = _i % 3 != 0, .no_adobe_marker = !inverted};
    if (profiled)
        spec.profile = make_cmyk_profile(&press);
    blob file = make_jpeg(spec);

    const uint8_t *stored = reference_jpeg(file);
    const wtex_pixels *got = decode(file);
    CHECK_EQ(got->channels, WTEX_CHANNELS_RGB);
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        double paper[4];
        for (size_t c = 0; c < 4; c++)
            paper[c] = inverted ? stored[i * 4 + c] / 255.0 : 1 - stored[i * 4 + c] / 255.0;
        rgba want = {{paper[0] * paper[3], paper[1] * paper[3], paper[2] * paper[3], 1}};
        if (profiled) {
            for (size_t c = 0; c < 3; c++)
                want.v[c] = pow((pow(paper[c], 1.8) + pow(paper[3], 1.8)) / 2, 1 / 1.8);
            want = model_convert(want, &press, &srgb_space);
        }
        expect_near(model_pixel_in(got, i, &srgb_space), want, 1 / 255.0, i);
    }
}

// Past about a million pixels the profile is resampled. Flat blocks keep the file small.
TEST_LOOP(a_large_cmyk_image_matches_a_small_one, 2) {
    const size_t blocks = 138, side = blocks * 8;
    const uint32_t *inks = (const uint32_t *)test_random_bytes(blocks * blocks * 4);
    uint32_t *pixels = test_alloc(side * side * 4);
    for (size_t i = 0; i < side * side; i++)
        pixels[i] = inks[i / side / 8 * blocks + i % side / 8];
    jpeg_spec spec = {(uint32_t)side,
                      (uint32_t)side,
                      4,
                      (const uint8_t *)pixels,
                      .untransformed = true,
                      .no_adobe_marker = _i,
                      .profile = make_cmyk_profile(&press)};
    const wtex_pixels *large = decode(make_jpeg(spec));
    spec.height = 64;
    const wtex_pixels *small = decode(make_jpeg(spec));
    for (size_t i = 0; i < side * spec.height; i += 8) {
        rgba got = model_pixel(large, i), want = model_pixel(small, i);
        expect_near(got, want, 2 / 255.0, i);
    }
}

TEST(cmyk_ignores_an_rgb_profile_and_can_ignore_its_own) {
    jpeg_spec spec = {.channels = 4, .pixels = test_random_bytes((size_t)TEST_PIXELS * 4)};
    const wtex_pixels *want = decode(make_jpeg(spec));
    spec.profile = make_rgb_profile(&adobe_space, 0);
    expect_same(decode(make_jpeg(spec)), want);
    spec.profile = make_cmyk_profile(&adobe_space);
    expect_same(decode_with(make_jpeg(spec), unconverted), want);
}

TEST_LOOP(harmless_oddities_are_passed_over, 2) {
    blob file = make_jpeg((jpeg_spec){.progressive = _i});
    const wtex_pixels *want = decode(file);
    size_t tables = blob_find(file, TEXT("\xFF\xDB"));
    expect_same(decode(blob_join(file, make_jpeg((jpeg_spec){8, 8}))), want); // a gain map
    expect_same(decode(blob_insert(file, tables, TEXT("stray"))), want);
    expect_same(decode(blob_insert(file, file.size - 2, blob_repeat(TEXT("\0"), 40))), want);
    blob jfif_9 = blob_of(file.data, file.size);
    jfif_9.data[11] = 9;
    expect_same(decode(jfif_9), want);
}

TEST(a_flood_of_markers_is_passed_over) {
    blob file = make_jpeg((jpeg_spec){.exif = make_exif(6, true)});
    blob flood = blob_repeat(TEXT("\xFF\xE1\0\3?"), 500000);
    size_t tables = blob_find(file, TEXT("\xFF\xDB"));
    expect_same(decode(blob_insert(file, tables, flood)), decode(file));
}

TEST(damage_is_named) {
    blob file = make_jpeg((jpeg_spec){0});
    expect_refused(blob_join((blob){file.data, file.size / 2}, TEXT("\xFF\xD9")),
                   "corrupt JPEG: Corrupt JPEG data: premature end of data segment");
    file.data[blob_find(file, TEXT("\xFF\xC4")) + 5] = 0xFF;
    expect_refused(file, "corrupt JPEG: Bogus Huffman table");

    file = make_jpeg((jpeg_spec){.restarts = true});
    file.data[blob_find_last(file, TEXT("\xFF\xD1")) + 1] = 0xD5;
    expect_refused(file, "instead of RST1");
}

TEST(unsupported_kinds_are_named) {
    expect_refused(make_jpeg((jpeg_spec){.channels = 2}), "it has 2 components");
    blob file = make_jpeg((jpeg_spec){0});
    size_t frame = blob_find(file, TEXT("\xFF\xC0"));
    file.data[frame + 4] = 12;
    expect_refused(file, "unsupported kind of JPEG");
    file.data[frame + 4] = 8;
    file.data[frame + 1] = 0xC5; // hierarchical
    expect_refused(file, "unsupported kind of JPEG");
}
