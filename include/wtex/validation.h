// wtex's rules as pure functions over plain descriptions. They need no Vulkan, allocate nothing and
// keep no state, and they link alone as wtex::validation.
//
// Each function returns WTEX_OK and leaves `*error` alone, or returns the status of the first rule
// that is broken and fills `*error` (optional), whose message starts with `call`. The outputs,
// named `resolved`, are required, and hold a result only on success unless stated otherwise.
//
// An info stands for an object, and a NULL info for a NULL handle. The handles inside wtex.h's
// structures are never looked at: the info beside the structure counts. Texture, view and buffer
// infos come from the function that validates their creation; the caller keeps their state current.
#ifndef WTEX_VALIDATION_H
#define WTEX_VALIDATION_H

#include <wtex/wtex.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Objects

// A device. Its address is its identity.
typedef struct wtex_device_info {
    wtex_features features;
    wtex_limits limits;
    bool no_cube_arrays;        // the VkDevice has not enabled imageCubeArray
    wtex_limits adapter_limits; // what best_limits gives, for messages; may be zero
} wtex_device_info;

// A texture's present image. Every number is literal.
typedef struct wtex_texture_info {
    const char *label; // may be NULL, like every label
    const wtex_device_info *device;
    wtex_size size;
    wtex_format format;
    wtex_usage usage;
    wtex_dimension dimension;
    uint32_t mip_level_count;
    uint32_t sample_count;
    uint32_t max_mip_level_count; // the most that a resize gives it
    uint32_t real_format; // its VkFormat; compared in a resolve, and between depth or stencil
    bool sibling_views;   // its view formats include the one that differs by -srgb
    bool invalid;
    bool destroyed; // or replaced by a resize
    bool wrapped;
    bool swapchain;
    bool no_transfer_dst;  // its image cannot be a transfer destination
    bool no_cube_views;    // its image is not cube compatible
    const char *cause;     // why it is invalid, for messages; may be NULL
    bool swapped_channels; // as in wtex_wrap_info
} wtex_texture_info;

// A view, with its defaults filled in.
typedef struct wtex_view_info {
    const char *label;
    const wtex_texture_info *texture;
    wtex_format format;
    wtex_view_dimension dimension;
    wtex_usage usage;
    uint32_t planes; // of the texture's format
    uint32_t base_mip_level;
    uint32_t mip_level_count;
    uint32_t base_array_layer;
    uint32_t array_layer_count;
    char swizzle[5];
    bool invalid;
    const char *cause; // why it is invalid, for messages; may be NULL
} wtex_view_info;

// Bytes of a buffer.
typedef struct wtex_range {
    uint64_t offset, size;
} wtex_range;

// A buffer.
typedef struct wtex_buffer_info {
    const char *label;
    const wtex_device_info *device;
    uint64_t size;
    wtex_buffer_usage usage;
    wtex_map_state map_state;
    wtex_range mapping; // while it is mapped
    bool invalid;
    bool destroyed;
    const char *cause; // why it is invalid, for messages; may be NULL
} wtex_buffer_info;

// An encoder.
typedef struct wtex_encoder_info {
    const char *label;
    const wtex_device_info *device;
    bool finished;
    bool in_frame;       // made by wtex_frame_encoder
    size_t debug_groups; // that are open
    bool may_bind;       // after wtex_encoder_allow_bindings
} wtex_encoder_info;

// A command buffer.
typedef struct wtex_commands_info {
    const char *label;
    const wtex_device_info *device;
    bool invalid;
    bool used;         // an earlier submit took it, whether that succeeded or not
    const char *cause; // why it is invalid, for messages; may be NULL
} wtex_commands_info;

// ---- Arguments and devices

// The status that breaking a rule gives. WTEX_OK for a value that is no rule.
wtex_status wtex_rule_status(wtex_rule rule);

// Any required pointer or handle, called `name` in the message.
wtex_status wtex_validate_pointer(const char *call, const char *name, const void *pointer,
                                  wtex_error *error);

// `features` and all that they imply.
wtex_features wtex_implied_features(wtex_features features);

// What is wrong with `desc` (optional) on any adapter: its allocator, tuning and feature bits.
wtex_status wtex_validate_device_desc(const char *call, const wtex_device_desc *desc,
                                      wtex_error *error);

