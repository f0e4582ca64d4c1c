// Creating, resizing and destroying textures.
#include "api/objects.h"

wtex_status wtex_texture_new(wtex_call *call, const wtex_texture_info *info, wtex_status status,
                             wtex_texture **out) {
    if (status != WTEX_OK && status != WTEX_VALIDATION_ERROR)
        return status;
    const char *label = call->label = info->label;
    wtex_texture *texture = wtex_object_new(call->device, sizeof *texture, &label);
    if (!texture)
        return wtex_no_memory(wtex_gpu_of(call));
    texture->device = call->device;
    texture->refs = 1;
    texture->info = *info;
    texture->info.label = label;
    texture->info.invalid = true;
    if (info->sibling_views)
        texture->sibling = (wtex_format)wtex_formats[info->format].sibling;
    *out = texture;
    return status == WTEX_OK ? wtex_gpu_alive(wtex_gpu_of(call)) : status;
}

void wtex_texture_adopt(wtex_texture *texture, wtex_surface *surface) {
    texture->surface = surface;
    texture->resting = surface->desc.resting;
    texture->info.real_format = surface->format;
    texture->info.invalid = false;
}

wtex_surface_desc wtex_surface_desc_of(const wtex_texture_info *info, VkImageLayout layout) {
    return (wtex_surface_desc){
        .size = info->size,
        .format = info->format,
        .dimension = info->dimension,
        .usage = info->usage,
        .mips = info->mip_level_count,
        .samples = info->sample_count,
        .sibling_views = info->sibling_views,
        .resting = layout ? layout : wtex_default_layout(info->usage, &wtex_formats[info->format])};
}

static wtex_status create(wtex_call *call, const wtex_texture_desc *desc, VkImageLayout layout,
                          wtex_texture **texture) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, texture);
    wtex_texture_info info;
    wtex_status status =
        wtex_validate_texture_create(call->name, &call->device->info, desc, &info, &call->error);
    if (status == WTEX_OK && layout) {
        wtex_layout_info resting = wtex_describe_layout(gpu, &info, layout);
        status = wtex_validate_layout(call->name, "resting_layout", &info, info.usage, &resting,
                                      &call->error);
    }
    WTEX_TRY(wtex_texture_new(call, &info, status, texture));
    wtex_surface_desc wanted = wtex_surface_desc_of(&info, layout);
    wtex_surface *surface;
    WTEX_TRY(wtex_surface_create(gpu, &wanted, info.label, &surface));
    wtex_texture_adopt(*texture, surface);
    return WTEX_OK;
}

wtex_status wtex_texture_create(wtex_device *device, const wtex_texture_desc *desc,
                                wtex_texture **texture) {
    if (texture)
        *texture = NULL;
    WTEX_ENTRY(device, device, create(&call, desc, VK_IMAGE_LAYOUT_UNDEFINED, texture));
}

wtex_status wtex_texture_create_with_layout(wtex_device *device, const wtex_texture_desc *desc,
                                            VkImageLayout resting_layout, wtex_texture **texture) {
    if (texture)
        *texture = NULL;
    WTEX_ENTRY(device, device, create(&call, desc, resting_layout, texture));
}

wtex_usage wtex_default_usage(const wtex_device *device, const wtex_texture_desc *desc) {
    const wtex_format_info *row = desc ? wtex_format_lookup(desc->format) : NULL;
    wtex_usage usage = WTEX_USAGE_TEXTURE_BINDING;
    if (!desc || wtex_count_or(desc->sample_count, 1) == 1)
        usage |= WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST;
    if (row && desc->dimension != WTEX_DIMENSION_1D &&
        wtex_format_can(row, WTEX_CAN_RENDER, wtex_device_features(device)))
        usage |= WTEX_USAGE_RENDER_ATTACHMENT;
    return usage;
}

