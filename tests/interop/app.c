#include "app.h"

#include <string.h>

static void destroy_object(VkDevice device, VkObjectType type, uint64_t handle) {
#define DESTROY(TYPE, Type, function)                                                              \
    if (type == VK_OBJECT_TYPE_##TYPE)                                                             \
    function(device, (Type)handle, NULL)
    // NOLINTBEGIN(performance-no-int-to-ptr): handles are pointers only on 64-bit machines
    DESTROY(BUFFER, VkBuffer, vkDestroyBuffer);
    DESTROY(COMMAND_POOL, VkCommandPool, vkDestroyCommandPool);
    DESTROY(DESCRIPTOR_POOL, VkDescriptorPool, vkDestroyDescriptorPool);
    DESTROY(DESCRIPTOR_SET_LAYOUT, VkDescriptorSetLayout, vkDestroyDescriptorSetLayout);
    DESTROY(DEVICE_MEMORY, VkDeviceMemory, vkFreeMemory);
    DESTROY(FENCE, VkFence, vkDestroyFence);
    DESTROY(FRAMEBUFFER, VkFramebuffer, vkDestroyFramebuffer);
    DESTROY(IMAGE, VkImage, vkDestroyImage);
    DESTROY(IMAGE_VIEW, VkImageView, vkDestroyImageView);
    DESTROY(PIPELINE, VkPipeline, vkDestroyPipeline);
    DESTROY(PIPELINE_LAYOUT, VkPipelineLayout, vkDestroyPipelineLayout);
    DESTROY(RENDER_PASS, VkRenderPass, vkDestroyRenderPass);
    DESTROY(SAMPLER, VkSampler, vkDestroySampler);
    DESTROY(SEMAPHORE, VkSemaphore, vkDestroySemaphore);
    DESTROY(SHADER_MODULE, VkShaderModule, vkDestroyShaderModule);
    // NOLINTEND(performance-no-int-to-ptr)
#undef DESTROY
}

static void app_stop(void *object) {
    app *a = object;
    test_queue_resume();
    app_let_queue_go(a);
    wtex_wait_idle(a->device);
    vkQueueWaitIdle(a->vk.queue);
    for (size_t i = a->owned_count; i--;)
        destroy_object(a->vk.device, a->owned[i].type, a->owned[i].handle);
}

app *app_start(wtex_device *device) {
    app *a = test_alloc(sizeof *a);
    a->device = device;
    a->vk = wtex_device_vulkan(device);
    test_defer(app_stop, a);
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = a->vk.queue_family};
    VK(vkCreateCommandPool(a->vk.device, &info, NULL, &a->pool));
    APP_OWN(a, COMMAND_POOL, a->pool);
    return a;
}

void app_own(app *a, VkObjectType type, uint64_t handle) {
    CHECK(a->owned_count < COUNT_OF(a->owned));
    a->owned[a->owned_count].type = type;
    a->owned[a->owned_count++].handle = handle;
}

// ---- Submitting

VkCommandBuffer app_begin(app *a) {
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = a->pool,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    VK(vkAllocateCommandBuffers(a->vk.device, &info, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

VkSubmitInfo app_submit_info(const VkCommandBuffer *commands) {
    return (VkSubmitInfo){.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = commands ? 1 : 0,
                          .pCommandBuffers = commands};
}

static void submit_directly(app *a, const VkSubmitInfo *info, VkFence fence) {
    wtex_lock_queue(a->device);
    VkResult result = vkQueueSubmit(a->vk.queue, 1, info, fence);
    wtex_unlock_queue(a->device);
    VK(result);
}

VkFence app_submit(app *a, VkCommandBuffer commands, route way) {
    VK(vkEndCommandBuffer(commands));
    VkSubmitInfo info = app_submit_info(&commands);
    VkFence fence = app_fence(a);
    if (way == THROUGH_WTEX) {
        EXPECT_OK(wtex_submit_vulkan(a->device, 1, &info, fence, NULL));
        return fence;
    }
    if (way == AFTER_FLUSH)
        EXPECT_OK(wtex_flush(a->device, NULL));
    submit_directly(a, &info, fence);
    return fence;
}

void app_wait(app *a, VkFence fence) {
    VK(vkWaitForFences(a->vk.device, 1, &fence, VK_TRUE, UINT64_MAX));
}

void app_run(app *a, VkCommandBuffer commands, route way) {
    app_wait(a, app_submit(a, commands, way));
}

void app_hold_queue(app *a) {
    a->gate = app_semaphore(a, VK_SEMAPHORE_TYPE_TIMELINE);
    VkSubmitInfo info = app_submit_info(NULL);
    info.pNext = &(VkTimelineSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                  NULL, 1, &(uint64_t){1}};
    info.waitSemaphoreCount = 1;
    info.pWaitSemaphores = &a->gate;
    info.pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
    submit_directly(a, &info, VK_NULL_HANDLE);
}

void app_let_queue_go(app *a) {
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, a->gate, 1};
    if (a->gate)
        vkSignalSemaphore(a->vk.device, &info);
    a->gate = VK_NULL_HANDLE;
}

VkFence app_fence(app *a) {
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    VK(vkCreateFence(a->vk.device, &info, NULL, &fence));
    APP_OWN(a, FENCE, fence);
    return fence;
}

VkSemaphore app_semaphore(app *a, VkSemaphoreType type) {
    VkSemaphoreTypeCreateInfo kind = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = type};
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &kind};
    VkSemaphore semaphore;
    VK(vkCreateSemaphore(a->vk.device, &info, NULL, &semaphore));
    APP_OWN(a, SEMAPHORE, semaphore);
    return semaphore;
}

