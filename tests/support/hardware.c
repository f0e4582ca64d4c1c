// What an adapter says about itself when it presents other hardware.
#include "internal.h"

// ---- Properties

// Other ids turn off the workarounds that the real driver needs, which only a CPU device survives.
static bool takes_phone_ids(VkPhysicalDevice adapter) {
    VkPhysicalDeviceProperties real;
    vkGetPhysicalDeviceProperties(adapter, &real);
    return (harness_hardware(adapter) & TEST_PHONE) &&
           real.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

static void present_properties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties) {
    uint32_t hardware = harness_hardware(adapter);
    VkPhysicalDeviceLimits *limits = &properties->limits;
    if (hardware & TEST_DISCRETE)
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    else if (hardware & (TEST_INTEGRATED | TEST_PHONE))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    if (hardware & TEST_PHONE) {
        properties->apiVersion = VK_API_VERSION_1_1;
        limits->maxComputeWorkGroupInvocations = 128;
        limits->maxComputeWorkGroupSize[0] = limits->maxComputeWorkGroupSize[1] = 128;
    }
    if (takes_phone_ids(adapter)) {
        properties->vendorID = 0x5143;
        properties->deviceID = 0x6050002;
    }
    if (hardware & TEST_HOPPER) {
        properties->vendorID = 0x10DE;
        properties->deviceID = 0x2330;
    }
    if (hardware & (TEST_NON_COHERENT | TEST_PHONE))
        limits->nonCoherentAtomSize = HARNESS_ATOM;
    if (hardware & TEST_ALIGNED) {
        limits->optimalBufferCopyOffsetAlignment = 512;
        limits->optimalBufferCopyRowPitchAlignment = 256;
        limits->minStorageBufferOffsetAlignment = 256;
        limits->minUniformBufferOffsetAlignment = 256;
        limits->minTexelBufferOffsetAlignment = 256;
        limits->bufferImageGranularity = 65536;
    }
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice adapter,
                                                 VkPhysicalDeviceProperties *properties) {
    vkGetPhysicalDeviceProperties(adapter, properties);
    present_properties(adapter, properties);
}

static VKAPI_ATTR void VKAPI_CALL get_properties2(VkPhysicalDevice adapter,
                                                  VkPhysicalDeviceProperties2 *properties) {
    vkGetPhysicalDeviceProperties2(adapter, properties);
    present_properties(adapter, &properties->properties);
    for (VkBaseOutStructure *next = properties->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES &&
            takes_phone_ids(adapter))
            ((VkPhysicalDeviceDriverProperties *)next)->driverID =
                VK_DRIVER_ID_QUALCOMM_PROPRIETARY;
}

// SwiftShader leaves a count that is too large as it was, so the count is asked for first.
uint32_t harness_families(VkPhysicalDevice adapter,
                          VkQueueFamilyProperties families[HARNESS_FAMILIES]) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, NULL);
    count = count < HARNESS_FAMILIES ? count : HARNESS_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, families);
    return count;
}

// ---- Formats

static bool driver_has(VkPhysicalDevice adapter, VkFormat format) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(adapter, format, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
}

// Vulkan promises one of the two combined formats, so a driver's only one is never hidden.
bool harness_hides_format(VkPhysicalDevice adapter, VkFormat format) {
    uint32_t hardware = harness_hardware(adapter);
    switch (format) {
    case VK_FORMAT_S8_UINT:
        return hardware & TEST_NO_S8;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
        return hardware & TEST_NO_D24;
    case VK_FORMAT_D24_UNORM_S8_UINT:
        return (hardware & TEST_NO_D24) && driver_has(adapter, VK_FORMAT_D32_SFLOAT_S8_UINT);
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
        return (hardware & TEST_NO_D32S8) && driver_has(adapter, VK_FORMAT_D24_UNORM_S8_UINT);
    default:
        return false;
    }
}

static VKAPI_ATTR void VKAPI_CALL get_format(VkPhysicalDevice adapter, VkFormat format,
                                             VkFormatProperties *properties) {
    bool hidden = harness_hides_format(adapter, format);
    vkGetPhysicalDeviceFormatProperties(adapter, hidden ? VK_FORMAT_UNDEFINED : format, properties);
}

static VKAPI_ATTR void VKAPI_CALL get_format2(VkPhysicalDevice adapter, VkFormat format,
                                              VkFormatProperties2 *properties) {
    bool hidden = harness_hides_format(adapter, format);
    vkGetPhysicalDeviceFormatProperties2(adapter, hidden ? VK_FORMAT_UNDEFINED : format,
                                         properties);
}

static VKAPI_ATTR VkResult VKAPI_CALL get_image_format(VkPhysicalDevice adapter, VkFormat format,
                                                       VkImageType type, VkImageTiling tiling,
                                                       VkImageUsageFlags usage,
                                                       VkImageCreateFlags flags,
                                                       VkImageFormatProperties *properties) {
    if (harness_hides_format(adapter, format))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    return vkGetPhysicalDeviceImageFormatProperties(adapter, format, type, tiling, usage, flags,
                                                    properties);
}

