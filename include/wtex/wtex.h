// wtex: WebGPU's textures for Vulkan. This header needs no Vulkan header; see vulkan.h for interop.
//
// Errors. A call that fails changes nothing and returns a status at once. Validation,
// out-of-memory and internal errors also go to the calling thread's innermost matching scope, else
// to the device's error callback. What JavaScript would throw skips the scopes and goes straight to
// the callback. A NULL in place of a call's first handle leads to no device, so that error is
// printed to stderr. On a lost device, calls return WTEX_DEVICE_LOST and raise no GPU error; what
// JavaScript would throw is still reported, and scopes and unmapping still succeed.
//
// Handles. As in WebGPU, a create call that fails still gives a handle, to an invalid object whose
// use is an error; it gives NULL only where JavaScript throws or host memory ran out. Release every
// handle once, and once more for each retain, in any order. Retaining or releasing NULL does
// nothing. Destroy frees the GPU memory early and leaves the handle valid.
//
// Threads. Any thread may make any call, but calls on one encoder, readback or reservation must not
// overlap. Memory passed to a call is the caller's again when it returns. Getters take no lock.
// Polls, small writes, views, encoding, frames and submits wait neither for the GPU nor for another
// thread's compile, allocation, zeroing or copy; docs/api.md has the whole contract and its limits.
#ifndef WTEX_WTEX_H
#define WTEX_WTEX_H

#include <wtex/external.h>
#include <wtex/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// A timeout that never ends. Timeouts are in nanoseconds, and 0 polls.
#define WTEX_FOREVER UINT64_MAX

// ---- Adapters and devices

// What kind of hardware an adapter is.
typedef enum wtex_adapter_type {
    WTEX_ADAPTER_OTHER = 0,
    WTEX_ADAPTER_INTEGRATED,
    WTEX_ADAPTER_DISCRETE,
    WTEX_ADAPTER_VIRTUAL,
    WTEX_ADAPTER_CPU
} wtex_adapter_type;

// An adapter, with all that a device on it may ask for.
typedef struct wtex_adapter_info {
    char name[256];
    char driver[256]; // the driver's own description of its version
    uint32_t vendor_id;
    uint32_t device_id;
    wtex_adapter_type type;
    wtex_features features;
    wtex_limits limits;
} wtex_adapter_info;

// Describes the adapters that can run wtex, best first. Fills up to `capacity` of `adapters` and
// sets `*count` to how many there are. With none it is WTEX_UNAVAILABLE. The cause of a failure is
// in `error` or, without one, is printed to stderr.
wtex_status wtex_list_adapters(wtex_adapter_info *adapters, uint32_t capacity, uint32_t *count,
                               wtex_error *error);

// Why a device was lost.
typedef enum wtex_lost_reason {
    WTEX_LOST_UNKNOWN = 1,
    WTEX_LOST_DESTROYED = 2
} wtex_lost_reason;

// Host memory for wtex's own objects. Set both functions or neither. They must be thread-safe and
// must not call wtex.
typedef struct wtex_allocator {
    void *(*allocate)(void *user, size_t size); // aligned as by malloc; NULL on failure
    void (*free)(void *user, void *memory);     // never given NULL
    void *user;
} wtex_allocator;

// When one of the ways to move texels is taken. All of them give the same bytes, but that
// mipmaps and blits may round differently.
typedef enum wtex_path {
    WTEX_PATH_AUTO = 0, // where it is known to be faster
    WTEX_PATH_NEVER,
    WTEX_PATH_ALWAYS, // wherever the device and the work allow it; for tests and measurement
    WTEX_PATH_FORCE_32 = 0x7FFFFFFF
} wtex_path;

// Trade-offs of speed and memory. The defaults suit most programs.
typedef struct wtex_tuning {
    // Bytes of staging before large writes wait for the GPU. The default is 64 MiB, and 256 MiB
    // while another thread's frames are on the queue.
    uint64_t staging_cap;
    uint32_t worker_threads;  // count, held to 15; default by the number of cores, at most 7
    wtex_path host_copy;      // VK_EXT_host_image_copy, for idle unexposed textures
    wtex_path compute_copy;   // copies as compute dispatches; adds storage usage
    wtex_path shader_convert; // external images converted in a shader instead of on the CPU
    wtex_path bands;          // large transfers cross the bus while the CPU is still at them
    wtex_path draw_copy;      // copies and filters as draws; adds attachment usage
    wtex_path inline_write;   // small buffer writes as vkCmdUpdateBuffer
    wtex_path transfer_queue; // large writes cross the bus beside the frames, not between them
    wtex_path blit; // vkCmdBlitImage for mipmaps and blits, where its filter is the right one
} wtex_tuning;

