// An encoder's copies. One whose operand is destroyed records no operation: its submit will fail.
#include "api/encoder.h"

static bool use(wtex_encoder *encoder, const wtex_texture_copy *copy) {
    return wtex_encoder_use_texture(encoder, copy->texture, copy->texture->generation);
}

static wtex_status copy_textures_unlocking(wtex_call *call, wtex_encoder *encoder,
                                           const wtex_texture_copy *source,
                                           const wtex_texture_copy *destination,
                                           wtex_extent extent) {
    wtex_status verdict = wtex_validate_copy_texture_to_texture(
        call->name, &encoder->info, source, wtex_copy_info_of(source), destination,
        wtex_copy_info_of(destination), extent, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 1, 0));
    bool from = use(encoder, source), to = use(encoder, destination);
    wtex_op op = {.kind = WTEX_OP_IMAGE_TO_IMAGE,
                  .size = wtex_extent_size(extent),
                  .from.place = wtex_place_of(source),
                  .to.place = wtex_place_of(destination)};
    if (!from || !to || wtex_size_is_empty(op.size))
        return WTEX_OK;
    return wtex_gpu_add_image_copy_unlocking(wtex_gpu_of(call), &encoder->recording.ops, &op,
                                             !encoder->frame || encoder->info.may_bind);
}

wtex_status wtex_copy_texture_to_texture(wtex_encoder *encoder, const wtex_texture_copy *source,
                                         const wtex_texture_copy *destination, wtex_extent extent) {
    WTEX_ENTRY(encoder, encoder->device,
               copy_textures_unlocking(&call, encoder, source, destination, extent));
}

static wtex_status copy_linear(wtex_call *call, wtex_encoder *encoder, wtex_op_kind kind,
                               const wtex_buffer_copy *rows, const wtex_texture_copy *box,
                               wtex_extent extent) {
    if (!rows)
        return wtex_null_argument(call, kind == WTEX_OP_BUFFER_TO_IMAGE ? "source" : "destination");
    const wtex_buffer_info *buffer = wtex_buffer_info_of(call, rows->buffer);
    const wtex_texture_info *texture = wtex_copy_info_of(box);
    bool to_texture = kind == WTEX_OP_BUFFER_TO_IMAGE;
    wtex_linear_info linear;
    wtex_status verdict =
        to_texture
            ? wtex_validate_copy_buffer_to_texture(call->name, &encoder->info, rows, buffer, box,
                                                   texture, extent, &linear, &call->error)
            : wtex_validate_copy_texture_to_buffer(call->name, &encoder->info, box, texture, rows,
                                                   buffer, extent, &linear, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 1, 0));
    bool has_buffer = wtex_encoder_use_buffer(encoder, rows->buffer), has_image = use(encoder, box);
    if (!has_buffer || !has_image || wtex_size_is_empty(linear.size))
        return WTEX_OK;
    // A step that is never taken may be huge, so it is replaced by the tight one.
    bool layers = linear.size.depth > 1;
    wtex_op op = {.kind = kind, .size = linear.size};
    (to_texture ? &op.from : &op.to)->span =
        (wtex_span){rows->buffer->vk, linear.offset,
                    (uint32_t)(layers || linear.rows > 1 ? linear.bytes_per_row : linear.row_bytes),
                    layers ? linear.rows_per_image : linear.rows};
    (to_texture ? &op.to : &op.from)->place = wtex_place_of(box);
    wtex_ops_add(&encoder->recording.ops, &op, NULL);
    return WTEX_OK;
}

wtex_status wtex_copy_buffer_to_texture(wtex_encoder *encoder, const wtex_buffer_copy *source,
                                        const wtex_texture_copy *destination, wtex_extent extent) {
    WTEX_ENTRY(encoder, encoder->device,
               copy_linear(&call, encoder, WTEX_OP_BUFFER_TO_IMAGE, source, destination, extent));
}

wtex_status wtex_copy_texture_to_buffer(wtex_encoder *encoder, const wtex_texture_copy *source,
                                        const wtex_buffer_copy *destination, wtex_extent extent) {
    WTEX_ENTRY(encoder, encoder->device,
               copy_linear(&call, encoder, WTEX_OP_IMAGE_TO_BUFFER, destination, source, extent));
}

static wtex_status copy_buffers(wtex_call *call, wtex_encoder *encoder, wtex_buffer *source,
                                uint64_t source_offset, wtex_buffer *destination,
                                uint64_t destination_offset, uint64_t size) {
    wtex_range range;
    wtex_status verdict = wtex_validate_copy_buffer_to_buffer(
        call->name, &encoder->info, wtex_buffer_info_of(call, source), source_offset,
        wtex_buffer_info_of(call, destination), destination_offset, size, &range, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 1, 0));
    bool from = wtex_encoder_use_buffer(encoder, source);
    bool to = wtex_encoder_use_buffer(encoder, destination);
    wtex_op op = {.kind = WTEX_OP_BUFFER_TO_BUFFER,
                  .from.span = {.buffer = source->vk, .offset = source_offset},
                  .to.span = {.buffer = destination->vk, .offset = destination_offset},
                  .bytes = range.size};
    if (from && to && range.size)
        wtex_ops_add(&encoder->recording.ops, &op, NULL);
    return WTEX_OK;
}

wtex_status wtex_copy_buffer_to_buffer(wtex_encoder *encoder, wtex_buffer *source,
                                       uint64_t source_offset, wtex_buffer *destination,
                                       uint64_t destination_offset, uint64_t size) {
    WTEX_ENTRY(
        encoder, encoder->device,
        copy_buffers(&call, encoder, source, source_offset, destination, destination_offset, size));
}

static wtex_status clear(wtex_call *call, wtex_encoder *encoder, wtex_buffer *buffer,
                         uint64_t offset, uint64_t size) {
    wtex_range range;
    wtex_status verdict =
        wtex_validate_clear_buffer(call->name, &encoder->info, wtex_buffer_info_of(call, buffer),
                                   offset, size, &range, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 1, 0));
    wtex_op op = {.kind = WTEX_OP_ZERO_BUFFER,
                  .to.span = {.buffer = buffer->vk, .offset = offset},
                  .bytes = range.size};
    if (wtex_encoder_use_buffer(encoder, buffer) && range.size)
        wtex_ops_add(&encoder->recording.ops, &op, NULL);
    return WTEX_OK;
}

wtex_status wtex_clear_buffer(wtex_encoder *encoder, wtex_buffer *buffer, uint64_t offset,
                              uint64_t size) {
    WTEX_ENTRY(encoder, encoder->device, clear(&call, encoder, buffer, offset, size));
}
