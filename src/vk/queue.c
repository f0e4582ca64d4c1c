#include "base/os.h"
#include "vk/gpu.h"
#include "vk/plan.h"

#include <string.h>

// Past these, batched writes are submitted unasked: the device then works while the CPU goes on.
#define BATCH_BYTES (2 * WTEX_MIB)
#define BATCH_OPS 4096U
// Past this, destroyed resources get a submit of their own to wait for.
#define RETIRED_BYTES (64 * WTEX_MIB)
// Past this, a call waits for the oldest batch. The wait is short, since the queue may be held up
// by a semaphore that the caller has yet to signal.
#define MOST_IN_FLIGHT 256U
#define PACE_NS 20000000U
// How long a wait watches the timeline before it sleeps. A CPU device needs the core itself.
#define WATCH_NS 1000000U
// The longest sleep between two looks at the timeline.
#define SPELL_NS 250000000U

wtex_status wtex_queue_open(wtex_gpu *gpu) {
    gpu->queue.epoch = 1;
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    return WTEX_CREATE(gpu, vkCreateSemaphore, &info, &gpu->queue.timeline);
}

void wtex_queue_lock(wtex_gpu *gpu) {
    const wtex_vulkan_import *import = &gpu->link.import;
    if (import->lock_queue)
        import->lock_queue(import->user);
    else
        pthread_mutex_lock(&gpu->queue_lock);
}

void wtex_queue_unlock(wtex_gpu *gpu) {
    const wtex_vulkan_import *import = &gpu->link.import;
    if (import->lock_queue)
        import->unlock_queue(import->user);
    else
        pthread_mutex_unlock(&gpu->queue_lock);
}

// Watches the timeline at first, since sleeping and waking can take longer than a small read does.
// Then it sleeps in short spells: NVIDIA's wait does not end when the device is lost.
static VkResult wait_for(wtex_gpu *gpu, uint64_t ticket, uint64_t timeout_ns) {
    VkSemaphoreWaitInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                .semaphoreCount = 1,
                                .pSemaphores = &gpu->queue.timeline,
                                .pValues = &ticket};
    uint64_t watch = gpu->link.adapter.info.type == WTEX_ADAPTER_CPU ? 0 : WATCH_NS;
    for (uint64_t start = wtex_now_ns(), spent = 0; spent < timeout_ns; spent = wtex_now_ns() - start) {
        uint64_t value;
        VkResult result =
            gpu->vk.vkGetSemaphoreCounterValue(gpu->device, gpu->queue.timeline, &value);
        if (result != VK_SUCCESS || value == UINT64_MAX)
            return result != VK_SUCCESS ? result : VK_ERROR_DEVICE_LOST;
        if (value < ticket && spent < watch) {
            wtex_spin_pause();
            continue;
        }
        result =
            gpu->vk.vkWaitSemaphores(gpu->device, &info, WTEX_MIN(timeout_ns - spent, SPELL_NS));
        if (result != VK_TIMEOUT)
            return result;
    }
    return VK_TIMEOUT;
}

static wtex_status read_timeline(wtex_gpu *gpu) {
    wtex_queue *queue = &gpu->queue;
    if (queue->completed == queue->submitted)
        return WTEX_OK;
    uint64_t value;
    WTEX_TRY(WTEX_VK(gpu, vkGetSemaphoreCounterValue, queue->timeline, &value));
    // Some drivers tell of a lost device by signalling the largest value.
    if (value > queue->submitted)
        return wtex_vk_check(gpu, VK_ERROR_DEVICE_LOST, "reading the timeline");
    queue->completed = WTEX_MAX(queue->completed, value);
    return WTEX_OK;
}

static void collect(wtex_gpu *gpu) {
    wtex_batch_collect(&gpu->queue);
    wtex_lifetimes_collect(gpu);
}

bool wtex_queue_done(wtex_gpu *gpu, uint64_t ticket) {
    return ticket <= gpu->queue.completed ||
           (read_timeline(gpu) == WTEX_OK && ticket <= gpu->queue.completed);
}

