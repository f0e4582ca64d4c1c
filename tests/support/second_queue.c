// A transfer queue for a driver that has one queue. Its work runs on that one, so order alone would
// hide a mistake. Instead each rule of a second family is checked here, or by the validation layer.
#include "internal.h"

#include <pthread.h>
#include <stdlib.h>

#define ANY_QUEUE (TEST_TRANSFER_QUEUE | TEST_COARSE_QUEUE | TEST_WHOLE_MIP_QUEUE)
#define KEY(handle) ((uint64_t)(uintptr_t)(handle))

enum {
    SECOND = 1 // the family's index
};

// What is known of a command pool, a command buffer, an image or a buffer.
typedef struct object {
    struct object *next;
    uint64_t handle;
    uint64_t pool; // of a command buffer
    bool second;   // it is of the second family, or a buffer that is shared with it
    VkImageCreateInfo image;
    // A command buffer of the second family writes these bytes, and one of the first must follow
    // this ticket.
    uint64_t target, start, end;
    uint64_t ticket;
} object;

typedef struct simulated {
    const void *dispatch_key; // its address serves as the VkQueue
    struct simulated *next;
    VkQueue real;
    PFN_vkQueueSubmit2 submit2;
    VkExtent3D granularity;
    object *objects;
    object *writes; // those of the second queue that the first has not waited for
    VkSemaphore timeline;
    uint64_t awaited;
} simulated;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static simulated *devices;

// ---- The family

static bool presents(VkPhysicalDevice adapter) {
    VkQueueFamilyProperties families[HARNESS_FAMILIES];
    return (harness_hardware(adapter) & ANY_QUEUE) && harness_families(adapter, families) == 1;
}

static VkExtent3D granularity_of(VkPhysicalDevice adapter) {
    uint32_t hardware = harness_hardware(adapter);
    if (hardware & TEST_WHOLE_MIP_QUEUE)
        return (VkExtent3D){0, 0, 0};
    return hardware & TEST_COARSE_QUEUE ? (VkExtent3D){16, 16, 8} : (VkExtent3D){1, 1, 1};
}

VKAPI_ATTR void VKAPI_CALL harness_get_families(VkPhysicalDevice adapter, uint32_t *count,
                                                VkQueueFamilyProperties *families) {
    const uint32_t room = families ? *count : UINT32_MAX;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter, count, families);
    if (!presents(adapter) || room <= SECOND)
        return;
    *count = SECOND + 1;
    if (families)
        families[SECOND] =
            (VkQueueFamilyProperties){VK_QUEUE_TRANSFER_BIT, 1, 0, granularity_of(adapter)};
}

bool harness_drop_second_queue(VkPhysicalDevice adapter, VkDeviceCreateInfo *info) {
    uint32_t count = info->queueCreateInfoCount;
    if (!presents(adapter) || info->pQueueCreateInfos[count - 1].queueFamilyIndex != SECOND)
        return false;
    info->queueCreateInfoCount--;
    return true;
}

// ---- The books. `enter` takes the mutex, and `leave` gives it back.

static simulated **link_of(const void *handle) {
    simulated **link = &devices;
    while (*link && (*link)->dispatch_key != harness_dispatch_key(handle))
        link = &(*link)->next;
    return link;
}

static simulated *enter(const void *handle) {
    pthread_mutex_lock(&mutex);
    return *link_of(handle);
}

static void leave(void) {
    pthread_mutex_unlock(&mutex);
}

static object *push(object **list, object entry) {
    entry.next = *list;
    *list = malloc(sizeof entry);
    if (!*list)
        abort();
    **list = entry;
    return *list;
}

static object *find(simulated *device, uint64_t handle) {
    for (object *entry = device->objects; entry; entry = entry->next)
        if (entry->handle == handle)
            return entry;
    return push(&device->objects, (object){.handle = handle});
}

// Drops the entries of a handle or a pool, and those whose ticket is from 1 to `ticket`.
static void drop(object **list, uint64_t handle, uint64_t ticket) {
    while (*list) {
        object *entry = *list;
        if (entry->handle == handle || (handle && entry->pool == handle) ||
            (entry->ticket && entry->ticket <= ticket)) {
            *list = entry->next;
            free(entry);
        } else {
            list = &entry->next;
        }
    }
}

