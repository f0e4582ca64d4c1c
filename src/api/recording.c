// What an encoder keeps of its commands, and the checks that wait for the submit.
#include "api/encoder.h"

// An encoder's memory is kept for the next one up to this many operations.
#define MOST_SPARE_OPS 131072U

wtex_status wtex_encoder_accept(wtex_call *call, wtex_encoder *encoder, wtex_status verdict,
                                size_t count, size_t details) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    call->label = encoder->info.label;
    if (verdict == WTEX_VALIDATION_ERROR && !encoder->info.finished) {
        call->deferred = true;
        if (encoder->error.status == WTEX_OK)
            encoder->error = call->error;
    }
    WTEX_TRY(verdict);
    WTEX_TRY(wtex_gpu_alive(gpu));
    wtex_recording *recording = &encoder->recording;
    if (!wtex_ops_reserve(&gpu->context.allocator, &recording->ops, count, details) ||
        !WTEX_RESERVE(&gpu->context.allocator, recording->operands, 2))
        return wtex_no_memory();
    return WTEX_OK;
}

static void add_operand(wtex_recording *recording, wtex_operand_ref operand) {
    recording->operands.at[recording->operands.count++] = operand;
}

bool wtex_encoder_use_texture(wtex_encoder *encoder, wtex_texture *texture, uint64_t generation) {
    bool current = generation == texture->generation;
    if (texture->encoder != encoder->serial || !current) {
        add_operand(&encoder->recording,
                    (wtex_operand_ref){.texture = texture, .generation = generation});
        texture->refs++;
        if (current)
            texture->encoder = encoder->serial;
    }
    return current && texture->image;
}

bool wtex_encoder_use_buffer(wtex_encoder *encoder, wtex_buffer *buffer) {
    if (buffer->encoder != encoder->serial) {
        add_operand(&encoder->recording, (wtex_operand_ref){.buffer = buffer});
        buffer->refs++;
        buffer->encoder = encoder->serial;
    }
    return buffer->vk;
}

static bool has_stated_layouts(const wtex_encoder *encoder, const wtex_texture *texture) {
    for (size_t i = 0; encoder && i < encoder->stated.count; i++)
        if (encoder->stated.at[i].image == texture->image)
            return true;
    return false;
}

wtex_status wtex_recording_check(wtex_call *call, const wtex_recording *recording,
                                 const wtex_encoder *encoder) {
    for (size_t i = 0; i < recording->operands.count; i++) {
        const wtex_operand_ref *operand = &recording->operands.at[i];
        if (operand->buffer) {
            WTEX_TRY(wtex_validate_submit_buffer(call->name, &operand->buffer->info, &call->error));
            continue;
        }
        wtex_texture_info info = operand->texture->info;
        info.destroyed |= operand->generation != operand->texture->generation;
        WTEX_TRY(wtex_validate_submit_texture(
            call->name, &info, has_stated_layouts(encoder, operand->texture), &call->error));
    }
    return WTEX_OK;
}

// One that has been destroyed meanwhile is left for the next check to find.
static wtex_status expose_unlocking(wtex_gpu *gpu, const wtex_operand_ref *operand) {
    if (operand->buffer && operand->buffer->vk)
        return wtex_queue_expose_buffer_unlocking(&gpu->queue, operand->buffer->vk, true);
    if (operand->texture && operand->texture->image)
        return wtex_queue_expose_image_unlocking(&gpu->queue, operand->texture->image, true);
    return WTEX_OK;
}

wtex_status wtex_frame_record_unlocking(wtex_call *call, wtex_encoder *encoder) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    const wtex_recording *recording = &encoder->recording;
    WTEX_TRY(wtex_recording_check(call, recording, encoder));
    // Each may let go of the lock. All are exposed first, so that they are checked again only once.
    bool unlocked = false;
    for (size_t i = 0; i < recording->operands.count; i++) {
        wtex_status status = expose_unlocking(gpu, &recording->operands.at[i]);
        unlocked |= status == WTEX_AGAIN;
        if (status != WTEX_AGAIN)
            WTEX_TRY(status);
    }
    if (unlocked)
        return WTEX_AGAIN;
    const wtex_frame_commands commands = {&recording->ops, encoder->stated.at,
                                          encoder->stated.count, encoder->command_buffer,
                                          encoder->info.may_bind};
    return wtex_gpu_record_frame_unlocking(gpu, &encoder->frame->open, &commands);
}

void wtex_recording_clear(wtex_device *device, wtex_recording *recording) {
    for (size_t i = 0; i < recording->operands.count; i++) {
        const wtex_operand_ref *operand = &recording->operands.at[i];
        if (operand->buffer)
            wtex_buffer_unref(operand->buffer);
        else
            wtex_texture_unref(operand->texture);
    }
    wtex_free(wtex_allocator_of(device), recording->operands.at);
    wtex_ops_free_labels(wtex_allocator_of(device), &recording->ops);
    // Growing a long list anew would cost more than recording into it.
    wtex_ops *ops = &recording->ops;
    if (ops->list.capacity > device->spare_ops.list.capacity &&
        ops->list.capacity <= MOST_SPARE_OPS) {
        wtex_ops smaller = device->spare_ops;
        ops->list.count = ops->details.count = 0;
        ops->next = NULL;
        device->spare_ops = *ops;
        *ops = smaller;
    }
    wtex_ops_free(wtex_allocator_of(device), ops);
    *recording = (wtex_recording){0};
}
