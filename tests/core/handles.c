// Shared handles, and what an invalid object remembers.
#include "calls.h"

#include <string.h>

static const wtex_buffer_desc vertices = {.size = 1 << 20, .usage = WTEX_BUFFER_USAGE_VERTEX};

TEST(a_retained_handle_outlasts_one_release) {
    wtex_device *device = own_device();
    wtex_device_retain(device);
    wtex_device_release(device);
    wtex_texture *texture;
    wtex_view *view;
    wtex_buffer *buffer;
    EXPECT_OK(wtex_texture_create(device, &mebibyte, &texture));
    EXPECT_OK(wtex_buffer_create(device, &vertices, &buffer));
    wtex_texture_retain(texture);
    wtex_texture_release(texture);
    EXPECT_OK(wtex_view_create(texture, NULL, &view));
    wtex_texture_release(texture);
    wtex_view_retain(view);
    wtex_view_release(view);
    wtex_buffer_retain(buffer);
    wtex_buffer_release(buffer);
    EXPECT_OK(wtex_view_vk_view(view, &(VkImageView){VK_NULL_HANDLE}));
    EXPECT_OK(wtex_buffer_vk_buffer(buffer, &(VkBuffer){VK_NULL_HANDLE}));
    CHECK(trimmed(device).used_bytes >= 2 << 20);
    wtex_view_release(view);
    wtex_buffer_release(buffer);
    CHECK_EQ(trimmed(device).used_bytes, 0);
    wtex_device_retain(NULL);
    wtex_texture_retain(NULL);
    wtex_view_retain(NULL);
    wtex_buffer_retain(NULL);
}

static void check_cause(wtex_status status, const char *cause) {
    const char *message = EXPECT_RULE(status, WTEX_RULE_OBJECT_INVALID)->message;
    CHECK_MSG(strstr(message, cause), "%s", message);
}

TEST(an_invalid_object_repeats_why) {
    wtex_device *device = test_device();
    wtex_texture_desc desc = mebibyte;
    desc.size.width = 8193;
    wtex_texture *texture;
    const wtex_error *error =
        EXPECT_RULE(wtex_texture_create(device, &desc, &texture), WTEX_RULE_TEXTURE_SIZE_LIMIT);
    CHECK_EQ(strstr(error->message, "best_limits") != NULL,
             wtex_device_adapter(device).limits.max_texture_dimension_2d > 8192);
    check_cause(wtex_texture_resize(texture, 1, 1), "\"sky\" has width 8193");
    wtex_view *view;
    check_cause(wtex_view_create(texture, NULL, &view), "width 8193");
    wtex_texture_release(texture);
    check_cause(wtex_view_vk_view(view, &(VkImageView){VK_NULL_HANDLE}), "width 8193");
    wtex_view_release(view);

    wtex_buffer *buffer;
    EXPECT_RULE(wtex_buffer_create(device, &(wtex_buffer_desc){.size = 4}, &buffer),
                WTEX_RULE_USAGE_BITS);
    wtex_encoder *encoder = test_encoder(device);
    CHECK_EQ(wtex_clear_buffer(encoder, buffer, 0, 4), WTEX_VALIDATION_ERROR);
    wtex_buffer_release(buffer);
    wtex_commands *commands;
    check_cause(wtex_encoder_finish(encoder, &commands), "wtex_buffer_create: ");
    check_cause(wtex_submit(device, 1, &commands), "wtex_clear_buffer: ");
    wtex_commands_release(commands);
}

static VKAPI_ATTR VkResult VKAPI_CALL refuse_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *image) {
    (void)device, (void)info, (void)allocator;
    *image = VK_NULL_HANDLE;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

TEST(a_lack_of_memory_is_remembered_too) {
    TEST_INTERCEPT(vkCreateImage, refuse_image);
    wtex_texture *texture;
    EXPECT_ERROR(wtex_texture_create(own_device(), &mebibyte, &texture), WTEX_OUT_OF_MEMORY);
    check_cause(wtex_texture_resize(texture, 1, 1), "VK_ERROR_OUT_OF_DEVICE_MEMORY");
    wtex_texture_release(texture);
}

TEST(a_format_is_found_from_its_vulkan_format) {
    for (int i = 1; i <= WTEX_FORMAT_LAST; i++) {
        VkFormat real = wtex_device_vk_format(test_device(), (wtex_format)i);
        bool varies = i == WTEX_FORMAT_STENCIL8 || i == WTEX_FORMAT_DEPTH24_PLUS ||
                      i == WTEX_FORMAT_DEPTH24_PLUS_STENCIL8;
        if (real && !varies)
            CHECK_EQ(wtex_format_from_vk(real), i);
    }
    CHECK_EQ(wtex_format_from_vk(VK_FORMAT_S8_UINT), WTEX_FORMAT_STENCIL8);
    CHECK_EQ(wtex_format_from_vk(VK_FORMAT_X8_D24_UNORM_PACK32), WTEX_FORMAT_DEPTH24_PLUS);
    CHECK_EQ(wtex_format_from_vk(VK_FORMAT_D24_UNORM_S8_UINT), WTEX_FORMAT_DEPTH24_PLUS_STENCIL8);
    CHECK_EQ(wtex_format_from_vk(VK_FORMAT_R8G8B8_UNORM), WTEX_FORMAT_UNDEFINED);
    CHECK_EQ(wtex_format_from_vk(VK_FORMAT_UNDEFINED), WTEX_FORMAT_UNDEFINED);
}
