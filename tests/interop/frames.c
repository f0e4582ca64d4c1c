// Encoders and reads inside the application's command buffer.
#include "expect.h"

#include <string.h>

static wtex_status copy_whole(wtex_encoder *encoder, wtex_texture *from, wtex_texture *to) {
    return wtex_copy_texture_to_texture(encoder, CORNER(from), CORNER(to), WHOLE);
}

static wtex_readback *record_whole_read(wtex_encoder *encoder, wtex_texture *texture) {
    return record_read(encoder, CORNER(texture), WHOLE, WTEX_READ_BYTES);
}

TEST_LOOP(commands_land_between_the_applications_passes, ROUTE_COUNT) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    wtex_texture *copy = small_texture(a);
    surface target = surface_of(texture, NULL);
    open_frame *frame = frame_begin(a);
    VkCommandBuffer commands = app_begin(a);

    paint(a, commands, &target, 1);
    wtex_encoder *encoder = frame_encoder(frame, commands);
    EXPECT_OK(copy_whole(encoder, texture, copy));
    wtex_readback *first = record_whole_read(encoder, texture);
    EXPECT_OK(wtex_encoder_finish(encoder, NULL));

    surface source = surface_of(copy, NULL);
    texels copied = probe(a, commands, &source, PROBE_2D);
    paint(a, commands, &target, 2);
    encoder = frame_encoder(frame, commands);
    wtex_texture_copy pointer = {.texture = texture, .origin = {5, 3}};
    wtex_readback *picked = record_read(encoder, &pointer, (wtex_extent){1, 1}, WTEX_READ_FLOATS);
    EXPECT_OK(wtex_encoder_finish(encoder, NULL));
    paint(a, commands, &target, 3);

    app_submit(a, commands, (route)_i);
    frame_end(frame);
    CHECK_BYTES(collect(first), pattern(1), BYTES);
    float texel[4];
    EXPECT_OK(wtex_readback_wait(picked, texel, sizeof texel));
    for (uint32_t c = 0; c < 4; c++)
        CHECK(texel[c] == (float)paint_code(2, 5, 3, 0, c) / 255);
    CHECK_TEXELS(copied, pattern(1));
    CHECK_BYTES(read_small(a, CORNER(texture)), pattern(3), BYTES);
}

// Neither is exposed beforehand, and wtex is not asked to flush.
TEST(operands_become_exposed) {
    app *a = app_start(test_device());
    wtex_texture *blank = small_texture(a);
    wtex_texture *written = small_texture(a);
    wtex_texture *destination = small_texture(a);
    write_small(a, CORNER(written), pattern(4));
    recording r = record_begin(a, true);
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(written), CORNER(destination),
                                           (wtex_extent){WIDTH, 1}));
    wtex_readback *read = record_whole_read(r.encoder, blank);
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    app_submit(a, r.commands, UNANNOUNCED);
    frame_end(r.frame);

    CHECK_BYTES(collect(read), zeros, BYTES);
    uint8_t *want = memcpy(test_alloc(BYTES), pattern(4), BYTES / HEIGHT);
    CHECK_BYTES(read_small(a, CORNER(destination)), want, BYTES);
}

TEST(a_read_is_pending_until_its_frame_has_ended_and_run) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    write_small(a, CORNER(texture), pattern(5));
    recording r = record_begin(a, true);
    wtex_readback *read = record_whole_read(r.encoder, texture);
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    uint8_t *found = test_alloc(BYTES);
    EXPECT_OK(wtex_wait_idle(a->device));
    CHECK_EQ(wtex_readback_poll(read, found, BYTES), WTEX_PENDING);
    EXPECT_RULE(wtex_readback_wait(read, found, BYTES), WTEX_RULE_FRAME_READ_WAIT);

    test_queue_pause(a->device);
    app_submit(a, r.commands, UNANNOUNCED);
    uint64_t ticket = frame_end(r.frame);
    wtex_texture_destroy(texture);
    CHECK_EQ(wtex_readback_poll(read, found, BYTES), WTEX_PENDING);
    CHECK_BYTES(found, zeros, BYTES);
    test_queue_resume();
    EXPECT_OK(wtex_wait(a->device, ticket, WTEX_FOREVER));
    EXPECT_OK(wtex_readback_poll(read, found, BYTES));
    CHECK_BYTES(found, pattern(5), BYTES);
}

// Its staging memory has just held another read's bytes.
TEST_LOOP(a_read_that_never_runs_gives_zeros, 2) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    paint_frame(a, texture, 6, THROUGH_WTEX);
    read_small(a, CORNER(texture));
    recording r = record_begin(a, true);
    wtex_readback *read = record_whole_read(r.encoder, texture);
    if (_i)
        EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    frame_end(r.frame);
    CHECK_BYTES(collect(read), zeros, BYTES);
}

