// wtex inside the application's own Vulkan code: devices, images, submits and frames.
//
// Resting layout. Outside wtex's own commands a texture is in one layout, fixed at creation. Each
// batch of wtex's commands is ordered against all other work on the queue, so the application adds
// no barrier for it; it only leaves each texture in its resting layout at the end of each submit.
//
// Exposure. A call that gives out a Vulkan handle exposes the resource. It first submits any
// zeroing and change of layout that wtex had put off, and from then on wtex puts off neither. If
// the resource was just written, all of that waits for the next submit, flush or wtex_lock_queue,
// so that many share one submit; but only where wtex is sure to be called before the application's
// own vkQueueSubmit: see `announces_submits`.
//
// Lifetime. An exposed resource outlasts its destroy: it is freed when the frames that were open
// have ended, and the queue has finished all that wtex or the application had submitted by then.
#ifndef WTEX_VULKAN_H
#define WTEX_VULKAN_H

#include <vulkan/vulkan_core.h>
#include <wtex/wtex.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Devices

// What to enable in a VkDevice so that wtex offers every feature and fast path of the adapter. The
// one requirement is Vulkan 1.1 with `timelineSemaphore`. On an adapter below Vulkan 1.2 that takes
// VK_KHR_timeline_semaphore, which is then among the extensions here. So is
// VK_KHR_portability_subset wherever Vulkan demands it. All the rest is optional.
typedef struct wtex_vulkan_wishes {
    VkPhysicalDeviceFeatures features;
    uint32_t extension_count;
    const char *extensions[4];
    // In place of a merge: the extensions' feature structures, to end a pNext chain that has
    // `timelineSemaphore` and no 1.4 structure. It may be NULL, and points into the original
    // wishes.
    void *next;
    uint64_t storage[16]; // private
    // The family of the queue to lend as `transfer_queue`; VK_QUEUE_FAMILY_IGNORED if there is
    // none.
    uint32_t transfer_queue_family;
} wtex_vulkan_wishes;

// Fills `wishes` for one physical device. WTEX_UNAVAILABLE if it cannot run wtex. `error` is
// optional.
wtex_status wtex_vulkan_get_wishes(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                   VkInstance instance, VkPhysicalDevice physical_device,
                                   wtex_vulkan_wishes *wishes, wtex_error *error);

// Turns on the wished features, `timelineSemaphore` too, in the application's `features` and its
// pNext chain. Each is set in the 1.2, 1.4 or extension structure that the chain has for it. Where
// there is none, one inside `*wishes` joins the chain, so keep those until the import. `*wishes`
// may be a copy. Merging twice is harmless, and with NULL nothing happens.
void wtex_vulkan_merge_wishes(wtex_vulkan_wishes *wishes, VkPhysicalDeviceFeatures2 *features);

// The Vulkan objects under a device.
typedef struct wtex_vulkan_handles {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance; // for Vulkan 1.2 or later; for 1.1, enable VK_KHR_timeline_semaphore
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family; // with graphics and compute
} wtex_vulkan_handles;

// The application's device. Any wtex call may submit, so either give both lock callbacks or set
// `single_threaded`. wtex holds the lock only around vkQueueSubmit, and around a vkQueueWaitIdle if
// destroying the device cannot wait on the timeline. The callbacks must not call wtex, nor may a
// thread that holds the lock.
typedef struct wtex_vulkan_import {
    wtex_vulkan_handles handles;
    const VkDeviceCreateInfo *enabled; // as given to vkCreateDevice; read during the call only
    bool debug_utils; // the instance enabled VK_EXT_debug_utils, so captures show labels
    void (*lock_queue)(void *user);
    void (*unlock_queue)(void *user);
    void *user;
    bool single_threaded; // one thread makes every call to wtex and to this queue
    // Optional. wtex builds its pipelines through it, on any thread, so it must not be externally
    // synchronized. It stays the application's, and must outlive wtex_device_destroy.
    VkPipelineCache pipeline_cache;
    // Optional: a second queue, best of the family that the wishes name. Large writes
    // then cross the bus while the frames go on. The same lock guards both queues. Work of your
    // own on it holds up wtex's, so it must not wait for a signal that is yet to be submitted.
    VkQueue transfer_queue;
    uint32_t transfer_queue_family;
    // Each vkQueueSubmit of your own comes after wtex_lock_queue or, since the last exposure, after
    // a wtex_flush. Exposures then always share submits. Without it only those that follow a write
    // do, and only until your first wtex_flush.
    bool announces_submits;
    // In place of `enabled`, and read only if that is NULL: the features that were enabled, with
    // their pNext chain, and the extensions. Read during the call only.
    const VkPhysicalDeviceFeatures2 *features;
    uint32_t extension_count;
    const char *const *extensions;
} wtex_vulkan_import;

