// The Texture helper's read and readFloats, and reads of any box.
#include "calls.h"

#include <string.h>

static wtex_readback *start_read(twin *texture, wtex_read_as as) {
    wtex_readback *readback = NULL;
    wtex_status started = wtex_texture_read_async(texture->handle, as, &readback);
    test_defer(test_release_readback, readback);
    EXPECT_OK(started);
    return readback;
}

// A read that must fail, by each of the ways to start it. It leaves the caller's memory alone.
static void expect_read_refused(wtex_texture *texture, wtex_read_as as, wtex_rule rule) {
    float data[256];
    memset(data, 0xA5, sizeof data);
    EXPECT_RULE(as == WTEX_READ_FLOATS ? wtex_texture_read_floats(texture, data, COUNT_OF(data))
                                       : wtex_texture_read(texture, data, sizeof data),
                rule);
    CHECK(all_bytes_are(data, sizeof data, 0xA5));
    wtex_readback *readback = (wtex_readback *)data;
    EXPECT_RULE(wtex_texture_read_async(texture, as, &readback), rule);
    CHECK(!readback);
}

// ---- What is read

TEST_LOOP(read_takes_uncompressed_colour_and_depth32float, WTEX_FORMAT_LAST) {
    const wtex_format format = (wtex_format)(_i + 1);
    const format_facts facts = facts_of(format);
    test_context("%s", wtex_format_name(format));
    twin *texture = TWIN(.size = {3 * facts.block_width, 2 * facts.block_height, 2}, format,
                         .mip_level_count = 2);
    if (facts.compressed || (facts.depth_stencil && format != WTEX_FORMAT_DEPTH32_FLOAT)) {
        expect_read_refused(texture->handle, WTEX_READ_BYTES, WTEX_RULE_READ_FORMAT);
        EXPECT_ERROR(wtex_texture_read_floats(texture->handle, test_alloc(16 * KIB), 4 * KIB),
                     WTEX_TYPE_ERROR);
        return;
    }
    twin_fill(texture);
    const size_t size = (size_t)6 * facts.planes[0].bytes;
    uint8_t *got = test_alloc(size);
    EXPECT_OK(wtex_texture_read(texture->handle, got, size));
    CHECK_BYTES(got, texture->blocks[0][0], size);

    if (facts.kind == KIND_UINT || facts.kind == KIND_SINT)
        expect_read_refused(texture->handle, WTEX_READ_FLOATS, WTEX_RULE_READ_FLOATS);
    else
        CHECK_EQ(wtex_readback_size(start_read(texture, WTEX_READ_FLOATS)),
                 6 * sizeof(float) * (facts.depth_stencil ? 1 : facts.channels));
}

TEST_LOOP(read_gives_the_first_row_or_slice_of_other_dimensions, 2) {
    twin *texture = TWIN(.size = {5, _i ? 3 : 1, _i ? 4 : 1},
                         .dimension = _i ? WTEX_DIMENSION_3D : WTEX_DIMENSION_1D);
    twin_fill(texture);
    wtex_readback *readback = start_read(texture, WTEX_READ_BYTES);
    const wtex_extent extent = wtex_readback_extent(readback);
    CHECK(extent.width == 5 && extent.height == texture->desc.size.height &&
          extent.depth_or_array_layers == 1);
    uint8_t got[60];
    EXPECT_OK(wtex_readback_wait(readback, got, sizeof got));
    CHECK_BYTES(got, texture->blocks[0][0], (size_t)20 * extent.height);
}

TEST(floats_of_a_box_keep_the_formats_channel_order) {
    twin *texture = TWIN(.size = {16, 12, 3}, WTEX_FORMAT_BGRA8_UNORM, .mip_level_count = 2);
    twin_fill(texture);
    const place at = {texture, 1, {2, 1, 1}};
    const wtex_extent box = {5, 3, 2};
    uint8_t bytes[120];
    model_load(at, box, bytes, twin_layout(at, box, 1));
    float got[120];
    const wtex_texture_copy from = twin_copy_of(at);
    EXPECT_OK(wtex_read_texture(test_device(), &from, box, WTEX_READ_FLOATS, got, sizeof got));
    for (size_t i = 0; i < COUNT_OF(got); i++)
        CHECK(got[i] == (float)bytes[i] / 255);
}

