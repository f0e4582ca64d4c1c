// The result, and the way that rows take to it. Rows that need no change are decoded in place.
// Others pass through bands short enough to stay in the cache.
#include "image/job.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_SIDE = 1000000, // as in Chromium; it bounds the codecs' row buffers
    SHORT_BAND_ROWS = 64
};

bool wtex_job_set_size(wtex_job *job, uint32_t width, uint32_t height) {
    uint64_t pixels = (uint64_t)width * height;
    if (!pixels)
        return wtex_job_fail_corrupt(job, "its width or height is 0");
    bool too_many = pixels > job->options.max_pixels;
    if (too_many || width > MAX_SIDE || height > MAX_SIDE)
        return wtex_job_fail(
            job, WTEX_RANGE_ERROR,
            "is a %" PRIu32 "x%" PRIu32 " %s, too large for the limit of %" PRIu64 " pixels%s",
            width, height, job->format, too_many ? job->options.max_pixels : MAX_SIDE,
            too_many ? "" : " a side");
    job->width = width;
    job->height = height;
    job->color.pixels = pixels;
    return true;
}

static uint8_t *allocate(const wtex_job *job, uint32_t rows, wtex_layout layout, bool zeroed) {
    size_t row_bytes = job->width * wtex_layout_bytes(layout);
    if (zeroed)
        return calloc(rows, row_bytes);
    return row_bytes <= SIZE_MAX / rows ? malloc(rows * row_bytes) : NULL;
}

bool wtex_job_begin(wtex_job *job, bool whole) {
    wtex_color *color = &job->color;
    if (!wtex_color_prepare(color))
        return wtex_job_fail_memory(job);
    bool reorients = wtex_job_reorients(job);
    bool in_place = !color->converts && !reorients;
    uint32_t short_rows = WTEX_MIN((uint32_t)SHORT_BAND_ROWS, job->height);
    job->band_rows = whole ? job->height : short_rows;
    job->band_row_bytes = job->width * wtex_layout_bytes(color->from);

    if (!job->band)
        job->band = allocate(job, in_place ? job->height : job->band_rows, color->from, whole);
    if (!job->band)
        return wtex_job_fail_memory(job);
    if (in_place) {
        job->result = job->band;
        job->band = NULL;
        return true;
    }
    job->result = allocate(job, job->height, color->to, false);
    if (!job->result)
        return wtex_job_fail_memory(job);
    if (!color->converts || !reorients)
        return true;
    job->converted = allocate(job, short_rows, color->to, false);
    return job->converted || wtex_job_fail_memory(job);
}

uint8_t *wtex_job_band(const wtex_job *job, uint32_t y) {
    return job->band ? job->band : job->result + y * job->band_row_bytes;
}

uint32_t wtex_job_band_rows(const wtex_job *job, uint32_t y) {
    return WTEX_MIN(job->band_rows, job->height - y);
}

void wtex_job_commit(wtex_job *job, uint32_t y) {
    if (!job->band)
        return;
    const wtex_color *color = &job->color;
    uint32_t count = wtex_job_band_rows(job, y);
    if (!wtex_job_reorients(job)) {
        uint8_t *out = job->result + wtex_layout_bytes(color->to) * job->width * y;
        wtex_color_convert(color, job->band, out, (size_t)count * job->width);
        return;
    }
    for (uint32_t done = 0; done < count; done += SHORT_BAND_ROWS) {
        const uint8_t *rows = job->band + done * job->band_row_bytes;
        uint32_t part = WTEX_MIN((uint32_t)SHORT_BAND_ROWS, count - done);
        if (color->converts) {
            wtex_color_convert(color, rows, job->converted, (size_t)part * job->width);
            rows = job->converted;
        }
        wtex_job_place(job, rows, y + done, part);
    }
}

void wtex_job_fill_empty_alpha(const wtex_job *job, uint8_t *rows) {
    size_t step = wtex_layout_bytes(job->color.from), size = (size_t)job->color.pixels * step;
    if (!job->color.from.alpha)
        return;
    for (size_t i = step - 1; i < size; i += step)
        if (rows[i])
            return;
    for (size_t i = step - 1; i < size; i += step)
        rows[i] = 255;
}

bool wtex_job_adopt(wtex_job *job, void *rows) {
    job->band = rows;
    if (!wtex_job_begin(job, true))
        return false;
    wtex_job_commit(job, 0);
    return true;
}

wtex_pixels wtex_job_take(wtex_job *job) {
    wtex_layout layout = job->color.to;
    bool transposed = wtex_job_transposes(job);
    wtex_pixels pixels = {
        .data = job->result,
        .width = transposed ? job->height : job->width,
        .height = transposed ? job->width : job->height,
        .type = layout.type,
        .color_space = job->color.space,
        .alpha = job->color.premultiplied ? WTEX_ALPHA_PREMULTIPLIED : WTEX_ALPHA_STRAIGHT,
        .high_byte = job->high_byte && layout.type == WTEX_CHANNEL_UNORM16 && !job->color.transfer,
        .primaries = job->color.primaries,
        .transfer = job->color.transfer,
        .peak_nits = job->color.peak_nits};
    if (layout.colors == 1)
        pixels.channels = layout.alpha ? WTEX_CHANNELS_GREY_ALPHA : WTEX_CHANNELS_GREY;
    else
        pixels.channels = layout.alpha ? WTEX_CHANNELS_RGBA : WTEX_CHANNELS_RGB;
    pixels.bytes_per_row = pixels.width * wtex_layout_bytes(layout);
    pixels.size = pixels.bytes_per_row * pixels.height;
    job->result = NULL;
    return pixels;
}

void wtex_job_close(wtex_job *job) {
    free(job->result);
    free(job->converted);
    free(job->band);
    wtex_color_close(&job->color);
    wtex_input_close(&job->input);
}
