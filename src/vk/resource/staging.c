#include "vk/resource/staging.h"

#define DEFAULT_CAP (64 * WTEX_MIB)
// The default for reservations: a 4K image that is being filled, one that is being copied, and one
// that is being zeroed again.
#define RESERVED_CAP (128 * WTEX_MIB)
#define LEAST_CAP (256 * WTEX_KIB)
#define LARGEST_BLOCK (4 * WTEX_MIB)
#define LARGEST_SMALL_WRITE (256 * WTEX_KIB)
// Large transfers leave this many blocks of the cap to small writes: one to fill, one in flight.
#define SMALL_BLOCKS 2U

void wtex_staging_init(wtex_staging *staging, wtex_lifetimes *lifetimes, uint64_t cap) {
    bool default_cap = !cap;
    cap = cap ? WTEX_MAX(cap, LEAST_CAP) : DEFAULT_CAP;
    uint64_t small_block = WTEX_MIN(cap / 8 & ~(4 * WTEX_KIB - 1), LARGEST_BLOCK);
    uint64_t large_block = WTEX_MIN(SMALL_BLOCKS * small_block, LARGEST_BLOCK);
    *staging = (wtex_staging){.context = lifetimes->timeline->context,
                              .lifetimes = lifetimes,
                              .small.block_bytes = small_block,
                              .large.block_bytes = large_block,
                              .scratch.block_bytes = large_block,
                              .cap = cap,
                              .default_cap = default_cap,
                              .small_bytes = WTEX_MIN(small_block / 4, LARGEST_SMALL_WRITE)};
    staging->direct =
        staging->context->profile[WTEX_DIRECT_WRITES] && wtex_has_direct_memory(staging->context);
    staging->least_alignment = WTEX_MAX(staging->context->profile[WTEX_COPY_ALIGNMENT], 16);
}

static bool is_on_host(wtex_role role) {
    return role != WTEX_ROLE_LANDING && role != WTEX_ROLE_DETOUR;
}

static wtex_block_pool *pool_of(wtex_staging *staging, wtex_role role) {
    if (role == WTEX_ROLE_SMALL_WRITE)
        return &staging->small;
    if (role == WTEX_ROLE_RESERVED)
        return &staging->reserved;
    return is_on_host(role) ? &staging->large : &staging->scratch;
}

static uint64_t less(uint64_t from, uint64_t bytes) {
    return from > bytes ? from - bytes : 0;
}

// What the cap leaves for one pool.
static uint64_t share_of(const wtex_staging *staging, const wtex_block_pool *pool) {
    uint64_t kept = SMALL_BLOCKS * staging->small.block_bytes;
    if (pool == &staging->small)
        return WTEX_MAX(less(staging->cap, staging->large.bytes), kept);
    if (pool == &staging->reserved)
        return staging->default_cap ? RESERVED_CAP : staging->cap;
    // One block of scratch is left for the planner, which cannot wait.
    return staging->cap - (pool == &staging->large ? kept : pool->block_bytes);
}

static void stop_cutting(wtex_staging *staging, const wtex_staging_block *block) {
    if (staging->current[block->role] == block)
        staging->current[block->role] = NULL;
}

// ---- Cutting slices

static bool cut_gap(const wtex_staging *staging, wtex_staging_block *block, uint64_t size,
                    wtex_slice *slice) {
    uint64_t alignment = wtex_slice_alignment(staging, block, size);
    VmaVirtualAllocationCreateInfo wanted = {wtex_align(size, alignment), alignment};
    *slice = (wtex_slice){block};
    if (vmaVirtualAllocate(block->gaps, &wanted, &slice->gap, &slice->offset) != VK_SUCCESS)
        return false;
    block->holds++;
    return true;
}

// The oldest block comes first, so that reads which stay open gather in as few as possible.
static bool cut_any_gap(const wtex_staging *staging, uint64_t size, wtex_slice *slice) {
    for (wtex_staging_block *block = staging->large.blocks; block; block = block->next)
        if (block->role == WTEX_ROLE_OPEN_READ && block->gaps &&
            cut_gap(staging, block, size, slice))
            return true;
    return false;
}