// Makes a device inside the application's, which must outlive wtex_device_destroy. As
// wtex_device_create, but `desc` picks no adapter, and only what was enabled counts as a feature.
wtex_status wtex_device_import(const wtex_device_desc *desc, const wtex_vulkan_import *import,
                               wtex_device **device, wtex_error *error);

// wtex_device_create through the given entry point instead of the system's Vulkan loader.
wtex_status wtex_device_create_with_loader(const wtex_device_desc *desc,
                                           PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                           wtex_device **device, wtex_error *error);

// The device's Vulkan objects. All zero for NULL or once it is destroyed.
wtex_vulkan_handles wtex_device_vulkan(wtex_device *device);

// The timeline semaphore whose values are wtex's tickets. Wait on it freely; never signal it.
VkSemaphore wtex_device_timeline(wtex_device *device);

// The VkFormat that textures of this format get on this device; VK_FORMAT_UNDEFINED if none.
VkFormat wtex_device_vk_format(const wtex_device *device, wtex_format format);

// The format that describes an image of this VkFormat, as for wtex_texture_wrap.
// WTEX_FORMAT_UNDEFINED if there is none. A2R10G10B10_UNORM_PACK32 is rgb10a2unorm, but without its
// bytes: blits, clears, mipmaps and canvas copies work, and what moves bytes is refused.
wtex_format wtex_format_from_vk(VkFormat format);

// Take and give back the queue's lock, around the application's own calls on the VkQueue: the lock
// of a created device, or the callbacks of an imported one. Do not call wtex in between. Taking it
// first submits what exposures have left waiting.
void wtex_lock_queue(wtex_device *device);
void wtex_unlock_queue(wtex_device *device);

// ---- Textures and buffers

// What `vulkan` points to in the description of a new texture or buffer. A resize keeps all of it;
// wtex_texture_wrap ignores it, and the describe calls leave it out.
struct wtex_vulkan_options {
    // VkImageUsageFlags or VkBufferUsageFlags, for the application's own commands; wtex's calls
    // still go by the description's usage. A view that has all of the texture's usage
    // gets those that its format allows. Enable the extension that a bit belongs to, and
    // `bufferDeviceAddress` for VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT. An image that the driver
    // lacks is an internal error. VK_IMAGE_USAGE_STORAGE_BIT gives the fastest mipmaps. With an
    // sRGB format it brings MUTABLE_FORMAT and EXTENDED_USAGE, and an sRGB view of your own must
    // then leave that usage out, by a VkImageViewUsageCreateInfo.
    VkFlags usage;
    // VkImageCreateFlags: MUTABLE_FORMAT, EXTENDED_USAGE and those that make other views
    // compatible. A buffer takes none.
    VkFlags flags;
    // One that the texture's usage allows. The default is the first of these that applies: GENERAL
    // for STORAGE_BINDING, SHADER_READ_ONLY_OPTIMAL for TEXTURE_BINDING, the attachment layout for
    // RENDER_ATTACHMENT, and GENERAL.
    VkImageLayout resting_layout;
    // The queue families that use it besides wtex's, with no transfer of ownership. They may repeat
    // or include wtex's. Concurrent sharing turns off some GPUs' compression of images.
    uint32_t queue_family_count;
    const uint32_t *queue_families;
};

// wtex_texture_create with this `resting_layout` among the options.
wtex_status wtex_texture_create_with_layout(wtex_device *device, const wtex_texture_desc *desc,
                                            VkImageLayout resting_layout, wtex_texture **texture);

// An image that the application owns, usable on wtex's queue family. Give `layout`, `discard` or
// `swapchain`.
typedef struct wtex_vulkan_image {
    VkImage image;
    VkFormat format;              // default: wtex_device_vk_format of the description's
    VkImageUsageFlags usage;      // as it was created; must cover the description's usage
    VkImageCreateFlags flags;     // as it was created
    VkImageLayout layout;         // the layout that all of it is in once earlier submits have run
    bool discard;                 // its contents do not matter: wtex zeroes it
    bool swapchain;               // it has no resting layout, and works only in a frame's encoder
    VkImageLayout resting_layout; // default: `layout`, or as for a new texture with `discard`
} wtex_vulkan_image;

// Makes an exposed texture of the application's image, which `desc` must describe truly. wtex never
// frees it. Keep the image until the handle is released and a later wtex_flush's ticket is done.
wtex_status wtex_texture_wrap(wtex_device *device, const wtex_texture_desc *desc,
                              const wtex_vulkan_image *image, wtex_texture **texture);

