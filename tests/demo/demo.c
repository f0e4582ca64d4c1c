// Runs the demo as a user would, in the working directory, and checks what it writes and prints.
#include "support/system.h"

#include <png.h>
#include <string.h>
#include <unistd.h>

#define OUTPUT "demo-out.png"

typedef struct picture {
    uint32_t width, height;
    uint8_t *rgba;
} picture;

// `image` is NULL for no argument.
static test_outcome run_demo(const char *image) {
    remove(OUTPUT);
    test_outcome result = test_run_program((const char *[]){DEMO_PATH, image, NULL});
    test_context("the demo printed \"%s\"", result.output);
    return result;
}

static picture read_output(void) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    CHECK(png_image_begin_read_from_file(&png, OUTPUT));
    png.format = PNG_FORMAT_RGBA;
    picture result = {png.width, png.height, test_alloc((size_t)png.width * png.height * 4)};
    CHECK(png_image_finish_read(&png, NULL, result.rgba, 0, NULL));
    return result;
}

// The lower half is the upper half, upside down and premultiplied.
static void check_reflection(picture sheet) {
    size_t row = (size_t)sheet.width * 4;
    uint8_t *want = test_alloc(row);
    for (size_t y = 0; y < sheet.height / 2; y++) {
        const uint8_t *upper = sheet.rgba + y * row;
        for (size_t i = 0; i < row; i++)
            want[i] = i % 4 == 3 ? upper[i] : (uint8_t)((upper[i] * upper[i | 3] + 127) / 255);
        CHECK_BYTES(sheet.rgba + (sheet.height - 1 - y) * row, want, row);
    }
}

TEST(a_file_comes_back_with_its_reflection) {
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = 37, .height = 11, .format = PNG_FORMAT_RGBA};
    size_t size = (size_t)png.width * png.height * 4;
    const uint8_t *rgba = test_random_bytes(size);
    CHECK(png_image_write_to_file(&png, "input.png", 0, rgba, 0, NULL));

    test_outcome result = run_demo("input.png");
    CHECK_EQ(result.exit_code, 0);
    CHECK(strstr(result.output, "wtex_write_texture: \"sheet\""));

    picture sheet = read_output();
    CHECK_EQ(sheet.width, 37);
    CHECK_EQ(sheet.height, 22);
    CHECK_BYTES(sheet.rgba, rgba, size);
    check_reflection(sheet);
}

// A 1x1x2 texture of D3DFMT_R32F, whose first slice is 0.5.
TEST(a_dds_volume_of_floats_shows_its_first_slice) {
    const uint8_t dds[136] = {'D',      'D',      'S',      ' ',        124,          [12] = 1,
                              [16] = 1, [24] = 2, [80] = 4, [84] = 114, [114] = 0x20, [131] = 0x3F};
    test_write_file("input.dds", dds, sizeof dds);
    CHECK_EQ(run_demo("input.dds").exit_code, 0);
    CHECK_BYTES(read_output().rgba, "\xBC\0\0\xFF", 4);
}

TEST(a_name_may_be_in_any_script) {
    const char *name = test_temporary_path("\xE5\x86\x99\xE7\x9C\x9F caf\xC3\xA9.png");
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = 3, .height = 2, .format = PNG_FORMAT_GRAY};
    uint8_t encoded[256];
    png_alloc_size_t size = sizeof encoded;
    CHECK(png_image_write_to_memory(&png, encoded, &size, 0, test_random_bytes(6), 0, NULL));
    test_write_file(name, encoded, size);
    CHECK_EQ(run_demo(name).exit_code, 0);
    CHECK_EQ(read_output().width, 3);
}

TEST(with_no_argument_it_makes_a_picture) {
    CHECK_EQ(run_demo(NULL).exit_code, 0);
    picture sheet = read_output();
    CHECK_EQ(sheet.rgba[3], 0);                                 // clear at the left edge
    CHECK_EQ(sheet.rgba[(size_t)sheet.width / 2 * 4 + 3], 255); // opaque in the middle
    check_reflection(sheet);
}

TEST(a_missing_file_is_named) {
    test_outcome result = run_demo("absent.png");
    CHECK_EQ(result.exit_code, 1);
    CHECK(strstr(result.output, "absent.png"));
    CHECK(access(OUTPUT, F_OK) != 0);
}
