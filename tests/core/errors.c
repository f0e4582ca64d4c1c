// Where errors go: scopes, the callback, and what their messages say.
#include "calls.h"

#include <pthread.h>
#include <string.h>

// Breaks TEXTURE_EMPTY, or with a width, USAGE_BITS.
static wtex_status break_rule(wtex_device *device, const char *label, uint32_t width) {
    wtex_texture *texture = NULL;
    const wtex_texture_desc desc = {label, {width, 1}, RGBA8, width ? 0 : COPY_USAGE};
    wtex_status status = wtex_texture_create(device, &desc, &texture);
    wtex_texture_release(texture);
    return status;
}

static wtex_rule pop(wtex_device *device) {
    wtex_error error = {WTEX_INTERNAL_ERROR, WTEX_RULE_TICKET};
    EXPECT_OK(wtex_pop_error_scope(device, &error));
    CHECK_EQ(error.status == WTEX_OK, error.rule == WTEX_RULE_NONE);
    return error.rule;
}

// ---- Scopes

TEST(a_scope_keeps_its_first_error_and_the_call_still_fails) {
    wtex_device *device = test_device();
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    CHECK_EQ(break_rule(device, NULL, 0), WTEX_VALIDATION_ERROR);
    CHECK_EQ(break_rule(device, NULL, 1), WTEX_VALIDATION_ERROR);
    CHECK_EQ(pop(device), WTEX_RULE_TEXTURE_EMPTY);
    EXPECT_RULE(break_rule(device, NULL, 1), WTEX_RULE_USAGE_BITS);
}

TEST(an_error_goes_to_the_innermost_matching_scope_alone) {
    wtex_device *device = test_device();
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    EXPECT_OK(wtex_push_error_scope(device, WTEX_OUT_OF_MEMORY));
    EXPECT_OK(wtex_push_error_scope(device, WTEX_INTERNAL_ERROR));
    break_rule(device, NULL, 0);
    CHECK_EQ(pop(device), WTEX_RULE_NONE);
    CHECK_EQ(pop(device), WTEX_RULE_NONE);
    CHECK_EQ(pop(device), WTEX_RULE_TEXTURE_EMPTY);
    CHECK_EQ(pop(device), WTEX_RULE_NONE);

    EXPECT_OK(wtex_push_error_scope(device, WTEX_OUT_OF_MEMORY));
    EXPECT_RULE(break_rule(device, NULL, 0), WTEX_RULE_TEXTURE_EMPTY);
    EXPECT_OK(wtex_pop_error_scope(device, NULL));
}

TEST(scopes_nest_deeply) {
    wtex_device *device = test_device();
    for (uint32_t depth = 0; depth < 1000; depth++) {
        EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
        break_rule(device, NULL, depth % 2);
    }
    for (uint32_t depth = 1000; depth-- > 0;)
        CHECK_EQ(pop(device), depth % 2 ? WTEX_RULE_USAGE_BITS : WTEX_RULE_TEXTURE_EMPTY);
}

TEST(what_javascript_throws_skips_the_scopes) {
    wtex_device *device = test_device();
    twin *texture = TWIN(.size = {4, 4}, WTEX_FORMAT_R8_UINT);
    const wtex_pixels pixel = {"rgb", 4, 1, 1};
    float data[16];
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    EXPECT_ERROR(wtex_texture_read_floats(texture->handle, data, 16), WTEX_TYPE_ERROR);
    EXPECT_ERROR(wtex_texture_read(texture->handle, data, 15), WTEX_RANGE_ERROR);
    // The destination is wrong too, but the source is checked first.
    EXPECT_ERROR(wtex_copy_external_image_to_texture(device, &(wtex_external_source){&pixel},
                                                     &(wtex_external_dest){texture->handle},
                                                     EXTENT(2, 1)),
                 WTEX_OPERATION_ERROR);
    CHECK_EQ(pop(device), WTEX_RULE_NONE);
}

TEST(a_bad_push_or_pop_fails_itself) {
    EXPECT_RULE(wtex_push_error_scope(test_device(), WTEX_TYPE_ERROR), WTEX_RULE_SCOPE_FILTER);
    EXPECT_RULE(wtex_pop_error_scope(test_device(), NULL), WTEX_RULE_SCOPE_EMPTY);
}

