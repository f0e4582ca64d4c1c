// The boxes of copies, and copies between textures.
#include "cases.h"

#define ONE SIZE(1, 1, 1)
#define ALL SIZE(16, 16, 1)
#define DEPTH AT(.aspect = WTEX_ASPECT_DEPTH_ONLY)
#define STENCIL AT(.aspect = WTEX_ASPECT_STENCIL_ONLY)
#define BIG make_buffer(1 << 20, BUFFER_COPY)
#define FOUR_SAMPLES TEXTURE(.sample_count = 4)

static wtex_status read_box(const wtex_texture_info *texture, const wtex_texture_copy *at,
                            wtex_extent extent) {
    return VALIDATE(read_texture, &full, at, texture, extent, WTEX_READ_BYTES, &read_info);
}

RULE(MIP_LEVEL) {
    const wtex_texture_info *texture = TEXTURE(.mip_level_count = 3);
    INSIDE(write_box(texture, AT(.mip_level = 2), ONE));
    OUTSIDE(write_box(texture, AT(.mip_level = 3), ONE), "has mips 0 to 2, but mip_level is 3");
    OUTSIDE(write_box(texture, AT(.mip_level = 32), SIZE(0, 0, 0)), "32");
    OUTSIDE(read_box(texture, AT(.mip_level = UINT32_MAX), ONE), "4294967295");
    OUTSIDE(copy(texture, AT(.mip_level = 3), RGBA, CORNER, ONE), "the source");
    OUTSIDE(copy(RGBA, CORNER, texture, AT(.mip_level = 3), ONE), "the destination");
}

RULE(COPY_BOUNDS) {
    const wtex_texture_info *array = TEXTURE(.size = {16, 8, 4}, .mip_level_count = 5);
    INSIDE(write_box(array, AT(.mip_level = 1, .origin = {3, 2, 1}), SIZE(5, 2, 3)));
    OUTSIDE(write_box(array, AT(.mip_level = 1, .origin = {4, 2, 1}), SIZE(5, 2, 3)),
            "mip 1 is 8 wide, but origin.x 4 + width 5 = 9");
    OUTSIDE(write_box(array, AT(.mip_level = 1, .origin = {3, 3, 1}), SIZE(5, 2, 3)),
            "mip 1 is 4 high, but origin.y 3 + height 2 = 5");
    OUTSIDE(write_box(array, AT(.mip_level = 1, .origin = {3, 2, 2}), SIZE(5, 2, 3)),
            "mip 1 is 4 deep, but origin.z 2 + depth_or_array_layers 3 = 5");
    INSIDE(write_box(array, AT(.mip_level = 4), SIZE(1, 1, 4)));
    INSIDE(write_box(array, AT(.origin = {16, 8, 4}), SIZE(0, 0, 0)));
    OUTSIDE(write_box(array, AT(.origin = {17, 8, 4}), SIZE(0, 0, 0)), "= 17");
    OUTSIDE(write_box(array, AT(.origin = {UINT32_MAX, 0, 0}), ONE), "= 4294967296");

    const wtex_texture_info *volume =
        TEXTURE(.dimension = WTEX_DIMENSION_3D, .size = {8, 8, 4}, .mip_level_count = 2);
    INSIDE(write_box(volume, AT(.mip_level = 1), SIZE(4, 4, 2)));
    OUTSIDE(write_box(volume, AT(.mip_level = 1), SIZE(4, 4, 3)), "is 2 deep");

    // Mip 2 is 15x15, and copied as 16x16.
    const wtex_texture_info *bc =
        TEXTURE(.format = WTEX_FORMAT_BC1_RGBA_UNORM, .size = {60, 60, 1}, .mip_level_count = 3);
    INSIDE(copy(bc, CORNER, bc, AT(.mip_level = 2), ALL));
    OUTSIDE(copy(bc, CORNER, bc, AT(.mip_level = 2), SIZE(20, 16, 1)), "is 16 wide");
    OUTSIDE(copy(bc, AT(.mip_level = 2), bc, CORNER, SIZE(16, 20, 1)), "is 16 high");
}

