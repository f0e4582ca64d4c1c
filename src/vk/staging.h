// Reused blocks of memory that transfers pass through: staging on the host, scratch on the device.
#ifndef WTEX_VK_STAGING_H
#define WTEX_VK_STAGING_H

#include "vk/store.h"

// What a slice is for. A block serves one role at a time, so that the device never reads and
// writes one block without a barrier between.
typedef enum wtex_role {
    WTEX_ROLE_UPLOAD,
    WTEX_ROLE_READ,
    WTEX_ROLE_LANDING, // on the device: where the bands of an upload gather
    WTEX_ROLE_DETOUR,  // on the device: between two commands of one operation
    WTEX_ROLE_COUNT
} wtex_role;

typedef struct wtex_slice {
    wtex_store *store;
    uint64_t offset;
} wtex_slice;

typedef struct wtex_pool {
    wtex_store *blocks;
    uint64_t bytes;
} wtex_pool;

typedef struct wtex_staging {
    wtex_pool host, device;
    wtex_store *current[WTEX_ROLE_COUNT]; // the blocks that slices are being cut from
    uint64_t block_size;
} wtex_staging;

// Cuts a slice and holds it. At the cap it submits and waits for a block, letting go of the lock;
// it passes the cap only if no block can come free.
wtex_status wtex_staging_take(wtex_gpu *gpu, wtex_role role, uint64_t size, wtex_slice *slice);

// The same without submitting, waiting or letting go of the lock, so it may pass the cap.
wtex_status wtex_staging_take_now(wtex_gpu *gpu, wtex_role role, uint64_t size, wtex_slice *slice);

// Ends the hold. The queue keeps the slice for as long as batched or submitted work uses it.
static inline void wtex_staging_give_back(wtex_slice slice) {
    slice.store->holds--;
}

// Ends the hold once the frames that are open now, and all work submitted by then, have finished.
// On failure the slice is still held.
wtex_status wtex_staging_give_back_later(wtex_gpu *gpu, wtex_slice slice);

static inline uint8_t *wtex_slice_bytes(wtex_slice slice) {
    return slice.store->mapped + slice.offset;
}

// Frees the free blocks that keep a pool above its cap and were not used lately.
void wtex_staging_shrink(wtex_gpu *gpu);

// Frees every free block, or with `all`, every block.
void wtex_staging_trim(wtex_gpu *gpu, bool all);

#endif
