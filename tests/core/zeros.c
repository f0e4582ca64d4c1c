// Lazy zero-initialisation. The harness dirties new memory, and these cases dirty recycled memory.
#include "calls.h"

static const wtex_format formats[] = {RGBA8,
                                      WTEX_FORMAT_R8_SINT,
                                      WTEX_FORMAT_RGB9E5_UFLOAT,
                                      WTEX_FORMAT_STENCIL8,
                                      WTEX_FORMAT_DEPTH16_UNORM,
                                      WTEX_FORMAT_DEPTH24_PLUS_STENCIL8,
                                      WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8,
                                      WTEX_FORMAT_BC1_RGBA_UNORM,
                                      WTEX_FORMAT_ETC2_RGBA8_UNORM};

// A new texture, likely in the memory of one like it that was full of random bytes.
static twin *on_dirty_memory(wtex_texture_desc desc) {
    size_t mark = test_mark();
    twin *old = twin_of(desc);
    if (old->desc.sample_count == 1)
        twin_fill(old);
    EXPECT_OK(wtex_wait_idle(old->device));
    test_unwind(mark);
    EXPECT_OK(wtex_wait_idle(test_device()));
    return twin_of(desc);
}

static twin *dirty_array(wtex_format format) {
    return on_dirty_memory((wtex_texture_desc){.size = {12, 20, 4}, format, .mip_level_count = 3});
}

TEST_LOOP(every_format_starts_as_zero, WTEX_FORMAT_LAST) {
    const wtex_format format = (wtex_format)(_i + 1);
    const format_facts facts = facts_of(format);
    test_require_format(test_device(), format);
    wtex_texture_desc desc = {
        .size = {5 * facts.block_width, 3 * facts.block_height, 3}, format, .mip_level_count = 3};
    twin_check(on_dirty_memory(desc));
    desc.dimension = WTEX_DIMENSION_3D;
    if (format_allows(test_device(), format, desc.dimension))
        twin_check(on_dirty_memory(desc));
}

TEST_LOOP(writing_one_aspect_of_one_mip_of_one_layer_leaves_the_rest_zero, COUNT_OF(formats)) {
    const uint32_t plane = facts_of(formats[_i]).plane_count - 1;
    for (uint32_t mip = 0; mip < 3; mip++) {
        for (uint32_t layer = 0; layer < 4; layer++) {
            test_context("mip %u, layer %u", mip, layer);
            twin *texture = dirty_array(formats[_i]);
            wtex_extent size = twin_mip_size(texture, mip);
            twin_write(AT(texture, mip, {0, 0, layer}, plane), EXTENT(size.width, size.height));
            twin_check(texture);
        }
    }
}

TEST_LOOP(an_unwritten_source_copies_zeros, COUNT_OF(formats)) {
    twin *from = dirty_array(formats[_i]);
    twin *to = dirty_array(formats[_i]);
    twin_fill(to);
    twin_copy(AT(from, 0, {0, 0, 1}), AT(to), EXTENT(12, 20, 2));
    twin_check(to);
    const place last = {from, 1, .plane = from->facts.plane_count - 1};
    twin_buffer *buffer = twin_buffer_new(test_device(), 16 * KIB, BUFFER_COPY_USAGE);
    twin_buffer_write(buffer, 0, buffer->size);
    twin_run((command){TEXTURE_TO_BUFFER, last, .extent = twin_mip_size(from, 1),
                       .to_buffer = buffer, .layout = {0, 256, 12}});
    twin_buffer_check(buffer);
}

