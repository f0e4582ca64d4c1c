// Writes from the caller's memory.
#include "vk/transfer.h"

#define LEAST_BANDED (4 * WTEX_MIB)
#define BANDS 6U
// A buffer has no rows, so it is given some.
#define BUFFER_ROW (64 * WTEX_KIB)

uint64_t wtex_band_bytes(const wtex_gpu *gpu, uint64_t bytes) {
    uint64_t least = gpu->tuning.bands == WTEX_PATH_ALWAYS ? WTEX_LARGE_TRANSFER : LEAST_BANDED;
    if (!gpu->traits.bands || bytes < least)
        return 0;
    return WTEX_MIN(WTEX_MAX(bytes / BANDS, least / 4), gpu->staging.block_size);
}

// Fills a slice of staging, which stays held.
static wtex_status stage(wtex_gpu *gpu, const wtex_rows *rows, uint64_t first, uint64_t count,
                         wtex_slice *slice) {
    uint64_t bytes = count * rows->shape.row_bytes;
    WTEX_TRY(wtex_staging_take(gpu, WTEX_ROLE_UPLOAD, bytes, slice));
    wtex_rows_gather_all(gpu, rows, first, count, wtex_slice_bytes(*slice));
    wtex_status status = wtex_store_flush(gpu, slice->store, slice->offset, bytes);
    if (status != WTEX_OK)
        wtex_staging_give_back(*slice);
    return status;
}

// Stages rows as the source of `op`, and batches it.
static wtex_status write_whole(wtex_gpu *gpu, const wtex_rows *rows, uint64_t first, uint64_t count,
                               wtex_op *op) {
    wtex_slice slice;
    WTEX_TRY(stage(gpu, rows, first, count, &slice));
    wtex_staging_give_back(slice);
    if (!wtex_ops_reserve(&gpu->heap, &gpu->queue.writes, 1, 0))
        return wtex_no_memory(gpu);
    op->from.span = (wtex_span){slice.store, slice.offset, rows->shape.row_bytes, rows->shape.rows};
    op->bytes = count * rows->shape.row_bytes;
    wtex_queue_write(gpu, op, NULL, op->bytes);
    return wtex_gpu_alive(gpu);
}

// The device moves each band while the CPU fills the next. They gather in scratch memory, where no
// other work can see half of the write.
static wtex_status send_bands(wtex_gpu *gpu, const wtex_rows *rows, uint64_t first, uint64_t count,
                              uint64_t band_bytes, wtex_slice landing) {
    uint64_t band_rows = WTEX_MAX(band_bytes / rows->shape.row_bytes, 1);
    for (uint64_t done = 0; done < count; done += band_rows) {
        if (done)
            WTEX_TRY(wtex_queue_flush(gpu));
        wtex_op op = {.kind = WTEX_OP_BUFFER_TO_BUFFER,
                      .to.span = {landing.store, landing.offset + done * rows->shape.row_bytes}};
        WTEX_TRY(write_whole(gpu, rows, first + done, WTEX_MIN(band_rows, count - done), &op));
        gpu->stats.bands++;
    }
    return WTEX_OK;
}

wtex_status wtex_upload_piece(wtex_gpu *gpu, wtex_upload *upload, const wtex_rows *rows,
                              uint64_t first, uint64_t count, bool bands, wtex_op op,
                              const wtex_detail *detail) {
    if (!wtex_ops_reserve(&gpu->heap, &upload->pieces, 1, detail != NULL))
        return wtex_no_memory(gpu);
    op.bytes = count * rows->shape.row_bytes;
    uint64_t band_bytes = bands ? wtex_band_bytes(gpu, op.bytes) : 0;
    wtex_slice slice;
    WTEX_TRY(band_bytes ? wtex_staging_take(gpu, WTEX_ROLE_LANDING, op.bytes, &slice)
                        : stage(gpu, rows, first, count, &slice));
    op.from.span = (wtex_span){slice.store, slice.offset, rows->shape.row_bytes,
                               (uint32_t)WTEX_MIN(count, rows->shape.rows)};
    wtex_ops_add(&upload->pieces, &op, detail);
    return band_bytes ? send_bands(gpu, rows, first, count, band_bytes, slice) : WTEX_OK;
}

