#include "vk/device/abilities.h"
#include "base/base.h"

#include <string.h>

#define SUBSET_FEATURES ((VkStructureType)1000163000)

static const struct {
    uint32_t bit;
    const char *name;
} known[] = {{WTEX_EXT_TIMELINE, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME},
             {WTEX_EXT_FORMAT_LIST, VK_KHR_IMAGE_FORMAT_LIST_EXTENSION_NAME},
             {WTEX_EXT_FLOAT_CONTROLS, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME},
             {WTEX_EXT_DRIVER_PROPERTIES, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME},
             {WTEX_EXT_MAINTENANCE_4, VK_KHR_MAINTENANCE_4_EXTENSION_NAME},
             {WTEX_EXT_HOST_COPY, VK_EXT_HOST_IMAGE_COPY_EXTENSION_NAME},
             {WTEX_EXT_COPY_COMMANDS_2, VK_KHR_COPY_COMMANDS_2_EXTENSION_NAME},
             {WTEX_EXT_FORMAT_FLAGS_2, VK_KHR_FORMAT_FEATURE_FLAGS_2_EXTENSION_NAME},
             {WTEX_EXT_DEPTH_LAYOUTS, VK_KHR_SEPARATE_DEPTH_STENCIL_LAYOUTS_EXTENSION_NAME},
             {WTEX_EXT_SUBSET, "VK_KHR_portability_subset"}};

static const wtex_subset whole_of_vulkan = {
    .reinterpretation = VK_TRUE, .swizzle = VK_TRUE, .slice_views = VK_TRUE};

static uint32_t extension_bit(const char *name) {
    for (size_t i = 0; i < WTEX_LENGTH(known); i++)
        if (!strcmp(name, known[i].name))
            return known[i].bit;
    return 0;
}

uint32_t wtex_extension_names(uint32_t extensions, const char **names) {
    uint32_t count = 0;
    for (size_t i = 0; i < WTEX_LENGTH(known); i++)
        if (known[i].bit & extensions)
            names[count++] = known[i].name;
    return count;
}

bool wtex_has_extension(const wtex_abilities *abilities, uint32_t version, uint32_t extension) {
    uint32_t all = abilities->extensions;
    if (version >= VK_API_VERSION_1_2)
        all |= WTEX_EXT_TIMELINE | WTEX_EXT_FORMAT_LIST | WTEX_EXT_FLOAT_CONTROLS |
               WTEX_EXT_DRIVER_PROPERTIES | WTEX_EXT_DEPTH_LAYOUTS;
    if (version >= VK_API_VERSION_1_3)
        all |= WTEX_EXT_MAINTENANCE_4;
    return all & extension;
}

static VkResult list_extensions(const wtex_instance_table *vk, const wtex_allocator *allocator,
                                VkPhysicalDevice handle, uint32_t *found) {
    uint32_t count = 0;
    VkResult result = vk->vkEnumerateDeviceExtensionProperties(handle, NULL, &count, NULL);
    if (result < 0 || !count)
        return result;
    VkExtensionProperties *extensions = wtex_allocate(allocator, count * sizeof *extensions);
    if (!extensions)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    result = vk->vkEnumerateDeviceExtensionProperties(handle, NULL, &count, extensions);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        *found |= extension_bit(extensions[i].extensionName);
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

VkResult wtex_supported_abilities(const wtex_instance_table *vk, const wtex_allocator *allocator,
                                  VkPhysicalDevice handle, uint32_t version,
                                  wtex_abilities *supported) {
    *supported = (wtex_abilities){.subset = whole_of_vulkan};
    VkResult result = list_extensions(vk, allocator, handle, &supported->extensions);
    if (result < 0)
        return result;
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES};
    VkPhysicalDeviceHostImageCopyFeaturesEXT host_copy = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT};
    if (wtex_has_extension(supported, version, WTEX_EXT_TIMELINE))
        all.pNext = &timeline;
    // Below Vulkan 1.2 the wishes have no room for its three extensions.
    if (version >= VK_API_VERSION_1_2 &&
        (supported->extensions & WTEX_HOST_COPY_EXTENSIONS) == WTEX_HOST_COPY_EXTENSIONS &&
        !has_old_layer(vk, handle))
        timeline.pNext = &host_copy;
    if (supported->extensions & WTEX_EXT_SUBSET) {
        supported->subset = (wtex_subset){SUBSET_FEATURES, all.pNext};
        all.pNext = &supported->subset;
    }
    vk->vkGetPhysicalDeviceFeatures2(handle, &all);
    supported->subset.next = NULL;
    supported->features = all.features;
    supported->timeline = timeline.timelineSemaphore;
    supported->host_copy = host_copy.hostImageCopy;
    return VK_SUCCESS;
}

wtex_abilities wtex_enabled_abilities(const VkDeviceCreateInfo *created) {
    wtex_abilities on = {0};
    if (created->pEnabledFeatures)
        on.features = *created->pEnabledFeatures;
    for (uint32_t i = 0; i < created->enabledExtensionCount; i++)
        on.extensions |= extension_bit(created->ppEnabledExtensionNames[i]);
    if (!(on.extensions & WTEX_EXT_SUBSET))
        on.subset = whole_of_vulkan;
    for (const VkBaseInStructure *next = created->pNext; next; next = next->pNext) {
        const void *any = next;
        if (next->sType == SUBSET_FEATURES && (on.extensions & WTEX_EXT_SUBSET))
            memcpy(&on.subset, any, sizeof on.subset);
        switch (next->sType) {
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2:
            on.features = ((const VkPhysicalDeviceFeatures2 *)any)->features;
            break;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
            on.timeline = ((const VkPhysicalDeviceVulkan12Features *)any)->timelineSemaphore;
            on.device_address =
                ((const VkPhysicalDeviceVulkan12Features *)any)->bufferDeviceAddress;
            break;
        case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES:
            on.device_address =
                ((const VkPhysicalDeviceBufferDeviceAddressFeatures *)any)->bufferDeviceAddress;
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
    on.subset.next = NULL;
    return on;
}
