// The rules that hold for the objects of every call.
#include "cases.h"

#define ONE SIZE(1, 1, 1)
#define ALL SIZE(16, 16, 1)

static const wtex_layout_info general = {.value = 1, .name = "GENERAL"};
static const wtex_pixels pixel = {.data = memory, .size = 4, .width = 1, .height = 1};
static const wtex_external_source from_pixel = {.pixels = &pixel};
static const wtex_external_source from_canvas = {.canvas = &(wtex_canvas){0}};
static const wtex_external_dest to_corner = {0};
static const wtex_buffer_copy roomy = {.layout = {0, 256, 16}};

// Every use of a texture, so that one loop can show that none of them misses a rule.
enum {
    // These reach the queue at once.
    WRITE,
    READ_BOX,
    EXTERNAL_TO,
    EXTERNAL_FROM,
    // These are commands.
    UPLOAD,
    DOWNLOAD,
    COPY_FROM,
    COPY_TO,
    CLEAR,
    RESOLVE_TO,
    MIPMAPS,
    // These are commands of a frame's encoder.
    FRAME_READ,
    SET_LAYOUTS,
    TEXTURE_USES
};

static wtex_status use_texture(int use, const wtex_texture_info *texture) {
    test_context("use %d", use);
    switch (use) {
    case WRITE:
        return write_box(texture, CORNER, ONE);
    case READ_BOX:
        return VALIDATE(read_texture, &full, CORNER, texture, ONE, WTEX_READ_BYTES, &read_info);
    case EXTERNAL_TO:
        return VALIDATE(copy_external, &full, &from_pixel, NULL, &to_corner, texture, ONE);
    case EXTERNAL_FROM: {
        const wtex_texture_info *to = RGBA;
        return VALIDATE(copy_external, &full, &from_canvas, texture, &to_corner, to, ONE);
    }
    case UPLOAD:
        return upload(make_buffer(4, BUFFER_COPY), ROOMY, texture, CORNER, ONE);
    case DOWNLOAD:
        return download(make_buffer(4, BUFFER_COPY), ROOMY, texture, CORNER, ONE);
    case COPY_FROM:
        return copy(texture, CORNER, RGBA, CORNER, ONE);
    case COPY_TO:
        return copy(RGBA, CORNER, texture, CORNER, ONE);
    case CLEAR:
        return VALIDATE(attachment, &encoder, ON(.texture = texture), NULL, targets);
    case RESOLVE_TO: {
        const wtex_texture_info *from = TEXTURE(.sample_count = 4);
        return VALIDATE(resolve, &encoder, ON(.texture = from), ON(.texture = texture), targets);
    }
    case MIPMAPS:
        return VALIDATE(generate_mipmaps, &encoder, texture);
    case FRAME_READ:
        return VALIDATE(encoder_read, &frame_encoder, CORNER, texture, ONE, 0, &read_info);
    default:
        return VALIDATE(set_layouts, &frame_encoder, texture, 0, &general, &general);
    }
}

// The same for buffers.
enum {
    WRITE_BUFFER,
    UPLOAD_FROM,
    DOWNLOAD_TO,
    BUFFER_FROM,
    BUFFER_TO,
    CLEAR_BUFFER,
    BUFFER_USES
};

static wtex_status use_buffer(int use, const wtex_buffer_info *buffer) {
    const wtex_buffer_info *other = make_buffer(4, BUFFER_COPY);
    test_context("use %d", use);
    switch (use) {
    case WRITE_BUFFER:
        return VALIDATE(write_buffer, &full, buffer, 0, memory, 4);
    case UPLOAD_FROM:
        return upload(buffer, ROOMY, RGBA, CORNER, ONE);
    case DOWNLOAD_TO:
        return download(buffer, ROOMY, RGBA, CORNER, ONE);
    case BUFFER_FROM:
        return VALIDATE(copy_buffer_to_buffer, &encoder, buffer, 0, other, 0, 4, &range);
    case BUFFER_TO:
        return VALIDATE(copy_buffer_to_buffer, &encoder, other, 0, buffer, 0, 4, &range);
    default:
        return VALIDATE(clear_buffer, &encoder, buffer, 0, 4, &range);
    }
}

