// Vulkan's results as statuses and words.
#ifndef WTEX_VK_RESULT_H
#define WTEX_VK_RESULT_H

#include <wtex/vulkan.h>

// Fills `error` and returns its status. For failures before there is a device.
wtex_status wtex_fail(wtex_error *error, wtex_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The status that stands for a Vulkan result, and the result's name.
wtex_status wtex_result_status(VkResult result);
const char *wtex_result_name(VkResult result);

#endif
