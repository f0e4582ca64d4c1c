// Creating and resizing textures.
#include "validation/check.h"

#define ALL_USAGES ((wtex_usage)WTEX_USAGE_TRANSIENT_ATTACHMENT * 2 - 1)

wtex_status wtex_check_format_feature(wtex_check check, const char *kind, const char *label,
                                      wtex_format format, wtex_features features) {
    const wtex_format_info *format_info = &wtex_formats[format];
    if (!wtex_format_can(format_info, WTEX_CAN_EXIST, features))
        return REFUSE(FORMAT_FEATURE, kind, label, "cannot use format %s%s", format_info->name,
                      wtex_without_feature(format_info, WTEX_CAN_EXIST).text);
    return WTEX_OK;
}

wtex_status wtex_check_format_usage(wtex_check check, const char *kind, const char *label,
                                    wtex_format format, wtex_usage usage, wtex_features features) {
    const wtex_format_info *format_info = &wtex_formats[format];
    if ((usage & WTEX_USAGE_RENDER_ATTACHMENT) &&
        !wtex_format_can(format_info, WTEX_CAN_RENDER, features))
        return REFUSE(FORMAT_RENDERABLE, kind, label,
                      "has usage RENDER_ATTACHMENT, which format %s does not allow%s",
                      format_info->name, wtex_without_feature(format_info, WTEX_CAN_RENDER).text);
    if ((usage & WTEX_USAGE_STORAGE_BINDING) &&
        !wtex_format_can(format_info, WTEX_CAN_STORE, features))
        return REFUSE(FORMAT_STORAGE, kind, label,
                      "has usage STORAGE_BINDING, which format %s does not allow%s",
                      format_info->name, wtex_without_feature(format_info, WTEX_CAN_STORE).text);
    return WTEX_OK;
}

static wtex_status check_known_format(wtex_check check, const char *name, wtex_format format) {
    if (!wtex_format_lookup(format))
        return REFUSE(UNKNOWN_ENUM, NO_SUBJECT, "%s is %u, but formats run from 1 to %u", name,
                      (uint32_t)format, (uint32_t)WTEX_FORMAT_LAST);
    return WTEX_OK;
}

// The descriptor's pointers and enums, which must be sound before any rule can read them.
static wtex_status check_desc(wtex_check check, const wtex_texture_desc *desc) {
    WTEX_TRY(check_pointer(check, "desc", desc));
    WTEX_TRY(check_known_format(check, "format", desc->format));
    WTEX_TRY(check_enum(check, "dimension", desc->dimension, WTEX_DIMENSION_3D));
    if (desc->view_format_count)
        WTEX_TRY(check_pointer(check, "view_formats", desc->view_formats));
    for (size_t i = 0; i < desc->view_format_count; i++)
        WTEX_TRY(check_known_format(check, "a view format", desc->view_formats[i]));
    return WTEX_OK;
}

static uint32_t full_mip_count(const wtex_texture_info *texture) {
    wtex_size size = texture->size;
    return wtex_full_mip_count(texture->dimension,
                               wtex_extent_of(size.width, size.height, size.depth));
}

static wtex_status check_side(wtex_check check, const wtex_texture_info *texture, const char *side,
                              uint32_t value, const char *limit_name, uint32_t limit,
                              uint32_t adapter_limit) {
    if (value > limit)
        return REFUSE(TEXTURE_SIZE_LIMIT, TEXTURE(texture),
                      "has %s %u, but the device's %s is %u%s", side, value, limit_name, limit,
                      wtex_limit_advice(limit, adapter_limit).text);
    return WTEX_OK;
}

static wtex_status check_limits(wtex_check check, const wtex_texture_info *texture) {
#define SIDE(side, value, limit)                                                                   \
    check_side(check, texture, side, value, #limit, texture->device->limits.limit,                 \
               texture->device->adapter_limits.limit)
    wtex_size size = texture->size;
    if (texture->dimension == WTEX_DIMENSION_1D) {
        if (size.height != 1 || size.depth != 1)
            return REFUSE(TEXTURE_1D_SIZE, TEXTURE(texture),
                          "is 1D, so its height %u and depth_or_array_layers %u must both be 1",
                          size.height, size.depth);
        return SIDE("width", size.width, max_texture_dimension_1d);
    }
    if (texture->dimension == WTEX_DIMENSION_2D) {
        WTEX_TRY(SIDE("width", size.width, max_texture_dimension_2d));
        WTEX_TRY(SIDE("height", size.height, max_texture_dimension_2d));
        return SIDE("depth_or_array_layers", size.depth, max_texture_array_layers);
    }
    WTEX_TRY(SIDE("width", size.width, max_texture_dimension_3d));
    WTEX_TRY(SIDE("height", size.height, max_texture_dimension_3d));
    return SIDE("depth_or_array_layers", size.depth, max_texture_dimension_3d);
#undef SIDE
}

