// Imported devices, wrapped images, layouts and frames.
#include "cases.h"

#define IMPORT(...) VALIDATE(import, &(wtex_import_info){__VA_ARGS__})
#define IMPORTED(...) VALIDATE(imported, &(wtex_imported_info){__VA_ARGS__})

static const wtex_layout_info general = {.value = 1, .name = "GENERAL"};
static const wtex_layout_info unknown = {.value = 8};
static const wtex_layout_info color = {2, "COLOR_ATTACHMENT_OPTIMAL", RENDER, WTEX_PLANE_COLOR};

// An image that suits any description.
static wtex_wrap_info good_image(void) {
    return (wtex_wrap_info){.has_image = true,
                            .has_layout = true,
                            .usage = SRC | DST | SAMPLED | STORAGE | RENDER,
                            .real_format = 37,
                            .format_matches = true,
                            .mutable_format = true,
                            .cube_compatible = true,
                            .array_2d_compatible = true};
}

static wtex_status wrap(wtex_wrap_info image, wtex_texture_info *texture) {
    wtex_status status = VALIDATE(wrap, &image, texture);
    CHECK(texture->wrapped && texture->invalid == (status != WTEX_OK));
    CHECK(texture->swapchain == image.swapchain && texture->real_format == image.real_format);
    return status;
}

static wtex_status rest_in(const wtex_layout_info *layout, const wtex_texture_info *texture) {
    return VALIDATE(layout, "resting_layout", texture, texture->usage, layout);
}

static wtex_status state(const wtex_texture_info *texture, const wtex_layout_info *before,
                         const wtex_layout_info *after) {
    return VALIDATE(set_layouts, &frame_encoder, texture, texture->usage, before, after);
}

RULE(IMPORT_LOCKING) {
    INSIDE(IMPORT(.lock_queue = true, .unlock_queue = true));
    INSIDE(IMPORT(.single_threaded = true));
    OUTSIDE(IMPORT(0), "or set single_threaded");
    OUTSIDE(IMPORT(.lock_queue = true), "unlock_queue is NULL");
    OUTSIDE(IMPORT(.unlock_queue = true, .single_threaded = true), ": lock_queue is NULL");
}

RULE(IMPORT_VERSION) {
    INSIDE(IMPORTED(1, 1, true, 0, true));
    INSIDE(IMPORTED(2, 0, true, 0, true));
    OUTSIDE(IMPORTED(1, 0, true, 0, true), "has Vulkan 1.0");
    OUTSIDE(IMPORTED(0, 9, true, 0, true), "has Vulkan 0.9");
}

RULE(IMPORT_TIMELINE) {
    INSIDE(IMPORTED(1, 3, true, 0, true));
    OUTSIDE(IMPORTED(1, 3, false, 0, true), "timelineSemaphore");
}

RULE(IMPORT_QUEUE_FAMILY) {
    INSIDE(IMPORTED(1, 3, true, 2, true));
    OUTSIDE(IMPORTED(1, 3, true, 2, false), "queue_family 2");
    OUTSIDE(IMPORTED(1, 3, true, 0, true, 7, true), "transfer_queue_family 7");
}

RULE(EXPOSE_VIEW_USAGE) {
    static const wtex_usage enough[] = {SAMPLED, STORAGE, RENDER};
    for (size_t i = 0; i < COUNT_OF(enough); i++) {
        const wtex_view_info *view = VIEW(TEXTURE(.usage = enough[i]), 0);
        INSIDE(VALIDATE(expose_view, view));
    }
    const wtex_view_info *view = VIEW(RGBA, .usage = SRC | DST);
    OUTSIDE(VALIDATE(expose_view, view), "usage COPY_SRC|COPY_DST");
}

RULE(WRAP_LAYOUT) {
    wtex_wrap_info image = good_image();
    INSIDE(wrap(image, RGBA));
    image.has_layout = false;
    OUTSIDE(wrap(image, RGBA), "UNDEFINED");
    image.discard = true;
    INSIDE(wrap(image, RGBA));
    image.discard = false;
    image.swapchain = true;
    INSIDE(wrap(image, RGBA));
}

RULE(WRAP_USAGE) {
    wtex_wrap_info image = good_image();
    image.usage = RENDER | SRC;
    INSIDE(wrap(image, TEXTURE(.usage = RENDER | SRC)));
    INSIDE(wrap(image, TEXTURE(.usage = RENDER | TRANSIENT)));
    OUTSIDE(wrap(image, TEXTURE(.usage = RENDER | DST)), "has usage COPY_DST, but");
}

static uint32_t families;

