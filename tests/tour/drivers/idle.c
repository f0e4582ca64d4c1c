#include "idle.h"

#include <stdlib.h>

VkPhysicalDeviceMemoryProperties idle_memory;
static idle_object *objects;

idle_object *idle_new(uint64_t number) {
    idle_object *object = malloc(sizeof *object);
    if (!object)
        abort();
    *object = (idle_object){ICD_LOADER_MAGIC, objects, number};
    return objects = object;
}

void idle_free_objects(void) {
    while (objects) {
        idle_object *next = objects->next;
        free(objects);
        objects = next;
    }
}

// Stands for every command that has no output. The caller cleans up the arguments that it ignores.
static VkResult succeed(void) {
    return VK_SUCCESS;
}

static VkResult create(void *parent, const void *info, const void *allocator, idle_object **out) {
    (void)parent, (void)info, (void)allocator;
    *out = idle_new(0);
    return VK_SUCCESS;
}

// ---- The queue

static VkResult read_semaphore(VkDevice device, const idle_object *semaphore, uint64_t *value) {
    (void)device;
    *value = semaphore->number;
    return VK_SUCCESS;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    (void)queue, (void)fence;
    for (const VkSubmitInfo *info = submits; info < submits + count; info++) {
        const VkTimelineSemaphoreSubmitInfo *values = info->pNext; // wtex chains nothing else
        for (uint32_t i = 0; values && i < info->signalSemaphoreCount; i++)
            ((idle_object *)info->pSignalSemaphores[i])->number = values->pSignalSemaphoreValues[i];
    }
    return VK_SUCCESS;
}

PFN_vkVoidFunction idle_queue_command(const char *name) {
    OFFER(vkCreateSemaphore, create);
    OFFER(vkDestroySemaphore, succeed);
    OFFER(vkGetSemaphoreCounterValue, read_semaphore);
    OFFER(vkWaitSemaphores, succeed);
    OFFER(vkQueueSubmit, submit);
    OFFER(vkQueueWaitIdle, succeed);
    OFFER(vkDeviceWaitIdle, succeed);
    OFFER(vkSetDebugUtilsObjectNameEXT, succeed);
    return NULL;
}

// ---- Memory

static void get_needs(VkDevice self, const idle_object *object, VkMemoryRequirements *out) {
    (void)self;
    VkMemoryPropertyFlags unfit = VK_MEMORY_PROPERTY_PROTECTED_BIT;
    if (!object->transient)
        unfit |= VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
    *out = (VkMemoryRequirements){(object->number + 255) / 256 * 256, 256};
    for (uint32_t i = 0; i < idle_memory.memoryTypeCount; i++)
        if (!(idle_memory.memoryTypes[i].propertyFlags & unfit))
            out->memoryTypeBits |= 1U << i;
}

static void get_buffer_needs2(VkDevice self, const VkBufferMemoryRequirementsInfo2 *info,
                              VkMemoryRequirements2 *out) {
    get_needs(self, (const idle_object *)info->buffer, &out->memoryRequirements);
}

static void get_image_needs2(VkDevice self, const VkImageMemoryRequirementsInfo2 *info,
                             VkMemoryRequirements2 *out) {
    get_needs(self, (const idle_object *)info->image, &out->memoryRequirements);
}

static VkResult allocate(VkDevice self, const VkMemoryAllocateInfo *info, const void *allocator,
                         void **out) {
    (void)self, (void)allocator;
    *out = aligned_alloc(4096, (info->allocationSize + 4095) / 4096 * 4096);
    return *out ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void free_memory(VkDevice self, void *memory) {
    (void)self;
    free(memory);
}

static VkResult map(VkDevice self, char *memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **out) {
    (void)self, (void)size, (void)flags;
    *out = memory + offset;
    return VK_SUCCESS;
}

// ---- Other objects

static VkResult create_many(uint32_t count, idle_object **out) {
    for (uint32_t i = 0; i < count; i++)
        out[i] = idle_new(0);
    return VK_SUCCESS;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const void *infos, const void *allocator, idle_object **out) {
    (void)device, (void)cache, (void)infos, (void)allocator;
    return create_many(count, out);
}

static VkResult create_command_buffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                       idle_object **out) {
    (void)device;
    return create_many(info->commandBufferCount, out);
}

static VkResult create_sets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                            idle_object **out) {
    (void)device;
    return create_many(info->descriptorSetCount, out);
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                              const void *allocator, idle_object **out) {
    (void)device, (void)allocator;
    *out = idle_new(info->size);
    return VK_SUCCESS;
}

// No texel has more than 16 bytes, and mips at most double the size.
static VkResult create_image(VkDevice device, const VkImageCreateInfo *info, const void *allocator,
                             idle_object **out) {
    (void)device, (void)allocator;
    const VkExtent3D size = info->extent;
    *out = idle_new((uint64_t)32 * size.width * size.height * size.depth * info->arrayLayers *
                    info->samples);
    (*out)->transient = info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    return VK_SUCCESS;
}

static void get_queue(VkDevice device, uint32_t family, uint32_t index, idle_object **out) {
    (void)device, (void)family, (void)index;
    *out = idle_new(0);
}

PFN_vkVoidFunction idle_device_command(const char *name) {
    OFFER(vkCreateComputePipelines, create_pipelines);
    OFFER(vkCreateGraphicsPipelines, create_pipelines);
    OFFER(vkAllocateCommandBuffers, create_command_buffers);
    OFFER(vkAllocateDescriptorSets, create_sets);
    OFFER(vkCreateBuffer, create_buffer);
    OFFER(vkCreateImage, create_image);
    OFFER(vkGetDeviceQueue, get_queue);
    OFFER(vkGetBufferMemoryRequirements, get_needs);
    OFFER(vkGetImageMemoryRequirements, get_needs);
    OFFER(vkGetBufferMemoryRequirements2, get_buffer_needs2);
    OFFER(vkGetImageMemoryRequirements2, get_image_needs2);
    OFFER(vkAllocateMemory, allocate);
    OFFER(vkFreeMemory, free_memory);
    OFFER(vkMapMemory, map);
    if (idle_queue_command(name))
        return idle_queue_command(name);
    return strncmp(name, "vkCreate", 8) ? (PFN_vkVoidFunction)succeed : (PFN_vkVoidFunction)create;
}

// The loader asks this of each driver that is built on this file.
VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version);
VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    *version = *version < 5 ? *version : 5;
    return VK_SUCCESS;
}
