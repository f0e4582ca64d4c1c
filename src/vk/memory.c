#include "vk/memory.h"
#include "vk/gpu.h"

// Rounds a small size up to its alignment, and says whether that changed it. The gap after each
// such allocation could never be used, and VMA would search them all for every later one.
static bool close_gap(VkMemoryRequirements *needs) {
    if (needs->size >= 64 * WTEX_KIB || needs->size % needs->alignment == 0)
        return false;
    needs->size = wtex_align(needs->size, needs->alignment);
    return true;
}

// Memory for `image`, or else for `buffer`.
// NOLINTBEGIN(clang-analyzer-nullability.*): a handle that was just created is not null
static VkResult allocate(wtex_gpu *gpu, VkImage image, VkBuffer buffer,
                         const VmaAllocationCreateInfo *wanted, VmaAllocation *memory) {
    VkMemoryRequirements needs;
    if (image)
        gpu->vk.vkGetImageMemoryRequirements(gpu->device, image, &needs);
    else
        gpu->vk.vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
    if (needs.size > gpu->link.adapter.max_allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (close_gap(&needs))
        return vmaAllocateMemory(gpu->vma, &needs, wanted, memory, NULL);
    return image ? vmaAllocateMemoryForImage(gpu->vma, image, wanted, memory, NULL)
                 : vmaAllocateMemoryForBuffer(gpu->vma, buffer, wanted, memory, NULL);
}

VkResult wtex_create_image(wtex_gpu *gpu, const VkImageCreateInfo *info, VkImage *image,
                           VmaAllocation *memory) {
    VmaAllocationCreateInfo wanted = {.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT)
        wanted.preferredFlags |= VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
    *memory = NULL;
    VkResult result = gpu->vk.vkCreateImage(gpu->device, info, NULL, image);
    if (result == VK_SUCCESS) {
        result = allocate(gpu, *image, VK_NULL_HANDLE, &wanted, memory);
        if (result == VK_SUCCESS)
            result = vmaBindImageMemory(gpu->vma, *memory, *image);
        if (result == VK_SUCCESS)
            return result;
        vmaDestroyImage(gpu->vma, *image, *memory);
    }
    *image = VK_NULL_HANDLE;
    *memory = NULL;
    return result;
}

VkResult wtex_create_buffer(wtex_gpu *gpu, const VkBufferCreateInfo *info,
                            const VmaAllocationCreateInfo *wanted, VkBuffer *buffer,
                            VmaAllocation *memory) {
    *memory = NULL;
    VkResult result = gpu->vk.vkCreateBuffer(gpu->device, info, NULL, buffer);
    if (result == VK_SUCCESS) {
        result = allocate(gpu, VK_NULL_HANDLE, *buffer, wanted, memory);
        if (result == VK_SUCCESS)
            result = vmaBindBufferMemory(gpu->vma, *memory, *buffer);
        if (result == VK_SUCCESS)
            return result;
        vmaDestroyBuffer(gpu->vma, *buffer, *memory);
    }
    *buffer = VK_NULL_HANDLE;
    *memory = NULL;
    return result;
}
// NOLINTEND(clang-analyzer-nullability.*)