// ---- Encoders of both kinds

static void end_if_open(void *object) {
    open_frame *frame = object;
    if (frame->handle)
        wtex_frame_end(frame->handle, NULL);
}

open_frame *frame_begin(app *a) {
    open_frame *frame = test_alloc(sizeof *frame);
    test_defer(end_if_open, frame);
    EXPECT_OK(wtex_frame_begin(a->device, &frame->handle));
    return frame;
}

uint64_t frame_end(open_frame *frame) {
    wtex_frame *handle = frame->handle;
    frame->handle = NULL;
    uint64_t ticket = 0;
    EXPECT_OK(wtex_frame_end(handle, &ticket));
    return ticket;
}

wtex_encoder *frame_encoder(open_frame *frame, VkCommandBuffer commands) {
    wtex_encoder *encoder = NULL;
    EXPECT_OK(wtex_frame_encoder(frame->handle, commands, "in frame", &encoder));
    test_defer(test_release_encoder, encoder);
    return encoder;
}

recording record_begin(app *a, bool in_frame) {
    if (!in_frame)
        return (recording){.encoder = test_encoder(a->device)};
    recording r = {.frame = frame_begin(a), .commands = app_begin(a)};
    r.encoder = frame_encoder(r.frame, r.commands);
    return r;
}

void record_submit(app *a, const recording *r) {
    if (!r->frame) {
        wtex_commands *commands = test_finish(r->encoder);
        EXPECT_OK(wtex_submit(a->device, 1, &commands));
        return;
    }
    EXPECT_OK(wtex_encoder_finish(r->encoder, NULL));
    app_submit(a, r->commands, THROUGH_WTEX);
    frame_end(r->frame);
}

// ---- Memory

static VkDeviceMemory allocate(app *a, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties has;
    vkGetPhysicalDeviceMemoryProperties(a->vk.physical_device, &has);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (has.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags)
        CHECK(++info.memoryTypeIndex < has.memoryTypeCount);
    VkDeviceMemory memory;
    VK(vkAllocateMemory(a->vk.device, &info, NULL, &memory));
    APP_OWN(a, DEVICE_MEMORY, memory);
    return memory;
}

host_buffer app_buffer(app *a, size_t size) {
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    host_buffer buffer;
    VK(vkCreateBuffer(a->vk.device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(a->vk.device, buffer.handle, &needs);
    VkDeviceMemory memory = allocate(
        a, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    APP_OWN(a, BUFFER, buffer.handle);
    VK(vkBindBufferMemory(a->vk.device, buffer.handle, memory, 0));
    VK(vkMapMemory(a->vk.device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.data));
    memset(buffer.data, 0, size);
    return buffer;
}

static uint32_t or_one(uint32_t count) {
    return count ? count : 1;
}

void app_image(app *a, const wtex_texture_desc *desc, wtex_vulkan_image *image) {
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = image->flags,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = image->format ? image->format : wtex_device_vk_format(a->device, desc->format),
        .extent = {desc->size.width, desc->size.height, 1},
        .mipLevels = or_one(desc->mip_level_count),
        .arrayLayers = or_one(desc->size.depth_or_array_layers),
        .samples = (VkSampleCountFlagBits)or_one(desc->sample_count),
        .usage = image->usage};
    VK(vkCreateImage(a->vk.device, &info, NULL, &image->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(a->vk.device, image->image, &needs);
    VkDeviceMemory memory = allocate(a, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    APP_OWN(a, IMAGE, image->image);
    VK(vkBindImageMemory(a->vk.device, image->image, memory, 0));
}

void release_texture(void *texture) {
    wtex_texture_release(texture);
}

wtex_texture *app_wrap(app *a, const wtex_texture_desc *desc, const wtex_vulkan_image *image) {
    wtex_texture *texture = NULL;
    wtex_status status = wtex_texture_wrap(a->device, desc, image, &texture);
    test_defer(release_texture, texture);
    EXPECT_OK(status);
    return texture;
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                             VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

void show_to_host(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags access) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = access,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, stage, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

void *download(app *a, VkCommandBuffer commands, VkImage image, VkImageLayout layout, uint32_t mip,
               uint32_t layer, VkExtent2D size) {
    host_buffer buffer = app_buffer(a, (size_t)size.width * size.height * 4);
    memset(buffer.data, 0xEE, (size_t)size.width * size.height * 4);
    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, layer, 1},
                                .imageExtent = {size.width, size.height, 1}};
    vkCmdCopyImageToBuffer(commands, image, layout, buffer.handle, 1, &region);
    test_take_vulkan_messages("instead of GENERAL"); // older layers advise against that layout
    show_to_host(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    return buffer.data;
}

VkImage image_of(wtex_texture *texture) {
    VkImage image = VK_NULL_HANDLE;
    EXPECT_OK(wtex_texture_vk_image(texture, &image));
    return image;
}
