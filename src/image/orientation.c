// Moves pixels by the EXIF orientation.
#include "image/job.h"

#include <string.h>

// Where a stored pixel goes: first transposed, then mirrored along the result's axes.
enum {
    TRANSPOSE = 1,
    MIRROR_X = 2,
    MIRROR_Y = 4
};

static unsigned moves(const wtex_job *job) {
    static const uint8_t by_orientation[9] = {
        [2] = MIRROR_X,
        [3] = MIRROR_X | MIRROR_Y,
        [4] = MIRROR_Y,
        [5] = TRANSPOSE,
        [6] = TRANSPOSE | MIRROR_X,
        [7] = TRANSPOSE | MIRROR_X | MIRROR_Y,
        [8] = TRANSPOSE | MIRROR_Y,
    };
    bool flip = job->options.image_orientation == WTEX_IMAGE_ORIENTATION_FLIP_Y;
    return by_orientation[job->orientation] ^ (flip ? MIRROR_Y : 0U);
}

void wtex_job_set_orientation(wtex_job *job, unsigned orientation) {
    if (job->options.image_orientation != WTEX_IMAGE_ORIENTATION_NONE)
        job->orientation = orientation;
}

bool wtex_job_transposes(const wtex_job *job) {
    return moves(job) & TRANSPOSE;
}

bool wtex_job_reorients(const wtex_job *job) {
    return moves(job) != 0;
}

static inline void copy_run(uint8_t *to, ptrdiff_t to_step, const uint8_t *from,
                            ptrdiff_t from_step, ptrdiff_t count, size_t bytes) {
    WTEX_UNROLL_4
    for (ptrdiff_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, bytes);
}

// Each common pixel has a constant size here, so that its copy is inlined.
static void copy_pixels(uint8_t *to, ptrdiff_t to_step, const uint8_t *from, ptrdiff_t from_step,
                        ptrdiff_t count, size_t bytes) {
    if (bytes == 1)
        copy_run(to, to_step, from, from_step, count, 1);
    else if (bytes == 2)
        copy_run(to, to_step, from, from_step, count, 2);
    else if (bytes == 3)
        copy_run(to, to_step, from, from_step, count, 3);
    else if (bytes == 4)
        copy_run(to, to_step, from, from_step, count, 4);
    else if (bytes == 6)
        copy_run(to, to_step, from, from_step, count, 6);
    else if (bytes == 8)
        copy_run(to, to_step, from, from_step, count, 8);
    else
        copy_run(to, to_step, from, from_step, count, bytes);
}

void wtex_job_place(const wtex_job *job, const uint8_t *rows, uint32_t y, uint32_t count) {
    unsigned move = moves(job);
    size_t bytes = wtex_layout_bytes(job->color.to);
    ptrdiff_t width = (ptrdiff_t)job->width, height = (ptrdiff_t)job->height;
    ptrdiff_t top = (ptrdiff_t)y, row_count = (ptrdiff_t)count;
    ptrdiff_t pixel = (ptrdiff_t)bytes, stored_row = width * pixel;
    ptrdiff_t out_width = move & TRANSPOSE ? height : width;
    ptrdiff_t out_height = move & TRANSPOSE ? width : height;

    uint8_t *corner = job->result;
    ptrdiff_t across = pixel, down = out_width * pixel;
    if (move & MIRROR_X) {
        corner += (out_width - 1) * across;
        across = -across;
    }
    if (move & MIRROR_Y) {
        corner += (out_height - 1) * down;
        down = -down;
    }

    // Either way, each run lies along one row of the result.
    if (move & TRANSPOSE)
        for (ptrdiff_t x = 0; x < width; x++)
            copy_pixels(corner + x * down + top * across, across, rows + x * pixel, stored_row,
                        row_count, bytes);
    else
        for (ptrdiff_t i = 0; i < row_count; i++)
            copy_pixels(corner + (top + i) * down, across, rows + i * stored_row, pixel, width,
                        bytes);
}
