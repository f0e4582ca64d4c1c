// Writes into fresh textures, which take the transfer queue and keep WebGPU's order.
#include "twin.h"

static wtex_device *streaming_device(uint32_t queue, wtex_path bands) {
    test_setup setup = test_default_setup();
    setup.hardware &= ~(uint32_t)(TEST_COARSE_QUEUE | TEST_WHOLE_MIP_QUEUE);
    setup.hardware |= queue;
    setup.origin = setup.origin == TEST_BASELINE ? TEST_IMPORTED : setup.origin;
    setup.desc.tuning = (wtex_tuning){.host_copy = WTEX_PATH_NEVER, .bands = bands};
    return test_private_device(&setup);
}

static uint64_t streamed(wtex_device *device) {
    return wtex_device_stats(device).streamed_bytes;
}

static uint64_t submits(wtex_device *device) {
    return wtex_device_stats(device).submits;
}

static const wtex_extent square = {512, 512}; // 1 MiB

static twin *fresh(wtex_device *device, uint32_t mips, uint32_t layers) {
    return twin_new(device, (wtex_texture_desc){.size = {square.width, square.height, layers},
                                                .mip_level_count = mips});
}

// No side is a multiple of a coarse queue's step, nor is a row of the first a multiple of 4 bytes.
TEST_LOOP(bands_keep_to_the_queues_granularity, 3) {
    const uint32_t queues[] = {TEST_TRANSFER_QUEUE, TEST_COARSE_QUEUE, TEST_WHOLE_MIP_QUEUE};
    wtex_device *device = streaming_device(queues[_i], WTEX_PATH_ALWAYS);
    const wtex_texture_desc descs[] = {
        {.size = {1001, 771}, .format = WTEX_FORMAT_R8_UNORM},
        {.size = {401, 303, 5}, .mip_level_count = 3},
        {.size = {61, 45, 67}, .dimension = WTEX_DIMENSION_3D},
        {.size = {333, 170, 3}, .dimension = WTEX_DIMENSION_3D},
        {.size = {2044, 1084}, .format = WTEX_FORMAT_BC7_RGBA_UNORM, .mip_level_count = 4},
        {.size = {2040, 1085}, .format = WTEX_FORMAT_ASTC_8X5_UNORM, .mip_level_count = 2}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        if (test_format_features(descs[i].format) & ~wtex_device_features(device))
            continue;
        test_context("texture %zu", i);
        twin *texture = twin_new(device, descs[i]);
        const uint64_t before = streamed(device);
        twin_fill(texture);
        CHECK(streamed(device) - before >= 512 * KIB);
        twin_check(texture);
    }
    CHECK_EQ(wtex_device_stats(device).scratch_bytes, 0);
}

TEST(a_load_leaves_the_main_queue_alone_until_the_texture_is_used) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_NEVER);
    twin *texture = fresh(device, 2, 3);
    twin_write((place){texture, .origin.z = 1}, square);
    CHECK_EQ(streamed(device), MIB);
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_EQ(submits(device), 1);
    twin_check(texture); // the rest of it is zero
}

TEST(a_streamed_write_keeps_its_place_among_the_others) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_NEVER);
    const wtex_extent corner = {5, 7};
    twin *later = fresh(device, 1, 1), *earlier = fresh(device, 1, 1), *twice = fresh(device, 1, 1);
    twin_write((place){later}, corner);
    twin_write((place){later}, square);
    CHECK_EQ(streamed(device), 0);
    twin_write((place){earlier}, square);
    twin_write((place){earlier}, corner);
    twin_write((place){twice}, square);
    twin_write((place){twice}, square);
    CHECK_EQ(streamed(device), 2 * MIB);
    twin_check(later);
    twin_check(earlier);
    twin_check(twice);
}

TEST(a_batched_copy_from_a_fresh_texture_sees_no_later_write) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_NEVER);
    twin *canvas =
        twin_new(device, (wtex_texture_desc){.size = square,
                                             .usage = COPY_USAGE | WTEX_USAGE_TEXTURE_BINDING});
    twin *copy = twin_new(device, (wtex_texture_desc){.size = {8, 8}, .usage = TARGET_USAGE});
    twin_write_canvas((place){canvas}, (place){copy}, (wtex_extent){8, 8}, false);
    twin_write((place){canvas}, square);
    twin_check(copy);
    twin_check(canvas);
}

// This is the order of a DDS file. The small mips of one layer go through the main queue.
TEST(each_layer_streams_though_small_mips_come_between) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_NEVER);
    twin *texture = fresh(device, 4, 3);
    for (uint32_t layer = 0; layer < 3; layer++)
        for (uint32_t mip = 0; mip < 4; mip++)
            twin_write((place){texture, mip, .origin.z = layer},
                       (wtex_extent){square.width >> mip, square.height >> mip});
    CHECK_EQ(streamed(device), 3 * MIB);
    twin_check(texture);
}

TEST(a_texture_that_is_never_used_is_freed_after_its_load) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_NEVER);
    twin *texture = fresh(device, 1, 1);
    twin_write((place){texture}, square);
    wtex_texture_destroy(texture->handle);
    EXPECT_OK(wtex_wait_idle(device));
    wtex_device_trim(device);
    CHECK_EQ(wtex_device_stats(device).images, 0);
    CHECK_EQ(wtex_device_stats(device).staging_bytes, 0);
}

TEST(a_flushs_ticket_stands_for_a_load_too) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_NEVER);
    uint64_t ticket;
    twin_write((place){fresh(device, 1, 1)}, square);
    EXPECT_OK(wtex_flush(device, &ticket));
    EXPECT_OK(wtex_wait(device, ticket, WTEX_FOREVER));
    wtex_device_trim(device);
    CHECK_EQ(wtex_device_stats(device).staging_bytes, 0);
}

TEST(depth_stays_on_the_main_queue) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_NEVER);
    twin *texture = twin_new(
        device, (wtex_texture_desc){.size = {1024, 512}, .format = WTEX_FORMAT_DEPTH16_UNORM});
    twin_fill(texture);
    CHECK_EQ(streamed(device), 0);
    twin_check(texture);
}

TEST(the_bands_of_a_texture_in_use_cross_on_the_transfer_queue) {
    wtex_device *device = streaming_device(TEST_TRANSFER_QUEUE, WTEX_PATH_ALWAYS);
    twin *texture = fresh(device, 1, 1);
    twin_check(texture);
    twin_fill(texture);
    CHECK_EQ(streamed(device), MIB);
    CHECK(wtex_device_stats(device).scratch_bytes >= MIB);
    twin_check(texture);
}

TEST(with_one_queue_a_fresh_textures_bands_need_no_scratch) {
    test_setup setup = test_default_setup();
    setup.origin = TEST_BASELINE; // which lends no transfer queue
    setup.desc.tuning = (wtex_tuning){.bands = WTEX_PATH_ALWAYS};
    wtex_device *device = test_private_device(&setup);
    twin *texture = fresh(device, 1, 1);
    twin_fill(texture);
    const wtex_stats stats = wtex_device_stats(device);
    CHECK(stats.bands > 1 && !stats.scratch_bytes && !stats.streamed_bytes);
    twin_check(texture);
}
