// One backend's executable. It opens a device, then measures the points that it is asked for and
// answers each with a line of JSON. The driver keeps one running for each backend.
#include "harness/bench.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: %s [--exposed] [--in-frame] [--in-place] [--unknown-gpu] [--seed N]\n"
    "       [--tuning FIELD=VALUE]... [--setting NAME=NUMBER]... [--list | POINT...]\n"
    "With no point, it reads `prepare POINT CAP_US`, `time` and `check` or `end` from its input.";

static bench_point points[2048];
static size_t point_count;

void bench_add(const char *suite, const bench_workload *workload, bench_params params,
               const char *name, ...) {
    if (point_count == BENCH_COUNT(points))
        bench_fail("too many points");
    bench_point *point = &points[point_count++];
    *point = (bench_point){.suite = suite, .workload = workload, .params = params};
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(point->name, sizeof point->name, name, arguments);
    va_end(arguments);
}

void bench_aim(bench_target target) {
    points[point_count - 1].target = target;
}

static const bench_point *find(const char *name) {
    for (size_t i = 0; i < point_count; i++)
        if (strcmp(points[i].name, name) == 0)
            return &points[i];
    bench_fail("no point is named \"%s\"; --list shows them", name);
}

static uint64_t parse_number(const char *text) {
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end)
        bench_fail("\"%s\" is not a whole number", text);
    return number;
}

static wtex_path parse_path(const char *text) {
    static const char *const names[] = {
        [WTEX_PATH_AUTO] = "auto", [WTEX_PATH_NEVER] = "never", [WTEX_PATH_ALWAYS] = "always"};
    for (size_t i = 0; i < BENCH_COUNT(names); i++)
        if (strcmp(text, names[i]) == 0)
            return (wtex_path)i;
    bench_fail("\"%s\" is not auto, never or always", text);
}

// Cuts "NAME=VALUE" down to its name, and gives the value.
static char *split(char *pair) {
    char *value = strchr(pair, '=');
    if (!value)
        bench_fail("\"%s\" is not NAME=VALUE", pair);
    *value = '\0';
    return value + 1;
}

static void parse_setting(char *name, bench_options *options) {
    if (options->setting_count == BENCH_COUNT(options->settings))
        bench_fail("too many settings");
    options->settings[options->setting_count].value = parse_number(split(name));
    options->settings[options->setting_count++].name = name;
}

static void parse_tuning(char *field, wtex_tuning *tuning) {
    const char *value = split(field);
    if (strcmp(field, "staging_cap") == 0)
        tuning->staging_cap = parse_number(value);
    else if (strcmp(field, "worker_threads") == 0)
        tuning->worker_threads = wtex_count((uint32_t)parse_number(value));
    else if (strcmp(field, "host_copy") == 0)
        tuning->host_copy = parse_path(value);
    else if (strcmp(field, "compute_copy") == 0)
        tuning->compute_copy = parse_path(value);
    else if (strcmp(field, "shader_convert") == 0)
        tuning->shader_convert = parse_path(value);
    else if (strcmp(field, "bands") == 0)
        tuning->bands = parse_path(value);
    else if (strcmp(field, "transfer_queue") == 0)
        tuning->transfer_queue = parse_path(value);
    else if (strcmp(field, "draw_copy") == 0)
        tuning->draw_copy = parse_path(value);
    else if (strcmp(field, "inline_write") == 0)
        tuning->inline_write = parse_path(value);
    else if (strcmp(field, "blit") == 0)
        tuning->blit = parse_path(value);
    else
        bench_fail("wtex_tuning has no field \"%s\"", field);
}

static void begin_answer(const char *name) {
    printf("{\"name\": \"%s\"", name);
}

static void end_answer(void) {
    puts("}");
    fflush(stdout);
}

static void open_device(const bench_options *options) {
    double start = bench_now();
    bench_adapter adapter = backend.open(options);
    double elapsed = bench_now() - start;
    for (char *c = adapter.name; *c; c++)
        if (*c == '"' || *c == '\\' || *c < ' ')
            *c = '?';
    printf("{\"adapter\": \"%s\", \"cpu\": %s, \"start_us\": %.0f", adapter.name,
           adapter.cpu ? "true" : "false", elapsed);
    if (backend.note_device)
        backend.note_device();
    end_answer();
}

static void serve(void) {
    char step[16], name[64] = "", cap[32];
    while (scanf("%15s", step) == 1) {
        bool prepare = strcmp(step, "prepare") == 0 && scanf("%63s %31s", name, cap) == 2;
        begin_answer(name);
        if (prepare)
            bench_prepare(find(name), (double)parse_number(cap));
        else if (strcmp(step, "time") == 0)
            bench_time();
        else if (strcmp(step, "check") == 0 || strcmp(step, "end") == 0)
            bench_conclude(step[0] == 'c');
        else
            bench_fail("\"%s\" is no step", step);
        end_answer();
    }
}

static void measure(const bench_point *point) {
    begin_answer(point->name);
    bench_prepare(point, INFINITY);
    bench_time();
    bench_conclude(true);
    end_answer();
}

static void describe(const bench_point *point) {
    const bench_target *target = &point->target;
    begin_answer(point->name);
    printf(", \"suite\": \"%s\", \"against\": \"%s\"", point->suite,
           target->against ? target->against : "");
    bench_note("gpu", target->gpu);
    bench_note("lavapipe", target->lavapipe);
    bench_note("lavapipe_exposed", target->lavapipe_exposed);
    bench_note("gpu_us", target->gpu_us);
    bench_note("gpu_cpu_us", target->gpu_cpu_us);
    end_answer();
}

int main(int argc, char **argv) {
    bench_options options = {0};
    bool list = false;
    int next = 1;
    for (; next < argc && argv[next][0] == '-'; next++) {
        if (strcmp(argv[next], "--exposed") == 0)
            options.exposed = true;
        else if (strcmp(argv[next], "--in-frame") == 0)
            options.exposed = options.in_frame = true;
        else if (strcmp(argv[next], "--in-place") == 0)
            options.exposed = options.in_place = true;
        else if (strcmp(argv[next], "--unknown-gpu") == 0)
            options.unknown_gpu = true;
        else if (strcmp(argv[next], "--seed") == 0 && next + 1 < argc)
            options.seed = parse_number(argv[++next]);
        else if (strcmp(argv[next], "--setting") == 0 && next + 1 < argc)
            parse_setting(argv[++next], &options);
        else if (strcmp(argv[next], "--list") == 0)
            list = true;
        else if (strcmp(argv[next], "--tuning") == 0 && next + 1 < argc)
            parse_tuning(argv[++next], &options.tuning);
        else
            bench_fail(usage, argv[0]);
    }
    backend.add_points(&options);
    if (list) {
        for (size_t i = 0; i < point_count; i++)
            describe(&points[i]);
        return 0;
    }

    open_device(&options);
    if (next == argc)
        serve();
    for (; next < argc; next++)
        measure(find(argv[next]));
    backend.close();
    return 0;
}
