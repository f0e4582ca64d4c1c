// A Vulkan driver in front of the Mesa driver that WTEX_TEST_MUTED names, on a machine without its
// GPU. That driver describes the GPU and compiles the shaders, but is given nothing to execute.
// Intel's, on a stub of the kernel, also lays out the images and records the commands. AMD's null
// device has no memory and crashes in vkCreateImage, so there those end here as well.
#include "idle.h"

#include <dlfcn.h>
#include <stdlib.h>

static PFN_vkGetDeviceProcAddr find_real_device_command;
static PFN_vkDestroyInstance destroy_real_instance;

static bool is_null_device(void) {
    const char *library = getenv("WTEX_TEST_MUTED");
    return library && strstr(library, "radeon");
}

// ---- What the null device lacks

static void get_memory(void *self, VkPhysicalDeviceMemoryProperties *out) {
    (void)self;
    const VkMemoryPropertyFlags host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    *out = idle_memory = (VkPhysicalDeviceMemoryProperties){
        3,
        {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
         {host, 1},
         {host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}},
        2,
        {{1ULL << 32, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {1ULL << 32}}};
}

static void get_memory2(void *self, VkPhysicalDeviceMemoryProperties2 *out) {
    get_memory(self, &out->memoryProperties);
}

static bool is_for_compiler(const char *name) {
    return strncmp(name, "vkCmd", 5) != 0 &&
           (strstr(name, "Shader") || strstr(name, "Pipeline") || strstr(name, "SetLayout") ||
            strstr(name, "RenderPass") || !strcmp(name, "vkDestroyDevice"));
}

// ---- The loader's way in

static PFN_vkVoidFunction find_device_command(VkDevice device, const char *name) {
    OFFER(vkGetDeviceProcAddr, find_device_command);
    PFN_vkVoidFunction real = find_real_device_command(device, name);
    if (real && is_null_device() && !is_for_compiler(name))
        return idle_device_command(name);
    return real && idle_queue_command(name) ? idle_queue_command(name) : real;
}

static void destroy_instance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    destroy_real_instance(instance, allocator);
    idle_free_objects();
}

static PFN_vkVoidFunction real_symbol(const char *name) {
    void *library = dlopen(getenv("WTEX_TEST_MUTED"), RTLD_NOW);
    void *symbol = library ? dlsym(library, name) : NULL;
    PFN_vkVoidFunction function;
    memcpy(&function, &symbol, sizeof function);
    if (!function)
        abort();
    return function;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                   const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                   const char *name) {
    PFN_vkVoidFunction real =
        ((PFN_vkGetInstanceProcAddr)real_symbol("vk_icdGetInstanceProcAddr"))(instance, name);
    if (!real)
        return NULL;
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        find_real_device_command = (PFN_vkGetDeviceProcAddr)real;
    if (!strcmp(name, "vkDestroyInstance"))
        destroy_real_instance = (PFN_vkDestroyInstance)real;
    OFFER(vkGetDeviceProcAddr, find_device_command);
    OFFER(vkDestroyInstance, destroy_instance);
    if (is_null_device()) {
        OFFER(vkGetPhysicalDeviceMemoryProperties, get_memory);
        OFFER(vkGetPhysicalDeviceMemoryProperties2, get_memory2);
    }
    return idle_queue_command(name) ? idle_queue_command(name) : real;
}
