#include "pick.h"

#include <math.h>

uint32_t pick_below(uint32_t limit) {
    return test_rng_below(test_random(), limit);
}

bool one_in(uint32_t odds) {
    return pick_below(odds) == 0;
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// ---- Objects

wtex_format pick_format(wtex_device *device) {
    static const wtex_format common[] = {RGBA8,
                                         RGBA8,
                                         WTEX_FORMAT_R8_UNORM,
                                         WTEX_FORMAT_RGBA16_FLOAT,
                                         WTEX_FORMAT_STENCIL8,
                                         WTEX_FORMAT_DEPTH24_PLUS_STENCIL8,
                                         WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8,
                                         WTEX_FORMAT_BC1_RGBA_UNORM};
    for (;;) {
        wtex_format format = one_in(3) ? common[pick_below(COUNT_OF(common))]
                                       : (wtex_format)(1 + pick_below(WTEX_FORMAT_LAST));
        if (format_allows(device, format, WTEX_DIMENSION_2D))
            return format;
    }
}

wtex_extent pick_size(const pool *objects, wtex_format format, wtex_dimension dimension) {
    const format_facts facts = facts_of(format);
    uint32_t blocks = (uint32_t)(objects->bytes / facts.planes[0].bytes);
    if (dimension == WTEX_DIMENSION_1D)
        return (wtex_extent){1 + pick_below(least(blocks, 8192)), 1, 1};
    uint32_t layers = one_in(2) ? 1 : 2 + pick_below(6);
    uint32_t side = (uint32_t)sqrt((double)blocks / layers) + 1;
    uint32_t limit = dimension == WTEX_DIMENSION_3D ? 2048 : 8192;
    uint32_t columns = side / 2 + 1 + pick_below(side);
    uint32_t rows = blocks / layers / columns + 1;
    wtex_extent size = {least(columns, limit / facts.block_width) * facts.block_width,
                        least(rows, limit / facts.block_height) * facts.block_height, layers};
    if (wtex_device_features(objects->device) & WTEX_FEATURE_TEXTURE_COMPRESSION_UNALIGNED &&
        one_in(3)) {
        size.width -= pick_below(facts.block_width);
        size.height -= pick_below(facts.block_height);
    }
    return size;
}

// Averaging equal samples of these is exact.
static bool resolves_exactly(wtex_format format) {
    return format == RGBA8 || format == WTEX_FORMAT_R8_UNORM || format == WTEX_FORMAT_BGRA8_UNORM;
}

static bool is_storage_format(wtex_format format) {
    return format == RGBA8 || format == WTEX_FORMAT_RGBA16_FLOAT || format == WTEX_FORMAT_R32_UINT;
}

twin *pick_new_texture(const pool *objects) {
    wtex_texture_desc desc = {.format = one_in(5) ? pick_format(objects->device) : objects->format};
    if (one_in(4))
        desc.format = srgb_sibling(desc.format);
    desc.dimension = one_in(8)   ? WTEX_DIMENSION_1D
                     : one_in(4) ? WTEX_DIMENSION_3D
                                 : WTEX_DIMENSION_2D;
    if (!format_allows(objects->device, desc.format, desc.dimension))
        desc.dimension = WTEX_DIMENSION_2D;
    desc.size = pick_size(objects, desc.format, desc.dimension);

    // Depth, stencil and samples are copied only between equal sizes.
    const twin *other = objects->textures[pick_below(POOL_TEXTURES)];
    if (other && other->desc.format == desc.format && other->desc.dimension == desc.dimension &&
        !one_in(3))
        desc.size = other->desc.size;

    const wtex_usage allowed = wtex_default_usage(objects->device, &desc);
    desc.usage = COPY_USAGE | (one_in(4) ? 0 : allowed & WTEX_USAGE_RENDER_ATTACHMENT) |
                 (one_in(2) ? 0 : WTEX_USAGE_TEXTURE_BINDING);
    if (resolves_exactly(desc.format) && desc.dimension == WTEX_DIMENSION_2D && one_in(5) &&
        objects->bytes < MIB) {
        desc.sample_count = 4;
        desc.size.depth_or_array_layers = 1;
        desc.usage |= WTEX_USAGE_RENDER_ATTACHMENT;
        return twin_new(objects->device, desc);
    }
    if (is_storage_format(desc.format) && one_in(4))
        desc.usage |= WTEX_USAGE_STORAGE_BINDING;
    if (one_in(2))
        desc.mip_level_count = 1 + pick_below(wtex_full_mip_count(desc.dimension, desc.size));
    return twin_new(objects->device, desc);
}

twin_buffer *pick_new_buffer(const pool *objects) {
    static const wtex_buffer_usage usages[] = {BUFFER_COPY_USAGE,
                                               BUFFER_COPY_USAGE | WTEX_BUFFER_USAGE_STORAGE,
                                               BUFFER_READ_USAGE, BUFFER_WRITE_USAGE};
    size_t size = objects->bytes + (size_t)4 * pick_below(8 * KIB);
    return twin_buffer_new(objects->device, size / 4 * 4, usages[pick_below(COUNT_OF(usages))]);
}

// ---- Boxes

typedef enum box_style {
    BOX_WHOLE,
    BOX_MOST,
    BOX_SMALL,
    BOX_ANY
} box_style;

// A length from 1 to `room`.
static uint32_t pick_length(uint32_t room, box_style style) {
    switch (style) {
    case BOX_WHOLE:
        return room;
    case BOX_MOST:
        return room - pick_below(least(room, 1 + room / 16 + pick_below(2)));
    case BOX_SMALL:
        return 1 + pick_below(least(room, 8));
    default:
        return 1 + pick_below(room);
    }
}

static bool copies_whole_layers(const twin *texture) {
    return texture->facts.depth_stencil || texture->desc.sample_count > 1;
}

static wtex_extent pick_extent(const twin *texture, wtex_extent room) {
    const format_facts *facts = &texture->facts;
    box_style style = (box_style)pick_below(4);
    uint32_t layers = pick_length(room.depth_or_array_layers, one_in(4) ? BOX_ANY : style);
    if (copies_whole_layers(texture))
        style = BOX_WHOLE;
    return (wtex_extent){
        pick_length(room.width / facts->block_width, style) * facts->block_width,
        pick_length(room.height / facts->block_height, style) * facts->block_height, layers};
}

static place pick_mip(twin *texture) {
    uint32_t mip = one_in(2) ? 0 : pick_below(texture->desc.mip_level_count);
    return (place){texture, mip, .plane = pick_below(texture->facts.plane_count)};
}

// Half of the origins crowd one corner, so that small boxes overlap too.
static void pick_origin(place *at, wtex_extent extent) {
    const format_facts *facts = &at->texture->facts;
    wtex_extent room = twin_mip_size(at->texture, at->mip);
    uint32_t reach = one_in(2) ? 6 : UINT32_MAX;
    uint32_t columns = least(reach, (room.width - extent.width) / facts->block_width + 1);
    uint32_t rows = least(reach, (room.height - extent.height) / facts->block_height + 1);
    at->origin.x = pick_below(columns) * facts->block_width;
    at->origin.y = pick_below(rows) * facts->block_height;
    at->origin.z = pick_below(room.depth_or_array_layers - extent.depth_or_array_layers + 1);
}

place pick_box(twin *texture, wtex_extent *extent) {
    place at = pick_mip(texture);
    *extent = pick_extent(texture, twin_mip_size(texture, at.mip));
    pick_origin(&at, *extent);
    return at;
}

static wtex_data_layout pick_layout(place at, wtex_extent extent, uint32_t row_step,
                                    uint32_t offset_step) {
    wtex_data_layout layout = twin_layout(at, extent, row_step);
    bool one_row = layout.rows_per_image == 1;
    if (one_in(2)) {
        layout.offset = (uint64_t)pick_below(40) * offset_step;
        layout.bytes_per_row += pick_below(row_step == 1 ? 40 : 2) * row_step;
        layout.rows_per_image += pick_below(3);
    }
    if (extent.depth_or_array_layers == 1 && one_in(2))
        layout = (wtex_data_layout){layout.offset, one_row ? 0 : layout.bytes_per_row};
    return layout;
}

wtex_data_layout pick_write_layout(place at, wtex_extent extent) {
    return pick_layout(at, extent, 1, 1);
}

void pick_range(size_t buffer_size, size_t *offset, size_t *size) {
    uint32_t words = (uint32_t)(buffer_size / 4);
    uint32_t length = pick_length(words, (box_style)pick_below(4));
    *size = (size_t)length * 4;
    *offset = (size_t)pick_below(least(words - length + 1, one_in(2) ? 8 : UINT32_MAX)) * 4;
}

// ---- Commands. Each completes a command's random operands, or is false if they do not suit it.

static bool same_layer_size(wtex_extent a, wtex_extent b) {
    return a.width == b.width && a.height == b.height;
}

static bool complete_texture_copy(command *what) {
    const twin *from = what->from.texture;
    const twin *to = what->to.texture;
    wtex_extent a = twin_mip_size(from, what->from.mip);
    wtex_extent b = twin_mip_size(to, what->to.mip);
    if ((from->desc.format != to->desc.format &&
         from->desc.format != srgb_sibling(to->desc.format)) ||
        from->desc.sample_count != to->desc.sample_count ||
        (copies_whole_layers(from) && !same_layer_size(a, b)))
        return false;
    what->extent =
        pick_extent(from, (wtex_extent){least(a.width, b.width), least(a.height, b.height),
                                        least(a.depth_or_array_layers, b.depth_or_array_layers)});
    pick_origin(&what->from, what->extent);
    pick_origin(&what->to, what->extent);
    if (from != to || what->from.mip != what->to.mip)
        return true;
    uint32_t layers = what->extent.depth_or_array_layers;
    return from->desc.dimension == WTEX_DIMENSION_2D &&
           (what->from.origin.z + layers <= what->to.origin.z ||
            what->to.origin.z + layers <= what->from.origin.z);
}

static bool complete_linear_copy(command *what, place *at, const twin_buffer *buffer) {
    *at = pick_box(at->texture, &what->extent);
    const format_facts *facts = &at->texture->facts;
    const plane_facts *plane = &facts->planes[at->plane];
    what->layout = pick_layout(*at, what->extent, 256, facts->depth_stencil ? 4 : plane->bytes);
    return at->texture->desc.sample_count == 1 &&
           (what->kind == BUFFER_TO_TEXTURE ? plane->writable : plane->readable) &&
           twin_data_size(*at, what->extent, what->layout) <= buffer->size;
}

static bool complete_attachment(command *what) {
    const twin *to = what->to.texture;
    if (!(to->desc.usage & WTEX_USAGE_RENDER_ATTACHMENT))
        return false;
    wtex_extent size = twin_mip_size(to, what->to.mip);
    what->to.origin.z = pick_below(size.depth_or_array_layers);
    if (what->kind == RESOLVE) {
        const wtex_texture_desc *from = &what->from.texture->desc;
        return from->sample_count > 1 && to->desc.sample_count == 1 &&
               from->format == to->desc.format && to->desc.dimension == WTEX_DIMENSION_2D &&
               same_layer_size(from->size, size);
    }
    what->aspect = one_in(2) ? WTEX_ASPECT_ALL : to->facts.planes[what->to.plane].aspect;
    what->clear = pick_exact_clear(to->desc.format);
    return true;
}

static bool complete_buffer_copy(command *what) {
    size_t smaller = least((uint32_t)what->from_buffer->size, (uint32_t)what->to_buffer->size);
    pick_range(smaller, &what->from_offset, &what->size);
    what->to_offset =
        (size_t)pick_below((uint32_t)(what->to_buffer->size - what->size) / 4 + 1) * 4;
    return what->from_buffer != what->to_buffer;
}

static place any_mip(const pool *objects) {
    return pick_mip(objects->textures[pick_below(POOL_TEXTURES)]);
}

// Picks a buffer, and says whether it has the usage.
static bool any_buffer(const pool *objects, wtex_buffer_usage usage, twin_buffer **buffer) {
    *buffer = objects->buffers[pick_below(POOL_BUFFERS)];
    return (*buffer)->usage & usage;
}

static bool try_command(const pool *objects, command *what) {
    const wtex_buffer_usage source = WTEX_BUFFER_USAGE_COPY_SRC;
    const wtex_buffer_usage target = WTEX_BUFFER_USAGE_COPY_DST;
    switch (what->kind) {
    case TEXTURE_TO_TEXTURE:
        what->from = any_mip(objects);
        what->to = any_mip(objects);
        return complete_texture_copy(what);
    case BUFFER_TO_TEXTURE:
        what->to = any_mip(objects);
        return any_buffer(objects, source, &what->from_buffer) &&
               complete_linear_copy(what, &what->to, what->from_buffer);
    case TEXTURE_TO_BUFFER:
        what->from = any_mip(objects);
        return any_buffer(objects, target, &what->to_buffer) &&
               complete_linear_copy(what, &what->from, what->to_buffer);
    case BUFFER_TO_BUFFER:
        return any_buffer(objects, source, &what->from_buffer) &&
               any_buffer(objects, target, &what->to_buffer) && complete_buffer_copy(what);
    case CLEAR_BUFFER:
        if (!any_buffer(objects, target, &what->to_buffer))
            return false;
        pick_range(what->to_buffer->size, &what->to_offset, &what->size);
        return true;
    case RESOLVE:
        what->from = any_mip(objects);
        what->to = any_mip(objects);
        return complete_attachment(what);
    default:
        what->to = any_mip(objects);
        return complete_attachment(what);
    }
}

command_kind pick_kind(void) {
    static const command_kind kinds[] = {TEXTURE_TO_TEXTURE,
                                         TEXTURE_TO_TEXTURE,
                                         TEXTURE_TO_TEXTURE,
                                         TEXTURE_TO_TEXTURE,
                                         BUFFER_TO_TEXTURE,
                                         BUFFER_TO_TEXTURE,
                                         TEXTURE_TO_BUFFER,
                                         TEXTURE_TO_BUFFER,
                                         BUFFER_TO_BUFFER,
                                         CLEAR_BUFFER,
                                         CLEAR,
                                         CLEAR,
                                         DISCARD,
                                         RESOLVE};
    return kinds[pick_below(COUNT_OF(kinds))];
}

bool pick_command(const pool *objects, command_kind kind, command *what) {
    for (int attempt = 0; attempt < 20; attempt++) {
        *what = (command){kind};
        if (try_command(objects, what))
            return true;
    }
    return false;
}
