// The blocks of memory that textures and buffers are cut from.
#include "calls.h"

static uint64_t reserved, allocations; // by the driver's count
static struct {
    VkDeviceMemory memory;
    uint64_t size;
} blocks[256];

static VKAPI_ATTR VkResult VKAPI_CALL count_allocation(VkDevice device,
                                                       const VkMemoryAllocateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkDeviceMemory *memory) {
    VkResult result = TEST_NEXT(vkAllocateMemory)(device, info, allocator, memory);
    allocations++;
    for (size_t i = 0; result == VK_SUCCESS && i < COUNT_OF(blocks); i++) {
        if (!blocks[i].size) {
            blocks[i].memory = *memory;
            reserved += blocks[i].size = info->allocationSize;
            break;
        }
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL count_free(VkDevice device, VkDeviceMemory memory,
                                             const VkAllocationCallbacks *allocator) {
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        if (blocks[i].memory == memory) {
            reserved -= blocks[i].size;
            blocks[i].size = 0;
        }
    }
    TEST_NEXT(vkFreeMemory)(device, memory, allocator);
}

TEST(a_trim_gives_empty_blocks_back) {
    TEST_INTERCEPT(vkAllocateMemory, count_allocation);
    TEST_INTERCEPT(vkFreeMemory, count_free);
    wtex_device *device = own_device();
    wtex_texture *textures[48];
    uint64_t used = 0, for_one = 0;
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        textures[i] = test_texture(device, &mebibyte);
        uint64_t bytes = wtex_texture_bytes(textures[i]);
        CHECK(bytes >= 1 << 20 && bytes < 2 << 20);
        used += bytes;
        if (!i)
            for_one = reserved;
    }
    CHECK_EQ(wtex_device_stats(device).used_bytes, used);
    CHECK(reserved > for_one);
    const uint8_t texel[4] = {1, 2, 3, 4};
    const wtex_texture_copy first = {textures[0]};
    EXPECT_OK(wtex_write_texture(device, &first, texel, 4, NULL, (wtex_extent){1, 1}));
    CHECK_EQ(wtex_device_stats(device).reserved_bytes, reserved);

    for (size_t i = 1; i < COUNT_OF(textures); i++)
        wtex_texture_destroy(textures[i]);
    CHECK_EQ(wtex_texture_bytes(textures[1]), 0);
    CHECK_EQ(trimmed(device).reserved_bytes, for_one);
    CHECK_EQ(wtex_device_stats(device).used_bytes, wtex_texture_bytes(textures[0]));
    uint8_t found[4];
    EXPECT_OK(wtex_read_texture(device, &first, (wtex_extent){1, 1}, WTEX_READ_BYTES, found, 4));
    CHECK_BYTES(found, texel, 4);

    uint64_t before = wtex_device_stats(device).used_bytes;
    wtex_buffer *small = test_buffer(device, 16, WTEX_BUFFER_USAGE_COPY_DST);
    CHECK(wtex_device_stats(device).used_bytes > before);
    wtex_buffer_destroy(small);
    CHECK_EQ(trimmed(device).used_bytes, before);

    EXPECT_OK(wtex_texture_resize(textures[0], 1024, 512));
    CHECK(wtex_texture_bytes(textures[0]) >= 2 << 20);
    wtex_texture_destroy(textures[0]);
    CHECK_EQ(trimmed(device).reserved_bytes, 0);
    CHECK_EQ(reserved, 0);
    CHECK(wtex_texture_bytes(test_texture(device, &mebibyte)) >= 1 << 20);
}

// As a level streams: some textures of each set come before the last set goes. Wherever they
// overflow a block, the driver is soon asked for no more memory.
TEST(textures_that_come_and_go_find_their_block_still_there) {
    TEST_INTERCEPT(vkAllocateMemory, count_allocation);
    TEST_INTERCEPT(vkFreeMemory, count_free);
    wtex_device *device = own_device();
    // Only two empty blocks are kept, so a set must fit in one: an eighth of a small heap, in VMA.
    bool small_heap = test_default_setup().hardware & TEST_SMALL_HEAP;
    size_t most = small_heap ? (TEST_SMALL_HEAP_BYTES / 8) >> 20 : 78;
    for (size_t count = 22; count <= most; count += 8) {
        test_context("%zu in a set", count);
        wtex_texture *sets[2][78] = {{0}};
        for (size_t round = 0; round < 12; round++) {
            if (round == 6)
                allocations = 0;
            for (size_t i = 0; i < count; i++) {
                EXPECT_OK(wtex_texture_create(device, &mebibyte, &sets[round % 2][i]));
                for (size_t k = 0; i == count / 2 && k < count; k++)
                    wtex_texture_release(sets[1 - round % 2][k]);
            }
        }
        for (size_t i = 0; i < count; i++)
            wtex_texture_release(sets[1][i]);
        CHECK_EQ(allocations, 0);
        CHECK_EQ(trimmed(device).reserved_bytes, 0);
    }
}

TEST(empty_blocks_give_way_to_a_texture_that_needs_their_room) {
    test_setup setup = test_default_setup();
    setup.hardware = TEST_SMALL_HEAP;
    wtex_device *device = test_private_device(&setup);
    wtex_texture *textures[200];
    for (size_t i = 0; i < COUNT_OF(textures); i++)
        EXPECT_OK(wtex_texture_create(device, &mebibyte, &textures[i]));
    for (size_t i = 0; i < COUNT_OF(textures); i++)
        wtex_texture_release(textures[i]);
    CHECK(wtex_device_stats(device).reserved_bytes >= 8 << 20);
    wtex_texture_desc nearly_all = mebibyte;
    nearly_all.size = (wtex_extent){1024, 1024, 127};
    test_texture(device, &nearly_all);
}
