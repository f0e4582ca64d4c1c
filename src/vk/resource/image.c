#include "vk/resource/image.h"

VkImageUsageFlags wtex_vk_usage(wtex_usage usage, const wtex_format_info *format_info) {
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
        flags |= format_info->planes == WTEX_PLANE_COLOR
                     ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                     : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return flags;
}

VkImageLayout wtex_default_layout(wtex_usage usage, const wtex_format_info *format_info) {
    if (usage & WTEX_USAGE_STORAGE_BINDING)
        return VK_IMAGE_LAYOUT_GENERAL;
    if (usage & WTEX_USAGE_TEXTURE_BINDING)
        return VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    if (usage & WTEX_USAGE_RENDER_ATTACHMENT)
        return format_info->planes == WTEX_PLANE_COLOR
                   ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                   : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    return VK_IMAGE_LAYOUT_GENERAL;
}

void wtex_vk_image_free(wtex_context *context, wtex_resource *resource) {
    wtex_vk_image *image = (wtex_vk_image *)resource;
    for (uint32_t z = 0; image->views && z < image->desc.size.depth; z++) {
        while (image->views[z]) {
            wtex_cached_view *view = image->views[z];
            image->views[z] = view->next;
            if (view->framebuffer)
                context->vk.vkDestroyFramebuffer(context->device, view->framebuffer, NULL);
            context->vk.vkDestroyImageView(context->device, view->handle, NULL);
            wtex_free(&context->allocator, view);
        }
    }
    context->counters.used_bytes -= wtex_memory_bytes(context, image->memory);
    if (image->memory)
        vmaDestroyImage(context->vma, image->handle, image->memory);
    context->counters.images--;
    wtex_free(&context->allocator, image->views);
    wtex_free(&context->allocator, image);
}

static wtex_vk_image *new_image(wtex_context *context, const wtex_vk_image_desc *desc,
                                VkFormat format, bool uninitialized) {
    uint32_t layers = desc->dimension == WTEX_DIMENSION_3D ? 1 : desc->size.depth;
    wtex_vk_image *image =
        wtex_allocate(&context->allocator, sizeof *image + layers * sizeof(uint32_t));
    if (!image)
        return NULL;
    context->counters.images++;
    image->resource.free = wtex_vk_image_free;
    image->desc = *desc;
    image->format_info = &wtex_formats[desc->format];
    image->vk_format = format;
    bool combined = format == VK_FORMAT_D32_SFLOAT_S8_UINT || format == VK_FORMAT_D24_UNORM_S8_UINT;
    image->aspects = combined ? WTEX_PLANE_DEPTH | WTEX_PLANE_STENCIL : image->format_info->planes;
    image->layers = layers;
    image->row_mask = (uint8_t)(context->profile[WTEX_COPY_ALIGNMENT] - 1);
    uint32_t bits = wtex_subresource_bits(image->format_info->planes, (1U << desc->mips) - 1);
    for (uint32_t layer = 0; uninitialized && layer < layers; layer++)
        wtex_vk_image_set_uninitialized(image, layer, bits);
    return image;
}

// No sRGB format allows storage, so that usage can only be for views with other formats.
static bool is_srgb_storage(const wtex_vk_image *image) {
    return image->format_info->srgb && (image->desc.extras.usage & VK_IMAGE_USAGE_STORAGE_BIT);
}

// Whether the application may view the image in formats that wtex does not know of.
static bool has_any_views(const wtex_vk_image *image) {
    return (image->desc.extras.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) ||
           is_srgb_storage(image);
}

// Naming the views' formats lets drivers keep compression. False if an image like `info` has no
// such list; some drivers refuse a storage image whose list holds an sRGB format.
static bool list_formats(const wtex_context *context, const wtex_vk_image *image,
                         const VkImageCreateInfo *info, VkFormat formats[3],
                         VkImageFormatListCreateInfo *list) {
    bool siblings = image->desc.sibling_views;
    if (!context->format_lists || !(info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) ||
        has_any_views(image) || (siblings && (info->usage & VK_IMAGE_USAGE_STORAGE_BIT)))
        return false;
    uint32_t count = 0;
    formats[count++] = image->vk_format;
    if (siblings)
        formats[count++] = context->adapter.formats[image->format_info->sibling];
    VkFormat integer = image->drawn;
    if (!integer && !siblings)
        integer = wtex_raw_format(image->format_info->block_bytes);
    if (integer && integer != image->vk_format)
        formats[count++] = integer;
    *list = (VkImageFormatListCreateInfo){.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
                                          .viewFormatCount = count,
                                          .pViewFormats = formats};
    return true;
}

