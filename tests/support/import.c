// The application's side of an imported test device.
#include "internal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define LOAD(instance, name) ((PFN_##name)test_get_instance_proc_addr(instance, #name))

struct harness_host {
    wtex_vulkan_handles handles;
    pthread_mutex_t queue_mutex;
};

static void lock_queue(void *user) {
    if (pthread_mutex_lock(&((harness_host *)user)->queue_mutex) != 0)
        harness_report("The queue was locked twice by one thread");
}

static void unlock_queue(void *user) {
    if (pthread_mutex_unlock(&((harness_host *)user)->queue_mutex) != 0)
        harness_report("The queue was unlocked by a thread that had not locked it");
}

static wtex_status failure(wtex_error *error, const char *step, VkResult result) {
    bool memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    wtex_status status = memory ? WTEX_OUT_OF_MEMORY : WTEX_UNAVAILABLE;
    if (error) {
        *error = (wtex_error){.status = status};
        snprintf(error->message, sizeof error->message, "%s gave VkResult %d", step, (int)result);
    }
    return status;
}

// Takes a discrete GPU if there is one, else the first adapter, and its first general queue family.
static VkResult choose_adapter(wtex_vulkan_handles *handles) {
    VkPhysicalDevice adapters[16];
    uint32_t count = COUNT_OF(adapters);
    VkResult result = vkEnumeratePhysicalDevices(handles->instance, &count, adapters);
    if (result < 0 || count == 0)
        return VK_ERROR_INITIALIZATION_FAILED;
    handles->physical_device = adapters[0];
    while (count-- > 0) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapters[count], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
            handles->physical_device = adapters[count];
    }

    const VkQueueFlags general = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[HARNESS_FAMILIES];
    count = harness_families(handles->physical_device, families);
    for (handles->queue_family = 0; handles->queue_family < count; handles->queue_family++)
        if ((families[handles->queue_family].queueFlags & general) == general)
            return VK_SUCCESS;
    return VK_ERROR_INITIALIZATION_FAILED;
}

VkQueue test_transfer_queue(const wtex_vulkan_handles *handles, uint32_t family) {
    VkQueue queue = VK_NULL_HANDLE;
    if (family != VK_QUEUE_FAMILY_IGNORED)
        ((PFN_vkGetDeviceQueue)LOAD(handles->instance, vkGetDeviceProcAddr)(
            handles->device, "vkGetDeviceQueue"))(handles->device, family, 0, &queue);
    return queue;
}

static wtex_status create_instance(test_origin origin, wtex_vulkan_handles *handles,
                                   wtex_error *error) {
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = origin == TEST_BASELINE ? VK_API_VERSION_1_2 : VK_API_VERSION_1_3};
    const char *portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = 1,
                                 .ppEnabledExtensionNames = &portability};
    VkResult result = harness_create_instance(&info, NULL, &handles->instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        info.flags = info.enabledExtensionCount = 0;
        result = harness_create_instance(&info, NULL, &handles->instance);
    }
    if (result != VK_SUCCESS) {
        handles->instance = VK_NULL_HANDLE;
        return failure(error, "vkCreateInstance", result);
    }
    result = choose_adapter(handles);
    return result == VK_SUCCESS ? WTEX_OK : failure(error, "Choosing an adapter", result);
}

static void keep_only_compression(wtex_vulkan_wishes *wishes, bool vulkan_1_1) {
    const VkPhysicalDeviceFeatures all = wishes->features;
    *wishes = (wtex_vulkan_wishes){
        .features = {.textureCompressionBC = all.textureCompressionBC,
                     .textureCompressionETC2 = all.textureCompressionETC2,
                     .textureCompressionASTC_LDR = all.textureCompressionASTC_LDR}};
    if (vulkan_1_1)
        wishes->extensions[wishes->extension_count++] = VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME;
}