// requestDevice: the above, then the features and limits against `adapter`. `not_enabled` holds the
// features that `adapter` lacks only because an imported VkDevice has not enabled them.
wtex_status wtex_validate_device_request(const char *call, const wtex_device_desc *desc,
                                         const wtex_adapter_info *adapter,
                                         wtex_features not_enabled, wtex_device_info *resolved,
                                         wtex_error *error);

// pushErrorScope, and popErrorScope on a thread that has `depth` scopes open.
wtex_status wtex_validate_push_error_scope(const char *call, wtex_status filter, wtex_error *error);
wtex_status wtex_validate_pop_error_scope(const char *call, size_t depth, wtex_error *error);

// wtex_wait, on a device whose newest ticket is `newest`.
wtex_status wtex_validate_ticket(const char *call, uint64_t ticket, uint64_t newest,
                                 wtex_error *error);

// ---- Creating objects
//
// After a validation error `*resolved` describes the invalid object. Its label is `desc`'s pointer.

// createTexture.
wtex_status wtex_validate_texture_create(const char *call, const wtex_device_info *device,
                                         const wtex_texture_desc *desc, wtex_texture_info *resolved,
                                         wtex_error *error);

// createView. `desc` is optional.
wtex_status wtex_validate_view_create(const char *call, const wtex_texture_info *texture,
                                      const wtex_view_desc *desc, wtex_view_info *resolved,
                                      wtex_error *error);

// createBuffer. A buffer that is mapped at creation is mapped even if it is invalid.
wtex_status wtex_validate_buffer_create(const char *call, const wtex_device_info *device,
                                        const wtex_buffer_desc *desc, wtex_buffer_info *resolved,
                                        wtex_error *error);

// wtex_texture_resize. On success `*resolved` is the texture at its new size.
wtex_status wtex_validate_resize(const char *call, const wtex_texture_info *texture, uint32_t width,
                                 uint32_t height, wtex_texture_info *resolved, wtex_error *error);

// ---- Buffers
//
// `*resolved` is the range with WTEX_WHOLE_SIZE worked out.

// mapAsync.
wtex_status wtex_validate_map(const char *call, const wtex_buffer_info *buffer, wtex_map_mode mode,
                              uint64_t offset, uint64_t size, wtex_range *resolved,
                              wtex_error *error);

// wtex_buffer_map_wait: the buffer is waiting to map, or already mapped.
wtex_status wtex_validate_map_wait(const char *call, const wtex_buffer_info *buffer,
                                   wtex_error *error);

// getMappedRange, after the same mapping gave out the `earlier_count` ranges at `earlier`.
wtex_status wtex_validate_mapped_range(const char *call, const wtex_buffer_info *buffer,
                                       uint64_t offset, uint64_t size, const wtex_range *earlier,
                                       size_t earlier_count, wtex_range *resolved,
                                       wtex_error *error);

// writeBuffer. `data` may be NULL if `size` is 0.
wtex_status wtex_validate_write_buffer(const char *call, const wtex_device_info *device,
                                       const wtex_buffer_info *buffer, uint64_t offset,
                                       const void *data, size_t size, wtex_error *error);

// copyBufferToBuffer. `*resolved` is the source's range.
wtex_status wtex_validate_copy_buffer_to_buffer(const char *call, const wtex_encoder_info *encoder,
                                                const wtex_buffer_info *source,
                                                uint64_t source_offset,
                                                const wtex_buffer_info *destination,
                                                uint64_t destination_offset, uint64_t size,
                                                wtex_range *resolved, wtex_error *error);

// clearBuffer.
wtex_status wtex_validate_clear_buffer(const char *call, const wtex_encoder_info *encoder,
                                       const wtex_buffer_info *buffer, uint64_t offset,
                                       uint64_t size, wtex_range *resolved, wtex_error *error);

// ---- Copies

// How the blocks of a box lie in linear memory. An omitted stride is filled in as tight.
typedef struct wtex_linear_info {
    wtex_size size;       // the box in texels; it may be empty
    uint32_t plane;       // the one plane that is copied
    uint32_t block_bytes; // of that plane
    uint32_t rows;        // of blocks, in one layer of the box
    uint32_t rows_per_image;
    uint64_t row_bytes; // of one row of blocks, without padding
    uint64_t bytes_per_row;
    uint64_t offset;
    uint64_t bytes; // from `offset` to the end of the last row
} wtex_linear_info;

