// Encoders, command buffers, submits and tickets.
#include "calls.h"

static command fresh_copy(void) {
    const command copy = {
        TEXTURE_TO_TEXTURE, {twin_2d(RGBA8, 4, 4)}, {twin_2d(RGBA8, 4, 4)}, {4, 4}};
    twin_fill(copy.from.texture);
    return copy;
}

// What finish gives for an encoder with a good command on either side of two bad ones.
static wtex_commands *invalid_commands(const command *good) {
    command bad = *good;
    bad.extent.width = 5;
    wtex_encoder *encoder = test_encoder(test_device());
    twin_encode(encoder, good);
    CHECK_EQ(twin_try_encode(encoder, &bad), WTEX_VALIDATION_ERROR);
    bad.from.mip = 1;
    CHECK_EQ(twin_try_encode(encoder, &bad), WTEX_VALIDATION_ERROR);
    twin_try_encode(encoder, good);
    CHECK(!test_take_error(NULL));

    wtex_commands *commands = NULL;
    wtex_status finished = wtex_encoder_finish(encoder, &commands);
    test_defer(test_release_commands, commands);
    EXPECT_MESSAGE(finished, WTEX_RULE_COPY_BOUNDS, "wtex_copy_texture_to_texture");
    CHECK(commands);
    return commands;
}

// ---- Encoders

TEST(finish_raises_the_first_error_and_none_of_the_commands_run) {
    const command copy = fresh_copy();
    wtex_commands *commands = invalid_commands(&copy);
    EXPECT_RULE(wtex_submit(test_device(), 1, &commands), WTEX_RULE_OBJECT_INVALID);
    twin_check(copy.to.texture);
}

TEST(an_encoders_error_goes_to_the_scope_that_is_open_at_finish) {
    command bad = fresh_copy();
    bad.to.origin.x = 1;
    wtex_encoder *encoder = NULL;
    wtex_error error;
    EXPECT_OK(wtex_encoder_create(test_device(), NULL, &encoder));
    EXPECT_OK(wtex_push_error_scope(test_device(), WTEX_VALIDATION_ERROR));
    twin_try_encode(encoder, &bad);
    EXPECT_OK(wtex_pop_error_scope(test_device(), &error));
    CHECK_EQ(error.status, WTEX_OK);
    EXPECT_OK(wtex_push_error_scope(test_device(), WTEX_VALIDATION_ERROR));
    CHECK_EQ(wtex_encoder_submit(encoder), WTEX_VALIDATION_ERROR);
    EXPECT_OK(wtex_pop_error_scope(test_device(), &error));
    CHECK_EQ(error.rule, WTEX_RULE_COPY_BOUNDS);
}

TEST(a_finished_encoder_raises_at_once_and_its_commands_are_unharmed) {
    const command copy = fresh_copy();
    const command back = {TEXTURE_TO_TEXTURE, copy.to, copy.from, {2, 2}};
    wtex_encoder *encoder = test_encoder(test_device());
    twin_encode(encoder, &copy);
    wtex_commands *commands = test_finish(encoder);
    EXPECT_RULE(twin_try_encode(encoder, &back), WTEX_RULE_ENCODER_FINISHED);
    wtex_commands *second = NULL;
    EXPECT_RULE(wtex_encoder_finish(encoder, &second), WTEX_RULE_ENCODER_FINISHED);
    wtex_commands_release(second);
    EXPECT_OK(wtex_submit(test_device(), 1, &commands));
    twin_apply(&copy);
    twin_check(copy.to.texture);
}

TEST(an_invalid_operand_fails_at_finish_and_a_destroyed_one_at_submit) {
    command copy = {BUFFER_TO_TEXTURE, .to = {twin_2d(RGBA8, 4, 1)}, {4, 1}};
    copy.from_buffer = &(twin_buffer){.handle = invalid_buffer(test_device())};
    expect_refused(copy, WTEX_RULE_OBJECT_INVALID);
    copy.from_buffer = twin_buffer_new(test_device(), 16, BUFFER_COPY_USAGE);
    wtex_buffer_destroy(copy.from_buffer->handle);
    wtex_commands *commands = recorded(&copy);
    EXPECT_RULE(wtex_submit(test_device(), 1, &commands), WTEX_RULE_BUFFER_DESTROYED);

    copy = fresh_copy();
    wtex_texture_destroy(copy.from.texture->handle);
    commands = recorded(&copy);
    EXPECT_RULE(wtex_submit(test_device(), 1, &commands), WTEX_RULE_TEXTURE_DESTROYED);
}

TEST(an_encoder_that_is_released_unfinished_does_nothing) {
    const command copy = fresh_copy();
    size_t mark = test_mark();
    twin_encode(test_encoder(test_device()), &copy);
    test_unwind(mark);
    test_submit(test_device(), test_encoder(test_device()));
    twin_check(copy.to.texture);
}

// ---- Submits

