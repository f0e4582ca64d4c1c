// VkImages crossing between wtex and the application.
#include "api/objects.h"

static wtex_status check_image(wtex_call *call, const wtex_vulkan_image *image,
                               wtex_texture_info *info) {
    const wtex_gpu *gpu = wtex_gpu_of(call);
    VkFormat real = image->format ? image->format : gpu->context.adapter.formats[info->format];
    wtex_wrap_info facts = {.has_image = image->image != VK_NULL_HANDLE,
                            .has_layout = image->layout != VK_IMAGE_LAYOUT_UNDEFINED,
                            .discard = image->discard,
                            .swapchain = image->swapchain,
                            .usage = wtex_usage_from_vk(image->usage, info->format),
                            .real_format = real,
                            .format_matches = wtex_may_stand_for(real, info->format),
                            .mutable_format = image->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
                            .cube_compatible = image->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                            .array_2d_compatible =
                                image->flags & VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT,
                            .swapped_channels = real == VK_FORMAT_A2R10G10B10_UNORM_PACK32};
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

static wtex_status wrap_unlocking(wtex_call *call, const wtex_texture_desc *desc,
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
    wtex_vk_image_desc wanted =
        wtex_vk_image_desc_of(&info, resting || image->discard ? resting : image->layout);
    if (image->swapchain)
        wanted.resting = VK_IMAGE_LAYOUT_UNDEFINED;
    wtex_vk_image *wrapped;
    WTEX_TRY(wtex_gpu_wrap_image_unlocking(gpu, &wanted, image, info.label, &wrapped));
    wtex_texture_adopt(*texture, wrapped);
    return WTEX_OK;
}

wtex_status wtex_texture_wrap(wtex_device *device, const wtex_texture_desc *desc,
                              const wtex_vulkan_image *image, wtex_texture **texture) {
    if (texture)
        *texture = NULL;
    WTEX_ENTRY(device, device,
               wtex_texture_conclude(&call, wrap_unlocking(&call, desc, image, texture), texture));
}

static wtex_status expose_unlocking(wtex_call *call, wtex_texture *texture, VkImage *image) {
    WTEX_NEED(call, image);
    call->label = texture->info.label;
    WTEX_TRY(wtex_validate_expose_texture(call->name, &texture->info, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    WTEX_TRY(wtex_queue_expose_image_unlocking(&wtex_gpu_of(call)->queue, texture->image, false));
    *image = texture->image->handle;
    return WTEX_OK;
}

wtex_status wtex_texture_vk_image(wtex_texture *texture, VkImage *image) {
    if (image)
        *image = VK_NULL_HANDLE;
    WTEX_ENTRY(texture, texture->device, expose_unlocking(&call, texture, image));
}
