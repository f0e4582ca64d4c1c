// The queue and encoders. Their errors reach JavaScript through the device, so statuses are unused.
#include "call.h"

#include <stdlib.h>

static void release_encoder(napi_env env, void *handle, void *hint) {
    (void)env, (void)hint;
    wtex_encoder_release(handle);
}

static void release_commands(napi_env env, void *handle, void *hint) {
    (void)env, (void)hint;
    wtex_commands_release(handle);
}

static const handle_kind encoder_kind = {"expected a GPUCommandEncoder", release_encoder};
static const handle_kind commands_kind = {"expected a GPUCommandBuffer", release_commands};

static wtex_texture_copy to_texture_copy(call *c, napi_value from) {
    return (wtex_texture_copy){unwrap(c, member(c, from, "texture"), &texture_kind),
                               to_u32(c, member(c, from, "mipLevel")),
                               to_origin(c, member(c, from, "origin")),
                               to_aspect(c, member(c, from, "aspect"))};
}

static wtex_data_layout to_layout(call *c, napi_value from) {
    return (wtex_data_layout){to_u64(c, member(c, from, "offset"), 0),
                              to_count(c, member(c, from, "bytesPerRow")),
                              to_count(c, member(c, from, "rowsPerImage"))};
}

static wtex_buffer_copy to_buffer_copy(call *c, napi_value from) {
    return (wtex_buffer_copy){unwrap(c, member(c, from, "buffer"), &buffer_kind),
                              to_layout(c, from)};
}

// {view, depthSlice, aspect}, where `view` may be a texture.
static wtex_attachment to_attachment(call *c, napi_value from) {
    napi_value view = member(c, from, "view");
    wtex_attachment attachment = {.depth_slice = to_u32(c, member(c, from, "depthSlice")),
                                  .aspect = to_aspect(c, member(c, from, "aspect"))};
    if (is_kind(c, view, &texture_kind))
        attachment.texture = unwrap(c, view, &texture_kind);
    else
        attachment.view = unwrap(c, view, &view_kind);
    return attachment;
}

static wtex_color_space to_color_space(call *c, napi_value from) {
    static const char *const names[] = {"srgb", "display-p3", NULL};
    return (wtex_color_space)to_enum(c, member(c, from, "colorSpace"), names, 0);
}

// (device, destination, bytes, layout, size)
static napi_value write_texture(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    wtex_texture_copy destination = to_texture_copy(c, c->args[1]);
    wtex_data_layout layout = to_layout(c, c->args[3]);
    wtex_extent extent = to_extent(c, c->args[4]);
    size_t size = 0;
    const void *data = to_bytes(c, c->args[2], &size);
    if (converted(c))
        wtex_write_texture(device, &destination, data, size, &layout, extent);
    return NULL;
}

// (device, buffer, offset, bytes)
static napi_value write_buffer(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    wtex_buffer *buffer = unwrap(c, c->args[1], &buffer_kind);
    uint64_t offset = to_u64(c, c->args[2], 0);
    size_t size = 0;
    const void *data = to_bytes(c, c->args[3], &size);
    if (converted(c))
        wtex_write_buffer(device, buffer, offset, data, size);
    return NULL;
}

// (device, source, destination, size, bytes of the source's image, whether they are half floats)
static napi_value copy_external_image(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    napi_value image = member(c, c->args[1], "source");
    bool premultiplied = to_bool(c, member(c, image, "premultiplied"));
    wtex_pixels pixels = {.width = to_u32(c, member(c, image, "width")),
                          .height = to_u32(c, member(c, image, "height")),
                          .type =
                              to_bool(c, c->args[5]) ? WTEX_CHANNEL_FLOAT16 : WTEX_CHANNEL_UNORM8,
                          .color_space = to_color_space(c, image),
                          .alpha = premultiplied ? WTEX_ALPHA_PREMULTIPLIED : WTEX_ALPHA_STRAIGHT};
    wtex_origin origin = to_origin(c, member(c, c->args[1], "origin"));
    wtex_external_source source = {.pixels = &pixels,
                                   .origin = {origin.x, origin.y},
                                   .flip_y = to_bool(c, member(c, c->args[1], "flipY"))};
    wtex_texture_copy place = to_texture_copy(c, c->args[2]);
    wtex_external_dest destination = {.texture = place.texture,
                                      .mip_level = place.mip_level,
                                      .origin = place.origin,
                                      .aspect = place.aspect,
                                      .color_space = to_color_space(c, c->args[2]),
                                      .premultiplied_alpha =
                                          to_bool(c, member(c, c->args[2], "premultipliedAlpha"))};
    wtex_extent extent = to_extent(c, c->args[3]);
    pixels.data = to_bytes(c, c->args[4], &pixels.size);
    if (converted(c))
        wtex_copy_external_image_to_texture(device, &source, &destination, extent);
    return NULL;
}

