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
    wtex_vulkan_import import; // with a transfer queue, if a family only transfers
    VkPhysicalDeviceProperties properties;
    bool host_copy; // VK_EXT_host_image_copy is on
} bench_vulkan;
extern bench_vulkan bench_vk;

// Creates the device on the best adapter, and destroys it.
void bench_vk_open(void);
void bench_vk_close(void);

// Whether the device is a CPU, for which the application's own work is made smaller.
bool bench_vk_is_cpu(void);

// Begins the one command buffer, which must not be in flight.
VkCommandBuffer bench_vk_begin(void);

// Ends and submits it. With VK_NULL_HANDLE, the submit only signals.
void bench_vk_submit(VkCommandBuffer commands);

// vkQueueSubmit to the main queue or the transfer queue, under that queue's lock.
void bench_vk_submit_to(VkQueue queue, const VkSubmitInfo *submit, VkFence fence);

// Waits for each bench_vk_submit: by sleeping in the driver, or by asking it again and again.
void bench_vk_wait(void);
void bench_vk_spin(void);

// Allocates memory that has the `required` properties and, if it can, the `preferred` ones.
VkDeviceMemory bench_vk_allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags required,
                                 VkMemoryPropertyFlags preferred);

// ---- Objects, in objects.c

// A buffer for transfers and storage, in memory of its own.
typedef struct bench_vk_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *mapping; // if it was made to be mapped
} bench_vk_buffer;
bench_vk_buffer bench_vk_buffer_create(size_t size, bool mapped);
void bench_vk_buffer_destroy(const bench_vk_buffer *buffer);

// Up to four command buffers that are used in turn, each submitted with its fence.
typedef struct bench_vk_ring {
    VkCommandPool pool;
    VkCommandBuffer commands[4];
    VkFence fences[4];
    uint32_t count, next;
} bench_vk_ring;
bench_vk_ring bench_vk_ring_create(uint32_t family, uint32_t count);
void bench_vk_ring_destroy(const bench_vk_ring *ring);

// Waits until the next command buffer is free, begins it, and gives its index.
uint32_t bench_vk_ring_begin(bench_vk_ring *ring);

// Waits for all of them.
void bench_vk_ring_wait(const bench_vk_ring *ring);

// The layout of a pipeline that has one descriptor and some push constants, and its set.
typedef struct bench_vk_bindings {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
} bench_vk_bindings;

// `write` need only give the descriptor's type and its image or buffer.
bench_vk_bindings bench_vk_bind(VkWriteDescriptorSet write, VkShaderStageFlags stage,
                                uint32_t constant_bytes);
void bench_vk_unbind(const bench_vk_bindings *bindings);

// A stage with a new module, which the caller destroys.
VkPipelineShaderStageCreateInfo bench_vk_stage(VkShaderStageFlagBits kind, const uint32_t *code,
                                               size_t size);

// ---- What each backend that has this device defines

// What the application needs to sample from a texture or render to it.
typedef struct bench_vk_target {
    VkImageView view;
    VkFormat format;
    VkImageLayout layout; // between uses
} bench_vk_target;

bench_vk_target bench_vk_target_of(bench_texture *texture);

// Submits one of the application's frames to the main queue.
void bench_vk_submit_frame(const VkSubmitInfo *submit, VkFence fence);

// One thread's means to load textures of one description while frames run.
typedef struct bench_vk_loader bench_vk_loader;
bench_vk_loader *bench_vk_loader_create(const wtex_texture_desc *desc);
void bench_vk_loader_destroy(bench_vk_loader *loader);

// Loads a texture from tight rows without waiting for it, and lets go of an earlier one.
void bench_vk_load(bench_vk_loader *loader, const uint8_t *data);

// Waits for the last texture that was loaded, and gives it ready for use on the main queue.
bench_texture *bench_vk_loaded(bench_vk_loader *loader);

#endif
