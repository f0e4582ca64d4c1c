// The formats that swapchains have and WebGPU lacks.
#include "expect.h"

#include <string.h>

static const struct {
    VkFormat real;
    wtex_format format;
    uint32_t yellow; // as the texel's word
} screens[] = {{VK_FORMAT_A2R10G10B10_UNORM_PACK32, WTEX_FORMAT_RGB10A2_UNORM, 0xFFFFFC00},
               {VK_FORMAT_A2B10G10R10_UNORM_PACK32, WTEX_FORMAT_RGB10A2_UNORM, 0xC00FFFFF},
               {VK_FORMAT_A8B8G8R8_UNORM_PACK32, WTEX_FORMAT_RGBA8_UNORM, 0xFF00FFFF},
               {VK_FORMAT_A8B8G8R8_SRGB_PACK32, WTEX_FORMAT_RGBA8_UNORM_SRGB, 0xFF00FFFF}};

static const wtex_clear_value yellow = {{1, 1, 0, 1}};

static wtex_texture *wrap_screen(app *a, VkFormat real, VkImageUsageFlags usage) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(a->vk.physical_device, real, &properties);
    if (!(properties.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
        test_skip("the driver cannot draw to VkFormat %d", (int)real);
    wtex_texture_desc desc = small_desc();
    desc.format = wtex_format_from_vk(real);
    desc.usage = DRAWN | WTEX_USAGE_COPY_SRC |
                 (usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT ? WTEX_USAGE_COPY_DST : 0);
    wtex_vulkan_image image = {.format = real,
                               .usage = usage | VK_DRAWN | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                               .discard = true,
                               .resting_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    app_image(a, &desc, &image);
    return app_wrap(a, &desc, &image);
}

static void check_words(app *a, wtex_texture *screen, uint32_t want) {
    VkCommandBuffer commands = app_begin(a);
    const uint32_t *found =
        download(a, commands, image_of(screen), wtex_texture_vk_layout(screen), 0, 0, WHOLE_2D);
    app_run(a, commands, THROUGH_WTEX);
    for (size_t i = 0; i < BYTES / 4; i++)
        CHECK_EQ(found[i], want);
}

// With and without transfer usage, so that every way of a blit is taken.
TEST_LOOP(each_channel_reaches_its_place, 2 * COUNT_OF(screens)) {
    app *a = app_start(test_device());
    CHECK_EQ(wtex_format_from_vk(screens[_i / 2].real), screens[_i / 2].format);
    wtex_texture *screen = wrap_screen(a, screens[_i / 2].real, _i % 2 ? VK_COPIES : 0);
    wtex_texture *scene = small_texture(a);
    CHECK_EQ(wtex_texture_vk_format(screen), screens[_i / 2].real);
    for (int by_blit = 0; by_blit < 2; by_blit++) {
        recording r = record_begin(a, true);
        EXPECT_OK(wtex_encoder_allow_bindings(r.encoder));
        EXPECT_OK(wtex_discard_attachment(r.encoder, &(wtex_attachment){screen}));
        EXPECT_OK(wtex_clear_attachment(r.encoder, &(wtex_attachment){by_blit ? scene : screen},
                                        &yellow));
        if (by_blit)
            EXPECT_OK(wtex_blit_texture(r.encoder, &(wtex_blit_region){scene},
                                        &(wtex_blit_region){screen}));
        record_submit(a, &r);
        check_words(a, screen, screens[_i / 2].yellow);
    }

    wtex_texture *screenshot = small_texture(a);
    recording r = record_begin(a, false);
    EXPECT_OK(
        wtex_blit_texture(r.encoder, &(wtex_blit_region){screen}, &(wtex_blit_region){screenshot}));
    record_submit(a, &r);
    CHECK_BYTES(read_small(a, CORNER(screenshot)), ((uint8_t[]){255, 255, 0, 255}), 4);
}

TEST(swapped_channels_never_pass_for_the_formats_bytes) {
    app *a = app_start(test_device());
    wtex_texture *screen = wrap_screen(a, VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_COPIES);
    uint8_t texel[4] = {0};
    const wtex_extent one = {1, 1};
    EXPECT_RULE(wtex_write_texture(a->device, CORNER(screen), texel, 4, NULL, one),
                WTEX_RULE_WRAP_CHANNELS);
    EXPECT_RULE(wtex_read_texture(a->device, CORNER(screen), one, WTEX_READ_BYTES, texel, 4),
                WTEX_RULE_WRAP_CHANNELS);
    wtex_texture_desc desc = wtex_texture_describe(screen);
    wtex_encoder *encoder = test_encoder(a->device);
    EXPECT_RULE_AT_FINISH(encoder,
                          wtex_copy_texture_to_texture(
                              encoder, CORNER(test_texture(a->device, &desc)), CORNER(screen), one),
                          WTEX_RULE_WRAP_CHANNELS);
}
