// Submitting through wtex, the public timeline, and where reads and writes fall among frames.
#include "expect.h"

static uint64_t value_of(app *a, VkSemaphore timeline) {
    uint64_t value = 0;
    VK(vkGetSemaphoreCounterValue(a->vk.device, timeline, &value));
    return value;
}

static void wait_for(app *a, VkSemaphore timeline, uint64_t value) {
    VkSemaphoreWaitInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                .semaphoreCount = 1,
                                .pSemaphores = &timeline,
                                .pValues = &value};
    VK(vkWaitSemaphores(a->vk.device, &info, UINT64_MAX));
}

// Nothing runs until all of it is queued, so each read must hold its own place in the order.
TEST_LOOP(a_read_sees_the_frames_before_it_and_none_after, ROUTE_COUNT) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    test_queue_pause(a->device);
    wtex_readback *reads[4];
    for (uint32_t i = 0; i < COUNT_OF(reads); i++) {
        paint_frame(a, texture, 10 + i, (route)_i);
        reads[i] = start_read(texture);
    }
    paint_frame(a, texture, 99, (route)_i);
    uint8_t *untouched = test_alloc(BYTES);
    CHECK_EQ(wtex_readback_poll(reads[0], untouched, BYTES), WTEX_PENDING);
    CHECK_BYTES(untouched, zeros, BYTES);

    test_queue_resume();
    for (uint32_t i = COUNT_OF(reads); i--;)
        CHECK_BYTES(collect(reads[i]), pattern(10 + i), BYTES);
}

TEST(a_read_ignores_a_frame_that_is_only_recorded) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    paint_frame(a, texture, 1, THROUGH_WTEX);
    surface target = surface_of(texture, NULL);
    open_frame *frame = frame_begin(a);
    VkCommandBuffer commands = app_begin(a);
    paint(a, commands, &target, 2);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(1), BYTES);
    app_submit(a, commands, THROUGH_WTEX);
    frame_end(frame);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(2), BYTES);
}

// An atlas: each frame samples it, with no barrier, and the next write follows at once. The write
// comes after the frame is recorded, and still lands before it.
TEST_LOOP(each_frame_sees_the_writes_before_its_submit, 2) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    surface atlas = surface_of(texture, NULL);
    test_queue_pause(a->device);
    texels seen[3];
    VkFence last = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < COUNT_OF(seen); i++) {
        VkCommandBuffer commands = app_begin(a);
        seen[i] = probe(a, commands, &atlas, PROBE_2D);
        write_small(a, CORNER(texture), pattern(30 + i));
        last = app_submit(a, commands, _i ? AFTER_FLUSH : THROUGH_WTEX);
    }
    write_small(a, CORNER(texture), pattern(99));
    EXPECT_OK(wtex_flush(a->device, NULL));
    test_queue_resume();
    app_wait(a, last);
    for (uint32_t i = 0; i < COUNT_OF(seen); i++)
        CHECK_TEXELS(seen[i], pattern(30 + i));
}

// The queue is idle as far as wtex knows, which is when it would copy from the host.
TEST(a_write_does_not_overtake_a_frame_that_wtex_never_saw) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    surface target = surface_of(texture, NULL);
    EXPECT_OK(wtex_wait_idle(a->device));
    app_hold_queue(a);
    VkCommandBuffer commands = app_begin(a);
    texels before = probe(a, commands, &target, PROBE_2D);
    paint(a, commands, &target, 1);
    VkFence done = app_submit(a, commands, UNANNOUNCED);
    write_small(a, CORNER(texture), pattern(2));
    app_let_queue_go(a);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(2), BYTES);
    app_wait(a, done);
    CHECK_TEXELS(before, zeros);
}

