// The wording of errors.
#include "image/job.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    PATH_SHOWN = 240
};

// The end of a long path, from the start of a UTF-8 character, so that the cause always fits.
static const char *path_tail(const char *path) {
    size_t length = strlen(path);
    if (length <= PATH_SHOWN)
        return path;
    const char *tail = path + length - PATH_SHOWN;
    while (((unsigned char)*tail & 0xC0) == 0x80)
        tail++;
    return tail;
}

bool wtex_job_fail(wtex_job *job, wtex_status status, const char *format, ...) {
    wtex_error *error = &job->error;
    if (error->status != WTEX_OK)
        return false;
    error->status = status;
    error->rule = WTEX_RULE_NONE;

    if (job->path) {
        const char *tail = path_tail(job->path);
        snprintf(error->message, sizeof error->message, "wtex_image_load: \"%s%s\" ",
                 tail == job->path ? "" : "...", tail);
    } else {
        snprintf(error->message, sizeof error->message, "wtex_image_decode: the data ");
    }
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    return false;
}

bool wtex_job_fail_input(wtex_job *job) {
    int code = job->input.error;
    if (code == 0)
        return wtex_job_fail(job, WTEX_OPERATION_ERROR,
                             "is a truncated %s: it ends before its image does", job->format);
    if (code == ENOMEM)
        return wtex_job_fail_memory(job);
    // glibc and musl return constant strings for every errno that a call can set.
    return wtex_job_fail(job, WTEX_OPERATION_ERROR, "cannot be read: %s", strerror(code));
}

bool wtex_job_fail_corrupt(wtex_job *job, const char *cause) {
    return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is a corrupt %s: %s", job->format, cause);
}

bool wtex_job_fail_memory(wtex_job *job) {
    return wtex_job_fail(job, WTEX_OUT_OF_MEMORY, "cannot be decoded: out of memory");
}

bool wtex_job_fail_unsupported(wtex_job *job, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return wtex_job_fail(job, WTEX_OPERATION_ERROR, "is an unsupported kind of %s: %s", job->format,
                         cause);
}

bool wtex_job_need(wtex_job *job, uint64_t count) {
    return (count <= PTRDIFF_MAX && wtex_input_fill(&job->input, (size_t)count)) ||
           wtex_job_fail_input(job);
}

bool wtex_job_need_all(wtex_job *job) {
    wtex_input_fill(&job->input, SIZE_MAX);
    return !job->input.error || wtex_job_fail_input(job);
}
