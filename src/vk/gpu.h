// The back end, as src/api sees it. It takes only validated input, and is built in layers, each of
// which uses only those before it:
//   device/    Vulkan's functions, the adapter, the VkDevice, and the table of GPU profiles
//   resource/  images, buffers and staging, and how long each must live
//   plan/      commands as data, and their recording as Vulkan commands with barriers
//   queue/     batches, submits, waits and back-pressure
//   transfer/  writes from and reads into the caller's memory
// The structure below holds one of each. src/api may read it, and hand a layer to that layer's
// functions, but changes it only through them. Every function is called with `lock` held unless it
// says otherwise. One that fails leaves its cause in device/fault.h.
#ifndef WTEX_VK_GPU_H
#define WTEX_VK_GPU_H

#include "vk/transfer/transfer.h"

typedef struct wtex_gpu {
    wtex_lock lock;
    bool opened;        // the layers above the context exist
    bool closing;       // one thread is closing it
    atomic_bool closed; // and every Vulkan object is gone, images and buffers too
    wtex_queue queue;
    wtex_resources resources;
    wtex_transfers transfers;
    wtex_context context;
} wtex_gpu;

// ---- gpu.c: the device

// Prepares the locks of a zeroed device, and ends them once it is closed. Called without the lock.
void wtex_gpu_init(wtex_gpu *gpu, const wtex_allocator *allocator);
void wtex_gpu_deinit(wtex_gpu *gpu);

// Starts the back end, once the context has its VkDevice. After a failure, close it.
wtex_status wtex_gpu_open(wtex_gpu *gpu, const wtex_tuning *tuning, const char *label);

// Loses the device, waits for its calls and its work, and frees all Vulkan objects. Closing twice
// is harmless.
void wtex_gpu_close_unlocking(wtex_gpu *gpu);

static inline wtex_status wtex_gpu_alive(const wtex_gpu *gpu) {
    return wtex_alive(&gpu->context);
}

// The work that no call asks for, and that each does as it ends: a submit when the batch has grown
// heavy, and freeing garbage. A failure loses nothing, and the next submit reports it.
void wtex_gpu_tidy_unlocking(wtex_gpu *gpu, bool may_submit);

static inline bool wtex_gpu_is_untidy(const wtex_gpu *gpu) {
    return gpu->resources.lifetimes.garbage.first || wtex_queue_is_heavy(&gpu->queue);
}

// Gives up the memory that is only kept for reuse.
void wtex_gpu_trim_unlocking(wtex_gpu *gpu);

// The counters. Needs no lock.
wtex_stats wtex_gpu_stats(const wtex_gpu *gpu);

// The ticket with this value, and the one for all that has been submitted.
static inline wtex_ticket wtex_gpu_ticket(wtex_gpu *gpu, uint64_t value) {
    return (wtex_ticket){&gpu->resources.timeline, value};
}

static inline wtex_ticket wtex_gpu_latest(wtex_gpu *gpu) {
    return wtex_timeline_latest(&gpu->resources.timeline);
}

// ---- objects.c: images, views, buffers and frames

// Creates an image whose contents are all uninitialized.
wtex_status wtex_gpu_create_image_unlocking(wtex_gpu *gpu, const wtex_vk_image_desc *desc,
                                            const char *label, wtex_vk_image **image);

// Adopts and exposes the application's image.
wtex_status wtex_gpu_wrap_image_unlocking(wtex_gpu *gpu, const wtex_vk_image_desc *desc,
                                          const wtex_vulkan_image *given, const char *label,
                                          wtex_vk_image **image);

// Creates a view of an exposed image for the application. If another thread has retired
// the image meanwhile, retire the view at once.
wtex_status wtex_gpu_lend_view_unlocking(wtex_gpu *gpu, wtex_vk_image *image,
                                         const wtex_view_key *key, const char *label,
                                         wtex_lent_view **view);

// Creates a buffer that reads as zero. If the order says so, one that the host can see is mapped.
wtex_status wtex_gpu_create_buffer_unlocking(wtex_gpu *gpu, wtex_buffer_order order,
                                             const char *label, wtex_vk_buffer **buffer);

// Zeroed host memory that stands in for a buffer which is mapped at creation, but which the host
// cannot see.
typedef struct wtex_shadow {
    wtex_resource resource;
    _Alignas(16) uint8_t bytes[];
} wtex_shadow;

// NULL if memory ran out. These two work on a closed device as well.
wtex_shadow *wtex_gpu_create_shadow_unlocking(wtex_gpu *gpu, uint64_t size);
void wtex_gpu_drop_shadow(wtex_gpu *gpu, wtex_shadow *shadow);

// Gives up an image, a view or a buffer. Does nothing once the device is closed, which freed them.
void wtex_gpu_retire(wtex_gpu *gpu, wtex_resource *resource);

// Open and close a frame. After closing, the next submit gives a ticket that covers its work.
void wtex_gpu_open_frame(wtex_gpu *gpu, wtex_open_frame *frame);
void wtex_gpu_close_frame(wtex_gpu *gpu, wtex_open_frame *frame);

// Records a frame's commands: see wtex_plan_frame.
wtex_status wtex_gpu_record_frame_unlocking(wtex_gpu *gpu, wtex_open_frame *frame,
                                            const wtex_frame_commands *commands);

// See wtex_rounds_begin.
void wtex_gpu_begin_rounds(wtex_gpu *gpu, wtex_rounds *rounds, bool may_bind);

// ---- commands.c: what an encoder's commands need of the device. Those that add return
// WTEX_AGAIN, and add nothing, if they had to let go of the lock.

// Adds a copy between images, into reserved room. Unless it `may_bind`, no shader makes it.
WTEX_INLINE wtex_status wtex_gpu_add_image_copy_unlocking(wtex_gpu *gpu, wtex_ops *ops,
                                                          const wtex_op *op, bool may_bind) {
    if (may_bind && wtex_scatter_is_missing(&gpu->context, op, ops->list.count)) {
        WTEX_TRY(wtex_queue_build_scatter_unlocking(&gpu->queue, op));
        return WTEX_AGAIN;
    }
    wtex_ops_add(ops, op, NULL);
    return WTEX_OK;
}

// Adds a mip chain, a blit or a canvas copy. Begin its rounds, and choose them (plan/filter.h).
wtex_status wtex_gpu_add_rounds_unlocking(wtex_gpu *gpu, wtex_ops *ops, const wtex_rounds *rounds);

// ---- warm_up.c

// Builds the general form of every pipeline that the device can use. None is compiled after that.
wtex_status wtex_gpu_warm_up_unlocking(wtex_gpu *gpu);

#endif