TEST_LOOP(any_rectangle_of_depth_or_stencil_is_read, 4) {
    static const wtex_format formats[] = {WTEX_FORMAT_STENCIL8, WTEX_FORMAT_DEPTH16_UNORM,
                                          WTEX_FORMAT_DEPTH24_PLUS_STENCIL8,
                                          WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8};
    twin *texture = TWIN(.size = {9, 7, 3}, formats[_i], TARGET_USAGE);
    twin_clear(AT(texture, 0, {0, 0, 1}), WTEX_ASPECT_ALL);
    twin_fill(texture);
    for (uint32_t plane = 0; plane < texture->facts.plane_count; plane++) {
        if (!texture->facts.planes[plane].readable)
            continue;
        twin_check_box(AT(texture, 0, {3, 2, 1}, plane), EXTENT(1, 1));
        twin_check_box(AT(texture, 0, {1, 2, 0}, plane), EXTENT(5, 3, 3));
    }
}

TEST(depth32float_is_read_as_floats) {
    twin *texture = TWIN(.size = {2, 2}, WTEX_FORMAT_DEPTH32_FLOAT, TARGET_USAGE);
    twin_run((command){CLEAR, .to = {texture}, .clear.value.depth = 0.3F});
    float got[4];
    EXPECT_OK(wtex_texture_read_floats(texture->handle, got, 4));
    CHECK(got[0] == 0.3F && got[3] == 0.3F);
}

// ---- What is refused

TEST(a_read_that_cannot_copy_fails_instead_of_giving_zeros) {
    twin *samples = TWIN(.size = {4, 4}, .usage = TARGET_USAGE, .sample_count = 4);
    twin *unreadable = TWIN(.size = {4, 4}, .usage = WTEX_USAGE_COPY_DST);
    twin *destroyed = twin_2d(RGBA8, 4, 4);
    wtex_texture_destroy(destroyed->handle);
    wtex_texture *invalid = invalid_texture(
        test_device(), (wtex_texture_desc){.size = {4, 4}, RGBA8}, WTEX_RULE_USAGE_BITS);
    for (wtex_read_as as = WTEX_READ_BYTES; as <= WTEX_READ_FLOATS; as++) {
        expect_read_refused(samples->handle, as, WTEX_RULE_COPY_MULTISAMPLED);
        expect_read_refused(unreadable->handle, as, WTEX_RULE_TEXTURE_USAGE);
        expect_read_refused(destroyed->handle, as, WTEX_RULE_TEXTURE_DESTROYED);
        expect_read_refused(invalid, as, WTEX_RULE_OBJECT_INVALID);
    }
}

TEST(the_error_for_integers_as_floats_points_to_read) {
    float data[16];
    EXPECT_MESSAGE(
        wtex_texture_read_floats(twin_2d(WTEX_FORMAT_RGB10A2_UINT, 2, 2)->handle, data, 16),
        WTEX_RULE_READ_FLOATS, "wtex_texture_read");
}

TEST(a_read_fills_no_less_and_no_more_than_its_size) {
    twin *texture = twin_2d(RGBA8, 3, 3);
    twin_fill(texture);
    float data[40];
    memset(data, 0xA5, sizeof data);
    wtex_readback *readback = start_read(texture, WTEX_READ_BYTES);
    EXPECT_RULE(wtex_texture_read(texture->handle, data, 35), WTEX_RULE_READ_SIZE);
    EXPECT_RULE(wtex_texture_read_floats(texture->handle, data, 35), WTEX_RULE_READ_SIZE);
    EXPECT_RULE(wtex_readback_wait(readback, data, 35), WTEX_RULE_READ_SIZE);
    EXPECT_RULE(wtex_readback_poll(readback, data, 35), WTEX_RULE_READ_SIZE);
    CHECK(all_bytes_are(data, sizeof data, 0xA5));

    EXPECT_OK(wtex_readback_wait(readback, data, sizeof data));
    CHECK_BYTES(data, texture->blocks[0][0], 36);
    CHECK(all_bytes_are(data + 9, sizeof data - 36, 0xA5));
    EXPECT_OK(wtex_texture_read_floats(texture->handle, data, COUNT_OF(data)));
    CHECK(all_bytes_are(data + 36, 4 * sizeof(float), 0xA5));
}

// ---- When it is read

