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
        return wtex_no_memory();
    *made = (wtex_view){.refs = 1,
                        .texture = texture,
                        .generation = texture->generation,
                        .texture_then = texture->info,
                        .info = info};
    made->info.texture = &made->texture_then;
    texture->refs++;
    *view = made;
    return status == WTEX_OK ? wtex_gpu_alive(wtex_gpu_of(call))
                             : wtex_keep_cause(call, status, &made->info.cause);
}

wtex_status wtex_view_create(wtex_texture *texture, const wtex_view_desc *desc, wtex_view **view) {
    if (view)
        *view = NULL;
    WTEX_ENTRY(texture, texture->device, create(&call, texture, desc, view));
}

const wtex_view_info *wtex_view_info_of(const wtex_call *call, wtex_view *view) {
    if (view && view->texture->device == call->device) {
        view->texture_then.destroyed =
            view->texture->info.destroyed || view->generation != view->texture->generation;
        if (view->texture_then.label != view->texture->info.label)
            view->texture_then.label = view->texture->info.label;
    }
    return view ? &view->info : NULL;
}

static void unref(wtex_view *view) {
    wtex_device *device = view->texture->device;
    if (--view->refs)
        return;
    if (view->lent)
        wtex_view_retire(view);
    wtex_texture_unref(view->texture);
    wtex_free(wtex_allocator_of(device), view->label_room);
    wtex_free_cause(device, view->info.cause);
    wtex_object_free(device, view);
}

void wtex_view_retain(wtex_view *view) {
    WTEX_QUIET_ENTRY(view, view->texture->device, view->refs++);
}

void wtex_view_release(wtex_view *view) {
    WTEX_QUIET_ENTRY(view, view->texture->device, unref(view));
}

static VkComponentSwizzle component(const char *swizzle, size_t index) {
    static const char letters[] = "01rgba"; // in the order of VkComponentSwizzle
    if (swizzle[index] == letters[2 + index])
        return VK_COMPONENT_SWIZZLE_IDENTITY;
    return (VkComponentSwizzle)(VK_COMPONENT_SWIZZLE_ZERO +
                                (strchr(letters, swizzle[index]) - letters));
}

static wtex_view_key key_of(const wtex_gpu *gpu, const wtex_vk_image *image,
                            const wtex_view_info *view) {
    static const VkImageViewType types[] = {
        [WTEX_VIEW_DIMENSION_1D] = VK_IMAGE_VIEW_TYPE_1D,
        [WTEX_VIEW_DIMENSION_2D] = VK_IMAGE_VIEW_TYPE_2D,
        [WTEX_VIEW_DIMENSION_2D_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        [WTEX_VIEW_DIMENSION_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE,
        [WTEX_VIEW_DIMENSION_CUBE_ARRAY] = VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
        [WTEX_VIEW_DIMENSION_3D] = VK_IMAGE_VIEW_TYPE_3D};
    const char *swizzle = view->swizzle;
    VkFormat format = wtex_vk_image_view_format(&gpu->context, image, view->format);
    VkImageUsageFlags usage = wtex_vk_usage(view->usage, image->format_info);
    if (view->usage == image->desc.usage)
        usage |= wtex_vk_image_extra_view_usage(&gpu->context, image, format);
    return (wtex_view_key){.type = types[view->dimension],
                           .format = format,
                           .usage = usage,
                           .swizzle = {component(swizzle, 0), component(swizzle, 1),
                                       component(swizzle, 2), component(swizzle, 3)},
                           .range = {view->planes, view->base_mip_level, view->mip_level_count,
                                     view->base_array_layer, view->array_layer_count}};
}

// Exposes the texture, and fills `*slot` with the view if it is empty. `*made` says whether it did.
static wtex_status lend_unlocking(wtex_call *call, wtex_texture *texture,
                                  const wtex_view_info *view, const char *label,
                                  wtex_lent_view **slot, bool *made) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    call->label = texture->info.label;
    WTEX_TRY(wtex_validate_expose_view(call->name, view, &call->error));
    WTEX_TRY(wtex_gpu_alive(gpu));
    if (*slot)
        return WTEX_OK;
    WTEX_TRY(wtex_queue_expose_image_unlocking(&gpu->queue, texture->image, false));
    const uint64_t generation = texture->generation;
    wtex_view_key key = key_of(gpu, texture->image, view);
    wtex_lent_view *lent;
    WTEX_TRY(wtex_gpu_lend_view_unlocking(gpu, texture->image, &key, label, &lent));
    *made = !*slot && texture->image && texture->generation == generation;
    if (!*made) { // another thread was quicker, or has destroyed or resized the texture
        wtex_gpu_retire(gpu, &lent->resource);
        return WTEX_AGAIN;
    }
    *slot = lent;
    return WTEX_OK;
}

static wtex_status lend_view_unlocking(wtex_call *call, wtex_view *view, VkImageView *image_view) {
    WTEX_NEED(call, image_view);
    wtex_texture *texture = view->texture;
    bool made = false;
    WTEX_TRY(lend_unlocking(call, texture, wtex_view_info_of(call, view), view->info.label,
                            &view->lent, &made));
    if (made) {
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
    WTEX_ENTRY(view, view->texture->device, lend_view_unlocking(&call, view, image_view));
}

static wtex_status lend_default_unlocking(wtex_call *call, wtex_texture *texture,
                                          VkImageView *image_view) {
    WTEX_NEED(call, image_view);
    wtex_view_info view;
    WTEX_TRY(wtex_validate_view_create(call->name, &texture->info, NULL, &view, &call->error));
    bool made;
    WTEX_TRY(
        lend_unlocking(call, texture, &view, texture->info.label, &texture->default_view, &made));
    *image_view = texture->default_view->handle;
    return WTEX_OK;
}

wtex_status wtex_texture_vk_view(wtex_texture *texture, VkImageView *image_view) {
    if (image_view)
        *image_view = VK_NULL_HANDLE;
    WTEX_ENTRY(texture, texture->device, lend_default_unlocking(&call, texture, image_view));
}
