#include "report.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static json_t *root;

static const json_t *get(const json_t *object, const char *key) {
    return json_object_get(object, key);
}

// A report writes a number in any of these ways.
static double real(const json_t *value) {
    if (json_is_string(value))
        return strcmp(json_string_value(value), "true") ? strtod(json_string_value(value), NULL)
                                                        : 1;
    return json_is_true(value) ? 1 : json_number_value(value);
}

static uint64_t whole(const json_t *value) {
    if (json_is_string(value) && strcmp(json_string_value(value), "true") != 0)
        return strtoull(json_string_value(value), NULL, 0);
    return json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)real(value);
}

// Stores a value in a member of any arithmetic type that Vulkan's structures have.
#define SET(member, value)                                                                         \
    ((member) = _Generic((member), float                                                           \
                         : (float)real(value), int32_t                                             \
                         : (int32_t)real(value), uint32_t                                          \
                         : (uint32_t)whole(value), default                                         \
                         : whole(value)))

static void set_text(char *text, size_t size, const json_t *value) {
    snprintf(text, size, "%s", json_is_string(value) ? json_string_value(value) : "");
}

// A member of a later structure. It is listed under a version of Vulkan, or with its extension.
static const json_t *later(const char *name) {
    static const char *const versions[] = {"core11", "core12", "core13"};
    static const char *const kinds[] = {"features", "properties"};
    static const char *const lists[] = {"devicefeatures2", "deviceproperties2"};
    for (size_t kind = 0; kind < 2; kind++) {
        for (size_t i = 0; i < 3; i++) {
            const json_t *value = get(get(get(root, versions[i]), kinds[kind]), name);
            if (value)
                return value;
        }
        const json_t *list = get(get(root, "extended"), lists[kind]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *entry = json_array_get(list, i);
            if (!strcmp(json_string_value(get(entry, "name")), name))
                return get(entry, kind ? "value" : "supported");
        }
    }
    return NULL;
}

