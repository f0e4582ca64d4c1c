// Opening, draining and closing the queue.
#include "vk/queue/queue.h"

wtex_status wtex_queue_open(wtex_queue *queue) {
    queue->plan = wtex_plan_create(queue->resources);
    queue->frame_plan = wtex_plan_create(queue->resources);
    return queue->plan && queue->frame_plan ? WTEX_OK : wtex_no_memory();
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
    wtex_ticket last = wtex_timeline_latest(queue->timeline);
    wtex_unlock(queue->lock);
    if (status != WTEX_OK || wtex_ticket_wait(last, WTEX_FOREVER) != VK_SUCCESS) {
        wtex_vk_queue_lock(queue);
        (void)context->vk.vkQueueWaitIdle(context->import.handles.queue);
        wtex_vk_queue_unlock(queue);
    }
    wtex_relock(queue->lock);
    queue->timeline->completed = last.value;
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
}
