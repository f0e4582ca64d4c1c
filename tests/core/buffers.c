// Buffers and their mapping.
#include "calls.h"

#include <string.h>

#define WHOLE WTEX_WHOLE_SIZE

static twin_buffer *new_buffer(size_t size, wtex_buffer_usage usage) {
    return twin_buffer_new(test_device(), size, usage);
}

static uint8_t *range_of(wtex_buffer *buffer, uint64_t offset, uint64_t size) {
    void *data = NULL;
    EXPECT_OK(wtex_buffer_mapped_range(buffer, offset, size, &data));
    return data;
}

TEST(a_buffer_keeps_its_description) {
    char label[] = "mesh";
    wtex_status status = WTEX_OK;
    wtex_buffer *buffer =
        try_buffer(test_device(), (wtex_buffer_desc){label, 13, BUFFER_COPY_USAGE}, &status);
    EXPECT_OK(status);
    label[0] = 'x';
    const wtex_buffer_desc desc = wtex_buffer_describe(buffer);
    ck_assert_str_eq(desc.label, "mesh");
    CHECK(desc.size == 13 && desc.usage == BUFFER_COPY_USAGE);
    CHECK_EQ(wtex_buffer_map_state(buffer), WTEX_MAP_STATE_UNMAPPED);
}

TEST(every_buffer_usage_is_valid_in_vulkan) {
    for (wtex_buffer_usage usage = 1; usage <= WTEX_BUFFER_USAGE_QUERY_RESOLVE; usage *= 2) {
        VkBuffer handle = VK_NULL_HANDLE;
        EXPECT_OK(wtex_buffer_vk_buffer(test_buffer(test_device(), 64, usage), &handle));
        CHECK(handle);
    }
}

TEST(whole_size_is_the_rest_of_the_buffer) {
    twin_buffer *from = new_buffer(64, BUFFER_COPY_USAGE);
    twin_buffer *to = new_buffer(128, BUFFER_COPY_USAGE);
    twin_buffer_write(from, 0, 64);
    twin_buffer_write(to, 0, 128);
    wtex_encoder *encoder = test_encoder(test_device());
    EXPECT_OK(wtex_copy_buffer_to_buffer(encoder, from->handle, 24, to->handle, 4, WHOLE));
    EXPECT_OK(wtex_clear_buffer(encoder, to->handle, 100, WHOLE));
    test_submit(test_device(), encoder);
    memcpy(to->bytes + 4, from->bytes + 24, 40);
    memset(to->bytes + 100, 0, 28);
    twin_buffer_check(to);
}

// ---- Mapped at creation

TEST_LOOP(a_buffer_mapped_at_creation_starts_as_zero_and_keeps_what_is_written, 4) {
    static const wtex_buffer_usage usages[] = {WTEX_BUFFER_USAGE_COPY_SRC, BUFFER_COPY_USAGE,
                                               BUFFER_READ_USAGE, BUFFER_WRITE_USAGE};
    static const size_t sizes[] = {16, 1028, 5 * MIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        twin_buffer buffer = {test_device(), NULL, usages[_i], sizes[i], test_alloc(sizes[i])};
        wtex_status status = WTEX_OK;
        buffer.handle = try_buffer(
            buffer.device, (wtex_buffer_desc){NULL, buffer.size, buffer.usage, true}, &status);
        EXPECT_OK(status);
        CHECK_EQ(wtex_buffer_map_state(buffer.handle), WTEX_MAP_STATE_MAPPED);
        const size_t size = buffer.size - 12;
        uint8_t *mapped = range_of(buffer.handle, 8, size);
        CHECK(all_bytes_are(mapped, size, 0));
        test_rng_fill(test_random(), buffer.bytes + 8, size);
        memcpy(mapped, buffer.bytes + 8, size);
        EXPECT_OK(wtex_buffer_unmap(buffer.handle));
        CHECK_EQ(wtex_buffer_map_state(buffer.handle), WTEX_MAP_STATE_UNMAPPED);
        twin_buffer_check(&buffer);
    }
}

