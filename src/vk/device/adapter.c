#include "vk/device/adapter.h"

#include <string.h>

#define MOST_FAMILIES 32U

// What Vulkan says of an adapter, in the structures that it has of those that wtex reads.
typedef struct all_properties {
    VkPhysicalDeviceProperties2 core;
    VkPhysicalDeviceMaintenance3Properties allocations;
    VkPhysicalDeviceMaintenance4Properties buffers;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceFloatControlsProperties floats;
} all_properties;

static void ask_for_properties(const wtex_instance_table *vk, const wtex_adapter *adapter,
                               all_properties *all) {
    *all = (all_properties){
        .core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &all->allocations},
        .allocations = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES},
        .buffers = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES, NULL, UINT64_MAX},
        .driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES},
        .floats = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES}};
    const struct {
        uint32_t extension;
        void *structure, **next;
    } optional[] = {{WTEX_EXT_MAINTENANCE_4, &all->buffers, &all->buffers.pNext},
                    {WTEX_EXT_DRIVER_PROPERTIES, &all->driver, &all->driver.pNext},
                    {WTEX_EXT_FLOAT_CONTROLS, &all->floats, &all->floats.pNext}};
    for (size_t i = 0; i < WTEX_LENGTH(optional); i++) {
        if (!wtex_has_extension(&adapter->supported, adapter->api_version, optional[i].extension))
            continue;
        *optional[i].next = all->core.pNext;
        all->core.pNext = optional[i].structure;
    }
    vk->vkGetPhysicalDeviceProperties2(adapter->handle, &all->core);
}

static void read_properties(const wtex_instance_table *vk, wtex_adapter *adapter) {
    all_properties all;
    ask_for_properties(vk, adapter, &all);
    wtex_profile_find(&all.core.properties, all.driver.driverID, adapter->profile);
    memcpy(adapter->info.driver,
           *all.driver.driverInfo ? all.driver.driverInfo : all.driver.driverName,
           sizeof adapter->info.driver);
    adapter->can_round_to_nearest = all.floats.shaderRoundingModeRTEFloat32;

    VkPhysicalDeviceMemoryProperties memory;
    vk->vkGetPhysicalDeviceMemoryProperties(adapter->handle, &memory);
    uint64_t largest_heap = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        largest_heap = WTEX_MAX(largest_heap, memory.memoryHeaps[i].size);
    adapter->max_allocation = WTEX_MIN(all.allocations.maxMemoryAllocationSize, largest_heap);

    const VkPhysicalDeviceLimits *limits = &all.core.properties.limits;
    adapter->atom_size = limits->nonCoherentAtomSize;
    // Vulkan promises only 128.
    adapter->workgroup_size =
        WTEX_MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]) < 256
            ? 128
            : 256;
    // Any 2D texture may be a cube or an attachment.
    uint32_t side = WTEX_MIN(limits->maxImageDimension2D, limits->maxImageDimensionCube);
    uint32_t attachment = WTEX_MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    side = WTEX_MIN(side, attachment);
    uint64_t largest_buffer =
        WTEX_MIN(adapter->profile[WTEX_LARGEST_BUFFER], all.buffers.maxBufferSize);
    adapter->info.limits = (wtex_limits){
        WTEX_MIN(limits->maxImageDimension1D, WTEX_MAX_SIDE), WTEX_MIN(side, WTEX_MAX_SIDE),
        WTEX_MIN(limits->maxImageDimension3D, WTEX_MAX_SIDE),
        WTEX_MIN(limits->maxImageArrayLayers, WTEX_MAX_LAYERS),
        WTEX_MIN(all.allocations.maxMemoryAllocationSize, largest_buffer) & ~(uint64_t)3};
}

VkQueueFamilyProperties wtex_adapter_family(const wtex_instance_table *vk, VkPhysicalDevice handle,
                                            uint32_t family) {
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t count = 0;
    // Asked for apart, since SwiftShader does not correct a count that is too large.
    vk->vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, NULL);
    count = WTEX_MIN(count, MOST_FAMILIES);
    vk->vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families);
    return family < count ? families[family] : (VkQueueFamilyProperties){0};
}

bool wtex_adapter_family_fits(const wtex_instance_table *vk, VkPhysicalDevice handle,
                              uint32_t family) {
    const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    return (wtex_adapter_family(vk, handle, family).queueFlags & both) == both;
}

// A family that only copies is the GPU's DMA engine. Those for video can copy too, but are not.
static void choose_families(const wtex_instance_table *vk, wtex_adapter *adapter) {
    const VkQueueFlags ignored = VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
    for (uint32_t family = 0; family < adapter->family_count; family++) {
        VkQueueFamilyProperties properties = wtex_adapter_family(vk, adapter->handle, family);
        if ((properties.queueFlags & ~ignored) == VK_QUEUE_TRANSFER_BIT)
            adapter->transfer_family = WTEX_MIN(adapter->transfer_family, family);
        else if (wtex_adapter_family_fits(vk, adapter->handle, family))
            adapter->queue_family = WTEX_MIN(adapter->queue_family, family);
    }
}

wtex_status wtex_adapter_describe(const wtex_instance_table *vk, const wtex_allocator *allocator,
                                  VkPhysicalDevice handle, wtex_adapter *adapter) {
    VkPhysicalDeviceProperties properties;
    vk->vkGetPhysicalDeviceProperties(handle, &properties);
    *adapter = (wtex_adapter){.handle = handle,
                              .info = {.vendor_id = properties.vendorID,
                                       .device_id = properties.deviceID,
                                       .type = (wtex_adapter_type)properties.deviceType},
                              .api_version = properties.apiVersion,
                              .queue_family = UINT32_MAX,
                              .transfer_family = UINT32_MAX};
    memcpy(adapter->info.name, properties.deviceName, sizeof adapter->info.name);
    if (properties.apiVersion < VK_API_VERSION_1_1 || !vk->vkGetPhysicalDeviceProperties2)
        return WTEX_OK;

    VkResult result =
        wtex_supported_abilities(vk, allocator, handle, adapter->api_version, &adapter->supported);
    if (result < 0)
        return wtex_fault(wtex_result_status(result), "listing the extensions of %s gave %s",
                          adapter->info.name, wtex_result_name(result));
    read_properties(vk, adapter);
    result = wtex_probe_formats(vk, adapter);
    if (result < 0)
        return wtex_fault(wtex_result_status(result), "asking for the formats of %s gave %s",
                          adapter->info.name, wtex_result_name(result));
    vk->vkGetPhysicalDeviceQueueFamilyProperties(handle, &adapter->family_count, NULL);
    choose_families(vk, adapter);
    return WTEX_OK;
}

const char *wtex_adapter_lacks(const wtex_adapter *adapter) {
    if (adapter->api_version < VK_API_VERSION_1_1)
        return "Vulkan 1.1";
    if (!adapter->supported.timeline)
        return "timeline semaphores";
    if (adapter->queue_family == UINT32_MAX)
        return "a queue with graphics and compute";
    return NULL;
}
