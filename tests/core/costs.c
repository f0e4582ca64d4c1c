// What the tuned path costs, counted in allocations, commands and barriers rather than in time.
#include "calls.h"

#include <stdatomic.h>
#include <stdlib.h>

#define SPENT(device, field) (wtex_device_stats(device).field - before.field)

static wtex_stats settled(wtex_device *device) {
    EXPECT_OK(wtex_wait_idle(device));
    return wtex_device_stats(device);
}

// A texture that has nothing left to zero, and that only the queue writes.
static twin *ready_texture(wtex_device *device, uint32_t side) {
    twin *texture = twin_new(device, (wtex_texture_desc){.size = {side, side}});
    expose(texture);
    return texture;
}

static place tile(twin *texture, uint32_t index) {
    const uint32_t columns = texture->desc.size.width / 4;
    return AT(texture, 0, {index % columns * 4, index / columns * 4});
}

static void write_tiles(twin *texture, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        twin_write(tile(texture, i), EXTENT(4, 4));
}

// ---- Allocations

static atomic_uint allocations, frees;

static void *count_allocation(void *user, size_t size) {
    (void)user;
    allocations++;
    return malloc(size);
}

static void count_free(void *user, void *memory) {
    (void)user;
    frees++;
    free(memory);
}

static atomic_uint vulkan_objects;

#define COUNTED(name, info_type, result_type)                                                      \
    static VKAPI_ATTR VkResult VKAPI_CALL counted_##name(VkDevice device, const info_type *info,   \
                                                         const VkAllocationCallbacks *allocator,   \
                                                         result_type result) {                     \
        vulkan_objects++;                                                                          \
        return TEST_NEXT(name)(device, info, allocator, result);                                   \
    }
COUNTED(vkAllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory *)
COUNTED(vkCreateBuffer, VkBufferCreateInfo, VkBuffer *)
COUNTED(vkCreateImageView, VkImageViewCreateInfo, VkImageView *)
COUNTED(vkCreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool *)
COUNTED(vkCreateDescriptorPool, VkDescriptorPoolCreateInfo, VkDescriptorPool *)
COUNTED(vkCreateFence, VkFenceCreateInfo, VkFence *)

TEST(small_writes_allocate_nothing_once_warm_and_all_is_freed_in_the_end) {
    TEST_INTERCEPT(vkAllocateMemory, counted_vkAllocateMemory);
    TEST_INTERCEPT(vkCreateBuffer, counted_vkCreateBuffer);
    TEST_INTERCEPT(vkCreateImageView, counted_vkCreateImageView);
    TEST_INTERCEPT(vkCreateCommandPool, counted_vkCreateCommandPool);
    TEST_INTERCEPT(vkCreateDescriptorPool, counted_vkCreateDescriptorPool);
    TEST_INTERCEPT(vkCreateFence, counted_vkCreateFence);
    allocations = frees = vulkan_objects = 0;
    size_t mark = test_mark();
    test_setup setup = test_default_setup();
    setup.desc.allocator = (wtex_allocator){count_allocation, count_free};
    wtex_device *device = test_private_device(&setup);
    twin *exposed = ready_texture(device, 64);
    twin *hidden = twin_new(device, exposed->desc);
    twin_buffer *buffer = twin_buffer_new(device, 4096, BUFFER_COPY_USAGE);

    unsigned warm_allocations = 0;
    unsigned warm_objects = 0;
    for (int round = 0; round < 12; round++) {
        if (round == 4) {
            warm_allocations = allocations;
            warm_objects = vulkan_objects;
        }
        write_tiles(exposed, 200);
        write_tiles(hidden, 200);
        for (size_t i = 0; i < 50; i++)
            twin_buffer_write(buffer, i * 64, 16);
        EXPECT_OK(wtex_wait_idle(device));
        twin_check_box(AT(exposed), EXTENT(8, 8));
    }
    CHECK(warm_allocations > 0 && warm_objects > 0);
    CHECK_EQ(allocations, warm_allocations);
    CHECK_EQ(vulkan_objects, warm_objects);
    twin_check(hidden);
    test_unwind(mark);
    CHECK_EQ(frees, allocations);
}

// ---- Commands and barriers

