// Turns the fuzzer's bytes into arguments. Most come out valid, so that calls reach the back end,
// and a few are hostile. Past the end of the input every byte is 0, which picks the plainest value.
#ifndef WTEX_FUZZ_INPUT_H
#define WTEX_FUZZ_INPUT_H

#include "harness.h"

// No buffer that the fuzzer hands to wtex is larger.
#define MOST_CALLER_BYTES (2U << 20)

void input_start(const uint8_t *data, size_t size);
bool input_left(void);

// A number below `limit`, or 0 if that is 0.
uint32_t below(uint32_t limit);
bool coin(void);

// True about once in 128 times.
bool hostile(void);

// `valid` or, when hostile, a neighbour of it, an extreme or any number.
uint32_t near(uint32_t valid);
uint64_t near64(uint64_t valid);

// One of the first `count` values of an enum or, when hostile, an unknown one.
uint32_t choice(uint32_t count);

// `pointer` or, when hostile, NULL.
#define OR_NULL(pointer) (hostile() ? NULL : (pointer))

// NULL, or text that may be long, broken UTF-8 or look like a format string.
const char *any_label(void);

// Any double, NaN and the infinities included.
double any_number(void);

// Memory of exactly `size` bytes, so that the sanitizer sees any step outside it.
typedef struct caller_memory {
    void *data;
    size_t size;
} caller_memory;

// About `wanted` bytes, all `fill`, that last until caller_memory_free_all.
caller_memory caller_memory_of(uint64_t wanted, uint8_t fill);
void caller_memory_free_all(void);

#endif
