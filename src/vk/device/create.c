// The Vulkan objects of a device that wtex creates: the instance, the adapter and the VkDevice.
#include "vk/device/context.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_ADAPTERS = 64
};

static wtex_status failed(const char *call, VkResult result) {
    return wtex_fault(wtex_result_status(result), "%s gave %s%s", call, wtex_result_name(result),
                      result == VK_ERROR_INCOMPATIBLE_DRIVER ? ": is a Vulkan driver installed?"
                                                             : "");
}

wtex_status wtex_context_create_instance(wtex_context *context, PFN_vkGetInstanceProcAddr loader) {
    if (!loader)
        loader = wtex_system_loader();
    PFN_vkCreateInstance create =
        loader ? (PFN_vkCreateInstance)loader(VK_NULL_HANDLE, "vkCreateInstance") : NULL;
    if (!create)
        return wtex_fault(WTEX_UNAVAILABLE, "the Vulkan loader (libvulkan) was not found");

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "wtex",
                                     .apiVersion = VK_API_VERSION_1_2}; // the most that is used
    // Without the second extension the loader hides the drivers that have only a subset of Vulkan,
    // such as MoltenVK. Asking outright spares the listing of extensions, which loads every driver
    // once more.
    static const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                             VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME};
    VkInstance instance = VK_NULL_HANDLE;
    VkResult result = VK_ERROR_EXTENSION_NOT_PRESENT;
    bool debug_utils = false;
    for (uint32_t without = 0; without < 4 && result == VK_ERROR_EXTENSION_NOT_PRESENT; without++) {
        bool portability = !(without & 1);
        debug_utils = !(without & 2);
        VkInstanceCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
            .flags = portability ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
            .pApplicationInfo = &application,
            .enabledExtensionCount = (uint32_t)debug_utils + portability,
            .ppEnabledExtensionNames = extensions + !debug_utils};
        result = create(&info, NULL, &instance);
    }
    if (result != VK_SUCCESS)
        return failed("vkCreateInstance", result);
    context->owned = true;
    context->import.handles.get_instance_proc_addr = loader;
    context->import.handles.instance = instance;
    context->import.debug_utils = debug_utils;
    wtex_load_instance(loader, instance, &context->instance_vk);
    return WTEX_OK;
}

wtex_status wtex_context_list_adapters(const wtex_context *context, bool low_power,
                                       wtex_adapter **adapters, uint32_t *count) {
    *adapters = NULL;
    *count = 0;
    VkPhysicalDevice handles[MAX_ADAPTERS];
    uint32_t found = MAX_ADAPTERS;
    VkResult result = context->instance_vk.vkEnumeratePhysicalDevices(
        context->import.handles.instance, &found, handles);
    if (result < 0)
        return failed("vkEnumeratePhysicalDevices", result);
    if (!found)
        return wtex_fault(WTEX_UNAVAILABLE, "Vulkan lists no adapter");
    wtex_adapter *list = *adapters = wtex_allocate(&context->allocator, found * sizeof *list);
    if (!list)
        return failed("listing adapters", VK_ERROR_OUT_OF_HOST_MEMORY);

    wtex_setting rank = low_power ? WTEX_LOW_POWER_RANK : WTEX_RANK;
    wtex_adapter adapter;
    for (uint32_t i = 0; i < found; i++) {
        WTEX_TRY(wtex_adapter_describe(&context->instance_vk, &context->allocator, handles[i],
                                       &adapter));
        if (wtex_adapter_lacks(&adapter))
            continue;
        uint32_t at = (*count)++;
        for (; at && list[at - 1].profile[rank] > adapter.profile[rank]; at--)
            list[at] = list[at - 1];
        list[at] = adapter;
    }
    if (!*count)
        return wtex_fault(WTEX_UNAVAILABLE, "no adapter can run wtex: %s lacks %s",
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
                        wtex_adapter *chosen) {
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
    return wtex_fault(WTEX_UNAVAILABLE,
                      "adapter_index is %u, but %u adapters match \"%.80s\" among: %s",
                      desc->adapter_index, matches, wanted, names);
}

wtex_status wtex_context_choose_adapter(wtex_context *context, const wtex_device_desc *desc) {
    wtex_adapter *adapters;
    uint32_t count;
    wtex_status status = wtex_context_list_adapters(context, desc->low_power, &adapters, &count);
    if (status == WTEX_OK)
        status = pick(adapters, count, desc, &context->adapter);
    wtex_free(&context->allocator, adapters);
    return status;
}

wtex_status wtex_context_create_device(wtex_context *context, const wtex_tuning *tuning) {
    wtex_vulkan_wishes wishes;
    wtex_wish_for(&context->adapter.supported, context->adapter.api_version, &wishes);
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
        .pNext = wishes.next,
        .timelineSemaphore = VK_TRUE};
    const float priority = 1;
    const uint32_t first = context->adapter.queue_family, second = context->adapter.transfer_family;
    const bool streams = second != UINT32_MAX && tuning->transfer_queue != WTEX_PATH_NEVER;
    const VkDeviceQueueCreateInfo queues[] = {
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, first, 1, &priority},
        {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, second, 1, &priority}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &timeline,
                               .queueCreateInfoCount = streams ? 2 : 1,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = wishes.extension_count,
                               .ppEnabledExtensionNames = wishes.extensions,
                               .pEnabledFeatures = &wishes.features};
    VkDevice device;
    VkResult result =
        context->instance_vk.vkCreateDevice(context->adapter.handle, &info, NULL, &device);
    if (result != VK_SUCCESS)
        return failed("vkCreateDevice", result);
    context->enabled = wtex_enabled_abilities(&info);
    wtex_vulkan_handles *handles = &context->import.handles;
    handles->physical_device = context->adapter.handle;
    handles->device = device;
    handles->queue_family = first;
    PFN_vkGetDeviceQueue get_queue =
        (PFN_vkGetDeviceQueue)context->instance_vk.vkGetDeviceProcAddr(device, "vkGetDeviceQueue");
    get_queue(device, first, 0, &handles->queue);
    context->import.transfer_queue_family = second;
    if (streams)
        get_queue(device, second, 0, &context->import.transfer_queue);
    return WTEX_OK;
}
