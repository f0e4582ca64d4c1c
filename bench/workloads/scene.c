// A scene's PNGs and JPEGs, from bytes in memory to sRGB textures with mips, on one thread or four.
// Half of the files are JPEGs, a quarter are opaque PNGs and a quarter are PNG cut-outs.
#include "workloads/scene.h"
#include "workloads/workloads.h"

#include <stdio.h> // jpeglib.h needs it first

#include <jpeglib.h>
#include <math.h>
#include <png.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    SIDE = 512,
    PIXELS = SIDE * SIDE,
    KINDS = 4, // two JPEGs, an RGB PNG and an RGBA one
    MOST_THREADS = 4
};

typedef struct file {
    uint8_t *data;
    size_t size;
} file;

typedef struct scene {
    uint8_t rgba[PIXELS * 4];
    file files[KINDS];
    bench_texture textures[BENCH_SCENE_FILES];
    atomic_uint next;
} scene;

// Waves of three sizes with a fine grain, which compress about as a photograph does.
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

static file make_jpeg(uint8_t *rgba, int quality) {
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
    return (file){data, size};
}

// A cut-out has black under its alpha of 0, as editors leave it.
static file make_png(const uint8_t *rgba, size_t channels) {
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
    return (file){data, size};
}

static void setup(bench_run *run) {
    scene *s = run->state = bench_allocate(run, sizeof *s);
    paint(s->rgba);
    s->files[0] = make_jpeg(s->rgba, 85);
    s->files[1] = make_jpeg(s->rgba, 95);
    s->files[2] = make_png(s->rgba, 3);
    s->files[3] = make_png(s->rgba, 4);
    for (size_t i = 0; i < BENCH_SCENE_FILES; i++)
        s->textures[i].desc = bench_describe(&run->params, BENCH_USAGE);
    bench_scene_open(&s->textures->desc);
}

static void *load_some(void *argument) {
    scene *s = argument;
    for (uint32_t i = s->next++; i < BENCH_SCENE_FILES; i = s->next++)
        bench_scene_load(i, s->files[i % KINDS].data, s->files[i % KINDS].size, &s->textures[i]);
    return NULL;
}

static void load_all(scene *s, uint32_t thread_count) {
    pthread_t threads[MOST_THREADS] = {0};
    s->next = 0;
    for (uint32_t i = 1; i < thread_count; i++)
        if (pthread_create(&threads[i], NULL, load_some, s))
            bench_fail("cannot start a thread");
    load_some(s);
    for (uint32_t i = 1; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    backend.finish();
}

static void unload_all(scene *s) {
    for (size_t i = 0; i < BENCH_SCENE_FILES; i++)
        bench_scene_unload(&s->textures[i]);
}

static uint32_t sample(bench_run *run) {
    load_all(run->state, run->params.variant);
    unload_all(run->state);
    return BENCH_SCENE_FILES;
}

// The red of the visible pixels is the picture's, and the last mip has about their mean.
static bool shows(const scene *s, bench_texture *texture, uint32_t kind) {
    uint8_t *first = bench_contents(texture, 0);
    uint8_t *last = bench_contents(texture, texture->desc.mip_level_count - 1);
    double error = 0, sum = 0, count = 0;
    for (size_t i = 0; i < (size_t)PIXELS * 4; i += 4)
        if (first[i + 3]) {
            error += abs(first[i] - s->rgba[i]);
            sum += first[i];
            count++;
        }
    // A blit lets the black of a cut-out darken its mips, so only their alpha is compared.
    double mean_error = kind == 3 ? last[3] - 255 * count / PIXELS : last[0] - sum / count;
    bench_free(first);
    bench_free(last);
    return error / count <= (kind < 2 ? 4 : 0) && fabs(mean_error) < 12;
}

static bool check(bench_run *run) {
    scene *s = run->state;
    bool same = true;
    load_all(s, run->params.variant);
    for (uint32_t i = 0; i < BENCH_SCENE_FILES; i++)
        same = same && shows(s, &s->textures[i], i % KINDS);
    unload_all(s);
    return same;
}

static void teardown(bench_run *run) {
    scene *s = run->state;
    for (size_t i = 0; i < KINDS; i++)
        free(s->files[i].data);
    bench_scene_close();
}

void bench_add_scene(void) {
    static const bench_workload workload = {setup, sample, check, teardown};
    bench_params params = {WTEX_FORMAT_RGBA8_UNORM_SRGB, {SIDE, SIDE}, .mips = true};
    for (params.variant = 1; params.variant <= MOST_THREADS; params.variant *= MOST_THREADS) {
        bench_add("sources", &workload, params,
                  params.variant == 1 ? "scene_files" : "scene_files_threads");
        bench_aim((bench_target){.gpu = 2, .lavapipe = 2});
    }
}
