// Back-pressure: who waits for staging, for which work, and how much memory is held meanwhile.
#include "crew.h"

#define MIB ((size_t)1 << 20)
#define SIDE 512U // 1 MiB

static const wtex_extent whole = {SIDE, SIDE};

// A device that is always behind: work is not seen to finish until it is waited for.
static struct {
    VkSemaphore timeline;
    uint64_t reached[2]; // by the transfer queue's timeline, and by that one
    unsigned waits;
    uint64_t latest_wait;
    void (*meanwhile)(void); // what other threads do during a wait, whose own waits are not counted
    bool nested;
    wtex_device *device;
    wtex_texture *texture;
    uint8_t *texels;
} slow;

static VKAPI_ATTR VkResult VKAPI_CALL lagging_value(VkDevice device, VkSemaphore semaphore,
                                                    uint64_t *value) {
    (void)device;
    *value = slow.reached[semaphore == slow.timeline];
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL counted_wait(VkDevice device, const VkSemaphoreWaitInfo *info,
                                                   uint64_t timeout) {
    (void)timeout; // one that ran out on a slow machine would pass for a stalled queue
    VkResult result = TEST_NEXT(vkWaitSemaphores)(device, info, UINT64_MAX);
    const uint64_t value = *info->pValues;
    const bool on_main_queue = *info->pSemaphores == slow.timeline;
    if (value > slow.reached[on_main_queue])
        slow.reached[on_main_queue] = value;
    if (slow.nested)
        return result;
    slow.waits++;
    if (on_main_queue && value > slow.latest_wait)
        slow.latest_wait = value;
    slow.nested = true;
    if (slow.meanwhile && slow.waits < 100)
        slow.meanwhile();
    slow.nested = false;
    return result;
}

static wtex_texture *exposed_texture(wtex_device *device, wtex_extent size) {
    wtex_texture *texture = test_texture(device, RGBA8(size));
    image_of(texture);
    return texture;
}

static void open_slow_device(test_setup setup) {
    TEST_INTERCEPT(vkGetSemaphoreCounterValue, lagging_value);
    TEST_INTERCEPT(vkWaitSemaphores, counted_wait);
    slow.reached[0] = slow.reached[1] = slow.latest_wait = slow.waits = 0;
    slow.meanwhile = NULL;
    slow.device = test_private_device(&setup);
    slow.timeline = wtex_device_timeline(slow.device);
    slow.texture = exposed_texture(slow.device, whole);
    slow.texels = test_random_bytes(4 * MIB);
}

static void write_whole(void) {
    EXPECT_OK(write_box(slow.device, AT(slow.texture), whole, slow.texels));
}

// A frame with a video in it, which takes whatever staging has just come free.
static void play_video(void) {
    write_whole();
    EXPECT_OK(wtex_flush(slow.device, NULL));
}

TEST_LOOP(a_large_transfer_waits_only_for_work_that_came_before_it, 4) {
    open_slow_device(setup_for(_i / 2 ? LIKE_GPU : PLAIN));
    const wtex_extent size = {2 * SIDE, 2 * SIDE};
    wtex_texture *large = exposed_texture(slow.device, size);
    play_video();
    uint64_t before;
    EXPECT_OK(wtex_flush(slow.device, &before));
    slow.waits = 0;
    slow.latest_wait = 0;
    slow.meanwhile = play_video;
    if (_i % 2) {
        // A read must also wait for itself: once for each of its bands, which have 512 KiB.
        EXPECT_OK(wtex_texture_read(large, test_alloc(4 * MIB), 4 * MIB));
        CHECK(slow.waits < 20);
    } else {
        EXPECT_OK(write_box(slow.device, AT(large), size, slow.texels));
        CHECK(slow.waits > 0);
        CHECK(slow.latest_wait <= before);
    }
    slow.meanwhile = NULL;
}

// The application's work waits for a signal that the writing thread gives only after its writes.
TEST_LOOP(writes_return_while_the_queue_waits_for_their_thread, MODE_COUNT) {
    test_setup setup = setup_for((mode)_i);
    wtex_device *device = test_private_device(&setup);
    const wtex_extent odd = {SIDE + 1, SIDE + 3}; // so that no part of a copy is aligned
    const size_t bytes = (size_t)odd.width * odd.height * 4;
    wtex_texture *texture = exposed_texture(device, odd);
    const uint8_t *texels = test_random_bytes(bytes + 20);
    test_queue_pause(device);
    for (size_t i = 0; i <= 20; i++)
        EXPECT_OK(write_box(device, AT(texture), odd, texels + i));
    // A transfer queue is not held up, and moves the bytes on to scratch memory.
    const wtex_stats held = wtex_device_stats(device);
    CHECK(held.staging_bytes + held.scratch_bytes > 20 * MIB);
    test_queue_resume();
    uint8_t *got = test_alloc(bytes);
    EXPECT_OK(wtex_texture_read(texture, got, bytes));
    CHECK_BYTES(got, texels + 20, bytes);

    // The excess goes again, once it has not been needed for a while.
    for (int i = 0; i < 300; i++) {
        EXPECT_OK(write_box(device, AT(texture), (wtex_extent){1, 1}, texels));
        EXPECT_OK(wtex_wait_idle(device));
    }
    CHECK(wtex_device_stats(device).staging_bytes <= 2 * setup.desc.tuning.staging_cap);
}

TEST(small_writes_wait_only_once_they_are_a_flood) {
    test_setup setup = setup_for(PLAIN);
    const uint64_t cap = setup.desc.tuning.staging_cap;
    const wtex_extent tile = {64, 64}; // 16 KiB
    open_slow_device(setup);
    for (int i = 0; i < 4; i++)
        write_whole();
    slow.waits = 0;
    for (uint64_t sent = 0; sent < 10 * cap; sent += 16 << 10) {
        EXPECT_OK(write_box(slow.device, AT(slow.texture), tile, slow.texels));
        CHECK(sent >= cap / 2 || !slow.waits);
    }
    CHECK(slow.waits > 0);
    CHECK(wtex_device_stats(slow.device).peak_staging_bytes <= cap + cap / 2);
}

static void write_texel(member *self) {
    WORKS(self, write_box(slow.device, AT(slow.texture), (wtex_extent){1, 1}, slow.texels));
}

static void render_on_another_thread(void) {
    crew *renderer = crew_of(slow.device, NULL);
    crew_add(renderer, 1, write_texel);
    crew_join(renderer);
}

// The render thread passes the cap while the flood waits. The flood must not inherit that room.
TEST(what_passed_the_cap_does_not_add_up) {
    test_setup setup = setup_for(PLAIN);
    const uint64_t cap = setup.desc.tuning.staging_cap;
    open_slow_device(setup);
    slow.meanwhile = render_on_another_thread;
    for (uint64_t sent = 0; sent < 40 * cap; sent += 16 << 10)
        EXPECT_OK(write_box(slow.device, AT(slow.texture), (wtex_extent){64, 64}, slow.texels));
    slow.meanwhile = NULL;
    CHECK(slow.waits > 20);
    CHECK(wtex_device_stats(slow.device).peak_staging_bytes <= cap + cap / 2);
}

static void end_frame(member *self) {
    wtex_frame *frame;
    if (WORKS(self, wtex_frame_begin(self->crew->device, &frame)))
        WORKS(self, wtex_frame_end(frame, NULL));
}

TEST_LOOP(only_the_default_cap_stretches_behind_another_threads_frames, 3) {
    const bool chosen = _i == 1, frames = _i != 2;
    test_setup setup = setup_for(HOST_COPY);
    setup.hardware = 0;
    setup.desc.tuning.staging_cap = chosen ? 64 * MIB : 0;
    open_slow_device(setup);
    const wtex_extent size = {2 * SIDE, 2 * SIDE};
    wtex_texture *large = exposed_texture(slow.device, size);
    for (int i = 0; i < 80; i++) {
        crew *renderer = crew_of(slow.device, NULL);
        crew_add(renderer, frames, end_frame);
        crew_join(renderer);
        EXPECT_OK(write_box(slow.device, AT(large), size, slow.texels));
    }
    const uint64_t peak = wtex_device_stats(slow.device).peak_staging_bytes;
    CHECK(slow.waits > 0);
    CHECK_MSG(frames && !chosen ? peak == 256 * MIB : peak <= 64 * MIB, "staging reached %zu MiB",
              (size_t)(peak / MIB));
}

// ---- What stays open

static unsigned destroyed_views;

static VKAPI_ATTR void VKAPI_CALL count_view(VkDevice device, VkImageView view,
                                             const VkAllocationCallbacks *callbacks) {
    destroyed_views++;
    TEST_NEXT(vkDestroyImageView)(device, view, callbacks);
}

TEST(lavapipe_alone_is_spared_destroying_a_view_while_its_queue_is_busy) {
    TEST_INTERCEPT(vkDestroyImageView, count_view);
    open_slow_device(setup_for(PLAIN));
    const bool lavapipe = wtex_device_adapter(slow.device).vendor_id == VK_VENDOR_ID_MESA;
    size_t mark = test_mark();
    VkImageView view;
    EXPECT_OK(wtex_view_vk_view(test_view(slow.texture, NULL), &view));
    test_unwind(mark);
    uint64_t released;
    EXPECT_OK(wtex_flush(slow.device, &released));
    play_video();
    destroyed_views = 0;
    EXPECT_OK(wtex_wait(slow.device, released, WTEX_FOREVER));
    CHECK_EQ(destroyed_views, !lavapipe);
    EXPECT_OK(wtex_wait_idle(slow.device));
    CHECK_EQ(destroyed_views, 1);
}

TEST_LOOP(open_reads_hold_memory_in_proportion_to_their_size, 2) {
    enum {
        READS = 100
    };
    test_setup setup = test_default_setup();
    setup.desc.tuning.staging_cap = 0;
    wtex_device *device = test_private_device(&setup);
    app *a = app_start(device);
    const wtex_extent capture = {1280, 720}, texel = {1, 1};
    const size_t capture_bytes = (size_t)1280 * 720 * 4;
    wtex_texture *texture = exposed_texture(device, capture);
    uint8_t *got = test_alloc(capture_bytes);
    wtex_readback *kept[READS];
    for (uint32_t i = 0; i < READS; i++) {
        EXPECT_OK(write_box(device, AT(texture), texel, &i));
        size_t mark = test_mark();
        if (_i) {
            recording frame = record_begin(a, true);
            EXPECT_OK(
                wtex_encoder_read(frame.encoder, AT(texture), texel, WTEX_READ_BYTES, &kept[i]));
            record_submit(a, &frame);
        } else {
            EXPECT_OK(
                wtex_read_texture_async(device, AT(texture), texel, WTEX_READ_BYTES, &kept[i]));
        }
        wtex_readback *brief;
        EXPECT_OK(wtex_texture_read_async(texture, WTEX_READ_BYTES, &brief));
        test_defer(release_readback, brief);
        EXPECT_OK(wtex_readback_wait(brief, got, capture_bytes));
        test_unwind(mark);
        test_defer(release_readback, kept[i]);
    }
    EXPECT_OK(wtex_wait_idle(device));
    wtex_device_trim(device);
    CHECK_EQ(wtex_device_stats(device).staging_bytes, 4 * MIB); // one block
    for (uint32_t i = 0; i < READS; i++) {
        EXPECT_OK(wtex_readback_poll(kept[i], got, 4));
        CHECK_BYTES(got, &i, 4);
    }
}

TEST(an_open_read_can_fill_a_whole_block) {
    test_setup setup = setup_for(PLAIN);
    setup.desc.tuning.staging_cap = 4 * MIB;
    wtex_device *device = test_private_device(&setup);
    wtex_readback *read;
    EXPECT_OK(wtex_texture_read_async(exposed_texture(device, whole), WTEX_READ_BYTES, &read));
    test_defer(release_readback, read);
    CHECK_EQ(wtex_device_stats(device).staging_bytes, MIB);
}

// A device whose memory has room for so many more blocks, once that is set.
static struct {
    bool limited;
    unsigned room, tries;
} heap;

static VKAPI_ATTR VkResult VKAPI_CALL allocate_in_heap(VkDevice device,
                                                       const VkMemoryAllocateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkDeviceMemory *memory) {
    // After 100 tries it fails for good, so that a fault is no hang.
    if (heap.limited && (++heap.tries > 100 || !heap.room))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    heap.room -= heap.limited;
    return TEST_NEXT(vkAllocateMemory)(device, info, allocator, memory);
}

static VKAPI_ATTR void VKAPI_CALL free_in_heap(VkDevice device, VkDeviceMemory memory,
                                               const VkAllocationCallbacks *allocator) {
    heap.room += heap.limited && memory;
    TEST_NEXT(vkFreeMemory)(device, memory, allocator);
}

// The copy needs a block of zeros, and another for a detour past the edge of the mip.
TEST(a_submit_with_room_for_one_of_two_blocks_does_not_trade_them_for_ever) {
    TEST_INTERCEPT(vkAllocateMemory, allocate_in_heap);
    TEST_INTERCEPT(vkFreeMemory, free_in_heap);
    test_setup setup = test_default_setup();
    wtex_device *device = test_private_device(&setup);
    if (!(wtex_device_features(device) & WTEX_FEATURE_TEXTURE_COMPRESSION_BC))
        test_skip("the device has no BC formats");
    const wtex_texture_desc desc = {.size = {260, 260},
                                    WTEX_FORMAT_BC1_RGBA_UNORM,
                                    WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST,
                                    .mip_level_count = 2};
    const wtex_texture_copy from = {test_texture(device, &desc), 1},
                            to = {test_texture(device, &desc)};
    for (unsigned room = 1; room < 4; room += 2) {
        wtex_encoder *encoder = test_encoder(device);
        EXPECT_OK(wtex_copy_texture_to_texture(encoder, &from, &to, (wtex_extent){132, 132}));
        wtex_commands *commands = test_finish(encoder);
        wtex_device_trim(device);
        heap.limited = true;
        heap.room = room;
        heap.tries = 0;
        if (room == 1)
            EXPECT_ERROR(wtex_submit(device, 1, &commands), WTEX_OUT_OF_MEMORY);
        else
            EXPECT_OK(wtex_submit(device, 1, &commands));
        heap.limited = false;
        CHECK(heap.tries < 20);
    }
}