TEST(a_read_sees_what_came_before_and_nothing_after_or_merely_recorded) {
    twin *texture = twin_2d(RGBA8, 16, 16);
    twin *other = twin_2d(RGBA8, 16, 16);
    twin_fill(other);
    const command copy = {TEXTURE_TO_TEXTURE, {other}, {texture}, {8, 16}};
    wtex_commands *commands = recorded(&copy);
    test_queue_pause(test_device());

    twin_read *reads[4];
    reads[0] = twin_read_start(AT(texture), texture->desc.size);
    twin_fill(texture);
    reads[1] = twin_read_start(AT(texture), texture->desc.size);
    EXPECT_OK(wtex_submit(test_device(), 1, &commands));
    twin_apply(&copy);
    reads[2] = twin_read_start(AT(texture), texture->desc.size);
    twin_write(AT(texture, 0, {4, 4}), EXTENT(8, 8));
    reads[3] = twin_read_start(AT(texture), texture->desc.size);
    twin_fill(texture);
    test_queue_resume();
    for (size_t i = 0; i < 8; i++) // in any order, and twice
        twin_read_check(reads[(3 * i + 2) % 4]);
}

// On an idle texture both the read and the write may bypass the queue.
TEST(a_read_does_not_see_a_write_that_follows_it_at_once) {
    twin *texture = twin_2d(RGBA8, 300, 300);
    for (int round = 0; round < 4; round++) {
        twin_fill(texture);
        EXPECT_OK(wtex_wait_idle(test_device()));
        twin_read *read = twin_read_start(AT(texture), texture->desc.size);
        twin_fill(texture);
        twin_read_check(read);
    }
}

TEST(a_poll_is_pending_until_the_queue_has_run_and_needs_no_flush) {
    twin *texture = twin_2d(RGBA8, 4, 4);
    twin_fill(texture);
    expose(texture);
    test_queue_pause(test_device());
    wtex_readback *readback = start_read(texture, WTEX_READ_BYTES);
    uint8_t got[64];
    memset(got, 0xA5, sizeof got);
    CHECK_EQ(wtex_readback_poll(readback, got, sizeof got), WTEX_PENDING);
    CHECK(all_bytes_are(got, sizeof got, 0xA5));

    test_queue_resume();
    const wtex_vulkan_handles handles = wtex_device_vulkan(test_device());
    CHECK_EQ(vkQueueWaitIdle(handles.queue), VK_SUCCESS);
    EXPECT_OK(wtex_readback_poll(readback, got, sizeof got));
    CHECK_BYTES(got, texture->blocks[0][0], sizeof got);
}

TEST_LOOP(a_pending_read_survives_what_happens_to_its_texture, 3) {
    wtex_device *device = test_device();
    twin *model = twin_2d(RGBA8, 20, 10);
    twin_fill(model);
    test_queue_pause(device);
    size_t mark = test_mark();
    twin *texture = twin_of(model->desc);
    twin_copy(AT(model), AT(texture), model->desc.size);
    wtex_readback *readback = NULL;
    EXPECT_OK(wtex_texture_read_async(texture->handle, WTEX_READ_BYTES, &readback));
    if (_i == 0)
        twin_resize(texture, 7, 31);
    else if (_i == 1)
        wtex_texture_destroy(texture->handle);
    else
        test_unwind(mark);
    test_defer(test_release_readback, readback);
    twin_fill(twin_of(model->desc)); // it must not get the old image's memory yet
    EXPECT_OK(wtex_flush(device, NULL));
    wtex_device_trim(device);
    test_queue_resume();

    uint8_t got[800];
    CHECK_EQ(wtex_readback_extent(readback).width, 20);
    EXPECT_OK(wtex_readback_wait(readback, got, sizeof got));
    CHECK_BYTES(got, model->blocks[0][0], sizeof got);
}

TEST(a_read_released_while_pending_does_not_spoil_the_next) {
    twin *first = twin_2d(RGBA8, 32, 32);
    twin *second = twin_2d(RGBA8, 32, 32);
    test_queue_pause(test_device());
    twin_fill(first);
    size_t mark = test_mark();
    start_read(first, WTEX_READ_BYTES);
    test_unwind(mark);
    twin_fill(second);
    twin_read *read = twin_read_start(AT(second), second->desc.size);
    test_queue_resume();
    twin_read_check(read);
}

TEST(an_uncollected_read_keeps_its_bytes_while_others_come_and_go) {
    twin *texture = twin_2d(RGBA8, 200, 200);
    twin_fill(texture);
    twin_read *kept = twin_read_start(AT(texture), texture->desc.size);
    for (int round = 0; round < 60; round++) {
        size_t mark = test_mark();
        twin_write(AT(texture), EXTENT(200, 20));
        twin_read_check(twin_read_start(AT(texture), texture->desc.size));
        test_unwind(mark);
    }
    EXPECT_OK(wtex_wait_idle(test_device()));
    wtex_device_trim(test_device());
    twin_read_check(kept);
}
