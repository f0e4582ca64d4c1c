// Copies that WebGPU allows and that Vulkan forbids, or spells differently.
#include "calls.h"

#include <string.h>

static const wtex_format block_formats[] = {
    WTEX_FORMAT_BC1_RGBA_UNORM, WTEX_FORMAT_BC7_RGBA_UNORM_SRGB, WTEX_FORMAT_ETC2_RGB8_UNORM,
    WTEX_FORMAT_ASTC_5X4_UNORM, WTEX_FORMAT_ASTC_12X10_UNORM};

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// The place from which a box reaches the far corner of a mip.
static place far_corner(twin *texture, uint32_t mip, wtex_extent box) {
    wtex_extent size = twin_mip_size(texture, mip);
    return AT(texture, mip,
              {size.width - box.width, size.height - box.height,
               size.depth_or_array_layers - box.depth_or_array_layers});
}

// Copies the largest box that fits between each pair of mips, against their far edges.
static void copy_between_all_mips(twin *from, twin *to) {
    twin_fill(from);
    for (uint32_t i = 0; i < from->desc.mip_level_count; i++) {
        for (uint32_t j = 0; j < to->desc.mip_level_count; j++) {
            test_context("%dD mip %u to %dD mip %u", (int)from->desc.dimension, i,
                         (int)to->desc.dimension, j);
            if (from == to && i == j)
                continue;
            wtex_extent a = twin_mip_size(from, i);
            wtex_extent b = twin_mip_size(to, j);
            wtex_extent box = {least(a.width, b.width), least(a.height, b.height),
                               least(a.depth_or_array_layers, b.depth_or_array_layers)};
            twin_copy(far_corner(from, i, box), far_corner(to, j, box), box);
            twin_check_box(AT(to, j), b);
        }
    }
}

static twin *mipmapped(wtex_format format, wtex_dimension dimension, wtex_extent size) {
    return TWIN(.size = size, format, .dimension = dimension,
                .mip_level_count = wtex_full_mip_count(dimension, size));
}

// A size whose mips mostly end in partial blocks.
static wtex_extent awkward_size(wtex_format format) {
    const format_facts facts = facts_of(format);
    return EXTENT(7 * facts.block_width, 5 * facts.block_height, 3);
}

// ---- Compressed edges

TEST_LOOP(compressed_mips_copy_to_any_other_mip, COUNT_OF(block_formats)) {
    const wtex_format format = block_formats[_i];
    twin *from = mipmapped(format, WTEX_DIMENSION_2D, awkward_size(format));
    copy_between_all_mips(from, twin_of(from->desc));
    copy_between_all_mips(from, from);
}

TEST_LOOP(compressed_volumes_copy_to_and_from_arrays, 2) {
    const wtex_format format = _i ? WTEX_FORMAT_ASTC_6X5_UNORM : WTEX_FORMAT_BC3_RGBA_UNORM;
    twin *volume = mipmapped(format, WTEX_DIMENSION_3D, awkward_size(format));
    twin *array = mipmapped(format, WTEX_DIMENSION_2D, awkward_size(format));
    copy_between_all_mips(volume, array);
    copy_between_all_mips(array, volume);
}

// One block at each edge, by every route.
static void move_edge_blocks(twin *texture) {
    twin_buffer *buffer = twin_buffer_new(texture->device, 256, BUFFER_COPY_USAGE);
    const wtex_extent block = {texture->facts.block_width, texture->facts.block_height, 1};
    for (uint32_t mip = 0; mip < texture->desc.mip_level_count; mip++) {
        const place corner = far_corner(texture, mip, block);
        place right = corner;
        place bottom = corner;
        right.origin.y = right.origin.z = bottom.origin.x = 0;
        twin_write(corner, block);
        twin_run((command){TEXTURE_TO_BUFFER, corner, .extent = block, .to_buffer = buffer});
        twin_run((command){BUFFER_TO_TEXTURE, .to = right, block, buffer});
        twin_write(bottom, block);
        twin_check_box(right, block);
    }
    twin_check(texture);
}

TEST_LOOP(edge_blocks_of_small_mips_are_moved, COUNT_OF(block_formats)) {
    const wtex_format format = block_formats[_i];
    move_edge_blocks(mipmapped(format, WTEX_DIMENSION_2D, awkward_size(format)));
}

