// Expands formats.def into the format table, and answers the public questions about formats.
#include "format/format.h"

#include <string.h>

// The `shape` column of formats.def.
#define SHAPE(width, height, bytes, plane_set, channel_count)                                      \
    .block_width = (width), .block_height = (height), .block_bytes = (bytes),                      \
    .planes = (plane_set), .channels = (channel_count)
#define SHAPE_TEXEL(bytes, channels) SHAPE(1, 1, bytes, WTEX_PLANE_COLOR, channels)
#define SHAPE_BLOCK(width, height, bytes, channels)                                                \
    SHAPE(width, height, bytes, WTEX_PLANE_COLOR, channels)
#define SHAPE_DEPTH(bytes) SHAPE(1, 1, bytes, WTEX_PLANE_DEPTH, 1)
#define SHAPE_DEPTH_STENCIL(bytes) SHAPE(1, 1, bytes, WTEX_PLANE_DEPTH | WTEX_PLANE_STENCIL, 1)
#define SHAPE_STENCIL SHAPE(1, 1, 0, WTEX_PLANE_STENCIL, 1)

// The `numbers` column. A LINEAR format and its SRGB sibling are neighbours in wtex_format.
#define NUMBERS_UNORM(id) .numeric = WTEX_NUMERIC_UNORM
#define NUMBERS_SNORM(id) .numeric = WTEX_NUMERIC_SNORM
#define NUMBERS_UINT(id) .numeric = WTEX_NUMERIC_UINT
#define NUMBERS_SINT(id) .numeric = WTEX_NUMERIC_SINT
#define NUMBERS_FLOAT(id) .numeric = WTEX_NUMERIC_FLOAT
#define NUMBERS_LINEAR(id) .numeric = WTEX_NUMERIC_UNORM, .sibling = (id) + 1
#define NUMBERS_SRGB(id) .numeric = WTEX_NUMERIC_UNORM, .sibling = (id)-1, .srgb = true

// Short names for the features that a capability can need.
enum {
    ALWAYS = 0,
    NEVER = WTEX_NEVER,
    TIER1 = WTEX_FEATURE_TEXTURE_FORMATS_TIER1,
    BGRA8_STORAGE = WTEX_FEATURE_BGRA8_UNORM_STORAGE,
    BLEND32 = WTEX_FEATURE_FLOAT32_BLENDABLE,
    RG11 = WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE,
    D32S8 = WTEX_FEATURE_DEPTH32_FLOAT_STENCIL8,
    BC = WTEX_FEATURE_TEXTURE_COMPRESSION_BC,
    BC_3D = WTEX_FEATURE_TEXTURE_COMPRESSION_BC_SLICED_3D,
    ETC2 = WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2,
    ASTC = WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC,
    ASTC_3D = WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC_SLICED_3D
};

// The `capabilities` column. Formats that can do the same things share a group, which gives the
// feature that each capability needs, in the order of wtex_capability.
// clang-format off
//                             exist   render  4x      resolve blend    store   3D       external
#define CAN_COLOR(store)       ALWAYS, ALWAYS, ALWAYS, ALWAYS, ALWAYS,  store,  ALWAYS,  ALWAYS
#define CAN_SNORM8(store)      ALWAYS, TIER1,  TIER1,  TIER1,  TIER1,   store,  ALWAYS,  NEVER
#define CAN_INTEGER(store)     ALWAYS, ALWAYS, ALWAYS, NEVER,  NEVER,   store,  ALWAYS,  NEVER
#define CAN_UNORM16            TIER1,  ALWAYS, ALWAYS, NEVER,  ALWAYS,  ALWAYS, ALWAYS,  ALWAYS
#define CAN_SNORM16            TIER1,  ALWAYS, ALWAYS, NEVER,  ALWAYS,  ALWAYS, ALWAYS,  NEVER
#define CAN_INTEGER32          ALWAYS, ALWAYS, NEVER,  NEVER,  NEVER,   ALWAYS, ALWAYS,  NEVER
#define CAN_FLOAT32            ALWAYS, ALWAYS, NEVER,  NEVER,  BLEND32, ALWAYS, ALWAYS,  ALWAYS
#define CAN_R32_FLOAT          ALWAYS, ALWAYS, ALWAYS, NEVER,  BLEND32, ALWAYS, ALWAYS,  ALWAYS
#define CAN_RG11B10            ALWAYS, RG11,   RG11,   RG11,   RG11,    TIER1,  ALWAYS,  RG11
#define CAN_RGB9E5             ALWAYS, NEVER,  NEVER,  NEVER,  NEVER,   NEVER,  ALWAYS,  NEVER
#define CAN_ATTACHMENT         ALWAYS, ALWAYS, ALWAYS, NEVER,  NEVER,   NEVER,  NEVER,   NEVER
#define CAN_DEPTH32_STENCIL8   D32S8,  ALWAYS, ALWAYS, NEVER,  NEVER,   NEVER,  NEVER,   NEVER
#define CAN_BC                 BC,     NEVER,  NEVER,  NEVER,  NEVER,   NEVER,  BC_3D,   NEVER
#define CAN_ETC2               ETC2,   NEVER,  NEVER,  NEVER,  NEVER,   NEVER,  NEVER,   NEVER
#define CAN_ASTC               ASTC,   NEVER,  NEVER,  NEVER,  NEVER,   NEVER,  ASTC_3D, NEVER
// clang-format on