#define OPTIONS(...) VALIDATE(options, &(wtex_options_info){__VA_ARGS__}, &families)

RULE(IMPORT_SUBMIT_2) {
    INSIDE(VALIDATE(submit_2, true));
    OUTSIDE(VALIDATE(submit_2, false), "synchronization2");
}

RULE(OPTIONS_BITS) {
    INSIDE(OPTIONS(.of_buffer = true));
    OUTSIDE(OPTIONS(.unfit_usage = 0x40), "the texture asks for 0x40 in vulkan.usage");
    OUTSIDE(OPTIONS(.of_buffer = true, .unfit_flags = 3),
            "the buffer asks for 0x3 in vulkan.flags");
    BREAKS(NULL_ARGUMENT, VALIDATE(options, NULL, &families), "options");
}

RULE(OPTIONS_DEVICE_ADDRESS) {
    INSIDE(OPTIONS(.lacks_device_address = false));
    OUTSIDE(OPTIONS(.lacks_device_address = true), "enable bufferDeviceAddress");
}

RULE(OPTIONS_QUEUE_FAMILY) {
    static const uint32_t named[] = {2, 0, 2, 32};
    INSIDE(OPTIONS(.queue_family_count = 3, .queue_families = named, .adapter_families = 3));
    CHECK_EQ(families, 5);
    OUTSIDE(OPTIONS(.queue_family_count = 3, .queue_families = named, .adapter_families = 2),
            "queue family 2, but the adapter has 2");
    OUTSIDE(OPTIONS(.queue_family_count = 4, .queue_families = named, .adapter_families = 40),
            "queue family 32");
    BREAKS(NULL_ARGUMENT, OPTIONS(.queue_family_count = 1), "vulkan.queue_families");
}

RULE(WRAP_FORMAT) {
    wtex_wrap_info image = good_image();
    INSIDE(wrap(image, RGBA));
    image.format_matches = false;
    OUTSIDE(wrap(image, OF_FORMAT(R8_UNORM)), "r8unorm, but its image's VkFormat 37");
}

RULE(WRAP_CHANNELS) {
    wtex_wrap_info image = good_image();
    wtex_texture_info *screen = RGBA;
    const wtex_buffer_info *buffer = make_buffer(4096, BUFFER_COPY);
    const wtex_extent one = SIZE(1, 1, 1);
    INSIDE(write_box(screen, CORNER, one));
    image.swapped_channels = true;
    INSIDE(wrap(image, screen));
    OUTSIDE(write_box(screen, CORNER, one), "use wtex_blit_texture");
    OUTSIDE(upload(buffer, ROOMY, screen, CORNER, one), "swapped");
    OUTSIDE(download(buffer, ROOMY, screen, CORNER, one), "swapped");
    OUTSIDE(copy(screen, CORNER, RGBA, CORNER, one), "the source");
    OUTSIDE(copy(RGBA, CORNER, screen, CORNER, one), "the destination");
    OUTSIDE(VALIDATE(texture_read, screen, WTEX_READ_FLOATS, &read_info), "swapped");
    const wtex_external_dest to = {0};
    const wtex_external_source pixels = {.pixels = &(wtex_pixels){memory, 4, 1, 1}};
    OUTSIDE(VALIDATE(copy_external, &full, &pixels, NULL, &to, screen, one), "swapped");
    const wtex_external_source canvas = {.canvas = &(wtex_canvas){0}};
    INSIDE(VALIDATE(copy_external, &full, &canvas, RGBA, &to, screen, one));
    BREAKS(RESOLVE_FORMATS,
           VALIDATE(resolve, &encoder, ON(TEXTURE(.usage = RENDER, .sample_count = 4)), ON(screen),
                    targets),
           "has VkFormat 0, but the target has 37");
}

RULE(WRAP_FLAGS) {
    const wtex_format srgb = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    const wtex_view_desc cube = {.dimension = WTEX_VIEW_DIMENSION_CUBE};
    wtex_texture_info *faces = TEXTURE(.size = {4, 4, 6});
    wtex_view_info view;
    wtex_wrap_info image = good_image();
    INSIDE(wrap(image, TEXTURE(.view_format_count = 1, .view_formats = &srgb)));
    INSIDE(wrap(image, TEXTURE(.dimension = WTEX_DIMENSION_3D)));
    INSIDE(wrap(image, faces));
    INSIDE(VALIDATE(view_create, faces, &cube, &view));
    image.mutable_format = image.cube_compatible = image.array_2d_compatible = false;
    OUTSIDE(wrap(image, TEXTURE(.view_format_count = 1, .view_formats = &srgb)), "MUTABLE_FORMAT");
    OUTSIDE(wrap(image, TEXTURE(.dimension = WTEX_DIMENSION_3D)), "2D_ARRAY_COMPATIBLE");
    INSIDE(wrap(image, TEXTURE(.dimension = WTEX_DIMENSION_3D, .usage = SAMPLED)));
    INSIDE(wrap(image, faces));
    OUTSIDE(VALIDATE(view_create, faces, &cube, &view), "CUBE_COMPATIBLE");
}

