// Reads.
#include "cases.h"

#define WHOLE(id, as) read_whole(OF_FORMAT(id), WTEX_READ_##as)
#define BOX(id, which, as) read_box(OF_FORMAT(id), WTEX_ASPECT_##which, WTEX_READ_##as)

static wtex_status read_whole(const wtex_texture_info *texture, wtex_read_as as) {
    return VALIDATE(texture_read, texture, as, &read_info);
}

static wtex_status read_box(const wtex_texture_info *texture, wtex_aspect aspect, wtex_read_as as) {
    return VALIDATE(read_texture, &full, AT(.origin = {4, 4, 0}, .aspect = aspect), texture,
                    SIZE(8, 4, 1), as, &read_info);
}

TEST(reads_are_tight) {
    const wtex_texture_info *array =
        TEXTURE(.format = WTEX_FORMAT_RG11B10_UFLOAT, .size = {5, 3, 4});
    INSIDE(read_whole(array, WTEX_READ_BYTES));
    CHECK(read_info.bytes == 60 && read_info.texels.size.depth == 1);
    CHECK(read_info.texels.bytes_per_row == 20 && read_info.texels.rows_per_image == 3);
    INSIDE(
        VALIDATE(read_texture, &full, CORNER, array, SIZE(5, 3, 2), WTEX_READ_FLOATS, &read_info));
    CHECK(read_info.texels.bytes == 120 && read_info.bytes == 360);
    INSIDE(BOX(BC1_RGBA_UNORM, ALL, BYTES));
    CHECK_EQ(read_info.bytes, 16);
    INSIDE(BOX(DEPTH24_PLUS_STENCIL8, STENCIL_ONLY, BYTES));
    CHECK_EQ(read_info.bytes, 32);
}

RULE(READ_FORMAT) {
    INSIDE(WHOLE(RGBA32_SINT, BYTES));
    INSIDE(WHOLE(DEPTH32_FLOAT, FLOATS));
    OUTSIDE(WHOLE(DEPTH16_UNORM, BYTES), "depth16unorm");
    OUTSIDE(WHOLE(STENCIL8, BYTES), "stencil8");
    OUTSIDE(WHOLE(DEPTH32_FLOAT_STENCIL8, BYTES), "depth32float-stencil8");
    OUTSIDE(WHOLE(BC1_RGBA_UNORM, FLOATS), "bc1-rgba-unorm");
}

RULE(READ_FLOATS) {
    INSIDE(WHOLE(RGB10A2_UNORM, FLOATS));
    OUTSIDE(WHOLE(RGB10A2_UINT, FLOATS), "read its bytes with wtex_texture_read");
    INSIDE(BOX(DEPTH16_UNORM, ALL, FLOATS));
    INSIDE(BOX(DEPTH32_FLOAT_STENCIL8, DEPTH_ONLY, FLOATS));
    CHECK_EQ(read_info.bytes, 128);
    OUTSIDE(BOX(DEPTH32_FLOAT_STENCIL8, STENCIL_ONLY, FLOATS), "aspect stencil-only");
    OUTSIDE(BOX(BC6H_RGB_FLOAT, ALL, FLOATS), "bc6h-rgb-float");
}

RULE(READ_SIZE) {
    INSIDE(VALIDATE(read_destination, "t", 60, memory, 60, false));
    OUTSIDE(VALIDATE(read_destination, "t", 60, memory, 59, false),
            "\"t\" is read as 60 bytes, but data has room for 59");
    INSIDE(VALIDATE(read_destination, "t", 60, memory, 15, true));
    OUTSIDE(VALIDATE(read_destination, "t", 60, memory, 14, true), "15 floats");
    INSIDE(VALIDATE(read_destination, "t", 60, memory, SIZE_MAX / 4 + 1, true));
}
