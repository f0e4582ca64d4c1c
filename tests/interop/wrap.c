// Wrapping the application's images.
#include "expect.h"

#include <string.h>

static const VkImageLayout found_in[] = {
    VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};

TEST_LOOP(contents_and_layout_are_kept, COUNT_OF(found_in)) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    wtex_vulkan_image image = painted_image(
        a, &desc, (wtex_vulkan_image){.usage = VK_COPIES | VK_DRAWN, .layout = found_in[_i]}, 20);
    wtex_texture *texture = app_wrap(a, &desc, &image);
    CHECK_EQ(wtex_texture_vk_layout(texture), found_in[_i]);
    CHECK(image_of(texture) == image.image);

    uint8_t *want = pattern(20);
    test_rng_fill(test_random(), want, 4);
    EXPECT_OK(wtex_write_texture(a->device, CORNER(texture), want, 4, NULL, (wtex_extent){1, 1}));
    CHECK_BYTES(read_small(a, CORNER(texture)), want, BYTES);
    paint_frame(a, texture, 21, UNANNOUNCED);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(21), BYTES);
}

// The application goes on with its own handle, and tells wtex nothing more.
TEST(a_new_resting_layout_is_reached_by_the_wrap) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    const VkImageLayout resting = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    wtex_vulkan_image image = {.usage = VK_COPIES | VK_DRAWN,
                               .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                               .resting_layout = resting};
    image = painted_image(a, &desc, image, 22);
    CHECK_EQ(wtex_texture_vk_layout(app_wrap(a, &desc, &image)), resting);
    VkCommandBuffer commands = app_begin(a);
    const void *found = download(a, commands, image.image, resting, 0, 0, WHOLE_2D);
    app_run(a, commands, UNANNOUNCED);
    CHECK_BYTES(found, pattern(22), BYTES);
}

// Without transfer usage, only a render pass can zero it.
TEST_LOOP(a_discarded_image_is_zeroed_once, 2) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.usage = DRAWN;
    wtex_vulkan_image image = {.usage = _i ? VK_DRAWN : VK_DRAWN | VK_COPIES, .discard = true};
    image = painted_image(a, &desc, image, 23);
    wtex_texture *texture = app_wrap(a, &desc, &image);
    CHECK_EQ(wtex_texture_vk_layout(texture), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);

    surface own = surface_of_image(a, &desc, &image, wtex_texture_vk_layout(texture));
    VkCommandBuffer commands = app_begin(a);
    texels found = probe(a, commands, &own, PROBE_2D);
    paint(a, commands, &own, 24);
    app_run(a, commands, UNANNOUNCED);
    CHECK_TEXELS(found, zeros);
    CHECK_TEXELS(probe_now(a, texture, NULL, PROBE_2D), pattern(24));
}

TEST(wtex_never_frees_the_image) {
    app *a = app_start(test_device());
    EXPECT_OK(wtex_wait_idle(a->device));
    uint64_t images = wtex_device_stats(a->device).images;
    wtex_texture_desc desc = small_desc();
    wtex_vulkan_image image = {.usage = VK_COPIES | VK_DRAWN, .layout = VK_IMAGE_LAYOUT_GENERAL};
    image = painted_image(a, &desc, image, 25);
    wtex_texture *texture = NULL;
    EXPECT_OK(wtex_texture_wrap(a->device, &desc, &image, &texture));
    surface_of(texture, NULL);

    EXPECT_RULE(wtex_texture_resize(texture, 3, 3), WTEX_RULE_RESIZE_WRAPPED);
    wtex_texture_destroy(texture);
    write_small(a, CORNER(texture), pattern(26)); // still batched when the handle goes
    wtex_texture_release(texture);
    uint64_t ticket = 0;
    EXPECT_OK(wtex_flush(a->device, &ticket));
    EXPECT_OK(wtex_wait(a->device, ticket, WTEX_FOREVER));
    CHECK_EQ(wtex_device_stats(a->device).images, images);

    VkCommandBuffer commands = app_begin(a);
    const void *found = download(a, commands, image.image, image.layout, 0, 0, WHOLE_2D);
    app_run(a, commands, UNANNOUNCED);
    CHECK_BYTES(found, pattern(26), BYTES);
}

static const wtex_format canvas_formats[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_BGRA8_UNORM,
                                             WTEX_FORMAT_RGBA16_FLOAT};

