// Runs the porting guide's own code.
#include "support/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "porting.inc"

static wtex_texture *kept(wtex_texture *texture) {
    test_defer(test_release_texture, texture);
    return texture;
}

static void check_texel(wtex_device *device, wtex_texture_copy at, uint32_t rgba) {
    uint8_t found[4];
    EXPECT_OK(wtex_read_texture(device, &at, (wtex_extent){1, 1}, WTEX_READ_BYTES, found, 4));
    for (int i = 0; i < 4; i++)
        CHECK_MSG(abs(found[i] - (int)(rgba >> (24 - 8 * i) & 255)) <= 1,
                  "channel %d of %08X is %02X", i, rgba, found[i]);
}

static void close_device(void *device) {
    wtex_vulkan_handles vk = wtex_device_vulkan(device);
    wtex_device_release(device);
    vkDestroyDevice(vk.device, NULL);
    ((PFN_vkDestroyInstance)test_get_instance_proc_addr(vk.instance, "vkDestroyInstance"))(
        vk.instance, NULL);
}

// The guide's own device, on the suite's adapter and under the validation layer.
static wtex_device *guides_device(void) {
    wtex_vulkan_handles vk = wtex_device_vulkan(test_device());
    VkPhysicalDeviceProperties wanted, found;
    vkGetPhysicalDeviceProperties(vk.physical_device, &wanted);
    if (wanted.apiVersion < VK_API_VERSION_1_3)
        test_skip("the driver has no Vulkan 1.3");
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0,
                                       &application};
    CHECK(!((PFN_vkCreateInstance)test_get_instance_proc_addr(NULL, "vkCreateInstance"))(
        &info, NULL, &vk.instance));
    VkPhysicalDevice adapters[16];
    uint32_t count = COUNT_OF(adapters);
    CHECK(vkEnumeratePhysicalDevices(vk.instance, &count, adapters) >= VK_SUCCESS);
    while (count--) {
        vkGetPhysicalDeviceProperties(adapters[count], &found);
        if (strcmp(found.deviceName, wanted.deviceName) == 0)
            vk.physical_device = adapters[count];
    }
    vk.get_instance_proc_addr = vkGetInstanceProcAddr;
    wtex_device *device = NULL;
    wtex_error error;
    CHECK_MSG(open_device(&vk, &device, &error) == WTEX_OK, "%s", error.message);
    test_defer(close_device, device);
    return device;
}

TEST(textures) {
    wtex_device *device = test_device();
    wtex_texture *texture = kept(create_texture(device, (wtex_extent){8, 8}));
    EXPECT_OK(write_glyph(device, texture, (wtex_rect){3, 4, 1, 2},
                          (uint8_t[]){1, 2, 3, 4, 0x50, 0x60, 0x70, 0x80}));
    EXPECT_OK(write_glyph(device, texture, (wtex_rect){3, 4, 0, 0}, (uint8_t[]){0})); // a space
    check_texel(device, (wtex_texture_copy){texture, .origin = {3, 5}}, 0x50607080);
}

TEST(pixels) {
    wtex_device *device = test_device();
    const uint8_t rgba[] = {255, 0, 0, 255, 0, 255, 0, 0};
    wtex_texture *texture = kept(from_pixels(device, &(wtex_pixels){rgba, sizeof rgba, 2, 1}));
    check_texel(device, (wtex_texture_copy){texture, 1}, 0xBC000080);
    texture = kept(from_pixels(device, &(wtex_pixels){(uint8_t[]){255, 255, 255, 128}, 4, 1, 1}));
    check_texel(device, (wtex_texture_copy){texture}, 0xBCBCBC80); // half of white's light
}

TEST(a_canvas_and_a_video_frame) {
    wtex_device *device = test_device();
    wtex_extent size = {3, 3};
    wtex_texture *source = test_texture(
        device, &(wtex_texture_desc){.size = size,
                                     .format = WTEX_FORMAT_RGBA8_UNORM,
                                     .usage = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_DST});
    EXPECT_OK(write_glyph(device, source, (wtex_rect){0, 0, 1, 1}, (uint8_t[]){16, 32, 48, 64}));
    VkImage image;
    EXPECT_OK(wtex_texture_vk_image(source, &image));
    wtex_texture *texture = kept(create_texture(device, size));
    from_image(device, image, size, texture);
    check_texel(device, (wtex_texture_copy){texture}, 0x102030FF);

    const uint8_t *white = memset(test_alloc(12), 235, 12);
    const uint8_t *no_chroma = memset(test_alloc(8), 128, 8);
    EXPECT_OK(from_nv12(device, white, no_chroma, 4, size, texture));
    check_texel(device, (wtex_texture_copy){texture, .origin = {2, 2}}, 0xFFFFFFFF);
}

static void draw_orange(VkCommandBuffer commands, wtex_texture *target) {
    VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .clearValue.color = {{1, 0.6F, 0, 1}}};
    EXPECT_OK(wtex_texture_vk_view(target, &color.imageView));
    move_target(commands, target, true);
    vkCmdBeginRendering(commands,
                        &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                           .renderArea.extent = {wtex_texture_width(target),
                                                                 wtex_texture_height(target)},
                                           .layerCount = 1, .colorAttachmentCount = 1,
                                           .pColorAttachments = &color});
    vkCmdEndRendering(commands);
    move_target(commands, target, false);
}

// A texture stands in for the swapchain's image, and an empty submit for acquiring it. The pointer
// is inside the window, and then just outside.
TEST_LOOP(the_frame_loop, 2) {
    wtex_device *device = guides_device();
    wtex_vulkan_handles vk = wtex_device_vulkan(device);
    wtex_texture_desc desc = {.size = {1, 1}, .format = WTEX_FORMAT_RGBA8_UNORM};
    desc.usage = wtex_default_usage(device, &desc);
    frame_job job = {.scene = test_texture(device, &desc),
                     .present_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                     .draw = draw_orange};
    desc.size = (wtex_extent){6, 5};
    desc.format = WTEX_FORMAT_BGRA8_UNORM;
    job.screen = test_texture(device, &desc);

    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = vk.queue_family};
    VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandBufferCount = 1};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    CHECK(!vkCreateCommandPool(vk.device, &pool, NULL, &one.commandPool));
    CHECK(!vkAllocateCommandBuffers(vk.device, &one, &job.commands));
    CHECK(!vkCreateSemaphore(vk.device, &semaphore, NULL, &job.acquired));
    CHECK(!vkCreateSemaphore(vk.device, &semaphore, NULL, &job.rendered));
    VkSubmitInfo acquire = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1,
                            .pSignalSemaphores = &job.acquired};
    EXPECT_OK(wtex_submit_vulkan(device, 1, &acquire, VK_NULL_HANDLE, NULL));

    wtex_readback *pick = draw_frame(device, &job, (wtex_origin){5 + (uint32_t)_i, 4});
    check_texel(device, (wtex_texture_copy){job.screen, .origin = {5, 4}}, 0x00CBFFFF); // encoded
    CHECK_EQ(pick == NULL, _i);
    if (pick) {
        uint8_t rgba[4];
        EXPECT_OK(wtex_readback_poll(pick, rgba, sizeof rgba));
        wtex_readback_release(pick);
        CHECK_BYTES(rgba, ((uint8_t[]){255, 153, 0, 255}), 4);
    }

    vkDestroySemaphore(vk.device, job.acquired, NULL);
    vkDestroySemaphore(vk.device, job.rendered, NULL);
    vkDestroyCommandPool(vk.device, one.commandPool, NULL);
}
