// The floor under small submits. A library that sees all of the application's work needs one
// barrier, before its copies. One that does not needs another after them.
#include "backends/raw.h"
#include "workloads/workloads.h"

#include <string.h>

enum {
    UNIFORM_BYTES = 192,
    RESULTS = 1 << 20 // where reads arrive in staging
};

typedef struct frames {
    bench_vk_ring ring;
    bench_vk_buffer uniforms;
    size_t bytes; // of the part
} frames;

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    frames *f = run->state = bench_allocate(run, sizeof *f);
    *f = (frames){bench_vk_ring_create(bench_vk.import.handles.queue_family, 4),
                  bench_vk_buffer_create(UNIFORM_BYTES, false), bench_bytes_of(p->format, p->size)};
    run->textures = bench_allocate(run, sizeof *run->textures);
    run->texture_count = 1;
    run->textures->desc = bench_describe(p, BENCH_USAGE);
    raw_create(run->textures, 0, VK_IMAGE_LAYOUT_GENERAL);
    if (p->to == BENCH_MEMORY)
        bench_fill(run->textures, 0, bench_noise(f->bytes));
    memcpy(raw_mapping, bench_noise(f->bytes), f->bytes);
    memset(raw_mapping + RESULTS, 0, f->bytes);
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    VK_ACCESS_MEMORY_WRITE_BIT, access};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &memory, 0,
                         NULL, 0, NULL);
}

static void record(const bench_run *run, VkCommandBuffer commands) {
    const bench_params *p = &run->params;
    const VkAccessFlags copies = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const bool reads = p->to == BENCH_MEMORY;
    VkImage image = ((raw_image *)run->textures->handle)->image;
    const VkBufferImageCopy region = {reads ? RESULTS : 0, .imageSubresource = RAW_MIP(0),
                                      .imageExtent = {p->size.width, p->size.height, 1}};
    barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, copies);
    if (reads) {
        vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, raw_staging, 1, &region);
    } else {
        vkCmdCopyBuffer(commands, raw_staging, ((frames *)run->state)->uniforms.buffer, 1,
                        &(VkBufferCopy){.size = UNIFORM_BYTES});
        vkCmdCopyBufferToImage(commands, raw_staging, image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
    if (p->variant == 2)
        barrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT * reads,
                copies | VK_ACCESS_SHADER_READ_BIT |
                    (reads ? VK_ACCESS_HOST_READ_BIT : VK_ACCESS_UNIFORM_READ_BIT));
    BENCH_VK(vkEndCommandBuffer(commands));
}

static void poll(VkFence fence) {
    VkResult result;
    do
        result = vkGetFenceStatus(bench_vk.device, fence);
    while (result == VK_NOT_READY);
    BENCH_VK(result);
}

static uint32_t sample(bench_run *run) {
    const bench_params *p = &run->params;
    bench_vk_ring *ring = &((frames *)run->state)->ring;
    for (uint32_t i = 0; i < p->calls; i++) {
        poll(ring->fences[ring->next]);
        const uint32_t turn = bench_vk_ring_begin(ring);
        record(run, ring->commands[turn]);
        bench_vk_submit_to(bench_vk.import.handles.queue,
                           &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                           .pCommandBuffers = &ring->commands[turn]},
                           ring->fences[turn]);
        if (p->waited || i + 1 == p->calls)
            poll(ring->fences[turn]);
    }
    return p->calls;
}

static bool check(bench_run *run) {
    const size_t bytes = ((frames *)run->state)->bytes;
    return run->params.to == BENCH_MEMORY
               ? memcmp(raw_mapping + RESULTS, bench_noise(bytes), bytes) == 0
               : bench_holds(run->textures, 0, bench_noise(bytes));
}

static void teardown(bench_run *run) {
    const frames *f = run->state;
    bench_vk_ring_destroy(&f->ring);
    bench_vk_buffer_destroy(&f->uniforms);
}

void bench_add_floor_frames(void) {
    static const bench_workload workload = {setup, sample, check, teardown, .own_waits = true};
    static const struct {
        const char *name;
        bench_params params;
    } shapes[] = {
        {"texel", {.size = {1, 1}, .to = BENCH_MEMORY, .calls = 50, .waited = true}},
        {"16_reads", {.size = {64, 64}, .to = BENCH_MEMORY, .calls = 16}},
        {"frame", {.size = {16, 16}, .calls = 50}},
        {"frame_waited", {.size = {40, 24}, .calls = 20, .waited = true}},
    };
    for (size_t i = 0; i < BENCH_COUNT(shapes); i++) {
        bench_params params = shapes[i].params;
        for (params.variant = 1; params.variant <= 2; params.variant++)
            bench_add("floor", &workload, params, "%s/%s", shapes[i].name,
                      params.variant == 1 ? "one_barrier" : "two_barriers");
    }
}
