// Mapping buffers. Some steps let go of the lock, and the buffer is `busy` during those. Another
// thread's step on the same mapping waits for that, so each is seen to happen all at once.
#include "api/objects.h"

static void set_state(wtex_buffer *buffer, wtex_map_state state) {
    buffer->info.map_state = state;
    atomic_store(&buffer->shown_state, state);
}

void wtex_buffer_drop_mapping(wtex_buffer *buffer, bool dirty) {
    wtex_gpu *gpu = &buffer->device->gpu;
    if (buffer->vk && !gpu->closed)
        wtex_queue_end_map(buffer->vk, dirty);
    if (buffer->shadow && !buffer->busy) { // else it is being uploaded, and is dropped after that
        wtex_gpu_drop_shadow(gpu, buffer->shadow);
        buffer->shadow = NULL;
    }
    buffer->ranges.count = 0;
    set_state(buffer, WTEX_MAP_STATE_UNMAPPED);
}

// Destroying a device unmaps the buffers that it has by then.
static bool went_with_device(const wtex_buffer *buffer) {
    return buffer->device->gpu.closed && !buffer->born_lost;
}

const wtex_buffer_info *wtex_buffer_info_of(const wtex_call *call, wtex_buffer *buffer) {
    if (!buffer)
        return NULL;
    if (buffer->device == call->device && went_with_device(buffer))
        wtex_buffer_drop_mapping(buffer, false);
    return &buffer->info;
}

wtex_status wtex_buffer_map_new_unlocking(wtex_buffer *buffer) {
    buffer->writable = true;
    if (buffer->vk && buffer->vk->mapped)
        return WTEX_OK;
    buffer->shadow = wtex_gpu_create_shadow_unlocking(&buffer->device->gpu, buffer->info.size);
    return buffer->shadow ? WTEX_OK : wtex_no_memory();
}

wtex_map_state wtex_buffer_map_state(wtex_buffer *buffer) {
    return !buffer || went_with_device(buffer) ? WTEX_MAP_STATE_UNMAPPED
                                               : atomic_load(&buffer->shown_state);
}

static void await_other_step_unlocking(wtex_buffer *buffer) {
    while (buffer->busy)
        wtex_lock_await_unlocking(&buffer->device->gpu.lock);
}

static void end_step(wtex_buffer *buffer) {
    buffer->busy = false;
    wtex_lock_announce(&buffer->device->gpu.lock);
}

static wtex_status start_unlocking(wtex_call *call, wtex_buffer *buffer, wtex_map_mode mode,
                                   uint64_t offset, uint64_t size) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    call->label = buffer->info.label;
    await_other_step_unlocking(buffer);
    wtex_range range;
    WTEX_TRY(wtex_validate_map(call->name, wtex_buffer_info_of(call, buffer), mode, offset, size,
                               &range, &call->error));
    WTEX_TRY(wtex_gpu_alive(gpu));
    set_state(buffer, WTEX_MAP_STATE_PENDING);
    buffer->info.mapping = range;
    buffer->writable = mode == WTEX_MAP_WRITE;
    buffer->busy = true;
    wtex_status status =
        wtex_queue_start_map_unlocking(&gpu->queue, buffer->vk, &buffer->map_ticket);
    end_step(buffer);
    if (status != WTEX_OK)
        wtex_buffer_drop_mapping(buffer, false);
    return status;
}

wtex_status wtex_buffer_map_async(wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                                  uint64_t size) {
    WTEX_ENTRY(buffer, buffer->device, start_unlocking(&call, buffer, mode, offset, size));
}

// Another thread may unmap, or map again, whenever the lock is let go.
static wtex_status await_unlocking(wtex_call *call, wtex_buffer *buffer, uint64_t timeout_ns) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    wtex_buffer_info *info = &buffer->info;
    call->label = info->label;
    if (buffer->busy && timeout_ns != WTEX_FOREVER && info->map_state == WTEX_MAP_STATE_PENDING)
        return WTEX_PENDING;
    if (info->map_state == WTEX_MAP_STATE_PENDING)
        await_other_step_unlocking(buffer);
    if (gpu->context.lost && (info->map_state != WTEX_MAP_STATE_MAPPED || gpu->closed)) {
        if (info->map_state == WTEX_MAP_STATE_PENDING)
            wtex_buffer_drop_mapping(buffer, false);
        return WTEX_DEVICE_LOST;
    }
    WTEX_TRY(wtex_validate_map_wait(call->name, info, &call->error));
    if (info->map_state == WTEX_MAP_STATE_MAPPED)
        return WTEX_OK;
    wtex_ticket ticket = buffer->map_ticket;
    wtex_status status = wtex_queue_wait_unlocking(&gpu->queue, ticket, timeout_ns);
    if (status == WTEX_DEVICE_LOST)
        return WTEX_AGAIN;
    WTEX_TRY(status);
    if (buffer->busy || info->map_state != WTEX_MAP_STATE_PENDING ||
        buffer->map_ticket.value != ticket.value)
        return WTEX_AGAIN;
    buffer->busy = true;
    status = wtex_queue_sync_mapping_unlocking(&gpu->queue, buffer->vk, info->mapping.offset,
                                               info->mapping.size, true);
    end_step(buffer);
    if (info->destroyed)
        return WTEX_AGAIN;
    if (status == WTEX_OK)
        set_state(buffer, WTEX_MAP_STATE_MAPPED);
    return status;
}