#define COPIES(device)                                                                             \
    (SPENT(device, copy_commands) + SPENT(device, compute_copies) + SPENT(device, draw_copies))

TEST(many_small_writes_are_one_command_between_two_barriers) {
    wtex_device *device = test_device();
    twin *texture = ready_texture(device, 128);
    const wtex_stats before = settled(device);
    write_tiles(texture, 1000);
    CHECK_EQ(SPENT(device, submits), 0);
    EXPECT_OK(wtex_flush(device, NULL));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_EQ(SPENT(device, submits), 1);
    CHECK_EQ(COPIES(device), 1);
    CHECK_EQ(SPENT(device, barriers), 2);
    twin_check(texture);
}

TEST(writes_to_textures_in_turn_are_one_command_each) {
    wtex_device *device = test_device();
    twin *textures[5];
    for (size_t i = 0; i < COUNT_OF(textures); i++)
        textures[i] = ready_texture(device, 32);
    const wtex_stats before = settled(device);
    for (uint32_t i = 0; i < 200; i++)
        twin_write(tile(textures[i % 5], i / 5), EXTENT(4, 4));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_EQ(COPIES(device), 5);
    CHECK_EQ(SPENT(device, barriers), 2);
    for (size_t i = 0; i < COUNT_OF(textures); i++)
        twin_check(textures[i]);
}

TEST(many_small_copies_are_one_command) {
    wtex_device *device = test_device();
    twin *from = ready_texture(device, 64);
    twin *to = ready_texture(device, 64);
    twin_fill(from);
    command *copies = test_alloc(256 * sizeof *copies);
    for (uint32_t i = 0; i < 256; i++)
        copies[i] = (command){TEXTURE_TO_TEXTURE, tile(from, i % 7), tile(to, 255 - i), {4, 4}};
    const wtex_stats before = settled(device);
    twin_run_all(copies, 256);
    CHECK_EQ(COPIES(device), 1);
    CHECK_EQ(SPENT(device, barriers), 2);
    twin_check(to);
}

