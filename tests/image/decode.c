#include "image/decode.h"
#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

const wtex_image_options unconverted = {.color_space_conversion = WTEX_IMAGE_CONVERSION_NONE};

static void save_seed(blob file) {
    const char *folder = getenv("WTEX_IMAGE_SEEDS");
    if (!folder || file.size > 16384)
        return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%08lx", folder, crc32(0, file.data, (uInt)file.size));
    test_write_file(path, file.data, file.size);
}

static void free_pixels(void *pixels) {
    wtex_image_free(pixels);
}

static void check_outcome(const outcome *result) {
    const wtex_pixels *pixels = &result->pixels;
    if (result->status == WTEX_OK) {
        CHECK(pixels->data && pixels->width && pixels->height);
        CHECK_EQ(pixels->size, pixels->bytes_per_row * pixels->height);
        CHECK(pixels->alpha == WTEX_ALPHA_STRAIGHT ||
              pixels->color_space >= WTEX_COLOR_SPACE_SRGB_LINEAR);
    } else {
        CHECK(!pixels->data && !pixels->size && !pixels->width && !pixels->height);
        CHECK_EQ(result->error.status, result->status);
        CHECK_EQ(result->error.rule, WTEX_RULE_NONE);
    }
}

static wtex_status enter(const char *path, blob file, const wtex_image_options *options,
                         outcome *result) {
    return path ? wtex_image_load(path, options, &result->pixels, &result->error)
                : wtex_image_decode(file.data, file.size, options, &result->pixels, &result->error);
}

static const outcome *call(const char *path, blob file, const wtex_image_options *options) {
    outcome *result = test_alloc(sizeof *result);
    memset(result, 0xAA, sizeof *result);
    char *printed = NULL;
    size_t printed_size = 0;
#ifdef _WIN32 // there each library may have a stderr of its own, so what it prints cannot be caught
    result->status = enter(path, file, options, result);
#else
    // The codecs print through the stream. Sanitizers use the descriptor, so they are still heard.
    FILE *real_stderr = stderr;
    stderr = open_memstream(&printed, &printed_size);
    result->status = enter(path, file, options, result);
    fclose(stderr);
    stderr = real_stderr;
#endif
    test_defer(free_pixels, &result->pixels);
    test_defer(free, printed);
    CHECK_MSG(!printed_size, "a codec printed: %s", printed);
    check_outcome(result);
    return result;
}

const outcome *try_decode(blob file, const wtex_image_options *options) {
    return call(NULL, file, options);
}

const outcome *try_load(const char *path) {
    return call(path, (blob){0}, NULL);
}

static const wtex_pixels *succeeded(const outcome *result) {
    CHECK_MSG(result->status == WTEX_OK, "%s", result->error.message);
    return &result->pixels;
}

const wtex_pixels *decode(blob file) {
    save_seed(file);
    return succeeded(try_decode(file, NULL));
}

const wtex_pixels *decode_with(blob file, wtex_image_options options) {
    return succeeded(try_decode(file, &options));
}

const wtex_pixels *load(const char *path) {
    return succeeded(try_load(path));
}

void expect_failure(const outcome *result, wtex_status status, const char *words) {
    CHECK_MSG(result->status != WTEX_OK, "it was decoded, where \"%s\" was expected", words);
    CHECK_MSG(strstr(result->error.message, words), "\"%s\" is not in: %s", words,
              result->error.message);
    CHECK_EQ(result->status, status);
}

void expect_refused(blob file, const char *words) {
    save_seed(file);
    expect_failure(try_decode(file, NULL), WTEX_OPERATION_ERROR, words);
}

void expect_same(const wtex_pixels *got, const wtex_pixels *want) {
    CHECK_EQ(got->width, want->width);
    CHECK_EQ(got->height, want->height);
    CHECK_EQ(got->channels, want->channels);
    CHECK_EQ(got->type, want->type);
    CHECK_EQ(got->color_space, want->color_space);
    CHECK_EQ(got->size, want->size);
    CHECK_BYTES(got->data, want->data, want->size);
}

void expect_hdr(blob file, wtex_video_primaries primaries, wtex_video_transfer transfer,
                uint32_t peak_nits) {
    const wtex_pixels *got = decode(file), *stored = decode_with(file, unconverted);
    expect_same(got, stored);
    CHECK_EQ(got->primaries, primaries);
    CHECK_EQ(got->transfer, transfer);
    CHECK_EQ(got->peak_nits, peak_nits);
    CHECK(!got->high_byte && !stored->primaries && !stored->transfer && !stored->peak_nits);
}

void expect_stored(const wtex_pixels *got, const void *want, unsigned channels, int depth) {
    wtex_pixels stored = model_source(want, channels, depth);
    stored.size = (size_t)TEST_PIXELS * channels * (depth == 16 ? 2 : 1);
    expect_same(got, &stored);
}

wtex_pixels copy_and_read(const wtex_pixels *image, wtex_format format, wtex_color_space space) {
    wtex_extent size = {image->width, image->height};
    wtex_usage usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST | WTEX_USAGE_RENDER_ATTACHMENT;
    wtex_texture *texture = test_texture(
        test_device(), &(wtex_texture_desc){.size = size, .format = format, .usage = usage});
    EXPECT_OK(wtex_copy_external_image_to_texture(
        test_device(), &(wtex_external_source){.pixels = image},
        &(wtex_external_dest){texture, .color_space = space}, size));

    bool bytes = format == WTEX_FORMAT_RGBA8_UNORM;
    size_t count = (size_t)size.width * size.height * 4;
    void *data = test_alloc(count * (bytes ? 1 : sizeof(float)));
    EXPECT_OK(bytes ? wtex_texture_read(texture, data, count)
                    : wtex_texture_read_floats(texture, data, count));
    return (wtex_pixels){.data = data, .type = bytes ? WTEX_CHANNEL_UNORM8 : WTEX_CHANNEL_FLOAT32};
}

const char *save_as(const char *name, blob file) {
    const char *path = test_temporary_path(name);
    test_write_file(path, file.data, file.size);
    return path;
}
