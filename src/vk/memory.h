// Creating images and buffers together with their memory. These touch nothing that the lock guards.
#ifndef WTEX_VK_MEMORY_H
#define WTEX_VK_MEMORY_H

#include "vk/resource.h"

// On failure the outputs are null.
VkResult wtex_create_image(wtex_gpu *gpu, const VkImageCreateInfo *info, VkImage *image,
                           VmaAllocation *memory);
VkResult wtex_create_buffer(wtex_gpu *gpu, const VkBufferCreateInfo *info,
                            const VmaAllocationCreateInfo *wanted, VkBuffer *buffer,
                            VmaAllocation *memory);

#endif
