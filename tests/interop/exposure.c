// Exposure finishes the lazy work before the application's, and wtex never erases what the
// application rendered.
#include "expect.h"
#include "host.h"

#include <string.h>

// No flush announces the submit, so only what exposure itself causes comes before it.
TEST(a_new_texture_is_zero_in_every_mip_and_layer) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = {.size = {2 * WIDTH, 2 * HEIGHT, 2},
                              .format = WTEX_FORMAT_RGBA8_UNORM,
                              .usage = COPIES,
                              .mip_level_count = 2};
    wtex_texture *texture = test_texture(a->device, &desc);
    write_small(a, &(wtex_texture_copy){.texture = texture, .mip_level = 1}, pattern(3));
    VkImage image = image_of(texture);

    VkCommandBuffer commands = app_begin(a);
    const void *found[4];
    for (uint32_t i = 0; i < 4; i++)
        found[i] = download(a, commands, image, VK_IMAGE_LAYOUT_GENERAL, i % 2, i / 2, WHOLE_2D);
    app_run(a, commands, UNANNOUNCED);
    for (uint32_t i = 0; i < 4; i++)
        CHECK_BYTES(found[i], i == 1 ? pattern(3) : zeros, BYTES);
}

TEST(exposing_again_is_free) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    VkImage image = image_of(texture);
    VkImageView view = surface_of(texture, NULL).view;
    write_small(a, CORNER(texture), pattern(1));
    uint64_t submits = wtex_device_stats(a->device).submits;
    CHECK(image_of(texture) == image && surface_of(texture, NULL).view == view);
    CHECK_EQ(wtex_device_stats(a->device).submits, submits);
}

// Each of these would zero a texture that wtex believed to be blank.
static uint8_t *after_a_read(app *a, wtex_texture *texture) {
    return read_small(a, CORNER(texture));
}

static uint8_t *after_a_partial_write(app *a, wtex_texture *texture) {
    EXPECT_OK(
        wtex_write_texture(a->device, CORNER(texture), pattern(40), 4, NULL, (wtex_extent){1, 1}));
    return read_small(a, CORNER(texture));
}

static uint8_t *after_a_copy_out(app *a, wtex_texture *texture) {
    wtex_texture *copy = small_texture(a);
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(texture), CORNER(copy), WHOLE));
    record_submit(a, &r);
    return read_small(a, CORNER(copy));
}

static uint8_t *after_use_as_a_canvas(app *a, wtex_texture *texture) {
    wtex_texture *copy = small_texture(a);
    EXPECT_OK(wtex_copy_external_image_to_texture(
        a->device, &(wtex_external_source){.canvas = &(wtex_canvas){.texture = texture}},
        &(wtex_external_dest){.texture = copy}, WHOLE));
    return read_small(a, CORNER(copy));
}

static uint8_t *after_another_exposure(app *a, wtex_texture *texture) {
    surface_of(texture, &(wtex_view_desc){.label = "another"});
    EXPECT_OK(wtex_texture_resize(texture, WIDTH, HEIGHT));
    return read_small(a, CORNER(texture));
}

static uint8_t *(*const first_uses[])(app *, wtex_texture *) = {
    after_a_read, after_a_partial_write, after_a_copy_out, after_use_as_a_canvas,
    after_another_exposure};

TEST_LOOP(rendering_survives_wtexs_first_use, COUNT_OF(first_uses) * ROUTE_COUNT) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    paint_frame(a, texture, 40, (route)(_i % ROUTE_COUNT));
    CHECK_BYTES(first_uses[_i / ROUTE_COUNT](a, texture), pattern(40), BYTES);
}