void harness_open_second_queue(VkPhysicalDevice adapter, VkDevice device) {
    simulated *made = malloc(sizeof *made);
    if (!made)
        abort();
    *made = (simulated){harness_dispatch_key(device), .granularity = granularity_of(adapter)};
    vkGetDeviceQueue(device, 0, 0, &made->real);
    PFN_vkVoidFunction submit2 = vkGetDeviceProcAddr(device, "vkQueueSubmit2");
    made->submit2 =
        (PFN_vkQueueSubmit2)(submit2 ? submit2 : vkGetDeviceProcAddr(device, "vkQueueSubmit2KHR"));
    pthread_mutex_lock(&mutex);
    made->next = devices;
    devices = made;
    leave();
}

void harness_close_second_queue(VkDevice device) {
    simulated *closing = enter(device);
    if (closing) {
        *link_of(device) = closing->next;
        while (closing->objects)
            drop(&closing->objects, closing->objects->handle, 0);
        drop(&closing->writes, 0, UINT64_MAX);
        free(closing);
    }
    leave();
}

bool harness_has_second_queue(VkDevice device) {
    bool has = enter(device);
    leave();
    return has;
}

// ---- Objects

static void note(VkDevice device, uint64_t handle, bool second, const VkImageCreateInfo *image) {
    simulated *books = enter(device);
    if (books) {
        object *entry = find(books, handle);
        entry->second = second;
        entry->image = image ? *image : entry->image;
    }
    leave();
}

static void forget(VkDevice device, uint64_t handle) {
    simulated *books = enter(device);
    drop(&books->objects, handle, 0);
    drop(&books->writes, handle, 0);
    leave();
}

void harness_note_image(VkDevice device, VkImage image, const VkImageCreateInfo *info) {
    note(device, KEY(image), false, info);
}

