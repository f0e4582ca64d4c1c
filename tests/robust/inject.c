#include "inject.h"

#include <pthread.h>
#include <string.h>

injector faults;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; // worker threads make host copies
// One for each of a device's two timelines.
typedef struct timeline {
    VkSemaphore semaphore;
    VkQueue queue;
    uint64_t submitted, waited_for;
} timeline;
static timeline timelines[2];

// A third is that of another device, which takes the place of the first one.
static timeline *timeline_of(VkSemaphore semaphore) {
    for (size_t i = 0; i < COUNT_OF(timelines); i++)
        if (timelines[i].semaphore == semaphore)
            return &timelines[i];
    timelines[1] = timelines[0];
    timelines[0] = (timeline){semaphore};
    return timelines;
}

const char *point_text(point_name name) {
#define TEXT(name) #name,
    static const char *const texts[] = {"an allocation", VULKAN_POINTS(TEXT)};
    return texts[name];
}

bool point_can_lose(point_name name) {
    return name == POINT_vkCreateDevice ||
           (name >= POINT_vkQueueSubmit && name <= POINT_vkGetSemaphoreCounterValue);
}

void inject_reset(uint32_t target, fault_kind kind) {
    faults = (injector){.target = target, .kind = kind};
    memset(timelines, 0, sizeof timelines);
}

