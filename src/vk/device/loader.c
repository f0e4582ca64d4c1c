#include "vk/device/loader.h"
#include "base/os.h"

// volk fills tables through its own globals, which are private to this library.
static wtex_mutex volk_lock = WTEX_MUTEX_INITIALIZER;

PFN_vkGetInstanceProcAddr wtex_system_loader(void) {
    wtex_mutex_lock(&volk_lock);
    PFN_vkGetInstanceProcAddr loader =
        volkInitialize() == VK_SUCCESS ? vkGetInstanceProcAddr : NULL;
    wtex_mutex_unlock(&volk_lock);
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
    wtex_mutex_lock(&volk_lock);
    vkGetDeviceProcAddr = instance->vkGetDeviceProcAddr;
    volkLoadDeviceTable(table, device);
    wtex_mutex_unlock(&volk_lock);
}