static VKAPI_ATTR VkResult VKAPI_CALL
get_image_format2(VkPhysicalDevice adapter, const VkPhysicalDeviceImageFormatInfo2 *info,
                  VkImageFormatProperties2 *properties) {
    if (harness_hides_format(adapter, info->format))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    return vkGetPhysicalDeviceImageFormatProperties2(adapter, info, properties);
}

// ---- Memory types

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
    COHERENT = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    LAZY = VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT
};

static void show_type(harness_memory_layout *layout, uint32_t real_type, VkMemoryType type) {
    uint32_t index = layout->shown.memoryTypeCount++;
    layout->shown.memoryTypes[index] = type;
    layout->real_type[index] = real_type;
}

// Shows the one memory type of a shared-memory driver as those of a card on a bus.
static void split_shared_memory(harness_memory_layout *layout, bool resizable_bar) {
    layout->shown.memoryHeapCount = 2;
    layout->shown.memoryHeaps[1] = (VkMemoryHeap){.size = layout->real.memoryHeaps[0].size};
    show_type(layout, 0, (VkMemoryType){LOCAL, 0});
    show_type(layout, 0, (VkMemoryType){VISIBLE | COHERENT, 1});
    show_type(layout, 0, (VkMemoryType){VISIBLE | COHERENT | CACHED, 1});
    if (resizable_bar)
        show_type(layout, 0, (VkMemoryType){LOCAL | VISIBLE | COHERENT, 0});
}

// Shows it as the types of a GPU that shares the host's memory. A phone's is cached or coherent but
// not both, and it has a type for attachments that never leave the GPU's tiles.
static void vary_shared_memory(harness_memory_layout *layout, bool phone) {
    show_type(layout, 0, (VkMemoryType){LOCAL | VISIBLE | COHERENT, 0});
    show_type(layout, 0, (VkMemoryType){LOCAL | VISIBLE | CACHED | (phone ? 0 : COHERENT), 0});
    if (phone)
        show_type(layout, 0, (VkMemoryType){LOCAL | LAZY, 0});
}

harness_memory_layout harness_memory_layout_of(VkPhysicalDevice adapter) {
    uint32_t hardware = harness_hardware(adapter);
    harness_memory_layout layout = {0};
    vkGetPhysicalDeviceMemoryProperties(adapter, &layout.real);
    layout.shown = layout.real;
    layout.shown.memoryTypeCount = 0;
    if ((hardware & TEST_DISCRETE) && layout.real.memoryTypeCount == 1)
        split_shared_memory(&layout, hardware & TEST_RESIZABLE_BAR);
    else if ((hardware & (TEST_INTEGRATED | TEST_PHONE)) && layout.real.memoryTypeCount == 1)
        vary_shared_memory(&layout, hardware & TEST_PHONE);
    else
        for (uint32_t i = 0; i < layout.real.memoryTypeCount; i++)
            show_type(&layout, i, layout.real.memoryTypes[i]);

    VkMemoryPropertyFlags lacking = 0;
    if (hardware & TEST_NON_COHERENT)
        lacking |= COHERENT;
    if (hardware & TEST_UNCACHED)
        lacking |= CACHED;
    for (uint32_t i = 0; i < layout.shown.memoryTypeCount; i++)
        layout.shown.memoryTypes[i].propertyFlags &= ~lacking;
    for (uint32_t i = 0; i < layout.shown.memoryHeapCount; i++) {
        VkMemoryHeap *heap = &layout.shown.memoryHeaps[i];
        if ((hardware & TEST_SMALL_HEAP) && heap->size > TEST_SMALL_HEAP_BYTES)
            heap->size = TEST_SMALL_HEAP_BYTES;
    }
    return layout;
}

static VKAPI_ATTR void VKAPI_CALL get_memory(VkPhysicalDevice adapter,
                                             VkPhysicalDeviceMemoryProperties *properties) {
    *properties = harness_memory_layout_of(adapter).shown;
}

static VKAPI_ATTR void VKAPI_CALL get_memory2(VkPhysicalDevice adapter,
                                              VkPhysicalDeviceMemoryProperties2 *properties) {
    vkGetPhysicalDeviceMemoryProperties2(adapter, properties);
    get_memory(adapter, &properties->memoryProperties);
}

const harness_command harness_hardware_commands[] = {
    HARNESS_COMMAND(vkGetPhysicalDeviceProperties, get_properties),
    HARNESS_COMMAND(vkGetPhysicalDeviceProperties2, get_properties2),
    HARNESS_COMMAND(vkGetPhysicalDeviceFormatProperties, get_format),
    HARNESS_COMMAND(vkGetPhysicalDeviceFormatProperties2, get_format2),
    HARNESS_COMMAND(vkGetPhysicalDeviceImageFormatProperties, get_image_format),
    HARNESS_COMMAND(vkGetPhysicalDeviceImageFormatProperties2, get_image_format2),
    HARNESS_COMMAND(vkGetPhysicalDeviceMemoryProperties, get_memory),
    HARNESS_COMMAND(vkGetPhysicalDeviceMemoryProperties2, get_memory2),
    HARNESS_COMMAND(vkGetPhysicalDeviceQueueFamilyProperties, harness_get_families),
    {NULL, NULL},
};
