// A host with its own VMA. It keeps VMA's defaults, so its classes are laid out unlike those in
// wtex, as another version's would be: neither copy could run on the other's objects.
#define VMA_IMPLEMENTATION
#define VMA_VULKAN_VERSION 1002000
#include <vk_mem_alloc.h>

#include "host.h"

PFN_vkGetInstanceProcAddr host_entry_point() {
    return vkGetInstanceProcAddr;
}

bool host_run(const wtex_vulkan_handles *handles) {
    VmaAllocatorCreateInfo info = {};
    info.instance = handles->instance;
    info.physicalDevice = handles->physical_device;
    info.device = handles->device;
    info.vulkanApiVersion = VK_API_VERSION_1_2;
    VmaAllocator allocator = nullptr;
    if (vmaCreateAllocator(&info, &allocator) != VK_SUCCESS)
        return false;

    VkBufferCreateInfo buffer_info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
    buffer_info.size = 4096;
    buffer_info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    VmaAllocationCreateInfo allocation_info = {};
    VkBuffer buffer = VK_NULL_HANDLE;
    VmaAllocation allocation = nullptr;
    bool ok = vmaCreateBuffer(allocator, &buffer_info, &allocation_info, &buffer, &allocation,
                              nullptr) == VK_SUCCESS &&
              use_wtex(handles);

    VmaTotalStatistics statistics;
    vmaCalculateStatistics(allocator, &statistics);
    vmaDestroyBuffer(allocator, buffer, allocation);
    vmaDestroyAllocator(allocator);
    return ok && statistics.total.statistics.allocationCount == 1;
}
