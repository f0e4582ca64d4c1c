// WebP's codings and animations.
#include "image/meter.h"

#include <string.h>
#include <webp/decode.h>

static uint8_t *random_rgba(bool opaque) {
    uint8_t *pixels = test_random_bytes((size_t)TEST_PIXELS * 4);
    for (size_t i = 0; i < TEST_PIXELS && opaque; i++)
        pixels[i * 4 + 3] = 255;
    return pixels;
}

TEST(lossless_is_exact) {
    const uint8_t *pixels = random_rgba(false);
    blob file = make_webp((webp_spec){.rgba = pixels});
    expect_stored(decode(file), pixels, 4, 8);
    expect_stored(decode(blob_join(file, TEXT("trailing bytes"))), pixels, 4, 8);
}

TEST_LOOP(every_coding_equals_libwebp, 4) {
    bool opaque = _i & 1;
    blob file = make_webp((webp_spec){.rgba = random_rgba(opaque), .lossy = _i & 2});
    uint8_t *want = (opaque ? WebPDecodeRGB : WebPDecodeRGBA)(file.data, file.size, NULL, NULL);
    test_defer(WebPFree, want);
    expect_stored(decode(file), want, opaque ? 3 : 4, 8);
}

TEST_LOOP(an_animation_gives_its_first_frame_on_a_clear_canvas, 2) {
    enum {
        MARGIN = 4,
        WIDTH = TEST_WIDTH - 2 * MARGIN,
        HEIGHT = TEST_HEIGHT - 2 * MARGIN
    };
    const uint8_t *frame = random_rgba(_i);
    uint8_t want[TEST_HEIGHT][TEST_WIDTH][4] = {0};
    for (size_t y = 0; y < HEIGHT; y++)
        memcpy(want[MARGIN + y][MARGIN], frame + y * WIDTH * 4, (size_t)WIDTH * 4);
    expect_stored(decode(make_webp((webp_spec){WIDTH, HEIGHT, frame, .margin = MARGIN})), want, 4,
                  8);
}

TEST_LOOP(a_lossy_frames_claim_allocates_nothing, 2) {
    blob file = make_webp((webp_spec){.rgba = random_rgba(_i), .lossy = true});
    memcpy(file.data + blob_find(file, TEXT("\x9D\x01\x2A")) + 3, "\xFF\x3F\xFF\x3F", 4);
    if (!_i) // with alpha, the canvas has its own size
        memcpy(file.data + blob_find(file, TEXT("VP8X")) + 12, "\xFE\x3F\x00\xFE\x3F", 5);
    expect_cheap_refusal(file, "is a truncated WebP");
}

TEST_LOOP(a_flat_image_is_no_mere_claim, 2) {
    const uint8_t *flat = blob_repeat(TEXT("\x80\x80\x80\xFF"), 1 << 20).data;
    CHECK_EQ(decode(make_webp((webp_spec){1024, 1024, flat, .lossy = _i}))->height, 1024);
}

TEST(damage_is_named) {
    blob file = make_webp((webp_spec){0});
    memset(file.data + 25, 0xFF, 40);
    expect_refused(file, "corrupt WebP: its image data");
    file.data[19] = 0x7F; // the chunk's size
    expect_refused(file, "corrupt WebP: its chunks");
}
