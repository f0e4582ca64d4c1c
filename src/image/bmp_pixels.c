#include "image/bmp.h"

#include <string.h>

// A channel's top 8 bits or fewer, and the byte that each of their values stands for.
typedef struct channel {
    unsigned shift;
    uint32_t max;
    uint8_t values[256];
} channel;

typedef struct reader {
    wtex_job *job;
    const wtex_bmp *bmp;
    channel channels[4];
    uint8_t *rows; // NULL while runs are only being checked
} reader;

static void set_channel(channel *c, uint32_t mask) {
    c->shift = mask ? wtex_log2(mask & (0 - mask)) : 0;
    for (c->max = mask >> c->shift; c->max > 255; c->max >>= 1)
        c->shift++;
    for (uint32_t i = 1; i <= c->max; i++)
        c->values[i] = (uint8_t)((i * 255 + c->max / 2) / c->max);
}

static inline uint8_t value_of(const channel *c, uint32_t pixel) {
    return c->values[pixel >> c->shift & c->max];
}

// Paints `count` pixels of stored row `y`, from `x` on, or as many as fit. They are the first
// `period` pixels at `in`, over and over.
static void paint(reader *r, uint32_t x, uint32_t y, uint32_t count, const uint8_t *in,
                  uint32_t period) {
    const wtex_job *job = r->job;
    count = WTEX_MIN(count, job->width - x);
    if (!r->rows)
        return;
    size_t bits = r->bmp->bits, step = wtex_layout_bytes(job->color.from);
    uint8_t *out =
        r->rows + (r->bmp->top_down ? y : job->height - 1 - y) * job->band_row_bytes + x * step;
    for (size_t i = 0, bit = 0; i < count; i++, out += step) {
        if (bits <= 8) {
            unsigned index = (unsigned)in[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
            memcpy(out, r->bmp->palette[index], 3);
        } else {
            uint32_t pixel = wtex_little_endian(in + bit / 8, bits / 8);
            for (size_t c = 0; c < step; c++)
                out[c] = value_of(&r->channels[c], pixel);
        }
        bit = bit + bits == period * bits ? 0 : bit + bits;
    }
}

// What a pair of bytes means when its first, the length of a run, is 0. Any other second byte is
// the number of pixels that follow as they are.
enum {
    END_OF_ROW,
    END_OF_IMAGE,
    MOVE
};

// A pixel that the runs pass over stays black.
static bool read_runs(reader *r) {
    wtex_job *job = r->job;
    uint32_t x = 0, y = 0, bits = r->bmp->bits;
    for (size_t at = r->bmp->offset, size; y < job->height; at += size) {
        if (!wtex_job_need(job, at + 2))
            return false;
        uint32_t run = job->input.next[at], code = job->input.next[at + 1];
        size = run            ? 1 + (bits + 7) / 8
               : code < MOVE  ? 2
               : code == MOVE ? 4
                              : 2 + (code * bits + 15) / 16 * 2;
        if (!wtex_job_need(job, at + size))
            return false;
        const uint8_t *in = job->input.next + at;
        if (run) {
            paint(r, x, y, run, in + 1, bits == 4 ? 2 : 1);
            x += run;
        } else if (code == END_OF_ROW) {
            x = 0;
            y++;
        } else if (code == END_OF_IMAGE) {
            break;
        } else if (code == MOVE) {
            x += in[2];
            y += in[3];
        } else {
            paint(r, x, y, code, in + 2, code);
            x += code;
        }
        x = WTEX_MIN(x, job->width);
    }
    return true;
}

bool wtex_bmp_read_pixels(wtex_job *job, const wtex_bmp *bmp) {
    reader r = {job, bmp};
    for (size_t c = 0; c < 4; c++)
        set_channel(&r.channels[c], bmp->masks[c]);

    // Nothing is allocated until the file has shown that it holds its pixels. The last row need not
    // be padded.
    uint64_t row_bits = (uint64_t)job->width * bmp->bits, stride = (row_bits + 31) / 32 * 4;
    uint64_t end = bmp->offset + stride * (job->height - 1) + (row_bits + 7) / 8;
    if (bmp->run_length ? !read_runs(&r) : !wtex_job_need(job, end))
        return false;
    if (!wtex_job_begin(job, true))
        return false;

    r.rows = wtex_job_band(job, 0);
    if (bmp->run_length) {
        read_runs(&r);
    } else {
        for (uint32_t y = 0; y < job->height; y++)
            paint(&r, 0, y, job->width, job->input.next + bmp->offset + y * stride, job->width);
    }
    wtex_job_fill_empty_alpha(job, r.rows);
    wtex_job_commit(job, 0);
    return true;
}
