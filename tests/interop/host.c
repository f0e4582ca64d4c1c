#include "host.h"

#include <string.h>

#define LOAD(instance, name) ((PFN_##name)test_get_instance_proc_addr(instance, #name))

static _Thread_local bool locked;

bool host_is_locked(void) {
    return locked;
}

static void lock_queue(void *user) {
    host *h = user;
    pthread_mutex_lock(&h->queue_mutex);
    locked = true;
    h->locks++;
}

static void unlock_queue(void *user) {
    host *h = user;
    if (h->on_unlock)
        h->on_unlock(h->user);
    locked = false;
    pthread_mutex_unlock(&h->queue_mutex);
}

static void host_close(void *object) {
    host *h = object;
    const wtex_vulkan_handles *vk = &h->import.handles;
    if (vk->device)
        LOAD(vk->instance, vkDestroyDevice)(vk->device, NULL);
    LOAD(vk->instance, vkDestroyInstance)(vk->instance, NULL);
    pthread_mutex_destroy(&h->queue_mutex);
}

static VkPhysicalDevice find_adapter(VkInstance instance, const char *name) {
    VkPhysicalDevice adapters[16];
    uint32_t count = COUNT_OF(adapters);
    CHECK(vkEnumeratePhysicalDevices(instance, &count, adapters) >= VK_SUCCESS);
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapters[i], &properties);
        if (strcmp(properties.deviceName, name) == 0)
            return adapters[i];
    }
    FAIL("the suite's adapter is gone");
}

host *host_open(void) {
    static const float priority = 1;
    wtex_adapter_info adapter = wtex_device_adapter(test_device());
    uint32_t family = wtex_device_vulkan(test_device()).queue_family;

    host *h = test_alloc(sizeof *h);
    h->features12 = (VkPhysicalDeviceVulkan12Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .timelineSemaphore = VK_TRUE};
    h->queue = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
    h->enabled = (VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .pNext = &h->features12,
                                      .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &h->queue};
    h->import = (wtex_vulkan_import){
        .handles = {.get_instance_proc_addr = test_get_instance_proc_addr, .queue_family = family},
        .enabled = &h->enabled,
        .lock_queue = lock_queue,
        .unlock_queue = unlock_queue,
        .user = h};
    h->desc = test_default_setup().desc;
    h->desc.on_error = test_on_error;

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    wtex_vulkan_handles *vk = &h->import.handles;
    VK(LOAD(VK_NULL_HANDLE, vkCreateInstance)(&info, NULL, &vk->instance));
    pthread_mutex_init(&h->queue_mutex, NULL);
    test_defer(host_close, h);
    vk->physical_device = find_adapter(vk->instance, adapter.name);
    return h;
}

wtex_status host_try_import(host *h, wtex_device **device, wtex_error *error) {
    wtex_vulkan_handles *vk = &h->import.handles;
    if (!vk->device) {
        VK(LOAD(vk->instance, vkCreateDevice)(vk->physical_device, &h->enabled, NULL, &vk->device));
        vkGetDeviceQueue(vk->device, h->queue.queueFamilyIndex, 0, &vk->queue);
    }
    wtex_status status = wtex_device_import(&h->desc, &h->import, device, error);
    test_defer(test_release_device, *device);
    return status;
}

wtex_device *host_import(host *h) {
    wtex_device *device = NULL;
    wtex_error error;
    CHECK_MSG(host_try_import(h, &device, &error) == WTEX_OK, "%s", error.message);
    return device;
}
