#include "vk/transfer/stream.h"
#include "vk/transfer/upload.h"

// A write that is streaming now.
struct wtex_stream {
    struct wtex_stream *next;
    wtex_transfers *transfers;
    const wtex_place *to;
    wtex_size size;
    VkImageSubresourceLayers layers;
    wtex_split split;
};

static bool is_claimed(const wtex_stream *write) {
    const VkImageSubresourceLayers *mine = &write->layers;
    for (const wtex_stream *other = write->transfers->streams; other; other = other->next)
        if (other->to->image == write->to->image && other->layers.mipLevel == mine->mipLevel &&
            other->layers.baseArrayLayer < mine->baseArrayLayer + mine->layerCount &&
            mine->baseArrayLayer < other->layers.baseArrayLayer + other->layers.layerCount)
            return true;
    return false;
}

static bool can_stream(const wtex_stream *write) {
    const wtex_vk_image *image = write->to->image;
    const wtex_split *split = &write->split;
    return wtex_place_covered(write->to, write->size) &&
           wtex_vk_image_count_uninitialized(image, write->layers) == write->layers.layerCount &&
           (uint64_t)split->shape.row_bytes * split->rows * split->layers <= WTEX_PIECE_BYTES &&
           !(split->layers > 1 &&
             write->transfers->queue->context->profile[WTEX_COPIES_ONE_LAYER]) &&
           !is_claimed(write);
}

// WTEX_PENDING: another thread's call needs the image on the main queue, so this write gives way.
static wtex_status try_send_unlocking(void *owner, uint32_t index, wtex_slice slice) {
    const wtex_stream *write = owner;
    const wtex_part part = wtex_split_part(&write->split, index);
    const wtex_place *to = write->to;
    if (!(to->image->fresh_mips >> to->mip & 1))
        return WTEX_PENDING;
    const wtex_band band = {
        {WTEX_OP_BUFFER_TO_IMAGE, wtex_part_size(&part, to, write->size.width),
         .from.span = {&slice.block->buffer, slice.offset, part.shape.row_bytes, part.shape.rows},
         .to.place = wtex_part_place(&part, *to), .bytes = wtex_shape_bytes(part.shape)},
        wtex_place_range(to, write->size.depth),
        .first = !index,
        .last = index + 1 == write->split.count};
    wtex_queue *queue = write->transfers->queue;
    WTEX_TRY(wtex_queue_try_band_unlocking(queue, &band));
    // Until now the subresources counted as uninitialized, so half a write would have been zeroed.
    // No plan may come between their release and this.
    if (band.last)
        wtex_vk_image_note_written(to->image, write->layers, queue->timeline->open_batch);
    return WTEX_OK;
}

static wtex_status send_unlocking(wtex_stream *write, const wtex_rows *rows,
                                  const wtex_slice *staged) {
    wtex_backlog backlog = wtex_queue_backlog(write->transfers->queue);
    if (!staged)
        return wtex_bands_send_unlocking(&(wtex_bands){write->transfers, rows, 0, write->split,
                                                       &backlog, try_send_unlocking, write});
    wtex_status status;
    do
        status = try_send_unlocking(write, 0, *staged);
    while (status == WTEX_AGAIN);
    return status;
}

static void end_claim(const wtex_stream *write) {
    wtex_stream **at = &write->transfers->streams;
    while (*at != write)
        at = &(*at)->next;
    *at = write->next;
}

bool wtex_stream_unlocking(wtex_transfers *transfers, const wtex_place *to, wtex_size size,
                           const wtex_rows *rows, const wtex_slice *staged, wtex_status *status) {
    wtex_queue *queue = transfers->queue;
    const wtex_context *context = queue->context;
    const uint64_t bytes = wtex_shape_bytes(rows->shape);
    const uint64_t band_bytes = staged ? 0 : wtex_write_band_bytes(queue, bytes);
    // On the main queue only bands gain anything, unless this path is forced.
    if (!wtex_may_stream(queue, to, bytes) || (!wtex_has_second_queue(context) && !band_bytes &&
                                               context->profile[WTEX_LEAST_STREAMED_BYTES]))
        return false;
    const uint64_t most = staged ? bytes : WTEX_PIECE_BYTES;
    wtex_stream write = {
        transfers->streams,
        transfers,
        to,
        size,
        wtex_place_layers(to, size.depth),
        wtex_split_for_bands(context, to->image, rows->shape, band_bytes ? band_bytes : most)};
    if (!can_stream(&write))
        return false;
    transfers->streams = &write;
    *status = send_unlocking(&write, rows, staged);
    end_claim(&write);
    return *status != WTEX_PENDING;
}
