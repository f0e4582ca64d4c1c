// Mipmaps, blits and canvas copies between the application's passes.
#include "expect.h"

static const VkImageLayout attachment = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
static const VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

// The mean of one channel of all that painting gives.
static double painted_mean(uint32_t seed, wtex_extent size, uint32_t channel) {
    double sum = 0;
    for (uint32_t i = 0; i < size.width * size.height; i++)
        sum += paint_code(seed, i % size.width, i / size.width, 0, channel);
    return sum / 255 / size.width / size.height;
}

// The sides of the first are powers of two, so it needs no shader.
TEST_LOOP(a_pass_samples_the_mips_of_an_earlier_one, 4) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.size = _i % 2 ? WHOLE : (wtex_extent){8, 4};
    desc.mip_level_count = 4;
    desc.vulkan = &(wtex_vulkan_options){_i >= 2 ? VK_IMAGE_USAGE_STORAGE_BIT : 0};
    wtex_texture *scene = test_texture(a->device, &desc);
    surface top = surface_of(scene, &(wtex_view_desc){.mip_level_count = 1});
    surface last = surface_of(scene, &(wtex_view_desc){.base_mip_level = 3});
    open_frame *frame = frame_begin(a);
    VkCommandBuffer commands = app_begin(a);
    texels found[2];
    for (uint32_t i = 0; i < 2; i++) {
        paint(a, commands, &top, 40 + i * 50);
        wtex_encoder *encoder = frame_encoder(frame, commands);
        if (_i % 2)
            EXPECT_OK(wtex_encoder_allow_bindings(encoder));
        EXPECT_OK(wtex_generate_mipmaps(encoder, scene));
        EXPECT_OK(wtex_encoder_finish(encoder, NULL));
        found[i] = probe(a, commands, &last, PROBE_2D);
    }
    app_run(a, commands, THROUGH_WTEX);
    for (uint32_t i = 0; i < 8; i++)
        CHECK_CHANNEL(found[i / 4], i % 4, painted_mean(40 + i / 4 * 50, desc.size, i % 4),
                      3.0 / 255);
}

TEST(without_leave_the_applications_bindings_stay) {
    app *a = app_start(test_device());
    wtex_texture *target = small_texture(a);
    wtex_texture *copy = small_texture(a);
    wtex_texture_desc desc = small_desc();
    desc.size = (wtex_extent){4, 4};
    desc.mip_level_count = 3;
    wtex_texture *chain = test_texture(a->device, &desc);
    write_small(a, CORNER(target), pattern(3));
    surface drawn = surface_of(target, NULL), probed = surface_of(copy, NULL);
    recording r = record_begin(a, true);
    painter bound = paint_bind(a, r.commands, &drawn, 4);
    EXPECT_OK(wtex_generate_mipmaps(r.encoder, chain));
    EXPECT_OK(wtex_blit_texture(r.encoder, &(wtex_blit_region){target}, &(wtex_blit_region){copy}));
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    paint_draw(&bound, r.commands);
    texels found = probe(a, r.commands, &probed, PROBE_2D);
    app_run(a, r.commands, THROUGH_WTEX);
    CHECK_TEXELS(found, pattern(3));
    CHECK_BYTES(read_small(a, CORNER(target)), pattern(4), BYTES);
}

TEST_LOOP(without_leave_a_shader_is_refused, 3) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.mip_level_count = 2;
    desc.size = _i ? (wtex_extent){4, 4} : WHOLE;
    wtex_texture *texture = test_texture(a->device, &desc);
    recording r = record_begin(a, true);
    wtex_status status =
        _i < 2
            ? wtex_generate_mipmaps_with_options(r.encoder, texture,
                                                 &(wtex_mipmap_options){.weight_by_alpha = _i})
            : wtex_copy_canvas_to_texture(
                  r.encoder, &(wtex_external_source){.canvas = &(wtex_canvas){texture}},
                  &(wtex_external_dest){small_texture(a), .premultiplied_alpha = true}, desc.size);
    CHECK_EQ(status, WTEX_VALIDATION_ERROR);
    EXPECT_RULE(wtex_encoder_finish(r.encoder, NULL), WTEX_RULE_FRAME_MIPMAPS);
}

// An opaque canvas needs a shader, to set its alpha.
TEST_LOOP(a_canvas_is_copied_as_it_is_at_that_point_of_the_frame, 2) {
    app *a = app_start(test_device());
    const wtex_canvas canvas = {small_texture(a),
                                .alpha = _i ? WTEX_ALPHA_OPAQUE : WTEX_ALPHA_STRAIGHT};
    wtex_texture *copy = small_texture(a);
    surface drawn = surface_of(canvas.texture, NULL);
    recording r = record_begin(a, true);
    paint(a, r.commands, &drawn, 5);
    if (_i)
        EXPECT_OK(wtex_encoder_allow_bindings(r.encoder));
    EXPECT_OK(wtex_copy_canvas_to_texture(
        r.encoder, &(wtex_external_source){.canvas = &canvas, .flip_y = true},
        &(wtex_external_dest){copy}, WHOLE));
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    paint(a, r.commands, &drawn, 6);
    app_run(a, r.commands, THROUGH_WTEX);
    uint8_t *got = read_small(a, CORNER(copy)), *want = pattern(5);
    for (size_t i = 3; _i && i < BYTES; i += 4)
        want[i] = 255;
    for (size_t y = 0, row = BYTES / HEIGHT; y < HEIGHT; y++)
        CHECK_BYTES(got + y * row, want + (HEIGHT - 1 - y) * row, row);
}

