// The program that faults are injected into. Between them, its scenes use every feature.
#include "trial.h"

#include <string.h>
#include <wtex/load.h>

#define TEXTURE(index, desc)                                                                       \
    MAKE(texture, s->textures[index], wtex_texture_create(s->device, desc, &s->textures[index]))
#define BUFFER(index, ...)                                                                         \
    MAKE(buffer, s->buffers[index],                                                                \
         wtex_buffer_create(s->device, &(wtex_buffer_desc){"a buffer", __VA_ARGS__},               \
                            &s->buffers[index]))
#define VIEW(index, texture, ...)                                                                  \
    STEP(wtex_view_create(texture, &(wtex_view_desc){"a view", __VA_ARGS__}, &s->views[index]))
#define ENCODER() STEP(wtex_encoder_create(s->device, "an encoder", &s->encoder))
#define FINISH(index)                                                                              \
    do {                                                                                           \
        STEP(wtex_encoder_finish(s->encoder, &s->commands[index]));                                \
        wtex_encoder_release(s->encoder);                                                          \
        s->encoder = NULL;                                                                         \
    } while (0)
#define SUBMIT()                                                                                   \
    do {                                                                                           \
        FINISH(0);                                                                                 \
        STEP(wtex_submit(s->device, 1, s->commands));                                              \
    } while (0)
#define WRITE(to, ...) LENIENT_STEP(write_box(s->device, to, (wtex_extent){__VA_ARGS__}, s->bytes))
#define READ(from, size, ...)                                                                      \
    do {                                                                                           \
        LENIENT_STEP(wtex_read_texture(s->device, from, (wtex_extent){__VA_ARGS__},                \
                                       WTEX_READ_BYTES, s->out, size));                            \
        observe(s->out, size);                                                                     \
    } while (0)
#define COLLECT()                                                                                  \
    do {                                                                                           \
        STEP(wtex_readback_wait(s->readback, s->out, SCENE_BYTES));                                \
        observe(s->out, wtex_readback_size(s->readback));                                          \
    } while (0)
#define READ_BUFFER(buffer)                                                                        \
    do {                                                                                           \
        void *mapped;                                                                              \
        STEP(wtex_buffer_map(buffer, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));                          \
        STEP(wtex_buffer_mapped_range(buffer, 0, WTEX_WHOLE_SIZE, &mapped));                       \
        observe(mapped, (size_t)wtex_buffer_describe(buffer).size);                                \
        STEP(wtex_buffer_unmap(buffer));                                                           \
    } while (0)

static void textures(stage *s) {
    wtex_texture **t = s->textures;
    STEP(wtex_push_error_scope(s->device, WTEX_VALIDATION_ERROR));
    TEXTURE(0, RGBA8({16, 16, 2}, .mip_level_count = 2, .label = "a texture"));
    WRITE(AT(t[0]), 16, 16);
    WRITE(AT(t[0], 0, {3, 4, 1}), 5, 6);
    WRITE(AT(t[0], 0, {4, 5, 1}), 5, 6);
    READ(AT(t[0]), 2048, 16, 16, 2);
    LENIENT_STEP(wtex_texture_read_floats(t[0], (void *)s->out, 1024));
    observe(s->out, 4096);
    STEP(wtex_read_texture_async(s->device, AT(t[0], 1), (wtex_extent){8, 8}, WTEX_READ_FLOATS,
                                 &s->readback));
    STEP(wtex_texture_resize(t[0], 9, 7));
    WRITE(AT(t[0], 0, {1, 1}), 2, 2);
    wtex_error error;
    STEP(wtex_pop_error_scope(s->device, &error));
    CHECK_EQ(error.status, WTEX_OK);
    COLLECT();
    uint64_t ticket;
    STEP(wtex_flush(s->device, &ticket));
    STEP(wtex_wait(s->device, ticket, WTEX_FOREVER));
    wtex_device_trim(s->device);
    READ(AT(t[0]), 252, 9, 7);
}

// More than the staging cap, so that writes wait for blocks and go out unasked.
static void large_transfers(stage *s) {
    wtex_texture **t = s->textures;
    TEXTURE(0, RGBA8({LARGE_SIDE, LARGE_SIDE}));
    TEXTURE(1, RGBA8({512, 1040}));
    WRITE(AT(t[0]), LARGE_SIDE, LARGE_SIDE);
    WRITE(AT(t[1], 0, {0, 1}), 512, 1030);
    WRITE(AT(t[1], 0, {7, 9}), LARGE_SIDE, LARGE_SIDE);
    STEP(wtex_texture_read_async(t[0], WTEX_READ_BYTES, &s->readback));
    READ(AT(t[1], 0, {0, 200}), (size_t)512 * 160 * 4, 512, 160);
    COLLECT();
}