// The copy is encoded while its source is still blank.
TEST_LOOP(rendering_survives_commands_encoded_before_it, ROUTE_COUNT) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    wtex_texture *copy = small_texture(a);
    wtex_encoder *encoder = test_encoder(a->device);
    EXPECT_OK(wtex_copy_texture_to_texture(encoder, CORNER(texture), CORNER(copy), WHOLE));
    wtex_commands *commands = test_finish(encoder);
    paint_frame(a, texture, 41, (route)_i);
    EXPECT_OK(wtex_submit(a->device, 1, &commands));
    CHECK_BYTES(read_small(a, CORNER(copy)), pattern(41), BYTES);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(41), BYTES);
}

// A discard must zero an exposed texture there and then, instead of marking it blank.
TEST_LOOP(rendering_survives_an_earlier_discard, 2 * ROUTE_COUNT) {
    app *a = app_start(test_device());
    route way = (route)(_i % ROUTE_COUNT);
    wtex_texture *texture = small_texture(a);
    surface target = surface_of(texture, NULL);
    paint_frame(a, texture, 1, way);
    recording r = record_begin(a, _i >= ROUTE_COUNT);
    EXPECT_OK(wtex_discard_attachment(r.encoder, &(wtex_attachment){.texture = texture}));
    record_submit(a, &r);

    VkCommandBuffer commands = app_begin(a);
    texels discarded = probe(a, commands, &target, PROBE_2D);
    paint(a, commands, &target, 42);
    app_run(a, commands, way);
    CHECK_TEXELS(discarded, zeros);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(42), BYTES);
}

TEST(a_discard_before_exposure_is_carried_out_by_it) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    write_small(a, CORNER(texture), pattern(5));
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_discard_attachment(r.encoder, &(wtex_attachment){.texture = texture}));
    record_submit(a, &r);
    CHECK_TEXELS(probe_now(a, texture, NULL, PROBE_2D), zeros);
}

// A view of one layer exposes the rest too, since it is one VkImage.
TEST(mipmaps_are_made_from_what_was_rendered) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.size = (wtex_extent){2, 2, 2};
    desc.mip_level_count = 2;
    wtex_texture *texture = test_texture(a->device, &desc);
    surface target = surface_of(texture, &(wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_2D,
                                                           .mip_level_count = 1,
                                                           .base_array_layer = 1});
    VkCommandBuffer commands = app_begin(a);
    paint(a, commands, &target, 100);
    app_submit(a, commands, UNANNOUNCED);
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_generate_mipmaps(r.encoder, texture));
    record_submit(a, &r);

    texels top = probe_now(a, texture, &(wtex_view_desc){.base_mip_level = 1}, PROBE_ARRAY);
    CHECK(top.values[0] == 0);
    // Within a step of the mean of 100, 105, 117 and 122.
    CHECK(top.values[4] * 255 > 109.9F && top.values[4] * 255 < 112.1F);
}

TEST(a_resized_texture_is_exposed_afresh) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = small_desc();
    desc.size = (wtex_extent){3, 3};
    wtex_texture *texture = test_texture(a->device, &desc);
    wtex_view *old_view = test_view(texture, NULL);
    paint_frame(a, texture, 7, UNANNOUNCED);
    uint64_t generation = wtex_texture_generation(texture);

    EXPECT_OK(wtex_texture_resize(texture, WIDTH, HEIGHT));
    CHECK_EQ(wtex_texture_generation(texture), generation + 1);
    VkImageView handle;
    EXPECT_RULE(wtex_view_vk_view(old_view, &handle), WTEX_RULE_TEXTURE_DESTROYED);
    CHECK_TEXELS(probe_now(a, texture, NULL, PROBE_2D), zeros);
    paint_frame(a, texture, 8, UNANNOUNCED);
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(8), BYTES);
}

