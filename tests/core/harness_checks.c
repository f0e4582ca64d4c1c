// The harness can see what it claims to: hazards, dirty memory and missed flushes.
#include "calls.h"

#include <string.h>

#define BYTES 1024

// A buffer on a test device, made through the harness's entry points.
typedef struct raw_buffer {
    wtex_vulkan_handles vulkan;
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *bytes;
    VkCommandPool pool;
} raw_buffer;

#define CALL(raw, name) ((PFN_##name)test_get_instance_proc_addr((raw)->vulkan.instance, #name))
#define SUCCEEDS(call) CHECK_EQ(call, VK_SUCCESS)

static void destroy_raw(void *object) {
    const raw_buffer *raw = object;
    vkDestroyCommandPool(raw->vulkan.device, raw->pool, NULL);
    vkDestroyBuffer(raw->vulkan.device, raw->buffer, NULL);
    CALL(raw, vkFreeMemory)(raw->vulkan.device, raw->memory, NULL);
}

static raw_buffer *new_raw_of(wtex_vulkan_handles vulkan, VkMemoryPropertyFlags flag) {
    raw_buffer *raw = test_alloc(sizeof *raw);
    raw->vulkan = vulkan;
    test_defer(destroy_raw, raw);
    VkDevice device = raw->vulkan.device;
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = BYTES,
                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    SUCCEEDS(vkCreateBuffer(device, &info, NULL, &raw->buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties memory;
    CALL(raw, vkGetBufferMemoryRequirements)(device, raw->buffer, &needs);
    CALL(raw, vkGetPhysicalDeviceMemoryProperties)(raw->vulkan.physical_device, &memory);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || !(memory.memoryTypes[type].propertyFlags & flag))
        type++;
    const VkMemoryAllocateInfo allocate = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                           type};
    SUCCEEDS(CALL(raw, vkAllocateMemory)(device, &allocate, NULL, &raw->memory));
    SUCCEEDS(vkBindBufferMemory(device, raw->buffer, raw->memory, 0));
    void *bytes = NULL;
    if (flag == VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        SUCCEEDS(CALL(raw, vkMapMemory)(device, raw->memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    raw->bytes = bytes;
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = raw->vulkan.queue_family};
    SUCCEEDS(vkCreateCommandPool(device, &pool, NULL, &raw->pool));
    return raw;
}

static raw_buffer *new_raw(wtex_device *owner) {
    return new_raw_of(wtex_device_vulkan(owner), VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
}

static VkCommandBuffer begin(const raw_buffer *raw) {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              raw->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    SUCCEEDS(vkAllocateCommandBuffers(raw->vulkan.device, &info, &commands));
    SUCCEEDS(vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    return commands;
}

static void run(const raw_buffer *raw, uint32_t count, const VkCommandBuffer *commands) {
    for (uint32_t i = 0; i < count; i++)
        SUCCEEDS(vkEndCommandBuffer(commands[i]));
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = count,
                                 commands};
    SUCCEEDS(vkQueueSubmit(raw->vulkan.queue, 1, &submit, VK_NULL_HANDLE));
    SUCCEEDS(vkQueueWaitIdle(raw->vulkan.queue));
}

// Within one command buffer, and between two.
TEST_LOOP(a_planted_hazard_is_caught, 2) {
    if (!test_validation_enabled())
        test_skip("the validation layer is switched off");
    const raw_buffer *raw = new_raw(test_device());
    const VkCommandBuffer commands[] = {begin(raw), begin(raw)};
    vkCmdFillBuffer(commands[0], raw->buffer, 0, 64, 1);
    vkCmdFillBuffer(commands[_i], raw->buffer, 32, 64, 2);
    run(raw, 2, commands);
    CHECK(test_take_vulkan_messages("SYNC-HAZARD-WRITE-AFTER-WRITE") > 0);
}

TEST(a_planted_misuse_is_caught) {
    if (!test_validation_enabled())
        test_skip("the validation layer is switched off");
    const raw_buffer *raw = new_raw(test_device());
    vkCmdFillBuffer(begin(raw), raw->buffer, 2, 64, 1); // recorded, but never run
    CHECK(test_take_vulkan_messages("VUID-vkCmdFillBuffer-dstOffset-00025") > 0);
}

// Memory of the type that images get, seen through a copy into mapped memory.
TEST(new_device_memory_is_dirty) {
    test_setup setup = test_default_setup();
    setup.hardware = 0;
    const raw_buffer *raw = new_raw(test_private_device(&setup));
    CHECK(!memchr(raw->bytes, 0, BYTES));
    const raw_buffer *local = new_raw_of(raw->vulkan, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    memset(raw->bytes, 0, BYTES);
    VkCommandBuffer commands = begin(raw);
    vkCmdCopyBuffer(commands, local->buffer, raw->buffer, 1, &(VkBufferCopy){.size = BYTES});
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    run(raw, 1, &commands);
    CHECK(!memchr(raw->bytes, 0, BYTES));
}

TEST(non_coherent_memory_needs_its_flushes_and_invalidates) {
    test_setup setup = test_default_setup();
    setup.hardware = TEST_NON_COHERENT;
    const raw_buffer *raw = new_raw(test_private_device(&setup));
    VkDevice device = raw->vulkan.device;
    VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, raw->memory, 0, 256};
    memset(raw->bytes, 1, BYTES);
    SUCCEEDS(CALL(raw, vkFlushMappedMemoryRanges)(device, 1, &range)); // half of what is copied
    VkCommandBuffer commands = begin(raw);
    vkCmdCopyBuffer(commands, raw->buffer, raw->buffer, 1, &(VkBufferCopy){0, 512, 512});
    run(raw, 1, &commands);
    CHECK(all_bytes_are(raw->bytes + 512, 512, 1));

    range.offset = range.size = 512;
    SUCCEEDS(CALL(raw, vkInvalidateMappedMemoryRanges)(device, 1, &range));
    CHECK(all_bytes_are(raw->bytes + 512, 256, 1) && !memchr(raw->bytes + 768, 1, 256));
    range.size = 128;
    SUCCEEDS(CALL(raw, vkFlushMappedMemoryRanges)(device, 1, &range));
    CHECK_EQ(test_take_vulkan_messages("not whole atoms"), 1);
    test_take_vulkan_messages("nonCoherentAtomSize"); // where the driver's own atom is as large
}

TEST_LOOP(depth_and_stencil_fall_back_on_hardware_that_lacks_a_format, 2) {
    test_setup setup = test_default_setup();
    setup.hardware = TEST_NO_S8 | (_i ? TEST_NO_D24 : TEST_NO_D32S8);
    wtex_device *device = test_private_device(&setup);
    const VkFormat stencil = wtex_device_vk_format(device, WTEX_FORMAT_STENCIL8);
    CHECK(stencil != VK_FORMAT_S8_UINT && stencil != VK_FORMAT_UNDEFINED);
    const bool has_d32s8 = wtex_device_features(device) & WTEX_FEATURE_DEPTH32_FLOAT_STENCIL8;
    CHECK(has_d32s8 || !_i);
    CHECK_EQ(wtex_device_vk_format(device, WTEX_FORMAT_DEPTH24_PLUS_STENCIL8),
             has_d32s8 ? VK_FORMAT_D32_SFLOAT_S8_UINT : VK_FORMAT_D24_UNORM_S8_UINT);

    const wtex_texture_desc desc = {.size = {5, 3, 3}, WTEX_FORMAT_STENCIL8, TARGET_USAGE};
    twin *texture = twin_new(device, desc);
    twin_write(AT(texture), EXTENT(5, 3));
    twin_copy(AT(texture), AT(texture, 0, {0, 0, 1}), EXTENT(5, 3));
    twin_clear(AT(texture), WTEX_ASPECT_ALL);
    twin_check(texture);
}
