// Faults that users of other texture libraries have reported.
#include "calls.h"

#include <string.h>

// ---- Rows, layers and offsets

TEST(layers_after_the_first_are_not_shifted) {
    twin *texture = TWIN(.size = {5, 3, 3});
    twin_write_with(AT(texture), EXTENT(5, 3, 3), LAYOUT(0, 20, 3));
    for (uint32_t layer = 0; layer < 3; layer++)
        twin_check_box(AT(texture, 0, {0, 0, layer}), EXTENT(5, 3));
}

TEST(the_last_row_needs_no_padding) {
    twin *texture = twin_2d(WTEX_FORMAT_R8_UNORM, 8, 4);
    CHECK_EQ(twin_data_size(AT(texture), EXTENT(5, 3), LAYOUT(3, 16)), 40);
    twin_write_with(AT(texture), EXTENT(5, 3), LAYOUT(3, 16));
    EXPECT_RULE(try_write(AT(texture), 39, LAYOUT(3, 16), EXTENT(5, 3)), WTEX_RULE_DATA_SIZE);
    twin_check(texture);
}

static void write_data(twin *texture, const void *data, size_t size, wtex_data_layout layout) {
    EXPECT_OK(wtex_write_texture(texture->device, &(wtex_texture_copy){texture->handle}, data, size,
                                 &layout, texture->desc.size));
}

TEST(surplus_data_is_ignored) {
    twin *texture = twin_2d(RGBA8, 4, 4);
    const uint8_t *data = test_random_bytes(MIB);
    write_data(texture, data, MIB, LAYOUT(0, 16));
    uint8_t got[64];
    EXPECT_OK(wtex_texture_read(texture->handle, got, sizeof got));
    CHECK_BYTES(got, data, sizeof got);
}

TEST(a_window_of_a_larger_array_is_written) {
    twin *texture = twin_2d(WTEX_FORMAT_R32_FLOAT, 4, 4);
    float data[256];
    for (int i = 0; i < 256; i++)
        data[i] = (float)i;
    write_data(texture, data, sizeof data, LAYOUT(4, 64, 16));
    float got[4][4];
    EXPECT_OK(wtex_texture_read_floats(texture->handle, *got, 16));
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            CHECK(got[y][x] == (float)(1 + 16 * y + x));
}

TEST(one_row_of_many_slices_needs_a_stride) {
    twin *texture = TWIN(.size = {4, 1, 4}, WTEX_FORMAT_R8_UNORM, .dimension = WTEX_DIMENSION_3D);
    const wtex_extent all = texture->desc.size;
    EXPECT_RULE(try_write(AT(texture), 16, LAYOUT(0, 0, 1), all), WTEX_RULE_BYTES_PER_ROW_MISSING);
    EXPECT_RULE(try_write(AT(texture), 16, LAYOUT(0, WTEX_ZERO, 1), all),
                WTEX_RULE_BYTES_PER_ROW_SMALL);
    EXPECT_RULE(try_write(AT(texture), 15, LAYOUT(0, 4, 1), all), WTEX_RULE_DATA_SIZE);
    twin_check(texture);
    twin_write_with(AT(texture), all, LAYOUT(0, 4, 1));
    twin_write_with(AT(texture), EXTENT(4, 1), LAYOUT(0));
    twin_check(texture);
}

// ---- Readback

TEST(buffers_take_padded_rows_and_reads_give_tight_ones) {
    twin *texture = twin_2d(RGBA8, 100, 100);
    twin_fill(texture);
    command copy = {TEXTURE_TO_BUFFER, {texture}, .extent = {100, 100}, .layout = {0, 400}};
    copy.to_buffer = twin_buffer_new(test_device(), 51088, BUFFER_READ_USAGE);
    expect_refused(copy, WTEX_RULE_BYTES_PER_ROW_ALIGNMENT);
    copy.layout.bytes_per_row = 512;
    twin_run(copy);
    twin_buffer_check(copy.to_buffer);
    copy.to_buffer = twin_buffer_new(test_device(), 51084, BUFFER_READ_USAGE);
    expect_refused(copy, WTEX_RULE_DATA_SIZE);

    uint8_t *got = test_alloc(40000);
    EXPECT_OK(wtex_texture_read(texture->handle, got, 40000));
    CHECK_BYTES(got, texture->blocks[0][0], 40000);
}