// GPURequestAdapterOptions and GPUDeviceDescriptor. Callbacks run on the thread whose call caused
// them, with no lock held, and may call wtex.
typedef struct wtex_device_desc {
    const char *label;
    const char *adapter;    // part of the wanted adapter's name, in any case; default the best one
    uint32_t adapter_index; // which of the adapters that match, best first
    bool low_power;         // rank integrated GPUs above discrete ones
    wtex_features required_features;
    wtex_features optional_features; // enabled where the adapter has them
    wtex_limits required_limits;     // a value below the default gives the default
    bool best_limits;                // take the adapter's limits instead
    void (*on_error)(void *user, const wtex_error *error); // default: print to stderr
    void (*on_lost)(void *user, wtex_lost_reason reason, const char *message); // called once
    void *user;
    wtex_allocator allocator;
    wtex_tuning tuning;
} wtex_device_desc;

// Creates a device with a VkDevice of its own. `desc` and `error` are optional. On failure
// `*device` is NULL, and the cause is in `error` or, without one, goes to the error callback.
wtex_status wtex_device_create(const wtex_device_desc *desc, wtex_device **device,
                               wtex_error *error);

// Submits the batched writes, waits for all work on the queue, frees every Vulkan object of the
// device, unmaps its buffers and loses it. Reads that were not collected are lost with it. Handles
// stay valid. Destroying twice is harmless.
void wtex_device_destroy(wtex_device *device);

// Share the handle, and release it. The last release destroys the device. Later calls on its
// objects run no callback; what JavaScript would throw is printed to stderr.
void wtex_device_retain(wtex_device *device);
void wtex_device_release(wtex_device *device);

// The device's adapter, the features that are on, and the limits in force. All zero for NULL.
wtex_adapter_info wtex_device_adapter(const wtex_device *device);
wtex_features wtex_device_features(const wtex_device *device);
wtex_limits wtex_device_limits(const wtex_device *device);

// Starts catching the calling thread's errors of one status: WTEX_VALIDATION_ERROR,
// WTEX_OUT_OF_MEMORY or WTEX_INTERNAL_ERROR.
wtex_status wtex_push_error_scope(wtex_device *device, wtex_status filter);

// Ends the calling thread's innermost scope and returns WTEX_OK, with the first error that it
// caught in `*error` (optional), whose status is WTEX_OK if there was none. With no scope open it
// is an operation error. On a lost device it always succeeds, and gives no error.
wtex_status wtex_pop_error_scope(wtex_device *device, wtex_error *error);

// What a device holds now, and what it has done since it was made.
typedef struct wtex_stats {
    uint64_t staging_bytes;      // host-visible memory for uploads and reads
    uint64_t peak_staging_bytes; // the most that it has been
    uint64_t scratch_bytes;      // device memory that transfers pass through
    uint64_t images;             // VkImages not yet freed or, if wrapped, not yet let go
    uint64_t submits;            // vkQueueSubmit calls
    uint64_t barriers;           // vkCmdPipelineBarrier calls
    uint64_t copy_commands;      // vkCmdCopy* and vkCmdUpdateBuffer calls
    uint64_t zero_fills;         // lazy clears
    uint64_t compute_copies;     // dispatches that copied
    uint64_t shader_conversions; // dispatches and draws that converted or filtered
    uint64_t host_copies;        // transfers made by host image copy
    uint64_t bands;              // parts of transfers that were cut up
    uint64_t draw_copies;        // draws that copied
    uint64_t streamed_bytes;     // of writes, that crossed on the transfer queue
    uint64_t used_bytes;         // device memory of the textures and buffers that are not yet freed
    uint64_t reserved_bytes;     // all memory from Vulkan: that, staging, scratch and room for more
    uint64_t blits;              // vkCmdBlitImage calls
} wtex_stats;

// The device's figures. All zero for NULL.
wtex_stats wtex_device_stats(wtex_device *device);

// Compiles every pipeline that the device may need, while other threads go on. No later call
// compiles. Without it, a call that needs a pipeline builds it, and a large conversion or mip chain
// gets a faster one for just its formats; those that exist by now stay in use. The exception is a
// blit to a wrapped image that is no transfer destination, which may need one for its format.
wtex_status wtex_device_warm_up(wtex_device *device);

