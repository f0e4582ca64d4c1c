// Clearing, discarding and resolving, by the rules of a render pass.
#include "validation/check.h"

#include <string.h>

// The pointers and the enum of the attachment whose parameter is called `name`.
static wtex_status check_arguments(wtex_check check, const char *name,
                                   const wtex_attachment_info *attachment) {
    WTEX_TRY(check_pointer(check, name, attachment));
    if (!attachment->view && !attachment->texture)
        return REFUSE(NULL_ARGUMENT, NO_SUBJECT, "%s.texture and %s.view are both NULL", name,
                      name);
    return check_enum(check, "aspect", attachment->aspect, WTEX_ASPECT_DEPTH_ONLY);
}

// What a render pass asks of a view. The specification calls it a "renderable texture view".
static wtex_status check_renderable(wtex_check check, const char *kind,
                                    const wtex_view_info *view) {
    const wtex_format_info *format_info = &wtex_formats[view->texture->format];
    WTEX_TRY(check_usage(check, THE(kind, view), view->usage, WTEX_USAGE_RENDER_ATTACHMENT));
    // The view's dimension needs no check of its own: a 1D texture cannot have that usage, and a
    // cube fails below for its 6 layers.
    if (view->mip_level_count != 1 || view->array_layer_count != 1)
        return REFUSE(ATTACHMENT_SHAPE, THE(kind, view),
                      "has %u mips and %u layers, but needs a view with one of each",
                      view->mip_level_count, view->array_layer_count);
    if (view->planes != format_info->planes)
        return REFUSE(ATTACHMENT_ASPECTS, THE(kind, view),
                      "is a view of one aspect of %s, but needs both; choose with the "
                      "attachment's own aspect",
                      format_info->name);
    if (strcmp(view->swizzle, "rgba") != 0)
        return REFUSE(ATTACHMENT_SWIZZLE, THE(kind, view), "has swizzle \"%s\", but needs \"rgba\"",
                      view->swizzle);
    return WTEX_OK;
}

// An attachment names a view, or a texture, which means its default view. Gives that view, and the
// mip, layer or slice, and planes that the command will touch.
static wtex_status check_attachment(wtex_check check, const char *kind,
                                    const wtex_encoder_info *encoder,
                                    const wtex_attachment_info *attachment, wtex_view_info *view,
                                    wtex_target_info *target) {
    if (attachment->view) {
        *view = *attachment->view;
        WTEX_TRY(check_valid(check, THE(kind, view), view->invalid, view->cause));
    } else {
        WTEX_TRY(
            wtex_validate_view_create(check.call, attachment->texture, NULL, view, check.error));
    }
    const wtex_texture_info *texture = view->texture;
    if (!view->label)
        view->label = texture->label;
    WTEX_TRY(check_texture(check, kind, texture, encoder->device, encoder->in_frame, 0));
    WTEX_TRY(check_renderable(check, kind, view));
    wtex_size mip = wtex_mip_size(texture->size, texture->dimension, view->base_mip_level);
    uint32_t slices = texture->dimension == WTEX_DIMENSION_3D ? mip.depth : 1;
    if (attachment->depth_slice >= slices)
        return REFUSE(ATTACHMENT_DEPTH_SLICE, THE(kind, view),
                      "is %uD with slices 0 to %u, but depth_slice is %u",
                      (uint32_t)texture->dimension, slices - 1, attachment->depth_slice);
    *target = (wtex_target_info){.texture = texture,
                                 .format = view->format,
                                 .mip_level = view->base_mip_level,
                                 .z = view->base_array_layer + attachment->depth_slice,
                                 .size = {mip.width, mip.height, 1}};
    return check_aspect(check, kind, texture, attachment->aspect, &target->planes);
}

// A clear colour comes as doubles, and each must fit the type that a shader would write to the
// format: f32, u32 or i32. The bounds are the nearest doubles that do not fit, given that
// conversion truncates to an integer and rounds to a float.
static wtex_status check_clear_color(wtex_check check, const wtex_view_info *view,
                                     const double color[4]) {
    const wtex_format_info *format_info = &wtex_formats[view->format];
    struct wgsl_type {
        const char *name;
        double below, above;
    } type = {"f32", -0x1.ffffffp127, 0x1.ffffffp127};
    if (format_info->numeric == WTEX_NUMERIC_UINT)
        type = (struct wgsl_type){"u32", -1, 0x1p32};
    if (format_info->numeric == WTEX_NUMERIC_SINT)
        type = (struct wgsl_type){"i32", -0x1p31 - 1, 0x1p31};
    for (int i = 0; i < 4; i++)
        if (!(color[i] > type.below && color[i] < type.above))
            return REFUSE(CLEAR_COLOR, THE("attachment", view),
                          "has format %s, but color[%d] is %.12g, which does not fit %s",
                          format_info->name, i, color[i], type.name);
    return WTEX_OK;
}

