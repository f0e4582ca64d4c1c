// Creating and resizing textures.
#include "cases.h"

#define D1 .dimension = WTEX_DIMENSION_1D
#define D3 .dimension = WTEX_DIMENSION_3D
#define VIEWED_AS(...)                                                                             \
    .view_formats = (wtex_format[]){__VA_ARGS__},                                                  \
    .view_format_count = COUNT_OF(((wtex_format[]){__VA_ARGS__}))

static wtex_texture_info made;

// The arguments after the usage are the size and then other members of the desc.
#define CREATE(device, id, flags, ...)                                                             \
    create(&(device), &(wtex_texture_desc){                                                        \
                          .format = WTEX_FORMAT_##id, .usage = (flags), .size = __VA_ARGS__})

static wtex_status create(const wtex_device_info *device, const wtex_texture_desc *desc) {
    wtex_status status = VALIDATE(texture_create, device, desc, &made);
    CHECK_EQ(made.invalid, status != WTEX_OK);
    return status;
}

TEST(defaults_are_filled_in) {
    INSIDE(CREATE(plain, R8_UNORM, SRC, {3, 2, 0}, .label = "t"));
    CHECK_EQ(made.size.depth, 1);
    CHECK_EQ(made.dimension, WTEX_DIMENSION_2D);
    CHECK_EQ(made.mip_level_count, 1);
    CHECK_EQ(made.sample_count, 1);
    CHECK(made.device == &plain && made.label[0] == 't' && !made.sibling_views);
}

TEST(an_invalid_texture_keeps_its_description) {
    BREAKS(USAGE_BITS, CREATE(plain, R8_UNORM, 0, SIZE(3, 2, 0), .sample_count = 9), "usage 0");
    CHECK(made.size.width == 3 && made.size.depth == 0 && made.sample_count == 9);
}

RULE(FORMAT_FEATURE) {
    INSIDE(CREATE(full, BC1_RGBA_UNORM, SRC, {4, 4, 1}));
    OUTSIDE(CREATE(plain, BC1_RGBA_UNORM, SRC, {4, 4, 1}),
            "bc1-rgba-unorm without the feature texture-compression-bc");
    // It comes before every other validation error.
    OUTSIDE(CREATE(plain, R8_UNORM, 0, {0, 0, 1}, VIEWED_AS(WTEX_FORMAT_R16_UNORM)), "tier1");
    wtex_view_info view;
    OUTSIDE(VALIDATE(view_create, &made, &(wtex_view_desc){.format = WTEX_FORMAT_R16_UNORM}, &view),
            "tier1");
}

RULE(USAGE_BITS) {
    INSIDE(CREATE(plain, R8_UNORM, SRC, {1, 1, 1}));
    OUTSIDE(CREATE(plain, R8_UNORM, 0, {1, 1, 1}), "usage 0,");
    OUTSIDE(CREATE(plain, R8_UNORM, SRC | 0x40, {1, 1, 1}), "usage COPY_SRC|0x40,");
    wtex_buffer_info buffer;
    INSIDE(VALIDATE(buffer_create, &plain, &(wtex_buffer_desc){.usage = 0x3FC}, &buffer));
    OUTSIDE(VALIDATE(buffer_create, &plain, &(wtex_buffer_desc){.usage = 0}, &buffer), "usage 0,");
    OUTSIDE(VALIDATE(buffer_create, &plain, &(wtex_buffer_desc){.usage = 0x400}, &buffer), "0x400");
    OUTSIDE(VALIDATE(buffer_create, &plain, &(wtex_buffer_desc){.usage = ~0U}, &buffer),
            "INDIRECT|QUERY_RESOLVE|0xFFFFFC00,");
}

RULE(TEXTURE_EMPTY) {
    INSIDE(CREATE(plain, R8_UNORM, SRC, SIZE(1, 1, 1)));
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, SIZE(0, 1, 1)), "0x1x1");
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, SIZE(1, 0, 1)), "1x0x1");
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, SIZE(1, 1, 0)), "1x1x0");
}

