// VkImageViews: those that an image keeps, and those lent to the application.
#include "vk/resource/image.h"

#include <string.h>

VkFormat wtex_vk_image_view_format(const wtex_context *context, const wtex_vk_image *image,
                                   wtex_format format) {
    return format && format == image->format_info->sibling ? context->adapter.formats[format]
                                                           : image->vk_format;
}

wtex_status wtex_create_view(wtex_context *context, VkImage image, const wtex_view_key *key,
                             VkImageView *view) {
    VkImageViewUsageCreateInfo usage = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                        .usage = key->usage};
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .pNext = &usage,
                                  .image = image,
                                  .viewType = key->type,
                                  .format = key->format,
                                  .components = key->swizzle,
                                  .subresourceRange = key->range};
    return WTEX_CREATE(context, vkCreateImageView, &info, view);
}

wtex_status wtex_vk_image_view(wtex_context *context, wtex_vk_image *image,
                               const wtex_view_key *key, VkImageView *view) {
    for (size_t i = 0; i < image->views.count; i++) {
        if (!memcmp(&image->views.at[i].key, key, sizeof *key)) {
            *view = image->views.at[i].handle;
            return WTEX_OK;
        }
    }
    if (!WTEX_RESERVE(&context->allocator, image->views, 1))
        return wtex_no_memory();
    WTEX_TRY(wtex_create_view(context, image->handle, key, view));
    image->views.at[image->views.count++] = (wtex_cached_view){*key, *view};
    return WTEX_OK;
}

static void free_lent_view(wtex_context *context, wtex_resource *resource) {
    context->vk.vkDestroyImageView(context->device, ((wtex_lent_view *)resource)->handle, NULL);
    wtex_free(&context->allocator, resource);
}

wtex_status wtex_lent_view_create(wtex_context *context, VkImage image, const wtex_view_key *key,
                                  const char *label, wtex_lent_view **out) {
    wtex_lent_view *view = wtex_allocate(&context->allocator, sizeof *view);
    if (!view)
        return wtex_no_memory();
    wtex_status status = wtex_create_view(context, image, key, &view->handle);
    if (status != WTEX_OK) {
        wtex_free(&context->allocator, view);
        return status;
    }
    wtex_vk_name(context, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)view->handle, label);
    view->resource.exposed = true;
    view->resource.free = free_lent_view;
    *out = view;
    return WTEX_OK;
}
