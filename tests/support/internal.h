// What the parts of the harness share with each other.
#ifndef WTEX_TESTS_INTERNAL_H
#define WTEX_TESTS_INTERNAL_H

#include "harness.h"

// ---- runner.c

// Whether the case that is being cleaned up has failed.
bool harness_case_failed(void);

// Sets the one function that runs after the last case. What it reports is one more failure.
void harness_at_end(void (*finish)(void));

// ---- settings.c. Each ends the process on a value that it does not know.

// An environment variable's value, or `fallback` if it is unset or empty.
const char *harness_setting(const char *name, const char *fallback);

// The index of `value` among `choices`, for the variable `name`.
uint32_t harness_choice(const char *name, const char *value, const char *const *choices,
                        size_t count);

// WTEX_TEST_SEED.
uint64_t harness_seed(void);

// ---- random.c

// Seeds the case's generator.
void harness_seed_case(const char *name, int iteration);

// ---- reports.c

// Records a message that fails the case. Thread-safe.
void harness_report(const char *format, ...) TEST_PRINTF(1);

// Prints and drops the errors and messages that were not taken, and says how many there were.
unsigned harness_print_reports(void);

// ---- instance.c

// vkCreateInstance and vkDestroyInstance, with the validation layer and its messenger.
VKAPI_ATTR VkResult VKAPI_CALL harness_create_instance(const VkInstanceCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkInstance *instance);
VKAPI_ATTR void VKAPI_CALL harness_destroy_instance(VkInstance instance,
                                                    const VkAllocationCallbacks *allocator);

// Sets the hardware of the instances that this thread makes from now on.
void harness_present(uint32_t hardware);

// The hardware that this adapter's instance presents.
uint32_t harness_hardware(VkPhysicalDevice adapter);

// What all the handles of one instance, or of one device, have in common.
static inline const void *harness_dispatch_key(const void *handle) {
    return *(const void *const *)handle;
}

// ---- leaks.c

// Keeps the libraries that are loaded now, the driver among them, until the process ends.
void harness_keep_libraries(void);

// ---- loader.c

// A command that the harness puts in front of the driver's. A table of them ends with a NULL name.
typedef struct harness_command {
    const char *name;
    PFN_vkVoidFunction function;
} harness_command;
#define HARNESS_COMMAND(name, function)                                                            \
    { #name, (PFN_vkVoidFunction)(function) }

// Keeps the case's intercepts from what this thread looks up, or stops doing so.
void harness_hide_intercepts(bool hide);

// ---- hardware.c

extern const harness_command harness_hardware_commands[];

// The memory that an adapter presents, and the driver's memory type behind each of its types.
typedef struct harness_memory_layout {
    VkPhysicalDeviceMemoryProperties shown;
    VkPhysicalDeviceMemoryProperties real;
    uint32_t real_type[VK_MAX_MEMORY_TYPES];
} harness_memory_layout;
harness_memory_layout harness_memory_layout_of(VkPhysicalDevice adapter);

// Describes an adapter's queue families, and says how many there are.
#define HARNESS_FAMILIES 16U
uint32_t harness_families(VkPhysicalDevice adapter,
                          VkQueueFamilyProperties families[HARNESS_FAMILIES]);

// Whether the presented hardware lacks a format.
bool harness_hides_format(VkPhysicalDevice adapter, VkFormat format);

// The largest nonCoherentAtomSize that Vulkan allows.
#define HARNESS_ATOM 256U

// ---- memory.c

extern const harness_command harness_memory_commands[];

// ---- second_queue.c

// vkGetPhysicalDeviceQueueFamilyProperties, with the family that the hardware presents.
VKAPI_ATTR void VKAPI_CALL harness_get_families(VkPhysicalDevice adapter, uint32_t *count,
                                                VkQueueFamilyProperties *families);

// Takes that family's queue, which must be the last, out of `info`, and says whether it was there.
// If so, open it once the device exists. Closing, and noting an image, suit any device.
bool harness_drop_second_queue(VkPhysicalDevice adapter, VkDeviceCreateInfo *info);
void harness_open_second_queue(VkPhysicalDevice adapter, VkDevice device);
void harness_close_second_queue(VkDevice device);
void harness_note_image(VkDevice device, VkImage image, const VkImageCreateInfo *info);

// The commands are only for a device that has it.
bool harness_has_second_queue(VkDevice device);
extern const harness_command harness_second_queue_commands[];

// ---- dirty.c

// A queue family that `info` leaves free for harness_dirty, or VK_QUEUE_FAMILY_IGNORED.
uint32_t harness_spare_family(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info);

// Fills new memory with bytes that are not zero: through a mapping if `flags` allow one, else on
// queue 0 of the spare family. Not thread-safe.
void harness_dirty(VkDevice device, uint32_t spare_family, VkDeviceMemory memory,
                   const VkMemoryAllocateInfo *info, VkMemoryPropertyFlags flags);

// ---- import.c

// A Vulkan device that plays the application's.
typedef struct harness_host harness_host;

// Makes a Vulkan device of the setup's origin and imports it. `*host` is NULL on failure.
wtex_status harness_import(const test_setup *setup, harness_host **host, wtex_device **device,
                           wtex_error *error);

// Destroys the Vulkan device, once wtex has let go of it. NULL does nothing.
void harness_host_destroy(harness_host *host);

#endif