RULE(TEXTURE_SIZE_LIMIT) {
    const wtex_device_info device = {.limits = {10, 20, 30, 40, 0}};
    INSIDE(CREATE(device, R8_UNORM, SRC, {10, 1, 1}, D1));
    OUTSIDE(CREATE(device, R8_UNORM, SRC, {11, 1, 1}, D1),
            "width 11, but the device's max_texture_dimension_1d is 10");
    INSIDE(CREATE(device, R8_UNORM, SRC, {20, 20, 40}));
    OUTSIDE(CREATE(device, R8_UNORM, SRC, {21, 20, 40}), "width 21");
    OUTSIDE(CREATE(device, R8_UNORM, SRC, {20, 21, 40}), "height 21");
    OUTSIDE(CREATE(device, R8_UNORM, SRC, {20, 20, 41}), "max_texture_array_layers is 40");
    INSIDE(CREATE(device, R8_UNORM, SRC, {30, 30, 30}, D3));
    OUTSIDE(CREATE(device, R8_UNORM, SRC, {31, 30, 30}, D3), "width 31");
    OUTSIDE(CREATE(device, R8_UNORM, SRC, {30, 31, 30}, D3), "height 31");
    OUTSIDE(CREATE(device, R8_UNORM, SRC, {30, 30, 31}, D3), "max_texture_dimension_3d is 30");
    OUTSIDE(CREATE(device, R8_UNORM, SRC, SIZE(1, 1, WTEX_ZERO)), "max_texture_array_layers");
}

RULE(TEXTURE_1D_SIZE) {
    INSIDE(CREATE(plain, R8_UNORM, SRC, {4, 1, 1}, D1));
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, {4, 2, 1}, D1), "height 2");
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, {4, 1, 2}, D1), "depth_or_array_layers 2");
}

RULE(TEXTURE_1D_FORMAT) {
    INSIDE(CREATE(full, RGB9E5_UFLOAT, SRC, {4, 1, 1}, D1));
    OUTSIDE(CREATE(full, BC1_RGBA_UNORM, SRC, {4, 1, 1}, D1), "bc1-rgba-unorm");
    OUTSIDE(CREATE(full, STENCIL8, SRC, {4, 1, 1}, D1), "stencil8");
}

RULE(TEXTURE_1D_ATTACHMENT) {
    INSIDE(CREATE(plain, R32_FLOAT, STORAGE, {4, 1, 1}, D1));
    INSIDE(CREATE(plain, R32_FLOAT, RENDER, {4, 1, 1}, D3));
    OUTSIDE(CREATE(plain, R32_FLOAT, RENDER, {4, 1, 1}, D1), "RENDER_ATTACHMENT");
}

RULE(TEXTURE_3D_FORMAT) {
    const wtex_device_info bc = {WTEX_FEATURE_TEXTURE_COMPRESSION_BC, plain.limits, false};
    INSIDE(CREATE(full, BC1_RGBA_UNORM, SRC, {4, 4, 3}, D3));
    OUTSIDE(CREATE(bc, BC1_RGBA_UNORM, SRC, {4, 4, 3}, D3), "texture-compression-bc-sliced-3d");
    OUTSIDE(CREATE(full, ETC2_RGB8_UNORM, SRC, {4, 4, 3}, D3), "etc2-rgb8unorm does not allow");
    OUTSIDE(CREATE(full, DEPTH16_UNORM, SRC, {4, 4, 3}, D3), "depth16unorm");
}

RULE(TEXTURE_BLOCK_SIZE) {
    const wtex_device_info unaligned = {WTEX_FEATURES_ALL, plain.limits, false};
    INSIDE(CREATE(full, ASTC_10X6_UNORM, SRC, {20, 18, 1}));
    OUTSIDE(CREATE(full, ASTC_10X6_UNORM, SRC, {18, 18, 1}), "18x18");
    OUTSIDE(CREATE(full, ASTC_10X6_UNORM, SRC, {20, 20, 1}), "10x6 blocks");
    INSIDE(CREATE(unaligned, BC1_RGBA_UNORM, DST, {250, 250, 1}));
    made.device = &full;
    INSIDE(write_data(&made, CORNER, 504UL * 63, LAYOUT(0, 504, 0), SIZE(252, 252, 1)));
}