TEST(a_mapping_at_creation_outlasts_other_work_and_a_trim) {
    twin_buffer buffer = {test_device(), NULL, BUFFER_COPY_USAGE, 256, test_random_bytes(256)};
    wtex_status status = WTEX_OK;
    buffer.handle =
        try_buffer(buffer.device, (wtex_buffer_desc){NULL, 256, buffer.usage, true}, &status);
    uint8_t *mapped = range_of(buffer.handle, 0, WHOLE);
    memcpy(mapped, buffer.bytes, 128);
    for (int round = 0; round < 3; round++) {
        twin_fill(twin_2d(RGBA8, 64, 64));
        EXPECT_OK(wtex_wait_idle(buffer.device));
        wtex_device_trim(buffer.device);
    }
    memcpy(mapped + 128, buffer.bytes + 128, 128);
    EXPECT_OK(wtex_buffer_unmap(buffer.handle));
    twin_buffer_write(&buffer, 64, 8);
    twin_buffer_check(&buffer);
}

TEST(an_invalid_buffer_mapped_at_creation_can_be_written) {
    wtex_status status = WTEX_OK;
    wtex_buffer *buffer = try_buffer(test_device(), (wtex_buffer_desc){NULL, 32, 0, true}, &status);
    EXPECT_RULE(status, WTEX_RULE_USAGE_BITS);
    uint8_t *mapped = range_of(buffer, 0, WHOLE);
    CHECK(all_bytes_are(mapped, 32, 0));
    memset(mapped, 1, 32);
    EXPECT_OK(wtex_buffer_unmap(buffer));
    EXPECT_RULE(wtex_buffer_map(buffer, WTEX_MAP_READ, 0, WHOLE), WTEX_RULE_OBJECT_INVALID);
}

TEST(a_ragged_size_mapped_at_creation_gives_no_handle) {
    wtex_status status = WTEX_OK;
    CHECK(
        !try_buffer(test_device(), (wtex_buffer_desc){NULL, 6, BUFFER_COPY_USAGE, true}, &status));
    EXPECT_RULE(status, WTEX_RULE_BUFFER_MAPPED_SIZE);
}

// ---- Mapping

TEST(a_map_is_pending_until_the_work_before_it_is_done) {
    twin_buffer *source = new_buffer(64, BUFFER_COPY_USAGE);
    twin_buffer *buffer = new_buffer(64, BUFFER_READ_USAGE);
    test_queue_pause(test_device());
    twin_buffer_write(source, 0, 64);
    twin_run((command){BUFFER_TO_BUFFER, .from_buffer = source, .to_buffer = buffer, .size = 64});
    twin_buffer_write(buffer, 8, 8); // still in the batch
    EXPECT_OK(wtex_buffer_map_async(buffer->handle, WTEX_MAP_READ, 0, WHOLE));
    CHECK_EQ(wtex_buffer_map_wait(buffer->handle, 0), WTEX_PENDING);
    CHECK_EQ(wtex_buffer_map_wait(buffer->handle, 1000000), WTEX_PENDING);
    CHECK_EQ(wtex_buffer_map_state(buffer->handle), WTEX_MAP_STATE_PENDING);
    void *data = NULL;
    EXPECT_RULE(wtex_buffer_mapped_range(buffer->handle, 0, 4, &data),
                WTEX_RULE_MAPPED_RANGE_STATE);
    EXPECT_RULE(wtex_buffer_map_async(buffer->handle, WTEX_MAP_READ, 0, WHOLE),
                WTEX_RULE_MAP_ALREADY_PENDING);

    test_queue_resume();
    EXPECT_OK(wtex_buffer_map_wait(buffer->handle, WTEX_FOREVER));
    CHECK_EQ(wtex_buffer_map_state(buffer->handle), WTEX_MAP_STATE_MAPPED);
    CHECK_BYTES(range_of(buffer->handle, 0, WHOLE), buffer->bytes, 64);
}