TEST(each_device_has_its_own_scopes) {
    wtex_device *other = own_device();
    EXPECT_OK(wtex_push_error_scope(other, WTEX_VALIDATION_ERROR));
    EXPECT_RULE(break_rule(test_device(), NULL, 0), WTEX_RULE_TEXTURE_EMPTY);
    EXPECT_RULE(wtex_pop_error_scope(test_device(), NULL), WTEX_RULE_SCOPE_EMPTY);
    // The scope is left open: releasing its device must free it.
}

typedef struct visitor {
    wtex_device *device;
    wtex_status first_pop;
    wtex_error caught;
} visitor;

static void *visit(void *argument) {
    visitor *self = argument;
    self->first_pop = wtex_pop_error_scope(self->device, NULL);
    break_rule(self->device, NULL, 0);
    wtex_push_error_scope(self->device, WTEX_VALIDATION_ERROR);
    break_rule(self->device, NULL, 1);
    wtex_pop_error_scope(self->device, &self->caught);
    wtex_push_error_scope(self->device, WTEX_VALIDATION_ERROR); // and the thread ends with it open
    return NULL;
}

// The second thread probably gets the first one's id, but must not get its open scope.
TEST(each_thread_has_its_own_scopes) {
    wtex_device *device = own_device();
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    for (int round = 0; round < 2; round++) {
        test_context("thread %d", round);
        visitor other = {device};
        pthread_t thread;
        CHECK_EQ(pthread_create(&thread, NULL, visit, &other), 0);
        CHECK_EQ(pthread_join(thread, NULL), 0);
        CHECK_EQ(other.first_pop, WTEX_OPERATION_ERROR);
        CHECK_EQ(other.caught.rule, WTEX_RULE_USAGE_BITS);
        wtex_error error;
        CHECK(test_take_error(&error) && error.rule == WTEX_RULE_SCOPE_EMPTY);
        CHECK(test_take_error(&error) && error.rule == WTEX_RULE_TEXTURE_EMPTY);
    }
    CHECK_EQ(pop(device), WTEX_RULE_NONE);
}

TEST(a_texture_that_does_not_fit_is_out_of_memory) {
    test_setup setup = test_default_setup();
    setup.hardware |= TEST_SMALL_HEAP;
    wtex_device *device = test_private_device(&setup);
    twin *kept = twin_new(device, (wtex_texture_desc){.size = {8, 8}, WTEX_FORMAT_RGBA32_FLOAT});
    twin_fill(kept);
    wtex_texture_desc desc = kept->desc;
    desc.size = EXTENT(8192, 5000);
    wtex_texture *texture = NULL;
    wtex_error error;
    EXPECT_OK(wtex_push_error_scope(device, WTEX_OUT_OF_MEMORY));
    CHECK_EQ(wtex_texture_create(device, &desc, &texture), WTEX_OUT_OF_MEMORY);
    EXPECT_OK(wtex_pop_error_scope(device, &error));
    CHECK(error.status == WTEX_OUT_OF_MEMORY && error.rule == WTEX_RULE_NONE);
    EXPECT_RULE(wtex_texture_resize(texture, 4, 4), WTEX_RULE_OBJECT_INVALID);
    wtex_texture_release(texture);

    EXPECT_ERROR(wtex_texture_resize(kept->handle, 8192, 5000), WTEX_OUT_OF_MEMORY);
    twin_check(kept);
}

// Two of these do not fit, and the first is still waiting for the queue when the second is made.
TEST(memory_that_a_destroy_will_free_is_waited_for) {
    test_setup setup = test_default_setup();
    setup.hardware = TEST_SMALL_HEAP;
    wtex_device *device = test_private_device(&setup);
    const wtex_texture_desc desc = {
        .size = {512, 512, 64 + 1}, WTEX_FORMAT_RGBA32_FLOAT, COPY_USAGE};
    for (int round = 0; round < 2; round++) {
        wtex_texture *texture = test_texture(device, &desc);
        EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){texture}, test_random_bytes(16),
                                     16, NULL, EXTENT(1, 1)));
        wtex_texture_destroy(texture);
    }
}

