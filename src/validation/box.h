// The checks on a box of texels that copies, writes and reads share.
#ifndef WTEX_BOX_H
#define WTEX_BOX_H

#include "validation/check.h"

// The texels that a call reads or writes in one texture. A copy between textures has two boxes.
typedef struct wtex_box {
    const char *kind; // what messages call the texture if it has no label
    const wtex_texture_info *texture;
    const wtex_texture_copy *at;
    wtex_size size;
} wtex_box;

// The box's texture, as the subject of a refusal.
#define BOX(box) THE((box).kind, (box).texture)

// The pointers and the enum of a call's source or destination, whose parameter is called `name`.
#define CHECK_SIDE(name, at, texture)                                                              \
    check_side_arguments(check, name, name ".texture", name ".aspect", at, texture)

WTEX_INLINE wtex_status check_side_arguments(wtex_check check, const char *name,
                                             const char *texture_name, const char *aspect_name,
                                             const wtex_texture_copy *at,
                                             const wtex_texture_info *texture) {
    WTEX_TRY(check_pointer(check, name, at));
    WTEX_TRY(check_pointer(check, texture_name, texture));
    return check_enum(check, aspect_name, at->aspect, WTEX_ASPECT_DEPTH_ONLY);
}

WTEX_INLINE wtex_status check_mip(wtex_check check, const char *kind,
                                  const wtex_texture_info *texture, uint32_t mip) {
    if (mip >= texture->mip_level_count)
        return REFUSE(MIP_LEVEL, THE(kind, texture), "has mips 0 to %u, but mip_level is %u",
                      texture->mip_level_count - 1, mip);
    return WTEX_OK;
}

WTEX_INLINE wtex_status check_single_sample(wtex_check check, const char *kind,
                                            const wtex_texture_info *texture) {
    if (texture->sample_count != 1)
        return REFUSE(COPY_MULTISAMPLED, THE(kind, texture),
                      "has %u samples, but this call needs 1; resolve it first",
                      texture->sample_count);
    return WTEX_OK;
}

// One axis of the box, counted from 0 for x, in a mip that has `side` texels along it.
WTEX_INLINE wtex_status check_axis(wtex_check check, wtex_box box, int axis, uint32_t origin,
                                   uint32_t length, uint64_t side) {
    static const char *const words[][2] = {
        {"wide", "width"}, {"high", "height"}, {"deep", "depth_or_array_layers"}};
    uint64_t end = (uint64_t)origin + length;
    if (end > side)
        return REFUSE(COPY_BOUNDS, BOX(box),
                      "mip %u is %" PRIu64 " %s, but origin.%c %u + %s %u = %" PRIu64,
                      box.at->mip_level, side, words[axis][0], "xyz"[axis], origin, words[axis][1],
                      length, end);
    return WTEX_OK;
}

// The mip, the aspect and the range of a box in a valid texture. Gives the planes that it selects.
WTEX_INLINE wtex_status check_box(wtex_check check, wtex_box box, uint32_t *planes) {
    const wtex_texture_info *texture = box.texture;
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    wtex_origin origin = box.at->origin;
    WTEX_TRY(check_mip(check, box.kind, texture, box.at->mip_level));
    WTEX_TRY(check_aspect(check, box.kind, texture, box.at->aspect, planes));
    wtex_size mip = wtex_mip_size(texture->size, texture->dimension, box.at->mip_level);
    uint64_t width = mip.width, height = mip.height;
    if (wtex_format_is_compressed(format_info)) {
        uint32_t across = format_info->block_width, down = format_info->block_height;
        if (origin.x % across | origin.y % down | box.size.width % across | box.size.height % down)
            return REFUSE(COPY_BLOCK_ALIGNMENT, BOX(box),
                          "has format %s, whose blocks are %ux%u, but origin (%u, %u) and size "
                          "%ux%u are not whole blocks",
                          format_info->name, across, down, origin.x, origin.y, box.size.width,
                          box.size.height);
        width = (uint64_t)wtex_blocks(mip.width, across) * across;
        height = (uint64_t)wtex_blocks(mip.height, down) * down;
    }
    WTEX_TRY(check_axis(check, box, 0, origin.x, box.size.width, width));
    WTEX_TRY(check_axis(check, box, 1, origin.y, box.size.height, height));
    return check_axis(check, box, 2, origin.z, box.size.depth, mip.depth);
}