// The same for encoders.
#define ENCODER_USES 12

static wtex_status use_encoder(int use, const wtex_encoder_info *user) {
    const wtex_texture_info *a = RGBA, *b = TEXTURE(.sample_count = 4), *c = RGBA;
    const wtex_buffer_info *x = make_buffer(4, BUFFER_COPY), *y = make_buffer(4, BUFFER_COPY);
    test_context("use %d", use);
    switch (use) {
    case 0:
        return VALIDATE(copy_buffer_to_texture, user, &roomy, x, CORNER, a, ONE, &linear);
    case 1:
        return VALIDATE(copy_texture_to_buffer, user, CORNER, a, &roomy, x, ONE, &linear);
    case 2:
        return VALIDATE(copy_texture_to_texture, user, CORNER, a, CORNER, c, ONE);
    case 3:
        return VALIDATE(copy_buffer_to_buffer, user, x, 0, y, 0, 4, &range);
    case 4:
        return VALIDATE(clear_buffer, user, x, 0, 4, &range);
    case 5:
        return VALIDATE(attachment, user, ON(.texture = a), NULL, targets);
    case 6:
        return VALIDATE(resolve, user, ON(.texture = b), ON(.texture = a), targets);
    case 7:
        return VALIDATE(generate_mipmaps, user, a);
    case 8:
        return VALIDATE(finish, user, false);
    case 9:
        return VALIDATE(encoder_submit, user);
    case 10:
        return VALIDATE(encoder_read, user, CORNER, a, ONE, WTEX_READ_BYTES, &read_info);
    default:
        return VALIDATE(set_layouts, user, a, 0, &general, &general);
    }
}

TEST(every_use_refuses_a_null_handle) {
    for (int use = 0; use < TEXTURE_USES; use++)
        BREAKS(NULL_ARGUMENT, use_texture(use, NULL), "texture");
    for (int use = 0; use < BUFFER_USES; use++)
        BREAKS(NULL_ARGUMENT, use_buffer(use, NULL), " is NULL");
    for (int use = 0; use < ENCODER_USES; use++)
        BREAKS(NULL_ARGUMENT, use_encoder(use, NULL), "encoder is NULL");
}

RULE(OBJECT_INVALID) {
    wtex_texture_info *texture = TEXTURE(.label = "t"), resized;
    wtex_view_info *view = VIEW(RGBA, .label = "v"), made;
    wtex_buffer_info *buffer = make_buffer(4, BUFFER_COPY);
    wtex_commands_info commands = {.device = &full};
    for (int use = 0; use < TEXTURE_USES; use++)
        INSIDE(use_texture(use, texture));
    for (int use = 0; use < BUFFER_USES; use++)
        INSIDE(use_buffer(use, buffer));
    texture->invalid = view->invalid = buffer->invalid = commands.invalid = true;
    for (int use = 0; use < TEXTURE_USES; use++)
        OUTSIDE(use_texture(use, texture), "\"t\" is invalid");
    for (int use = 0; use < BUFFER_USES; use++)
        OUTSIDE(use_buffer(use, buffer), "is invalid");
    OUTSIDE(VALIDATE(view_create, texture, NULL, &made), "\"t\"");
    CHECK(made.invalid);
    OUTSIDE(VALIDATE(resize, texture, 16, 16, &resized), "\"t\"");
    OUTSIDE(VALIDATE(texture_read, texture, WTEX_READ_BYTES, &read_info), "\"t\"");
    OUTSIDE(VALIDATE(expose_texture, texture), "\"t\"");
    OUTSIDE(VALIDATE(expose_view, view), "\"v\"");
    OUTSIDE(VALIDATE(attachment, &encoder, ON(.view = view), NULL, targets), "\"v\"");
    OUTSIDE(VALIDATE(expose_buffer, buffer), "the buffer");
    OUTSIDE(VALIDATE(map, buffer, WTEX_MAP_READ, 0, 4, &range), "the buffer");
    OUTSIDE(VALIDATE(submit, &full, &commands, false), "the command buffer");
}

