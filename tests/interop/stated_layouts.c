// Layouts that are stated for a frame's encoder, and images that have no resting layout.
#include "expect.h"

#include <string.h>

static const VkImageLayout attachment = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
static const VkImageLayout readable = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

// They may be stated before the commands or after them.
TEST_LOOP(a_copy_starts_and_ends_in_them, 2) {
    app *a = app_start(test_device());
    wtex_texture *source = small_texture(a);
    wtex_texture *copy = small_texture(a);
    surface target = surface_of(source, NULL);
    const VkImageLayout resting = target.layout;
    recording r = record_begin(a, true);
    transition(r.commands, image_of(source), resting, attachment);
    target.layout = attachment;
    paint(a, r.commands, &target, 1);

    for (int step = 0; step < 2; step++) {
        if (step == _i) {
            EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(source), CORNER(copy), WHOLE));
        } else {
            EXPECT_OK(wtex_encoder_set_layouts(r.encoder, source, attachment, resting));
            EXPECT_OK(wtex_encoder_set_layouts(r.encoder, copy, resting, readable));
        }
    }
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    const void *found = download(a, r.commands, image_of(copy), readable, 0, 0, WHOLE_2D);
    transition(r.commands, image_of(copy), readable, resting);
    app_run(a, r.commands, THROUGH_WTEX);
    frame_end(r.frame);

    CHECK_BYTES(found, pattern(1), BYTES);
    CHECK_BYTES(read_small(a, CORNER(source)), pattern(1), BYTES);
    CHECK_BYTES(read_small(a, CORNER(copy)), pattern(1), BYTES);
}

TEST(undefined_zeroes_only_the_layers_that_are_used) {
    app *a = app_start(test_device());
    wtex_texture *source = small_texture(a);
    wtex_texture_desc desc = small_desc();
    desc.size.depth_or_array_layers = 3;
    wtex_texture *array = test_texture(a->device, &desc);
    write_small(a, CORNER(source), pattern(9));
    wtex_texture_copy layers[] = {{array}, {array, .origin.z = 1}, {array, .origin.z = 2}};
    for (uint32_t i = 0; i < 3; i++)
        write_small(a, &layers[i], pattern(i));

    recording r = record_begin(a, true);
    EXPECT_OK(wtex_encoder_set_layouts(r.encoder, array, VK_IMAGE_LAYOUT_UNDEFINED,
                                       wtex_texture_vk_layout(array)));
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(source), &layers[1],
                                           (wtex_extent){WIDTH, 1}));
    record_submit(a, &r);

    CHECK_BYTES(read_small(a, &layers[0]), pattern(0), BYTES);
    CHECK_BYTES(read_small(a, &layers[1]), memcpy(test_alloc(BYTES), pattern(9), BYTES / HEIGHT),
                BYTES);
    CHECK_BYTES(read_small(a, &layers[2]), pattern(2), BYTES);
}

static const struct {
    VkImageLayout before, after;
    wtex_rule rule;
} refused[] = {{VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_UNDEFINED, WTEX_RULE_LAYOUT_UNKNOWN},
               {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PREINITIALIZED, WTEX_RULE_LAYOUT_UNKNOWN},
               {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, WTEX_RULE_LAYOUT_UNKNOWN},
               {(VkImageLayout)12345, VK_IMAGE_LAYOUT_GENERAL, WTEX_RULE_LAYOUT_UNKNOWN},
               {VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL,
                WTEX_RULE_LAYOUT_USAGE}};

TEST_LOOP(an_unfit_layout_is_refused, COUNT_OF(refused)) {
    app *a = app_start(test_device());
    recording r = record_begin(a, true);
    CHECK_EQ(wtex_encoder_set_layouts(r.encoder, small_texture(a), refused[_i].before,
                                      refused[_i].after),
             WTEX_VALIDATION_ERROR);
    EXPECT_RULE(wtex_encoder_finish(r.encoder, NULL), refused[_i].rule);
}

// An image that is wrapped as a swapchain's would be. The cube example presents real ones.
static wtex_texture *wrap_as_swapchain(app *a, VkImageUsageFlags usage, wtex_usage wtex_flags) {
    wtex_texture_desc desc = small_desc();
    desc.usage = wtex_flags;
    wtex_vulkan_image image = {.usage = usage, .swapchain = true};
    image = painted_image(a, &desc, image, 77);
    app_run(a, app_begin(a), UNANNOUNCED);

    // It is not acquired yet, so nothing may touch it.
    uint64_t barriers = wtex_device_stats(a->device).barriers;
    wtex_texture *texture = app_wrap(a, &desc, &image);
    CHECK(image_of(texture) == image.image);
    CHECK_EQ(wtex_texture_vk_layout(texture), VK_IMAGE_LAYOUT_UNDEFINED);
    CHECK_EQ(wtex_device_stats(a->device).barriers, barriers);
    return texture;
}

