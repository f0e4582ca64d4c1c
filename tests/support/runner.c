// main(): runs each registered case under Check, cleans up after it and counts the outcomes.
#include "internal.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct test_case {
    struct test_case *next;
    char suite[64];
    const char *file;
    int line;
    const char *name;
    void (*body)(int);
    int count;
} test_case;

typedef struct deferred {
    struct deferred *next;
    void (*cleanup)(void *object);
    void *object;
} deferred;

typedef struct tally {
    unsigned passed, failed, skipped;
    char reasons[2048]; // a line for each different reason to skip
} tally;

static test_case *cases;
static const char *program;
static void (*finish_run)(void);

static struct {
    const test_case *test;
    bool failed;
    size_t deferred_count;
    deferred *deferred;
    jmp_buf skip;
    char skip_reason[256];
    char context[256];
} running;

static void *must_allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory) {
        fprintf(stderr, "The tests ran out of memory, asking for %zu bytes\n", size);
        abort();
    }
    return memory;
}

static bool comes_before(const test_case *a, const test_case *b) {
    int order = strcmp(a->file, b->file);
    return order ? order < 0 : a->line < b->line;
}

void test_register(const char *file, int line, const char *name, void (*body)(int), int count) {
    test_case *test = must_allocate(sizeof *test);
    *test = (test_case){.file = file, .line = line, .name = name, .body = body, .count = count};
    const char *slash = strrchr(file, '/');
    const char *stem = slash ? slash + 1 : file;
    snprintf(test->suite, sizeof test->suite, "%.*s", (int)strcspn(stem, "."), stem);

    test_case **link = &cases;
    while (*link && comes_before(*link, test))
        link = &(*link)->next;
    test->next = *link;
    *link = test;
}

void test_skip(const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(running.skip_reason, sizeof running.skip_reason, format, args);
    va_end(args);
    longjmp(running.skip, 1);
}

void test_context(const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(running.context, sizeof running.context, format, args);
    va_end(args);
}

void test_fail(const char *file, int line, const char *format, ...) {
    char message[1536];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    _ck_assert_failed(file, line, "Failed", "%s%s%s", running.context, *running.context ? ": " : "",
                      message);
    abort(); // not reached, but Check says so only where it can fork
}

void test_check_equal(const char *file, int line, const char *text, uint64_t got, uint64_t want) {
    if (got != want)
        test_fail(file, line, "%s is %" PRId64 ", not %" PRId64, text, (int64_t)got, (int64_t)want);
}

void test_check_bytes(const char *file, int line, const void *got, const void *want, size_t size) {
    if (size == 0 || memcmp(got, want, size) == 0)
        return;
    const uint8_t *a = got;
    const uint8_t *b = want;
    size_t first = 0;
    size_t last = 0;
    size_t wrong = 0;
    for (size_t i = 0; i < size; i++) {
        if (a[i] == b[i])
            continue;
        first = wrong++ ? first : i;
        last = i;
    }
    test_fail(file, line, "byte %zu is 0x%02x, not 0x%02x; %zu of %zu differ, the last at %zu",
              first, a[first], b[first], wrong, size, last);
}

void test_defer(void (*cleanup)(void *object), void *object) {
    deferred *entry = must_allocate(sizeof *entry);
    *entry = (deferred){running.deferred, cleanup, object};
    running.deferred = entry;
    running.deferred_count++;
}

void *test_alloc(size_t size) {
    void *memory = must_allocate(size);
    test_defer(free, memory);
    return memory;
}

bool harness_case_failed(void) {
    return running.failed;
}

void harness_at_end(void (*finish)(void)) {
    finish_run = finish;
}

size_t test_mark(void) {
    return running.deferred_count;
}

void test_unwind(size_t mark) {
    while (running.deferred_count > mark) {
        running.deferred_count--;
        deferred entry = *running.deferred;
        free(running.deferred);
        running.deferred = entry.next;
        entry.cleanup(entry.object);
    }
}

static void run_body(int iteration) {
    if (!setjmp(running.skip))
        running.test->body(iteration);
    test_unwind(0);
}

