#include "vk/transfer/bands.h"

// More bands would overlap better, but each costs a submit.
#define BANDS 6U
#define MOST_AT_ONCE 16U

uint64_t wtex_band_bytes(const wtex_queue *queue, uint64_t bytes, wtex_setting threshold) {
    uint64_t least = queue->context->profile[threshold];
    if (bytes < least)
        return 0;
    return WTEX_MIN(WTEX_MAX(bytes / BANDS, least / 2),
                    queue->resources->staging.large.block_bytes);
}

uint64_t wtex_write_band_bytes(const wtex_queue *queue, uint64_t bytes) {
    bool busy = wtex_queue_is_behind(queue) || wtex_queue_is_behind_anothers_frame(queue);
    return busy && !wtex_has_second_queue(queue->context)
               ? 0
               : wtex_band_bytes(queue, bytes, WTEX_LEAST_BANDED_BYTES);
}

// The bands that one job fills.
typedef struct window {
    const wtex_bands *bands;
    uint32_t first, count;
    uint32_t chunks; // in each band
    bool cold;
    wtex_slice slices[MOST_AT_ONCE];
    atomic_uint filled[MOST_AT_ONCE]; // how many of its chunks
    atomic_bool stopped;
    // Only the calling thread uses these.
    uint32_t sent;
    wtex_status status;
} window;

static wtex_part part_of(const window *now, uint32_t band) {
    return wtex_split_part(&now->bands->split, now->first + band);
}

static bool next_is_full(window *now) {
    return now->status == WTEX_OK && now->sent < now->count &&
           now->filled[now->sent] == now->chunks;
}

// Called without the lock, which it takes for the submit.
static void send_next(window *now) {
    const wtex_bands *bands = now->bands;
    wtex_queue *queue = bands->transfers->queue;
    const wtex_slice slice = now->slices[now->sent];
    now->status =
        wtex_slice_flush(queue->context, slice, wtex_shape_bytes(part_of(now, now->sent).shape));
    wtex_relock(queue->lock);
    if (now->status == WTEX_OK) {
        do
            now->status = bands->send_unlocking(bands->owner, now->first + now->sent, slice);
        while (now->status == WTEX_AGAIN);
    }
    if (now->status == WTEX_OK) {
        wtex_counter_add(&queue->context->counters.bands, bands->split.count > 1);
        bands->backlog->band = queue->stream.timeline->submitted;
        wtex_slice_give_back(slice);
        now->sent++;
    }
    now->stopped = now->status != WTEX_OK;
    wtex_unlock(queue->lock);
}

static void fill_chunk(void *job, uint32_t index, uint32_t thread) {
    window *now = job;
    const wtex_rows *rows = now->bands->rows;
    const uint32_t band = index / now->chunks;
    const wtex_part part = part_of(now, band);
    if (!now->stopped)
        wtex_rows_gather_chunk(rows, now->bands->first_row + part.first,
                               wtex_shape_rows(part.shape), wtex_slice_bytes(now->slices[band]),
                               index % now->chunks, now->cold);
    now->filled[band]++;
    while (!thread && next_is_full(now))
        send_next(now);
}

static void fill_and_send_unlocking(window *now) {
    wtex_transfers *transfers = now->bands->transfers;
    wtex_queue *queue = transfers->queue;
    wtex_unlock(queue->lock);
    wtex_workers_run(&transfers->workers, fill_chunk, now, now->count * now->chunks,
                     wtex_rows_share(now->bands->rows));
    while (next_is_full(now))
        send_next(now);
    // Left in the CPU's cache, these bytes could later land on what the device writes here.
    for (uint32_t i = now->sent; i < now->count; i++)
        (void)wtex_slice_flush(queue->context, now->slices[i],
                               wtex_shape_bytes(part_of(now, i).shape));
    wtex_relock(queue->lock);
}

wtex_status wtex_bands_send_unlocking(const wtex_bands *bands) {
    wtex_queue *queue = bands->transfers->queue;
    wtex_staging *staging = &queue->resources->staging;
    const wtex_shape full = wtex_split_part(&bands->split, 0).shape;
    // A third of the cap is left for the bands before these, which the device is still moving.
    const uint64_t room = wtex_staging_share(staging, WTEX_ROLE_UPLOAD) / 3 * 2;
    const uint64_t fitting = room / WTEX_MAX(wtex_shape_bytes(full), 1);
    const uint32_t at_once = (uint32_t)WTEX_MIN(WTEX_MAX(fitting, 1), MOST_AT_ONCE);
    wtex_status status = WTEX_OK;
    for (uint32_t first = 0; first < bands->split.count && status == WTEX_OK; first += at_once) {
        window now = {bands, first, 0, wtex_rows_chunks(bands->rows, wtex_shape_rows(full)),
                      wtex_rows_are_cold(queue, bands->rows)};
        while (now.count < WTEX_MIN(at_once, bands->split.count - first) && now.status == WTEX_OK) {
            now.status = wtex_queue_stage_unlocking(
                queue, WTEX_ROLE_UPLOAD, wtex_shape_bytes(part_of(&now, now.count).shape),
                bands->backlog, &now.slices[now.count]);
            now.count += now.status == WTEX_OK;
        }
        if (now.status == WTEX_OK)
            fill_and_send_unlocking(&now);
        for (uint32_t i = now.sent; i < now.count; i++)
            wtex_slice_give_back(now.slices[i]);
        status = now.status;
    }
    return status;
}
