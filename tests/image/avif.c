// AVIF's depths, alpha, orientation and colour. The files are lossless.
#include "image/meter.h"

#include <avif/avif.h>
#include <math.h>
#include <string.h>

static void destroy_image(void *image) {
    avifImageDestroy(image);
}

// Random full-range planes of green, blue and red, in sRGB.
static avifImage *random_image(uint32_t depth, bool alpha) {
    avifImage *image = avifImageCreate(TEST_WIDTH, TEST_HEIGHT, depth, AVIF_PIXEL_FORMAT_YUV444);
    test_defer(destroy_image, image);
    image->matrixCoefficients = AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    CHECK_EQ(avifImageAllocatePlanes(image, alpha ? AVIF_PLANES_ALL : AVIF_PLANES_YUV),
             AVIF_RESULT_OK);
    for (size_t p = 0; p < 3U + alpha; p++) {
        size_t size = (size_t)image->yuvRowBytes[0] * TEST_HEIGHT;
        uint8_t *plane = p < 3 ? image->yuvPlanes[p] : image->alphaPlane;
        memcpy(plane, test_random_bytes(size), size);
        for (size_t i = 1; depth > 8 && i < size; i += 2)
            plane[i] &= (uint8_t)((1U << (depth - 8)) - 1);
    }
    return image;
}

// From 0 to 1. Plane 3 is alpha.
static double sample_of(const avifImage *image, size_t p, size_t i) {
    const uint8_t *plane = p < 3 ? image->yuvPlanes[p] : image->alphaPlane;
    if (!plane)
        return 1;
    return (image->depth > 8 ? plane[2 * i] | plane[2 * i + 1] << 8 : plane[i]) /
           (ldexp(1, (int)image->depth) - 1);
}

static blob make_avif(const avifImage *image) {
    avifEncoder *encoder = avifEncoderCreate();
    encoder->codecChoice = AVIF_CODEC_CHOICE_AOM;
    encoder->speed = AVIF_SPEED_FASTEST;
#if AVIF_VERSION_MAJOR >= 1
    encoder->quality = encoder->qualityAlpha = AVIF_QUALITY_LOSSLESS;
#endif
    avifRWData written = AVIF_DATA_EMPTY;
    avifResult result = avifEncoderWrite(encoder, image, &written);
    avifEncoderDestroy(encoder);
    CHECK_EQ(result, AVIF_RESULT_OK);
    blob file = blob_of(written.data, written.size);
    avifRWDataFree(&written);
    return file;
}

blob make_avif_sample(void) {
    avifImage *image = random_image(8, true);
    image->width = image->height = 8;
    return make_avif(image);
}

TEST_LOOP(every_depth_keeps_its_precision, 6) {
    const avifImage *image = random_image(8 + 2 * ((uint32_t)_i % 3), _i >= 3);
    const wtex_pixels *got = decode(make_avif(image));
    CHECK_EQ(got->type, _i % 3 ? WTEX_CHANNEL_UNORM16 : WTEX_CHANNEL_UNORM8);
    CHECK_EQ(got->channels, _i >= 3 ? WTEX_CHANNELS_RGBA : WTEX_CHANNELS_RGB);
    CHECK(!got->high_byte);
    for (size_t i = 0; i < TEST_PIXELS; i++)
        expect_near(model_pixel(got, i),
                    (rgba){{sample_of(image, 2, i), sample_of(image, 0, i), sample_of(image, 1, i),
                            sample_of(image, 3, i)}},
                    1.0 / 65535, i);
}

TEST(the_matrix_and_the_range_are_applied) {
    avifImage *image = random_image(10, false);
    image->matrixCoefficients = AVIF_MATRIX_COEFFICIENTS_BT709;
    image->yuvRange = AVIF_RANGE_LIMITED;
    const wtex_pixels *got = decode(make_avif(image));
    for (size_t i = 0; i < TEST_PIXELS; i++) {
        double y = (sample_of(image, 0, i) * 1023 - 64) / 876;
        double u = (sample_of(image, 1, i) * 1023 - 512) / 896;
        double v = (sample_of(image, 2, i) * 1023 - 512) / 896;
        rgba want = {{y + 1.5748 * v, y - 0.187324 * u - 0.468124 * v, y + 1.8556 * u, 1}};
        for (size_t c = 0; c < 3; c++)
            want.v[c] = fmin(fmax(want.v[c], 0), 1);
        expect_near(model_pixel(got, i), want, 3.0 / 65535, i);
    }
}

TEST(premultiplied_alpha_is_made_straight) {
    avifImage *image = random_image(8, true);
    image->alphaPremultiplied = AVIF_TRUE;
    memset(image->alphaPlane, 51, TEST_PIXELS);
    memset(image->yuvPlanes[0], 20, TEST_PIXELS);
    CHECK_BYTES((const uint8_t *)decode(make_avif(image))->data + 1, "\x64", 1);
}

