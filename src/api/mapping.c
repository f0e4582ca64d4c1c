// Mapping buffers.
#include "api/objects.h"

void wtex_buffer_drop_mapping(wtex_buffer *buffer) {
    wtex_free(&buffer->device->gpu.heap, buffer->shadow);
    buffer->shadow = NULL;
    buffer->ranges.count = 0;
    buffer->info.map_state = WTEX_MAP_STATE_UNMAPPED;
}

const wtex_buffer_info *wtex_buffer_info_of(const wtex_call *call, wtex_buffer *buffer) {
    if (!buffer)
        return NULL;
    // Destroying a device unmaps the buffers that it has by then.
    if (buffer->device == call->device && call->device->gpu.closed && !buffer->born_lost)
        wtex_buffer_drop_mapping(buffer);
    return &buffer->info;
}

wtex_status wtex_buffer_map_new(wtex_call *call, wtex_buffer *buffer) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    buffer->writable = true;
    if (buffer->store && buffer->store->mapped)
        return wtex_store_zero_on_host(gpu, buffer->store);
    buffer->shadow = wtex_allocate(&gpu->heap, WTEX_MAX(buffer->info.size, 1));
    return buffer->shadow ? WTEX_OK : wtex_no_memory(gpu);
}

wtex_map_state wtex_buffer_map_state(wtex_buffer *buffer) {
    if (!buffer)
        return WTEX_MAP_STATE_UNMAPPED;
    wtex_call call;
    wtex_enter(&call, __func__, buffer->device);
    wtex_map_state state = wtex_buffer_info_of(&call, buffer)->map_state;
    wtex_leave(&call, WTEX_OK);
    return state;
}

static wtex_status start(wtex_call *call, wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                         uint64_t size) {
    call->label = buffer->info.label;
    wtex_range range;
    WTEX_TRY(wtex_validate_map(call->name, wtex_buffer_info_of(call, buffer), mode, offset, size,
                               &range, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    WTEX_TRY(wtex_store_start_map(wtex_gpu_of(call), buffer->store, &buffer->map_ticket));
    buffer->info.map_state = WTEX_MAP_STATE_PENDING;
    buffer->info.mapping = range;
    buffer->writable = mode == WTEX_MAP_WRITE;
    return WTEX_OK;
}

wtex_status wtex_buffer_map_async(wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                                  uint64_t size) {
    WTEX_ENTRY(buffer, buffer->device, start(&call, buffer, mode, offset, size));
}

static wtex_status await(wtex_call *call, wtex_buffer *buffer, uint64_t timeout_ns) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    wtex_buffer_info *info = &buffer->info;
    call->label = info->label;
    // Another thread may unmap, or map again, during a wait.
    for (uint64_t reached = UINT64_MAX;;) {
        if (gpu->lost && (info->map_state != WTEX_MAP_STATE_MAPPED || gpu->closed)) {
            if (info->map_state == WTEX_MAP_STATE_PENDING)
                wtex_buffer_drop_mapping(buffer);
            return WTEX_DEVICE_LOST;
        }
        WTEX_TRY(wtex_validate_map_wait(call->name, info, &call->error));
        if (info->map_state == WTEX_MAP_STATE_MAPPED)
            return WTEX_OK;
        if (reached == buffer->map_ticket)
            break;
        reached = buffer->map_ticket;
        wtex_status status = wtex_queue_wait(gpu, reached, timeout_ns);
        if (status != WTEX_DEVICE_LOST)
            WTEX_TRY(status);
    }
    WTEX_TRY(wtex_store_invalidate(gpu, buffer->store, info->mapping.offset, info->mapping.size));
    info->map_state = WTEX_MAP_STATE_MAPPED;
    return WTEX_OK;
}

wtex_status wtex_buffer_map_wait(wtex_buffer *buffer, uint64_t timeout_ns) {
    WTEX_ENTRY(buffer, buffer->device, await(&call, buffer, timeout_ns));
}

static wtex_status map(wtex_call *call, wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                       uint64_t size) {
    WTEX_TRY(start(call, buffer, mode, offset, size));
    wtex_status status = await(call, buffer, WTEX_FOREVER);
    if (status != WTEX_OK && buffer->info.map_state == WTEX_MAP_STATE_PENDING)
        wtex_buffer_drop_mapping(buffer);
    return status;
}

wtex_status wtex_buffer_map(wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                            uint64_t size) {
    WTEX_ENTRY(buffer, buffer->device, map(&call, buffer, mode, offset, size));
}

static wtex_status mapped_range(wtex_call *call, wtex_buffer *buffer, uint64_t offset,
                                uint64_t size, void **data) {
    WTEX_NEED(call, data);
    wtex_range range;
    const wtex_buffer_info *info = wtex_buffer_info_of(call, buffer);
    WTEX_TRY(wtex_validate_mapped_range(call->name, info, offset, size, buffer->ranges.at,
                                        buffer->ranges.count, &range, &call->error));
    if (!WTEX_RESERVE(&wtex_gpu_of(call)->heap, buffer->ranges, 1))
        return wtex_no_memory(wtex_gpu_of(call));
    buffer->ranges.at[buffer->ranges.count++] = range;
    *data = (buffer->shadow ? buffer->shadow : buffer->store->mapped) + range.offset;
    return WTEX_OK;
}

wtex_status wtex_buffer_mapped_range(wtex_buffer *buffer, uint64_t offset, uint64_t size,
                                     void **data) {
    if (data)
        *data = NULL;
    WTEX_ENTRY(buffer, buffer->device, mapped_range(&call, buffer, offset, size, data));
}

// The upload may let go of the lock, so the shadow is first put out of other threads' reach.
static wtex_status upload_shadow(wtex_gpu *gpu, wtex_buffer *buffer) {
    uint8_t *shadow = buffer->shadow;
    buffer->shadow = NULL;
    buffer->info.map_state = WTEX_MAP_STATE_UNMAPPED;
    wtex_status status = wtex_upload_bytes(gpu, buffer->store, 0, shadow, buffer->info.size);
    buffer->shadow = shadow;
    if (status == WTEX_OK || status == WTEX_DEVICE_LOST || buffer->info.destroyed)
        return WTEX_OK;
    buffer->info.map_state = WTEX_MAP_STATE_MAPPED;
    return status;
}

static wtex_status unmap(wtex_call *call, wtex_buffer *buffer) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    const wtex_buffer_info *info = &buffer->info;
    call->label = info->label;
    if (info->map_state == WTEX_MAP_STATE_MAPPED && buffer->writable && buffer->store &&
        info->mapping.size && !gpu->lost)
        WTEX_TRY(buffer->shadow ? upload_shadow(gpu, buffer)
                                : wtex_store_flush(gpu, buffer->store, info->mapping.offset,
                                                   info->mapping.size));
    wtex_buffer_drop_mapping(buffer);
    return WTEX_OK;
}

wtex_status wtex_buffer_unmap(wtex_buffer *buffer) {
    WTEX_ENTRY(buffer, buffer->device, unmap(&call, buffer));
}