// A fresh texture, one in use, a block that has served before, and a small write.
static void in_place(stage *s) {
    wtex_texture **t = s->textures;
    TEXTURE(0, RGBA8({LARGE_SIDE, LARGE_SIDE}));
    for (uint32_t i = 0; i < 4; i++) {
        const wtex_extent size = {LARGE_SIDE - i, i == 3 ? 2 : LARGE_SIDE};
        void *data;
        size_t bytes;
        LENIENT_STEP(wtex_reserve_write(s->device, AT(t[0]), size, WTEX_FOREVER, &s->reservation,
                                        &data, &bytes));
        memcpy(data, s->bytes + i, bytes / 2);
        LENIENT_STEP(wtex_reservation_commit(s->reservation));
        wtex_reservation_release(s->reservation);
        s->reservation = NULL;
        wtex_readback_release(s->readback);
        STEP(wtex_texture_read_async(t[0], i == 3 ? WTEX_READ_FLOATS : WTEX_READ_BYTES,
                                     &s->readback));
        const void *found;
        STEP(wtex_readback_map(s->readback, WTEX_FOREVER, &found));
        observe(found, wtex_readback_size(s->readback));
    }
}

// No shader may store into these, so where copies are not commands they are draws.
static void srgb_atlases(stage *s) {
    wtex_texture **t = s->textures;
    const wtex_texture_desc desc = {.size = {16, 16, 2},
                                    .format = WTEX_FORMAT_RGBA8_UNORM_SRGB,
                                    .usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST};
    TEXTURE(0, &desc);
    TEXTURE(1, &desc);
    WRITE(AT(t[0], 0, {1, 2}), 5, 6, 2);
    WRITE(AT(t[0], 0, {8, 9, 1}), 7, 3);
    ENCODER();
    STEP(wtex_copy_texture_to_texture(s->encoder, AT(t[0]), AT(t[1], 0, {1, 1}),
                                      (wtex_extent){15, 15, 2}));
    SUBMIT();
    READ(AT(t[1]), 2048, 16, 16, 2);
}

static wtex_status fill_mapping(wtex_buffer *buffer, const uint8_t *bytes) {
    void *data;
    wtex_status status = wtex_buffer_mapped_range(buffer, 8, 100, &data);
    if (status == WTEX_OK)
        memcpy(data, bytes, 100);
    return status;
}

static void buffers(stage *s) {
    wtex_buffer **b = s->buffers;
    const uint64_t large = (uint64_t)LARGE_SIDE * LARGE_SIDE * 4;
    BUFFER(0, 256, WTEX_BUFFER_USAGE_MAP_WRITE | WTEX_BUFFER_USAGE_COPY_SRC, true);
    BUFFER(1, 256, BUFFER_COPY_BOTH, true);
    BUFFER(2, large, BUFFER_COPY_BOTH);
    BUFFER(3, 2048, BUFFER_READ_BACK);
    for (int i = 0; i < 2; i++) {
        STEP(fill_mapping(b[i], s->bytes + i));
        STEP(wtex_buffer_unmap(b[i]));
    }
    LENIENT_STEP(wtex_write_buffer(s->device, b[2], 8, s->bytes, (size_t)large - 12));
    STEP(wtex_write_buffer(s->device, b[1], 200, s->bytes, 16));
    ENCODER();
    STEP(wtex_clear_buffer(s->encoder, b[2], large - 100, 40));
    STEP(wtex_copy_buffer_to_buffer(s->encoder, b[0], 0, b[3], 0, 256));
    STEP(wtex_copy_buffer_to_buffer(s->encoder, b[1], 0, b[3], 256, 256));
    STEP(wtex_copy_buffer_to_buffer(s->encoder, b[2], 0, b[3], 512, 256));
    STEP(wtex_copy_buffer_to_buffer(s->encoder, b[2], large - 256, b[3], 1024, 256));
    SUBMIT();
    READ_BUFFER(b[3]);
    STEP(wtex_buffer_map_async(b[0], WTEX_MAP_WRITE, 0, 128));
    STEP(wtex_buffer_map_wait(b[0], WTEX_FOREVER));
}

// It releases the encoder whatever happens, so a retry records the copy again.
static wtex_status copy_at_once(wtex_device *device, wtex_texture *from, wtex_texture *to) {
    wtex_encoder *encoder;
    wtex_status status = wtex_encoder_create(device, NULL, &encoder);
    if (status == WTEX_OK)
        status = wtex_copy_texture_to_texture(encoder, AT(from), AT(to), (wtex_extent){4, 1});
    if (status == WTEX_OK)
        return wtex_encoder_submit(encoder);
    wtex_encoder_release(encoder);
    return status;
}

