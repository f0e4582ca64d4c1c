// The paths for many small transfers: writes to small buffers, and copies into atlases.
#include "calls.h"
#include "pick.h"

#define SPENT(field) (wtex_device_stats(device).field - before.field)

static wtex_device *device_with(wtex_path compute_copy, wtex_path others) {
    wtex_tuning tuning = {PLAIN_PATHS};
    tuning.compute_copy = compute_copy;
    tuning.draw_copy = tuning.inline_write = others;
    return tuned_device(tuning);
}

// Copy commands, a dispatch, or bytes in the commands.
static wtex_device *device_for_writes(int way) {
    return device_with(way == 1 ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER,
                       way == 2 ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER);
}

static twin_buffer *small_buffer(wtex_device *device, size_t size) {
    return twin_buffer_new(device, size, BUFFER_COPY_USAGE | WTEX_BUFFER_USAGE_UNIFORM);
}

TEST_LOOP(writes_to_many_small_buffers_are_one_command, 2) {
    wtex_device *device = device_for_writes(_i);
    twin_buffer *buffers[40];
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = small_buffer(device, 4 + 20 * i);
    for (size_t stride = 1; stride <= 7; stride += 6) {
        const wtex_stats before = wtex_device_stats(device);
        for (size_t i = 0; i < COUNT_OF(buffers); i++) {
            twin_buffer *buffer = buffers[i * stride % COUNT_OF(buffers)];
            twin_buffer_write(buffer, 0, buffer->size);
        }
        EXPECT_OK(wtex_flush(device, NULL));
        CHECK_EQ(SPENT(copy_commands) + SPENT(compute_copies), 1);
        CHECK_EQ(SPENT(barriers), 2);
        if (stride > 1)
            CHECK_EQ(SPENT(compute_copies), _i);
        for (size_t i = 0; i < COUNT_OF(buffers); i++)
            twin_buffer_check(buffers[i]);
    }
}

// Runs of neighbours with some left out or written in part, while others come and go.
TEST_LOOP(a_write_to_a_small_buffer_leaves_its_neighbours_alone, 3) {
    wtex_device *device = device_for_writes(_i);
    twin_buffer *buffers[24] = {0};
    for (uint32_t round = 0; round < test_scaled(12); round++) {
        for (size_t i = 0; i < COUNT_OF(buffers); i++) {
            if (buffers[i] && !one_in(6))
                continue;
            if (buffers[i])
                wtex_buffer_destroy(buffers[i]->handle);
            buffers[i] = small_buffer(device, (size_t)4 * (1 + pick_below(one_in(4) ? 6000 : 70)));
        }
        for (size_t i = 0; i < 2 * COUNT_OF(buffers); i++) {
            twin_buffer *buffer = buffers[i % COUNT_OF(buffers)];
            size_t offset = one_in(3) ? (size_t)4 * pick_below((uint32_t)buffer->size / 4) : 0;
            if (one_in(i < COUNT_OF(buffers) ? 2 : 5))
                twin_buffer_write(buffer, offset, one_in(4) ? 4 : buffer->size - offset);
        }
        for (size_t i = 0; i < COUNT_OF(buffers); i++)
            twin_buffer_check(buffers[i]);
    }
}

// The mip is 90 x 62 texels, so its last blocks are cut off, and the source's are not.
TEST_LOOP(many_copies_into_a_compressed_mip_are_one_dispatch, 2) {
    wtex_device *device = device_with(WTEX_PATH_ALWAYS, WTEX_PATH_NEVER);
    const wtex_texture_desc desc = {.size = {180, 124, 2},
                                    _i ? WTEX_FORMAT_BC7_RGBA_UNORM : WTEX_FORMAT_BC1_RGBA_UNORM,
                                    .mip_level_count = 2};
    test_require_format(device, desc.format);
    twin *from = twin_new(device, desc), *to = twin_new(device, desc);
    twin_fill(from);
    twin_fill(to);
    EXPECT_OK(wtex_flush(device, NULL));
    const wtex_stats before = wtex_device_stats(device);
    command copies[15];
    for (uint32_t i = 0; i < COUNT_OF(copies); i++) {
        const wtex_origin at = {16 + i % 5 * 16, 8 + i / 5 * 20, 1};
        twin_write(AT(to, 1, {at.x, at.y, 0}), EXTENT(12, 4 + i % 4 * 4));
        copies[i] = (command){TEXTURE_TO_TEXTURE, {from, 0, {8 * i, 4 * i}}, {to, 1, at}, {12, 16}};
    }
    EXPECT_OK(wtex_flush(device, NULL));
    twin_run_all(copies, COUNT_OF(copies));
    CHECK_EQ(SPENT(compute_copies), 2);
    CHECK_EQ(SPENT(copy_commands), 2 + 3);
    twin_check(to);
}

TEST_LOOP(copies_are_drawn_from_a_texture_that_differs_by_srgb, 2) {
    wtex_device *device = device_with(WTEX_PATH_ALWAYS, WTEX_PATH_ALWAYS);
    wtex_texture_desc desc = {.size = {30, 20}, _i ? WTEX_FORMAT_BGRA8_UNORM : RGBA8};
    twin *from = twin_new(device, desc);
    desc.format = _i ? WTEX_FORMAT_BGRA8_UNORM_SRGB : WTEX_FORMAT_RGBA8_UNORM_SRGB;
    twin *to = twin_new(device, desc);
    twin_fill(from);
    EXPECT_OK(wtex_flush(device, NULL));
    const wtex_stats before = wtex_device_stats(device);
    twin_copy(AT(from, 0, {3, 1}), AT(to, 0, {7, 9}), EXTENT(20, 10));
    // SwiftShader alone can store to an sRGB format, which is BGRA.
    bool stored = _i && wtex_device_adapter(device).vendor_id == 0x1AE0;
    CHECK_EQ(stored ? SPENT(compute_copies) : SPENT(draw_copies), 1);
    twin_check(to);
}
