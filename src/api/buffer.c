// Creating, exposing and destroying buffers.
#include "api/objects.h"

static void destroy(wtex_buffer *buffer) {
    wtex_buffer_drop_mapping(buffer, !buffer->shadow && buffer->writable &&
                                         buffer->info.map_state == WTEX_MAP_STATE_MAPPED);
    if (buffer->vk)
        wtex_gpu_retire(&buffer->device->gpu, &buffer->vk->resource);
    buffer->vk = NULL;
    buffer->info.destroyed = true;
}

void wtex_buffer_unref(wtex_buffer *buffer) {
    if (--buffer->refs)
        return;
    destroy(buffer);
    wtex_free(wtex_allocator_of(buffer->device), buffer->ranges.at);
    wtex_free(wtex_allocator_of(buffer->device), buffer->label_room);
    wtex_free_cause(buffer->device, buffer->info.cause);
    wtex_object_free(buffer->device, buffer);
}

static wtex_status create_unlocking(wtex_call *call, const wtex_buffer_desc *desc,
                                    wtex_buffer **buffer) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, buffer);
    wtex_buffer_info info;
    wtex_status status =
        wtex_validate_buffer_create(call->name, &call->device->info, desc, &info, &call->error);
    wtex_extras extras = {0};
    if (status == WTEX_OK && desc->vulkan)
        status = wtex_resolve_buffer_options(call, &info, desc->vulkan, &extras);
    if (status != WTEX_OK && status != WTEX_VALIDATION_ERROR)
        return status;
    call->label = info.label;
    wtex_buffer *made = wtex_object_new(call->device, sizeof *made, &info.label);
    if (!made)
        return wtex_no_memory();
    *made = (wtex_buffer){.device = call->device,
                          .refs = 1,
                          .info = info,
                          .mapped_at_creation = desc->mapped_at_creation,
                          .born_lost = gpu->context.lost,
                          .shown_state = info.map_state,
                          .shown_label = info.label};
    if (status == WTEX_OK)
        status = wtex_gpu_alive(gpu);
    if (status == WTEX_OK)
        status = wtex_gpu_create_buffer_unlocking(
            gpu, (wtex_buffer_order){info.size, info.usage, desc->mapped_at_creation, extras},
            info.label, &made->vk);
    made->info.invalid = wtex_keep_cause(call, status, &made->info.cause) != WTEX_OK;
    wtex_status mapped = desc->mapped_at_creation ? wtex_buffer_map_new_unlocking(made) : WTEX_OK;
    if (mapped != WTEX_OK) {
        call->error.status = WTEX_OK; // this failure is the one to describe
        wtex_buffer_unref(made);
        return mapped;
    }
    *buffer = made;
    return status;
}

wtex_status wtex_buffer_create(wtex_device *device, const wtex_buffer_desc *desc,
                               wtex_buffer **buffer) {
    if (buffer)
        *buffer = NULL;
    WTEX_ENTRY(device, device, create_unlocking(&call, desc, buffer));
}

void wtex_buffer_destroy(wtex_buffer *buffer) {
    WTEX_QUIET_ENTRY(buffer, buffer->device, destroy(buffer));
}

void wtex_buffer_retain(wtex_buffer *buffer) {
    WTEX_QUIET_ENTRY(buffer, buffer->device, buffer->refs++);
}

void wtex_buffer_release(wtex_buffer *buffer) {
    WTEX_QUIET_ENTRY(buffer, buffer->device, wtex_buffer_unref(buffer));
}

wtex_buffer_desc wtex_buffer_describe(const wtex_buffer *buffer) {
    if (!buffer)
        return (wtex_buffer_desc){0};
    return (wtex_buffer_desc){buffer->shown_label, buffer->info.size, buffer->info.usage,
                              buffer->mapped_at_creation};
}

static wtex_status expose_unlocking(wtex_call *call, wtex_buffer *buffer, VkBuffer *vk_buffer) {
    WTEX_NEED(call, vk_buffer);
    call->label = buffer->info.label;
    WTEX_TRY(wtex_validate_expose_buffer(call->name, &buffer->info, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    WTEX_TRY(wtex_queue_expose_buffer_unlocking(&wtex_gpu_of(call)->queue, buffer->vk, false));
    *vk_buffer = buffer->vk->handle;
    return WTEX_OK;
}

wtex_status wtex_buffer_vk_buffer(wtex_buffer *buffer, VkBuffer *vk_buffer) {
    if (vk_buffer)
        *vk_buffer = VK_NULL_HANDLE;
    WTEX_ENTRY(buffer, buffer->device, expose_unlocking(&call, buffer, vk_buffer));
}
