// VkImages and their views.
#ifndef WTEX_VK_SURFACE_H
#define WTEX_VK_SURFACE_H

#include "vk/resource.h"

// A valid texture description, with every default filled in.
typedef struct wtex_surface_desc {
    wtex_size size;
    wtex_format format;
    wtex_dimension dimension;
    wtex_usage usage;
    uint32_t mips;
    uint32_t samples;
    bool sibling_views;    // views may have the format that differs by -srgb
    VkImageLayout resting; // UNDEFINED for a swapchain image
} wtex_surface_desc;

// All that tells one VkImageView of an image from another. It has no padding.
typedef struct wtex_view_key {
    VkImageViewType type;
    VkFormat format;
    VkImageUsageFlags usage;
    VkComponentMapping swizzle;
    VkImageSubresourceRange range;
} wtex_view_key;

typedef struct wtex_surface_view_entry {
    wtex_view_key key;
    VkImageView handle;
} wtex_surface_view_entry;

// The VkImage behind a texture, with what wtex tracks of it.
typedef struct wtex_surface {
    wtex_resource resource;
    VkImage handle;
    VmaAllocation memory; // NULL for a wrapped image
    wtex_surface_desc desc;
    const wtex_format_info *row;
    VkFormat format;
    VkImageAspectFlags aspects; // of the real format, which may have a plane more than the texture
    VkImageUsageFlags usage;
    VkImageLayout layout; // outside wtex's commands; the resting layout after the first of them
    bool raw;             // shaders may move its bits through an integer view
    bool host_copyable;
    atomic_bool host_busy;                     // a host copy runs without the lock
    WTEX_ARRAY(wtex_surface_view_entry) views; // they last as long as the image
    uint32_t layers;                           // 1 for a 3D image, whose mip is one subresource
    uint32_t blank_layers;                     // how many masks below are not 0
    uint32_t blank[]; // per layer: the mips still to be zeroed, those of stencil from bit 16
} wtex_surface;

// A remembered answer of vkGetPhysicalDeviceImageFormatProperties2.
typedef struct wtex_format_support {
    VkFormat format;
    VkImageType type;
    VkImageUsageFlags usage;
    VkImageCreateFlags flags;
    VkImageFormatProperties limits; // all zero if there is no such image
    bool host_copy_is_free;
} wtex_format_support;

// Creates an image whose contents are all blank. May let go of the lock.
wtex_status wtex_surface_create(wtex_gpu *gpu, const wtex_surface_desc *desc, const char *label,
                                wtex_surface **out);

// Adopts the application's image, without exposing it yet.
wtex_status wtex_surface_wrap(wtex_gpu *gpu, const wtex_surface_desc *desc,
                              const wtex_vulkan_image *image, wtex_surface **out);

// The Vulkan usage that stands for a WebGPU usage, in an image of this format.
VkImageUsageFlags wtex_vk_usage(wtex_usage usage, const wtex_format_info *row);

// The resting layout that suits a usage.
VkImageLayout wtex_default_layout(wtex_usage usage, const wtex_format_info *row);

// The integer format whose texels have this many bytes.
VkFormat wtex_raw_format(uint32_t bytes);

// The VkFormat of a view that has `format`; for UNDEFINED, the image's own.
VkFormat wtex_surface_view_format(const wtex_gpu *gpu, const wtex_surface *surface,
                                  wtex_format format);

// Creates a view that the caller destroys.
wtex_status wtex_create_view(wtex_gpu *gpu, VkImage image, const wtex_view_key *key,
                             VkImageView *view);

// A view of the image, made on first use and freed with the image.
wtex_status wtex_surface_view(wtex_gpu *gpu, wtex_surface *surface, const wtex_view_key *key,
                              VkImageView *view);

// A view with a lifetime of its own, which the application holds. It is retired apart from its
// image, and must be retired no later.
typedef struct wtex_lent_view {
    wtex_resource resource;
    VkImageView handle;
} wtex_lent_view;

wtex_status wtex_surface_lend_view(wtex_gpu *gpu, wtex_surface *surface, const wtex_view_key *key,
                                   const char *label, wtex_lent_view **out);

// The logical size of a mip.
static inline wtex_size wtex_surface_mip(const wtex_surface *surface, uint32_t mip) {
    return wtex_mip_size(surface->desc.size, surface->desc.dimension, mip);
}

static inline bool wtex_surface_is_3d(const wtex_surface *surface) {
    return surface->desc.dimension == WTEX_DIMENSION_3D;
}

// Every subresource of the image.
static inline VkImageSubresourceRange wtex_surface_whole(const wtex_surface *surface) {
    return (VkImageSubresourceRange){surface->aspects, 0, surface->desc.mips, 0, surface->layers};
}

// The bits of `blank` for these planes of a set of mips.
static inline uint32_t wtex_blank_bits(uint32_t planes, uint32_t mips) {
    return (planes & ~(uint32_t)WTEX_PLANE_STENCIL ? mips : 0) |
           (planes & WTEX_PLANE_STENCIL ? mips << 16 : 0);
}

static inline void wtex_surface_set_blank(wtex_surface *surface, uint32_t layer, uint32_t bits) {
    surface->blank_layers += (uint32_t)(bits != 0) - (surface->blank[layer] != 0);
    surface->blank[layer] = bits;
}

#endif
