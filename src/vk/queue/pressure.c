// Back-pressure: the only waits for the GPU that the application did not ask for. They keep memory
// bounded when the CPU outruns the device, and each has a limit, because the queue may be held up
// by a semaphore that the waiting thread itself has yet to signal.
#include "vk/queue/queue.h"

// A queue that finishes nothing for this long counts as stalled.
#define PATIENCE_NS 500000000U
// Staging may then double, to this at least, and again each time until the queue moves.
#define LEAST_STALLED_BYTES (128 * WTEX_MIB)
// A write behind a frame takes as long as that frame, so a loader needs more in flight to keep its
// pace. The default cap stretches to this. One that the application chose does not.
#define STRETCHED_CAP (256 * WTEX_MIB)
// How long an allocation that ran out of memory waits for work to give some back.
#define RECLAIM_NS 1000000000U

static uint64_t staged_bytes(const wtex_staging *staging) {
    return staging->small.bytes + staging->large.bytes + staging->reserved.bytes +
           staging->scratch.bytes;
}

bool wtex_queue_is_behind_anothers_frame(const wtex_queue *queue) {
    const wtex_frame_mark *frame = &queue->frames[queue->frames[0].thread == wtex_thread_number()];
    return frame->value > queue->timeline->completed;
}

static uint64_t stalled_bytes(const wtex_queue *queue) {
    const wtex_ticket *at = &queue->stalled_at;
    return at->timeline && at->value == at->timeline->completed ? queue->stalled_bytes : 0;
}

static uint64_t allowed_bytes(wtex_queue *queue, wtex_role role) {
    wtex_staging *staging = &queue->resources->staging;
    uint64_t bytes = wtex_staging_share(staging, role);
    if (staging->default_cap && wtex_queue_is_behind_anothers_frame(queue))
        bytes = STRETCHED_CAP;
    return WTEX_MAX(bytes, stalled_bytes(queue));
}

// The block to wait for before the role's pool may have `bytes`, if any.
static const wtex_staging_block *block_to_wait_for(wtex_queue *queue, wtex_role role,
                                                   uint64_t bytes, const wtex_backlog *backlog) {
    wtex_staging *staging = &queue->resources->staging;
    if (!backlog || bytes <= allowed_bytes(queue, role))
        return NULL;
    // A thread that floods the queue with small writes is a loader too. Any other passes the cap.
    if (role == WTEX_ROLE_SMALL_WRITE && wtex_staging_own_backlog(staging) < staging->cap / 2)
        return NULL;
    return wtex_staging_next_free(staging, role, backlog);
}

static wtex_status await_block_unlocking(wtex_queue *queue, const wtex_resource *block,
                                         uint64_t until_ns) {
    if (wtex_resource_is_batched(block))
        return wtex_queue_flush_unlocking(queue);
    const wtex_ticket ticket =
        wtex_ticket_is_done(block->last_use) ? block->streamed : block->last_use;
    const uint64_t now = wtex_now_ns(), left = until_ns > now ? until_ns - now : 0;
    if (left < PATIENCE_NS)
        return wtex_queue_wait_unlocking(queue, ticket, left);
    const wtex_ticket before = {ticket.timeline, ticket.timeline->completed};
    // Read before the wait, so that threads which wait together double it only once.
    const uint64_t allowed = stalled_bytes(queue);
    wtex_status status = wtex_queue_wait_unlocking(queue, ticket, PATIENCE_NS);
    if (status != WTEX_PENDING)
        return status;
    WTEX_TRY(wtex_queue_poll(queue));
    if (ticket.timeline->completed != before.value)
        return WTEX_OK;
    uint64_t first = WTEX_MAX(2 * queue->resources->staging.cap, LEAST_STALLED_BYTES);
    queue->stalled_bytes = WTEX_MAX(first, 2 * allowed);
    queue->stalled_at = before;
    return WTEX_OK;
}

// After an allocation gave `result`: waits for the work that holds memory, if that could help.
// WTEX_AGAIN if it did, and otherwise the allocation's `status`.
static wtex_status await_memory_unlocking(wtex_queue *queue, VkResult result, wtex_status status) {
    const wtex_resources *resources = queue->resources;
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY ||
        !(resources->lifetimes.unsubmitted.first || resources->lifetimes.unfinished.first ||
          resources->lifetimes.streaming.first || staged_bytes(&resources->staging)))
        return status;
    status = wtex_queue_wait_idle_unlocking(queue, RECLAIM_NS);
    return status == WTEX_OK || status == WTEX_PENDING ? WTEX_AGAIN : status;
}

wtex_status wtex_queue_stage_unlocking(wtex_queue *queue, wtex_role role, uint64_t size,
                                       const wtex_backlog *backlog, wtex_slice *slice) {
    WTEX_ASSERT_LOCKED(queue->lock);
    wtex_staging *staging = &queue->resources->staging;
    bool may_await_memory =
        backlog && backlog->until_ns == WTEX_FOREVER && role != WTEX_ROLE_SMALL_WRITE;
    while (!wtex_staging_cut_current(staging, role, size, slice)) {
        wtex_staging_note_full(staging, role);
        WTEX_TRY(wtex_queue_poll(queue));
        // The cap holds for free blocks too. Else what once passed it would stay in use for ever.
        const wtex_staging_block *block =
            block_to_wait_for(queue, role, wtex_staging_in_flight(staging, role, size), backlog);
        if (!block && wtex_staging_cut_elsewhere(staging, role, size, slice))
            break;
        if (!block)
            block = block_to_wait_for(queue, role, wtex_staging_make_room(staging, role, size),
                                      backlog);
        if (block) {
            WTEX_TRY(await_block_unlocking(queue, &block->buffer.resource, backlog->until_ns));
            continue;
        }
        VkResult result;
        wtex_status status = wtex_queue_add_block_unlocking(queue, role, size, &result);
        if (status != WTEX_OK && may_await_memory) {
            may_await_memory = false;
            status = await_memory_unlocking(queue, result, status);
        }
        if (status != WTEX_AGAIN)
            WTEX_TRY(status);
    }
    return WTEX_OK;
}

wtex_status wtex_queue_allocate_patiently_unlocking(wtex_queue *queue,
                                                    wtex_allocation *allocation) {
    wtex_status status = wtex_queue_allocate_unlocking(queue, allocation);
    status = await_memory_unlocking(queue, allocation->result, status);
    return status == WTEX_AGAIN ? wtex_queue_allocate_unlocking(queue, allocation) : status;
}
