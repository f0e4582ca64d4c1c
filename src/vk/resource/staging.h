// Reused blocks of memory that transfers pass through: staging on the host, scratch on the device.
// A transfer cuts a slice from a block, and holds it while the CPU uses it. The block is free again
// once nothing holds it and the queue is done with it. This file only keeps the books: where it has
// no block to cut from, src/vk/queue decides whether to wait for one or to allocate one.
#ifndef WTEX_VK_RESOURCE_STAGING_H
#define WTEX_VK_RESOURCE_STAGING_H

#include "vk/resource/buffer.h"

// Memory that is only kept for reuse is freed once it has gone unused for this many tickets.
#define WTEX_KEEP_TICKETS 256U

// What a slice is for. A block serves one role at a time, so that the device never reads and
// writes one block without a barrier between.
typedef enum wtex_role {
    WTEX_ROLE_SMALL_WRITE, // from a pool of its own, which large transfers cannot use up
    WTEX_ROLE_UPLOAD,
    WTEX_ROLE_RESERVED,  // a whole block that the application fills, and that no other role gets
    WTEX_ROLE_READ,      // large, or given back before its call returns
    WTEX_ROLE_OPEN_READ, // small, and held for as long as the application likes
    WTEX_ROLE_LANDING,   // on the device: where the bands of an upload gather, or a direct write
    WTEX_ROLE_DETOUR,    // on the device: between two commands of one operation
    WTEX_ROLE_COUNT
} wtex_role;

typedef struct wtex_staging_block {
    wtex_vk_buffer buffer;
    struct wtex_staging_block *next;
    wtex_role role;
    uint32_t holds;
    // Slices are cut one after another, up to here. A reserved block is all zero from here on.
    uint64_t used;
    uint64_t filled_by; // the number of the first thread that found no room in it, or 0
    // Open reads are cut from these instead. Each is given back alone, so one that stays open
    // does not keep the rest of its block from being used.
    VmaVirtualBlock gaps;
} wtex_staging_block;

// Whether the device writes the block in its present role, and the host may use it afterwards.
static inline bool wtex_staging_block_reaches_host(const wtex_staging_block *block) {
    return block->role == WTEX_ROLE_READ || block->role == WTEX_ROLE_OPEN_READ ||
           (block->role == WTEX_ROLE_DETOUR && block->buffer.window);
}

typedef struct wtex_slice {
    wtex_staging_block *block;
    uint64_t offset;
    VmaVirtualAllocation gap; // if it came from `gaps`
} wtex_slice;

typedef struct wtex_block_pool {
    wtex_staging_block *blocks; // oldest first
    uint64_t block_bytes;       // a larger slice gets a block of its own
    uint64_t bytes;
    uint64_t ordered_bytes; // of blocks that calls are allocating now
} wtex_block_pool;

typedef struct wtex_staging {
    wtex_context *context;
    wtex_lifetimes *lifetimes;
    wtex_block_pool small, large, reserved, scratch;
    wtex_staging_block *current[WTEX_ROLE_COUNT]; // the blocks that slices are being cut from
    uint64_t cap; // for the first two pools together, and again for each of the others
    bool default_cap;
    bool direct; // scratch blocks of the usual size get a window, while there is such memory
    uint64_t small_bytes;     // the largest write that counts as small
    uint64_t least_alignment; // of a slice; 16 suits every texel block
    bool closed;
} wtex_staging;

void wtex_staging_init(wtex_staging *staging, wtex_lifetimes *lifetimes, uint64_t cap);

static inline bool wtex_staging_block_is_free(const wtex_staging_block *block) {
    return !block->holds && wtex_resource_was_idle(&block->buffer.resource);
}

static inline uint64_t wtex_slice_alignment(const wtex_staging *staging,
                                            const wtex_staging_block *block, uint64_t size) {
    // Slices must not share an atom, which is flushed as one.
    uint64_t alignment = size < 4 * WTEX_KIB ? staging->least_alignment : 256;
    return block->buffer.coherent ? alignment
                                  : WTEX_MAX(alignment, staging->context->adapter.atom_size);
}

// Cuts from where the last slice of a block ended.
static inline bool wtex_staging_cut_next(const wtex_staging *staging, wtex_staging_block *block,
                                         uint64_t size, wtex_slice *slice) {
    if (wtex_staging_block_is_free(block))
        block->used = 0; // the start is likelier to be in the cache
    uint64_t offset = wtex_align(block->used, wtex_slice_alignment(staging, block, size));
    if (offset + size > block->buffer.size)
        return false;
    block->used = offset + size;
    block->holds++;
    *slice = (wtex_slice){block, offset};
    return true;
}