// ---- The callback

typedef struct listener {
    wtex_device *device;
    twin *texture;
    int calls;
    wtex_status nested;
} listener;

static void call_back_in(void *user, const wtex_error *error) {
    listener *self = user;
    self->calls += error->rule == WTEX_RULE_COPY_BOUNDS;
    self->nested = wtex_texture_resize(self->texture->handle, 2, 2);
}

TEST(the_error_callback_gets_its_user_and_may_call_wtex) {
    listener *heard = test_alloc(sizeof *heard);
    test_setup setup = test_default_setup();
    setup.desc.on_error = call_back_in;
    setup.desc.user = heard;
    heard->device = test_private_device(&setup);
    heard->texture = twin_new(heard->device, (wtex_texture_desc){.size = {4, 4}});
    CHECK_EQ(try_write(AT(heard->texture), 64, LAYOUT(0), EXTENT(5, 1)), WTEX_VALIDATION_ERROR);
    CHECK(heard->calls == 1 && heard->nested == WTEX_OK);
    CHECK_EQ(wtex_texture_width(heard->texture->handle), 2);
}

TEST(without_a_callback_an_error_is_printed) {
    wtex_device *device = NULL;
    EXPECT_OK(wtex_device_create_with_loader(NULL, test_get_instance_proc_addr, &device, NULL));
    capture_stderr();
    break_rule(device, "printed", 0);
    const char *text = stderr_text();
    wtex_device_release(device);
    CHECK(strstr(text, "\"printed\"") && strchr(text, '\n'));
}

// ---- Messages

TEST(a_message_has_the_call_the_label_the_value_and_the_limit) {
    twin *atlas = TWIN("atlas", {64, 64}, .mip_level_count = 3);
    const wtex_error *error = EXPECT_RULE(
        try_write(AT(atlas, 2, {12}), 32, LAYOUT(0), EXTENT(8, 1)), WTEX_RULE_COPY_BOUNDS);
    ck_assert_str_eq(error->message, "wtex_write_texture: \"atlas\" mip 2 is 16 wide, but origin.x "
                                     "12 + width 8 = 20");
}

TEST(labels_of_views_buffers_and_encoders_are_in_messages) {
    twin *texture = TWIN(.size = {4, 4}, .usage = TARGET_USAGE, .mip_level_count = 2);
    wtex_view *view = test_view(texture->handle, &(wtex_view_desc){.label = "both mips"});
    wtex_encoder *encoder = NULL;
    EXPECT_OK(wtex_encoder_create(test_device(), "shadow pass", &encoder));
    wtex_clear_attachment(encoder, &(wtex_attachment){.view = view}, NULL);
    const wtex_error *error = EXPECT_RULE(wtex_encoder_submit(encoder), WTEX_RULE_ATTACHMENT_SHAPE);
    check_message(__FILE__, __LINE__, error, "wtex_clear_attachment");
    check_message(__FILE__, __LINE__, error, "both mips");
    check_message(__FILE__, __LINE__, error, "shadow pass");

    wtex_status status = WTEX_OK;
    try_buffer(test_device(), (wtex_buffer_desc){"mesh", 16}, &status);
    EXPECT_MESSAGE(status, WTEX_RULE_USAGE_BITS, "\"mesh\"");
}

TEST(a_label_is_text_and_a_long_one_leaves_room_for_the_cause) {
    EXPECT_MESSAGE(break_rule(test_device(), "100%s%n", 0), WTEX_RULE_TEXTURE_EMPTY, "100%s%n");
    char *label = memset(test_alloc(5001), 'x', 5000);
    twin *texture = TWIN(label, {4, 4});
    CHECK_EQ(strlen(wtex_texture_describe(texture->handle).label), 5000);
    EXPECT_MESSAGE(try_write(AT(texture), 64, LAYOUT(0), EXTENT(9, 1)), WTEX_RULE_COPY_BOUNDS,
                   "width 9");
}