// The application has the other layer as an attachment meanwhile, which the layer would notice.
TEST(mips_and_layers_out_of_range_may_be_in_any_layout) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.size.depth_or_array_layers = 2;
    desc.mip_level_count = 4;
    wtex_texture *texture = test_texture(a->device, &desc);
    wtex_view_desc view = {
        .dimension = WTEX_VIEW_DIMENSION_2D, .mip_level_count = 1, .base_array_layer = 1};
    surface drawn = surface_of(texture, &view);
    view.base_mip_level = 3;
    surface last = surface_of(texture, &view);
    drawn.layout = attachment;
    recording r = record_begin(a, true);
    transition(r.commands, image_of(texture), sampled, attachment);
    paint(a, r.commands, &drawn, 7);
    EXPECT_OK(wtex_encoder_allow_bindings(r.encoder));
    EXPECT_OK(wtex_encoder_set_layouts(r.encoder, texture, attachment, sampled));
    EXPECT_OK(wtex_generate_mipmaps_with_options(r.encoder, texture,
                                                 &(wtex_mipmap_options){.base_array_layer = 1}));
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    texels found = probe(a, r.commands, &last, PROBE_2D);
    view = (wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_2D, .mip_level_count = 1};
    drawn.view = surface_of(texture, &view).view;
    paint(a, r.commands, &drawn, 8);
    app_run(a, r.commands, THROUGH_WTEX);
    CHECK_CHANNEL(found, 0, painted_mean(7, WHOLE, 0), 3.0 / 255);
}

static const struct {
    wtex_format format;
    VkFormat real;
    uint32_t bits; // of the colour below
} screens[] = {{WTEX_FORMAT_BGRA8_UNORM_SRGB, VK_FORMAT_B8G8R8A8_SRGB, 0xFFFFBC00},
               {WTEX_FORMAT_BGRA8_UNORM, VK_FORMAT_B8G8R8A8_UNORM, 0xFFFFBC00},
               {WTEX_FORMAT_RGB10A2_UNORM, VK_FORMAT_A2B10G10R10_UNORM_PACK32, 0xC00BC7FF},
               {WTEX_FORMAT_RGB10A2_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32, 0xFFFBC400}};

// Red must not turn blue, as in https://github.com/amethyst/rendy/issues/34. Each screen comes with
// and without transfer usage, and takes a scene of its own size, a larger and a far larger one.
TEST_LOOP(a_scene_reaches_any_screen, COUNT_OF(screens) * 2) {
    app *a = app_start(test_device());
    const bool only_drawn = _i % 2;
    wtex_texture_desc desc = {.size = WHOLE,
                              screens[_i / 2].format,
                              only_drawn ? WTEX_USAGE_RENDER_ATTACHMENT : WTEX_USAGE_COPY_DST};
    wtex_vulkan_image image = {.format = screens[_i / 2].real,
                               .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        (only_drawn ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                    : VK_IMAGE_USAGE_TRANSFER_DST_BIT),
                               .swapchain = true};
    app_image(a, &desc, &image);
    wtex_texture *screen = app_wrap(a, &desc, &image);
    const wtex_extent sizes[] = {WHOLE, {31, 20}, {600, 400}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        wtex_texture *scene = test_texture(
            a->device, &(wtex_texture_desc){.size = sizes[i], WTEX_FORMAT_RGBA16_FLOAT, DRAWN});
        recording r = record_begin(a, true);
        EXPECT_OK(wtex_encoder_allow_bindings(r.encoder));
        EXPECT_OK(wtex_encoder_set_layouts(r.encoder, screen, VK_IMAGE_LAYOUT_UNDEFINED,
                                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL));
        EXPECT_OK(wtex_clear_attachment(r.encoder, &(wtex_attachment){scene},
                                        &(wtex_clear_value){{4, 0.501953125, -1, 1}}));
        EXPECT_OK(wtex_blit_texture(r.encoder, &(wtex_blit_region){scene},
                                    &(wtex_blit_region){screen, .srgb = true}));
        EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
        const uint32_t *found = download(a, r.commands, image.image,
                                         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, 0, 0, WHOLE_2D);
        app_run(a, r.commands, THROUGH_WTEX);
        frame_end(r.frame);
        // A driver may round green either way.
        const uint32_t step = desc.format == WTEX_FORMAT_RGB10A2_UNORM ? 1 << 10 : 1 << 8;
        for (size_t k = 0; k < BYTES / 4; k++)
            CHECK_MSG(found[k] == screens[_i / 2].bits || found[k] == screens[_i / 2].bits - step ||
                          found[k] == screens[_i / 2].bits + step,
                      "texel %zu of scene %zu is 0x%08X", k, i, found[k]);
    }
}