static void drop_surface(wtex_texture *texture) {
    wtex_gpu *gpu = &texture->device->gpu;
    wtex_views_retire(texture);
    if (texture->surface && !gpu->closed)
        wtex_resource_retire(gpu, &texture->surface->resource);
    texture->surface = NULL;
}

static void destroy(wtex_texture *texture) {
    if (!texture->info.wrapped) {
        drop_surface(texture);
        texture->info.destroyed = true;
    }
}

void wtex_texture_destroy(wtex_texture *texture) {
    WTEX_QUIET_ENTRY(texture, texture->device, destroy(texture));
}

void wtex_texture_unref(wtex_texture *texture) {
    if (--texture->refs)
        return;
    drop_surface(texture);
    wtex_object_free(texture->device, texture);
}

void wtex_texture_release(wtex_texture *texture) {
    WTEX_QUIET_ENTRY(texture, texture->device, wtex_texture_unref(texture));
}

static wtex_status resize(wtex_call *call, wtex_texture *texture, uint32_t width, uint32_t height) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    call->label = texture->info.label;
    wtex_texture_info info;
    WTEX_TRY(wtex_validate_resize(call->name, &texture->info, width, height, &info, &call->error));
    WTEX_TRY(wtex_gpu_alive(gpu));
    if (width == texture->info.size.width && height == texture->info.size.height)
        return WTEX_OK;
    wtex_surface_desc wanted = wtex_surface_desc_of(&info, texture->resting);
    wtex_surface *surface;
    WTEX_TRY(wtex_surface_create(gpu, &wanted, info.label, &surface));
    // Another thread destroyed the texture meanwhile, which counts as just after this resize.
    if (texture->info.destroyed) {
        wtex_resource_retire(gpu, &surface->resource);
        return WTEX_OK;
    }
    drop_surface(texture);
    // Only what changes is written: other devices' calls read the rest without this lock.
    texture->info.size = info.size;
    texture->info.mip_level_count = info.mip_level_count;
    texture->surface = surface;
    texture->generation++;
    texture->encoder = 0;
    return WTEX_OK;
}

wtex_status wtex_texture_resize(wtex_texture *texture, uint32_t width, uint32_t height) {
    WTEX_ENTRY(texture, texture->device, resize(&call, texture, width, height));
}

// The texture as it is at one moment.
static wtex_texture look(wtex_texture *texture) {
    if (!texture)
        return (wtex_texture){0};
    pthread_mutex_lock(&texture->device->gpu.lock);
    wtex_texture now = *texture;
    pthread_mutex_unlock(&texture->device->gpu.lock);
    return now;
}

wtex_texture_desc wtex_texture_describe(wtex_texture *texture) {
    if (!texture)
        return (wtex_texture_desc){0};
    wtex_texture_info info = look(texture).info;
    return (wtex_texture_desc){
        .label = info.label,
        .size = wtex_extent_of(info.size.width, info.size.height, info.size.depth),
        .format = info.format,
        .usage = info.usage,
        .dimension = info.dimension,
        .mip_level_count = wtex_count(info.mip_level_count),
        .sample_count = wtex_count(info.sample_count),
        .view_format_count = info.sibling_views,
        .view_formats = info.sibling_views ? &texture->sibling : NULL};
}

wtex_format wtex_texture_format(wtex_texture *texture) {
    return look(texture).info.format;
}

uint32_t wtex_texture_width(wtex_texture *texture) {
    return look(texture).info.size.width;
}

uint32_t wtex_texture_height(wtex_texture *texture) {
    return look(texture).info.size.height;
}

uint64_t wtex_texture_generation(wtex_texture *texture) {
    return look(texture).generation;
}

VkImageLayout wtex_texture_vk_layout(wtex_texture *texture) {
    return look(texture).resting;
}

VkFormat wtex_texture_vk_format(wtex_texture *texture) {
    wtex_texture_info info = look(texture).info;
    return info.invalid ? VK_FORMAT_UNDEFINED : (VkFormat)info.real_format;
}
