// Creating, resizing and destroying textures.
#include "api/objects.h"

static void show(wtex_texture_face *face, const wtex_texture_info *info) {
    if (info->sibling_views)
        face->sibling = (wtex_format)wtex_formats[info->format].sibling;
    face->label = info->label;
    face->created = (wtex_texture_desc){
        .size = wtex_extent_of(info->size.width, info->size.height, info->size.depth),
        .format = info->format,
        .usage = info->usage,
        .dimension = info->dimension,
        .mip_level_count = wtex_count(info->mip_level_count),
        .sample_count = wtex_count(info->sample_count),
        .view_format_count = info->sibling_views,
        .view_formats = info->sibling_views ? &face->sibling : NULL};
}

wtex_status wtex_texture_new(wtex_call *call, const wtex_texture_info *info, wtex_status status,
                             wtex_texture **out) {
    if (status != WTEX_OK && status != WTEX_VALIDATION_ERROR)
        return status;
    const char *label = call->label = info->label;
    wtex_texture *texture = wtex_object_new(call->device, sizeof *texture, &label);
    if (!texture)
        return wtex_no_memory();
    texture->device = call->device;
    texture->refs = 1;
    texture->info = *info;
    texture->info.label = label;
    texture->info.invalid = true;
    show(&texture->face, &texture->info);
    *out = texture;
    return status == WTEX_OK ? wtex_gpu_alive(wtex_gpu_of(call)) : status;
}

wtex_status wtex_texture_conclude(wtex_call *call, wtex_status status, wtex_texture **texture) {
    return texture && *texture ? wtex_keep_cause(call, status, &(*texture)->info.cause) : status;
}

static void set_image(wtex_texture *texture, wtex_vk_image *image) {
    texture->image = image;
    texture->face.bytes =
        image ? wtex_memory_bytes(&texture->device->gpu.context, image->memory) : 0;
}

void wtex_texture_adopt(wtex_texture *texture, wtex_vk_image *image) {
    set_image(texture, image);
    texture->face.resting = image->desc.resting;
    texture->info.real_format = texture->face.vk_format = image->vk_format;
    texture->info.invalid = false;
}

wtex_vk_image_desc wtex_vk_image_desc_of(const wtex_texture_info *info, VkImageLayout layout) {
    return (wtex_vk_image_desc){
        .size = info->size,
        .format = info->format,
        .dimension = info->dimension,
        .usage = info->usage,
        .mips = info->mip_level_count,
        .samples = info->sample_count,
        .sibling_views = info->sibling_views,
        .resting = layout ? layout : wtex_default_layout(info->usage, &wtex_formats[info->format])};
}

static wtex_status create_unlocking(wtex_call *call, const wtex_texture_desc *desc,
                                    VkImageLayout layout, wtex_texture **texture) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, texture);
    wtex_texture_info info;
    wtex_status status =
        wtex_validate_texture_create(call->name, &call->device->info, desc, &info, &call->error);
    wtex_vulkan_options options = {0};
    if (status == WTEX_OK && desc->vulkan)
        options = *desc->vulkan;
    if (layout)
        options.resting_layout = layout;
    wtex_extras extras = {0};
    if (status == WTEX_OK && (desc->vulkan || layout))
        status = wtex_resolve_texture_options(call, &info, &options, &extras);
    WTEX_TRY(wtex_texture_new(call, &info, status, texture));
    wtex_vk_image_desc wanted = wtex_vk_image_desc_of(&info, options.resting_layout);
    wanted.extras = extras;
    wtex_vk_image *image;
    WTEX_TRY(wtex_gpu_create_image_unlocking(gpu, &wanted, info.label, &image));
    wtex_texture_adopt(*texture, image);
    return WTEX_OK;
}

wtex_status wtex_texture_create(wtex_device *device, const wtex_texture_desc *desc,
                                wtex_texture **texture) {
    if (texture)
        *texture = NULL;
    WTEX_ENTRY(
        device, device,
        wtex_texture_conclude(
            &call, create_unlocking(&call, desc, VK_IMAGE_LAYOUT_UNDEFINED, texture), texture));
}

wtex_status wtex_texture_create_with_layout(wtex_device *device, const wtex_texture_desc *desc,
                                            VkImageLayout resting_layout, wtex_texture **texture) {
    if (texture)
        *texture = NULL;
    WTEX_ENTRY(device, device,
               wtex_texture_conclude(&call, create_unlocking(&call, desc, resting_layout, texture),
                                     texture));
}

wtex_usage wtex_default_usage(const wtex_device *device, const wtex_texture_desc *desc) {
    const wtex_format_info *format_info = desc ? wtex_format_lookup(desc->format) : NULL;
    wtex_usage usage = WTEX_USAGE_TEXTURE_BINDING;
    if (!desc || wtex_count_or(desc->sample_count, 1) == 1)
        usage |= WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST;
    if (format_info && desc->dimension != WTEX_DIMENSION_1D &&
        wtex_format_can(format_info, WTEX_CAN_RENDER, wtex_device_features(device)))
        usage |= WTEX_USAGE_RENDER_ATTACHMENT;
    return usage;
}

