// lavapipe: vkCopyMemoryToImage into an idle image that was once an attachment flushes the queue's
// context from the calling thread, without the queue's lock. If the queue is at work, both threads
// run llvmpipe_clear_sample_functions_cache and free the same entries.
//
//   host_write_race          crashes on lavapipe 26
//   host_write_race avoid    does the same, but writes to an image that no pass has touched
//
// The program has one thread, and the image that the host writes is in no pending submission.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "fetch.spv.h"

#define ROUNDS 1000
#define FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CHECK(call) require((call) == VK_SUCCESS, #call)

typedef struct image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} image;

static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static VkInstance instance;
static VkDevice device;
static VkQueue queue;
static VkCommandPool command_pool;
static VkCommandBuffer commands;
static VkFence fence;
static VkDescriptorSetLayout set_layout;
static VkDescriptorPool descriptor_pool;
static VkDescriptorSet set;
static VkPipelineLayout layout;
static VkPipeline pipeline;
static PFN_vkCopyMemoryToImageEXT copy_memory_to_image;
static PFN_vkTransitionImageLayoutEXT transition_image_layout;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(2);
    }
}

// Takes the first device and its first queue family: lavapipe has one of each.
static void open_device(void) {
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO),
                                          .pApplicationInfo = &application};
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    uint32_t count = 1;
    VkPhysicalDevice adapter;
    require(vkEnumeratePhysicalDevices(instance, &count, &adapter) >= 0 && count, "a device");

    VkPhysicalDeviceHostImageCopyFeaturesEXT host = {
        TYPE(PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT), .hostImageCopy = VK_TRUE};
    VkPhysicalDeviceVulkan13Features features = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                                 .pNext = &host, .dynamicRendering = VK_TRUE};
    VkDeviceQueueCreateInfo queue_info = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                          .pQueuePriorities = &(float){1}};
    const char *extension = VK_EXT_HOST_IMAGE_COPY_EXTENSION_NAME;
    VkDeviceCreateInfo device_info = {
        TYPE(DEVICE_CREATE_INFO),   .pNext = &features,
        .queueCreateInfoCount = 1,  .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
    CHECK(vkCreateDevice(adapter, &device_info, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    copy_memory_to_image =
        (PFN_vkCopyMemoryToImageEXT)vkGetDeviceProcAddr(device, "vkCopyMemoryToImageEXT");
    transition_image_layout =
        (PFN_vkTransitionImageLayoutEXT)vkGetDeviceProcAddr(device, "vkTransitionImageLayoutEXT");
    require(copy_memory_to_image && transition_image_layout, "the host copy functions");

    VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    CHECK(vkCreateCommandPool(device, &pool, NULL, &command_pool));
    VkCommandBufferAllocateInfo buffer = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                          .commandPool = command_pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(device, &buffer, &commands));
    CHECK(vkCreateFence(device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &fence));
}

static void create_pipeline(void) {
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                                .bindingCount = 2, .pBindings = bindings};
    CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}};
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                       .poolSizeCount = 2, .pPoolSizes = sizes};
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &descriptor_pool));
    VkDescriptorSetAllocateInfo allocation = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                              .descriptorPool = descriptor_pool,
                                              .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkAllocateDescriptorSets(device, &allocation, &set));

    VkPipelineLayoutCreateInfo layout_info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                              .setLayoutCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main"},
                                        .layout = layout};
    VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO),
                                       .codeSize = sizeof wtex_spv_fetch, .pCode = wtex_spv_fetch};
    CHECK(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
}

// One row of texels. It stays in the general layout, so the program needs no barriers.
static image create_image(uint32_t width, VkImageUsageFlags usage) {
    image made;
    VkImageCreateInfo info = {TYPE(IMAGE_CREATE_INFO),
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = FORMAT,
                              .extent = {width, 1, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = usage | VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT};
    CHECK(vkCreateImage(device, &info, NULL, &made.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.handle, &needs);
    VkMemoryAllocateInfo memory = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1))
        memory.memoryTypeIndex++;
    CHECK(vkAllocateMemory(device, &memory, NULL, &made.memory));
    CHECK(vkBindImageMemory(device, made.handle, made.memory, 0));
    VkHostImageLayoutTransitionInfoEXT transition = {
        TYPE(HOST_IMAGE_LAYOUT_TRANSITION_INFO_EXT), .image = made.handle,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL, .subresourceRange = whole};
    CHECK(transition_image_layout(device, 1, &transition));
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = made.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT,
                                  .subresourceRange = whole};
    CHECK(vkCreateImageView(device, &view, NULL, &made.view));
    return made;
}