// writeTexture. `layout` is optional, and `data` may be NULL if `size` is 0.
wtex_status wtex_validate_write_texture(const char *call, const wtex_device_info *device,
                                        const wtex_texture_copy *destination,
                                        const wtex_texture_info *texture, const void *data,
                                        size_t size, const wtex_data_layout *layout,
                                        wtex_extent extent, wtex_linear_info *resolved,
                                        wtex_error *error);

// wtex_reserve_write, whose rows are tight, and wtex_reservation_commit.
wtex_status wtex_validate_reserve_write(const char *call, const wtex_device_info *device,
                                        const wtex_texture_copy *destination,
                                        const wtex_texture_info *texture, wtex_extent extent,
                                        wtex_linear_info *resolved, wtex_error *error);
wtex_status wtex_validate_commit(const char *call, const wtex_texture_info *texture, bool committed,
                                 wtex_error *error);

// copyBufferToTexture.
wtex_status wtex_validate_copy_buffer_to_texture(const char *call, const wtex_encoder_info *encoder,
                                                 const wtex_buffer_copy *source,
                                                 const wtex_buffer_info *buffer,
                                                 const wtex_texture_copy *destination,
                                                 const wtex_texture_info *texture,
                                                 wtex_extent extent, wtex_linear_info *resolved,
                                                 wtex_error *error);

// copyTextureToBuffer.
wtex_status wtex_validate_copy_texture_to_buffer(const char *call, const wtex_encoder_info *encoder,
                                                 const wtex_texture_copy *source,
                                                 const wtex_texture_info *texture,
                                                 const wtex_buffer_copy *destination,
                                                 const wtex_buffer_info *buffer, wtex_extent extent,
                                                 wtex_linear_info *resolved, wtex_error *error);

// copyTextureToTexture. One texture on both sides is one info.
wtex_status wtex_validate_copy_texture_to_texture(
    const char *call, const wtex_encoder_info *encoder, const wtex_texture_copy *source,
    const wtex_texture_info *source_texture, const wtex_texture_copy *destination,
    const wtex_texture_info *destination_texture, wtex_extent extent, wtex_error *error);

// copyExternalImageToTexture. `canvas` is the texture of a canvas source, and otherwise ignored.
wtex_status wtex_validate_copy_external(const char *call, const wtex_device_info *device,
                                        const wtex_external_source *source,
                                        const wtex_texture_info *canvas,
                                        const wtex_external_dest *destination,
                                        const wtex_texture_info *texture, wtex_extent extent,
                                        wtex_error *error);

// wtex_copy_canvas_to_texture.
wtex_status wtex_validate_copy_canvas(const char *call, const wtex_encoder_info *encoder,
                                      const wtex_external_source *source,
                                      const wtex_texture_info *canvas,
                                      const wtex_external_dest *destination,
                                      const wtex_texture_info *texture, wtex_extent extent,
                                      wtex_error *error);

// ---- Reads

// What a read takes from its texture, and what it delivers.
typedef struct wtex_read_info {
    wtex_linear_info texels; // tightly packed
    uint64_t bytes;          // delivered, as the format's bytes or as floats
} wtex_read_info;

// wtex_texture_read and its kin: all of mip 0 in layer or slice 0.
wtex_status wtex_validate_texture_read(const char *call, const wtex_texture_info *texture,
                                       wtex_read_as as, wtex_read_info *resolved,
                                       wtex_error *error);

// wtex_read_texture and wtex_read_texture_async.
wtex_status wtex_validate_read_texture(const char *call, const wtex_device_info *device,
                                       const wtex_texture_copy *source,
                                       const wtex_texture_info *texture, wtex_extent extent,
                                       wtex_read_as as, wtex_read_info *resolved,
                                       wtex_error *error);

// wtex_encoder_read.
wtex_status wtex_validate_encoder_read(const char *call, const wtex_encoder_info *encoder,
                                       const wtex_texture_copy *source,
                                       const wtex_texture_info *texture, wtex_extent extent,
                                       wtex_read_as as, wtex_read_info *resolved,
                                       wtex_error *error);

// Delivering a read of `bytes` from the texture `label` into `count` floats, or else bytes, at
// `data`, which may be NULL if `count` is 0.
wtex_status wtex_validate_read_destination(const char *call, const char *label, uint64_t bytes,
                                           const void *data, size_t count, bool floats,
                                           wtex_error *error);

