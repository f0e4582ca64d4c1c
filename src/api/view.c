// Views. A view gets its VkImageView only when the application asks for it.
#include "api/objects.h"

#include <string.h>

static wtex_status create(wtex_call *call, wtex_texture *texture, const wtex_view_desc *desc,
                          wtex_view **view) {
    WTEX_NEED(call, view);
    wtex_view_info info;
    wtex_status status =
        wtex_validate_view_create(call->name, &texture->info, desc, &info, &call->error);
    if (status != WTEX_OK && status != WTEX_VALIDATION_ERROR)
        return status;
    call->label = info.label;
    wtex_view *made = wtex_object_new(call->device, sizeof *made, &info.label);
    if (!made)
        return wtex_no_memory(wtex_gpu_of(call));
    *made = (wtex_view){.texture = texture,
                        .generation = texture->generation,
                        .image = texture->info,
                        .info = info};
    made->info.texture = &made->image;
    texture->refs++;
    *view = made;
    return status == WTEX_OK ? wtex_gpu_alive(wtex_gpu_of(call)) : status;
}

wtex_status wtex_view_create(wtex_texture *texture, const wtex_view_desc *desc, wtex_view **view) {
    if (view)
        *view = NULL;
    WTEX_ENTRY(texture, texture->device, create(&call, texture, desc, view));
}

const wtex_view_info *wtex_view_info_of(const wtex_call *call, wtex_view *view) {
    if (view && view->texture->device == call->device)
        view->image.destroyed =
            view->texture->info.destroyed || view->generation != view->texture->generation;
    return view ? &view->info : NULL;
}

static void retire(wtex_view *view) {
    wtex_gpu *gpu = &view->texture->device->gpu;
    if (!gpu->closed)
        wtex_resource_retire(gpu, &view->lent->resource);
    view->lent = NULL;
    *(view->previous ? &view->previous->next : &view->texture->lent) = view->next;
    if (view->next)
        view->next->previous = view->previous;
}

void wtex_views_retire(wtex_texture *texture) {
    while (texture->lent)
        retire(texture->lent);
}

static void free_view(wtex_view *view) {
    wtex_device *device = view->texture->device;
    if (view->lent)
        retire(view);
    wtex_texture_unref(view->texture);
    wtex_object_free(device, view);
}

void wtex_view_release(wtex_view *view) {
    WTEX_QUIET_ENTRY(view, view->texture->device, free_view(view));
}

static VkComponentSwizzle component(const char *swizzle, size_t index) {
    static const char letters[] = "01rgba"; // in the order of VkComponentSwizzle
    if (swizzle[index] == letters[2 + index])
        return VK_COMPONENT_SWIZZLE_IDENTITY;
    return (VkComponentSwizzle)(VK_COMPONENT_SWIZZLE_ZERO +
                                (strchr(letters, swizzle[index]) - letters));
}

static wtex_view_key key_of(const wtex_gpu *gpu, const wtex_surface *surface,
                            const wtex_view_info *view) {
    static const VkImageViewType types[] = {
        [WTEX_VIEW_DIMENSION_1D] = VK_IMAGE_VIEW_TYPE_1D,
        [WTEX_VIEW_DIMENSION_2D] = VK_IMAGE_VIEW_TYPE_2D,
        [WTEX_VIEW_DIMENSION_2D_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        [WTEX_VIEW_DIMENSION_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE,
        [WTEX_VIEW_DIMENSION_CUBE_ARRAY] = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
        [WTEX_VIEW_DIMENSION_3D] = VK_IMAGE_VIEW_TYPE_3D};
    const char *swizzle = view->swizzle;
    return (wtex_view_key){.type = types[view->dimension],
                           .format = wtex_surface_view_format(gpu, surface, view->format),
                           .usage = wtex_vk_usage(view->usage, surface->row),
                           .swizzle = {component(swizzle, 0), component(swizzle, 1),
                                       component(swizzle, 2), component(swizzle, 3)},
                           .range = {view->planes, view->base_mip_level, view->mip_level_count,
                                     view->base_array_layer, view->array_layer_count}};
}

static wtex_status expose(wtex_call *call, wtex_texture *texture, const wtex_view_info *view,
                          wtex_view_key *key) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    call->label = texture->info.label;
    WTEX_TRY(wtex_validate_expose_view(call->name, view, &call->error));
    WTEX_TRY(wtex_gpu_alive(gpu));
    *key = key_of(gpu, texture->surface, view);
    return wtex_expose_surface(gpu, texture->surface);
}

static wtex_status lend(wtex_call *call, wtex_view *view, VkImageView *image_view) {
    WTEX_NEED(call, image_view);
    wtex_texture *texture = view->texture;
    wtex_view_key key;
    WTEX_TRY(expose(call, texture, wtex_view_info_of(call, view), &key));
    if (!view->lent) {
        WTEX_TRY(wtex_surface_lend_view(wtex_gpu_of(call), texture->surface, &key, view->info.label,
                                        &view->lent));
        view->next = texture->lent;
        if (view->next)
            view->next->previous = view;
        texture->lent = view;
    }
    *image_view = view->lent->handle;
    return WTEX_OK;
}

wtex_status wtex_view_vk_view(wtex_view *view, VkImageView *image_view) {
    if (image_view)
        *image_view = VK_NULL_HANDLE;
    WTEX_ENTRY(view, view->texture->device, lend(&call, view, image_view));
}

static wtex_status lend_default(wtex_call *call, wtex_texture *texture, VkImageView *image_view) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, image_view);
    wtex_view_info view;
    WTEX_TRY(wtex_validate_view_create(call->name, &texture->info, NULL, &view, &call->error));
    wtex_view_key key;
    WTEX_TRY(expose(call, texture, &view, &key));
    size_t known = texture->surface->views.count;
    WTEX_TRY(wtex_surface_view(gpu, texture->surface, &key, image_view));
    if (texture->surface->views.count != known)
        wtex_gpu_name(gpu, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)*image_view, texture->info.label);
    return WTEX_OK;
}

wtex_status wtex_texture_vk_view(wtex_texture *texture, VkImageView *image_view) {
    if (image_view)
        *image_view = VK_NULL_HANDLE;
    WTEX_ENTRY(texture, texture->device, lend_default(&call, texture, image_view));
}
