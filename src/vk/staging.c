#include "vk/gpu.h"

// A block above the cap stays for this many submits, in case the large transfer is repeated.
#define KEEP_SUBMITS 256U

static wtex_pool *pool_of(wtex_gpu *gpu, wtex_role role) {
    return role <= WTEX_ROLE_READ ? &gpu->staging.host : &gpu->staging.device;
}

static bool is_free(const wtex_gpu *gpu, const wtex_store *block) {
    return !block->holds && block->resource.queued_in != gpu->queue.epoch &&
           block->resource.last_use <= gpu->queue.completed;
}

static void stop_cutting(wtex_staging *staging, const wtex_store *block) {
    for (int role = 0; role < WTEX_ROLE_COUNT; role++)
        if (staging->current[role] == block)
            staging->current[role] = NULL;
}

static void free_block(wtex_gpu *gpu, wtex_pool *pool, wtex_store **link) {
    wtex_store *block = *link;
    *link = block->next;
    pool->bytes -= block->size;
    stop_cutting(&gpu->staging, block);
    wtex_store_free(gpu, &block->resource);
}

// Frees free blocks last used by ticket `before` at the latest, until the pool is down to `bytes`.
static void shrink_to(wtex_gpu *gpu, wtex_pool *pool, uint64_t bytes, uint64_t before) {
    for (wtex_store **link = &pool->blocks; *link && pool->bytes > bytes;) {
        if (is_free(gpu, *link) && (*link)->resource.last_use <= before)
            free_block(gpu, pool, link);
        else
            link = &(*link)->next;
    }
}

static bool cut(wtex_gpu *gpu, wtex_store *block, uint64_t size, wtex_slice *slice) {
    if (!block)
        return false;
    if (is_free(gpu, block))
        block->used = 0; // the start is likelier to be in the cache
    // 16 suits every texel block. Slices must not share an atom, which is flushed as one.
    uint64_t alignment = size < 4 * WTEX_KIB ? 16 : 256;
    if (!block->coherent)
        alignment = WTEX_MAX(alignment, gpu->link.adapter.atom_size);
    uint64_t offset = wtex_align(block->used, alignment);
    if (offset + size > block->size)
        return false;
    block->used = offset + size;
    block->holds++;
    *slice = (wtex_slice){block, offset};
    return true;
}

static void cut_first(wtex_gpu *gpu, wtex_role role, wtex_store *block, uint64_t size,
                      wtex_slice *slice) {
    wtex_staging *staging = &gpu->staging;
    stop_cutting(staging, block);
    cut(gpu, block, size, slice);
    // Small slices would keep a large block from ever coming free.
    if (block->size == staging->block_size)
        staging->current[role] = block;
}

// Large sizes are rounded up a little, so that a block serves again for a slightly larger one.
static uint64_t block_size_for(const wtex_gpu *gpu, uint64_t size) {
    return size <= gpu->staging.block_size ? gpu->staging.block_size
                                           : wtex_align(size, 256 * WTEX_KIB);
}

static bool reuse(wtex_gpu *gpu, wtex_role role, uint64_t size, wtex_slice *slice) {
    uint64_t largest = size <= gpu->staging.block_size ? gpu->staging.block_size : size * 4;
    wtex_store *best = NULL;
    for (wtex_store *block = pool_of(gpu, role)->blocks; block; block = block->next)
        if (block->size >= size && block->size <= largest && is_free(gpu, block) &&
            (!best || block->size < best->size))
            best = block;
    if (best)
        cut_first(gpu, role, best, size, slice);
    return best;
}

typedef struct block_request {
    uint64_t bytes;
    bool on_host;
    wtex_store *block;
} block_request;

static VkResult create_block(wtex_gpu *gpu, void *argument) {
    block_request *request = argument;
    return wtex_store_create_block(gpu, request->bytes, request->on_host, &request->block);
}

