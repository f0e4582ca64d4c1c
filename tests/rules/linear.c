// The layout of linear data, and its arithmetic at the edge of 64 bits.
#include "cases.h"

#define OMITTED 0
#define BIG make_buffer(1 << 20, BUFFER_COPY)

// A write to 16 layers of r8unorm.
static wtex_status write_r8(size_t size, wtex_data_layout layout, wtex_extent extent) {
    const wtex_texture_info *texture = TEXTURE(.format = WTEX_FORMAT_R8_UNORM, .size = {8, 8, 16});
    return write_data(texture, CORNER, size, layout, extent);
}

TEST(omitted_strides_are_filled_in) {
    const wtex_texture_info *texture = RGBA;
    INSIDE(
        VALIDATE(write_texture, &full, CORNER, texture, memory, 12, NULL, SIZE(3, 1, 1), &linear));
    CHECK(linear.bytes_per_row == 12 && linear.rows_per_image == 1 && linear.bytes == 12);
    INSIDE(write_r8(99, LAYOUT(3, 16, UINT32_MAX), (wtex_extent){5, 3, 0}));
    CHECK(linear.offset == 3 && linear.bytes_per_row == 16 && linear.rows_per_image == 3);
    CHECK(linear.size.depth == 1 && linear.row_bytes == 5 && linear.bytes == 37);
}

RULE(BYTES_PER_ROW_MISSING) {
    INSIDE(write_r8(99, LAYOUT(0, OMITTED, OMITTED), SIZE(4, 1, 1)));
    OUTSIDE(write_r8(99, LAYOUT(0, OMITTED, 2), SIZE(4, 2, 1)), "at least 4");
    OUTSIDE(write_r8(99, LAYOUT(0, UINT32_MAX, 1), SIZE(4, 1, 2)), "depth_or_array_layers 2");
    OUTSIDE(write_r8(99, LAYOUT(0, OMITTED, 2), SIZE(0, 2, 0)), "2 rows");
    INSIDE(write_data(OF_FORMAT(BC1_RGBA_UNORM), CORNER, 8, LAYOUT(0, OMITTED, 0), SIZE(4, 4, 1)));
}

RULE(BYTES_PER_ROW_SMALL) {
    INSIDE(write_r8(99, LAYOUT(0, 5, OMITTED), SIZE(5, 1, 1)));
    OUTSIDE(write_r8(99, LAYOUT(0, 4, OMITTED), SIZE(5, 1, 1)), "5 bytes in a row of width 5");
    INSIDE(write_r8(99, LAYOUT(0, WTEX_ZERO, OMITTED), SIZE(0, 2, 1)));
    OUTSIDE(write_r8(99, LAYOUT(0, WTEX_ZERO, OMITTED), SIZE(1, 1, 1)), "bytes_per_row is 0");
}

RULE(BYTES_PER_ROW_ALIGNMENT) {
    INSIDE(write_data(RGBA, CORNER, 999, LAYOUT(0, 255, OMITTED), SIZE(1, 2, 1)));
    INSIDE(upload(BIG, LAYOUT(0, 512, OMITTED), RGBA, CORNER, SIZE(1, 2, 1)));
    INSIDE(upload(BIG, LAYOUT(0, UINT32_MAX, OMITTED), RGBA, CORNER, SIZE(1, 1, 1)));
    INSIDE(upload(BIG, LAYOUT(0, WTEX_ZERO, OMITTED), RGBA, CORNER, SIZE(0, 1, 1)));
    OUTSIDE(upload(BIG, LAYOUT(0, 384, OMITTED), RGBA, CORNER, SIZE(1, 2, 1)), "bytes_per_row 384");
    OUTSIDE(download(BIG, LAYOUT(0, 4, OMITTED), RGBA, CORNER, SIZE(1, 1, 1)), "multiple of 256");
}

RULE(ROWS_PER_IMAGE_MISSING) {
    INSIDE(write_r8(99, LAYOUT(0, 4, OMITTED), SIZE(4, 2, 1)));
    OUTSIDE(write_r8(99, LAYOUT(0, 4, OMITTED), SIZE(4, 2, 2)), "at least 2");
    OUTSIDE(write_r8(99, LAYOUT(0, 4, UINT32_MAX), SIZE(0, 0, 2)), "depth_or_array_layers 2");
}

RULE(ROWS_PER_IMAGE_SMALL) {
    INSIDE(write_r8(99, LAYOUT(0, 4, 3), SIZE(4, 3, 1)));
    OUTSIDE(write_r8(99, LAYOUT(0, 4, 2), SIZE(4, 3, 1)), "rows_per_image is 2");
    INSIDE(write_r8(99, LAYOUT(0, 4, WTEX_ZERO), SIZE(4, 0, 2)));
    OUTSIDE(write_r8(99, LAYOUT(0, 4, WTEX_ZERO), SIZE(4, 1, 1)), "rows_per_image is 0");
    INSIDE(write_data(OF_FORMAT(BC1_RGBA_UNORM), CORNER, 99, LAYOUT(0, 8, 2), SIZE(4, 8, 1)));
}

RULE(DATA_OFFSET_ALIGNMENT) {
    const wtex_extent all = SIZE(16, 16, 1);
    INSIDE(write_data(RGBA, CORNER, 9999, LAYOUT(1, 256, OMITTED), all));
    INSIDE(upload(BIG, LAYOUT(1, 256, OMITTED), OF_FORMAT(R8_UNORM), CORNER, all));
    INSIDE(upload(BIG, LAYOUT(16, 256, OMITTED), OF_FORMAT(BC7_RGBA_UNORM), CORNER, all));
    OUTSIDE(upload(BIG, LAYOUT(8, 256, OMITTED), OF_FORMAT(BC7_RGBA_UNORM), CORNER, all),
            "offset 8, but format bc7-rgba-unorm needs a multiple of 16");
    INSIDE(download(BIG, LAYOUT(4, 256, OMITTED), OF_FORMAT(STENCIL8), CORNER, all));
    OUTSIDE(download(BIG, LAYOUT(2, 256, OMITTED), OF_FORMAT(STENCIL8), CORNER, all), "of 4");
    OUTSIDE(download(BIG, LAYOUT(2, 256, OMITTED), OF_FORMAT(DEPTH16_UNORM), CORNER, all), "of 4");
}

