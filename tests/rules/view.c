// Creating views.
#include "cases.h"

#include <string.h>

#define AS(shape) .dimension = WTEX_VIEW_DIMENSION_##shape
#define LAYERS(count) TEXTURE(.size = {16, 16, count}, .mip_level_count = 4)
#define CREATE(texture, ...) create(texture, &(wtex_view_desc){__VA_ARGS__})

static wtex_view_info made;

static wtex_status create(const wtex_texture_info *texture, const wtex_view_desc *desc) {
    wtex_status status = VALIDATE(view_create, texture, desc, &made);
    if (status != WTEX_TYPE_ERROR)
        CHECK_EQ(made.invalid, status != WTEX_OK);
    return status;
}

TEST(defaults_follow_the_texture) {
    const wtex_texture_info *array = LAYERS(13);
    INSIDE(CREATE(array, .base_mip_level = 1, .base_array_layer = 2));
    CHECK(made.dimension == WTEX_VIEW_DIMENSION_2D_ARRAY && made.format == array->format);
    CHECK(made.mip_level_count == 3 && made.array_layer_count == 11 && made.usage == array->usage);
    CHECK(strcmp(made.swizzle, "rgba") == 0 && made.planes == WTEX_PLANE_COLOR);
    INSIDE(CREATE(array, .mip_level_count = UINT32_MAX, .array_layer_count = UINT32_MAX));
    CHECK(made.mip_level_count == 4 && made.array_layer_count == 13);
    CHECK_EQ(VIEW(array, AS(2D))->array_layer_count, 1);
    CHECK_EQ(VIEW(array, AS(CUBE))->array_layer_count, 6);
    CHECK_EQ(VIEW(array, AS(CUBE_ARRAY), .base_array_layer = 1)->array_layer_count, 12);
    INSIDE(create(RGBA, NULL));
    CHECK_EQ(made.dimension, WTEX_VIEW_DIMENSION_2D);
    INSIDE(create(TEXTURE(.dimension = WTEX_DIMENSION_1D), NULL));
    CHECK_EQ(made.dimension, WTEX_VIEW_DIMENSION_1D);
    INSIDE(create(TEXTURE(.dimension = WTEX_DIMENSION_3D, .size = {4, 4, 4}), NULL));
    CHECK(made.dimension == WTEX_VIEW_DIMENSION_3D && made.array_layer_count == 1);
}

RULE(SWIZZLE_SYNTAX) {
    INSIDE(CREATE(RGBA, .swizzle = "a01b"));
    CHECK(strcmp(made.swizzle, "a01b") == 0);
    OUTSIDE(CREATE(RGBA, .swizzle = "rgb"), "\"rgb\"");
    OUTSIDE(CREATE(RGBA, .swizzle = "rgbA"), "\"rgbA\"");
    OUTSIDE(CREATE(RGBA, .swizzle = "rgba0"), "\"rgba0\"");
    OUTSIDE(CREATE(RGBA, .swizzle = "rgba "), "\"rgba \"");
    OUTSIDE(CREATE(RGBA, .swizzle = ""), "the empty string");
}

RULE(SWIZZLE_FEATURE) {
    wtex_texture_info *texture = RGBA;
    texture->device = &plain;
    INSIDE(CREATE(texture, .swizzle = "rgba"));
    OUTSIDE(CREATE(texture, .swizzle = "rgb1"), "texture-component-swizzle");
}

RULE(ASPECT_ABSENT) {
    const wtex_texture_info *depth = OF_FORMAT(DEPTH16_UNORM);
    const wtex_aspect stencil = WTEX_ASPECT_STENCIL_ONLY;
    INSIDE(CREATE(depth, .aspect = WTEX_ASPECT_DEPTH_ONLY));
    OUTSIDE(CREATE(depth, .aspect = stencil), "depth16unorm, which lacks aspect stencil-only");
    OUTSIDE(write_box(RGBA, AT(.aspect = WTEX_ASPECT_DEPTH_ONLY), SIZE(1, 1, 1)), "depth-only");
    OUTSIDE(VALIDATE(attachment, &encoder, ON(.texture = depth, .aspect = stencil), NULL, targets),
            "stencil-only");
}

RULE(VIEW_FORMAT) {
    const wtex_format srgb = WTEX_FORMAT_RGBA8_UNORM_SRGB;
    const wtex_texture_info *listed = TEXTURE(.view_format_count = 1, .view_formats = &srgb);
    INSIDE(CREATE(listed, .format = srgb));
    OUTSIDE(CREATE(RGBA, .format = srgb), "has format rgba8unorm-srgb");
    OUTSIDE(CREATE(listed, .format = WTEX_FORMAT_BGRA8_UNORM), "bgra8unorm");
    const wtex_texture_info *both = OF_FORMAT(DEPTH24_PLUS_STENCIL8);
    INSIDE(CREATE(both, .aspect = WTEX_ASPECT_DEPTH_ONLY, .format = WTEX_FORMAT_DEPTH24_PLUS));
    INSIDE(CREATE(both, .aspect = WTEX_ASPECT_STENCIL_ONLY, .format = WTEX_FORMAT_STENCIL8));
    OUTSIDE(CREATE(both, .aspect = WTEX_ASPECT_DEPTH_ONLY, .format = both->format), "depth24plus,");
    OUTSIDE(CREATE(both, .format = WTEX_FORMAT_DEPTH24_PLUS), "depth24plus-stencil8");
    INSIDE(CREATE(OF_FORMAT(DEPTH32_FLOAT_STENCIL8), .aspect = WTEX_ASPECT_DEPTH_ONLY));
    CHECK(made.format == WTEX_FORMAT_DEPTH32_FLOAT && made.planes == WTEX_PLANE_DEPTH);
}