static wtex_status add_block(wtex_gpu *gpu, wtex_role role, uint64_t size, bool may_unlock,
                             wtex_slice *slice) {
    const char *what = "creating staging memory";
    wtex_pool *pool = pool_of(gpu, role);
    block_request request = {block_size_for(gpu, size), pool == &gpu->staging.host, NULL};
    pool->bytes += request.bytes; // counted first, since other threads may run meanwhile
    wtex_status status = may_unlock
                             ? wtex_gpu_allocate(gpu, request.bytes, create_block, &request, what)
                             : wtex_vk_check(gpu, create_block(gpu, &request), what);
    wtex_store *block = request.block;
    if (!block) {
        pool->bytes -= request.bytes;
        return status;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    gpu->stats.peak_staging_bytes =
        WTEX_MAX(gpu->stats.peak_staging_bytes, gpu->staging.host.bytes);
    cut_first(gpu, role, block, size, slice);
    return WTEX_OK;
}

// Frees what it must to fit a new block under `limit`, and says whether it does.
static bool make_room(wtex_gpu *gpu, wtex_pool *pool, uint64_t bytes, uint64_t limit) {
    shrink_to(gpu, pool, limit > bytes ? limit - bytes : 0, UINT64_MAX);
    return pool->bytes + bytes <= limit;
}

// The block that the queue will let go of first, if any. A block that is held never counts.
static const wtex_store *next_to_come_free(const wtex_gpu *gpu, const wtex_pool *pool) {
    const wtex_store *next = NULL;
    uint64_t soonest = UINT64_MAX;
    for (const wtex_store *block = pool->blocks; block; block = block->next) {
        uint64_t due = block->resource.queued_in == gpu->queue.epoch ? gpu->queue.submitted + 1
                                                                     : block->resource.last_use;
        if (!block->holds && due > gpu->queue.completed && due < soonest) {
            soonest = due;
            next = block;
        }
    }
    return next;
}

// Whether a small slice may have a block although large transfers fill the pool: it should not wait
// for the whole of another thread's upload.
static bool owed_a_block(const wtex_gpu *gpu, const wtex_pool *pool, uint64_t bytes) {
    uint32_t count = 0;
    for (const wtex_store *block = pool->blocks; block; block = block->next)
        count += block->size == bytes && !block->holds;
    return bytes == gpu->staging.block_size && !count;
}

wtex_status wtex_staging_take(wtex_gpu *gpu, wtex_role role, uint64_t size, wtex_slice *slice) {
    wtex_pool *pool = pool_of(gpu, role);
    while (!cut(gpu, gpu->staging.current[role], size, slice)) {
        WTEX_TRY(wtex_queue_poll(gpu));
        if (reuse(gpu, role, size, slice))
            break;
        uint64_t bytes = block_size_for(gpu, size);
        // One block's worth is left for the planner, which cannot wait.
        uint64_t limit = gpu->tuning.staging_cap - gpu->staging.block_size;
        const wtex_store *next = NULL;
        if (!make_room(gpu, pool, bytes, limit) && !owed_a_block(gpu, pool, bytes))
            next = next_to_come_free(gpu, pool);
        if (!next)
            return add_block(gpu, role, size, true, slice);
        uint64_t ticket = next->resource.last_use;
        if (next->resource.queued_in == gpu->queue.epoch) {
            WTEX_TRY(wtex_queue_flush(gpu));
            ticket = gpu->queue.submitted;
        }
        WTEX_TRY(wtex_queue_wait(gpu, ticket, WTEX_FOREVER));
    }
    return WTEX_OK;
}

wtex_status wtex_staging_take_now(wtex_gpu *gpu, wtex_role role, uint64_t size, wtex_slice *slice) {
    if (cut(gpu, gpu->staging.current[role], size, slice) || reuse(gpu, role, size, slice))
        return WTEX_OK;
    make_room(gpu, pool_of(gpu, role), block_size_for(gpu, size), gpu->tuning.staging_cap);
    return add_block(gpu, role, size, false, slice);
}

typedef struct late_hold {
    wtex_resource resource;
    wtex_slice slice;
} late_hold;

static void end_hold(wtex_gpu *gpu, wtex_resource *resource) {
    wtex_staging_give_back(((late_hold *)resource)->slice);
    wtex_free(&gpu->heap, resource);
}

wtex_status wtex_staging_give_back_later(wtex_gpu *gpu, wtex_slice slice) {
    late_hold *hold = wtex_allocate(&gpu->heap, sizeof *hold);
    if (!hold)
        return wtex_no_memory(gpu);
    hold->slice = slice;
    wtex_resource_add_briefly(gpu, &hold->resource, end_hold);
    return WTEX_OK;
}

void wtex_staging_shrink(wtex_gpu *gpu) {
    if (gpu->queue.submitted <= KEEP_SUBMITS)
        return;
    uint64_t before = gpu->queue.submitted - KEEP_SUBMITS;
    shrink_to(gpu, &gpu->staging.host, gpu->tuning.staging_cap, before);
    shrink_to(gpu, &gpu->staging.device, gpu->tuning.staging_cap, before);
}

void wtex_staging_trim(wtex_gpu *gpu, bool all) {
    wtex_pool *pools[] = {&gpu->staging.host, &gpu->staging.device};
    for (size_t i = 0; i < WTEX_LENGTH(pools); i++) {
        shrink_to(gpu, pools[i], 0, UINT64_MAX);
        while (all && pools[i]->blocks)
            free_block(gpu, pools[i], &pools[i]->blocks);
    }
}
