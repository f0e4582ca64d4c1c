#include "vk/transfer/upload.h"

wtex_status wtex_upload_begin(wtex_upload *upload, wtex_transfers *transfers, wtex_resource *target,
                              uint64_t bytes, uint32_t count) {
    const wtex_queue *queue = transfers->queue;
    upload->transfers = transfers;
    upload->target = target;
    upload->role =
        bytes <= queue->resources->staging.small_bytes ? WTEX_ROLE_SMALL_WRITE : WTEX_ROLE_UPLOAD;
    upload->backlog = wtex_queue_backlog(queue);
    upload->band_bytes = upload->reserved = 0;
    upload->pieces = count == 1
                         ? &upload->only
                         : wtex_allocate(&queue->context->allocator, count * sizeof(wtex_piece));
    wtex_resource_pin(target);
    return upload->pieces ? WTEX_OK : wtex_no_memory();
}

// 0 for a piece that waits in staging. One that is to be written directly is a single band if its
// block turns out to have no window.
static uint64_t band_bytes_of(const wtex_upload *upload, uint64_t bytes) {
    const wtex_queue *queue = upload->transfers->queue;
    const wtex_staging *staging = &queue->resources->staging;
    if (upload->band_bytes)
        return upload->band_bytes;
    if (staging->direct && upload->role == WTEX_ROLE_UPLOAD &&
        bytes <= staging->scratch.block_bytes)
        return bytes;
    return wtex_write_band_bytes(queue, bytes);
}

wtex_status wtex_upload_reserve_unlocking(wtex_upload *upload, wtex_shape shape, bool early) {
    wtex_queue *queue = upload->transfers->queue;
    wtex_piece *piece = wtex_upload_next(upload);
    uint64_t bytes = piece->op.bytes = wtex_shape_bytes(shape);
    piece->row_count = wtex_shape_rows(shape);
    piece->band_bytes = early ? band_bytes_of(upload, bytes) : 0;
    wtex_role role = piece->band_bytes ? WTEX_ROLE_LANDING : upload->role;
    if (role != WTEX_ROLE_SMALL_WRITE ||
        !wtex_cut_after_larger_mips(&queue->resources->staging, &piece->op, &piece->slice))
        WTEX_TRY(wtex_queue_stage_unlocking(queue, role, bytes, &upload->backlog, &piece->slice));
    if (piece->slice.block->buffer.window)
        piece->band_bytes = 0;
    piece->op.from.span =
        (wtex_span){&piece->slice.block->buffer, piece->slice.offset, shape.row_bytes, shape.rows};
    upload->reserved++;
    return WTEX_OK;
}

static wtex_status fill_slice_unlocking(wtex_transfers *transfers, wtex_slice slice,
                                        const wtex_rows *rows, uint64_t first, uint64_t count) {
    const wtex_queue *queue = transfers->queue;
    uint64_t bytes = count * rows->shape.row_bytes;
    uint8_t *window = slice.block->buffer.window;
    uint8_t *out = window ? window + slice.offset : wtex_slice_bytes(slice);
    if (bytes < WTEX_BRIEF_BYTES) {
        wtex_rows_gather(rows, first, count, out);
        return wtex_slice_flush(queue->context, slice, bytes);
    }
    const wtex_stores to_staging =
        wtex_rows_are_cold(queue, rows) ? WTEX_PAST_CACHE : WTEX_INTO_CACHE;
    wtex_unlock(queue->lock);
    wtex_rows_gather_together(&transfers->workers, rows, first, count, out,
                              window ? WTEX_ACROSS_BUS : to_staging);
    wtex_status status = wtex_slice_flush(queue->context, slice, bytes);
    wtex_relock(queue->lock);
    return status;
}

// A piece whose bands gather in scratch memory, where no other work can see half of the write.
typedef struct landing {
    wtex_queue *queue;
    wtex_span scratch;
    wtex_split split;
} landing;

static wtex_status try_land_unlocking(void *owner, uint32_t index, wtex_slice slice) {
    const landing *piece = owner;
    const wtex_part part = wtex_split_part(&piece->split, index);
    const wtex_band band = {{WTEX_OP_BUFFER_TO_BUFFER,
                             .from.span = {&slice.block->buffer, slice.offset},
                             .to.span = {piece->scratch.buffer,
                                         piece->scratch.offset + part.first * part.shape.row_bytes},
                             .bytes = wtex_shape_bytes(part.shape)}};
    return wtex_queue_try_band_unlocking(piece->queue, &band);
}

static WTEX_NOINLINE wtex_status send_bands_unlocking(wtex_upload *upload, const wtex_piece *piece,
                                                      const wtex_rows *rows, uint64_t first) {
    const wtex_shape shape = {rows->shape.row_bytes, (uint32_t)piece->row_count, 1};
    landing target = {upload->transfers->queue, piece->op.from.span,
                      wtex_split_by(shape, piece->band_bytes)};
    return wtex_bands_send_unlocking(&(wtex_bands){upload->transfers, rows, first, target.split,
                                                   &upload->backlog, try_land_unlocking, &target});
}