// (device, array of command buffers)
static napi_value submit(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    uint32_t count = length_of(c, c->args[1]);
    wtex_commands **commands = allocate(c, count, sizeof(wtex_commands *));
    for (uint32_t i = 0; commands && i < count; i++)
        commands[i] = unwrap(c, element(c, c->args[1], i), &commands_kind);
    if (converted(c))
        wtex_submit(device, count, commands);
    free(commands);
    return NULL;
}

// (owner, device, label)
static napi_value create_encoder(call *c) {
    wtex_device *device = to_device(c, c->args[1]);
    char text[TEXT_SIZE];
    const char *label = to_text(c, c->args[2], text);
    wtex_encoder *encoder = NULL;
    if (converted(c))
        wtex_encoder_create(device, label, &encoder);
    wrap(c, c->args[0], &encoder_kind, encoder);
    return NULL;
}

// (encoder, source, destination, size), as are the next two.
static napi_value copy_texture_to_texture(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_texture_copy source = to_texture_copy(c, c->args[1]);
    wtex_texture_copy destination = to_texture_copy(c, c->args[2]);
    wtex_extent extent = to_extent(c, c->args[3]);
    if (converted(c))
        wtex_copy_texture_to_texture(encoder, &source, &destination, extent);
    return NULL;
}

static napi_value copy_buffer_to_texture(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_buffer_copy source = to_buffer_copy(c, c->args[1]);
    wtex_texture_copy destination = to_texture_copy(c, c->args[2]);
    wtex_extent extent = to_extent(c, c->args[3]);
    if (converted(c))
        wtex_copy_buffer_to_texture(encoder, &source, &destination, extent);
    return NULL;
}

static napi_value copy_texture_to_buffer(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_texture_copy source = to_texture_copy(c, c->args[1]);
    wtex_buffer_copy destination = to_buffer_copy(c, c->args[2]);
    wtex_extent extent = to_extent(c, c->args[3]);
    if (converted(c))
        wtex_copy_texture_to_buffer(encoder, &source, &destination, extent);
    return NULL;
}

// (encoder, source, offset, destination, offset, size)
static napi_value copy_buffer_to_buffer(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_buffer *source = unwrap(c, c->args[1], &buffer_kind);
    uint64_t from = to_u64(c, c->args[2], 0);
    wtex_buffer *destination = unwrap(c, c->args[3], &buffer_kind);
    uint64_t to = to_u64(c, c->args[4], 0);
    uint64_t size = to_u64(c, c->args[5], WTEX_WHOLE_SIZE);
    if (converted(c))
        wtex_copy_buffer_to_buffer(encoder, source, from, destination, to, size);
    return NULL;
}

// (encoder, buffer, offset, size)
static napi_value clear_buffer(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_buffer *buffer = unwrap(c, c->args[1], &buffer_kind);
    uint64_t offset = to_u64(c, c->args[2], 0);
    uint64_t size = to_u64(c, c->args[3], WTEX_WHOLE_SIZE);
    if (converted(c))
        wtex_clear_buffer(encoder, buffer, offset, size);
    return NULL;
}

// (encoder, attachment with its clear values)
static napi_value clear_attachment(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_attachment attachment = to_attachment(c, c->args[1]);
    wtex_clear_value value = {.depth =
                                  (float)to_double(c, member(c, c->args[1], "depthClearValue")),
                              .stencil = to_u32(c, member(c, c->args[1], "stencilClearValue"))};
    to_color(c, member(c, c->args[1], "clearValue"), value.color);
    if (converted(c))
        wtex_clear_attachment(encoder, &attachment, &value);
    return NULL;
}

// (encoder, attachment)
static napi_value discard_attachment(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_attachment attachment = to_attachment(c, c->args[1]);
    if (converted(c))
        wtex_discard_attachment(encoder, &attachment);
    return NULL;
}

// (encoder, source attachment, target attachment)
static napi_value resolve_attachment(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[0], &encoder_kind);
    wtex_attachment source = to_attachment(c, c->args[1]);
    wtex_attachment target = to_attachment(c, c->args[2]);
    if (converted(c))
        wtex_resolve_attachment(encoder, &source, &target);
    return NULL;
}

// (owner, encoder)
static napi_value finish(call *c) {
    wtex_encoder *encoder = unwrap(c, c->args[1], &encoder_kind);
    wtex_commands *commands = NULL;
    if (converted(c))
        wtex_encoder_finish(encoder, &commands);
    wrap(c, c->args[0], &commands_kind, commands);
    return NULL;
}

const binding command_bindings[] = {
    {"writeTexture", write_texture},
    {"writeBuffer", write_buffer},
    {"copyExternalImage", copy_external_image},
    {"submit", submit},
    {"createEncoder", create_encoder},
    {"copyTextureToTexture", copy_texture_to_texture},
    {"copyBufferToTexture", copy_buffer_to_texture},
    {"copyTextureToBuffer", copy_texture_to_buffer},
    {"copyBufferToBuffer", copy_buffer_to_buffer},
    {"clearBuffer", clear_buffer},
    {"clearAttachment", clear_attachment},
    {"discardAttachment", discard_attachment},
    {"resolveAttachment", resolve_attachment},
    {"finish", finish},
    {NULL, NULL},
};
