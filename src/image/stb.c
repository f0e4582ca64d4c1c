// TGA and Radiance HDR, through stb_image. That is one header, of which a private copy with only
// these formats is compiled here, so an application's own copy and its settings stay apart.
//
// stb_image allocates whatever a header claims, and does not notice where a file ends. So the
// file's length is checked first, and its end is watched for in the callbacks.
#include "image/job.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#if !WTEX_ANALYZED // clang-tidy would follow our calls in, and see a leak that is not there
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

// A place in the input, of which nothing is consumed, since it is read twice.
typedef struct cursor {
    wtex_job *job;
    size_t at;
    const char *buffer; // stb_image's own, which it fills first. Any other read must be whole
    bool overran;
} cursor;

static int on_read(void *user, char *out, int wanted) {
    cursor *c = user;
    wtex_input *input = &c->job->input;
    size_t count = (size_t)wanted;
    if (!c->buffer)
        c->buffer = out;
    if (!wtex_input_fill(input, c->at + count))
        count = input->left - WTEX_MIN(c->at, input->left);
    if (count == (size_t)wanted || (count && out == c->buffer)) {
        memcpy(out, input->next + c->at, count);
        c->at += count;
        return (int)count;
    }
    // Newlines end a header, and are short runs in the pixels. Zeros would be endless empty runs.
    c->overran = true;
    memset(out, '\n', (size_t)wanted);
    return wanted;
}

static void on_skip(void *user, int count) {
    ((cursor *)user)->at += (size_t)count;
}

static int on_end_query(void *user) {
    return ((cursor *)user)->overran;
}

static const stbi_io_callbacks callbacks = {on_read, on_skip, on_end_query};

// Takes the size and the channels. `kinds` names what stb_image reads, for the error.
static bool read_header(wtex_job *job, wtex_channel_type type, const char *kinds) {
    cursor c = {job};
    int width, height, channels;
    bool known = stbi_info_from_callbacks(&callbacks, &c, &width, &height, &channels);
    if (c.overran)
        return wtex_job_fail_input(job);
    if (!known)
        return wtex_job_fail_unsupported(job, "%s", kinds);
    if (!wtex_job_set_size(job, (uint32_t)WTEX_MAX(width, 0), (uint32_t)WTEX_MAX(height, 0)))
        return false;
    job->color.from = (wtex_layout){channels < 3 ? 1 : 3, channels % 2 == 0, type};
    return job->color.pixels * wtex_layout_bytes(job->color.from) <= INT_MAX ||
           wtex_job_fail(job, WTEX_RANGE_ERROR, "is a %dx%d %s, past stb_image's limit of 2 GiB",
                         width, height, job->format);
}

// The whole image, from malloc, or NULL.
static void *read_rows(wtex_job *job) {
    cursor c = {job};
    wtex_layout layout = job->color.from;
    int width, height, channels, wanted = (int)layout.colors + layout.alpha;
    void *rows = NULL;
    if (layout.type == WTEX_CHANNEL_FLOAT32)
        rows = stbi_loadf_from_callbacks(&callbacks, &c, &width, &height, &channels, wanted);
    else
        rows = stbi_load_from_callbacks(&callbacks, &c, &width, &height, &channels, wanted);
    if (rows && !c.overran)
        return rows;
    free(rows);
    if (c.overran)
        wtex_job_fail_input(job);
    else if (!strcmp(stbi_failure_reason(), "Out of memory"))
        wtex_job_fail_memory(job);
    else
        wtex_job_fail_corrupt(job, stbi_failure_reason());
    return NULL;
}

// A file that declares no bits of alpha often has them all the same, unless they are all 0.
static void fill_empty_alpha(const wtex_job *job, uint8_t *rows) {
    size_t step = wtex_layout_bytes(job->color.from), size = (size_t)job->color.pixels * step;
    if (!job->color.from.alpha)
        return;
    for (size_t i = step - 1; i < size; i += step)
        if (rows[i])
            return;
    for (size_t i = step - 1; i < size; i += step)
        rows[i] = 255;
}

bool wtex_read_tga(wtex_job *job) {
    enum {
        RUN_LENGTH = 8, // a bit of the image's type
        LONGEST_RUN = 128,
        ALPHA_BITS = 0xF, // these two are in the descriptor
        RIGHT_TO_LEFT = 0x10
    };
    const uint8_t *header = job->input.next;
    bool indexed = header[1], runs = header[2] & RUN_LENGTH;
    unsigned pixel_bytes = (header[16] + 7U) / 8, descriptor = header[17];
    if (indexed && wtex_little_endian(header + 3, 2))
        return wtex_job_fail_unsupported(job, "its palette does not start at index 0");
    if (!read_header(job, WTEX_CHANNEL_UNORM8, "its palette does not suit its pixels"))
        return false;
    uint64_t pixels = job->color.pixels;
    if (!wtex_job_need(job, runs ? pixels / LONGEST_RUN * (1 + pixel_bytes) : pixels * pixel_bytes))
        return false;

    uint8_t *rows = read_rows(job);
    if (rows && !(descriptor & ALPHA_BITS))
        fill_empty_alpha(job, rows);
    if (descriptor & RIGHT_TO_LEFT) // an order of storage, like that of the rows, so always undone
        job->orientation = 2;
    return rows && wtex_job_adopt(job, rows);
}

bool wtex_read_hdr(wtex_job *job) {
    if (!read_header(job, WTEX_CHANNEL_FLOAT32, "it is not RGBE in rows from the top left (-Y +X)"))
        return false;
    // At best each of a row's four planes is in runs of 127, of two bytes each.
    if (!wtex_job_need(job, (uint64_t)job->height * WTEX_MAX(job->width / 127 * 8, 4U)))
        return false;
    wtex_color_set_linear(&job->color, NULL);
    void *rows = read_rows(job);
    return rows && wtex_job_adopt(job, rows);
}
