#include "run.h"

#include "support/system.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

static picture load(const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    CHECK_MSG(png_image_begin_read_from_file(&png, path), "%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGB;
    picture result = {png.width, png.height, test_alloc((size_t)png.width * png.height * 3)};
    CHECK_MSG(png_image_finish_read(&png, NULL, result.rgb, 0, NULL), "%s", png.message);
    return result;
}

static char *save(const picture *image) {
    char *path = test_temporary_path("picture.png");
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    CHECK_MSG(png_image_write_to_file(&png, path, 0, image->rgb, 0, NULL), "%s", png.message);
    return path;
}

picture readme_picture(void) {
    return load(test_beside_program("readme.png"));
}

typedef struct command {
    const char *words[32];
    size_t count;
} command;

static void add_word(command *line, const char *word) {
    CHECK(line->count + 1 < COUNT_OF(line->words));
    line->words[line->count++] = word;
}

static void add_words(command *line, const char *text) {
    char *rest = memcpy(test_alloc(strlen(text) + 1), text, strlen(text) + 1);
    for (char *word = strtok(rest, " "); word; word = strtok(NULL, " "))
        add_word(line, word);
}

static run execute(const command *line) {
    // The driver is unloaded before the cube exits, so its globals would look leaked.
    test_set_variable("LSAN_OPTIONS", "detect_leaks=0");
    test_outcome outcome = test_run_program(line->words);
    if (outcome.exit_code == TEST_NOT_FOUND && strcmp(line->words[0], "xvfb-run") == 0)
        test_skip("xvfb-run is not installed");
    CHECK_MSG(outcome.exit_code >= 0, "%s did not run to its end: %s", line->words[0],
              outcome.output);
    // An imposed layer prints its messages, since the cube has not asked for them.
    CHECK_MSG(!test_validation_is_imposed() || !strstr(outcome.output, "Validation "), "%s",
              outcome.output);
    return (run){outcome.exit_code, outcome.output};
}

run try_cube(run_mode mode, const char *arguments, const picture *image) {
    command line = {0};
#ifndef _WIN32
    if (mode == WINDOWED)
        add_words(&line, "xvfb-run --auto-servernum");
#endif
    add_word(&line, test_beside_program("../cube"));
    if (mode == HEADLESS)
        add_words(&line, "--headless");
    if (test_validation_enabled() && !test_validation_is_imposed())
        add_words(&line, "--validate");
    if (image) {
        add_words(&line, "--image");
        add_word(&line, save(image));
    }
    char *screenshot = test_temporary_path("picture.png");
    add_words(&line, "--screenshot");
    add_word(&line, screenshot);
    add_words(&line, arguments);

    run result = execute(&line);
    if (mode == WINDOWED && strstr(result.output, "cannot present"))
        test_skip("the driver cannot present to Xvfb");
    if (result.status == 0)
        result.screenshot = load(screenshot);
    return result;
}

run run_cube(run_mode mode, const char *arguments, const picture *image) {
    run result = try_cube(mode, arguments, image);
    CHECK_MSG(result.status == 0, "cube %s failed:\n%s", arguments, result.output);
    return result;
}