TEST(a_write_mapping_waits_for_the_copy_that_reads_the_buffer) {
    twin_buffer *buffer = new_buffer(64, BUFFER_WRITE_USAGE);
    twin_buffer *target = new_buffer(64, BUFFER_READ_USAGE);
    twin_buffer_write(buffer, 0, 64);
    test_queue_pause(test_device());
    twin_run((command){BUFFER_TO_BUFFER, .from_buffer = buffer, .to_buffer = target, .size = 64});
    EXPECT_OK(wtex_buffer_map_async(buffer->handle, WTEX_MAP_WRITE, 0, WHOLE));
    CHECK_EQ(wtex_buffer_map_wait(buffer->handle, 0), WTEX_PENDING);
    test_queue_resume();
    EXPECT_OK(wtex_buffer_map_wait(buffer->handle, WTEX_FOREVER));
    memset(range_of(buffer->handle, 0, WHOLE), 0, 64);
    twin_buffer_check(target);
}

// The ranges start and end inside atoms of non-coherent memory.
TEST(parts_of_a_buffer_are_mapped) {
    twin_buffer *from = new_buffer(2000, BUFFER_WRITE_USAGE);
    twin_buffer *to = new_buffer(2000, BUFFER_READ_USAGE);
    for (size_t offset = 8; offset < 1500; offset += 248) {
        const size_t size = 276;
        EXPECT_OK(wtex_buffer_map(from->handle, WTEX_MAP_WRITE, offset, size));
        uint8_t *mapped = range_of(from->handle, offset, size);
        CHECK_BYTES(mapped, from->bytes + offset, size);
        test_rng_fill(test_random(), mapped, size);
        memcpy(from->bytes + offset, mapped, size);
        EXPECT_OK(wtex_buffer_unmap(from->handle));

        twin_run((command){BUFFER_TO_BUFFER, .from_buffer = from, .to_buffer = to, .size = 2000});
        EXPECT_OK(wtex_buffer_map(to->handle, WTEX_MAP_READ, offset, WHOLE));
        CHECK_BYTES(range_of(to->handle, offset + 16, size), to->bytes + offset + 16, size);
        CHECK_BYTES(range_of(to->handle, offset, 16), to->bytes + offset, 16);
        EXPECT_OK(wtex_buffer_unmap(to->handle));
    }
    twin_buffer_check(to);
}

TEST(an_empty_buffer_is_mapped) {
    wtex_buffer *buffer = test_buffer(test_device(), 0, BUFFER_READ_USAGE);
    EXPECT_OK(wtex_buffer_map(buffer, WTEX_MAP_READ, 0, WHOLE));
    range_of(buffer, 0, 0);
    EXPECT_OK(wtex_buffer_unmap(buffer));
    EXPECT_OK(wtex_buffer_unmap(buffer));
}

TEST(ranges_are_checked_and_forgotten_at_unmap) {
    wtex_buffer *buffer = test_buffer(test_device(), 64, BUFFER_READ_USAGE);
    void *data = NULL;
    for (int round = 0; round < 2; round++) {
        EXPECT_OK(wtex_buffer_map(buffer, WTEX_MAP_READ, 8, 48));
        range_of(buffer, 16, 16);
        EXPECT_RULE(wtex_buffer_mapped_range(buffer, 24, 16, &data),
                    WTEX_RULE_MAPPED_RANGE_OVERLAP);
        EXPECT_RULE(wtex_buffer_mapped_range(buffer, 0, 8, &data), WTEX_RULE_MAPPED_RANGE_BOUNDS);
        EXPECT_RULE(wtex_buffer_mapped_range(buffer, 32, WHOLE, &data),
                    WTEX_RULE_MAPPED_RANGE_BOUNDS);
        EXPECT_RULE(wtex_buffer_mapped_range(buffer, 36, 4, &data),
                    WTEX_RULE_MAPPED_RANGE_ALIGNMENT);
        range_of(buffer, 32, 24); // a refused range was not kept
        EXPECT_RULE(wtex_buffer_map(buffer, WTEX_MAP_READ, 0, 8), WTEX_RULE_MAP_ALREADY_MAPPED);
        CHECK_EQ(wtex_buffer_map_state(buffer), WTEX_MAP_STATE_MAPPED);
        EXPECT_OK(wtex_buffer_unmap(buffer));
    }
}

