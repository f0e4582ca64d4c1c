// Textures, views and buffers.
#include "call.h"

#include <stdlib.h>

static void release_texture(napi_env env, void *handle, void *hint) {
    (void)env, (void)hint;
    wtex_texture_release(handle);
}

static void release_view(napi_env env, void *handle, void *hint) {
    (void)env, (void)hint;
    wtex_view_release(handle);
}

static void release_buffer(napi_env env, void *handle, void *hint) {
    (void)env, (void)hint;
    wtex_buffer_release(handle);
}

const handle_kind texture_kind = {"expected a GPUTexture", release_texture};
const handle_kind view_kind = {"expected a GPUTextureView", release_view};
const handle_kind buffer_kind = {"expected a GPUBuffer", release_buffer};

static const char *const dimensions[] = {"1d", "2d", "3d", NULL};

static void set_count(call *c, napi_value object, const char *name, uint32_t count) {
    set_number(c, object, name, count == WTEX_ZERO ? 0 : count);
}

static void reflect_texture(call *c, napi_value object, wtex_texture *texture) {
    wtex_texture_desc desc = wtex_texture_describe(texture);
    set_text(c, object, "label", desc.label ? desc.label : "");
    set_number(c, object, "width", desc.size.width);
    set_number(c, object, "height", desc.size.height);
    set_count(c, object, "depthOrArrayLayers", desc.size.depth_or_array_layers);
    set_count(c, object, "mipLevelCount", desc.mip_level_count);
    set_count(c, object, "sampleCount", desc.sample_count);
    set_text(c, object, "dimension", dimensions[desc.dimension - WTEX_DIMENSION_1D]);
    set_text(c, object, "format", wtex_format_name(desc.format));
    set_number(c, object, "usage", desc.usage);
}

// (owner, device, descriptor)
static napi_value create_texture(call *c) {
    wtex_device *device = to_device(c, c->args[1]);
    napi_value from = c->args[2];
    napi_value names = member(c, from, "viewFormats");
    uint32_t count = length_of(c, names);
    wtex_format *formats = allocate(c, count, sizeof *formats);
    for (uint32_t i = 0; formats && i < count; i++)
        formats[i] = to_format(c, element(c, names, i));
    char label[TEXT_SIZE];
    wtex_texture_desc desc = {.label = to_text(c, member(c, from, "label"), label),
                              .size = to_extent(c, member(c, from, "size")),
                              .format = to_format(c, member(c, from, "format")),
                              .usage = to_u32(c, member(c, from, "usage")),
                              .dimension = (wtex_dimension)to_enum(c, member(c, from, "dimension"),
                                                                   dimensions, WTEX_DIMENSION_1D),
                              .mip_level_count = to_count(c, member(c, from, "mipLevelCount")),
                              .sample_count = to_count(c, member(c, from, "sampleCount")),
                              .view_format_count = count,
                              .view_formats = formats};
    wtex_texture *texture = NULL;
    if (converted(c))
        wtex_texture_create(device, &desc, &texture);
    free(formats);
    if (texture)
        reflect_texture(c, c->args[0], texture);
    wrap(c, c->args[0], &texture_kind, texture);
    return NULL;
}

// (texture)
static napi_value destroy_texture(call *c) {
    wtex_texture *texture = unwrap(c, c->args[0], &texture_kind);
    if (converted(c))
        wtex_texture_destroy(texture);
    return NULL;
}

// (owner, texture, descriptor)
static napi_value create_view(call *c) {
    static const char *const names[] = {"1d", "2d", "2d-array", "cube", "cube-array", "3d", NULL};
    wtex_texture *texture = unwrap(c, c->args[1], &texture_kind);
    napi_value from = c->args[2];
    char label[TEXT_SIZE];
    char swizzle[TEXT_SIZE];
    wtex_view_desc desc = {.label = to_text(c, member(c, from, "label"), label),
                           .format = to_format(c, member(c, from, "format")),
                           .dimension = (wtex_view_dimension)to_enum(
                               c, member(c, from, "dimension"), names, WTEX_VIEW_DIMENSION_1D),
                           .usage = to_u32(c, member(c, from, "usage")),
                           .aspect = to_aspect(c, member(c, from, "aspect")),
                           .base_mip_level = to_u32(c, member(c, from, "baseMipLevel")),
                           .mip_level_count = to_count(c, member(c, from, "mipLevelCount")),
                           .base_array_layer = to_u32(c, member(c, from, "baseArrayLayer")),
                           .array_layer_count = to_count(c, member(c, from, "arrayLayerCount")),
                           .swizzle = to_text(c, member(c, from, "swizzle"), swizzle)};
    wtex_view *view = NULL;
    if (converted(c))
        wtex_view_create(texture, &desc, &view);
    wrap(c, c->args[0], &view_kind, view);
    return NULL;
}

