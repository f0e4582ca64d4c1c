// Seeded random numbers: SplitMix64.
#include "internal.h"

#include <string.h>

static test_rng case_rng;

uint64_t test_rng_next(test_rng *rng) {
    rng->state += 0x9E3779B97F4A7C15U;
    uint64_t z = rng->state;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

uint32_t test_rng_below(test_rng *rng, uint32_t limit) {
    return (uint32_t)(((test_rng_next(rng) >> 32) * limit) >> 32);
}

void test_rng_fill(test_rng *rng, void *data, size_t size) {
    uint8_t *bytes = data;
    for (; size >= 8; size -= 8, bytes += 8) {
        uint64_t word = test_rng_next(rng);
        memcpy(bytes, &word, 8);
    }
    while (size-- > 0)
        *bytes++ = (uint8_t)test_rng_next(rng);
}

// A case's numbers do not depend on which other cases run.
void harness_seed_case(const char *name, int iteration) {
    case_rng.state = harness_seed();
    for (; *name; name++)
        case_rng.state = test_rng_next(&case_rng) + (uint8_t)*name;
    case_rng.state = test_rng_next(&case_rng) + (uint64_t)iteration;
}

test_rng *test_random(void) {
    return &case_rng;
}

uint8_t *test_random_bytes(size_t size) {
    uint8_t *bytes = test_alloc(size);
    test_rng_fill(&case_rng, bytes, size);
    return bytes;
}
