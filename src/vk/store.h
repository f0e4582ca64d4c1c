// VkBuffers: the application's, and the blocks that transfers pass through.
#ifndef WTEX_VK_STORE_H
#define WTEX_VK_STORE_H

#include "vk/resource.h"

// The VkBuffer behind a buffer or a block of staging.
typedef struct wtex_store {
    wtex_resource resource;
    VkBuffer handle;
    VmaAllocation memory;
    uint64_t size;
    uint8_t *mapped; // NULL unless the host is meant to see it
    bool coherent;
    bool blank; // still to be zeroed
    // For a block:
    bool block;
    uint32_t holds; // slices that are in use outside the queue's knowledge
    uint64_t used;
    struct wtex_store *next;
} wtex_store;

// Creates a buffer that is blank. May let go of the lock.
wtex_status wtex_store_create(wtex_gpu *gpu, uint64_t size, wtex_buffer_usage usage,
                              const char *label, wtex_store **store);

// Creates a block of staging or, without `on_host`, of scratch. It is not tracked as a resource.
// Touches nothing that the lock guards.
VkResult wtex_store_create_block(wtex_gpu *gpu, uint64_t size, bool on_host, wtex_store **store);
void wtex_store_free(wtex_gpu *gpu, wtex_resource *resource);

// Make the host's writes visible to the device, and the device's to the host.
wtex_status wtex_store_flush(wtex_gpu *gpu, wtex_store *store, uint64_t offset, uint64_t size);
wtex_status wtex_store_invalidate(wtex_gpu *gpu, wtex_store *store, uint64_t offset, uint64_t size);

// Zeroes a new buffer that the host can see.
wtex_status wtex_store_zero_on_host(wtex_gpu *gpu, wtex_store *store);

// Starts to map a buffer. Once `*ticket` is done, invalidate the range and use it.
wtex_status wtex_store_start_map(wtex_gpu *gpu, wtex_store *store, uint64_t *ticket);

#endif
