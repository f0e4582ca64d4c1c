// A device once it exists: what it tells of itself, and its end.
#include "api/device.h"

void wtex_device_destroy(wtex_device *device) {
    WTEX_QUIET_ENTRY(device, device, wtex_gpu_close(&device->gpu));
}

static void let_go(wtex_device *device) {
    device->on_error = NULL;
    device->refs--;
}

void wtex_device_release(wtex_device *device) {
    wtex_device_destroy(device);
    WTEX_QUIET_ENTRY(device, device, let_go(device));
}

wtex_adapter_info wtex_device_adapter(const wtex_device *device) {
    return device ? device->gpu.link.adapter.info : (wtex_adapter_info){0};
}

wtex_features wtex_device_features(const wtex_device *device) {
    return device ? device->info.features : 0;
}

wtex_limits wtex_device_limits(const wtex_device *device) {
    return device ? device->info.limits : (wtex_limits){0};
}

VkFormat wtex_device_vk_format(const wtex_device *device, wtex_format format) {
    const wtex_format_info *row = wtex_format_lookup(format);
    return device && row && wtex_format_can(row, WTEX_CAN_EXIST, device->info.features)
               ? device->gpu.link.adapter.formats[format]
               : VK_FORMAT_UNDEFINED;
}

// What may change in a device, read at one moment.
typedef struct snapshot {
    wtex_stats stats;
    wtex_vulkan_handles handles;
    VkSemaphore timeline;
} snapshot;

static snapshot look(wtex_device *device) {
    if (!device)
        return (snapshot){0};
    wtex_gpu *gpu = &device->gpu;
    pthread_mutex_lock(&gpu->lock);
    snapshot now = {gpu->stats, gpu->link.import.handles, gpu->queue.timeline};
    now.stats.staging_bytes = gpu->staging.host.bytes;
    now.stats.scratch_bytes = gpu->staging.device.bytes;
    pthread_mutex_unlock(&gpu->lock);
    return now;
}

wtex_stats wtex_device_stats(wtex_device *device) {
    return look(device).stats;
}

wtex_vulkan_handles wtex_device_vulkan(wtex_device *device) {
    return look(device).handles;
}

VkSemaphore wtex_device_timeline(wtex_device *device) {
    return look(device).timeline;
}

static void trim(wtex_device *device) {
    wtex_gpu_trim(&device->gpu);
    wtex_ops_free(&device->gpu.heap, &device->spare_ops);
}

void wtex_device_trim(wtex_device *device) {
    WTEX_QUIET_ENTRY(device, device, trim(device));
}

void wtex_lock_queue(wtex_device *device) {
    if (device)
        wtex_queue_lock(&device->gpu);
}

void wtex_unlock_queue(wtex_device *device) {
    if (device)
        wtex_queue_unlock(&device->gpu);
}
