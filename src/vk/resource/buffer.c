#include "vk/resource/buffer.h"

#include <string.h>

#define TRANSFER_USAGE (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
#define CACHED VK_MEMORY_PROPERTY_HOST_CACHED_BIT
#define COHERENT VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
#define DIRECT                                                                                     \
    (VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | COHERENT)
// Without a resizable BAR the host sees at most this much of a card, which is the application's.
#define NARROW_WINDOW (256 * WTEX_MIB)

// Creates a buffer in its slot. If its driver wants more than that, it is left without either.
static VkResult create_in_slot(const wtex_context *context, const VkBufferCreateInfo *info,
                               wtex_vk_buffer *buffer) {
    const wtex_slot slot = buffer->slot;
    VkBuffer handle;
    VkResult result = context->vk.vkCreateBuffer(context->device, info, NULL, &handle);
    if (result != VK_SUCCESS)
        return result;
    VkMemoryRequirements needs;
    context->vk.vkGetBufferMemoryRequirements(context->device, handle, &needs);
    VmaAllocationInfo whole;
    vmaGetAllocationInfo(context->vma, slot.whole->memory, &whole);
    if (needs.size <= slot.size && (whole.offset + slot.offset) % needs.alignment == 0) {
        buffer->handle = handle;
        return vmaBindBufferMemory2(context->vma, slot.whole->memory, slot.offset, handle, NULL);
    }
    context->vk.vkDestroyBuffer(context->device, handle, NULL);
    buffer->slot = (wtex_slot){0};
    return VK_SUCCESS;
}

static VkResult allocate(wtex_context *context, wtex_vk_buffer *buffer, uint64_t size,
                         VkBufferUsageFlags usage, uint32_t families,
                         const VmaAllocationCreateInfo *wanted) {
    // Vulkan has no empty buffer, and fills whole words.
    buffer->size = buffer->resource.bytes = wtex_align(WTEX_MAX(size, 1), 4);
    buffer->resource.free = wtex_vk_buffer_free;
    wtex_sharing sharing;
    wtex_share_between(families, &sharing);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = buffer->size,
                               .usage = usage,
                               .sharingMode = sharing.mode,
                               .queueFamilyIndexCount = sharing.count,
                               .pQueueFamilyIndices = sharing.families};
    buffer->storable = usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    VkResult result = buffer->slot.arena ? create_in_slot(context, &info, buffer) : VK_SUCCESS;
    if (buffer->slot.arena)
        return result;
    result = wtex_create_buffer(context, &info, wanted, &buffer->handle, &buffer->memory);
    if (result != VK_SUCCESS)
        return result;
    VmaAllocationInfo allocation;
    vmaGetAllocationInfo(context->vma, buffer->memory, &allocation);
    if (!buffer->is_block)
        context->counters.used_bytes += allocation.size;
    buffer->coherent = wtex_memory_flags(context, buffer->memory) & COHERENT;
    if (wanted->requiredFlags == DIRECT)
        buffer->window = allocation.pMappedData;
    else if (wanted->flags & VMA_ALLOCATION_CREATE_MAPPED_BIT)
        buffer->mapped = allocation.pMappedData;
    return VK_SUCCESS;
}

bool wtex_has_direct_memory(const wtex_context *context) {
    return wtex_memory_heap_bytes(context, DIRECT) > NARROW_WINDOW;
}

