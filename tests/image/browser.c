// The files for which Chromium's pixels are on record, copied to rgba8unorm as they were there.
#include "image/decode.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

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

TEST(every_file_gives_chromiums_pixels) {
    const char *folder = getenv("WTEX_SHARED");
    if (!folder)
        test_skip("WTEX_SHARED does not name the folder with Chromium's results");
    char path[4096];
    snprintf(path, sizeof path, "%s/browser/files/expected.jsonl", folder);
    FILE *list = fopen(path, "r");
    CHECK_MSG(list, "cannot read %s", path);
    test_defer(close_file, list);
    unsigned count = 0;
    for (json_t *line; (line = json_loadf(list, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
        test_defer(release_json, line);
        expect_chromiums_pixels(folder, line);
    }
    CHECK(count > 0 && feof(list));
}
