// A device once it exists: what it tells of itself, and its end.
#include "api/device.h"

void wtex_device_destroy(wtex_device *device) {
    WTEX_QUIET_ENTRY(device, device, wtex_gpu_close_unlocking(&device->gpu));
}

void wtex_device_retain(wtex_device *device) {
    WTEX_QUIET_ENTRY(device, device, device->handles++);
}

static void drop_handle(wtex_device *device, bool *was_last) {
    WTEX_QUIET_ENTRY(device, device, *was_last = !--device->handles);
}

static void let_go(wtex_device *device) {
    device->on_error = NULL;
    device->refs--;
}

void wtex_device_release(wtex_device *device) {
    bool was_last = false;
    drop_handle(device, &was_last);
    if (!was_last)
        return;
    wtex_device_destroy(device);
    WTEX_QUIET_ENTRY(device, device, let_go(device));
}

wtex_adapter_info wtex_device_adapter(const wtex_device *device) {
    return device ? device->gpu.context.adapter.info : (wtex_adapter_info){0};
}

wtex_features wtex_device_features(const wtex_device *device) {
    return device ? device->info.features : 0;
}

wtex_limits wtex_device_limits(const wtex_device *device) {
    return device ? device->info.limits : (wtex_limits){0};
}

VkFormat wtex_device_vk_format(const wtex_device *device, wtex_format format) {
    const wtex_format_info *format_info = wtex_format_lookup(format);
    return device && format_info &&
                   wtex_format_can(format_info, WTEX_CAN_EXIST, device->info.features)
               ? device->gpu.context.adapter.formats[format]
               : VK_FORMAT_UNDEFINED;
}

wtex_stats wtex_device_stats(wtex_device *device) {
    return device ? wtex_gpu_stats(&device->gpu) : (wtex_stats){0};
}

wtex_vulkan_handles wtex_device_vulkan(wtex_device *device) {
    return device && !device->gpu.closed ? device->gpu.context.import.handles
                                         : (wtex_vulkan_handles){0};
}

VkSemaphore wtex_device_timeline(wtex_device *device) {
    return device && !device->gpu.closed ? device->gpu.resources.timeline.semaphore
                                         : VK_NULL_HANDLE;
}

static void trim_unlocking(wtex_device *device) {
    wtex_gpu_trim_unlocking(&device->gpu);
    wtex_ops_free(wtex_allocator_of(device), &device->spare_ops);
}

void wtex_device_trim(wtex_device *device) {
    WTEX_QUIET_ENTRY(device, device, trim_unlocking(device));
}

static wtex_status finish_exposures(const char *name, wtex_device *device) {
    wtex_call call;
    wtex_enter(&call, name, device);
    return wtex_leave(&call, wtex_queue_finish_exposures_unlocking(&device->gpu.queue));
}

void wtex_lock_queue(wtex_device *device) {
    if (!device)
        return;
    (void)finish_exposures(__func__, device); // a failure has gone to the scope or the callback
    wtex_vk_queue_lock(&device->gpu.queue);
}

void wtex_unlock_queue(wtex_device *device) {
    if (device)
        wtex_vk_queue_unlock(&device->gpu.queue);
}
