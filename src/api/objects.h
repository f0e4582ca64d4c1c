// Textures, views and buffers.
#ifndef WTEX_API_OBJECTS_H
#define WTEX_API_OBJECTS_H

#include "api/device.h"
#include "api/ranges.h"

// What the getters tell of a texture. They take no lock, so it never changes but for the atomics.
typedef struct wtex_texture_face {
    wtex_texture_desc created;
    wtex_format sibling; // what `created.view_formats` points to
    VkImageLayout resting;
    VkFormat vk_format;
    _Atomic(const char *) label;
    _Atomic uint64_t bytes;   // of its image's memory
    _Atomic uint64_t resized; // 0, or the width, height and mip count of the last resize
} wtex_texture_face;

struct wtex_texture {
    wtex_device *device;
    size_t refs;
    wtex_texture_info info;
    wtex_vk_image *image; // NULL if invalid or destroyed; gone too once the device is closed
    _Atomic uint64_t generation;
    uint64_t encoder;             // the serial of the last encoder that noted this generation
    wtex_lent_view *default_view; // once the application has asked for it
    wtex_view *lent;              // the views that have a VkImageView
    wtex_texture_face face;
    char *label_room; // NULL until its label is changed: see labels.c
};

struct wtex_view {
    size_t refs;
    char *label_room;
    wtex_texture *texture;
    uint64_t generation;
    wtex_texture_info texture_then; // as it was at that generation
    wtex_view_info info;
    wtex_lent_view *lent;
    wtex_view *previous, *next;
};

struct wtex_buffer {
    wtex_device *device;
    size_t refs;
    wtex_buffer_info info;
    wtex_vk_buffer *vk; // as a texture's image
    uint64_t encoder;
    bool mapped_at_creation;
    bool born_lost;
    _Atomic wtex_map_state shown_state; // `info.map_state`, for the getter
    _Atomic(const char *) shown_label;  // likewise
    char *label_room;
    // While it is mapped or waiting to map:
    bool writable;
    bool busy; // see mapping.c
    wtex_ticket map_ticket;
    wtex_shadow *shadow;
    wtex_ranges ranges;
};

// The description of an object that may be NULL.
static inline const wtex_texture_info *wtex_texture_info_of(const wtex_texture *texture) {
    return texture ? &texture->info : NULL;
}

static inline const wtex_texture_info *wtex_copy_info_of(const wtex_texture_copy *copy) {
    return copy ? wtex_texture_info_of(copy->texture) : NULL;
}

// Where a validated copy starts. Its image is NULL if the texture is destroyed.
static inline wtex_place wtex_place_of(const wtex_texture_copy *copy) {
    const wtex_texture *texture = copy->texture;
    uint32_t planes = wtex_format_planes(&wtex_formats[texture->info.format], copy->aspect);
    return (wtex_place){
        texture->image,  copy->origin.x, copy->origin.y, copy->origin.z, (uint16_t)copy->mip_level,
        (uint16_t)planes};
}

static inline wtex_place wtex_external_place_of(const wtex_external_dest *destination) {
    return wtex_place_of(&(wtex_texture_copy){destination->texture, destination->mip_level,
                                              destination->origin, destination->aspect});
}

static inline bool wtex_size_is_empty(wtex_size size) {
    return !size.width || !size.height || !size.depth;
}

// Makes the handle of a texture whose validation gave `info` and `status`. It has no image yet,
// and is invalid until it adopts one. `*out` stays NULL if the status is a thrown one.
wtex_status wtex_texture_new(wtex_call *call, const wtex_texture_info *info, wtex_status status,
                             wtex_texture **out);
void wtex_texture_adopt(wtex_texture *texture, wtex_vk_image *image);

// Ends a call that makes `*texture`, if that pointer is given, with `status`: see wtex_keep_cause.
wtex_status wtex_texture_conclude(wtex_call *call, wtex_status status, wtex_texture **texture);

// The image for a validated texture, resting in `layout` or, if UNDEFINED, the default.
wtex_vk_image_desc wtex_vk_image_desc_of(const wtex_texture_info *info, VkImageLayout layout);

// Drop a reference, and with the last one the object.
void wtex_texture_unref(wtex_texture *texture);
void wtex_buffer_unref(wtex_buffer *buffer);

// Retires a view's VkImageView.
void wtex_view_retire(wtex_view *view);

// The description of a view or buffer that may be NULL, brought up to date.
const wtex_view_info *wtex_view_info_of(const wtex_call *call, wtex_view *view);
const wtex_buffer_info *wtex_buffer_info_of(const wtex_call *call, wtex_buffer *buffer);

// Ends a buffer's mapping, if it has one, without writing anything. `dirty`: the host may have
// written to the buffer's own memory since that was last flushed.
void wtex_buffer_drop_mapping(wtex_buffer *buffer, bool dirty);

// Gives a buffer that is mapped at creation its zeroed memory.
wtex_status wtex_buffer_map_new_unlocking(wtex_buffer *buffer);

// Validate the Vulkan options of a texture or buffer that is otherwise valid, and fill `*extras`.
wtex_status wtex_resolve_texture_options(wtex_call *call, const wtex_texture_info *texture,
                                         const wtex_vulkan_options *options, wtex_extras *extras);
wtex_status wtex_resolve_buffer_options(wtex_call *call, const wtex_buffer_info *buffer,
                                        const wtex_vulkan_options *options, wtex_extras *extras);

// What the rules need to know of a layout for a texture, and of an image's usage.
wtex_layout_info wtex_describe_layout(const wtex_gpu *gpu, const wtex_texture_info *texture,
                                      VkImageLayout layout);
wtex_usage wtex_usage_from_vk(VkImageUsageFlags usage, wtex_format format);

#endif
