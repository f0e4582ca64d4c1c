// Times one point.
#include "harness/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum {
    WARM_UPS = 3,
    // Within the cap, sampling goes on until there are this many and it has taken this long.
    ENOUGH_SAMPLES = 15,
    ENOUGH_US = 10000,
    MOST_SAMPLES = 255,
    // Whatever the cap, sampling goes on until there are this many or it has taken this long.
    LEAST_SAMPLES = 3,
    LEAST_US = 100000,
    // Waking from a wait is too small a part of a longer sample for polling to be worth a try.
    LONGEST_POLLED_US = 10000
};

static double microseconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

double bench_now(void) {
    return microseconds(CLOCK_MONOTONIC);
}

// The totals of all pauses.
static double paused_us, paused_cpu_us;

void bench_pause(void) {
    paused_us -= bench_now();
    paused_cpu_us -= microseconds(CLOCK_THREAD_CPUTIME_ID);
}

void bench_resume(void) {
    paused_cpu_us += microseconds(CLOCK_THREAD_CPUTIME_ID);
    paused_us += bench_now();
}

static double counted_cpu_us(void) {
    return microseconds(CLOCK_PROCESS_CPUTIME_ID) - paused_cpu_us;
}

void bench_note(const char *key, double value) {
    printf(", \"%s\": %.9g", key, value);
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void bench_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

double bench_median(double *values, size_t count) {
    bench_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void note_stats(wtex_stats before, wtex_stats after, double samples) {
#define PER_SAMPLE(field)                                                                          \
    bench_note("stats." #field, (double)(after.field - before.field) / samples)
    PER_SAMPLE(submits);
    PER_SAMPLE(barriers);
    PER_SAMPLE(copy_commands);
    PER_SAMPLE(zero_fills);
    PER_SAMPLE(compute_copies);
    PER_SAMPLE(draw_copies);
    PER_SAMPLE(shader_conversions);
    PER_SAMPLE(host_copies);
    PER_SAMPLE(bands);
    PER_SAMPLE(streamed_bytes);
#undef PER_SAMPLE
    bench_note("stats.staging_bytes", (double)after.staging_bytes);
    bench_note("stats.scratch_bytes", (double)after.scratch_bytes);
}

static double time_sample(bench_run *run, const bench_workload *workload) {
    double start = bench_now();
    workload->sample(run);
    return bench_now() - start;
}

// The warm-ups after the first. They come right before the samples, because another backend may
// have had the caches and the GPU in between.
static void warm_up(bench_run *run, const bench_workload *workload, double cap_us) {
    double spent = 0;
    for (int i = 1; i < WARM_UPS && spent <= cap_us / 4; i++)
        spent += time_sample(run, workload);
}

// The median time and the mean CPU time of an operation, over some samples.
typedef struct timing {
    double us, cpu_us;
    uint32_t operations; // in each sample
    size_t samples;
} timing;

static bool wants_more(size_t count, double spent_us, double cap_us) {
    if (spent_us >= cap_us)
        return count < LEAST_SAMPLES && spent_us < LEAST_US;
    return count < ENOUGH_SAMPLES || (count < MOST_SAMPLES && spent_us < ENOUGH_US);
}

static timing time_samples(bench_run *run, const bench_workload *workload, double cap_us) {
    double times[MOST_SAMPLES];
    timing t = {0};
    double cpu = counted_cpu_us(), first = bench_now() - paused_us, end;
    do {
        double start = bench_now() - paused_us;
        t.operations = workload->sample(run);
        end = bench_now() - paused_us;
        times[t.samples++] = (end - start) / t.operations;
    } while (!workload->once && wants_more(t.samples, end - first, cap_us));
    t.cpu_us = (counted_cpu_us() - cpu) / t.operations / (double)t.samples;
    t.us = bench_median(times, t.samples);
    return t;
}

// A baseline gets the better time of waiting and polling, and the lesser CPU time, even where no
// one program could have both.
static void try_polling(bench_run *run, const bench_workload *workload, double cap_us, timing *t) {
    backend.spin(true);
    timing polled = time_samples(run, workload, cap_us);
    backend.spin(false);
    bench_note("waiting_us", t->us);
    t->us = fmin(t->us, polled.us);
    t->cpu_us = fmin(t->cpu_us, polled.cpu_us);
}

static void take_samples(bench_run *run, const bench_workload *workload, double cap_us) {
    wtex_stats before = backend.stats ? backend.stats() : (wtex_stats){0};
    timing t = time_samples(run, workload, cap_us);
    if (backend.stats)
        note_stats(before, backend.stats(), (double)t.samples);
    if (backend.spin && !workload->once && !workload->own_waits && !run->params.polled &&
        t.us * t.operations < LONGEST_POLLED_US)
        try_polling(run, workload, cap_us, &t);
    bench_note("us", t.us);
    bench_note("cpu_us", t.cpu_us);
    bench_note("samples", (double)t.samples);
    size_t bytes = bench_bytes_of(run->params.format, run->params.part);
    bench_note("bytes", (double)(bytes + run->params.buffer_bytes));

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    bench_note("peak_rss_bytes", (double)usage.ru_maxrss * 1024);
}

// The measurement in progress.
static struct {
    const bench_workload *workload;
    bench_run run;
    double cap_us;
    double first_us; // of the first warm-up
} current;

void bench_prepare(const bench_point *point, double cap_us) {
    if (current.workload)
        bench_fail("%s was asked for before the last point was concluded", point->name);
    current.workload = point->workload;
    current.cap_us = cap_us;
    bench_run_begin(&current.run, current.workload, point->params);
    if (current.run.skipped)
        printf(", \"skipped\": \"%s\"", current.run.skipped);
    bool warms = !current.run.skipped && !current.workload->once;
    current.first_us = warms ? time_sample(&current.run, current.workload) : 0;
    if (warms)
        bench_note("first_sample_us", current.first_us);
}

static const bench_workload *prepared_workload(void) {
    if (!current.workload)
        bench_fail("no point is prepared");
    return current.workload;
}

void bench_time(void) {
    const bench_workload *workload = prepared_workload();
    if (current.first_us > 0 && current.first_us < current.cap_us + LEAST_US)
        warm_up(&current.run, workload, current.cap_us);
    if (!current.run.skipped)
        take_samples(&current.run, workload, current.cap_us);
}

void bench_conclude(bool check) {
    const bench_workload *workload = prepared_workload();
    if (check && !current.run.skipped && workload->check && !workload->check(&current.run))
        printf(", \"error\": \"wrong bytes\"");
    bench_run_end(&current.run, workload);
    current.workload = NULL;
}