// Each box misses only one row, column or slice of the mip.
TEST_LOOP(a_nearly_whole_first_write_zeroes_the_rest, 4 * 3) {
    static const wtex_extent boxes[] = {{7, 8, 4}, {8, 7, 4}, {8, 8, 3}};
    const wtex_extent box = boxes[_i % 3];
    const int route = _i / 3;
    const wtex_texture_desc desc = {.size = {8, 8, 4},
                                    .usage = TARGET_USAGE,
                                    .dimension =
                                        route == 3 ? WTEX_DIMENSION_2D : WTEX_DIMENSION_3D};
    twin *source = twin_of(desc);
    twin_fill(source);
    twin_buffer *buffer = twin_buffer_new(test_device(), 8 * KIB, BUFFER_COPY_USAGE);
    twin_buffer_write(buffer, 0, buffer->size);

    const place to = {on_dirty_memory(desc)};
    if (route == 0)
        twin_write(to, box);
    else if (route == 1)
        twin_copy(AT(source), to, box);
    else if (route == 2)
        twin_run((command){BUFFER_TO_TEXTURE, .to = to, box, buffer, .layout = {0, 256, 8}});
    else
        twin_write_external(to, EXTENT(box.width, box.height), true);
    twin_check(to.texture);
}

TEST(clearing_one_aspect_leaves_the_other_zero) {
    const wtex_texture_desc desc = {
        .size = {8, 8}, WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8, TARGET_USAGE};
    for (wtex_aspect aspect = WTEX_ASPECT_STENCIL_ONLY; aspect <= WTEX_ASPECT_DEPTH_ONLY;
         aspect++) {
        twin *texture = on_dirty_memory(desc);
        twin_clear(AT(texture), aspect);
        twin_check(texture);
    }
}

TEST(clearing_one_slice_leaves_the_others_zero) {
    twin *texture = on_dirty_memory((wtex_texture_desc){
        .size = {8, 8, 4}, .usage = TARGET_USAGE, .dimension = WTEX_DIMENSION_3D});
    twin_clear(AT(texture, 0, {0, 0, 2}), WTEX_ASPECT_ALL);
    twin_check(texture);
}

TEST(multisampled_textures_start_as_zero) {
    const wtex_texture_desc desc = {.size = {16, 16}, .usage = TARGET_USAGE, .sample_count = 4};
    twin_check(on_dirty_memory(desc));
    twin *to = twin_of(desc);
    twin_clear(AT(to), WTEX_ASPECT_ALL);
    twin_copy(AT(on_dirty_memory(desc)), AT(to), desc.size);
    twin_check(to);
}

// A compressed mip is zeroed from a buffer, which may be smaller than it.
TEST_LOOP(large_compressed_textures_start_as_zero, 2) {
    twin *texture =
        on_dirty_memory((wtex_texture_desc){.size = {1996, 1404, 3},
                                            WTEX_FORMAT_BC7_RGBA_UNORM,
                                            .dimension = _i ? WTEX_DIMENSION_3D : WTEX_DIMENSION_2D,
                                            .mip_level_count = 2});
    twin_write(AT(texture, 0, {8, 8, 1}), EXTENT(4, 4));
    twin_check(texture);
}

TEST(a_command_buffer_that_never_runs_initialises_nothing) {
    twin *source = twin_2d(RGBA8, 8, 8);
    twin_fill(source);
    const command copy = {TEXTURE_TO_TEXTURE, {source}, {on_dirty_memory(source->desc)}, {8, 8}};
    size_t mark = test_mark();
    recorded(&copy);
    test_unwind(mark);
    wtex_commands *twice[] = {recorded(&copy), NULL};
    twice[1] = twice[0];
    EXPECT_RULE(wtex_submit(test_device(), 2, twice), WTEX_RULE_SUBMIT_REPEATED);
    twin_check(copy.to.texture);
}

TEST(a_write_between_encode_and_submit_is_not_erased) {
    twin *from = on_dirty_memory((wtex_texture_desc){.size = {8, 8}});
    const command copy = {TEXTURE_TO_TEXTURE, {from}, {on_dirty_memory(from->desc)}, {4, 4}};
    wtex_commands *commands = recorded(&copy);
    twin_fill(from);
    twin_fill(copy.to.texture);
    EXPECT_OK(wtex_submit(test_device(), 1, &commands));
    twin_apply(&copy);
    twin_check(from);
    twin_check(copy.to.texture);
}

