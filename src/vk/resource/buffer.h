// VkBuffers: the application's, and the blocks that transfers pass through.
#ifndef WTEX_VK_RESOURCE_BUFFER_H
#define WTEX_VK_RESOURCE_BUFFER_H

#include "vk/resource/lifetime.h"
#include "vk/resource/memory.h"

// The place of a small buffer in an arena (arena.h). All zero for one with memory of its own.
typedef struct wtex_slot {
    struct wtex_arena *arena;
    struct wtex_vk_buffer *whole; // the arena's own buffer
    uint64_t offset, size;
    VmaVirtualAllocation handle;
} wtex_slot;

// A VkBuffer, with what wtex tracks of it.
typedef struct wtex_vk_buffer {
    wtex_resource resource;
    VkBuffer handle;
    VmaAllocation memory;
    uint64_t size;
    uint8_t *mapped; // NULL unless the host is meant to see it
    uint8_t *window; // through which the host may fill scratch, though never read it; or NULL
    wtex_slot slot;
    VkBufferUsageFlags lent_usage; // what the application may do with it; 0 for wtex's own
    bool coherent;
    bool storable;      // it has storage usage
    bool is_block;      // of staging or scratch: see staging.h
    bool uninitialized; // it must be zeroed before anything reads it
    bool host_owned;    // the application has mapped it, so no work may join the queue
    bool unflushed;     // the host has written to it, and no flush has succeeded since
} wtex_vk_buffer;

// A new buffer of the application's.
typedef struct wtex_buffer_order {
    uint64_t size;
    wtex_buffer_usage usage;
    bool mapped; // at creation
    wtex_extras extras;
    wtex_slot slot;         // where it should lie, if anywhere
    wtex_vk_buffer *buffer; // NULL until it is allocated
} wtex_buffer_order;

// What the host does with a buffer, which decides its kind of memory.
typedef enum wtex_host_use {
    WTEX_HOST_NEVER,
    WTEX_HOST_MAY_READ,
    WTEX_HOST_WRITES_OFTEN,   // a little at a time
    WTEX_HOST_WRITES_DIRECTLY // into the device's memory
} wtex_host_use;

// Allocate such an order, or give the zeroed wtex_vk_buffer of a block or an arena its memory.
// These need no lock.
VkResult wtex_vk_buffer_allocate(wtex_context *context, void *order);
VkResult wtex_vk_buffer_allocate_block(wtex_context *context, wtex_vk_buffer *buffer, uint64_t size,
                                       wtex_host_use use);
VkResult wtex_vk_buffer_allocate_for_all_uses(wtex_context *context, wtex_vk_buffer *buffer,
                                              uint64_t size);
wtex_destructor wtex_vk_buffer_free;

// Whether this device has memory for WTEX_HOST_WRITES_DIRECTLY.
bool wtex_has_direct_memory(const wtex_context *context);

// Zeroes a buffer that the host can see. Needs no lock.
VkResult wtex_vk_buffer_zero(const wtex_context *context, const wtex_vk_buffer *buffer);

// Make the host's writes visible to the device, and the device's to the host. These need no lock.
static inline wtex_status wtex_vk_buffer_flush(wtex_context *context, const wtex_vk_buffer *buffer,
                                               uint64_t offset, uint64_t size) {
    if (buffer->coherent)
        return WTEX_OK;
    return wtex_vk_check(context, vmaFlushAllocation(context->vma, buffer->memory, offset, size),
                         "vkFlushMappedMemoryRanges");
}

wtex_status wtex_vk_buffer_invalidate(wtex_context *context, const wtex_vk_buffer *buffer,
                                      uint64_t offset, uint64_t size);

#endif
