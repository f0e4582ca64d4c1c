// Moves that make, change and expose textures and views, and the boxes that other moves copy.
#include "world.h"

#include <stdio.h>

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t count_of(uint32_t count) {
    return count == WTEX_ZERO ? 0 : count;
}

// Mostly tiny; sometimes past the size from which transfers are cut up and shared among threads.
static uint32_t any_side(void) {
    static const uint32_t limits[] = {4, 4, 16, 16, 16, 40, 40, 320};
    return 1 + below(limits[below(COUNT_OF(limits))]);
}

static wtex_format any_format(void) {
    static const wtex_format common[] = {
        WTEX_FORMAT_RGBA8_UNORM,   WTEX_FORMAT_RGBA8_UNORM_SRGB,     WTEX_FORMAT_R8_UNORM,
        WTEX_FORMAT_RGBA32_FLOAT,  WTEX_FORMAT_BC1_RGBA_UNORM,       WTEX_FORMAT_STENCIL8,
        WTEX_FORMAT_DEPTH16_UNORM, WTEX_FORMAT_DEPTH24_PLUS_STENCIL8};
    switch (below(4)) {
    case 0:
        return common[below(COUNT_OF(common))];
    case 1:
        return 1 + choice(below(8) == 7 ? WTEX_FORMAT_LAST : WTEX_FORMAT_ETC2_RGB8_UNORM - 1);
    default: { // a copy needs two that match
        wtex_format other = wtex_texture_format(ANY(textures));
        return other ? other : WTEX_FORMAT_RGBA8_UNORM;
    }
    }
}

// The format that differs by -srgb, or else the same.
static wtex_format sibling_of(wtex_format format) {
    char name[64];
    snprintf(name, sizeof name, "%s-srgb",
             wtex_format_name(format) ? wtex_format_name(format) : "");
    wtex_format srgb = wtex_format_from_name(name);
    return srgb ? srgb : format - hostile();
}

wtex_texture_desc any_texture_desc(void) {
    wtex_texture_desc desc = {.label = any_label(), .format = any_format()};
    wtex_block block = wtex_format_block(desc.format, WTEX_ASPECT_ALL);
    uint32_t width = any_side(), height = coin() ? width : any_side(), depth = 1, kind = below(8);
    if (block.width && !hostile()) {
        width += (block.width - width % block.width) % block.width;
        height += (block.height - height % block.height) % block.height;
    }
    if (desc.format >= WTEX_FORMAT_STENCIL8 && (kind == 1 || kind == 5 || kind == 2) && coin())
        kind = 0; // few such formats allow these
    if (kind == 1)
        desc.dimension = WTEX_DIMENSION_1D, height = 1;
    else if (kind == 2)
        desc.dimension = WTEX_DIMENSION_3D, depth = 1 + below(9);
    else if (kind == 3 || kind == 4)
        depth = 1 + below(13);
    desc.dimension = near(desc.dimension);
    desc.size = (wtex_extent){near(width), near(height), near(depth)};
    desc.sample_count = near(kind == 5 ? 4 : 1);
    desc.mip_level_count =
        near(kind == 5 || coin() ? 1 : 1 + below(wtex_full_mip_count(desc.dimension, desc.size)));
    desc.usage = wtex_default_usage(world.devices[world.home], &desc) | WTEX_USAGE_COPY_SRC |
                 WTEX_USAGE_COPY_DST;
    if (below(8) == 7)
        desc.usage =
            coin() ? below(64) : WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TRANSIENT_ATTACHMENT;
    desc.usage = near(desc.usage);

    static wtex_format view_formats[2];
    desc.view_format_count = below(4) == 3 ? below(3) : 0;
    wtex_format *first = view_formats + COUNT_OF(view_formats) - desc.view_format_count;
    for (size_t i = 0; i < desc.view_format_count; i++)
        first[i] = near(sibling_of(desc.format));
    desc.view_formats = OR_NULL(first);
    return desc;
}

