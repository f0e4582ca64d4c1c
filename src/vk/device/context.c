#include "vk/device/context.h"

#include <string.h>

wtex_status wtex_context_borrow(wtex_context *context, const wtex_vulkan_import *import) {
    context->import = *import;
    context->import.enabled = NULL;
    const VkDeviceCreateInfo stated = {.pNext = import->features,
                                       .enabledExtensionCount = import->extension_count,
                                       .ppEnabledExtensionNames = import->extensions};
    context->enabled = wtex_enabled_abilities(import->enabled ? import->enabled : &stated);
    const wtex_vulkan_handles *handles = &import->handles;
    wtex_load_instance(handles->get_instance_proc_addr, handles->instance, &context->instance_vk);
    return wtex_adapter_describe(&context->instance_vk, &context->allocator,
                                 handles->physical_device, &context->adapter);
}

uint32_t wtex_context_version(const wtex_context *context) {
    uint32_t version = context->adapter.api_version;
    VkDevice device = context->import.handles.device;
    if (!context->instance_vk.vkGetDeviceProcAddr(device, "vkBindBufferMemory2"))
        return WTEX_MIN(version, VK_API_VERSION_1_0);
    return context->instance_vk.vkGetDeviceProcAddr(device, "vkWaitSemaphores")
               ? version
               : WTEX_MIN(version, VK_API_VERSION_1_1);
}

bool wtex_context_has(const wtex_context *context, uint32_t extension) {
    return wtex_has_extension(&context->enabled, wtex_context_version(context), extension);
}

static bool is_sampled_and(const wtex_context *context, VkFormat format,
                           VkFormatFeatureFlags needed) {
    needed |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    VkFormatFeatureFlags features =
        wtex_format_features(&context->instance_vk, context->adapter.handle, format);
    return (features & needed) == needed;
}

static uint32_t storable_sizes(const wtex_context *context) {
    uint32_t sizes = 0;
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2)
        if (is_sampled_and(context, wtex_raw_format(bytes), VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
            sizes |= bytes;
    return sizes;
}

static uint32_t drawable_formats(const wtex_context *context) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < WTEX_LENGTH(wtex_drawn_formats); i++)
        if (is_sampled_and(context, wtex_drawn_formats[i], VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
            bits |= 1U << i;
    return bits;
}

static uint32_t layout_bits(const VkImageLayout *layouts, uint32_t count) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++)
        if ((uint32_t)layouts[i] < 32)
            bits |= 1U << layouts[i];
    return bits;
}

static void load_host_copy(wtex_context *context) {
    wtex_host_copy_table *host = &context->host_copy;
    bool extension = context->enabled.extensions & WTEX_EXT_HOST_COPY;
#define LOAD(name)                                                                                 \
    (PFN_##name##EXT)                                                                              \
        context->instance_vk.vkGetDeviceProcAddr(context->device, extension ? #name "EXT" : #name)
    host->write = LOAD(vkCopyMemoryToImage);
    host->read = LOAD(vkCopyImageToMemory);
    host->transition = LOAD(vkTransitionImageLayout);
#undef LOAD
    if (!host->write || !host->read || !host->transition)
        return;
    VkImageLayout sources[64], targets[64];
    VkPhysicalDeviceHostImageCopyPropertiesEXT copies = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES_EXT,
        .copySrcLayoutCount = WTEX_LENGTH(sources),
        .pCopySrcLayouts = sources,
        .copyDstLayoutCount = WTEX_LENGTH(targets),
        .pCopyDstLayouts = targets};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &copies};
    context->instance_vk.vkGetPhysicalDeviceProperties2(context->adapter.handle, &all);
    host->layouts = layout_bits(sources, copies.copySrcLayoutCount) &
                    layout_bits(targets, copies.copyDstLayoutCount);
}

static void VKAPI_PTR note_reserved(VmaAllocator vma, uint32_t type, VkDeviceMemory memory,
                                    VkDeviceSize size, void *counters) {
    (void)vma, (void)type, (void)memory;
    ((wtex_counters *)counters)->reserved_bytes += size;
}

static void VKAPI_PTR note_given_back(VmaAllocator vma, uint32_t type, VkDeviceMemory memory,
                                      VkDeviceSize size, void *counters) {
    note_reserved(vma, type, memory, 0 - size, counters);
}

static wtex_status start_vma(wtex_context *context) {
    const wtex_instance_table *instance = &context->instance_vk;
    const struct VolkDeviceTable *vk = &context->vk;
    VmaVulkanFunctions functions = {
        .vkGetPhysicalDeviceProperties = instance->vkGetPhysicalDeviceProperties,
        .vkGetPhysicalDeviceMemoryProperties = instance->vkGetPhysicalDeviceMemoryProperties,
        .vkGetPhysicalDeviceMemoryProperties2KHR = instance->vkGetPhysicalDeviceMemoryProperties2,
        .vkAllocateMemory = vk->vkAllocateMemory,
        .vkFreeMemory = vk->vkFreeMemory,
        .vkMapMemory = vk->vkMapMemory,
        .vkUnmapMemory = vk->vkUnmapMemory,
        .vkFlushMappedMemoryRanges = vk->vkFlushMappedMemoryRanges,
        .vkInvalidateMappedMemoryRanges = vk->vkInvalidateMappedMemoryRanges,
        .vkBindBufferMemory = vk->vkBindBufferMemory,
        .vkBindImageMemory = vk->vkBindImageMemory,
        .vkGetBufferMemoryRequirements = vk->vkGetBufferMemoryRequirements,
        .vkGetImageMemoryRequirements = vk->vkGetImageMemoryRequirements,
        .vkCreateBuffer = vk->vkCreateBuffer,
        .vkDestroyBuffer = vk->vkDestroyBuffer,
        .vkCreateImage = vk->vkCreateImage,
        .vkDestroyImage = vk->vkDestroyImage,
        .vkCmdCopyBuffer = vk->vkCmdCopyBuffer,
        .vkGetBufferMemoryRequirements2KHR = vk->vkGetBufferMemoryRequirements2,
        .vkGetImageMemoryRequirements2KHR = vk->vkGetImageMemoryRequirements2,
        .vkBindBufferMemory2KHR = vk->vkBindBufferMemory2,
        .vkBindImageMemory2KHR = vk->vkBindImageMemory2};
    VmaDeviceMemoryCallbacks callbacks = {note_reserved, note_given_back, &context->counters};
    VmaAllocatorCreateInfo info = {.pDeviceMemoryCallbacks = &callbacks,
                                   .physicalDevice = context->adapter.handle,
                                   .device = context->device,
                                   .pVulkanFunctions = &functions,
                                   .instance = context->import.handles.instance,
                                   .vulkanApiVersion = VK_API_VERSION_1_1};
    if (context->enabled.device_address)
        info.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
    return wtex_vk_check(context, vmaCreateAllocator(&info, &context->vma), "vmaCreateAllocator");
}

