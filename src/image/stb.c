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
    if (c->overran || !wtex_input_fill(input, c->at + count))
        count = input->left - WTEX_MIN(c->at, input->left);
    if (!c->overran && (count == (size_t)wanted || (count && out == c->buffer))) {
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
    // A file that declares no bits of alpha often has them all the same.
    if (rows && !(descriptor & ALPHA_BITS))
        wtex_job_fill_empty_alpha(job, rows);
    if (descriptor & RIGHT_TO_LEFT) // an order of storage, like that of the rows, so always undone
        job->orientation = 2;
    return rows && wtex_job_adopt(job, rows);
}

// Moves `*at` past the runs of one of a row's four planes.
static bool skip_plane(wtex_job *job, size_t *at) {
    enum {
        REPEAT = 128 // a count above this repeats one byte, and any other precedes that many
    };
    for (uint32_t left = job->width, count; left; left -= count) {
        if (!wtex_job_need(job, *at + 1))
            return false;
        uint32_t code = job->input.next[*at];
        count = code > REPEAT ? code - REPEAT : code;
        if (!count || count > left)
            return wtex_job_fail_corrupt(job, "a run does not fit its row");
        *at += code > REPEAT ? 2 : 1 + count;
    }
    return true;
}

// A file with runs of the old kind starts as one of plain pixels does, and is shorter. Each such
// run is a pixel whose colours are all 1, which no writer would store: it scales the largest to 128
// or more.
static bool check_plain_pixels(wtex_job *job, size_t start) {
    wtex_input *input = &job->input;
    if (wtex_input_fill(input, start + 4 * (size_t)job->color.pixels))
        return true;
    for (size_t at = start; at + 4 <= input->left; at += 4)
        if (wtex_big_endian(input->next + at, 3) == 0x010101)
            return wtex_job_fail_unsupported(job, "it has runs of the old kind");
    return wtex_job_fail_input(job);
}

// Sees that the file holds every row. After a row that is missing or has no runs, stb_image would
// read the whole image again as plain pixels.
static bool check_hdr_rows(wtex_job *job) {
    size_t at = 0;
    // The header ends with an empty line, and then the line that gives the size.
    for (unsigned ends = 0; ends < 2; at++) {
        if (!wtex_job_need(job, at + 2))
            return false;
        ends += job->input.next[at + 1] == '\n' && (ends || job->input.next[at] == '\n');
    }
    const size_t start = ++at;
    for (uint32_t y = 0; y < job->height; y++) {
        if (!wtex_job_need(job, at + 4))
            return false;
        // A row with runs starts with 2, 2 and its width.
        uint32_t mark = wtex_big_endian(job->input.next + at, 4);
        if (y == 0 && (job->width < 8 || job->width > INT16_MAX || mark >> 15 != 0x0202 << 1))
            return check_plain_pixels(job, start);
        if (mark != (0x02020000 | job->width))
            return wtex_job_fail_corrupt(job, "a row does not start with its width");
        at += 4;
        for (size_t plane = 0; plane < 4; plane++)
            if (!skip_plane(job, &at))
                return false;
    }
    return wtex_job_need(job, at);
}

bool wtex_read_hdr(wtex_job *job) {
    if (!read_header(job, WTEX_CHANNEL_FLOAT32, "it is not RGBE in rows from the top left (-Y +X)"))
        return false;
    if (!check_hdr_rows(job))
        return false;
    wtex_color_set_linear(&job->color, NULL);
    void *rows = read_rows(job);
    return rows && wtex_job_adopt(job, rows);
}
