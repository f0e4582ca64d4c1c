#include "vk/link.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_ADAPTERS = 64
};

static wtex_status failed(wtex_error *error, const char *call, VkResult result) {
    return wtex_fail(
        error, wtex_result_status(result), "%s gave %s%s", call, wtex_result_name(result),
        result == VK_ERROR_INCOMPATIBLE_DRIVER ? ": is a Vulkan driver installed?" : "");
}

wtex_status wtex_link_create_instance(wtex_link *link, PFN_vkGetInstanceProcAddr loader,
                                      wtex_error *error) {
    if (!loader)
        loader = wtex_system_loader();
    PFN_vkCreateInstance create =
        loader ? (PFN_vkCreateInstance)loader(VK_NULL_HANDLE, "vkCreateInstance") : NULL;
    if (!create)
        return wtex_fail(error, WTEX_UNAVAILABLE, "the Vulkan loader (libvulkan) was not found");

    const char *debug_utils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "wtex",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = 1,
                                 .ppEnabledExtensionNames = &debug_utils};
    // Asking outright spares the listing of extensions, which loads every driver once more.
    VkInstance instance;
    VkResult result = create(&info, NULL, &instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        info.enabledExtensionCount = 0;
        result = create(&info, NULL, &instance);
    }
    if (result != VK_SUCCESS)
        return failed(error, "vkCreateInstance", result);
    link->owned = true;
    link->import.handles.get_instance_proc_addr = loader;
    link->import.handles.instance = instance;
    link->import.debug_utils = info.enabledExtensionCount;
    wtex_load_instance(loader, instance, &link->vk);
    return WTEX_OK;
}

static int rank(const wtex_adapter *adapter, bool low_power) {
    switch (adapter->info.type) {
    case WTEX_ADAPTER_DISCRETE:
        return low_power ? 1 : 0;
    case WTEX_ADAPTER_INTEGRATED:
        return low_power ? 0 : 1;
    case WTEX_ADAPTER_CPU:
        return 3;
    default:
        return 2;
    }
}

wtex_status wtex_link_list_adapters(const wtex_link *link, const wtex_allocator *heap,
                                    bool low_power, wtex_adapter **adapters, uint32_t *count,
                                    wtex_error *error) {
    *adapters = NULL;
    *count = 0;
    VkPhysicalDevice handles[MAX_ADAPTERS];
    uint32_t found = MAX_ADAPTERS;
    VkResult result =
        link->vk.vkEnumeratePhysicalDevices(link->import.handles.instance, &found, handles);
    if (result < 0)
        return failed(error, "vkEnumeratePhysicalDevices", result);
    if (!found)
        return wtex_fail(error, WTEX_UNAVAILABLE, "Vulkan lists no adapter");
    wtex_adapter *list = *adapters = wtex_allocate(heap, found * sizeof *list);
    if (!list)
        return failed(error, "listing adapters", VK_ERROR_OUT_OF_HOST_MEMORY);

    wtex_adapter adapter;
    for (uint32_t i = 0; i < found; i++) {
        WTEX_TRY(wtex_adapter_describe(&link->vk, heap, handles[i], &adapter, error));
        if (wtex_adapter_lacks(&adapter))
            continue;
        uint32_t at = (*count)++;
        for (; at && rank(&list[at - 1], low_power) > rank(&adapter, low_power); at--)
            list[at] = list[at - 1];
        list[at] = adapter;
    }
    if (!*count)
        return wtex_fail(error, WTEX_UNAVAILABLE, "no adapter can run wtex: %s lacks %s",
                         adapter.info.name, wtex_adapter_lacks(&adapter));
    return WTEX_OK;
}

static bool contains_in_any_case(const char *text, const char *part) {
    do {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    } while (*text++);
    return false;
}

static wtex_status pick(const wtex_adapter *adapters, uint32_t count, const wtex_device_desc *desc,
                        wtex_adapter *chosen, wtex_error *error) {
    const char *wanted = desc->adapter ? desc->adapter : "";
    char names[256] = "";
    uint32_t matches = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (contains_in_any_case(adapters[i].info.name, wanted) &&
            matches++ == desc->adapter_index) {
            *chosen = adapters[i];
            return WTEX_OK;
        }
        size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%.80s", i ? ", " : "",
                       adapters[i].info.name);
    }
    return wtex_fail(error, WTEX_UNAVAILABLE,
                     "adapter_index is %u, but %u adapters match \"%.80s\" among: %s",
                     desc->adapter_index, matches, wanted, names);
}

wtex_status wtex_link_choose_adapter(wtex_link *link, const wtex_allocator *heap,
                                     const wtex_device_desc *desc, wtex_error *error) {
    wtex_adapter *adapters;
    uint32_t count;
    wtex_status status =
        wtex_link_list_adapters(link, heap, desc->low_power, &adapters, &count, error);
    if (status == WTEX_OK)
        status = pick(adapters, count, desc, &link->adapter, error);
    wtex_free(heap, adapters);
    return status;
}

wtex_status wtex_link_create_device(wtex_link *link, wtex_error *error) {
    wtex_vulkan_wishes wishes;
    wtex_adapter_wishes(&link->adapter, &wishes);
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
        .pNext = wishes.next,
        .timelineSemaphore = VK_TRUE};
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = link->adapter.queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &timeline,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = wishes.extension_count,
                               .ppEnabledExtensionNames = wishes.extensions,
                               .pEnabledFeatures = &wishes.features};
    VkDevice device;
    VkResult result = link->vk.vkCreateDevice(link->adapter.handle, &info, NULL, &device);
    if (result != VK_SUCCESS)
        return failed(error, "vkCreateDevice", result);
    link->enabled = wtex_enabled_abilities(&info);
    wtex_vulkan_handles *handles = &link->import.handles;
    handles->physical_device = link->adapter.handle;
    handles->device = device;
    handles->queue_family = queue.queueFamilyIndex;
    ((PFN_vkGetDeviceQueue)link->vk.vkGetDeviceProcAddr(device, "vkGetDeviceQueue"))(
        device, queue.queueFamilyIndex, 0, &handles->queue);
    return WTEX_OK;
}

wtex_status wtex_link_borrow(wtex_link *link, const wtex_allocator *heap,
                             const wtex_vulkan_import *import, wtex_error *error) {
    link->import = *import;
    link->import.enabled = NULL;
    if (import->enabled)
        link->enabled = wtex_enabled_abilities(import->enabled);
    const wtex_vulkan_handles *handles = &import->handles;
    wtex_load_instance(handles->get_instance_proc_addr, handles->instance, &link->vk);
    return wtex_adapter_describe(&link->vk, heap, handles->physical_device, &link->adapter, error);
}

void wtex_link_close(wtex_link *link) {
    wtex_vulkan_handles *handles = &link->import.handles;
    if (link->owned && handles->device)
        ((PFN_vkDestroyDevice)link->vk.vkGetDeviceProcAddr(handles->device, "vkDestroyDevice"))(
            handles->device, NULL);
    if (link->owned && handles->instance)
        link->vk.vkDestroyInstance(handles->instance, NULL);
    *handles = (wtex_vulkan_handles){0};
}
