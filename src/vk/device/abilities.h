// The optional parts of Vulkan that wtex uses: finding them, asking for them, and telling which a
// VkDevice has.
#ifndef WTEX_VK_DEVICE_ABILITIES_H
#define WTEX_VK_DEVICE_ABILITIES_H

#include "base/allocator.h"
#include "vk/device/loader.h"

// The device extensions that wtex knows, as bits.
enum {
    WTEX_EXT_TIMELINE = 1 << 0,
    WTEX_EXT_FORMAT_LIST = 1 << 1,
    WTEX_EXT_FLOAT_CONTROLS = 1 << 2,
    WTEX_EXT_DRIVER_PROPERTIES = 1 << 3,
    WTEX_EXT_MAINTENANCE_4 = 1 << 4,
    WTEX_EXT_HOST_COPY = 1 << 5,
    WTEX_EXT_COPY_COMMANDS_2 = 1 << 6,
    WTEX_EXT_FORMAT_FLAGS_2 = 1 << 7,
    WTEX_EXT_DEPTH_LAYOUTS = 1 << 8,
    WTEX_EXT_SUBSET = 1 << 9 // the driver is built on another API, and has only a part of Vulkan
};

// Before Vulkan 1.3, host image copy needs the other two.
#define WTEX_HOST_COPY_EXTENSIONS                                                                  \
    (WTEX_EXT_HOST_COPY | WTEX_EXT_COPY_COMMANDS_2 | WTEX_EXT_FORMAT_FLAGS_2)

// Writes the names of a set of them, and returns how many there are.
uint32_t wtex_extension_names(uint32_t extensions, const char **names);

// VkPhysicalDevicePortabilitySubsetFeaturesKHR. Vulkan's headers declare it only as a beta.
typedef struct wtex_subset {
    VkStructureType type;
    void *next;
    VkBool32 before[2];
    VkBool32 reinterpretation; // imageViewFormatReinterpretation
    VkBool32 swizzle;          // imageViewFormatSwizzle
    VkBool32 slice_views;      // imageView2DOn3DImage
    VkBool32 after[10];
} wtex_subset;
#define WTEX_SUBSET_FEATURE_COUNT 15

// Those that an adapter supports, or those that a VkDevice has enabled.
typedef struct wtex_abilities {
    uint32_t extensions;
    VkPhysicalDeviceFeatures features;
    wtex_subset subset; // without WTEX_EXT_SUBSET, the three named members are true
    bool timeline;
    bool synchronization_2; // which brings layouts that the application may state
    bool host_copy;
    bool device_address; // of buffers; only the application has a use for it
} wtex_abilities;

// Those of an adapter with Vulkan 1.1 or later.
VkResult wtex_supported_abilities(const wtex_instance_table *vk, const wtex_allocator *allocator,
                                  VkPhysicalDevice handle, uint32_t version,
                                  wtex_abilities *supported);

// What to enable so that wtex can use all that is supported.
void wtex_wish_for(const wtex_abilities *supported, uint32_t version, wtex_vulkan_wishes *wishes);

// What a VkDevice was created with.
wtex_abilities wtex_enabled_abilities(const VkDeviceCreateInfo *created);

// Whether there is an extension, either by its name or as a part of this version of Vulkan.
bool wtex_has_extension(const wtex_abilities *abilities, uint32_t version, uint32_t extension);

#endif
