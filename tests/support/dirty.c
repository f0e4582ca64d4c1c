// Dirties new device memory, which drivers often hand out zeroed: a missing clear must show.
#include "internal.h"

#include <string.h>

// Four of these are a float of 0.19, which is also a valid depth.
#define DIRT 0x3E

uint32_t harness_spare_family(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info) {
    VkQueueFamilyProperties families[HARNESS_FAMILIES];
    const uint32_t count = harness_families(adapter, families);
    for (uint32_t family = 0; family < count; family++) {
        bool spare = families[family].queueFlags & (VK_QUEUE_TRANSFER_BIT | VK_QUEUE_COMPUTE_BIT);
        for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
            spare = spare && info->pQueueCreateInfos[i].queueFamilyIndex != family;
        if (spare)
            return family;
    }
    return VK_QUEUE_FAMILY_IGNORED;
}

static bool fill_buffer(VkDevice device, uint32_t family, VkCommandPool pool, VkBuffer buffer) {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    const VkCommandBufferAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    if (vkAllocateCommandBuffers(device, &allocate, &commands) != VK_SUCCESS ||
        vkBeginCommandBuffer(commands, &begin) != VK_SUCCESS)
        return false;
    vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, DIRT * 0x01010101U);
    VkQueue queue = VK_NULL_HANDLE;
    vkGetDeviceQueue(device, family, 0, &queue);
    return vkEndCommandBuffer(commands) == VK_SUCCESS &&
           vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE) == VK_SUCCESS &&
           vkQueueWaitIdle(queue) == VK_SUCCESS;
}

// A queue of its own keeps this from ordering, or waiting for, the work under test.
static void dirty_on_queue(VkDevice device, uint32_t family, VkDeviceMemory memory,
                           const VkMemoryAllocateInfo *info) {
    const VkBufferCreateInfo buffer_info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                            .size = info->allocationSize,
                                            .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    const VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                               .queueFamilyIndex = family};
    VkBuffer buffer = VK_NULL_HANDLE;
    VkCommandPool pool = VK_NULL_HANDLE;
    if (vkCreateBuffer(device, &buffer_info, NULL, &buffer) != VK_SUCCESS)
        return;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    if (needs.size <= info->allocationSize && (needs.memoryTypeBits >> info->memoryTypeIndex & 1) &&
        (vkBindBufferMemory(device, buffer, memory, 0) != VK_SUCCESS ||
         vkCreateCommandPool(device, &pool_info, NULL, &pool) != VK_SUCCESS ||
         !fill_buffer(device, family, pool, buffer)))
        harness_report("The harness failed to dirty new memory");
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyBuffer(device, buffer, NULL);
}

void harness_dirty(VkDevice device, uint32_t spare_family, VkDeviceMemory memory,
                   const VkMemoryAllocateInfo *info, VkMemoryPropertyFlags flags) {
    void *data = NULL;
    if ((flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) &&
        vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &data) == VK_SUCCESS) {
        memset(data, DIRT, (size_t)info->allocationSize);
        vkUnmapMemory(device, memory);
    } else if (spare_family != VK_QUEUE_FAMILY_IGNORED && !info->pNext) {
        dirty_on_queue(device, spare_family, memory, info);
    }
}