// Frees the staging and scratch memory that no unfinished work uses, and gives empty blocks back to
// Vulkan. After wtex_wait_idle that is all, but for what open frames and uncollected reads hold,
// and the spare image of a resolve or clear, which goes once the next submit has finished.
void wtex_device_trim(wtex_device *device);

// ---- Textures and views

// createTexture. The texture reads as zero until it is written.
wtex_status wtex_texture_create(wtex_device *device, const wtex_texture_desc *desc,
                                wtex_texture **texture);

// A usage for general use that is valid with the rest of `desc`: TEXTURE_BINDING, both copy flags
// if it has one sample, and RENDER_ATTACHMENT where its format and dimension allow it.
wtex_usage wtex_default_usage(const wtex_device *device, const wtex_texture_desc *desc);

// Frees the texture's memory once the work that uses it has finished. Later use is an error; reads
// already started are unharmed. Destroying twice, or destroying a wrapped texture, does nothing.
void wtex_texture_destroy(wtex_texture *texture);

// Share the handle, and release it. After the last release the texture is destroyed, once no view,
// encoder or command buffer uses it.
void wtex_texture_retain(wtex_texture *texture);
void wtex_texture_release(wtex_texture *texture);

// The texture's description, with defaults filled in. Its pointers last as long as the handle.
wtex_texture_desc wtex_texture_describe(wtex_texture *texture);

// The texture's format, and the size of its first mip. Zero for NULL.
wtex_format wtex_texture_format(wtex_texture *texture);
uint32_t wtex_texture_width(wtex_texture *texture);
uint32_t wtex_texture_height(wtex_texture *texture);

// The device memory that its image takes. 0 if it is NULL, invalid, destroyed or wrapped.
uint64_t wtex_texture_bytes(wtex_texture *texture);

// Change the label that messages and captures show, to at most 255 bytes of `label` (optional). The
// text that a description points to may change with it. These work on invalid objects too.
wtex_status wtex_texture_set_label(wtex_texture *texture, const char *label);
wtex_status wtex_view_set_label(wtex_view *view, const char *label);
wtex_status wtex_buffer_set_label(wtex_buffer *buffer, const char *label);

// Swaps in a zeroed image of the new width and height and destroys the old one: its views, and
// commands that were encoded with it and not yet submitted, become errors. The same size changes
// nothing and keeps the contents. A texture that was created with a full chain of two mips or more
// keeps a full chain; any other, one created at 1x1 too, keeps as many of its mips as fit. On
// failure the old image stays. A wrapped texture is a type error.
wtex_status wtex_texture_resize(wtex_texture *texture, uint32_t width, uint32_t height);

// How many times the image was swapped. When it changes, rebuild views and descriptors.
uint64_t wtex_texture_generation(wtex_texture *texture);

// createView. `desc` is optional. The view is of the texture's present image.
wtex_status wtex_view_create(wtex_texture *texture, const wtex_view_desc *desc, wtex_view **view);

// Share the handle, and release it. After the last release its VkImageView is freed, once the work
// that may use it has finished.
void wtex_view_retain(wtex_view *view);
void wtex_view_release(wtex_view *view);

// ---- Reading textures
//
// A read is submitted during the call. It sees all that was written or submitted before it and
// nothing after. The texture needs COPY_SRC and one sample. Rows are tight, top row first.

// Reads mip 0 of layer or slice 0 into `size` bytes at `data`, and waits for it. Takes every
// uncompressed colour format and depth32float; any other is a type error.
wtex_status wtex_texture_read(wtex_texture *texture, void *data, size_t size);

// The same as WTEX_READ_FLOATS, into `count` floats. Integer formats are a type error.
wtex_status wtex_texture_read_floats(wtex_texture *texture, float *data, size_t count);

// Starts either of the two reads above and returns at once. `*readback` is NULL on failure.
wtex_status wtex_texture_read_async(wtex_texture *texture, wtex_read_as as,
                                    wtex_readback **readback);

// Reads any box of one mip into `size` bytes at `data`, and waits for it. As bytes it also takes
// compressed blocks, and any rectangle of a depth or stencil aspect that WebGPU can copy out.
wtex_status wtex_read_texture(wtex_device *device, const wtex_texture_copy *source,
                              wtex_extent extent, wtex_read_as as, void *data, size_t size);

// Starts that read and returns at once. `*readback` is NULL on failure.
wtex_status wtex_read_texture_async(wtex_device *device, const wtex_texture_copy *source,
                                    wtex_extent extent, wtex_read_as as, wtex_readback **readback);

