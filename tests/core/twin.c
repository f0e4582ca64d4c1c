// Twin textures: their geometry, queue writes and checks.
#include "twin.h"

#include <string.h>

static uint32_t count_or_1(uint32_t count) {
    return count == WTEX_ZERO ? 0 : count ? count : 1;
}

static uint32_t round_up(uint32_t value, uint32_t step) {
    return (value + step - 1) / step * step;
}

static uint32_t halved(uint32_t size, uint32_t times) {
    return size >> times ? size >> times : 1;
}

wtex_extent twin_mip_size(const twin *texture, uint32_t mip) {
    const wtex_extent *size = &texture->desc.size;
    bool volume = texture->desc.dimension == WTEX_DIMENSION_3D;
    return (wtex_extent){round_up(halved(size->width, mip), texture->facts.block_width),
                         round_up(halved(size->height, mip), texture->facts.block_height),
                         halved(size->depth_or_array_layers, volume ? mip : 0)};
}

// A box in the units that it is stored in.
typedef struct span {
    size_t row_bytes, rows, layers;
} span;

static span span_of(place at, wtex_extent extent) {
    const format_facts *facts = &at.texture->facts;
    return (span){(size_t)(extent.width / facts->block_width) * facts->planes[at.plane].bytes,
                  extent.height / facts->block_height, count_or_1(extent.depth_or_array_layers)};
}

wtex_data_layout twin_layout(place at, wtex_extent extent, uint32_t row_alignment) {
    span box = span_of(at, extent);
    return (wtex_data_layout){0, wtex_count(round_up((uint32_t)box.row_bytes, row_alignment)),
                              wtex_count((uint32_t)box.rows)};
}

static size_t row_offset(wtex_data_layout layout, size_t row, size_t layer) {
    return (size_t)layout.offset +
           (layer * count_or_1(layout.rows_per_image) + row) * count_or_1(layout.bytes_per_row);
}

size_t twin_data_size(place at, wtex_extent extent, wtex_data_layout layout) {
    span box = span_of(at, extent);
    if (box.layers == 0)
        return (size_t)layout.offset;
    if (box.rows == 0)
        return row_offset(layout, 0, box.layers - 1);
    return row_offset(layout, box.rows - 1, box.layers - 1) + box.row_bytes;
}

wtex_texture_copy twin_copy_of(place at) {
    return (wtex_texture_copy){at.texture->handle, at.mip, at.origin,
                               at.texture->facts.planes[at.plane].aspect};
}

static uint8_t *model_row(place at, size_t row, size_t layer) {
    span mip = span_of(at, twin_mip_size(at.texture, at.mip));
    span start = span_of(at, wtex_extent_of(at.origin.x, at.origin.y, at.origin.z));
    return at.texture->blocks[at.plane][at.mip] + start.row_bytes +
           ((start.layers + layer) * mip.rows + start.rows + row) * mip.row_bytes;
}

void model_store(place at, wtex_extent extent, const uint8_t *data, wtex_data_layout layout) {
    span box = span_of(at, extent);
    for (size_t layer = 0; layer < box.layers; layer++)
        for (size_t row = 0; row < box.rows; row++)
            memcpy(model_row(at, row, layer), data + row_offset(layout, row, layer), box.row_bytes);
}

void model_load(place at, wtex_extent extent, uint8_t *data, wtex_data_layout layout) {
    span box = span_of(at, extent);
    for (size_t layer = 0; layer < box.layers; layer++)
        for (size_t row = 0; row < box.rows; row++)
            memcpy(data + row_offset(layout, row, layer), model_row(at, row, layer), box.row_bytes);
}

// ---- Objects

static void zero_model(twin *texture) {
    for (uint32_t plane = 0; plane < texture->facts.plane_count; plane++) {
        for (uint32_t mip = 0; mip < texture->desc.mip_level_count; mip++) {
            span all = span_of((place){texture, .plane = plane}, twin_mip_size(texture, mip));
            texture->blocks[plane][mip] = test_alloc(all.row_bytes * all.rows * all.layers);
        }
    }
}

static uint32_t full_chain(const wtex_texture_desc *desc) {
    uint32_t longest = desc->size.width | desc->size.height;
    if (desc->dimension == WTEX_DIMENSION_3D)
        longest |= desc->size.depth_or_array_layers;
    uint32_t count = 1;
    while (desc->dimension != WTEX_DIMENSION_1D && longest >> count)
        count++;
    return count;
}

