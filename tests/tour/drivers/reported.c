// A Vulkan driver that has the limits, formats and memory types of the report which
// WTEX_TEST_REPORT names, and executes nothing. The validation layer above it holds wtex to that
// device's rules.
#include "report.h"

#include <ctype.h>
#include <stdlib.h>

static report device;
static idle_object *adapter;

static VkResult create_instance(const void *info, const void *allocator, idle_object **out) {
    (void)info, (void)allocator;
    if (!report_open(getenv("WTEX_TEST_REPORT"), &device))
        return VK_ERROR_INITIALIZATION_FAILED;
    idle_memory = device.memory;
    adapter = idle_new(0);
    *out = idle_new(0);
    return VK_SUCCESS;
}

static void destroy_instance(void) {
    idle_free_objects();
    report_close();
}

// Answers a call that asks first for a count and then for a list.
static VkResult give_list(const void *items, uint32_t length, size_t size, uint32_t *count,
                          void *out) {
    if (!out || *count > length)
        *count = length;
    if (out)
        memcpy(out, items, *count * size);
    return *count < length ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult get_version(uint32_t *version) {
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

static VkResult list_nothing(const void *of, uint32_t *count) {
    (void)of;
    *count = 0;
    return VK_SUCCESS;
}

static VkResult list_adapters(VkInstance instance, uint32_t *count, VkPhysicalDevice *out) {
    (void)instance;
    return give_list(&adapter, 1, sizeof(VkPhysicalDevice), count, out);
}

static VkResult list_extensions(void *self, const char *layer, uint32_t *count,
                                VkExtensionProperties *out) {
    (void)self, (void)layer;
    return give_list(device.extensions, device.extension_count, sizeof *out, count, out);
}

// ---- The adapter

static const VkQueueFamilyProperties family = {
    VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1, 0, {1, 1, 1}};

static void list_families(void *self, uint32_t *count, VkQueueFamilyProperties *out) {
    (void)self;
    give_list(&family, 1, sizeof family, count, out);
}

static void list_families2(void *self, uint32_t *count, VkQueueFamilyProperties2 *out) {
    list_families(self, count, out ? &out->queueFamilyProperties : NULL);
}

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a type
#define GETTERS(name, type, member)                                                                \
    static void get_##name(void *self, type *out) {                                                \
        (void)self;                                                                                \
        *out = device.name;                                                                        \
    }                                                                                              \
    static void get_##name##2(void *self, type##2 * out) {                                         \
        get_##name(self, &out->member);                                                            \
        report_fill_chain(out->pNext);                                                             \
    }
GETTERS(properties, VkPhysicalDeviceProperties, properties)
GETTERS(features, VkPhysicalDeviceFeatures, features)
GETTERS(memory, VkPhysicalDeviceMemoryProperties, memoryProperties)
// NOLINTEND(bugprone-macro-parentheses)

static void get_format(void *self, VkFormat format, VkFormatProperties *out) {
    (void)self;
    *out = device.formats[format < REPORT_FORMATS ? format : VK_FORMAT_UNDEFINED];
}

