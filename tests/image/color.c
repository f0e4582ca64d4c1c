// ICC profiles and PNG's colour chunks, against the float64 model.
#include "image/decode.h"

#include <string.h>

// A third of an 8-bit step for halves. For floats, what a profile's 16 fractional bits allow.
#define HALF_TOLERANCE (0.33 / 255)
#define FLOAT_TOLERANCE 6e-4

static rgb_space with_gamma(rgb_space space, double gamma) {
    space.gamma = gamma;
    return space;
}

// The file's stored values are colours of `space`.
static const wtex_pixels *expect_space(blob file, rgb_space space) {
    const wtex_pixels *got = decode(file), *stored = decode_with(file, unconverted);
    CHECK_EQ(stored->color_space, WTEX_COLOR_SPACE_SRGB);
    CHECK_EQ(got->channels, stored->channels);
    expect_colors(got, stored, &space,
                  stored->type == WTEX_CHANNEL_UNORM16 ? FLOAT_TOLERANCE : HALF_TOLERANCE);
    return got;
}

// The file keeps its stored values, as colours of `space`.
static void expect_tagged(blob file, wtex_color_space space) {
    wtex_pixels want = *decode_with(file, unconverted);
    want.color_space = space;
    expect_same(decode(file), &want);
}

static blob png_with(blob chunks) {
    return make_png((png_spec){.chunks = chunks});
}

enum {
    CARRIERS = 5
};
static blob carrying(int carrier, blob profile) {
    switch (carrier) {
    case 0:
        return png_with(make_iccp(profile));
    case 1:
        return make_png((png_spec){.channels = 4, 16, .chunks = make_iccp(profile)});
    case 2:
        return make_jpeg((jpeg_spec){.profile = profile});
    case 3:
        return make_webp((webp_spec){.profile = profile});
    default:
        return make_png((png_spec){9, 7, 4, .chunks = make_iccp(profile)}); // too few for tables
    }
}

TEST_LOOP(srgb_and_display_p3_need_no_conversion, CARRIERS) {
    const unsigned points[] = {0, 1024, 64};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        expect_tagged(carrying(_i, make_rgb_profile(&srgb_space, points[i])),
                      WTEX_COLOR_SPACE_SRGB);
        expect_tagged(carrying(_i, make_rgb_profile(&p3_space, points[i])),
                      WTEX_COLOR_SPACE_DISPLAY_P3);
    }
}

TEST_LOOP(other_profiles_are_converted_without_clipping, CARRIERS) {
    const rgb_space spaces[] = {adobe_space, bt2020_space, with_gamma(srgb_space, 2.2),
                                with_gamma(p3_space, 2.6), with_gamma(bt2020_space, 0)};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        test_context("space %zu", i);
        expect_space(carrying(_i, make_rgb_profile(&spaces[i], 0)), spaces[i]);
    }
}

TEST(a_table_profile_is_converted) {
    blob file = png_with(make_iccp(make_rgb_table_profile(&adobe_space)));
    expect_colors(decode(file), decode_with(file, unconverted), &adobe_space, 1 / 255.0);
}

TEST(as_in_a_browser_the_class_and_a_float_pipeline_are_passed_over) {
    blob profile = make_rgb_profile(&adobe_space, 0);
    memcpy(profile.data + blob_find(profile, TEXT("cprt")), "D2B0", 4);
    memcpy(profile.data + 12, "nmcl", 4);
    expect_space(png_with(make_iccp(profile)), adobe_space);
}

TEST(a_profile_may_span_jpeg_markers) {
    blob profile = make_rgb_profile(&adobe_space, 0);
    profile = blob_join(profile, blob_repeat(TEXT("\0"), 150000));
    put_big(profile.data, (uint32_t)profile.size, 4);
    expect_space(make_jpeg((jpeg_spec){.profile = profile}), adobe_space);
}

TEST(every_16_bit_code_stays_distinct) {
    enum {
        SIDE = 512 // enough pixels for tables
    };
    uint16_t(*ramp)[3] = test_alloc(sizeof *ramp * SIDE * SIDE);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        for (uint32_t c = 0; c < 3; c++)
            ramp[i][c] = (uint16_t)(i < 65536 ? i : i * (2 * c + 3));
    blob iccp = make_iccp(make_rgb_profile(&adobe_space, 0));
    const wtex_pixels *got =
        expect_space(make_png((png_spec){SIDE, SIDE, 3, 16, ramp, .chunks = iccp}), adobe_space);
    for (size_t i = 1; i < 65536; i++)
        CHECK_MSG(model_pixel(got, i).v[1] > model_pixel(got, i - 1).v[1], "code %zu is lost", i);
}

