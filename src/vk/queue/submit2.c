// A batch whose application part is of VkSubmitInfo2. It must still be one call to the queue, so
// wtex's own parts are put into that form too.
#include "vk/queue/queue.h"

static VkSemaphoreSubmitInfo semaphore_at(VkSemaphore semaphore, uint64_t value) {
    return (VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                   .semaphore = semaphore,
                                   .value = value,
                                   .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

static VkSubmitInfo2 convert(const VkSubmitInfo *own, const wtex_signal *signal,
                             wtex_submit2_parts *parts) {
    *parts = (wtex_submit2_parts){.commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO},
                                  .signal = semaphore_at(*own->pSignalSemaphores, signal->value)};
    if (own->waitSemaphoreCount)
        parts->wait = semaphore_at(*own->pWaitSemaphores, signal->awaited);
    if (own->commandBufferCount)
        parts->commands.commandBuffer = *own->pCommandBuffers;
    return (VkSubmitInfo2){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                           .waitSemaphoreInfoCount = own->waitSemaphoreCount,
                           .pWaitSemaphoreInfos = &parts->wait,
                           .commandBufferInfoCount = own->commandBufferCount,
                           .pCommandBufferInfos = &parts->commands,
                           .signalSemaphoreInfoCount = 1,
                           .pSignalSemaphoreInfos = &parts->signal};
}

wtex_status wtex_list_submits2(wtex_queue *queue, const wtex_raw_submit *raw) {
    const wtex_allocator *allocator = &queue->context->allocator;
    const size_t own = queue->submits.count;
    queue->submits2.count = 0;
    if (!WTEX_RESERVE(allocator, queue->submits2, own + raw->count) ||
        !WTEX_RESERVE(allocator, queue->parts2, own))
        return wtex_no_memory();
    for (size_t i = 0; i < own; i++) {
        for (uint32_t k = 0; i + 1 == own && k < raw->count; k++)
            queue->submits2.at[queue->submits2.count++] = raw->submits2[k];
        queue->submits2.at[queue->submits2.count++] =
            convert(&queue->submits.at[i], &queue->signals.at[i], &queue->parts2.at[i]);
    }
    return WTEX_OK;
}