VkImageLayout any_layout(void) {
    static const VkImageLayout later[] = {
        VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL,
        VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL};
    static const VkImageLayout usual[] = {
        VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    if (below(4) != 3)
        return usual[below(COUNT_OF(usual))];
    return below(4) == 3 ? later[below(COUNT_OF(later))]
                         : (VkImageLayout)choice(VK_IMAGE_LAYOUT_PREINITIALIZED + 1);
}

wtex_texture *add_texture(const wtex_texture_desc *desc, const wtex_texture *keep) {
    wtex_device *device = OR_NULL(world.devices[world.home]);
    wtex_texture *made = NULL;
    wtex_texture_desc with_options = *desc;
    with_options.vulkan = any_options(false);
    desc = &with_options;
    world.may_lack_image = desc->vulkan;
    wtex_status status =
        below(8) == 7
            ? wtex_texture_create_with_layout(device, OR_NULL(desc), any_layout(), OR_NULL(&made))
            : wtex_texture_create(device, OR_NULL(desc), OR_NULL(&made));
    bool valid = accepted(status);
    world.may_lack_image = false;
    if (!valid && below(8) != 7) {
        wtex_texture_release(made);
        return NULL;
    }
    uint32_t slot = below(SLOTS);
    slot = (slot + (world.textures[slot].handle == keep)) % SLOTS;
    (void)REFILL(textures, slot, wtex_texture_release, world.home);
    return world.textures[slot].handle = made;
}

void move_create_texture(void) {
    wtex_texture_desc desc = any_texture_desc();
    add_texture(&desc, NULL);
}

void move_change_texture(void) {
    uint32_t slot = ANY_SLOT(textures);
    wtex_texture *texture = OR_NULL(world.textures[slot].handle);
    uint32_t step = coin() ? 1 : 4;
    switch (below(4)) {
    case 0:
        wtex_texture_destroy(texture);
        if (coin())
            (void)REFILL(textures, slot, wtex_texture_release, 0);
        break;
    case 1:
        (void)REFILL(textures, slot, wtex_texture_release, 0);
        break;
    default:
        accepted(wtex_texture_resize(texture, near(step * any_side()),
                                     near(coin() ? step * any_side() : 1)));
    }
}

wtex_view_desc attachable_view(const wtex_texture_desc *of) {
    bool is_3d = of->dimension == WTEX_DIMENSION_3D;
    return (wtex_view_desc){
        .label = any_label(),
        .format = near(of->view_format_count && coin() ? of->view_formats[0] : 0),
        .dimension = is_3d ? WTEX_VIEW_DIMENSION_3D : WTEX_VIEW_DIMENSION_2D,
        .base_mip_level = near(below(of->mip_level_count)),
        .mip_level_count = near(1),
        .base_array_layer = near(is_3d ? 0 : below(of->size.depth_or_array_layers))};
}

void move_create_view(void) {
    static const char *const swizzles[] = {NULL, "rgba", "bgr1",  "000a",
                                           "",   "rgb",  "rgbaa", "RGBA"};
    uint32_t source = ANY_SLOT(textures), slot = below(SLOTS);
    wtex_texture_desc of = wtex_texture_describe(world.textures[source].handle);
    wtex_view_desc desc = attachable_view(&of);
    if (coin()) {
        desc.dimension = coin() ? choice(7) : 0;
        desc.aspect = coin() ? choice(4) : 0;
        desc.usage = near(of.usage & below(64));
        desc.base_mip_level = choice(2);
        desc.mip_level_count = choice(3);
        desc.base_array_layer = choice(2);
        desc.array_layer_count = near(coin() ? 0 : below(13));
        desc.swizzle = swizzles[below(coin() ? 4 : COUNT_OF(swizzles))];
    }
    wtex_view **view = REFILL(views, slot, wtex_view_release, world.textures[source].device);
    accepted(wtex_view_create(OR_NULL(world.textures[source].handle), OR_NULL(&desc), view));
}

void move_expose(void) {
    VkImage image;
    VkImageView view;
    VkBuffer buffer;
    switch (below(4)) {
    case 0:
        accepted(wtex_texture_vk_image(ANY(textures), OR_NULL(&image)));
        break;
    case 1:
        accepted(wtex_texture_vk_view(ANY(textures), OR_NULL(&view)));
        break;
    case 2:
        accepted(wtex_view_vk_view(ANY(views), OR_NULL(&view)));
        break;
    default:
        accepted(wtex_buffer_vk_buffer(ANY(buffers), OR_NULL(&buffer)));
    }
}

// Picks a run of at most `*length` units among `total`, and gives where it starts.
static uint32_t any_run(uint32_t total, uint32_t *length, bool whole, bool fixed) {
    *length = least(*length, total);
    if (!whole && !fixed)
        *length -= below(*length);
    return whole ? 0 : below(total - *length + 1);
}

static uint32_t mip_blocks(uint32_t side, uint32_t mip, uint32_t block) {
    uint32_t texels = mip < 32 && side >> mip ? side >> mip : 1;
    return (texels - 1) / block + 1;
}

box any_box(wtex_texture *texture, box *like) {
    wtex_texture_desc desc = wtex_texture_describe(texture);
    box part = {.at = {texture, coin() ? below(desc.mip_level_count) : 0}};
    wtex_block block = wtex_format_block(desc.format, WTEX_ASPECT_ALL);
    if (!block.bytes && coin())
        part.at.aspect = coin() ? WTEX_ASPECT_STENCIL_ONLY : WTEX_ASPECT_DEPTH_ONLY;
    if (like)
        part.at.aspect = like->at.aspect;
    block = wtex_format_block(desc.format, part.at.aspect);
    if (!block.width)
        block = (wtex_block){1, 1, 4, 4};

    uint32_t mip = part.at.mip_level, depth = count_of(desc.size.depth_or_array_layers);
    uint32_t columns = like ? like->extent.width / block.width : UINT32_MAX;
    part.rows = like ? like->extent.height / block.height : UINT32_MAX;
    part.layers = like ? like->layers : UINT32_MAX;
    bool whole = coin();
    part.at.origin = (wtex_origin){
        near(block.width *
             any_run(mip_blocks(desc.size.width, mip, block.width), &columns, whole, like)),
        near(block.height *
             any_run(mip_blocks(desc.size.height, mip, block.height), &part.rows, whole, like)),
        near(any_run(desc.dimension == WTEX_DIMENSION_3D ? mip_blocks(depth, mip, 1) : depth,
                     &part.layers, coin(), like))};
    part.extent = (wtex_extent){near(columns * block.width), near(part.rows * block.height),
                                near(wtex_count(part.layers))};
    part.row_bytes = columns * block.bytes;
    part.row_floats = block.bytes ? columns * block.channels : 0;
    part.at.mip_level = near(mip);
    part.at.aspect = near(part.at.aspect);
    if (like)
        like->extent = part.extent;
    return part;
}

wtex_data_layout any_data_layout(const box *part, uint32_t alignment, uint64_t *size) {
    uint32_t row = part->row_bytes + (coin() ? below(40) : 0);
    row += (alignment - row % alignment) % alignment;
    wtex_data_layout layout = {near64(coin() ? below(8) * (alignment == 1 ? 1U : 16U) : 0),
                               near(row), near(part->rows + below(3))};
    // A step that is never taken may be anything.
    uint64_t rows = (uint64_t)count_of(layout.rows_per_image) * (part->layers - 1) + part->rows - 1;
    *size = layout.offset + rows * count_of(layout.bytes_per_row) + part->row_bytes;
    return layout;
}