TEST_LOOP(grey_takes_a_grey_or_an_rgb_profile, 2) {
    const rgb_space space = with_gamma(adobe_space, 1.8);
    blob profile = _i ? make_rgb_profile(&space, 0) : make_grey_profile(1.8);
    expect_space(make_jpeg((jpeg_spec){.channels = 1, .profile = profile}), space);
    expect_space(make_png((png_spec){.channels = 2, .chunks = make_iccp(profile)}), space);
    expect_space(make_png((png_spec){.channels = 2, 16, .chunks = make_iccp(profile)}), space);
    expect_tagged(make_jpeg((jpeg_spec){.channels = 1, .profile = make_grey_profile(0)}),
                  WTEX_COLOR_SPACE_SRGB);
}

TEST_LOOP(a_bad_or_mismatched_profile_is_ignored, CARRIERS) {
    blob good = make_rgb_profile(&adobe_space, 0), no_red = blob_of(good.data, good.size);
    memset(no_red.data + blob_find(no_red, TEXT("rXYZ")), '?', 4);
    blob vast = make_rgb_table_profile(&adobe_space);
    memset(vast.data + blob_find(vast, TEXT("\2\2\2\0\0")), 255, 3); // the sides of its table
    const blob profiles[] = {TEXT("not a profile"), vast,
                             {good.data, 200},      no_red,
                             make_grey_profile(1),  make_cmyk_profile(&adobe_space)};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        test_context("profile %zu", i);
        expect_tagged(carrying(_i, profiles[i]), WTEX_COLOR_SPACE_SRGB);
    }
}

TEST(png_gamma_counts_unless_it_is_near_2_2) {
    const uint32_t neutral[] = {45455, 43200, 47700, 0}, other[] = {100000, 43100, 47800, 55556};
    for (size_t i = 0; i < COUNT_OF(other); i++) {
        expect_tagged(png_with(make_gama(neutral[i])), WTEX_COLOR_SPACE_SRGB);
        expect_space(png_with(make_gama(other[i])), with_gamma(srgb_space, 1e5 / other[i]));
    }
}

TEST(png_primaries_count_only_with_gamma) {
    blob chrm = make_chrm(&adobe_space), gama = make_gama(45455);
    expect_tagged(png_with(chrm), WTEX_COLOR_SPACE_SRGB);
    expect_space(png_with(blob_join(chrm, gama)), with_gamma(adobe_space, 1e5 / 45455));
    expect_space(png_with(blob_join(make_chrm(&srgb_space), gama)),
                 with_gamma(srgb_space, 1e5 / 45455));
    expect_tagged(png_with(blob_join(make_chrm(&(rgb_space){0}), gama)), WTEX_COLOR_SPACE_SRGB);
}

TEST(png_code_points_name_a_space) {
    expect_tagged(png_with(make_cicp(1, 13)), WTEX_COLOR_SPACE_SRGB);
    expect_tagged(png_with(make_cicp(12, 13)), WTEX_COLOR_SPACE_DISPLAY_P3);
    expect_space(png_with(make_cicp(9, 14)), bt2020_space);
    expect_space(png_with(make_cicp(1, 8)), with_gamma(srgb_space, 1));
}

TEST(png_chunks_rank_cicp_iccp_srgb_gama) {
    blob chunks = blob_join(make_gama(100000), make_chunk("sRGB", TEXT("\0")));
    expect_tagged(png_with(chunks), WTEX_COLOR_SPACE_SRGB);
    chunks = blob_join(chunks, make_iccp(make_rgb_profile(&adobe_space, 0)));
    expect_space(png_with(chunks), adobe_space);
    expect_tagged(png_with(blob_join(chunks, make_cicp(12, 13))), WTEX_COLOR_SPACE_DISPLAY_P3);

    // One that cannot be used gives way to the next.
    expect_space(png_with(blob_join(chunks, make_cicp(2, 2))), adobe_space);
    expect_space(png_with(blob_join(chunks, make_chunk("cICP", TEXT("\x0C\x0D\0\0")))),
                 adobe_space);
    expect_space(png_with(blob_join(make_iccp(TEXT("not a profile")), make_gama(100000))),
                 with_gamma(srgb_space, 1));
}

TEST(an_hdr_png_keeps_its_values_for_the_copy_to_convert) {
    expect_hdr(png_with(make_cicp(9, 18)), WTEX_PRIMARIES_BT2020, WTEX_TRANSFER_HLG, 0);
    expect_hdr(png_with(make_cicp(1, 16)), WTEX_PRIMARIES_BT709, WTEX_TRANSFER_PQ, 0);
    blob chunks = blob_join(make_chunk("cLLI", TEXT("\0\x5B\x8D\x80\0\0\0\0")), make_cicp(12, 16));
    expect_hdr(make_png((png_spec){.depth = 16, .chunks = chunks}), WTEX_PRIMARIES_SMPTE432,
               WTEX_TRANSFER_PQ, 600);
    expect_refused(png_with(make_chunk("cICP", TEXT("\x09\x10\0\0"))), "HDR, but not full-range");
}
