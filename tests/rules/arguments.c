// NULL arguments and unknown enum values, each refused by name.
#include "cases.h"

#define ONE SIZE(1, 1, 1)

static wtex_texture_info texture_out;
static wtex_view_info view_out;

static void null_in_creation(void) {
    wtex_device_info device;
    wtex_buffer_info buffer;
    wtex_texture_desc desc = {.size = {1, 1, 1}, .format = WTEX_FORMAT_R8_UNORM, .usage = SRC};
    OUTSIDE(VALIDATE(device_request, NULL, NULL, 0, &device), "adapter is NULL");
    OUTSIDE(VALIDATE(texture_create, NULL, &desc, &texture_out), "device is NULL");
    OUTSIDE(VALIDATE(texture_create, &full, NULL, &texture_out), "desc is NULL");
    desc.view_format_count = 1;
    OUTSIDE(VALIDATE(texture_create, &full, &desc, &texture_out), "view_formats is NULL");
    OUTSIDE(VALIDATE(resize, NULL, 1, 1, &texture_out), "texture is NULL");
    OUTSIDE(VALIDATE(view_create, NULL, NULL, &view_out), "texture is NULL");
    OUTSIDE(VALIDATE(buffer_create, NULL, &(wtex_buffer_desc){0}, &buffer), "device is NULL");
    OUTSIDE(VALIDATE(buffer_create, &full, NULL, &buffer), "desc is NULL");
}

static void null_in_buffer_calls(void) {
    const wtex_buffer_info *buffer = make_buffer(4, BUFFER_COPY);
    OUTSIDE(VALIDATE(map, NULL, WTEX_MAP_READ, 0, 0, &range), "buffer is NULL");
    OUTSIDE(VALIDATE(map_wait, NULL), "buffer is NULL");
    OUTSIDE(VALIDATE(mapped_range, NULL, 0, 0, NULL, 0, &range), "buffer is NULL");
    OUTSIDE(VALIDATE(write_buffer, NULL, buffer, 0, memory, 4), "device is NULL");
    OUTSIDE(VALIDATE(write_buffer, &full, buffer, 0, NULL, 4), "data is NULL");
    INSIDE(VALIDATE(write_buffer, &full, buffer, 0, NULL, 0));
    OUTSIDE(VALIDATE(submit_buffer, NULL), "buffer is NULL");
    OUTSIDE(VALIDATE(expose_buffer, NULL), "buffer is NULL");
}

static void null_in_copies(void) {
    const wtex_texture_info *t = RGBA;
    const wtex_buffer_info *b = make_buffer(4, BUFFER_COPY);
    OUTSIDE(VALIDATE(write_texture, NULL, CORNER, t, memory, 4, NULL, ONE, &linear), "device is");
    OUTSIDE(VALIDATE(write_texture, &full, CORNER, t, NULL, 4, NULL, ONE, &linear), "data is");
    INSIDE(VALIDATE(write_texture, &full, CORNER, t, NULL, 0, NULL, SIZE(0, 1, 1), &linear));
    OUTSIDE(write_box(t, NULL, ONE), "destination is NULL");
    OUTSIDE(write_box(NULL, CORNER, ONE), "destination.texture is NULL");
    OUTSIDE(VALIDATE(copy_buffer_to_texture, &encoder, NULL, b, CORNER, t, ONE, &linear),
            "source is NULL");
    OUTSIDE(VALIDATE(copy_texture_to_buffer, &encoder, CORNER, t, NULL, b, ONE, &linear),
            "destination is NULL");
    const wtex_external_source source = {0};
    const wtex_external_dest to = {0};
    OUTSIDE(VALIDATE(copy_external, NULL, &source, NULL, &to, t, ONE), "device is NULL");
    OUTSIDE(VALIDATE(copy_external, &full, NULL, NULL, &to, t, ONE), "source is NULL");
    OUTSIDE(VALIDATE(copy_external, &full, &source, NULL, NULL, t, ONE), "destination is NULL");
    OUTSIDE(VALIDATE(texture_read, NULL, WTEX_READ_BYTES, &read_info), "texture is NULL");
    OUTSIDE(VALIDATE(read_texture, NULL, CORNER, t, ONE, 0, &read_info), "device is NULL");
    OUTSIDE(VALIDATE(read_destination, NULL, 4, NULL, 4, false), "data is NULL");
    INSIDE(VALIDATE(read_destination, NULL, 0, NULL, 0, false));
    OUTSIDE(VALIDATE(attachment, &encoder, NULL, NULL, targets), "attachment is NULL");
    OUTSIDE(VALIDATE(resolve, &encoder, NULL, ON(.texture = t), targets), "source is NULL");
}

