// writeTexture and writeBuffer.
#include "vk/transfer/host_copy.h"
#include "vk/transfer/stream.h"
#include "vk/transfer/upload.h"

#include <string.h>

// A buffer has no rows for the workers to share, so it is given some.
#define BUFFER_ROW (64 * WTEX_KIB)
#define LARGEST_GAP 256U
// How far ahead of brief writes their staging is fetched, and the most that one of them fetches.
#define FETCH_DISTANCE 2048U
#define MOST_FETCHED 4096U
#define CACHE_LINE 64U

// Most writes are brief and find all that they need at hand, and a program may make thousands in a
// frame. They keep the lock throughout, so they can do without the bookkeeping of a wtex_upload.
WTEX_INLINE bool may_be_brief(const wtex_queue *queue, uint64_t bytes) {
    return bytes < WTEX_BRIEF_BYTES && bytes <= queue->resources->staging.small_bytes &&
           wtex_queue_has_room(queue);
}

WTEX_INLINE bool reserve_briefly(wtex_queue *queue, const wtex_op *op, wtex_slice *slice) {
    wtex_staging *staging = &queue->resources->staging;
    return may_be_brief(queue, op->bytes) &&
           (wtex_cut_after_larger_mips(staging, op, slice) ||
            wtex_staging_cut_current(staging, WTEX_ROLE_SMALL_WRITE, op->bytes, slice));
}

// The operation of such a write is made where it will stay: copying one whose fields have just been
// set stalls the CPU for longer than all the rest takes.
WTEX_INLINE wtex_op *next_write(wtex_queue *queue) {
    return &queue->writes.list.at[queue->writes.list.count++];
}

// Letting go of the lock waits until the write's stores are done, and each must first take its line
// back from the device. So the lines that the next writes will fill are asked for now.
WTEX_INLINE void fetch_ahead(wtex_slice slice, uint64_t bytes) {
    const wtex_vk_buffer *block = &slice.block->buffer;
    const uint64_t end = slice.offset + bytes + FETCH_DISTANCE;
    if (end > block->size)
        return;
    for (uint64_t at = end - WTEX_MIN(bytes, MOST_FETCHED); at < end; at += CACHE_LINE)
        wtex_prefetch_for_store(block->mapped + at);
}

// Commits that operation once its slice is filled, which cannot fail.
WTEX_INLINE wtex_status commit_briefly(wtex_queue *queue, wtex_op *op, wtex_slice slice) {
    // If the flush fails, it is left to the submit, which can be repeated.
    if (wtex_slice_flush(queue->context, slice, op->bytes) != WTEX_OK)
        slice.block->buffer.unflushed = true;
    fetch_ahead(slice, op->bytes);
    op->from.span.buffer = &slice.block->buffer;
    op->from.span.offset = slice.offset;
    wtex_queue_note_write(queue, op);
    wtex_slice_give_back(slice);
    return WTEX_OK;
}

WTEX_INLINE wtex_status write_briefly(wtex_queue *queue, const wtex_place *to, wtex_size size,
                                      wtex_slice slice, const wtex_rows *rows) {
    wtex_rows_gather(rows, 0, wtex_shape_rows(rows->shape), wtex_slice_bytes(slice));
    wtex_op *op = next_write(queue);
    *op = (wtex_op){WTEX_OP_BUFFER_TO_IMAGE, size, .bytes = wtex_shape_bytes(rows->shape)};
    op->to.place = *to;
    op->from.span.row_bytes = rows->shape.row_bytes;
    op->from.span.rows = rows->shape.rows;
    return commit_briefly(queue, op, slice);
}