// The driver's limits for images like `info`, or NULL after a failure to ask.
static const wtex_format_support *support(wtex_context *context, wtex_support_cache *cache,
                                          const wtex_vk_image *image,
                                          const VkImageCreateInfo *info) {
    VkFormat formats[3] = {VK_FORMAT_UNDEFINED};
    VkImageFormatListCreateInfo list;
    bool listed = list_formats(context, image, info, formats, &list);
    uint32_t hash = ((uint32_t)info->format * 31 + info->imageType) * 31 + info->flags;
    wtex_format_support *known =
        &cache->answers[(hash * 31 + info->usage) % WTEX_LENGTH(cache->answers)];
    if (known->format == info->format && known->view_formats[0] == formats[1] &&
        known->view_formats[1] == formats[2] && known->type == info->imageType &&
        known->usage == info->usage && known->flags == info->flags)
        return known;
    VkPhysicalDeviceImageFormatInfo2 question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = listed ? &list : NULL,
        .format = info->format,
        .type = info->imageType,
        .usage = info->usage,
        .flags = info->flags};
    VkHostImageCopyDevicePerformanceQueryEXT cost = {
        .sType = VK_STRUCTURE_TYPE_HOST_IMAGE_COPY_DEVICE_PERFORMANCE_QUERY_EXT};
    VkImageFormatProperties2 answer = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
        .pNext = info->usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT ? &cost : NULL};
    VkResult result = context->instance_vk.vkGetPhysicalDeviceImageFormatProperties2(
        context->adapter.handle, &question, &answer);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED)
        answer.imageFormatProperties = (VkImageFormatProperties){0};
    else if (wtex_vk_check(context, result, "vkGetPhysicalDeviceImageFormatProperties2"))
        return NULL;
    *known = (wtex_format_support){
        info->format, {formats[1], formats[2]},     info->imageType,         info->usage,
        info->flags,  answer.imageFormatProperties, cost.optimalDeviceAccess};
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
static const wtex_format_support *try_to_add(wtex_context *context, wtex_support_cache *cache,
                                             const wtex_vk_image *image, VkImageCreateInfo *info,
                                             VkImageUsageFlags usage, VkImageCreateFlags flags) {
    VkImageCreateInfo wider = *info;
    wider.usage |= usage;
    wider.flags |= flags;
    const wtex_format_support *known = support(context, cache, image, &wider);
    if (!known || !fits(known, &wider))
        return NULL;
    if ((usage & VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT) && !known->host_copy_is_free &&
        !context->profile[WTEX_HOST_COPY_FORCED])
        return NULL;
    *info = wider;
    return known;
}

static bool suits_host_copy(const wtex_context *context, const wtex_vk_image *image) {
    const uint64_t *profile = context->profile;
    wtex_usage usage =
        WTEX_USAGE_COPY_DST | (profile[WTEX_HOST_COPY_READS] ? WTEX_USAGE_COPY_SRC : 0);
    uint32_t layout = image->desc.resting;
    return (image->desc.usage & usage) &&
           image->resource.bytes <= profile[WTEX_LARGEST_HOST_COPY_IMAGE] && layout < 32 &&
           context->host_copy.layouts >> layout & 1;
}

// Every format that can be drawn into is also an attachment's, so the application's views may
// inherit that usage.
static void add_drawn_copies(wtex_context *context, wtex_support_cache *cache, wtex_vk_image *image,
                             VkImageCreateInfo *info) {
    uint32_t bit = wtex_drawn_format_bit(image->vk_format);
    // NVIDIA cannot draw to BGRA integers. As RGBA they are the same bytes.
    if (bit == wtex_drawn_format_bit(VK_FORMAT_B8G8R8A8_UINT) && !(bit & context->drawn_formats))
        bit = wtex_drawn_format_bit(VK_FORMAT_R8G8B8A8_UINT);
    bit &= context->drawn_formats;
    if (!bit || image->desc.dimension != WTEX_DIMENSION_2D ||
        (info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT && !image->desc.sibling_views) ||
        (info->usage & VK_IMAGE_USAGE_STORAGE_BIT && image->desc.sibling_views) ||
        !(image->desc.usage & (WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST)) ||
        image->resource.bytes < context->profile[WTEX_LEAST_DRAW_COPY_IMAGE])
        return;
    image->drawn = wtex_drawn_formats[wtex_log2(bit)];
    if (!try_to_add(context, cache, image, info,
                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                    VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT))
        image->drawn = VK_FORMAT_UNDEFINED;
}

