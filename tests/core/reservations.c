// Staging that the caller fills, and reads that are used in place.
#include "twin.h"

#include <string.h>

// The first is a small write, and the second gets a block of staging.
static const wtex_extent sizes[] = {{33, 7}, {640, 421}};

typedef struct reserved {
    wtex_reservation *handle;
    uint8_t *data;
    size_t size;
} reserved;

static wtex_status try_reserve(twin *texture, wtex_extent extent, uint64_t timeout, reserved *out) {
    void *data = out;
    wtex_status status = wtex_reserve_write(texture->device, &(wtex_texture_copy){texture->handle},
                                            extent, timeout, &out->handle, &data, &out->size);
    out->data = data;
    test_defer(test_release_reservation, out->handle);
    CHECK_EQ(out->handle && data, status == WTEX_OK);
    return status;
}

static reserved reserve(twin *texture, wtex_extent extent) {
    reserved out;
    EXPECT_OK(try_reserve(texture, extent, WTEX_FOREVER, &out));
    CHECK_EQ(out.size, (size_t)extent.width * extent.height * 4);
    return out;
}

static void commit(twin *texture, wtex_extent extent, reserved write) {
    model_store((place){texture}, extent, write.data, twin_layout((place){texture}, extent, 1));
    EXPECT_OK(wtex_reservation_commit(write.handle));
}

TEST_LOOP(a_reservation_is_written_when_it_is_committed, COUNT_OF(sizes)) {
    twin *texture = twin_2d(RGBA8, sizes[_i].width, sizes[_i].height);
    reserved first = reserve(texture, sizes[_i]), second = reserve(texture, sizes[_i]);
    test_rng_fill(test_random(), first.data, first.size);
    test_rng_fill(test_random(), second.data, second.size);
    commit(texture, sizes[_i], second);
    twin_check(texture);
    twin_fill(texture);
    commit(texture, sizes[_i], first);
    twin_write((place){texture}, (wtex_extent){2, 2});
    twin_check(texture);
}

TEST_LOOP(a_released_reservation_writes_nothing, COUNT_OF(sizes)) {
    twin *texture = twin_2d(RGBA8, sizes[_i].width, sizes[_i].height);
    twin_fill(texture);
    size_t mark = test_mark();
    reserved write = reserve(texture, sizes[_i]);
    memset(write.data, 0xEE, write.size);
    test_unwind(mark);
    twin_check(texture);
}

// Blocks come round many times, after a commit or a cancel, zeroed by the CPU or by the device.
TEST_LOOP(an_unfilled_reservation_is_zero, 3) {
    const uint32_t hardware[] = {0, TEST_TRANSFER_QUEUE, TEST_TRANSFER_QUEUE | TEST_NON_COHERENT};
    test_setup setup = test_default_setup();
    setup.hardware |= hardware[_i];
    twin *texture = twin_new(test_private_device(&setup), (wtex_texture_desc){.size = {1600, 421}});
    const uint8_t *zeros = test_alloc((size_t)1600 * 421 * 4);
    for (uint32_t round = 0; round < 24; round++) {
        size_t mark = test_mark();
        const wtex_extent extent = {1600, round % 8 ? 421 - test_rng_below(test_random(), 300) : 9};
        reserved write = reserve(texture, extent);
        CHECK_BYTES(write.data, zeros, write.size);
        if (round % 3)
            memset(write.data, 0xEE, write.size);
        if (round % 5)
            commit(texture, extent, write);
        test_unwind(mark);
        if (round % 4 != 1)
            twin_check(texture);
    }
}