// Only a failure, which leaves run_body early, leaves anything for this to do.
static void clean_up_failure(void) {
    running.failed = true;
    test_unwind(0);
}

// One run of a case has a runner to itself, so that its failure is printed before the next starts.
static bool passes_under_check(const test_case *test, int iteration) {
    const TTest entry = {test->name, run_body, test->file, test->line};
    TCase *tcase = tcase_create(test->name);
    tcase_add_loop_test(tcase, &entry, iteration, iteration + 1);
    tcase_add_checked_fixture(tcase, NULL, clean_up_failure);
    Suite *suite = suite_create(test->suite);
    suite_add_tcase(suite, tcase);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_SILENT);

    bool passed = srunner_ntests_failed(runner) == 0;
    if (!passed) {
        TestResult **failures = srunner_failures(runner);
        printf("\n  %s:%d: %s", tr_lfile(*failures), tr_lno(*failures), tr_msg(*failures));
        free((void *)failures);
    }
    srunner_free(runner);
    return passed;
}

static void count_skip(tally *counts, const char *reason) {
    size_t length = strlen(counts->reasons);
    if (!strstr(counts->reasons, reason))
        snprintf(counts->reasons + length, sizeof counts->reasons - length, "  skipped: %s\n",
                 reason);
    counts->skipped++;
}

static void run_once(const test_case *test, int iteration, tally *counts) {
    running.test = test;
    running.failed = false;
    running.skip_reason[0] = running.context[0] = '\0';
    harness_seed_case(test->name, iteration);

    bool passed = passes_under_check(test, iteration);
    if (harness_print_reports() > 0 || !passed) {
        printf("\n  FAILED %s.%s[%d] with WTEX_TEST_SEED=%" PRIu64 " %s\n ", test->suite,
               test->name, iteration, harness_seed(), running.context);
        counts->failed++;
    } else if (*running.skip_reason) {
        count_skip(counts, running.skip_reason);
    } else {
        counts->passed++;
    }
}

static bool is_selected(const char *variable, const char *name) {
    return strcmp(harness_setting(variable, name), name) == 0;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void run_case(const test_case *test, tally *total) {
    printf("%s.%s:", test->suite, test->name);
    tally counts = {0};
    double start = seconds_now();
    // Each repeat is as likely as any other to be among those that run.
    uint32_t wanted = test_repeats((uint32_t)test->count);
    harness_seed_case(test->name, -1);
    test_rng chooser = *test_random();
    for (int i = 0; i < test->count; i++) {
        if (test_rng_below(&chooser, (uint32_t)(test->count - i)) < wanted) {
            wanted--;
            run_once(test, i, &counts);
        } else {
            count_skip(&counts, "WTEX_TEST_REPEATS leaves it out");
        }
    }
    printf(" %u of %d ok (%.2f s)\n%s", counts.passed, test->count, seconds_now() - start,
           counts.reasons);
    total->passed += counts.passed;
    total->failed += counts.failed;
    total->skipped += counts.skipped;
}

char *test_beside_program(const char *name) {
    size_t folder = strlen(program);
    while (folder && !strchr("/\\", program[folder - 1]))
        folder--;
    size_t size = folder + strlen(name) + 1;
    char *path = test_alloc(size);
    snprintf(path, size, "%.*s%s", (int)folder, program, name);
    return path;
}

int main(int argc, char **argv) {
    program = argc ? argv[0] : "";
    setvbuf(stdout, NULL, _IONBF, 0); // so that a crash follows the name of its case
    tally total = {0};
    for (const test_case *test = cases; test; test = test->next)
        if (is_selected("CK_RUN_SUITE", test->suite) && is_selected("CK_RUN_CASE", test->name))
            run_case(test, &total);
    if (finish_run)
        finish_run();
    if (harness_print_reports() > 0) {
        printf("\n  FAILED while closing the shared device\n");
        total.failed++;
    }
    printf("%u passed, %u failed, %u skipped\n", total.passed, total.failed, total.skipped);
    // A selection that matches nothing is a mistake, not a pass.
    return total.failed == 0 && total.passed + total.skipped > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
