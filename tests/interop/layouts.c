// Resting layouts. The validation layer checks each layout that the application then relies on.
#include "expect.h"

static const struct {
    wtex_format format;
    wtex_usage usage;
    VkImageLayout layout;
} defaults[] = {
    {WTEX_FORMAT_RGBA8_UNORM, COPIES, VK_IMAGE_LAYOUT_GENERAL},
    {WTEX_FORMAT_RGBA8_UNORM, DRAWN | WTEX_USAGE_STORAGE_BINDING, VK_IMAGE_LAYOUT_GENERAL},
    {WTEX_FORMAT_RGBA8_UNORM, DRAWN | COPIES, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
    {WTEX_FORMAT_DEPTH32_FLOAT, DRAWN, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
    {WTEX_FORMAT_RGBA8_UNORM, WTEX_USAGE_RENDER_ATTACHMENT | COPIES,
     VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
    {WTEX_FORMAT_DEPTH24_PLUS_STENCIL8, WTEX_USAGE_RENDER_ATTACHMENT,
     VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
    {WTEX_FORMAT_STENCIL8, WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TRANSIENT_ATTACHMENT,
     VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
    {WTEX_FORMAT_BGRA8_UNORM, WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TRANSIENT_ATTACHMENT,
     VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};

TEST_LOOP(the_default_follows_the_usage, COUNT_OF(defaults)) {
    app *a = app_start(test_device());
    wtex_texture *texture = test_texture(
        a->device, &(wtex_texture_desc){
                       .size = WHOLE, .format = defaults[_i].format, .usage = defaults[_i].usage});
    for (uint32_t round = 0; round < 2; round++) {
        EXPECT_OK(wtex_wait_idle(a->device));
        uint64_t submits = wtex_device_stats(a->device).submits;
        CHECK_EQ(wtex_texture_vk_layout(texture), defaults[_i].layout);
        CHECK_EQ(wtex_texture_vk_format(texture),
                 wtex_device_vk_format(a->device, defaults[_i].format));
        CHECK_EQ(wtex_device_stats(a->device).submits, submits); // asking exposes nothing
        if (defaults[_i].usage & WTEX_USAGE_RENDER_ATTACHMENT)
            app_wait(a, paint_frame(a, texture, 1, UNANNOUNCED));
        EXPECT_OK(wtex_texture_resize(texture, 5, 9));
    }
}

static const VkImageLayout chosen[] = {
    VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
    VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};

// Takes all of the texture out of its resting layout, as the application would, and looks at mip 0.
static void check_at_rest(app *a, wtex_texture *texture, uint32_t layer, const uint8_t *want) {
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkImage image = image_of(texture);
    VkCommandBuffer commands = app_begin(a);
    transition(commands, image, wtex_texture_vk_layout(texture), source);
    const void *found = download(a, commands, image, source, 0, layer, WHOLE_2D);
    transition(commands, image, source, wtex_texture_vk_layout(texture));
    app_run(a, commands, AFTER_FLUSH);
    CHECK_BYTES(found, want, BYTES);
}

TEST_LOOP(every_command_returns_to_the_chosen_layout, COUNT_OF(chosen)) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.size.depth_or_array_layers = 3;
    desc.mip_level_count = 3;
    wtex_texture *texture = NULL;
    EXPECT_OK(wtex_texture_create_with_layout(a->device, &desc, chosen[_i], &texture));
    test_defer(release_texture, texture);
    CHECK_EQ(wtex_texture_vk_layout(texture), chosen[_i]);
    wtex_texture_copy second = {.texture = texture, .origin.z = 1};

    write_small(a, CORNER(texture), pattern(1)); // before exposure, so perhaps by a host copy
    check_at_rest(a, texture, 0, pattern(1));
    check_at_rest(a, texture, 2, zeros);

    wtex_view *first = test_view(
        texture, &(wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_2D, .mip_level_count = 1});
    for (int in_frame = 0; in_frame < 2; in_frame++) {
        write_small(a, CORNER(texture), pattern(2 + (uint32_t)in_frame));
        recording r = record_begin(a, in_frame);
        EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(texture), &second, WHOLE));
        EXPECT_OK(wtex_clear_attachment(r.encoder, &(wtex_attachment){.view = first}, NULL));
        if (!in_frame)
            EXPECT_OK(wtex_generate_mipmaps(r.encoder, texture));
        record_submit(a, &r);
        check_at_rest(a, texture, 0, zeros);
        CHECK_BYTES(read_small(a, &second), pattern(2 + (uint32_t)in_frame), BYTES);
    }

    wtex_canvas canvas = {.texture = texture, .layer = 1};
    EXPECT_OK(wtex_copy_external_image_to_texture(
        a->device, &(wtex_external_source){.canvas = &canvas},
        &(wtex_external_dest){.texture = texture, .origin.z = 2}, WHOLE));
    check_at_rest(a, texture, 2, pattern(3));
}

static const struct {
    wtex_format format;
    wtex_usage usage;
    VkImageLayout layout;
    wtex_rule rule;
} refused[] = {
    {WTEX_FORMAT_R8_UNORM, COPIES, VK_IMAGE_LAYOUT_PREINITIALIZED, WTEX_RULE_LAYOUT_UNKNOWN},
    {WTEX_FORMAT_R8_UNORM, COPIES, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, WTEX_RULE_LAYOUT_UNKNOWN},
    {WTEX_FORMAT_R8_UNORM, COPIES, (VkImageLayout)12345, WTEX_RULE_LAYOUT_UNKNOWN},
    {WTEX_FORMAT_R8_UNORM, COPIES, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
     WTEX_RULE_LAYOUT_USAGE},
    {WTEX_FORMAT_R8_UNORM, DRAWN, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, WTEX_RULE_LAYOUT_USAGE},
    {WTEX_FORMAT_R8_UNORM, DRAWN, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
     WTEX_RULE_LAYOUT_USAGE},
    {WTEX_FORMAT_DEPTH16_UNORM, DRAWN, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
     WTEX_RULE_LAYOUT_USAGE}};

TEST_LOOP(an_unfit_layout_is_refused, COUNT_OF(refused)) {
    wtex_texture_desc desc = {
        .size = WHOLE, .format = refused[_i].format, .usage = refused[_i].usage};
    wtex_texture *texture = NULL;
    wtex_status status =
        wtex_texture_create_with_layout(test_device(), &desc, refused[_i].layout, &texture);
    test_defer(release_texture, texture);
    EXPECT_RULE(status, refused[_i].rule);
    CHECK_EQ(wtex_texture_vk_layout(texture), VK_IMAGE_LAYOUT_UNDEFINED);
    VkImage image;
    EXPECT_RULE(wtex_texture_vk_image(texture, &image), WTEX_RULE_OBJECT_INVALID);
    CHECK(!image);
}
