// Taking back what finished work has left behind.
#include "vk/queue/queue.h"

// A burst of submits may leave more pools than this, but no steady program needs them.
#define MOST_IDLE_POOLS 256U
// A queue may never be idle, so this much garbage is freed even if that has to wait for it.
#define MOST_PUT_OFF_BYTES (64 * WTEX_MIB)

void wtex_queue_put_back_pool(wtex_queue *queue, wtex_pools *pools, wtex_command_pool *pool) {
    if (pools->idle_count == MOST_IDLE_POOLS) {
        wtex_resource_discard(&queue->resources->lifetimes, &pool->resource);
        return;
    }
    pool->next = pools->idle;
    pools->idle = pool;
    pools->idle_count++;
}

static wtex_command_pool *take_idle_pool(wtex_pools *pools) {
    wtex_command_pool *pool = pools->idle;
    pools->idle = pool->next;
    pools->idle_count--;
    return pool;
}

wtex_status wtex_queue_take_pool(wtex_queue *queue, wtex_pools *pools, wtex_command_pool **pool) {
    if (!pools->idle)
        return wtex_command_pool_create(queue->context, pools->queue_family, pool);
    WTEX_TRY(wtex_command_pool_reset(queue->context, pools->idle));
    *pool = take_idle_pool(pools);
    return WTEX_OK;
}

void wtex_pools_launch(wtex_pools *pools, wtex_command_pool *pool, wtex_ticket ticket) {
    pool->next = NULL;
    pool->resource.last_use = ticket;
    *(pools->oldest ? &pools->newest->next : &pools->oldest) = pool;
    pools->newest = pool;
}

static void collect_pools(wtex_queue *queue, wtex_pools *pools) {
    while (pools->oldest && wtex_ticket_is_done(pools->oldest->resource.last_use)) {
        wtex_command_pool *pool = pools->oldest;
        pools->oldest = pool->next;
        wtex_queue_put_back_pool(queue, pools, pool);
    }
}

void wtex_queue_collect(wtex_queue *queue) {
    WTEX_ASSERT_LOCKED(queue->lock);
    collect_pools(queue, &queue->pools);
    collect_pools(queue, &queue->stream.pools);
    wtex_lifetimes_advance(&queue->resources->lifetimes);
}

wtex_status wtex_queue_poll(wtex_queue *queue) {
    WTEX_TRY(wtex_alive(queue->context));
    WTEX_TRY(wtex_timeline_read(queue->timeline));
    WTEX_TRY(wtex_timeline_read(queue->stream.timeline));
    wtex_queue_collect(queue);
    return WTEX_OK;
}

static bool sweep_would_wait(const wtex_queue *queue) {
    const wtex_lifetimes *lifetimes = &queue->resources->lifetimes;
    // VMA would hold it up for as long as the driver takes over another thread's new block.
    if (queue->sharing_calls)
        return true;
    return queue->context->profile[WTEX_VIEWS_WAIT_FOR_QUEUE] && lifetimes->garbage_has_views &&
           queue->timeline->completed < queue->timeline->promised &&
           lifetimes->garbage_bytes < MOST_PUT_OFF_BYTES;
}

void wtex_queue_sweep_unlocking(wtex_queue *queue, bool urgent) {
    wtex_lifetimes *lifetimes = &queue->resources->lifetimes;
    if (!lifetimes->garbage.first || (!urgent && sweep_would_wait(queue)))
        return;
    wtex_resource *garbage = wtex_lifetimes_take_garbage(lifetimes);
    queue->sweeping_calls++;
    wtex_unlock(queue->lock);
    wtex_garbage_free(queue->context, garbage);
    wtex_relock(queue->lock);
    queue->sweeping_calls--;
    wtex_lock_announce(queue->lock);
}

void wtex_queue_trim(wtex_queue *queue) {
    wtex_resources *resources = queue->resources;
    wtex_staging_trim(&resources->staging);
    wtex_spares_shrink(&resources->spares, 0);
    if (!queue->submitting)
        wtex_plan_trim(queue->plan);
    wtex_plan_trim(queue->frame_plan);
    wtex_pools *both[] = {&queue->pools, &queue->stream.pools};
    for (size_t i = 0; i < WTEX_LENGTH(both); i++)
        while (both[i]->idle)
            wtex_resource_discard(&resources->lifetimes, &take_idle_pool(both[i])->resource);
}