const wtex_format_info wtex_formats[WTEX_FORMAT_LAST + 1] = {
#define WTEX_FORMAT_DEF(id, vk, text, shape, numbers, capabilities)                                \
    [WTEX_FORMAT_##id] = {.name = (text),                                                          \
                          SHAPE_##shape,                                                           \
                          NUMBERS_##numbers(WTEX_FORMAT_##id),                                     \
                          .needs = {CAN_##capabilities}},
#include "format/formats.def"
#undef WTEX_FORMAT_DEF
};

const char *wtex_format_name(wtex_format format) {
    const wtex_format_info *format_info = wtex_format_lookup(format);
    return format_info ? format_info->name : NULL;
}

wtex_format wtex_format_from_name(const char *name) {
    for (uint32_t format = 1; name && format <= WTEX_FORMAT_LAST; format++)
        if (strcmp(name, wtex_formats[format].name) == 0)
            return (wtex_format)format;
    return WTEX_FORMAT_UNDEFINED;
}

wtex_format wtex_format_from_wgpu(uint32_t format, uint32_t last) {
    // The later revision put these in the midst of the others. With the earlier one, wgpu-native
    // has them as an extension.
    static const wtex_format added[] = {WTEX_FORMAT_R16_UNORM,    WTEX_FORMAT_R16_SNORM,
                                        WTEX_FORMAT_RG16_UNORM,   WTEX_FORMAT_RG16_SNORM,
                                        WTEX_FORMAT_RGBA16_UNORM, WTEX_FORMAT_RGBA16_SNORM};
    const uint32_t count = sizeof added / sizeof *added, first_native = 0x00030001;
    bool earlier = last == WTEX_FORMAT_LAST - count;
    if (earlier && format - first_native < count)
        return added[format - first_native];
    if (format > last || (!earlier && last != WTEX_FORMAT_LAST))
        return WTEX_FORMAT_UNDEFINED;
    for (uint32_t i = 0; earlier && i < count; i++)
        format += format >= (uint32_t)added[i];
    return (wtex_format)format;
}

wtex_block wtex_format_block(wtex_format format, wtex_aspect aspect) {
    const wtex_format_info *format_info = wtex_format_lookup(format);
    if (!format_info)
        return (wtex_block){0};
    wtex_block block = {format_info->block_width, format_info->block_height, 0, 0};
    uint32_t plane = wtex_format_planes(format_info, aspect);
    if ((uint32_t)aspect > WTEX_ASPECT_DEPTH_ONLY || !wtex_one_plane(plane))
        return block;
    block.bytes = wtex_plane_bytes(format_info, plane);
    if (block.bytes && plane != WTEX_PLANE_STENCIL && !wtex_format_is_compressed(format_info) &&
        !wtex_format_is_integer(format_info))
        block.channels = format_info->channels;
    return block;
}

uint32_t wtex_full_mip_count(wtex_dimension dimension, wtex_extent size) {
    if (dimension == WTEX_DIMENSION_1D)
        return 1;
    // Only the highest bit of the longest side matters.
    uint32_t sides = size.width | size.height;
    if (dimension == WTEX_DIMENSION_3D)
        sides |= wtex_extent_size(size).depth;
    uint32_t count = 1;
    while (sides >>= 1)
        count++;
    return count;
}