// Whether a block holds `size`, and is not many times too large.
static bool suits(const wtex_block_pool *pool, const wtex_staging_block *block, uint64_t size) {
    uint64_t largest =
        size <= pool->block_bytes ? pool->block_bytes : wtex_align(size * 4, 256 * WTEX_KIB);
    return block->buffer.size >= size && block->buffer.size <= largest;
}

static wtex_staging_block *smallest_free(const wtex_block_pool *pool, uint64_t size) {
    wtex_staging_block *best = NULL;
    for (wtex_staging_block *block = pool->blocks; block; block = block->next)
        if (suits(pool, block, size) && (!best || block->buffer.size < best->buffer.size) &&
            wtex_staging_block_is_free(block))
            best = block;
    return best;
}

// A block that is already zero is best. While the transfer queue could zero the only one that
// suits, a second is worth making: from then on the two take turns, and the CPU zeroes neither.
static bool cut_reserved(const wtex_staging *staging, uint64_t size, wtex_slice *slice) {
    const wtex_block_pool *pool = &staging->reserved;
    wtex_staging_block *best = NULL;
    uint32_t suitable = 0;
    for (wtex_staging_block *block = pool->blocks; block; block = block->next) {
        if (!suits(pool, block, size))
            continue;
        suitable++;
        if ((!best || block->used < best->used) && wtex_staging_block_is_free(block))
            best = block;
    }
    bool served = best && best->role == WTEX_ROLE_RESERVED; // unlike one that was just made
    if (!best || (suitable == 1 && served && best->used && wtex_staging_can_scrub(staging, best) &&
                  pool->bytes + best->buffer.size <= share_of(staging, pool)))
        return false;
    best->role = WTEX_ROLE_RESERVED;
    best->holds++;
    wtex_timeline *timeline = staging->lifetimes->timeline; // it may only ever meet the other one
    best->buffer.resource.last_use = (wtex_ticket){timeline, timeline->completed};
    *slice = (wtex_slice){best};
    return true;
}

wtex_staging_block *wtex_staging_block_to_scrub(const wtex_staging *staging, uint64_t size) {
    wtex_staging_block *block = staging->reserved.blocks;
    while (block && !(block->used && suits(&staging->reserved, block, size) &&
                      wtex_staging_block_is_free(block) && wtex_staging_can_scrub(staging, block)))
        block = block->next;
    return block;
}

bool wtex_staging_cut_elsewhere(wtex_staging *staging, wtex_role role, uint64_t size,
                                wtex_slice *slice) {
    if (role == WTEX_ROLE_RESERVED)
        return cut_reserved(staging, size, slice);
    if (role == WTEX_ROLE_OPEN_READ && cut_any_gap(staging, size, slice))
        return true;
    const wtex_block_pool *pool = pool_of(staging, role);
    wtex_staging_block *block = smallest_free(pool, size);
    if (!block)
        return false;
    stop_cutting(staging, block);
    block->role = role;
    block->filled_by = 0;
    // A larger block takes no second slice, since small ones would keep it from ever coming free.
    if (block->buffer.size == pool->block_bytes) {
        if (role == WTEX_ROLE_OPEN_READ)
            return cut_gap(staging, block, size, slice);
        staging->current[role] = block;
    }
    return wtex_staging_cut_next(staging, block, size, slice);
}

// ---- Giving memory back

static void publish_sizes(const wtex_staging *staging) {
    wtex_counters *counters = &staging->context->counters;
    uint64_t bytes = staging->small.bytes + staging->large.bytes + staging->reserved.bytes;
    uint64_t peak = counters->peak_staging_bytes;
    wtex_counter_set(&counters->peak_staging_bytes, WTEX_MAX(peak, bytes));
    wtex_counter_set(&counters->staging_bytes, bytes);
    wtex_counter_set(&counters->scratch_bytes, staging->scratch.bytes);
}

static void discard(wtex_staging *staging, wtex_block_pool *pool, wtex_staging_block **at) {
    wtex_staging_block *block = *at;
    *at = block->next;
    pool->bytes -= block->buffer.size;
    stop_cutting(staging, block);
    wtex_resource_discard(staging->lifetimes, &block->buffer.resource);
    publish_sizes(staging);
}

