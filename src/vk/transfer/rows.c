#include "vk/transfer/rows.h"
#include "base/cpu.h"

#include <string.h>

static WTEX_NOINLINE void gather_plain(const wtex_rows *rows, uint64_t first, uint64_t count,
                                       uint8_t *out) {
    size_t row_bytes = rows->shape.row_bytes;
    uint64_t layer = first ? first / rows->shape.rows : 0;
    for (uint64_t row = first - layer * rows->shape.rows; count; layer++, row = 0) {
        uint64_t run = WTEX_MIN(count, rows->shape.rows - row);
        const uint8_t *from = rows->data + layer * rows->layer_step;
        if (rows->row_step == (ptrdiff_t)row_bytes) {
            memcpy(out, from + row * row_bytes, (size_t)(run * row_bytes));
        } else {
            for (uint64_t i = 0; i < run; i++)
                memcpy(out + i * row_bytes, from + (ptrdiff_t)(row + i) * rows->row_step,
                       row_bytes);
        }
        out += run * row_bytes;
        count -= run;
    }
}

static WTEX_NOINLINE void gather_padded(const wtex_rows *rows, uint64_t first, uint64_t count,
                                        uint8_t *out) {
    const wtex_rows *from = rows->unpadded;
    for (uint64_t row = first; row < first + count; row++, out += rows->shape.row_bytes) {
        if (from->data)
            gather_plain(from, row, 1, out);
        else
            from->produce(from->conversion, (uint32_t)row, 1, out);
    }
}

static inline bool is_one_run(const wtex_rows *rows) {
    return rows->data && rows->shape.layers == 1 &&
           rows->row_step == (ptrdiff_t)rows->shape.row_bytes;
}

void wtex_rows_gather(const wtex_rows *rows, uint64_t first, uint64_t count, uint8_t *out) {
    const size_t row_bytes = rows->shape.row_bytes;
    if (is_one_run(rows))
        memcpy(out, rows->data + first * row_bytes, (size_t)(count * row_bytes));
    else if (rows->data)
        gather_plain(rows, first, count, out);
    else if (rows->unpadded)
        gather_padded(rows, first, count, out);
    else
        rows->produce(rows->conversion, (uint32_t)first, (uint32_t)count, out);
}

typedef struct gathering {
    const wtex_rows *rows;
    uint64_t first, count, per_part;
    uint8_t *out;
    bool cold;
} gathering;

static void gather_part(void *argument, uint32_t part, uint32_t thread) {
    (void)thread;
    const gathering *job = argument;
    uint64_t done = part * job->per_part;
    uint64_t first = job->first + done, count = WTEX_MIN(job->per_part, job->count - done);
    const size_t row_bytes = job->rows->shape.row_bytes;
    if (job->cold && is_one_run(job->rows))
        wtex_copy_past_cache(job->out + done * row_bytes, job->rows->data + first * row_bytes,
                             (size_t)(count * row_bytes));
    else
        wtex_rows_gather(job->rows, first, count, job->out + done * row_bytes);
}

void wtex_rows_gather_together(wtex_workers *workers, const wtex_rows *rows, uint64_t first,
                               uint64_t count, uint8_t *out, bool cold) {
    uint32_t least = rows->conversion ? rows->conversion->least_rows : 1;
    gathering job = {rows, first, count, WTEX_MAX(WTEX_CHUNK / rows->shape.row_bytes, least)};
    job.out = out;
    job.cold = cold;
    wtex_workers_run(workers, gather_part, &job,
                     (uint32_t)((count + job.per_part - 1) / job.per_part),
                     rows->data ? WTEX_COPY_SHARE : WTEX_CONVERT_SHARE);
}

void wtex_deliver(const wtex_delivery *delivery, const uint8_t *texels, uint64_t offset,
                  uint64_t size) {
    if (delivery->floats)
        wtex_decode_floats(delivery->floats, texels, (size_t)size / delivery->texel_bytes,
                           delivery->out + offset / delivery->texel_bytes * delivery->out_bytes);
    else if (delivery->cold)
        wtex_copy_past_cache(delivery->out + offset, texels, (size_t)size);
    else
        memcpy(delivery->out + offset, texels, (size_t)size);
}

typedef struct delivering {
    const wtex_delivery *delivery;
    const uint8_t *texels;
    uint64_t offset, size;
} delivering;

static void deliver_part(void *argument, uint32_t part, uint32_t thread) {
    (void)thread;
    const delivering *job = argument;
    uint64_t done = part * WTEX_CHUNK;
    wtex_deliver(job->delivery, job->texels + done, job->offset + done,
                 WTEX_MIN(WTEX_CHUNK, job->size - done));
}

void wtex_deliver_together(wtex_workers *workers, const wtex_delivery *delivery,
                           const uint8_t *texels, uint64_t offset, uint64_t size) {
    wtex_workers_run(workers, deliver_part, &(delivering){delivery, texels, offset, size},
                     (uint32_t)((size + WTEX_CHUNK - 1) / WTEX_CHUNK),
                     delivery->floats ? WTEX_CONVERT_SHARE : WTEX_COPY_SHARE);
}