wtex_status wtex_buffer_map_wait(wtex_buffer *buffer, uint64_t timeout_ns) {
    WTEX_ENTRY(buffer, buffer->device, await_unlocking(&call, buffer, timeout_ns));
}

static wtex_status map_unlocking(wtex_call *call, wtex_buffer *buffer, wtex_map_mode mode,
                                 uint64_t offset, uint64_t size) {
    WTEX_TRY(start_unlocking(call, buffer, mode, offset, size));
    wtex_status status;
    WTEX_REPEAT(status, await_unlocking(call, buffer, WTEX_FOREVER));
    if (status != WTEX_OK && buffer->info.map_state == WTEX_MAP_STATE_PENDING && !buffer->busy)
        wtex_buffer_drop_mapping(buffer, false);
    return status;
}

wtex_status wtex_buffer_map(wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                            uint64_t size) {
    WTEX_ENTRY(buffer, buffer->device, map_unlocking(&call, buffer, mode, offset, size));
}

static wtex_status mapped_range(wtex_call *call, wtex_buffer *buffer, uint64_t offset,
                                uint64_t size, void **data) {
    WTEX_NEED(call, data);
    wtex_range range;
    const wtex_buffer_info *info = wtex_buffer_info_of(call, buffer);
    WTEX_TRY(
        wtex_validate_mapped_range(call->name, info, offset, size, NULL, 0, &range, &call->error));
    const wtex_range *overlap = wtex_ranges_find_overlap(&buffer->ranges, range);
    if (overlap)
        return wtex_validate_mapped_range(call->name, info, offset, size, overlap, 1, &range,
                                          &call->error);
    if (!wtex_ranges_add(wtex_allocator_of(call->device), &buffer->ranges, range))
        return wtex_no_memory();
    *data = (buffer->shadow ? buffer->shadow->bytes : buffer->vk->mapped) + range.offset;
    return WTEX_OK;
}

wtex_status wtex_buffer_mapped_range(wtex_buffer *buffer, uint64_t offset, uint64_t size,
                                     void **data) {
    if (data)
        *data = NULL;
    WTEX_ENTRY(buffer, buffer->device, mapped_range(&call, buffer, offset, size, data));
}

// The buffer stays mapped until its bytes have reached the device or its queue, so that no other
// thread's write or submit can come before them.
static wtex_status publish_unlocking(wtex_gpu *gpu, wtex_buffer *buffer) {
    const wtex_range *mapping = &buffer->info.mapping;
    buffer->busy = true;
    wtex_status status =
        buffer->shadow ? wtex_write_bytes_unlocking(&gpu->transfers, buffer->vk, 0,
                                                    buffer->shadow->bytes, buffer->info.size)
                       : wtex_queue_sync_mapping_unlocking(&gpu->queue, buffer->vk, mapping->offset,
                                                           mapping->size, false);
    end_step(buffer);
    return status == WTEX_DEVICE_LOST || buffer->info.destroyed ? WTEX_OK : status;
}

static wtex_status unmap_unlocking(wtex_call *call, wtex_buffer *buffer) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    const wtex_buffer_info *info = &buffer->info;
    call->label = info->label;
    await_other_step_unlocking(buffer);
    if (info->map_state == WTEX_MAP_STATE_MAPPED && buffer->writable && buffer->vk &&
        info->mapping.size && !gpu->context.lost)
        WTEX_TRY(publish_unlocking(gpu, buffer));
    wtex_buffer_drop_mapping(buffer, false);
    return WTEX_OK;
}

wtex_status wtex_buffer_unmap(wtex_buffer *buffer) {
    WTEX_ENTRY(buffer, buffer->device, unmap_unlocking(&call, buffer));
}
