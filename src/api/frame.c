// The application's frames, and encoders that record into its command buffers.
#include "api/encoder.h"

static wtex_status begin(wtex_call *call, wtex_frame **frame) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, frame);
    WTEX_TRY(wtex_queue_poll(gpu));
    const char *no_label = NULL;
    wtex_frame *made = wtex_object_new(call->device, sizeof *made, &no_label);
    if (!made)
        return wtex_no_memory(gpu);
    made->device = call->device;
    made->refs = 1;
    wtex_lifetimes_open_frame(&gpu->lifetimes, &made->open);
    *frame = made;
    return WTEX_OK;
}

wtex_status wtex_frame_begin(wtex_device *device, wtex_frame **frame) {
    if (frame)
        *frame = NULL;
    WTEX_ENTRY(device, device, begin(&call, frame));
}

void wtex_frame_unref(wtex_frame *frame) {
    if (!--frame->refs)
        wtex_object_free(frame->device, frame);
}

static wtex_status end(wtex_gpu *gpu, wtex_frame *frame, uint64_t *ticket) {
    wtex_lifetimes_close_frame(&gpu->lifetimes, &frame->open);
    frame->ended = true;
    // The next signal covers the frame's work, whenever it comes.
    frame->ticket = gpu->queue.submitted + 1;
    gpu->queue.signal_owed = true;
    wtex_frame_unref(frame);
    WTEX_TRY(wtex_queue_flush(gpu));
    if (ticket)
        *ticket = gpu->queue.submitted;
    return WTEX_OK;
}

wtex_status wtex_frame_end(wtex_frame *frame, uint64_t *ticket) {
    if (ticket)
        *ticket = 0;
    WTEX_ENTRY(frame, frame->device, end(wtex_gpu_of(&call), frame, ticket));
}

static wtex_status wrap(wtex_call *call, wtex_frame *frame, VkCommandBuffer command_buffer,
                        const char *label, wtex_encoder **encoder) {
    WTEX_NEED(call, encoder);
    WTEX_NEED(call, command_buffer);
    wtex_status status = wtex_encoder_new(call, label, encoder);
    if (*encoder) {
        (*encoder)->info.in_frame = true;
        (*encoder)->frame = frame;
        (*encoder)->command_buffer = command_buffer;
        frame->refs++;
    }
    return status;
}

wtex_status wtex_frame_encoder(wtex_frame *frame, VkCommandBuffer command_buffer, const char *label,
                               wtex_encoder **encoder) {
    if (encoder)
        *encoder = NULL;
    WTEX_ENTRY(frame, frame->device, wrap(&call, frame, command_buffer, label, encoder));
}

static wtex_status set_layouts(wtex_call *call, wtex_encoder *encoder, wtex_texture *texture,
                               VkImageLayout before, VkImageLayout after) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, texture);
    wtex_surface *surface =
        texture->device == call->device && !gpu->closed ? texture->surface : NULL;
    wtex_usage usage =
        surface ? wtex_usage_from_vk(surface->usage, texture->info.format) : texture->info.usage;
    wtex_layout_info layouts[2] = {wtex_describe_layout(gpu, &texture->info, before),
                                   wtex_describe_layout(gpu, &texture->info, after)};
    wtex_status verdict =
        wtex_validate_set_layouts(call->name, &encoder->info, &texture->info, usage,
                                  before ? &layouts[0] : NULL, &layouts[1], &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    if (!WTEX_RESERVE(&gpu->heap, encoder->stated, 1))
        return wtex_no_memory(gpu);
    if (!wtex_encoder_use_texture(encoder, texture, texture->generation))
        return WTEX_OK;
    size_t at = 0; // a second statement replaces the first
    while (at < encoder->stated.count && encoder->stated.at[at].surface != surface)
        at++;
    encoder->stated.at[at] = (wtex_stated_layouts){surface, before, after};
    encoder->stated.count = WTEX_MAX(encoder->stated.count, at + 1);
    return WTEX_OK;
}

wtex_status wtex_encoder_set_layouts(wtex_encoder *encoder, wtex_texture *texture,
                                     VkImageLayout before, VkImageLayout after) {
    WTEX_ENTRY(encoder, encoder->device, set_layouts(&call, encoder, texture, before, after));
}

wtex_status wtex_frame_record(wtex_call *call, wtex_encoder *encoder) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    const wtex_recording *recording = &encoder->recording;
    WTEX_TRY(wtex_recording_check(call, recording, encoder));
    for (size_t i = 0; i < recording->operands.count; i++) {
        const wtex_operand_ref *operand = &recording->operands.at[i];
        WTEX_TRY(operand->buffer ? wtex_expose_store(gpu, operand->buffer->store)
                                 : wtex_expose_surface(gpu, operand->texture->surface));
    }
    return wtex_plan_frame(gpu, &recording->ops, encoder->stated.at, encoder->stated.count,
                           encoder->command_buffer);
}