TEST(what_cannot_be_exposed_is_named) {
    wtex_texture_desc desc = {
        .label = "plain", .size = WHOLE, .format = WTEX_FORMAT_R8_UNORM, .usage = COPIES};
    wtex_texture *texture = test_texture(test_device(), &desc);
    VkImageView view;
    const wtex_error *error =
        EXPECT_RULE(wtex_texture_vk_view(texture, &view), WTEX_RULE_EXPOSE_VIEW_USAGE);
    CHECK(!view && strstr(error->message, "plain"));
    EXPECT_RULE(wtex_texture_vk_image(texture, NULL), WTEX_RULE_NULL_ARGUMENT);

    wtex_texture_destroy(texture);
    VkImage image;
    EXPECT_RULE(wtex_texture_vk_image(texture, &image), WTEX_RULE_TEXTURE_DESTROYED);
    CHECK(!image);
}

// ---- Exposures that share a submit

static wtex_texture *written_in_part(app *a) {
    wtex_texture_desc desc = {.size = {2 * WIDTH, 2 * HEIGHT},
                              .format = WTEX_FORMAT_RGBA8_UNORM_SRGB,
                              .usage = COPIES,
                              .mip_level_count = 2};
    wtex_texture *texture = test_texture(a->device, &desc);
    write_small(a, &(wtex_texture_copy){.texture = texture, .mip_level = 1}, pattern(3));
    return texture;
}

typedef struct both_mips {
    const void *unwritten, *written;
} both_mips;

static both_mips download_both(app *a, VkCommandBuffer commands, wtex_texture *texture) {
    VkImage image = image_of(texture);
    const void *unwritten = download(a, commands, image, VK_IMAGE_LAYOUT_GENERAL, 0, 0, WHOLE_2D);
    return (both_mips){unwritten,
                       download(a, commands, image, VK_IMAGE_LAYOUT_GENERAL, 1, 0, WHOLE_2D)};
}

static void check_both(both_mips found) {
    CHECK_BYTES(found.unwritten, zeros, BYTES);
    CHECK_BYTES(found.written, pattern(3), BYTES);
}

TEST_LOOP(textures_that_are_written_and_exposed_share_a_submit, 3) {
    host *h = host_open();
    h->import.announces_submits = _i == 2;
    test_setup setup = test_default_setup();
    setup.origin = TEST_CREATED;
    setup.desc.tuning.transfer_queue = h->desc.tuning.transfer_queue = WTEX_PATH_AUTO;
    app *a = app_start(_i ? host_import(h) : test_private_device(&setup));
    if (_i != 1)
        EXPECT_OK(wtex_flush(a->device, NULL));
    wtex_texture *last = NULL;
    for (int i = 0; i < 300; i++)
        image_of(last = written_in_part(a));
    if (_i == 2)
        image_of(small_texture(a));
    CHECK_EQ(wtex_device_stats(a->device).submits, 0);
    VkCommandBuffer commands = app_begin(a);
    both_mips found = download_both(a, commands, last);
    app_run(a, commands, _i == 1 ? AFTER_FLUSH : UNANNOUNCED);
    CHECK_EQ(wtex_device_stats(a->device).submits, 1);
    check_both(found);
}

// It flushes as its frame begins, and takes the queue with a lock of its own.
TEST(exposure_is_submitted_at_once_for_a_program_that_may_submit_unseen) {
    app *a = app_start(host_import(host_open()));
    EXPECT_OK(wtex_flush(a->device, NULL));
    VkCommandBuffer commands = app_begin(a);
    both_mips found = download_both(a, commands, written_in_part(a));
    VK(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit = app_submit_info(&commands);
    VK(vkQueueSubmit(a->vk.queue, 1, &submit, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(a->vk.queue));
    check_both(found);
}

TEST(a_frame_takes_a_texture_whose_exposure_is_waiting) {
    app *a = app_start(test_device());
    wtex_texture *texture = written_in_part(a);
    image_of(texture);
    recording r = record_begin(a, true);
    wtex_readback *unwritten = record_read(r.encoder, CORNER(texture), WHOLE, WTEX_READ_BYTES);
    wtex_readback *written =
        record_read(r.encoder, &(wtex_texture_copy){texture, 1}, WHOLE, WTEX_READ_BYTES);
    record_submit(a, &r);
    check_both((both_mips){collect(unwritten), collect(written)});
}
