// Starting a read: its staging, and the copies into that.
#include "vk/transfer/download.h"
#include "vk/transfer/host_copy.h"
#include "vk/transfer/upload.h"

#include <string.h>

// Each band is a command buffer, so a huge read has larger ones.
#define MOST_BANDS 64U
// Every device can have a buffer of this size.
#define LARGEST_WHOLE_READ (256 * WTEX_MIB)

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
    bool large =
        wtex_download_slice_bytes(download, 0) >= queue->resources->staging.large.block_bytes / 4;
    wtex_role role = how == BLOCKING || large ? WTEX_ROLE_READ : WTEX_ROLE_OPEN_READ;
    if (how == IN_FRAME && bytes >= WTEX_BRIEF_BYTES)
        download->mark = wtex_align(wtex_download_slice_bytes(download, 0), 256);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size = download->mark && !i ? download->mark + WTEX_MARK_BYTES
                                             : wtex_download_slice_bytes(download, i);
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
        wtex_slice slice = wtex_download_slice(download, i, &part);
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
        wtex_lease_until_submitted_work(wtex_download_part_at(download, i)->lease);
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

static wtex_status record_unlocking(wtex_queue *queue, const wtex_read *read, wtex_ops *ops,
                                    wtex_download *download) {
    WTEX_TRY(take_slices_unlocking(queue, read, IN_FRAME, download));
    const wtex_slice mark = wtex_download_mark(download);
    if (download->mark) {
        memset(wtex_slice_bytes(mark), 1, WTEX_MARK_BYTES);
        WTEX_TRY(wtex_slice_flush(queue->context, mark, WTEX_MARK_BYTES));
    } else {
        WTEX_TRY(wtex_download_zero_unlocking(queue, download));
    }
    WTEX_TRY(add_ops(&queue->context->allocator, read, download, false, ops));
    if (download->mark)
        wtex_ops_add(ops,
                     &(wtex_op){WTEX_OP_ZERO_BUFFER, .to.span = {&mark.block->buffer, mark.offset},
                                .bytes = WTEX_MARK_BYTES},
                     NULL);
    for (uint32_t i = 0; i < download->held; i++)
        wtex_lease_until_frames(wtex_download_part_at(download, i)->lease);
    return WTEX_OK;
}

wtex_status wtex_download_record_unlocking(wtex_transfers *transfers, const wtex_read *read,
                                           wtex_ops *ops, wtex_download *download) {
    wtex_resource *source = &read->from.image->resource;
    wtex_resource_pin(source);
    wtex_status status = record_unlocking(transfers->queue, read, ops, download);
    wtex_resource_unpin(&transfers->queue->resources->lifetimes, source);
    return status;
}

void wtex_download_end(const wtex_allocator *allocator, wtex_download *download) {
    for (uint32_t i = 0; i < download->held; i++) {
        const wtex_download_part *part = wtex_download_part_at(download, i);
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