RULE(VIEW_USAGE) {
    const wtex_texture_info *texture = TEXTURE(.label = "t", .usage = SRC | SAMPLED);
    INSIDE(CREATE(texture, .usage = SAMPLED));
    OUTSIDE(CREATE(texture, .usage = SAMPLED | RENDER), "RENDER_ATTACHMENT, which \"t\" lacks");
}

RULE(VIEW_TRANSIENT) {
    const wtex_texture_info *texture = TEXTURE(.usage = RENDER | TRANSIENT);
    INSIDE(CREATE(texture, .usage = RENDER | TRANSIENT));
    OUTSIDE(CREATE(texture, .usage = RENDER), "is transient");
}

RULE(VIEW_MIP_RANGE) {
    INSIDE(CREATE(LAYERS(1), .base_mip_level = 1, .mip_level_count = 3));
    OUTSIDE(CREATE(LAYERS(1), .base_mip_level = 1, .mip_level_count = 4), "of the 4 mips");
    OUTSIDE(CREATE(LAYERS(1), .base_mip_level = 4), "base_mip_level 4");
    OUTSIDE(CREATE(LAYERS(1), .mip_level_count = WTEX_ZERO), "mip_level_count 0");
    OUTSIDE(CREATE(LAYERS(1), .base_mip_level = UINT32_MAX, .mip_level_count = 2), "4294967295");
}

RULE(VIEW_LAYER_RANGE) {
    INSIDE(CREATE(LAYERS(5), .base_array_layer = 2, .array_layer_count = 3));
    OUTSIDE(CREATE(LAYERS(5), .base_array_layer = 2, .array_layer_count = 4), "of the 5 layers");
    OUTSIDE(CREATE(LAYERS(5), .base_array_layer = 5), "base_array_layer 5");
    OUTSIDE(CREATE(LAYERS(5), .array_layer_count = WTEX_ZERO), "array_layer_count 0");
    OUTSIDE(CREATE(LAYERS(5), .base_array_layer = UINT32_MAX, .array_layer_count = 2),
            "4294967295");
    OUTSIDE(
        CREATE(TEXTURE(.dimension = WTEX_DIMENSION_3D, .size = {4, 4, 4}), .base_array_layer = 1),
        "of the 1 layers");
}

RULE(VIEW_DIMENSION) {
    const wtex_texture_info *textures[] = {TEXTURE(.dimension = WTEX_DIMENSION_1D), LAYERS(6),
                                           TEXTURE(.dimension = WTEX_DIMENSION_3D)};
    static const int suits[] = {0, 0, 1, 1, 1, 1, 2};
    for (int i = 0; i < 3; i++) {
        for (wtex_view_dimension shape = 1; shape <= WTEX_VIEW_DIMENSION_3D; shape++) {
            if (suits[shape] == i)
                INSIDE(CREATE(textures[i], .dimension = shape));
            else
                OUTSIDE(CREATE(textures[i], .dimension = shape), "has dimension");
        }
    }
    OUTSIDE(CREATE(textures[2], AS(CUBE_ARRAY)), "dimension cube-array, but the texture is 3D");
}

RULE(VIEW_MULTISAMPLED) {
    INSIDE(CREATE(TEXTURE(.sample_count = 4), AS(2D)));
    OUTSIDE(CREATE(TEXTURE(.sample_count = 4), AS(2D_ARRAY)), "2d-array");
}

RULE(VIEW_LAYER_COUNT) {
    INSIDE(CREATE(LAYERS(13), AS(2D), .array_layer_count = 1));
    OUTSIDE(CREATE(LAYERS(13), AS(2D), .array_layer_count = 2), "dimension 2d needs 1");
    INSIDE(CREATE(LAYERS(13), AS(CUBE), .array_layer_count = 6));
    OUTSIDE(CREATE(LAYERS(13), AS(CUBE), .array_layer_count = 12), "dimension cube needs 6");
    INSIDE(CREATE(LAYERS(13), AS(CUBE_ARRAY), .array_layer_count = 12));
    OUTSIDE(CREATE(LAYERS(13), AS(CUBE_ARRAY)), "count 13, but dimension cube-array needs a mul");
}

RULE(VIEW_CUBE_SQUARE) {
    INSIDE(CREATE(TEXTURE(.size = {5, 5, 6}), AS(CUBE)));
    OUTSIDE(CREATE(TEXTURE(.size = {5, 4, 6}), AS(CUBE)), "5x4");
    OUTSIDE(CREATE(TEXTURE(.size = {4, 5, 6}), AS(CUBE_ARRAY)), "4x5");
}

RULE(IMPORT_CUBE_ARRAY) {
    const wtex_device_info device = {.no_cube_arrays = true};
    wtex_texture_info *texture = LAYERS(6);
    texture->device = &device;
    INSIDE(CREATE(texture, AS(CUBE)));
    OUTSIDE(CREATE(texture, AS(CUBE_ARRAY)), "imageCubeArray");
}
