// Importing devices, wrapping images, layouts and exposure.
#include "validation/check.h"

wtex_status wtex_validate_import(const char *call, const wtex_import_info *import,
                                 wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "import", import));
    if (import->missing)
        return check_pointer(check, import->missing, NULL);
    if (import->lock_queue != import->unlock_queue)
        return REFUSE(IMPORT_LOCKING, NO_SUBJECT,
                      "%s is NULL, but lock_queue and unlock_queue go together",
                      import->lock_queue ? "unlock_queue" : "lock_queue");
    if (!import->lock_queue && !import->single_threaded)
        return REFUSE(IMPORT_LOCKING, NO_SUBJECT,
                      "any wtex call may submit to the queue, so give lock_queue and unlock_queue, "
                      "or set single_threaded");
    return WTEX_OK;
}

wtex_status wtex_validate_imported(const char *call, const wtex_imported_info *device,
                                   wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "device", device));
    if (device->major < 1 || (device->major == 1 && device->minor < 1))
        return REFUSE(IMPORT_VERSION, NO_SUBJECT,
                      "the device has Vulkan %u.%u, but wtex needs Vulkan 1.1", device->major,
                      device->minor);
    if (!device->timeline_semaphore)
        return REFUSE(IMPORT_TIMELINE, NO_SUBJECT,
                      "timelineSemaphore is not enabled in the VkDevice; set it in "
                      "VkPhysicalDeviceVulkan12Features, or on Vulkan 1.1 enable "
                      "VK_KHR_timeline_semaphore and its feature");
    if (!device->graphics_and_compute)
        return REFUSE(IMPORT_QUEUE_FAMILY, NO_SUBJECT,
                      "queue_family %u is not a family with both graphics and compute",
                      device->queue_family);
    if (device->bad_transfer_queue)
        return REFUSE(IMPORT_QUEUE_FAMILY, NO_SUBJECT,
                      "transfer_queue_family %u is not a family that can copy",
                      device->transfer_queue_family);
    return WTEX_OK;
}

wtex_status wtex_validate_submit_2(const char *call, bool synchronization_2, wtex_error *error) {
    wtex_check check = {call, error};
    if (!synchronization_2)
        return REFUSE(IMPORT_SUBMIT_2, NO_SUBJECT,
                      "synchronization2 is not enabled in the VkDevice; enable it, or call "
                      "wtex_submit_vulkan");
    return WTEX_OK;
}

wtex_status wtex_validate_options(const char *call, const wtex_options_info *options,
                                  uint32_t *resolved, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "options", options));
    if (options->queue_family_count)
        WTEX_TRY(check_pointer(check, "vulkan.queue_families", options->queue_families));
    const char *kind = options->of_buffer ? "buffer" : "texture";
    if (options->unfit_usage || options->unfit_flags)
        return REFUSE(OPTIONS_BITS, THE(kind, options),
                      "asks for 0x%X in vulkan.%s, which wtex cannot give to such a %s",
                      options->unfit_usage ? options->unfit_usage : options->unfit_flags,
                      options->unfit_usage ? "usage" : "flags", kind);
    if (options->lacks_device_address)
        return REFUSE(OPTIONS_DEVICE_ADDRESS, THE(kind, options),
                      "asks for a device address; enable bufferDeviceAddress in a VkDevice, and "
                      "import that");
    uint32_t families = WTEX_MIN(options->adapter_families, 32U);
    *resolved = 0;
    for (uint32_t i = 0; i < options->queue_family_count; i++) {
        if (options->queue_families[i] >= families)
            return REFUSE(OPTIONS_QUEUE_FAMILY, THE(kind, options),
                          "is shared with queue family %u, but the adapter has %u families",
                          options->queue_families[i], families);
        *resolved |= 1U << options->queue_families[i];
    }
    return WTEX_OK;
}

// Giving up an image's contents means writing zeros to it.
static wtex_status check_discard(wtex_check check, const wtex_texture_info *texture,
                                 wtex_usage usage) {
    if (!(usage & (WTEX_USAGE_COPY_DST | WTEX_USAGE_RENDER_ATTACHMENT)))
        return REFUSE(WRAP_DISCARD, TEXTURE(texture),
                      "cannot discard its contents: zeroing them needs "
                      "VK_IMAGE_USAGE_TRANSFER_DST_BIT or an attachment usage");
    return WTEX_OK;
}

