// Paths on which the host does the device's work must keep the promises that the queue keeps.
#include "common.h"

static unsigned flushes;

static VKAPI_ATTR VkResult VKAPI_CALL count_flush(VkDevice device, uint32_t count,
                                                  const VkMappedMemoryRange *ranges) {
    flushes++;
    return TEST_NEXT(vkFlushMappedMemoryRanges)(device, count, ranges);
}

static wtex_device *non_coherent_device(void) {
    TEST_INTERCEPT(vkFlushMappedMemoryRanges, count_flush);
    test_setup setup = setup_for(HOST_COPY);
    setup.hardware |= TEST_NON_COHERENT;
    return test_private_device(&setup);
}

// An idle texture of one texel, which was written by a host copy.
static wtex_texture *host_written(wtex_device *device) {
    wtex_texture *texture = test_texture(device, RGBA8({1, 1}));
    EXPECT_OK(write_box(device, AT(texture), (wtex_extent){1, 1}, test_random_bytes(4)));
    if (!wtex_device_stats(device).host_copies)
        test_skip("the driver has no host image copy");
    return texture;
}

TEST(a_read_by_host_copy_submits_the_batched_writes) {
    wtex_device *device = non_coherent_device();
    wtex_texture *idle = host_written(device), *shown = test_texture(device, RGBA8({1, 1}));
    uint8_t texel[4] = {0};
    image_of(shown);
    EXPECT_OK(write_box(device, AT(shown), (wtex_extent){1, 1}, texel));
    wtex_stats before = wtex_device_stats(device);
    EXPECT_OK(wtex_texture_read(idle, texel, sizeof texel));
    CHECK_EQ(wtex_device_stats(device).host_copies, before.host_copies + 1);
    CHECK_EQ(wtex_device_stats(device).submits, before.submits + 1);
}

// Unflushed, the host's bytes could leave its cache on top of what the device writes there next.
TEST(staging_that_a_host_copy_passed_through_is_flushed) {
    wtex_texture *texture = host_written(non_coherent_device());
    float texel[4];
    flushes = 0;
    EXPECT_OK(wtex_texture_read_floats(texture, texel, COUNT_OF(texel)));
    CHECK_EQ(flushes, 1);
}

TEST(a_buffer_that_is_destroyed_while_mapped_for_writing_is_flushed) {
    wtex_buffer *buffer = test_buffer(non_coherent_device(), 16, WTEX_BUFFER_USAGE_MAP_WRITE);
    EXPECT_OK(wtex_buffer_map(buffer, WTEX_MAP_WRITE, 0, WTEX_WHOLE_SIZE));
    flushes = 0;
    wtex_buffer_destroy(buffer);
    CHECK_EQ(flushes, 1);
}