// The image cannot be copied from, and is painted over before the queue has run anything.
TEST_LOOP(a_wrapped_canvas_is_a_snapshot, COUNT_OF(canvas_formats)) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = {.size = WHOLE, .format = canvas_formats[_i], .usage = DRAWN};
    wtex_vulkan_image image = {.usage = VK_DRAWN,
                               .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    wtex_texture *destination = small_texture(a);
    test_queue_pause(a->device);
    image = painted_image(a, &desc, image, 27);
    wtex_canvas canvas = {.texture = app_wrap(a, &desc, &image)};
    EXPECT_OK(wtex_copy_external_image_to_texture(
        a->device, &(wtex_external_source){.canvas = &canvas, .flip_y = true},
        &(wtex_external_dest){.texture = destination}, WHOLE));
    paint_frame(a, canvas.texture, 99, AFTER_FLUSH);
    test_queue_resume();

    const uint8_t *found = read_small(a, CORNER(destination));
    const uint8_t *want = pattern(27);
    const size_t row = BYTES / HEIGHT;
    for (size_t y = 0; y < HEIGHT; y++)
        CHECK_BYTES(found + y * row, want + (HEIGHT - 1 - y) * row, row);
}

// Such an image has none of the usage that wtex adds to its own.
TEST(conversions_and_mipmaps_reach_a_plain_image) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.usage = DRAWN | WTEX_USAGE_COPY_DST;
    desc.mip_level_count = 4;
    wtex_vulkan_image image = {.usage = VK_DRAWN | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                               .discard = true};
    app_image(a, &desc, &image);
    wtex_texture *texture = app_wrap(a, &desc, &image);
    wtex_pixels grey = {.data = memset(test_alloc(BYTES), 51, BYTES),
                        .size = BYTES,
                        .width = WIDTH,
                        .height = HEIGHT,
                        .channels = WTEX_CHANNELS_GREY};
    EXPECT_OK(
        wtex_copy_external_image_to_texture(a->device, &(wtex_external_source){.pixels = &grey},
                                            &(wtex_external_dest){.texture = texture}, WHOLE));
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_generate_mipmaps(r.encoder, texture));
    record_submit(a, &r);
    texels top = probe_now(a, texture, &(wtex_view_desc){.base_mip_level = 3}, PROBE_2D);
    CHECK_TEXELS(top, ((uint8_t[]){51, 51, 51, 255}));
}

static void expect_refusal(app *a, const wtex_texture_desc *desc, wtex_vulkan_image image,
                           wtex_rule rule) {
    wtex_texture *texture = NULL;
    wtex_status status = wtex_texture_wrap(a->device, desc, &image, &texture);
    wtex_texture_release(texture);
    const wtex_error *error = EXPECT_RULE(status, rule);
    CHECK_MSG(rule == WTEX_RULE_NULL_ARGUMENT || strstr(error->message, "\"small\""), "%s",
              error->message);
}

TEST(each_misuse_is_named) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    wtex_vulkan_image good = {.usage = VK_COPIES | VK_DRAWN, .layout = VK_IMAGE_LAYOUT_GENERAL};
    expect_refusal(a, &desc, good, WTEX_RULE_NULL_ARGUMENT);
    good = painted_image(a, &desc, good, 28);

    wtex_vulkan_image bad = good;
    bad.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    expect_refusal(a, &desc, bad, WTEX_RULE_WRAP_LAYOUT);
    bad.layout = (VkImageLayout)12345;
    expect_refusal(a, &desc, bad, WTEX_RULE_LAYOUT_UNKNOWN);
    bad = good;
    bad.resting_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    expect_refusal(a, &desc, bad, WTEX_RULE_LAYOUT_USAGE);
    bad = good;
    bad.usage = VK_DRAWN | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    expect_refusal(a, &desc, bad, WTEX_RULE_WRAP_USAGE);
    bad = good;
    bad.format = VK_FORMAT_B8G8R8A8_UNORM;
    expect_refusal(a, &desc, bad, WTEX_RULE_WRAP_FORMAT);

    wtex_texture_desc other = desc;
    other.view_format_count = 1;
    other.view_formats = &(wtex_format){WTEX_FORMAT_RGBA8_UNORM_SRGB};
    expect_refusal(a, &other, good, WTEX_RULE_WRAP_FLAGS);
    other = desc;
    other.usage = WTEX_USAGE_TEXTURE_BINDING;
    bad = (wtex_vulkan_image){good.image, .usage = VK_IMAGE_USAGE_SAMPLED_BIT, .discard = true};
    expect_refusal(a, &other, bad, WTEX_RULE_WRAP_DISCARD);

    CHECK_BYTES(read_small(a, CORNER(app_wrap(a, &desc, &good))), pattern(28), BYTES);
}
