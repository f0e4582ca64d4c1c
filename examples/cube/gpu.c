#include "gpu.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_EXTENSIONS = 16
};

static VKAPI_ATTR VkBool32 VKAPI_CALL on_vulkan_message(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types, (void)user;
    fatal("%s", data->pMessage);
}

static void create_instance(struct gpu *gpu, bool windowed, bool validate) {
    const char *extensions[MAX_EXTENSIONS];
    uint32_t count = 0;
    if (windowed) {
        const char **required = glfwGetRequiredInstanceExtensions(&count);
        if (!required)
            fatal("this Vulkan driver cannot present to a window; try --headless");
        memcpy(extensions, required, count * sizeof *required);
    }
    // With this, debuggers show wtex's labels as the names of its images.
    extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    if (validate)
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;

    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkValidationFeatureEnableEXT hazards =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                          .enabledValidationFeatureCount = 1,
                                          .pEnabledValidationFeatures = &hazards};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "cube",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = validate ? &validation : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = validate,
                                 .ppEnabledLayerNames = &layer,
                                 .enabledExtensionCount = count,
                                 .ppEnabledExtensionNames = extensions};
    VkResult result = vkCreateInstance(&info, NULL, &gpu->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        fatal("--validate needs %s, which is not installed", layer);
    check_vulkan(result, "vkCreateInstance");
}

static void create_messenger(struct gpu *gpu) {
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_vulkan_message};
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VK(create(gpu->instance, &info, NULL, &gpu->messenger));
}

// Finds a family that draws, computes and, with a window, presents.
static bool find_queue_family(const struct gpu *gpu, VkPhysicalDevice candidate, uint32_t *family) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(candidate, &count, NULL);
    count = count < COUNT_OF(families) ? count : COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(candidate, &count, families);
    for (*family = 0; *family < count; ++*family) {
        VkBool32 presents = VK_TRUE;
        if (gpu->surface)
            VK(vkGetPhysicalDeviceSurfaceSupportKHR(candidate, *family, gpu->surface, &presents));
        if (presents && (families[*family].queueFlags & needed) == needed)
            return true;
    }
    return false;
}

// Takes the first device that will do, and learns what wtex would like enabled on it.
static void choose_physical_device(struct gpu *gpu, wtex_vulkan_wishes *wishes) {
    VkPhysicalDevice candidates[16];
    uint32_t count = COUNT_OF(candidates);
    VK(vkEnumeratePhysicalDevices(gpu->instance, &count, candidates));
    for (uint32_t i = 0; i < count; i++) {
        gpu->physical_device = candidates[i];
        wtex_error ignored;
        if (find_queue_family(gpu, candidates[i], &gpu->queue_family) &&
            wtex_vulkan_get_wishes(vkGetInstanceProcAddr, gpu->instance, candidates[i], wishes,
                                   &ignored) == WTEX_OK)
            return;
    }
    fatal("the devices here lack Vulkan 1.2%s", gpu->surface ? " or cannot present" : "");
}

static void lock_queue(void *gpu) {
    pthread_mutex_lock(&((struct gpu *)gpu)->queue_lock);
}

static void unlock_queue(void *gpu) {
    pthread_mutex_unlock(&((struct gpu *)gpu)->queue_lock);
}

static void on_wtex_error(void *user, const wtex_error *error) {
    (void)user;
    fatal("%s", error->message);
}

static void on_wtex_lost(void *user, wtex_lost_reason reason, const char *message) {
    (void)user;
    if (reason != WTEX_LOST_DESTROYED)
        fatal("%s", message);
}

static void import_into_wtex(struct gpu *gpu, const VkDeviceCreateInfo *enabled,
                             uint32_t transfer_family) {
    wtex_device_desc desc = {
        .label = "cube", .best_limits = true, .on_error = on_wtex_error, .on_lost = on_wtex_lost};
    wtex_vulkan_import import = {.handles = {.get_instance_proc_addr = vkGetInstanceProcAddr,
                                             .instance = gpu->instance,
                                             .physical_device = gpu->physical_device,
                                             .device = gpu->device,
                                             .queue = gpu->queue,
                                             .queue_family = gpu->queue_family},
                                 .enabled = enabled,
                                 .debug_utils = true,
                                 .lock_queue = lock_queue,
                                 .unlock_queue = unlock_queue,
                                 .user = gpu,
                                 .transfer_queue_family = transfer_family};
    // On this queue the loader's pixels cross the bus while frames are being drawn.
    if (transfer_family != VK_QUEUE_FAMILY_IGNORED)
        vkGetDeviceQueue(gpu->device, transfer_family, 0, &import.transfer_queue);
    wtex_error error;
    if (wtex_device_import(&desc, &import, &gpu->wtex, &error) != WTEX_OK)
        fatal("%s", error.message);
}

// Enables what the program needs on top of wtex's wishes.
static void create_device(struct gpu *gpu, const wtex_vulkan_wishes *wishes) {
    const char *extensions[MAX_EXTENSIONS];
    uint32_t count = wishes->extension_count;
    memcpy(extensions, wishes->extensions, count * sizeof *extensions);
    if (gpu->surface)
        extensions[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;

    VkPhysicalDeviceFeatures supported;
    vkGetPhysicalDeviceFeatures(gpu->physical_device, &supported);
    VkPhysicalDeviceFeatures features = wishes->features;
    features.samplerAnisotropy = supported.samplerAnisotropy;
    gpu->anisotropy = supported.samplerAnisotropy;
    VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = wishes->next,
        .timelineSemaphore = VK_TRUE};

    VkDeviceQueueCreateInfo queues[2] = {{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = gpu->queue_family,
                                          .queueCount = 1,
                                          .pQueuePriorities = &(float){1}}};
    queues[1] = queues[0];
    queues[1].queueFamilyIndex = wishes->transfer_queue_family;
    bool streams = wishes->transfer_queue_family != VK_QUEUE_FAMILY_IGNORED;
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features12,
                               .queueCreateInfoCount = streams ? 2 : 1,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = count,
                               .ppEnabledExtensionNames = extensions,
                               .pEnabledFeatures = &features};
    VK(vkCreateDevice(gpu->physical_device, &info, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);
    import_into_wtex(gpu, &info, wishes->transfer_queue_family);
}

void gpu_init(struct gpu *gpu, GLFWwindow *window, bool validate) {
    *gpu = (struct gpu){0};
    pthread_mutex_init(&gpu->queue_lock, NULL);
    create_instance(gpu, window != NULL, validate);
    if (validate)
        create_messenger(gpu);
    if (window)
        VK(glfwCreateWindowSurface(gpu->instance, window, NULL, &gpu->surface));
    wtex_vulkan_wishes wishes;
    choose_physical_device(gpu, &wishes);
    create_device(gpu, &wishes);
    printf("device: %s\n", wtex_device_adapter(gpu->wtex).name);
}

void gpu_wait_idle(struct gpu *gpu) {
    wtex_wait_idle(gpu->wtex); // the long part, for which the queue need not be locked
    lock_queue(gpu);
    VK(vkQueueWaitIdle(gpu->queue));
    unlock_queue(gpu);
}

void gpu_destroy(struct gpu *gpu) {
    wtex_device_release(gpu->wtex);
    vkDestroyDevice(gpu->device, NULL);
    if (gpu->surface)
        vkDestroySurfaceKHR(gpu->instance, gpu->surface, NULL);
    if (gpu->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy =
            (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
                gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(gpu->instance, gpu->messenger, NULL);
    }
    vkDestroyInstance(gpu->instance, NULL);
    pthread_mutex_destroy(&gpu->queue_lock);
}