TEST_LOOP(unaligned_compressed_sizes_work_throughout, COUNT_OF(block_formats)) {
    test_require_features(test_device(), WTEX_FEATURE_TEXTURE_COMPRESSION_UNALIGNED);
    const wtex_format format = block_formats[_i];
    twin *ragged = mipmapped(format, WTEX_DIMENSION_2D, EXTENT(13, 27, 2));
    twin *tiny = twin_2d(format, 1, 1);
    twin *whole = twin_2d(format, 60, 60);
    twin_check(tiny);
    move_edge_blocks(ragged);
    copy_between_all_mips(ragged, whole);
    copy_between_all_mips(whole, ragged);
    copy_between_all_mips(ragged, tiny);
}

// The validation layer takes some compressed boxes to reach into the image that was made next, and
// then reports a hazard unless a barrier parts the two.
TEST(corner_blocks_are_written_beside_another_texture_with_no_false_hazard) {
    for (uint32_t i = 0; i < 4 * 3 * 3; i++) {
        size_t mark = test_mark();
        const wtex_extent size = {4 + i % 4 * 8, 4 + i / 4 % 3 * 4, 1};
        twin *texture = mipmapped(WTEX_FORMAT_BC1_RGBA_UNORM, WTEX_DIMENSION_2D, size);
        twin *next = twin_2d(RGBA8, 16, 16);
        expose(texture);
        expose(next);
        twin_fill(next);
        twin_write(AT(texture, i / 12), EXTENT(4, 4));
        twin_check(texture);
        test_unwind(mark);
    }
}

// ---- Dimensions

TEST_LOOP(any_dimension_copies_to_any_other, 9) {
    static const wtex_format formats[] = {WTEX_FORMAT_R8_UNORM, RGBA8, WTEX_FORMAT_RGBA32_UINT};
    const wtex_dimension from = (wtex_dimension)(1 + _i / 3);
    const wtex_dimension to = (wtex_dimension)(1 + _i % 3);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        copy_between_all_mips(
            mipmapped(formats[i], from, from == WTEX_DIMENSION_1D ? EXTENT(9, 1) : EXTENT(7, 5, 6)),
            mipmapped(formats[i], to, to == WTEX_DIMENSION_1D ? EXTENT(5, 1) : EXTENT(6, 7, 4)));
}

TEST(some_layers_copy_to_other_slices_and_back) {
    twin *array = TWIN(.size = {8, 8, 7});
    twin *volume = TWIN(.size = {8, 8, 9}, .dimension = WTEX_DIMENSION_3D);
    twin_fill(array);
    twin_copy(AT(array, 0, {1, 2, 3}), AT(volume, 0, {2, 1, 5}), EXTENT(5, 4, 3));
    twin_copy(AT(volume, 0, {0, 0, 4}), AT(array, 0, {0, 0, 1}), EXTENT(8, 8, 3));
    twin_check(volume);
    twin_check(array);
}

// Such copies may share one temporary buffer.
TEST(chained_copies_through_1d_textures_keep_their_order) {
    twin *line = TWIN(.size = {64, 1}, .dimension = WTEX_DIMENSION_1D);
    twin *image = twin_2d(RGBA8, 64, 16);
    twin_fill(image);
    command chain[30];
    for (uint32_t y = 0, i = 0; i < COUNT_OF(chain); y++) {
        chain[i++] = (command){TEXTURE_TO_TEXTURE, {image, 0, {1, y}}, {line, 0, {y}}, {40, 1}};
        chain[i++] = (command){TEXTURE_TO_TEXTURE, {line}, {image, 0, {0, y + 1}}, {50, 1}};
    }
    twin_run_all(chain, COUNT_OF(chain));
    twin_check(image);
    twin_check(line);
}

// ---- Self-copies

TEST_LOOP(a_texture_copies_between_its_own_mips, 2) {
    twin *texture = mipmapped(RGBA8, _i ? WTEX_DIMENSION_3D : WTEX_DIMENSION_2D, EXTENT(9, 6, 5));
    copy_between_all_mips(texture, texture);
}