#define MEMBER(name) SET(to->name, get(from, #name));
#define ARRAY(name)                                                                                \
    for (size_t i = 0; i < sizeof to->name / sizeof *to->name; i++)                                \
        SET(to->name[i], json_array_get(get(from, #name), i));

static void read_limits(const json_t *from, VkPhysicalDeviceLimits *to) {
#include "Limits.def"
}

static void read_features(const json_t *from, VkPhysicalDeviceFeatures *to) {
#include "Features.def"
}

static void read_properties(const json_t *from, VkPhysicalDeviceProperties *to) {
    MEMBER(apiVersion)
    MEMBER(driverVersion)
    MEMBER(vendorID)
    MEMBER(deviceID)
    MEMBER(deviceType)
    set_text(to->deviceName, sizeof to->deviceName, get(from, "deviceName"));
    read_limits(get(from, "limits"), &to->limits);
}

static void read_memory(const json_t *from, VkPhysicalDeviceMemoryProperties *to) {
    MEMBER(memoryTypeCount)
    MEMBER(memoryHeapCount)
    for (uint32_t i = 0; i < to->memoryTypeCount && i < VK_MAX_MEMORY_TYPES; i++) {
        const json_t *type = json_array_get(get(from, "memoryTypes"), i);
        SET(to->memoryTypes[i].propertyFlags, get(type, "propertyFlags"));
        SET(to->memoryTypes[i].heapIndex, get(type, "heapIndex"));
    }
    for (uint32_t i = 0; i < to->memoryHeapCount && i < VK_MAX_MEMORY_HEAPS; i++) {
        const json_t *heap = json_array_get(get(from, "memoryHeaps"), i);
        SET(to->memoryHeaps[i].size, get(heap, "size"));
        SET(to->memoryHeaps[i].flags, get(heap, "flags"));
    }
}

static void read_formats(const json_t *list, VkFormatProperties *formats) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *pair = json_array_get(list, i), *from = json_array_get(pair, 1);
        uint64_t format = whole(json_array_get(pair, 0));
        if (format >= REPORT_FORMATS)
            continue;
        VkFormatProperties *to = &formats[format];
        MEMBER(linearTilingFeatures)
        MEMBER(optimalTilingFeatures)
        MEMBER(bufferFeatures)
    }
}

// The others would have the layer ask for structures that this driver leaves empty.
static void read_extensions(const json_t *list, report *out) {
    static const char known[] =
        "VK_KHR_timeline_semaphore VK_KHR_image_format_list VK_KHR_shader_float_controls "
        "VK_KHR_driver_properties VK_KHR_maintenance4 VK_EXT_host_image_copy "
        "VK_KHR_copy_commands2 VK_KHR_format_feature_flags2 VK_KHR_portability_subset ";
    for (size_t i = 0; i < json_array_size(list); i++) {
        VkExtensionProperties extension = {.specVersion = 1};
        set_text(extension.extensionName, sizeof extension.extensionName,
                 get(json_array_get(list, i), "extensionName"));
        const char *found = strstr(known, extension.extensionName);
        if (found && found[strlen(extension.extensionName)] == ' ' && out->extension_count < 16)
            out->extensions[out->extension_count++] = extension;
    }
}

bool report_open(const char *path, report *out) {
    report_close();
    root = path ? json_load_file(path, 0, NULL) : NULL;
    *out = (report){0};
    read_properties(get(root, "properties"), &out->properties);
    read_features(get(root, "features"), &out->features);
    read_memory(get(root, "memory"), &out->memory);
    read_formats(get(root, "formats"), out->formats);
    read_extensions(get(root, "extensions"), out);
    return out->properties.apiVersion != 0;
}

void report_close(void) {
    json_decref(root);
    root = NULL;
}

// ---- The later structures

static void fill_subset(VkBool32 *members) {
    static const char *const names[] = {"constantAlphaColorBlendFactors",
                                        "events",
                                        "imageViewFormatReinterpretation",
                                        "imageViewFormatSwizzle",
                                        "imageView2DOn3DImage",
                                        "multisampleArrayImage",
                                        "mutableComparisonSamplers",
                                        "pointPolygons",
                                        "samplerMipLodBias",
                                        "separateStencilMaskRef",
                                        "shaderSampleRateInterpolationFunctions",
                                        "tessellationIsolines",
                                        "tessellationPointMode",
                                        "triangleFans",
                                        "vertexAttributeAccessBeyondStride"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        SET(members[i], later(names[i]));
}

static void fill_layouts(const char *name, uint32_t *count, VkImageLayout *layouts) {
    const json_t *list = later(name);
    if (!layouts || *count > json_array_size(list))
        *count = (uint32_t)json_array_size(list);
    for (uint32_t i = 0; layouts && i < *count; i++)
        layouts[i] = (VkImageLayout)whole(json_array_get(list, i));
}

// A member that is in two structures is filled in both.
#define FILL(type, tag, name)                                                                      \
    if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag)                                    \
    SET(((VkPhysicalDevice##type *)next)->name, later(#name))

// The layer holds even a plain pipeline layout to these limits.
static void fill_descriptor_limits(VkBaseOutStructure *next) {
#undef MEMBER
#define MEMBER(name)                                                                               \
    FILL(Vulkan12Properties, VULKAN_1_2_PROPERTIES, name);                                         \
    FILL(DescriptorIndexingProperties, DESCRIPTOR_INDEXING_PROPERTIES, name);
#include "DescriptorIndexingProperties.def"
}

static void fill(VkBaseOutStructure *next) {
    FILL(TimelineSemaphoreFeatures, TIMELINE_SEMAPHORE_FEATURES, timelineSemaphore);
    FILL(Vulkan12Features, VULKAN_1_2_FEATURES, timelineSemaphore);
    FILL(TimelineSemaphoreProperties, TIMELINE_SEMAPHORE_PROPERTIES,
         maxTimelineSemaphoreValueDifference);
    FILL(Vulkan12Properties, VULKAN_1_2_PROPERTIES, maxTimelineSemaphoreValueDifference);
    FILL(Maintenance3Properties, MAINTENANCE_3_PROPERTIES, maxMemoryAllocationSize);
    FILL(Vulkan11Properties, VULKAN_1_1_PROPERTIES, maxMemoryAllocationSize);
    FILL(Maintenance4Properties, MAINTENANCE_4_PROPERTIES, maxBufferSize);
    FILL(Vulkan13Properties, VULKAN_1_3_PROPERTIES, maxBufferSize);
    FILL(FloatControlsProperties, FLOAT_CONTROLS_PROPERTIES, shaderRoundingModeRTEFloat32);
    FILL(Vulkan12Properties, VULKAN_1_2_PROPERTIES, shaderRoundingModeRTEFloat32);
    FILL(FloatControlsProperties, FLOAT_CONTROLS_PROPERTIES, roundingModeIndependence);
    FILL(Vulkan12Properties, VULKAN_1_2_PROPERTIES, roundingModeIndependence);
    FILL(Vulkan12Properties, VULKAN_1_2_PROPERTIES, framebufferIntegerColorSampleCounts);
    FILL(DriverProperties, DRIVER_PROPERTIES, driverID);
    FILL(HostImageCopyFeaturesEXT, HOST_IMAGE_COPY_FEATURES_EXT, hostImageCopy);
    fill_descriptor_limits(next);
    if (next->sType == 1000163000) // VkPhysicalDevicePortabilitySubsetFeaturesKHR
        fill_subset((VkBool32 *)(next + 1));
    if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES_EXT) {
        VkPhysicalDeviceHostImageCopyPropertiesEXT *copies = (void *)next;
        fill_layouts("pCopySrcLayouts", &copies->copySrcLayoutCount, copies->pCopySrcLayouts);
        fill_layouts("pCopyDstLayouts", &copies->copyDstLayoutCount, copies->pCopyDstLayouts);
    }
}

void report_fill_chain(void *chain) {
    for (VkBaseOutStructure *next = chain; next; next = next->pNext)
        fill(next);
}
