#include "present.h"
#include "trace.h"

#include <string.h>

#define SUBSET_NAME "VK_KHR_portability_subset"
#define SUBSET_FEATURES ((VkStructureType)1000163000)
#define SUBSET_MEMBERS 15U

static gpu current;

static void disguise(VkPhysicalDeviceProperties *properties) {
    properties->vendorID = current.vendor;
    properties->deviceID = current.id;
    properties->driverVersion = current.driver_version;
    properties->deviceType = current.type ? current.type : VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    if (current.api_version)
        properties->apiVersion = current.api_version;
}

static VKAPI_ATTR void VKAPI_CALL describe(VkPhysicalDevice adapter,
                                           VkPhysicalDeviceProperties *properties) {
    TEST_NEXT(vkGetPhysicalDeviceProperties)(adapter, properties);
    disguise(properties);
}

static VKAPI_ATTR void VKAPI_CALL describe2(VkPhysicalDevice adapter,
                                            VkPhysicalDeviceProperties2 *properties) {
    TEST_NEXT(vkGetPhysicalDeviceProperties2)(adapter, properties);
    disguise(&properties->properties);
    for (VkBaseOutStructure *next = properties->pNext; next; next = next->pNext) {
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES)
            ((VkPhysicalDeviceDriverProperties *)next)->driverID = current.driver;
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES &&
            current.max_buffer_size)
            ((VkPhysicalDeviceMaintenance4Properties *)next)->maxBufferSize =
                current.max_buffer_size;
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES &&
            current.cannot_round)
            ((VkPhysicalDeviceFloatControlsProperties *)next)->shaderRoundingModeRTEFloat32 =
                VK_FALSE;
    }
}

// ---- A portability subset, of which the driver and the layer hear nothing

static VKAPI_ATTR VkResult VKAPI_CALL list_extensions(VkPhysicalDevice adapter, const char *layer,
                                                      uint32_t *count,
                                                      VkExtensionProperties *list) {
    *count -= list != NULL;
    VkResult result = TEST_NEXT(vkEnumerateDeviceExtensionProperties)(adapter, layer, count, list);
    if (list)
        list[*count] = (VkExtensionProperties){SUBSET_NAME, 1};
    ++*count;
    return result;
}

// Takes the subset's structure out of a chain, and gives the one that was before it.
static VkBaseOutStructure *unlink_subset(void *chain, VkBaseOutStructure **subset) {
    VkBaseOutStructure *before = chain;
    while (before->pNext && before->pNext->sType != SUBSET_FEATURES)
        before = before->pNext;
    *subset = before->pNext;
    if (*subset)
        before->pNext = (*subset)->pNext;
    return before;
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice adapter,
                                               VkPhysicalDeviceFeatures2 *features) {
    VkBaseOutStructure *subset, *before = unlink_subset(features, &subset);
    TEST_NEXT(vkGetPhysicalDeviceFeatures2)(adapter, features);
    before->pNext = subset;
    for (uint32_t i = 0; subset && i < SUBSET_MEMBERS; i++)
        ((VkBool32 *)(subset + 1))[i] = !(current.subset_lacks >> i & 1);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice adapter,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device) {
    const char *names[8];
    VkDeviceCreateInfo real = *info;
    real.ppEnabledExtensionNames = names;
    real.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount && i < COUNT_OF(names); i++) {
        trace("extension(%s)", info->ppEnabledExtensionNames[i]);
        if (strcmp(info->ppEnabledExtensionNames[i], SUBSET_NAME) != 0)
            names[real.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    }
    VkBaseOutStructure *subset, *before = unlink_subset(&real, &subset);
    uint32_t lacks = 0;
    for (uint32_t i = 0; subset && i < SUBSET_MEMBERS; i++)
        lacks |= (uint32_t) !((VkBool32 *)(subset + 1))[i] << i;
    if (subset)
        trace("subset(lacks=%u)", lacks);
    VkResult result = TEST_NEXT(vkCreateDevice)(adapter, &real, allocator, device);
    before->pNext = subset;
    return result;
}

// ---- Devices

static bool has_only_cpu_devices(void) {
    VkPhysicalDevice adapters[16];
    uint32_t count = COUNT_OF(adapters);
    CHECK_EQ(
        vkEnumeratePhysicalDevices(wtex_device_vulkan(test_device()).instance, &count, adapters),
        VK_SUCCESS);
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapters[i], &properties);
        if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
            return false;
    }
    return true;
}

wtex_device *present(gpu shown) {
    if (!has_only_cpu_devices())
        test_skip("a real GPU must not run with another's workarounds");
    current = shown;
    trace_start();
    TEST_INTERCEPT(vkGetPhysicalDeviceProperties, describe);
    TEST_INTERCEPT(vkGetPhysicalDeviceProperties2, describe2);
    TEST_INTERCEPT(vkCreateDevice, create_device);
    if (shown.subset_lacks) {
        TEST_INTERCEPT(vkEnumerateDeviceExtensionProperties, list_extensions);
        TEST_INTERCEPT(vkGetPhysicalDeviceFeatures2, get_features);
    }
    test_setup setup = {.desc = {.optional_features = WTEX_FEATURES_ALL,
                                 .best_limits = true,
                                 .tuning = shown.tuning},
                        .origin = shown.origin,
                        .hardware = shown.hardware};
    if (!shown.host_copies)
        setup.desc.tuning.host_copy = WTEX_PATH_NEVER;
    return test_private_device(&setup);
}

wtex_texture *usual_texture(wtex_device *device, wtex_texture_desc desc) {
    if (!desc.format)
        desc.format = WTEX_FORMAT_RGBA8_UNORM;
    test_require_format(device, desc.format);
    if (!desc.usage)
        desc.usage = wtex_default_usage(device, &desc);
    return test_texture(device, &desc);
}

uint8_t *read_box(wtex_device *device, wtex_texture_copy from, wtex_extent extent, size_t size) {
    uint8_t *bytes = test_alloc(size);
    EXPECT_OK(wtex_read_texture(device, &from, extent, WTEX_READ_BYTES, bytes, size));
    return bytes;
}
