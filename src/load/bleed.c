// A sampler mixes a texel with its neighbours whatever their alpha, and editors often store black
// under an alpha of 0. So that colour is replaced. All of it is, not only a rim, because a texel of
// a small mip covers pixels that lie far from the edge.
#include "load/load.h"

#include <stdlib.h>
#include <string.h>

enum {
    STRETCH = 16 // pixels of a row that are looked at together
};

typedef struct picture {
    uint8_t *pixels;
    size_t width, count;
    size_t pixel_bytes, alpha_bytes;
} picture;

WTEX_INLINE bool is_clear(picture p, size_t i) {
    uint32_t alpha = 0;
    memcpy(&alpha, p.pixels + (i + 1) * p.pixel_bytes - p.alpha_bytes, p.alpha_bytes);
    return alpha == 0;
}

WTEX_INLINE void copy_color(picture p, size_t to, const uint8_t *from) {
    memcpy(p.pixels + to * p.pixel_bytes, from, p.pixel_bytes - p.alpha_bytes);
}

// Fills each run of clear pixels in the row from `row` with the colour at its nearer end.
WTEX_INLINE void bleed_along(picture p, uint16_t *distances, size_t row) {
    const size_t end = row + p.width;
    for (size_t i = row; i < end; i++) {
        if (!is_clear(p, i))
            continue;
        const size_t first = i;
        while (i < end && is_clear(p, i))
            i++;
        if (first == row && i == end) {
            memset(distances + row, 0xFF, p.width * sizeof *distances);
            return;
        }
        size_t middle = i == end ? end : first + (i - first) / 2 * (first > row);
        for (size_t k = first; k < middle; k++) {
            distances[k] = (uint16_t)(k - first + 1);
            copy_color(p, k, p.pixels + (first - 1) * p.pixel_bytes);
        }
        for (size_t k = middle; k < i; k++) {
            distances[k] = (uint16_t)(i - k);
            copy_color(p, k, p.pixels + i * p.pixel_bytes);
        }
    }
}

// Gives the row from `row` each colour of the row from `next_to` that comes from nearer.
WTEX_INLINE void bleed_across(picture p, uint16_t *distances, size_t row, size_t next_to) {
    uint16_t *own = distances + row;
    const uint16_t *other = distances + next_to;
    for (size_t x = 0; x < p.width; x += STRETCH) {
        uint16_t any = 0;
        for (size_t i = 0; i < STRETCH;
             i++) // compilers vectorise this, and most stretches end here
            any |= (uint16_t)((uint16_t)(own[x + i] - 1) > other[x + i] ? own[x + i] : 0);
        for (size_t i = x; any && i < WTEX_MIN(x + STRETCH, p.width); i++) {
            if (other[i] + 1 < own[i]) {
                own[i] = (uint16_t)(other[i] + 1);
                copy_color(p, row + i, p.pixels + (next_to + i) * p.pixel_bytes);
            }
        }
    }
}

// Distance is counted along rows and columns, so a sweep of each row, then one down the picture and
// one up it, find the nearest.
WTEX_INLINE bool bleed(picture p) {
    size_t first_clear = 0;
    while (first_clear < p.count && !is_clear(p, first_clear))
        first_clear++;
    if (first_clear == p.count)
        return true;
    uint16_t *distances = calloc(p.count + STRETCH, sizeof *distances);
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
