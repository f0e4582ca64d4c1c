// Mipmaps and blits, and whether a frame's encoder may run their shaders.
#include "validation/box.h"

static wtex_status check_mipmap_texture(wtex_check check, const wtex_encoder_info *encoder,
                                        const wtex_texture_info *texture) {
    WTEX_TRY(check_texture(check, "texture", texture, encoder->device, encoder->in_frame,
                           WTEX_USAGE_TEXTURE_BINDING));
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (format_info->planes != WTEX_PLANE_COLOR || wtex_format_is_compressed(format_info) ||
        wtex_format_is_integer(format_info))
        return REFUSE(
            MIPMAP_FORMAT, TEXTURE(texture),
            "has format %s, but needs an uncompressed float, unorm or snorm colour format",
            format_info->name);
    if (texture->no_transfer_dst)
        return REFUSE(WRAP_MIPMAPS, TEXTURE(texture),
                      "wraps an image without VK_IMAGE_USAGE_TRANSFER_DST_BIT, so its mips cannot "
                      "be written");
    return WTEX_OK;
}

// Makes `*count` literal. It is of `total` mips or layers, which the fields' names call `noun`.
static wtex_status check_range(wtex_check check, const wtex_texture_info *texture, const char *noun,
                               uint32_t base, uint32_t *count, uint32_t total) {
    if (base >= total)
        return REFUSE(MIPMAP_RANGE, TEXTURE(texture), "has %ss 0 to %u, but base_%s is %u", noun,
                      total - 1, noun, base);
    *count = given_or(*count, total - base);
    if (*count > total - base)
        return REFUSE(MIPMAP_RANGE, TEXTURE(texture),
                      "has %u %ss, but base_%s %u + %s_count %u = %" PRIu64, total, noun, noun,
                      base, noun, *count, (uint64_t)base + *count);
    return WTEX_OK;
}

static wtex_status check_normals(wtex_check check, const wtex_texture_info *texture,
                                 wtex_normals normals) {
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (normals && (format_info->channels < 2 || format_info->srgb))
        return REFUSE(MIPMAP_NORMALS, TEXTURE(texture),
                      "has format %s, but normals need two channels or more, and no sRGB curve",
                      format_info->name);
    bool is_unsigned = format_info->numeric == WTEX_NUMERIC_UNORM ||
                       texture->format == WTEX_FORMAT_RG11B10_UFLOAT ||
                       texture->format == WTEX_FORMAT_RGB9E5_UFLOAT;
    if (normals == WTEX_NORMALS_SIGNED && is_unsigned)
        return REFUSE(MIPMAP_NORMALS, TEXTURE(texture),
                      "has format %s, which holds no negative numbers; use WTEX_NORMALS_BIASED",
                      format_info->name);
    return WTEX_OK;
}

wtex_status wtex_validate_mipmap_options(const char *call, const wtex_encoder_info *encoder,
                                         const wtex_texture_info *texture,
                                         const wtex_mipmap_options *options,
                                         wtex_mipmap_options *resolved, wtex_error *error) {
    wtex_check check = {call, error};
    *resolved = options ? *options : (wtex_mipmap_options){0};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_pointer(check, "texture", texture));
    WTEX_TRY(check_enum(check, "options.normals", resolved->normals, WTEX_NORMALS_SIGNED));
    WTEX_TRY(check_mipmap_texture(check, encoder, texture));
    WTEX_TRY(check_range(check, texture, "mip_level", resolved->base_mip_level,
                         &resolved->mip_level_count, texture->mip_level_count));
    WTEX_TRY(check_range(check, texture, "array_layer", resolved->base_array_layer,
                         &resolved->array_layer_count,
                         texture->dimension == WTEX_DIMENSION_3D ? 1 : texture->size.depth));
    if (!(resolved->alpha_cutoff >= 0 && resolved->alpha_cutoff <= 1))
        return REFUSE(MIPMAP_CUTOFF, TEXTURE(texture),
                      "is given alpha_cutoff %.9g, but it must be from 0 to 1",
                      (double)resolved->alpha_cutoff);
    return check_normals(check, texture, resolved->normals);
}

wtex_status wtex_validate_generate_mipmaps(const char *call, const wtex_encoder_info *encoder,
                                           const wtex_texture_info *texture, wtex_error *error) {
    wtex_mipmap_options resolved;
    return wtex_validate_mipmap_options(call, encoder, texture, NULL, &resolved, error);
}

