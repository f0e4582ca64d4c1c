// What loading costs the application's frames. Spells of frames alone take turns with spells in
// which two threads load fresh textures, so that a drift of the GPU's clock reaches both.
#include "workloads/busy.h"
#include "workloads/workloads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum {
    LOADERS = 2,
    FRAME_US = 2000,
    SPELLS = 2, // of each kind
    SPELL_FRAMES = 100,
    FRAMES = SPELLS * SPELL_FRAMES,
    SOURCE_BYTES = 256 << 20, // used in turn, so that none is in the CPU's cache
    // A CPU device draws on the cores that load, so it gets this much smaller sides and rates.
    CPU_SIDE_DIVISOR = 4,
    CPU_RATE_DIVISOR = 32
};

typedef struct lane {
    struct streaming *all;
    pthread_t thread;
    bench_vk_loader *loader;
    const uint8_t *last;  // source
    bench_texture *ready; // the texture that was made of it
} lane;

typedef struct streaming {
    busy_loop frames;
    lane lanes[LOADERS];
    const uint8_t *noise;
    size_t bytes;                  // of a texture
    double interval_us;            // between loads; 0 for as fast as they go
    double start_us;               // of the spell
    atomic_size_t claimed, loaded; // in the spell
    atomic_bool stop;
} streaming;

static void *load(void *argument) {
    lane *l = argument;
    streaming *s = l->all;
    do {
        size_t n = s->claimed++;
        double early_us = s->start_us + (double)n * s->interval_us - bench_now();
        if (early_us > 0)
            nanosleep(&(struct timespec){.tv_nsec = (long)(early_us * 1000)}, NULL);
        l->last = s->noise + n % (SOURCE_BYTES / s->bytes) * s->bytes;
        bench_vk_load(l->loader, l->last);
        s->loaded++;
    } while (!s->stop);
    return NULL;
}

// Runs frames beside the loaders, and gives the GB/s that they moved meanwhile.
static double loaded_spell(streaming *s, size_t count, double *frame_us) {
    s->stop = false;
    s->claimed = s->loaded = 0;
    s->start_us = bench_now();
    for (size_t i = 0; i < LOADERS; i++)
        if (pthread_create(&s->lanes[i].thread, NULL, load, &s->lanes[i]))
            bench_fail("cannot start a thread");
    busy_run(&s->frames, count, frame_us);
    double rate = (double)(s->loaded * s->bytes) / (bench_now() - s->start_us) / 1000;
    s->stop = true;
    for (size_t i = 0; i < LOADERS; i++) {
        pthread_join(s->lanes[i].thread, NULL);
        s->lanes[i].ready = bench_vk_loaded(s->lanes[i].loader);
    }
    return rate;
}

static void setup(bench_run *run) {
    bench_params *p = &run->params;
    streaming *s = run->state = bench_allocate(run, sizeof *s);
    double rate = p->variant; // in GB/s
    if (bench_vk_is_cpu()) {
        p->size.width = p->size.height = p->size.width / CPU_SIDE_DIVISOR;
        rate /= CPU_RATE_DIVISOR;
    }
    wtex_texture_desc desc = bench_describe(p, BENCH_USAGE);
    s->bytes = bench_bytes_of(p->format, p->size);
    s->interval_us = p->variant ? (double)s->bytes / rate / 1000 : 0;
    s->noise = bench_noise(SOURCE_BYTES);
    for (size_t i = 0; i < LOADERS; i++)
        s->lanes[i] = (lane){s, .loader = bench_vk_loader_create(&desc)};
    if (p->expose_at_once && backend.flush)
        backend.flush();
    s->frames = busy_create(FRAME_US);
    double unused[SPELL_FRAMES / 2];
    loaded_spell(s, BENCH_COUNT(unused), unused);
}

static double mean(const double *frame_us) {
    double sum = 0;
    for (size_t i = 0; i < FRAMES; i++)
        sum += frame_us[i];
    return sum / FRAMES;
}

static uint32_t sample(bench_run *run) {
    streaming *s = run->state;
    double alone[FRAMES], loaded[FRAMES], rate = 0;
    for (size_t first = 0; first < FRAMES; first += SPELL_FRAMES) {
        busy_run(&s->frames, SPELL_FRAMES, alone + first);
        rate += loaded_spell(s, SPELL_FRAMES, loaded + first) / SPELLS;
    }
    bench_note("gb_per_s", rate);
    bench_note("frame_us", mean(alone));
    bench_note("loaded_frame_us", mean(loaded));
    bench_sort(loaded, FRAMES);
    bench_note("p99_frame_us", loaded[FRAMES * 99 / 100 - 1]);
    return 2 * FRAMES;
}

static bool check(bench_run *run) {
    streaming *s = run->state;
    for (size_t i = 0; i < LOADERS; i++)
        if (!bench_holds(s->lanes[i].ready, 0, s->lanes[i].last))
            return false;
    return true;
}

static void teardown(bench_run *run) {
    streaming *s = run->state;
    for (size_t i = 0; i < LOADERS; i++)
        bench_vk_loader_destroy(s->lanes[i].loader);
    busy_destroy(&s->frames);
}

void bench_add_streaming(void) {
    static const bench_workload workload = {setup, sample, check, teardown, .once = true};
    const bench_target two_percent = {.gpu = 1 / 1.02};
    bench_params params = {WTEX_FORMAT_RGBA8_UNORM_SRGB, {2048, 2048}, .variant = 6};
    bench_add("streaming", &workload, params, "streaming/2048x2048");
    bench_aim(two_percent);
    params.size = (wtex_extent){720, 720};
    bench_add("streaming", &workload, params, "streaming/720x720");
    bench_aim(two_percent);
    params = (bench_params){WTEX_FORMAT_RGBA8_UNORM_SRGB, {2048, 2048}};
    bench_add("streaming", &workload, params, "streaming/flat_out");
    // Once a program has flushed, wtex submits each exposure at once. That lasts, so it comes last.
    params = (bench_params){
        WTEX_FORMAT_RGBA8_UNORM_SRGB, {720, 720}, .expose_at_once = true, .variant = 6};
    bench_add("streaming", &workload, params, "streaming/720x720_flushed");
}