// The bytes that the read delivers, and the box that it covers. Zero for NULL.
size_t wtex_readback_size(const wtex_readback *readback);
wtex_extent wtex_readback_extent(const wtex_readback *readback);

// Delivers the read into `size` bytes at `data` if it has finished; else returns WTEX_PENDING and
// writes nothing. Reads may be collected in any order, and more than once.
wtex_status wtex_readback_poll(wtex_readback *readback, void *data, size_t size);

// Waits for the read and delivers it.
wtex_status wtex_readback_wait(wtex_readback *readback, void *data, size_t size);

// Sets `*data` to the read where it lies, which saves the copy: wtex_readback_size bytes that last
// until the release or the device's destroy. WTEX_PENDING at the timeout, with `*data` NULL. Floats
// are converted into memory that the readback owns.
wtex_status wtex_readback_map(wtex_readback *readback, uint64_t timeout_ns, const void **data);

// Releases the read, finished or not, and its staging memory.
void wtex_readback_release(wtex_readback *readback);

// ---- Buffers

// createBuffer. The buffer reads as zero until it is written. An invalid buffer that is mapped at
// creation can still be written through its mapping, as in WebGPU, unless it is larger than
// max_buffer_size: that is a range error.
wtex_status wtex_buffer_create(wtex_device *device, const wtex_buffer_desc *desc,
                               wtex_buffer **buffer);

// Unmaps the buffer and frees its memory once the work that uses it has finished.
void wtex_buffer_destroy(wtex_buffer *buffer);

// Share the handle, and release it. After the last release the buffer is destroyed, once no encoder
// or command buffer uses it.
void wtex_buffer_retain(wtex_buffer *buffer);
void wtex_buffer_release(wtex_buffer *buffer);

// The description that the buffer was made with. Its label lasts as long as the handle.
wtex_buffer_desc wtex_buffer_describe(const wtex_buffer *buffer);

// mapState. A pending map becomes mapped only in wtex_buffer_map_wait.
wtex_map_state wtex_buffer_map_state(wtex_buffer *buffer);

// mapAsync: starts to map `size` bytes (or WTEX_WHOLE_SIZE) from `offset`. A refusal leaves the
// state as it was.
wtex_status wtex_buffer_map_async(wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                                  uint64_t size);

// Waits for a pending map: WTEX_OK once the buffer is mapped, WTEX_PENDING at the timeout. If the
// buffer is unmapped or destroyed first, it is an operation error.
wtex_status wtex_buffer_map_wait(wtex_buffer *buffer, uint64_t timeout_ns);

// Both of the above: maps, and waits until it is done.
wtex_status wtex_buffer_map(wtex_buffer *buffer, wtex_map_mode mode, uint64_t offset,
                            uint64_t size);

// getMappedRange: sets `*data` to `size` bytes (or WTEX_WHOLE_SIZE) from `offset` in the buffer,
// valid until it is unmapped. The ranges of one mapping may not overlap. Do not write to a range
// that is mapped for reading.
wtex_status wtex_buffer_mapped_range(wtex_buffer *buffer, uint64_t offset, uint64_t size,
                                     void **data);

// Ends a mapping or cancels a pending one. Out of memory, the buffer stays mapped.
wtex_status wtex_buffer_unmap(wtex_buffer *buffer);

// ---- The queue
//
// Writes are batched in call order. They have reached the VkQueue by the next submit, read or
// flush, and each is one step in queue order.

// writeTexture, from `size` bytes at `data`. `layout` is optional for a single row of blocks.
wtex_status wtex_write_texture(wtex_device *device, const wtex_texture_copy *destination,
                               const void *data, size_t size, const wtex_data_layout *layout,
                               wtex_extent extent);

// Whole mips in memory, as a texture file has them: tight rows of blocks, top row first.
typedef struct wtex_mip_chain {
    const void *data;
    size_t size;
    // The default order is KTX's, in which a mip holds all of its layers or slices. `by_layer` is
    // DDS's, in which a layer holds all of its mips.
    bool by_layer;
    // Optional: where in `data` each mip starts, largest first; with `by_layer`, each mip of the
    // first layer, then of the next. By default each follows the one before it.
    const size_t *offsets;
    uint32_t base_mip_level;
    uint32_t mip_level_count; // count, default all the rest
    uint32_t base_array_layer;
    uint32_t array_layer_count; // count, default all the rest; a 3D texture ignores it
} wtex_mip_chain;

