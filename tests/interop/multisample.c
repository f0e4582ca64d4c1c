// Multisampled colour, sample by sample, and what a resolve makes of it.
#include "expect.h"

#include <math.h>

static wtex_texture *multisampled(app *a, wtex_format format) {
    return test_texture(a->device, &(wtex_texture_desc){.size = WHOLE,
                                                        .format = format,
                                                        .usage = COPIES | DRAWN,
                                                        .sample_count = 4});
}

static const struct {
    wtex_format format;
    probe_kind kind;
    wtex_clear_value value;
    double tolerance;
} clears[] = {{WTEX_FORMAT_RGBA8_UNORM, PROBE_SAMPLES, {{0.2, 0.4, 0.6, 0.8}}, 0.001},
              {WTEX_FORMAT_BGRA8_UNORM_SRGB, PROBE_SAMPLES, {{0.2, 0.4, 0.6, 0.8}}, 0.006},
              {WTEX_FORMAT_RGBA16_FLOAT, PROBE_SAMPLES, {{-2, 0.5, 1000, 1}}, 0},
              {WTEX_FORMAT_RGBA16_UINT, PROBE_SAMPLES_UINT, {{1, 256, 65535, 7}}, 0}};

TEST_LOOP(every_sample_starts_as_zero_and_takes_a_clear, COUNT_OF(clears)) {
    app *a = app_start(test_device());
    wtex_attachment attachment = {.texture = multisampled(a, clears[_i].format)};
    texels fresh = probe_now(a, attachment.texture, NULL, clears[_i].kind);
    recording r = record_begin(a, _i % 2);
    EXPECT_OK(wtex_clear_attachment(r.encoder, &attachment, &clears[_i].value));
    record_submit(a, &r);
    texels cleared = probe_now(a, attachment.texture, NULL, clears[_i].kind);
    for (uint32_t c = 0; c < 4; c++) {
        CHECK_CHANNEL(fresh, c, 0, 0);
        CHECK_CHANNEL(cleared, c, clears[_i].value.color[c], clears[_i].tolerance);
    }
}

TEST_LOOP(a_copy_keeps_every_sample, 2) {
    app *a = app_start(test_device());
    wtex_texture *source = multisampled(a, WTEX_FORMAT_RGBA8_UNORM);
    wtex_texture *copy = multisampled(a, WTEX_FORMAT_RGBA8_UNORM);
    wtex_texture *blank = multisampled(a, WTEX_FORMAT_RGBA8_UNORM);
    paint_frame(a, source, 3, UNANNOUNCED);
    recording r = record_begin(a, _i);
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(source), CORNER(copy), WHOLE));
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(blank), CORNER(source), WHOLE));
    record_submit(a, &r);
    CHECK_PAINTED(probe_now(a, copy, NULL, PROBE_SAMPLES), 3, 4);
    texels overwritten = probe_now(a, source, NULL, PROBE_SAMPLES);
    for (uint32_t c = 0; c < 4; c++)
        CHECK_CHANNEL(overwritten, c, 0, 0);
}

static const struct {
    wtex_format stored, viewed;
    uint32_t channels;
    bool srgb;
} resolves[] = {{WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM, 4},
                {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM_SRGB, 4, true},
                {WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_RGBA8_UNORM, 4},
                {WTEX_FORMAT_RGBA8_UNORM_SRGB, WTEX_FORMAT_RGBA8_UNORM_SRGB, 4, true},
                {WTEX_FORMAT_BGRA8_UNORM_SRGB, WTEX_FORMAT_BGRA8_UNORM_SRGB, 4, true},
                {WTEX_FORMAT_RGBA16_FLOAT, WTEX_FORMAT_RGBA16_FLOAT, 4},
                {WTEX_FORMAT_RGB10A2_UNORM, WTEX_FORMAT_RGB10A2_UNORM, 3},
                {WTEX_FORMAT_R8_UNORM, WTEX_FORMAT_R8_UNORM, 1}};

// The worst error, in 8-bit steps. The samples of a texel lie far apart, so averaging in the wrong
// space is many steps off.
static double steps_from_mean(texels resolved, uint32_t seed, uint32_t channels, bool srgb) {
    double worst = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        for (uint32_t c = 0; c < channels; c++) {
            double want = 0;
            for (uint32_t sample = 0; sample < 4; sample++)
                want += paint_code(seed, i % WIDTH, i / WIDTH, sample, c) / 255.0 / 4;
            double found = resolved.values[(size_t)i * 4 + c];
            CHECK(!isnan((float)found));
            double error =
                srgb && c < 3 ? linear_to_srgb(found) - linear_to_srgb(want) : found - want;
            worst = fmax(worst, fabs(error) * 255);
        }
    return worst;
}

static void check_mean(texels resolved, uint32_t seed, uint32_t channels, bool srgb) {
    double steps = steps_from_mean(resolved, seed, channels, srgb);
    CHECK_MSG(steps < 2, "a texel is %g steps from the mean of its samples", steps);
}