static wtex_status create_and_import(const test_setup *setup, harness_host *host,
                                     wtex_device **device, wtex_error *error) {
    wtex_vulkan_handles *handles = &host->handles;
    wtex_vulkan_wishes wishes;
    wtex_status status = wtex_vulkan_get_wishes(test_get_instance_proc_addr, handles->instance,
                                                handles->physical_device, &wishes, error);
    if (status != WTEX_OK)
        return status;
    VkPhysicalDeviceProperties properties;
    LOAD(handles->instance, vkGetPhysicalDeviceProperties)(handles->physical_device, &properties);
    const bool vulkan_1_1 = properties.apiVersion < VK_API_VERSION_1_2;
    if (setup->origin == TEST_BASELINE)
        keep_only_compression(&wishes, vulkan_1_1);

    const float priority = 1;
    const uint32_t second = wishes.transfer_queue_family;
    const bool lends = setup->origin != TEST_BASELINE && second != VK_QUEUE_FAMILY_IGNORED;
    const VkDeviceQueueCreateInfo queues[] = {
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, handles->queue_family, 1, &priority},
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, second, 1, &priority}};
    VkPhysicalDeviceSynchronization2Features synchronization_2 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, wishes.next, VK_TRUE};
    const bool vulkan_1_3 =
        setup->origin != TEST_BASELINE && properties.apiVersion >= VK_API_VERSION_1_3;
    const VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = vulkan_1_3 ? &synchronization_2 : wishes.next,
        .timelineSemaphore = VK_TRUE};
    const VkPhysicalDeviceTimelineSemaphoreFeatures old_features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, wishes.next, VK_TRUE};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = vulkan_1_1 ? (const void *)&old_features : &features,
                                     .queueCreateInfoCount = lends ? 2 : 1,
                                     .pQueueCreateInfos = queues,
                                     .enabledExtensionCount = wishes.extension_count,
                                     .ppEnabledExtensionNames = wishes.extensions,
                                     .pEnabledFeatures = &wishes.features};
    VkResult result = LOAD(handles->instance, vkCreateDevice)(handles->physical_device, &info, NULL,
                                                              &handles->device);
    if (result != VK_SUCCESS) {
        handles->device = VK_NULL_HANDLE;
        return failure(error, "vkCreateDevice", result);
    }
    vkGetDeviceQueue(handles->device, handles->queue_family, 0, &handles->queue);
    VkQueue transfer_queue = lends ? test_transfer_queue(handles, second) : VK_NULL_HANDLE;

    const wtex_vulkan_import import = {.handles = *handles,
                                       .enabled = &info,
                                       .debug_utils = setup->origin != TEST_BASELINE,
                                       .lock_queue = lock_queue,
                                       .unlock_queue = unlock_queue,
                                       .user = host,
                                       .transfer_queue = transfer_queue,
                                       .transfer_queue_family = second};
    return wtex_device_import(&setup->desc, &import, device, error);
}

wtex_status harness_import(const test_setup *setup, harness_host **host, wtex_device **device,
                           wtex_error *error) {
    *device = NULL;
    *host = calloc(1, sizeof **host);
    if (!*host)
        abort();
    (*host)->handles.get_instance_proc_addr = test_get_instance_proc_addr;
    pthread_mutexattr_t checked;
    pthread_mutexattr_init(&checked);
    pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&(*host)->queue_mutex, &checked);
    pthread_mutexattr_destroy(&checked);

    wtex_status status = create_instance(setup->origin, &(*host)->handles, error);
    if (status == WTEX_OK)
        status = create_and_import(setup, *host, device, error);
    if (status != WTEX_OK) {
        harness_host_destroy(*host);
        *host = NULL;
    }
    return status;
}

void harness_host_destroy(harness_host *host) {
    if (!host)
        return;
    if (host->handles.device)
        LOAD(host->handles.instance, vkDestroyDevice)(host->handles.device, NULL);
    harness_destroy_instance(host->handles.instance, NULL);
    pthread_mutex_destroy(&host->queue_mutex);
    free(host);
}
