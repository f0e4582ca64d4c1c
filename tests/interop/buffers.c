// Exposed buffers.
#include "expect.h"

#include <string.h>

enum {
    SIZE = 512,
    BOTH_WAYS = WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST
};

static VkBuffer handle_of(wtex_buffer *buffer) {
    VkBuffer handle = VK_NULL_HANDLE;
    EXPECT_OK(wtex_buffer_vk_buffer(buffer, &handle));
    return handle;
}

// Submits the application's own copy of the buffer, and gives where it will land.
static const uint8_t *copy_out(app *a, VkBuffer source, route way, VkFence *done) {
    host_buffer copy = app_buffer(a, SIZE);
    memset(copy.data, 0xEE, SIZE);
    VkCommandBuffer commands = app_begin(a);
    vkCmdCopyBuffer(commands, source, copy.handle, 1, &(VkBufferCopy){.size = SIZE});
    show_to_host(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    *done = app_submit(a, commands, way);
    return copy.data;
}

static void check_holds(app *a, wtex_buffer *buffer, route way, const uint8_t *want) {
    VkFence done;
    const uint8_t *found = copy_out(a, handle_of(buffer), way, &done);
    app_wait(a, done);
    CHECK_BYTES(found, want, SIZE);
}

static void fill(app *a, wtex_buffer *buffer, route way) {
    VkBuffer handle = handle_of(buffer);
    VkCommandBuffer commands = app_begin(a);
    vkCmdFillBuffer(commands, handle, 0, SIZE, 0x5A5A5A5A);
    app_submit(a, commands, way);
}

TEST(a_new_buffer_is_zero) {
    app *a = app_start(test_device());
    check_holds(a, test_buffer(a->device, SIZE, BOTH_WAYS), UNANNOUNCED, test_alloc(SIZE));
}

TEST_LOOP(what_the_application_wrote_survives_a_partial_write, ROUTE_COUNT) {
    app *a = app_start(test_device());
    wtex_buffer *buffer = test_buffer(a->device, SIZE, BOTH_WAYS);
    fill(a, buffer, (route)_i);
    uint8_t *want = memset(test_alloc(SIZE), 0x5A, SIZE);
    test_rng_fill(test_random(), want + 16, 8);
    EXPECT_OK(wtex_write_buffer(a->device, buffer, 16, want + 16, 8));
    check_holds(a, buffer, AFTER_FLUSH, want);
}

// wtex never saw the submit that fills the buffer, yet the map must wait for it.
TEST_LOOP(a_map_waits_for_the_applications_writes, ROUTE_COUNT) {
    app *a = app_start(test_device());
    wtex_buffer *buffer =
        test_buffer(a->device, SIZE, WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_COPY_DST);
    handle_of(buffer);
    EXPECT_OK(wtex_wait_idle(a->device));
    app_hold_queue(a);
    fill(a, buffer, (route)_i);
    EXPECT_OK(wtex_buffer_map_async(buffer, WTEX_MAP_READ, 0, SIZE));
    CHECK_EQ(wtex_buffer_map_wait(buffer, 0), WTEX_PENDING);
    app_let_queue_go(a);
    EXPECT_OK(wtex_buffer_map_wait(buffer, WTEX_FOREVER));
    void *mapped = NULL;
    EXPECT_OK(wtex_buffer_mapped_range(buffer, 0, SIZE, &mapped));
    CHECK_BYTES(mapped, memset(test_alloc(SIZE), 0x5A, SIZE), SIZE);
}

TEST_LOOP(what_was_mapped_at_creation_arrives, 2) {
    app *a = app_start(test_device());
    wtex_buffer_desc desc = {.size = SIZE, .usage = BOTH_WAYS, .mapped_at_creation = true};
    wtex_buffer *buffer = NULL;
    EXPECT_OK(wtex_buffer_create(a->device, &desc, &buffer));
    if (_i)
        handle_of(buffer);
    void *mapped = NULL;
    EXPECT_OK(wtex_buffer_mapped_range(buffer, 0, SIZE, &mapped));
    const uint8_t *want = test_random_bytes(SIZE);
    memcpy(mapped, want, SIZE);
    EXPECT_OK(wtex_buffer_unmap(buffer));
    check_holds(a, buffer, _i ? AFTER_FLUSH : UNANNOUNCED, want);
    wtex_buffer_release(buffer);
}

// A write straight into shared memory would overtake the frame, and a destroy would pull it away.
TEST(a_frame_in_flight_keeps_the_old_contents) {
    app *a = app_start(test_device());
    wtex_buffer *buffer = test_buffer(a->device, SIZE, BOTH_WAYS);
    const uint8_t *before = test_random_bytes(SIZE);
    EXPECT_OK(wtex_write_buffer(a->device, buffer, 0, before, SIZE));
    VkBuffer handle = handle_of(buffer);
    test_queue_pause(a->device);
    VkFence done;
    const uint8_t *found = copy_out(a, handle, UNANNOUNCED, &done);
    EXPECT_OK(wtex_write_buffer(a->device, buffer, 0, test_random_bytes(SIZE), SIZE));
    wtex_buffer_destroy(buffer);
    EXPECT_RULE(wtex_buffer_vk_buffer(buffer, &handle), WTEX_RULE_BUFFER_DESTROYED);
    EXPECT_OK(wtex_flush(a->device, NULL));
    test_queue_resume();
    app_wait(a, done);
    CHECK_BYTES(found, before, SIZE);
}

TEST(a_frames_encoder_copies_through_buffers) {
    app *a = app_start(test_device());
    wtex_texture *source = small_texture(a);
    wtex_texture *destination = small_texture(a);
    const size_t size = (size_t)256 * HEIGHT;
    wtex_buffer_copy first = {test_buffer(a->device, size, BOTH_WAYS), {.bytes_per_row = 256}};
    wtex_buffer_copy second = {test_buffer(a->device, size, BOTH_WAYS), {.bytes_per_row = 256}};
    write_small(a, CORNER(source), pattern(6));

    recording r = record_begin(a, true);
    EXPECT_OK(wtex_copy_texture_to_buffer(r.encoder, CORNER(source), &first, WHOLE));
    EXPECT_OK(wtex_copy_buffer_to_buffer(r.encoder, first.buffer, 0, second.buffer, 0, size));
    EXPECT_OK(wtex_clear_buffer(r.encoder, second.buffer, 0, 8));
    EXPECT_OK(wtex_copy_buffer_to_texture(r.encoder, &second, CORNER(destination), WHOLE));
    record_submit(a, &r);

    uint8_t *want = pattern(6);
    uint8_t *rows = test_alloc(SIZE); // with zeros between them
    memcpy(rows, want, BYTES / HEIGHT);
    memcpy(rows + 256, want + BYTES / HEIGHT, BYTES / HEIGHT);
    check_holds(a, first.buffer, UNANNOUNCED, rows);
    CHECK_BYTES(read_small(a, CORNER(destination)), memset(want, 0, 8), BYTES);
}
