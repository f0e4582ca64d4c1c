// Undoes PNG's row filters. Each pixel is predicted from those to its left, above it, and above
// that left one, so one row is a long chain that leaves the processor idle. But the pixels of a
// diagonal, with each row one pixel behind the row above, do not depend on each other. So a group
// of rows is gathered into a tile of diagonals, each is undone by a loop that compilers vectorise,
// and the tile is scattered to the result.
#include "base/cpu.h"
#include "image/png_rows.h"

#include <string.h>

enum {
    ROWS = WTEX_PNG_GROUP_ROWS,
    MAX_PIXEL_BYTES = 8,
    GROUP_BYTES = ROWS * MAX_PIXEL_BYTES,
    // Row 0 is the finished row above the group, and one more takes what the last spills.
    MAX_DIAGONAL_BYTES = (2 + ROWS) * MAX_PIXEL_BYTES,
    HISTORY = 2, // diagonals that a prediction looks back
    TILE_DIAGONALS = 64
};

enum {
    FILTER_SUB = 1,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH
};

// For each byte of a diagonal, 0xFF or 0: which neighbours its filter uses, and how. With the
// others taken as 0, Paeth's predictor is also that of None, Sub and Up.
typedef struct masks {
    uint8_t left[GROUP_BYTES], up[GROUP_BYTES], corner[GROUP_BYTES], average[GROUP_BYTES];
} masks;

typedef void undoer(uint8_t *restrict bytes, const uint8_t *restrict lefts,
                    const uint8_t *restrict ups, const uint8_t *restrict corners,
                    const masks *restrict uses, size_t pixel_bytes);

typedef struct group {
    undoer *undo;
    size_t pixel_bytes, diagonal_bytes;
    uint32_t width;
    masks uses;
    uint8_t tile[(HISTORY + TILE_DIAGONALS) * MAX_DIAGONAL_BYTES];
} group;

// The one of three that is nearest to left + up - corner, with no sum that overflows a byte.
WTEX_INLINE uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner) {
    uint8_t low = WTEX_MIN(left, up), high = WTEX_MAX(left, up);
    uint8_t raised = WTEX_MAX(corner, low), lowered = WTEX_MIN(corner, high);
    uint8_t over = (uint8_t)(raised - low), under = (uint8_t)(high - lowered);
    uint8_t half_over = over >> 1, half_under = under >> 1;
    uint8_t not_high = under <= half_over ? low : corner;
    return over <= half_under ? high : not_high;
}

WTEX_INLINE uint8_t predict(uint8_t left, uint8_t up, uint8_t corner, const masks *uses, size_t i) {
    left &= uses->left[i];
    up &= uses->up[i];
    uint8_t nearest = paeth(left, up, corner & uses->corner[i]);
    uint8_t mean = (uint8_t)((left & up) + ((uint8_t)(left ^ up) >> 1));
    return nearest ^ ((nearest ^ mean) & uses->average[i]);
}

// The same loop for each set of instructions. It is a macro because gcc vectorises it only while it
// sees `restrict`, which it forgets when it inlines.
#define UNDOER(name, target)                                                                       \
    static target WTEX_NOINLINE void name(                                                         \
        uint8_t *restrict bytes, const uint8_t *restrict lefts, const uint8_t *restrict ups,       \
        const uint8_t *restrict corners, const masks *restrict uses, size_t pixel_bytes) {         \
        for (size_t i = 0; i < ROWS * pixel_bytes; i++)                                            \
            bytes[i] = (uint8_t)(bytes[i] + predict(lefts[i], ups[i], corners[i], uses, i));       \
    }
UNDOER(undo_narrow, )
UNDOER(undo_wide, WTEX_AVX2_TARGET)

static void undo_tile(group *g, size_t diagonals) {
    size_t pixel = g->pixel_bytes, diagonal = g->diagonal_bytes;
    for (size_t d = HISTORY; d < HISTORY + diagonals; d++) {
        uint8_t *bytes = g->tile + d * diagonal + pixel;
        const uint8_t *lefts = bytes - diagonal, *ups = lefts - pixel;
        g->undo(bytes, lefts, ups, ups - diagonal, &g->uses, pixel);
    }
}