RULE(WRAP_DISCARD) {
    wtex_wrap_info image = good_image();
    wtex_texture_info *texture = TEXTURE(.usage = SAMPLED);
    image.discard = true;
    image.usage = SAMPLED | DST;
    INSIDE(wrap(image, texture));
    INSIDE(state(texture, NULL, &general));
    image.usage = SAMPLED | RENDER;
    INSIDE(wrap(image, texture));
    INSIDE(VALIDATE(set_layouts, &frame_encoder, texture, image.usage, NULL, &general));
    OUTSIDE(state(texture, NULL, &general), "TRANSFER_DST");
    image.usage = SAMPLED | SRC | STORAGE;
    OUTSIDE(wrap(image, texture), "TRANSFER_DST");
}

RULE(WRAP_MIPMAPS) {
    wtex_wrap_info image = good_image();
    wtex_texture_info *texture = TEXTURE(.usage = SAMPLED, .mip_level_count = 2);
    INSIDE(wrap(image, texture));
    INSIDE(VALIDATE(generate_mipmaps, &encoder, texture));
    image.usage = SAMPLED;
    INSIDE(wrap(image, texture));
    OUTSIDE(VALIDATE(generate_mipmaps, &encoder, texture), "TRANSFER_DST");
}

RULE(LAYOUT_UNKNOWN) {
    INSIDE(rest_in(&general, RGBA));
    OUTSIDE(rest_in(&unknown, RGBA), "VkImageLayout 8 as resting_layout");
    OUTSIDE(state(RGBA, &unknown, &general), "as before");
    OUTSIDE(state(RGBA, NULL, &unknown), "as after");
}

RULE(LAYOUT_USAGE) {
    INSIDE(rest_in(&color, TEXTURE(.usage = RENDER)));
    OUTSIDE(rest_in(&color, TEXTURE(.usage = SAMPLED)),
            "resting_layout COLOR_ATTACHMENT_OPTIMAL needs one of RENDER_ATTACHMENT");
    OUTSIDE(rest_in(&color, OF_FORMAT(DEPTH16_UNORM)), "depth16unorm");
}

RULE(SWAPCHAIN_LAYOUTS) {
    wtex_texture_info *texture = RGBA;
    texture->swapchain = true;
    INSIDE(VALIDATE(submit_texture, texture, true));
    OUTSIDE(VALIDATE(submit_texture, texture, false), "wtex_encoder_set_layouts");
}

RULE(DEBUG_GROUPS) {
    wtex_encoder_info grouped = encoder;
    grouped.debug_groups = 2;
    INSIDE(VALIDATE(push_debug_group, &encoder, ""));
    INSIDE(VALIDATE(pop_debug_group, &grouped));
    INSIDE(VALIDATE(debug_groups, &encoder));
    OUTSIDE(VALIDATE(pop_debug_group, &encoder), "no debug group open");
    OUTSIDE(VALIDATE(debug_groups, &grouped), "2 debug groups open");
    BREAKS(NULL_ARGUMENT, VALIDATE(push_debug_group, &encoder, NULL), "label");
    grouped.finished = true;
    BREAKS(ENCODER_FINISHED, VALIDATE(push_debug_group, &grouped, ""), "finished");
    BREAKS(ENCODER_FINISHED, VALIDATE(pop_debug_group, &grouped), "finished");
    BREAKS(ENCODER_FINISHED, VALIDATE(debug_groups, &grouped), "finished");
}

RULE(FRAME_SUBMIT) {
    INSIDE(VALIDATE(encoder_submit, &encoder));
    OUTSIDE(VALIDATE(encoder_submit, &frame_encoder), "wtex_encoder_finish");
}

RULE(FRAME_ENDED) {
    INSIDE(VALIDATE(finish, &frame_encoder, false));
    OUTSIDE(VALIDATE(finish, &frame_encoder, true), "wtex_frame_end");
}

RULE(FRAME_READ_WAIT) {
    INSIDE(VALIDATE(readback_wait, false));
    OUTSIDE(VALIDATE(readback_wait, true), "wtex_frame_end");
}
