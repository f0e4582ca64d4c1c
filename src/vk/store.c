#include "vk/gpu.h"
#include "vk/memory.h"

#include <string.h>

#define TRANSFER_USAGE (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)

typedef struct creation {
    uint64_t size;
    VkBufferUsageFlags usage;
    VmaAllocationCreateInfo memory;
    wtex_store **store;
} creation;

static VkResult create_buffer(wtex_gpu *gpu, void *argument) {
    const creation *job = argument;
    wtex_store *store = wtex_allocate(&gpu->heap, sizeof *store);
    if (!store)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    // Vulkan has no empty buffer, and fills whole words.
    store->size = store->resource.bytes = wtex_align(WTEX_MAX(job->size, 1), 4);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = store->size, .usage = job->usage};
    VkResult result = wtex_create_buffer(gpu, &info, &job->memory, &store->handle, &store->memory);
    if (result != VK_SUCCESS) {
        wtex_free(&gpu->heap, store);
        return result;
    }
    VmaAllocationInfo allocation;
    vmaGetAllocationInfo(gpu->vma, store->memory, &allocation);
    VkMemoryPropertyFlags flags;
    vmaGetMemoryTypeProperties(gpu->vma, allocation.memoryType, &flags);
    store->coherent = flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (job->memory.flags & VMA_ALLOCATION_CREATE_MAPPED_BIT)
        store->mapped = allocation.pMappedData;
    *job->store = store;
    return VK_SUCCESS;
}

static VmaAllocationCreateInfo memory_for(bool on_host) {
    if (!on_host)
        return (VmaAllocationCreateInfo){.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    // Reading uncached memory is many times slower, and any of it may be read.
    return (VmaAllocationCreateInfo){.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
                                     .requiredFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                                     .preferredFlags = VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
}

static VkBufferUsageFlags vk_usage(wtex_buffer_usage usage) {
    VkBufferUsageFlags flags = TRANSFER_USAGE;
    if (usage & WTEX_BUFFER_USAGE_INDEX)
        flags |= VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
    if (usage & WTEX_BUFFER_USAGE_VERTEX)
        flags |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    if (usage & WTEX_BUFFER_USAGE_UNIFORM)
        flags |= VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    if (usage & WTEX_BUFFER_USAGE_STORAGE)
        flags |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    if (usage & WTEX_BUFFER_USAGE_INDIRECT)
        flags |= VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    return flags;
}

void wtex_store_free(wtex_gpu *gpu, wtex_resource *resource) {
    wtex_store *store = (wtex_store *)resource;
    vmaDestroyBuffer(gpu->vma, store->handle, store->memory);
    wtex_free(&gpu->heap, store);
}

wtex_status wtex_store_create(wtex_gpu *gpu, uint64_t size, wtex_buffer_usage usage,
                              const char *label, wtex_store **store) {
    bool mappable = usage & (WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_MAP_WRITE);
    creation job = {size, vk_usage(usage), memory_for(mappable), store};
    WTEX_TRY(wtex_gpu_allocate(gpu, size, create_buffer, &job, "creating a buffer"));
    (*store)->blank = true;
    wtex_gpu_name(gpu, VK_OBJECT_TYPE_BUFFER, (uint64_t)(*store)->handle, label);
    wtex_resource_add(gpu, &(*store)->resource, wtex_store_free);
    return WTEX_OK;
}

VkResult wtex_store_create_block(wtex_gpu *gpu, uint64_t size, bool on_host, wtex_store **store) {
    creation job = {size, TRANSFER_USAGE | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, memory_for(on_host),
                    store};
    job.memory.flags |= VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT; // so that trimming frees it
    VkResult result = create_buffer(gpu, &job);
    if (result == VK_SUCCESS)
        (*store)->block = true;
    return result;
}

wtex_status wtex_store_flush(wtex_gpu *gpu, wtex_store *store, uint64_t offset, uint64_t size) {
    if (store->coherent)
        return WTEX_OK;
    return wtex_vk_check(gpu, vmaFlushAllocation(gpu->vma, store->memory, offset, size),
                         "vkFlushMappedMemoryRanges");
}

wtex_status wtex_store_invalidate(wtex_gpu *gpu, wtex_store *store, uint64_t offset,
                                  uint64_t size) {
    if (store->coherent)
        return WTEX_OK;
    return wtex_vk_check(gpu, vmaInvalidateAllocation(gpu->vma, store->memory, offset, size),
                         "vkInvalidateMappedMemoryRanges");
}

wtex_status wtex_store_zero_on_host(wtex_gpu *gpu, wtex_store *store) {
    memset(store->mapped, 0, store->size);
    WTEX_TRY(wtex_store_flush(gpu, store, 0, store->size));
    store->blank = false;
    return WTEX_OK;
}

wtex_status wtex_store_start_map(wtex_gpu *gpu, wtex_store *store, uint64_t *ticket) {
    // The application's writes need wtex's closing barrier to reach the host.
    if (store->resource.exposed)
        WTEX_TRY(wtex_queue_settle(
            gpu, &(wtex_op){.kind = WTEX_OP_SETTLE_BUFFER, .to.span.store = store}));
    else
        WTEX_TRY(wtex_queue_flush(gpu));
    // As in WebGPU, a finished map means that all earlier work has finished.
    *ticket = gpu->queue.submitted;
    // No work has used a buffer that is still blank now.
    return store->blank ? wtex_store_zero_on_host(gpu, store) : WTEX_OK;
}
