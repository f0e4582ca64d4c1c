// Reads the EXIF orientation, and moves pixels by it.
#include "image/job.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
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

bool wtex_job_transposes(const wtex_job *job) {
    return moves(job) & TRANSPOSE;
}

bool wtex_job_reorients(const wtex_job *job) {
    return moves(job) != 0;
}

static unsigned orientation_of(ExifData *exif) {
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->components != 1)
        return 0;
    unsigned value = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    return value <= 8 ? value : 0;
}

bool wtex_job_set_exif(wtex_job *job, const uint8_t *tiff, size_t size) {
    if (job->options.image_orientation == WTEX_IMAGE_ORIENTATION_NONE)
        return true;
    // libexif takes the form that a JPEG holds: this prefix, and at most 64 KiB.
    static const char prefix[6] = "Exif";
    size = size < UINT16_MAX ? size : UINT16_MAX;
    uint8_t *block = malloc(sizeof prefix + size);
    ExifData *exif = exif_data_new();
    bool allocated = block && exif;
    if (allocated) {
        memcpy(block, prefix, sizeof prefix);
        memcpy(block + sizeof prefix, tiff, size);
        exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION); // no repairs
        exif_data_load_data(exif, block, (unsigned)(sizeof prefix + size));
        job->orientation = orientation_of(exif);
    }
    exif_data_unref(exif);
    free(block);
    return allocated || wtex_job_fail_memory(job);
}

// Copies `count` pixels of `bytes` each, with a step on each side.
static inline void copy_run(uint8_t *to, ptrdiff_t to_step, const uint8_t *from,
                            ptrdiff_t from_step, ptrdiff_t count, size_t bytes) {
    for (ptrdiff_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, bytes);
}

// The same, with a constant size for each common pixel, so that its copy is inlined.
static void copy_pixels(uint8_t *to, ptrdiff_t to_step, const uint8_t *from, ptrdiff_t from_step,
                        ptrdiff_t count, size_t bytes) {
    if (bytes == 1)
        copy_run(to, to_step, from, from_step, count, 1);
    else if (bytes == 3)
        copy_run(to, to_step, from, from_step, count, 3);
    else if (bytes == 4)
        copy_run(to, to_step, from, from_step, count, 4);
    else if (bytes == 6)
        copy_run(to, to_step, from, from_step, count, 6);
    else
        copy_run(to, to_step, from, from_step, count, bytes);
}

void wtex_job_place(const wtex_job *job, const uint8_t *rows, uint32_t y, uint32_t count) {
    unsigned move = moves(job);
    size_t bytes = wtex_layout_bytes(job->color.to);
    ptrdiff_t pixel = (ptrdiff_t)bytes, width = job->width, stored_row = width * pixel;
    ptrdiff_t out_width = move & TRANSPOSE ? job->height : width;
    ptrdiff_t out_height = move & TRANSPOSE ? width : job->height;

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
            copy_pixels(corner + x * down + y * across, across, rows + x * pixel, stored_row, count,
                        bytes);
    else
        for (ptrdiff_t i = 0; i < count; i++)
            copy_pixels(corner + (y + i) * down, across, rows + i * stored_row, pixel, width,
                        bytes);
}