TEST(srgb_reads_give_the_stored_numbers) {
    twin *texture = twin_2d(WTEX_FORMAT_RGBA8_UNORM_SRGB, 3, 2);
    uint8_t *data = texture->blocks[0][0];
    for (size_t i = 0; i < 24; i += 4)
        memcpy(data + i, (const uint8_t[]){128, 64, 32, 255}, 4);
    write_data(texture, data, 24, LAYOUT(0, 12));
    twin_check(texture);
    twin_buffer *buffer = twin_buffer_new(test_device(), 512, BUFFER_READ_USAGE);
    twin_run((command){
        TEXTURE_TO_BUFFER, {texture}, .extent = {3, 2}, .to_buffer = buffer, .layout = {0, 256}});
    twin_buffer_check(buffer);
    float got[24];
    EXPECT_OK(wtex_texture_read_floats(texture->handle, got, 24));
    for (size_t i = 0; i < 24; i++)
        CHECK(got[i] == (float)data[i] / 255);
}

TEST_LOOP(float_formats_are_read, 3) {
    static const wtex_format formats[] = {WTEX_FORMAT_RGBA16_FLOAT, WTEX_FORMAT_R16_FLOAT,
                                          WTEX_FORMAT_R32_FLOAT};
    static const float values[] = {0, 1, -2, 0.5F, 65504};
    static const uint16_t halves[] = {0x0000, 0x3C00, 0xC000, 0x3800, 0x7BFF};
    twin *texture = twin_2d(formats[_i], 3, 2);
    const size_t count = (size_t)6 * texture->facts.channels;
    const size_t width = texture->facts.bits[0] / 8;
    uint8_t *data = texture->blocks[0][0];
    for (size_t i = 0; i < count; i++)
        memcpy(data + i * width, width == 2 ? (const void *)&halves[i % 5] : &values[i % 5], width);
    write_data(texture, data, count * width, twin_layout(AT(texture), EXTENT(3, 2), 1));

    uint8_t *bytes = test_alloc(count * width);
    EXPECT_OK(wtex_texture_read(texture->handle, bytes, count * width));
    CHECK_BYTES(bytes, data, count * width);
    float *floats = test_alloc(count * sizeof(float));
    EXPECT_OK(wtex_texture_read_floats(texture->handle, floats, count));
    for (size_t i = 0; i < count; i++)
        CHECK(floats[i] == values[i % 5]);
}

// ---- Layers, slices and compressed mips

TEST_LOOP(origin_z_selects_the_layer_or_slice, 2) {
    twin *texture =
        TWIN(.size = {4, 4, 4}, .dimension = _i ? WTEX_DIMENSION_3D : WTEX_DIMENSION_2D);
    twin_write(AT(texture, 0, {0, 0, 2}), EXTENT(4, 4));
    twin_check(texture);
}

TEST(mips_smaller_than_a_block_are_written_as_a_block) {
    twin *texture = TWIN(.size = {4, 4}, WTEX_FORMAT_BC7_RGBA_UNORM, .mip_level_count = 3);
    for (uint32_t mip = 0; mip < 3; mip++)
        twin_write(AT(texture, mip), EXTENT(4, 4));
    EXPECT_RULE(try_write(AT(texture, 1), 16, LAYOUT(0), EXTENT(2, 2)),
                WTEX_RULE_COPY_BLOCK_ALIGNMENT);
    twin_check(texture);
}

TEST(whole_blocks_are_copied_to_and_from_a_mip_of_partial_ones) {
    twin *a = TWIN(.size = {60, 60}, WTEX_FORMAT_BC1_RGBA_UNORM, .mip_level_count = 3);
    twin *b = twin_of(a->desc);
    twin_fill(a);
    twin_copy(AT(a, 0), AT(b, 2), EXTENT(16, 16));
    twin_copy(AT(a, 2), AT(b, 0), EXTENT(16, 16));
    twin_check(b);
}

TEST(a_compressed_size_is_whole_blocks_without_the_unaligned_feature) {
    test_setup setup = test_default_setup();
    setup.desc.optional_features = WTEX_FEATURE_TEXTURE_COMPRESSION_BC;
    wtex_device *device = test_private_device(&setup);
    wtex_texture_desc desc = {.size = {250, 250}, WTEX_FORMAT_BC1_RGBA_UNORM_SRGB, COPY_USAGE};
    test_require_format(device, desc.format);
    invalid_texture(device, desc, WTEX_RULE_TEXTURE_BLOCK_SIZE);
    desc.size = EXTENT(252, 252);
    test_texture(device, &desc);
}

