// src/vk/device gets from nothing to a working VkDevice. It loads Vulkan (loader.h), describes each
// physical device in WebGPU's terms (adapter.h), looks up how wtex should treat it (profile.h), and
// then creates a VkDevice or borrows the application's. The outcome is the context below, through
// which every other folder calls Vulkan. Once it is open only its atomics change, so any thread
// may use it without the device's lock.
#ifndef WTEX_VK_DEVICE_CONTEXT_H
#define WTEX_VK_DEVICE_CONTEXT_H

#include "base/os.h"
#include "vk/device/adapter.h"
#include <vk_mem_alloc.h>

// wtex_stats, in a form that can be read without the lock. Nothing in wtex acts on these.
typedef struct wtex_counters {
    _Atomic uint64_t staging_bytes, peak_staging_bytes, scratch_bytes, images, submits, barriers;
    _Atomic uint64_t copy_commands, zero_fills, compute_copies, shader_conversions, host_copies;
    _Atomic uint64_t bands, draw_copies, streamed_bytes, blits;
    _Atomic uint64_t used_bytes, reserved_bytes;
} wtex_counters;

// These two are for a counter that only the holder of the device's lock changes.
static inline void wtex_counter_set(_Atomic uint64_t *counter, uint64_t value) {
    atomic_store_explicit(counter, value, memory_order_relaxed);
}

static inline void wtex_counter_add(_Atomic uint64_t *counter, uint64_t more) {
    wtex_counter_set(counter, atomic_load_explicit(counter, memory_order_relaxed) + more);
}

// VK_EXT_host_image_copy. All zero unless the device has it enabled and the profile wants it.
typedef struct wtex_host_copy_table {
    PFN_vkCopyMemoryToImageEXT write;
    PFN_vkCopyImageToMemoryEXT read;
    PFN_vkTransitionImageLayoutEXT transition;
    uint32_t layouts; // a bit for each core layout that allows copies both ways
} wtex_host_copy_table;

typedef struct wtex_context {
    atomic_bool lost;              // or destroyed: no more work is taken
    _Atomic(const char *) lost_in; // the step in which Vulkan reported a loss, if it did
    wtex_allocator allocator;
    VkDevice device;
    VmaAllocator vma;
    _Atomic(VmaAllocation) anchors[VK_MAX_MEMORY_TYPES]; // see vk/resource/memory.c
    wtex_profile profile; // the adapter's, with the application's tuning
    wtex_counters counters;
    wtex_host_copy_table host_copy;
    uint32_t storable_sizes; // the texel sizes, as bits, whose integer format shaders can store
    uint32_t drawn_formats; // a bit for each of wtex_drawn_formats that copies can be drawn through
    bool depth_layouts;     // there are layouts for depth without stencil
    bool format_lists;      // an image may name the formats of its views
    bool asks_for_rounding; // shaders say that floats round to nearest
    bool owned;             // wtex created the instance and the VkDevice
    // What it points to was only lent. Where there is no transfer queue, the main one is it.
    wtex_vulkan_import import;
    VkExtent3D granularity; // the transfer queue's minImageTransferGranularity
    wtex_abilities enabled;
    wtex_adapter adapter;
    wtex_instance_table instance_vk;
    struct VolkDeviceTable vk;
} wtex_context;

// ---- Opening. Start from zero with an allocator, and close the context whatever fails.

// Creates an instance through `loader`, or through the system's loader if that is NULL.
wtex_status wtex_context_create_instance(wtex_context *context, PFN_vkGetInstanceProcAddr loader);

// Describes the instance's adapters that can run wtex, best first. Free `*adapters` afterwards.
wtex_status wtex_context_list_adapters(const wtex_context *context, bool low_power,
                                       wtex_adapter **adapters, uint32_t *count);

// Takes the adapter that `desc` asks for.
wtex_status wtex_context_choose_adapter(wtex_context *context, const wtex_device_desc *desc);

// Creates a VkDevice on the chosen adapter, with all that wtex can use.
wtex_status wtex_context_create_device(wtex_context *context, const wtex_tuning *tuning);

// In place of those four: takes the application's objects. To describe the adapter, only the
// handles up to the physical device need be set.
wtex_status wtex_context_borrow(wtex_context *context, const wtex_vulkan_import *import);

// The Vulkan version that the VkDevice can be used at. An old instance hides newer functions.
uint32_t wtex_context_version(const wtex_context *context);

// Whether the VkDevice has one of the WTEX_EXT_ extensions, enabled or as a part of that version.
bool wtex_context_has(const wtex_context *context, uint32_t extension);

// Takes from a borrowed adapter the features that its VkDevice did not enable, and returns those.
wtex_features wtex_context_keep_enabled_features(wtex_context *context);

// The last step: loads the VkDevice's functions, settles the profile and starts VMA.
wtex_status wtex_context_open(wtex_context *context, const wtex_tuning *tuning);

// Destroys what the context created. The handles keep their values, for getters that race with it.
void wtex_context_close(wtex_context *context);

// ---- Calling Vulkan

static inline wtex_status wtex_alive(const wtex_context *context) {
    return context->lost ? WTEX_DEVICE_LOST : WTEX_OK;
}

// Whether wtex has a queue besides the application's, and whether that is of another family.
static inline bool wtex_has_second_queue(const wtex_context *context) {
    return context->import.transfer_queue != context->import.handles.queue;
}

static inline bool wtex_has_second_family(const wtex_context *context) {
    return context->import.transfer_queue_family != context->import.handles.queue_family;
}

// Gives an object its label as a debug name, where the instance has them.
void wtex_vk_name(const wtex_context *context, VkObjectType type, uint64_t handle,
                  const char *label);

// Notes that the step `what`, a string literal, gave `result`, and returns the status for that.
wtex_status wtex_vk_fault(wtex_context *context, VkResult result, const char *what);

static inline wtex_status wtex_vk_check(wtex_context *context, VkResult result, const char *what) {
    return result == VK_SUCCESS ? WTEX_OK : wtex_vk_fault(context, result, what);
}

// Calls a Vulkan function that takes the VkDevice first, and gives its result as a status.
#define WTEX_VK(context, function, ...)                                                            \
    wtex_vk_check(context, (context)->vk.function((context)->device, __VA_ARGS__), #function)

// Calls a vkCreate function. Vulkan leaves `*handle` undefined on failure; this leaves it null.
#define WTEX_CREATE(context, function, info, handle)                                               \
    (WTEX_VK(context, function, info, NULL, handle) == WTEX_OK                                     \
         ? WTEX_OK                                                                                 \
         : (*(handle) = VK_NULL_HANDLE, wtex_fault_status()))

#endif