RULE(TEXTURE_MIP_COUNT) {
    INSIDE(CREATE(plain, R8_UNORM, SRC, {2, 31, 64}, .mip_level_count = 5));
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, {2, 31, 64}, .mip_level_count = 6), "from 1 to 5");
    INSIDE(CREATE(plain, R8_UNORM, SRC, {2, 31, 64}, D3, .mip_level_count = 7));
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, {2, 31, 64}, D3, .mip_level_count = 8), "from 1 to 7");
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, {32, 1, 1}, D1, .mip_level_count = 2), "from 1 to 1");
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, {32, 1, 1}, .mip_level_count = WTEX_ZERO), "count 0");
    OUTSIDE(CREATE(plain, R8_UNORM, SRC, {32, 1, 1}, .mip_level_count = 100), "count 100");
}

RULE(TEXTURE_SAMPLE_COUNT) {
    INSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, .sample_count = 1));
    INSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, .sample_count = 4));
    OUTSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, .sample_count = WTEX_ZERO), "count 0");
    OUTSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, .sample_count = 2), "count 2");
    OUTSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, .sample_count = 8), "count 8");
}

RULE(TEXTURE_VIEW_FORMAT) {
    INSIDE(CREATE(plain, BGRA8_UNORM, SRC, {1, 1, 1}, VIEWED_AS(WTEX_FORMAT_BGRA8_UNORM)));
    CHECK(!made.sibling_views);
    INSIDE(CREATE(plain, BGRA8_UNORM_SRGB, SRC, {1, 1, 1}, VIEWED_AS(WTEX_FORMAT_BGRA8_UNORM)));
    CHECK(made.sibling_views);
    OUTSIDE(CREATE(plain, BGRA8_UNORM, SRC, {1, 1, 1},
                   VIEWED_AS(WTEX_FORMAT_BGRA8_UNORM_SRGB, WTEX_FORMAT_RGBA8_UNORM)),
            "view_formats[1] is rgba8unorm");
}

#define FOUR .sample_count = 4

RULE(MULTISAMPLE_SHAPE) {
    INSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, FOUR));
    OUTSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, FOUR, D3), "is 3D");
    OUTSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 2}, FOUR), "depth_or_array_layers 2");
    OUTSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, FOUR, .mip_level_count = 2), "count 2");
}

RULE(MULTISAMPLE_USAGE) {
    INSIDE(CREATE(plain, RGBA8_UNORM, RENDER | SAMPLED | SRC | DST, {4, 4, 1}, FOUR));
    OUTSIDE(CREATE(plain, RGBA8_UNORM, SAMPLED, {4, 4, 1}, FOUR), "usage TEXTURE_BINDING must");
    OUTSIDE(CREATE(plain, RGBA8_UNORM, RENDER | STORAGE, {4, 4, 1}, FOUR), "STORAGE_BINDING|");
}

RULE(MULTISAMPLE_FORMAT) {
    INSIDE(CREATE(plain, R32_FLOAT, RENDER, {4, 4, 1}, FOUR));
    INSIDE(CREATE(full, R8_SNORM, RENDER, {4, 4, 1}, FOUR));
    OUTSIDE(CREATE(plain, R8_SNORM, RENDER, {4, 4, 1}, FOUR), "tier1");
    OUTSIDE(CREATE(full, RG32_FLOAT, RENDER, {4, 4, 1}, FOUR), "rg32float");
}

RULE(FORMAT_RENDERABLE) {
    INSIDE(CREATE(full, RG11B10_UFLOAT, RENDER, {4, 4, 1}));
    OUTSIDE(CREATE(plain, RG11B10_UFLOAT, RENDER, {4, 4, 1}), "feature rg11b10ufloat-renderable");
    OUTSIDE(CREATE(full, RGB9E5_UFLOAT, RENDER, {4, 4, 1}), "rgb9e5ufloat");
}