static wtex_status check_image(wtex_check check, const wtex_wrap_info *image,
                               const wtex_texture_info *texture) {
    if (!image->has_layout && !image->discard && !image->swapchain)
        return REFUSE(WRAP_LAYOUT, TEXTURE(texture),
                      "wraps an image whose layout is UNDEFINED; give its layout, or set discard "
                      "or swapchain");
    // An image need not be transient to be used as if it were.
    wtex_usage lacking =
        texture->usage & ~image->usage & ~(wtex_usage)WTEX_USAGE_TRANSIENT_ATTACHMENT;
    if (lacking)
        return REFUSE(WRAP_USAGE, TEXTURE(texture),
                      "has usage %s, but its image's VkImageUsageFlags do not cover that",
                      wtex_usage_text(lacking).text);
    if (!image->format_matches)
        return REFUSE(WRAP_FORMAT, TEXTURE(texture),
                      "has format %s, but its image's VkFormat %u does not match that",
                      wtex_formats[texture->format].name, image->real_format);
    if (texture->sibling_views && !image->mutable_format)
        return REFUSE(WRAP_FLAGS, TEXTURE(texture),
                      "has view_formats, but its image lacks VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT");
    if (texture->dimension == WTEX_DIMENSION_3D &&
        (texture->usage & WTEX_USAGE_RENDER_ATTACHMENT) && !image->array_2d_compatible)
        return REFUSE(WRAP_FLAGS, TEXTURE(texture),
                      "is a 3D attachment, but its image lacks "
                      "VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT");
    return image->discard ? check_discard(check, texture, image->usage) : WTEX_OK;
}

wtex_status wtex_validate_wrap(const char *call, const wtex_wrap_info *image,
                               wtex_texture_info *texture, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "image", image));
    if (!image->has_image)
        return check_pointer(check, "image.image", NULL);
    texture->wrapped = true;
    texture->swapchain = image->swapchain;
    texture->real_format = image->real_format;
    texture->no_transfer_dst = !(image->usage & WTEX_USAGE_COPY_DST);
    texture->swapped_channels = image->swapped_channels;
    texture->no_cube_views = !image->cube_compatible;
    wtex_status status = check_image(check, image, texture);
    texture->invalid = status != WTEX_OK;
    return status;
}

wtex_status wtex_validate_layout(const char *call, const char *name,
                                 const wtex_texture_info *texture, wtex_usage usage,
                                 const wtex_layout_info *layout, wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "texture", texture));
    WTEX_TRY(check_pointer(check, name, layout));
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    if (!layout->name)
        return REFUSE(LAYOUT_UNKNOWN, TEXTURE(texture),
                      "has VkImageLayout %u as %s, but wtex cannot leave an image in that layout",
                      layout->value, name);
    if (layout->planes && !(layout->planes & format_info->planes))
        return REFUSE(LAYOUT_USAGE, TEXTURE(texture), "has format %s, which does not allow %s %s",
                      format_info->name, name, layout->name);
    if (layout->needs && !(layout->needs & usage))
        return REFUSE(LAYOUT_USAGE, TEXTURE(texture), "has usage %s, but %s %s needs one of %s",
                      wtex_usage_text(usage).text, name, layout->name,
                      wtex_usage_text(layout->needs).text);
    return WTEX_OK;
}

wtex_status wtex_validate_set_layouts(const char *call, const wtex_encoder_info *encoder,
                                      const wtex_texture_info *texture, wtex_usage usage,
                                      const wtex_layout_info *before, const wtex_layout_info *after,
                                      wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_frame_encoder(check, encoder));
    WTEX_TRY(check_pointer(check, "texture", texture));
    WTEX_TRY(check_texture(check, "texture", texture, encoder->device, true, 0));
    if (before)
        WTEX_TRY(wtex_validate_layout(call, "before", texture, usage, before, error));
    else if (texture->no_transfer_dst)
        WTEX_TRY(check_discard(check, texture, usage));
    return wtex_validate_layout(call, "after", texture, usage, after, error);
}

wtex_status wtex_validate_expose_texture(const char *call, const wtex_texture_info *texture,
                                         wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "texture", texture));
    WTEX_TRY(check_valid(check, TEXTURE(texture), texture->invalid, texture->cause));
    return check_texture_alive(check, texture);
}

wtex_status wtex_validate_expose_view(const char *call, const wtex_view_info *view,
                                      wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "view", view));
    WTEX_TRY(check_valid(check, VIEW(view), view->invalid, view->cause));
    WTEX_TRY(check_texture_alive(check, view->texture));
    if (!(view->usage &
          (WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_STORAGE_BINDING | WTEX_USAGE_RENDER_ATTACHMENT)))
        return REFUSE(EXPOSE_VIEW_USAGE, VIEW(view),
                      "of %s has usage %s, but a VkImageView needs TEXTURE_BINDING, "
                      "STORAGE_BINDING or RENDER_ATTACHMENT",
                      wtex_subject(TEXTURE(view->texture)).text, wtex_usage_text(view->usage).text);
    return WTEX_OK;
}

wtex_status wtex_validate_expose_buffer(const char *call, const wtex_buffer_info *buffer,
                                        wtex_error *error) {
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "buffer", buffer));
    WTEX_TRY(check_valid(check, BUFFER(buffer), buffer->invalid, buffer->cause));
    return check_buffer_alive(check, buffer);
}
