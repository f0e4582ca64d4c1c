// VkImages and their views.
#ifndef WTEX_VK_RESOURCE_IMAGE_H
#define WTEX_VK_RESOURCE_IMAGE_H

#include "vk/resource/lifetime.h"
#include "vk/resource/memory.h"

// A valid texture description, with every default filled in.
typedef struct wtex_vk_image_desc {
    wtex_size size;
    wtex_format format;
    wtex_dimension dimension;
    wtex_usage usage;
    uint32_t mips;
    uint32_t samples;
    bool sibling_views;    // views may have the format that differs by -srgb
    VkImageLayout resting; // UNDEFINED for a swapchain image
    wtex_extras extras;
} wtex_vk_image_desc;

// All that tells one VkImageView of an image from another. It has no padding.
typedef struct wtex_view_key {
    VkImageViewType type;
    VkFormat format;
    VkImageUsageFlags usage;
    VkComponentMapping swizzle;
    VkImageSubresourceRange range;
} wtex_view_key;

// A view for wtex's own commands, which lasts as long as its image.
typedef struct wtex_cached_view {
    struct wtex_cached_view *next;
    wtex_view_key key;
    VkImageView handle;        // null until it has been created
    uint64_t wanted_by;        // the number of the last plan that found it so
    VkFramebuffer framebuffer; // null until something has been drawn into it
} wtex_cached_view;

// The VkImage behind a texture, with what wtex tracks of it.
typedef struct wtex_vk_image {
    wtex_resource resource;
    VkImage handle;
    VmaAllocation memory; // NULL for a wrapped image
    wtex_vk_image_desc desc;
    const wtex_format_info *format_info;
    VkFormat vk_format;
    VkImageAspectFlags aspects; // of the real format, which may have a plane more than the texture
    VkImageUsageFlags usage;
    VkImageLayout layout; // outside wtex's commands; the resting layout after the first of them
    bool storable;        // shaders may store into it through an integer view
    bool raw;             // and copies may be dispatches that move its bits that way
    VkFormat drawn; // if it is not raw: the integer view through which copies may be drawn, if any
    bool patched;   // it is compressed, and many copies into it may go by way of a buffer
    uint8_t scatters_built; // the ways of copying into it by shader that have their pipelines
    uint8_t row_mask;       // rows in staging are best a multiple of one more than this many bytes
    bool host_copyable;
    bool host_readable;    // and reading it that way is fast
    bool no_slice_views;   // it is 3D, and a slice of it cannot be an attachment
    bool zeroed_together;  // the first use of any subresource zeroes them all
    bool was_attachment;   // in one of wtex's passes, however long ago
    bool host_busy;        // a host copy is using it without the lock
    atomic_bool contended; // a thread has had to wait for such a copy
    // The mips that the transfer queue may still write: neither the main queue nor the host has had
    // anything to do with them.
    uint32_t fresh_mips;
    uint64_t written_in;      // the batch that was open at the last write which bypassed it
    wtex_cached_view **views; // NULL, or a list for each layer or slice that a view starts at
    uint32_t layers;          // 1 for a 3D image, whose mip is one subresource
    // As in WebGPU, a subresource is uninitialized until it is written or zeroed. Each layer has a
    // bit for each such mip, and from bit 16 the same for stencil.
    uint32_t uninitialized_layers; // how many have a bit set
    uint32_t uninitialized[];
} wtex_vk_image;

// A remembered answer of vkGetPhysicalDeviceImageFormatProperties2.
typedef struct wtex_format_support {
    VkFormat format;
    VkFormat view_formats[2]; // the others in its format list, if it has a list
    VkImageType type;
    VkImageUsageFlags usage;
    VkImageCreateFlags flags;
    VkImageFormatProperties limits; // all zero if there is no such image
    bool host_copy_is_free;
} wtex_format_support;

// Recent answers, since some drivers take longer to give one than to create the image.
typedef struct wtex_support_cache {
    wtex_format_support answers[61];
} wtex_support_cache;

// A new image on its way. It is designed with the lock, and allocated without.
typedef struct wtex_image_order {
    wtex_vk_image *image;
    VkImageCreateInfo info;
    VkImageFormatListCreateInfo format_list;
    VkFormat view_formats[3];
    wtex_sharing sharing;
} wtex_image_order;

// Chooses the usage and flags of an image whose contents will all be uninitialized. If that
// succeeds, allocate the image or free it.
wtex_status wtex_vk_image_design(wtex_context *context, wtex_support_cache *cache,
                                 const wtex_vk_image_desc *desc, wtex_image_order *order);
