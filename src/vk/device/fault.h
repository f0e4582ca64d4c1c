// Why the back end failed. A function that fails returns a status, and leaves the cause in words
// for its own thread, as errno does. The entry point then puts those words in its error.
#ifndef WTEX_VK_DEVICE_FAULT_H
#define WTEX_VK_DEVICE_FAULT_H

#include "base/base.h"
#include <wtex/vulkan.h>

// Not a failure, and never seen by the application. The function had to let go of the device's
// lock before it could do its work, so what its caller had checked may no longer hold. The caller
// checks again, and repeats the call.
#define WTEX_AGAIN WTEX_STATUS_FORCE_32

// Notes the cause of a failure, and returns `status`.
wtex_status wtex_fault(wtex_status status, const char *format, ...) WTEX_PRINTF(2);

// The calling thread's last fault.
const char *wtex_fault_text(void);
wtex_status wtex_fault_status(void);

// The status that stands for a Vulkan result, and the result's name.
wtex_status wtex_result_status(VkResult result);
const char *wtex_result_name(VkResult result);

static inline wtex_status wtex_no_memory(void) {
    (void)wtex_fault(WTEX_OUT_OF_MEMORY, "allocating host memory gave VK_ERROR_OUT_OF_HOST_MEMORY");
    return WTEX_OUT_OF_MEMORY;
}

// The fault of a resource that needs more bytes than the adapter can allocate at once.
wtex_status wtex_too_large(uint64_t bytes, uint64_t limit);

#endif