void wtex_view_retire(wtex_view *view) {
    wtex_gpu_retire(&view->texture->device->gpu, &view->lent->resource);
    view->lent = NULL;
    *(view->previous ? &view->previous->next : &view->texture->lent) = view->next;
    if (view->next)
        view->next->previous = view->previous;
}

static void drop_image(wtex_texture *texture) {
    wtex_gpu *gpu = &texture->device->gpu;
    while (texture->lent)
        wtex_view_retire(texture->lent);
    if (texture->default_view)
        wtex_gpu_retire(gpu, &texture->default_view->resource);
    if (texture->image)
        wtex_gpu_retire(gpu, &texture->image->resource);
    texture->default_view = NULL;
    set_image(texture, NULL);
}

static void destroy(wtex_texture *texture) {
    if (!texture->info.wrapped) {
        drop_image(texture);
        texture->info.destroyed = true;
    }
}

void wtex_texture_destroy(wtex_texture *texture) {
    WTEX_QUIET_ENTRY(texture, texture->device, destroy(texture));
}

void wtex_texture_unref(wtex_texture *texture) {
    if (--texture->refs)
        return;
    drop_image(texture);
    wtex_free(wtex_allocator_of(texture->device), texture->label_room);
    wtex_free_cause(texture->device, texture->info.cause);
    wtex_object_free(texture->device, texture);
}

void wtex_texture_retain(wtex_texture *texture) {
    WTEX_QUIET_ENTRY(texture, texture->device, texture->refs++);
}

void wtex_texture_release(wtex_texture *texture) {
    WTEX_QUIET_ENTRY(texture, texture->device, wtex_texture_unref(texture));
}

static wtex_status resize_unlocking(wtex_call *call, wtex_texture *texture, uint32_t width,
                                    uint32_t height) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    call->label = texture->info.label;
    wtex_texture_info info;
    WTEX_TRY(wtex_validate_resize(call->name, &texture->info, width, height, &info, &call->error));
    WTEX_TRY(wtex_gpu_alive(gpu));
    if (width == texture->info.size.width && height == texture->info.size.height)
        return WTEX_OK;
    wtex_vk_image_desc wanted = wtex_vk_image_desc_of(&info, texture->face.resting);
    wanted.extras = texture->image->desc.extras;
    wtex_vk_image *image;
    WTEX_TRY(wtex_gpu_create_image_unlocking(gpu, &wanted, info.label, &image));
    // Meanwhile another thread may have destroyed the texture, which counts as just after this
    // resize, or given it this very size, which counts as just before.
    if (texture->info.destroyed ||
        (width == texture->info.size.width && height == texture->info.size.height)) {
        wtex_gpu_retire(gpu, &image->resource);
        return WTEX_OK;
    }
    drop_image(texture);
    // Only what changes is written: other devices' calls read the rest without this lock.
    texture->info.size = info.size;
    texture->info.mip_level_count = info.mip_level_count;
    set_image(texture, image);
    // One word, so that a getter never sees half of it. No side needs more than 16 bits.
    texture->face.resized = (uint64_t)width << 32 | height << 16 | info.mip_level_count;
    texture->generation++;
    texture->encoder = 0;
    return WTEX_OK;
}

wtex_status wtex_texture_resize(wtex_texture *texture, uint32_t width, uint32_t height) {
    WTEX_ENTRY(texture, texture->device, resize_unlocking(&call, texture, width, height));
}

wtex_texture_desc wtex_texture_describe(wtex_texture *texture) {
    if (!texture)
        return (wtex_texture_desc){0};
    wtex_texture_desc desc = texture->face.created;
    desc.label = texture->face.label;
    uint64_t resized = texture->face.resized;
    if (resized) {
        desc.size.width = (uint16_t)(resized >> 32);
        desc.size.height = (uint16_t)(resized >> 16);
        desc.mip_level_count = (uint16_t)resized;
    }
    return desc;
}

wtex_format wtex_texture_format(wtex_texture *texture) {
    return wtex_texture_describe(texture).format;
}

uint32_t wtex_texture_width(wtex_texture *texture) {
    return wtex_texture_describe(texture).size.width;
}

uint32_t wtex_texture_height(wtex_texture *texture) {
    return wtex_texture_describe(texture).size.height;
}

uint64_t wtex_texture_bytes(wtex_texture *texture) {
    return texture && !texture->device->gpu.closed ? texture->face.bytes : 0;
}

uint64_t wtex_texture_generation(wtex_texture *texture) {
    return texture ? texture->generation : 0;
}

VkImageLayout wtex_texture_vk_layout(wtex_texture *texture) {
    return texture ? texture->face.resting : VK_IMAGE_LAYOUT_UNDEFINED;
}

VkFormat wtex_texture_vk_format(wtex_texture *texture) {
    return texture ? texture->face.vk_format : VK_FORMAT_UNDEFINED;
}
