// Each entry point reports the rule that was broken, and a refused call changes nothing.
#include "calls.h"

#include <string.h>

#define NO_POINTER(call) EXPECT_RULE(call, WTEX_RULE_NULL_ARGUMENT)

// With no device there is no callback to tell, so the error is printed.
#define NO_HANDLE(call) CHECK_EQ(call, WTEX_TYPE_ERROR)

// Two textures and two buffers, with contents.
typedef struct operands {
    twin *a, *b;
    twin_buffer *x, *y;
} operands;

static operands operands_on(wtex_device *device) {
    const wtex_texture_desc desc = {.size = {8, 8, 2}, .usage = TARGET_USAGE};
    operands all = {twin_new(device, desc), twin_new(device, desc),
                    twin_buffer_new(device, 4096, BUFFER_COPY_USAGE),
                    twin_buffer_new(device, 4096, BUFFER_COPY_USAGE)};
    twin_fill(all.a);
    twin_write(AT(all.b), EXTENT(8, 8)); // its second layer is still to be zeroed
    twin_buffer_write(all.x, 0, 4096);
    return all;
}

static void check_unchanged(operands all) {
    twin_check(all.a);
    twin_check(all.b);
    twin_buffer_check(all.x);
    twin_buffer_check(all.y);
}

static wtex_status try_external(wtex_device *device, wtex_texture *texture, wtex_origin origin,
                                uint32_t width) {
    const wtex_pixels pixels = {test_random_bytes(256), 256, 8, 8};
    return wtex_copy_external_image_to_texture(device, &(wtex_external_source){&pixels},
                                               &(wtex_external_dest){texture, 0, origin},
                                               EXTENT(width, 8));
}

TEST(queue_calls_report_their_rules) {
    wtex_device *device = test_device();
    const operands all = operands_on(device);
    const place fresh = {all.b, 0, {0, 0, 1}};
    twin *unwritable = TWIN(.size = {8, 8}, .usage = WTEX_USAGE_COPY_SRC);
    EXPECT_RULE(try_write(fresh, 255, LAYOUT(0, 32), EXTENT(8, 8)), WTEX_RULE_DATA_SIZE);
    EXPECT_RULE(try_write(AT(all.a, 1), 4, LAYOUT(0), EXTENT(1, 1)), WTEX_RULE_MIP_LEVEL);
    EXPECT_RULE(try_write(AT(unwritable), 4, LAYOUT(0), EXTENT(1, 1)), WTEX_RULE_TEXTURE_USAGE);
    EXPECT_RULE(try_write(AT(all.a, 0, {UINT32_MAX}), 8, LAYOUT(0), EXTENT(2, 1)),
                WTEX_RULE_COPY_BOUNDS);

    uint8_t *data = test_random_bytes(8192);
    EXPECT_RULE(wtex_write_buffer(device, all.y->handle, 0, data, 4100), WTEX_RULE_BUFFER_RANGE);
    EXPECT_RULE(wtex_write_buffer(device, all.x->handle, 2, data, 4), WTEX_RULE_BUFFER_ALIGNMENT);
    EXPECT_RULE(wtex_write_buffer(device, all.x->handle, 0, data, 6), WTEX_RULE_WRITE_BUFFER_SIZE);
    EXPECT_RULE(wtex_write_buffer(device, invalid_buffer(device), 0, data, 4),
                WTEX_RULE_OBJECT_INVALID);

    EXPECT_RULE(try_external(device, all.b->handle, fresh.origin, 9), WTEX_RULE_SOURCE_BOUNDS);
    EXPECT_RULE(try_external(device, all.b->handle, (wtex_origin){1, 0, 1}, 8),
                WTEX_RULE_COPY_BOUNDS);
    EXPECT_RULE(try_external(device, twin_2d(RGBA8, 8, 8)->handle, (wtex_origin){0}, 8),
                WTEX_RULE_TEXTURE_USAGE);

    const wtex_texture_copy from = twin_copy_of(fresh);
    wtex_readback *readback = NULL;
    EXPECT_RULE(wtex_read_texture(device, &from, EXTENT(8, 8, 2), WTEX_READ_BYTES, data, 8192),
                WTEX_RULE_COPY_BOUNDS);
    EXPECT_RULE(wtex_read_texture_async(device, &from, EXTENT(1, 1), (wtex_read_as)7, &readback),
                WTEX_RULE_UNKNOWN_ENUM);
    check_unchanged(all);
}

