// wtex_vulkan_options: more usage and flags, buffer addresses, and sharing between queue families.
#include "expect.h"
#include "host.h"

#include <string.h>

// What wtex last asked for. The driver may have one family, so it is asked for no sharing.
static struct {
    VkFlags usage, flags, view_usage;
    VkSharingMode mode;
    uint32_t families; // as bits
} asked;

static void note(VkFlags usage, VkFlags flags, VkSharingMode *mode, uint32_t count,
                 const uint32_t *families) {
    asked.usage = usage;
    asked.flags = flags;
    asked.mode = *mode;
    asked.families = 0;
    for (uint32_t i = 0; i < count; i++)
        asked.families ^= 1U << families[i]; // so that a repeat shows
    *mode = VK_SHARING_MODE_EXCLUSIVE;
}

static VKAPI_ATTR VkResult VKAPI_CALL note_image(VkDevice device, const VkImageCreateInfo *given,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkImage *image) {
    VkImageCreateInfo info = *given;
    note(info.usage, info.flags, &info.sharingMode, info.queueFamilyIndexCount,
         info.pQueueFamilyIndices);
    return TEST_NEXT(vkCreateImage)(device, &info, allocator, image);
}

static VKAPI_ATTR VkResult VKAPI_CALL note_buffer(VkDevice device, const VkBufferCreateInfo *given,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkBuffer *buffer) {
    VkBufferCreateInfo info = *given;
    note(info.usage, info.flags, &info.sharingMode, info.queueFamilyIndexCount,
         info.pQueueFamilyIndices);
    return TEST_NEXT(vkCreateBuffer)(device, &info, allocator, buffer);
}

static VKAPI_ATTR VkResult VKAPI_CALL note_view(VkDevice device, const VkImageViewCreateInfo *info,
                                                const VkAllocationCallbacks *allocator,
                                                VkImageView *view) {
    asked.view_usage = ((const VkImageViewUsageCreateInfo *)info->pNext)->usage;
    return TEST_NEXT(vkCreateImageView)(device, info, allocator, view);
}

enum {
    FAMILIES = 16
};

static VKAPI_ATTR void VKAPI_CALL list_more_families(VkPhysicalDevice adapter, uint32_t *count,
                                                     VkQueueFamilyProperties *families) {
    if (!families) {
        *count = FAMILIES;
        return;
    }
    uint32_t real = 0;
    memset(families, 0, *count * sizeof *families);
    TEST_NEXT(vkGetPhysicalDeviceQueueFamilyProperties)(adapter, &real, NULL);
    TEST_NEXT(vkGetPhysicalDeviceQueueFamilyProperties)(adapter, &real, families);
}

static app *watched_app(void) {
    host *h = host_open();
    TEST_INTERCEPT(vkCreateImage, note_image);
    TEST_INTERCEPT(vkCreateBuffer, note_buffer);
    TEST_INTERCEPT(vkCreateImageView, note_view);
    TEST_INTERCEPT(vkGetPhysicalDeviceQueueFamilyProperties, list_more_families);
    return app_start(host_import(h));
}

static wtex_status create_buffer(wtex_device *device, wtex_vulkan_options options,
                                 wtex_buffer **buffer) {
    wtex_buffer_desc desc = {.size = 64, .usage = WTEX_BUFFER_USAGE_COPY_DST, .vulkan = &options};
    wtex_status status = wtex_buffer_create(device, &desc, buffer);
    test_defer(test_release_buffer, *buffer);
    return status;
}

TEST(a_texture_keeps_its_options_through_a_resize) {
    app *a = watched_app();
    uint32_t families[] = {FAMILIES - 1, a->vk.queue_family, FAMILIES - 1};
    const VkFlags usage = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    wtex_vulkan_options options = {usage, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
                                   VK_IMAGE_LAYOUT_GENERAL, COUNT_OF(families), families};
    wtex_texture_desc desc = small_desc();
    desc.size.width = 1;
    desc.vulkan = &options;
    wtex_texture *texture = test_texture(a->device, &desc);
    families[0] = options.usage = 0;
    memset(&asked, 0, sizeof asked);
    EXPECT_OK(wtex_texture_resize(texture, WIDTH, HEIGHT));
    CHECK_EQ(asked.usage & usage, usage);
    CHECK_EQ(asked.flags, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT);
    CHECK_EQ(asked.mode, VK_SHARING_MODE_CONCURRENT);
    CHECK_EQ(asked.families, 1U << (FAMILIES - 1) | 1U << a->vk.queue_family);
    CHECK_EQ(wtex_texture_vk_layout(texture), VK_IMAGE_LAYOUT_GENERAL);

    VkImageView view;
    EXPECT_OK(wtex_texture_vk_view(texture, &view));
    CHECK_EQ(asked.view_usage & usage, usage);
    surface_of(texture, &(wtex_view_desc){.usage = WTEX_USAGE_TEXTURE_BINDING});
    CHECK_EQ(asked.view_usage, VK_IMAGE_USAGE_SAMPLED_BIT);
    write_small(a, CORNER(texture), pattern(3));
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(3), BYTES);

    // The layer would object to this view if the image had listed its views' formats.
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image_of(texture),
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = VK_FORMAT_R8G8B8A8_UINT,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VK(vkCreateImageView(a->vk.device, &info, NULL, &view));
    vkDestroyImageView(a->vk.device, view, NULL);
}