// Adds what the fast paths need, where this device takes them.
static void add_fast_paths(wtex_context *context, wtex_support_cache *cache, wtex_vk_image *image,
                           VkImageCreateInfo *info) {
    const wtex_vk_image_desc *desc = &image->desc;
    if (image->aspects != WTEX_PLANE_COLOR || desc->samples > 1 ||
        (desc->usage & WTEX_USAGE_TRANSIENT_ATTACHMENT))
        return;
    // The application's own views inherit the storage usage, so each format that they may have
    // must allow it. That rules out sibling views, since no sRGB format does, unless the
    // application has asked for that usage itself.
    const bool asked = desc->extras.usage & VK_IMAGE_USAGE_STORAGE_BIT;
    const bool copies = context->profile[WTEX_COMPUTE_COPY];
    if (desc->dimension != WTEX_DIMENSION_1D && image->format_info->block_width == 1 &&
        (context->storable_sizes & image->format_info->block_bytes) &&
        (asked || (copies && !desc->sibling_views && !has_any_views(image))))
        image->storable = try_to_add(context, cache, image, info,
                                     VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                                     VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT);
    image->raw = image->storable && copies;
    if (!image->raw)
        add_drawn_copies(context, cache, image, info);
    if (wtex_format_is_compressed(image->format_info) && (desc->usage & WTEX_USAGE_COPY_DST) &&
        context->profile[WTEX_LEAST_PATCHED_REGIONS] != WTEX_UNBOUNDED)
        image->patched =
            try_to_add(context, cache, image, info, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 0);
    if (image->raw || image->drawn) // a shader that copies takes tight rows
        image->row_mask = 0;
    if (suits_host_copy(context, image))
        image->host_copyable =
            try_to_add(context, cache, image, info, VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT, 0);
}

static VkImageCreateInfo create_info(const wtex_vk_image *image) {
    const wtex_vk_image_desc *desc = &image->desc;
    bool is_3d = wtex_vk_image_is_3d(image);
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = (VkImageType)(desc->dimension - WTEX_DIMENSION_1D),
        .format = image->vk_format,
        .extent = {desc->size.width, desc->size.height, is_3d ? desc->size.depth : 1},
        .mipLevels = desc->mips,
        .arrayLayers = image->layers,
        .samples = (VkSampleCountFlagBits)desc->samples,
        .usage = wtex_vk_usage(desc->usage, image->format_info) | desc->extras.usage,
        // After a resize the image may be no square.
        .flags = desc->extras.flags & ~(VkImageCreateFlags)VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT};
    // Zeroing is a transfer. A transient image cannot be the target of one, so a pass clears it.
    info.usage |= desc->usage & WTEX_USAGE_TRANSIENT_ATTACHMENT
                      ? VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT
                      : VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (is_srgb_storage(image))
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    // What can be sampled can be the source of mipmaps and blits, which may be vkCmdBlitImage.
    if ((desc->usage & WTEX_USAGE_TEXTURE_BINDING) && image->aspects == WTEX_PLANE_COLOR &&
        desc->samples == 1)
        info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (desc->sibling_views)
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    if (image->layers >= 6 && desc->size.width == desc->size.height)
        info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (is_3d && (desc->usage & WTEX_USAGE_RENDER_ATTACHMENT) && !image->no_slice_views)
        info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    return info;
}

// The size without the driver's padding. No side is above 2^15, so it is below 2^52.
static uint64_t least_bytes(const wtex_vk_image *image) {
    const wtex_format_info *format_info = image->format_info;
    uint64_t blocks = 0;
    for (uint32_t mip = 0; mip < image->desc.mips; mip++) {
        wtex_size size = wtex_vk_image_mip(image, mip);
        blocks += (uint64_t)wtex_blocks(size.width, format_info->block_width) *
                  wtex_blocks(size.height, format_info->block_height) * size.depth;
    }
    uint32_t block_bytes = format_info->block_bytes || format_info->planes == WTEX_PLANE_STENCIL
                               ? WTEX_MAX(format_info->block_bytes, 1U)
                               : 4;
    return blocks * block_bytes * image->desc.samples;
}

static bool has_even_mips(const wtex_vk_image_desc *desc) {
    return !(desc->size.width & (desc->size.width - 1)) &&
           !(desc->size.height & (desc->size.height - 1));
}