RULE(FORMAT_STORAGE) {
    INSIDE(CREATE(full, BGRA8_UNORM, STORAGE, {4, 4, 1}));
    OUTSIDE(CREATE(plain, BGRA8_UNORM, STORAGE, {4, 4, 1}), "feature bgra8unorm-storage");
    INSIDE(CREATE(plain, RGBA8_UNORM, STORAGE | SAMPLED, {4, 4, 1},
                  VIEWED_AS(WTEX_FORMAT_RGBA8_UNORM_SRGB)));
    wtex_view_info view;
    wtex_view_desc srgb = {.format = WTEX_FORMAT_RGBA8_UNORM_SRGB};
    OUTSIDE(VALIDATE(view_create, &made, &srgb, &view), "rgba8unorm-srgb");
    srgb.usage = SAMPLED;
    INSIDE(VALIDATE(view_create, &made, &srgb, &view));
}

RULE(TRANSIENT_USAGE) {
    INSIDE(CREATE(plain, R8_UNORM, TRANSIENT | RENDER, {4, 4, 1}));
    OUTSIDE(CREATE(plain, R8_UNORM, TRANSIENT, {4, 4, 1}), "usage TRANSIENT_ATTACHMENT,");
    OUTSIDE(CREATE(plain, R8_UNORM, TRANSIENT | RENDER | SRC, {4, 4, 1}), "COPY_SRC|");
}

RULE(TRANSIENT_SHAPE) {
    INSIDE(CREATE(plain, R8_UNORM, TRANSIENT | RENDER, {4, 4, 1}, FOUR));
    OUTSIDE(CREATE(plain, R8_UNORM, TRANSIENT | RENDER, {4, 4, 1}, D3), "is 3D");
    OUTSIDE(CREATE(plain, R8_UNORM, TRANSIENT | RENDER, {4, 4, 2}), "depth_or_array_layers 2");
    OUTSIDE(CREATE(plain, R8_UNORM, TRANSIENT | RENDER, {4, 4, 1}, .mip_level_count = 2), "t 2");
}

RULE(TRANSIENT_VIEW_FORMATS) {
    INSIDE(CREATE(plain, R8_UNORM, RENDER, {4, 4, 1}, VIEWED_AS(WTEX_FORMAT_R8_UNORM)));
    OUTSIDE(CREATE(plain, R8_UNORM, TRANSIENT | RENDER, {4, 4, 1}, VIEWED_AS(WTEX_FORMAT_R8_UNORM)),
            "view_format_count 1");
}

RULE(RESIZE_WRAPPED) {
    wtex_texture_info *texture = RGBA;
    INSIDE(VALIDATE(resize, texture, 5, 7, &made));
    CHECK(made.size.width == 5 && made.size.height == 7 && made.size.depth == 1);
    texture->wrapped = true;
    OUTSIDE(VALIDATE(resize, texture, 16, 16, &made), "application's image");
}

static uint32_t mips_at(wtex_texture_info *texture, uint32_t side) {
    INSIDE(VALIDATE(resize, texture, side, side, texture));
    return texture->mip_level_count;
}

TEST(a_resize_remembers_the_chain_that_was_asked_for) {
    wtex_texture_info *chain = TEXTURE(.mip_level_count = 5);
    CHECK_EQ(mips_at(chain, 1), 1);
    CHECK_EQ(mips_at(chain, 256), 9);
    wtex_texture_info *three = TEXTURE(.mip_level_count = 3);
    CHECK_EQ(mips_at(three, 2), 2);
    CHECK_EQ(mips_at(three, 256), 3);
    CHECK_EQ(mips_at(TEXTURE(.size = {1, 1, 1}), 256), 1);
}

TEST(a_resize_obeys_the_rules_of_sizes) {
    const wtex_texture_info *bc = OF_FORMAT(BC1_RGBA_UNORM), *line = TEXTURE(D1);
    BREAKS(TEXTURE_EMPTY, VALIDATE(resize, bc, 0, 4, &made), "0x4x1");
    BREAKS(TEXTURE_SIZE_LIMIT, VALIDATE(resize, bc, 8196, 4, &made), "8196");
    BREAKS(TEXTURE_BLOCK_SIZE, VALIDATE(resize, bc, 6, 4, &made), "6x4");
    BREAKS(TEXTURE_1D_SIZE, VALIDATE(resize, line, 4, 4, &made), "height 4");
}
