#include "vk/device/fault.h"
#include "base/os.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static WTEX_THREAD_LOCAL struct {
    wtex_status status;
    char text[WTEX_MESSAGE_SIZE];
} last;

wtex_status wtex_fault(wtex_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(last.text, sizeof last.text, format, arguments);
    va_end(arguments);
    return last.status = status;
}

const char *wtex_fault_text(void) {
    return last.text;
}

wtex_status wtex_fault_status(void) {
    return last.status;
}

wtex_status wtex_too_large(uint64_t bytes, uint64_t limit) {
    return wtex_fault(WTEX_OUT_OF_MEMORY,
                      "it needs %" PRIu64
                      " bytes, but the adapter's largest allocation is %" PRIu64,
                      bytes, limit);
}

static const struct {
    VkResult result;
    wtex_status status;
    const char *name;
} results[] = {
#define RESULT(result, status)                                                                     \
    { result, status, #result }
    RESULT(VK_SUCCESS, WTEX_OK),
    RESULT(VK_INCOMPLETE, WTEX_OK),
    RESULT(VK_TIMEOUT, WTEX_PENDING),
    RESULT(VK_ERROR_OUT_OF_HOST_MEMORY, WTEX_OUT_OF_MEMORY),
    RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY, WTEX_OUT_OF_MEMORY),
    RESULT(VK_ERROR_OUT_OF_POOL_MEMORY, WTEX_OUT_OF_MEMORY),
    RESULT(VK_ERROR_FRAGMENTED_POOL, WTEX_OUT_OF_MEMORY),
    RESULT(VK_ERROR_MEMORY_MAP_FAILED, WTEX_OUT_OF_MEMORY),
    RESULT(VK_ERROR_TOO_MANY_OBJECTS, WTEX_OUT_OF_MEMORY),
    RESULT(VK_ERROR_DEVICE_LOST, WTEX_DEVICE_LOST),
    RESULT(VK_ERROR_INCOMPATIBLE_DRIVER, WTEX_UNAVAILABLE),
    RESULT(VK_ERROR_INITIALIZATION_FAILED, WTEX_UNAVAILABLE),
    RESULT(VK_ERROR_LAYER_NOT_PRESENT, WTEX_UNAVAILABLE),
    RESULT(VK_ERROR_EXTENSION_NOT_PRESENT, WTEX_UNAVAILABLE),
    RESULT(VK_ERROR_FEATURE_NOT_PRESENT, WTEX_INTERNAL_ERROR),
    RESULT(VK_ERROR_FORMAT_NOT_SUPPORTED, WTEX_INTERNAL_ERROR),
    RESULT(VK_ERROR_UNKNOWN, WTEX_INTERNAL_ERROR), // last: it stands for all others
#undef RESULT
};

static size_t result_index(VkResult result) {
    size_t i = 0;
    while (results[i].result != result && results[i].result != VK_ERROR_UNKNOWN)
        i++;
    return i;
}

wtex_status wtex_result_status(VkResult result) {
    return results[result_index(result)].status;
}

const char *wtex_result_name(VkResult result) {
    return results[result_index(result)].name;
}
