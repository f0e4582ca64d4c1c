// VkImages crossing between wtex and the application, and the layouts that they may be in.
#include "api/objects.h"

#define DEPTH_OR_STENCIL (WTEX_PLANE_DEPTH | WTEX_PLANE_STENCIL)
#define ATTACHMENT WTEX_USAGE_RENDER_ATTACHMENT

// What a layout needs besides usage and planes.
typedef enum condition {
    ALWAYS,
    SWAPCHAIN,
    DEPTH_ALONE,
    SYNCHRONIZATION_2
} condition;

static const struct {
    wtex_layout_info info;
    condition condition;
} layouts[] = {
#define LAYOUT(name, usage, planes, condition)                                                     \
    { {VK_IMAGE_LAYOUT_##name, #name, usage, planes}, condition }
    LAYOUT(GENERAL, 0, 0, ALWAYS),
    LAYOUT(COLOR_ATTACHMENT_OPTIMAL, ATTACHMENT, WTEX_PLANE_COLOR, ALWAYS),
    LAYOUT(DEPTH_STENCIL_ATTACHMENT_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_STENCIL_READ_ONLY_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL, ATTACHMENT, DEPTH_OR_STENCIL, ALWAYS),
    LAYOUT(DEPTH_ATTACHMENT_OPTIMAL, ATTACHMENT, WTEX_PLANE_DEPTH, DEPTH_ALONE),
    LAYOUT(DEPTH_READ_ONLY_OPTIMAL, ATTACHMENT, WTEX_PLANE_DEPTH, DEPTH_ALONE),
    LAYOUT(SHADER_READ_ONLY_OPTIMAL, WTEX_USAGE_TEXTURE_BINDING, 0, ALWAYS),
    LAYOUT(TRANSFER_SRC_OPTIMAL, WTEX_USAGE_COPY_SRC, 0, ALWAYS),
    LAYOUT(TRANSFER_DST_OPTIMAL, WTEX_USAGE_COPY_DST, 0, ALWAYS),
    LAYOUT(ATTACHMENT_OPTIMAL, ATTACHMENT, 0, SYNCHRONIZATION_2),
    LAYOUT(READ_ONLY_OPTIMAL, WTEX_USAGE_TEXTURE_BINDING, 0, SYNCHRONIZATION_2),
    LAYOUT(PRESENT_SRC_KHR, 0, WTEX_PLANE_COLOR, SWAPCHAIN),
#undef LAYOUT
};

wtex_layout_info wtex_describe_layout(const wtex_gpu *gpu, const wtex_texture_info *texture,
                                      VkImageLayout layout) {
    const wtex_format_info *row = texture ? wtex_format_lookup(texture->format) : NULL;
    const bool met[] = {[ALWAYS] = true,
                        [SWAPCHAIN] = texture && texture->swapchain,
                        [DEPTH_ALONE] = row && !(row->planes & WTEX_PLANE_STENCIL),
                        [SYNCHRONIZATION_2] = gpu->link.enabled.synchronization_2};
    for (size_t i = 0; i < WTEX_LENGTH(layouts); i++)
        if (layouts[i].info.value == layout && met[layouts[i].condition])
            return layouts[i].info;
    return (wtex_layout_info){.value = layout};
}

wtex_usage wtex_usage_from_vk(VkImageUsageFlags usage, wtex_format format) {
    wtex_usage bits = 0;
    for (wtex_usage bit = 1; bit <= ATTACHMENT; bit *= 2)
        if (usage & wtex_vk_usage(bit, &wtex_formats[format]))
            bits |= bit;
    return bits |
           (usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT ? WTEX_USAGE_TRANSIENT_ATTACHMENT : 0);
}

static bool may_stand_for(VkFormat real, wtex_format format) {
    wtex_format_choices choices = wtex_vk_format_choices(format);
    for (const VkFormat *choice = choices.at; *choice; choice++)
        if (*choice == real)
            return true;
    return false;
}

static wtex_status check_image(wtex_call *call, const wtex_vulkan_image *image,
                               wtex_texture_info *info) {
    const wtex_gpu *gpu = wtex_gpu_of(call);
    VkFormat real = image->format ? image->format : gpu->link.adapter.formats[info->format];
    wtex_wrap_info facts = {.has_image = image->image != VK_NULL_HANDLE,
                            .has_layout = image->layout != VK_IMAGE_LAYOUT_UNDEFINED,
                            .discard = image->discard,
                            .swapchain = image->swapchain,
                            .usage = wtex_usage_from_vk(image->usage, info->format),
                            .real_format = real,
                            .format_matches = may_stand_for(real, info->format),
                            .mutable_format = image->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
                            .cube_compatible = image->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                            .array_2d_compatible =
                                image->flags & VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT};
    WTEX_TRY(wtex_validate_wrap(call->name, &facts, info, &call->error));
    const VkImageLayout given[] = {image->discard ? VK_IMAGE_LAYOUT_UNDEFINED : image->layout,
                                   image->resting_layout};
    for (size_t i = 0; i < WTEX_LENGTH(given) && !image->swapchain; i++) {
        wtex_layout_info layout = wtex_describe_layout(gpu, info, given[i]);
        if (given[i])
            WTEX_TRY(wtex_validate_layout(call->name, i ? "resting_layout" : "layout", info,
                                          facts.usage, &layout, &call->error));
    }
    return WTEX_OK;
}

static wtex_status wrap(wtex_call *call, const wtex_texture_desc *desc,
                        const wtex_vulkan_image *image, wtex_texture **texture) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, texture);
    WTEX_NEED(call, image);
    wtex_texture_info info;
    wtex_status status =
        wtex_validate_texture_create(call->name, &call->device->info, desc, &info, &call->error);
    if (status == WTEX_OK)
        status = check_image(call, image, &info);
    WTEX_TRY(wtex_texture_new(call, &info, status, texture));

    VkImageLayout resting = image->resting_layout;
    wtex_surface_desc wanted =
        wtex_surface_desc_of(&info, resting || image->discard ? resting : image->layout);
    if (image->swapchain)
        wanted.resting = VK_IMAGE_LAYOUT_UNDEFINED;
    wtex_surface *surface;
    WTEX_TRY(wtex_surface_wrap(gpu, &wanted, image, &surface));
    status = wtex_expose_surface(gpu, surface);
    if (status != WTEX_OK) {
        wtex_resource_retire(gpu, &surface->resource);
        return status;
    }
    wtex_gpu_name(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)surface->handle, info.label);
    wtex_texture_adopt(*texture, surface);
    return WTEX_OK;
}

wtex_status wtex_texture_wrap(wtex_device *device, const wtex_texture_desc *desc,
                              const wtex_vulkan_image *image, wtex_texture **texture) {
    if (texture)
        *texture = NULL;
    WTEX_ENTRY(device, device, wrap(&call, desc, image, texture));
}

static wtex_status expose(wtex_call *call, wtex_texture *texture, VkImage *image) {
    WTEX_NEED(call, image);
    call->label = texture->info.label;
    WTEX_TRY(wtex_validate_expose_texture(call->name, &texture->info, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    WTEX_TRY(wtex_expose_surface(wtex_gpu_of(call), texture->surface));
    *image = texture->surface->handle;
    return WTEX_OK;
}

wtex_status wtex_texture_vk_image(wtex_texture *texture, VkImage *image) {
    if (image)
        *image = VK_NULL_HANDLE;
    WTEX_ENTRY(texture, texture->device, expose(&call, texture, image));
}