wtex_status wtex_validate_attachment(const char *call, const wtex_encoder_info *encoder,
                                     const wtex_attachment_info *attachment,
                                     const wtex_clear_value *value, wtex_target_info *resolved,
                                     wtex_error *error) {
    wtex_check check = {call, error};
    wtex_view_info view;
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_arguments(check, "attachment", attachment));
    WTEX_TRY(check_attachment(check, "attachment", encoder, attachment, &view, resolved));
    if (!value)
        return WTEX_OK;
    if (resolved->planes == WTEX_PLANE_COLOR)
        return check_clear_color(check, &view, value->color);
    if ((resolved->planes & WTEX_PLANE_DEPTH) && !(value->depth >= 0 && value->depth <= 1))
        return REFUSE(CLEAR_DEPTH, THE("attachment", &view),
                      "is cleared to depth %.9g, but it must be from 0 to 1", (double)value->depth);
    return WTEX_OK;
}

#define TARGET(view) wtex_subject(THE("target", view)).text

static wtex_status check_resolve_formats(wtex_check check, const wtex_view_info *from,
                                         const wtex_view_info *to) {
    const wtex_format_info *format_info = &wtex_formats[from->format];
    if (from->format != to->format || from->texture->format != to->texture->format)
        return REFUSE(RESOLVE_FORMATS, THE("source", from),
                      "is %s viewed as %s, but %s is %s viewed as %s",
                      wtex_formats[from->texture->format].name, format_info->name, TARGET(to),
                      wtex_formats[to->texture->format].name, wtex_formats[to->format].name);
    if (from->texture->real_format != to->texture->real_format)
        return REFUSE(RESOLVE_FORMATS, THE("source", from), "has VkFormat %u, but %s has %u",
                      from->texture->real_format, TARGET(to), to->texture->real_format);
    if (!wtex_format_can(format_info, WTEX_CAN_RESOLVE, from->texture->device->features))
        return REFUSE(RESOLVE_FORMAT, THE("source", from),
                      "has format %s, which cannot be resolved", format_info->name);
    return WTEX_OK;
}

wtex_status wtex_validate_resolve(const char *call, const wtex_encoder_info *encoder,
                                  const wtex_attachment_info *source,
                                  const wtex_attachment_info *target, wtex_target_info resolved[2],
                                  wtex_error *error) {
    wtex_check check = {call, error};
    wtex_view_info from, to;
    WTEX_TRY(check_encoder(check, encoder));
    WTEX_TRY(check_arguments(check, "source", source));
    WTEX_TRY(check_arguments(check, "target", target));
    WTEX_TRY(check_attachment(check, "source", encoder, source, &from, &resolved[0]));
    WTEX_TRY(check_attachment(check, "target", encoder, target, &to, &resolved[1]));
    if (from.texture->sample_count == 1 || to.texture->sample_count != 1)
        return REFUSE(RESOLVE_SAMPLE_COUNTS, THE("source", &from),
                      "has sample_count %u and %s has %u, but they must be 4 and 1",
                      from.texture->sample_count, TARGET(&to), to.texture->sample_count);
    bool is_3d = to.dimension == WTEX_VIEW_DIMENSION_3D;
    if (is_3d || (to.usage & WTEX_USAGE_TRANSIENT_ATTACHMENT))
        return REFUSE(RESOLVE_TARGET, THE("target", &to), "is %s, so it cannot be resolved into",
                      is_3d ? "3D" : "transient");
    wtex_size a = resolved[0].size, b = resolved[1].size;
    if (a.width != b.width || a.height != b.height)
        return REFUSE(RESOLVE_SIZES, THE("source", &from), "is %ux%u, but %s is %ux%u", a.width,
                      a.height, TARGET(&to), b.width, b.height);
    return check_resolve_formats(check, &from, &to);
}
