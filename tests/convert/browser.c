// Chromium's results for copyExternalImageToTexture, from browser/external-image.jsonl in the
// folder that WTEX_SHARED names.
#include "format/format.h"
#include "paths.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t number(const json_t *object, const char *key) {
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static uint32_t item(const json_t *object, const char *key, size_t index) {
    return (uint32_t)json_integer_value(json_array_get(json_object_get(object, key), index));
}

static bool flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static bool is(const json_t *object, const char *key, const char *value) {
    return !strcmp(text(object, key), value);
}

static wtex_extent extent(const json_t *object, const char *key) {
    return wtex_extent_of(item(object, key, 0), item(object, key, 1), item(object, key, 2));
}

static uint8_t *hex_bytes(const json_t *object, size_t *size) {
    const char *hex = text(object, "hex");
    *size = strlen(hex) / 2;
    uint8_t *bytes = test_alloc(*size);
    for (size_t i = 0; i < *size; i++)
        bytes[i] = (uint8_t)strtoul((char[]){hex[i * 2], hex[i * 2 + 1], 0}, NULL, 16);
    return bytes;
}

static wtex_color_space space(const json_t *object) {
    return is(object, "colorSpace", "srgb") ? WTEX_COLOR_SPACE_SRGB : WTEX_COLOR_SPACE_DISPLAY_P3;
}

static wtex_texture_desc texture_of(const json_t *dst) {
    return (wtex_texture_desc){.size = extent(dst, "size"),
                               .format = wtex_format_from_name(text(dst, "format")),
                               .usage = number(dst, "usage"),
                               .dimension = is(dst, "dimension", "1d")   ? WTEX_DIMENSION_1D
                                            : is(dst, "dimension", "3d") ? WTEX_DIMENSION_3D
                                                                         : WTEX_DIMENSION_2D,
                               .mip_level_count = number(dst, "mipLevelCount"),
                               .sample_count = number(dst, "sampleCount")};
}

static copy copy_of(const json_t *line) {
    const json_t *src = json_object_get(line, "src");
    const json_t *dst = json_object_get(line, "dst");
    wtex_pixels *pixels = test_alloc(sizeof *pixels);
    *pixels = (wtex_pixels){
        .width = number(src, "width"),
        .height = number(src, "height"),
        .type = is(src, "format", "rgba8") ? WTEX_CHANNEL_UNORM8 : WTEX_CHANNEL_FLOAT16,
        .color_space = space(src),
        .alpha = flag(src, "premultiplied") ? WTEX_ALPHA_PREMULTIPLIED : WTEX_ALPHA_STRAIGHT};
    pixels->data = hex_bytes(src, &pixels->size);
    wtex_aspect aspect = is(dst, "aspect", "depth-only")     ? WTEX_ASPECT_DEPTH_ONLY
                         : is(dst, "aspect", "stencil-only") ? WTEX_ASPECT_STENCIL_ONLY
                                                             : WTEX_ASPECT_ALL;
    return (copy){
        {pixels, .origin = {item(src, "origin", 0), item(src, "origin", 1)}, flag(src, "flipY")},
        {NULL,
         number(dst, "mipLevel"),
         {item(dst, "origin", 0), item(dst, "origin", 1), item(dst, "origin", 2)},
         aspect,
         space(dst),
         flag(dst, "premultipliedAlpha")},
        texture_of(dst).format,
        item(line, "copySize", 0),
        item(line, "copySize", 1)};
}

// Compares one layer of the destination's mip. Copied texels may differ from the browser's by a
// step; floats also by 1e-5 of the texel's largest channel. Where the browser departs from the
// specification, the float64 model stands in for it.
static void check_layer(const json_t *line, const copy *job, wtex_size size, const uint8_t *got) {
    stored_format format = stored_describe(job->format);
    size_t bytes;
    const uint8_t *want = hex_bytes(json_object_get(line, "result"), &bytes);
    CHECK_EQ(bytes, size.width * size.height * format.bytes);
    for (uint32_t i = 0; i < size.width * size.height; i++) {
        uint32_t x = i % size.width - job->destination.origin.x;
        uint32_t y = i / size.width - job->destination.origin.y;
        size_t at = (size_t)i * format.bytes;
        if (x >= job->width || y >= job->height || !item(line, "copySize", 2)) {
            CHECK_BYTES(got + at, want + at, format.bytes);
            continue;
        }
        ideal color = ideal_texel(job, x, y);
        double scale = 1;
        for (int c = 0; c < 3; c++)
            scale = fmax(scale, fabs(color.value[c]));
        if (!json_object_get(line, "departs"))
            stored_color(&format, want + at, color.value);
        for (int c = 0; c < 4; c++)
            color.slack[c] = format.kind == 'f' ? 1e-5 * scale : 1e-12;
        stored_check(&format, got + at, &color, format.bits[0] < 32, i);
    }
}

