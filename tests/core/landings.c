// Writes into textures that are in use, whose bytes reach the device's memory before the image.
#include "twin.h"

static wtex_device *card(uint32_t hardware) {
    test_setup setup = test_default_setup();
    setup.hardware = TEST_DISCRETE | TEST_TRANSFER_QUEUE | hardware;
    setup.origin = setup.origin == TEST_BASELINE ? TEST_IMPORTED : setup.origin;
    setup.desc.tuning = (wtex_tuning){.host_copy = WTEX_PATH_NEVER};
    return test_private_device(&setup);
}

static twin *in_use(wtex_device *device, wtex_extent size) {
    twin *texture =
        twin_new(device, (wtex_texture_desc){.size = size, WTEX_FORMAT_RGBA8_UNORM_SRGB});
    twin_write((place){texture}, (wtex_extent){1, 1});
    EXPECT_OK(wtex_wait_idle(device));
    return texture;
}

TEST_LOOP(a_write_of_one_block_needs_no_band_where_the_host_sees_the_card, 2) {
    wtex_device *device = card(_i ? 0 : TEST_RESIZABLE_BAR);
    twin *texture = in_use(device, (wtex_extent){1001, 751});
    const wtex_stats before = wtex_device_stats(device);
    twin_write((place){texture}, (wtex_extent){1001, 751});
    twin_write((place){texture, .origin = {3, 5}}, (wtex_extent){301, 299});
    EXPECT_OK(wtex_flush(device, NULL));
    const wtex_stats after = wtex_device_stats(device);
    twin_check(texture);
    if (wtex_device_adapter(test_device()).type != WTEX_ADAPTER_CPU)
        test_skip("the bytes are right, but only a CPU device can show other memory types");
    CHECK_EQ(after.bands > before.bands, _i != 0);
    CHECK_EQ(after.staging_bytes > before.staging_bytes, _i != 0);
}

TEST_LOOP(on_hopper_a_large_write_of_small_layers_lands_whole, 2) {
    const wtex_extent size = {1023, 777, 7};
    twin *texture = in_use(card(TEST_HOPPER | (_i ? 0 : TEST_RESIZABLE_BAR)), size);
    twin_write((place){texture}, size);
    twin_check(texture);
}

static struct {
    uint64_t awaited[8]; // by the parts of the last vkQueueSubmit
    uint32_t parts;
} submitted;

static VKAPI_ATTR VkResult VKAPI_CALL note_waits(VkQueue queue, uint32_t count,
                                                 const VkSubmitInfo *submits, VkFence fence) {
    submitted.parts = count;
    for (uint32_t i = 0; i < count && i < COUNT_OF(submitted.awaited); i++) {
        const VkTimelineSemaphoreSubmitInfo *values = submits[i].pNext;
        submitted.awaited[i] = submits[i].waitSemaphoreCount ? *values->pWaitSemaphoreValues : 0;
    }
    return TEST_NEXT(vkQueueSubmit)(queue, count, submits, fence);
}

// One call to the queue, so that no frame comes between the parts.
TEST_LOOP(on_hopper_each_part_of_a_large_write_waits_only_for_its_own_bands, 2) {
    TEST_INTERCEPT(vkQueueSubmit, note_waits);
    wtex_device *device = card(TEST_HOPPER);
    // Each part is larger than a block, or else a resizable BAR would take it with no band.
    const wtex_extent size = _i ? (wtex_extent){1023, 1301, 5} : (wtex_extent){2500, 2201, 1};
    twin *texture = in_use(device, size);
    twin_write((place){texture, .origin.x = 2},
               wtex_extent_of(size.width - 2, size.height, size.depth_or_array_layers));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK(submitted.parts >= 4 && submitted.parts <= COUNT_OF(submitted.awaited));
    for (uint32_t i = 0; i < submitted.parts; i++)
        CHECK(submitted.awaited[i] > (i ? submitted.awaited[i - 1] : 0));
    twin_check(texture);
}
