// A sampler mixes a texel with its neighbours whatever their alpha, and editors often store black
// under an alpha of 0. So that colour is replaced. All of it is, not only a rim, because a texel of
// a small mip covers pixels that lie far from the edge.
#include "load/load.h"

#include <stdlib.h>
#include <string.h>

enum {
    STRETCH = 16 // pixels of a row that are looked at together, in loops that compilers vectorise
};

typedef struct picture {
    uint8_t *pixels;
    size_t width, count;
    size_t pixel_bytes, alpha_bytes;
} picture;

// A pixel's last four bytes, or its two, which hold its alpha; and which bits those are.
WTEX_INLINE size_t tail_bytes(picture p) {
    return WTEX_MIN(p.pixel_bytes, sizeof(uint32_t));
}

WTEX_INLINE uint32_t tail_of(picture p, size_t i) {
    uint32_t tail = 0;
    memcpy(&tail, p.pixels + (i + 1) * p.pixel_bytes - tail_bytes(p), tail_bytes(p));
    return tail;
}

WTEX_INLINE uint32_t alpha_bits(picture p) {
    const uint32_t ones = UINT32_MAX >> (32 - 8 * p.alpha_bytes);
    return ones << 8 * (wtex_is_little_endian() ? tail_bytes(p) - p.alpha_bytes
                                                : 4 - tail_bytes(p));
}

WTEX_INLINE bool is_clear(picture p, size_t i) {
    return !(tail_of(p, i) & alpha_bits(p));
}

// The first pixel from `i` that is clear, or that is not; `end` if there is none.
WTEX_INLINE size_t find(picture p, bool clear, size_t i, size_t end) {
    for (; i + STRETCH <= end; i += STRETCH) {
        uint32_t count = 0;
        for (size_t k = 0; k < STRETCH; k++)
            count += is_clear(p, i + k);
        if (count != (clear ? 0 : STRETCH))
            break;
    }
    while (i < end && is_clear(p, i) != clear)
        i++;
    return i;
}

// Into a pixel that is clear, and stays so.
WTEX_INLINE void copy_color(picture p, size_t to, size_t from) {
    const size_t head_bytes = p.pixel_bytes - tail_bytes(p);
    const uint32_t tail = tail_of(p, from) & ~alpha_bits(p);
    memcpy(p.pixels + to * p.pixel_bytes, p.pixels + from * p.pixel_bytes, head_bytes);
    memcpy(p.pixels + to * p.pixel_bytes + head_bytes, &tail, tail_bytes(p));
}

// Fills each run of clear pixels in the row from `row` with the colour at its nearer end.
WTEX_INLINE void bleed_along(picture p, uint16_t *distances, size_t row) {
    const size_t end = row + p.width;
    for (size_t i = row, first; (first = find(p, true, i, end)) < end;) {
        i = find(p, false, first, end);
        if (first == row && i == end) {
            memset(distances + row, 0xFF, p.width * sizeof *distances);
            return;
        }
        size_t middle = i == end ? end : first + (i - first) / 2 * (first > row);
        for (size_t k = first; k < middle; k++) {
            distances[k] = (uint16_t)(k - first + 1);
            copy_color(p, k, first - 1);
        }
        for (size_t k = middle; k < i; k++) {
            distances[k] = (uint16_t)(i - k);
            copy_color(p, k, i);
        }
    }
}

// Gives each of `count` pixels from `at` the colour of the one from `next_to`, if that comes from
// nearer.
WTEX_INLINE void take_nearer(picture p, uint16_t *distances, size_t at, size_t next_to,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (distances[next_to + i] + 1 < distances[at + i]) {
            distances[at + i] = (uint16_t)(distances[next_to + i] + 1);
            copy_color(p, at + i, next_to + i);
        }
    }
}

// The same for a stretch in which all do. The copies keep the compiler from fearing an overlap.
WTEX_INLINE void take_all(picture p, uint16_t *distances, size_t at, size_t next_to) {
    uint16_t further[STRETCH];
    uint32_t tails[STRETCH];
    for (size_t i = 0; i < STRETCH; i++) {
        further[i] = (uint16_t)(distances[next_to + i] + 1);
        tails[i] = tail_of(p, next_to + i) & ~alpha_bits(p);
    }
    memcpy(distances + at, further, sizeof further);
    memcpy(p.pixels + at * p.pixel_bytes, tails, sizeof tails);
}

// The same for a whole row. In most stretches no pixel does, or all do.
WTEX_INLINE void bleed_across(picture p, uint16_t *distances, size_t row, size_t next_to) {
    size_t x = 0;
    for (; x + STRETCH <= p.width; x += STRETCH) {
        const uint16_t *own = distances + row + x, *other = distances + next_to + x;
        uint16_t nearer = 0;
        for (size_t i = 0; i < STRETCH; i++)
            nearer += (own[i] != 0) & ((uint16_t)(own[i] - 1) > other[i]);
        if (nearer == STRETCH && p.pixel_bytes == sizeof(uint32_t))
            take_all(p, distances, row + x, next_to + x);
        else if (nearer)
            take_nearer(p, distances, row + x, next_to + x, STRETCH);
    }
    take_nearer(p, distances, row + x, next_to + x, p.width - x);
}

// Distance is counted along rows and columns, so a sweep of each row, then one down the picture and
// one up it, find the nearest.
WTEX_INLINE bool bleed(picture p) {
    if (find(p, true, 0, p.count) == p.count)
        return true;
    uint16_t *distances = calloc(p.count, sizeof *distances);
    if (!distances)
        return false;
    for (size_t row = 0; row < p.count; row += p.width) {
        bleed_along(p, distances, row);
        if (row)
            bleed_across(p, distances, row, row - p.width);
    }
    for (size_t row = p.count - p.width; row; row -= p.width)
        bleed_across(p, distances, row - p.width, row);
    free(distances);
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): they are written through the picture
bool wtex_bleed_color(uint8_t *pixels, uint32_t width, uint32_t height, size_t pixel_bytes,
                      size_t alpha_bytes) {
    size_t count = (size_t)width * height;
    if (pixel_bytes == 4 && alpha_bytes == 1) // the common case, compiled for its sizes
        return bleed((picture){pixels, width, count, 4, 1});
    return bleed((picture){pixels, width, count, pixel_bytes, alpha_bytes});
}
