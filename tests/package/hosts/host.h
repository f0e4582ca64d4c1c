// An application with its own VkDevice. host.c is its main; each other file here is one way in
// which it may already use Vulkan, and defines the two functions below.
#ifndef WTEX_TESTS_HOST_H
#define WTEX_TESTS_HOST_H

#include "../consumer/round_trip.h"

#include <wtex/vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

// The entry point through which the host makes its device. NULL on failure.
PFN_vkGetInstanceProcAddr host_entry_point(void);

// Uses the host's own libraries on its device before and after use_wtex. Whether all of it worked,
// and wtex left them as they were.
bool host_run(const wtex_vulkan_handles *handles);

// Makes a round trip on a device of wtex's own, and one on the host's.
bool use_wtex(const wtex_vulkan_handles *handles);

#ifdef __cplusplus
}
#endif
#endif