// A report has only the first 32 bits of a format's features. Two later ones are worked out.
static void get_format2(void *self, VkFormat format, VkFormatProperties2 *out) {
    get_format(self, format, &out->formatProperties);
    const VkFormatProperties *first = &out->formatProperties;
    VkFormatFeatureFlags2 optimal = first->optimalTilingFeatures;
    if ((optimal & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) &&
        device.features.shaderStorageImageWriteWithoutFormat)
        optimal |= VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    if (optimal & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)
        optimal |= VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT_EXT;
    for (VkBaseOutStructure *next = out->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
            *(VkFormatProperties3 *)next =
                (VkFormatProperties3){next->sType, next->pNext, first->linearTilingFeatures,
                                      optimal, first->bufferFeatures};
}

// Nor does it have the limits of each format, so those follow from its features and the device's.
static VkResult get_image_format(void *self, VkFormat format, VkImageType type,
                                 VkImageTiling tiling, VkImageUsageFlags usage,
                                 VkImageCreateFlags flags, VkImageFormatProperties *out) {
    (void)tiling, (void)flags;
    static const VkFormatFeatureFlags needs[] = {
        // by the bit of the usage
        VK_FORMAT_FEATURE_TRANSFER_SRC_BIT,     VK_FORMAT_FEATURE_TRANSFER_DST_BIT,
        VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT,    VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT,
        VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT};
    VkFormatProperties properties;
    get_format(self, format, &properties);
    const VkFormatFeatureFlags has = properties.optimalTilingFeatures;
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
        if ((usage >> i & 1) && !(has & needs[i]))
            return VK_ERROR_FORMAT_NOT_SUPPORTED;
    const VkPhysicalDeviceLimits *limits = &device.properties.limits;
    const uint32_t side =
        type == VK_IMAGE_TYPE_3D ? limits->maxImageDimension3D : limits->maxImageDimension2D;
    *out = (VkImageFormatProperties){{side, side, type == VK_IMAGE_TYPE_3D ? side : 1},
                                     15,
                                     limits->maxImageArrayLayers,
                                     VK_SAMPLE_COUNT_1_BIT,
                                     1U << 31};
    if (type == VK_IMAGE_TYPE_2D && (has & (needs[4] | needs[5])))
        out->sampleCounts |= usage & VK_IMAGE_USAGE_STORAGE_BIT
                                 ? limits->storageImageSampleCounts
                                 : limits->framebufferColorSampleCounts;
    return VK_SUCCESS;
}

static VkResult get_image_format2(void *self, const VkPhysicalDeviceImageFormatInfo2 *info,
                                  VkImageFormatProperties2 *out) {
    for (VkBaseOutStructure *next = out->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_HOST_IMAGE_COPY_DEVICE_PERFORMANCE_QUERY_EXT)
            ((VkHostImageCopyDevicePerformanceQueryEXT *)next)->optimalDeviceAccess = VK_TRUE;
    return get_image_format(self, info->format, info->type, info->tiling, info->usage, info->flags,
                            &out->imageFormatProperties);
}

// ---- The loader's way in

static PFN_vkVoidFunction find_device_command(VkDevice self, const char *name) {
    (void)self;
    // Vulkan 1.1 has these under their KHR names alone.
    if (device.properties.apiVersion < VK_API_VERSION_1_2 &&
        (!strcmp(name, "vkWaitSemaphores") || !strcmp(name, "vkGetSemaphoreCounterValue")))
        return NULL;
    OFFER(vkGetDeviceProcAddr, find_device_command);
    return idle_device_command(name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                   const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                   const char *name) {
    (void)instance;
    OFFER(vkCreateInstance, create_instance);
    OFFER(vkDestroyInstance, destroy_instance);
    OFFER(vkEnumerateInstanceVersion, get_version);
    OFFER(vkEnumerateInstanceExtensionProperties, list_nothing);
    OFFER(vkEnumeratePhysicalDevices, list_adapters);
    OFFER(vkEnumerateDeviceExtensionProperties, list_extensions);
    OFFER(vkGetPhysicalDeviceToolProperties, list_nothing);
    OFFER(vkGetPhysicalDeviceQueueFamilyProperties, list_families);
    OFFER(vkGetPhysicalDeviceQueueFamilyProperties2, list_families2);
    OFFER(vkGetPhysicalDeviceProperties, get_properties);
    OFFER(vkGetPhysicalDeviceProperties2, get_properties2);
    OFFER(vkGetPhysicalDeviceFeatures, get_features);
    OFFER(vkGetPhysicalDeviceFeatures2, get_features2);
    OFFER(vkGetPhysicalDeviceMemoryProperties, get_memory);
    OFFER(vkGetPhysicalDeviceMemoryProperties2, get_memory2);
    OFFER(vkGetPhysicalDeviceFormatProperties, get_format);
    OFFER(vkGetPhysicalDeviceFormatProperties2, get_format2);
    OFFER(vkGetPhysicalDeviceImageFormatProperties, get_image_format);
    OFFER(vkGetPhysicalDeviceImageFormatProperties2, get_image_format2);
    // It has no instance extension, whose commands end in capitals. Nor does it list device groups.
    if (isupper((unsigned char)name[strlen(name) - 1]) || strstr(name, "DeviceGroups") ||
        !strncmp(name, "vk_icd", 6))
        return NULL;
    OFFER(vkGetDeviceProcAddr, find_device_command);
    return idle_device_command(name);
}
