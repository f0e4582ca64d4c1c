// Staging that the application fills. Its steps are those of any write, but in calls of their own.
#include "vk/transfer/stream.h"
#include "vk/transfer/upload.h"

#include <string.h>

// The block that the next reservation will get is zeroed on the device, while this one is filled.
// If that fails, the CPU does it then.
static void scrub_unlocking(wtex_queue *queue, uint64_t size) {
    wtex_staging_block *block = wtex_staging_block_to_scrub(&queue->resources->staging, size);
    if (!block)
        return;
    const wtex_band band = {{WTEX_OP_ZERO_BUFFER, .to.span.buffer = &block->buffer,
                             .bytes = wtex_align(block->used, 4)}};
    block->holds++;
    wtex_status status;
    do
        status = wtex_queue_try_band_unlocking(queue, &band);
    while (status == WTEX_AGAIN);
    if (status == WTEX_OK)
        block->used = 0;
    block->holds--;
}

static wtex_status reserve_block_unlocking(wtex_queue *queue, uint64_t bytes, uint64_t timeout_ns,
                                           wtex_reserved *reserved) {
    const uint64_t most = queue->context->adapter.info.limits.max_buffer_size & ~(WTEX_MIB - 1);
    if (bytes > most)
        return wtex_too_large(bytes, most);
    wtex_backlog backlog = wtex_queue_backlog(queue);
    const uint64_t now = wtex_now_ns();
    backlog.until_ns = now + WTEX_MIN(timeout_ns, UINT64_MAX - now);
    WTEX_TRY(
        wtex_queue_stage_unlocking(queue, WTEX_ROLE_RESERVED, bytes, &backlog, &reserved->slice));
    wtex_staging_block *block = reserved->slice.block;
    reserved->data = wtex_slice_bytes(reserved->slice);
    const uint64_t stale = WTEX_MIN(block->used, bytes);
    block->used = WTEX_MAX(block->used, bytes);
    block->buffer.unflushed = true;
    scrub_unlocking(queue, bytes);
    wtex_unlock(queue->lock);
    memset(reserved->data, 0, (size_t)stale);
    wtex_relock(queue->lock);
    return WTEX_OK;
}

wtex_status wtex_reserve_unlocking(wtex_transfers *transfers, uint64_t bytes, uint64_t timeout_ns,
                                   wtex_reserved *reserved) {
    wtex_queue *queue = transfers->queue;
    *reserved = (wtex_reserved){0};
    if (bytes > queue->resources->staging.small_bytes)
        return reserve_block_unlocking(queue, bytes, timeout_ns, reserved);
    // A small write shares its block with others, which an open reservation would keep from reuse.
    // It is copied there at the commit, from the CPU's cache.
    reserved->data = wtex_allocate(&queue->context->allocator, (size_t)WTEX_MAX(bytes, 1));
    return reserved->data ? WTEX_OK : wtex_no_memory();
}

static wtex_status commit_block_unlocking(wtex_transfers *transfers, wtex_slice slice,
                                          const wtex_place *to, wtex_size size,
                                          const wtex_rows *rows) {
    wtex_queue *queue = transfers->queue;
    wtex_vk_buffer *buffer = &slice.block->buffer;
    const wtex_op op = {WTEX_OP_BUFFER_TO_IMAGE, size,
                        .from.span = {buffer, 0, rows->shape.row_bytes, rows->shape.rows},
                        .to.place = *to, .bytes = wtex_shape_bytes(rows->shape)};
    WTEX_TRY(wtex_queue_sync_mapping_unlocking(queue, buffer, 0, op.bytes, false));
    buffer->unflushed = false;
    wtex_status status = WTEX_OK;
    if (wtex_stream_unlocking(transfers, to, size, rows, &slice, &status))
        return status;
    if (wtex_scatter_is_missing(queue->context, &op, false))
        WTEX_TRY(wtex_queue_build_scatter_unlocking(queue, &op));
    wtex_queue_await_host_copy_unlocking(queue, to->image);
    WTEX_TRY(wtex_alive(queue->context));
    WTEX_TRY(wtex_queue_reserve_writes(queue, 1, 0));
    wtex_queue_write(queue, &op, NULL);
    return WTEX_OK;
}

wtex_status wtex_reserved_commit_unlocking(wtex_transfers *transfers, const wtex_reserved *reserved,
                                           const wtex_place *to, wtex_size size) {
    const wtex_shape shape = wtex_shape_of(to, size);
    const wtex_rows rows = {shape, reserved->data, (ptrdiff_t)shape.row_bytes,
                            (uint64_t)shape.row_bytes * shape.rows};
    if (!reserved->slice.block)
        return wtex_write_rows_unlocking(transfers, to, size, &rows);
    wtex_resource_pin(&to->image->resource);
    wtex_status status = commit_block_unlocking(transfers, reserved->slice, to, size, &rows);
    wtex_resource_unpin(&transfers->queue->resources->lifetimes, &to->image->resource);
    return status;
}

void wtex_reserved_end(wtex_transfers *transfers, wtex_reserved *reserved) {
    const wtex_queue *queue = transfers->queue;
    if (!reserved->slice.block)
        wtex_free(&queue->context->allocator, reserved->data);
    else if (!queue->resources->staging.closed)
        wtex_slice_give_back(reserved->slice);
    *reserved = (wtex_reserved){0};
}
