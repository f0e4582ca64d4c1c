// The parts of a Vulkan driver that executes nothing. For one thread.
#ifndef WTEX_TESTS_IDLE_H
#define WTEX_TESTS_IDLE_H

#define VK_NO_PROTOTYPES
#include <vulkan/vk_icd.h>

#include <stdbool.h>
#include <string.h>

// In a function that looks up `name`: returns `function` if that is it, with or without KHR.
#define OFFER(command, function)                                                                   \
    if (!strcmp(name, #command) || !strcmp(name, #command "KHR"))                                  \
    return (PFN_vkVoidFunction)(function)

// An object of any kind.
typedef struct idle_object {
    uintptr_t loader_data;
    struct idle_object *next;
    uint64_t number; // a semaphore's value, or the bytes of an image or a buffer
    bool transient;
} idle_object;

// Objects last until idle_free_objects.
idle_object *idle_new(uint64_t number);
void idle_free_objects(void);

// The command of this name if it is about semaphores and submits, each of which is complete at
// once. Otherwise NULL.
PFN_vkVoidFunction idle_queue_command(const char *name);

// A stand-in for any command of a device, whose memory types are those in `idle_memory`.
PFN_vkVoidFunction idle_device_command(const char *name);
extern VkPhysicalDeviceMemoryProperties idle_memory;

#endif
