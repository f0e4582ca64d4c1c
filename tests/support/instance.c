// Vulkan instances with the validation layer on.
#include "internal.h"
#include "system.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMES 64

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

typedef struct instance_record {
    struct instance_record *next;
    const void *key;
    VkDebugUtilsMessengerEXT messenger;
    uint32_t hardware;
} instance_record;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static instance_record *instances;
static _Thread_local uint32_t next_hardware;
static bool has_layer;

static instance_record **link_of(const void *handle) {
    instance_record **link = &instances;
    while (*link && (*link)->key != harness_dispatch_key(handle))
        link = &(*link)->next;
    return link;
}

void harness_present(uint32_t hardware) {
    next_hardware = hardware;
}

uint32_t harness_hardware(VkPhysicalDevice adapter) {
    pthread_mutex_lock(&mutex);
    const instance_record *record = *link_of(adapter);
    uint32_t hardware = record ? record->hardware : 0;
    pthread_mutex_unlock(&mutex);
    return hardware;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user) {
    (void)severity, (void)type, (void)user;
    const char *id = data->pMessageIdName ? data->pMessageIdName : "";
    // The loader's own messages are about the machine, such as drivers that find no hardware.
    if (strcmp(id, "Loader Message") != 0 && data->pMessageIdName)
        harness_report("[%s] %s", id, data->pMessage);
    return VK_FALSE;
}

// The layer renamed its settings in 1.3.272, and later versions warn about the old names.
static void configure_layer(uint32_t version) {
    if (version < VK_MAKE_API_VERSION(0, 1, 3, 272)) {
        test_set_variable("VK_LAYER_ENABLES",
                          "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                          "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
        return;
    }
    test_set_variable("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true");
    test_set_variable("VK_KHRONOS_VALIDATION_SYNCVAL_SUBMIT_TIME_VALIDATION", "true");
    test_set_variable("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true");
    test_set_variable("VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT", "false");
}

static void find_layer(void) {
    VkLayerProperties layers[MOST_NAMES];
    uint32_t count = MOST_NAMES;
    if (vkEnumerateInstanceLayerProperties(&count, layers) < 0)
        return;
    for (uint32_t i = 0; i < count && !has_layer; i++) {
        has_layer = strcmp(layers[i].layerName, validation_layer) == 0;
        if (has_layer)
            configure_layer(layers[i].specVersion);
    }
}

// Copies a list of names into `to` with `extra` among them, and gives the new length.
static uint32_t with_name(const char *to[MOST_NAMES], const char *const *names, uint32_t count,
                          const char *extra) {
    uint32_t length = 0;
    to[length++] = extra;
    for (uint32_t i = 0; i < count && length < MOST_NAMES; i++)
        if (strcmp(names[i], extra) != 0)
            to[length++] = names[i];
    return length;
}

VKAPI_ATTR VkResult VKAPI_CALL harness_create_instance(const VkInstanceCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkInstance *instance) {
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .pNext = info->pNext,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_message,
    };
    const char *layers[MOST_NAMES];
    const char *extensions[MOST_NAMES];
    VkInstanceCreateInfo checked = *info;
    checked.pNext = &messenger;
    checked.ppEnabledExtensionNames = extensions;
    checked.enabledExtensionCount =
        with_name(extensions, info->ppEnabledExtensionNames, info->enabledExtensionCount,
                  VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (test_validation_enabled() && !test_validation_is_imposed()) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, find_layer);
        if (!has_layer) {
            harness_report("%s is missing. Install it, or set WTEX_TEST_VALIDATION=off",
                           validation_layer);
            return VK_ERROR_LAYER_NOT_PRESENT;
        }
        checked.ppEnabledLayerNames = layers;
        checked.enabledLayerCount =
            with_name(layers, info->ppEnabledLayerNames, info->enabledLayerCount, validation_layer);
    }
    VkResult result = vkCreateInstance(&checked, allocator, instance);
    if (result != VK_SUCCESS)
        return result;

    harness_keep_libraries();
    instance_record *record = calloc(1, sizeof *record);
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(*instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    messenger.pNext = NULL;
    if (!record || create(*instance, &messenger, NULL, &record->messenger) != VK_SUCCESS)
        abort();
    record->key = harness_dispatch_key(*instance);
    record->hardware = next_hardware;
    pthread_mutex_lock(&mutex);
    record->next = instances;
    instances = record;
    pthread_mutex_unlock(&mutex);
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL harness_destroy_instance(VkInstance instance,
                                                    const VkAllocationCallbacks *allocator) {
    if (!instance)
        return;
    pthread_mutex_lock(&mutex);
    instance_record **link = link_of(instance);
    instance_record *record = *link;
    if (record)
        *link = record->next;
    pthread_mutex_unlock(&mutex);
    if (record) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy =
            (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
                instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(instance, record->messenger, NULL);
        free(record);
    }
    vkDestroyInstance(instance, allocator);
}
