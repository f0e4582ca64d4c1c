// Reads into the caller's memory.
#include "vk/transfer/host_copy.h"
#include "vk/transfer/upload.h"

#include <string.h>

// Each band is a command buffer, so a huge read has larger ones.
#define MOST_BANDS 64U
#define MARK_BYTES 4U
// Every device can have a buffer of this size.
#define LARGEST_WHOLE_READ (256 * WTEX_MIB)
// Less than this may stay in the caller's cache.
#define LEAST_COLD_READ (8 * WTEX_MIB)

typedef enum manner {
    BLOCKING,
    POLLED,
    IN_FRAME
} manner;

static wtex_delivery delivery_of(const wtex_read *read) {
    const wtex_vk_image *image = read->from.image;
    uint32_t channels = read->from.planes == WTEX_PLANE_COLOR ? image->format_info->channels : 1;
    return (wtex_delivery){.floats = read->as == WTEX_READ_FLOATS ? image->desc.format
                                                                  : WTEX_FORMAT_UNDEFINED,
                           .texel_bytes = wtex_plane_bytes(image->format_info, read->from.planes),
                           .out_bytes = channels * (uint32_t)sizeof(float)};
}

static const wtex_download_part *part_at(const wtex_download *download, uint32_t index) {
    return index ? &download->others[index - 1] : &download->first;
}

// Whether the parts follow each other in one slice.
static bool is_whole(const wtex_download *download) {
    return !download->others;
}

static uint64_t slice_bytes(const wtex_download *download, uint32_t index) {
    return wtex_shape_bytes(is_whole(download) ? download->split.shape
                                               : wtex_split_part(&download->split, index).shape);
}

static wtex_slice slice_of(const wtex_download *download, uint32_t index, const wtex_part *part) {
    if (!is_whole(download))
        return part_at(download, index)->slice;
    wtex_slice slice = download->first.slice;
    slice.offset += part->first * part->shape.row_bytes;
    return slice;
}

// A read that outlives its call may be used in place, and another may fit one block anyway. Vulkan
// wants each part of depth or stencil to start at a multiple of 4.
static bool keeps_whole(const wtex_queue *queue, const wtex_read *read, manner how,
                        wtex_shape shape) {
    bool in_place = how != BLOCKING && read->as == WTEX_READ_BYTES;
    return wtex_shape_bytes(shape) <=
               (in_place ? LARGEST_WHOLE_READ : queue->resources->staging.large.block_bytes) &&
           (read->from.planes == WTEX_PLANE_COLOR || shape.row_bytes % 4 == 0);
}

static wtex_status take_slices_unlocking(wtex_queue *queue, const wtex_read *read, manner how,
                                         wtex_download *download) {
    wtex_shape shape = wtex_shape_of(&read->from, read->size);
    uint64_t bytes = wtex_shape_bytes(shape);
    // Bands let a read that blocks deliver while the device works. Any other is collected later.
    uint64_t band_bytes =
        how == BLOCKING ? wtex_band_bytes(queue, bytes, WTEX_LEAST_BANDED_READ_BYTES) : 0;
    const bool banded = band_bytes;
    band_bytes = band_bytes ? WTEX_MAX(band_bytes, bytes / MOST_BANDS) : WTEX_PIECE_BYTES;
    *download = (wtex_download){
        delivery_of(read), wtex_split_by(shape, WTEX_MIN(band_bytes, WTEX_PIECE_BYTES)), banded};
    uint32_t count = keeps_whole(queue, read, how, shape) ? 1 : download->split.count;
    if (count > 1) {
        download->others =
            wtex_allocate(&queue->context->allocator, (count - 1) * sizeof(wtex_download_part));
        if (!download->others)
            return wtex_no_memory();
    }
    // A read that does not block must not wait for staging either.
    const wtex_backlog backlog = wtex_queue_backlog(queue);
    // A part that takes a good share of its block may as well keep all of it from other use.
    bool large = slice_bytes(download, 0) >= queue->resources->staging.large.block_bytes / 4;
    wtex_role role = how == BLOCKING || large ? WTEX_ROLE_READ : WTEX_ROLE_OPEN_READ;
    if (how == IN_FRAME && bytes >= WTEX_BRIEF_BYTES)
        download->mark = wtex_align(slice_bytes(download, 0), 256);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size =
            download->mark && !i ? download->mark + MARK_BYTES : slice_bytes(download, i);
        wtex_download_part *part = i ? &download->others[i - 1] : &download->first;
        WTEX_TRY(wtex_queue_stage_unlocking(queue, role, size, how == BLOCKING ? &backlog : NULL,
                                            &part->slice));
        download->held++;
        if (how == BLOCKING)
            continue;
        part->lease = wtex_lease_new(&queue->resources->staging, part->slice);
        if (!part->lease)
            return wtex_no_memory();
    }
    return WTEX_OK;
}