static VkResult decide(point_name name) {
    // A loop that watches the timeline goes round any number of times, and is one point.
    bool repeat = name == POINT_vkGetSemaphoreCounterValue && faults.count &&
                  faults.names[faults.count - 1] == name;
    bool now = false;
    if (faults.armed && !repeat && !faults.fired && faults.count < MOST_POINTS) {
        faults.names[faults.count] = name;
        now = faults.fired = faults.count++ == faults.target;
        faults.failing = now && faults.kind != ONE_REFUSAL;
    }
    if (faults.kind == LOSS)
        return faults.failing && point_can_lose(name) ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    if (!now && !faults.failing)
        return VK_SUCCESS;
    return faults.kind == ONE_REFUSAL ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult meet(point_name name) {
    pthread_mutex_lock(&mutex);
    VkResult result = decide(name);
    pthread_mutex_unlock(&mutex);
    return result;
}

bool inject_allocation(void) {
    return meet(POINT_allocate) != VK_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists
#define STAND_IN(name, parameters, arguments, on_failure)                                          \
    static VKAPI_ATTR VkResult VKAPI_CALL fail_##name parameters {                                 \
        VkResult result = meet(POINT_##name);                                                      \
        if (result == VK_SUCCESS)                                                                  \
            return TEST_NEXT(name) arguments;                                                      \
        on_failure;                                                                                \
        return result;                                                                             \
    }
#define CALL2(name, A, B) STAND_IN(name, (A a, B b), (a, b), (void)0)
#define CALL3(name, A, B, C) STAND_IN(name, (A a, B b, C c), (a, b, c), (void)0)
#define CALL4(name, A, B, C, D) STAND_IN(name, (A a, B b, C c, D d), (a, b, c, d), (void)0)

// Vulkan leaves the handle undefined on failure.
#define CREATE(name, Parent, Info, Handle)                                                         \
    STAND_IN(name, (Parent a, const Info *b, const VkAllocationCallbacks *c, Handle *d),           \
             (a, b, c, d), memset(d, 0xDD, sizeof(Handle)))
#define CREATE_OBJECT(Name) CREATE(vkCreate##Name, VkDevice, Vk##Name##CreateInfo, Vk##Name)
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
CALL3(vkCreateInstance, const VkInstanceCreateInfo *, const VkAllocationCallbacks *, VkInstance *)
CALL3(vkEnumeratePhysicalDevices, VkInstance, uint32_t *, VkPhysicalDevice *)
CALL4(vkEnumerateDeviceExtensionProperties, VkPhysicalDevice, const char *, uint32_t *,
      VkExtensionProperties *)
CALL3(vkEnumerateDeviceLayerProperties, VkPhysicalDevice, uint32_t *, VkLayerProperties *)
CALL3(vkGetPhysicalDeviceImageFormatProperties2, VkPhysicalDevice,
      const VkPhysicalDeviceImageFormatInfo2 *, VkImageFormatProperties2 *)
CREATE(vkCreateDevice, VkPhysicalDevice, VkDeviceCreateInfo, VkDevice)
CALL2(vkSetDebugUtilsObjectNameEXT, VkDevice, const VkDebugUtilsObjectNameInfoEXT *)
CREATE(vkAllocateMemory, VkDevice, VkMemoryAllocateInfo, VkDeviceMemory)
STAND_IN(vkMapMemory,
         (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkFlags e, void **f),
         (a, b, c, d, e, f), (void)0)
CALL3(vkFlushMappedMemoryRanges, VkDevice, uint32_t, const VkMappedMemoryRange *)
CALL3(vkInvalidateMappedMemoryRanges, VkDevice, uint32_t, const VkMappedMemoryRange *)
CALL4(vkBindBufferMemory, VkDevice, VkBuffer, VkDeviceMemory, VkDeviceSize)
CALL4(vkBindImageMemory, VkDevice, VkImage, VkDeviceMemory, VkDeviceSize)
CREATE_OBJECT(Buffer)
CREATE_OBJECT(Image)
CREATE_OBJECT(ImageView)
CREATE_OBJECT(Semaphore)
CREATE_OBJECT(CommandPool)
CREATE_OBJECT(RenderPass)
CREATE_OBJECT(Framebuffer)
CREATE_OBJECT(Sampler)
CREATE_OBJECT(DescriptorSetLayout)
CREATE_OBJECT(PipelineLayout)
CREATE_OBJECT(ShaderModule)
CREATE_OBJECT(DescriptorPool)
CALL3(vkResetCommandPool, VkDevice, VkCommandPool, VkCommandPoolResetFlags)
CALL3(vkAllocateCommandBuffers, VkDevice, const VkCommandBufferAllocateInfo *, VkCommandBuffer *)
CALL2(vkBeginCommandBuffer, VkCommandBuffer, const VkCommandBufferBeginInfo *)
STAND_IN(vkEndCommandBuffer, (VkCommandBuffer a), (a), (void)0)
STAND_IN(vkCreateComputePipelines,
         (VkDevice a, VkPipelineCache b, uint32_t c, const VkComputePipelineCreateInfo *d,
          const VkAllocationCallbacks *e, VkPipeline *f),
         (a, b, c, d, e, f), *f = VK_NULL_HANDLE)
STAND_IN(vkCreateGraphicsPipelines,
         (VkDevice a, VkPipelineCache b, uint32_t c, const VkGraphicsPipelineCreateInfo *d,
          const VkAllocationCallbacks *e, VkPipeline *f),
         (a, b, c, d, e, f), *f = VK_NULL_HANDLE)
CALL3(vkAllocateDescriptorSets, VkDevice, const VkDescriptorSetAllocateInfo *, VkDescriptorSet *)
// A lost device has no work left, so the real one must have none either.
STAND_IN(vkQueueWaitIdle, (VkQueue a), (a), TEST_NEXT(vkQueueWaitIdle)(a))
CALL2(vkCopyMemoryToImageEXT, VkDevice, const VkCopyMemoryToImageInfoEXT *)
CALL2(vkCopyImageToMemoryEXT, VkDevice, const VkCopyImageToMemoryInfoEXT *)
CALL3(vkTransitionImageLayoutEXT, VkDevice, uint32_t, const VkHostImageLayoutTransitionInfoEXT *)
// clang-format on

static VKAPI_ATTR VkResult VKAPI_CALL fail_vkQueueSubmit(VkQueue queue, uint32_t count,
                                                         const VkSubmitInfo *submits,
                                                         VkFence fence) {
    VkResult result = meet(POINT_vkQueueSubmit);
    if (result != VK_SUCCESS)
        return result;
    const VkTimelineSemaphoreSubmitInfo *signal =
        submits[count - 1].pNext; // the last is wtex's own
    timeline *signalled = timeline_of(*submits[count - 1].pSignalSemaphores);
    signalled->queue = queue;
    signalled->submitted = *signal->pSignalSemaphoreValues;
    return TEST_NEXT(vkQueueSubmit)(queue, count, submits, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL fail_vkWaitSemaphores(VkDevice device,
                                                            const VkSemaphoreWaitInfo *info,
                                                            uint64_t timeout) {
    VkResult result = meet(POINT_vkWaitSemaphores);
    (void)timeout; // one that ran out on a slow machine would change the points that follow
    if (result == VK_SUCCESS)
        result = TEST_NEXT(vkWaitSemaphores)(device, info, UINT64_MAX);
    if (result == VK_SUCCESS) {
        timeline *awaited = timeline_of(*info->pSemaphores);
        awaited->waited_for = *info->pValues;
        // Older layers do not learn from a timeline that the queue has run dry.
        if (awaited->waited_for == awaited->submitted)
            TEST_NEXT(vkQueueWaitIdle)(awaited->queue);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL fail_vkGetSemaphoreCounterValue(VkDevice device,
                                                                      VkSemaphore semaphore,
                                                                      uint64_t *value) {
    (void)device;
    VkResult result = meet(POINT_vkGetSemaphoreCounterValue);
    *value = timeline_of(semaphore)->waited_for;
    if (result != VK_SUCCESS)
        *value = UINT64_MAX / 2;
    return result;
}

void inject_install(void) {
    inject_reset(NO_POINT, ONE_REFUSAL);
#define INSTALL(name) TEST_INTERCEPT(name, fail_##name);
    VULKAN_POINTS(INSTALL)
}