static void null_in_interop(void) {
    wtex_texture_info *texture = RGBA;
    const wtex_import_info import = {.missing = "handles.queue", .single_threaded = true};
    OUTSIDE(VALIDATE(import, NULL), "import is NULL");
    OUTSIDE(VALIDATE(import, &import), "handles.queue is NULL");
    OUTSIDE(VALIDATE(imported, NULL), "device is NULL");
    OUTSIDE(VALIDATE(wrap, NULL, texture), "image is NULL");
    OUTSIDE(VALIDATE(wrap, &(wtex_wrap_info){0}, texture), "image.image is NULL");
    OUTSIDE(VALIDATE(layout, "layout", NULL, 0, &(wtex_layout_info){0}), "texture is NULL");
    OUTSIDE(VALIDATE(layout, "layout", texture, 0, NULL), "layout is NULL");
    OUTSIDE(VALIDATE(expose_texture, NULL), "texture is NULL");
    OUTSIDE(VALIDATE(expose_view, NULL), "view is NULL");
}

RULE(NULL_ARGUMENT) {
    INSIDE(VALIDATE(pointer, "ticket", memory));
    OUTSIDE(VALIDATE(pointer, "ticket", NULL), "ticket is NULL");
    OUTSIDE(VALIDATE(submit, NULL, &(wtex_commands_info){0}, false), "device is NULL");
    OUTSIDE(VALIDATE(submit, &full, NULL, false), "commands is NULL");
    OUTSIDE(VALIDATE(submit_texture, NULL, false), "texture is NULL");
    null_in_creation();
    null_in_buffer_calls();
    null_in_copies();
    null_in_interop();
}

