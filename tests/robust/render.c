#include "render.h"

#define SIDE 16U
#define LEFTOVERS 64U

struct renderer {
    wtex_device *device;
    app *application;
    wtex_texture *atlas, *target, *samples;
    wtex_buffer *uniforms, *results;
    wtex_readback *early, *pick;
    wtex_texture *leftovers[LEFTOVERS]; // destroyed one at a time, so that there is garbage to free
    uint32_t number, picked_number;
};

static void release_pick(void *r) {
    wtex_readback_release(((renderer *)r)->pick);
}

renderer *renderer_new(wtex_device *device) {
    renderer *r = test_alloc(sizeof *r);
    r->device = device;
    r->application = app_start(device);
    r->atlas = test_texture(device, RGBA8({SIDE, SIDE}));
    r->target = test_texture(device, RGBA8({SIDE, SIDE, 2}));
    r->samples = test_texture(device, &(wtex_texture_desc){.size = {SIDE, SIDE},
                                                           .format = WTEX_FORMAT_RGBA8_UNORM,
                                                           .usage = WTEX_USAGE_RENDER_ATTACHMENT,
                                                           .sample_count = 4});
    r->uniforms = test_buffer(device, 256, BUFFER_COPY_BOTH);
    r->results = test_buffer(device, 256, BUFFER_READ_BACK);
    for (uint32_t i = 0; i < LEFTOVERS; i++)
        r->leftovers[i] = test_texture(device, RGBA8({4, 4}));
    image_of(r->atlas);
    image_of(r->target);
    EXPECT_OK(wtex_texture_read_async(r->atlas, WTEX_READ_BYTES, &r->early));
    test_defer(release_readback, r->early);
    test_defer(release_pick, r);
    EXPECT_OK(wtex_buffer_map_async(r->results, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));
    EXPECT_OK(wtex_wait_idle(device));
    return r;
}

void render_getters(renderer *r) {
    CHECK_EQ(wtex_texture_width(r->atlas), SIDE);
    CHECK_EQ(wtex_texture_height(r->atlas), SIDE);
    CHECK_EQ(wtex_texture_format(r->atlas), WTEX_FORMAT_RGBA8_UNORM);
    CHECK_EQ(wtex_texture_describe(r->atlas).usage, ALL_USES);
    CHECK_EQ(wtex_texture_generation(r->atlas), 0);
    CHECK_EQ(wtex_texture_vk_format(r->atlas), VK_FORMAT_R8G8B8A8_UNORM);
    CHECK_EQ(wtex_texture_vk_layout(r->atlas), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    CHECK_EQ(wtex_buffer_describe(r->uniforms).size, 256);
    CHECK_EQ(wtex_buffer_map_state(r->uniforms), WTEX_MAP_STATE_UNMAPPED);
    CHECK_EQ(wtex_readback_size(r->early), SIDE * SIDE * 4);
    CHECK(wtex_device_stats(r->device).images >= 3);
    CHECK(wtex_device_vulkan(r->device).device && wtex_device_timeline(r->device));
    CHECK(wtex_device_limits(r->device).max_buffer_size && *wtex_device_adapter(r->device).name);
}

static wtex_view *layer_view(wtex_texture *texture, uint32_t layer) {
    return test_view(
        texture, &(wtex_view_desc){.dimension = WTEX_VIEW_DIMENSION_2D, .base_array_layer = layer});
}

static void encode(renderer *r, wtex_encoder *encoder) {
    EXPECT_OK(
        wtex_copy_texture_to_texture(encoder, AT(r->atlas), AT(r->target), (wtex_extent){2, 2}));
    EXPECT_OK(wtex_clear_buffer(encoder, r->uniforms, 128, 64));
}

void render_without_submits(renderer *r) {
    size_t mark = test_mark();
    render_getters(r);
    uint8_t texels[SIDE * SIDE * 4] = {0};
    EXPECT_OK(wtex_wait(r->device, 1, 0));
    EXPECT_OK(wtex_readback_poll(r->early, texels, sizeof texels));
    EXPECT_OK(wtex_buffer_map_wait(r->results, 0));

    r->number++;
    EXPECT_OK(write_box(r->device, AT(r->atlas), (wtex_extent){1, 1}, &r->number));
    EXPECT_OK(wtex_write_buffer(r->device, r->uniforms, 0, texels, 64));
    const wtex_pixels pixels = {texels, sizeof texels, 2, 2, .channels = WTEX_CHANNELS_BGRA};
    EXPECT_OK(wtex_copy_external_image_to_texture(r->device, &(wtex_external_source){&pixels},
                                                  &(wtex_external_dest){r->atlas, .origin = {4, 4}},
                                                  (wtex_extent){2, 2}));

    VkImageView view;
    EXPECT_OK(wtex_view_vk_view(layer_view(r->target, 1), &view));
    EXPECT_OK(wtex_texture_vk_view(r->atlas, &view));
    wtex_encoder *encoder = test_encoder(r->device);
    encode(r, encoder);
    test_finish(encoder);
    wtex_texture_destroy(r->leftovers[r->number % LEFTOVERS]);
    test_unwind(mark);
}

void render_frame(renderer *r) {
    size_t mark = test_mark();
    open_frame *frame = frame_begin(r->application);
    render_without_submits(r);

    wtex_encoder *encoder = test_encoder(r->device);
    encode(r, encoder);
    const wtex_attachment samples = {r->samples}, second = {.view = layer_view(r->target, 1)};
    EXPECT_OK(wtex_clear_attachment(encoder, &samples, NULL));
    EXPECT_OK(wtex_resolve_attachment(encoder, &samples, &second));
    test_submit(r->device, encoder);

    VkCommandBuffer commands = app_begin(r->application);
    encoder = frame_encoder(frame, commands);
    encode(r, encoder);
    wtex_readback_release(r->pick);
    EXPECT_OK(
        wtex_encoder_read(encoder, AT(r->target), (wtex_extent){1, 1}, WTEX_READ_BYTES, &r->pick));
    r->picked_number = r->number;
    EXPECT_OK(wtex_encoder_finish(encoder, NULL));
    app_submit(r->application, commands, THROUGH_WTEX);
    frame_end(frame);
    uint32_t texel;
    CHECK(wtex_readback_poll(r->pick, &texel, sizeof texel) <= WTEX_PENDING);
    EXPECT_OK(wtex_flush(r->device, NULL));
    test_unwind(mark);
}

void renderer_check(renderer *r) {
    uint32_t texel;
    EXPECT_OK(wtex_read_texture(r->device, AT(r->atlas), (wtex_extent){1, 1}, WTEX_READ_BYTES,
                                &texel, sizeof texel));
    CHECK_EQ(texel, r->number);
    if (r->pick) {
        EXPECT_OK(wtex_readback_wait(r->pick, &texel, sizeof texel));
        CHECK_EQ(texel, r->picked_number);
    }
}