RULE(OBJECT_DEVICE) {
    wtex_device_info twin = full;
    wtex_texture_info *texture = RGBA;
    wtex_buffer_info *buffer = make_buffer(4, BUFFER_COPY);
    wtex_commands_info commands = {.device = &full};
    INSIDE(VALIDATE(submit, &full, &commands, false));
    OUTSIDE(VALIDATE(submit, &twin, &commands, false), "another device");
    texture->device = buffer->device = &twin;
    for (int use = 0; use < TEXTURE_USES; use++)
        OUTSIDE(use_texture(use, texture), "another device");
    for (int use = 0; use < BUFFER_USES; use++)
        OUTSIDE(use_buffer(use, buffer), "another device");
}

RULE(TEXTURE_DESTROYED) {
    wtex_texture_info *texture = TEXTURE(.label = "t"), resized;
    INSIDE(VALIDATE(submit_texture, texture, false));
    INSIDE(VALIDATE(expose_texture, texture));
    texture->destroyed = true;
    for (int use = 0; use < UPLOAD; use++)
        OUTSIDE(use_texture(use, texture), "\"t\" is destroyed");
    for (int use = UPLOAD; use < TEXTURE_USES; use++)
        INSIDE(use_texture(use, texture));
    const wtex_view_info *view = VIEW(texture, .label = "v");
    OUTSIDE(VALIDATE(submit_texture, texture, false), "\"t\"");
    OUTSIDE(VALIDATE(resize, texture, 16, 16, &resized), "\"t\"");
    OUTSIDE(VALIDATE(texture_read, texture, WTEX_READ_BYTES, &read_info), "\"t\"");
    OUTSIDE(VALIDATE(expose_texture, texture), "\"t\"");
    OUTSIDE(VALIDATE(expose_view, view), "\"t\"");
    OUTSIDE(write_box(texture, CORNER, SIZE(0, 0, 0)), "\"t\"");
}

RULE(BUFFER_DESTROYED) {
    wtex_buffer_info *buffer = make_buffer(4, BUFFER_COPY);
    INSIDE(VALIDATE(submit_buffer, buffer));
    INSIDE(VALIDATE(expose_buffer, buffer));
    buffer->destroyed = true;
    for (int use = UPLOAD_FROM; use < BUFFER_USES; use++)
        INSIDE(use_buffer(use, buffer));
    OUTSIDE(use_buffer(WRITE_BUFFER, buffer), "is destroyed");
    OUTSIDE(VALIDATE(submit_buffer, buffer), "is destroyed");
    OUTSIDE(VALIDATE(expose_buffer, buffer), "is destroyed");
    OUTSIDE(VALIDATE(map, buffer, WTEX_MAP_READ, 0, 4, &range), "is destroyed");
}

RULE(BUFFER_MAPPED) {
    wtex_buffer_info *buffer = make_buffer(4, BUFFER_COPY);
    buffer->map_state = WTEX_MAP_STATE_PENDING;
    OUTSIDE(VALIDATE(submit_buffer, buffer), "is waiting to map");
    buffer->map_state = WTEX_MAP_STATE_MAPPED;
    OUTSIDE(VALIDATE(submit_buffer, buffer), "is mapped");
    OUTSIDE(use_buffer(WRITE_BUFFER, buffer), "is mapped");
    for (int use = UPLOAD_FROM; use < BUFFER_USES; use++)
        INSIDE(use_buffer(use, buffer));
}

