// copyExternalImageToTexture: a plain write, a conversion while staging is filled, or a dispatch.
#include "vk/transfer/upload.h"

// Builds the pipeline of a conversion's one round.
static wtex_status ready_round_unlocking(wtex_queue *queue, const wtex_rounds *rounds,
                                         wtex_detail *detail) {
    detail->round = rounds->at[0];
    if (!wtex_rounds_bind(rounds))
        return WTEX_OK;
    return wtex_queue_pipeline_unlocking(queue, rounds->variants, &detail->round.pipeline);
}

static wtex_status ready_dispatch_unlocking(wtex_queue *queue, const wtex_op *op,
                                            const wtex_conversion *conversion,
                                            wtex_detail *detail) {
    wtex_rounds rounds;
    wtex_rounds_begin(&rounds, &queue->resources->pipelines, true);
    wtex_pixels_rounds(&rounds, op, &conversion->params);
    return ready_round_unlocking(queue, &rounds, detail);
}

static wtex_status batch_canvas_unlocking(wtex_queue *queue, const wtex_rounds *rounds) {
    const wtex_op *op = &rounds->op;
    wtex_vk_image *from = op->from.place.image, *to = op->to.place.image;
    wtex_detail detail;
    WTEX_TRY(ready_round_unlocking(queue, rounds, &detail));
    // A wrapped image may be gone as soon as this work is done, while another thread's plan of it
    // has yet to create the view. For the same reason such an image is not drawn into.
    wtex_view_key key = wtex_sampled_view_key(&op->from.place, 1);
    WTEX_TRY(wtex_queue_create_view_unlocking(queue, from, &key));
    while (from->host_busy || to->host_busy)
        wtex_queue_await_host_copy_unlocking(queue, from->host_busy ? from : to);
    WTEX_TRY(wtex_alive(queue->context));
    WTEX_TRY(wtex_queue_reserve_writes(queue, 1, 1));
    wtex_queue_write(queue, op, &detail);
    return WTEX_OK;
}

static wtex_status convert_canvas_unlocking(wtex_queue *queue, const wtex_external_source *source,
                                            wtex_vk_image *from,
                                            const wtex_external_dest *destination,
                                            const wtex_place *to, wtex_size size) {
    wtex_rounds rounds;
    wtex_rounds_begin(&rounds, &queue->resources->pipelines, true);
    wtex_canvas_rounds(&rounds, source, from, destination, to, size, to->image->memory != NULL);
    WTEX_TRY(wtex_rounds_check(&rounds));
    wtex_resource_pin(&from->resource);
    wtex_resource_pin(&to->image->resource);
    wtex_status status = batch_canvas_unlocking(queue, &rounds);
    wtex_resource_unpin(&queue->resources->lifetimes, &to->image->resource);
    wtex_resource_unpin(&queue->resources->lifetimes, &from->resource);
    return status;
}

// Each piece is the conversion of a strip of its own, whose input fits one binding.
static wtex_status convert_in_shader_unlocking(wtex_upload *upload, wtex_transfers *transfers,
                                               const wtex_external_source *source,
                                               const wtex_external_dest *destination,
                                               const wtex_op *whole, uint64_t input_bytes) {
    const wtex_size size = whole->size;
    wtex_vk_image *image = whole->to.place.image;
    uint32_t strip = wtex_blocks(size.height, (uint32_t)(input_bytes / WTEX_PIECE_BYTES + 1));
    WTEX_TRY(wtex_upload_begin(upload, transfers, &image->resource, input_bytes,
                               wtex_blocks(size.height, strip)));
    for (uint32_t row = 0; row < size.height; row += strip) {
        wtex_piece *piece = wtex_upload_next(upload);
        wtex_op *op = &piece->op;
        *op = *whole;
        op->size.height = WTEX_MIN(strip, size.height - row);
        op->to.place.y += row;
        wtex_external_source part = *source;
        part.origin.y += part.flip_y ? size.height - row - op->size.height : row;
        wtex_conversion conversion;
        wtex_conversion_init(&conversion, &part, WTEX_FORMAT_UNDEFINED, destination,
                             image->desc.format, size.width, op->size.height);
        WTEX_TRY(ready_dispatch_unlocking(transfers->queue, op, &conversion, &piece->detail));
        conversion.least_rows = 1; // packing reads along the frame's rows, however it is turned
        wtex_rows input = {.shape = {conversion.unit_bytes, conversion.unit_count, 1},
                           .data = conversion.packed,
                           .row_step = (ptrdiff_t)conversion.unit_bytes,
                           .produce = wtex_conversion_pack,
                           .conversion = &conversion};
        WTEX_TRY(wtex_upload_reserve_unlocking(upload, input.shape, true));
        WTEX_TRY(wtex_upload_fill_unlocking(upload, piece, &input, 0));
    }
    wtex_queue_await_host_copy_unlocking(transfers->queue, image);
    return wtex_upload_commit(upload);
}

wtex_status wtex_write_external_unlocking(wtex_transfers *transfers,
                                          const wtex_external_source *source, wtex_vk_image *canvas,
                                          const wtex_external_dest *destination,
                                          const wtex_place *to, wtex_size size) {
    wtex_queue *queue = transfers->queue;
    if (canvas)
        return convert_canvas_unlocking(queue, source, canvas, destination, to, size);
    wtex_conversion conversion;
    wtex_conversion_init(&conversion, source, WTEX_FORMAT_UNDEFINED, destination,
                         to->image->desc.format, size.width, size.height);
    if (conversion.verbatim || (uint64_t)size.width * size.height <
                                   queue->context->profile[WTEX_LEAST_SHADER_CONVERT_PIXELS])
        return wtex_write_rows_unlocking(transfers, to, size,
                                         &(wtex_rows){.shape = wtex_shape_of(to, size),
                                                      .data = conversion.verbatim,
                                                      .row_step = conversion.verbatim_step,
                                                      .produce = wtex_convert_rows,
                                                      .conversion = &conversion});
    wtex_op op = {WTEX_OP_CONVERT_BUFFER, size, .to.place = *to,
                  .completes = wtex_place_covered(to, size)};
    uint64_t input_bytes = (uint64_t)conversion.unit_bytes * conversion.unit_count;
    wtex_upload upload;
    return wtex_upload_end(&upload, convert_in_shader_unlocking(&upload, transfers, source,
                                                                destination, &op, input_bytes));
}