static wtex_status stage_rows_unlocking(wtex_upload *upload, wtex_transfers *transfers,
                                        const wtex_place *to, wtex_size size,
                                        const wtex_rows *rows) {
    wtex_queue *queue = transfers->queue;
    wtex_vk_image *image = to->image;
    WTEX_TRY(wtex_upload_reserve_box_unlocking(upload, transfers, to, size, rows->shape, true));
    const wtex_op *op = &upload->pieces->op;
    if (wtex_scatter_is_missing(queue->context, op, wtex_resource_is_batched(&image->resource)))
        WTEX_TRY(wtex_queue_build_scatter_unlocking(queue, op));
    uint64_t first = 0;
    for (uint32_t i = 0; i < upload->reserved; first += upload->pieces[i++].row_count)
        WTEX_TRY(wtex_upload_fill_unlocking(upload, &upload->pieces[i], rows, first));
    return image->host_busy ? wtex_upload_hold_back(upload) : wtex_upload_commit(upload);
}

// The rows as staging takes them: padded where that spares the driver a command for each, unless it
// would make a long write more than twice as long.
static const wtex_rows *staged_form(const wtex_vk_image *image, const wtex_rows *rows,
                                    wtex_rows *padded) {
    if (!(rows->shape.row_bytes & image->row_mask) || wtex_shape_rows(rows->shape) == 1)
        return rows;
    *padded = (wtex_rows){.shape = rows->shape, .unpadded = rows};
    padded->shape.row_bytes = (rows->shape.row_bytes | image->row_mask) + 1;
    uint64_t most = WTEX_MAX(2 * wtex_shape_bytes(rows->shape), WTEX_BRIEF_BYTES);
    return wtex_shape_bytes(padded->shape) <= most ? padded : rows;
}

static WTEX_NOINLINE wtex_status write_rows_unlocking(wtex_transfers *transfers,
                                                      const wtex_place *to, wtex_size size,
                                                      const wtex_rows *rows) {
    wtex_resource *target = &to->image->resource;
    wtex_resource_pin(target);
    wtex_status status = WTEX_OK;
    if (!wtex_may_host_copy(to->image) ||
        !wtex_host_write_unlocking(transfers, to, size, rows, &status)) {
        wtex_upload upload;
        wtex_rows padded;
        rows = staged_form(to->image, rows, &padded);
        if (!wtex_stream_unlocking(transfers, to, size, rows, NULL, &status))
            status =
                wtex_upload_end(&upload, stage_rows_unlocking(&upload, transfers, to, size, rows));
    }
    wtex_resource_unpin(&transfers->queue->resources->lifetimes, target);
    return status;
}

wtex_status wtex_write_rows_unlocking(wtex_transfers *transfers, const wtex_place *to,
                                      wtex_size size, const wtex_rows *rows) {
    wtex_queue *queue = transfers->queue;
    const wtex_vk_image *image = to->image;
    wtex_op op = {WTEX_OP_BUFFER_TO_IMAGE, size, .to.place = *to,
                  .bytes = wtex_shape_bytes(rows->shape)};
    bool batched = wtex_resource_is_batched(&image->resource);
    bool on_host = !batched && wtex_may_host_copy(image);
    if (op.bytes >= WTEX_BRIEF_BYTES || (on_host && !wtex_host_can_step(rows, image)) ||
        wtex_scatter_is_missing(queue->context, &op, batched) || image->host_busy ||
        (rows->shape.row_bytes & image->row_mask) || wtex_may_stream(queue, to, op.bytes))
        return write_rows_unlocking(transfers, to, size, rows);
    wtex_slice slice;
    bool reserved = reserve_briefly(queue, &op, &slice);
    if (on_host && wtex_host_write_briefly(queue, to, size, rows, reserved)) {
        if (reserved)
            wtex_slice_give_back(slice);
        return WTEX_OK;
    }
    return reserved ? write_briefly(queue, to, size, slice, rows)
                    : write_rows_unlocking(transfers, to, size, rows);
}

