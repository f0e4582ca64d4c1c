// A record of Vulkan calls as text, such as "begin barrier(images) fill(20,12) barrier end ".
// trace.c has the word for each call. For one thread.
#ifndef WTEX_TESTS_TRACE_H
#define WTEX_TESTS_TRACE_H

#include <harness.h>

// Traces the private devices that the case makes from now on, starting from an empty record.
void trace_start(void);

// Adds a word and a space, and empties the record.
void trace(const char *format, ...) TEST_PRINTF(1);
void trace_forget(void);

// The record has `text` exactly this many times.
#define CHECK_CALLS(text, times) check_calls(__FILE__, __LINE__, text, times)
void check_calls(const char *file, int line, const char *text, unsigned times);
unsigned count_calls(const char *text);

#endif