static void copies(stage *s) {
    wtex_texture **t = s->textures;
    TEXTURE(0, RGBA8({16, 16, 2}));
    TEXTURE(1, RGBA8({16, 16}));
    TEXTURE(2, (&(wtex_texture_desc){
                   NULL, {16, 1}, WTEX_FORMAT_RGBA8_UNORM, COPY_BOTH, WTEX_DIMENSION_1D}));
    BUFFER(0, 4096, BUFFER_COPY_BOTH);
    const wtex_buffer_copy rows = {s->buffers[0], {256, 256}};
    WRITE(AT(t[0]), 16, 16);
    ENCODER();
    STEP(wtex_copy_texture_to_texture(s->encoder, AT(t[0]), AT(t[1], 0, {2, 2}),
                                      (wtex_extent){9, 9}));
    STEP(wtex_copy_texture_to_texture(s->encoder, AT(t[0]), AT(t[0], 0, {0, 0, 1}),
                                      (wtex_extent){8, 8}));
    STEP(wtex_copy_texture_to_buffer(s->encoder, AT(t[1]), &rows, (wtex_extent){8, 8}));
    FINISH(0);
    ENCODER();
    STEP(wtex_copy_buffer_to_texture(s->encoder, &rows, AT(t[0], 0, {6, 6, 1}),
                                     (wtex_extent){10, 10}));
    STEP(wtex_copy_texture_to_texture(s->encoder, AT(t[0], 0, {0, 9, 1}), AT(t[2]),
                                      (wtex_extent){16, 1}));
    FINISH(1);
    STEP(wtex_submit(s->device, 2, s->commands));
    STEP(copy_at_once(s->device, t[1], t[2]));
    READ(AT(t[0]), 2048, 16, 16, 2);
    READ(AT(t[2]), 64, 16, 1);
}

// A partial first write needs a source of zeros, and the copy a way round through a buffer.
static void compressed(stage *s) {
    wtex_texture **t = s->textures;
    bool bc = wtex_device_features(s->device) & WTEX_FEATURE_TEXTURE_COMPRESSION_BC;
    const wtex_texture_desc desc = {.size = {12, 12},
                                    .format = bc ? WTEX_FORMAT_BC1_RGBA_UNORM
                                                 : WTEX_FORMAT_ETC2_RGB8_UNORM,
                                    .usage = COPY_BOTH,
                                    .mip_level_count = 2};
    TEXTURE(0, &desc);
    TEXTURE(1, &desc);
    LENIENT_STEP(wtex_write_texture(s->device, AT(t[0]), s->bytes, 8, NULL, (wtex_extent){4, 4}));
    ENCODER();
    STEP(wtex_copy_texture_to_texture(s->encoder, AT(t[0]), AT(t[1], 1), (wtex_extent){8, 8}));
    SUBMIT();
    READ(AT(t[1], 1), 32, 8, 8);
    LENIENT_STEP(wtex_write_mips(s->device, t[0], &(wtex_mip_chain){s->bytes, 72 + 32}));
    READ(AT(t[0], 1), 32, 8, 8);
#if HAS_LOAD
    // Two 4x4 DDS files of 24-bit RGB, whose mips must be made.
    uint8_t dds[128 + 48] = {'D',       'D',         'S',         ' ',
                             124,       [12] = 4,    [16] = 4,    [80] = 0x40,
                             [88] = 24, [92] = 0xFF, [97] = 0xFF, [102] = 0xFF};
    memcpy(dds + 128, s->bytes, 48);
    const wtex_file files[] = {{NULL, dds, sizeof dds}, {NULL, dds, sizeof dds}};
    const wtex_load_desc load = {.files = files, .file_count = 2, .label = "a file"};
    LENIENT_STEP(wtex_texture_load(s->device, &load, &t[2], NULL, NULL));
    READ(AT(t[2], 1), 32, 2, 2, 2);
#endif
}