// Two submits in one call: timeline -> paint -> binary -> probe -> timeline and fence.
TEST(semaphores_and_the_fence_pass_through) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    surface target = surface_of(texture, NULL);
    VkCommandBuffer commands[] = {app_begin(a), app_begin(a)};
    paint(a, commands[0], &target, 50);
    texels found = probe(a, commands[1], &target, PROBE_2D);
    VK(vkEndCommandBuffer(commands[0]));
    VK(vkEndCommandBuffer(commands[1]));

    VkSemaphore timeline = app_semaphore(a, VK_SEMAPHORE_TYPE_TIMELINE);
    VkSemaphore binary = app_semaphore(a, VK_SEMAPHORE_TYPE_BINARY);
    const VkSemaphore chain[] = {timeline, binary, timeline};
    const uint64_t values[] = {5, 0, 9};
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkTimelineSemaphoreSubmitInfo numbers[2];
    VkSubmitInfo submits[2];
    for (int i = 0; i < 2; i++) {
        numbers[i] =
            (VkTimelineSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            NULL,
                                            1,
                                            &values[i],
                                            1,
                                            &values[i + 1]};
        submits[i] = app_submit_info(&commands[i]);
        submits[i].pNext = &numbers[i];
        submits[i].waitSemaphoreCount = submits[i].signalSemaphoreCount = 1;
        submits[i].pWaitSemaphores = &chain[i];
        submits[i].pWaitDstStageMask = &stage;
        submits[i].pSignalSemaphores = &chain[i + 1];
    }
    // A binary semaphore may be waited for only once all that its signal needs is under way.
    VK(vkSignalSemaphore(a->vk.device,
                         &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL,
                                                  timeline, values[0]}));
    write_small(a, CORNER(texture), pattern(1));
    VkFence fence = app_fence(a);
    uint64_t ticket = 0;
    EXPECT_OK(wtex_submit_vulkan(a->device, 2, submits, fence, &ticket));
    EXPECT_OK(wtex_wait(a->device, ticket, WTEX_FOREVER));
    CHECK_EQ(value_of(a, timeline), 9);
    app_wait(a, fence);
    CHECK_TEXELS(found, pattern(50));
}

TEST(a_fence_alone_covers_the_batched_writes) {
    app *a = app_start(test_device());
    wtex_texture *texture = test_texture(
        a->device,
        &(wtex_texture_desc){.size = WHOLE, .format = WTEX_FORMAT_RGBA8_UNORM, .usage = COPIES});
    VkImage image = image_of(texture);
    test_queue_pause(a->device);
    write_small(a, CORNER(texture), pattern(3));
    VkFence fence = app_fence(a);
    EXPECT_OK(wtex_submit_vulkan(a->device, 0, NULL, fence, NULL));
    CHECK_EQ(vkGetFenceStatus(a->vk.device, fence), VK_NOT_READY);
    test_queue_resume();
    app_wait(a, fence);

    VkCommandBuffer commands = app_begin(a);
    const void *found = download(a, commands, image, VK_IMAGE_LAYOUT_GENERAL, 0, 0, WHOLE_2D);
    app_run(a, commands, UNANNOUNCED);
    CHECK_BYTES(found, pattern(3), BYTES);
    EXPECT_RULE(wtex_submit_vulkan(a->device, 1, NULL, VK_NULL_HANDLE, NULL),
                WTEX_RULE_NULL_ARGUMENT);
}

TEST(tickets_are_values_of_the_public_timeline) {
    app *a = app_start(test_device());
    VkSemaphore timeline = wtex_device_timeline(a->device);
    wtex_texture *texture = small_texture(a);
    surface source = surface_of(texture, NULL);
    test_queue_pause(a->device);

    uint64_t written = 0;
    write_small(a, CORNER(texture), pattern(4));
    EXPECT_OK(wtex_flush(a->device, &written));

    VkCommandBuffer commands = app_begin(a);
    texels found = probe(a, commands, &source, PROBE_2D);
    VK(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = app_submit_info(&commands);
    submit.pNext = &(VkTimelineSemaphoreSubmitInfo){
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &written};
    submit.waitSemaphoreCount = 1;
    submit.pWaitSemaphores = &timeline;
    submit.pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT};
    uint64_t probed = 0;
    EXPECT_OK(wtex_submit_vulkan(a->device, 1, &submit, VK_NULL_HANDLE, &probed));

    CHECK(value_of(a, timeline) < written && written < probed);
    CHECK_EQ(wtex_wait(a->device, written, 0), WTEX_PENDING);
    test_queue_resume();
    wait_for(a, timeline, probed);
    CHECK_TEXELS(found, pattern(4));
    EXPECT_OK(wtex_wait(a->device, probed, 0));
}

// wtex's own work has all finished, so only a new signal can cover the direct submit.
TEST(a_frames_ticket_covers_a_direct_submit) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    surface source = surface_of(texture, NULL);
    EXPECT_OK(wtex_wait_idle(a->device));
    app_hold_queue(a);
    open_frame *frame = frame_begin(a);
    VkCommandBuffer commands = app_begin(a);
    texels found = probe(a, commands, &source, PROBE_2D);
    app_submit(a, commands, UNANNOUNCED);
    uint64_t ticket = frame_end(frame);
    CHECK_EQ(wtex_wait(a->device, ticket, 0), WTEX_PENDING);
    app_let_queue_go(a);
    wait_for(a, wtex_device_timeline(a->device), ticket);
    CHECK_TEXELS(found, zeros);
}
