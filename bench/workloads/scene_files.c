// The files of a scene: made here, or read from the user's folder.
#include "workloads/scene.h"

#include <stdio.h> // jpeglib.h needs it first

#include <glob.h>
#include <jpeglib.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>

enum {
    SIDE = 512,
    PIXELS = SIDE * SIDE,
    MADE_FILES = 16
};

// Waves of three sizes with a fine grain, which compress as badly as a noisy photograph.
static void paint(uint8_t *rgba) {
    const uint8_t *grain = bench_noise((size_t)PIXELS * 4);
    for (size_t i = 0; i < PIXELS; i++) {
        size_t row = i / SIDE;
        double x = (double)(i % SIDE), y = (double)row, cover = sin(x / 29) + sin(y / 37);
        double shade =
            50 * sin(x / 61 + y / 97) + 25 * sin(x / 7) * sin(y / 11) + grain[i * 4 + 3] % 12;
        for (size_t c = 0; c < 3; c++)
            rgba[i * 4 + c] = (uint8_t)(130 - 20 * (double)c + shade + grain[i * 4 + c] % 3);
        rgba[i * 4 + 3] = (uint8_t)(255 * fmin(fmax(cover * 20 + 8, 0), 1));
    }
}

static bench_file make_jpeg(uint8_t *rgba, int quality) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = jpeg.image_height = SIDE;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < SIDE; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){rgba + y * SIDE * 4}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (bench_file){data, size};
}

// A cut-out has black under its alpha of 0, as editors leave it.
static bench_file make_png(const uint8_t *rgba, size_t channels) {
    uint8_t *pixels = bench_zeroed(PIXELS * channels);
    for (size_t i = 0; i < PIXELS * channels; i++)
        if (channels == 3 || rgba[i | 3])
            pixels[i] = rgba[i / channels * 4 + i % channels];
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = SIDE,
                     .height = SIDE,
                     .format = channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    png_alloc_size_t size = (size_t)PIXELS * 5;
    uint8_t *data = malloc(size);
    if (!data || !png_image_write_to_memory(&png, data, &size, 0, pixels, 0, NULL))
        bench_fail("cannot make a PNG");
    bench_free(pixels);
    return (bench_file){data, size};
}

// Half are JPEGs, a quarter are opaque PNGs and a quarter are PNG cut-outs.
uint32_t bench_scene_make(bench_file *files) {
    uint8_t *rgba = bench_zeroed((size_t)PIXELS * 4);
    paint(rgba);
    const bench_file kinds[] = {make_jpeg(rgba, 85), make_jpeg(rgba, 95), make_png(rgba, 3),
                                make_png(rgba, 4)};
    for (size_t i = 0; i < MADE_FILES; i++) {
        files[i] = kinds[i % BENCH_COUNT(kinds)];
        files[i].repeated = i >= BENCH_COUNT(kinds);
    }
    bench_free(rgba);
    return MADE_FILES;
}

static bench_file read_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    long size = stream && !fseek(stream, 0, SEEK_END) ? ftell(stream) : -1;
    uint8_t *data = size > 0 ? malloc((size_t)size) : NULL;
    if (!data || fseek(stream, 0, SEEK_SET) || !fread(data, (size_t)size, 1, stream))
        bench_fail("cannot read %s", path);
    fclose(stream);
    return (bench_file){data, (size_t)size};
}

uint32_t bench_scene_read(const char *pattern, bench_file *files) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) || found.gl_pathc > BENCH_MOST_SCENE_FILES)
        bench_fail("%s must match from 1 to %d files", pattern, BENCH_MOST_SCENE_FILES);
    const uint32_t count = (uint32_t)found.gl_pathc;
    for (uint32_t i = 0; i < count; i++)
        files[i] = read_file(found.gl_pathv[i]);
    globfree(&found);
    return count;
}
