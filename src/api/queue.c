// The queue's own calls: writes, flushes and waits.
#include "api/objects.h"

static wtex_status write_texture_unlocking(wtex_call *call, const wtex_texture_copy *destination,
                                           const uint8_t *data, size_t size,
                                           const wtex_data_layout *layout, wtex_extent extent) {
    wtex_linear_info linear;
    WTEX_TRY(wtex_validate_write_texture(call->name, &call->device->info, destination,
                                         wtex_copy_info_of(destination), data, size, layout, extent,
                                         &linear, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    if (wtex_size_is_empty(linear.size))
        return WTEX_OK;
    call->label = destination->texture->info.label;
    wtex_rows rows = {.shape = {(uint32_t)linear.row_bytes, linear.rows, linear.size.depth},
                      .data = data + linear.offset,
                      .row_step = (ptrdiff_t)linear.bytes_per_row,
                      .layer_step = linear.bytes_per_row * linear.rows_per_image};
    wtex_place to = wtex_place_of(destination);
    return wtex_write_rows_unlocking(&wtex_gpu_of(call)->transfers, &to, linear.size, &rows);
}

wtex_status wtex_write_texture(wtex_device *device, const wtex_texture_copy *destination,
                               const void *data, size_t size, const wtex_data_layout *layout,
                               wtex_extent extent) {
    WTEX_ENTRY(device, device,
               write_texture_unlocking(&call, destination, data, size, layout, extent));
}

static wtex_status write_buffer_unlocking(wtex_call *call, wtex_buffer *buffer, uint64_t offset,
                                          const void *data, size_t size) {
    WTEX_TRY(wtex_validate_write_buffer(call->name, &call->device->info,
                                        wtex_buffer_info_of(call, buffer), offset, data, size,
                                        &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    call->label = buffer->info.label;
    if (!size)
        return WTEX_OK;
    return wtex_write_bytes_unlocking(&wtex_gpu_of(call)->transfers, buffer->vk, offset, data,
                                      size);
}

wtex_status wtex_write_buffer(wtex_device *device, wtex_buffer *buffer, uint64_t offset,
                              const void *data, size_t size) {
    WTEX_ENTRY(device, device, write_buffer_unlocking(&call, buffer, offset, data, size));
}

static wtex_status submit_raw_unlocking(wtex_call *call, const wtex_raw_submit *raw,
                                        uint64_t *ticket) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    if (raw && raw->count && !raw->submits && !raw->submits2)
        return wtex_null_argument(call, "submits");
    if (!raw)
        wtex_queue_note_flush(&gpu->queue);
    // Only a flush's ticket stands for all work. A frame must not wait for what it does not use.
    if (ticket && !raw && wtex_gpu_alive(gpu) == WTEX_OK)
        wtex_queue_follow_stream(&gpu->queue);
    WTEX_TRY(wtex_queue_try_submit_unlocking(&gpu->queue, NULL, raw));
    if (ticket)
        *ticket = wtex_gpu_latest(gpu).value;
    return WTEX_OK;
}

wtex_status wtex_flush(wtex_device *device, uint64_t *ticket) {
    if (ticket)
        *ticket = 0;
    WTEX_ENTRY(device, device, submit_raw_unlocking(&call, NULL, ticket));
}

wtex_status wtex_submit_vulkan(wtex_device *device, uint32_t count, const VkSubmitInfo *submits,
                               VkFence fence, uint64_t *ticket) {
    if (ticket)
        *ticket = 0;
    const wtex_raw_submit raw = {count, submits, fence};
    WTEX_ENTRY(device, device, submit_raw_unlocking(&call, &raw, ticket));
}

static wtex_status submit_raw2_unlocking(wtex_call *call, const wtex_raw_submit *raw,
                                         uint64_t *ticket) {
    const wtex_context *context = &wtex_gpu_of(call)->context;
    WTEX_TRY(wtex_validate_submit_2(
        call->name, context->enabled.synchronization_2 && context->vk.vkQueueSubmit2,
        &call->error));
    return submit_raw_unlocking(call, raw, ticket);
}

wtex_status wtex_submit_vulkan2(wtex_device *device, uint32_t count, const VkSubmitInfo2 *submits,
                                VkFence fence, uint64_t *ticket) {
    if (ticket)
        *ticket = 0;
    const wtex_raw_submit raw = {count, NULL, fence, count ? submits : NULL};
    WTEX_ENTRY(device, device, submit_raw2_unlocking(&call, &raw, ticket));
}

static wtex_status await_unlocking(wtex_call *call, uint64_t ticket, uint64_t timeout_ns) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_TRY(wtex_validate_ticket(call->name, ticket, wtex_gpu_latest(gpu).value, &call->error));
    return wtex_queue_wait_unlocking(&gpu->queue, wtex_gpu_ticket(gpu, ticket), timeout_ns);
}

wtex_status wtex_wait(wtex_device *device, uint64_t ticket, uint64_t timeout_ns) {
    WTEX_ENTRY(device, device, await_unlocking(&call, ticket, timeout_ns));
}

wtex_status wtex_wait_idle(wtex_device *device) {
    WTEX_ENTRY(device, device, wtex_queue_wait_idle_unlocking(&device->gpu.queue, WTEX_FOREVER));
}
