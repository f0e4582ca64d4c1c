#include "vk/device/adapter.h"

#include <stdio.h>
#include <string.h>

// Host image copy comes first; before Vulkan 1.3 it needs the other two.
static const char *const host_copy_extensions[] = {VK_EXT_HOST_IMAGE_COPY_EXTENSION_NAME,
                                                   VK_KHR_COPY_COMMANDS_2_EXTENSION_NAME,
                                                   VK_KHR_FORMAT_FEATURE_FLAGS_2_EXTENSION_NAME};

static VkResult find_host_copy(const wtex_instance_table *vk, const wtex_allocator *allocator,
                               VkPhysicalDevice handle, bool *found) {
    uint32_t count = 0;
    VkResult result = vk->vkEnumerateDeviceExtensionProperties(handle, NULL, &count, NULL);
    if (result < 0 || !count)
        return result;
    VkExtensionProperties *extensions = wtex_allocate(allocator, count * sizeof *extensions);
    if (!extensions)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = vk->vkEnumerateDeviceExtensionProperties(handle, NULL, &count, extensions);
    size_t matches = 0;
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        for (size_t k = 0; k < WTEX_LENGTH(host_copy_extensions); k++)
            matches += !strcmp(extensions[i].extensionName, host_copy_extensions[k]);
    *found = matches == WTEX_LENGTH(host_copy_extensions);
    wtex_free(allocator, extensions);
    return result;
}

// A validation layer from before host image copy hands the driver its own wrapped handles in those
// calls, which crashes.
static bool has_old_layer(const wtex_instance_table *vk, VkPhysicalDevice handle) {
    VkLayerProperties layers[16];
    uint32_t count = WTEX_LENGTH(layers);
    if (!vk->vkEnumerateDeviceLayerProperties)
        return false;
    if (vk->vkEnumerateDeviceLayerProperties(handle, &count, layers) < 0)
        return true; // there may be one, and the queue gives the same bytes
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(layers[i].layerName, "VK_LAYER_KHRONOS_validation") &&
            layers[i].specVersion < VK_MAKE_API_VERSION(0, 1, 3, 258))
            return true;
    return false;
}

static wtex_abilities supported_abilities(const wtex_instance_table *vk, VkPhysicalDevice handle,
                                          bool has_host_copy) {
    VkPhysicalDeviceHostImageCopyFeaturesEXT host_copy = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT};
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
        .pNext = has_host_copy ? &host_copy : NULL};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &timeline};
    vk->vkGetPhysicalDeviceFeatures2(handle, &all);
    return (wtex_abilities){.features = all.features,
                            .timeline = timeline.timelineSemaphore,
                            .host_copy = host_copy.hostImageCopy};
}

static void read_limits(const wtex_instance_table *vk, wtex_adapter *adapter) {
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, .pNext = &driver};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &sizes};
    vk->vkGetPhysicalDeviceProperties2(adapter->handle, &all);
    memcpy(adapter->info.driver, *driver.driverInfo ? driver.driverInfo : driver.driverName,
           sizeof adapter->info.driver);

    VkPhysicalDeviceMemoryProperties memory;
    vk->vkGetPhysicalDeviceMemoryProperties(adapter->handle, &memory);
    uint64_t largest_heap = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        largest_heap = WTEX_MAX(largest_heap, memory.memoryHeaps[i].size);
    adapter->max_allocation = WTEX_MIN(sizes.maxMemoryAllocationSize, largest_heap);

    const VkPhysicalDeviceLimits *limits = &all.properties.limits;
    adapter->atom_size = limits->nonCoherentAtomSize;
    // Any 2D texture may be a cube or an attachment.
    uint32_t side = WTEX_MIN(limits->maxImageDimension2D, limits->maxImageDimensionCube);
    uint32_t attachment = WTEX_MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    side = WTEX_MIN(side, attachment);
    uint64_t largest_buffer = adapter->profile[WTEX_LARGEST_BUFFER];
    adapter->info.limits = (wtex_limits){
        WTEX_MIN(limits->maxImageDimension1D, WTEX_MAX_SIDE), WTEX_MIN(side, WTEX_MAX_SIDE),
        WTEX_MIN(limits->maxImageDimension3D, WTEX_MAX_SIDE),
        WTEX_MIN(limits->maxImageArrayLayers, WTEX_MAX_LAYERS),
        WTEX_MIN(sizes.maxMemoryAllocationSize, largest_buffer) & ~(uint64_t)3};
}