wtex_status wtex_queue_poll(wtex_gpu *gpu) {
    WTEX_TRY(wtex_gpu_alive(gpu));
    WTEX_TRY(read_timeline(gpu));
    collect(gpu);
    return WTEX_OK;
}

wtex_status wtex_queue_wait(wtex_gpu *gpu, uint64_t ticket, uint64_t timeout_ns) {
    wtex_queue *queue = &gpu->queue;
    if (ticket <= queue->completed || !timeout_ns) {
        WTEX_TRY(wtex_queue_poll(gpu));
        return ticket <= queue->completed ? WTEX_OK : WTEX_PENDING;
    }
    WTEX_TRY(wtex_gpu_alive(gpu));
    wtex_gpu_step_out(gpu);
    VkResult result = wait_for(gpu, ticket, timeout_ns);
    wtex_gpu_step_in(gpu);
    WTEX_TRY(wtex_vk_check(gpu, result, "vkWaitSemaphores"));
    queue->completed = WTEX_MAX(queue->completed, ticket);
    collect(gpu);
    return wtex_gpu_alive(gpu);
}

// Adds a submit of one command buffer, or of none, that signals the next ticket.
static void add_submit(wtex_queue *queue, const VkCommandBuffer *commands) {
    wtex_signal *signal = &queue->signals.at[queue->signals.count++];
    *signal = (wtex_signal){.info = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                     .signalSemaphoreValueCount = 1,
                                     .pSignalSemaphoreValues = &signal->ticket},
                            .ticket = queue->submitted + queue->signals.count};
    queue->submits.at[queue->submits.count++] =
        (VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                       .pNext = &signal->info,
                       .commandBufferCount = commands ? 1 : 0,
                       .pCommandBuffers = commands,
                       .signalSemaphoreCount = 1,
                       .pSignalSemaphores = &queue->timeline};
}

// One vkQueueSubmit, so that no other thread's work comes between the parts.
static wtex_status hand_over(wtex_gpu *gpu, const wtex_batch *batch, const wtex_raw_submit *raw) {
    wtex_queue *queue = &gpu->queue;
    size_t own = batch ? batch->buffers_used : 0;
    uint32_t others = raw ? raw->count : 0;
    queue->submits.count = queue->signals.count = 0;
    if (!WTEX_RESERVE(&gpu->heap, queue->submits, own + others + 1) ||
        !WTEX_RESERVE(&gpu->heap, queue->signals, own + 1))
        return wtex_no_memory(gpu);
    for (size_t i = 0; i < own; i++)
        add_submit(queue, &batch->buffers.at[i]);
    for (uint32_t i = 0; i < others; i++)
        queue->submits.at[queue->submits.count++] = raw->submits[i];
    // A signal waits for all that is before it on the queue, so it needs no commands.
    if (others || !own)
        add_submit(queue, NULL);

    wtex_queue_lock(gpu);
    VkResult result =
        gpu->vk.vkQueueSubmit(gpu->link.import.handles.queue, (uint32_t)queue->submits.count,
                              queue->submits.at, raw ? raw->fence : VK_NULL_HANDLE);
    wtex_queue_unlock(gpu);
    // Only out of memory does Vulkan promise that nothing was submitted.
    if (result != VK_SUCCESS && wtex_result_status(result) != WTEX_OUT_OF_MEMORY)
        result = VK_ERROR_DEVICE_LOST;
    WTEX_TRY(wtex_vk_check(gpu, result, "vkQueueSubmit"));
    gpu->stats.submits++;
    queue->submitted += queue->signals.count;
    return WTEX_OK;
}

static bool has_work(const wtex_ops *ops) {
    while (ops && !ops->list.count)
        ops = ops->next;
    return ops;
}

static wtex_status submit_work(wtex_gpu *gpu, const wtex_raw_submit *raw) {
    wtex_queue *queue = &gpu->queue;
    wtex_batch *batch;
    WTEX_TRY(wtex_batch_take(gpu, &batch));
    wtex_status status = wtex_plan_batch(gpu, &queue->writes, batch);
    if (status == WTEX_OK)
        status = hand_over(gpu, batch, raw);
    if (status != WTEX_OK) {
        wtex_plan_abandon(gpu);
        return status;
    }
    // The ticket of wtex's own last part: the application's may wait for a long time.
    uint64_t ticket = queue->signals.at[batch->buffers_used - 1].ticket;
    wtex_plan_commit(gpu, ticket);
    wtex_batch_launch(queue, ticket);
    queue->writes.list.count = queue->writes.details.count = 0;
    queue->write_bytes = 0;
    queue->epoch++;
    return WTEX_OK;
}

