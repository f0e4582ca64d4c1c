// Clears, discards, resolves and mipmaps.
#include "cases.h"

#include <float.h>
#include <math.h>

#define FOUR .sample_count = 4
#define DISCARD(...) clear(ON(__VA_ARGS__), NULL)
#define CLEAR(id, ...) clear(ON(.texture = OF_FORMAT(id)), &(wtex_clear_value){__VA_ARGS__})

static wtex_status clear(const wtex_attachment_info *attachment, const wtex_clear_value *value) {
    return VALIDATE(attachment, &encoder, attachment, value, targets);
}

static wtex_status resolve_views(const wtex_view_info *from, const wtex_view_info *to) {
    return VALIDATE(resolve, &encoder, ON(.view = from), ON(.view = to), targets);
}

static wtex_status resolve(const wtex_texture_info *from, const wtex_texture_info *to) {
    return VALIDATE(resolve, &encoder, ON(.texture = from), ON(.texture = to), targets);
}

static wtex_status mipmaps(const wtex_texture_info *texture) {
    return VALIDATE(generate_mipmaps, &encoder, texture);
}

RULE(ATTACHMENT_SHAPE) {
    const wtex_texture_info *texture =
        TEXTURE(.label = "t", .size = {16, 8, 3}, .mip_level_count = 3);
    // A view takes the place of the texture beside it.
    INSIDE(DISCARD(.texture = RGBA,
                   .view = VIEW(texture, .base_mip_level = 2, .base_array_layer = 2)));
    CHECK(targets[0].texture == texture && targets[0].mip_level == 2 && targets[0].z == 2);
    CHECK(targets[0].size.width == 4 && targets[0].size.height == 2 && targets[0].size.depth == 1);
    OUTSIDE(DISCARD(.texture = texture), "\"t\" has 3 mips and 3 layers");
    OUTSIDE(DISCARD(.view = VIEW(texture, .label = "v", .base_mip_level = 2)), "\"v\" has 1 mips");
    OUTSIDE(resolve(texture, RGBA), "3 mips");
}

RULE(ATTACHMENT_ASPECTS) {
    const wtex_texture_info *both = OF_FORMAT(DEPTH24_PLUS_STENCIL8);
    INSIDE(DISCARD(.texture = both));
    CHECK_EQ(targets[0].planes, WTEX_PLANE_DEPTH | WTEX_PLANE_STENCIL);
    INSIDE(DISCARD(.texture = both, .aspect = WTEX_ASPECT_STENCIL_ONLY));
    CHECK_EQ(targets[0].planes, WTEX_PLANE_STENCIL);
    INSIDE(DISCARD(.view = VIEW(OF_FORMAT(DEPTH24_PLUS), .aspect = WTEX_ASPECT_DEPTH_ONLY)));
    OUTSIDE(DISCARD(.view = VIEW(both, .aspect = WTEX_ASPECT_DEPTH_ONLY)), "one aspect");
}

RULE(ATTACHMENT_SWIZZLE) {
    INSIDE(DISCARD(.view = VIEW(RGBA, .swizzle = "rgba")));
    OUTSIDE(DISCARD(.view = VIEW(RGBA, .swizzle = "bgra")), "\"bgra\"");
}

RULE(ATTACHMENT_DEPTH_SLICE) {
    const wtex_view_info *half =
        VIEW(TEXTURE(.dimension = WTEX_DIMENSION_3D, .size = {4, 4, 6}, .mip_level_count = 2),
             .base_mip_level = 1);
    INSIDE(DISCARD(.view = half, .depth_slice = 2));
    CHECK_EQ(targets[0].z, 2);
    OUTSIDE(DISCARD(.view = half, .depth_slice = 3), "slices 0 to 2, but depth_slice is 3");
    OUTSIDE(
        DISCARD(.view = VIEW(TEXTURE(.size = {4, 4, 6}), .array_layer_count = 1), .depth_slice = 1),
        "is 2D");
}

RULE(CLEAR_COLOR) {
    INSIDE(CLEAR(R8_UNORM, .color = {-FLT_MAX, FLT_MAX, 0x1.fffffeffp127, 2}));
    OUTSIDE(CLEAR(R8_UNORM, .color = {0, 0, 0, 0x1.ffffffp127}), "color[3]");
    OUTSIDE(CLEAR(R32_FLOAT, .color = {-INFINITY}), "does not fit f32");
    OUTSIDE(CLEAR(R32_FLOAT, .color = {NAN}), "nan");
    INSIDE(CLEAR(R8_UINT, .color = {-0.5, 4294967295.5}));
    OUTSIDE(CLEAR(R8_UINT, .color = {-1}), "color[0] is -1, which does not fit u32");
    OUTSIDE(CLEAR(R32_UINT, .color = {4294967296.0}), "4294967296");
    INSIDE(CLEAR(R8_SINT, .color = {-2147483648.5, 2147483647.5}));
    OUTSIDE(CLEAR(R32_SINT, .color = {-2147483649.0}), "does not fit i32");
    OUTSIDE(CLEAR(R32_SINT, .color = {2147483648.0}), "2147483648");
    INSIDE(CLEAR(DEPTH16_UNORM, .color = {NAN}));
}

