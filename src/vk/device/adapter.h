// What a physical device offers, in WebGPU's terms and in those that the back end needs.
#ifndef WTEX_VK_DEVICE_ADAPTER_H
#define WTEX_VK_DEVICE_ADAPTER_H

#include "format/format.h"
#include "vk/device/abilities.h"
#include "vk/device/fault.h"
#include "vk/device/profile.h"

// Sides and layers are held to these, so that a mip mask and a coordinate each fit in 16 bits.
#define WTEX_MAX_SIDE 32768U
#define WTEX_MAX_LAYERS 2048U

typedef struct wtex_adapter {
    VkPhysicalDevice handle;
    wtex_adapter_info info;
    uint32_t api_version;
    uint32_t queue_family;    // the first with graphics and compute, or UINT32_MAX
    uint32_t transfer_family; // the first that does nothing but copy, or UINT32_MAX
    uint32_t family_count;
    wtex_abilities supported;
    wtex_profile profile;
    uint64_t max_allocation;
    uint64_t atom_size;        // memory that is not coherent is flushed in units of this
    uint32_t workgroup_size;   // the invocations in each workgroup of wtex's shaders
    bool can_round_to_nearest; // if a shader asks
    VkFormat formats[WTEX_FORMAT_LAST + 1];
} wtex_adapter;

// Describes a physical device. Below Vulkan 1.1 only its name and version are filled in.
wtex_status wtex_adapter_describe(const wtex_instance_table *vk, const wtex_allocator *allocator,
                                  VkPhysicalDevice handle, wtex_adapter *adapter);

// What the adapter lacks to run wtex, in words; NULL if nothing.
const char *wtex_adapter_lacks(const wtex_adapter *adapter);

// What a queue family can do. All zero if there is no such family.
VkQueueFamilyProperties wtex_adapter_family(const wtex_instance_table *vk, VkPhysicalDevice handle,
                                            uint32_t family);

// Whether a queue family exists and has both graphics and compute.
bool wtex_adapter_family_fits(const wtex_instance_table *vk, VkPhysicalDevice handle,
                              uint32_t family);

// Those of `features` that a device with these abilities may use.
wtex_features wtex_usable_features(wtex_features features, const wtex_abilities *abilities);

// Chooses each format's VkFormat, and sets the features that the driver's formats allow.
VkResult wtex_probe_formats(const wtex_instance_table *vk, wtex_adapter *adapter);

// What images of a format can do with optimal tiling, the only kind that wtex makes.
VkFormatFeatureFlags wtex_format_features(const wtex_instance_table *vk, VkPhysicalDevice handle,
                                          VkFormat format);

// The integer format whose texels have this many bytes. Through it a shader moves raw bits.
VkFormat wtex_raw_format(uint32_t bytes);

// The integer formats through which copies are drawn, and a bit for the one that has the channels
// of `format`; 0 if none has.
extern const VkFormat wtex_drawn_formats[4];
uint32_t wtex_drawn_format_bit(VkFormat format);

// Whether an image of the VkFormat `real` can be a texture of this format.
bool wtex_may_stand_for(VkFormat real, wtex_format format);

#endif
