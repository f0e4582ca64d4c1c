// What the tests need of the operating system and that Windows spells differently. Paths are UTF-8.
#ifndef WTEX_TESTS_SYSTEM_H
#define WTEX_TESTS_SYSTEM_H

#include "harness.h"

#include <stdio.h>

// The path of `name` in a new folder. Both are removed when the case ends.
char *test_temporary_path(const char *name);

// fopen, and mkdir, which says whether it could.
FILE *test_open_file(const char *path, const char *mode);
bool test_make_folder(const char *path);

// Makes a file of these bytes, or fails the case.
void test_write_file(const char *path, const void *data, size_t size);

enum {
    TEST_CRASHED = -1,
    TEST_NOT_FOUND = -2
};

typedef struct test_outcome {
    int exit_code; // or one of the above
    char *output;  // the start of its standard output and error
} test_outcome;

// Runs a program, which may be on the PATH, and waits for it. `arguments` ends with NULL.
test_outcome test_run_program(const char *const *arguments);

// Sets a variable of the environment.
void test_set_variable(const char *name, const char *value);

// The bytes of memory that the machine has.
uint64_t test_machine_memory(void);

// Memory at a multiple of `alignment`, or NULL, and the way to free it.
void *test_aligned_allocate(size_t alignment, size_t size);
void test_aligned_free(void *memory);

#endif