// Discards free blocks that no ticket after `last_ticket` used, until the pool is down to `bytes`.
static void shrink_to(wtex_staging *staging, wtex_block_pool *pool, uint64_t bytes,
                      uint64_t last_ticket) {
    for (wtex_staging_block **at = &pool->blocks; *at && pool->bytes > bytes;) {
        if (wtex_staging_block_is_free(*at) && (*at)->buffer.resource.last_use.value <= last_ticket)
            discard(staging, pool, at);
        else
            at = &(*at)->next;
    }
}

void wtex_staging_shrink(wtex_staging *staging) {
    uint64_t now = staging->lifetimes->timeline->completed;
    if (now <= WTEX_KEEP_TICKETS)
        return;
    shrink_to(staging, &staging->large, staging->cap, now - WTEX_KEEP_TICKETS);
    shrink_to(staging, &staging->small, share_of(staging, &staging->small),
              now - WTEX_KEEP_TICKETS);
    shrink_to(staging, &staging->reserved, 0, now - WTEX_KEEP_TICKETS);
    shrink_to(staging, &staging->scratch, staging->cap, now - WTEX_KEEP_TICKETS);
}

void wtex_staging_trim(wtex_staging *staging) {
    wtex_block_pool *pools[] = {&staging->small, &staging->large, &staging->reserved,
                                &staging->scratch};
    for (size_t i = 0; i < WTEX_LENGTH(pools); i++) {
        shrink_to(staging, pools[i], 0, UINT64_MAX);
        while (staging->closed && pools[i]->blocks)
            discard(staging, pools[i], &pools[i]->blocks);
    }
}

void wtex_staging_close(wtex_staging *staging) {
    staging->closed = true;
    wtex_staging_trim(staging);
}

// ---- When there is no room

// Large sizes are rounded up a little, so that a block serves again for a slightly larger one.
static uint64_t block_bytes_for(const wtex_block_pool *pool, uint64_t size) {
    return size <= pool->block_bytes ? pool->block_bytes : wtex_align(size, 256 * WTEX_KIB);
}

uint64_t wtex_staging_share(wtex_staging *staging, wtex_role role) {
    return share_of(staging, pool_of(staging, role));
}

uint64_t wtex_staging_in_flight(wtex_staging *staging, wtex_role role, uint64_t size) {
    const wtex_block_pool *pool = pool_of(staging, role);
    uint64_t bytes = block_bytes_for(pool, size);
    for (const wtex_staging_block *block = pool->blocks; block; block = block->next)
        if (!block->holds && !wtex_staging_block_is_free(block))
            bytes += block->buffer.size;
    return bytes;
}

uint64_t wtex_staging_make_room(wtex_staging *staging, wtex_role role, uint64_t size) {
    wtex_block_pool *pool = pool_of(staging, role);
    wtex_block_pool *small = &staging->small, *large = &staging->large;
    uint64_t more = pool->ordered_bytes + block_bytes_for(pool, size);
    if (pool == small)
        shrink_to(staging, large, less(staging->cap, small->bytes + more), UINT64_MAX);
    shrink_to(staging, pool, less(share_of(staging, pool), more), UINT64_MAX);
    if (pool == large)
        shrink_to(staging, small,
                  WTEX_MAX(less(staging->cap, large->bytes + more),
                           SMALL_BLOCKS * staging->small.block_bytes),
                  UINT64_MAX);
    return pool->bytes + more;
}

static uint64_t unfinished_batch(const wtex_resource *block) {
    return wtex_resource_is_batched(block) || !wtex_ticket_is_done(block->last_use) ? block->batch
                                                                                    : 0;
}

// A band is done sooner than a batch, which may be behind frames.
static bool frees_sooner(const wtex_resource *a, const wtex_resource *b) {
    return unfinished_batch(a) != unfinished_batch(b) ? unfinished_batch(a) < unfinished_batch(b)
                                                      : a->streamed.value < b->streamed.value;
}