TEST(a_swapchain_image_is_copied_to_drawn_on_and_read) {
    app *a = app_start(test_device());
    wtex_texture *screen = wrap_as_swapchain(a, VK_COPIES | VK_DRAWN, COPIES | DRAWN);
    wtex_texture *picture = small_texture(a);
    surface target = surface_of(screen, NULL);
    target.layout = attachment;

    for (uint32_t i = 0; i < 2; i++) {
        write_small(a, CORNER(picture), pattern(20 + i));
        recording r = record_begin(a, true);
        EXPECT_OK(
            wtex_encoder_set_layouts(r.encoder, screen, VK_IMAGE_LAYOUT_UNDEFINED, attachment));
        EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(picture), CORNER(screen), WHOLE));
        wtex_readback *copied = record_read(r.encoder, CORNER(screen), WHOLE, WTEX_READ_BYTES);
        EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));

        paint(a, r.commands, &target, 30 + i);
        r.encoder = frame_encoder(r.frame, r.commands);
        EXPECT_OK(wtex_encoder_set_layouts(r.encoder, screen, attachment, VK_IMAGE_LAYOUT_GENERAL));
        wtex_readback *drawn = record_read(r.encoder, CORNER(screen), WHOLE, WTEX_READ_BYTES);
        record_submit(a, &r);
        CHECK_BYTES(collect(copied), pattern(20 + i), BYTES);
        CHECK_BYTES(collect(drawn), pattern(30 + i), BYTES);
    }
}

// A swapchain promises only attachment usage, which rules out Vulkan's clear and resolve commands.
TEST_LOOP(a_swapchain_image_needs_no_transfer_usage, 2) {
    app *a = app_start(test_device());
    wtex_attachment screen = {.texture = wrap_as_swapchain(a, VK_DRAWN, DRAWN)};
    wtex_texture_desc desc = small_desc();
    desc.sample_count = 4;
    wtex_attachment samples = {.texture = test_texture(a->device, &desc)};
    surface source = surface_of(screen.texture, NULL);
    source.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

    recording r = record_begin(a, true);
    EXPECT_OK(wtex_encoder_set_layouts(r.encoder, screen.texture, VK_IMAGE_LAYOUT_UNDEFINED,
                                       source.layout));
    EXPECT_OK(wtex_clear_attachment(r.encoder, _i ? &samples : &screen,
                                    &(wtex_clear_value){{0.2, 0.4, 0.6, 0.8}}));
    if (_i)
        EXPECT_OK(wtex_resolve_attachment(r.encoder, &samples, &screen));
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    texels found = probe(a, r.commands, &source, PROBE_2D);
    app_run(a, r.commands, THROUGH_WTEX);
    for (uint32_t c = 0; c < 4; c++)
        CHECK_CHANNEL(found, c, 0.2 * (c + 1), 0.001);
}

TEST(a_swapchain_image_works_nowhere_else) {
    app *a = app_start(test_device());
    wtex_texture *screen = wrap_as_swapchain(a, VK_COPIES | VK_DRAWN, COPIES | DRAWN);
    wtex_texture *other = small_texture(a);
    const wtex_rule outside = WTEX_RULE_SWAPCHAIN_OUTSIDE_FRAME;
    uint8_t bytes[BYTES] = {0};
    EXPECT_RULE(wtex_texture_read(screen, bytes, BYTES), outside);
    EXPECT_RULE(wtex_write_texture(a->device, CORNER(screen), bytes, 4, NULL, (wtex_extent){1, 1}),
                outside);
    EXPECT_RULE(wtex_copy_external_image_to_texture(
                    a->device, &(wtex_external_source){.canvas = &(wtex_canvas){screen}},
                    &(wtex_external_dest){other}, WHOLE),
                outside);
    wtex_encoder *encoder = test_encoder(a->device);
    EXPECT_RULE_AT_FINISH(
        encoder, wtex_copy_texture_to_texture(encoder, CORNER(other), CORNER(screen), WHOLE),
        outside);

    recording r = record_begin(a, true);
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(other), CORNER(screen), WHOLE));
    EXPECT_RULE(wtex_encoder_finish(r.encoder, NULL), WTEX_RULE_SWAPCHAIN_LAYOUTS);
}
