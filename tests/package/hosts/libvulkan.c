// A host that calls the loader's functions, whose names volk uses for variables.
#include "host.h"

PFN_vkGetInstanceProcAddr host_entry_point(void) {
    return vkGetInstanceProcAddr;
}

bool host_run(const wtex_vulkan_handles *handles) {
    return vkQueueWaitIdle(handles->queue) == VK_SUCCESS && use_wtex(handles) &&
           vkQueueSubmit(handles->queue, 0, NULL, VK_NULL_HANDLE) == VK_SUCCESS &&
           vkDeviceWaitIdle(handles->device) == VK_SUCCESS;
}