// wtex_readback_wait. `frame_open`: the read is of a frame that has not ended.
wtex_status wtex_validate_readback_wait(const char *call, bool frame_open, wtex_error *error);

// ---- Attachments and mipmaps

// A wtex_attachment, with infos for its handles.
typedef struct wtex_attachment_info {
    const wtex_texture_info *texture;
    const wtex_view_info *view;
    uint32_t depth_slice;
    wtex_aspect aspect;
} wtex_attachment_info;

// The part of a texture that an attachment stands for.
typedef struct wtex_target_info {
    const wtex_texture_info *texture;
    wtex_format format; // the view's
    uint32_t planes;    // those that the command affects
    uint32_t mip_level;
    uint32_t z;     // the layer, or the slice of a 3D texture
    wtex_size size; // of the mip, with depth 1
} wtex_target_info;

// wtex_clear_attachment, and with no `value` wtex_discard_attachment.
wtex_status wtex_validate_attachment(const char *call, const wtex_encoder_info *encoder,
                                     const wtex_attachment_info *attachment,
                                     const wtex_clear_value *value, wtex_target_info *resolved,
                                     wtex_error *error);

// wtex_resolve_attachment. `resolved` takes the source, then the target.
wtex_status wtex_validate_resolve(const char *call, const wtex_encoder_info *encoder,
                                  const wtex_attachment_info *source,
                                  const wtex_attachment_info *target, wtex_target_info resolved[2],
                                  wtex_error *error);

// wtex_generate_mipmaps.
wtex_status wtex_validate_generate_mipmaps(const char *call, const wtex_encoder_info *encoder,
                                           const wtex_texture_info *texture, wtex_error *error);

// wtex_generate_mipmaps_with_options. `options` is optional. In `resolved` every count is literal.
wtex_status wtex_validate_mipmap_options(const char *call, const wtex_encoder_info *encoder,
                                         const wtex_texture_info *texture,
                                         const wtex_mipmap_options *options,
                                         wtex_mipmap_options *resolved, wtex_error *error);

// wtex_blit_texture. `resolved` takes the source's rectangle, then the destination's.
wtex_status wtex_validate_blit(const char *call, const wtex_encoder_info *encoder,
                               const wtex_blit_region *source, const wtex_texture_info *from,
                               const wtex_blit_region *destination, const wtex_texture_info *to,
                               wtex_rect resolved[2], wtex_error *error);

// A valid mip chain, blit or canvas copy that turns out to need a shader.
wtex_status wtex_validate_binding(const char *call, const wtex_encoder_info *encoder,
                                  wtex_error *error);

// wtex_encoder_allow_bindings.
wtex_status wtex_validate_allow_bindings(const char *call, const wtex_encoder_info *encoder,
                                         wtex_error *error);

// ---- Finishing and submitting
//
// Every function that takes an encoder first checks that it is not finished. Commands may use what
// is destroyed or mapped: that is checked at the submit or, in a frame's encoder, at the finish.

// finish. `frame_ended`: the encoder is of a frame that has ended.
wtex_status wtex_validate_finish(const char *call, const wtex_encoder_info *encoder,
                                 bool frame_ended, wtex_error *error);

// pushDebugGroup and popDebugGroup, and what finish demands of them.
wtex_status wtex_validate_push_debug_group(const char *call, const wtex_encoder_info *encoder,
                                           const char *label, wtex_error *error);
wtex_status wtex_validate_pop_debug_group(const char *call, const wtex_encoder_info *encoder,
                                          wtex_error *error);
wtex_status wtex_validate_debug_groups(const char *call, const wtex_encoder_info *encoder,
                                       wtex_error *error);

// wtex_encoder_submit, before its finish and its submit.
wtex_status wtex_validate_encoder_submit(const char *call, const wtex_encoder_info *encoder,
                                         wtex_error *error);

// One command buffer of a submit. `repeated`: it stands earlier in the same list.
wtex_status wtex_validate_submit(const char *call, const wtex_device_info *device,
                                 const wtex_commands_info *commands, bool repeated,
                                 wtex_error *error);

// One texture that submitted commands use. `layouts_stated`: by wtex_encoder_set_layouts.
wtex_status wtex_validate_submit_texture(const char *call, const wtex_texture_info *texture,
                                         bool layouts_stated, wtex_error *error);