static void passes(stage *s) {
    wtex_texture **t = s->textures;
    const wtex_clear_value value = {{1, 0.2, 0.4, 0.6}, 0.25F, 9};
    TEXTURE(0, RGBA8({8, 8}, .sample_count = 4));
    TEXTURE(1, RGBA8({8, 8, 2}));
    TEXTURE(2, (&(wtex_texture_desc){NULL, {8, 8}, WTEX_FORMAT_DEPTH32_FLOAT, ALL_USES}));
    VIEW(0, t[1], .dimension = WTEX_VIEW_DIMENSION_2D);
    VIEW(1, t[1], .dimension = WTEX_VIEW_DIMENSION_2D, .base_array_layer = 1);
    WRITE(AT(t[1]), 8, 8, 2);
    ENCODER();
    STEP(wtex_clear_attachment(s->encoder, &(wtex_attachment){t[0]}, &value));
    STEP(wtex_clear_attachment(s->encoder, &(wtex_attachment){t[2]}, &value));
    STEP(wtex_resolve_attachment(s->encoder, &(wtex_attachment){t[0]},
                                 &(wtex_attachment){.view = s->views[1]}));
    STEP(wtex_discard_attachment(s->encoder, &(wtex_attachment){.view = s->views[0]}));
    SUBMIT();
    READ(AT(t[1]), 512, 8, 8, 2);
    READ(AT(t[2]), 256, 8, 8);
}

static void external_images(stage *s) {
    wtex_texture **t = s->textures;
    const wtex_pixels pixels = {s->bytes, SCENE_BYTES, LARGE_SIDE, LARGE_SIDE,
                                .channels = WTEX_CHANNELS_BGRA};
    const wtex_video_frame video = {WTEX_VIDEO_NV12, 8, 8, {{s->bytes, 64}, {s->bytes + 64, 32}}};
    TEXTURE(0, RGBA8({LARGE_SIDE, LARGE_SIDE}));
    wtex_external_dest to = {t[0], .premultiplied_alpha = true};
    LENIENT_STEP(wtex_copy_external_image_to_texture(
        s->device, &(wtex_external_source){&pixels, .flip_y = true}, &to,
        (wtex_extent){LARGE_SIDE, LARGE_SIDE}));
    LENIENT_STEP(wtex_copy_external_image_to_texture(
        s->device, &(wtex_external_source){.video = &video}, &to, (wtex_extent){8, 8}));
    READ(AT(t[0]), (size_t)16 * LARGE_SIDE * 4, 16, LARGE_SIDE);
}

static void dispatches(stage *s) {
    wtex_texture **t = s->textures;
    TEXTURE(0, RGBA8({8, 8}));
    TEXTURE(1, RGBA8({8, 8}, .mip_level_count = 3));
    WRITE(AT(t[0]), 8, 8);
    STEP(wtex_copy_external_image_to_texture(
        s->device, &(wtex_external_source){.canvas = &(wtex_canvas){t[0]}, .flip_y = true},
        &(wtex_external_dest){t[1]}, (wtex_extent){8, 7}));
    ENCODER();
    STEP(wtex_generate_mipmaps(s->encoder, t[1]));
    SUBMIT();
    READ(AT(t[1], 2), 16, 2, 2);
}

static wtex_status end_frame(stage *s) {
    wtex_frame *frame = s->frame;
    s->frame = NULL;
    return wtex_frame_end(frame, NULL);
}