RULE(TEXTURE_USAGE) {
    static const wtex_usage needs[] = {[WRITE] = DST,
                                       [READ_BOX] = SRC,
                                       [EXTERNAL_TO] = DST | RENDER,
                                       [EXTERNAL_FROM] = SAMPLED,
                                       [UPLOAD] = DST,
                                       [DOWNLOAD] = SRC,
                                       [COPY_FROM] = SRC,
                                       [COPY_TO] = DST,
                                       [CLEAR] = RENDER,
                                       [RESOLVE_TO] = RENDER,
                                       [MIPMAPS] = SAMPLED,
                                       [FRAME_READ] = SRC};
    const wtex_usage all = SRC | DST | SAMPLED | STORAGE | RENDER;
    for (int use = 0; use < SET_LAYOUTS; use++) {
        INSIDE(use_texture(use, TEXTURE(.usage = needs[use])));
        for (wtex_usage bit = 1; bit <= RENDER; bit <<= 1)
            if (needs[use] & bit)
                OUTSIDE(use_texture(use, TEXTURE(.usage = all & ~bit)), "but needs");
    }
    OUTSIDE(use_texture(WRITE, TEXTURE(.usage = SRC | SAMPLED)),
            "has usage COPY_SRC|TEXTURE_BINDING, but needs COPY_DST");
    const wtex_view_info *view = VIEW(RGBA, .usage = SAMPLED);
    OUTSIDE(VALIDATE(attachment, &encoder, ON(.view = view), NULL, targets), "RENDER_ATTACHMENT");
}

RULE(BUFFER_USAGE) {
    for (int use = 0; use < BUFFER_USES; use++) {
        bool source = use == UPLOAD_FROM || use == BUFFER_FROM;
        wtex_buffer_usage needed = source ? WTEX_BUFFER_USAGE_COPY_SRC : WTEX_BUFFER_USAGE_COPY_DST;
        INSIDE(use_buffer(use, make_buffer(4, needed)));
        OUTSIDE(use_buffer(use, make_buffer(4, BUFFER_COPY & ~needed)),
                source ? "but needs COPY_SRC" : "but needs COPY_DST");
    }
    const wtex_buffer_info *readable = make_buffer(4, WTEX_BUFFER_USAGE_MAP_READ);
    const wtex_buffer_info *writable = make_buffer(4, WTEX_BUFFER_USAGE_MAP_WRITE);
    INSIDE(VALIDATE(map, writable, WTEX_MAP_WRITE, 0, 4, &range));
    OUTSIDE(VALIDATE(map, readable, WTEX_MAP_WRITE, 0, 4, &range), "needs MAP_WRITE");
    OUTSIDE(VALIDATE(map, writable, WTEX_MAP_READ, 0, 4, &range), "needs MAP_READ");
}

RULE(ENCODER_FINISHED) {
    wtex_encoder_info finished = {.label = "e", .device = &full, .finished = true};
    for (int use = 0; use < ENCODER_USES; use++) {
        INSIDE(use_encoder(use, use < 10 ? &encoder : &frame_encoder));
        OUTSIDE(use_encoder(use, &finished), "\"e\" is already finished");
    }
}

RULE(SWAPCHAIN_OUTSIDE_FRAME) {
    wtex_texture_info *image = TEXTURE(.label = "screen");
    const wtex_texture_info *other = RGBA;
    image->swapchain = true;
    for (int use = 0; use < FRAME_READ; use++)
        OUTSIDE(use_texture(use, image), "\"screen\" is a swapchain image");
    INSIDE(use_texture(FRAME_READ, image));
    INSIDE(use_texture(SET_LAYOUTS, image));
    INSIDE(VALIDATE(copy_texture_to_texture, &frame_encoder, CORNER, image, CORNER, other, ALL));
    INSIDE(VALIDATE(copy_texture_to_texture, &frame_encoder, CORNER, other, CORNER, image, ALL));
    INSIDE(VALIDATE(attachment, &frame_encoder, ON(.texture = image), NULL, targets));
}

RULE(FRAME_ONLY) {
    for (int use = 10; use < ENCODER_USES; use++) {
        INSIDE(use_encoder(use, &frame_encoder));
        OUTSIDE(use_encoder(use, &encoder), "wtex_frame_encoder");
    }
}