twin *twin_new(wtex_device *device, wtex_texture_desc desc) {
    desc.format = desc.format ? desc.format : RGBA8;
    desc.usage = desc.usage ? desc.usage : COPY_USAGE;
    twin *texture = test_alloc(sizeof *texture);
    *texture = (twin){device, test_texture(device, &desc), desc, facts_of(desc.format)};
    texture->desc.dimension = desc.dimension ? desc.dimension : WTEX_DIMENSION_2D;
    texture->desc.size.depth_or_array_layers = count_or_1(desc.size.depth_or_array_layers);
    texture->desc.mip_level_count = count_or_1(desc.mip_level_count);
    texture->desc.sample_count = count_or_1(desc.sample_count);
    const uint32_t mips = texture->desc.mip_level_count;
    texture->most_mips = mips > 1 && mips == full_chain(&texture->desc) ? UINT32_MAX : mips;
    zero_model(texture);
    return texture;
}

twin *twin_of(wtex_texture_desc desc) {
    test_require_format(test_device(), desc.format);
    if (desc.format && desc.dimension && !format_allows(test_device(), desc.format, desc.dimension))
        test_skip("the device has no %dD %s", (int)desc.dimension, wtex_format_name(desc.format));
    return twin_new(test_device(), desc);
}

twin *twin_2d(wtex_format format, uint32_t width, uint32_t height) {
    return twin_of((wtex_texture_desc){.size = {width, height}, .format = format});
}

void twin_resize(twin *texture, uint32_t width, uint32_t height) {
    EXPECT_OK(wtex_texture_resize(texture->handle, width, height));
    wtex_texture_desc *desc = &texture->desc;
    if (width == desc->size.width && height == desc->size.height)
        return;
    desc->size.width = width;
    desc->size.height = height;
    desc->mip_level_count = full_chain(desc);
    if (desc->mip_level_count > texture->most_mips)
        desc->mip_level_count = texture->most_mips;
    CHECK_EQ(wtex_texture_describe(texture->handle).mip_level_count, desc->mip_level_count);
    zero_model(texture);
}

// ---- Writes

void twin_write_with(place at, wtex_extent extent, wtex_data_layout layout) {
    size_t mark = test_mark();
    size_t size = twin_data_size(at, extent, layout);
    uint8_t *data = test_random_bytes(size);
    wtex_texture_copy to = twin_copy_of(at);
    EXPECT_OK(wtex_write_texture(at.texture->device, &to, data, size, &layout, extent));
    model_store(at, extent, data, layout);
    memset(data, 0xEE, size);
    test_unwind(mark);
}

void twin_write(place at, wtex_extent extent) {
    twin_write_with(at, extent, twin_layout(at, extent, 1));
}

void twin_write_in_place(place at, wtex_extent extent) {
    const wtex_texture_copy to = twin_copy_of(at);
    const wtex_data_layout tight = twin_layout(at, extent, 1);
    wtex_reservation *reservation;
    void *data;
    size_t size;
    EXPECT_OK(wtex_reserve_write(at.texture->device, &to, extent, WTEX_FOREVER, &reservation, &data,
                                 &size));
    CHECK_EQ(size, twin_data_size(at, extent, tight));
    test_rng_fill(test_random(), data, size - size / 8); // the rest is zero
    uint8_t *expected = memcpy(test_alloc(size), data, size - size / 8);
    model_store(at, extent, expected, tight);
    EXPECT_OK(wtex_reservation_commit(reservation));
    wtex_reservation_release(reservation);
}

void twin_fill(twin *texture) {
    for (uint32_t plane = 0; plane < texture->facts.plane_count; plane++)
        for (uint32_t mip = 0; mip < texture->desc.mip_level_count; mip++)
            if (texture->facts.planes[plane].writable)
                twin_write((place){texture, mip, .plane = plane}, twin_mip_size(texture, mip));
}

void twin_write_external(place at, wtex_extent extent, bool flip_y) {
    size_t mark = test_mark();
    size_t row_bytes = (size_t)extent.width * 4;
    size_t size = row_bytes * extent.height;
    uint8_t *data = test_random_bytes(size);
    const wtex_pixels pixels = {data, size, extent.width, extent.height,
                                .channels = WTEX_CHANNELS_BGRA};
    EXPECT_OK(wtex_copy_external_image_to_texture(
        at.texture->device, &(wtex_external_source){&pixels, .flip_y = flip_y},
        &(wtex_external_dest){at.texture->handle, at.mip, at.origin}, extent));
    for (size_t y = 0; y < extent.height; y++) {
        const uint8_t *from = data + (flip_y ? extent.height - 1 - y : y) * row_bytes;
        uint8_t *to = model_row(at, y, 0);
        for (size_t i = 0; i < row_bytes; i++)
            to[i] = from[i % 2 ? i : i ^ 2];
    }
    memset(data, 0xEE, size);
    test_unwind(mark);
}