const wtex_staging_block *wtex_staging_next_free(wtex_staging *staging, wtex_role role,
                                                 const wtex_backlog *backlog) {
    const wtex_staging_block *next = NULL;
    for (const wtex_staging_block *block = pool_of(staging, role)->blocks; block;
         block = block->next) {
        const wtex_resource *resource = &block->buffer.resource;
        if (!block->holds && !wtex_staging_block_is_free(block) &&
            resource->batch <= backlog->batch && resource->streamed.value <= backlog->band &&
            (!next || frees_sooner(resource, &next->buffer.resource)))
            next = block;
    }
    return next;
}

void wtex_staging_note_full(wtex_staging *staging, wtex_role role) {
    wtex_staging_block *block = staging->current[role];
    if (block && !block->filled_by)
        block->filled_by = wtex_thread_number();
}

// Threads share each block, but the more bytes a thread writes, the more often it is the first to
// find one full. So this tells who fills the pool, at no cost to each write.
uint64_t wtex_staging_own_backlog(const wtex_staging *staging) {
    uint64_t me = wtex_thread_number(), bytes = 0;
    for (const wtex_staging_block *block = staging->small.blocks; block; block = block->next)
        if (block->filled_by == me && !wtex_staging_block_is_free(block))
            bytes += block->buffer.size;
    return bytes;
}

wtex_staging_block_order wtex_staging_order(wtex_staging *staging, wtex_role role, uint64_t size) {
    wtex_block_pool *pool = pool_of(staging, role);
    uint64_t bytes = block_bytes_for(pool, size);
    pool->ordered_bytes += bytes;
    bool has_gaps = pool == &staging->large && bytes == pool->block_bytes;
    bool direct = pool == &staging->scratch && bytes == pool->block_bytes && staging->direct;
    return (wtex_staging_block_order){role, bytes, direct, has_gaps};
}

static void free_block(wtex_context *context, wtex_resource *resource) {
    VmaVirtualBlock gaps = ((wtex_staging_block *)resource)->gaps;
    if (gaps) {
        vmaClearVirtualBlock(gaps); // a destroyed device takes its open reads with it
        vmaDestroyVirtualBlock(gaps);
    }
    wtex_vk_buffer_free(context, resource);
}

VkResult wtex_staging_block_allocate(wtex_context *context, void *order) {
    wtex_staging_block_order *wanted = order;
    wtex_staging_block *block = wtex_allocate(&context->allocator, sizeof *block);
    if (!block)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    wtex_host_use use = is_on_host(wanted->role) ? WTEX_HOST_MAY_READ : WTEX_HOST_NEVER;
    if (wanted->role == WTEX_ROLE_SMALL_WRITE)
        use = WTEX_HOST_WRITES_OFTEN;
    VkResult result = wtex_vk_buffer_allocate_block(
        context, &block->buffer, wanted->bytes, wanted->direct ? WTEX_HOST_WRITES_DIRECTLY : use);
    // A driver may run out of room to map the device's memory before it runs out of that.
    if (wanted->direct &&
        (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_MEMORY_MAP_FAILED))
        result = wtex_vk_buffer_allocate_block(context, &block->buffer, wanted->bytes, use);
    if (result == VK_SUCCESS && wanted->has_gaps)
        result = vmaCreateVirtualBlock(&(VmaVirtualBlockCreateInfo){wanted->bytes}, &block->gaps);
    block->buffer.resource.free = free_block;
    block->used = wanted->bytes; // new memory may hold anything
    if (result == VK_SUCCESS)
        wanted->block = block;
    else
        free_block(context, &block->buffer.resource);
    return result;
}

void wtex_staging_receive(wtex_staging *staging, const wtex_staging_block_order *order) {
    wtex_block_pool *pool = pool_of(staging, order->role);
    pool->ordered_bytes -= order->bytes;
    if (!order->block)
        return;
    wtex_staging_block **end = &pool->blocks;
    while (*end)
        end = &(*end)->next;
    *end = order->block;
    // It counts as used just now, so that it is not shrunk away before it has served.
    wtex_timeline *timeline = staging->lifetimes->timeline;
    order->block->buffer.resource.last_use = (wtex_ticket){timeline, timeline->completed};
    pool->bytes += order->bytes;
    publish_sizes(staging);
}
