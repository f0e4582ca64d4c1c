// Creating views.
#include "validation/check.h"

#include <string.h>

// The descriptor's enums and swizzle, which must be sound before any rule can read them.
static wtex_status check_desc(wtex_check check, const wtex_view_desc *desc) {
    WTEX_TRY(check_enum(check, "format", desc->format, WTEX_FORMAT_LAST));
    WTEX_TRY(check_enum(check, "dimension", desc->dimension, WTEX_VIEW_DIMENSION_3D));
    WTEX_TRY(check_enum(check, "aspect", desc->aspect, WTEX_ASPECT_DEPTH_ONLY));
    if (desc->swizzle && (strspn(desc->swizzle, "rgba01") != 4 || desc->swizzle[4]))
        return REFUSE(SWIZZLE_SYNTAX, VIEW(desc),
                      "has a swizzle that is not four of the characters rgba01: %s",
                      wtex_subject("empty string", desc->swizzle).text);
    return WTEX_OK;
}

// The format of one plane of a combined depth and stencil format; else the format itself.
static wtex_format format_of_planes(wtex_format format, uint32_t planes) {
    if (planes == 0 || planes == wtex_formats[format].planes)
        return format;
    if (planes == WTEX_PLANE_STENCIL)
        return WTEX_FORMAT_STENCIL8;
    return format == WTEX_FORMAT_DEPTH24_PLUS_STENCIL8 ? WTEX_FORMAT_DEPTH24_PLUS
                                                       : WTEX_FORMAT_DEPTH32_FLOAT;
}

static uint32_t layer_count(const wtex_texture_info *texture) {
    return texture->dimension == WTEX_DIMENSION_2D ? texture->size.depth : 1;
}

static wtex_view_dimension default_dimension(const wtex_texture_info *texture) {
    if (texture->dimension == WTEX_DIMENSION_1D)
        return WTEX_VIEW_DIMENSION_1D;
    if (texture->dimension == WTEX_DIMENSION_3D)
        return WTEX_VIEW_DIMENSION_3D;
    return texture->size.depth == 1 ? WTEX_VIEW_DIMENSION_2D : WTEX_VIEW_DIMENSION_2D_ARRAY;
}

// What each dimension of view asks of its texture. An array has any multiple of `layers`.
typedef struct view_shape {
    wtex_dimension dimension;
    uint32_t layers;
    bool array;
} view_shape;

static const view_shape shapes[] = {
    [WTEX_VIEW_DIMENSION_1D] = {WTEX_DIMENSION_1D, 1, false},
    [WTEX_VIEW_DIMENSION_2D] = {WTEX_DIMENSION_2D, 1, false},
    [WTEX_VIEW_DIMENSION_2D_ARRAY] = {WTEX_DIMENSION_2D, 1, true},
    [WTEX_VIEW_DIMENSION_CUBE] = {WTEX_DIMENSION_2D, 6, false},
    [WTEX_VIEW_DIMENSION_CUBE_ARRAY] = {WTEX_DIMENSION_2D, 6, true},
    [WTEX_VIEW_DIMENSION_3D] = {WTEX_DIMENSION_3D, 1, false},
};

static uint32_t rest(uint32_t total, uint32_t base) {
    return total > base ? total - base : 0;
}

// The view that the descriptor asks for, with every default filled in. It may break rules.
static wtex_view_info resolve(const wtex_texture_info *texture, const wtex_view_desc *desc) {
    uint32_t planes = wtex_format_planes(&wtex_formats[texture->format], desc->aspect);
    wtex_view_dimension dimension = desc->dimension ? desc->dimension : default_dimension(texture);
    uint32_t mips = rest(texture->mip_level_count, desc->base_mip_level);
    uint32_t layers = shapes[dimension].array ? rest(layer_count(texture), desc->base_array_layer)
                                              : shapes[dimension].layers;
    wtex_view_info view = {
        .label = desc->label,
        .texture = texture,
        .format = desc->format ? desc->format : format_of_planes(texture->format, planes),
        .dimension = dimension,
        .usage = desc->usage ? desc->usage : texture->usage,
        .planes = planes,
        .base_mip_level = desc->base_mip_level,
        .mip_level_count = given_or(desc->mip_level_count, mips),
        .base_array_layer = desc->base_array_layer,
        .array_layer_count = given_or(desc->array_layer_count, layers),
    };
    memcpy(view.swizzle, desc->swizzle ? desc->swizzle : "rgba", sizeof view.swizzle);
    return view;
}

// The texture's name, for a message whose subject is one of its views.
#define OF(texture) wtex_subject(TEXTURE(texture)).text

static wtex_status check_format(wtex_check check, const wtex_view_info *view) {
    const wtex_texture_info *texture = view->texture;
    wtex_format own = format_of_planes(texture->format, view->planes);
    if (view->format != own &&
        !(texture->sibling_views && view->format == wtex_formats[own].sibling))
        return REFUSE(VIEW_FORMAT, VIEW(view),
                      "has format %s, but that aspect of %s has format %s, and its view_formats do "
                      "not list the other",
                      wtex_formats[view->format].name, OF(texture), wtex_formats[own].name);
    if (strcmp(view->swizzle, "rgba") != 0 &&
        !(texture->device->features & WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE))
        return REFUSE(SWIZZLE_FEATURE, VIEW(view),
                      "cannot have swizzle \"%s\" without the feature texture-component-swizzle",
                      view->swizzle);
    return WTEX_OK;
}

