// The benchmark's own memory. Touching a new page is slow, above all in a sandbox, so large blocks
// are reserved once and reused: only the pages that are used cost memory.
#include "harness/bench.h"

#include <stdlib.h>
#include <string.h>

#define LARGE_BYTES ((size_t)64 << 10)
#define BLOCK_BYTES ((size_t)256 << 20)

static struct block {
    void *memory;
    size_t touched;
    bool taken;
} blocks[8];

static void *fresh(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        bench_fail("out of memory for %zu bytes", size);
    return memory;
}

void *bench_zeroed(size_t size) {
    if (size < LARGE_BYTES || size > BLOCK_BYTES)
        return fresh(size);
    for (struct block *block = blocks; block < blocks + BENCH_COUNT(blocks); block++) {
        if (block->taken)
            continue;
        if (!block->memory)
            block->memory = fresh(BLOCK_BYTES);
        memset(block->memory, 0, size < block->touched ? size : block->touched);
        block->touched = size > block->touched ? size : block->touched;
        block->taken = true;
        return block->memory;
    }
    return fresh(size);
}

void bench_free(void *memory) {
    for (struct block *block = blocks; block < blocks + BENCH_COUNT(blocks); block++) {
        if (block->memory == memory) {
            block->taken = false;
            return;
        }
    }
    free(memory);
}

void *bench_allocate(bench_run *run, size_t size) {
    for (size_t i = 0; i < BENCH_COUNT(run->allocations); i++)
        if (!run->allocations[i])
            return run->allocations[i] = bench_zeroed(size);
    bench_fail("a run has too many allocations");
}

// SplitMix64.
uint64_t bench_random(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

uint32_t bench_between(uint64_t *seed, uint32_t least, uint32_t greatest) {
    return least + (uint32_t)(bench_random(seed) % (greatest - least + 1));
}

const uint8_t *bench_noise(size_t size) {
    const size_t capacity = (size_t)1 << 30;
    static uint64_t *words, state;
    static size_t filled;
    if (size > capacity)
        bench_fail("a source of %zu bytes is too large", size);
    if (!words)
        words = fresh(capacity);
    for (; filled * sizeof *words < size; filled++)
        words[filled] = bench_random(&state);
    return (const uint8_t *)words;
}
