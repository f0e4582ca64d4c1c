// Stops a thread in the middle of a copy, with a page of memory that it may not touch.
#ifndef WTEX_TESTS_GUARD_H
#define WTEX_TESTS_GUARD_H

#include "harness.h"

// Zeroed memory in whole pages, which lasts until the case ends.
uint8_t *test_map_pages(size_t size);

// Guards the pages that hold `size` bytes from `page`, until the case ends. A thread that touches
// them calls `touched`, from a signal handler, and when that returns they are open and it goes on.
void test_guard_pages(void *page, size_t size, void (*touched)(void));

#endif
