// Transfers at and around the sizes where their route changes: 256 KiB, 4 MiB and 64 MiB.
#include "calls.h"

// Writes a box at an odd place from odd strides, and reads it by both forms of read.
static void write_and_read(twin *texture, wtex_extent box) {
    const format_facts *facts = &texture->facts;
    place at = {texture, .plane = facts->plane_count - 1};
    if (!facts->depth_stencil)
        at.origin = (wtex_origin){facts->block_width, facts->block_height};
    wtex_data_layout layout = twin_layout(at, box, 1);
    twin_write_with(at, box, LAYOUT(3, layout.bytes_per_row + 5, layout.rows_per_image + 1));
    twin_read *read = twin_read_start(at, box);
    twin_write(at, box);
    twin_read_check(read);
    twin_check(texture);
}

TEST_LOOP(transfers_on_either_side_of_a_threshold_land, 4) {
    const uint32_t side = _i / 2 ? 1024 : 256;
    twin *texture = twin_2d(RGBA8, side + 2, side + 2);
    if (_i % 2)
        expose(texture);
    for (uint32_t height = side - 1; height <= side + 1; height++)
        write_and_read(texture, EXTENT(side, height));
}

// Bands are whole layers where those are small, and rows of one layer where they are not.
TEST_LOOP(every_shape_is_cut_into_bands, 7) {
    static const wtex_texture_desc descs[] = {
        {.size = {2051, 2203}, WTEX_FORMAT_R8_UNORM},
        {.size = {8191, 37}, WTEX_FORMAT_RGBA32_FLOAT},
        {.size = {75, 71, 211}, RGBA8},
        {.size = {701, 699, 3}, RGBA8, .dimension = WTEX_DIMENSION_3D},
        {.size = {2500, 2004}, WTEX_FORMAT_BC7_RGBA_UNORM},
        {.size = {213, 211, 101}, WTEX_FORMAT_DEPTH24_PLUS_STENCIL8},
        {.size = {1023, 1101, 2}, WTEX_FORMAT_DEPTH16_UNORM}};
    twin *texture = twin_of(descs[_i]);
    wtex_extent box = texture->desc.size;
    if (!texture->facts.depth_stencil) {
        box.width -= texture->facts.block_width;
        box.height -= texture->facts.block_height;
    }
    write_and_read(texture, box);
}

TEST(a_large_compressed_mip_with_partial_blocks_is_cut_into_bands) {
    twin *texture = TWIN(.size = {4204, 4196}, WTEX_FORMAT_BC3_RGBA_UNORM, .mip_level_count = 2);
    const wtex_extent size = twin_mip_size(texture, 1);
    twin_write(AT(texture, 1), size);
    twin_check_box(AT(texture, 1), size);
}

TEST(large_float_reads_are_decoded_in_every_band) {
    twin *texture = twin_2d(WTEX_FORMAT_RG8_UNORM, 1501, 1499);
    twin_fill(texture);
    const size_t count = (size_t)1501 * 1499 * 2;
    float *got = test_alloc(count * sizeof *got);
    EXPECT_OK(wtex_texture_read_floats(texture->handle, got, count));
    for (size_t i = 0; i < count; i++)
        CHECK_MSG(got[i] == (float)texture->blocks[0][0][i] / 255, "float %zu is wrong", i);
}

TEST(large_external_images_are_flipped_across_bands) {
    twin *texture = TWIN(.size = {1203, 1101}, .usage = TARGET_USAGE);
    twin_write_external(AT(texture, 0, {2, 1}), EXTENT(1201, 1099), true);
    twin_check(texture);
}

// ---- Above 64 MiB, which is also more than the staging cap

TEST_LOOP(a_huge_write_and_read_go_in_pieces, 2) {
    twin *texture = TWIN(.size = {4099, _i ? 1401 : 4203, _i ? 3 : 1});
    if (_i)
        expose(texture);
    twin_fill(texture);
    twin_write(AT(texture, 0, {4000, 1400}), EXTENT(9, 1)); // must land after all of it
    if (_i)
        twin_read_check(twin_read_start(AT(texture), texture->desc.size));
    else
        twin_check(texture);
}

TEST(a_huge_buffer_write_goes_in_pieces) {
    twin_buffer *buffer = twin_buffer_new(test_device(), 67 * MIB, BUFFER_READ_USAGE);
    twin_buffer_write(buffer, 12, buffer->size - 1000);
    twin_buffer_check(buffer);
}
