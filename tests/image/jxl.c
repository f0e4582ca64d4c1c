// JPEG XL's layouts, orientation and colour.
#include "image/meter.h"

#include <jxl/encode.h>
#include <string.h>

typedef struct jxl_spec {
    const void *pixels;
    unsigned channels;
    unsigned depth; // 8, 16, or 32 for floats
    unsigned orientation;
    uint32_t height;
    bool lossy;
    JxlPrimaries primaries;
    JxlTransferFunction curve;
    blob profile;
} jxl_spec;

#define JXL(call) CHECK_EQ(call, JXL_ENC_SUCCESS)

static void destroy_encoder(void *encoder) {
    JxlEncoderDestroy(encoder);
}

static blob make_jxl(jxl_spec spec) {
    JxlEncoder *encoder = JxlEncoderCreate(NULL);
    test_defer(destroy_encoder, encoder);
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = TEST_WIDTH;
    info.ysize = spec.height ? spec.height : TEST_HEIGHT;
    info.bits_per_sample = spec.depth;
    info.exponent_bits_per_sample = spec.depth == 32 ? 8 : 0;
    info.num_color_channels = spec.channels < 3 ? 1 : 3;
    info.num_extra_channels = spec.channels % 2 == 0;
    info.alpha_bits = info.num_extra_channels * spec.depth;
    info.orientation = spec.orientation ? spec.orientation : 1;
    info.uses_original_profile = !spec.lossy;
    info.intensity_target = spec.curve == JXL_TRANSFER_FUNCTION_PQ ? 4000 : 0;
    JXL(JxlEncoderSetBasicInfo(encoder, &info));
    JxlColorEncoding color;
    JxlColorEncodingSetToSRGB(&color, spec.channels < 3);
    color.primaries = spec.primaries ? spec.primaries : color.primaries;
    color.transfer_function = spec.curve ? spec.curve : color.transfer_function;
    JXL(spec.profile.size ? JxlEncoderSetICCProfile(encoder, spec.profile.data, spec.profile.size)
                          : JxlEncoderSetColorEncoding(encoder, &color));

    JxlEncoderFrameSettings *settings = JxlEncoderFrameSettingsCreate(encoder, NULL);
    JXL(JxlEncoderSetFrameLossless(settings, !spec.lossy));
    JXL(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 3));
    JxlPixelFormat format = {spec.channels, spec.depth == 8    ? JXL_TYPE_UINT8
                                            : spec.depth == 16 ? JXL_TYPE_UINT16
                                                               : JXL_TYPE_FLOAT};
    size_t size = (size_t)TEST_WIDTH * info.ysize * spec.channels * spec.depth / 8;
    JXL(JxlEncoderAddImageFrame(settings, &format,
                                spec.pixels ? spec.pixels : test_random_bytes(size), size));
    JxlEncoderCloseInput(encoder);
    size_t room = 2 * size + 8192;
    uint8_t *start = test_alloc(room), *end = start;
    JXL(JxlEncoderProcessOutput(encoder, &end, &room));
    return (blob){start, (size_t)(end - start)};
}

blob make_jxl_sample(void) {
    return make_jxl((jxl_spec){NULL, 4, 8, .height = 3, .lossy = true});
}

TEST_LOOP(every_layout_is_exact, 8) {
    jxl_spec spec = {test_random_bytes((size_t)TEST_PIXELS * 8), 1 + (unsigned)_i % 4,
                     _i & 4 ? 16 : 8};
    expect_stored(decode(make_jxl(spec)), spec.pixels, spec.channels, (int)spec.depth);
}

TEST(a_lossy_image_is_near_its_source) {
    uint8_t *flat = blob_repeat(TEXT("\xC0\x60\x40"), TEST_PIXELS).data;
    wtex_pixels source = model_source(flat, 3, 8);
    expect_colors(decode(make_jxl((jxl_spec){flat, 3, 8, .lossy = true})), &source, &srgb_space,
                  0.02);
}

TEST(the_orientation_is_exifs) {
    const uint8_t *pixels = test_random_bytes((size_t)TEST_PIXELS * 3);
    png_spec same = {.pixels = pixels, .chunks = make_chunk("eXIf", make_exif(7, true))};
    expect_same(decode(make_jxl((jxl_spec){pixels, 3, 8, 7})), decode(make_png(same)));
}

TEST(colour_spaces_are_applied) {
    CHECK_EQ(decode(make_jxl((jxl_spec){NULL, 3, 8, .primaries = JXL_PRIMARIES_P3}))->color_space,
             WTEX_COLOR_SPACE_DISPLAY_P3);
    blob file = make_jxl((jxl_spec){NULL, 3, 8, .profile = make_rgb_profile(&adobe_space, 0)});
    expect_colors(decode(file), decode_with(file, unconverted), &adobe_space, 0.004);
    file = make_jxl(
        (jxl_spec){NULL, 3, 16, .primaries = JXL_PRIMARIES_2100, JXL_TRANSFER_FUNCTION_PQ});
    expect_hdr(file, WTEX_PRIMARIES_BT2020, WTEX_TRANSFER_PQ, 4000);
}

TEST(linear_floats_keep_their_range) {
    float *light = test_alloc((size_t)TEST_PIXELS * 3 * sizeof *light);
    for (size_t i = 0; i < (size_t)TEST_PIXELS * 3; i++)
        light[i] = (float)i / 64;
    const wtex_pixels *got =
        decode(make_jxl((jxl_spec){light, 3, 32, .curve = JXL_TRANSFER_FUNCTION_LINEAR}));
    CHECK(got->type == WTEX_CHANNEL_FLOAT32 && got->color_space == WTEX_COLOR_SPACE_SRGB_LINEAR);
    CHECK_BYTES(got->data, light, got->size);
}

// A frame lists the length of each of its tiles, and libjxl reads that before it asks for memory.
TEST_LOOP(a_claim_allocates_nothing, 2) {
    enum {
        HEIGHT = 8193 // the least that is stored in 18 bits
    };
    const uint8_t *flat = test_alloc((size_t)TEST_WIDTH * HEIGHT * 3);
    blob file = make_jxl((jxl_spec){flat, 3, 8, .height = HEIGHT, .lossy = _i});
    CHECK_EQ(decode(file)->height, HEIGHT);
    // The height less one starts at bit 3 after the signature, and the width's 9 bits at bit 26.
    uint8_t *size = file.data + blob_find(file, TEXT("\xFF\x0A")) + 2;
    const uint64_t ones = UINT64_C(0x3FFFF) << 3 | UINT64_C(0x1FF) << 26;
    for (size_t i = 0; i < 5; i++)
        size[i] |= (uint8_t)(ones >> 8 * i);
    expect_failure(try_decode(file, &(wtex_image_options){.max_pixels = 1 << 20}), WTEX_RANGE_ERROR,
                   "512x262144");
    expect_cheap_refusal(file, "JPEG XL");
}
