// Results do not depend on the floating-point mode of the caller, or of the thread that happened to
// start the workers.
#include "calls.h"

#include <fenv.h>

#define SIDE 512U // enough for the workers to share
#define TEXELS ((size_t)SIDE * SIDE)

static int mode_in_callback;

static void note_mode(void *user, const wtex_error *error) {
    (void)user, (void)error;
    mode_in_callback = fegetround();
}

static void round_to_nearest(void *unused) {
    (void)unused;
    fesetround(FE_TONEAREST);
}

// Three images: bytes read as floats, a conversion to Display P3, and a clear to thirds.
static const float *results(wtex_device *device, const uint8_t *bytes) {
    float *out = test_alloc(3 * TEXELS * 16);
    const wtex_extent size = {SIDE, SIDE};
    wtex_texture_desc desc = {NULL, size, WTEX_FORMAT_RGBA8_UNORM, TARGET_USAGE};
    wtex_texture *unorm = test_texture(device, &desc);
    desc.format = WTEX_FORMAT_RGBA32_FLOAT;
    wtex_texture *floats = test_texture(device, &desc);
    EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){unorm}, bytes, TEXELS * 4,
                                 &(wtex_data_layout){0, SIDE * 4}, size));
    EXPECT_OK(wtex_texture_read_floats(unorm, out, TEXELS * 4));
    const wtex_pixels pixels = {bytes, TEXELS * 4, SIDE, SIDE};
    const wtex_external_dest p3 = {floats, .color_space = WTEX_COLOR_SPACE_DISPLAY_P3,
                                   .premultiplied_alpha = true};
    EXPECT_OK(
        wtex_copy_external_image_to_texture(device, &(wtex_external_source){&pixels}, &p3, size));
    EXPECT_OK(wtex_texture_read_floats(floats, out + TEXELS * 4, TEXELS * 4));
    wtex_encoder *encoder = test_encoder(device);
    static const wtex_clear_value thirds = {{1.0 / 3, 2.0 / 3, -1.0 / 3, 0.1}};
    EXPECT_OK(wtex_clear_attachment(encoder, &(wtex_attachment){floats}, &thirds));
    test_submit(device, encoder);
    EXPECT_OK(wtex_texture_read_floats(floats, out + TEXELS * 8, TEXELS * 4));
    return out;
}

TEST_LOOP(results_are_the_same_in_every_rounding_mode, 3) {
    const int odd_mode = (const int[]){FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}[_i];
    test_setup setup = test_default_setup();
    setup.origin = TEST_CREATED; // the threads of an imported CPU device have its maker's mode
    setup.desc.tuning.worker_threads = 2;
    setup.desc.on_error = note_mode;
    const uint8_t *bytes = test_random_bytes(TEXELS * 4);
    const float *want = results(test_private_device(&setup), bytes);

    test_defer(round_to_nearest, NULL);
    CHECK_EQ(fesetround(odd_mode), 0);
    wtex_device *device = test_private_device(&setup);
    CHECK_BYTES(results(device, bytes), want, 3 * TEXELS * 16);
    CHECK_EQ(wtex_wait(device, UINT64_MAX, 0) > WTEX_PENDING, true);
    CHECK_EQ(mode_in_callback, odd_mode);
    CHECK_EQ(fegetround(), odd_mode);

    round_to_nearest(NULL);
    CHECK_BYTES(results(device, bytes), want, 3 * TEXELS * 16);
}