void twin_write_canvas(place from, place to, wtex_extent extent, bool flip_y) {
    size_t mark = test_mark();
    const wtex_canvas canvas = {from.texture->handle, from.mip, from.origin.z};
    EXPECT_OK(wtex_copy_external_image_to_texture(
        to.texture->device,
        &(wtex_external_source){NULL, &canvas, .origin = {from.origin.x, from.origin.y}, flip_y},
        &(wtex_external_dest){to.texture->handle, to.mip, to.origin}, extent));
    const size_t row_bytes = (size_t)extent.width * 4;
    uint8_t *snapshot = test_alloc(row_bytes * extent.height);
    model_load(from, extent, snapshot, twin_layout(from, extent, 1));
    for (size_t y = 0; y < extent.height; y++)
        memcpy(model_row(to, flip_y ? extent.height - 1 - y : y, 0), snapshot + y * row_bytes,
               row_bytes);
    test_unwind(mark);
}

// ---- Checks

static void release_read(void *read) {
    wtex_readback_release(((twin_read *)read)->readback);
}

static twin_read *expect_box(place at, wtex_extent extent) {
    wtex_data_layout tight = twin_layout(at, extent, 1);
    twin_read *read = test_alloc(sizeof *read);
    read->size = twin_data_size(at, extent, tight);
    read->expected = test_alloc(read->size);
    model_load(at, extent, read->expected, tight);
    return read;
}

twin_read *twin_read_start(place at, wtex_extent extent) {
    twin_read *read = expect_box(at, extent);
    test_defer(release_read, read);
    wtex_texture_copy from = twin_copy_of(at);
    EXPECT_OK(wtex_read_texture_async(at.texture->device, &from, extent, WTEX_READ_BYTES,
                                      &read->readback));
    CHECK_EQ(wtex_readback_size(read->readback), read->size);
    return read;
}

static uint8_t *spoilt_memory(size_t size) {
    return memset(test_alloc(size), 0xA5, size);
}

void twin_read_check(twin_read *read) {
    size_t mark = test_mark();
    uint8_t *got = spoilt_memory(read->size);
    EXPECT_OK(wtex_readback_wait(read->readback, got, read->size));
    CHECK_BYTES(got, read->expected, read->size);
    const void *in_place;
    EXPECT_OK(wtex_readback_map(read->readback, 0, &in_place));
    CHECK_BYTES(in_place, read->expected, read->size);
    test_unwind(mark);
}

void twin_check_box(place at, wtex_extent extent) {
    size_t mark = test_mark();
    const twin_read *read = expect_box(at, extent);
    uint8_t *got = spoilt_memory(read->size);
    wtex_texture_copy from = twin_copy_of(at);
    EXPECT_OK(
        wtex_read_texture(at.texture->device, &from, extent, WTEX_READ_BYTES, got, read->size));
    if (memcmp(got, read->expected, read->size) != 0) {
        const wtex_texture_desc *desc = &at.texture->desc;
        size_t i = 0;
        while (got[i] == read->expected[i])
            i++;
        span box = span_of(at, extent);
        FAIL("%s %dD %ux%ux%u, plane %u, mip %u, box %ux%ux%zu at %u,%u,%u: byte %zu of row %zu of "
             "layer %zu is 0x%02x, not 0x%02x",
             wtex_format_name(desc->format), (int)desc->dimension, desc->size.width,
             desc->size.height, desc->size.depth_or_array_layers, at.plane, at.mip, extent.width,
             extent.height, box.layers, at.origin.x, at.origin.y, at.origin.z, i % box.row_bytes,
             i / box.row_bytes % box.rows, i / box.row_bytes / box.rows, got[i], read->expected[i]);
    }
    test_unwind(mark);
}

void twin_check(twin *texture) {
    size_t mark = test_mark();
    if (texture->desc.sample_count > 1) {
        twin *target = twin_new(texture->device, (wtex_texture_desc){.size = texture->desc.size,
                                                                     .format = texture->desc.format,
                                                                     .usage = TARGET_USAGE});
        twin_run((command){RESOLVE, {texture}, {target}});
        texture = target;
    }
    for (uint32_t plane = 0; plane < texture->facts.plane_count; plane++)
        for (uint32_t mip = 0; mip < texture->desc.mip_level_count; mip++)
            if (texture->facts.planes[plane].readable)
                twin_check_box((place){texture, mip, .plane = plane}, twin_mip_size(texture, mip));
    test_unwind(mark);
}
