// Undoes PNG's row filters. Each byte is predicted from those of the pixels to its left, above it,
// and above that left one, so one row is a long chain that leaves the processor idle. But once each
// row of a group is moved one pixel further right than the row above, the bytes of a column do not
// depend on each other. So a strip of the group is transposed, each column is undone as a vector,
// and the strip is transposed back.
#include "base/cpu.h"
#include "base/transpose.h"
#include "image/png_rows.h"

#include <string.h>

enum {
    ROWS =
        WTEX_PNG_GROUP_ROWS, // the first is the finished row above the group, which stays as it is
    COLUMNS = 576,           // in a strip
    HISTORY = 2 * 8 + 1,     // columns that a prediction may look back into, with pixels of 8 bytes
    SIDE = WTEX_SQUARE_SIDE
};

enum {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH
};

// For each row, 0xFF or 0: which neighbours its filter uses, and how. With
// the others taken as 0, Paeth's predictor is also that of None, Sub and Up.
typedef struct masks {
    uint8_t left[ROWS], up[ROWS], corner[ROWS], average[ROWS];
} masks;

typedef struct group {
    _Alignas(64) uint8_t rows[ROWS][COLUMNS];
    uint8_t columns[HISTORY + COLUMNS][ROWS];
    masks uses;
    size_t pixel_bytes, row_bytes;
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

// Undoes `count` columns. Compilers make a few vector instructions of each.
WTEX_INLINE void undo_columns(const group *g, uint8_t *bytes, size_t count) {
    const masks uses = g->uses;
    const size_t pixel = g->pixel_bytes * ROWS;
    for (; count--; bytes += ROWS) {
        const uint8_t *lefts = bytes - pixel, *ups = lefts - 1, *corners = ups - pixel;
        WTEX_INDEPENDENT
        for (size_t row = 0; row < ROWS; row++) {
            uint8_t left = lefts[row] & uses.left[row], up = ups[row] & uses.up[row];
            uint8_t nearest = paeth(left, up, corners[row] & uses.corner[row]);
            uint8_t mean = (uint8_t)((left & up) + ((uint8_t)(left ^ up) >> 1));
            bytes[row] = (uint8_t)(bytes[row] + (nearest ^ ((nearest ^ mean) & uses.average[row])));
        }
    }
}

WTEX_INLINE void undo_strip(group *g, size_t count) {
    uint8_t *rows = (uint8_t *)g->rows,
            *columns = (uint8_t *)g->columns + HISTORY * sizeof *g->columns;
    for (size_t column = 0; column < count; column += SIDE)
        for (size_t row = 0; row < ROWS; row += SIDE)
            wtex_transpose_square(columns + column * ROWS + row, ROWS,
                                  rows + row * COLUMNS + column, COLUMNS);
    undo_columns(g, columns, count);
    for (size_t column = 0; column < count; column += SIDE)
        for (size_t row = 0; row < ROWS; row += SIDE)
            wtex_transpose_square(rows + row * COLUMNS + column, COLUMNS,
                                  columns + column * ROWS + row, ROWS);
    memcpy(g->columns, g->columns + COLUMNS, HISTORY * sizeof *g->columns);
}

static void undo_narrow(group *g, size_t count) {
    undo_strip(g, count);
}

static WTEX_AVX2_TARGET void undo_wide(group *g, size_t count) {
    undo_strip(g, count);
}

static void set_filter(masks *uses, size_t row, unsigned filter) {
    uses->left[row] = filter == FILTER_SUB || filter >= FILTER_AVERAGE ? 0xFF : 0;
    uses->up[row] = filter >= FILTER_UP ? 0xFF : 0;
    uses->corner[row] = filter == FILTER_PAETH ? 0xFF : 0;
    uses->average[row] = filter == FILTER_AVERAGE ? 0xFF : 0;
}

// The bytes of one row that lie in a strip.
typedef struct run {
    size_t in_strip, in_row, count;
} run;

static run run_of(const group *g, size_t first_column, size_t row) {
    const size_t shift = row * g->pixel_bytes, start = WTEX_MAX(first_column, shift);
    const size_t end = WTEX_MIN(first_column + COLUMNS, shift + g->row_bytes);
    return start < end ? (run){start - first_column, start - shift, end - start} : (run){0};
}

// `above` is NULL for the image's first rows.
static void undo_group(group *g, uint8_t *out, const uint8_t *in, const uint8_t *above,
                       size_t rows) {
    const size_t row_bytes = g->row_bytes, columns = row_bytes + rows * g->pixel_bytes;
    const bool wide = wtex_widest_vectors() >= WTEX_VECTORS_AVX2;
    // What lies left of the image, or above it, is 0.
    memset(g->rows, 0, sizeof g->rows);
    memset(g->columns, 0, HISTORY * sizeof *g->columns);
    for (size_t first = 0; first < columns; first += COLUMNS) {
        for (size_t row = above ? 0 : 1; row <= rows; row++) {
            const uint8_t *from = row ? in + (row - 1) * (row_bytes + 1) + 1 : above;
            const run r = run_of(g, first, row);
            memcpy(g->rows[row] + r.in_strip, from + r.in_row, r.count);
        }
        (wide ? undo_wide : undo_narrow)(g, WTEX_MIN(columns - first, (size_t)COLUMNS));
        for (size_t row = 1; row <= rows; row++) {
            const run r = run_of(g, first, row);
            memcpy(out + (row - 1) * row_bytes + r.in_row, g->rows[row] + r.in_strip, r.count);
        }
    }
}

// A row that looks only upward has no chain. The inner loop's fixed length gets it vectorised.
static void undo_up(uint8_t *out, const uint8_t *in, const uint8_t *above, size_t size) {
    size_t done = 0;
    for (uint8_t sums[SIDE]; size - done >= SIDE; done += SIDE) {
        for (size_t i = 0; i < SIDE; i++)
            sums[i] = (uint8_t)(in[done + i] + above[done + i]);
        memcpy(out + done, sums, SIDE);
    }
    for (; done < size; done++)
        out[done] = (uint8_t)(in[done] + above[done]);
}

bool wtex_png_unfilter(uint8_t *out, const uint8_t *in, uint32_t width, uint32_t height,
                       size_t pixel_bytes) {
    const size_t row_bytes = width * pixel_bytes;
    group g = {.pixel_bytes = pixel_bytes, .row_bytes = row_bytes};
    for (size_t y = 0, rows; y < height; y += rows) {
        const uint8_t *from = in + y * (row_bytes + 1),
                      *above = y ? out + (y - 1) * row_bytes : NULL;
        uint8_t *to = out + y * row_bytes;
        rows = 1;
        if (*from == FILTER_NONE) {
            memcpy(to, from + 1, row_bytes);
            continue;
        }
        if (*from == FILTER_UP && above) {
            undo_up(to, from + 1, above, row_bytes);
            continue;
        }
        rows = WTEX_MIN(height - y, (size_t)ROWS - 1);
        for (size_t row = 0; row < rows; row++) {
            unsigned filter = from[row * (row_bytes + 1)];
            if (filter > FILTER_PAETH)
                return false;
            set_filter(&g.uses, row + 1, filter);
        }
        undo_group(&g, to, from, above, rows);
    }
    return true;
}