// A copy of depth, stencil or multisampled texels must cover the mip's whole width and height. It
// may cover only some of the layers, as in Dawn and the CTS. The box has passed check_box.
WTEX_INLINE wtex_status check_whole_mip(wtex_check check, wtex_box box) {
    const wtex_texture_info *texture = box.texture;
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (format_info->planes == WTEX_PLANE_COLOR && texture->sample_count == 1)
        return WTEX_OK;
    wtex_size mip = wtex_mip_size(texture->size, texture->dimension, box.at->mip_level);
    if (box.size.width != mip.width || box.size.height != mip.height)
        return REFUSE(COPY_WHOLE_MIP, BOX(box),
                      "has format %s and sample_count %u, so a copy must cover all %ux%u of mip "
                      "%u, but it covers %ux%u",
                      format_info->name, texture->sample_count, mip.width, mip.height,
                      box.at->mip_level, box.size.width, box.size.height);
    return WTEX_OK;
}

// A box that is `written` from linear memory (a buffer or the caller's bytes), or else read into
// it. Gives the layout that it has there without padding, all but `bytes`, which depends on the
// strides.
WTEX_INLINE wtex_status check_linear_box(wtex_check check, wtex_box box, bool written,
                                         wtex_linear_info *tight) {
    const wtex_format_info *format_info = &wtex_formats[box.texture->format];
    uint32_t plane;
    WTEX_TRY(check_single_sample(check, box.kind, box.texture));
    WTEX_TRY(check_box(check, box, &plane));
    if (plane == (WTEX_PLANE_DEPTH | WTEX_PLANE_STENCIL))
        return REFUSE(COPY_ONE_ASPECT, BOX(box),
                      "has format %s, so aspect must be depth-only or stencil-only, not all",
                      format_info->name);
    if (plane == WTEX_PLANE_DEPTH && (written ? box.texture->format != WTEX_FORMAT_DEPTH16_UNORM
                                              : format_info->block_bytes == 0))
        return REFUSE(COPY_DEPTH, BOX(box), "has format %s, whose depth cannot be %s",
                      format_info->name, written ? "written from bytes" : "read as bytes");
    uint32_t columns = box.size.width, rows = box.size.height;
    if (wtex_format_is_compressed(format_info)) {
        columns /= format_info->block_width;
        rows /= format_info->block_height;
    }
    tight->size = box.size;
    tight->plane = plane;
    tight->block_bytes = wtex_plane_bytes(format_info, plane);
    tight->rows = tight->rows_per_image = rows;
    tight->row_bytes = tight->bytes_per_row = (uint64_t)columns * tight->block_bytes;
    tight->offset = 0;
    return WTEX_OK;
}

// A copy's source and destination must not be in the same layer of the same mip, even if their
// texels are apart. A mip of a 1D or 3D texture counts as one layer.
WTEX_INLINE wtex_status check_disjoint(wtex_check check, wtex_box from, wtex_box to) {
    if (from.texture != to.texture || from.at->mip_level != to.at->mip_level)
        return WTEX_OK;
    if (from.texture->dimension != WTEX_DIMENSION_2D)
        return REFUSE(COPY_OVERLAP, TEXTURE(from.texture),
                      "is %uD, so mip %u cannot be both source and destination",
                      (uint32_t)from.texture->dimension, from.at->mip_level);
    uint32_t a = from.at->origin.z, b = to.at->origin.z;
    if ((a > b ? a - b : b - a) < from.size.depth)
        return REFUSE(COPY_OVERLAP, TEXTURE(from.texture),
                      "mip %u is both source and destination, and the runs of %u layers from "
                      "layers %u and %u overlap",
                      from.at->mip_level, from.size.depth, a, b);
    return WTEX_OK;
}

static inline bool lies_within(wtex_rect rect, wtex_size size) {
    return (uint64_t)rect.x + rect.width <= size.width &&
           (uint64_t)rect.y + rect.height <= size.height;
}

// A hint to end a message about too few bytes. Passing RGB for RGBA is the usual cause.
static inline const char *three_channel_hint(uint64_t available, uint64_t needed) {
    return needed % 4 == 0 && available == needed / 4 * 3
               ? "; that is exactly 3/4, so it may be RGB where four channels are expected"
               : "";
}

#endif