TEST_LOOP(one_bad_command_buffer_stops_all_and_uses_them_up, 4) {
    static const wtex_rule rules[] = {WTEX_RULE_OBJECT_INVALID, WTEX_RULE_SUBMIT_REPEATED,
                                      WTEX_RULE_SUBMIT_USED, WTEX_RULE_TEXTURE_DESTROYED};
    const command first = fresh_copy();
    const command middle = fresh_copy();
    const command last = fresh_copy();
    wtex_commands *list[] = {recorded(&first), recorded(&middle), recorded(&last)};
    if (_i == 0)
        list[1] = invalid_commands(&middle);
    else if (_i == 1)
        list[1] = list[0];
    else if (_i == 2)
        EXPECT_OK(wtex_submit(test_device(), 1, &list[1]));
    else
        wtex_texture_destroy(middle.to.texture->handle);
    twin_write(first.to, EXTENT(2, 2)); // a batched write is no part of the submit

    EXPECT_RULE(wtex_submit(test_device(), 3, list), rules[_i]);
    EXPECT_RULE(wtex_submit(test_device(), 1, &list[0]), WTEX_RULE_SUBMIT_USED);
    EXPECT_RULE(wtex_submit(test_device(), 1, &list[2]), WTEX_RULE_SUBMIT_USED);
    twin_check(first.to.texture);
    twin_check(last.to.texture);
}

TEST(command_buffers_run_in_the_order_of_the_submit) {
    twin *chain[4];
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        chain[i] = twin_2d(RGBA8, 4, 4);
        twin_fill(chain[i]);
    }
    command copies[3];
    wtex_commands *list[3];
    for (size_t i = COUNT_OF(list); i-- > 0;) {
        copies[i] = (command){TEXTURE_TO_TEXTURE, {chain[i]}, {chain[i + 1]}, {4, 3}};
        list[i] = recorded(&copies[i]);
    }
    EXPECT_OK(wtex_submit(test_device(), COUNT_OF(list), list));
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        twin_apply(&copies[i]);
    twin_fill(chain[0]);
    for (size_t i = 0; i < COUNT_OF(chain); i++)
        twin_check(chain[i]);
}

// ---- Tickets

static uint64_t timeline_value(wtex_device *device) {
    uint64_t value = 0;
    CHECK_EQ(vkGetSemaphoreCounterValue(wtex_device_vulkan(device).device,
                                        wtex_device_timeline(device), &value),
             VK_SUCCESS);
    return value;
}

TEST(a_ticket_is_done_when_its_work_is) {
    wtex_device *device = test_device();
    uint64_t before = 0;
    uint64_t after = 0;
    twin *texture = twin_2d(RGBA8, 4, 4);
    expose(texture);
    EXPECT_OK(wtex_flush(device, &before));
    EXPECT_OK(wtex_wait(device, before, WTEX_FOREVER));
    test_queue_pause(device);
    twin_fill(texture);
    EXPECT_OK(wtex_flush(device, &after));
    CHECK(after > before && timeline_value(device) < after);
    EXPECT_OK(wtex_wait(device, before, 0));
    CHECK_EQ(wtex_wait(device, after, 0), WTEX_PENDING);
    CHECK_EQ(wtex_wait(device, after, 1000000), WTEX_PENDING);
    EXPECT_RULE(wtex_wait(device, after + 1000, WTEX_FOREVER), WTEX_RULE_TICKET);

    test_queue_resume();
    EXPECT_OK(wtex_wait(device, after, WTEX_FOREVER));
    CHECK(timeline_value(device) >= after);
}

static bool refusing;

static VKAPI_ATTR VkResult VKAPI_CALL submit_or_refuse(VkQueue queue, uint32_t count,
                                                       const VkSubmitInfo *submits, VkFence fence) {
    return refusing ? VK_ERROR_OUT_OF_HOST_MEMORY
                    : TEST_NEXT(vkQueueSubmit)(queue, count, submits, fence);
}

// A texture that has given out a view is freed only after the next submit.
static wtex_texture *viewed_texture(wtex_device *device) {
    const wtex_texture_desc desc = {
        .size = {4, 4}, .format = RGBA8, .usage = WTEX_USAGE_TEXTURE_BINDING};
    wtex_texture *texture;
    VkImageView view;
    EXPECT_OK(wtex_texture_create(device, &desc, &texture));
    EXPECT_OK(wtex_texture_vk_view(texture, &view));
    return texture;
}

// On lavapipe views are freed only while the queue is idle.
TEST(a_refused_submit_does_not_leave_the_queue_looking_busy) {
    refusing = false;
    TEST_INTERCEPT(vkQueueSubmit, submit_or_refuse);
    wtex_device *device = own_device();
    wtex_texture *first = viewed_texture(device), *second = viewed_texture(device);
    uint64_t ticket = 0;
    test_queue_pause(device);
    wtex_texture_release(first);
    EXPECT_OK(wtex_flush(device, &ticket));
    wtex_texture_release(second);
    refusing = true;
    EXPECT_ERROR(wtex_flush(device, NULL), WTEX_OUT_OF_MEMORY);
    CHECK_EQ(wtex_device_stats(device).images, 2);
    refusing = false;
    test_queue_resume();
    EXPECT_OK(wtex_wait(device, ticket, WTEX_FOREVER));
    CHECK_EQ(wtex_device_stats(device).images, 1);
}