static wtex_status check_view_usage(wtex_check check, const wtex_view_info *view) {
    const wtex_texture_info *texture = view->texture;
    if (view->usage & ~texture->usage)
        return REFUSE(VIEW_USAGE, VIEW(view), "has usage %s, which %s lacks",
                      wtex_usage_text(view->usage & ~texture->usage).text, OF(texture));
    if ((texture->usage & WTEX_USAGE_TRANSIENT_ATTACHMENT) && view->usage != texture->usage)
        return REFUSE(VIEW_TRANSIENT, VIEW(view), "has usage %s, but %s is transient and needs %s",
                      wtex_usage_text(view->usage).text, OF(texture),
                      wtex_usage_text(texture->usage).text);
    return wtex_check_format_usage(check, VIEW(view), view->format, view->usage,
                                   texture->device->features);
}

static wtex_status check_ranges(wtex_check check, const wtex_view_info *view) {
    const wtex_texture_info *texture = view->texture;
    if (view->mip_level_count == 0 ||
        view->mip_level_count > rest(texture->mip_level_count, view->base_mip_level))
        return REFUSE(VIEW_MIP_RANGE, VIEW(view),
                      "has base_mip_level %u and mip_level_count %u, but needs one or more of the "
                      "%u mips of %s",
                      view->base_mip_level, view->mip_level_count, texture->mip_level_count,
                      OF(texture));
    if (view->array_layer_count == 0 ||
        view->array_layer_count > rest(layer_count(texture), view->base_array_layer))
        return REFUSE(VIEW_LAYER_RANGE, VIEW(view),
                      "has base_array_layer %u and array_layer_count %u, but needs one or more of "
                      "the %u layers of %s",
                      view->base_array_layer, view->array_layer_count, layer_count(texture),
                      OF(texture));
    return WTEX_OK;
}

static wtex_status check_cube(wtex_check check, const wtex_view_info *view) {
    const wtex_texture_info *texture = view->texture;
    if (texture->size.width != texture->size.height)
        return REFUSE(VIEW_CUBE_SQUARE, VIEW(view), "needs square faces, but %s is %ux%u",
                      OF(texture), texture->size.width, texture->size.height);
    if (texture->no_cube_views)
        return REFUSE(WRAP_FLAGS, VIEW(view),
                      "is of cubes, but the image of %s lacks VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT",
                      OF(texture));
    if (view->dimension == WTEX_VIEW_DIMENSION_CUBE_ARRAY && texture->device->no_cube_arrays)
        return REFUSE(IMPORT_CUBE_ARRAY, VIEW(view),
                      "is a cube-array, but imageCubeArray is not enabled in the VkDevice");
    return WTEX_OK;
}

static wtex_status check_shape(wtex_check check, const wtex_view_info *view) {
    const wtex_texture_info *texture = view->texture;
    const view_shape *shape = &shapes[view->dimension];
    if (shape->dimension != texture->dimension)
        return REFUSE(VIEW_DIMENSION, VIEW(view), "has dimension %s, but %s is %uD",
                      wtex_view_dimension_name(view->dimension), OF(texture),
                      (uint32_t)texture->dimension);
    if (texture->sample_count > 1 && view->dimension != WTEX_VIEW_DIMENSION_2D)
        return REFUSE(VIEW_MULTISAMPLED, VIEW(view),
                      "has dimension %s, but %s is multisampled and needs 2d",
                      wtex_view_dimension_name(view->dimension), OF(texture));
    WTEX_TRY(check_ranges(check, view));
    uint32_t layers = view->array_layer_count;
    if (shape->array ? layers % shape->layers != 0 : layers != shape->layers)
        return REFUSE(VIEW_LAYER_COUNT, VIEW(view),
                      "has array_layer_count %u, but dimension %s needs %s%u", layers,
                      wtex_view_dimension_name(view->dimension),
                      shape->array ? "a multiple of " : "", shape->layers);
    return shape->layers == 6 ? check_cube(check, view) : WTEX_OK;
}

static wtex_status check_view(wtex_check check, const wtex_view_desc *desc,
                              const wtex_view_info *view) {
    const wtex_texture_info *texture = view->texture;
    // A missing feature comes first, because JavaScript throws for it before validating.
    if (desc->format)
        WTEX_TRY(
            wtex_check_format_feature(check, VIEW(view), desc->format, texture->device->features));
    WTEX_TRY(check_valid(check, TEXTURE(texture), texture->invalid, texture->cause));
    uint32_t planes;
    WTEX_TRY(check_aspect(check, "texture", texture, desc->aspect, &planes));
    WTEX_TRY(check_format(check, view));
    WTEX_TRY(check_view_usage(check, view));
    return check_shape(check, view);
}

wtex_status wtex_validate_view_create(const char *call, const wtex_texture_info *texture,
                                      const wtex_view_desc *desc, wtex_view_info *resolved,
                                      wtex_error *error) {
    static const wtex_view_desc defaults = {0};
    wtex_check check = {call, error};
    if (!desc)
        desc = &defaults;
    WTEX_TRY(check_pointer(check, "texture", texture));
    WTEX_TRY(check_desc(check, desc));
    *resolved = resolve(texture, desc);
    wtex_status status = check_view(check, desc, resolved);
    resolved->invalid = status != WTEX_OK;
    return status;
}