// A wtex_write_texture for each mip of the chain, with the sizes and strides worked out. All are
// validated before any is made. Out of memory, the first few may have been made: repeat the call.
wtex_status wtex_write_mips(wtex_device *device, wtex_texture *texture,
                            const wtex_mip_chain *chain);

// writeTexture in two steps, so that a decoder or read() can write straight into staging. This one
// validates the box, and sets `*data` to zeroed memory for its tight rows of blocks, `*size` bytes
// (optional) that may be read as well. It lasts until the commit, the release or the device's
// destroy. At the staging cap it waits as wtex_write_texture would, but returns WTEX_PENDING at the
// timeout. `*reservation` is NULL unless it returns WTEX_OK.
wtex_status wtex_reserve_write(wtex_device *device, const wtex_texture_copy *destination,
                               wtex_extent extent, uint64_t timeout_ns,
                               wtex_reservation **reservation, void **data, size_t *size);

// Writes that memory to the box, at this point in queue order. It may succeed once, and not after
// the texture is destroyed or resized. A failure leaves the memory as it is.
wtex_status wtex_reservation_commit(wtex_reservation *reservation);

// Releases the handle. A write that was not committed is cancelled.
void wtex_reservation_release(wtex_reservation *reservation);

// writeBuffer. `offset` and `size` are multiples of 4.
wtex_status wtex_write_buffer(wtex_device *device, wtex_buffer *buffer, uint64_t offset,
                              const void *data, size_t size);

// copyExternalImageToTexture. An unusable source, or a rectangle outside it, is an operation
// error; a bad destination is a validation error. A canvas is read at this point in queue order.
wtex_status wtex_copy_external_image_to_texture(wtex_device *device,
                                                const wtex_external_source *source,
                                                const wtex_external_dest *destination,
                                                wtex_extent extent);

// queue.submit: runs all of the command buffers or none. Either way they are used up, except out
// of memory, when the call may be repeated. The handles must still be released.
wtex_status wtex_submit(wtex_device *device, size_t count, wtex_commands *const *commands);

// Submits the batched writes. `*ticket` (optional) stands for all work given to wtex so far, and
// for the application's own submits from before an exposed resource was destroyed or released.
wtex_status wtex_flush(wtex_device *device, uint64_t *ticket);

// onSubmittedWorkDone: WTEX_OK once the ticket's work has finished, WTEX_PENDING at the timeout.
wtex_status wtex_wait(wtex_device *device, uint64_t ticket, uint64_t timeout_ns);

// Flushes, and waits for all work given to wtex so far.
wtex_status wtex_wait_idle(wtex_device *device);

// ---- Encoders
//
// A refused command returns its status and makes the encoder invalid; the error is raised at
// finish. A command that runs out of memory is not recorded and may be retried.

// createCommandEncoder. `label` is optional, and becomes a region around its commands in a capture.
wtex_status wtex_encoder_create(wtex_device *device, const char *label, wtex_encoder **encoder);

// pushDebugGroup and popDebugGroup: a region in a capture, where the instance has debug utils. They
// add no barrier. Pop every group before finishing. Regions show to a depth of 32.
wtex_status wtex_push_debug_group(wtex_encoder *encoder, const char *label);
wtex_status wtex_pop_debug_group(wtex_encoder *encoder);

// copyTextureToTexture.
wtex_status wtex_copy_texture_to_texture(wtex_encoder *encoder, const wtex_texture_copy *source,
                                         const wtex_texture_copy *destination, wtex_extent extent);

// copyBufferToTexture.
wtex_status wtex_copy_buffer_to_texture(wtex_encoder *encoder, const wtex_buffer_copy *source,
                                        const wtex_texture_copy *destination, wtex_extent extent);

// copyTextureToBuffer. Bytes between the rows are left as they were.
wtex_status wtex_copy_texture_to_buffer(wtex_encoder *encoder, const wtex_texture_copy *source,
                                        const wtex_buffer_copy *destination, wtex_extent extent);

// copyBufferToBuffer. `size` may be WTEX_WHOLE_SIZE, the rest of the source.
wtex_status wtex_copy_buffer_to_buffer(wtex_encoder *encoder, wtex_buffer *source,
                                       uint64_t source_offset, wtex_buffer *destination,
                                       uint64_t destination_offset, uint64_t size);

// clearBuffer. `size` may be WTEX_WHOLE_SIZE.
wtex_status wtex_clear_buffer(wtex_encoder *encoder, wtex_buffer *buffer, uint64_t offset,
                              uint64_t size);

