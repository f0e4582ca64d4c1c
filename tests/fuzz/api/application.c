// The Vulkan objects of the application that the fuzzer plays.
#include "world.h"

#define MOST_IMAGE_BYTES (4U << 20)

typedef struct object {
    VkDevice device;
    VkCommandPool pool;
    VkImage image;
    VkDeviceMemory memory;
} object;

static object objects[256]; // a move makes two at most
static size_t object_count;

static object *new_object(uint32_t device) {
    objects[object_count] = (object){.device = device_host(device)->device};
    return &objects[object_count++];
}

void application_free_all(void) {
    while (object_count) {
        const object *old = &objects[--object_count];
        vkDestroyCommandPool(old->device, old->pool, NULL);
        vkDestroyImage(old->device, old->image, NULL);
        vkFreeMemory(old->device, old->memory, NULL);
    }
}

VkCommandBuffer application_record(uint32_t device) {
    object *made = new_object(device);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = device_host(device)->queue_family};
    REQUIRE(vkCreateCommandPool(made->device, &pool, NULL, &made->pool) == VK_SUCCESS);
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = made->pool,
                                             .commandBufferCount = 1};
    VkCommandBuffer commands;
    REQUIRE(vkAllocateCommandBuffers(made->device, &one, &commands) == VK_SUCCESS);
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    REQUIRE(vkBeginCommandBuffer(commands, &begin) == VK_SUCCESS);
    return commands;
}

static VkImageAspectFlags aspects_of(VkFormat format) {
    if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT)
        return VK_IMAGE_ASPECT_COLOR_BIT;
    return (format != VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_DEPTH_BIT : 0U) |
           (format >= VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : 0U);
}

void application_transition(VkCommandBuffer commands, VkImage image, VkFormat format,
                            VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {aspects_of(format), 0, VK_REMAINING_MIP_LEVELS, 0,
                             VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

void application_submit(uint32_t device, VkCommandBuffer commands) {
    REQUIRE(vkEndCommandBuffer(commands) == VK_SUCCESS);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    if (coin() && accepted(wtex_submit_vulkan(world.devices[device], 1, &submit, NULL, NULL)))
        return;
    const VkSubmitInfo2 submit2 = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 1,
        .pCommandBufferInfos = &(VkCommandBufferSubmitInfo){
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL, commands}};
    if (coin() && accepted(wtex_submit_vulkan2(world.devices[device], 1, &submit2, NULL, NULL)))
        return;
    accepted(wtex_flush(world.devices[device], NULL));
    REQUIRE(vkQueueSubmit(device_host(device)->queue, 1, &submit, VK_NULL_HANDLE) == VK_SUCCESS);
}

VkImage application_image(uint32_t device, const VkImageCreateInfo *info) {
    VkImageFormatProperties limits;
    if (!info->usage ||
        vkGetPhysicalDeviceImageFormatProperties(device_host(device)->physical_device, info->format,
                                                 info->imageType, info->tiling, info->usage,
                                                 info->flags, &limits) != VK_SUCCESS ||
        !(limits.sampleCounts & info->samples))
        return VK_NULL_HANDLE;
    object *made = new_object(device);
    REQUIRE(vkCreateImage(made->device, info, NULL, &made->image) == VK_SUCCESS);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(made->device, made->image, &needs);
    if (needs.size > MOST_IMAGE_BYTES)
        return VK_NULL_HANDLE;
    const VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                         (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    REQUIRE(vkAllocateMemory(made->device, &memory, NULL, &made->memory) == VK_SUCCESS);
    REQUIRE(vkBindImageMemory(made->device, made->image, made->memory, 0) == VK_SUCCESS);
    return made->image;
}