RULE(DATA_SIZE) {
    INSIDE(write_r8(40, LAYOUT(3, 16, OMITTED), SIZE(5, 3, 1)));
    OUTSIDE(write_r8(39, LAYOUT(3, 16, OMITTED), SIZE(5, 3, 1)),
            "needs 37 bytes from offset 3 for 5x3x1 texels, but the data has 39");
    INSIDE(write_r8(101, LAYOUT(0, 16, 4), SIZE(5, 3, 2)));
    OUTSIDE(write_r8(100, LAYOUT(0, 16, 4), SIZE(5, 3, 2)), "needs 101");
    // Empty copies still step over their rows and images.
    INSIDE(write_r8(32, LAYOUT(0, 16, OMITTED), SIZE(0, 3, 1)));
    OUTSIDE(write_r8(31, LAYOUT(0, 16, OMITTED), SIZE(0, 3, 1)), "needs 32");
    INSIDE(write_r8(64, LAYOUT(0, 16, 4), SIZE(5, 0, 2)));
    OUTSIDE(write_r8(63, LAYOUT(0, 16, 4), SIZE(5, 0, 2)), "needs 64");
    INSIDE(write_r8(8, LAYOUT(8, 16, 4), SIZE(5, 3, 0)));
    OUTSIDE(write_r8(8, LAYOUT(9, 16, 4), SIZE(5, 3, 0)), "offset 9");
    INSIDE(download(make_buffer(260, BUFFER_COPY), ROOMY, RGBA, CORNER, SIZE(1, 2, 1)));
    OUTSIDE(download(make_buffer(259, BUFFER_COPY), ROOMY, RGBA, CORNER, SIZE(1, 2, 1)),
            "the buffer has 259");
}

TEST(sizes_do_not_wrap) {
    const wtex_data_layout huge = LAYOUT(0, 1U << 31, 1U << 31);
    INSIDE(write_r8(1, huge, SIZE(1, 1, 1)));
    BREAKS(DATA_SIZE, write_r8(99, huge, SIZE(1, 1, 5)), "at least 18446744073709551615");
    BREAKS(DATA_SIZE, write_r8(SIZE_MAX, huge, SIZE(1, 1, 16)), "at least");
    BREAKS(DATA_SIZE, write_r8(99, LAYOUT(UINT64_MAX, 0, 0), SIZE(1, 1, 1)), "needs 1 bytes");
}

TEST(the_largest_texture_does_not_wrap) {
    wtex_texture_info *bc = OF_FORMAT(BC7_RGBA_UNORM), *floats = OF_FORMAT(RGBA32_FLOAT);
    const uint32_t most = UINT32_MAX - 3;
    bc->size = floats->size = (wtex_size){UINT32_MAX, UINT32_MAX, most};
    INSIDE(write_box(bc, AT(.origin = {most, most, 0}), SIZE(4, 4, 1)));
    BREAKS(BYTES_PER_ROW_SMALL, write_box(floats, CORNER, SIZE(1U << 28, 1, 1)), "4294967296");
    INSIDE(VALIDATE(read_texture, &full, CORNER, floats, SIZE(most, most, most), WTEX_READ_FLOATS,
                    &read_info));
    BREAKS(READ_SIZE, VALIDATE(read_destination, NULL, read_info.bytes, memory, SIZE_MAX, true),
           "floats");
}

// A number with a random count of bits, often next to a power of two.
static uint64_t any_magnitude(test_rng *rng, uint32_t bits) {
    uint64_t top = 1ULL << test_rng_below(rng, bits);
    return test_rng_below(rng, 2) ? top - test_rng_below(rng, 2) : test_rng_next(rng) % top + top;
}

// The specification's sum, in 128 bits.
TEST(needed_bytes_agree_with_wide_arithmetic) {
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
#else
    typedef double wide; // exact far beyond the SIZE_MAX of such a machine
#endif
    test_rng *rng = test_random();
    wtex_texture_info *texture = RGBA;
    texture->size = (wtex_size){UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (uint32_t round = 0; round < test_scaled(50000); round++) {
        uint32_t width = (uint32_t)any_magnitude(rng, 28), rows = (uint32_t)any_magnitude(rng, 30);
        uint32_t depth = (uint32_t)any_magnitude(rng, 31);
        uint32_t row = width * 4 + (uint32_t)any_magnitude(rng, 31);
        uint32_t image = rows + (uint32_t)any_magnitude(rng, 31);
        uint64_t offset = any_magnitude(rng, 64);
        wide needed = (wide)offset;
        if (depth)
            needed += (wide)row * image * (depth - 1);
        if (depth && rows)
            needed += (wide)row * (rows - 1) + (wide)width * 4;
        wtex_data_layout layout = LAYOUT(offset, wtex_count(row), wtex_count(image));
        wtex_extent extent = SIZE(width, rows, depth);
        bool fits = needed <= SIZE_MAX && needed < (wide)UINT64_MAX;
        size_t size = fits ? (size_t)needed : SIZE_MAX;
        if (fits)
            INSIDE(write_data(texture, CORNER, size--, layout, extent));
        if (needed > 0)
            BREAKS(DATA_SIZE, write_data(texture, CORNER, size, layout, extent), "needs");
    }
}