TEST(a_buffer_is_shared_only_if_another_family_is_named) {
    app *a = watched_app();
    const uint32_t families[] = {a->vk.queue_family, FAMILIES - 1, FAMILIES};
    wtex_vulkan_options options = {.usage = VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
                                   .queue_family_count = 1,
                                   .queue_families = families};
    wtex_buffer *buffer;
    EXPECT_OK(create_buffer(a->device, options, &buffer));
    CHECK(asked.usage & VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT);
    CHECK_EQ(asked.mode, VK_SHARING_MODE_EXCLUSIVE);
    options.queue_families++;
    EXPECT_OK(create_buffer(a->device, options, &buffer));
    CHECK_EQ(asked.mode, VK_SHARING_MODE_CONCURRENT);
    CHECK_EQ(asked.families, 1U << (FAMILIES - 1) | 1U << a->vk.queue_family);
    options.queue_families++;
    EXPECT_RULE(create_buffer(a->device, options, &buffer), WTEX_RULE_OPTIONS_QUEUE_FAMILY);
}

// The layer checks that the memory was allocated for addresses.
TEST(a_buffer_has_an_address_where_that_is_enabled) {
    const wtex_vulkan_options options = {.usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    wtex_buffer *buffer;
    EXPECT_RULE(create_buffer(test_device(), options, &buffer), WTEX_RULE_OPTIONS_DEVICE_ADDRESS);

    host *h = host_open();
    VkPhysicalDeviceVulkan12Features has = {.sType = h->features12.sType};
    vkGetPhysicalDeviceFeatures2(
        h->import.handles.physical_device,
        &(VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &has});
    if (!has.bufferDeviceAddress)
        test_skip("the driver lacks bufferDeviceAddress");
    h->features12.bufferDeviceAddress = VK_TRUE;
    app *a = app_start(host_import(h));
    EXPECT_OK(create_buffer(a->device, options, &buffer));
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    EXPECT_OK(wtex_buffer_vk_buffer(buffer, &info.buffer));
    CHECK(vkGetBufferDeviceAddress(a->vk.device, &info) != 0);
}

static const struct {
    wtex_usage usage;
    wtex_vulkan_options options;
} unfit[] = {{COPIES, {.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}},
             {COPIES, {.usage = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT}},
             {COPIES, {.usage = 1U << 31}},
             {COPIES, {.flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT}},
             {COPIES, {.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT}},
             {COPIES, {.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT}},
             {WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TRANSIENT_ATTACHMENT,
              {.usage = VK_IMAGE_USAGE_SAMPLED_BIT}}};

TEST_LOOP(unfit_bits_give_an_invalid_texture, COUNT_OF(unfit)) {
    wtex_texture_desc desc = small_desc();
    desc.usage = unfit[_i].usage;
    desc.vulkan = &unfit[_i].options;
    wtex_texture *texture = NULL;
    wtex_status status = wtex_texture_create(test_device(), &desc, &texture);
    test_defer(release_texture, texture);
    EXPECT_RULE(status, WTEX_RULE_OPTIONS_BITS);
    VkImage image;
    EXPECT_RULE(wtex_texture_vk_image(texture, &image), WTEX_RULE_OBJECT_INVALID);
}

TEST(an_image_that_the_driver_lacks_is_explained) {
    test_require_format(test_device(), WTEX_FORMAT_BC1_RGBA_UNORM);
    wtex_texture *texture = NULL;
    wtex_status status = wtex_texture_create(
        test_device(),
        &(wtex_texture_desc){.size = {8, 8},
                             .format = WTEX_FORMAT_BC1_RGBA_UNORM,
                             .usage = COPIES,
                             .vulkan = &(wtex_vulkan_options){VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}},
        &texture);
    test_defer(release_texture, texture);
    CHECK(strstr(EXPECT_ERROR(status, WTEX_INTERNAL_ERROR)->message, "vulkan.usage 0x10"));
}