// The texture's resting layout and real format. They do not expose it, and a resize keeps them.
// UNDEFINED for an invalid texture, and as the layout of a swapchain image.
VkImageLayout wtex_texture_vk_layout(wtex_texture *texture);
VkFormat wtex_texture_vk_format(wtex_texture *texture);

// Expose a texture and give its image, or its default view. wtex owns both; they last until the
// texture is destroyed or resized. VK_NULL_HANDLE on failure. A square image of six layers or more
// is cube compatible, and a 3D attachment is 2D-array compatible unless a portability subset lacks
// `imageView2DOn3DImage`, for views of your own.
wtex_status wtex_texture_vk_image(wtex_texture *texture, VkImage *image);
wtex_status wtex_texture_vk_view(wtex_texture *texture, VkImageView *image_view);

// Exposes the view's texture and gives the view, which lasts until the view is released or the
// texture destroyed or resized. VK_NULL_HANDLE on failure.
wtex_status wtex_view_vk_view(wtex_view *view, VkImageView *image_view);

// Exposes a buffer and gives its VkBuffer, which lasts until it is destroyed. VK_NULL_HANDLE on
// failure.
wtex_status wtex_buffer_vk_buffer(wtex_buffer *buffer, VkBuffer *vk_buffer);

// ---- Submitting

// queue.submit for raw command buffers: submits the batched writes, then `count` submits as
// vkQueueSubmit would, with their semaphores and the optional fence. `*ticket` (optional) is done
// when they are. Out of memory, none of `submits` was submitted. An application that calls
// vkQueueSubmit itself calls wtex_flush first.
wtex_status wtex_submit_vulkan(wtex_device *device, uint32_t count, const VkSubmitInfo *submits,
                               VkFence fence, uint64_t *ticket);

// The same as vkQueueSubmit2 would, on an imported device that has `synchronization2` enabled.
struct VkSubmitInfo2; // for headers from before Vulkan 1.3
wtex_status wtex_submit_vulkan2(wtex_device *device, uint32_t count,
                                const struct VkSubmitInfo2 *submits, VkFence fence,
                                uint64_t *ticket);

// ---- Frames

// The time from starting to record command buffers until they are submitted.
typedef struct wtex_frame wtex_frame;

// Opens a frame. What is destroyed, resized or released while it is open outlives the frame's work.
// Several may be open at once. `*frame` is NULL on failure.
wtex_status wtex_frame_begin(wtex_device *device, wtex_frame **frame);

// Ends and releases the frame, whatever the status. Call it after submitting the frame's command
// buffers to the queue, by either route. `*ticket` (optional) is done when they are. On failure it
// is 0, which is always done: take one from the next wtex_flush instead.
wtex_status wtex_frame_end(wtex_frame *frame, uint64_t *ticket);

// An encoder whose commands wtex_encoder_finish records into `command_buffer`, outside any render
// pass and before the frame ends. Their operands become exposed. What the application has bound
// is left alone, unless it calls wtex_encoder_allow_bindings. If
// finish fails, it has recorded nothing. The command buffer must be a primary one, since a command
// may be a render pass, and must have no occlusion query active at a resolve.
wtex_status wtex_frame_encoder(wtex_frame *frame, VkCommandBuffer command_buffer, const char *label,
                               wtex_encoder **encoder);

// Lets the encoder's later commands run shaders. After finishing it, bind your pipelines,
// descriptor sets, push constants and dynamic state again. Without it, a frame's encoder refuses
// what vkCmdBlitImage cannot do: mipmaps with an odd side or a filter's option, most blits that
// scale or have `srgb` set, and canvas copies that convert. With it, many small copies between
// textures can also be one draw or dispatch. An encoder outside a frame never needs it.
wtex_status wtex_encoder_allow_bindings(wtex_encoder *encoder);

// Says that a frame's encoder finds `texture` in layout `before` and leaves it in `after`, instead
// of its resting layout; required for a swapchain image. It holds for the smallest range of mips
// and layers that covers what the encoder's commands use. UNDEFINED as `before` gives up their
// contents, which become zero.
wtex_status wtex_encoder_set_layouts(wtex_encoder *encoder, wtex_texture *texture,
                                     VkImageLayout before, VkImageLayout after);

// wtex_read_texture_async as a command of a frame's encoder. The read is pending until the frame
// has ended and its work has finished; waiting for it before the end is an operation error. If its
// command never runs, it delivers zeros. `*readback` is NULL on failure. Unlike other commands, one
// that is refused raises its error at once and leaves the encoder valid, so the frame is still
// drawn.
wtex_status wtex_encoder_read(wtex_encoder *encoder, const wtex_texture_copy *source,
                              wtex_extent extent, wtex_read_as as, wtex_readback **readback);

#ifdef __cplusplus
}
#endif
#endif