RULE(CLEAR_DEPTH) {
    INSIDE(CLEAR(DEPTH32_FLOAT, .depth = 0));
    INSIDE(CLEAR(DEPTH32_FLOAT, .depth = 1));
    OUTSIDE(CLEAR(DEPTH32_FLOAT, .depth = -FLT_MIN), "from 0 to 1");
    OUTSIDE(CLEAR(DEPTH24_PLUS_STENCIL8, .depth = 1 + FLT_EPSILON), "depth 1.00000012");
    OUTSIDE(CLEAR(DEPTH32_FLOAT, .depth = NAN), "nan");
    INSIDE(CLEAR(STENCIL8, .depth = 2, .stencil = UINT32_MAX));
    INSIDE(CLEAR(R8_UNORM, .depth = 2));
}

RULE(RESOLVE_SAMPLE_COUNTS) {
    INSIDE(resolve(TEXTURE(FOUR), RGBA));
    OUTSIDE(resolve(RGBA, RGBA), "sample_count 1 and the target has 1");
    OUTSIDE(resolve(TEXTURE(FOUR), TEXTURE(FOUR)), "the target has 4");
}

RULE(RESOLVE_TARGET) {
    const wtex_texture_info *transient = TEXTURE(FOUR, .usage = RENDER | TRANSIENT);
    INSIDE(clear(ON(.texture = transient), &(wtex_clear_value){0}));
    INSIDE(resolve(transient, RGBA));
    OUTSIDE(resolve(transient, TEXTURE(.usage = RENDER | TRANSIENT)), "is transient");
    OUTSIDE(resolve(transient, TEXTURE(.dimension = WTEX_DIMENSION_3D)), "is 3D");
}

RULE(RESOLVE_SIZES) {
    const wtex_texture_info *larger = TEXTURE(.size = {33, 33, 2}, .mip_level_count = 2);
    INSIDE(resolve_views(VIEW(TEXTURE(FOUR), 0),
                         VIEW(larger, .base_mip_level = 1, .base_array_layer = 1)));
    CHECK(targets[1].texture == larger && targets[1].mip_level == 1 && targets[1].z == 1);
    OUTSIDE(resolve(TEXTURE(FOUR), TEXTURE(.size = {17, 16, 1})), "16x16, but the target is 17x16");
    OUTSIDE(resolve(TEXTURE(FOUR), TEXTURE(.size = {16, 15, 1})), "16x15");
}

RULE(RESOLVE_FORMATS) {
    const wtex_format srgb = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    const wtex_view_info *from =
        VIEW(TEXTURE(FOUR, .view_format_count = 1, .view_formats = &srgb), .format = srgb);
    const wtex_texture_info *to = TEXTURE(.view_format_count = 1, .view_formats = &srgb);
    INSIDE(resolve_views(from, VIEW(to, .format = srgb)));
    CHECK_EQ(targets[0].format, srgb);
    OUTSIDE(resolve_views(from, VIEW(to, 0)), "the target is rgba8unorm viewed as rgba8unorm");
    OUTSIDE(resolve_views(from, VIEW(TEXTURE(.format = srgb), 0)), "target is rgba8unorm-srgb");
}

#define RESOLVE(id) resolve(TEXTURE(FOUR, .format = WTEX_FORMAT_##id), OF_FORMAT(id))

RULE(RESOLVE_FORMAT) {
    INSIDE(RESOLVE(RGBA16_FLOAT));
    OUTSIDE(RESOLVE(RGBA16_UNORM), "rgba16unorm");
    OUTSIDE(RESOLVE(RGBA8_UINT), "rgba8uint");
    OUTSIDE(RESOLVE(DEPTH32_FLOAT), "depth32float");
}

RULE(MIPMAP_FORMAT) {
    INSIDE(mipmaps(OF_FORMAT(RGB9E5_UFLOAT)));
    INSIDE(mipmaps(OF_FORMAT(R16_SNORM)));
    OUTSIDE(mipmaps(OF_FORMAT(R16_UINT)), "r16uint");
    OUTSIDE(mipmaps(OF_FORMAT(BC1_RGBA_UNORM)), "bc1-rgba-unorm");
    OUTSIDE(mipmaps(OF_FORMAT(DEPTH16_UNORM)), "depth16unorm");
}
