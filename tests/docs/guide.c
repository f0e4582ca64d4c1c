// Runs the porting guide's own code.
#include "support/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wtex/image.h>

#include "porting.inc"

static void release_texture(void *texture) {
    wtex_texture_release(texture);
}

static wtex_texture *kept(wtex_texture *texture) {
    test_defer(release_texture, texture);
    return texture;
}

static void check_texel(wtex_device *device, wtex_texture_copy at, uint32_t rgba) {
    uint8_t found[4];
    EXPECT_OK(wtex_read_texture(device, &at, (wtex_extent){1, 1}, WTEX_READ_BYTES, found, 4));
    for (int i = 0; i < 4; i++)
        CHECK_MSG(abs(found[i] - (int)(rgba >> (24 - 8 * i) & 255)) <= 1,
                  "channel %d of %08X is %02X", i, rgba, found[i]);
}

TEST(the_device) {
    wtex_vulkan_handles vk = wtex_device_vulkan(test_device());
    vk.get_instance_proc_addr = vkGetInstanceProcAddr;
    wtex_device *device = NULL;
    wtex_error error;
    CHECK_EQ(open_device(&vk, &device, &error), WTEX_OK);
    check_texel(device, (wtex_texture_copy){kept(create_texture(device, (wtex_extent){2, 2}))}, 0);
    wtex_device_release(device);
    vkDestroyDevice(vk.device, NULL);
}

TEST(textures_and_scopes) {
    wtex_device *device = test_device();
    wtex_texture *texture = kept(create_texture(device, (wtex_extent){8, 8}));
    EXPECT_OK(write_glyph(device, texture, (wtex_rect){3, 4, 1, 2},
                          (uint8_t[]){1, 2, 3, 4, 0x50, 0x60, 0x70, 0x80}));
    EXPECT_OK(write_glyph(device, texture, (wtex_rect){3, 4, 0, 0}, (uint8_t[]){0})); // a space
    check_texel(device, (wtex_texture_copy){texture, .origin = {3, 5}}, 0x50607080);

    wtex_error error;
    CHECK(fits(device, (wtex_extent){8, 8}, &error));
    CHECK(!fits(device, (wtex_extent){1 << 20, 8}, &error));
    CHECK_EQ(error.rule, WTEX_RULE_TEXTURE_SIZE_LIMIT);

    binding b = {0};
    CHECK(refresh(&b, texture) && !refresh(&b, texture));
    EXPECT_OK(wtex_texture_resize(texture, 4, 4));
    CHECK(refresh(&b, texture));
}

TEST(pixels_and_files) {
    wtex_device *device = test_device();
    const uint8_t rgba[] = {255, 0, 0, 255, 0, 255, 0, 0};
    wtex_texture *texture = kept(from_pixels(device, &(wtex_pixels){rgba, sizeof rgba, 2, 1}));
    check_texel(device, (wtex_texture_copy){texture, 1}, 0xBC000080);
    texture = kept(from_pixels(device, &(wtex_pixels){(uint8_t[]){255, 255, 255, 128}, 4, 1, 1}));
    check_texel(device, (wtex_texture_copy){texture}, 0xBCBCBC80); // half of white's light

    wtex_error error;
    CHECK(!from_file(device, "no such file", &error));
    texture = kept(from_file(device, test_beside_program("cube.png"), &error));
    CHECK_EQ(wtex_texture_width(texture), 960);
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
    VkImage image;
    EXPECT_OK(wtex_texture_vk_image(target, &image));
    vkCmdClearColorImage(commands, image, wtex_texture_vk_layout(target),
                         &(VkClearColorValue){{1, 0.6F, 0, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
}

// A texture stands in for the swapchain's image, and an empty submit for acquiring it.
TEST(the_frame_loop) {
    wtex_device *device = test_device();
    wtex_vulkan_handles vk = wtex_device_vulkan(device);
    wtex_texture_desc desc = {.size = {1, 1},
                              .format = WTEX_FORMAT_RGBA8_UNORM,
                              .usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST};
    frame_job job = {.scene = test_texture(device, &desc),
                     .present_layout = VK_IMAGE_LAYOUT_GENERAL,
                     .draw = draw_orange};
    desc.size = (wtex_extent){6, 5};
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
    CHECK(!submit_directly(device, &acquire, VK_NULL_HANDLE));

    wtex_readback *pick = draw_frame(device, &job, (wtex_origin){5, 4});
    check_texel(device, (wtex_texture_copy){job.screen, .origin = {5, 4}}, 0xFF9900FF);
    uint8_t rgba[4];
    CHECK(poll_pick(&pick, rgba) && !poll_pick(&pick, rgba));
    CHECK_BYTES(rgba, ((uint8_t[]){255, 153, 0, 255}), 4);

    vkDestroySemaphore(vk.device, job.acquired, NULL);
    vkDestroySemaphore(vk.device, job.rendered, NULL);
    vkDestroyCommandPool(vk.device, one.commandPool, NULL);
}