// An abandoned read's memory would otherwise go to the next read, and be overwritten late.
TEST(what_a_frame_uses_lasts_until_it_retires) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    wtex_texture *other = small_texture(a);
    paint_frame(a, texture, 7, THROUGH_WTEX);
    paint_frame(a, other, 8, THROUGH_WTEX);

    // Vulkan cannot copy from 1D to 2D, so this goes through scratch memory.
    wtex_texture *line =
        test_texture(a->device, &(wtex_texture_desc){.size = {WIDTH, 1},
                                                     .format = WTEX_FORMAT_RGBA8_UNORM,
                                                     .usage = COPIES,
                                                     .dimension = WTEX_DIMENSION_1D});
    EXPECT_OK(wtex_write_texture(a->device, CORNER(line), pattern(9), BYTES, NULL,
                                 (wtex_extent){WIDTH, 1}));
    recording r = record_begin(a, true);
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(line), CORNER(texture),
                                           (wtex_extent){WIDTH, 1}));
    wtex_readback *abandoned = NULL;
    EXPECT_OK(wtex_encoder_read(r.encoder, CORNER(texture), WHOLE, WTEX_READ_BYTES, &abandoned));
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    wtex_readback_release(abandoned);

    EXPECT_OK(wtex_wait_idle(a->device));
    wtex_device_trim(a->device);
    wtex_readback *next = start_read(other);
    app_submit(a, r.commands, THROUGH_WTEX);
    frame_end(r.frame);
    uint8_t *want = memcpy(pattern(7), pattern(9), BYTES / HEIGHT);
    CHECK_BYTES(read_small(a, CORNER(texture)), want, BYTES);
    CHECK_BYTES(collect(next), pattern(8), BYTES);
}

// On a device that does all it can by dispatch, with work that would tempt it.
TEST(bound_state_is_left_alone) {
    test_setup setup = test_default_setup();
    setup.desc.tuning.compute_copy = setup.desc.tuning.shader_convert = WTEX_PATH_ALWAYS;
    setup.desc.tuning.draw_copy = WTEX_PATH_ALWAYS;
    app *a = app_start(test_private_device(&setup));
    wtex_texture *source = small_texture(a);
    wtex_texture *copy = small_texture(a);
    wtex_texture *canvas = small_texture(a);
    wtex_texture_desc desc = small_desc();
    desc.sample_count = 4;
    wtex_attachment samples = {.texture = test_texture(a->device, &desc)};
    write_small(a, CORNER(source), pattern(10));
    surface sampled = surface_of(copy, NULL);
    surface target = surface_of(canvas, NULL);

    recording r = record_begin(a, true);
    painter brush = paint_bind(a, r.commands, &target, 11);
    texels found = probe_bind(a, r.commands, &sampled, PROBE_2D);
    EXPECT_OK(wtex_clear_attachment(r.encoder, &samples, &(wtex_clear_value){{1, 1, 1, 1}}));
    EXPECT_OK(wtex_resolve_attachment(r.encoder, &samples, &(wtex_attachment){.texture = copy}));
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        wtex_origin at = {i % WIDTH, i / WIDTH};
        EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, &(wtex_texture_copy){source, 0, at},
                                               &(wtex_texture_copy){copy, 0, at},
                                               (wtex_extent){1, 1}));
    }
    wtex_readback *read = record_whole_read(r.encoder, copy);
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    probe_dispatch(&found, r.commands);
    paint_draw(&brush, r.commands);
    app_run(a, r.commands, THROUGH_WTEX);
    frame_end(r.frame);

    CHECK_TEXELS(found, pattern(10));
    CHECK_BYTES(collect(read), pattern(10), BYTES);
    CHECK_BYTES(read_small(a, CORNER(canvas)), pattern(11), BYTES);
}

// The second texture has a mip that the encoder does not use, and so cannot be a shader's source.
TEST_LOOP(many_copies_are_one_draw_where_bindings_are_allowed, 2) {
    test_setup setup = test_default_setup();
    setup.desc.tuning =
        (wtex_tuning){.compute_copy = WTEX_PATH_NEVER, .draw_copy = WTEX_PATH_ALWAYS};
    app *a = app_start(test_private_device(&setup));
    wtex_texture_desc desc = small_desc();
    desc.mip_level_count = 1 + (uint32_t)_i;
    wtex_texture *source = test_texture(a->device, &desc);
    wtex_texture *copy = small_texture(a);
    write_small(a, CORNER(source), pattern(10));
    EXPECT_OK(wtex_flush(a->device, NULL));
    const uint64_t before = wtex_device_stats(a->device).draw_copies;

    recording r = record_begin(a, true);
    EXPECT_OK(wtex_encoder_allow_bindings(r.encoder));
    for (uint32_t y = 0; y < HEIGHT; y++)
        EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, &(wtex_texture_copy){source, 0, {0, y}},
                                               &(wtex_texture_copy){copy, 0, {0, y}},
                                               (wtex_extent){WIDTH, 1}));
    EXPECT_OK(wtex_encoder_finish(r.encoder, NULL));
    app_run(a, r.commands, THROUGH_WTEX);
    frame_end(r.frame);
    CHECK_EQ(wtex_device_stats(a->device).draw_copies - before, !_i);
    CHECK_BYTES(read_small(a, CORNER(copy)), pattern(10), BYTES);
}