// With `cuts`, each part gets a ticket of its own. It leaves room for one more operation.
static wtex_status add_ops(const wtex_allocator *allocator, const wtex_read *read,
                           const wtex_download *download, bool cuts, wtex_ops *ops) {
    if (!wtex_ops_reserve(allocator, ops, (size_t)download->split.count * 2, 0))
        return wtex_no_memory();
    for (uint32_t i = 0; i < download->split.count; i++) {
        if (i && cuts)
            wtex_ops_add(ops, &(wtex_op){.kind = WTEX_OP_CUT}, NULL);
        wtex_part part = wtex_split_part(&download->split, i);
        wtex_slice slice = slice_of(download, i, &part);
        wtex_op op = {
            .kind = WTEX_OP_IMAGE_TO_BUFFER,
            .size = wtex_part_size(&part, &read->from, read->size.width),
            .from.place = wtex_part_place(&part, read->from),
            .to.span = {&slice.block->buffer, slice.offset, part.shape.row_bytes, part.shape.rows}};
        wtex_ops_add(ops, &op, NULL);
    }
    return WTEX_OK;
}

static wtex_status submit_unlocking(wtex_transfers *transfers, const wtex_read *read, manner how,
                                    wtex_download *download) {
    wtex_queue *queue = transfers->queue;
    WTEX_TRY(wtex_queue_poll(queue));
    WTEX_TRY(take_slices_unlocking(queue, read, how, download));
    wtex_status status;
    do { // other reads use the same list whenever the lock is let go
        transfers->reads.list.count = 0;
        WTEX_TRY(add_ops(&queue->context->allocator, read, download, true, &transfers->reads));
        status = wtex_queue_try_submit_unlocking(queue, &transfers->reads, NULL);
    } while (status == WTEX_AGAIN);
    WTEX_TRY(status);
    download->ticket = wtex_timeline_latest(queue->timeline);
    for (uint32_t i = 0; how == POLLED && i < download->held; i++)
        wtex_lease_until_submitted_work(part_at(download, i)->lease);
    if (download->split.count > 1 && download->banded)
        wtex_counter_add(&queue->context->counters.bands, download->split.count);
    return WTEX_OK;
}

wtex_status wtex_download_start_unlocking(wtex_transfers *transfers, const wtex_read *read,
                                          wtex_download *download) {
    wtex_resource *source = &read->from.image->resource;
    wtex_resource_pin(source);
    wtex_status status = submit_unlocking(transfers, read, POLLED, download);
    wtex_resource_unpin(&transfers->queue->resources->lifetimes, source);
    return status;
}

static wtex_status zero_slice_unlocking(const wtex_queue *queue, wtex_slice slice, uint64_t bytes) {
    if (bytes >= WTEX_BRIEF_BYTES)
        wtex_unlock(queue->lock);
    memset(wtex_slice_bytes(slice), 0, (size_t)bytes);
    wtex_status status = wtex_slice_flush(queue->context, slice, bytes);
    if (bytes >= WTEX_BRIEF_BYTES)
        wtex_relock(queue->lock);
    return status;
}

static wtex_status zero_unlocking(const wtex_queue *queue, const wtex_download *download) {
    for (uint32_t i = 0; i < download->held; i++)
        WTEX_TRY(
            zero_slice_unlocking(queue, part_at(download, i)->slice, slice_bytes(download, i)));
    return WTEX_OK;
}

static wtex_slice mark_of(const wtex_download *download) {
    return (wtex_slice){download->first.slice.block, download->first.slice.offset + download->mark};
}

static wtex_status record_unlocking(wtex_queue *queue, const wtex_read *read, wtex_ops *ops,
                                    wtex_download *download) {
    WTEX_TRY(take_slices_unlocking(queue, read, IN_FRAME, download));
    const wtex_slice mark = mark_of(download);
    if (download->mark) {
        memset(wtex_slice_bytes(mark), 1, MARK_BYTES);
        WTEX_TRY(wtex_slice_flush(queue->context, mark, MARK_BYTES));
    } else {
        WTEX_TRY(zero_unlocking(queue, download));
    }
    WTEX_TRY(add_ops(&queue->context->allocator, read, download, false, ops));
    if (download->mark)
        wtex_ops_add(ops,
                     &(wtex_op){WTEX_OP_ZERO_BUFFER, .to.span = {&mark.block->buffer, mark.offset},
                                .bytes = MARK_BYTES},
                     NULL);
    for (uint32_t i = 0; i < download->held; i++)
        wtex_lease_until_frames(part_at(download, i)->lease);
    return WTEX_OK;
}

