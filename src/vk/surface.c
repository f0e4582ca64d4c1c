#include "vk/gpu.h"
#include "vk/memory.h"

#include <string.h>

VkImageUsageFlags wtex_vk_usage(wtex_usage usage, const wtex_format_info *row) {
    VkImageUsageFlags flags = 0;
    if (usage & WTEX_USAGE_COPY_SRC)
        flags |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (usage & WTEX_USAGE_COPY_DST)
        flags |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (usage & WTEX_USAGE_TEXTURE_BINDING)
        flags |= VK_IMAGE_USAGE_SAMPLED_BIT;
    if (usage & WTEX_USAGE_STORAGE_BINDING)
        flags |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (usage & WTEX_USAGE_RENDER_ATTACHMENT)
        flags |= row->planes == WTEX_PLANE_COLOR ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                 : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return flags;
}

VkImageLayout wtex_default_layout(wtex_usage usage, const wtex_format_info *row) {
    if (usage & WTEX_USAGE_STORAGE_BINDING)
        return VK_IMAGE_LAYOUT_GENERAL;
    if (usage & WTEX_USAGE_TEXTURE_BINDING)
        return VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    if (usage & WTEX_USAGE_RENDER_ATTACHMENT)
        return row->planes == WTEX_PLANE_COLOR ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                               : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    return VK_IMAGE_LAYOUT_GENERAL;
}

VkFormat wtex_raw_format(uint32_t bytes) {
    static const VkFormat formats[] = {[1] = VK_FORMAT_R8_UINT,
                                       [2] = VK_FORMAT_R16_UINT,
                                       [4] = VK_FORMAT_R32_UINT,
                                       [8] = VK_FORMAT_R32G32_UINT,
                                       [16] = VK_FORMAT_R32G32B32A32_UINT};
    return formats[bytes];
}

static void free_surface(wtex_gpu *gpu, wtex_resource *resource) {
    wtex_surface *surface = (wtex_surface *)resource;
    for (size_t i = 0; i < surface->views.count; i++)
        gpu->vk.vkDestroyImageView(gpu->device, surface->views.at[i].handle, NULL);
    if (surface->memory)
        vmaDestroyImage(gpu->vma, surface->handle, surface->memory);
    gpu->stats.images--;
    wtex_free(&gpu->heap, surface->views.at);
    wtex_free(&gpu->heap, surface);
}

static wtex_surface *new_surface(wtex_gpu *gpu, const wtex_surface_desc *desc, VkFormat format,
                                 bool blank) {
    uint32_t layers = desc->dimension == WTEX_DIMENSION_3D ? 1 : desc->size.depth;
    wtex_surface *surface = wtex_allocate(&gpu->heap, sizeof *surface + layers * sizeof(uint32_t));
    if (!surface)
        return NULL;
    surface->desc = *desc;
    surface->row = &wtex_formats[desc->format];
    surface->format = format;
    bool combined = format == VK_FORMAT_D32_SFLOAT_S8_UINT || format == VK_FORMAT_D24_UNORM_S8_UINT;
    surface->aspects = combined ? WTEX_PLANE_DEPTH | WTEX_PLANE_STENCIL : surface->row->planes;
    surface->layers = layers;
    uint32_t bits = wtex_blank_bits(surface->row->planes, (1U << desc->mips) - 1);
    for (uint32_t layer = 0; blank && layer < layers; layer++)
        wtex_surface_set_blank(surface, layer, bits);
    return surface;
}

static wtex_surface *track(wtex_gpu *gpu, wtex_surface *surface) {
    wtex_resource_add(gpu, &surface->resource, free_surface);
    gpu->stats.images++;
    return surface;
}

