// The application in these tests: raw Vulkan on the queue that it shares with wtex.
//
// Its barriers order only its own commands, so that the validation layer sees any that wtex lacks.
// What it makes is destroyed when the case ends.
#ifndef WTEX_TESTS_APP_H
#define WTEX_TESTS_APP_H

#include "support/harness.h"

#define VK(call) CHECK_EQ(call, VK_SUCCESS)

typedef struct app {
    wtex_device *device;
    wtex_vulkan_handles vk;
    VkCommandPool pool;
    VkSemaphore gate; // while the queue is held
    size_t owned_count;
    struct {
        VkObjectType type;
        uint64_t handle;
    } owned[2048];
} app;

// Call it before making textures, so that their handles are released before it cleans up.
app *app_start(wtex_device *device);

// Takes charge of destroying a Vulkan object: `APP_OWN(a, IMAGE, image)`.
#define APP_OWN(a, type, handle) app_own(a, VK_OBJECT_TYPE_##type, (uint64_t)(handle))
void app_own(app *a, VkObjectType type, uint64_t handle);

// ---- Submitting

// How a command buffer reaches the queue.
typedef enum route {
    THROUGH_WTEX, // wtex_submit_vulkan
    AFTER_FLUSH,  // wtex_flush, then vkQueueSubmit
    UNANNOUNCED,  // vkQueueSubmit alone, which is enough when no write is batched
    ROUTE_COUNT
} route;

VkCommandBuffer app_begin(app *a);
VkSubmitInfo app_submit_info(const VkCommandBuffer *commands);

// Ends and submits. The fence is signalled once the commands have run.
VkFence app_submit(app *a, VkCommandBuffer commands, route way);
void app_wait(app *a, VkFence fence);

// Submits and waits.
void app_run(app *a, VkCommandBuffer commands, route way);

// As test_queue_pause and test_queue_resume, but behind wtex's back: its own work so far finishes.
void app_hold_queue(app *a);
void app_let_queue_go(app *a);

VkFence app_fence(app *a);
VkSemaphore app_semaphore(app *a, VkSemaphoreType type);

// ---- Encoders of both kinds

// A frame that is ended when the case ends, unless frame_end is called first.
typedef struct open_frame {
    wtex_frame *handle;
} open_frame;
open_frame *frame_begin(app *a);
uint64_t frame_end(open_frame *frame);

// An encoder that is released when the case ends.
wtex_encoder *frame_encoder(open_frame *frame, VkCommandBuffer commands);

// An ordinary encoder, or one in a frame of its own.
typedef struct recording {
    wtex_encoder *encoder;
    open_frame *frame;
    VkCommandBuffer commands;
} recording;
recording record_begin(app *a, bool in_frame);
void record_submit(app *a, const recording *r);

// ---- Memory

// A zeroed buffer that stays mapped.
typedef struct host_buffer {
    VkBuffer handle;
    void *data;
} host_buffer;
host_buffer app_buffer(app *a, size_t size);

// A 2D image of the application's own, in VK_IMAGE_LAYOUT_UNDEFINED. Fills in `image->image`.
void app_image(app *a, const wtex_texture_desc *desc, wtex_vulkan_image *image);

// wtex_texture_release, for test_defer.
void release_texture(void *texture);

// Wraps without error. The handle is released when the case ends.
wtex_texture *app_wrap(app *a, const wtex_texture_desc *desc, const wtex_vulkan_image *image);

// Moves a whole colour image between layouts, after all earlier commands and before all later ones.
void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

// Makes the application's earlier writes at `stage` visible to the host.
void show_to_host(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags access);

// Copies `size` 4-byte colour texels from the corner of one mip of one layer, in a layout that can
// be copied from. The memory is filled once the commands have run.
void *download(app *a, VkCommandBuffer commands, VkImage image, VkImageLayout layout, uint32_t mip,
               uint32_t layer, VkExtent2D size);

// Exposes the texture, which must work.
VkImage image_of(wtex_texture *texture);

#endif
