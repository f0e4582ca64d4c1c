#include "vk/loader.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

// volk fills tables through its own globals, which are private to this library.
static pthread_mutex_t volk_lock = PTHREAD_MUTEX_INITIALIZER;

PFN_vkGetInstanceProcAddr wtex_system_loader(void) {
    pthread_mutex_lock(&volk_lock);
    PFN_vkGetInstanceProcAddr loader =
        volkInitialize() == VK_SUCCESS ? vkGetInstanceProcAddr : NULL;
    pthread_mutex_unlock(&volk_lock);
    return loader;
}

void wtex_load_instance(PFN_vkGetInstanceProcAddr loader, VkInstance instance,
                        wtex_instance_table *table) {
#define WTEX_LOAD(name) table->name = (PFN_##name)loader(instance, #name);
    WTEX_INSTANCE_FUNCTIONS(WTEX_LOAD)
#undef WTEX_LOAD
}

void wtex_load_device(const wtex_instance_table *instance, VkDevice device,
                      struct VolkDeviceTable *table) {
    pthread_mutex_lock(&volk_lock);
    vkGetDeviceProcAddr = instance->vkGetDeviceProcAddr;
    volkLoadDeviceTable(table, device);
    pthread_mutex_unlock(&volk_lock);
}

wtex_status wtex_fail(wtex_error *error, wtex_status status, const char *format, ...) {
    error->status = status;
    error->rule = WTEX_RULE_NONE;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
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