// The staging of a read that never ran holds what other transfers left there.
static wtex_status zero_unless_run_unlocking(const wtex_queue *queue,
                                             const wtex_download *download) {
    const wtex_slice mark = mark_of(download);
    WTEX_TRY(
        wtex_vk_buffer_invalidate(queue->context, &mark.block->buffer, mark.offset, MARK_BYTES));
    return *wtex_slice_bytes(mark) ? zero_unlocking(queue, download) : WTEX_OK;
}

wtex_status wtex_download_record_unlocking(wtex_transfers *transfers, const wtex_read *read,
                                           wtex_ops *ops, wtex_download *download) {
    wtex_resource *source = &read->from.image->resource;
    wtex_resource_pin(source);
    wtex_status status = record_unlocking(transfers->queue, read, ops, download);
    wtex_resource_unpin(&transfers->queue->resources->lifetimes, source);
    return status;
}

static wtex_status deliver_unlocking(wtex_transfers *transfers, const wtex_delivery *delivery,
                                     wtex_slice slice, uint64_t offset, uint64_t bytes) {
    const wtex_queue *queue = transfers->queue;
    if (bytes >= WTEX_BRIEF_BYTES)
        wtex_unlock(queue->lock);
    wtex_status status =
        wtex_vk_buffer_invalidate(queue->context, &slice.block->buffer, slice.offset, bytes);
    if (status == WTEX_OK && delivery->out)
        wtex_deliver_together(&transfers->workers, delivery, wtex_slice_bytes(slice), offset,
                              bytes);
    if (bytes >= WTEX_BRIEF_BYTES)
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
    delivery.cold = wtex_shape_bytes(download->split.shape) >= LEAST_COLD_READ;
    wtex_queue *queue = transfers->queue;
    if (timeout_ns != WTEX_FOREVER || !download->banded)
        WTEX_TRY(wtex_queue_wait_unlocking(queue, frame_ticket ? *frame_ticket : download->ticket,
                                           timeout_ns));
    if (download->mark)
        WTEX_TRY(zero_unless_run_unlocking(queue, download));
    const uint32_t count = download->held ? download->split.count : 0;
    // A band is delivered as soon as it has come, while the device moves the next.
    for (uint32_t i = 0, end; i < count; i = end) {
        WTEX_TRY(
            wtex_queue_wait_unlocking(queue, ticket_of(download, frame_ticket, i), WTEX_FOREVER));
        wtex_part part = wtex_split_part(&download->split, i);
        uint64_t bytes = wtex_shape_bytes(part.shape);
        if (is_whole(download) && i + 1 < count)
            WTEX_TRY(wtex_queue_poll(queue));
        for (end = i + 1; is_whole(download) && end < count &&
                          wtex_ticket_is_done(ticket_of(download, frame_ticket, end));
             end++)
            bytes += wtex_shape_bytes(wtex_split_part(&download->split, end).shape);
        WTEX_TRY(deliver_unlocking(transfers, &delivery, slice_of(download, i, &part),
                                   part.first * part.shape.row_bytes, bytes));
    }
    return WTEX_OK;
}

const uint8_t *wtex_download_in_place(const wtex_download *download) {
    return download->held && is_whole(download) && !download->delivery.floats
               ? wtex_slice_bytes(download->first.slice)
               : NULL;
}

void wtex_download_end(const wtex_allocator *allocator, wtex_download *download) {
    for (uint32_t i = 0; i < download->held; i++) {
        const wtex_download_part *part = part_at(download, i);
        if (part->lease)
            wtex_lease_release(part->lease);
        else
            wtex_slice_give_back(part->slice);
    }
    wtex_free(allocator, download->others);
}

wtex_status wtex_read_now_unlocking(wtex_transfers *transfers, const wtex_read *read, void *out) {
    const wtex_queue *queue = transfers->queue;
    wtex_vk_image *image = read->from.image;
    wtex_delivery delivery = delivery_of(read);
    delivery.out = out;
    wtex_resource_pin(&image->resource);
    wtex_status status = WTEX_OK;
    if (!wtex_may_host_copy(image) ||
        !wtex_host_read_unlocking(transfers, &read->from, read->size, &delivery)) {
        wtex_download download = {0};
        status = submit_unlocking(transfers, read, BLOCKING, &download);
        if (status == WTEX_OK)
            status = wtex_download_collect_unlocking(transfers, &download, NULL, WTEX_FOREVER, out);
        wtex_download_end(&queue->context->allocator, &download);
    }
    wtex_resource_unpin(&queue->resources->lifetimes, &image->resource);
    return status;
}