bool wtex_adapter_family_fits(const wtex_instance_table *vk, VkPhysicalDevice handle,
                              uint32_t family) {
    const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[32];
    uint32_t count = 0;
    // Asked for apart, since SwiftShader does not correct a count that is too large.
    vk->vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, NULL);
    count = WTEX_MIN(count, (uint32_t)WTEX_LENGTH(families));
    vk->vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families);
    return family < count && (families[family].queueFlags & both) == both;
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
                              .queue_family = UINT32_MAX};
    wtex_profile_find(&properties, adapter->profile);
    memcpy(adapter->info.name, properties.deviceName, sizeof adapter->info.name);
    if (properties.apiVersion < VK_API_VERSION_1_2 || !vk->vkGetPhysicalDeviceProperties2)
        return WTEX_OK;

    bool has_host_copy = false;
    VkResult result = find_host_copy(vk, allocator, handle, &has_host_copy);
    if (result < 0)
        return wtex_fault(wtex_result_status(result), "listing the extensions of %s gave %s",
                          adapter->info.name, wtex_result_name(result));
    adapter->supported =
        supported_abilities(vk, handle, has_host_copy && !has_old_layer(vk, handle));
    read_limits(vk, adapter);
    result = wtex_probe_formats(vk, adapter);
    if (result < 0)
        return wtex_fault(wtex_result_status(result), "asking for the formats of %s gave %s",
                          adapter->info.name, wtex_result_name(result));
    for (uint32_t family = 0; family < 32 && adapter->queue_family == UINT32_MAX; family++)
        if (wtex_adapter_family_fits(vk, handle, family))
            adapter->queue_family = family;
    return WTEX_OK;
}

const char *wtex_adapter_lacks(const wtex_adapter *adapter) {
    if (adapter->api_version < VK_API_VERSION_1_2)
        return "Vulkan 1.2";
    if (!adapter->supported.timeline)
        return "timeline semaphores";
    if (adapter->queue_family == UINT32_MAX)
        return "a queue with graphics and compute";
    return NULL;
}

void wtex_adapter_wishes(const wtex_adapter *adapter, wtex_vulkan_wishes *wishes) {
    const VkPhysicalDeviceFeatures *has = &adapter->supported.features;
    *wishes = (wtex_vulkan_wishes){
        .features = {.imageCubeArray = has->imageCubeArray,
                     .textureCompressionBC = has->textureCompressionBC,
                     .textureCompressionETC2 = has->textureCompressionETC2,
                     .textureCompressionASTC_LDR = has->textureCompressionASTC_LDR,
                     .shaderStorageImageWriteWithoutFormat =
                         has->shaderStorageImageWriteWithoutFormat}};
    if (!adapter->supported.host_copy)
        return;
    for (size_t i = 0; i < WTEX_LENGTH(host_copy_extensions); i++)
        wishes->extensions[wishes->extension_count++] = host_copy_extensions[i];
    const VkPhysicalDeviceHostImageCopyFeaturesEXT host_copy = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT,
        .hostImageCopy = VK_TRUE};
    _Static_assert(sizeof host_copy <= sizeof wishes->storage, "the storage holds the chain");
    wishes->next = memcpy(wishes->storage, &host_copy, sizeof host_copy);
}

wtex_abilities wtex_enabled_abilities(const VkDeviceCreateInfo *created) {
    wtex_abilities on = {0};
    if (created->pEnabledFeatures)
        on.features = *created->pEnabledFeatures;
    for (uint32_t i = 0; i < created->enabledExtensionCount; i++)
        on.host_copy_extension |=
            !strcmp(created->ppEnabledExtensionNames[i], host_copy_extensions[0]);
    for (const VkBaseInStructure *next = created->pNext; next; next = next->pNext) {
        const void *any = next;
        switch (next->sType) {
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2:
            on.features = ((const VkPhysicalDeviceFeatures2 *)any)->features;
            break;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
            on.timeline = ((const VkPhysicalDeviceVulkan12Features *)any)->timelineSemaphore;
            break;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES:
            on.timeline =
                ((const VkPhysicalDeviceTimelineSemaphoreFeatures *)any)->timelineSemaphore;
            break;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT:
            on.host_copy = ((const VkPhysicalDeviceHostImageCopyFeaturesEXT *)any)->hostImageCopy;
            break;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES:
            on.synchronization_2 =
                ((const VkPhysicalDeviceVulkan13Features *)any)->synchronization2;
            break;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES:
            on.synchronization_2 =
                ((const VkPhysicalDeviceSynchronization2Features *)any)->synchronization2;
            break;
#ifdef VK_VERSION_1_4
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES:
            on.host_copy = ((const VkPhysicalDeviceVulkan14Features *)any)->hostImageCopy;
            break;
#endif
        default:
            break;
        }
    }
    return on;
}