// What the driver itself makes of the resolve, in a render pass of the application's.
static texels resolve_without_wtex(app *a, const surface *samples, const surface *target) {
    const surface *sides[] = {samples, target};
    VkAttachmentDescription attachments[2];
    VkAttachmentReference uses[2];
    VkImageView views[2];
    for (uint32_t i = 0; i < 2; i++) {
        attachments[i] =
            (VkAttachmentDescription){.format = sides[i]->format,
                                      .samples = (VkSampleCountFlagBits)sides[i]->size.depth,
                                      .initialLayout = sides[i]->layout,
                                      .finalLayout = sides[i]->layout};
        uses[i] = (VkAttachmentReference){i, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        views[i] = sides[i]->view;
    }
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &uses[0], .pResolveAttachments = &uses[1]};
    VkRenderPassBeginInfo begin = app_pass(a, &subpass, 2, attachments, views, target->size);
    VkCommandBuffer commands = app_begin(a);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(commands);
    texels found = probe(a, commands, target, PROBE_2D);
    app_run(a, commands, UNANNOUNCED);
    return found;
}

// The target is one mip of one layer, and the rest of its texture must stay zero.
TEST_LOOP(a_resolve_averages_in_the_views_format, 2 * COUNT_OF(resolves)) {
    app *a = app_start(test_device());
    wtex_format viewed = resolves[_i / 2].viewed;
    wtex_texture_desc desc = {.size = WHOLE,
                              .format = resolves[_i / 2].stored,
                              .usage = DRAWN,
                              .sample_count = 4,
                              .view_format_count = 1,
                              .view_formats = &viewed};
    test_context("%s as %s", wtex_format_name(desc.format), wtex_format_name(viewed));
    wtex_texture *source = test_texture(a->device, &desc);
    desc.size = (wtex_extent){2 * WIDTH, 2 * HEIGHT, 2};
    desc.sample_count = 1;
    desc.mip_level_count = 2;
    wtex_texture *target = test_texture(a->device, &desc);
    wtex_view_desc from = {.format = viewed};
    wtex_view_desc to = {.format = viewed,
                         .dimension = WTEX_VIEW_DIMENSION_2D,
                         .base_mip_level = 1,
                         .base_array_layer = 1};

    surface samples = surface_of(source, &from);
    VkCommandBuffer commands = app_begin(a);
    paint(a, commands, &samples, 4);
    app_submit(a, commands, UNANNOUNCED);
    const uint32_t swiftshader = 0x1AE0;
    if (viewed != desc.format && wtex_device_adapter(a->device).vendor_id == swiftshader) {
        surface spare = surface_of(test_texture(a->device, &desc), &to);
        texels raw = resolve_without_wtex(a, &samples, &spare);
        if (steps_from_mean(raw, 4, 4, resolves[_i / 2].srgb) >= 2)
            test_skip("the driver resolves in the image's format, not the view's");
    }
    recording r = record_begin(a, _i % 2);
    EXPECT_OK(wtex_resolve_attachment(r.encoder,
                                      &(wtex_attachment){.view = test_view(source, &from)},
                                      &(wtex_attachment){.view = test_view(target, &to)}));
    record_submit(a, &r);

    check_mean(probe_now(a, target, &to, PROBE_2D), 4, resolves[_i / 2].channels,
               resolves[_i / 2].srgb);
    to.base_array_layer = 0;
    CHECK_CHANNEL(probe_now(a, target, &to, PROBE_2D), 0, 0, 0);
    CHECK_CHANNEL(probe_now(a, target, NULL, PROBE_ARRAY), 0, 0, 0);
}

TEST(resolving_a_blank_texture_gives_zeros) {
    app *a = app_start(test_device());
    wtex_texture *target = small_texture(a);
    paint_frame(a, target, 5, THROUGH_WTEX);
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_resolve_attachment(
        r.encoder, &(wtex_attachment){.texture = multisampled(a, WTEX_FORMAT_RGBA8_UNORM)},
        &(wtex_attachment){.texture = target}));
    record_submit(a, &r);
    CHECK_TEXELS(probe_now(a, target, NULL, PROBE_2D), zeros);
}

// Each of the four subresources is the target in turn, and the other three must keep their
// contents.
TEST_LOOP(a_resolve_reaches_only_its_mip_and_layer, 4) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.size = (wtex_extent){(uint32_t)WIDTH << _i % 2, (uint32_t)HEIGHT << _i % 2, 2};
    desc.mip_level_count = 2;
    wtex_texture *target = test_texture(a->device, &desc);
    wtex_view_desc views[4];
    for (uint32_t i = 0; i < 4; i++) {
        views[i] = (wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_2D,
                                    .base_mip_level = i % 2,
                                    .mip_level_count = 1,
                                    .base_array_layer = i / 2};
        surface part = surface_of(target, &views[i]);
        VkCommandBuffer commands = app_begin(a);
        paint(a, commands, &part, 200 + i);
        app_submit(a, commands, UNANNOUNCED);
    }
    wtex_attachment source = {.texture = multisampled(a, desc.format)};
    paint_frame(a, source.texture, 6, UNANNOUNCED);
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_resolve_attachment(r.encoder, &source,
                                      &(wtex_attachment){.view = test_view(target, &views[_i])}));
    record_submit(a, &r);
    for (uint32_t i = 0; i < 4; i++) {
        test_context("mip %u of layer %u", i % 2, i / 2);
        texels found = probe_now(a, target, &views[i], PROBE_2D);
        if (i == (uint32_t)_i)
            check_mean(found, 6, 4, false);
        else
            CHECK_PAINTED(found, 200 + i, 4);
    }
}