VkResult wtex_vk_image_allocate(wtex_context *context, void *order);

// Describes an image that the application owns. NULL if memory ran out.
wtex_vk_image *wtex_vk_image_wrap(wtex_context *context, const wtex_vk_image_desc *desc,
                                  const wtex_vulkan_image *given);

wtex_destructor wtex_vk_image_free;

// The Vulkan usage that stands for a WebGPU usage, in an image of this format.
VkImageUsageFlags wtex_vk_usage(wtex_usage usage, const wtex_format_info *format_info);

// The resting layout that suits a usage.
VkImageLayout wtex_default_layout(wtex_usage usage, const wtex_format_info *format_info);

// The VkFormat of a view that has `format`; for UNDEFINED, the image's own.
VkFormat wtex_vk_image_view_format(const wtex_context *context, const wtex_vk_image *image,
                                   wtex_format format);

// Those of the application's extra usages that a view with this format can have.
VkImageUsageFlags wtex_vk_image_extra_view_usage(const wtex_context *context,
                                                 const wtex_vk_image *image, VkFormat format);

// Creates a view that the caller destroys.
wtex_status wtex_create_view(wtex_context *context, VkImage image, const wtex_view_key *key,
                             VkImageView *view);

// The image's entry for a view, which is added if there is none. NULL if memory ran out.
wtex_cached_view *wtex_vk_image_view(const wtex_context *context, wtex_vk_image *image,
                                     const wtex_view_key *key);

// A view with a lifetime of its own, which the application holds. It is retired apart from its
// image, and must be retired no later.
typedef struct wtex_lent_view {
    wtex_resource resource;
    VkImageView handle;
} wtex_lent_view;

// Needs no lock.
wtex_status wtex_lent_view_create(wtex_context *context, VkImage image, const wtex_view_key *key,
                                  wtex_lent_view **out);

// The logical size of a mip.
static inline wtex_size wtex_vk_image_mip(const wtex_vk_image *image, uint32_t mip) {
    return wtex_mip_size(image->desc.size, image->desc.dimension, mip);
}

static inline bool wtex_vk_image_is_3d(const wtex_vk_image *image) {
    return image->desc.dimension == WTEX_DIMENSION_3D;
}

// Whether the transfer queue has used it, and the main queue has yet to take it over.
static inline bool wtex_vk_image_awaits_acquire(const wtex_vk_image *image) {
    return image->resource.streamed.value && image->layout == VK_IMAGE_LAYOUT_UNDEFINED;
}

// Every subresource of the image.
static inline VkImageSubresourceRange wtex_vk_image_whole(const wtex_vk_image *image) {
    return (VkImageSubresourceRange){image->aspects, 0, image->desc.mips, 0, image->layers};
}

// The bits of `uninitialized` for these planes of a set of mips.
static inline uint32_t wtex_subresource_bits(uint32_t planes, uint32_t mips) {
    return (planes & ~(uint32_t)WTEX_PLANE_STENCIL ? mips : 0) |
           (planes & WTEX_PLANE_STENCIL ? mips << 16 : 0);
}

static inline void wtex_vk_image_set_uninitialized(wtex_vk_image *image, uint32_t layer,
                                                   uint32_t bits) {
    image->uninitialized_layers += (uint32_t)(bits != 0) - (image->uninitialized[layer] != 0);
    image->uninitialized[layer] = bits;
}

// How many of the layers in one mip are uninitialized, in colour or depth.
static inline uint32_t wtex_vk_image_count_uninitialized(const wtex_vk_image *image,
                                                         VkImageSubresourceLayers at) {
    uint32_t count = 0;
    for (uint32_t i = 0; image->uninitialized_layers && i < at.layerCount; i++)
        count += image->uninitialized[at.baseArrayLayer + i] >> at.mipLevel & 1;
    return count;
}

// Notes that a write has filled them without the main queue, while its batch `open_batch` was open.
static inline void wtex_vk_image_note_written(wtex_vk_image *image, VkImageSubresourceLayers at,
                                              uint64_t open_batch) {
    image->written_in = open_batch;
    for (uint32_t i = 0; image->uninitialized_layers && i < at.layerCount; i++) {
        uint32_t layer = at.baseArrayLayer + i;
        wtex_vk_image_set_uninitialized(image, layer,
                                        image->uninitialized[layer] & ~(1U << at.mipLevel));
    }
}

#endif
