// Vulkan's entry points, in tables of wtex's own.
#ifndef WTEX_VK_DEVICE_LOADER_H
#define WTEX_VK_DEVICE_LOADER_H

#include <volk.h>
#include <wtex/vulkan.h>

#define WTEX_INSTANCE_FUNCTIONS(X)                                                                 \
    X(vkDestroyInstance)                                                                           \
    X(vkEnumeratePhysicalDevices)                                                                  \
    X(vkEnumerateDeviceExtensionProperties)                                                        \
    X(vkEnumerateDeviceLayerProperties)                                                            \
    X(vkGetPhysicalDeviceFeatures2)                                                                \
    X(vkGetPhysicalDeviceProperties)                                                               \
    X(vkGetPhysicalDeviceProperties2)                                                              \
    X(vkGetPhysicalDeviceFormatProperties)                                                         \
    X(vkGetPhysicalDeviceImageFormatProperties2)                                                   \
    X(vkGetPhysicalDeviceMemoryProperties)                                                         \
    X(vkGetPhysicalDeviceMemoryProperties2)                                                        \
    X(vkGetPhysicalDeviceQueueFamilyProperties)                                                    \
    X(vkCreateDevice)                                                                              \
    X(vkGetDeviceProcAddr)                                                                         \
    X(vkCmdBeginDebugUtilsLabelEXT)                                                                \
    X(vkCmdEndDebugUtilsLabelEXT)                                                                  \
    X(vkSetDebugUtilsObjectNameEXT)

// The functions of one instance. Those that it lacks are NULL.
typedef struct wtex_instance_table {
#define WTEX_MEMBER(name) PFN_##name name;
    WTEX_INSTANCE_FUNCTIONS(WTEX_MEMBER)
#undef WTEX_MEMBER
} wtex_instance_table;

// The entry point of the system's Vulkan loader, or NULL if there is none.
PFN_vkGetInstanceProcAddr wtex_system_loader(void);

// Fill the tables of an instance and of a device.
void wtex_load_instance(PFN_vkGetInstanceProcAddr loader, VkInstance instance,
                        wtex_instance_table *table);
void wtex_load_device(const wtex_instance_table *instance, VkDevice device,
                      struct VolkDeviceTable *table);

#endif
