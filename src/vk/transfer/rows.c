#include "vk/transfer/rows.h"
#include "base/past_cache.h"

#include <string.h>

#define COLD_STEP (32 * WTEX_KIB)
// So many threads fill the bus. More would only spend their time waiting for it.
#define BUS_THREADS 3U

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

static uint64_t least_rows(const wtex_rows *rows) {
    return rows->conversion ? WTEX_MAX(rows->conversion->least_rows, 1) : 1;
}

static uint64_t rows_in_chunk(const wtex_rows *rows) {
    return WTEX_MAX(WTEX_CHUNK / rows->shape.row_bytes, least_rows(rows));
}

// A device reads memory much faster than it fetches lines from the caches of several cores. So rows
// are made a few at a time in one small buffer, and sent on from there.
static WTEX_NOINLINE void gather_cold(const wtex_rows *rows, uint64_t first, uint64_t count,
                                      uint8_t *out) {
    _Alignas(64) uint8_t few[COLD_STEP];
    const size_t row_bytes = rows->shape.row_bytes;
    for (uint64_t done = 0, now; done < count; done += now) {
        now = WTEX_MIN(sizeof few / row_bytes, count - done);
        wtex_rows_gather(rows, first + done, now, few);
        wtex_copy_past_cache(out + done * row_bytes, few, (size_t)now * row_bytes);
    }
}

uint32_t wtex_rows_chunks(const wtex_rows *rows, uint64_t count) {
    return (uint32_t)((count + rows_in_chunk(rows) - 1) / rows_in_chunk(rows));
}

void wtex_rows_gather_chunk(const wtex_rows *rows, uint64_t first, uint64_t count, uint8_t *out,
                            uint32_t chunk, bool cold) {
    const size_t row_bytes = rows->shape.row_bytes;
    const uint64_t done = chunk * rows_in_chunk(rows);
    if (done >= count)
        return;
    first += done;
    count = WTEX_MIN(rows_in_chunk(rows), count - done);
    out += done * row_bytes;
    if (cold && is_one_run(rows))
        wtex_copy_past_cache(out, rows->data + first * row_bytes, (size_t)(count * row_bytes));
    else if (cold && !rows->unpadded && least_rows(rows) * row_bytes <= COLD_STEP)
        gather_cold(rows, first, count, out);
    else
        wtex_rows_gather(rows, first, count, out);
}

typedef struct gathering {
    const wtex_rows *rows;
    uint64_t first, count;
    uint8_t *out;
    bool cold;
} gathering;

static void gather_part(void *argument, uint32_t part, uint32_t thread) {
    (void)thread;
    const gathering *job = argument;
    wtex_rows_gather_chunk(job->rows, job->first, job->count, job->out, part, job->cold);
}

void wtex_rows_gather_together(wtex_workers *workers, const wtex_rows *rows, uint64_t first,
                               uint64_t count, uint8_t *out, wtex_stores stores) {
    gathering job = {rows, first, count, .cold = stores != WTEX_INTO_CACHE};
    job.out = out;
    const uint32_t chunks = wtex_rows_chunks(rows, count);
    const uint32_t share = stores == WTEX_ACROSS_BUS
                               ? WTEX_MAX(WTEX_COPY_SHARE, chunks / BUS_THREADS + 1)
                               : wtex_rows_share(rows);
    wtex_workers_run(workers, gather_part, &job, chunks, share);
}

void wtex_deliver(const wtex_delivery *delivery, const uint8_t *texels, uint64_t offset,
                  uint64_t size) {
    if (delivery->floats)
        wtex_decode_floats(delivery->floats, texels, (size_t)size / delivery->texel_bytes,
                           delivery->out + offset / delivery->texel_bytes * delivery->out_bytes,
                           delivery->cold);
    else if (delivery->cold)
        wtex_copy_past_cache(delivery->out + offset, texels, (size_t)size);
    else
        memcpy(delivery->out + offset, texels, (size_t)size);
}

typedef struct delivering {
    const wtex_delivery *delivery;
    const wtex_arrival *arrivals;
    uint32_t chunks; // in the largest
} delivering;

static void deliver_part(void *argument, uint32_t part, uint32_t thread) {
    (void)thread;
    const delivering *job = argument;
    const wtex_arrival *at = &job->arrivals[part / job->chunks];
    uint64_t done = part % job->chunks * WTEX_CHUNK;
    if (done < at->size)
        wtex_deliver(job->delivery, at->texels + done, at->offset + done,
                     WTEX_MIN(WTEX_CHUNK, at->size - done));
}

// Bytes that fit a cache are delivered by one thread about as soon as a second could wake. A larger
// read comes a band at a time, and needs all threads for each.
static uint32_t share_of(const wtex_delivery *delivery) {
    if (delivery->floats) // each chunk gives two to four times its bytes
        return delivery->cold ? 2 : 6;
    return delivery->cold ? 4 : 32;
}

void wtex_deliver_together(wtex_workers *workers, const wtex_delivery *delivery,
                           const wtex_arrival *arrivals, uint32_t count) {
    delivering job = {delivery, arrivals};
    for (uint32_t i = 0; i < count; i++)
        job.chunks =
            WTEX_MAX(job.chunks, (uint32_t)((arrivals[i].size + WTEX_CHUNK - 1) / WTEX_CHUNK));
    wtex_workers_run(workers, deliver_part, &job, job.chunks * count, share_of(delivery));
}
