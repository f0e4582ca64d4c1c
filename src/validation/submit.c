// Finishing encoders and submitting command buffers.
#include "validation/check.h"

wtex_status wtex_validate_finish(const char *call, const wtex_encoder_info *encoder,
                                 bool frame_ended, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    if (frame_ended)
        return REFUSE(FRAME_ENDED, ENCODER(encoder),
                      "is of a frame that has ended; finish it before wtex_frame_end");
    return WTEX_OK;
}

wtex_status wtex_validate_push_debug_group(const char *call, const wtex_encoder_info *encoder,
                                           const char *label, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "label", label));
    return check_encoder(check, encoder);
}

wtex_status wtex_validate_pop_debug_group(const char *call, const wtex_encoder_info *encoder,
                                          wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    if (!encoder->debug_groups)
        return REFUSE(DEBUG_GROUPS, ENCODER(encoder), "has no debug group open");
    return WTEX_OK;
}

wtex_status wtex_validate_debug_groups(const char *call, const wtex_encoder_info *encoder,
                                       wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    if (encoder->debug_groups)
        return REFUSE(DEBUG_GROUPS, ENCODER(encoder),
                      "has %" PRIu64 " debug groups open; end each with wtex_pop_debug_group",
                      (uint64_t)encoder->debug_groups);
    return WTEX_OK;
}

wtex_status wtex_validate_encoder_submit(const char *call, const wtex_encoder_info *encoder,
                                         wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    if (encoder->in_frame)
        return REFUSE(FRAME_SUBMIT, ENCODER(encoder),
                      "records into the application's command buffer; call wtex_encoder_finish "
                      "and submit that");
    return WTEX_OK;
}

wtex_status wtex_validate_submit(const char *call, const wtex_device_info *device,
                                 const wtex_commands_info *commands, bool repeated,
                                 wtex_error *error) {
    const char *kind = "command buffer";
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    WTEX_TRY(check_pointer(check, "an element of commands", commands));
    WTEX_TRY(check_object(check, THE(kind, commands), commands->invalid, commands->cause,
                          commands->device, device));
    if (repeated)
        return REFUSE(SUBMIT_REPEATED, THE(kind, commands), "is listed more than once");
    if (commands->used)
        return REFUSE(SUBMIT_USED, THE(kind, commands), "was used up by an earlier submit");
    return WTEX_OK;
}

wtex_status wtex_validate_submit_texture(const char *call, const wtex_texture_info *texture,
                                         bool layouts_stated, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "texture", texture));
    WTEX_TRY(check_texture_alive(check, texture));
    if (texture->swapchain && !layouts_stated)
        return REFUSE(SWAPCHAIN_LAYOUTS, TEXTURE(texture),
                      "is a swapchain image, which has no resting layout; state its layouts with "
                      "wtex_encoder_set_layouts");
    return WTEX_OK;
}