static wtex_status stage_bytes_unlocking(wtex_upload *upload, wtex_transfers *transfers,
                                         wtex_vk_buffer *buffer, uint64_t offset,
                                         const uint8_t *data, uint64_t size) {
    // Bands add a copy within the device, which must be much faster than the bus to be worth it.
    // One into an image always is, but not one into a buffer.
    const bool early = !transfers->queue->context->profile[WTEX_SLOW_COPY_COMMANDS];
    // A large write is whole rows, and then what is left over.
    bool one_row = size <= 4 * BUFFER_ROW;
    WTEX_TRY(wtex_upload_begin(upload, transfers, &buffer->resource, size,
                               one_row ? 1 : (uint32_t)(size / WTEX_PIECE_BYTES) + 2));
    for (uint64_t done = 0; done < size;) {
        uint64_t left = WTEX_MIN(size - done, WTEX_PIECE_BYTES);
        wtex_shape shape = one_row || left < BUFFER_ROW
                               ? (wtex_shape){(uint32_t)left, 1, 1}
                               : (wtex_shape){BUFFER_ROW, (uint32_t)(left / BUFFER_ROW), 1};
        wtex_piece *piece = wtex_upload_next(upload);
        piece->op = (wtex_op){WTEX_OP_BUFFER_TO_BUFFER, .to.span = {buffer, offset + done},
                              .completes = size == buffer->size};
        WTEX_TRY(wtex_upload_reserve_unlocking(upload, shape, early));
        wtex_rows rows = {shape, data + done, (ptrdiff_t)shape.row_bytes};
        WTEX_TRY(wtex_upload_fill_unlocking(upload, piece, &rows, 0));
        done += piece->op.bytes;
    }
    return buffer->host_owned ? WTEX_AGAIN : wtex_upload_commit(upload);
}

static WTEX_NOINLINE wtex_status write_bytes_unlocking(wtex_transfers *transfers,
                                                       wtex_vk_buffer *buffer, uint64_t offset,
                                                       const void *data, uint64_t size) {
    wtex_upload upload;
    return wtex_upload_end(&upload,
                           stage_bytes_unlocking(&upload, transfers, buffer, offset, data, size));
}

// Whether this write may be among enough others for a plan to want a shader that is not built.
static bool move_is_missing(const wtex_queue *queue) {
    size_t count = queue->writes.list.count;
    return count + 1 >= queue->context->profile[WTEX_LEAST_MOVED_WRITES] &&
           !queue->resources->pipelines.can_move &&
           queue->writes.list.at[count - 1].kind == WTEX_OP_BUFFER_TO_BUFFER;
}

static WTEX_NOINLINE wtex_status build_move_unlocking(wtex_queue *queue) {
    VkPipeline pipeline;
    WTEX_TRY(wtex_queue_pipeline_unlocking(queue, &wtex_move_shader, &pipeline));
    queue->resources->pipelines.can_move = true;
    return WTEX_AGAIN;
}

wtex_status wtex_write_bytes_unlocking(wtex_transfers *transfers, wtex_vk_buffer *buffer,
                                       uint64_t offset, const void *data, uint64_t size) {
    wtex_queue *queue = transfers->queue;
    if (move_is_missing(queue))
        return build_move_unlocking(queue);
    // Staging leaves the same gap as the arena does, so that writes to neighbours are one region.
    uint64_t gap = buffer->slot.arena ? buffer->slot.size - buffer->size : 0;
    uint64_t bytes = offset + size == buffer->size && gap < LARGEST_GAP ? size + gap : size;
    wtex_slice slice;
    if (!may_be_brief(queue, bytes) ||
        !wtex_staging_cut_current(&queue->resources->staging, WTEX_ROLE_SMALL_WRITE, bytes, &slice))
        return write_bytes_unlocking(transfers, buffer, offset, data, size);
    memcpy(wtex_slice_bytes(slice), data, (size_t)size);
    wtex_op *op = next_write(queue);
    *op = (wtex_op){WTEX_OP_BUFFER_TO_BUFFER, .bytes = size};
    op->to.span.buffer = buffer;
    op->to.span.offset = offset;
    return commit_briefly(queue, op, slice);
}
