// Other workloads under pressure: from threads, from live textures, and from never waiting.
#include "workloads/workloads.h"

#include <pthread.h>
#include <time.h>

enum {
    THREADS = 4
};

// The state of each workload here: runs of the inner workload.
typedef struct inner_runs {
    size_t count;
    bench_run runs[THREADS];
} inner_runs;

static inner_runs *begin_inner(bench_run *run, size_t count) {
    inner_runs *inner = run->state = bench_allocate(run, sizeof *inner);
    inner->count = count;
    for (size_t i = 0; i < count; i++)
        bench_run_begin(&inner->runs[i], run->params.inner, run->params);
    return inner;
}

static uint32_t sample_inner(bench_run *run) {
    return run->params.inner->sample(((inner_runs *)run->state)->runs);
}

static bool check_inner(bench_run *run) {
    inner_runs *inner = run->state;
    for (size_t i = 0; i < inner->count; i++)
        if (!run->params.inner->check(&inner->runs[i]))
            return false;
    return true;
}

static void end_inner(bench_run *run) {
    inner_runs *inner = run->state;
    for (size_t i = 0; i < inner->count; i++)
        bench_run_end(&inner->runs[i], run->params.inner);
}

// ---- Threads

static void setup_threads(bench_run *run) {
    begin_inner(run, THREADS);
}

static void *work(void *argument) {
    bench_run *run = argument;
    run->params.inner->sample(run);
    return NULL;
}

static uint32_t sample_threads(bench_run *run) {
    inner_runs *inner = run->state;
    pthread_t threads[THREADS];
    if (backend.share)
        backend.share(true);
    for (size_t i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, &inner->runs[i]))
            bench_fail("cannot start a thread");
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    if (backend.share)
        backend.share(false);
    return THREADS * run->params.calls;
}

const bench_workload bench_threads = {setup_threads, sample_threads, check_inner, end_inner};

// ---- Live textures

static void setup_crowd(bench_run *run) {
    wtex_texture_desc desc = bench_describe(&run->params, BENCH_USAGE);
    desc.size = (wtex_extent){1, 1, 1};
    bench_create_textures(run, run->params.bystanders, &desc);
    for (size_t i = 0; i < run->texture_count; i++) {
        bench_fill(&run->textures[i], 0, bench_noise(16));
        if (i % 1000 == 999)
            backend.finish();
    }
    begin_inner(run, 1);
}

const bench_workload bench_crowd = {setup_crowd, sample_inner, check_inner, end_inner};

// ---- Idling

static void setup_idle(bench_run *run) {
    begin_inner(run, 1);
    sample_inner(run);
}

// An operation is one millisecond of sleep.
static uint32_t sample_idle(bench_run *run) {
    (void)run;
    nanosleep(&(struct timespec){.tv_nsec = 500L * 1000 * 1000}, NULL);
    return 500;
}

const bench_workload bench_idle = {setup_idle, sample_idle, check_inner, end_inner, .once = true};

// ---- Streaming

// Staging without a bound could take all of the machine's memory, so it gets a tenth of the bytes.
static uint32_t upload_count(const bench_params *p) {
    return backend.trim ? p->calls : p->calls / 10;
}

static void setup_stream(bench_run *run) {
    wtex_texture_desc desc = bench_describe(&run->params, BENCH_USAGE);
    bench_create_textures(run, run->params.textures, &desc);
    bench_source_of_call(&run->params, 0);
}

static uint32_t sample_stream(bench_run *run) {
    const bench_params *p = &run->params;
    for (uint32_t i = 0; i < upload_count(p); i++) {
        bench_fill(&run->textures[i % p->textures], 0, bench_source_of_call(p, i));
        if (i % p->textures == p->textures - 1)
            backend.flush();
    }
    backend.finish();
    bench_note("streamed_bytes", (double)bench_bytes_of(p->format, p->size) * upload_count(p));
    if (backend.trim) {
        bench_note("peak_staging_bytes", (double)backend.stats().peak_staging_bytes);
        backend.trim();
        bench_note("trimmed_staging_bytes", (double)backend.stats().staging_bytes);
    }
    return upload_count(p);
}

static bool check_stream(bench_run *run) {
    const bench_params *p = &run->params;
    for (uint32_t i = upload_count(p) - p->textures; i < upload_count(p); i++)
        if (!bench_holds(&run->textures[i % p->textures], 0, bench_source_of_call(p, i)))
            return false;
    return true;
}

const bench_workload bench_stream = {setup_stream, sample_stream, check_stream, .once = true};
