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

// lavapipe's host write flushes its queue from the wrong thread if the image has been an
// attachment.
TEST(on_lavapipe_a_former_attachment_is_written_through_the_queue) {
    wtex_device *device = non_coherent_device();
    wtex_texture *never_drawn = host_written(device), *drawn = host_written(device);
    if (wtex_device_adapter(device).vendor_id != VK_VENDOR_ID_MESA)
        test_skip("the driver is not lavapipe");
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_clear_attachment(encoder, &(wtex_attachment){drawn}, NULL));
    test_submit(device, encoder);
    EXPECT_OK(wtex_wait_idle(device));
    const uint64_t before = wtex_device_stats(device).host_copies;
    const uint8_t *texel = test_random_bytes(4);
    EXPECT_OK(write_box(device, AT(drawn), (wtex_extent){1, 1}, texel));
    CHECK_EQ(wtex_device_stats(device).host_copies, before);
    EXPECT_OK(write_box(device, AT(never_drawn), (wtex_extent){1, 1}, texel));
    CHECK_EQ(wtex_device_stats(device).host_copies, before + 1);
}

// From the `failing_copy`th host copy on, which has written its texels, every step fails.
static int copies, failing_copy;

static bool is_failing(void) {
    return failing_copy && copies >= failing_copy;
}

static VKAPI_ATTR VkResult VKAPI_CALL fail_copy(VkDevice device,
                                                const VkCopyMemoryToImageInfoEXT *info) {
    VkResult result = TEST_NEXT(vkCopyMemoryToImageEXT)(device, info);
    copies++;
    return is_failing() ? VK_ERROR_OUT_OF_HOST_MEMORY : result;
}

static VKAPI_ATTR VkResult VKAPI_CALL fail_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                                  const VkAllocationCallbacks *callbacks,
                                                  VkDeviceMemory *memory) {
    return is_failing() ? VK_ERROR_OUT_OF_HOST_MEMORY
                        : TEST_NEXT(vkAllocateMemory)(device, info, callbacks, memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL fail_flush(VkDevice device, uint32_t count,
                                                 const VkMappedMemoryRange *ranges) {
    return is_failing() ? VK_ERROR_OUT_OF_HOST_MEMORY
                        : TEST_NEXT(vkFlushMappedMemoryRanges)(device, count, ranges);
}

TEST_LOOP(a_host_write_that_fails_halfway_is_whole_or_undone, 4) {
    const bool large = _i % 2, has_contents = _i / 2;
    TEST_INTERCEPT(vkCopyMemoryToImageEXT, fail_copy);
    TEST_INTERCEPT(vkAllocateMemory, fail_memory);
    TEST_INTERCEPT(vkFlushMappedMemoryRanges, fail_flush);
    failing_copy = 0;
    counted_heap *heap = test_alloc(sizeof *heap);
    heap->refuses = is_failing;
    test_setup setup = setup_for(HOST_COPY);
    setup.hardware |= TEST_NON_COHERENT;
    setup.desc.allocator = allocator_of(heap);
    setup.desc.tuning.worker_threads = WTEX_ZERO;
    wtex_device *device = test_private_device(&setup);
    host_written(device);
    const wtex_extent size = {large ? 512 : 8, large ? 512 : 8};
    const size_t bytes = (size_t)size.width * size.height * 4;
    wtex_texture *texture = test_texture(device, RGBA8(size));
    uint8_t *old = has_contents ? test_random_bytes(bytes) : test_alloc(bytes);
    if (has_contents)
        EXPECT_OK(write_box(device, AT(texture), size, old));
    wtex_device_trim(device);

    const uint8_t *fresh = test_random_bytes(bytes);
    failing_copy = copies + (large ? 3 : 1);
    wtex_status status = write_box(device, AT(texture), size, fresh);
    CHECK(is_failing());
    failing_copy = 0;
    if (has_contents)
        EXPECT_OK(status);
    else
        EXPECT_ERROR(status, WTEX_OUT_OF_MEMORY);
    uint8_t *got = test_alloc(bytes);
    EXPECT_OK(wtex_texture_read(texture, got, bytes));
    CHECK_BYTES(got, has_contents ? fresh : old, bytes);
}