TEST_LOOP(a_texture_copies_between_its_own_layers, 3) {
    static const wtex_format formats[] = {RGBA8, WTEX_FORMAT_DEPTH24_PLUS_STENCIL8,
                                          WTEX_FORMAT_BC1_RGBA_UNORM};
    twin *texture = TWIN(.size = {8, 8, 6}, formats[_i]);
    twin_write(AT(texture, .plane = texture->facts.plane_count - 1), EXTENT(8, 8, 2));
    twin_copy(AT(texture), AT(texture, 0, {0, 0, 3}), EXTENT(8, 8, 3));
    twin_copy(AT(texture, 0, {0, 0, 4}), AT(texture), EXTENT(8, 8, 2));
    twin_check(texture);
}

// ---- Strides

static void move_with_layout(twin *texture, wtex_extent extent, wtex_data_layout layout) {
    twin_buffer *buffer = twin_buffer_new(texture->device, 4096, BUFFER_COPY_USAGE);
    twin_write_with(AT(texture), extent, layout);
    twin_run((command){
        TEXTURE_TO_BUFFER, {texture}, .extent = extent, .to_buffer = buffer, .layout = layout});
    twin_buffer_check(buffer);
    twin_buffer_write(buffer, 0, buffer->size);
    twin_run((command){BUFFER_TO_TEXTURE, .to = {texture}, extent, buffer, .layout = layout});
    twin_check(texture);
}

TEST_LOOP(huge_strides_that_are_not_used_do_no_harm, 4) {
    static const wtex_format formats[] = {WTEX_FORMAT_R8_UNORM, WTEX_FORMAT_RGBA32_FLOAT,
                                          WTEX_FORMAT_BC1_RGBA_UNORM, WTEX_FORMAT_ASTC_12X12_UNORM};
    twin *texture = TWIN(.size = {24, 24, 2}, formats[_i]);
    const uint32_t row = texture->facts.block_height;
    const uint32_t huge = 1U << 31;
    move_with_layout(texture, EXTENT(12, row), LAYOUT(0, huge, huge));
    move_with_layout(texture, EXTENT(12, row), LAYOUT(16, 0xFFFFFF00, 0xFFFFFFF0));
    move_with_layout(texture, EXTENT(12, 2 * row), LAYOUT(0, 256, huge));
    EXPECT_RULE(try_write(AT(texture), 4096, LAYOUT(0, huge, huge), EXTENT(12, row, 2)),
                WTEX_RULE_DATA_SIZE);
}

// Vulkan's rows are at most 2^31 - 1 bytes apart, and it counts a whole block for each texel of a
// compressed row. Drivers may hold the step between layers in 32 bits. The buffer has no twin.
TEST_LOOP(huge_strides_that_are_used_are_followed, 3) {
    static const struct {
        wtex_format format;
        wtex_extent size;
        wtex_data_layout layout;
    } cases[] = {{WTEX_FORMAT_BC1_RGBA_UNORM, {8, 8}, {8, 1U << 29}},
                 {RGBA8, {4, 2}, {4, 1U << 31}},
                 {RGBA8, {4, 2, 2}, {0, 256, 1U << 23}}};
    const wtex_extent size = cases[_i].size;
    const place model = {TWIN(.size = size, cases[_i].format)};
    const size_t bytes = twin_data_size(model, size, cases[_i].layout);
    test_setup setup = test_default_setup();
    if (setup.hardware || bytes > wtex_device_adapter(test_device()).limits.max_buffer_size)
        test_skip("this hardware has no buffer of %zu MiB", bytes / MIB);
    setup.desc.best_limits = true;
    wtex_device *device = test_private_device(&setup);
    const wtex_buffer_copy middle = {test_buffer(device, bytes, BUFFER_COPY_USAGE),
                                     cases[_i].layout};
    twin *from = twin_new(device, model.texture->desc);
    twin *to = twin_new(device, from->desc);
    twin_buffer *last = twin_buffer_new(device, 16, BUFFER_READ_USAGE);
    twin_fill(from);

    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(
        wtex_copy_texture_to_buffer(encoder, &(wtex_texture_copy){from->handle}, &middle, size));
    EXPECT_OK(
        wtex_copy_buffer_to_texture(encoder, &middle, &(wtex_texture_copy){to->handle}, size));
    EXPECT_OK(wtex_copy_buffer_to_buffer(encoder, middle.buffer, bytes - 16, last->handle, 0, 16));
    test_submit(device, encoder);
    twin_apply(&(command){TEXTURE_TO_TEXTURE, {from}, {to}, size});
    twin_check(to);
    const size_t tight = twin_data_size(model, size, twin_layout(model, size, 1));
    memcpy(last->bytes, from->blocks[0][0] + tight - 16, 16);
    twin_buffer_check(last);
}