TEST_LOOP(the_image_is_turned_and_then_mirrored, 3) {
    avifImage *image = random_image(8, false);
    image->transformFlags = AVIF_TRANSFORM_IROT | (_i ? AVIF_TRANSFORM_IMIR : 0);
    memset(&image->imir, _i == 2, sizeof image->imir); // versions differ in its field's name
    for (uint8_t turns = 0; turns < 4; turns++) {
        image->irot.angle = turns;
        blob file = make_avif(image);
        const wtex_pixels *got = decode(file);
        const wtex_pixels *stored =
            decode_with(file, (wtex_image_options){WTEX_IMAGE_ORIENTATION_NONE});
        CHECK_EQ(stored->width, TEST_WIDTH);
        CHECK_EQ(got->width, turns % 2 ? TEST_HEIGHT : TEST_WIDTH);
        for (size_t i = 0; i < TEST_PIXELS; i++) {
            size_t x = i % TEST_WIDTH, y = i / TEST_WIDTH;
            for (size_t turn = 0; turn < turns; turn++) { // the right edge becomes the top
                size_t from_right = (turn % 2 ? TEST_HEIGHT - 1U : TEST_WIDTH - 1U) - x;
                x = y;
                y = from_right;
            }
            x = _i == 2 ? got->width - 1 - x : x;
            y = _i == 1 ? got->height - 1 - y : y;
            expect_near(model_pixel(got, y * got->width + x), model_pixel(stored, i), 0, i);
        }
    }
}

TEST_LOOP(a_crop_counts_if_it_keeps_the_top_left_corner, 2) {
    avifImage *image = random_image(8, false);
    const wtex_pixels *whole = decode(make_avif(image));
    image->transformFlags = AVIF_TRANSFORM_CLAP; // 11x7, about the centre or 5 left and 30 up
    image->clap = (avifCleanApertureBox){11, 1, 7, 1, _i ? 0 : 0U - 5, 1, _i ? 0 : 0U - 30, 1};
    const wtex_pixels *got = decode(make_avif(image));
    CHECK_EQ(got->width, _i ? TEST_WIDTH : 11);
    CHECK_EQ(got->height, _i ? TEST_HEIGHT : 7);
    for (size_t i = 0; i < (size_t)got->width * got->height; i++)
        expect_near(model_pixel(got, i),
                    model_pixel(whole, i / got->width * TEST_WIDTH + i % got->width), 0, i);
}

TEST(code_points_and_profiles_are_applied) {
    avifImage *image = random_image(10, true);
    image->colorPrimaries = AVIF_COLOR_PRIMARIES_SMPTE432;
    CHECK_EQ(decode(make_avif(image))->color_space, WTEX_COLOR_SPACE_DISPLAY_P3);

    image->colorPrimaries = AVIF_COLOR_PRIMARIES_BT2020;
    image->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_BT2020_10BIT;
    const wtex_pixels *stored = decode_with(make_avif(image), unconverted);
    expect_colors(decode(make_avif(image)), stored, &bt2020_space, 0.004);

    image->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_HLG;
    expect_hdr(make_avif(image), WTEX_PRIMARIES_BT2020, WTEX_TRANSFER_HLG, 0);

    blob profile = make_rgb_profile(&adobe_space, 0);
    (void)avifImageSetProfileICC(image, profile.data, profile.size);
    expect_colors(decode(make_avif(image)), stored, &adobe_space, 0.004);
}

TEST(avif_need_not_be_the_main_brand) {
    blob file = make_avif_sample();
    const wtex_pixels *want = decode(file);
    memcpy(file.data + 8, "mif1", 4);
    expect_same(decode(file), want);
}

static blob claiming(blob file, uint32_t width, uint32_t height) {
    uint8_t *sides = file.data + blob_find(file, TEXT("ispe")) + 8;
    put_big(sides, width, 4);
    put_big(sides + 4, height, 4);
    return file;
}

TEST(a_size_must_be_that_of_the_frame_within) {
    blob file = make_avif(random_image(8, false));
    expect_failure(try_decode(claiming(file, 20000, 20000), NULL), WTEX_RANGE_ERROR, "20000x20000");
    expect_cheap_refusal(claiming(file, 16384, 16384), "size that its header claims");
}

TEST(damage_is_named) {
    blob file = make_avif_sample();
    size_t data = blob_find(file, TEXT("mdat")) + 4;
    memset(file.data + data, 0xFF, file.size - data);
    wtex_pixels pixels;
    wtex_error error; // not through decode.h, since an old libavif lets its AV1 decoder print
    CHECK_EQ(wtex_image_decode(file.data, file.size, NULL, &pixels, &error), WTEX_OPERATION_ERROR);
    CHECK(strstr(error.message, "is a corrupt AVIF"));
    file.data[blob_find(file, TEXT("pict"))] = '?';
    expect_refused(file, "corrupt AVIF: Box[hdlr]");
}
