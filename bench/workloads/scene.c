// A scene's PNGs and JPEGs, from bytes in memory to sRGB textures with mips, on one thread or four.
#include "workloads/scene.h"
#include "workloads/workloads.h"

#include <math.h>
#include <pthread.h>
#include <stb_image.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    MOST_THREADS = 4
};

typedef struct scene {
    bench_file files[BENCH_MOST_SCENE_FILES];
    bench_texture textures[BENCH_MOST_SCENE_FILES];
    uint32_t count;
    atomic_uint next;
} scene;

static const char *users_files; // a glob

static void describe(bench_run *run, scene *s) {
    for (uint32_t i = 0; i < s->count; i++) {
        int width, height, channels;
        if (!stbi_info_from_memory(s->files[i].data, (int)s->files[i].size, &width, &height,
                                   &channels))
            bench_fail("stb_image: %s", stbi_failure_reason());
        bench_params params = run->params;
        params.size = (wtex_extent){(uint32_t)width, (uint32_t)height, 1};
        s->textures[i].desc = bench_describe(&params, BENCH_USAGE);
    }
    bench_scene_open(s->textures, s->count);
}

static void setup_made(bench_run *run) {
    scene *s = run->state = bench_allocate(run, sizeof *s);
    s->count = bench_scene_make(s->files);
    describe(run, s);
}

static void setup_users(bench_run *run) {
    scene *s = run->state = bench_allocate(run, sizeof *s);
    s->count = bench_scene_read(users_files, s->files);
    describe(run, s);
}

static void *load_some(void *argument) {
    scene *s = argument;
    for (uint32_t i = s->next++; i < s->count; i = s->next++)
        bench_scene_load(i, s->files[i].data, s->files[i].size, &s->textures[i]);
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
    for (size_t i = 0; i < s->count; i++)
        bench_scene_unload(&s->textures[i]);
}

static uint32_t sample(bench_run *run) {
    load_all(run->state, run->params.variant);
    unload_all(run->state);
    return ((scene *)run->state)->count;
}

// The red of the visible pixels is what stb_image finds, and the last mip has about their mean. A
// file that wtex gives a deeper format, for its profile or its 16 bits, is passed over.
static bool shows(bench_file file, bench_texture *texture) {
    if (texture->desc.format != WTEX_FORMAT_RGBA8_UNORM_SRGB)
        return true;
    int width, height, channels;
    uint8_t *model =
        stbi_load_from_memory(file.data, (int)file.size, &width, &height, &channels, 4);
    uint8_t *first = bench_contents(texture, 0);
    uint8_t *last = bench_contents(texture, texture->desc.mip_level_count - 1);
    const double pixels = (double)width * height;
    double error = 0, light = 0, alpha = 0;
    for (size_t i = 0; i < (size_t)pixels * 4; i += 4) {
        error += model[i + 3] ? abs(first[i] - model[i]) : 0;
        light += pow(model[i] / 255.0, 2.2);
        alpha += model[i + 3];
    }
    // A blit lets the black of a cut-out darken its mips, so only their alpha is compared. It also
    // drops texels of an odd side.
    const double mean_error = alpha < 255 * pixels ? last[3] - alpha / pixels
                                                   : last[0] - 255 * pow(light / pixels, 1 / 2.2);
    const bool even = !(width & (width - 1)) && !(height & (height - 1));
    stbi_image_free(model);
    bench_free(first);
    bench_free(last);
    return error / pixels <= (file.data[0] == 0xFF ? 1 : 0) && (!even || fabs(mean_error) < 12);
}

static bool check(bench_run *run) {
    scene *s = run->state;
    bool same = true;
    load_all(s, run->params.variant);
    for (uint32_t i = 0; i < s->count; i++)
        same = same && shows(s->files[i], &s->textures[i]);
    unload_all(s);
    return same;
}

static void teardown(bench_run *run) {
    scene *s = run->state;
    for (size_t i = 0; i < s->count; i++)
        if (!s->files[i].repeated)
            free(s->files[i].data);
    bench_scene_close();
}

static void add_points(const bench_workload *workload, const char *name) {
    bench_params params = {WTEX_FORMAT_RGBA8_UNORM_SRGB, {1, 1}, .mips = true};
    for (params.variant = 1; params.variant <= MOST_THREADS; params.variant *= MOST_THREADS) {
        bench_add("sources", workload, params, "%s%s", name, params.variant == 1 ? "" : "_threads");
        bench_aim((bench_target){.gpu = 2, .lavapipe = 2});
    }
}

void bench_add_scene(void) {
    static const bench_workload made = {setup_made, sample, check, teardown};
    static const bench_workload users = {setup_users, sample, check, teardown};
    add_points(&made, "scene_files");
    users_files = getenv("BENCH_SCENE");
    if (users_files)
        add_points(&users, "real_scene");
}
