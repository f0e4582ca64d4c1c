#include "backends/vulkan.h"

#include <pthread.h>
#include <string.h>

// Adapters or queue families that are looked at.
#define MOST_LISTED 16

bench_vulkan bench_vk;

static pthread_mutex_t queue_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t transfer_mutex = PTHREAD_MUTEX_INITIALIZER;
static VkCommandPool pool;
static VkCommandBuffer command_buffer;
static VkSemaphore timeline;
static uint64_t submitted;

void bench_vk_expect(VkResult result, const char *call) {
    if (result != VK_SUCCESS)
        bench_fail("VkResult %d from %s", result, call);
}

static void lock_queue(void *mutex) {
    pthread_mutex_lock(mutex);
}

static void unlock_queue(void *mutex) {
    pthread_mutex_unlock(mutex);
}

static int rank(VkPhysicalDevice adapter) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(adapter, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return 0;
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 2 : 1;
}

static VkPhysicalDevice best_adapter(VkInstance instance) {
    VkPhysicalDevice adapters[MOST_LISTED];
    uint32_t count = MOST_LISTED, best = 0;
    if (vkEnumeratePhysicalDevices(instance, &count, adapters) < 0 || !count)
        bench_fail("no Vulkan adapter");
    for (uint32_t i = 1; i < count; i++)
        best = rank(adapters[i]) > rank(adapters[best]) ? i : best;
    return adapters[best];
}

// The first family that has just the `wanted` ones of the `among` abilities.
static uint32_t find_family(VkPhysicalDevice adapter, VkQueueFlags wanted, VkQueueFlags among) {
    VkQueueFamilyProperties families[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & among) == wanted)
            return i;
    return VK_QUEUE_FAMILY_IGNORED;
}

static void choose_families(wtex_vulkan_handles *handles) {
    const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    handles->queue_family = find_family(handles->physical_device, both, both);
    if (handles->queue_family == VK_QUEUE_FAMILY_IGNORED)
        bench_fail("the adapter has no graphics queue");
    bench_vk.import.transfer_queue_family =
        find_family(handles->physical_device, VK_QUEUE_TRANSFER_BIT, both | VK_QUEUE_TRANSFER_BIT);
}

static void create_device(wtex_vulkan_handles *handles) {
    // Static, because the import reads them later.
    static wtex_vulkan_wishes wishes;
    static VkPhysicalDeviceVulkan12Features features;
    static VkDeviceQueueCreateInfo queues[2];
    static VkDeviceCreateInfo info;
    static const float priority = 1;
    wtex_error error;
    if (wtex_vulkan_get_wishes(vkGetInstanceProcAddr, handles->instance, handles->physical_device,
                               &wishes, &error))
        bench_fail("%s", error.message);
    features =
        (VkPhysicalDeviceVulkan12Features){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                           wishes.next, .timelineSemaphore = VK_TRUE};
    queues[0] = (VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = handles->queue_family,
                                          .queueCount = 1, .pQueuePriorities = &priority};
    queues[1] = queues[0];
    queues[1].queueFamilyIndex = bench_vk.import.transfer_queue_family;
    bool transfers = bench_vk.import.transfer_queue_family != VK_QUEUE_FAMILY_IGNORED;
    info = (VkDeviceCreateInfo){VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                &features,
                                .queueCreateInfoCount = transfers ? 2 : 1,
                                .pQueueCreateInfos = queues,
                                .enabledExtensionCount = wishes.extension_count,
                                .ppEnabledExtensionNames = wishes.extensions,
                                .pEnabledFeatures = &wishes.features};
    BENCH_VK(vkCreateDevice(handles->physical_device, &info, NULL, &handles->device));
    vkGetDeviceQueue(handles->device, handles->queue_family, 0, &handles->queue);
    if (transfers)
        vkGetDeviceQueue(handles->device, bench_vk.import.transfer_queue_family, 0,
                         &bench_vk.import.transfer_queue);
    bench_vk.import.enabled = &info;
    for (uint32_t i = 0; i < wishes.extension_count; i++)
        if (strcmp(wishes.extensions[i], VK_EXT_HOST_IMAGE_COPY_EXTENSION_NAME) == 0)
            bench_vk.host_copy = true;
}

