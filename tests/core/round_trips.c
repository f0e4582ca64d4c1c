// Every format, in every dimension, by every way in and out.
#include "twin.h"

// Sends each mip of `from` to `to` through a buffer, and checks the buffer on the way.
static void copy_through_buffers(twin *from, twin *to) {
    for (uint32_t plane = 0; plane < from->facts.plane_count; plane++) {
        for (uint32_t mip = 0; mip < from->desc.mip_level_count; mip++) {
            if (!from->facts.planes[plane].readable)
                continue;
            const place source = {from, mip, .plane = plane};
            command copy = {TEXTURE_TO_BUFFER, source, .extent = twin_mip_size(from, mip)};
            copy.layout = twin_layout(source, copy.extent, 256);
            copy.layout.offset = 48;
            copy.layout.rows_per_image++;
            size_t size = (twin_data_size(source, copy.extent, copy.layout) + 3) / 4 * 4;
            copy.to_buffer = twin_buffer_new(from->device, size, BUFFER_COPY_USAGE);
            twin_buffer_write(copy.to_buffer, 0, size); // the padding must keep these bytes
            twin_run(copy);
            twin_buffer_check(copy.to_buffer);
            if (from->facts.planes[plane].writable)
                twin_run((command){BUFFER_TO_TEXTURE, .to = {to, mip, .plane = plane}, copy.extent,
                                   copy.to_buffer, .layout = copy.layout});
        }
    }
}

static void round_trip(wtex_format format, wtex_dimension dimension) {
    const format_facts facts = facts_of(format);
    wtex_texture_desc desc = {
        .size = {11 * facts.block_width, 1, 1}, format, COPY_USAGE, dimension};
    if (dimension != WTEX_DIMENSION_1D)
        desc.size = (wtex_extent){desc.size.width, 6 * facts.block_height, 5};
    desc.mip_level_count = wtex_full_mip_count(dimension, desc.size);
    if (facts.depth_stencil)
        desc.usage = TARGET_USAGE;
    twin *first = twin_new(test_device(), desc);
    twin *second = twin_new(test_device(), desc);
    twin *third = twin_new(test_device(), desc);

    // A clear is the only way into most depth planes.
    for (uint32_t mip = 0; facts.depth_stencil && mip < desc.mip_level_count; mip++)
        for (uint32_t layer = 0; layer < desc.size.depth_or_array_layers; layer++)
            twin_clear((place){first, mip, {0, 0, layer}}, WTEX_ASPECT_ALL);
    twin_fill(first);
    twin_check(first);
    for (uint32_t mip = 0; mip < desc.mip_level_count; mip++)
        twin_copy((place){first, mip}, (place){second, mip}, twin_mip_size(first, mip));
    twin_check(second);
    copy_through_buffers(second, third);
    twin_check(third);
}

TEST_LOOP(every_format_round_trips, WTEX_FORMAT_LAST) {
    const wtex_format format = (wtex_format)(_i + 1);
    test_require_format(test_device(), format);
    for (int dimension = WTEX_DIMENSION_1D; dimension <= WTEX_DIMENSION_3D; dimension++) {
        test_context("%s %dD", wtex_format_name(format), dimension);
        if (format_allows(test_device(), format, (wtex_dimension)dimension))
            round_trip(format, (wtex_dimension)dimension);
    }
}

TEST(the_library_and_the_tests_agree_on_blocks) {
    for (wtex_format format = WTEX_FORMAT_R8_UNORM; format <= WTEX_FORMAT_LAST; format++) {
        test_context("%s", wtex_format_name(format));
        const format_facts facts = facts_of(format);
        for (uint32_t i = 0; i < facts.plane_count; i++) {
            wtex_block block = wtex_format_block(format, facts.planes[i].aspect);
            CHECK_EQ(block.width, facts.block_width);
            CHECK_EQ(block.height, facts.block_height);
            CHECK_EQ(block.bytes, facts.planes[i].readable ? facts.planes[i].bytes : 0);
        }
    }
}

// Each usage gives the image other Vulkan flags and another resting layout.
TEST(every_usage_round_trips) {
    const wtex_usage others =
        WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_STORAGE_BINDING | WTEX_USAGE_RENDER_ATTACHMENT;
    for (wtex_usage usage = 0; usage <= others; usage += WTEX_USAGE_TEXTURE_BINDING) {
        test_context("usage 0x%x", usage);
        twin *texture = twin_new(
            test_device(), (wtex_texture_desc){.size = {9, 7, 6}, .usage = usage | COPY_USAGE});
        twin_write((place){texture, 0, {1, 2, 3}}, (wtex_extent){5, 4, 2});
        twin_copy((place){texture, 0, {0, 0, 3}}, (place){texture}, (wtex_extent){9, 7, 2});
        twin_check(texture);
    }
}
