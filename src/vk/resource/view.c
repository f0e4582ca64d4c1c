// VkImageViews: those that an image keeps, and those lent to the application.
#include "vk/resource/image.h"

#include <string.h>

VkFormat wtex_vk_image_view_format(const wtex_context *context, const wtex_vk_image *image,
                                   wtex_format format) {
    return format && format == image->format_info->sibling ? context->adapter.formats[format]
                                                           : image->vk_format;
}

VkImageUsageFlags wtex_vk_image_extra_view_usage(const wtex_context *context,
                                                 const wtex_vk_image *image, VkFormat format) {
    VkImageUsageFlags usage = image->desc.extras.usage;
    if (!usage)
        return 0;
    VkFormatFeatureFlags features =
        wtex_format_features(&context->instance_vk, context->adapter.handle, format);
    if (!(features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
        usage &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_STORAGE_BIT;
    if (!(features & (VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
                      VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)))
        usage &= ~(VkImageUsageFlags)(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                      VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
    return usage;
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

wtex_cached_view *wtex_vk_image_view(const wtex_context *context, wtex_vk_image *image,
                                     const wtex_view_key *key) {
    if (!image->views)
        image->views = wtex_allocate(&context->allocator, image->desc.size.depth * sizeof(void *));
    if (!image->views)
        return NULL;
    image->resource.has_views = true;
    wtex_cached_view **at = &image->views[key->range.baseArrayLayer];
    while (*at && memcmp(&(*at)->key, key, sizeof *key) != 0)
        at = &(*at)->next;
    if (!*at) {
        *at = wtex_allocate(&context->allocator, sizeof **at);
        if (*at)
            (*at)->key = *key;
    }
    return *at;
}

static void free_lent_view(wtex_context *context, wtex_resource *resource) {
    context->vk.vkDestroyImageView(context->device, ((wtex_lent_view *)resource)->handle, NULL);
    wtex_free(&context->allocator, resource);
}

wtex_status wtex_lent_view_create(wtex_context *context, VkImage image, const wtex_view_key *key,
                                  wtex_lent_view **out) {
    wtex_lent_view *view = wtex_allocate(&context->allocator, sizeof *view);
    if (!view)
        return wtex_no_memory();
    wtex_status status = wtex_create_view(context, image, key, &view->handle);
    if (status != WTEX_OK) {
        wtex_free(&context->allocator, view);
        return status;
    }
    view->resource.exposed = view->resource.has_views = true;
    view->resource.free = free_lent_view;
    *out = view;
    return WTEX_OK;
}
