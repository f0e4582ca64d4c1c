// VkImageViews: those that an image keeps, and those lent to the application.
#include "vk/gpu.h"

#include <string.h>

VkFormat wtex_surface_view_format(const wtex_gpu *gpu, const wtex_surface *surface,
                                  wtex_format format) {
    return format && format == surface->row->sibling ? gpu->link.adapter.formats[format]
                                                     : surface->format;
}

wtex_status wtex_create_view(wtex_gpu *gpu, VkImage image, const wtex_view_key *key,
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
    return WTEX_CREATE(gpu, vkCreateImageView, &info, view);
}

wtex_status wtex_surface_view(wtex_gpu *gpu, wtex_surface *surface, const wtex_view_key *key,
                              VkImageView *view) {
    for (size_t i = 0; i < surface->views.count; i++) {
        if (!memcmp(&surface->views.at[i].key, key, sizeof *key)) {
            *view = surface->views.at[i].handle;
            return WTEX_OK;
        }
    }
    if (!WTEX_RESERVE(&gpu->heap, surface->views, 1))
        return wtex_no_memory(gpu);
    WTEX_TRY(wtex_create_view(gpu, surface->handle, key, view));
    surface->views.at[surface->views.count++] = (wtex_surface_view_entry){*key, *view};
    return WTEX_OK;
}

static void free_lent_view(wtex_gpu *gpu, wtex_resource *resource) {
    gpu->vk.vkDestroyImageView(gpu->device, ((wtex_lent_view *)resource)->handle, NULL);
    wtex_free(&gpu->heap, resource);
}

wtex_status wtex_surface_lend_view(wtex_gpu *gpu, wtex_surface *surface, const wtex_view_key *key,
                                   const char *label, wtex_lent_view **out) {
    wtex_lent_view *view = wtex_allocate(&gpu->heap, sizeof *view);
    if (!view)
        return wtex_no_memory(gpu);
    wtex_status status = wtex_create_view(gpu, surface->handle, key, &view->handle);
    if (status != WTEX_OK) {
        wtex_free(&gpu->heap, view);
        return status;
    }
    wtex_gpu_name(gpu, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)view->handle, label);
    view->resource.exposed = true;
    wtex_resource_add(gpu, &view->resource, free_lent_view);
    *out = view;
    return WTEX_OK;
}