// One side of a blit. Gives the literal rectangle.
static wtex_status check_region(wtex_check check, const wtex_encoder_info *encoder,
                                const char *kind, const wtex_blit_region *region,
                                const wtex_texture_info *texture, bool written, wtex_rect *rect) {
    wtex_usage usage = written ? WTEX_USAGE_COPY_DST : WTEX_USAGE_TEXTURE_BINDING;
    // An attachment can be drawn into instead. A transient one cannot keep what is drawn.
    if (written &&
        (texture->usage & (WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TRANSIENT_ATTACHMENT)) ==
            WTEX_USAGE_RENDER_ATTACHMENT)
        usage = WTEX_USAGE_RENDER_ATTACHMENT;
    WTEX_TRY(check_texture(check, kind, texture, encoder->device, encoder->in_frame, usage));
    if (texture->dimension != WTEX_DIMENSION_2D)
        return REFUSE(BLIT_DIMENSION, THE(kind, texture), "is %uD, but a blit needs 2D",
                      (uint32_t)texture->dimension);
    WTEX_TRY(check_single_sample(check, kind, texture));
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (format_info->planes != WTEX_PLANE_COLOR || wtex_format_is_integer(format_info) ||
        (written && wtex_format_is_compressed(format_info)))
        return REFUSE(BLIT_FORMAT, THE(kind, texture),
                      "has format %s, but needs %s float, unorm or snorm colour format",
                      format_info->name, written ? "an uncompressed" : "a");
    WTEX_TRY(check_mip(check, kind, texture, region->mip_level));
    if (region->layer >= texture->size.depth)
        return REFUSE(BLIT_REGION, THE(kind, texture), "has layers 0 to %u, but layer is %u",
                      texture->size.depth - 1, region->layer);
    wtex_size mip = wtex_mip_size(texture->size, texture->dimension, region->mip_level);
    *rect = region->rect;
    if (!(rect->x | rect->y | rect->width | rect->height))
        *rect = (wtex_rect){0, 0, mip.width, mip.height};
    if (!rect->width || !rect->height || !lies_within(*rect, mip))
        return REFUSE(BLIT_REGION, THE(kind, texture),
                      "mip %u is %ux%u, but rect is %ux%u at (%u, %u); it must lie within that and "
                      "not be empty",
                      region->mip_level, mip.width, mip.height, rect->width, rect->height, rect->x,
                      rect->y);
    return WTEX_OK;
}

wtex_status wtex_validate_blit(const char *call, const wtex_encoder_info *encoder,
                               const wtex_blit_region *source, const wtex_texture_info *from,
                               const wtex_blit_region *destination, const wtex_texture_info *to,
                               wtex_rect resolved[2], wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_pointer(check, "source", source));
    WTEX_TRY(check_pointer(check, "source.texture", from));
    WTEX_TRY(check_pointer(check, "destination", destination));
    WTEX_TRY(check_pointer(check, "destination.texture", to));
    WTEX_TRY(check_region(check, encoder, "source", source, from, false, &resolved[0]));
    WTEX_TRY(check_region(check, encoder, "destination", destination, to, true, &resolved[1]));
    const wtex_texture_copy a = {.mip_level = source->mip_level, .origin.z = source->layer};
    const wtex_texture_copy b = {.mip_level = destination->mip_level,
                                 .origin.z = destination->layer};
    return check_disjoint(check, (wtex_box){"source", from, &a, {1, 1, 1}},
                          (wtex_box){"destination", to, &b, {1, 1, 1}});
}

wtex_status wtex_validate_binding(const char *call, const wtex_encoder_info *encoder,
                                  wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_encoder(check, encoder));
    if (encoder->in_frame && !encoder->may_bind)
        return REFUSE(FRAME_MIPMAPS, ENCODER(encoder),
                      "is a frame's, and this command needs a shader; call "
                      "wtex_encoder_allow_bindings first, and bind your own pipelines, descriptor "
                      "sets, push constants and dynamic state again afterwards");
    return WTEX_OK;
}

wtex_status wtex_validate_allow_bindings(const char *call, const wtex_encoder_info *encoder,
                                         wtex_error *error) {
    return check_encoder((wtex_check){call, error}, encoder);
}
