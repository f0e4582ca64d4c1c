// Reads into the caller's memory.
#include "vk/transfer.h"

#include <string.h>

// Each band is a command buffer, so a huge read has larger ones.
#define MOST_BANDS 64U

static wtex_delivery delivery_of(const wtex_place *from, wtex_read_as as) {
    const wtex_surface *surface = from->surface;
    uint32_t channels = from->planes == WTEX_PLANE_COLOR ? surface->row->channels : 1;
    return (wtex_delivery){.floats = as == WTEX_READ_FLOATS ? surface->desc.format
                                                            : WTEX_FORMAT_UNDEFINED,
                           .texel_bytes = wtex_plane_bytes(surface->row, from->planes),
                           .out_bytes = channels * (uint32_t)sizeof(float)};
}

static wtex_slice slice_of(const wtex_download *download, uint32_t part) {
    return part ? download->other[part - 1] : download->first;
}

static wtex_op part_op(const wtex_download *download, uint32_t index, const wtex_place *from,
                       wtex_size size) {
    wtex_part part = wtex_split_part(&download->split, index);
    wtex_slice slice = slice_of(download, index);
    return (wtex_op){.kind = WTEX_OP_IMAGE_TO_BUFFER,
                     .size = wtex_part_size(&part, from, size.width),
                     .from.place = wtex_part_place(&part, *from),
                     .to.span = {slice.store, slice.offset, part.shape.row_bytes, part.shape.rows}};
}

static uint64_t part_bytes(const wtex_download *download, uint32_t index) {
    return wtex_shape_bytes(wtex_split_part(&download->split, index).shape);
}

typedef enum manner {
    BLOCKING,
    POLLED,
    IN_FRAME
} manner;

static wtex_status take_slices(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                               wtex_read_as as, manner how, wtex_download *download) {
    *download = (wtex_download){.delivery = delivery_of(from, as)};
    wtex_shape shape = wtex_shape_of(from, size);
    uint64_t bytes = wtex_shape_bytes(shape);
    uint64_t band_bytes = how == IN_FRAME ? 0 : wtex_band_bytes(gpu, bytes);
    band_bytes = band_bytes ? WTEX_MAX(band_bytes, bytes / MOST_BANDS) : WTEX_PIECE;
    download->split = wtex_split_by(shape, WTEX_MIN(band_bytes, WTEX_PIECE));
    uint32_t count = download->split.count;
    if (count > 1) {
        download->other = wtex_allocate(&gpu->heap, (count - 1) * sizeof(wtex_slice));
        if (!download->other)
            return wtex_no_memory(gpu);
    }
    for (uint32_t i = 0; i < count; i++) {
        // A read that does not block must not wait for staging either.
        WTEX_TRY((how == BLOCKING ? wtex_staging_take : wtex_staging_take_now)(
            gpu, WTEX_ROLE_READ, part_bytes(download, i),
            i ? &download->other[i - 1] : &download->first));
        download->held++;
    }
    return WTEX_OK;
}

static wtex_status start(wtex_gpu *gpu, const wtex_place *from, wtex_size size, wtex_read_as as,
                         manner how, wtex_download *download) {
    *download = (wtex_download){0};
    WTEX_TRY(wtex_queue_poll(gpu));
    WTEX_TRY(take_slices(gpu, from, size, as, how, download));
    uint32_t count = download->split.count;
    wtex_ops *ops = &gpu->queue.reads;
    ops->list.count = 0;
    if (!wtex_ops_reserve(&gpu->heap, ops, (size_t)count * 2, 0))
        return wtex_no_memory(gpu);
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            wtex_ops_add(ops, &(wtex_op){.kind = WTEX_OP_CUT}, NULL);
        wtex_op op = part_op(download, i, from, size);
        wtex_ops_add(ops, &op, NULL);
    }
    WTEX_TRY(wtex_queue_submit(gpu, ops, NULL));
    download->ticket = gpu->queue.submitted;
    gpu->stats.bands += count > 1 && gpu->traits.bands ? count : 0;
    return WTEX_OK;
}

wtex_status wtex_download_start(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                                wtex_read_as as, wtex_download *download) {
    return start(gpu, from, size, as, POLLED, download);
}

wtex_status wtex_download_record(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                                 wtex_read_as as, wtex_ops *ops, wtex_download *download) {
    WTEX_TRY(take_slices(gpu, from, size, as, IN_FRAME, download));
    uint32_t count = download->split.count;
    for (uint32_t i = 0; i < count; i++) {
        wtex_slice slice = slice_of(download, i);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every part has its slice by now
        memset(slice.store->mapped + slice.offset, 0, part_bytes(download, i));
        WTEX_TRY(wtex_store_flush(gpu, slice.store, slice.offset, part_bytes(download, i)));
        // A second hold, for the frame's commands: the read may be released before they run.
        WTEX_TRY(wtex_staging_give_back_later(gpu, slice));
        slice.store->holds++;
    }
    if (!wtex_ops_reserve(&gpu->heap, ops, count, 0))
        return wtex_no_memory(gpu);
    for (uint32_t i = 0; i < count; i++) {
        wtex_op op = part_op(download, i, from, size);
        wtex_ops_add(ops, &op, NULL);
    }
    return WTEX_OK;
}

wtex_status wtex_download_collect(wtex_gpu *gpu, const wtex_download *download, bool banded,
                                  void *out) {
    wtex_delivery delivery = download->delivery;
    delivery.out = out;
    uint32_t count = download->split.count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t ticket = download->ticket - (banded ? count - 1 - i : 0);
        WTEX_TRY(wtex_queue_wait(gpu, ticket, WTEX_FOREVER));
        wtex_part part = wtex_split_part(&download->split, i);
        wtex_slice slice = slice_of(download, i);
        uint64_t bytes = wtex_shape_bytes(part.shape);
        WTEX_TRY(wtex_store_invalidate(gpu, slice.store, slice.offset, bytes));
        wtex_deliver_all(gpu, &delivery, wtex_slice_bytes(slice), part.first * part.shape.row_bytes,
                         bytes);
    }
    return WTEX_OK;
}

void wtex_download_end(wtex_gpu *gpu, wtex_download *download) {
    for (uint32_t i = 0; i < download->held && !gpu->closed; i++)
        wtex_staging_give_back(slice_of(download, i));
    wtex_free(&gpu->heap, download->other);
}

wtex_status wtex_download_now(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                              wtex_read_as as, void *out) {
    wtex_resource *source = &from->surface->resource;
    wtex_delivery delivery = delivery_of(from, as);
    delivery.out = out;
    source->pins++;
    wtex_status status = WTEX_OK;
    if (!wtex_host_read(gpu, from, size, &delivery)) {
        wtex_download download;
        status = start(gpu, from, size, as, BLOCKING, &download);
        if (status == WTEX_OK)
            status = wtex_download_collect(gpu, &download, true, out);
        wtex_download_end(gpu, &download);
    }
    wtex_resource_unpin(gpu, source);
    return status;
}
