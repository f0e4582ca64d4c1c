// Handing a resource to the application, as a Vulkan handle or as mapped memory. wtex cannot see
// what is done with it there, so all that was put off must be submitted first.
#include "vk/queue/queue.h"

static wtex_status try_settle_unlocking(wtex_queue *queue, wtex_op op) {
    return wtex_queue_try_submit_unlocking(queue, &(wtex_ops){.list = {&op, 1, 1}}, NULL);
}

static wtex_op settle_buffer(wtex_vk_buffer *buffer) {
    return (wtex_op){.kind = WTEX_OP_SETTLE_BUFFER, .to.span.buffer = buffer};
}

// Whether an exposure that joined a batch has yet to be submitted.
static bool is_settling(const wtex_queue *queue, const wtex_resource *resource) {
    return resource->settled_in > queue->timeline->submitted_batch;
}

// A program that flushes early, exposes and then submits by itself counts on the exposure having
// been submitted. It takes a created device's queue through wtex, but can take its own unseen.
void wtex_queue_note_flush(wtex_queue *queue) {
    const wtex_context *context = queue->context;
    queue->may_go_unannounced = !context->owned && !context->import.announces_submits;
}

wtex_status wtex_queue_finish_exposures_unlocking(wtex_queue *queue) {
    bool due = !queue->context->lost && queue->settling_batch > queue->timeline->submitted_batch;
    return due ? wtex_queue_flush_unlocking(queue) : WTEX_OK;
}

// What is left to do waits for the next submit, so that many resources share one.
static wtex_status settle_later(wtex_queue *queue, wtex_resource *resource, wtex_op settle) {
    WTEX_TRY(wtex_alive(queue->context));
    WTEX_TRY(wtex_queue_reserve_writes(queue, 1, 0));
    wtex_ops_add(&queue->writes, &settle, NULL);
    wtex_resource_join_batch(resource, queue->timeline);
    resource->settled_in = queue->settling_batch = queue->timeline->open_batch;
    resource->exposed = true;
    return WTEX_OK;
}

// `written`: since the last flush, whether that write is in the open batch or has bypassed it.
static wtex_status expose_unlocking(wtex_queue *queue, wtex_resource *resource, bool unsettled,
                                    bool written, bool at_once, wtex_op settle) {
    if (resource->exposed && !(at_once && is_settling(queue, resource)))
        return WTEX_OK;
    if (!unsettled && !wtex_resource_is_batched(resource)) {
        resource->exposed = true;
        return WTEX_OK;
    }
    if (!at_once &&
        (queue->context->import.announces_submits || (written && !queue->may_go_unannounced)))
        return settle_later(queue, resource, settle);
    wtex_resource_pin(resource);
    wtex_status status = try_settle_unlocking(queue, settle);
    resource->exposed |= status == WTEX_OK;
    wtex_resource_unpin(&queue->resources->lifetimes, resource);
    return status == WTEX_OK ? WTEX_AGAIN : status;
}

wtex_status wtex_queue_expose_image_unlocking(wtex_queue *queue, wtex_vk_image *image,
                                              bool at_once) {
    if (image->host_busy)
        return wtex_queue_supply_unlocking(queue, (wtex_need){WTEX_NEED_HOST_COPY, .image = image});
    const uint64_t open = queue->timeline->open_batch;
    image->fresh_mips = 0;
    return expose_unlocking(queue, &image->resource,
                            image->uninitialized_layers || image->layout != image->desc.resting,
                            image->resource.batch == open || image->written_in == open, at_once,
                            (wtex_op){.kind = WTEX_OP_SETTLE_IMAGE, .to.place.image = image});
}

wtex_status wtex_queue_expose_buffer_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer,
                                               bool at_once) {
    return expose_unlocking(queue, &buffer->resource, buffer->uninitialized,
                            buffer->resource.batch == queue->timeline->open_batch, at_once,
                            settle_buffer(buffer));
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