wtex_features wtex_context_keep_enabled_features(wtex_context *context) {
    wtex_features *features = &context->adapter.info.features, supported = *features;
    *features = wtex_usable_features(supported, &context->enabled);
    return supported & ~*features;
}

static void settle_transfer_queue(wtex_context *context) {
    wtex_vulkan_import *import = &context->import;
    if (!import->transfer_queue || context->profile[WTEX_LEAST_STREAMED_BYTES] == WTEX_UNBOUNDED) {
        import->transfer_queue = import->handles.queue;
        import->transfer_queue_family = import->handles.queue_family;
    }
    context->granularity = wtex_adapter_family(&context->instance_vk, context->adapter.handle,
                                               import->transfer_queue_family)
                               .minImageTransferGranularity;
}

wtex_status wtex_context_open(wtex_context *context, const wtex_tuning *tuning) {
    context->device = context->import.handles.device;
    wtex_load_device(&context->instance_vk, context->device, &context->vk);
    if (context->enabled.extensions & WTEX_EXT_TIMELINE) { // Vulkan 1.1 has only these names
        context->vk.vkWaitSemaphores = context->vk.vkWaitSemaphoresKHR;
        context->vk.vkGetSemaphoreCounterValue = context->vk.vkGetSemaphoreCounterValueKHR;
    }
    if (!context->vk.vkQueueSubmit2)
        context->vk.vkQueueSubmit2 = context->vk.vkQueueSubmit2KHR;
    context->depth_layouts = wtex_context_has(context, WTEX_EXT_DEPTH_LAYOUTS);
    context->format_lists = wtex_context_has(context, WTEX_EXT_FORMAT_LIST);
    uint64_t *profile = memcpy(context->profile, context->adapter.profile, sizeof(wtex_profile));
    wtex_profile_tune(profile, tuning);
    settle_transfer_queue(context);
    context->asks_for_rounding = !profile[WTEX_ROUNDS_TO_NEAREST] &&
                                 context->adapter.can_round_to_nearest &&
                                 wtex_context_has(context, WTEX_EXT_FLOAT_CONTROLS);
    if (profile[WTEX_STORES] && context->enabled.subset.reinterpretation &&
        context->enabled.features.shaderStorageImageWriteWithoutFormat)
        context->storable_sizes = storable_sizes(context);
    // Without a list of its formats, an image with such a view would lose its compression.
    if (profile[WTEX_LEAST_DRAW_COPY_IMAGE] != WTEX_UNBOUNDED && context->format_lists)
        context->drawn_formats = drawable_formats(context);
    if (profile[WTEX_LARGEST_HOST_COPY_IMAGE] && context->enabled.host_copy &&
        context->adapter.supported.host_copy)
        load_host_copy(context);
    return start_vma(context);
}

void wtex_context_close(wtex_context *context) {
    const wtex_vulkan_handles *handles = &context->import.handles;
    const wtex_instance_table *vk = &context->instance_vk;
    if (context->vma)
        vmaDestroyAllocator(context->vma);
    if (context->owned && handles->device)
        ((PFN_vkDestroyDevice)vk->vkGetDeviceProcAddr(handles->device, "vkDestroyDevice"))(
            handles->device, NULL);
    if (context->owned && handles->instance)
        vk->vkDestroyInstance(handles->instance, NULL);
}

void wtex_vk_name(const wtex_context *context, VkObjectType type, uint64_t handle,
                  const char *label) {
    if (!label || !context->import.debug_utils ||
        !context->instance_vk.vkSetDebugUtilsObjectNameEXT)
        return;
    VkDebugUtilsObjectNameInfoEXT info = {.sType =
                                              VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          .objectType = type,
                                          .objectHandle = handle,
                                          .pObjectName = label};
    (void)context->instance_vk.vkSetDebugUtilsObjectNameEXT(context->device,
                                                            &info); // it works unnamed too
}

wtex_status wtex_vk_fault(wtex_context *context, VkResult result, const char *what) {
    wtex_status status = wtex_result_status(result);
    if (status == WTEX_DEVICE_LOST) {
        const char *none = NULL; // the first report of a loss is kept
        atomic_compare_exchange_strong(&context->lost_in, &none, what);
        context->lost = true;
    }
    if (context->lost_in)
        status = WTEX_DEVICE_LOST;
    else if (status != WTEX_OUT_OF_MEMORY && status != WTEX_PENDING)
        status = WTEX_INTERNAL_ERROR;
    return wtex_fault(status, "%s gave %s", what, wtex_result_name(result));
}