TEST(there_is_one_barrier_for_each_real_hazard) {
    wtex_device *device = test_device();
    twin *a = ready_texture(device, 8);
    twin *b = ready_texture(device, 8);
    twin *c = ready_texture(device, 8);
    twin *d = ready_texture(device, 8);
    const command first = {TEXTURE_TO_TEXTURE, {a}, {b}, {4, 4}};
    const struct {
        const char *name;
        place from, to;
        bool hazard;
    } cases[] = {{"unrelated", {c}, {d}, false},
                 {"read after read", {a}, {d}, false},
                 {"write beside write", {c}, {b, 0, {4, 0}}, false},
                 {"write over write", {c}, {b, 0, {3, 3}}, true},
                 {"read after write", {b}, {d}, true},
                 {"write after read", {c}, {a}, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("%s", cases[i].name);
        twin_fill(a);
        twin_fill(c);
        const wtex_stats before = settled(device);
        twin_run_all((command[]){first, {TEXTURE_TO_TEXTURE, cases[i].from, cases[i].to, {4, 4}}},
                     2);
        // The validation layer sees any two dispatches or draws into one mip as a hazard, so wtex
        // parts them.
        const bool parted = !SPENT(device, copy_commands) && cases[i].to.texture == b;
        CHECK_EQ(SPENT(device, barriers), 2 + (cases[i].hazard || parted));
        twin_check(b);
        twin_check(cases[i].to.texture);
    }
}

// ---- Lazy clears

TEST(what_is_never_used_or_wholly_written_is_not_cleared) {
    wtex_device *device = test_device();
    const wtex_stats before = settled(device);
    const wtex_texture_desc desc = {.size = {64, 4}, .usage = TARGET_USAGE};
    twin_of(desc);
    twin_buffer_new(device, 1024, BUFFER_COPY_USAGE);
    settled(device);
    CHECK_EQ(SPENT(device, submits), 0);

    twin *chain[6];
    for (size_t i = 0; i < COUNT_OF(chain); i++)
        chain[i] = twin_of(desc);
    twin_buffer *written = twin_buffer_new(device, 1024, BUFFER_COPY_USAGE);
    twin_buffer *copied = twin_buffer_new(device, 1024, BUFFER_COPY_USAGE);
    twin_buffer_write(written, 0, 1024);
    twin_fill(chain[0]);
    twin_copy(AT(chain[0]), AT(chain[1]), desc.size);
    twin_run((command){TEXTURE_TO_BUFFER,
                       {chain[1]},
                       .extent = desc.size,
                       .to_buffer = copied,
                       .layout = {0, 256}});
    twin_run((command){BUFFER_TO_TEXTURE, .to = {chain[2]}, desc.size, copied, .layout = {0, 256}});
    twin_clear(AT(chain[3]), WTEX_ASPECT_ALL);
    twin_write_external(AT(chain[4]), desc.size, true);
    twin_run((command){DISCARD, .to = {chain[5]}});
    twin_fill(chain[5]);
    for (size_t i = 0; i < COUNT_OF(chain); i++)
        twin_check(chain[i]);
    CHECK_EQ(SPENT(device, zero_fills), 0);
}

TEST(a_whole_write_of_a_padded_compressed_mip_is_not_cleared) {
    twin *texture = TWIN(.size = {60, 60, 2}, WTEX_FORMAT_BC1_RGBA_UNORM, .mip_level_count = 6);
    const wtex_stats before = settled(test_device());
    twin_fill(texture);
    twin_check(texture);
    CHECK_EQ(SPENT(test_device(), zero_fills), 0);
}

TEST(only_the_mip_that_is_used_is_cleared_and_only_once) {
    twin *texture = TWIN(.size = {64, 64, 4}, .mip_level_count = 3);
    const wtex_stats before = settled(test_device());
    write_tiles(texture, 10);
    twin_check_box(AT(texture), EXTENT(64, 64));
    write_tiles(texture, 20);
    twin_check_box(AT(texture), EXTENT(64, 64));
    CHECK_EQ(SPENT(test_device(), zero_fills), 1);
}

// ---- Staging

TEST_LOOP(streaming_holds_staging_under_its_cap, 2) {
    const size_t cap = _i ? 2 * MIB : 64 * MIB;
    wtex_tuning tuning = test_default_setup().desc.tuning;
    tuning.staging_cap = _i ? cap : 0;
    wtex_device *device = tuned_device(tuning);
    const uint32_t side = _i ? 512 : 1448;
    twin *texture = ready_texture(device, side);
    uint8_t *data = test_random_bytes((size_t)side * side * 4);
    for (size_t sent = 0; sent < (_i ? 20 : 3) * cap;) {
        const wtex_extent box = {side,
                                 1 + test_rng_below(test_random(), side) / (sent % 3 ? 1 : 32)};
        const wtex_data_layout layout = {0, side * 4};
        const size_t size = twin_data_size(AT(texture), box, layout);
        EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){texture->handle}, data, size,
                                     &layout, box));
        model_store(AT(texture), box, data, layout);
        data[0]++;
        sent += size;
    }
    const wtex_stats stats = wtex_device_stats(device);
    CHECK(stats.staging_bytes > 0 && stats.staging_bytes <= stats.peak_staging_bytes);
    CHECK_MSG(stats.peak_staging_bytes <= cap, "staging reached %zu KiB",
              (size_t)stats.peak_staging_bytes / KIB);
    twin_check(texture);
}

TEST(trim_frees_all_but_what_a_read_holds) {
    wtex_device *device = test_device();
    twin *texture = ready_texture(device, 1100);
    twin *line = TWIN(.size = {64, 1}, .dimension = WTEX_DIMENSION_1D);
    twin_fill(texture);
    twin_copy(AT(texture), AT(line), EXTENT(64, 1));
    size_t mark = test_mark();
    twin_read *read = twin_read_start(AT(texture), EXTENT(8, 8));
    const wtex_stats before = settled(device);
    wtex_device_trim(device);
    const uint64_t held = wtex_device_stats(device).staging_bytes;
    CHECK(held > 0 && held < before.staging_bytes);
    twin_read_check(read);
    test_unwind(mark);

    wtex_device_trim(device);
    CHECK_EQ(wtex_device_stats(device).staging_bytes, 0);
    CHECK_EQ(wtex_device_stats(device).scratch_bytes, 0);
    twin_fill(line);
    twin_check(line);
}