// The rules that a resize can break too.
static wtex_status check_size(wtex_check check, const wtex_texture_info *texture) {
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    wtex_size size = texture->size;
    if (size.width == 0 || size.height == 0 || size.depth == 0)
        return REFUSE(TEXTURE_EMPTY, TEXTURE(texture), "has size %ux%ux%u, but no side may be 0",
                      size.width, size.height, size.depth);
    WTEX_TRY(check_limits(check, texture));
    if ((size.width % format_info->block_width || size.height % format_info->block_height) &&
        !(texture->device->features & WTEX_FEATURE_TEXTURE_COMPRESSION_UNALIGNED))
        return REFUSE(TEXTURE_BLOCK_SIZE, TEXTURE(texture),
                      "has size %ux%u, but without the feature texture-compression-unaligned it "
                      "must be whole %ux%u blocks of %s",
                      size.width, size.height, format_info->block_width, format_info->block_height,
                      format_info->name);
    uint32_t full = full_mip_count(texture);
    if (texture->mip_level_count == 0 || texture->mip_level_count > full)
        return REFUSE(TEXTURE_MIP_COUNT, TEXTURE(texture),
                      "has mip_level_count %u, but a %uD texture of %ux%ux%u has from 1 to %u",
                      texture->mip_level_count, (uint32_t)texture->dimension, size.width,
                      size.height, size.depth, full);
    return WTEX_OK;
}

static wtex_status check_dimension(wtex_check check, const wtex_texture_info *texture) {
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (texture->dimension == WTEX_DIMENSION_1D) {
        if (wtex_format_is_compressed(format_info) || format_info->planes != WTEX_PLANE_COLOR)
            return REFUSE(TEXTURE_1D_FORMAT, TEXTURE(texture),
                          "is 1D, so it needs an uncompressed colour format, not %s",
                          format_info->name);
        if (texture->usage & WTEX_USAGE_RENDER_ATTACHMENT)
            return REFUSE(TEXTURE_1D_ATTACHMENT, TEXTURE(texture),
                          "is 1D, so it cannot have usage RENDER_ATTACHMENT");
    }
    if (texture->dimension == WTEX_DIMENSION_3D &&
        !wtex_format_can(format_info, WTEX_CAN_BE_3D, texture->device->features))
        return REFUSE(TEXTURE_3D_FORMAT, TEXTURE(texture),
                      "is 3D, which format %s does not allow%s", format_info->name,
                      wtex_without_feature(format_info, WTEX_CAN_BE_3D).text);
    return WTEX_OK;
}

static bool is_one_2d_image(const wtex_texture_info *texture) {
    return texture->dimension == WTEX_DIMENSION_2D && texture->mip_level_count == 1 &&
           texture->size.depth == 1;
}

#define NOT_ONE_2D_IMAGE(texture)                                                                  \
    ", so it must be 2D with one mip and one layer, but it is %uD with mip_level_count %u and "    \
    "depth_or_array_layers %u",                                                                    \
        (uint32_t)(texture)->dimension, (texture)->mip_level_count, (texture)->size.depth

static wtex_status check_samples(wtex_check check, const wtex_texture_info *texture) {
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (texture->sample_count == 1)
        return WTEX_OK;
    if (texture->sample_count != 4)
        return REFUSE(TEXTURE_SAMPLE_COUNT, TEXTURE(texture),
                      "has sample_count %u, but it must be 1 or 4", texture->sample_count);
    if (!is_one_2d_image(texture))
        return REFUSE(MULTISAMPLE_SHAPE, TEXTURE(texture),
                      "is multisampled" NOT_ONE_2D_IMAGE(texture));
    if (!(texture->usage & WTEX_USAGE_RENDER_ATTACHMENT) ||
        (texture->usage & WTEX_USAGE_STORAGE_BINDING))
        return REFUSE(MULTISAMPLE_USAGE, TEXTURE(texture),
                      "is multisampled, so its usage %s must include RENDER_ATTACHMENT and must "
                      "not include STORAGE_BINDING",
                      wtex_usage_text(texture->usage).text);
    if (!wtex_format_can(format_info, WTEX_CAN_MULTISAMPLE, texture->device->features))
        return REFUSE(MULTISAMPLE_FORMAT, TEXTURE(texture),
                      "has sample_count 4, which format %s does not allow%s", format_info->name,
                      wtex_without_feature(format_info, WTEX_CAN_MULTISAMPLE).text);
    return WTEX_OK;
}