// One buffer that submitted commands use.
wtex_status wtex_validate_submit_buffer(const char *call, const wtex_buffer_info *buffer,
                                        wtex_error *error);

// ---- Vulkan interop, in terms that need no Vulkan header

// What a wtex_vulkan_import holds.
typedef struct wtex_import_info {
    const char *missing; // the name of a required member that is NULL, if there is one
    bool lock_queue;
    bool unlock_queue;
    bool single_threaded;
} wtex_import_info;

// What the handles of an import turn out to be.
typedef struct wtex_imported_info {
    uint32_t major, minor;   // the Vulkan version
    bool timeline_semaphore; // is enabled
    uint32_t queue_family;
    bool graphics_and_compute; // that family exists and has both
    uint32_t transfer_queue_family;
    bool bad_transfer_queue; // one is lent, and its family does not exist or cannot copy
} wtex_imported_info;

// wtex_device_import, before and after it calls Vulkan.
wtex_status wtex_validate_import(const char *call, const wtex_import_info *import,
                                 wtex_error *error);
wtex_status wtex_validate_imported(const char *call, const wtex_imported_info *device,
                                   wtex_error *error);

// wtex_submit_vulkan2.
wtex_status wtex_validate_submit_2(const char *call, bool synchronization_2, wtex_error *error);

// What the wtex_vulkan_options of a texture or buffer hold.
typedef struct wtex_options_info {
    const char *label;
    bool of_buffer;
    uint32_t unfit_usage, unfit_flags; // the bits that wtex cannot give to such a resource
    bool lacks_device_address;         // it asks for an address, and that feature is not enabled
    uint32_t queue_family_count;
    const uint32_t *queue_families;
    uint32_t adapter_families; // how many there are; at most 32 count
} wtex_options_info;

// Those options. `*resolved` has a bit for each queue family that they name.
wtex_status wtex_validate_options(const char *call, const wtex_options_info *options,
                                  uint32_t *resolved, wtex_error *error);

// What a wtex_vulkan_image holds.
typedef struct wtex_wrap_info {
    bool has_image;
    bool has_layout;
    bool discard;
    bool swapchain;
    wtex_usage usage;         // the image's, as the nearest wtex bits
    uint32_t real_format;     // its VkFormat
    bool format_matches;      // that is one which the description's format may have
    bool mutable_format;      // VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT
    bool cube_compatible;     // VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT
    bool array_2d_compatible; // VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT
    bool swapped_channels;    // its red and blue lie the other way round from the format's
} wtex_wrap_info;

// wtex_texture_wrap, once wtex_validate_texture_create has passed and given `*texture`. Adds the
// facts of the image to `*texture`, which a validation error makes invalid.
wtex_status wtex_validate_wrap(const char *call, const wtex_wrap_info *image,
                               wtex_texture_info *texture, wtex_error *error);

// A VkImageLayout.
typedef struct wtex_layout_info {
    uint32_t value;
    const char *name; // NULL for a value that wtex cannot leave an image in
    wtex_usage needs; // the image must have one of these usages; 0 for no such demand
    uint32_t planes;  // its format must have one of these planes; 0 for no such demand
} wtex_layout_info;

// A resting or present layout, called `name` in the message, for a texture whose image has `usage`.
wtex_status wtex_validate_layout(const char *call, const char *name,
                                 const wtex_texture_info *texture, wtex_usage usage,
                                 const wtex_layout_info *layout, wtex_error *error);

// wtex_encoder_set_layouts for a texture whose image has `usage`. `before` is NULL for UNDEFINED.
wtex_status wtex_validate_set_layouts(const char *call, const wtex_encoder_info *encoder,
                                      const wtex_texture_info *texture, wtex_usage usage,
                                      const wtex_layout_info *before, const wtex_layout_info *after,
                                      wtex_error *error);

// Asking for a VkImage, a VkImageView or a VkBuffer.
wtex_status wtex_validate_expose_texture(const char *call, const wtex_texture_info *texture,
                                         wtex_error *error);
wtex_status wtex_validate_expose_view(const char *call, const wtex_view_info *view,
                                      wtex_error *error);
wtex_status wtex_validate_expose_buffer(const char *call, const wtex_buffer_info *buffer,
                                        wtex_error *error);

#ifdef __cplusplus
}
#endif
#endif