// `call` passes with `member` at its last value, and names it for the next one and for -1.
#define LAST_VALUE(member, last, call)                                                             \
    do {                                                                                           \
        (member) = (last) + 1;                                                                     \
        OUTSIDE(call, #member " is");                                                              \
        (member) = UINT32_MAX;                                                                     \
        OUTSIDE(call, "4294967295");                                                               \
        (member) = (last);                                                                         \
        INSIDE(call);                                                                              \
    } while (0)

static void unknown_in_creation(void) {
    wtex_tuning tuning = {0};
#define TUNED VALIDATE(device_desc, &(wtex_device_desc){.tuning = tuning})
    LAST_VALUE(tuning.host_copy, WTEX_PATH_ALWAYS, TUNED);
    LAST_VALUE(tuning.compute_copy, WTEX_PATH_ALWAYS, TUNED);
    LAST_VALUE(tuning.draw_copy, WTEX_PATH_ALWAYS, TUNED);
    LAST_VALUE(tuning.inline_write, WTEX_PATH_ALWAYS, TUNED);
    LAST_VALUE(tuning.shader_convert, WTEX_PATH_ALWAYS, TUNED);
    LAST_VALUE(tuning.blit, WTEX_PATH_ALWAYS, TUNED);
    LAST_VALUE(tuning.bands, WTEX_PATH_ALWAYS, TUNED);
    LAST_VALUE(tuning.transfer_queue, WTEX_PATH_ALWAYS, TUNED);

    wtex_format format, listed = WTEX_FORMAT_LAST;
    uint32_t dimension = 0;
#define DESC (wtex_texture_desc){NULL, {12, 12, 1}, format, SAMPLED, dimension, 1, 1, 1, &listed}
#define CREATED VALIDATE(texture_create, &full, &DESC, &texture_out)
    LAST_VALUE(format, WTEX_FORMAT_LAST, CREATED);
    LAST_VALUE(dimension, WTEX_DIMENSION_3D, CREATED);
    const wtex_texture_info *volume = make_texture(DESC);
    listed = WTEX_FORMAT_UNDEFINED;
    OUTSIDE(CREATED, "a view format is 0");
    format = WTEX_FORMAT_UNDEFINED;
    OUTSIDE(CREATED, "format is 0");

    dimension = 0;
#define VIEWED                                                                                     \
    VALIDATE(view_create, volume, &(wtex_view_desc){.format = format, .dimension = dimension},     \
             &view_out)
    LAST_VALUE(format, WTEX_FORMAT_LAST, VIEWED);
    LAST_VALUE(dimension, WTEX_VIEW_DIMENSION_3D, VIEWED);
}

static void unknown_in_external_copies(void) {
    const wtex_texture_info *from = RGBA, *to = RGBA;
    const wtex_video_plane plane = {memory, 4, 0};
    wtex_pixels pixels = {.data = memory, .size = 16, .width = 1, .height = 1};
    wtex_video_frame video = {.coded_width = 1, .coded_height = 1, .planes = {plane, plane, plane}};
    wtex_canvas canvas = {0};
    wtex_external_dest destination = {0};
#define COPIED(kind)                                                                               \
    VALIDATE(copy_external, &full, &(wtex_external_source){.kind = &(kind)}, from, &destination,   \
             to, ONE)
    LAST_VALUE(pixels.channels, WTEX_CHANNELS_GREY_ALPHA, COPIED(pixels));
    LAST_VALUE(pixels.type, WTEX_CHANNEL_FLOAT32, COPIED(pixels));
    LAST_VALUE(pixels.color_space, WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR, COPIED(pixels));
    LAST_VALUE(pixels.alpha, WTEX_ALPHA_OPAQUE, COPIED(pixels));
    LAST_VALUE(canvas.color_space, WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR, COPIED(canvas));
    LAST_VALUE(canvas.alpha, WTEX_ALPHA_OPAQUE, COPIED(canvas));
    LAST_VALUE(video.format, WTEX_VIDEO_I444P12, COPIED(video));
    LAST_VALUE(video.matrix, WTEX_MATRIX_RGB, COPIED(video));
    LAST_VALUE(video.chroma_siting, WTEX_SITING_TOP_LEFT, COPIED(video));
    LAST_VALUE(video.primaries, WTEX_PRIMARIES_SMPTE432, COPIED(video));
    LAST_VALUE(destination.color_space, WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR, COPIED(pixels));
    LAST_VALUE(video.transfer, WTEX_TRANSFER_LINEAR, COPIED(video));
    LAST_VALUE(pixels.primaries, WTEX_PRIMARIES_SMPTE432, COPIED(pixels));
    LAST_VALUE(pixels.transfer, WTEX_TRANSFER_LINEAR, COPIED(pixels));
}

RULE(UNKNOWN_ENUM) {
    const wtex_texture_info *depth = OF_FORMAT(DEPTH16_UNORM);
    wtex_aspect aspect;
    wtex_read_as as;
    LAST_VALUE(aspect, WTEX_ASPECT_DEPTH_ONLY,
               write_box(depth, AT(.aspect = aspect), SIZE(16, 16, 1)));
    LAST_VALUE(aspect, WTEX_ASPECT_DEPTH_ONLY,
               VALIDATE(view_create, depth, &(wtex_view_desc){.aspect = aspect}, &view_out));
    LAST_VALUE(
        aspect, WTEX_ASPECT_DEPTH_ONLY,
        VALIDATE(attachment, &encoder, ON(.texture = depth, .aspect = aspect), NULL, targets));
    LAST_VALUE(as, WTEX_READ_FLOATS,
               VALIDATE(read_texture, &full, CORNER, depth, ONE, as, &read_info));
    unknown_in_creation();
    unknown_in_external_copies();
}