void bench_vk_open(void) {
    bench_vk.import = (wtex_vulkan_import){.handles = {vkGetInstanceProcAddr},
                                           .lock_queue = lock_queue,
                                           .unlock_queue = unlock_queue,
                                           .user = &queue_mutex};
    wtex_vulkan_handles *handles = &bench_vk.import.handles;
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    BENCH_VK(vkCreateInstance(&instance, NULL, &handles->instance));
    handles->physical_device = best_adapter(handles->instance);
    choose_families(handles);
    vkGetPhysicalDeviceProperties(handles->physical_device, &bench_vk.properties);
    create_device(handles);
    bench_vk.device = handles->device;

    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = handles->queue_family};
    BENCH_VK(vkCreateCommandPool(bench_vk.device, &pool_info, NULL, &pool));
    VkCommandBufferAllocateInfo buffer_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool, .commandBufferCount = 1};
    BENCH_VK(vkAllocateCommandBuffers(bench_vk.device, &buffer_info, &command_buffer));
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    BENCH_VK(vkCreateSemaphore(bench_vk.device, &semaphore, NULL, &timeline));
}

void bench_vk_close(void) {
    vkDestroySemaphore(bench_vk.device, timeline, NULL);
    vkDestroyCommandPool(bench_vk.device, pool, NULL);
    vkDestroyDevice(bench_vk.device, NULL);
    vkDestroyInstance(bench_vk.import.handles.instance, NULL);
}

bool bench_vk_is_cpu(void) {
    return bench_vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

void bench_vk_submit_to(VkQueue queue, const VkSubmitInfo *submit, VkFence fence) {
    pthread_mutex_t *mutex =
        queue == bench_vk.import.transfer_queue ? &transfer_mutex : &queue_mutex;
    lock_queue(mutex);
    BENCH_VK(vkQueueSubmit(queue, 1, submit, fence));
    unlock_queue(mutex);
}

VkCommandBuffer bench_vk_begin(void) {
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    BENCH_VK(vkResetCommandPool(bench_vk.device, pool, 0));
    BENCH_VK(vkBeginCommandBuffer(command_buffer, &info));
    return command_buffer;
}

void bench_vk_submit(VkCommandBuffer commands) {
    if (commands)
        BENCH_VK(vkEndCommandBuffer(commands));
    submitted++;
    VkTimelineSemaphoreSubmitInfo value = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                           .signalSemaphoreValueCount = 1,
                                           .pSignalSemaphoreValues = &submitted};
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           &value,
                           .commandBufferCount = commands != VK_NULL_HANDLE,
                           .pCommandBuffers = &commands,
                           .signalSemaphoreCount = 1,
                           .pSignalSemaphores = &timeline};
    bench_vk_submit_to(bench_vk.import.handles.queue, &submit, VK_NULL_HANDLE);
}

void bench_vk_wait(void) {
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                .pSemaphores = &timeline, .pValues = &submitted};
    BENCH_VK(vkWaitSemaphores(bench_vk.device, &info, UINT64_MAX));
}

void bench_vk_spin(void) {
    for (uint64_t reached = 0; reached < submitted;)
        BENCH_VK(vkGetSemaphoreCounterValue(bench_vk.device, timeline, &reached));
}

VkDeviceMemory bench_vk_allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags required,
                                 VkMemoryPropertyFlags preferred) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(bench_vk.import.handles.physical_device, &memory);
    const VkMemoryPropertyFlags choices[] = {required | preferred, required};
    for (size_t choice = 0; choice < BENCH_COUNT(choices); choice++) {
        for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
            if (!(needs.memoryTypeBits >> i & 1) ||
                choices[choice] & ~memory.memoryTypes[i].propertyFlags)
                continue;
            VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                         i};
            VkDeviceMemory allocated;
            BENCH_VK(vkAllocateMemory(bench_vk.device, &info, NULL, &allocated));
            return allocated;
        }
    }
    bench_fail("no memory type has the properties %#x", required);
}