TEST_LOOP(a_reservation_is_refused_as_a_write_is, COUNT_OF(sizes)) {
    const wtex_extent size = sizes[_i];
    twin *texture = twin_2d(RGBA8, size.width, size.height);
    reserved write;
    EXPECT_RULE(try_reserve(texture, (wtex_extent){size.width + 1, 1}, 0, &write),
                WTEX_RULE_COPY_BOUNDS);
    EXPECT_ERROR(wtex_reserve_write(texture->device, &(wtex_texture_copy){texture->handle}, size, 0,
                                    &write.handle, NULL, NULL),
                 WTEX_TYPE_ERROR);

    write = reserve(texture, size);
    commit(texture, size, write);
    EXPECT_RULE(wtex_reservation_commit(write.handle), WTEX_RULE_COMMIT_REPEATED);

    write = reserve(texture, size);
    twin_resize(texture, size.width - 1, size.height);
    memset(write.data, 0xEE, write.size);
    EXPECT_RULE(wtex_reservation_commit(write.handle), WTEX_RULE_TEXTURE_DESTROYED);
    twin_check(texture);
}

TEST(an_empty_reservation_does_nothing) {
    twin *texture = twin_2d(RGBA8, 4, 4);
    commit(texture, (wtex_extent){0, 4}, reserve(texture, (wtex_extent){0, 4}));
    twin_check(texture);
}

TEST_LOOP(a_reservation_outlives_its_device, COUNT_OF(sizes)) {
    const test_setup setup = test_default_setup();
    twin *texture = twin_new(test_private_device(&setup), (wtex_texture_desc){.size = sizes[_i]});
    reserved write = reserve(texture, sizes[_i]);
    wtex_device_destroy(texture->device);
    CHECK_EQ(wtex_reservation_commit(write.handle), WTEX_DEVICE_LOST);
}

TEST(a_reservation_that_must_not_wait_is_pending_at_the_cap) {
    test_setup setup = test_default_setup();
    setup.desc.tuning.staging_cap = 4 * MIB;
    const wtex_extent size = {512, 512};
    twin *texture = twin_new(test_private_device(&setup), (wtex_texture_desc){.size = size});
    twin_check(texture); // so that its writes take the main queue
    test_queue_pause(texture->device);
    reserved write;
    uint32_t made = 0;
    for (; made < 9 && try_reserve(texture, size, made % 2, &write) == WTEX_OK; made++) {
        test_rng_fill(test_random(), write.data, write.size);
        commit(texture, size, write);
    }
    CHECK_EQ(made, 4);
    CHECK_EQ(try_reserve(texture, size, 1000000, &write), WTEX_PENDING);
    test_queue_resume();
    twin_check(texture);
    EXPECT_OK(try_reserve(texture, size, 0, &write));
}

// ---- Reads

TEST_LOOP(a_read_is_used_where_it_lies, 2) {
    test_setup setup = test_default_setup();
    setup.desc.tuning.bands = _i ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER;
    const wtex_extent size = {701, 599, 2};
    twin *texture = twin_new(test_private_device(&setup), (wtex_texture_desc){.size = size});
    twin_fill(texture);
    test_queue_pause(texture->device);
    twin_read *read = twin_read_start((place){texture}, size);
    const void *data = read, *again = NULL;
    CHECK_EQ(wtex_readback_map(read->readback, 0, &data), WTEX_PENDING);
    CHECK_EQ(wtex_readback_map(read->readback, 1000, &data), WTEX_PENDING);
    CHECK(!data);
    test_queue_resume();
    EXPECT_OK(wtex_readback_map(read->readback, WTEX_FOREVER, &data));

    twin_fill(texture);
    twin_check(texture);
    wtex_device_trim(texture->device);
    CHECK_BYTES(data, read->expected, read->size);
    EXPECT_OK(wtex_readback_map(read->readback, 0, &again));
    CHECK(again == data);
    twin_read_check(read);
}

TEST(floats_are_converted_for_use_in_place) {
    twin *texture = twin_2d(RGBA8, 5, 3);
    twin_fill(texture);
    wtex_readback *readback;
    EXPECT_OK(wtex_texture_read_async(texture->handle, WTEX_READ_FLOATS, &readback));
    test_defer(test_release_readback, readback);
    const void *data;
    EXPECT_ERROR(wtex_readback_map(readback, 0, NULL), WTEX_TYPE_ERROR);
    EXPECT_OK(wtex_readback_map(readback, WTEX_FOREVER, &data));
    for (size_t i = 0; i < 60; i++)
        CHECK_EQ(((const float *)data)[i] * 255 + 0.5F, texture->blocks[0][0][i]);
}
