// Encoders that record into the application's command buffers.
#include "api/encoder.h"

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
    wtex_vk_image *image = texture->device == call->device && !gpu->closed ? texture->image : NULL;
    wtex_usage usage =
        image ? wtex_usage_from_vk(image->usage, texture->info.format) : texture->info.usage;
    wtex_layout_info layouts[2] = {wtex_describe_layout(gpu, &texture->info, before),
                                   wtex_describe_layout(gpu, &texture->info, after)};
    wtex_status verdict =
        wtex_validate_set_layouts(call->name, &encoder->info, &texture->info, usage,
                                  before ? &layouts[0] : NULL, &layouts[1], &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    if (!WTEX_RESERVE(&gpu->context.allocator, encoder->stated, 1))
        return wtex_no_memory();
    if (!wtex_encoder_use_texture(encoder, texture, texture->generation))
        return WTEX_OK;
    size_t at = 0; // a second statement replaces the first
    while (at < encoder->stated.count && encoder->stated.at[at].image != image)
        at++;
    encoder->stated.at[at] = (wtex_stated_layouts){image, before, after};
    encoder->stated.count = WTEX_MAX(encoder->stated.count, at + 1);
    return WTEX_OK;
}

wtex_status wtex_encoder_set_layouts(wtex_encoder *encoder, wtex_texture *texture,
                                     VkImageLayout before, VkImageLayout after) {
    WTEX_ENTRY(encoder, encoder->device, set_layouts(&call, encoder, texture, before, after));
}

static wtex_status allow_bindings(wtex_call *call, wtex_encoder *encoder) {
    wtex_status verdict = wtex_validate_allow_bindings(call->name, &encoder->info, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    encoder->info.may_bind = true;
    return WTEX_OK;
}

wtex_status wtex_encoder_allow_bindings(wtex_encoder *encoder) {
    WTEX_ENTRY(encoder, encoder->device, allow_bindings(&call, encoder));
}
