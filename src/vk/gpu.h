// The back end's device. Its functions are called with `lock` held, and keep it unless their
// contract says otherwise. They take validated input, and describe a failure in `fault`.
#ifndef WTEX_VK_GPU_H
#define WTEX_VK_GPU_H

#include "vk/compute.h"
#include "vk/host_copy.h"
#include "vk/link.h"
#include "vk/queue.h"
#include "vk/staging.h"
#include "base/workers.h"

// The paths that this device takes, from its kind and the tuning.
typedef struct wtex_traits {
    bool compute_copy;
    bool shader_convert;
    bool bands;
    bool slow_copies;         // copy commands within the device are no faster than the bus
    bool resolves_anywhere;   // and not only into the first layer of the first mip
    bool remembers_3d_target; // see wtex_prepare_plain_pass
    bool host_overruns_boxes; // a host copy can write a column past a box narrower than its mip
    bool weak_transitions;    // a barrier that changes layouts may not order other resources
    uint32_t raw_sizes;       // the texel sizes, as bits, whose integer format shaders can store
} wtex_traits;

// Why the last failing function failed.
typedef struct wtex_fault {
    wtex_status status;
    char text[160];
} wtex_fault;

struct wtex_gpu {
    pthread_mutex_t lock;
    pthread_cond_t stepped_in;
    uint32_t outside;   // calls that have let go of the lock and will come back
    bool lost;          // no more work is taken
    bool hardware_lost; // because Vulkan said so
    bool closed;        // and every Vulkan object, surface and store is gone
    pthread_mutex_t queue_lock;
    wtex_allocator heap;
    VkDevice device;
    VmaAllocator vma;
    wtex_tuning tuning; // with its numbers filled in
    wtex_traits traits;
    wtex_queue queue;
    wtex_lifetimes lifetimes;
    wtex_staging staging;
    wtex_stats stats;
    struct wtex_plan *plan;
    wtex_compute compute;
    wtex_host_copy host;
    wtex_workers workers;
    wtex_fault fault;
    wtex_format_support support[61];
    wtex_link link;
    struct VolkDeviceTable vk;
};

// Prepares the locks of a zeroed device, and ends them once it is closed. Called without the lock.
void wtex_gpu_init(wtex_gpu *gpu, const wtex_allocator *heap);
void wtex_gpu_deinit(wtex_gpu *gpu);

// Starts the back end on `gpu->link`, which has its VkDevice. After a failure, close it.
wtex_status wtex_gpu_open(wtex_gpu *gpu, const wtex_tuning *tuning, const char *label);

// Loses the device, waits for its calls and its work, and frees all Vulkan objects. May let go of
// the lock. Closing twice is harmless.
void wtex_gpu_close(wtex_gpu *gpu);

// Frees the memory that is only kept for reuse.
void wtex_gpu_trim(wtex_gpu *gpu);

// Let go of the lock, and take it again. The device is not closed in between, but it may be lost.
void wtex_gpu_step_out(wtex_gpu *gpu);
void wtex_gpu_step_in(wtex_gpu *gpu);

static inline wtex_status wtex_gpu_alive(const wtex_gpu *gpu) {
    return gpu->lost ? WTEX_DEVICE_LOST : WTEX_OK;
}

// Runs `create`, which allocates about `bytes` and must touch nothing that the lock guards. Out of
// memory, it frees what it can and tries again. May let go of the lock.
wtex_status wtex_gpu_allocate(wtex_gpu *gpu, uint64_t bytes, VkResult (*create)(wtex_gpu *, void *),
                              void *argument, const char *what);

// Gives an object its label as a debug name, where the instance has them.
void wtex_gpu_name(wtex_gpu *gpu, VkObjectType type, uint64_t handle, const char *label);

// Note a fault and return its status.
wtex_status wtex_fault_from(wtex_gpu *gpu, VkResult result, const char *what);

wtex_status wtex_too_large(wtex_gpu *gpu, uint64_t bytes, uint64_t limit);

static inline wtex_status wtex_no_memory(wtex_gpu *gpu) {
    (void)wtex_fault_from(gpu, VK_ERROR_OUT_OF_HOST_MEMORY, "allocating host memory");
    return WTEX_OUT_OF_MEMORY;
}

static inline wtex_status wtex_vk_check(wtex_gpu *gpu, VkResult result, const char *what) {
    return result == VK_SUCCESS ? WTEX_OK : wtex_fault_from(gpu, result, what);
}

// Calls a Vulkan function that takes the VkDevice first, and gives its result as a status.
#define WTEX_VK(gpu, function, ...)                                                                \
    wtex_vk_check(gpu, (gpu)->vk.function((gpu)->device, __VA_ARGS__), #function)

// Calls a vkCreate function. Vulkan leaves `*handle` undefined on failure; this leaves it null.
#define WTEX_CREATE(gpu, function, info, handle)                                                   \
    (WTEX_VK(gpu, function, info, NULL, handle) == WTEX_OK                                         \
         ? WTEX_OK                                                                                 \
         : (*(handle) = VK_NULL_HANDLE, (gpu)->fault.status))

#endif
