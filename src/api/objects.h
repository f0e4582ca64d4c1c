// Textures, views and buffers.
#ifndef WTEX_API_OBJECTS_H
#define WTEX_API_OBJECTS_H

#include "api/device.h"

struct wtex_texture {
    wtex_device *device;
    size_t refs;
    wtex_texture_info info;
    wtex_surface *surface; // NULL if invalid or destroyed; gone too once the device is closed
    uint64_t generation;
    uint64_t encoder; // the serial of the last encoder that noted this generation
    wtex_view *lent;  // the views that have a VkImageView
    wtex_format sibling;
    VkImageLayout resting;
};

struct wtex_view {
    wtex_texture *texture;
    uint64_t generation;
    wtex_texture_info image; // the texture as it was at that generation
    wtex_view_info info;
    wtex_lent_view *lent;
    wtex_view *previous, *next;
};

struct wtex_buffer {
    wtex_device *device;
    size_t refs;
    wtex_buffer_info info;
    wtex_store *store; // as a texture's surface
    uint64_t encoder;
    bool mapped_at_creation;
    bool born_lost;
    // While it is mapped or waiting to map:
    bool writable;
    uint64_t map_ticket;
    uint8_t *shadow; // stands in for memory that the host cannot see
    WTEX_ARRAY(wtex_range) ranges;
};

// The description of an object that may be NULL.
static inline const wtex_texture_info *wtex_texture_info_of(const wtex_texture *texture) {
    return texture ? &texture->info : NULL;
}

static inline const wtex_texture_info *wtex_copy_info_of(const wtex_texture_copy *copy) {
    return copy ? wtex_texture_info_of(copy->texture) : NULL;
}

// Where a validated copy starts. Its surface is NULL if the texture is destroyed.
static inline wtex_place wtex_place_of(const wtex_texture_copy *copy) {
    const wtex_texture *texture = copy->texture;
    uint32_t planes = wtex_format_planes(&wtex_formats[texture->info.format], copy->aspect);
    return (wtex_place){texture->surface,          copy->origin.x,  copy->origin.y, copy->origin.z,
                        (uint16_t)copy->mip_level, (uint16_t)planes};
}

static inline bool wtex_size_is_empty(wtex_size size) {
    return !size.width || !size.height || !size.depth;
}

// Makes the handle of a texture whose validation gave `info` and `status`. It has no surface yet,
// and is invalid until it adopts one. `*out` stays NULL if the status is a thrown one.
wtex_status wtex_texture_new(wtex_call *call, const wtex_texture_info *info, wtex_status status,
                             wtex_texture **out);
void wtex_texture_adopt(wtex_texture *texture, wtex_surface *surface);

// The surface for a validated texture, resting in `layout` or, if UNDEFINED, the default.
wtex_surface_desc wtex_surface_desc_of(const wtex_texture_info *info, VkImageLayout layout);

// Drop a reference, and with the last one the object.
void wtex_texture_unref(wtex_texture *texture);
void wtex_buffer_unref(wtex_buffer *buffer);

// Retires the VkImageViews of a texture whose image is going.
void wtex_views_retire(wtex_texture *texture);

// The description of a view or buffer that may be NULL, brought up to date.
const wtex_view_info *wtex_view_info_of(const wtex_call *call, wtex_view *view);
const wtex_buffer_info *wtex_buffer_info_of(const wtex_call *call, wtex_buffer *buffer);

// Ends a buffer's mapping, if it has one, without writing anything.
void wtex_buffer_drop_mapping(wtex_buffer *buffer);

// Gives a buffer that is mapped at creation its zeroed memory.
wtex_status wtex_buffer_map_new(wtex_call *call, wtex_buffer *buffer);

// What the rules need to know of a layout for a texture, and of an image's usage.
wtex_layout_info wtex_describe_layout(const wtex_gpu *gpu, const wtex_texture_info *texture,
                                      VkImageLayout layout);
wtex_usage wtex_usage_from_vk(VkImageUsageFlags usage, wtex_format format);

#endif
