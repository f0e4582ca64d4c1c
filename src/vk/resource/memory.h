// Creating images and buffers together with their memory. These need no lock.
//
// VMA cuts most allocations from large shared blocks, and holds a lock of its own while it gets a
// new one from the driver. A dedicated allocation stays clear of that lock, so wtex's own images
// and buffers, which a render thread may need, are all dedicated.
#ifndef WTEX_VK_RESOURCE_MEMORY_H
#define WTEX_VK_RESOURCE_MEMORY_H

#include "vk/device/context.h"

// What the application adds to an image or a buffer, from its wtex_vulkan_options.
typedef struct wtex_extras {
    VkFlags usage, flags;
    uint32_t families; // a bit for each that shares it, wtex's too; 0 if no other does
} wtex_extras;

// The sharing that those families stand for. A create info points to `families`.
typedef struct wtex_sharing {
    VkSharingMode mode;
    uint32_t count;
    uint32_t families[32];
} wtex_sharing;
void wtex_share_between(uint32_t families, wtex_sharing *sharing);

// On failure the outputs are null.
VkResult wtex_create_image(wtex_context *context, const VkImageCreateInfo *info, bool dedicated,
                           VkImage *image, VmaAllocation *memory);
VkResult wtex_create_buffer(wtex_context *context, const VkBufferCreateInfo *info,
                            const VmaAllocationCreateInfo *wanted, VkBuffer *buffer,
                            VmaAllocation *memory);

// Gives the blocks that hold nothing back to Vulkan. False if none was being kept.
bool wtex_memory_trim(wtex_context *context);

// The size of an allocation, or 0 for NULL.
uint64_t wtex_memory_bytes(const wtex_context *context, VmaAllocation memory);

// The size of the heap of the first memory type that has all of `flags`, or 0 if none has; and the
// flags of an allocation's type.
uint64_t wtex_memory_heap_bytes(const wtex_context *context, VkMemoryPropertyFlags flags);
VkMemoryPropertyFlags wtex_memory_flags(const wtex_context *context, VmaAllocation memory);

#endif
