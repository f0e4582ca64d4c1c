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

VkSubmitInfo wtex_signalling_submit(wtex_signal *signal, const VkCommandBuffer *commands,
                                    wtex_ticket ticket, wtex_ticket after) {
    static const VkPipelineStageFlags all_commands = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const uint32_t waits = after.value ? 1 : 0;
    *signal = (wtex_signal){{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, waits,
                             &signal->awaited, 1, &signal->value},
                            ticket.value,
                            after.value};
    return (VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &signal->info,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = &after.timeline->semaphore,
                          .pWaitDstStageMask = &all_commands,
                          .commandBufferCount = commands ? 1 : 0,
                          .pCommandBuffers = commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &ticket.timeline->semaphore};
}

wtex_status wtex_vk_submit_unlocking(wtex_queue *queue, VkQueue to, uint32_t count,
                                     const VkSubmitInfo *submits, VkFence fence) {
    wtex_context *context = queue->context;
    wtex_unlock(queue->lock);
    wtex_vk_queue_lock(queue);
    VkResult result = submits ? context->vk.vkQueueSubmit(to, count, submits, fence)
                              : context->vk.vkQueueSubmit2(to, (uint32_t)queue->submits2.count,
                                                           queue->submits2.at, fence);
    wtex_vk_queue_unlock(queue);
    wtex_relock(queue->lock);
    wtex_lock_announce(queue->lock); // the next thread's turn
    // Only out of memory does Vulkan promise that nothing was submitted.
    if (result != VK_SUCCESS && wtex_result_status(result) != WTEX_OUT_OF_MEMORY)
        result = VK_ERROR_DEVICE_LOST;
    WTEX_TRY(wtex_vk_check(context, result, "vkQueueSubmit"));
    wtex_counter_add(&context->counters.submits, 1);
    return WTEX_OK;
}

// Adds a submit that signals the next ticket. It waits for `last_band`, unless that is no later
// than `*followed`, which it then raises.
static void add_submit(wtex_queue *queue, const VkCommandBuffer *commands, uint64_t last_band,
                       uint64_t *followed) {
    const bool waits = last_band > *followed;
    *followed = WTEX_MAX(*followed, last_band);
    wtex_signal *signal = &queue->signals.at[queue->signals.count++];
    queue->submits.at[queue->submits.count++] = wtex_signalling_submit(
        signal, commands,
        (wtex_ticket){queue->timeline, queue->timeline->submitted + queue->signals.count},
        (wtex_ticket){queue->stream.timeline, waits ? last_band : 0});
}

static wtex_status list_submits(wtex_queue *queue, const wtex_command_pool *pool,
                                const wtex_raw_submit *raw, uint64_t *followed) {
    const wtex_allocator *allocator = &queue->context->allocator;
    size_t own = pool ? pool->buffers_used : 0;
    uint32_t others = raw ? raw->count : 0;
    queue->submits.count = queue->signals.count = 0;
    if (!WTEX_RESERVE(allocator, queue->submits, own + others + 1) ||
        !WTEX_RESERVE(allocator, queue->signals, own + 1))
        return wtex_no_memory();
    for (size_t i = 0; i < own; i++)
        add_submit(queue, &pool->buffers.at[i],
                   WTEX_MAX(wtex_plan_last_band(queue->plan, i),
                            i + 1 == own ? queue->stream.to_follow : 0),
                   followed);
    for (uint32_t i = 0; i < others && !raw->submits2; i++)
        queue->submits.at[queue->submits.count++] = raw->submits[i];
    // A signal waits for all that is before it on the queue, so it needs no commands.
    if (others || !own)
        add_submit(queue, NULL, queue->stream.to_follow, followed);
    return raw && raw->submits2 ? wtex_list_submits2(queue, raw) : WTEX_OK;
}

// One vkQueueSubmit, so that no other thread's work comes between the parts. What other calls
// write meanwhile joins the next batch.
static wtex_status hand_over_unlocking(wtex_queue *queue, const wtex_command_pool *pool,
                                       const wtex_raw_submit *raw) {
    uint64_t followed = queue->stream.followed;
    WTEX_TRY(list_submits(queue, pool, raw, &followed));
    wtex_timeline *timeline = queue->timeline;
    const size_t writes = queue->writes.list.count, details = queue->writes.details.count;
    const uint64_t write_bytes = queue->write_bytes, batch = timeline->open_batch++;
    timeline->promised = timeline->submitted + queue->signals.count;
    queue->submitting = true;
    wtex_status status = wtex_vk_submit_unlocking(
        queue, queue->context->import.handles.queue, (uint32_t)queue->submits.count,
        raw && raw->submits2 ? NULL : queue->submits.at, raw ? raw->fence : VK_NULL_HANDLE);
    queue->submitting = false;
    if (status != WTEX_OK) {
        timeline->promised = timeline->submitted;
        return status;
    }
    queue->stream.followed = followed;
    timeline->submitted = timeline->promised;
    timeline->submitted_batch = batch;
    wtex_ops_drop(&queue->writes, writes, details);
    queue->write_bytes -= write_bytes;
    return WTEX_OK;
}

static wtex_status submit_work_unlocking(wtex_queue *queue, const wtex_raw_submit *raw) {
    wtex_command_pool *pool;
    WTEX_TRY(wtex_queue_take_pool(queue, &queue->pools, &pool));
    wtex_status status = wtex_plan_batch(queue->plan, &queue->writes, queue->timeline, pool);
    if (status == WTEX_OK)
        status = hand_over_unlocking(queue, pool, raw);
    if (status != WTEX_OK) {
        wtex_plan_abandon(queue->plan);
        wtex_queue_put_back_pool(queue, &queue->pools, pool);
        return status == WTEX_AGAIN
                   ? wtex_queue_supply_unlocking(queue, wtex_plan_need(queue->plan))
                   : status;
    }
    // The ticket of wtex's own last part: the application's may wait for a long time.
    wtex_ticket ticket = {queue->timeline, queue->signals.at[pool->buffers_used - 1].value};
    wtex_ticket_note_bytes(ticket, wtex_plan_bytes(queue->plan));
    wtex_plan_commit(queue->plan, ticket);
    wtex_pools_launch(&queue->pools, pool, ticket);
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
    // A plan must know whether that band is on the queue. And a mutex need not be fair: without
    // this turn, a render thread that is nearly always holding the queue's could starve a loader.
    if (wtex_queue_is_sending_band(queue)) {
        wtex_queue_await_band_unlocking(queue);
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
