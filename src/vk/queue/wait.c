// Waiting for the device, and for another thread's host copy or band.
#include "vk/queue/queue.h"

// The longest sleep between two looks at the timeline. vkWaitSemaphores should return when the
// device is lost, but not every driver's does.
#define SPELL_NS 250000000U
// About as many of the smallest submits as end during a nap.
#define NAP_TICKETS 10U

VkResult wtex_ticket_wait(wtex_ticket ticket, uint64_t timeout_ns, uint64_t watch_ns) {
    const wtex_context *context = ticket.timeline->context;
    VkSemaphore semaphore = ticket.timeline->semaphore;
    VkSemaphoreWaitInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                .semaphoreCount = 1,
                                .pSemaphores = &semaphore,
                                .pValues = &ticket.value};
    uint64_t start = wtex_now_ns(), napped_at = UINT64_MAX;
    for (uint64_t spent = 0; spent < timeout_ns; spent = wtex_now_ns() - start) {
        uint64_t value;
        VkResult result =
            context->vk.vkGetSemaphoreCounterValue(context->device, semaphore, &value);
        if (result != VK_SUCCESS || value == UINT64_MAX)
            return result != VK_SUCCESS ? result : VK_ERROR_DEVICE_LOST;
        if (value < ticket.value && spent < watch_ns) {
            if (context->profile[WTEX_WATCH_YIELDS])
                wtex_thread_yield();
            else
                wtex_spin_pause();
            continue;
        }
        // Naps end once the submits are too slow for one to have ended.
        if (context->profile[WTEX_EACH_SIGNAL_WAKES] && value + NAP_TICKETS < ticket.value &&
            value != napped_at) {
            napped_at = value;
            wtex_thread_nap();
            continue;
        }
        result = context->vk.vkWaitSemaphores(context->device, &info,
                                              WTEX_MIN(timeout_ns - spent, SPELL_NS));
        if (result != VK_TIMEOUT)
            return result;
    }
    return VK_TIMEOUT;
}

void wtex_ticket_note_bytes(wtex_ticket ticket, uint64_t bytes) {
    if (bytes > ticket.timeline->context->profile[WTEX_MOST_WATCHED_BYTES])
        ticket.timeline->slow_until = ticket.value;
}

wtex_status wtex_queue_wait_unlocking(wtex_queue *queue, wtex_ticket ticket, uint64_t timeout_ns) {
    if (wtex_ticket_is_done(ticket) || !timeout_ns) {
        WTEX_TRY(wtex_queue_poll(queue));
        return wtex_ticket_is_done(ticket) ? WTEX_OK : WTEX_PENDING;
    }
    WTEX_TRY(wtex_alive(queue->context));
    // Watching costs the application a core, so it is only for what may be about to finish.
    const bool slow = ticket.timeline->slow_until > ticket.timeline->completed;
    wtex_unlock(queue->lock);
    VkResult result =
        wtex_ticket_wait(ticket, timeout_ns, slow ? 0 : queue->context->profile[WTEX_WATCH_NS]);
    wtex_relock(queue->lock);
    WTEX_TRY(wtex_vk_check(queue->context, result, "vkWaitSemaphores"));
    ticket.timeline->completed = WTEX_MAX(ticket.timeline->completed, ticket.value);
    wtex_queue_collect(queue);
    return wtex_alive(queue->context);
}

void wtex_queue_await_host_copy_unlocking(wtex_queue *queue, wtex_vk_image *image) {
    while (image->host_busy) {
        image->contended = true; // so that no thread has to wait for this image again
        wtex_lock_await_unlocking(queue->lock);
    }
}

void wtex_queue_await_band_unlocking(wtex_queue *queue) {
    queue->stream.waiting++;
    while (wtex_queue_is_sending_band(queue))
        wtex_lock_await_unlocking(queue->lock);
    queue->stream.waiting--;
    wtex_lock_announce(queue->lock);
}