// The driver's limits for images like `info`, or NULL after a failure to ask.
static const wtex_format_support *support(wtex_gpu *gpu, const VkImageCreateInfo *info) {
    uint32_t hash = ((uint32_t)info->format * 31 + info->imageType) * 31 + info->flags;
    wtex_format_support *known =
        &gpu->support[(hash * 31 + info->usage) % WTEX_LENGTH(gpu->support)];
    if (known->format == info->format && known->type == info->imageType &&
        known->usage == info->usage && known->flags == info->flags)
        return known;
    VkPhysicalDeviceImageFormatInfo2 question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .format = info->format,
        .type = info->imageType,
        .usage = info->usage,
        .flags = info->flags};
    VkHostImageCopyDevicePerformanceQueryEXT cost = {
        .sType = VK_STRUCTURE_TYPE_HOST_IMAGE_COPY_DEVICE_PERFORMANCE_QUERY_EXT};
    VkImageFormatProperties2 answer = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
        .pNext = info->usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT ? &cost : NULL};
    VkResult result = gpu->link.vk.vkGetPhysicalDeviceImageFormatProperties2(
        gpu->link.adapter.handle, &question, &answer);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED)
        answer.imageFormatProperties = (VkImageFormatProperties){0};
    else if (wtex_vk_check(gpu, result, "vkGetPhysicalDeviceImageFormatProperties2"))
        return NULL;
    *known = (wtex_format_support){info->format,
                                   info->imageType,
                                   info->usage,
                                   info->flags,
                                   answer.imageFormatProperties,
                                   cost.optimalDeviceAccess};
    return known;
}

static bool fits(const wtex_format_support *known, const VkImageCreateInfo *info) {
    const VkImageFormatProperties *limits = &known->limits;
    return info->extent.width <= limits->maxExtent.width &&
           info->extent.height <= limits->maxExtent.height &&
           info->extent.depth <= limits->maxExtent.depth &&
           info->mipLevels <= limits->maxMipLevels && info->arrayLayers <= limits->maxArrayLayers &&
           (info->samples & limits->sampleCounts);
}

// Adds usage and flags to `info` if the driver has such an image.
static const wtex_format_support *try_to_add(wtex_gpu *gpu, VkImageCreateInfo *info,
                                             VkImageUsageFlags usage, VkImageCreateFlags flags) {
    VkImageCreateInfo wider = *info;
    wider.usage |= usage;
    wider.flags |= flags;
    const wtex_format_support *known = support(gpu, &wider);
    if (!known || !fits(known, &wider))
        return NULL;
    if ((usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT) && !known->host_copy_is_free &&
        gpu->tuning.host_copy != WTEX_PATH_ALWAYS)
        return NULL;
    *info = wider;
    return known;
}

// Adds what the fast paths need, where this device takes them.
static void add_fast_paths(wtex_gpu *gpu, wtex_surface *surface, VkImageCreateInfo *info) {
    const wtex_surface_desc *desc = &surface->desc;
    if (surface->aspects != WTEX_PLANE_COLOR || desc->samples > 1 ||
        (desc->usage & WTEX_USAGE_TRANSIENT_ATTACHMENT))
        return;
    // The application's own views inherit the storage usage, so each format that they may have
    // must allow it. The driver is asked about the one; a second is sRGB or its sibling.
    if (gpu->traits.compute_copy && desc->dimension != WTEX_DIMENSION_1D &&
        surface->row->block_width == 1 && !desc->sibling_views &&
        (gpu->traits.raw_sizes & surface->row->block_bytes))
        surface->raw =
            try_to_add(gpu, info, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                       VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT);
    if (wtex_host_copy_suits(gpu, surface))
        surface->host_copyable = try_to_add(gpu, info, VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT, 0);
}

static VkImageCreateInfo create_info(const wtex_surface *surface) {
    const wtex_surface_desc *desc = &surface->desc;
    bool is_3d = wtex_surface_is_3d(surface);
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = (VkImageType)(desc->dimension - WTEX_DIMENSION_1D),
        .format = surface->format,
        .extent = {desc->size.width, desc->size.height, is_3d ? desc->size.depth : 1},
        .mipLevels = desc->mips,
        .arrayLayers = surface->layers,
        .samples = (VkSampleCountFlagBits)desc->samples,
        .usage = wtex_vk_usage(desc->usage, surface->row)};
    // Zeroing is a transfer, but for a transient image, which a render pass clears.
    info.usage |= desc->usage & WTEX_USAGE_TRANSIENT_ATTACHMENT
                      ? VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT
                      : VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (desc->sibling_views)
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    if (surface->layers >= 6 && desc->size.width == desc->size.height)
        info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (is_3d && (desc->usage & WTEX_USAGE_RENDER_ATTACHMENT))
        info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    return info;
}

