// Opening, draining and closing the queue.
#include "vk/queue/queue.h"

wtex_status wtex_queue_open(wtex_queue *queue) {
    const wtex_vulkan_import *import = &queue->context->import;
    queue->pools.queue_family = import->handles.queue_family;
    queue->stream.pools.queue_family = import->transfer_queue_family;
    queue->stream.timeline = &queue->resources->stream;
    queue->plan = wtex_plan_create(queue->resources);
    queue->frame_plan = wtex_plan_create(queue->resources);
    return queue->plan && queue->frame_plan ? WTEX_OK : wtex_no_memory();
}

wtex_status wtex_queue_wait_idle_unlocking(wtex_queue *queue, uint64_t timeout_ns) {
    WTEX_TRY(wtex_queue_flush_unlocking(queue));
    const wtex_ticket last_band = wtex_timeline_latest(queue->stream.timeline);
    WTEX_TRY(wtex_queue_wait_unlocking(queue, wtex_timeline_latest(queue->timeline), timeout_ns));
    return wtex_ticket_is_done(last_band) ? WTEX_OK
                                          : wtex_queue_wait_unlocking(queue, last_band, timeout_ns);
}

// `signalled`: the timeline's last ticket follows all the work that must finish.
static void drain_unlocking(wtex_queue *queue, wtex_timeline *timeline, VkQueue vk_queue,
                            bool signalled) {
    wtex_ticket last = wtex_timeline_latest(timeline);
    if (!last.value && timeline != queue->timeline)
        return;
    wtex_unlock(queue->lock);
    if (!signalled || wtex_ticket_wait(last, WTEX_FOREVER, 0) != VK_SUCCESS) {
        wtex_vk_queue_lock(queue);
        (void)queue->context->vk.vkQueueWaitIdle(vk_queue);
        wtex_vk_queue_unlock(queue);
    }
    wtex_relock(queue->lock);
    timeline->completed = last.value;
}

void wtex_queue_drain_unlocking(wtex_queue *queue) {
    wtex_context *context = queue->context;
    // The application's own submits may use what is about to be freed, so a signal must follow.
    queue->owed_batch = queue->timeline->open_batch;
    wtex_status status = WTEX_AGAIN;
    for (int failures = 0; status != WTEX_OK && failures < 2 && !context->lost_in;) {
        status = wtex_queue_try_last_submit_unlocking(queue);
        failures += status != WTEX_AGAIN;
    }
    const wtex_vulkan_import *import = &context->import;
    drain_unlocking(queue, queue->timeline, import->handles.queue, status == WTEX_OK);
    drain_unlocking(queue, queue->stream.timeline, import->transfer_queue, !context->lost_in);
}

void wtex_queue_close(wtex_queue *queue) {
    const wtex_allocator *allocator = &queue->context->allocator;
    wtex_queue_collect(queue);
    if (queue->plan && queue->frame_plan)
        wtex_queue_trim(queue);
    wtex_plan_free(queue->plan);
    wtex_plan_free(queue->frame_plan);
    wtex_ops_free(allocator, &queue->writes);
    wtex_free(allocator, queue->submits.at);
    wtex_free(allocator, queue->signals.at);
    wtex_free(allocator, queue->submits2.at);
    wtex_free(allocator, queue->parts2.at);
}
