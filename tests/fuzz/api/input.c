#include "input.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const uint8_t *next, *end;
static void *blocks[4];
static size_t block_count;

void input_start(const uint8_t *data, size_t size) {
    next = data;
    end = size ? data + size : data;
}

bool input_left(void) {
    return next != end;
}

static uint64_t bytes(int count) {
    uint64_t value = 0;
    while (count--)
        value = value << 8 | (input_left() ? *next++ : 0U);
    return value;
}

uint32_t below(uint32_t limit) {
    return limit < 2 ? 0 : (uint32_t)(bytes(limit <= 256 ? 1 : 3) % limit);
}

bool coin(void) {
    return below(2);
}

// Not 0xFF, which mutations favour.
bool hostile(void) {
    return bytes(1) % 128 == 37;
}

static uint64_t stray(uint64_t valid, uint64_t largest) {
    switch (below(8)) {
    case 0:
        return valid + 1 + below(4);
    case 1:
        return valid - 1 - below(4);
    case 2:
        return below(3);
    case 3:
        return largest - below(4);
    case 4: // added to something small, it wraps round
        return 0 - (valid ? valid : 256);
    case 5:
        return ((uint64_t)1 << below(largest == UINT32_MAX ? 32 : 64)) + below(3) - 1;
    case 6: // as well aligned as the valid one
        return valid + ((uint64_t)256 << below(largest == UINT32_MAX ? 24 : 56));
    default:
        return bytes(8);
    }
}

uint32_t near(uint32_t valid) {
    return hostile() ? (uint32_t)stray(valid, UINT32_MAX) : valid;
}

uint64_t near64(uint64_t valid) {
    return hostile() ? stray(valid, UINT64_MAX) : valid;
}

uint32_t choice(uint32_t count) {
    return hostile() ? (uint32_t)stray(count, UINT32_MAX) : below(count);
}

const char *any_label(void) {
    static char long_label[1500];
    for (size_t i = 0; !long_label[sizeof long_label - 2]; i++)
        long_label[i] = "\xE2\x82\xAC"[i % 3];
    const char *const labels[] = {NULL, "", "atlas", "%s%n%99999d", "\x80\xFF\xC0\"\n", long_label};
    return labels[below(COUNT_OF(labels))];
}

double any_number(void) {
    static const double numbers[] = {0,     1,       0.5,      -1,       255,       256,    65536,
                                     1e-45, 0x1p31,  -0x1p31,  0x1p32,   0x1p64,    1e39,   -1e39,
                                     NAN,   DBL_MAX, -DBL_MAX, INFINITY, -INFINITY, DBL_MIN};
    return numbers[below(COUNT_OF(numbers))];
}

caller_memory caller_memory_of(uint64_t wanted, uint8_t fill) {
    uint64_t size = near64(wanted);
    caller_memory memory = {.size = size <= MOST_CALLER_BYTES ? size : 64};
    if (hostile())
        return memory;
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): no byte of it may be touched
    memory.data = blocks[block_count++] = malloc(memory.size);
    memset(memory.data, fill, memory.size);
    return memory;
}

void caller_memory_free_all(void) {
    while (block_count)
        free(blocks[--block_count]);
}