TEST(a_refused_map_leaves_the_buffer_unmapped) {
    wtex_buffer *buffer = test_buffer(test_device(), 64, BUFFER_READ_USAGE);
    EXPECT_RULE(wtex_buffer_map(buffer, WTEX_MAP_WRITE, 0, WHOLE), WTEX_RULE_BUFFER_USAGE);
    EXPECT_RULE(wtex_buffer_map_async(buffer, WTEX_MAP_READ | WTEX_MAP_WRITE, 0, 4),
                WTEX_RULE_MAP_MODE);
    EXPECT_RULE(wtex_buffer_map_async(buffer, WTEX_MAP_READ, 4, 4), WTEX_RULE_BUFFER_ALIGNMENT);
    EXPECT_RULE(wtex_buffer_map_async(buffer, WTEX_MAP_READ, 8, 60), WTEX_RULE_BUFFER_RANGE);
    EXPECT_RULE(wtex_buffer_map_wait(buffer, 0), WTEX_RULE_MAP_NOT_PENDING);
    CHECK_EQ(wtex_buffer_map_state(buffer), WTEX_MAP_STATE_UNMAPPED);
}

TEST(unmap_and_destroy_end_a_pending_map) {
    twin_buffer *buffer = new_buffer(64, BUFFER_READ_USAGE);
    EXPECT_OK(wtex_buffer_map_async(buffer->handle, WTEX_MAP_READ, 0, WHOLE));
    EXPECT_OK(wtex_buffer_unmap(buffer->handle));
    EXPECT_RULE(wtex_buffer_map_wait(buffer->handle, WTEX_FOREVER), WTEX_RULE_MAP_NOT_PENDING);
    twin_buffer_write(buffer, 0, 32);
    twin_buffer_check(buffer);

    EXPECT_OK(wtex_buffer_map_async(buffer->handle, WTEX_MAP_READ, 0, WHOLE));
    wtex_buffer_destroy(buffer->handle);
    wtex_buffer_destroy(buffer->handle);
    CHECK_EQ(wtex_buffer_map_state(buffer->handle), WTEX_MAP_STATE_UNMAPPED);
    EXPECT_RULE(wtex_buffer_map_wait(buffer->handle, WTEX_FOREVER), WTEX_RULE_MAP_NOT_PENDING);
    EXPECT_RULE(wtex_buffer_map(buffer->handle, WTEX_MAP_READ, 0, 4), WTEX_RULE_BUFFER_DESTROYED);
}

TEST_LOOP(the_queue_refuses_a_mapped_buffer_but_an_encoder_takes_it, 2) {
    twin_buffer *buffer = new_buffer(64, BUFFER_READ_USAGE);
    twin_buffer_write(buffer, 0, 64);
    EXPECT_OK((_i ? wtex_buffer_map : wtex_buffer_map_async)(buffer->handle, WTEX_MAP_READ, 0, 8));
    const command clear = {CLEAR_BUFFER, .to_buffer = buffer, .size = 16};
    wtex_commands *early = recorded(&clear);
    wtex_commands *late = recorded(&clear);
    EXPECT_RULE(wtex_submit(test_device(), 1, &early), WTEX_RULE_BUFFER_MAPPED);
    EXPECT_RULE(wtex_write_buffer(test_device(), buffer->handle, 32, "abc", 4),
                WTEX_RULE_BUFFER_MAPPED);
    EXPECT_OK(wtex_buffer_unmap(buffer->handle));
    twin_buffer_check(buffer);
    EXPECT_OK(wtex_submit(test_device(), 1, &late));
    twin_apply(&clear);
    twin_buffer_check(buffer);
}

TEST(work_on_a_buffer_outlives_its_destroy) {
    twin_buffer *from = new_buffer(MIB, BUFFER_WRITE_USAGE);
    twin_buffer *to = new_buffer(MIB, BUFFER_READ_USAGE);
    twin_buffer_write(from, 0, MIB);
    test_queue_pause(test_device());
    twin_run((command){BUFFER_TO_BUFFER, .from_buffer = from, .to_buffer = to, .size = MIB});
    wtex_buffer_destroy(from->handle);
    wtex_status status = WTEX_OK; // a new buffer must not get the old one's memory yet
    wtex_buffer *next =
        try_buffer(to->device, (wtex_buffer_desc){NULL, MIB, from->usage, true}, &status);
    memset(range_of(next, 0, WHOLE), 0xFF, MIB);
    EXPECT_OK(wtex_buffer_unmap(next));
    test_queue_resume();
    twin_buffer_check(to);
}
