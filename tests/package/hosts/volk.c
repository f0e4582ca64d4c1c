// A host with its own volk, whose globals wtex must not load over.
#define VOLK_IMPLEMENTATION
#include <volk.h>

#include "host.h"

PFN_vkGetInstanceProcAddr host_entry_point(void) {
    return volkInitialize() == VK_SUCCESS ? vkGetInstanceProcAddr : NULL;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL finds_nothing(VkDevice device, const char *name) {
    (void)device;
    (void)name;
    return NULL;
}

bool host_run(const wtex_vulkan_handles *handles) {
    volkLoadInstance(handles->instance);
    volkLoadDevice(handles->device);

    // volk fills tables through this global, so a shared copy would either use or replace it.
    vkGetDeviceProcAddr = finds_nothing;
    return use_wtex(handles) && vkGetDeviceProcAddr == finds_nothing &&
           volkGetLoadedInstance() == handles->instance &&
           volkGetLoadedDevice() == handles->device &&
           vkDeviceWaitIdle(handles->device) == VK_SUCCESS;
}
