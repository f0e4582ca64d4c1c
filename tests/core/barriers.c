// A batch's last barrier names all that its resources' usage allows, and leaves out the accesses
// that are costly on real GPUs where it does not allow them.
#include "twin.h"

#define ANY_READ VK_ACCESS_MEMORY_READ_BIT
#define INDIRECT VK_ACCESS_INDIRECT_COMMAND_READ_BIT
#define HOST_READ VK_ACCESS_HOST_READ_BIT

static VkAccessFlags last_access;

static VKAPI_ATTR void VKAPI_CALL note_access(VkCommandBuffer commands, VkPipelineStageFlags from,
                                              VkPipelineStageFlags to, VkDependencyFlags flags,
                                              uint32_t m, const VkMemoryBarrier *memory, uint32_t b,
                                              const VkBufferMemoryBarrier *buffers, uint32_t i,
                                              const VkImageMemoryBarrier *images) {
    last_access = m ? memory->dstAccessMask : images[i - 1].dstAccessMask;
    TEST_NEXT(vkCmdPipelineBarrier)(commands, from, to, flags, m, memory, b, buffers, i, images);
}

static wtex_device *watched_device(uint32_t hardware) {
    TEST_INTERCEPT(vkCmdPipelineBarrier, note_access);
    test_setup setup = test_default_setup();
    setup.hardware |= hardware;
    setup.origin = setup.origin == TEST_BASELINE ? TEST_IMPORTED : setup.origin;
    setup.desc.tuning = (wtex_tuning){.host_copy = WTEX_PATH_NEVER};
    return test_private_device(&setup);
}

static void expect_access(wtex_device *device, VkAccessFlags wanted) {
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_EQ(last_access & (wanted | ANY_READ | INDIRECT | HOST_READ), wanted);
}

TEST(a_buffers_usage_decides_the_last_barrier) {
    static const struct {
        wtex_buffer_usage usage;
        VkAccessFlags access;
        VkBufferUsageFlags more;
    } cases[] = {
        {WTEX_BUFFER_USAGE_UNIFORM, VK_ACCESS_UNIFORM_READ_BIT},
        {WTEX_BUFFER_USAGE_INDIRECT, INDIRECT},
        {WTEX_BUFFER_USAGE_INDEX, VK_ACCESS_INDEX_READ_BIT},
        {WTEX_BUFFER_USAGE_VERTEX, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT},
        {WTEX_BUFFER_USAGE_STORAGE, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT},
        {WTEX_BUFFER_USAGE_COPY_SRC, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT},
        {WTEX_BUFFER_USAGE_MAP_READ, HOST_READ},
        {0, ANY_READ, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT}};
    wtex_device *device = watched_device(0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %zu", i);
        const wtex_vulkan_options options = {.usage = cases[i].more};
        const wtex_buffer_desc desc = {.size = 4,
                                       .usage = cases[i].usage | WTEX_BUFFER_USAGE_COPY_DST,
                                       .vulkan = cases[i].more ? &options : NULL};
        wtex_buffer *buffer;
        EXPECT_OK(wtex_buffer_create(device, &desc, &buffer));
        EXPECT_OK(wtex_write_buffer(device, buffer, 0, "word", 4));
        wtex_buffer_release(buffer);
        expect_access(device, cases[i].access);
    }
}

TEST(a_textures_usage_decides_the_last_barrier) {
    static const struct {
        wtex_format format;
        wtex_usage usage;
        VkAccessFlags access;
    } cases[] = {
        {RGBA8, WTEX_USAGE_TEXTURE_BINDING, VK_ACCESS_SHADER_READ_BIT},
        {RGBA8, WTEX_USAGE_STORAGE_BINDING, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT},
        {RGBA8, WTEX_USAGE_RENDER_ATTACHMENT,
         ANY_READ | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT}, // advanced blending too
        {RGBA8, WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TEXTURE_BINDING,
         VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
        {WTEX_FORMAT_DEPTH16_UNORM, WTEX_USAGE_RENDER_ATTACHMENT,
         VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
             VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT}};
    wtex_device *device = watched_device(0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %zu", i);
        twin *texture = twin_new(device, (wtex_texture_desc){.size = {4, 4},
                                                             cases[i].format,
                                                             cases[i].usage | WTEX_USAGE_COPY_SRC |
                                                                 WTEX_USAGE_COPY_DST});
        twin_fill(texture);
        expect_access(device, cases[i].access);
        twin_check(texture);
        expect_access(device, cases[i].access | HOST_READ);
    }
}

TEST(taking_over_a_streamed_texture_is_one_barrier_at_most) {
    wtex_device *device = watched_device(TEST_TRANSFER_QUEUE);
    twin *texture = twin_new(device, (wtex_texture_desc){.size = {512, 512}});
    twin_fill(texture);
    const wtex_stats before = wtex_device_stats(device);
    CHECK(before.streamed_bytes > 0);
    VkImage image;
    EXPECT_OK(wtex_texture_vk_image(texture->handle, &image));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK(wtex_device_stats(device).barriers <= before.barriers + 1);
    twin_check(texture);
}
