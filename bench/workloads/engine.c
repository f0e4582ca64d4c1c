// The calls that an engine adds to WebGPU's, each beside the raw Vulkan that does the same. They
// need Vulkan 1.3 and debug utils, so a run has a VkDevice of its own.
#include "backends/vulkan.h"
#include "workloads/workloads.h"

#include <string.h>

enum {
    ADAPTERS = 16,
    CALLS = 200,
    BYTES = CALLS * 4
};

typedef struct engine {
    wtex_vulkan_handles vk;
    wtex_device *device;
    wtex_buffer *buffer; // raw Vulkan uses it too, so that one check serves both
    VkBuffer handle;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkSemaphore timeline;
    uint64_t signalled;
    VkDeviceMemory memory; // what raw Vulkan binds its buffers to
    bool wrong;
} engine;

#define LOAD(e, name) ((PFN_##name)vkGetInstanceProcAddr((e)->vk.instance, #name))

static void on_error(void *user, const wtex_error *error) {
    (void)user;
    bench_fail("%s", error->message);
}

static void open_device(engine *e) {
    const char *debug_utils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0, &application, 0, NULL, 1, &debug_utils};
    e->vk = bench_vk.import.handles;
    BENCH_VK(vkCreateInstance(&instance, NULL, &e->vk.instance));
    VkPhysicalDevice adapters[ADAPTERS];
    uint32_t count = ADAPTERS;
    BENCH_VK(vkEnumeratePhysicalDevices(e->vk.instance, &count, adapters));
    while (count--) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapters[count], &properties);
        if (strcmp(properties.deviceName, bench_vk.properties.deviceName) == 0)
            e->vk.physical_device = adapters[count];
    }
    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            .synchronization2 = VK_TRUE};
    const VkPhysicalDeviceVulkan12Features v12 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13, .timelineSemaphore = VK_TRUE,
        .bufferDeviceAddress = VK_TRUE};
    const VkDeviceQueueCreateInfo queue = {
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, e->vk.queue_family, 1, &(float){1}};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &v12, 0, 1, &queue};
    BENCH_VK(vkCreateDevice(e->vk.physical_device, &info, NULL, &e->vk.device));
    vkGetDeviceQueue(e->vk.device, e->vk.queue_family, 0, &e->vk.queue);
    wtex_device_import(
        &(wtex_device_desc){.on_error = on_error},
        &(wtex_vulkan_import){e->vk, &info, .debug_utils = true, .single_threaded = true},
        &e->device, NULL);
}

static void setup(bench_run *run) {
    if (bench_vk.properties.apiVersion < VK_API_VERSION_1_3) {
        run->skipped = "no Vulkan 1.3";
        return;
    }
    engine *e = run->state = bench_allocate(run, sizeof *e);
    open_device(e);
    wtex_buffer_create(
        e->device,
        &(wtex_buffer_desc){NULL, BYTES, WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_COPY_DST},
        &e->buffer);
    wtex_write_buffer(e->device, e->buffer, 0, bench_noise(BYTES), BYTES);
    wtex_buffer_vk_buffer(e->buffer, &e->handle);
    wtex_wait_idle(e->device);
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          e->vk.queue_family};
    BENCH_VK(vkCreateCommandPool(e->vk.device, &pool, NULL, &e->pool));
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = e->pool, .commandBufferCount = 1};
    BENCH_VK(vkAllocateCommandBuffers(e->vk.device, &one, &e->commands));
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                            VK_SEMAPHORE_TYPE_TIMELINE};
    BENCH_VK(vkCreateSemaphore(
        e->vk.device, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type},
        NULL, &e->timeline));
}

// Submits a signal, after `commands` if those are given.
static void submit(engine *e, bool raw, VkCommandBuffer commands) {
    const VkSubmitInfo2 info = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = commands != NULL,
        .pCommandBufferInfos =
            &(VkCommandBufferSubmitInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                         commands},
        .signalSemaphoreInfoCount = 1,
        .pSignalSemaphoreInfos =
            &(VkSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, e->timeline,
                                     ++e->signalled, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT}};
    if (raw)
        BENCH_VK(vkQueueSubmit2(e->vk.queue, 1, &info, VK_NULL_HANDLE));
    else
        wtex_submit_vulkan2(e->device, 1, &info, VK_NULL_HANDLE, NULL);
}

static void submits(engine *e, bool raw) {
    for (uint32_t i = 0; i < CALLS; i++)
        submit(e, raw, VK_NULL_HANDLE);
}