// These cut a slice and hold it, or return false: from the role's current block, from any other,
// and from either.
static inline bool wtex_staging_cut_current(wtex_staging *staging, wtex_role role, uint64_t size,
                                            wtex_slice *slice) {
    wtex_staging_block *block = staging->current[role];
    return block && wtex_staging_cut_next(staging, block, size, slice);
}

bool wtex_staging_cut_elsewhere(wtex_staging *staging, wtex_role role, uint64_t size,
                                wtex_slice *slice);

static inline bool wtex_staging_cut(wtex_staging *staging, wtex_role role, uint64_t size,
                                    wtex_slice *slice) {
    return wtex_staging_cut_current(staging, role, size, slice) ||
           wtex_staging_cut_elsewhere(staging, role, size, slice);
}

// Ends the hold. The block stays busy for as long as batched or submitted work uses it.
static inline void wtex_slice_give_back(wtex_slice slice) {
    if (slice.gap)
        vmaVirtualFree(slice.block->gaps, slice.gap);
    slice.block->holds--;
}

static inline uint8_t *wtex_slice_bytes(wtex_slice slice) {
    return slice.block->buffer.mapped + slice.offset;
}

static inline wtex_status wtex_slice_flush(wtex_context *context, wtex_slice slice, uint64_t size) {
    return wtex_vk_buffer_flush(context, &slice.block->buffer, slice.offset, size);
}

// Whether the transfer queue can zero a reserved block that has been used, which spares the CPU.
// It zeroes a small one sooner itself, and has it in its cache for the caller's filling.
static inline bool wtex_staging_can_scrub(const wtex_staging *staging,
                                          const wtex_staging_block *block) {
    return block->buffer.size > 2 * WTEX_MIB && block->buffer.coherent &&
           wtex_has_second_queue(staging->context);
}

// A free block of that kind that would serve a reservation of `size`, or NULL.
wtex_staging_block *wtex_staging_block_to_scrub(const wtex_staging *staging, uint64_t size);

// ---- When there is no room

// The work that a transfer may wait for: what existed when it began, and its own bands.
typedef struct wtex_backlog {
    uint64_t batch;    // the last, on the main queue
    uint64_t band;     // the last ticket of the transfer queue
    uint64_t until_ns; // by wtex_now_ns; after that it gives up, with WTEX_PENDING
} wtex_backlog;

// What the cap leaves for the role's pool.
uint64_t wtex_staging_share(wtex_staging *staging, wtex_role role);

// The bytes of that pool which only wait for the queue, counting a block for a slice of `size`.
uint64_t wtex_staging_in_flight(wtex_staging *staging, wtex_role role, uint64_t size);

// Discards free blocks until a new one for that slice would fit in the share, if it can. Returns
// the size that the pool would have with it.
uint64_t wtex_staging_make_room(wtex_staging *staging, wtex_role role, uint64_t size);

// The role's busy block that will come free first, of those that only the backlog uses.
// NULL if there is none. A block that is held never counts, since its holder may be the caller.
const wtex_staging_block *wtex_staging_next_free(wtex_staging *staging, wtex_role role,
                                                 const wtex_backlog *backlog);

// Notes that the role's current block has no room for the calling thread's slice.
void wtex_staging_note_full(wtex_staging *staging, wtex_role role);

// The bytes of small writes' blocks that the calling thread filled and that are still busy.
uint64_t wtex_staging_own_backlog(const wtex_staging *staging);

// A new block on its way. It is ordered and received with the lock, and allocated without.
typedef struct wtex_staging_block_order {
    wtex_role role;
    uint64_t bytes;
    bool direct;
    bool has_gaps;             // it could come to serve open reads
    wtex_staging_block *block; // NULL until it is allocated
} wtex_staging_block_order;

wtex_staging_block_order wtex_staging_order(wtex_staging *staging, wtex_role role, uint64_t size);
VkResult wtex_staging_block_allocate(wtex_context *context, void *order);
void wtex_staging_receive(wtex_staging *staging, const wtex_staging_block_order *order);

// ---- Giving memory back

// Discards the free blocks that are above the cap and were not used lately.
void wtex_staging_shrink(wtex_staging *staging);

// Discards every free block, and every block.
void wtex_staging_trim(wtex_staging *staging);
void wtex_staging_close(wtex_staging *staging);

#endif