static void check_success(wtex_device *device, const json_t *line, const copy *job) {
    const wtex_external_dest *to = &job->destination;
    wtex_texture_desc desc = wtex_texture_describe(to->texture);
    uint32_t layers = wtex_extent_size(desc.size).depth;
    uint32_t layer = to->origin.z < layers ? to->origin.z : layers - 1;
    size_t most = (size_t)desc.size.width * desc.size.height * layers * 16;
    uint8_t *fill =
        memset(test_alloc(most), (int)number(json_object_get(line, "dst"), "fill"), most);

    for (uint32_t pass = 0; pass < 2; pass++) {
        if (pass)
            EXPECT_OK(wtex_copy_external_image_to_texture(device, &job->source, to,
                                                          extent(line, "copySize")));
        for (uint32_t mip = 0; mip < desc.mip_level_count; mip++) {
            wtex_size size = wtex_mip_size(wtex_extent_size(desc.size), desc.dimension, mip);
            wtex_extent whole = {size.width, size.height, layers};
            if (!pass) {
                write_level(device, (wtex_texture_copy){to->texture, mip}, whole, fill);
                continue;
            }
            const uint8_t *got = read_level(device, (wtex_texture_copy){to->texture, mip}, whole);
            size_t bytes = (size_t)size.width * size.height * stored_describe(job->format).bytes;
            for (uint32_t z = 0; z < layers; z++, got += bytes) {
                if (mip == to->mip_level && z == layer)
                    check_layer(line, job, size, got);
                else
                    CHECK_BYTES(got, fill, bytes);
            }
        }
    }
}

// Runs one line, unless the device lacks its format.
static bool check_line(wtex_device *device, const json_t *line) {
    test_context("line %u", number(line, "id"));
    const json_t *dst = json_object_get(line, "dst");
    wtex_texture_desc desc = texture_of(dst);
    if (!can_make(device, desc.format, desc.usage))
        return false;
    copy job = copy_of(line);
    EXPECT_OK(wtex_texture_create(device, &desc, &job.destination.texture));
    if (flag(dst, "destroyed"))
        wtex_texture_destroy(job.destination.texture);
    const char *error = json_object_get(line, "specError")
                            ? text(line, "specError")
                            : text(json_object_get(line, "result"), "error");
    if (*error)
        EXPECT_ERROR(wtex_copy_external_image_to_texture(device, &job.source, &job.destination,
                                                         extent(line, "copySize")),
                     strcmp(error, "validation") ? WTEX_OPERATION_ERROR : WTEX_VALIDATION_ERROR);
    else
        check_success(device, line, &job);
    wtex_texture_release(job.destination.texture);
    return true;
}

static void close_file(void *file) {
    fclose(file);
}

static void free_json(void *json) {
    json_decref(json);
}

TEST_LOOP(every_line_matches, PATHS) {
    const char *shared = getenv("WTEX_SHARED");
    if (!shared || !*shared)
        test_skip("WTEX_SHARED does not name a folder of browser results");
    char name[4096];
    snprintf(name, sizeof name, "%s/browser/external-image.jsonl", shared);
    FILE *file = fopen(name, "r");
    CHECK_MSG(file, "cannot open %s", name);
    test_defer(close_file, file);

    wtex_device *device = path_device((path)_i);
    unsigned ran = 0;
    unsigned left_out = 0;
    for (json_t *line; (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));) {
        test_defer(free_json, line);
        if (check_line(device, line))
            ran++;
        else
            left_out++;
    }
    CHECK_MSG(feof(file) && ran, "%s is not JSON lines", name);
    CHECK_EQ(wtex_device_stats(device).shader_conversions > 0, _i != CPU_TO_STAGING);
    printf("browser: %u lines match, and %u need a format that the device lacks\n", ran, left_out);
}