RULE(COPY_BLOCK_ALIGNMENT) {
    const wtex_texture_info *astc =
        TEXTURE(.format = WTEX_FORMAT_ASTC_10X6_UNORM, .size = {30, 30, 1}, .mip_level_count = 5);
    INSIDE(write_box(astc, AT(.origin = {10, 6, 0}), SIZE(20, 18, 1)));
    CHECK(linear.rows == 3 && linear.row_bytes == 32 && linear.block_bytes == 16);
    OUTSIDE(write_box(astc, AT(.origin = {6, 6, 0}), SIZE(20, 18, 1)), "origin (6, 6)");
    OUTSIDE(write_box(astc, AT(.origin = {10, 10, 0}), SIZE(20, 18, 1)), "origin (10, 10)");
    OUTSIDE(write_box(astc, AT(.origin = {10, 6, 0}), SIZE(18, 18, 1)), "size 18x18");
    OUTSIDE(write_box(astc, AT(.origin = {10, 6, 0}), SIZE(20, 20, 1)), "blocks are 10x6");
    INSIDE(write_box(astc, AT(.mip_level = 4), SIZE(10, 6, 1)));
    OUTSIDE(write_box(astc, AT(.mip_level = 4), ONE), "size 1x1");
}

RULE(COPY_WHOLE_MIP) {
    const wtex_texture_info *depth =
        TEXTURE(.format = WTEX_FORMAT_DEPTH16_UNORM, .size = {16, 8, 3}, .mip_level_count = 2);
    INSIDE(write_box(depth, AT(.mip_level = 1, .origin = {0, 0, 1}), SIZE(8, 4, 1)));
    INSIDE(write_box(depth, CORNER, SIZE(16, 8, 0)));
    OUTSIDE(write_box(depth, AT(.mip_level = 1), SIZE(7, 4, 1)), "all 8x4 of mip 1, but it covers");
    OUTSIDE(download(BIG, ROOMY, depth, CORNER, SIZE(16, 7, 1)), "16x7");
    OUTSIDE(write_box(depth, CORNER, SIZE(0, 0, 0)), "0x0");
    INSIDE(copy(FOUR_SAMPLES, CORNER, FOUR_SAMPLES, CORNER, ALL));
    OUTSIDE(copy(FOUR_SAMPLES, CORNER, FOUR_SAMPLES, CORNER, SIZE(16, 15, 1)), "sample_count 4");
    OUTSIDE(copy(depth, AT(.mip_level = 1), depth, CORNER, SIZE(8, 4, 1)), "the destination");
    INSIDE(read_box(depth, AT(.origin = {3, 2, 1}), ONE));
}

RULE(COPY_MULTISAMPLED) {
    INSIDE(write_box(RGBA, CORNER, ALL));
    OUTSIDE(write_box(FOUR_SAMPLES, CORNER, ALL), "has 4 samples");
    OUTSIDE(upload(BIG, ROOMY, FOUR_SAMPLES, CORNER, ALL), "has 4 samples");
    OUTSIDE(download(BIG, ROOMY, FOUR_SAMPLES, CORNER, ALL), "has 4 samples");
    OUTSIDE(read_box(FOUR_SAMPLES, CORNER, ALL), "has 4 samples");
}

RULE(COPY_ONE_ASPECT) {
    const wtex_texture_info *both = OF_FORMAT(DEPTH32_FLOAT_STENCIL8);
    INSIDE(write_box(OF_FORMAT(STENCIL8), CORNER, ALL));
    INSIDE(download(BIG, ROOMY, both, DEPTH, ALL));
    CHECK(linear.plane == WTEX_PLANE_DEPTH && linear.row_bytes == 64);
    INSIDE(download(BIG, ROOMY, both, STENCIL, ALL));
    CHECK(linear.plane == WTEX_PLANE_STENCIL && linear.row_bytes == 16);
    OUTSIDE(download(BIG, ROOMY, both, CORNER, ALL), "depth32float-stencil8");
    OUTSIDE(read_box(both, AT(.aspect = WTEX_ASPECT_ALL), ALL), "not all");
}

RULE(COPY_DEPTH) {
    INSIDE(upload(BIG, ROOMY, OF_FORMAT(DEPTH16_UNORM), DEPTH, ALL));
    INSIDE(download(BIG, ROOMY, OF_FORMAT(DEPTH32_FLOAT), DEPTH, ALL));
    INSIDE(write_box(OF_FORMAT(DEPTH24_PLUS_STENCIL8), STENCIL, ALL));
    INSIDE(copy(OF_FORMAT(DEPTH24_PLUS), CORNER, OF_FORMAT(DEPTH24_PLUS), CORNER, ALL));
    OUTSIDE(upload(BIG, ROOMY, OF_FORMAT(DEPTH32_FLOAT), DEPTH, ALL), "cannot be written");
    OUTSIDE(write_box(OF_FORMAT(DEPTH24_PLUS_STENCIL8), DEPTH, ALL), "cannot be written");
    OUTSIDE(download(BIG, ROOMY, OF_FORMAT(DEPTH24_PLUS), CORNER, ALL), "cannot be read");
    OUTSIDE(read_box(OF_FORMAT(DEPTH24_PLUS_STENCIL8), DEPTH, ONE), "cannot be read");
}