// Memory that is both cached and coherent is best. Some phones have only one or the other: reading
// uncached memory is many times slower, and each write to the other kind needs a flush.
static VmaAllocationCreateInfo memory_for(const wtex_context *context, wtex_host_use use) {
    if (use == WTEX_HOST_NEVER)
        return (VmaAllocationCreateInfo){.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (use == WTEX_HOST_WRITES_DIRECTLY)
        return (VmaAllocationCreateInfo){.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
                                         .requiredFlags = DIRECT};
    VkMemoryPropertyFlags preferred = CACHED | COHERENT;
    // Host copies pass their rows through the blocks of small writes, and so read them.
    if (!wtex_memory_heap_bytes(context, preferred))
        preferred =
            use == WTEX_HOST_WRITES_OFTEN && !context->host_copy.layouts ? COHERENT : CACHED;
    return (VmaAllocationCreateInfo){.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
                                     .requiredFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                                     .preferredFlags = preferred};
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

VkResult wtex_vk_buffer_zero(const wtex_context *context, const wtex_vk_buffer *buffer) {
    memset(buffer->mapped, 0, (size_t)buffer->size);
    return vmaFlushAllocation(context->vma, buffer->memory, 0, (size_t)buffer->size);
}

VkResult wtex_vk_buffer_allocate(wtex_context *context, void *order) {
    wtex_buffer_order *wanted = order;
    wtex_vk_buffer *buffer = wtex_allocate(&context->allocator, sizeof *buffer);
    if (!buffer)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    bool mappable = wanted->usage & (WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_MAP_WRITE);
    VmaAllocationCreateInfo memory =
        memory_for(context, mappable ? WTEX_HOST_MAY_READ : WTEX_HOST_NEVER);
    VkBufferUsageFlags usage = vk_usage(wanted->usage) | wanted->extras.usage;
    buffer->slot = wanted->slot;
    buffer->lent_usage = usage;
    if (!mappable && !wanted->slot.arena && (wanted->usage & WTEX_BUFFER_USAGE_COPY_DST) &&
        context->profile[WTEX_LEAST_MOVED_WRITES] != WTEX_UNBOUNDED)
        usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT; // so that a dispatch can make many writes
    VkResult result =
        allocate(context, buffer, wanted->size, usage, wanted->extras.families, &memory);
    buffer->host_owned = buffer->mapped && wanted->mapped;
    // If the host will be the first to use it, it is zeroed now, while no other thread has it.
    buffer->uninitialized = !buffer->host_owned && !(wanted->usage & WTEX_BUFFER_USAGE_MAP_WRITE);
    if (buffer->mapped && !buffer->uninitialized)
        result = wtex_vk_buffer_zero(context, buffer);
    if (result == VK_SUCCESS)
        wanted->buffer = buffer;
    else
        wtex_vk_buffer_free(context, &buffer->resource);
    return result;
}

VkResult wtex_vk_buffer_allocate_block(wtex_context *context, wtex_vk_buffer *buffer, uint64_t size,
                                       wtex_host_use use) {
    VmaAllocationCreateInfo wanted = memory_for(context, use);
    wanted.flags |= VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT;
    buffer->is_block = true;
    // Both queues use the blocks. A buffer has no compression that sharing could turn off.
    const wtex_vulkan_import *import = &context->import;
    uint32_t both = 1U << import->handles.queue_family | 1U << import->transfer_queue_family;
    return allocate(context, buffer, size, TRANSFER_USAGE | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                    wtex_has_second_family(context) ? both : 0, &wanted);
}

// A buffer with less usage may have any memory that this one may have.
VkResult wtex_vk_buffer_allocate_for_all_uses(wtex_context *context, wtex_vk_buffer *buffer,
                                              uint64_t size) {
    VmaAllocationCreateInfo wanted = memory_for(context, WTEX_HOST_NEVER);
    // Others are bound to it too, so even memory of its own must not be dedicated to this buffer.
    wanted.flags |= VMA_ALLOCATION_CREATE_CAN_ALIAS_BIT;
    return allocate(context, buffer, size, vk_usage(~(wtex_buffer_usage)0), 0, &wanted);
}

void wtex_vk_buffer_free(wtex_context *context, wtex_resource *resource) {
    wtex_vk_buffer *buffer = (wtex_vk_buffer *)resource;
    // Left in the CPU's cache, the host's writes could later land on the memory's next owner.
    if (buffer->unflushed && buffer->mapped)
        (void)wtex_vk_buffer_flush(context, buffer, 0, (size_t)buffer->size);
    if (!buffer->is_block)
        context->counters.used_bytes -= wtex_memory_bytes(context, buffer->memory);
    vmaDestroyBuffer(context->vma, buffer->handle, buffer->memory);
    wtex_free(&context->allocator, buffer);
}

wtex_status wtex_vk_buffer_invalidate(wtex_context *context, const wtex_vk_buffer *buffer,
                                      uint64_t offset, uint64_t size) {
    if (buffer->coherent)
        return WTEX_OK;
    return wtex_vk_check(context,
                         vmaInvalidateAllocation(context->vma, buffer->memory, offset, size),
                         "vkInvalidateMappedMemoryRanges");
}
