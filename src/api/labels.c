// What captures and messages show: labels that change, and an encoder's debug groups.
#include "api/encoder.h"
#include "validation/names.h"

#include <string.h>

// A changed label always lies in the same room, since a description or a call that is away may
// still point to it. The room's last byte stays 0.
enum {
    LABEL_ROOM = 256
};

// Copies `label` into `*room`, which is allocated the first time, and points `*shown` to it.
static wtex_status relabel(wtex_call *call, char **room, const char **shown, const char *label) {
    call->label = *shown;
    if (!*room) {
        *room = wtex_allocate(wtex_allocator_of(call->device), LABEL_ROOM);
        if (!*room)
            return wtex_no_memory();
        *shown = *room;
    }
    size_t length = label ? wtex_text_length(label, LABEL_ROOM - 1) : 0;
    if (length)
        memmove(*room, label, length); // it may be a part of the present label
    (*room)[length] = '\0';
    return WTEX_OK;
}

static void name_view(const wtex_gpu *gpu, const wtex_lent_view *view, const char *label) {
    if (view && !gpu->closed)
        wtex_vk_name(&gpu->context, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)view->handle, label);
}

static wtex_status relabel_texture(wtex_call *call, wtex_texture *texture, const char *label) {
    const wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_TRY(relabel(call, &texture->label_room, &texture->info.label, label));
    texture->face.label = label = texture->label_room;
    if (texture->image && !gpu->closed)
        wtex_vk_name(&gpu->context, VK_OBJECT_TYPE_IMAGE, (uint64_t)texture->image->handle, label);
    name_view(gpu, texture->default_view, label);
    return WTEX_OK;
}

wtex_status wtex_texture_set_label(wtex_texture *texture, const char *label) {
    WTEX_ENTRY(texture, texture->device, relabel_texture(&call, texture, label));
}

static wtex_status relabel_view(wtex_call *call, wtex_view *view, const char *label) {
    WTEX_TRY(relabel(call, &view->label_room, &view->info.label, label));
    name_view(wtex_gpu_of(call), view->lent, view->label_room);
    return WTEX_OK;
}

wtex_status wtex_view_set_label(wtex_view *view, const char *label) {
    WTEX_ENTRY(view, view->texture->device, relabel_view(&call, view, label));
}

static wtex_status relabel_buffer(wtex_call *call, wtex_buffer *buffer, const char *label) {
    const wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_TRY(relabel(call, &buffer->label_room, &buffer->info.label, label));
    buffer->shown_label = label = buffer->label_room;
    if (buffer->vk && !gpu->closed)
        wtex_vk_name(&gpu->context, VK_OBJECT_TYPE_BUFFER, (uint64_t)buffer->vk->handle, label);
    return WTEX_OK;
}

wtex_status wtex_buffer_set_label(wtex_buffer *buffer, const char *label) {
    WTEX_ENTRY(buffer, buffer->device, relabel_buffer(&call, buffer, label));
}

static wtex_status push(wtex_call *call, wtex_encoder *encoder, const char *label) {
    wtex_status verdict =
        wtex_validate_push_debug_group(call->name, &encoder->info, label, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    WTEX_TRY(wtex_ops_open_label(&wtex_gpu_of(call)->context, &encoder->recording.ops, label));
    encoder->info.debug_groups++;
    return WTEX_OK;
}

wtex_status wtex_push_debug_group(wtex_encoder *encoder, const char *label) {
    WTEX_ENTRY(encoder, encoder->device, push(&call, encoder, label));
}

static wtex_status pop(wtex_call *call, wtex_encoder *encoder) {
    wtex_status verdict = wtex_validate_pop_debug_group(call->name, &encoder->info, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 0, 0));
    wtex_ops_close_label(&encoder->recording.ops);
    encoder->info.debug_groups--;
    return WTEX_OK;
}

wtex_status wtex_pop_debug_group(wtex_encoder *encoder) {
    WTEX_ENTRY(encoder, encoder->device, pop(&call, encoder));
}
