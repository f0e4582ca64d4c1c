// Submitting a batch.
#include "vk/queue/queue.h"

void wtex_vk_queue_lock(wtex_queue *queue) {
    const wtex_vulkan_import *import = &queue->context->import;
    if (import->lock_queue)
        import->lock_queue(import->user);
    else
        wtex_mutex_lock(&queue->vk_queue_mutex);
}

void wtex_vk_queue_unlock(wtex_queue *queue) {
    const wtex_vulkan_import *import = &queue->context->import;
    if (import->lock_queue)
        import->unlock_queue(import->user);
    else
        wtex_mutex_unlock(&queue->vk_queue_mutex);
}

// Adds a submit of one command buffer, or of none, that signals the next ticket.
static void add_submit(wtex_queue *queue, const VkCommandBuffer *commands) {
    wtex_signal *signal = &queue->signals.at[queue->signals.count++];
    *signal = (wtex_signal){.info = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                     .signalSemaphoreValueCount = 1,
                                     .pSignalSemaphoreValues = &signal->value},
                            .value = queue->timeline->submitted + queue->signals.count};
    queue->submits.at[queue->submits.count++] =
        (VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                       .pNext = &signal->info,
                       .commandBufferCount = commands ? 1 : 0,
                       .pCommandBuffers = commands,
                       .signalSemaphoreCount = 1,
                       .pSignalSemaphores = &queue->timeline->semaphore};
}

static wtex_status list_submits(wtex_queue *queue, const wtex_command_pool *pool,
                                const wtex_raw_submit *raw) {
    const wtex_allocator *allocator = &queue->context->allocator;
    size_t own = pool ? pool->buffers_used : 0;
    uint32_t others = raw ? raw->count : 0;
    queue->submits.count = queue->signals.count = 0;
    if (!WTEX_RESERVE(allocator, queue->submits, own + others + 1) ||
        !WTEX_RESERVE(allocator, queue->signals, own + 1))
        return wtex_no_memory();
    for (size_t i = 0; i < own; i++)
        add_submit(queue, &pool->buffers.at[i]);
    for (uint32_t i = 0; i < others; i++)
        queue->submits.at[queue->submits.count++] = raw->submits[i];
    // A signal waits for all that is before it on the queue, so it needs no commands.
    if (others || !own)
        add_submit(queue, NULL);
    return WTEX_OK;
}

// One vkQueueSubmit, so that no other thread's work comes between the parts. It can block for a
// long time, behind the application's present or a full queue, so other calls go on meanwhile.
// What they write joins the next batch.
static wtex_status hand_over_unlocking(wtex_queue *queue, const wtex_command_pool *pool,
                                       const wtex_raw_submit *raw) {
    WTEX_TRY(list_submits(queue, pool, raw));
    wtex_context *context = queue->context;
    wtex_timeline *timeline = queue->timeline;
    const size_t writes = queue->writes.list.count, details = queue->writes.details.count;
    const uint64_t write_bytes = queue->write_bytes, batch = timeline->open_batch++;
    timeline->promised = timeline->submitted + queue->signals.count;
    queue->submitting = true;

    wtex_unlock(queue->lock);
    wtex_vk_queue_lock(queue);
    VkResult result =
        context->vk.vkQueueSubmit(context->import.handles.queue, (uint32_t)queue->submits.count,
                                  queue->submits.at, raw ? raw->fence : VK_NULL_HANDLE);
    wtex_vk_queue_unlock(queue);
    wtex_relock(queue->lock);

    queue->submitting = false;
    wtex_lock_announce(queue->lock);
    // Only out of memory does Vulkan promise that nothing was submitted.
    if (result != VK_SUCCESS && wtex_result_status(result) != WTEX_OUT_OF_MEMORY)
        result = VK_ERROR_DEVICE_LOST;
    WTEX_TRY(wtex_vk_check(context, result, "vkQueueSubmit"));
    wtex_counter_add(&context->counters.submits, 1);
    timeline->submitted = timeline->promised;
    timeline->submitted_batch = batch;
    wtex_ops_drop(&queue->writes, writes, details);
    queue->write_bytes -= write_bytes;
    return WTEX_OK;
}

static wtex_status submit_work_unlocking(wtex_queue *queue, const wtex_raw_submit *raw) {
    wtex_command_pool *pool;
    WTEX_TRY(wtex_queue_take_pool(queue, &pool));
    wtex_status status = wtex_plan_batch(queue->plan, &queue->writes, queue->timeline, pool);
    if (status == WTEX_OK)
        status = hand_over_unlocking(queue, pool, raw);
    if (status != WTEX_OK) {
        wtex_plan_abandon(queue->plan);
        wtex_queue_put_back_pool(queue, pool);
        return status == WTEX_AGAIN
                   ? wtex_queue_supply_unlocking(queue, wtex_plan_need(queue->plan))
                   : status;
    }
    // The ticket of wtex's own last part: the application's may wait for a long time.
    wtex_ticket ticket = {queue->timeline, queue->signals.at[pool->buffers_used - 1].value};
    wtex_plan_commit(queue->plan, ticket);
    wtex_queue_launch_pool(queue, pool, ticket);
    return WTEX_OK;
}

static bool has_work(const wtex_ops *ops) {
    while (ops && !ops->list.count)
        ops = ops->next;
    return ops;
}

static wtex_status try_submit_unlocking(wtex_queue *queue, const wtex_ops *ops,
                                        const wtex_raw_submit *raw) {
    WTEX_ASSERT_LOCKED(queue->lock);
    if (queue->submitting) {
        wtex_lock_await_unlocking(queue->lock);
        return WTEX_AGAIN;
    }
    wtex_timeline *timeline = queue->timeline;
    wtex_resources *resources = queue->resources;
    queue->writes.next = ops;
    bool owed = queue->owed_batch > timeline->submitted_batch;
    if (has_work(&queue->writes))
        WTEX_TRY(submit_work_unlocking(queue, raw));
    else if (raw || owed || resources->lifetimes.unsubmitted.first)
        WTEX_TRY(hand_over_unlocking(queue, NULL, raw));
    else // an empty batch needs no submit
        timeline->submitted_batch = timeline->open_batch++;
    if (ops || raw || owed) {
        wtex_frame_mark mark = {timeline->submitted, wtex_thread_number()};
        if (queue->frames[0].thread != mark.thread)
            queue->frames[1] = queue->frames[0];
        queue->frames[0] = mark;
    }
    wtex_lifetimes_advance(&resources->lifetimes);
    wtex_staging_shrink(&resources->staging);
    wtex_spares_shrink(&resources->spares, WTEX_KEEP_TICKETS);
    return WTEX_OK;
}

wtex_status wtex_queue_try_submit_unlocking(wtex_queue *queue, const wtex_ops *ops,
                                            const wtex_raw_submit *raw) {
    WTEX_TRY(wtex_queue_poll(queue));
    return try_submit_unlocking(queue, ops, raw);
}

wtex_status wtex_queue_try_last_submit_unlocking(wtex_queue *queue) {
    return try_submit_unlocking(queue, NULL, NULL);
}

wtex_status wtex_queue_flush_unlocking(wtex_queue *queue) {
    wtex_status status;
    do
        status = wtex_queue_try_submit_unlocking(queue, NULL, NULL);
    while (status == WTEX_AGAIN);
    return status;
}