// (owner, device, descriptor)
static napi_value create_buffer(call *c) {
    wtex_device *device = to_device(c, c->args[1]);
    napi_value from = c->args[2];
    char label[TEXT_SIZE];
    wtex_buffer_desc desc = {.label = to_text(c, member(c, from, "label"), label),
                             .size = to_u64(c, member(c, from, "size"), 0),
                             .usage = to_u32(c, member(c, from, "usage")),
                             .mapped_at_creation = to_bool(c, member(c, from, "mappedAtCreation"))};
    wtex_buffer *buffer = NULL;
    if (converted(c))
        wtex_buffer_create(device, &desc, &buffer);
    if (!buffer)
        return NULL;
    desc = wtex_buffer_describe(buffer);
    set_text(c, c->args[0], "label", desc.label ? desc.label : "");
    set_number(c, c->args[0], "size", (double)desc.size);
    set_number(c, c->args[0], "usage", desc.usage);
    wrap(c, c->args[0], &buffer_kind, buffer);
    return NULL;
}

// (buffer)
static napi_value destroy_buffer(call *c) {
    wtex_buffer *buffer = unwrap(c, c->args[0], &buffer_kind);
    if (converted(c))
        wtex_buffer_destroy(buffer);
    return NULL;
}

// (buffer) => GPUBufferMapState
static napi_value map_state(call *c) {
    static const char *const names[] = {"unmapped", "pending", "mapped"};
    wtex_buffer *buffer = unwrap(c, c->args[0], &buffer_kind);
    if (!converted(c))
        return NULL;
    return new_text(c, names[wtex_buffer_map_state(buffer) - WTEX_MAP_STATE_UNMAPPED]);
}

// The name of the exception that a map's promise is rejected with; undefined for success.
static napi_value new_map_failure(call *c, wtex_status status) {
    if (status == WTEX_OK)
        return NULL;
    return new_text(c, status == WTEX_DEVICE_LOST ? "AbortError" : "OperationError");
}

// (buffer, mode, offset, size) => a map failure
static napi_value map_async(call *c) {
    wtex_buffer *buffer = unwrap(c, c->args[0], &buffer_kind);
    wtex_map_mode mode = to_u32(c, c->args[1]);
    uint64_t offset = to_u64(c, c->args[2], 0);
    uint64_t size = to_u64(c, c->args[3], WTEX_WHOLE_SIZE);
    if (!converted(c))
        return NULL;
    return new_map_failure(c, wtex_buffer_map_async(buffer, mode, offset, size));
}

// (buffer) => a map failure
static napi_value map_wait(call *c) {
    wtex_buffer *buffer = unwrap(c, c->args[0], &buffer_kind);
    return converted(c) ? new_map_failure(c, wtex_buffer_map_wait(buffer, WTEX_FOREVER)) : NULL;
}

// (buffer, offset, size) => an ArrayBuffer over the mapping, not to be touched after the unmap.
static napi_value mapped_range(call *c) {
    wtex_buffer *buffer = unwrap(c, c->args[0], &buffer_kind);
    uint64_t offset = to_u64(c, c->args[1], 0);
    uint64_t size = to_u64(c, c->args[2], WTEX_WHOLE_SIZE);
    void *data = NULL;
    if (!converted(c) || wtex_buffer_mapped_range(buffer, offset, size, &data) != WTEX_OK)
        return NULL;
    if (size == WTEX_WHOLE_SIZE)
        size = wtex_buffer_describe(buffer).size - offset;
    napi_value range = NULL;
    if (size)
        napi_create_external_arraybuffer(c->env, data, size, NULL, NULL, &range);
    else
        napi_create_arraybuffer(c->env, 0, NULL, &range);
    return range;
}

// (ArrayBuffer)
static napi_value detach(call *c) {
    napi_detach_arraybuffer(c->env, c->args[0]);
    return NULL;
}

// (buffer)
static napi_value unmap(call *c) {
    wtex_buffer *buffer = unwrap(c, c->args[0], &buffer_kind);
    if (converted(c))
        wtex_buffer_unmap(buffer);
    return NULL;
}

const binding resource_bindings[] = {
    {"createTexture", create_texture},
    {"destroyTexture", destroy_texture},
    {"createView", create_view},
    {"createBuffer", create_buffer},
    {"destroyBuffer", destroy_buffer},
    {"mapState", map_state},
    {"mapAsync", map_async},
    {"mapWait", map_wait},
    {"mappedRange", mapped_range},
    {"detach", detach},
    {"unmap", unmap},
    {NULL, NULL},
};
