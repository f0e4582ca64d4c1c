// GIF's first frame, on its canvas.
#include "image/meter.h"

#include <gif_lib.h>
#include <string.h>

typedef struct gif_spec {
    int width, height;               // of the canvas; default: the frame's
    int left, top;                   // of the frame
    int transparent;                 // an index, plus 1
    bool interlaced, local, no_more; // `local` puts the palette in the frame
    const uint8_t *indices;          // TEST_PIXELS of them, below 16
    const uint8_t *palette;          // 16 colours
} gif_spec;

static int append(GifFileType *gif, const GifByteType *data, int size) {
    blob *file = gif->UserData;
    *file = blob_join(*file, blob_of(data, (size_t)size));
    return size;
}

static void put_frame(GifFileType *gif, const gif_spec *spec, const ColorMapObject *map,
                      const uint8_t *indices) {
    CHECK(EGifPutImageDesc(gif, spec->left, spec->top, TEST_WIDTH, TEST_HEIGHT, spec->interlaced,
                           spec->local ? map : NULL));
    for (int pass = 0; pass < 4; pass++)
        for (int y = 0; y < TEST_HEIGHT; y++) {
            int pass_of_row = !spec->interlaced || y % 8 == 0 ? 0 : y % 4 == 0 ? 1 : 2 + y % 2;
            if (pass_of_row == pass)
                CHECK(EGifPutLine(gif, blob_of(indices + (size_t)y * TEST_WIDTH, TEST_WIDTH).data,
                                  TEST_WIDTH));
        }
}

static blob make_gif(gif_spec spec) {
    blob file = {0};
    int error;
    GifFileType *gif = EGifOpen(&file, append, &error);
    ColorMapObject *map = GifMakeMapObject(16, (const GifColorType *)spec.palette);
    EGifSetGifVersion(gif, true);
    CHECK(EGifPutScreenDesc(gif, spec.width ? spec.width : TEST_WIDTH,
                            spec.height ? spec.height : TEST_HEIGHT, 8, 1,
                            spec.local ? NULL : map));
    CHECK(EGifPutComment(gif, "passed over"));
    uint8_t control[4] = {spec.transparent != 0, 0, 0, (uint8_t)(spec.transparent - 1)};
    CHECK(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, sizeof control, control));
    put_frame(gif, &spec, map, spec.indices);
    size_t first_frame_end = file.size;
    put_frame(gif, &spec, map, test_alloc(TEST_PIXELS));
    CHECK(EGifCloseFile(gif, &error));
    GifFreeMapObject(map);
    return (blob){file.data, spec.no_more ? first_frame_end : file.size};
}

static gif_spec random_spec(void) {
    uint8_t *indices = test_random_bytes(TEST_PIXELS);
    for (size_t i = 0; i < TEST_PIXELS; i++)
        indices[i] &= 15;
    return (gif_spec){.indices = indices, .palette = test_random_bytes(48)};
}

blob make_gif_sample(void) {
    gif_spec spec = random_spec();
    spec.no_more = true;
    return make_gif(spec);
}

TEST_LOOP(the_first_frame_is_exact, 8) {
    gif_spec spec = random_spec();
    spec.interlaced = _i & 1;
    spec.local = _i & 2;
    spec.transparent = _i & 4 ? 6 : 0;
    size_t channels = spec.transparent ? 4 : 3;
    uint8_t *want = test_alloc(TEST_PIXELS * channels);
    for (size_t i = 0; i < TEST_PIXELS; i++)
        if (spec.indices[i] + 1 != spec.transparent) {
            memset(want + i * channels, 255, channels);
            memcpy(want + i * channels, spec.palette + (size_t)spec.indices[i] * 3, 3);
        }
    expect_stored(decode(make_gif(spec)), want, (unsigned)channels, 8);
}

TEST_LOOP(the_canvas_is_transparent_and_grows_to_hold_the_frame, 2) {
    gif_spec spec = random_spec();
    const wtex_pixels *frame = decode(make_gif(spec));
    spec.left = 3;
    spec.top = 2;
    spec.width = _i ? 40 : 5;
    const wtex_pixels *got = decode(make_gif(spec));
    CHECK_EQ(got->width, _i ? 40 : TEST_WIDTH + 3);
    CHECK_EQ(got->height, TEST_HEIGHT + 2);
    for (size_t i = 0; i < (size_t)got->width * got->height; i++) {
        size_t x = i % got->width - 3, y = i / got->width - 2;
        bool inside = x < TEST_WIDTH && y < TEST_HEIGHT;
        expect_near(model_pixel(got, i),
                    inside ? model_pixel(frame, y * TEST_WIDTH + x) : (rgba){{0}}, 0, i);
    }
}

TEST(damage_is_named) {
    expect_refused(TEXT("GIF89a\1\0\1\0\0\0\0;"), "corrupt GIF: it has no frame");
    expect_refused(TEXT("GIF89a\1\0\1\0\0\0\0?"), "corrupt GIF: Wrong record type");
    expect_refused(TEXT("GIF89a\0\0\0\0\0\0\0,\0\0\0\0\0\0\0\0\0\2\0"), "width or height is 0");
    expect_refused(TEXT("GIF89a\1\0\1\0\0\0\0,\0\0\0\0\1\0\1\0\0\x0F\0"), "codes are too long");
    expect_refused(TEXT("GIF89a\2\0\2\0\0\0\0,\0\0\0\0\2\0\2\0\0\2\2\x44\1\0;"), "corrupt GIF");
}

TEST(a_claim_allocates_nothing) {
    blob file = make_gif_sample();
    memcpy(file.data + 6, "\0\x40\0\x40", 4);
    expect_cheap_refusal((blob){file.data, file.size - 9}, "is a truncated GIF");
    memcpy(file.data + blob_find(file, TEXT(",\0\0\0\0")) + 5, "\0\x40\0\x40", 4);
    expect_cheap_refusal(file, "is a truncated GIF");
}
