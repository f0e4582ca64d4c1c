// The queue's lock is held for every submit, and never across a wait or a callback.
#include "expect.h"
#include "host.h"

typedef struct tally {
    atomic_uint locked, unlocked;
} tally;

static struct { tally submits, waits, callbacks; } seen;

static void count(tally *calls) {
    ++*(host_is_locked() ? &calls->locked : &calls->unlocked);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t length,
                                             const VkSubmitInfo *submits, VkFence fence) {
    count(&seen.submits);
    return TEST_NEXT(vkQueueSubmit)(queue, length, submits, fence);
}

// The queue stays paused until wtex waits, so that it cannot find the work done and skip the wait.
static VKAPI_ATTR VkResult VKAPI_CALL wait_semaphores(VkDevice device,
                                                      const VkSemaphoreWaitInfo *info,
                                                      uint64_t timeout) {
    count(&seen.waits);
    test_queue_resume();
    return TEST_NEXT(vkWaitSemaphores)(device, info, timeout);
}

static VKAPI_ATTR VkResult VKAPI_CALL queue_wait_idle(VkQueue queue) {
    count(&seen.waits);
    return TEST_NEXT(vkQueueWaitIdle)(queue);
}

static VKAPI_ATTR VkResult VKAPI_CALL device_wait_idle(VkDevice device) {
    seen.waits.locked++; // it needs the lock of every queue, so wtex may never call it
    return TEST_NEXT(vkDeviceWaitIdle)(device);
}

static void on_error(void *user, const wtex_error *error) {
    count(&seen.callbacks);
    test_on_error(user, error);
}

static void on_lost(void *user, wtex_lost_reason reason, const char *message) {
    (void)user, (void)reason, (void)message;
    count(&seen.callbacks);
}

static host *watched_host(void) {
    host *h = host_open();
    seen.submits = seen.waits = seen.callbacks = (tally){0};
    TEST_INTERCEPT(vkQueueSubmit, submit);
    TEST_INTERCEPT(vkWaitSemaphores, wait_semaphores);
    TEST_INTERCEPT(vkQueueWaitIdle, queue_wait_idle);
    TEST_INTERCEPT(vkDeviceWaitIdle, device_wait_idle);
    h->desc.on_error = on_error;
    h->desc.on_lost = on_lost;
    return h;
}

// Each of these blocks: a read, a map, a wait, and a write that finds staging full.
static void block_in_every_way(app *a) {
    wtex_texture *texture = small_texture(a);
    image_of(texture);
    test_queue_pause(a->device);
    read_small(a, CORNER(texture));

    wtex_buffer *buffer =
        test_buffer(a->device, 4, WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_COPY_DST);
    test_queue_pause(a->device);
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_copy_texture_to_buffer(
        r.encoder, CORNER(texture), &(wtex_buffer_copy){.buffer = buffer}, (wtex_extent){1, 1}));
    record_submit(a, &r);
    EXPECT_OK(wtex_buffer_map(buffer, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));

    test_queue_pause(a->device);
    EXPECT_OK(wtex_wait(a->device, frame_end(frame_begin(a)), WTEX_FOREVER));

    wtex_texture_desc desc = {.size = {512, 512}, .format = WTEX_FORMAT_R32_UINT, .usage = COPIES};
    wtex_texture *large = test_texture(a->device, &desc);
    image_of(large);
    const size_t size = (size_t)1 << 20;
    const void *data = test_alloc(size);
    test_queue_pause(a->device);
    for (int i = 0; i < 12; i++)
        EXPECT_OK(wtex_write_texture(a->device, CORNER(large), data, size,
                                     &(wtex_data_layout){.bytes_per_row = 2048}, desc.size));
}

TEST(the_lock_covers_submits_and_nothing_else) {
    host *h = watched_host();
    h->desc.tuning.staging_cap = 4 << 20;
    app *a = app_start(host_import(h));
    block_in_every_way(a);
    CHECK(seen.waits.unlocked >= 4);
    EXPECT_RULE(wtex_wait(a->device, UINT64_MAX, 0), WTEX_RULE_TICKET);

    wtex_device *other = host_import(h);
    wtex_texture_desc desc = small_desc();
    image_of(test_texture(other, &desc));
    wtex_device_destroy(other);

    CHECK_EQ(seen.callbacks.unlocked, 2);
    CHECK_EQ(seen.callbacks.locked, 0);
    CHECK_EQ(seen.waits.locked, 0);
    CHECK_EQ(seen.submits.unlocked, 0);
    CHECK(seen.submits.locked >= 8);
    CHECK_EQ(h->locks, seen.submits.locked);
    CHECK(!host_is_locked());
}

TEST(wtex_lock_queue_takes_the_applications_lock) {
    wtex_device *device = host_import(host_open());
    wtex_lock_queue(device);
    bool inside = host_is_locked();
    wtex_unlock_queue(device);
    CHECK(inside && !host_is_locked());
}
