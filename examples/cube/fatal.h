// The example's whole error policy: say what failed, and exit.
#ifndef CUBE_FATAL_H
#define CUBE_FATAL_H

#include <vulkan/vulkan.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

// Prints the message and exits with a failure.
_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Exits if the Vulkan call returns an error.
#define VK(call) check_vulkan(call, #call)
void check_vulkan(VkResult result, const char *call);

#endif
