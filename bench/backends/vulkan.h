// The application's side of Vulkan: the device that wtex imports and that raw Vulkan runs on.
#ifndef BENCH_VULKAN_H
#define BENCH_VULKAN_H

#include "harness/bench.h"

#include <wtex/vulkan.h>

// Ends the process if a Vulkan call fails.
#define BENCH_VK(call) bench_vk_expect(call, #call)
void bench_vk_expect(VkResult result, const char *call);

// The device, which has everything enabled that wtex wishes for.
typedef struct bench_vulkan {
    VkDevice device;
    wtex_vulkan_import import;
    VkPhysicalDeviceProperties properties;
    bool host_copy; // VK_EXT_host_image_copy is on
} bench_vulkan;
extern bench_vulkan bench_vk;

// Creates the device on the best adapter, and destroys it.
void bench_vk_open(void);
void bench_vk_close(void);

// Begins the one command buffer, which must not be in flight.
VkCommandBuffer bench_vk_begin(void);

// Ends and submits it. With VK_NULL_HANDLE, the submit only signals.
void bench_vk_submit(VkCommandBuffer commands);

// Waits for every such submit: by sleeping in the driver, or by asking it again and again.
void bench_vk_wait(void);
void bench_vk_spin(void);

// Allocates memory that has the `required` properties and, if it can, the `preferred` ones.
VkDeviceMemory bench_vk_allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags required,
                                 VkMemoryPropertyFlags preferred);

// What the application needs to sample from a texture or render to it.
typedef struct bench_vk_target {
    VkImageView view;
    VkFormat format;
    VkImageLayout layout; // between uses
} bench_vk_target;

// Each backend that has this device defines it.
bench_vk_target bench_vk_target_of(bench_texture *texture);

#endif