static void destroy_image(image gone) {
    vkDestroyImageView(device, gone.view, NULL);
    vkDestroyImage(device, gone.handle, NULL);
    vkFreeMemory(device, gone.memory, NULL);
}

static void begin(void) {
    VkCommandBufferBeginInfo info = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    CHECK(vkBeginCommandBuffer(commands, &info));
}

static void submit(void) {
    CHECK(vkEndCommandBuffer(commands));
    CHECK(vkResetFences(device, 1, &fence));
    VkSubmitInfo info = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &info, fence));
}

// llvmpipe goes on counting the image as in use after this pass has ended and been waited for.
static void clear_in_pass(image target) {
    VkRenderingAttachmentInfo attachment = {
        TYPE(RENDERING_ATTACHMENT_INFO), .imageView = target.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo pass = {TYPE(RENDERING_INFO), .renderArea.extent = {1, 1}, .layerCount = 1,
                            .colorAttachmentCount = 1, .pColorAttachments = &attachment};
    VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER),
                               .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_WRITE_BIT};
    begin();
    vkCmdBeginRendering(commands, &pass);
    vkCmdEndRendering(commands);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    submit();
    CHECK(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));
}

static void start_dispatch(image source, image sink) {
    VkDescriptorImageInfo images[] = {{VK_NULL_HANDLE, source.view, VK_IMAGE_LAYOUT_GENERAL},
                                      {VK_NULL_HANDLE, sink.view, VK_IMAGE_LAYOUT_GENERAL}};
    VkWriteDescriptorSet writes[] = {
        {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = 0, .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .pImageInfo = &images[0]},
        {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = 1, .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .pImageInfo = &images[1]}};
    vkUpdateDescriptorSets(device, 2, writes, 0, NULL);
    begin();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    submit();
}

static void write_while_queue_works(image target) {
    VkMemoryToImageCopyEXT region = {TYPE(MEMORY_TO_IMAGE_COPY_EXT), .pHostPointer = &(uint32_t){0},
                                     .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {1, 1, 1}};
    VkCopyMemoryToImageInfoEXT info = {
        TYPE(COPY_MEMORY_TO_IMAGE_INFO_EXT), .dstImage = target.handle,
        .dstImageLayout = VK_IMAGE_LAYOUT_GENERAL, .regionCount = 1, .pRegions = &region};
    VkResult status;
    while ((status = vkGetFenceStatus(device, fence)) == VK_NOT_READY)
        CHECK(copy_memory_to_image(device, &info));
    CHECK(status);
}

static void close_device(void) {
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorPool(device, descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    vkDestroyFence(device, fence, NULL);
    vkDestroyCommandPool(device, command_pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

int main(int argc, char **argv) {
    bool avoid = argc == 2 && !strcmp(argv[1], "avoid");
    require(argc == 1 || avoid, "usage: host_write_race [avoid]");
    open_device();
    create_pipeline();
    // The two are alike, so all that `avoid` changes is the past of the image that is written.
    image rendered = create_image(1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    image untouched = create_image(1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    clear_in_pass(rendered);
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        // A width not seen before puts an entry into the cache.
        image source = create_image(round, VK_IMAGE_USAGE_SAMPLED_BIT);
        image sink = create_image(1, VK_IMAGE_USAGE_STORAGE_BIT);
        start_dispatch(source, sink);
        write_while_queue_works(avoid ? untouched : rendered);
        destroy_image(source);
        destroy_image(sink);
    }
    destroy_image(rendered);
    destroy_image(untouched);
    close_device();
    puts("survived");
    return 0;
}
