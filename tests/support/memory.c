// How a device behaves when it presents other hardware: its memory types, heaps and mappings.
#include "internal.h"
#include "system.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    struct allocation *next;
    VkDeviceMemory memory;
    VkDeviceSize size;
    VkMemoryType type; // as shown
    // Non-coherent memory is mapped as `cache`. Only a flush or an invalidate moves bytes between
    // that and `real`, which the device sees.
    uint8_t *cache;
    uint8_t *real;
} allocation;

typedef struct device_record {
    struct device_record *next;
    VkDevice device;
    VkPhysicalDevice adapter;
    uint32_t hardware;
    uint32_t spare_family;
    harness_memory_layout layout;
    pthread_mutex_t mutex; // guards what follows
    VkDeviceSize heap_use[VK_MAX_MEMORY_HEAPS];
    allocation *allocations;
} device_record;

static pthread_mutex_t devices_mutex = PTHREAD_MUTEX_INITIALIZER;
static device_record *devices;

// ---- Devices

// NULL for a device that was made without the harness, which then only passes calls on.
static device_record *record_of(VkDevice device) {
    pthread_mutex_lock(&devices_mutex);
    device_record *record = devices;
    while (record && record->device != device)
        record = record->next;
    pthread_mutex_unlock(&devices_mutex);
    return record;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice adapter,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device) {
    VkDeviceQueueCreateInfo queues[8];
    VkDeviceCreateInfo widened = *info;
    const bool second_queue = harness_drop_second_queue(adapter, &widened);
    uint32_t count = widened.queueCreateInfoCount;
    uint32_t family =
        count < COUNT_OF(queues) ? harness_spare_family(adapter, info) : VK_QUEUE_FAMILY_IGNORED;
    const float priority = 1;
    if (family != VK_QUEUE_FAMILY_IGNORED) {
        memcpy(queues, info->pQueueCreateInfos, count * sizeof *queues);
        queues[count] = (VkDeviceQueueCreateInfo){
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &priority};
        widened.queueCreateInfoCount++;
        widened.pQueueCreateInfos = queues;
    }
    VkResult result = vkCreateDevice(adapter, &widened, allocator, device);
    if (result != VK_SUCCESS)
        return result;

    if (second_queue)
        harness_open_second_queue(adapter, *device);
    device_record *record = malloc(sizeof *record);
    if (!record)
        abort();
    *record = (device_record){.device = *device,
                              .adapter = adapter,
                              .hardware = harness_hardware(adapter),
                              .spare_family = family,
                              .layout = harness_memory_layout_of(adapter)};
    pthread_mutex_init(&record->mutex, NULL);
    pthread_mutex_lock(&devices_mutex);
    record->next = devices;
    devices = record;
    pthread_mutex_unlock(&devices_mutex);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice device,
                                                 const VkAllocationCallbacks *allocator) {
    device_record *record = record_of(device);
    if (record) {
        pthread_mutex_lock(&devices_mutex);
        device_record **link = &devices;
        while (*link != record)
            link = &(*link)->next;
        *link = record->next;
        pthread_mutex_unlock(&devices_mutex);
        pthread_mutex_destroy(&record->mutex);
        free(record);
    }
    harness_close_second_queue(device);
    vkDestroyDevice(device, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *image) {
    const device_record *record = record_of(device);
    if (record && harness_hides_format(record->adapter, info->format))
        harness_report("vkCreateImage: this hardware lacks VkFormat %d", (int)info->format);
    VkResult result = vkCreateImage(device, info, allocator, image);
    if (result == VK_SUCCESS)
        harness_note_image(device, *image, info);
    return result;
}

// ---- Requirements

static void show_types(VkDevice device, VkMemoryRequirements *requirements) {
    const device_record *record = record_of(device);
    if (!record)
        return;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < record->layout.shown.memoryTypeCount; i++)
        shown |= (requirements->memoryTypeBits >> record->layout.real_type[i] & 1U) << i;
    requirements->memoryTypeBits = shown;
}

#define REQUIREMENTS(name, command, subject_type, result_type, requirements)                       \
    static VKAPI_ATTR void VKAPI_CALL name(VkDevice device, subject_type subject,                  \
                                           result_type result) {                                   \
        command(device, subject, result);                                                          \
        show_types(device, requirements);                                                          \
    }
#define REQUIREMENTS2(name, command, info_type)                                                    \
    REQUIREMENTS(name, command, const info_type *, VkMemoryRequirements2 *,                        \
                 &result->memoryRequirements)

REQUIREMENTS(buffer_needs, vkGetBufferMemoryRequirements, VkBuffer, VkMemoryRequirements *, result)
REQUIREMENTS(image_needs, vkGetImageMemoryRequirements, VkImage, VkMemoryRequirements *, result)
REQUIREMENTS2(buffer_needs2, vkGetBufferMemoryRequirements2, VkBufferMemoryRequirementsInfo2)
REQUIREMENTS2(image_needs2, vkGetImageMemoryRequirements2, VkImageMemoryRequirementsInfo2)
REQUIREMENTS2(buffer_needs3, vkGetDeviceBufferMemoryRequirements, VkDeviceBufferMemoryRequirements)
REQUIREMENTS2(image_needs3, vkGetDeviceImageMemoryRequirements, VkDeviceImageMemoryRequirements)

// ---- Allocations

