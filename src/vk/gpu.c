#include "vk/gpu.h"
#include "vk/plan.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#define DEFAULT_STAGING_CAP (64 * WTEX_MIB)
#define LEAST_STAGING_CAP (256 * WTEX_KIB)
#define TINY_IMAGE (16 * WTEX_KIB)
#define LARGEST_BLOCK (4 * WTEX_MIB)

wtex_status wtex_fault_from(wtex_gpu *gpu, VkResult result, const char *what) {
    wtex_status status = wtex_result_status(result);
    if (status == WTEX_PENDING || gpu->hardware_lost) // the cause of a loss is kept
        return gpu->hardware_lost ? WTEX_DEVICE_LOST : status;
    if (status == WTEX_DEVICE_LOST)
        gpu->lost = gpu->hardware_lost = true;
    else if (status != WTEX_OUT_OF_MEMORY)
        status = WTEX_INTERNAL_ERROR;
    (void)snprintf(gpu->fault.text, sizeof gpu->fault.text, "%s gave %s", what,
                   wtex_result_name(result));
    return gpu->fault.status = status;
}

wtex_status wtex_too_large(wtex_gpu *gpu, uint64_t bytes, uint64_t limit) {
    (void)snprintf(gpu->fault.text, sizeof gpu->fault.text,
                   "it needs %" PRIu64 " bytes, but the adapter's largest allocation is %" PRIu64,
                   bytes, limit);
    return gpu->fault.status = WTEX_OUT_OF_MEMORY;
}

void wtex_gpu_step_out(wtex_gpu *gpu) {
    gpu->outside++;
    pthread_mutex_unlock(&gpu->lock);
}

void wtex_gpu_step_in(wtex_gpu *gpu) {
    pthread_mutex_lock(&gpu->lock);
    if (!--gpu->outside && gpu->lost)
        pthread_cond_broadcast(&gpu->stepped_in);
}

void wtex_gpu_name(wtex_gpu *gpu, VkObjectType type, uint64_t handle, const char *label) {
    if (!label || !*label || !gpu->link.import.debug_utils ||
        !gpu->link.vk.vkSetDebugUtilsObjectNameEXT)
        return;
    VkDebugUtilsObjectNameInfoEXT info = {.sType =
                                              VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          .objectType = type,
                                          .objectHandle = handle,
                                          .pObjectName = label};
    (void)gpu->link.vk.vkSetDebugUtilsObjectNameEXT(gpu->device, &info); // it works unnamed too
}

void wtex_gpu_trim(wtex_gpu *gpu) {
    if (wtex_queue_poll(gpu) != WTEX_OK)
        return;
    wtex_staging_trim(gpu, false);
    wtex_batch_free_spares(gpu);
    wtex_plan_trim(gpu);
}

wtex_status wtex_gpu_allocate(wtex_gpu *gpu, uint64_t bytes, VkResult (*create)(wtex_gpu *, void *),
                              void *argument, const char *what) {
    if (bytes > gpu->link.adapter.max_allocation)
        return wtex_too_large(gpu, bytes, gpu->link.adapter.max_allocation);
    if (gpu->lifetimes.dying.first)
        WTEX_TRY(wtex_queue_poll(gpu));
    // A large allocation can take milliseconds, which other threads should not wait for.
    bool slow = bytes >= WTEX_MIB;
    for (bool reclaimed = false;; reclaimed = true) {
        if (slow)
            wtex_gpu_step_out(gpu);
        VkResult result = create(gpu, argument);
        if (slow)
            wtex_gpu_step_in(gpu);
        bool reclaimable = gpu->lifetimes.dying.first || gpu->lifetimes.unstamped.first ||
                           gpu->staging.host.blocks || gpu->staging.device.blocks;
        if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY || reclaimed || !reclaimable)
            return wtex_vk_check(gpu, result, what);
        WTEX_TRY(wtex_queue_flush(gpu));
        // Bounded, since the queue may be held up by a semaphore that the caller has yet to signal.
        wtex_status waited = wtex_queue_wait(gpu, gpu->queue.submitted, 1000000000);
        if (waited != WTEX_PENDING)
            WTEX_TRY(waited);
        wtex_staging_trim(gpu, false);
    }
}

static bool takes(wtex_path path, bool faster) {
    return path == WTEX_PATH_ALWAYS || (path == WTEX_PATH_AUTO && faster);
}

static uint32_t storable_sizes(const wtex_gpu *gpu) {
    const VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    uint32_t sizes = 0;
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
        VkFormatProperties properties;
        gpu->link.vk.vkGetPhysicalDeviceFormatProperties(gpu->link.adapter.handle,
                                                         wtex_raw_format(bytes), &properties);
        if ((properties.optimalTilingFeatures & needed) == needed)
            sizes |= bytes;
    }
    return sizes;
}

// lavapipe 22.3 ignores the mip and layer of a resolve target. Dawn knows of such faults in the
// drivers of Qualcomm and Arm.
static bool resolves_only_to_first(const wtex_adapter *adapter) {
    uint32_t vendor = adapter->info.vendor_id;
    return vendor == WTEX_VENDOR_QUALCOMM || vendor == WTEX_VENDOR_ARM ||
           (vendor == VK_VENDOR_ID_MESA && adapter->api_version < VK_MAKE_API_VERSION(0, 1, 4, 0));
}