static void set_filter(group *g, size_t row, unsigned filter) {
    for (size_t i = row * g->pixel_bytes; i < (row + 1) * g->pixel_bytes; i++) {
        g->uses.left[i] = filter == FILTER_SUB || filter >= FILTER_AVERAGE ? 0xFF : 0;
        g->uses.up[i] = filter >= FILTER_UP ? 0xFF : 0;
        g->uses.corner[i] = filter == FILTER_PAETH ? 0xFF : 0;
        g->uses.average[i] = filter == FILTER_AVERAGE ? 0xFF : 0;
    }
}

// The pixels of one row that lie in a tile.
typedef struct run {
    uint8_t *in_tile;
    size_t offset; // in the row, in bytes
    ptrdiff_t count;
} run;

// Pixel x of row `row` lies on diagonal x + row, and the tile starts at diagonal `first`.
static run run_of(group *g, uint32_t first, uint32_t row) {
    uint32_t start = WTEX_MAX(first, row), end = WTEX_MIN(first + TILE_DIAGONALS, g->width + row);
    return (run){g->tile + (HISTORY + start - first) * g->diagonal_bytes + row * g->pixel_bytes,
                 start < end ? (start - row) * g->pixel_bytes : 0,
                 (ptrdiff_t)end - (ptrdiff_t)start};
}

// Three or six bytes take two moves each, where four or eight take one. So all pixels but the last
// spill into the place of the one that is moved there next.
static void move_pixels(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step,
                        ptrdiff_t count, size_t bytes) {
    if (count <= 0)
        return;
    const size_t last = (size_t)count - 1;
    wtex_copy_pixels(to, (ptrdiff_t)to_step, from, (ptrdiff_t)from_step, count - 1,
                     bytes % 3 ? bytes : bytes / 3 * 4);
    wtex_copy_pixels(to + last * to_step, 0, from + last * from_step, 0, 1, bytes);
}

// `above` is NULL for the image's first rows.
static void undo_group(group *g, uint8_t *out, const uint8_t *in, const uint8_t *above,
                       uint32_t rows) {
    size_t pixel = g->pixel_bytes, diagonal = g->diagonal_bytes, row_bytes = g->width * pixel;
    uint32_t diagonals = g->width + rows;
    // What lies left of the image, or above it, is 0.
    memset(g->tile, 0, (HISTORY + TILE_DIAGONALS) * diagonal);
    for (uint32_t first = 0; first < diagonals; first += TILE_DIAGONALS) {
        for (uint32_t row = above ? 0 : 1; row <= rows; row++) {
            const uint8_t *from = row ? in + (row - 1) * (row_bytes + 1) + 1 : above;
            run r = run_of(g, first, row);
            move_pixels(r.in_tile, diagonal, from + r.offset, pixel, r.count, pixel);
            // The next row's first pixel has only zeros to its left.
            if (pixel % 3 == 0 && row >= first)
                memset(r.in_tile + pixel, 0, pixel);
        }
        undo_tile(g, WTEX_MIN(diagonals - first, (uint32_t)TILE_DIAGONALS));
        for (uint32_t row = 1; row <= rows; row++) {
            run r = run_of(g, first, row);
            move_pixels(out + (row - 1) * row_bytes + r.offset, pixel, r.in_tile, diagonal, r.count,
                        pixel);
        }
        memcpy(g->tile, g->tile + TILE_DIAGONALS * diagonal, HISTORY * diagonal);
    }
}

bool wtex_png_unfilter(uint8_t *out, const uint8_t *in, uint32_t width, uint32_t height,
                       size_t pixel_bytes) {
    group g = {wtex_widest_vectors() >= WTEX_VECTORS_AVX2 ? undo_wide : undo_narrow, pixel_bytes,
               (2 + ROWS) * pixel_bytes, width};
    size_t row_bytes = width * pixel_bytes;
    for (uint32_t y = 0; y < height; y += ROWS) {
        uint32_t rows = WTEX_MIN(height - y, (uint32_t)ROWS);
        const uint8_t *from = in + y * (row_bytes + 1);
        uint8_t *to = out + y * row_bytes;
        for (uint32_t row = 0; row < rows; row++) {
            unsigned filter = from[row * (row_bytes + 1)];
            if (filter > FILTER_PAETH)
                return false;
            set_filter(&g, row, filter);
        }
        undo_group(&g, to, from, y ? to - row_bytes : NULL, rows);
    }
    return true;
}