static VkResult allocate_dirty(device_record *record, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    VkMemoryType type = record->layout.shown.memoryTypes[info->memoryTypeIndex];
    VkDeviceSize *use = &record->heap_use[type.heapIndex];
    if ((record->hardware & TEST_SMALL_HEAP) && *use + info->allocationSize > TEST_SMALL_HEAP_BYTES)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = record->layout.real_type[info->memoryTypeIndex];
    VkMemoryPropertyFlags flags =
        record->layout.real.memoryTypes[real.memoryTypeIndex].propertyFlags;
    // Memory that cannot be mapped is dirtied through a buffer, so it cannot be dedicated.
    const VkBaseInStructure *first = info->pNext;
    if (!(flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) && first && !first->pNext &&
        first->sType == VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO)
        real.pNext = NULL;
    VkResult result = vkAllocateMemory(record->device, &real, allocator, memory);
    if (result != VK_SUCCESS)
        return result;
    harness_dirty(record->device, record->spare_family, *memory, &real, flags);

    allocation *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    *entry = (allocation){record->allocations, *memory, info->allocationSize, type, NULL, NULL};
    record->allocations = entry;
    *use += entry->size;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device,
                                                      const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkDeviceMemory *memory) {
    device_record *record = record_of(device);
    if (!record)
        return vkAllocateMemory(device, info, allocator, memory);
    pthread_mutex_lock(&record->mutex);
    VkResult result = allocate_dirty(record, info, allocator, memory);
    pthread_mutex_unlock(&record->mutex);
    return result;
}

// Finds an allocation, and with `take` forgets it. NULL if the harness did not make it.
static allocation *find_allocation(VkDevice device, VkDeviceMemory memory, bool take) {
    device_record *record = record_of(device);
    if (!record)
        return NULL;
    pthread_mutex_lock(&record->mutex);
    allocation **link = &record->allocations;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    allocation *entry = *link;
    if (entry && take) {
        *link = entry->next;
        record->heap_use[entry->type.heapIndex] -= entry->size;
    }
    pthread_mutex_unlock(&record->mutex);
    return entry;
}

static VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice device, VkDeviceMemory memory,
                                              const VkAllocationCallbacks *allocator) {
    allocation *entry = find_allocation(device, memory, true);
    if (entry)
        test_aligned_free(entry->cache);
    free(entry);
    vkFreeMemory(device, memory, allocator);
}

// ---- Mappings

static VKAPI_ATTR VkResult VKAPI_CALL map_memory(VkDevice device, VkDeviceMemory memory,
                                                 VkDeviceSize offset, VkDeviceSize size,
                                                 VkMemoryMapFlags flags, void **data) {
    allocation *entry = find_allocation(device, memory, false);
    if (entry && !(entry->type.propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        harness_report("vkMapMemory: on this hardware the host cannot see that memory");
    if (!entry || (entry->type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) ||
        !(record_of(device)->hardware & (TEST_NON_COHERENT | TEST_PHONE)))
        return vkMapMemory(device, memory, offset, size, flags, data);

    void *real = NULL;
    VkResult result = vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, flags, &real);
    if (result != VK_SUCCESS)
        return result;
    entry->real = real;
    if (!entry->cache) {
        void *cache = test_aligned_allocate(HARNESS_ATOM, (size_t)entry->size);
        if (!cache)
            abort();
        entry->cache = memset(cache, 0xB7, (size_t)entry->size);
    }
    *data = entry->cache + offset;
    return VK_SUCCESS;
}

static void move_ranges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges,
                        bool flush) {
    for (const VkMappedMemoryRange *range = ranges; range < ranges + count; range++) {
        const allocation *entry = find_allocation(device, range->memory, false);
        if (!entry || !entry->cache)
            continue;
        VkDeviceSize start = range->offset;
        VkDeviceSize end = range->size == VK_WHOLE_SIZE ? entry->size : start + range->size;
        if (start % HARNESS_ATOM || end > entry->size || (end % HARNESS_ATOM && end != entry->size))
            harness_report("Mapped range %" PRIu64 " to %" PRIu64 " is not whole atoms of %" PRIu64
                           " bytes of memory",
                           start, end, entry->size);
        else if (flush)
            memcpy(entry->real + start, entry->cache + start, (size_t)(end - start));
        else
            memcpy(entry->cache + start, entry->real + start, (size_t)(end - start));
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL flush_ranges(VkDevice device, uint32_t count,
                                                   const VkMappedMemoryRange *ranges) {
    move_ranges(device, count, ranges, true);
    return vkFlushMappedMemoryRanges(device, count, ranges);
}

static VKAPI_ATTR VkResult VKAPI_CALL invalidate_ranges(VkDevice device, uint32_t count,
                                                        const VkMappedMemoryRange *ranges) {
    VkResult result = vkInvalidateMappedMemoryRanges(device, count, ranges);
    move_ranges(device, count, ranges, false);
    return result;
}

const harness_command harness_memory_commands[] = {
    HARNESS_COMMAND(vkCreateDevice, create_device),
    HARNESS_COMMAND(vkDestroyDevice, destroy_device),
    HARNESS_COMMAND(vkCreateImage, create_image),
    HARNESS_COMMAND(vkGetBufferMemoryRequirements, buffer_needs),
    HARNESS_COMMAND(vkGetImageMemoryRequirements, image_needs),
    HARNESS_COMMAND(vkGetBufferMemoryRequirements2, buffer_needs2),
    HARNESS_COMMAND(vkGetImageMemoryRequirements2, image_needs2),
    HARNESS_COMMAND(vkGetDeviceBufferMemoryRequirements, buffer_needs3),
    HARNESS_COMMAND(vkGetDeviceImageMemoryRequirements, image_needs3),
    HARNESS_COMMAND(vkAllocateMemory, allocate_memory),
    HARNESS_COMMAND(vkFreeMemory, free_memory),
    HARNESS_COMMAND(vkMapMemory, map_memory),
    HARNESS_COMMAND(vkFlushMappedMemoryRanges, flush_ranges),
    HARNESS_COMMAND(vkInvalidateMappedMemoryRanges, invalidate_ranges),
    {NULL, NULL},
};