wtex_status wtex_upload_fill_unlocking(wtex_upload *upload, const wtex_piece *piece,
                                       const wtex_rows *rows, uint64_t first) {
    return piece->band_bytes ? send_bands_unlocking(upload, piece, rows, first)
                             : fill_slice_unlocking(upload->transfers, piece->slice, rows, first,
                                                    piece->row_count);
}

wtex_status wtex_upload_commit(wtex_upload *upload) {
    wtex_queue *queue = upload->transfers->queue;
    bool details = wtex_op_is(&upload->pieces->op, WTEX_IS_DISPATCH);
    WTEX_TRY(wtex_alive(queue->context));
    WTEX_TRY(wtex_queue_reserve_writes(queue, upload->reserved, details ? upload->reserved : 0));
    for (uint32_t i = 0; i < upload->reserved; i++)
        wtex_queue_write(queue, &upload->pieces[i].op, details ? &upload->pieces[i].detail : NULL);
    return WTEX_OK;
}

wtex_status wtex_upload_hold_back(wtex_upload *upload) {
    wtex_queue *queue = upload->transfers->queue;
    wtex_ops *held_back = &upload->transfers->held_back;
    WTEX_TRY(wtex_queue_reserve_writes(queue, upload->reserved, 0));
    if (!wtex_ops_reserve(&queue->context->allocator, held_back, upload->reserved, 0))
        return wtex_no_memory();
    for (uint32_t i = 0; i < upload->reserved; i++)
        wtex_ops_add(held_back, &upload->pieces[i].op, NULL);
    queue->promised_writes += upload->reserved;
    upload->reserved = 0; // their slices stay held
    return WTEX_OK;
}

void wtex_uploads_go_on(wtex_transfers *transfers, const wtex_vk_image *image) {
    wtex_ops *held_back = &transfers->held_back;
    size_t count = held_back->list.count;
    held_back->list.count = 0;
    for (size_t i = 0; i < count; i++) {
        wtex_op op = held_back->list.at[i];
        if (op.to.place.image != image) {
            wtex_ops_add(held_back, &op, NULL);
            continue;
        }
        transfers->queue->promised_writes--;
        wtex_queue_write(transfers->queue, &op, NULL);
        wtex_slice_give_back((wtex_slice){(wtex_staging_block *)op.from.span.buffer});
    }
}

wtex_status wtex_upload_end(wtex_upload *upload, wtex_status status) {
    const wtex_queue *queue = upload->transfers->queue;
    for (uint32_t i = 0; i < upload->reserved; i++)
        wtex_slice_give_back(upload->pieces[i].slice);
    if (upload->pieces != &upload->only)
        wtex_free(&queue->context->allocator, upload->pieces);
    wtex_resource_unpin(&queue->resources->lifetimes, upload->target);
    return status;
}

// Where the copy out of scratch takes half as long as the bus, a large write lands in several
// pieces, so that the first are copied while the bands of the last are still on their way. They are
// in one vkQueueSubmit, so no frame sees a part of them.
#define TURNS 4U
#define LEAST_BYTES_IN_TURN (20 * WTEX_MIB)

static bool lands_in_turn(const wtex_queue *queue, const wtex_vk_image *image, uint64_t bytes) {
    return queue->context->profile[WTEX_SLOW_COPY_COMMANDS] && !image->raw &&
           wtex_has_second_queue(queue->context) && bytes >= LEAST_BYTES_IN_TURN &&
           bytes <= WTEX_PIECE_BYTES;
}

wtex_status wtex_upload_reserve_box_unlocking(wtex_upload *upload, wtex_transfers *transfers,
                                              const wtex_place *to, wtex_size size,
                                              wtex_shape shape, bool early) {
    const uint64_t bytes = wtex_shape_bytes(shape);
    const bool in_turn = early && lands_in_turn(transfers->queue, to->image, bytes);
    wtex_split split =
        wtex_split_by(shape, in_turn ? bytes / TURNS + shape.row_bytes : WTEX_PIECE_BYTES);
    WTEX_TRY(wtex_upload_begin(upload, transfers, &to->image->resource, bytes, split.count));
    if (in_turn)
        upload->band_bytes = wtex_write_band_bytes(transfers->queue, bytes);
    if (split.count == 1) {
        upload->only.op = (wtex_op){WTEX_OP_BUFFER_TO_IMAGE, size, .to.place = *to};
        return wtex_upload_reserve_unlocking(upload, shape, early);
    }
    for (uint32_t i = 0; i < split.count; i++) {
        wtex_part part = wtex_split_part(&split, i);
        wtex_upload_next(upload)->op =
            (wtex_op){WTEX_OP_BUFFER_TO_IMAGE, wtex_part_size(&part, to, size.width),
                      .to.place = wtex_part_place(&part, *to),
                      .completes = wtex_place_covered(to, size), .waits_apart = in_turn && i};
        WTEX_TRY(wtex_upload_reserve_unlocking(upload, part.shape, early));
    }
    return WTEX_OK;
}