static VKAPI_ATTR void VKAPI_CALL destroy_image(VkDevice device, VkImage image,
                                                const VkAllocationCallbacks *allocator) {
    forget(device, KEY(image));
    vkDestroyImage(device, image, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *buffer) {
    VkBufferCreateInfo real = *info;
    real.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    VkResult result = vkCreateBuffer(device, &real, allocator, buffer);
    if (result == VK_SUCCESS)
        note(device, KEY(*buffer), info->sharingMode == VK_SHARING_MODE_CONCURRENT, NULL);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_buffer(VkDevice device, VkBuffer buffer,
                                                 const VkAllocationCallbacks *allocator) {
    forget(device, KEY(buffer));
    vkDestroyBuffer(device, buffer, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pool(VkDevice device,
                                                  const VkCommandPoolCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkCommandPool *pool) {
    VkCommandPoolCreateInfo real = *info;
    real.queueFamilyIndex = 0;
    VkResult result = vkCreateCommandPool(device, &real, allocator, pool);
    if (result == VK_SUCCESS)
        note(device, KEY(*pool), info->queueFamilyIndex == SECOND, NULL);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_commands(VkDevice device,
                                                        const VkCommandBufferAllocateInfo *info,
                                                        VkCommandBuffer *commands) {
    bool second = find(enter(device), KEY(info->commandPool))->second;
    leave();
    VkResult result = vkAllocateCommandBuffers(device, info, commands);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        object *entry = find(enter(device), KEY(commands[i]));
        entry->second = second;
        entry->pool = KEY(info->commandPool);
        leave();
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice device, VkCommandPool pool,
                                               const VkAllocationCallbacks *allocator) {
    forget(device, KEY(pool));
    vkDestroyCommandPool(device, pool, allocator);
}

// ---- Commands

static VKAPI_ATTR VkResult VKAPI_CALL begin_commands(VkCommandBuffer commands,
                                                     const VkCommandBufferBeginInfo *info) {
    object *entry = find(enter(commands), KEY(commands));
    entry->target = entry->ticket = 0;
    leave();
    return vkBeginCommandBuffer(commands, info);
}

// Notes that a command uses some bytes of an image or a buffer, and says if it is the second's.
static bool use(VkCommandBuffer commands, uint64_t handle, uint64_t start, uint64_t size,
                bool writes) {
    simulated *books = enter(commands);
    object *entry = find(books, KEY(commands));
    const object *used = find(books, handle);
    if (entry->second && !used->image.sType && !used->second)
        harness_report("The second queue uses a buffer that the first family owns");
    if (entry->second && writes)
        entry->target = handle, entry->start = start, entry->end = start + size;
    for (const object *write = books->writes; write && !entry->second; write = write->next)
        if (write->handle == handle && write->start < start + size && start < write->end &&
            write->ticket > entry->ticket)
            entry->ticket = write->ticket;
    bool second = entry->second;
    leave();
    return second;
}

// A release leaves its subresource in GENERAL, and the acquire takes it on from there. So the
// validation layer reports a wrong layout if either is missing.
static VkImageMemoryBarrier within_one_family(VkImageMemoryBarrier barrier, bool second) {
    if (barrier.srcQueueFamilyIndex == barrier.dstQueueFamilyIndex)
        return barrier;
    if (barrier.srcQueueFamilyIndex != SECOND || barrier.dstQueueFamilyIndex != 0)
        harness_report("An image changes hands other than from the second family to the first");
    *(second ? &barrier.newLayout : &barrier.oldLayout) = VK_IMAGE_LAYOUT_GENERAL;
    barrier.srcQueueFamilyIndex = barrier.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
    return barrier;
}

static VKAPI_ATTR void VKAPI_CALL
pipeline_barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
                 VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                 uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                 const VkImageMemoryBarrier *images) {
    const VkPipelineStageFlags allowed =
        VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
        VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT |
        VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    VkImageMemoryBarrier *real = calloc(image_count + 1, sizeof *real);
    if (!real)
        abort();
    for (uint32_t i = 0; i < image_count; i++) {
        bool second = use(commands, KEY(images[i].image), 0, 1, true);
        if (second && ((before | after) & ~allowed))
            harness_report("A barrier of the second queue has a stage that its family lacks");
        real[i] = within_one_family(images[i], second);
    }
    vkCmdPipelineBarrier(commands, before, after, flags, memory_count, memory, buffer_count,
                         buffers, image_count, real);
    free(real);
}

static VKAPI_ATTR void VKAPI_CALL copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to,
                                              uint32_t count, const VkBufferCopy *regions) {
    for (uint32_t i = 0; i < count; i++) {
        use(commands, KEY(from), regions[i].srcOffset, regions[i].size, false);
        use(commands, KEY(to), regions[i].dstOffset, regions[i].size, true);
    }
    vkCmdCopyBuffer(commands, from, to, count, regions);
}

static VkExtent2D block_of(VkFormat format) {
    static const VkExtent2D astc[] = {{4, 4},  {5, 4},   {5, 5},   {6, 5},  {6, 6},
                                      {8, 5},  {8, 6},   {8, 8},   {10, 5}, {10, 6},
                                      {10, 8}, {10, 10}, {12, 10}, {12, 12}};
    if (format < VK_FORMAT_BC1_RGB_UNORM_BLOCK || format > VK_FORMAT_ASTC_12x12_SRGB_BLOCK)
        return (VkExtent2D){1, 1};
    return astc[format < VK_FORMAT_ASTC_4x4_UNORM_BLOCK
                    ? 0
                    : (format - VK_FORMAT_ASTC_4x4_UNORM_BLOCK) / 2];
}

static bool keeps_to(uint32_t step, int32_t offset, uint32_t length, uint32_t side, uint32_t mip) {
    bool to_edge = (uint32_t)offset + length == (side >> mip ? side >> mip : 1);
    return step ? (uint32_t)offset % step == 0 && (length % step == 0 || to_edge)
                : !offset && to_edge;
}

static void check_region(VkCommandBuffer commands, VkImage image, const VkBufferImageCopy *region) {
    simulated *books = enter(commands);
    const VkImageCreateInfo info = find(books, KEY(image))->image;
    const VkExtent3D step = books->granularity, size = region->imageExtent;
    leave();
    const VkExtent2D block = block_of(info.format);
    const VkOffset3D at = region->imageOffset;
    const uint32_t mip = region->imageSubresource.mipLevel;
    if (!keeps_to(step.width * block.width, at.x, size.width, info.extent.width, mip) ||
        !keeps_to(step.height * block.height, at.y, size.height, info.extent.height, mip) ||
        !keeps_to(step.depth, at.z, size.depth, info.extent.depth, mip))
        harness_report("A copy on the second queue breaks its minImageTransferGranularity");
    if (region->bufferOffset % 4)
        harness_report("A copy on the second queue starts off a multiple of 4");
    if (region->imageSubresource.aspectMask != VK_IMAGE_ASPECT_COLOR_BIT)
        harness_report("The second queue copies depth or stencil");
}

static VKAPI_ATTR void VKAPI_CALL copy_to_image(VkCommandBuffer commands, VkBuffer from, VkImage to,
                                                VkImageLayout layout, uint32_t count,
                                                const VkBufferImageCopy *regions) {
    for (uint32_t i = 0; i < count; i++) {
        use(commands, KEY(from), regions[i].bufferOffset, 1, false);
        if (use(commands, KEY(to), 0, 1, true))
            check_region(commands, to, &regions[i]);
    }
    vkCmdCopyBufferToImage(commands, from, to, layout, count, regions);
}

// ---- The queues

static VKAPI_ATTR void VKAPI_CALL get_queue(VkDevice device, uint32_t family, uint32_t index,
                                            VkQueue *queue) {
    if (family == SECOND) {
        *queue = (VkQueue)enter(device);
        leave();
    } else {
        vkGetDeviceQueue(device, family, index, queue);
    }
}

static void note_wait(simulated *books, VkSemaphore semaphore, const uint64_t *value) {
    if (semaphore != books->timeline)
        return;
    books->awaited = *value;
    drop(&books->writes, 0, books->awaited);
}

static const object *check_commands(simulated *books, bool second, VkCommandBuffer buffer) {
    const object *commands = find(books, KEY(buffer));
    if (commands->second != second)
        harness_report("A command buffer is submitted to a queue of the other family");
    if (!second && commands->ticket > books->awaited)
        harness_report("The first queue uses what the second wrote, without waiting for it");
    return commands;
}

static void check_submit(simulated *books, bool second, const VkSubmitInfo *submit) {
    const VkTimelineSemaphoreSubmitInfo *values = submit->pNext;
    for (uint32_t i = 0; !second && values && i < submit->waitSemaphoreCount; i++)
        note_wait(books, submit->pWaitSemaphores[i], values->pWaitSemaphoreValues);
    for (uint32_t i = 0; i < submit->commandBufferCount; i++) {
        const object *commands = check_commands(books, second, submit->pCommandBuffers[i]);
        if (second && values && commands->target)
            push(&books->writes, (object){.handle = commands->target,
                                          .start = commands->start,
                                          .end = commands->end,
                                          .ticket = values->pSignalSemaphoreValues[0]});
    }
    if (second)
        books->timeline = submit->pSignalSemaphores[0];
}

static VKAPI_ATTR VkResult VKAPI_CALL queue_submit(VkQueue queue, uint32_t count,
                                                   const VkSubmitInfo *submits, VkFence fence) {
    simulated *books = enter(queue);
    for (uint32_t i = 0; i < count; i++)
        check_submit(books, queue != books->real, &submits[i]);
    leave();
    return vkQueueSubmit(books->real, count, submits, fence);
}

// Only the first queue gets these.
static VKAPI_ATTR VkResult VKAPI_CALL queue_submit2(VkQueue queue, uint32_t count,
                                                    const VkSubmitInfo2 *submits, VkFence fence) {
    simulated *books = enter(queue);
    for (const VkSubmitInfo2 *submit = submits; submit < submits + count; submit++) {
        for (uint32_t i = 0; i < submit->waitSemaphoreInfoCount; i++)
            note_wait(books, submit->pWaitSemaphoreInfos[i].semaphore,
                      &submit->pWaitSemaphoreInfos[i].value);
        for (uint32_t i = 0; i < submit->commandBufferInfoCount; i++)
            check_commands(books, false, submit->pCommandBufferInfos[i].commandBuffer);
    }
    PFN_vkQueueSubmit2 submit2 = books->submit2;
    leave();
    return submit2(queue, count, submits, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL queue_wait_idle(VkQueue queue) {
    VkQueue real = enter(queue)->real;
    leave();
    return vkQueueWaitIdle(real);
}

const harness_command harness_second_queue_commands[] = {
    HARNESS_COMMAND(vkDestroyImage, destroy_image),
    HARNESS_COMMAND(vkCreateBuffer, create_buffer),
    HARNESS_COMMAND(vkDestroyBuffer, destroy_buffer),
    HARNESS_COMMAND(vkCreateCommandPool, create_pool),
    HARNESS_COMMAND(vkDestroyCommandPool, destroy_pool),
    HARNESS_COMMAND(vkAllocateCommandBuffers, allocate_commands),
    HARNESS_COMMAND(vkBeginCommandBuffer, begin_commands),
    HARNESS_COMMAND(vkCmdPipelineBarrier, pipeline_barrier),
    HARNESS_COMMAND(vkCmdCopyBuffer, copy_buffer),
    HARNESS_COMMAND(vkCmdCopyBufferToImage, copy_to_image),
    HARNESS_COMMAND(vkGetDeviceQueue, get_queue),
    HARNESS_COMMAND(vkQueueSubmit, queue_submit),
    HARNESS_COMMAND(vkQueueSubmit2, queue_submit2),
    HARNESS_COMMAND(vkQueueWaitIdle, queue_wait_idle),
    {NULL, NULL},
};
