// A transfer that is cut into bands is still one step in queue order.
//
// Here a frame of the application's is submitted every time that wtex gives up the queue's lock,
// which is the worst that another thread could do.
#include "expect.h"
#include "host.h"

#include <string.h>

enum {
    SIDE = 1024,
    TEXELS = SIDE * SIDE,
    MOST_FRAMES = 48
};

typedef struct intruder {
    VkQueue queue;
    VkCommandBuffer frames[MOST_FRAMES];
    uint32_t submitted;
    bool failed;
} intruder;

static void intrude(void *user) {
    intruder *other = user;
    if (other->submitted == MOST_FRAMES) {
        other->failed = true;
        return;
    }
    VkSubmitInfo info = app_submit_info(&other->frames[other->submitted++]);
    other->failed |= vkQueueSubmit(other->queue, 1, &info, VK_NULL_HANDLE) != VK_SUCCESS;
}

static void stop_intruding(void *h) {
    ((host *)h)->on_unlock = NULL;
}

static intruder *start_intruding(host *h, const VkCommandBuffer *frames) {
    intruder *other = test_alloc(sizeof *other);
    other->queue = h->import.handles.queue;
    for (uint32_t i = 0; i < MOST_FRAMES; i++) {
        VK(vkEndCommandBuffer(frames[i]));
        other->frames[i] = frames[i];
    }
    h->user = other;
    h->on_unlock = intrude;
    test_defer(stop_intruding, h);
    return other;
}

static wtex_texture *large_texture(app *a) {
    wtex_texture_desc desc = small_desc();
    desc.size = (wtex_extent){SIDE, SIDE};
    wtex_texture *texture = NULL;
    EXPECT_OK(wtex_texture_create_with_layout(a->device, &desc, VK_IMAGE_LAYOUT_GENERAL, &texture));
    test_defer(release_texture, texture);
    return texture;
}

static host *banding_host(bool small_staging) {
    host *h = host_open();
    h->desc.tuning.bands = WTEX_PATH_ALWAYS;
    h->desc.tuning.staging_cap = small_staging ? 1 << 20 : 0;
    return h;
}

static void check_uniform(const uint32_t *values, size_t count) {
    for (size_t i = 1; i < count; i++)
        CHECK_MSG(values[i] == values[0], "texel %zu is %08X, but the first is %08X", i, values[i],
                  values[0]);
}

static void upload(app *a, wtex_texture *texture, uint8_t value, bool converted) {
    const size_t size = (size_t)TEXELS * 4;
    wtex_pixels pixels = {.data = memset(test_alloc(size), value, size),
                          .size = size,
                          .width = SIDE,
                          .height = SIDE,
                          .channels = WTEX_CHANNELS_BGRA};
    wtex_extent extent = {SIDE, SIDE};
    if (converted)
        EXPECT_OK(wtex_copy_external_image_to_texture(
            a->device, &(wtex_external_source){.pixels = &pixels, .flip_y = true},
            &(wtex_external_dest){.texture = texture}, extent));
    else
        EXPECT_OK(wtex_write_texture(a->device, CORNER(texture), pixels.data, size,
                                     &(wtex_data_layout){.bytes_per_row = SIDE * 4}, extent));
}

TEST_LOOP(no_frame_sees_half_a_write, 2) {
    host *h = banding_host(_i);
    app *a = app_start(host_import(h));
    wtex_texture *texture = large_texture(a);
    VkImage image = image_of(texture);
    VkCommandBuffer frames[MOST_FRAMES];
    const uint32_t *columns[MOST_FRAMES];
    for (uint32_t i = 0; i < MOST_FRAMES; i++) {
        frames[i] = app_begin(a);
        columns[i] =
            download(a, frames[i], image, VK_IMAGE_LAYOUT_GENERAL, 0, 0, (VkExtent2D){1, SIDE});
    }

    intruder *other = start_intruding(h, frames);
    upload(a, texture, 0x11, false);
    upload(a, texture, 0x22, true);
    EXPECT_OK(wtex_flush(a->device, NULL));
    stop_intruding(h);
    VK(vkQueueWaitIdle(a->vk.queue));

    CHECK(wtex_device_stats(a->device).bands > 2);
    CHECK(!other->failed && other->submitted >= 2);
    for (uint32_t i = 0; i < other->submitted; i++)
        check_uniform(columns[i], SIDE);
    CHECK_EQ(columns[other->submitted - 1][0], 0x22222222);
}

TEST_LOOP(no_read_sees_two_frames, 2) {
    host *h = banding_host(_i);
    app *a = app_start(host_import(h));
    wtex_texture *texture = large_texture(a);
    VkImage image = image_of(texture);
    VkCommandBuffer frames[MOST_FRAMES];
    for (uint32_t i = 0; i < MOST_FRAMES; i++) {
        frames[i] = app_begin(a);
        VkMemoryBarrier previous = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
        vkCmdPipelineBarrier(frames[i], VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &previous, 0, NULL, 0, NULL);
        vkCmdClearColorImage(frames[i], image, VK_IMAGE_LAYOUT_GENERAL,
                             &(VkClearColorValue){{(float)(i + 1) / 255}}, 1,
                             &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    }

    intruder *other = start_intruding(h, frames);
    uint32_t *found = test_alloc((size_t)TEXELS * 4);
    for (int round = 0; round < 2; round++) {
        uint32_t before = other->submitted;
        EXPECT_OK(wtex_texture_read(texture, found, (size_t)TEXELS * 4));
        check_uniform(found, TEXELS);
        CHECK(*(uint8_t *)found >= before && other->submitted > before);
    }
    CHECK(!other->failed && wtex_device_stats(a->device).bands > 2);
}
