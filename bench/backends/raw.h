// Plain 2D images and staging in raw Vulkan, as an application would make them.
#ifndef BENCH_RAW_H
#define BENCH_RAW_H

#include "backends/vulkan.h"

// The handle of one of the raw backend's textures.
typedef struct raw_image {
    VkImage image;
    VkDeviceMemory memory;
    bench_vk_target target;
} raw_image;

// A host-visible buffer, large enough for any point, and its mapping.
extern VkBuffer raw_staging;
extern uint8_t *raw_mapping;

// The image that a description asks for, with no usage but its own.
VkImageCreateInfo raw_describe(const wtex_texture_desc *desc);

// Creates a texture that has more usage than its description, and rests in `layout`.
void raw_create(bench_texture *texture, VkImageUsageFlags more_usage, VkImageLayout layout);

// A barrier for `count` mips from `mip`, between any writes before it and any access after it.
VkImageMemoryBarrier raw_transition(VkImage image, uint32_t mip, uint32_t count,
                                    VkImageLayout before, VkImageLayout after);

// Records such barriers.
void raw_barrier(VkCommandBuffer commands, uint32_t count, const VkImageMemoryBarrier *barriers);

// Makes the copies before it visible to the host.
void raw_host_barrier(VkCommandBuffer commands);

// Loads host image copy for the three calls below. False if the device lacks it.
bool raw_host_load(void);

// Puts a new image in the GENERAL layout, and copies a region to or from such an image. The
// region's buffer offset counts from `data`.
void raw_host_initialise(VkImage image);
void raw_host_write(VkImage image, const VkBufferImageCopy *where, const uint8_t *data);
void raw_host_read(VkImage image, const VkBufferImageCopy *where, void *data);

// One colour mip of one layer.
#define RAW_MIP(mip) ((VkImageSubresourceLayers){VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1})

#endif