// The size without the driver's padding. No side is above 2^15, so it is below 2^52.
static uint64_t least_bytes(const wtex_surface *surface) {
    const wtex_format_info *row = surface->row;
    uint64_t blocks = 0;
    for (uint32_t mip = 0; mip < surface->desc.mips; mip++) {
        wtex_size size = wtex_surface_mip(surface, mip);
        blocks += (uint64_t)wtex_blocks(size.width, row->block_width) *
                  wtex_blocks(size.height, row->block_height) * size.depth;
    }
    uint32_t block_bytes =
        row->block_bytes || row->planes == WTEX_PLANE_STENCIL ? WTEX_MAX(row->block_bytes, 1U) : 4;
    return blocks * block_bytes * surface->desc.samples;
}

typedef struct creation {
    wtex_surface *surface;
    VkImageCreateInfo *info;
} creation;

static VkResult create_image(wtex_gpu *gpu, void *argument) {
    creation *job = argument;
    wtex_surface *surface = job->surface;
    VkResult result = wtex_create_image(gpu, job->info, &surface->handle, &surface->memory);
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY || !surface->host_copyable)
        return result;
    // Host copies may confine an image to a small heap.
    surface->host_copyable = false;
    surface->usage = job->info->usage &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT;
    return wtex_create_image(gpu, job->info, &surface->handle, &surface->memory);
}

static wtex_status make_image(wtex_gpu *gpu, wtex_surface *surface) {
    VkImageCreateInfo info = create_info(surface);
    surface->resource.bytes = least_bytes(surface);
    add_fast_paths(gpu, surface, &info);
    const wtex_format_support *known = support(gpu, &info);
    if (!known)
        return gpu->fault.status;
    if (!fits(known, &info))
        return wtex_vk_check(gpu, VK_ERROR_FORMAT_NOT_SUPPORTED,
                             "asking the driver for such an image");

    if (surface->resource.bytes > known->limits.maxResourceSize)
        return wtex_too_large(gpu, surface->resource.bytes, known->limits.maxResourceSize);

    // Naming the views' formats lets drivers keep compression. Some refuse a storage image whose
    // list holds an sRGB format.
    VkFormat formats[] = {surface->format, surface->raw
                                               ? wtex_raw_format(surface->row->block_bytes)
                                               : gpu->link.adapter.formats[surface->row->sibling]};
    VkImageFormatListCreateInfo list = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
                                        .viewFormatCount = formats[0] == formats[1] ? 1 : 2,
                                        .pViewFormats = formats};
    if (surface->raw || (surface->desc.sibling_views && !(info.usage & VK_IMAGE_USAGE_STORAGE_BIT)))
        info.pNext = &list;
    surface->usage = info.usage;
    return wtex_gpu_allocate(gpu, surface->resource.bytes, create_image,
                             &(creation){surface, &info}, "creating an image");
}

wtex_status wtex_surface_create(wtex_gpu *gpu, const wtex_surface_desc *desc, const char *label,
                                wtex_surface **out) {
    wtex_surface *surface = new_surface(gpu, desc, gpu->link.adapter.formats[desc->format], true);
    if (!surface)
        return wtex_no_memory(gpu);
    wtex_status status = make_image(gpu, surface);
    if (status != WTEX_OK) {
        wtex_free(&gpu->heap, surface);
        return status;
    }
    wtex_gpu_name(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)surface->handle, label);
    *out = track(gpu, surface);
    return WTEX_OK;
}

wtex_status wtex_surface_wrap(wtex_gpu *gpu, const wtex_surface_desc *desc,
                              const wtex_vulkan_image *image, wtex_surface **out) {
    bool discard = image->discard && !image->swapchain;
    wtex_surface *surface = new_surface(
        gpu, desc, image->format ? image->format : gpu->link.adapter.formats[desc->format],
        discard);
    if (!surface)
        return wtex_no_memory(gpu);
    surface->handle = image->image;
    surface->usage = image->usage;
    surface->layout = discard || image->swapchain ? VK_IMAGE_LAYOUT_UNDEFINED : image->layout;
    *out = track(gpu, surface);
    return WTEX_OK;
}
