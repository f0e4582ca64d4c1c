// Runs the demo as a user would, in the working directory, and checks what it writes and prints.
#include "support/harness.h"

#include <fcntl.h>
#include <png.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT "demo-out.png"
#define LOG "demo.log"

typedef struct outcome {
    int exit_code;
    char text[2048]; // standard output and standard error
} outcome;

typedef struct picture {
    uint32_t width, height;
    uint8_t *rgba;
} picture;

// `image` is NULL for no argument.
static outcome run_demo(const char *image) {
    unlink(OUTPUT);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, LOG, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    char *arguments[] = {(char *)DEMO_PATH, (char *)image, NULL};
    pid_t child = 0;
    int error = posix_spawn(&child, DEMO_PATH, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    CHECK_EQ(error, 0);

    int status = 0;
    CHECK_EQ(waitpid(child, &status, 0), child);
    outcome result = {WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    FILE *log = fopen(LOG, "r");
    CHECK(log);
    size_t length = fread(result.text, 1, sizeof result.text - 1, log);
    fclose(log);
    test_context("the demo printed \"%.*s\"", (int)length, result.text);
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

    outcome result = run_demo("input.png");
    CHECK_EQ(result.exit_code, 0);
    CHECK(strstr(result.text, "wtex_write_texture: \"sheet\""));

    picture sheet = read_output();
    CHECK_EQ(sheet.width, 37);
    CHECK_EQ(sheet.height, 22);
    CHECK_BYTES(sheet.rgba, rgba, size);
    check_reflection(sheet);
}

TEST(with_no_argument_it_makes_a_picture) {
    CHECK_EQ(run_demo(NULL).exit_code, 0);
    picture sheet = read_output();
    CHECK_EQ(sheet.rgba[3], 0);                                 // clear at the left edge
    CHECK_EQ(sheet.rgba[(size_t)sheet.width / 2 * 4 + 3], 255); // opaque in the middle
    check_reflection(sheet);
}

TEST(a_missing_file_is_named) {
    outcome result = run_demo("absent.png");
    CHECK_EQ(result.exit_code, 1);
    CHECK(strstr(result.text, "absent.png"));
    CHECK(access(OUTPUT, F_OK) != 0);
}
