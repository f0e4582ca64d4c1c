#include "park.h"

#include <stdlib.h>
#include <time.h>

#define LARGE (64U << 10)
// Only a failing case waits for this long, and then fails instead of hanging.
#define PATIENCE_SECONDS 120

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static _Thread_local bool parks;
static atomic_uint waits;
static struct {
    void (*work)(member *self);
    uint32_t steps, parked_in;
    bool seen; // parked_next has returned at least once
    bool finished, gave_up;
} thread;

static void park(uint32_t step) {
    if (!parks)
        return;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    pthread_mutex_lock(&mutex);
    thread.parked_in = step & thread.steps;
    pthread_cond_broadcast(&changed);
    while (thread.parked_in && !thread.gave_up)
        thread.gave_up = pthread_cond_timedwait(&changed, &mutex, &deadline) != 0;
    pthread_mutex_unlock(&mutex);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists
#define PARKED(name, step, parameters, arguments)                                                  \
    static VKAPI_ATTR VkResult VKAPI_CALL parked_##name parameters {                               \
        park(step);                                                                                \
        return TEST_NEXT(name) arguments;                                                          \
    }
#define CREATES(name, step, Info, Handle)                                                          \
    PARKED(name, step, (VkDevice a, const Info *b, const VkAllocationCallbacks *c, Handle *d),     \
           (a, b, c, d))
// NOLINTEND(bugprone-macro-parentheses)

static uint32_t if_large(VkExtent3D texels, uint32_t step) {
    return texels.width * texels.height * 4 >= LARGE ? step : 0;
}

// clang-format off
CREATES(vkCreateShaderModule, COMPILING, VkShaderModuleCreateInfo, VkShaderModule)
PARKED(vkCreateComputePipelines, COMPILING,
       (VkDevice a, VkPipelineCache b, uint32_t c, const VkComputePipelineCreateInfo *d,
        const VkAllocationCallbacks *e, VkPipeline *f), (a, b, c, d, e, f))
CREATES(vkAllocateMemory, ALLOCATING, VkMemoryAllocateInfo, VkDeviceMemory)
PARKED(vkMapMemory, ALLOCATING,
       (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkFlags e, void **f),
       (a, b, c, d, e, f))
CREATES(vkCreateImage, CREATING_IMAGE, VkImageCreateInfo, VkImage)
CREATES(vkCreateImageView, CREATING_VIEW, VkImageViewCreateInfo, VkImageView)
PARKED(vkCopyMemoryToImageEXT, if_large(b->pRegions->imageExtent, COPYING_ON_HOST),
       (VkDevice a, const VkCopyMemoryToImageInfoEXT *b), (a, b))
PARKED(vkCopyImageToMemoryEXT, if_large(b->pRegions->imageExtent, COPYING_ON_HOST),
       (VkDevice a, const VkCopyImageToMemoryInfoEXT *b), (a, b))
PARKED(vkFlushMappedMemoryRanges, c->size >= LARGE ? FLUSHING_CACHES : 0,
       (VkDevice a, uint32_t b, const VkMappedMemoryRange *c), (a, b, c))
PARKED(vkInvalidateMappedMemoryRanges, c->size >= LARGE ? FLUSHING_CACHES : 0,
       (VkDevice a, uint32_t b, const VkMappedMemoryRange *c), (a, b, c))
PARKED(vkQueueSubmit, SUBMITTING,
       (VkQueue a, uint32_t b, const VkSubmitInfo *c, VkFence d), (a, b, c, d))
// clang-format on

static VKAPI_ATTR VkResult VKAPI_CALL parked_vkWaitSemaphores(VkDevice device,
                                                              const VkSemaphoreWaitInfo *info,
                                                              uint64_t timeout) {
    waits += !parks;
    park(WAITING);
    return TEST_NEXT(vkWaitSemaphores)(device, info, timeout);
}

static VKAPI_ATTR void VKAPI_CALL parked_vkFreeMemory(VkDevice device, VkDeviceMemory memory,
                                                      const VkAllocationCallbacks *callbacks) {
    park(FREEING);
    TEST_NEXT(vkFreeMemory)(device, memory, callbacks);
}

static void *allocate(void *user, size_t size) {
    (void)user;
    park(size >= LARGE ? ZEROING : HOLDING_LOCK);
    return malloc(size);
}

static void deallocate(void *user, void *memory) {
    (void)user;
    free(memory);
}

wtex_device *parking_device(test_setup setup) {
#define INSTALL(name) TEST_INTERCEPT(name, parked_##name)
    INSTALL(vkCreateShaderModule);
    INSTALL(vkCreateComputePipelines);
    INSTALL(vkAllocateMemory);
    INSTALL(vkMapMemory);
    INSTALL(vkFreeMemory);
    INSTALL(vkCreateImage);
    INSTALL(vkCreateImageView);
    INSTALL(vkCopyMemoryToImageEXT);
    INSTALL(vkCopyImageToMemoryEXT);
    INSTALL(vkFlushMappedMemoryRanges);
    INSTALL(vkInvalidateMappedMemoryRanges);
    INSTALL(vkWaitSemaphores);
    INSTALL(vkQueueSubmit);
    setup.desc.allocator = (wtex_allocator){allocate, deallocate};
    setup.desc.tuning.worker_threads = WTEX_ZERO;
    return test_private_device(&setup);
}

static void run(member *self) {
    parks = true;
    thread.work(self);
    pthread_mutex_lock(&mutex);
    thread.finished = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

static void stop_parking(void *unused) {
    (void)unused;
    pthread_mutex_lock(&mutex);
    thread.steps = thread.parked_in = 0;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

crew *parked_start(wtex_device *device, uint32_t steps, void (*work)(member *self), void *shared) {
    thread.work = work;
    thread.steps = steps;
    thread.finished = thread.gave_up = thread.seen = false;
    crew *all = crew_of(device, shared);
    test_defer(stop_parking, NULL);
    crew_add(all, 1, run);
    return all;
}

uint32_t parked_next(void) {
    pthread_mutex_lock(&mutex);
    if (thread.seen)
        thread.parked_in = 0;
    pthread_cond_broadcast(&changed);
    while (!thread.parked_in && !thread.finished)
        pthread_cond_wait(&changed, &mutex);
    thread.seen = true;
    uint32_t step = thread.gave_up ? 0 : thread.parked_in;
    pthread_mutex_unlock(&mutex);
    return step;
}

void parked_finish(crew *all) {
    stop_parking(NULL);
    crew_join(all);
    CHECK_MSG(!thread.gave_up, "a call waited for the parked thread");
}

unsigned unparked_waits(void) {
    return waits;
}
