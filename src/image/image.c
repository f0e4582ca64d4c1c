// The entry points.
#include "base/file.h"
#include "base/float_mode.h"
#include "image/job.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static wtex_status refuse(const char *call, const char *cause, wtex_error *error) {
    if (error) {
        *error = (wtex_error){.status = WTEX_TYPE_ERROR, .rule = WTEX_RULE_NONE};
        snprintf(error->message, sizeof error->message, "%s: %s", call, cause);
    }
    return WTEX_TYPE_ERROR;
}

// Fills in the job's options and zeroes the output. Returns what is wrong with them, or NULL.
static const char *prepare(wtex_job *job, const wtex_image_options *options, wtex_pixels *pixels) {
    if (!pixels)
        return "pixels is NULL";
    *pixels = (wtex_pixels){0};
    if (options)
        job->options = *options;
    if (!job->options.max_pixels)
        job->options.max_pixels = WTEX_IMAGE_MAX_PIXELS;
    if ((unsigned)job->options.image_orientation > WTEX_IMAGE_ORIENTATION_NONE)
        return "image_orientation is not a wtex_image_orientation";
    if ((unsigned)job->options.color_space_conversion > WTEX_IMAGE_CONVERSION_NONE)
        return "color_space_conversion is not a wtex_image_conversion";
    job->color.ignored = job->options.color_space_conversion == WTEX_IMAGE_CONVERSION_NONE;
    return NULL;
}

static wtex_status run(wtex_job *job, wtex_pixels *pixels, wtex_error *error) {
    wtex_float_mode callers_mode = wtex_float_mode_reset();
    if (wtex_job_read(job))
        *pixels = wtex_job_take(job);
    else if (error)
        *error = job->error;
    wtex_job_close(job);
    wtex_float_mode_restore(callers_mode);
    return job->error.status;
}

wtex_status wtex_image_decode(const void *data, size_t size, const wtex_image_options *options,
                              wtex_pixels *pixels, wtex_error *error) {
    wtex_job job = {.input = {.next = data, .left = size, .fd = -1}};
    const char *wrong = prepare(&job, options, pixels);
    if (wrong || (!data && size))
        return refuse(__func__, wrong ? wrong : "data is NULL", error);
    return run(&job, pixels, error);
}

wtex_status wtex_image_load(const char *path, const wtex_image_options *options,
                            wtex_pixels *pixels, wtex_error *error) {
    wtex_job job = {.path = path};
    const char *wrong = prepare(&job, options, pixels);
    if (wrong || !path)
        return refuse(__func__, wrong ? wrong : "path is NULL", error);
    job.input.fd = wtex_file_open(path);
    if (job.input.fd < 0)
        job.input.error = errno;
    return run(&job, pixels, error);
}

void wtex_image_free(wtex_pixels *pixels) {
    if (!pixels)
        return;
    union {
        const void *lent;
        void *owned;
    } data = {pixels->data};
    free(data.owned);
    *pixels = (wtex_pixels){0};
}
