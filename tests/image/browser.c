// The files for which Chromium's pixels are on record, copied to rgba8unorm as they were there.
#include "image/decode.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void close_file(void *file) {
    fclose(file);
}

static void release_json(void *json) {
    json_decref(json);
}

static void expect_chromiums_pixels(const char *folder, json_t *line) {
    const char *name, *hex;
    int width, height;
    CHECK(!json_unpack(line, "{s:s,s:i,s:i,s:s}", "file", &name, "width", &width, "height", &height,
                       "hex", &hex));
    test_context("%s", name);
    char path[4096];
    snprintf(path, sizeof path, "%s/browser/files/%s", folder, name);
    const wtex_pixels *image = load(path);
    CHECK_EQ(image->width, width);
    CHECK_EQ(image->height, height);
    size_t size = (size_t)image->width * image->height * 4;
    CHECK_EQ(strlen(hex), size * 2);

    const uint8_t *got = copy_and_read(image, WTEX_FORMAT_RGBA8_UNORM, WTEX_COLOR_SPACE_SRGB).data;
    long tolerance = strstr(name, "iccp") || strstr(name, "gama-1.0") ? 1 : 0;
    for (size_t i = 0; i < size; i++) {
        long want = strtol((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
        CHECK_MSG(labs(got[i] - want) <= tolerance, "byte %zu is %d, not %ld", i, got[i], want);
    }
}

// Beside each file are its pixels, gzipped.
static void expect_public_pixels(const char *folder, json_t *line) {
    const char *name;
    int width, height;
    CHECK(!json_unpack(line, "{s:s,s:i,s:i}", "file", &name, "width", &width, "height", &height));
    test_context("%s", name);
    char path[4096];
    snprintf(path, sizeof path, "%s/browser/public/%s", folder, name);
    const outcome *result = try_load(path);
    if (result->status != WTEX_OK && strstr(result->error.message, "built without"))
        test_skip("%s", result->error.message);
    const wtex_pixels *image = load(path);
    CHECK_EQ(image->width, width);
    CHECK_EQ(image->height, height);

    snprintf(path, sizeof path, "%s/browser/public/%s.chromium.rgba.gz", folder, name);
    unsigned size = image->width * image->height * 4;
    uint8_t *want = test_alloc(size);
    gzFile packed = gzopen(path, "rb");
    int count = gzread(packed, want, size);
    gzclose(packed);
    CHECK_EQ(count, size);
    const uint8_t *got = copy_and_read(image, WTEX_FORMAT_RGBA8_UNORM, WTEX_COLOR_SPACE_SRGB).data;
    int tolerance = strstr(name, ".avif") ? 1 : 0;
    for (size_t i = 0; i < size; i++)
        CHECK_MSG(abs(got[i] - want[i]) <= tolerance, "byte %zu is %d, not %d", i, got[i], want[i]);
}

static void for_each_line(const char *name, void (*check)(const char *folder, json_t *line)) {
    const char *folder = getenv("WTEX_SHARED");
    if (!folder)
        test_skip("WTEX_SHARED does not name the folder with Chromium's results");
    char path[4096];
    snprintf(path, sizeof path, "%s/browser/%s", folder, name);
    FILE *list = fopen(path, "r");
    CHECK_MSG(list, "cannot read %s", path);
    test_defer(close_file, list);
    unsigned count = 0;
    for (json_t *line; (line = json_loadf(list, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
        test_defer(release_json, line);
        check(folder, line);
    }
    CHECK(count > 0 && feof(list));
}

TEST(every_file_gives_chromiums_pixels) {
    for_each_line("files/expected.jsonl", expect_chromiums_pixels);
}

TEST(every_public_file_gives_chromiums_pixels) {
    for_each_line("public/index.jsonl", expect_public_pixels);
}