TEST(a_failed_finish_records_nothing) {
    app *a = app_start(test_device());
    wtex_texture *source = small_texture(a);
    wtex_texture *destination = small_texture(a);
    wtex_texture *doomed = small_texture(a);
    paint_frame(a, source, 12, THROUGH_WTEX);
    paint_frame(a, destination, 13, THROUGH_WTEX);
    recording r = record_begin(a, true);

    EXPECT_OK(copy_whole(r.encoder, source, destination));
    CHECK_EQ(wtex_blit_texture(r.encoder, &(wtex_blit_region){source},
                               &(wtex_blit_region){destination, .rect = {0, 0, 5, 3}}),
             WTEX_VALIDATION_ERROR);
    EXPECT_RULE(wtex_encoder_finish(r.encoder, NULL), WTEX_RULE_FRAME_MIPMAPS);

    wtex_encoder *encoder = frame_encoder(r.frame, r.commands);
    EXPECT_OK(copy_whole(encoder, source, destination));
    EXPECT_OK(copy_whole(encoder, source, doomed));
    EXPECT_OK(wtex_texture_resize(doomed, 1, 1));
    EXPECT_RULE(wtex_encoder_finish(encoder, NULL), WTEX_RULE_TEXTURE_DESTROYED);

    EXPECT_OK(wtex_frame_encoder(r.frame->handle, r.commands, NULL, &encoder));
    EXPECT_OK(copy_whole(encoder, source, destination));
    EXPECT_RULE(wtex_encoder_submit(encoder), WTEX_RULE_FRAME_SUBMIT);

    encoder = frame_encoder(r.frame, r.commands);
    EXPECT_OK(copy_whole(encoder, source, destination));
    app_submit(a, r.commands, THROUGH_WTEX);
    frame_end(r.frame);
    EXPECT_RULE(wtex_encoder_finish(encoder, NULL), WTEX_RULE_FRAME_ENDED);
    CHECK_BYTES(read_small(a, CORNER(destination)), pattern(13), BYTES);
}

// Such as a pick outside the window.
TEST(a_refused_read_leaves_the_other_commands) {
    app *a = app_start(test_device());
    wtex_texture *scene = small_texture(a), *screen = small_texture(a);
    paint_frame(a, scene, 14, THROUGH_WTEX);
    recording r = record_begin(a, true);
    wtex_readback *pick = NULL;
    EXPECT_RULE(wtex_encoder_read(r.encoder, &(wtex_texture_copy){scene, .origin = {WIDTH}},
                                  (wtex_extent){1, 1}, WTEX_READ_BYTES, &pick),
                WTEX_RULE_COPY_BOUNDS);
    CHECK(!pick);
    EXPECT_OK(copy_whole(r.encoder, scene, screen));
    record_submit(a, &r);
    CHECK_BYTES(read_small(a, CORNER(screen)), pattern(14), BYTES);
}

TEST(an_ordinary_encoder_has_no_reads_or_layouts) {
    app *a = app_start(test_device());
    wtex_texture *texture = small_texture(a);
    wtex_readback *read = NULL;
    wtex_encoder *encoder = test_encoder(a->device);
    EXPECT_RULE(wtex_encoder_read(encoder, CORNER(texture), WHOLE, WTEX_READ_BYTES, &read),
                WTEX_RULE_FRAME_ONLY);
    CHECK(!read);
    encoder = test_encoder(a->device);
    EXPECT_RULE_AT_FINISH(encoder,
                          wtex_encoder_set_layouts(encoder, texture, VK_IMAGE_LAYOUT_GENERAL,
                                                   VK_IMAGE_LAYOUT_GENERAL),
                          WTEX_RULE_FRAME_ONLY);
}

// Such a read is not zeroed beforehand. Its commands show that they have run.
TEST(a_large_read_in_a_frame_delivers_its_texels) {
    app *a = app_start(test_device());
    const wtex_extent size = {301, 203};
    const size_t bytes = (size_t)size.width * size.height * 4;
    wtex_texture_desc desc = small_desc();
    desc.size = size;
    wtex_texture *texture = test_texture(a->device, &desc);
    const uint8_t *written = test_random_bytes(bytes);
    EXPECT_OK(wtex_write_texture(a->device, CORNER(texture), written, bytes,
                                 &(wtex_data_layout){.bytes_per_row = size.width * 4}, size));
    recording r = record_begin(a, true);
    wtex_readback *read = record_read(r.encoder, CORNER(texture), size, WTEX_READ_BYTES);
    record_submit(a, &r);
    CHECK_BYTES(collect(read), written, bytes);
}