// Notes what this driver cannot do with the image in the usual way, or refuses the image.
static wtex_status heed_driver(const wtex_context *context, wtex_vk_image *image) {
    const wtex_vk_image_desc *desc = &image->desc;
    bool color = image->aspects == WTEX_PLANE_COLOR;
    if (context->profile[WTEX_WRONG_ODD_DEPTH_MIPS] && !color && desc->mips > 1 &&
        !has_even_mips(desc))
        return wtex_fault(WTEX_INTERNAL_ERROR, "on this driver a depth or stencil texture with "
                                               "mips needs sides that are powers of two");
    image->no_slice_views = wtex_vk_image_is_3d(image) && !context->enabled.subset.slice_views;
    image->zeroed_together = context->profile[WTEX_MIPS_ZEROED_TOGETHER] && color &&
                             desc->dimension == WTEX_DIMENSION_2D && desc->mips > 1 &&
                             has_even_mips(desc);
    return WTEX_OK;
}

static wtex_status design(wtex_context *context, wtex_support_cache *cache,
                          wtex_image_order *order) {
    wtex_vk_image *image = order->image;
    VkImageCreateInfo *info = &order->info;
    WTEX_TRY(heed_driver(context, image));
    *info = create_info(image);
    image->resource.bytes = least_bytes(image);
    add_fast_paths(context, cache, image, info);
    image->usage = info->usage;
    // A transfer queue takes no depth or stencil, and hands over only what one family owns.
    if (image->aspects == WTEX_PLANE_COLOR && !image->zeroed_together &&
        !image->desc.extras.families)
        image->fresh_mips = UINT32_MAX;
    const wtex_format_support *known = support(context, cache, image, info);
    if (!known)
        return wtex_fault_status();
    const wtex_extras *extras = &image->desc.extras;
    if (!fits(known, info) && (extras->usage || extras->flags))
        return wtex_fault(WTEX_INTERNAL_ERROR,
                          "the driver has no such %s image with vulkan.usage 0x%X and "
                          "vulkan.flags 0x%X",
                          image->format_info->name, extras->usage, extras->flags);
    if (!fits(known, info))
        return wtex_vk_check(context, VK_ERROR_FORMAT_NOT_SUPPORTED,
                             "asking the driver for such an image");
    if (image->resource.bytes > known->limits.maxResourceSize)
        return wtex_too_large(image->resource.bytes, known->limits.maxResourceSize);
    if (list_formats(context, image, info, order->view_formats, &order->format_list))
        info->pNext = &order->format_list;
    wtex_share_between(extras->families, &order->sharing);
    info->sharingMode = order->sharing.mode;
    info->queueFamilyIndexCount = order->sharing.count;
    info->pQueueFamilyIndices = order->sharing.families;
    return WTEX_OK;
}

wtex_status wtex_vk_image_design(wtex_context *context, wtex_support_cache *cache,
                                 const wtex_vk_image_desc *desc, wtex_image_order *order) {
    order->image = new_image(context, desc, context->adapter.formats[desc->format], true);
    if (!order->image)
        return wtex_no_memory();
    wtex_status status = design(context, cache, order);
    if (status != WTEX_OK)
        wtex_vk_image_free(context, &order->image->resource);
    return status;
}

VkResult wtex_vk_image_allocate(wtex_context *context, void *order) {
    wtex_vk_image *image = ((wtex_image_order *)order)->image;
    VkImageCreateInfo *info = &((wtex_image_order *)order)->info;
    VkResult result = wtex_create_image(context, info, false, &image->handle, &image->memory);
    // Reading uncached memory is tens of times slower than a copy into staging and a read from
    // there, and the driver's word on the cost of host copies covers only the device's side.
    if (result == VK_SUCCESS && image->host_copyable)
        image->host_readable =
            context->profile[WTEX_HOST_COPY_FORCED] ||
            (wtex_memory_flags(context, image->memory) & VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY || !image->host_copyable)
        return result;
    // Host copies may confine an image to a small heap.
    image->host_copyable = false;
    image->usage = info->usage &= ~(VkImageUsageFlags)VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT;
    return wtex_create_image(context, info, false, &image->handle, &image->memory);
}

wtex_vk_image *wtex_vk_image_wrap(wtex_context *context, const wtex_vk_image_desc *desc,
                                  const wtex_vulkan_image *given) {
    bool discard = given->discard && !given->swapchain;
    VkFormat format = given->format ? given->format : context->adapter.formats[desc->format];
    wtex_vk_image *image = new_image(context, desc, format, discard);
    if (!image)
        return NULL;
    image->handle = given->image;
    image->usage = given->usage;
    image->layout = discard || given->swapchain ? VK_IMAGE_LAYOUT_UNDEFINED : given->layout;
    return image;
}