wtex_status wtex_upload_finish(wtex_gpu *gpu, wtex_upload *upload, wtex_status status) {
    const wtex_ops *pieces = &upload->pieces;
    if (status == WTEX_OK)
        status = wtex_gpu_alive(gpu);
    if (status == WTEX_OK && !wtex_ops_reserve(&gpu->heap, &gpu->queue.writes, pieces->list.count,
                                               pieces->details.count))
        status = wtex_no_memory(gpu);
    for (size_t i = 0; i < pieces->list.count; i++) {
        const wtex_op *op = &pieces->list.at[i];
        if (status == WTEX_OK)
            wtex_queue_write(gpu, op, pieces->details.count ? &pieces->details.at[i] : NULL,
                             op->bytes);
        wtex_staging_give_back((wtex_slice){op->from.span.store, 0});
    }
    wtex_ops_free(&gpu->heap, &upload->pieces);
    return status;
}

// Bands add a copy within the device, which must be much faster than the bus to be worth it.
static bool lands_fast(const wtex_gpu *gpu, const wtex_surface *surface) {
    return !gpu->traits.slow_copies || (surface && surface->raw) ||
           gpu->tuning.bands == WTEX_PATH_ALWAYS;
}

static wtex_status queue_rows(wtex_gpu *gpu, const wtex_place *to, wtex_size size,
                              const wtex_rows *rows) {
    wtex_op op = {.kind = WTEX_OP_BUFFER_TO_IMAGE, .size = size, .to.place = *to};
    uint64_t bytes = wtex_shape_bytes(rows->shape);
    bool bands = wtex_band_bytes(gpu, bytes) && lands_fast(gpu, to->surface);
    if (!bands && bytes <= WTEX_PIECE)
        return write_whole(gpu, rows, 0, wtex_shape_rows(rows->shape), &op);

    op.completes = wtex_place_covered(to, size);
    wtex_split split = wtex_split_by(rows->shape, WTEX_PIECE);
    wtex_upload upload = {0};
    wtex_status status = WTEX_OK;
    for (uint32_t i = 0; i < split.count && status == WTEX_OK; i++) {
        wtex_part part = wtex_split_part(&split, i);
        op.to.place = wtex_part_place(&part, *to);
        op.size = wtex_part_size(&part, to, size.width);
        status = wtex_upload_piece(gpu, &upload, rows, part.first, wtex_shape_rows(part.shape),
                                   bands, op, NULL);
    }
    return wtex_upload_finish(gpu, &upload, status);
}

wtex_status wtex_upload_rows(wtex_gpu *gpu, const wtex_place *to, wtex_size size,
                             const wtex_rows *rows) {
    wtex_resource *target = &to->surface->resource;
    target->pins++;
    wtex_status status =
        wtex_host_write(gpu, to, size, rows) ? WTEX_OK : queue_rows(gpu, to, size, rows);
    wtex_resource_unpin(gpu, target);
    return status;
}

static wtex_rows buffer_rows(const uint8_t *data, uint64_t row_bytes, uint64_t count) {
    return (wtex_rows){.shape = {(uint32_t)row_bytes, (uint32_t)count, 1},
                       .data = data,
                       .row_step = (ptrdiff_t)row_bytes};
}

static wtex_status queue_bytes(wtex_gpu *gpu, wtex_store *store, uint64_t offset,
                               const uint8_t *data, uint64_t size) {
    wtex_op op = {.kind = WTEX_OP_BUFFER_TO_BUFFER,
                  .to.span = {store, offset},
                  .completes = size == store->size};
    if (size < WTEX_LARGE_TRANSFER) {
        wtex_rows rows = buffer_rows(data, size, 1);
        return write_whole(gpu, &rows, 0, 1, &op);
    }
    wtex_upload upload = {0};
    wtex_status status = WTEX_OK;
    for (uint64_t done = 0; done < size && status == WTEX_OK;) {
        uint64_t left = WTEX_MIN(size - done, WTEX_PIECE), row_bytes = WTEX_MIN(left, BUFFER_ROW);
        wtex_rows rows = buffer_rows(data + done, row_bytes, left / row_bytes);
        op.to.span.offset = offset + done;
        status = wtex_upload_piece(gpu, &upload, &rows, 0, rows.shape.rows, lands_fast(gpu, NULL),
                                   op, NULL);
        done += wtex_shape_bytes(rows.shape);
    }
    return wtex_upload_finish(gpu, &upload, status);
}

wtex_status wtex_upload_bytes(wtex_gpu *gpu, wtex_store *store, uint64_t offset, const void *data,
                              uint64_t size) {
    store->resource.pins++;
    wtex_status status = queue_bytes(gpu, store, offset, data, size);
    wtex_resource_unpin(gpu, &store->resource);
    return status;
}
