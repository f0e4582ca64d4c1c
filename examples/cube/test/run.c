#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <png.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OUTPUT = 3000
};

static char *beside_this_program(const char *name) {
    char *path = test_alloc(PATH_MAX + strlen(name) + 1);
    CHECK(readlink("/proc/self/exe", path, PATH_MAX) > 0);
    memcpy(strrchr(path, '/') + 1, name, strlen(name) + 1);
    return path;
}

static void remove_file(void *path) {
    remove(path);
}

static char *temporary_file(void) {
    const char *directory = getenv("TMPDIR");
    char *path = test_alloc(PATH_MAX);
    snprintf(path, PATH_MAX, "%s/wtex-cube-XXXXXX", directory ? directory : "/tmp");
    int file = mkstemp(path);
    CHECK_MSG(file >= 0, "cannot create %s: %s", path, strerror(errno));
    close(file);
    test_defer(remove_file, path);
    return path;
}

static picture load(const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    CHECK_MSG(png_image_begin_read_from_file(&png, path), "%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGB;
    picture result = {png.width, png.height, test_alloc((size_t)png.width * png.height * 3)};
    CHECK_MSG(png_image_finish_read(&png, NULL, result.rgb, 0, NULL), "%s", png.message);
    return result;
}

static char *save(const picture *image) {
    char *path = temporary_file();
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    CHECK_MSG(png_image_write_to_file(&png, path, 0, image->rgb, 0, NULL), "%s", png.message);
    return path;
}

picture readme_picture(void) {
    return load(beside_this_program("readme.png"));
}

typedef struct command {
    char *words[32];
    size_t count;
} command;

static void add_word(command *line, char *word) {
    CHECK(line->count + 1 < COUNT_OF(line->words));
    line->words[line->count++] = word;
}

static void add_words(command *line, const char *text) {
    char *rest = memcpy(test_alloc(strlen(text) + 1), text, strlen(text) + 1);
    while (rest)
        add_word(line, strsep(&rest, " "));
}

static run execute(const command *line, run_mode mode) {
    // The driver is unloaded before the cube exits, so its globals would look leaked.
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    const char *log = temporary_file();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    int error = posix_spawnp(&child, line->words[0], &files, NULL, line->words, environ);
    posix_spawn_file_actions_destroy(&files);
    if (error == ENOENT && mode == WINDOWED)
        test_skip("xvfb-run is not installed");
    CHECK_MSG(error == 0, "cannot run %s: %s", line->words[0], strerror(error));

    run result = {.output = test_alloc(MAX_OUTPUT + 1)};
    CHECK_EQ(waitpid(child, &result.status, 0), child);
    int file = open(log, O_RDONLY);
    CHECK(file >= 0 && read(file, result.output, MAX_OUTPUT) >= 0);
    close(file);
    return result;
}

run try_cube(run_mode mode, const char *arguments, const picture *image) {
    command line = {0};
    if (mode == WINDOWED)
        add_words(&line, "xvfb-run --auto-servernum");
    add_word(&line, beside_this_program("../cube"));
    if (mode == HEADLESS)
        add_words(&line, "--headless");
    if (test_validation_enabled())
        add_words(&line, "--validate");
    if (image) {
        add_words(&line, "--image");
        add_word(&line, save(image));
    }
    char *screenshot = temporary_file();
    add_words(&line, "--screenshot");
    add_word(&line, screenshot);
    add_words(&line, arguments);

    run result = execute(&line, mode);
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
