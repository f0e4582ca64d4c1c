// Fails Vulkan calls and allocations. Each one that could fail is a point, numbered from 0.
#ifndef WTEX_TESTS_ROBUST_INJECT_H
#define WTEX_TESTS_ROBUST_INJECT_H

#include "common.h"

typedef enum fault_kind {
    ONE_REFUSAL, // this point alone runs out of memory
    EXHAUSTION,  // so do all after it, until the wtex call returns
    LOSS,        // the device is lost from here on; the real queue stays healthy
    FAULT_KINDS
} fault_kind;

// The names of points.
typedef enum point_name {
    POINT_allocate,
#define POINT(name) POINT_##name,
#define VULKAN_POINTS(X)                                                                           \
    X(vkCreateInstance)                                                                            \
    X(vkEnumeratePhysicalDevices)                                                                  \
    X(vkEnumerateDeviceExtensionProperties)                                                        \
    X(vkEnumerateDeviceLayerProperties)                                                            \
    X(vkGetPhysicalDeviceImageFormatProperties2)                                                   \
    X(vkCreateDevice)                                                                              \
    X(vkSetDebugUtilsObjectNameEXT)                                                                \
    X(vkAllocateMemory)                                                                            \
    X(vkMapMemory)                                                                                 \
    X(vkFlushMappedMemoryRanges)                                                                   \
    X(vkInvalidateMappedMemoryRanges)                                                              \
    X(vkBindBufferMemory)                                                                          \
    X(vkBindImageMemory)                                                                           \
    X(vkCreateBuffer)                                                                              \
    X(vkCreateImage)                                                                               \
    X(vkCreateImageView)                                                                           \
    X(vkCreateSemaphore)                                                                           \
    X(vkCreateCommandPool)                                                                         \
    X(vkResetCommandPool)                                                                          \
    X(vkAllocateCommandBuffers)                                                                    \
    X(vkBeginCommandBuffer)                                                                        \
    X(vkEndCommandBuffer)                                                                          \
    X(vkCreateRenderPass)                                                                          \
    X(vkCreateFramebuffer)                                                                         \
    X(vkCreateSampler)                                                                             \
    X(vkCreateDescriptorSetLayout)                                                                 \
    X(vkCreatePipelineLayout)                                                                      \
    X(vkCreateShaderModule)                                                                        \
    X(vkCreateComputePipelines)                                                                    \
    X(vkCreateGraphicsPipelines)                                                                   \
    X(vkCreateDescriptorPool)                                                                      \
    X(vkAllocateDescriptorSets)                                                                    \
    X(vkQueueSubmit)                                                                               \
    X(vkQueueWaitIdle)                                                                             \
    X(vkWaitSemaphores)                                                                            \
    X(vkGetSemaphoreCounterValue)                                                                  \
    X(vkCopyMemoryToImageEXT)                                                                      \
    X(vkCopyImageToMemoryEXT)                                                                      \
    X(vkTransitionImageLayoutEXT)
    VULKAN_POINTS(POINT)
#undef POINT
    POINT_NAMES
} point_name;

const char *point_text(point_name name);

// Whether Vulkan lets a call of this name report a lost device.
bool point_can_lose(point_name name);

#define MOST_POINTS 2048U
#define NO_POINT UINT32_MAX

typedef struct injector {
    uint32_t target; // the point to fail, or NO_POINT
    fault_kind kind;
    bool armed;     // points count only while it is set
    bool fired;     // the target was reached
    bool failing;   // of EXHAUSTION and LOSS: it still goes on
    uint32_t count; // of the points so far
    point_name names[MOST_POINTS];
} injector;

// The test's own thread may use it between calls of wtex.
extern injector faults;

// Puts the injector in front of the private devices that the case makes from now on. Through it,
// work is never seen to finish until it is waited for, so a program meets the same points each
// time.
void inject_install(void);

// Starts a new count, unarmed, for a new device.
void inject_reset(uint32_t target, fault_kind kind);

// For counted_heap.refuses.
bool inject_allocation(void);

#endif