// Each leaves staging at an offset that the next one's blocks may not start at.
TEST(writes_of_all_block_sizes_share_staging) {
    static const wtex_format formats[] = {WTEX_FORMAT_R8_UNORM,      WTEX_FORMAT_RGBA32_FLOAT,
                                          WTEX_FORMAT_RG8_UINT,      WTEX_FORMAT_STENCIL8,
                                          WTEX_FORMAT_DEPTH16_UNORM, WTEX_FORMAT_RGBA16_SINT};
    twin *textures[COUNT_OF(formats)];
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        textures[i] = TWIN(.size = {3, 3, 3}, formats[i]);
    for (uint32_t round = 0; round < 60; round++) {
        twin *texture = textures[test_rng_below(test_random(), COUNT_OF(formats))];
        twin_write_with(AT(texture, 0, {0, 0, round % 2}), EXTENT(3, 3, 1 + round % 3 / 2),
                        LAYOUT(round % 7, 49 + round % 5, 3 + round % 2));
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        twin_check(textures[i]);
}

// Layers of odd size start at offsets that a separate depth or stencil region may not have.
TEST_LOOP(odd_depth_and_stencil_layers_go_through_buffers, 3) {
    static const wtex_format formats[] = {WTEX_FORMAT_STENCIL8, WTEX_FORMAT_DEPTH16_UNORM,
                                          WTEX_FORMAT_DEPTH24_PLUS_STENCIL8};
    twin *texture = TWIN(.size = {3, 1, 5}, formats[_i]);
    const place at = {texture, .plane = texture->facts.plane_count - 1};
    twin_buffer *buffer = twin_buffer_new(test_device(), 2048, BUFFER_COPY_USAGE);
    twin_buffer_write(buffer, 0, buffer->size);
    twin_run((command){BUFFER_TO_TEXTURE, .to = at, {3, 1, 5}, buffer, .layout = {4, 256, 1}});
    twin_check(texture);
    twin_run((command){TEXTURE_TO_BUFFER, at, .extent = {3, 1, 3}, .to_buffer = buffer,
                       .layout = {12, 256, 2}});
    twin_buffer_check(buffer);
}

// ---- Empty copies

TEST_LOOP(empty_copies_change_nothing, 3) {
    const wtex_extent empty = wtex_extent_of(_i == 0 ? 0 : 4, _i == 1 ? 0 : 4, _i == 2 ? 0 : 2);
    const wtex_origin edge = {_i == 0 ? 4 : 0, _i == 1 ? 4 : 0, _i == 2 ? 2 : 0};
    const wtex_data_layout layout = {0, 256, 4};
    twin *written = TWIN(.size = {4, 4, 2});
    twin *fresh = twin_of(written->desc);
    twin_buffer *buffer = twin_buffer_new(test_device(), 2048, BUFFER_COPY_USAGE);
    twin_buffer *other = twin_buffer_new(test_device(), 0, BUFFER_COPY_USAGE);
    twin_fill(written);
    twin_write_with(AT(fresh, 0, edge), empty, layout);
    twin_buffer_write(buffer, 2048, 0);
    twin_copy(AT(written, 0, edge), AT(fresh), empty);
    twin_copy(AT(fresh), AT(written, 0, edge), empty);
    twin_run((command){
        TEXTURE_TO_BUFFER, {written}, .extent = empty, .to_buffer = buffer, .layout = layout});
    twin_run((command){BUFFER_TO_TEXTURE, .to = {written}, empty, buffer, .layout = layout});
    twin_run((command){BUFFER_TO_BUFFER, .from_buffer = other, .to_buffer = buffer});
    twin_run((command){CLEAR_BUFFER, .to_buffer = buffer, .to_offset = 2048});
    twin_check_box(AT(written, 0, edge), empty);
    twin_check(written);
    twin_check(fresh);
    twin_buffer_check(buffer);
}

TEST(empty_copies_are_still_validated) {
    command copy = {TEXTURE_TO_TEXTURE, {twin_2d(RGBA8, 4, 4), 0, {5}}, {twin_2d(RGBA8, 4, 4)}};
    expect_refused(copy, WTEX_RULE_COPY_BOUNDS);
    EXPECT_RULE(try_write(copy.to, 4, LAYOUT(5), copy.extent), WTEX_RULE_DATA_SIZE);
    copy.from.origin.x = 0;
    wtex_commands *commands = recorded(&copy);
    wtex_texture_destroy(copy.to.texture->handle);
    EXPECT_RULE(wtex_submit(test_device(), 1, &commands), WTEX_RULE_TEXTURE_DESTROYED);
}

// ---- Fills

// Some NVIDIA drivers fill the wrong range when a large fill's offset is not a multiple of 16.
TEST_LOOP(large_clears_at_any_offset_cover_their_range, 4) {
    twin_buffer *buffer = twin_buffer_new(test_device(), 32 * KIB, BUFFER_COPY_USAGE);
    twin_buffer_write(buffer, 0, buffer->size);
    twin_run((command){CLEAR_BUFFER, .to_buffer = buffer, .to_offset = 16 + 4 * (size_t)_i,
                       .size = 8 * KIB + 4});
    twin_buffer_check(buffer);
}

// NVIDIA's host copy also wrote the column beside this box.
TEST(a_write_just_short_of_a_small_mip_leaves_its_edge) {
    twin *texture = TWIN(.size = {57, 72, 1}, WTEX_FORMAT_R8_UNORM, .dimension = WTEX_DIMENSION_3D,
                         .mip_level_count = 2);
    twin_check(texture);
    twin_write_with(AT(texture, 1), EXTENT(27, 35), (wtex_data_layout){.bytes_per_row = 66});
    twin_check(texture);
}

// ---- Barriers

// NVIDIA let the last buffer write overtake the one before it, across a barrier that also changed
// the texture's layout.
TEST_LOOP(overlapping_buffer_writes_keep_their_order_beside_a_texture, 8) {
    twin *texture = twin_2d(WTEX_FORMAT_R16_UINT, 511, 367);
    twin_buffer *buffer = twin_buffer_new(test_device(), 382360, BUFFER_COPY_USAGE);
    twin_write(AT(texture, 0), EXTENT(511, 367));
    twin_write(AT(texture, 0), EXTENT(1, 2));
    twin_buffer_write(buffer, 0, buffer->size);
    twin_buffer_write(buffer, 168, 215380);
    twin_buffer_write(buffer, 0, buffer->size);
    twin_check(texture);
    twin_buffer_check(buffer);
}

// The same with a submit between the writes, whose last barrier changes the layout back.
TEST_LOOP(overlapping_buffer_writes_keep_their_order_from_one_submit_to_the_next, 4) {
    twin *texture = twin_2d(WTEX_FORMAT_R16_UINT, 511, 367);
    twin_buffer *buffer = twin_buffer_new(test_device(), 382360, BUFFER_COPY_USAGE);
    expose(texture);
    for (size_t i = 0; i < 3; i++) {
        twin_write(AT(texture, 0), EXTENT(1, 2));
        twin_buffer_write(buffer, i % 2 * 168, i % 2 ? 215380 : buffer->size);
        EXPECT_OK(wtex_flush(test_device(), NULL));
    }
    twin_check(texture);
    twin_buffer_check(buffer);
}

// The same with copies alone, at every alignment that a driver may tell apart.
TEST_LOOP(overlapping_buffer_writes_keep_their_order, 8) {
    twin_buffer *buffer = twin_buffer_new(test_device(), 382360, BUFFER_COPY_USAGE);
    for (int round = 0; round < 4; round++) {
        twin_buffer_write(buffer, 0, buffer->size);
        twin_buffer_write(buffer, 160 + 4 * (size_t)_i, 215380);
        twin_buffer_write(buffer, 0, buffer->size - (round % 2 ? 0 : 24));
        twin_buffer_check(buffer);
    }
}
