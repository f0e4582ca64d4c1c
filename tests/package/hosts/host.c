#include "host.h"

#include <stdio.h>

#define CALL(handles, name)                                                                        \
    ((PFN_##name)(handles).get_instance_proc_addr((handles).instance, #name))

static const float priority = 1;
static const VkDeviceQueueCreateInfo queue_info = {.sType =
                                                       VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                   .queueCount = 1,
                                                   .pQueuePriorities = &priority};
static const VkPhysicalDeviceVulkan12Features features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
static const VkDeviceCreateInfo device_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                               .pNext = &features,
                                               .queueCreateInfoCount = 1,
                                               .pQueueCreateInfos = &queue_info};

bool use_wtex(const wtex_vulkan_handles *handles) {
    wtex_vulkan_import import = {
        .handles = *handles, .enabled = &device_info, .single_threaded = true};
    wtex_device *device = NULL;
    bool ok = wtex_device_import(NULL, &import, &device, NULL) == WTEX_OK &&
              round_trip_on_own_device() && round_trip(device);
    wtex_device_release(device);
    return ok;
}

static int fail(const char *what) {
    fprintf(stderr, "host: %s\n", what);
    return 1;
}

int main(void) {
    wtex_vulkan_handles vk = {.get_instance_proc_addr = host_entry_point()};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
    if (!vk.get_instance_proc_addr ||
        CALL(vk, vkCreateInstance)(&instance_info, NULL, &vk.instance) != VK_SUCCESS)
        return fail("no instance");

    uint32_t count = 1;
    CALL(vk, vkEnumeratePhysicalDevices)(vk.instance, &count, &vk.physical_device);
    if (!vk.physical_device ||
        CALL(vk, vkCreateDevice)(vk.physical_device, &device_info, NULL, &vk.device) != VK_SUCCESS)
        return fail("no device");
    CALL(vk, vkGetDeviceQueue)(vk.device, 0, 0, &vk.queue);

    bool ok = host_run(&vk);
    CALL(vk, vkDestroyDevice)(vk.device, NULL);
    CALL(vk, vkDestroyInstance)(vk.instance, NULL);
    return ok ? 0 : fail("wtex and the host's own libraries disturb each other");
}
