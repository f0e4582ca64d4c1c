// Handing a resource to the application, as a Vulkan handle or as mapped memory. wtex cannot see
// what is done with it there, so all that was put off must be submitted first.
#include "vk/queue/queue.h"

static wtex_status try_settle_unlocking(wtex_queue *queue, wtex_op op) {
    return wtex_queue_try_submit_unlocking(queue, &(wtex_ops){.list = {&op, 1, 1}}, NULL);
}

static wtex_op settle_buffer(wtex_vk_buffer *buffer) {
    return (wtex_op){.kind = WTEX_OP_SETTLE_BUFFER, .to.span.buffer = buffer};
}

static wtex_status expose_unlocking(wtex_queue *queue, wtex_resource *resource, bool unsettled,
                                    wtex_op settle) {
    if (!unsettled && !wtex_resource_is_batched(resource)) {
        resource->exposed = true;
        return WTEX_OK;
    }
    wtex_resource_pin(resource);
    wtex_status status = try_settle_unlocking(queue, settle);
    resource->exposed |= status == WTEX_OK;
    wtex_resource_unpin(&queue->resources->lifetimes, resource);
    return status == WTEX_OK ? WTEX_AGAIN : status;
}

wtex_status wtex_queue_expose_image_unlocking(wtex_queue *queue, wtex_vk_image *image) {
    if (image->resource.exposed)
        return WTEX_OK;
    if (image->host_busy)
        return wtex_queue_supply_unlocking(queue, (wtex_need){WTEX_NEED_HOST_COPY, .image = image});
    return expose_unlocking(queue, &image->resource,
                            image->uninitialized_layers || image->layout != image->desc.resting,
                            (wtex_op){.kind = WTEX_OP_SETTLE_IMAGE, .to.place.image = image});
}

wtex_status wtex_queue_expose_buffer_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer) {
    if (buffer->resource.exposed)
        return WTEX_OK;
    return expose_unlocking(queue, &buffer->resource, buffer->uninitialized, settle_buffer(buffer));
}

static wtex_status zero_on_host_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer) {
    wtex_unlock(queue->lock);
    VkResult result = wtex_vk_buffer_zero(queue->context, buffer);
    wtex_relock(queue->lock);
    buffer->uninitialized &= result != VK_SUCCESS;
    return wtex_vk_check(queue->context, result, "vkFlushMappedMemoryRanges");
}

wtex_status wtex_queue_start_map_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer,
                                           wtex_ticket *ticket) {
    buffer->host_owned = true;
    wtex_resource_pin(&buffer->resource);
    wtex_status status;
    // The application's own writes need the barrier that ends a batch, to reach the host.
    do
        status = buffer->resource.exposed ? try_settle_unlocking(queue, settle_buffer(buffer))
                                          : wtex_queue_try_submit_unlocking(queue, NULL, NULL);
    while (status == WTEX_AGAIN);
    // As in WebGPU, a finished map means that all earlier work has finished.
    *ticket = wtex_timeline_latest(queue->timeline);
    // No work has used a buffer that is still uninitialized now.
    if (status == WTEX_OK && buffer->uninitialized)
        status = zero_on_host_unlocking(queue, buffer);
    wtex_resource_unpin(&queue->resources->lifetimes, &buffer->resource);
    return status;
}

void wtex_queue_end_map(wtex_vk_buffer *buffer, bool dirty) {
    buffer->host_owned = false;
    buffer->unflushed |= dirty;
}

wtex_status wtex_queue_sync_mapping_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer,
                                              uint64_t offset, uint64_t size, bool to_host) {
    if (buffer->coherent)
        return WTEX_OK;
    wtex_resource_pin(&buffer->resource);
    wtex_unlock(queue->lock);
    wtex_status status = to_host ? wtex_vk_buffer_invalidate(queue->context, buffer, offset, size)
                                 : wtex_vk_buffer_flush(queue->context, buffer, offset, size);
    wtex_relock(queue->lock);
    wtex_resource_unpin(&queue->resources->lifetimes, &buffer->resource);
    return status;
}
