#include "vk/resource/memory.h"

uint64_t wtex_memory_heap_bytes(const wtex_context *context, VkMemoryPropertyFlags flags) {
    const VkPhysicalDeviceMemoryProperties *memory;
    vmaGetMemoryProperties(context->vma, &memory);
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
        if ((memory->memoryTypes[i].propertyFlags & flags) == flags)
            return memory->memoryHeaps[memory->memoryTypes[i].heapIndex].size;
    return 0;
}

VkMemoryPropertyFlags wtex_memory_flags(const wtex_context *context, VmaAllocation memory) {
    VkMemoryPropertyFlags flags;
    vmaGetAllocationMemoryProperties(context->vma, memory, &flags);
    return flags;
}

uint64_t wtex_memory_bytes(const wtex_context *context, VmaAllocation memory) {
    VmaAllocationInfo info = {0};
    if (memory)
        vmaGetAllocationInfo(context->vma, memory, &info);
    return info.size;
}

void wtex_share_between(uint32_t families, wtex_sharing *sharing) {
    sharing->mode = families ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE;
    sharing->count = 0;
    for (uint32_t family = 0; families; family++, families >>= 1)
        if (families & 1)
            sharing->families[sharing->count++] = family;
}

// Rounds a small size up to its alignment, and says whether that changed it. The gap after each
// such allocation could never be used, and VMA would search them all for every later one.
static bool close_gap(VkMemoryRequirements *needs) {
    if (needs->size >= 64 * WTEX_KIB || needs->size % needs->alignment == 0)
        return false;
    needs->size = wtex_align(needs->size, needs->alignment);
    return true;
}

// VMA frees an empty block as soon as anything is freed in another. Textures that come and go at
// the edge of a block would then cost a new one, and a millisecond or more, each time. So when a
// block is begun, one byte is taken in the emptiest, as an anchor that keeps VMA from freeing it.
static void move_anchor(wtex_context *context, VmaAllocation memory) {
    VmaAllocationInfo info;
    vmaGetAllocationInfo(context->vma, memory, &info);
    const VmaAllocationCreateInfo emptiest = {VMA_ALLOCATION_CREATE_NEVER_ALLOCATE_BIT |
                                              VMA_ALLOCATION_CREATE_STRATEGY_MIN_TIME_BIT};
    VmaAllocation anchor;
    if (!info.offset &&
        vmaAllocateMemory(context->vma, &(VkMemoryRequirements){1, 1, 1U << info.memoryType},
                          &emptiest, &anchor, NULL) == VK_SUCCESS)
        vmaFreeMemory(context->vma, atomic_exchange(&context->anchors[info.memoryType], anchor));
}

bool wtex_memory_trim(wtex_context *context) {
    bool anchored = false;
    for (size_t type = 0; type < WTEX_LENGTH(context->anchors); type++) {
        VmaAllocation anchor = atomic_exchange(&context->anchors[type], NULL);
        anchored |= anchor != NULL;
        vmaFreeMemory(context->vma, anchor);
    }
    wtex_vma_free_empty_blocks(context->vma);
    return anchored;
}

// Memory for `image`, or else for `buffer`.
// NOLINTBEGIN(clang-analyzer-nullability.*): a handle that was just created is not null
static VkResult try_allocate(const wtex_context *context, VkImage image, VkBuffer buffer,
                             const VmaAllocationCreateInfo *wanted, VmaAllocation *memory) {
    VkMemoryRequirements needs;
    if (image)
        context->vk.vkGetImageMemoryRequirements(context->device, image, &needs);
    else
        context->vk.vkGetBufferMemoryRequirements(context->device, buffer, &needs);
    if (needs.size > context->adapter.max_allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (close_gap(&needs))
        return vmaAllocateMemory(context->vma, &needs, wanted, memory, NULL);
    return image ? vmaAllocateMemoryForImage(context->vma, image, wanted, memory, NULL)
                 : vmaAllocateMemoryForBuffer(context->vma, buffer, wanted, memory, NULL);
}

static VkResult allocate(wtex_context *context, VkImage image, VkBuffer buffer,
                         const VmaAllocationCreateInfo *wanted, VmaAllocation *memory) {
    VkResult result = try_allocate(context, image, buffer, wanted, memory);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && wtex_memory_trim(context))
        result = try_allocate(context, image, buffer, wanted, memory);
    if (result == VK_SUCCESS && !(wanted->flags & VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT))
        move_anchor(context, *memory);
    return result;
}

VkResult wtex_create_image(wtex_context *context, const VkImageCreateInfo *info, bool dedicated,
                           VkImage *image, VmaAllocation *memory) {
    VmaAllocationCreateInfo wanted = {.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    // A driver may commit lazy memory an allocation at a time, so none is cut from a larger block.
    bool lazy = (info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) &&
                wtex_memory_heap_bytes(context, VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT);
    if (lazy)
        wanted.preferredFlags |= VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
    if (dedicated || lazy ||
        (context->profile[WTEX_2D_IMAGES_APART] && info->imageType == VK_IMAGE_TYPE_2D))
        wanted.flags = VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT;
    *memory = NULL;
    VkResult result = context->vk.vkCreateImage(context->device, info, NULL, image);
    if (result == VK_SUCCESS) {
        result = allocate(context, *image, VK_NULL_HANDLE, &wanted, memory);
        if (result == VK_SUCCESS)
            result = vmaBindImageMemory(context->vma, *memory, *image);
        if (result == VK_SUCCESS)
            return result;
        vmaDestroyImage(context->vma, *image, *memory);
    }
    *image = VK_NULL_HANDLE;
    *memory = NULL;
    return result;
}

VkResult wtex_create_buffer(wtex_context *context, const VkBufferCreateInfo *info,
                            const VmaAllocationCreateInfo *wanted, VkBuffer *buffer,
                            VmaAllocation *memory) {
    *memory = NULL;
    VkResult result = context->vk.vkCreateBuffer(context->device, info, NULL, buffer);
    if (result == VK_SUCCESS) {
        result = allocate(context, VK_NULL_HANDLE, *buffer, wanted, memory);
        if (result == VK_SUCCESS)
            result = vmaBindBufferMemory(context->vma, *memory, *buffer);
        if (result == VK_SUCCESS)
            return result;
        vmaDestroyBuffer(context->vma, *buffer, *memory);
    }
    *buffer = VK_NULL_HANDLE;
    *memory = NULL;
    return result;
}
// NOLINTEND(clang-analyzer-nullability.*)
