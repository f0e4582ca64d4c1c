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

// Zeroes the output. Returns what is wrong with the arguments, or NULL.
static const char *prepare(const wtex_image_options *options, wtex_pixels *pixels) {
    if (!pixels)
        return "pixels is NULL";
    *pixels = (wtex_pixels){0};
    if (options && (unsigned)options->image_orientation > WTEX_IMAGE_ORIENTATION_NONE)
        return "image_orientation is not a wtex_image_orientation";
    if (options && (unsigned)options->color_space_conversion > WTEX_IMAGE_CONVERSION_NONE)
        return "color_space_conversion is not a wtex_image_conversion";
    return NULL;
}

void wtex_job_open(wtex_job *job, const char *path, const void *data, size_t size,
                   const wtex_image_options *options) {
    *job = (wtex_job){.path = path, .input = {.next = data, .left = path ? 0 : size, .fd = -1}};
    if (options)
        job->options = *options;
    if (!job->options.max_pixels)
        job->options.max_pixels = WTEX_IMAGE_MAX_PIXELS;
    job->color.ignored = job->options.color_space_conversion == WTEX_IMAGE_CONVERSION_NONE;
    if (!path)
        return;
    job->input.fd = wtex_file_open(path);
    if (job->input.fd < 0)
        job->input.error = errno;
}

wtex_status wtex_job_run(wtex_job *job, wtex_pixels *pixels, wtex_error *error) {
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
    const char *wrong = prepare(options, pixels);
    if (wrong || (!data && size))
        return refuse(__func__, wrong ? wrong : "data is NULL", error);
    wtex_job job;
    wtex_job_open(&job, NULL, data, size, options);
    return wtex_job_run(&job, pixels, error);
}

wtex_status wtex_image_load(const char *path, const wtex_image_options *options,
                            wtex_pixels *pixels, wtex_error *error) {
    const char *wrong = prepare(options, pixels);
    if (wrong || !path)
        return refuse(__func__, wrong ? wrong : "path is NULL", error);
    wtex_job job;
    wtex_job_open(&job, path, NULL, 0, options);
    return wtex_job_run(&job, pixels, error);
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