TEST_LOOP(exposure_zeroes_only_what_was_not_written, COUNT_OF(formats)) {
    twin *texture = dirty_array(formats[_i]);
    twin_write(AT(texture, 0, {0, 0, 1}, texture->facts.plane_count - 1), EXTENT(12, 20));
    expose(texture);
    EXPECT_OK(wtex_flush(test_device(), NULL));
    const uint64_t fills = wtex_device_stats(test_device()).zero_fills;
    twin_check(texture);
    CHECK_EQ(wtex_device_stats(test_device()).zero_fills, fills);
}

// ---- Buffers

static twin_buffer *dirty_buffer(size_t size, wtex_buffer_usage usage) {
    wtex_device *device = test_device();
    size_t mark = test_mark();
    twin_buffer_write(twin_buffer_new(device, size, usage), 0, size);
    EXPECT_OK(wtex_wait_idle(device));
    test_unwind(mark);
    EXPECT_OK(wtex_wait_idle(device));
    return twin_buffer_new(device, size, usage);
}

TEST_LOOP(buffers_start_as_zero, 3) {
    static const wtex_buffer_usage usages[] = {BUFFER_COPY_USAGE, BUFFER_READ_USAGE,
                                               BUFFER_WRITE_USAGE};
    for (size_t size = 4; size <= 4 * MIB; size *= 32) {
        twin_buffer_check(dirty_buffer(size, usages[_i]));
        twin_buffer *buffer = dirty_buffer(size + 8, usages[_i]);
        twin_buffer_write(buffer, 4, size);
        twin_buffer_check(buffer);
    }
}

TEST_LOOP(partial_commands_on_new_buffers_zero_the_rest, 2) {
    const wtex_buffer_usage usage = _i ? BUFFER_READ_USAGE : BUFFER_COPY_USAGE;
    twin *texture = twin_2d(RGBA8, 63, 4);
    twin_fill(texture);
    twin_buffer *source = twin_buffer_new(test_device(), 1020, BUFFER_COPY_USAGE);
    twin_buffer_write(source, 0, source->size);
    const command commands[] = {
        // From the first byte to the last, but with gaps.
        {TEXTURE_TO_BUFFER, {texture}, .extent = {63, 4}, .layout = {0, 256}},
        {BUFFER_TO_BUFFER, .from_buffer = source, .size = 1016},
        {BUFFER_TO_BUFFER, .from_buffer = source, .to_offset = 4, .size = 1016},
        {CLEAR_BUFFER, .size = 1016},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        test_context("command %zu", i);
        command what = commands[i];
        what.to_buffer = dirty_buffer(1020, usage);
        twin_run(what);
        twin_buffer_check(what.to_buffer);
    }
}

TEST(an_unwritten_buffer_copies_zeros_into_a_texture) {
    twin *texture = twin_2d(RGBA8, 8, 8);
    twin_fill(texture);
    twin_run((command){BUFFER_TO_TEXTURE,
                       .to = {texture},
                       {8, 6},
                       dirty_buffer(2048, BUFFER_COPY_USAGE),
                       .layout = {0, 256}});
    twin_check(texture);
}

// A fill is whole words, and the buffer is not.
TEST_LOOP(the_last_bytes_of_an_odd_buffer_are_zero, 3) {
    const uint32_t size = 253 + (uint32_t)_i;
    twin *texture = twin_2d(WTEX_FORMAT_R8_UNORM, size, 1);
    twin_fill(texture);
    twin_run((command){BUFFER_TO_TEXTURE,
                       .to = {texture},
                       {size, 1},
                       twin_buffer_new(test_device(), size, BUFFER_COPY_USAGE)});
    twin_check(texture);
}