// A render pass with loadOp "clear" and no draws. `value` is optional and defaults to zeros.
wtex_status wtex_clear_attachment(wtex_encoder *encoder, const wtex_attachment *attachment,
                                  const wtex_clear_value *value);

// A render pass with storeOp "discard": the attachment reads as zero afterwards.
wtex_status wtex_discard_attachment(wtex_encoder *encoder, const wtex_attachment *attachment);

// A render pass with a resolveTarget: averages the samples of `source` into `target`.
wtex_status wtex_resolve_attachment(wtex_encoder *encoder, const wtex_attachment *source,
                                    const wtex_attachment *target);

// Fills every mip after the first, in every layer, each from the one before it. The filter is a
// box weighted by area, applied to each channel alone, in linear light for sRGB formats. The
// texture needs TEXTURE_BINDING and an uncompressed float, unorm or snorm colour format.
// In a frame, this and the next three may need wtex_encoder_allow_bindings.
wtex_status wtex_generate_mipmaps(wtex_encoder *encoder, wtex_texture *texture);

// How a texture holds unit vectors in red, green and blue. With two channels, Z is the positive
// number that completes the length.
typedef enum wtex_normals {
    WTEX_NORMALS_NONE = 0,
    WTEX_NORMALS_BIASED, // 0 to 1 stands for -1 to 1, as in image files
    WTEX_NORMALS_SIGNED, // as they are, in a snorm or float format
    WTEX_NORMALS_FORCE_32 = 0x7FFFFFFF
} wtex_normals;

// Which mips are made, and how. The options for alpha do nothing to a format that has none.
typedef struct wtex_mipmap_options {
    uint32_t base_mip_level;    // the one that is read; those after it are filled
    uint32_t mip_level_count;   // count, with the base; default all the rest
    uint32_t base_array_layer;  // 0 for a 3D texture
    uint32_t array_layer_count; // count, default all the rest
    bool weight_by_alpha;       // for straight alpha: transparent texels lend no colour
    // If not 0, alpha is adjusted so that in each mip about the same share of texels has at least
    // this alpha as in the base. At most 1.
    float alpha_cutoff;
    wtex_normals normals; // which are given a length of 1 again
} wtex_mipmap_options;

// wtex_generate_mipmaps, for some mips and layers or with another filter. `options` is optional.
wtex_status wtex_generate_mipmaps_with_options(wtex_encoder *encoder, wtex_texture *texture,
                                               const wtex_mipmap_options *options);

// One side of a blit: a rectangle in a 2D texture that has one sample.
typedef struct wtex_blit_region {
    wtex_texture *texture;
    uint32_t mip_level;
    uint32_t layer;
    wtex_rect rect; // all zero for the whole mip
    // Its colour is encoded by the sRGB curve although its format is not an -srgb one. Set it for
    // a unorm or 10-bit swapchain image of VK_COLOR_SPACE_SRGB_NONLINEAR_KHR.
    bool srgb;
} wtex_blit_region;

// Stretches one rectangle over another, of any size, in linear light. Shrinking takes the mean of
// the area that each texel covers, and growing is bilinear. Both formats are float, unorm or snorm
// colour. The source needs TEXTURE_BINDING and may be compressed; the destination needs COPY_DST
// or RENDER_ATTACHMENT. They may be different mips or layers of one texture.
wtex_status wtex_blit_texture(wtex_encoder *encoder, const wtex_blit_region *source,
                              const wtex_blit_region *destination);

// wtex_copy_external_image_to_texture as a command, for a source that is a canvas.
wtex_status wtex_copy_canvas_to_texture(wtex_encoder *encoder, const wtex_external_source *source,
                                        const wtex_external_dest *destination, wtex_extent extent);

// finish: gives the command buffer, or raises the encoder's first error and gives an invalid one.
// For an encoder of wtex_frame_encoder, `commands` is NULL.
wtex_status wtex_encoder_finish(wtex_encoder *encoder, wtex_commands **commands);

// Finishes the encoder, submits its commands and releases it, whatever the status. So it cannot be
// repeated after WTEX_OUT_OF_MEMORY, as wtex_encoder_finish and wtex_submit can.
wtex_status wtex_encoder_submit(wtex_encoder *encoder);

// Release the handles. Commands that were never submitted are dropped.
void wtex_encoder_release(wtex_encoder *encoder);
void wtex_commands_release(wtex_commands *commands);

#ifdef __cplusplus
}
#endif
#endif