RULE(COPY_ALL_ASPECTS) {
    const wtex_texture_info *a = OF_FORMAT(DEPTH24_PLUS_STENCIL8);
    const wtex_texture_info *b = OF_FORMAT(DEPTH24_PLUS_STENCIL8);
    INSIDE(copy(a, CORNER, b, CORNER, ALL));
    INSIDE(copy(OF_FORMAT(STENCIL8), STENCIL, OF_FORMAT(STENCIL8), CORNER, ALL));
    OUTSIDE(copy(a, DEPTH, b, CORNER, ALL), "the source");
    OUTSIDE(copy(a, CORNER, b, STENCIL, ALL), "not stencil-only");
}

RULE(COPY_FORMATS) {
    INSIDE(copy(RGBA, CORNER, OF_FORMAT(RGBA8_UNORM_SRGB), CORNER, ONE));
    INSIDE(copy(OF_FORMAT(RGBA8_UNORM_SRGB), CORNER, RGBA, CORNER, ONE));
    OUTSIDE(copy(RGBA, CORNER, OF_FORMAT(BGRA8_UNORM), CORNER, ONE),
            "the source has format rgba8unorm, but the destination has bgra8unorm");
    OUTSIDE(copy(OF_FORMAT(R32_UINT), CORNER, OF_FORMAT(R32_FLOAT), CORNER, ONE), "r32float");
}

RULE(COPY_SAMPLE_COUNTS) {
    INSIDE(copy(FOUR_SAMPLES, CORNER, FOUR_SAMPLES, CORNER, ALL));
    OUTSIDE(copy(FOUR_SAMPLES, CORNER, RGBA, CORNER, ALL), "count 4, but the destination has 1");
    OUTSIDE(copy(RGBA, CORNER, FOUR_SAMPLES, CORNER, ALL), "count 1, but the destination has 4");
}

RULE(COPY_REAL_FORMATS) {
    wtex_texture_info *a = OF_FORMAT(DEPTH24_PLUS), *b = OF_FORMAT(DEPTH24_PLUS), *color = RGBA;
    a->real_format = b->real_format = color->real_format = 126;
    INSIDE(copy(a, CORNER, b, CORNER, ALL));
    INSIDE(copy(color, CORNER, OF_FORMAT(RGBA8_UNORM_SRGB), CORNER, ALL));
    b->real_format = 125;
    OUTSIDE(copy(a, CORNER, b, CORNER, ALL), "VkFormat 126, but the destination as VkFormat 125");
}

RULE(COPY_OVERLAP) {
    const wtex_texture_info *array = TEXTURE(.size = {16, 16, 6}, .mip_level_count = 2);
    const wtex_texture_copy *second = AT(.origin = {8, 8, 2});
    INSIDE(copy(array, CORNER, array, second, SIZE(1, 1, 2)));
    INSIDE(copy(array, second, array, CORNER, SIZE(1, 1, 2)));
    OUTSIDE(copy(array, CORNER, array, second, SIZE(1, 1, 3)), "from layers 0 and 2");
    OUTSIDE(copy(array, second, array, CORNER, SIZE(1, 1, 3)), "from layers 2 and 0");
    INSIDE(copy(array, CORNER, array, AT(.mip_level = 1), SIZE(8, 8, 6)));
    INSIDE(copy(array, CORNER, array, CORNER, SIZE(1, 1, 0)));
    OUTSIDE(copy(array, CORNER, array, CORNER, SIZE(0, 0, 1)), "overlap");

    const wtex_texture_info *line = TEXTURE(.dimension = WTEX_DIMENSION_1D);
    const wtex_texture_info *volume =
        TEXTURE(.dimension = WTEX_DIMENSION_3D, .size = {16, 16, 6}, .mip_level_count = 2);
    OUTSIDE(copy(line, CORNER, line, AT(.origin = {8, 0, 0}), SIZE(1, 1, 0)), "is 1D");
    OUTSIDE(copy(volume, CORNER, volume, second, ONE), "is 3D");
    INSIDE(copy(volume, CORNER, volume, AT(.mip_level = 1), ONE));
    INSIDE(copy(volume, CORNER, line, CORNER, ONE));
}