TEST(an_unaligned_compressed_size_is_written_as_whole_blocks) {
    test_require_features(test_device(), WTEX_FEATURE_TEXTURE_COMPRESSION_UNALIGNED);
    twin *texture = twin_2d(WTEX_FORMAT_BC1_RGBA_UNORM_SRGB, 250, 250);
    twin_write_with(AT(texture), EXTENT(252, 252), LAYOUT(0, 504));
    twin_check(texture);
}

// ---- Zeros and aspects

TEST(a_partial_first_write_lands) {
    twin *texture = TWIN(.size = {8, 8}, .mip_level_count = 2);
    twin_write_with(AT(texture), EXTENT(4, 4), LAYOUT(0, 32));
    twin_check(texture);
}

TEST(depth_is_copied_out_of_a_combined_format) {
    twin *texture = TWIN(.size = {4, 4}, WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8, TARGET_USAGE);
    command clear = {CLEAR, .to = {texture}, .clear.value.depth = 0.25F};
    memcpy(clear.clear.texels[0], &clear.clear.value.depth, sizeof(float));
    twin_run(clear);
    twin_buffer *buffer = twin_buffer_new(test_device(), 1024, BUFFER_READ_USAGE);
    command copy = {
        TEXTURE_TO_BUFFER, {texture}, .extent = {4, 4}, .to_buffer = buffer, .layout = {0, 256}};
    twin_run(copy);
    twin_buffer_check(buffer);

    wtex_encoder *encoder = test_encoder(test_device());
    EXPECT_RULE_AT_FINISH(
        encoder,
        wtex_copy_texture_to_buffer(encoder, &(wtex_texture_copy){texture->handle},
                                    &(wtex_buffer_copy){buffer->handle, {0, 256}}, copy.extent),
        WTEX_RULE_COPY_ONE_ASPECT);
    copy.extent = EXTENT(2, 2);
    expect_refused(copy, WTEX_RULE_COPY_WHOLE_MIP);
}

// ---- Validation

TEST(writing_to_a_texture_that_failed_is_an_error) {
    const wtex_texture_desc desc = {.size = {0, 4}, WTEX_FORMAT_BC3_RGBA_UNORM, COPY_USAGE};
    test_require_format(test_device(), desc.format);
    const wtex_texture_copy to = {invalid_texture(test_device(), desc, WTEX_RULE_TEXTURE_EMPTY)};
    EXPECT_RULE(wtex_write_texture(test_device(), &to, test_alloc(16), 16, NULL, EXTENT(4, 4)),
                WTEX_RULE_OBJECT_INVALID);
    twin *good = twin_2d(desc.format, 4, 4);
    twin_fill(good);
    twin_check(good);
}

TEST(only_srgb_siblings_are_copied_between_formats) {
    twin *source = twin_2d(RGBA8, 4, 4);
    twin_fill(source);
    command copy = {
        TEXTURE_TO_TEXTURE, {source}, {twin_2d(WTEX_FORMAT_RGBA16_FLOAT, 4, 4)}, {4, 4}};
    expect_refused(copy, WTEX_RULE_COPY_FORMATS);
    copy.to.texture = twin_2d(WTEX_FORMAT_BGRA8_UNORM, 4, 4);
    expect_refused(copy, WTEX_RULE_COPY_FORMATS);
    copy.to.texture = twin_2d(WTEX_FORMAT_RGBA8_UNORM_SRGB, 4, 4);
    twin_run(copy);
    twin_check(copy.to.texture);
}

// ---- Order and lifetime

TEST(destroy_after_a_write_is_clean_and_before_one_is_an_error) {
    twin *texture = twin_2d(RGBA8, 4, 4);
    twin_fill(texture);
    wtex_texture_destroy(texture->handle);
    EXPECT_OK(wtex_submit(test_device(), 0, NULL));
    EXPECT_RULE(try_write(AT(texture), 64, LAYOUT(0, 16), EXTENT(4, 4)),
                WTEX_RULE_TEXTURE_DESTROYED);
}

TEST(destroy_between_encode_and_submit_fails_the_submit) {
    const command copy = {
        TEXTURE_TO_TEXTURE, {twin_2d(RGBA8, 4, 4)}, {twin_2d(RGBA8, 4, 4)}, {4, 4}};
    twin_fill(copy.to.texture);
    wtex_commands *commands = recorded(&copy);
    wtex_texture_destroy(copy.from.texture->handle);
    EXPECT_RULE(wtex_submit(test_device(), 1, &commands), WTEX_RULE_TEXTURE_DESTROYED);
    twin_check(copy.to.texture);
}