static wtex_status check_transient(wtex_check check, const wtex_texture_info *texture,
                                   size_t view_format_count) {
    if (!(texture->usage & WTEX_USAGE_TRANSIENT_ATTACHMENT))
        return WTEX_OK;
    if (texture->usage != (WTEX_USAGE_TRANSIENT_ATTACHMENT | WTEX_USAGE_RENDER_ATTACHMENT))
        return REFUSE(TRANSIENT_USAGE, TEXTURE(texture),
                      "has usage %s, but TRANSIENT_ATTACHMENT goes with RENDER_ATTACHMENT and "
                      "nothing else",
                      wtex_usage_text(texture->usage).text);
    if (!is_one_2d_image(texture))
        return REFUSE(TRANSIENT_SHAPE, TEXTURE(texture), "is transient" NOT_ONE_2D_IMAGE(texture));
    if (view_format_count)
        return REFUSE(TRANSIENT_VIEW_FORMATS, TEXTURE(texture),
                      "is transient, so its view_format_count %zu must be 0", view_format_count);
    return WTEX_OK;
}

static wtex_status check_view_formats(wtex_check check, const wtex_texture_desc *desc,
                                      wtex_texture_info *texture) {
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    for (size_t i = 0; i < desc->view_format_count; i++) {
        wtex_format format = desc->view_formats[i];
        if (format == format_info->sibling)
            texture->sibling_views = true;
        else if (format != texture->format)
            return REFUSE(TEXTURE_VIEW_FORMAT, TEXTURE(texture),
                          "has format %s, but view_formats[%zu] is %s, which differs by more than "
                          "-srgb",
                          format_info->name, i, wtex_formats[format].name);
    }
    return WTEX_OK;
}

static wtex_status check_texture_desc(wtex_check check, const wtex_texture_desc *desc,
                                      wtex_texture_info *texture) {
    // A missing feature comes first, because JavaScript throws for it before validating.
    wtex_features features = texture->device->features;
    WTEX_TRY(wtex_check_format_feature(check, TEXTURE(texture), texture->format, features));
    for (size_t i = 0; i < desc->view_format_count; i++)
        WTEX_TRY(
            wtex_check_format_feature(check, TEXTURE(texture), desc->view_formats[i], features));
    if (texture->usage == 0 || texture->usage > ALL_USAGES)
        return REFUSE(USAGE_BITS, TEXTURE(texture),
                      "has usage %s, but needs one or more WTEX_USAGE_ flags and no other bits",
                      wtex_usage_text(texture->usage).text);
    WTEX_TRY(check_dimension(check, texture));
    WTEX_TRY(check_size(check, texture));
    WTEX_TRY(check_samples(check, texture));
    WTEX_TRY(wtex_check_format_usage(check, TEXTURE(texture), texture->format, texture->usage,
                                     features));
    WTEX_TRY(check_transient(check, texture, desc->view_format_count));
    return check_view_formats(check, desc, texture);
}

wtex_status wtex_validate_texture_create(const char *call, const wtex_device_info *device,
                                         const wtex_texture_desc *desc, wtex_texture_info *resolved,
                                         wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    WTEX_TRY(check_desc(check, desc));
    uint32_t mips = wtex_count_or(desc->mip_level_count, 1);
    *resolved = (wtex_texture_info){
        .label = desc->label,
        .device = device,
        .size = wtex_extent_size(desc->size),
        .format = desc->format,
        .usage = desc->usage,
        .dimension = desc->dimension ? desc->dimension : WTEX_DIMENSION_2D,
        .mip_level_count = mips,
        .sample_count = wtex_count_or(desc->sample_count, 1),
    };
    // A texture made with a full chain of mips keeps a full chain when it is resized; no chain has
    // more than 32. A single mip stays single, though for a 1x1 texture that too is a full chain.
    resolved->max_mip_level_count = mips > 1 && mips == full_mip_count(resolved) ? 32 : mips;
    wtex_status status = check_texture_desc(check, desc, resolved);
    resolved->invalid = status != WTEX_OK;
    return status;
}

wtex_status wtex_validate_resize(const char *call, const wtex_texture_info *texture, uint32_t width,
                                 uint32_t height, wtex_texture_info *resolved, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "texture", texture));
    if (texture->wrapped)
        return REFUSE(RESIZE_WRAPPED, TEXTURE(texture),
                      "wraps the application's image, so wtex cannot resize it");
    WTEX_TRY(check_valid(check, TEXTURE(texture), texture->invalid, texture->cause));
    WTEX_TRY(check_texture_alive(check, texture));
    wtex_texture_info resized = *texture;
    resized.size.width = width;
    resized.size.height = height;
    resized.mip_level_count = full_mip_count(&resized);
    if (resized.mip_level_count > resized.max_mip_level_count)
        resized.mip_level_count = resized.max_mip_level_count;
    WTEX_TRY(check_size(check, &resized));
    *resolved = resized;
    return WTEX_OK;
}
