// The command pools that submits are recorded with, and their reuse.
#include "vk/gpu.h"

static wtex_status add_spare(wtex_gpu *gpu) {
    wtex_batch *batch = wtex_allocate(&gpu->heap, sizeof *batch);
    if (!batch)
        return wtex_no_memory(gpu);
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = gpu->link.import.handles.queue_family};
    wtex_status status = WTEX_VK(gpu, vkCreateCommandPool, &info, NULL, &batch->pool);
    if (status == WTEX_OK)
        gpu->queue.spare = batch;
    else
        wtex_free(&gpu->heap, batch);
    return status;
}

wtex_status wtex_batch_take(wtex_gpu *gpu, wtex_batch **out) {
    if (!gpu->queue.spare)
        WTEX_TRY(add_spare(gpu));
    wtex_batch *batch = *out = gpu->queue.spare;
    if (batch->buffers_used)
        WTEX_TRY(WTEX_VK(gpu, vkResetCommandPool, batch->pool, 0));
    for (size_t i = 0; batch->sets_used && i < batch->descriptor_pools.count; i++)
        WTEX_TRY(WTEX_VK(gpu, vkResetDescriptorPool, batch->descriptor_pools.at[i], 0));
    batch->buffers_used = batch->sets_used = 0;
    return WTEX_OK;
}

wtex_status wtex_batch_begin(wtex_gpu *gpu, wtex_batch *batch, VkCommandBuffer *commands) {
    if (batch->buffers_used == batch->buffers.count) {
        if (!WTEX_RESERVE(&gpu->heap, batch->buffers, 1))
            return wtex_no_memory(gpu);
        VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = batch->pool,
                                            .commandBufferCount = 1};
        WTEX_TRY(WTEX_VK(gpu, vkAllocateCommandBuffers, &info,
                         &batch->buffers.at[batch->buffers.count]));
        batch->buffers.count++;
    }
    *commands = batch->buffers.at[batch->buffers_used++];
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return wtex_vk_check(gpu, gpu->vk.vkBeginCommandBuffer(*commands, &begin),
                         "vkBeginCommandBuffer");
}

void wtex_batch_launch(wtex_queue *queue, uint64_t ticket) {
    wtex_batch *batch = queue->spare;
    queue->spare = batch->next;
    batch->next = NULL;
    batch->ticket = ticket;
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = batch;
    queue->newest = batch;
    queue->in_flight++;
}

void wtex_batch_collect(wtex_queue *queue) {
    while (queue->oldest && queue->oldest->ticket <= queue->completed) {
        wtex_batch *batch = queue->oldest;
        queue->oldest = batch->next;
        batch->next = queue->spare;
        queue->spare = batch;
        queue->in_flight--;
    }
}

void wtex_batch_free_spares(wtex_gpu *gpu) {
    while (gpu->queue.spare) {
        wtex_batch *batch = gpu->queue.spare;
        gpu->queue.spare = batch->next;
        gpu->vk.vkDestroyCommandPool(gpu->device, batch->pool, NULL);
        for (size_t i = 0; i < batch->descriptor_pools.count; i++)
            gpu->vk.vkDestroyDescriptorPool(gpu->device, batch->descriptor_pools.at[i], NULL);
        wtex_free(&gpu->heap, batch->buffers.at);
        wtex_free(&gpu->heap, batch->descriptor_pools.at);
        wtex_free(&gpu->heap, batch);
    }
}
