// Collecting a read: waiting for its parts, and delivering them.
#include "vk/transfer/download.h"

#include <string.h>

// Less than this may stay in the caller's cache.
#define LEAST_COLD_READ (8 * WTEX_MIB)
#define MOST_AT_ONCE 8U // parts

static wtex_status zero_slice_unlocking(const wtex_queue *queue, wtex_slice slice, uint64_t bytes) {
    if (bytes >= WTEX_BRIEF_BYTES)
        wtex_unlock(queue->lock);
    memset(wtex_slice_bytes(slice), 0, (size_t)bytes);
    wtex_status status = wtex_slice_flush(queue->context, slice, bytes);
    if (bytes >= WTEX_BRIEF_BYTES)
        wtex_relock(queue->lock);
    return status;
}

wtex_status wtex_download_zero_unlocking(const wtex_queue *queue, const wtex_download *download) {
    for (uint32_t i = 0; i < download->held; i++)
        WTEX_TRY(zero_slice_unlocking(queue, wtex_download_part_at(download, i)->slice,
                                      wtex_download_slice_bytes(download, i)));
    return WTEX_OK;
}

// The staging of a read that never ran holds what other transfers left there.
static wtex_status zero_unless_run_unlocking(const wtex_queue *queue,
                                             const wtex_download *download) {
    const wtex_slice mark = wtex_download_mark(download);
    WTEX_TRY(wtex_vk_buffer_invalidate(queue->context, &mark.block->buffer, mark.offset,
                                       WTEX_MARK_BYTES));
    return *wtex_slice_bytes(mark) ? wtex_download_zero_unlocking(queue, download) : WTEX_OK;
}

// Delivers the parts from `first` up to `end`, as one job for the workers.
static wtex_status deliver_unlocking(wtex_transfers *transfers, const wtex_download *download,
                                     const wtex_delivery *delivery, uint32_t first, uint32_t end) {
    const wtex_queue *queue = transfers->queue;
    const bool brief = wtex_shape_bytes(download->split.shape) < WTEX_BRIEF_BYTES;
    if (!brief)
        wtex_unlock(queue->lock);
    wtex_arrival arrivals[MOST_AT_ONCE];
    wtex_status status = WTEX_OK;
    for (uint32_t i = first; i < end && status == WTEX_OK; i++) {
        const wtex_part part = wtex_split_part(&download->split, i);
        const wtex_slice slice = wtex_download_slice(download, i, &part);
        const uint64_t bytes = wtex_shape_bytes(part.shape);
        arrivals[i - first] =
            (wtex_arrival){wtex_slice_bytes(slice), part.first * part.shape.row_bytes, bytes};
        status =
            wtex_vk_buffer_invalidate(queue->context, &slice.block->buffer, slice.offset, bytes);
    }
    if (status == WTEX_OK && delivery->out)
        wtex_deliver_together(&transfers->workers, delivery, arrivals, end - first);
    if (!brief)
        wtex_relock(queue->lock);
    return status;
}

static wtex_ticket ticket_of(const wtex_download *download, const wtex_ticket *frame_ticket,
                             uint32_t index) {
    wtex_ticket ticket = download->ticket;
    ticket.value -= download->split.count - 1 - index;
    return frame_ticket ? *frame_ticket : ticket;
}

wtex_status wtex_download_collect_unlocking(wtex_transfers *transfers,
                                            const wtex_download *download,
                                            const wtex_ticket *frame_ticket, uint64_t timeout_ns,
                                            void *out) {
    wtex_delivery delivery = download->delivery;
    delivery.out = out;
    uint64_t out_bytes = wtex_shape_bytes(download->split.shape);
    if (delivery.floats)
        out_bytes = out_bytes / delivery.texel_bytes * delivery.out_bytes;
    delivery.cold = out_bytes >= LEAST_COLD_READ;
    wtex_queue *queue = transfers->queue;
    if (timeout_ns != WTEX_FOREVER || !download->banded)
        WTEX_TRY(wtex_queue_wait_unlocking(queue, frame_ticket ? *frame_ticket : download->ticket,
                                           timeout_ns));
    if (download->mark)
        WTEX_TRY(zero_unless_run_unlocking(queue, download));
    const uint32_t count = download->held ? download->split.count : 0;
    // The bands that have come are delivered while the device moves the next.
    for (uint32_t i = 0, end; i < count; i = end) {
        WTEX_TRY(
            wtex_queue_wait_unlocking(queue, ticket_of(download, frame_ticket, i), WTEX_FOREVER));
        if (i + 1 < count)
            WTEX_TRY(wtex_queue_poll(queue));
        for (end = i + 1; end < WTEX_MIN(count, i + MOST_AT_ONCE) &&
                          wtex_ticket_is_done(ticket_of(download, frame_ticket, end));)
            end++;
        WTEX_TRY(deliver_unlocking(transfers, download, &delivery, i, end));
    }
    return WTEX_OK;
}

const uint8_t *wtex_download_in_place(const wtex_download *download) {
    return download->held && wtex_download_is_whole(download) && !download->delivery.floats
               ? wtex_slice_bytes(download->first.slice)
               : NULL;
}