TEST(encoder_commands_report_their_rules) {
    const operands all = operands_on(test_device());
    twin *samples = TWIN(.size = {4, 4}, .usage = TARGET_USAGE, .sample_count = 4);
    const struct {
        wtex_rule rule;
        command what;
    } cases[] = {
        {WTEX_RULE_COPY_OVERLAP, {TEXTURE_TO_TEXTURE, {all.a}, {all.a, 0, {4, 4}}, {2, 2}}},
        {WTEX_RULE_COPY_SAMPLE_COUNTS, {TEXTURE_TO_TEXTURE, {samples}, {all.b}, {4, 4}}},
        {WTEX_RULE_DATA_OFFSET_ALIGNMENT,
         {BUFFER_TO_TEXTURE, .to = {all.b}, {8, 8, 2}, all.x, .layout = {2, 256, 8}}},
        {WTEX_RULE_ROWS_PER_IMAGE_MISSING,
         {TEXTURE_TO_BUFFER, {all.a}, .extent = {8, 8, 2}, .to_buffer = all.y, .layout = {0, 256}}},
        {WTEX_RULE_BUFFER_COPY_SAME,
         {BUFFER_TO_BUFFER, .from_buffer = all.x, .to_buffer = all.x, .to_offset = 8, .size = 4}},
        {WTEX_RULE_BUFFER_RANGE,
         {BUFFER_TO_BUFFER, .from_buffer = all.x, .to_buffer = all.y, .size = 4100}},
        {WTEX_RULE_BUFFER_ALIGNMENT, {CLEAR_BUFFER, .to_buffer = all.x, .size = 6}},
        {WTEX_RULE_CLEAR_COLOR, {CLEAR, .to = {all.a}, .clear.value.color = {1e300}}},
        {WTEX_RULE_TEXTURE_USAGE, {DISCARD, .to = {twin_2d(RGBA8, 4, 4)}}},
        {WTEX_RULE_RESOLVE_SIZES, {RESOLVE, {samples}, {all.a}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %zu", i);
        expect_refused(cases[i].what, cases[i].rule);
    }
    wtex_encoder *encoder = test_encoder(test_device());
    EXPECT_RULE_AT_FINISH(encoder, wtex_generate_mipmaps(encoder, all.a->handle),
                          WTEX_RULE_TEXTURE_USAGE);
    check_unchanged(all);
}

TEST(a_view_that_failed_is_a_handle_whose_use_is_an_error) {
    twin *texture = TWIN(.size = {4, 4}, .usage = TARGET_USAGE);
    wtex_view *view = NULL;
    EXPECT_RULE(wtex_view_create(texture->handle, &(wtex_view_desc){.swizzle = "rgbx"}, &view),
                WTEX_RULE_SWIZZLE_SYNTAX);
    CHECK(!view);
    EXPECT_RULE(wtex_view_create(texture->handle, &(wtex_view_desc){.base_mip_level = 1}, &view),
                WTEX_RULE_VIEW_MIP_RANGE);
    VkImageView image_view = VK_NULL_HANDLE;
    EXPECT_RULE(wtex_view_vk_view(view, &image_view), WTEX_RULE_OBJECT_INVALID);
    wtex_encoder *encoder = test_encoder(test_device());
    EXPECT_RULE_AT_FINISH(encoder,
                          wtex_discard_attachment(encoder, &(wtex_attachment){.view = view}),
                          WTEX_RULE_OBJECT_INVALID);
    wtex_view_release(view);
}

TEST(another_devices_objects_are_refused) {
    wtex_device *device = test_device();
    const operands ours = operands_on(device);
    const operands theirs = operands_on(own_device());
    const wtex_texture_copy texture = twin_copy_of(AT(theirs.a));
    const wtex_rule rule = WTEX_RULE_OBJECT_DEVICE;
    uint8_t data[4] = {0};
    EXPECT_RULE(wtex_write_texture(device, &texture, data, 4, NULL, EXTENT(1, 1)), rule);
    EXPECT_RULE(wtex_read_texture(device, &texture, EXTENT(1, 1), WTEX_READ_BYTES, data, 4), rule);
    EXPECT_RULE(wtex_write_buffer(device, theirs.x->handle, 0, data, 4), rule);
    EXPECT_RULE(try_external(device, theirs.a->handle, (wtex_origin){0}, 8), rule);
    expect_refused((command){TEXTURE_TO_TEXTURE, {theirs.a}, {ours.b}, {8, 8}}, rule);
    expect_refused((command){BUFFER_TO_TEXTURE, .to = {ours.b}, {8, 1}, theirs.x}, rule);
    expect_refused((command){BUFFER_TO_BUFFER, .from_buffer = theirs.x, .to_buffer = ours.y}, rule);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_RULE_AT_FINISH(encoder, twin_try_encode(encoder, &(command){CLEAR, .to = {theirs.a}}),
                          rule);
    wtex_commands *commands = recorded(&(command){DISCARD, .to = {theirs.a}});
    EXPECT_RULE(wtex_submit(device, 1, &commands), rule);
    check_unchanged(ours);
    check_unchanged(theirs);
}

// ---- NULL

TEST(null_handles_are_type_errors) {
    uint8_t data[16];
    void *pointer = NULL;
    wtex_texture *texture = (wtex_texture *)data;
    wtex_view *view = (wtex_view *)data;
    wtex_buffer *buffer = (wtex_buffer *)data;
    wtex_encoder *encoder = (wtex_encoder *)data;
    wtex_commands *commands = (wtex_commands *)data;
    wtex_readback *readback = (wtex_readback *)data;
    const wtex_texture_copy copy = {twin_2d(RGBA8, 1, 1)->handle};
    capture_stderr();
    NO_HANDLE(wtex_texture_create(NULL, &(wtex_texture_desc){0}, &texture));
    NO_HANDLE(wtex_view_create(NULL, NULL, &view));
    NO_HANDLE(wtex_buffer_create(NULL, &(wtex_buffer_desc){0}, &buffer));
    NO_HANDLE(wtex_encoder_create(NULL, NULL, &encoder));
    NO_HANDLE(wtex_encoder_finish(NULL, &commands));
    NO_HANDLE(wtex_texture_read_async(NULL, WTEX_READ_BYTES, &readback));
    CHECK(!texture && !view && !buffer && !encoder && !commands && !readback);

    NO_HANDLE(wtex_device_create(NULL, NULL, &(wtex_error){0}));
    NO_HANDLE(wtex_push_error_scope(NULL, WTEX_VALIDATION_ERROR));
    NO_HANDLE(wtex_pop_error_scope(NULL, NULL));
    NO_HANDLE(wtex_texture_resize(NULL, 1, 1));
    NO_HANDLE(wtex_texture_read(NULL, data, 4));
    NO_HANDLE(wtex_texture_read_floats(NULL, (float[4]){0}, 4));
    NO_HANDLE(wtex_read_texture(NULL, &copy, EXTENT(1, 1), WTEX_READ_BYTES, data, 4));
    NO_HANDLE(wtex_readback_poll(NULL, data, 4));
    NO_HANDLE(wtex_readback_wait(NULL, data, 4));
    NO_HANDLE(wtex_buffer_map(NULL, WTEX_MAP_READ, 0, 4));
    NO_HANDLE(wtex_buffer_map_wait(NULL, 0));
    NO_HANDLE(wtex_buffer_mapped_range(NULL, 0, 4, &pointer));
    NO_HANDLE(wtex_buffer_unmap(NULL));
    NO_HANDLE(wtex_write_texture(NULL, &copy, data, 4, NULL, EXTENT(1, 1)));
    NO_HANDLE(wtex_write_buffer(NULL, NULL, 0, data, 4));
    NO_HANDLE(wtex_copy_external_image_to_texture(NULL, NULL, NULL, EXTENT(1, 1)));
    NO_HANDLE(wtex_submit(NULL, 0, NULL));
    NO_HANDLE(wtex_flush(NULL, NULL));
    NO_HANDLE(wtex_wait(NULL, 0, 0));
    NO_HANDLE(wtex_wait_idle(NULL));
    NO_HANDLE(wtex_copy_texture_to_texture(NULL, &copy, &copy, EXTENT(1, 1)));
    NO_HANDLE(wtex_clear_buffer(NULL, NULL, 0, 0));
    NO_HANDLE(wtex_clear_attachment(NULL, NULL, NULL));
    NO_HANDLE(wtex_generate_mipmaps(NULL, copy.texture));
    NO_HANDLE(wtex_generate_mipmaps_with_options(NULL, copy.texture, NULL));
    NO_HANDLE(wtex_blit_texture(NULL, NULL, NULL));
    NO_HANDLE(wtex_copy_canvas_to_texture(NULL, NULL, NULL, (wtex_extent){0}));
    NO_HANDLE(wtex_encoder_allow_bindings(NULL));
    NO_HANDLE(wtex_encoder_submit(NULL));
    CHECK(strstr(stderr_text(), "wtex_flush: device is NULL"));
}

TEST(null_handles_are_released_and_described_as_nothing) {
    wtex_device_destroy(NULL);
    wtex_device_release(NULL);
    wtex_device_trim(NULL);
    wtex_texture_destroy(NULL);
    wtex_texture_release(NULL);
    wtex_view_release(NULL);
    wtex_buffer_destroy(NULL);
    wtex_buffer_release(NULL);
    wtex_encoder_release(NULL);
    wtex_commands_release(NULL);
    wtex_readback_release(NULL);
    CHECK(!*wtex_device_adapter(NULL).name && !wtex_device_features(NULL));
    CHECK(!wtex_device_limits(NULL).max_buffer_size && !wtex_device_stats(NULL).submits);
    CHECK(!wtex_texture_format(NULL) && !wtex_texture_width(NULL) && !wtex_texture_height(NULL));
    CHECK(!wtex_texture_generation(NULL) && !wtex_texture_describe(NULL).usage);
    CHECK(!wtex_readback_size(NULL) && !wtex_readback_extent(NULL).width);
    CHECK(!wtex_buffer_describe(NULL).size);
    CHECK_EQ(wtex_buffer_map_state(NULL), WTEX_MAP_STATE_UNMAPPED);
}

TEST(null_pointers_are_type_errors_that_reach_the_callback) {
    wtex_device *device = test_device();
    const operands all = operands_on(device);
    const wtex_texture_copy copy = twin_copy_of(AT(all.a));
    uint8_t data[256] = {0};
    wtex_texture *texture = NULL;
    wtex_buffer *buffer = NULL;
    NO_POINTER(wtex_texture_create(device, NULL, &texture));
    NO_POINTER(wtex_texture_create(device, &all.a->desc, NULL));
    NO_POINTER(wtex_view_create(all.a->handle, NULL, NULL));
    NO_POINTER(wtex_buffer_create(device, NULL, &buffer));
    NO_POINTER(wtex_encoder_create(device, NULL, NULL));
    NO_POINTER(wtex_write_texture(device, NULL, data, 4, NULL, EXTENT(1, 1)));
    NO_POINTER(wtex_write_texture(device, &(wtex_texture_copy){0}, data, 4, NULL, EXTENT(1, 1)));
    NO_POINTER(wtex_write_texture(device, &copy, NULL, 4, NULL, EXTENT(1, 1)));
    NO_POINTER(wtex_write_buffer(device, NULL, 0, data, 4));
    NO_POINTER(wtex_write_buffer(device, all.x->handle, 0, NULL, 4));
    NO_POINTER(wtex_copy_external_image_to_texture(device, NULL, NULL, EXTENT(1, 1)));
    NO_POINTER(wtex_texture_read(all.a->handle, NULL, 256));
    NO_POINTER(wtex_texture_read_async(all.a->handle, WTEX_READ_BYTES, NULL));
    NO_POINTER(wtex_read_texture(device, NULL, EXTENT(1, 1), WTEX_READ_BYTES, data, 4));
    NO_POINTER(wtex_readback_wait(twin_read_start(AT(all.a), EXTENT(1, 1))->readback, NULL, 4));
    NO_POINTER(wtex_submit(device, 1, NULL));
    NO_POINTER(wtex_submit(device, 1, (wtex_commands *[]){NULL}));
    EXPECT_OK(wtex_write_texture(device, &copy, NULL, 0, NULL, EXTENT(0, 1)));
    EXPECT_OK(wtex_write_buffer(device, all.x->handle, 0, NULL, 0));

    // As a throw does in JavaScript, these leave the encoder valid.
    wtex_encoder *encoder = test_encoder(device);
    NO_POINTER(wtex_copy_texture_to_texture(encoder, &copy, NULL, EXTENT(1, 1)));
    NO_POINTER(wtex_copy_buffer_to_texture(encoder, &(wtex_buffer_copy){0}, &copy, EXTENT(1, 1)));
    NO_POINTER(wtex_copy_texture_to_buffer(encoder, &copy, NULL, EXTENT(1, 1)));
    NO_POINTER(wtex_copy_buffer_to_buffer(encoder, NULL, 0, all.y->handle, 0, 4));
    NO_POINTER(wtex_clear_buffer(encoder, NULL, 0, 4));
    NO_POINTER(wtex_clear_attachment(encoder, &(wtex_attachment){0}, NULL));
    NO_POINTER(wtex_discard_attachment(encoder, NULL));
    NO_POINTER(wtex_resolve_attachment(encoder, NULL, NULL));
    NO_POINTER(wtex_generate_mipmaps(encoder, NULL));
    NO_POINTER(wtex_blit_texture(encoder, NULL, &(wtex_blit_region){0}));
    NO_POINTER(wtex_blit_texture(encoder, &(wtex_blit_region){0}, &(wtex_blit_region){0}));
    NO_POINTER(wtex_copy_canvas_to_texture(encoder, &(wtex_external_source){0},
                                           &(wtex_external_dest){0}, (wtex_extent){0}));
    test_submit(device, encoder);
    check_unchanged(all);
}
