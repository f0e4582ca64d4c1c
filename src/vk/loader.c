#include "vk/loader.h"

#include <pthread.h>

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