// With odd sides, coverage and a box that takes two rounds, every mode runs shaders here.
static void filters_in_a_frame(stage *s) {
    wtex_texture **t = s->textures;
    TEXTURE(0, RGBA8({70, 37}, .mip_level_count = 3));
    TEXTURE(1, RGBA8({6, 5}, .mip_level_count = 2));
    WRITE(AT(t[0]), 70, 37);
    VkCommandBuffer commands = app_begin(s->application);
    STEP(wtex_frame_begin(s->device, &s->frame));
    STEP(wtex_frame_encoder(s->frame, commands, NULL, &s->encoder));
    STEP(wtex_encoder_allow_bindings(s->encoder));
    STEP(wtex_generate_mipmaps_with_options(
        s->encoder, t[0], &(wtex_mipmap_options){.weight_by_alpha = true, .alpha_cutoff = 0.5F}));
    STEP(wtex_copy_canvas_to_texture(
        s->encoder, &(wtex_external_source){.canvas = &(wtex_canvas){t[0], 2}},
        &(wtex_external_dest){t[1], .premultiplied_alpha = true}, (wtex_extent){6, 4}));
    STEP(wtex_blit_texture(s->encoder, &(wtex_blit_region){t[0]},
                           &(wtex_blit_region){t[1], .rect = {2, 4, 1, 1}}));
    STEP(wtex_generate_mipmaps(s->encoder, t[1]));
    STEP(wtex_encoder_finish(s->encoder, NULL));
    VK(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit = app_submit_info(&commands);
    STEP(wtex_submit_vulkan(s->device, 1, &submit, VK_NULL_HANDLE, NULL));
    STEP_WITH(false, end_frame(s), WTEX_OK);
    READ(AT(t[1], 1), 24, 3, 2);
}

static void frames(stage *s) {
    wtex_texture **t = s->textures;
    const wtex_texture_desc *desc = RGBA8({8, 8}, .label = "shared");
    wtex_vulkan_image image = {
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .discard = true};
    app_image(s->application, desc, &image);
    MAKE(texture, t[0], wtex_texture_wrap(s->device, desc, &image, &t[0]));
    TEXTURE(1, desc);
    TEXTURE(2, desc);
    BUFFER(0, 64, BUFFER_COPY_BOTH);
    VIEW(0, t[1], .mip_level_count = 1);
    WRITE(AT(t[1], 0, {1, 1}), 4, 4);
    VkImageView view;
    VkBuffer buffer;
    STEP(wtex_view_vk_view(s->views[0], &view));
    STEP(wtex_texture_vk_view(t[0], &view));
    STEP(wtex_buffer_vk_buffer(s->buffers[0], &buffer));

    VkCommandBuffer commands = app_begin(s->application);
    STEP(wtex_frame_begin(s->device, &s->frame));
    STEP(wtex_frame_encoder(s->frame, commands, NULL, &s->encoder));
    STEP(wtex_encoder_set_layouts(s->encoder, t[0], VK_IMAGE_LAYOUT_UNDEFINED,
                                  wtex_texture_vk_layout(t[0])));
    STEP(wtex_clear_attachment(s->encoder, &(wtex_attachment){t[2]},
                               &(wtex_clear_value){{1, 0, 1}}));
    STEP(wtex_copy_texture_to_texture(s->encoder, AT(t[1]), AT(t[0]), (wtex_extent){4, 4}));
    STEP(wtex_copy_texture_to_texture(s->encoder, AT(t[2]), AT(t[0], 0, {5, 5}),
                                      (wtex_extent){2, 2}));
    STEP(wtex_encoder_read(s->encoder, AT(t[0]), (wtex_extent){8, 8}, WTEX_READ_BYTES,
                           &s->readback));
    STEP(wtex_encoder_finish(s->encoder, NULL));
    VK(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit = app_submit_info(&commands);
    STEP(wtex_submit_vulkan(s->device, 1, &submit, VK_NULL_HANDLE, NULL));
    STEP(wtex_texture_resize(t[2], 3, 3));
    STEP_WITH(false, end_frame(s), WTEX_OK); // it has ended, whatever the status
    COLLECT();
    STEP(wtex_wait_idle(s->device));
}

static void engine_calls(stage *s) {
    wtex_texture **t = s->textures;
    const wtex_vulkan_options input = {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
                                       VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT};
    TEXTURE(0, RGBA8({8, 8}, .vulkan = &input));
    BUFFER(0, 64, BUFFER_COPY_BOTH,
           .vulkan = &(wtex_vulkan_options){VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT});
    VIEW(0, t[0], .mip_level_count = 1);
    VkImageView view;
    STEP(wtex_view_vk_view(s->views[0], &view));
    STEP(wtex_texture_set_label(t[0], "albedo"));
    STEP(wtex_view_set_label(s->views[0], "its view"));
    STEP(wtex_buffer_set_label(s->buffers[0], "palette"));
    ENCODER();
    STEP(wtex_push_debug_group(s->encoder, "outer"));
    STEP(wtex_push_debug_group(s->encoder, "inner"));
    STEP(wtex_clear_attachment(s->encoder, &(wtex_attachment){t[0]},
                               &(wtex_clear_value){{1, 0, 1}}));
    STEP(wtex_pop_debug_group(s->encoder));
    STEP(wtex_clear_buffer(s->encoder, s->buffers[0], 0, 64));
    STEP(wtex_pop_debug_group(s->encoder));
    SUBMIT();
    READ(AT(t[0]), 256, 8, 8);
    STEP(wtex_texture_resize(t[0], 4, 4));
    STEP(wtex_wait_idle(s->device));
    wtex_device_trim(s->device);
    READ(AT(t[0]), 64, 4, 4);
}

const scene scenes[SCENE_COUNT] = {{"textures", textures},
                                   {"large transfers", large_transfers},
                                   {"in place", in_place},
                                   {"sRGB atlases", srgb_atlases},
                                   {"buffers", buffers},
                                   {"copies", copies},
                                   {"compressed", compressed},
                                   {"passes", passes},
                                   {"external images", external_images},
                                   {"dispatches", dispatches},
                                   {"engine calls", engine_calls},
                                   {"frames", frames},
                                   {"filters in a frame", filters_in_a_frame}};