static void choose_paths(wtex_gpu *gpu) {
    const wtex_adapter_info *info = &gpu->link.adapter.info;
    const wtex_tuning *tuning = &gpu->tuning;
    bool nvidia = info->vendor_id == WTEX_VENDOR_NVIDIA;
    // NVIDIA numbers its GH100 chips from 0x2300. No other GPU has been measured.
    bool hopper = nvidia && (info->device_id & ~0x7FU) == 0x2300;
    bool shared = info->type == WTEX_ADAPTER_CPU || info->type == WTEX_ADAPTER_INTEGRATED;
    gpu->traits = (wtex_traits){
        .compute_copy = takes(tuning->compute_copy, hopper) &&
                        gpu->link.enabled.features.shaderStorageImageWriteWithoutFormat,
        .shader_convert = takes(tuning->shader_convert, info->type != WTEX_ADAPTER_CPU),
        .bands = takes(tuning->bands, info->type == WTEX_ADAPTER_DISCRETE),
        .slow_copies = hopper,
        .remembers_3d_target = nvidia,
        .host_overruns_boxes = nvidia,
        .weak_transitions = nvidia,
        .resolves_anywhere = !resolves_only_to_first(&gpu->link.adapter),
        .raw_sizes = storable_sizes(gpu)};
    // On Hopper the CPU writes a tiny image sooner than a copy command starts, but reads it slowly.
    bool tiny_only = hopper && tuning->host_copy == WTEX_PATH_AUTO;
    gpu->host.largest_image = tiny_only ? TINY_IMAGE : UINT64_MAX;
    gpu->host.reads = !tiny_only;
    if (takes(tuning->host_copy, shared || hopper) && gpu->link.enabled.host_copy &&
        gpu->link.adapter.supported.host_copy)
        wtex_host_copy_open(gpu);
}

static uint32_t default_workers(void) {
    // A few threads fill the memory bus; more only take the application's cores.
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 2 ? 0 : (uint32_t)WTEX_MIN(WTEX_MAX(cores / 2 - 1, 1), 7);
}

static wtex_status create_allocator(wtex_gpu *gpu) {
    const wtex_instance_table *instance = &gpu->link.vk;
    const struct VolkDeviceTable *vk = &gpu->vk;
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
    VmaAllocatorCreateInfo info = {.physicalDevice = gpu->link.adapter.handle,
                                   .device = gpu->device,
                                   .pVulkanFunctions = &functions,
                                   .instance = gpu->link.import.handles.instance,
                                   .vulkanApiVersion = VK_API_VERSION_1_1};
    return wtex_vk_check(gpu, vmaCreateAllocator(&info, &gpu->vma), "vmaCreateAllocator");
}

void wtex_gpu_init(wtex_gpu *gpu, const wtex_allocator *heap) {
    gpu->heap = *heap;
    pthread_mutex_init(&gpu->lock, NULL);
    pthread_mutex_init(&gpu->queue_lock, NULL);
    pthread_cond_init(&gpu->stepped_in, NULL);
    pthread_mutex_init(&gpu->host.lock, NULL);
    pthread_cond_init(&gpu->host.finished, NULL);
}

void wtex_gpu_deinit(wtex_gpu *gpu) {
    pthread_cond_destroy(&gpu->host.finished);
    pthread_mutex_destroy(&gpu->host.lock);
    pthread_cond_destroy(&gpu->stepped_in);
    pthread_mutex_destroy(&gpu->queue_lock);
    pthread_mutex_destroy(&gpu->lock);
}

wtex_status wtex_gpu_open(wtex_gpu *gpu, const wtex_tuning *tuning, const char *label) {
    gpu->device = gpu->link.import.handles.device;
    wtex_load_device(&gpu->link.vk, gpu->device, &gpu->vk);
    gpu->tuning = *tuning;
    gpu->tuning.staging_cap = tuning->staging_cap ? WTEX_MAX(tuning->staging_cap, LEAST_STAGING_CAP)
                                                  : DEFAULT_STAGING_CAP;
    gpu->staging.block_size =
        WTEX_MIN(gpu->tuning.staging_cap / 4 & ~(4 * WTEX_KIB - 1), LARGEST_BLOCK);
    uint32_t workers = wtex_count_or(tuning->worker_threads, default_workers());
    wtex_workers_init(&gpu->workers, WTEX_MIN(workers, WTEX_MAX_WORKERS));
    choose_paths(gpu);
    WTEX_TRY(create_allocator(gpu));
    WTEX_TRY(wtex_plan_create(gpu));
    WTEX_TRY(wtex_queue_open(gpu));
    wtex_gpu_name(gpu, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)gpu->queue.timeline, label);
    return WTEX_OK;
}

void wtex_gpu_close(wtex_gpu *gpu) {
    gpu->lost = true;
    while (gpu->outside)
        pthread_cond_wait(&gpu->stepped_in, &gpu->lock);
    if (gpu->closed)
        return;
    gpu->closed = true;
    if (gpu->device) {
        wtex_queue_drain(gpu);
        wtex_workers_stop(&gpu->workers);
        wtex_lifetimes_close(gpu);
        wtex_staging_trim(gpu, true);
        wtex_queue_close(gpu);
        wtex_compute_close(gpu);
        wtex_plan_free(gpu);
        vmaDestroyAllocator(gpu->vma);
    }
    wtex_link_close(&gpu->link);
}