static wtex_status submit(wtex_gpu *gpu, const wtex_ops *ops, const wtex_raw_submit *raw) {
    wtex_queue *queue = &gpu->queue;
    queue->writes.next = ops;
    if (has_work(&queue->writes))
        WTEX_TRY(submit_work(gpu, raw));
    else if (raw || queue->signal_owed || gpu->lifetimes.unstamped.first)
        WTEX_TRY(hand_over(gpu, NULL, raw));
    queue->signal_owed = false;
    wtex_lifetimes_stamp(&gpu->lifetimes, queue->submitted);
    return WTEX_OK;
}

wtex_status wtex_queue_submit(wtex_gpu *gpu, const wtex_ops *ops, const wtex_raw_submit *raw) {
    WTEX_TRY(wtex_queue_poll(gpu));
    WTEX_TRY(submit(gpu, ops, raw));
    wtex_staging_shrink(gpu);
    return WTEX_OK;
}

wtex_status wtex_queue_settle(wtex_gpu *gpu, wtex_op *op) {
    return wtex_queue_submit(gpu, &(wtex_ops){.list = {op, 1, 1}}, NULL);
}

void wtex_queue_write(wtex_gpu *gpu, const wtex_op *op, const wtex_detail *detail, uint64_t bytes) {
    wtex_queue *queue = &gpu->queue;
    const wtex_op_traits *kind = &wtex_op_kinds[op->kind];
    wtex_ops_add(&queue->writes, op, detail);
    wtex_side_resource(&op->from, kind->from)->queued_in = queue->epoch;
    wtex_side_resource(&op->to, kind->to)->queued_in = queue->epoch;
    queue->write_bytes += bytes;
}

void wtex_queue_pace(wtex_gpu *gpu) {
    wtex_queue *queue = &gpu->queue;
    // A failure loses nothing: the writes stay batched, and the next submit reports it.
    if (queue->write_bytes >= BATCH_BYTES || queue->writes.list.count >= BATCH_OPS ||
        gpu->lifetimes.unstamped_bytes >= RETIRED_BYTES)
        (void)wtex_queue_flush(gpu);
    if (queue->in_flight > MOST_IN_FLIGHT)
        (void)wtex_queue_wait(gpu, queue->oldest->ticket, PACE_NS);
}

void wtex_queue_drain(wtex_gpu *gpu) {
    wtex_queue *queue = &gpu->queue;
    if (!queue->timeline)
        return;
    queue->signal_owed = true; // the application's own submits may use what is about to be freed
    bool signalled = false;
    for (int tries = 0; tries < 2 && !signalled && !gpu->hardware_lost; tries++)
        signalled = submit(gpu, NULL, NULL) == WTEX_OK;
    if (!signalled || wait_for(gpu, queue->submitted, WTEX_FOREVER) != VK_SUCCESS) {
        wtex_queue_lock(gpu);
        (void)gpu->vk.vkQueueWaitIdle(gpu->link.import.handles.queue);
        wtex_queue_unlock(gpu);
    }
    queue->completed = queue->submitted;
    collect(gpu);
}

void wtex_queue_close(wtex_gpu *gpu) {
    wtex_queue *queue = &gpu->queue;
    wtex_batch_free_spares(gpu);
    if (queue->timeline)
        gpu->vk.vkDestroySemaphore(gpu->device, queue->timeline, NULL);
    wtex_ops_free(&gpu->heap, &queue->writes);
    wtex_ops_free(&gpu->heap, &queue->reads);
    wtex_free(&gpu->heap, queue->submits.at);
    wtex_free(&gpu->heap, queue->signals.at);
    *queue = (wtex_queue){.submitted = queue->submitted};
}