// Each group has one small command.
static void debug_groups(engine *e, bool raw) {
    const PFN_vkCmdBeginDebugUtilsLabelEXT begin = LOAD(e, vkCmdBeginDebugUtilsLabelEXT);
    const PFN_vkCmdEndDebugUtilsLabelEXT end = LOAD(e, vkCmdEndDebugUtilsLabelEXT);
    const VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, NULL, "group"};
    BENCH_VK(vkBeginCommandBuffer(
        e->commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    wtex_frame *frame = NULL;
    if (raw) {
        for (uint64_t i = 0; i < CALLS; i++) {
            begin(e->commands, &label);
            vkCmdFillBuffer(e->commands, e->handle, i * 4, 4, 0);
            end(e->commands);
        }
        const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                         VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(e->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    } else {
        wtex_encoder *encoder;
        wtex_frame_begin(e->device, &frame);
        wtex_frame_encoder(frame, e->commands, NULL, &encoder);
        for (uint64_t i = 0; i < CALLS; i++) {
            wtex_push_debug_group(encoder, label.pLabelName);
            wtex_clear_buffer(encoder, e->buffer, i * 4, 4);
            wtex_pop_debug_group(encoder);
        }
        wtex_encoder_finish(encoder, NULL);
        wtex_encoder_release(encoder);
    }
    BENCH_VK(vkEndCommandBuffer(e->commands));
    submit(e, raw, e->commands);
    if (frame)
        wtex_frame_end(frame, NULL);
}

static void labels(engine *e, bool raw) {
    const PFN_vkSetDebugUtilsObjectNameEXT set_name = LOAD(e, vkSetDebugUtilsObjectNameEXT);
    const VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, VK_OBJECT_TYPE_BUFFER, (uint64_t)e->handle,
                                                "bloom, second half"};
    for (uint32_t i = 0; i < CALLS; i++)
        e->wrong |= raw ? set_name(e->vk.device, &name) != VK_SUCCESS
                        : wtex_buffer_set_label(e->buffer, name.pObjectName) != WTEX_OK;
}

// A raw buffer in `*memory`, which is allocated if it is null.
static VkBuffer raw_buffer(const engine *e, uint64_t size, VkDeviceMemory *memory) {
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                     .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBuffer buffer;
    BENCH_VK(vkCreateBuffer(e->vk.device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(e->vk.device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties has;
    if (!*memory) {
        vkGetPhysicalDeviceMemoryProperties(e->vk.physical_device, &has);
        const VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL,
                                                 VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
        VkMemoryAllocateInfo wanted = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size};
        while (!(needs.memoryTypeBits >> wanted.memoryTypeIndex & 1) ||
               !(has.memoryTypes[wanted.memoryTypeIndex].propertyFlags &
                 VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
            wanted.memoryTypeIndex++;
        BENCH_VK(vkAllocateMemory(e->vk.device, &wanted, NULL, memory));
    }
    BENCH_VK(vkBindBufferMemory(e->vk.device, buffer, *memory, 0));
    return buffer;
}

static wtex_buffer *addressed_buffer(const engine *e, uint64_t size) {
    const wtex_vulkan_options options = {VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    wtex_buffer *buffer;
    wtex_buffer_create(
        e->device,
        &(wtex_buffer_desc){.size = size, .usage = WTEX_BUFFER_USAGE_STORAGE, .vulkan = &options},
        &buffer);
    return buffer;
}

// wtex also zeroes each of them, since its address exposes it.
static void addresses(engine *e, bool raw) {
    for (uint32_t i = 0; i < CALLS; i++) {
        VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
        wtex_buffer *buffer = raw ? NULL : addressed_buffer(e, 4096);
        if (raw)
            info.buffer = raw_buffer(e, 4096, &e->memory);
        else
            wtex_buffer_vk_buffer(buffer, &info.buffer);
        e->wrong |= !vkGetBufferDeviceAddress(e->vk.device, &info);
        if (raw)
            vkDestroyBuffer(e->vk.device, info.buffer, NULL);
        wtex_buffer_release(buffer);
    }
}

// 48 MiB comes from Vulkan and goes back.
static void trims(engine *e, bool raw) {
    for (uint32_t i = 0; i < CALLS; i++) {
        if (raw) {
            VkDeviceMemory memory = VK_NULL_HANDLE;
            vkDestroyBuffer(e->vk.device, raw_buffer(e, 48 << 20, &memory), NULL);
            vkFreeMemory(e->vk.device, memory, NULL);
            continue;
        }
        // The run's own buffer may share a memory type with it, but leaves no room in that block.
        wtex_buffer *buffer = addressed_buffer(e, 48 << 20);
        uint64_t reserved = wtex_device_stats(e->device).reserved_bytes;
        wtex_buffer_release(buffer);
        wtex_device_trim(e->device);
        e->wrong |= wtex_device_stats(e->device).reserved_bytes >= reserved;
    }
}

static const struct {
    const char *name;
    void (*play)(engine *e, bool raw);
} points[] = {{"submit2", submits},
              {"debug_group", debug_groups},
              {"set_label", labels},
              {"buffer_address", addresses},
              {"trim", trims}};

static uint32_t sample(bench_run *run) {
    engine *e = run->state;
    points[run->params.variant].play(e, !backend.stats); // only wtex's backend has those
    BENCH_VK(vkQueueWaitIdle(e->vk.queue));
    return CALLS;
}

static bool check(bench_run *run) {
    static const uint8_t zeros[BYTES];
    engine *e = run->state;
    uint64_t reached;
    void *bytes;
    BENCH_VK(vkGetSemaphoreCounterValue(e->vk.device, e->timeline, &reached));
    wtex_buffer_map(e->buffer, WTEX_MAP_READ, 0, BYTES);
    wtex_buffer_mapped_range(e->buffer, 0, BYTES, &bytes);
    bool cleared = points[run->params.variant].play == debug_groups;
    return !e->wrong && reached == e->signalled &&
           memcmp(bytes, cleared ? zeros : bench_noise(BYTES), BYTES) == 0;
}

static void teardown(bench_run *run) {
    engine *e = run->state;
    wtex_buffer_release(e->buffer);
    wtex_device_release(e->device);
    vkFreeMemory(e->vk.device, e->memory, NULL);
    vkDestroySemaphore(e->vk.device, e->timeline, NULL);
    vkDestroyCommandPool(e->vk.device, e->pool, NULL);
    vkDestroyDevice(e->vk.device, NULL);
    vkDestroyInstance(e->vk.instance, NULL);
}

void bench_add_engine(void) {
    static const bench_workload workload = {setup, sample, check, teardown, .own_waits = true};
    for (uint32_t i = 0; i < BENCH_COUNT(points); i++)
        bench_add("rendering", &workload, (bench_params){.variant = i}, "engine/%s",
                  points[i].name);
}
