// Workarounds in clears and resolves.
#include "present.h"
#include "trace.h"

static const wtex_clear_value teal = {{0, 1, 1, 1}};
static const uint8_t teal_bytes[] = {0, 255, 255, 255};

static wtex_texture *teal_samples(wtex_device *device) {
    wtex_texture *texture = TEXTURE(device, .size = {8, 8}, .sample_count = 4);
    RUN(device, wtex_clear_attachment(encoder, &(wtex_attachment){texture}, &teal));
    return texture;
}

TEST_LOOP(a_resolve_on_an_adreno_has_a_query_in_its_pass, 3) {
    const gpu gpus[] = {{ADRENO}, {TURNIP}, {AMD}};
    wtex_device *device = present(gpus[_i]);
    wtex_texture *samples = teal_samples(device), *target = TEXTURE(device, .size = {8, 8});
    CHECK_CALLS("query", 0); // a clear needs none
    trace_forget();
    RUN(device,
        wtex_resolve_attachment(encoder, &(wtex_attachment){samples}, &(wtex_attachment){target}));
    CHECK_CALLS("pass(8) query done", _i == 0);
    CHECK_CALLS("pass(8) done", _i != 0);
    CHECK_BYTES(read_box(device, (wtex_texture_copy){target}, (wtex_extent){1, 1}, 4), teal_bytes,
                4);
}

TEST_LOOP(a_resolve_into_a_later_mip_goes_by_a_spare_image_on_an_adreno_and_old_lavapipe, 5) {
    const gpu gpus[] = {{ADRENO},
                        {LAVAPIPE, .api_version = VERSION(1, 3)},
                        {LAVAPIPE, .api_version = VERSION(1, 4)},
                        {TURNIP},
                        {MALI}};
    const bool faulty = _i < 2;
    wtex_device *device = present(gpus[_i]);
    wtex_texture *samples = teal_samples(device);
    wtex_texture *target = TEXTURE(device, .size = {16, 16}, .mip_level_count = 2);
    wtex_view *mip = test_view(target, &(wtex_view_desc){.base_mip_level = 1});
    trace_forget();
    RUN(device, wtex_resolve_attachment(encoder, &(wtex_attachment){samples},
                                        &(wtex_attachment){.view = mip}));
    CHECK_CALLS("make_pass(resolves=1)", 1);
    CHECK_CALLS("done barrier copy", faulty);
    if (faulty)
        CHECK_BYTES(read_box(device, (wtex_texture_copy){target, 1}, (wtex_extent){1, 1}, 4),
                    teal_bytes, 4);
}

TEST_LOOP(a_dispatch_after_a_pass_on_an_adreno_is_in_a_new_command_buffer, 3) {
    gpu gpus[] = {{ADRENO}, {TURNIP}, {AMD}};
    gpus[_i].tuning = (wtex_tuning){.draw_copy = WTEX_PATH_NEVER};
    wtex_device *device = present(gpus[_i]);
    wtex_texture *texture = TEXTURE(device, .size = {7, 7}, .mip_level_count = 3);
    wtex_view *top = test_view(texture, &(wtex_view_desc){.mip_level_count = 1});
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_clear_attachment(encoder, &(wtex_attachment){.view = top}, &teal));
    EXPECT_OK(wtex_generate_mipmaps(encoder, texture));
    test_submit(device, encoder);
    CHECK_CALLS("dispatch", 2);
    CHECK_CALLS("begin ", _i == 0 ? 2 : 1);
    CHECK_CALLS("barrier begin ", _i == 0);
    CHECK_BYTES(read_box(device, (wtex_texture_copy){texture, 2}, (wtex_extent){1, 1}, 4),
                teal_bytes, 4);
}

// Qualcomm's driver runs out of memory at an empty list, by wgpu's EMPTY_RESOLVE_ATTACHMENT_LISTS.
TEST(a_pass_without_colour_has_no_list_of_resolves) {
    wtex_device *device = present((gpu){ADRENO});
    wtex_texture *depth = TEXTURE(device, .size = {8, 8}, WTEX_FORMAT_DEPTH16_UNORM);
    RUN(device, wtex_clear_attachment(encoder, &(wtex_attachment){depth}, NULL));
    CHECK_CALLS("make_pass(resolves=0)", 1);
}

TEST_LOOP(on_nvidia_a_2d_pass_follows_one_on_a_slice_and_precedes_a_write_of_stencil, 2) {
    wtex_device *device = present(_i ? (gpu){AMD} : (gpu){NVIDIA});
    wtex_texture *volume = TEXTURE(device, .size = {8, 8, 2}, .dimension = WTEX_DIMENSION_3D);
    RUN(device, wtex_clear_attachment(encoder, &(wtex_attachment){volume}, &teal));
    CHECK_CALLS("pass(8) done", 1);
    CHECK_CALLS("pass(8) done pass(1) done", !_i);

    trace_forget();
    wtex_texture *stencil = TEXTURE(device, .size = {4, 1}, WTEX_FORMAT_STENCIL8);
    EXPECT_OK(wtex_write_texture(device, &(wtex_texture_copy){stencil}, teal_bytes, 4, NULL,
                                 (wtex_extent){4, 1}));
    EXPECT_OK(wtex_flush(device, NULL));
    CHECK_CALLS("upload", 1);
    CHECK_CALLS("pass(1) done upload", !_i);
}

TEST_LOOP(passes_on_a_cpu_have_a_barrier_between_them, 2) {
    wtex_device *device = present(_i ? (gpu){AMD} : (gpu){LAVAPIPE});
    wtex_encoder *encoder = test_encoder(device);
    for (int i = 0; i < 2; i++)
        EXPECT_OK(wtex_clear_attachment(
            encoder, &(wtex_attachment){TEXTURE(device, .size = {8, 8})}, &teal));
    test_submit(device, encoder);
    CHECK_CALLS("done barrier pass(8)", !_i);
    CHECK_CALLS("done pass(8)", _i == 1);
}
