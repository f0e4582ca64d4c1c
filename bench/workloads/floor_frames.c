// The floor under small submits. A library that sees all of the application's work needs one
// barrier, before its copies. One that does not needs another after them. A frame's uniforms lie
// side by side in one buffer, so that they are one region.
#include "backends/raw.h"
#include "workloads/workloads.h"

#include <string.h>

enum {
    IN_FLIGHT = 4,
    // Where these lie in staging, after the texture's bytes.
    RESULTS = 1 << 20,
    UNIFORMS = 2 << 20
};

typedef struct frames {
    bench_vk_ring ring;
    bench_vk_buffer uniforms;
    const uint8_t *noise;
    size_t texture_bytes, uniform_bytes; // either may be 0
} frames;

static void setup(bench_run *run) {
    const bench_params *p = &run->params;
    frames *f = run->state = bench_allocate(run, sizeof *f);
    f->ring = bench_vk_ring_create(bench_vk.import.handles.queue_family, IN_FLIGHT);
    f->texture_bytes = bench_bytes_of(p->format, p->size);
    f->uniform_bytes = (size_t)p->buffers * p->buffer_bytes;
    f->noise = bench_noise(f->texture_bytes + f->uniform_bytes);
    if (f->uniform_bytes)
        f->uniforms = bench_vk_buffer_create(f->uniform_bytes, false);
    memcpy(raw_mapping, f->noise, f->texture_bytes);
    memset(raw_mapping + RESULTS, 0, f->texture_bytes + f->uniform_bytes);
    if (!f->texture_bytes)
        return;
    run->textures = bench_allocate(run, sizeof *run->textures);
    run->texture_count = 1;
    run->textures->desc = bench_describe(p, BENCH_USAGE);
    raw_create(run->textures, 0, VK_IMAGE_LAYOUT_GENERAL);
    if (p->to == BENCH_MEMORY)
        bench_fill(run->textures, 0, f->noise);
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
    const VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                    VK_ACCESS_MEMORY_WRITE_BIT, access};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &memory, 0,
                         NULL, 0, NULL);
}

// Each frame in flight has staging of its own, which is filled one buffer's bytes at a time.
static void write_uniforms(const bench_run *run, VkCommandBuffer commands, uint32_t turn) {
    const frames *f = run->state;
    const VkBufferCopy region = {UNIFORMS + turn * f->uniform_bytes, .size = f->uniform_bytes};
    for (size_t at = 0; at < f->uniform_bytes; at += run->params.buffer_bytes)
        memcpy(raw_mapping + region.srcOffset + at, f->noise + at, run->params.buffer_bytes);
    vkCmdCopyBuffer(commands, raw_staging, f->uniforms.buffer, 1, &region);
}

static void copy_texture(const bench_run *run, VkCommandBuffer commands, bool reads) {
    const wtex_extent size = run->params.size;
    VkImage image = ((raw_image *)run->textures->handle)->image;
    const VkBufferImageCopy region = {reads ? RESULTS : 0, .imageSubresource = RAW_MIP(0),
                                      .imageExtent = {size.width, size.height, 1}};
    if (reads)
        vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, raw_staging, 1, &region);
    else
        vkCmdCopyBufferToImage(commands, raw_staging, image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

static void record(const bench_run *run, VkCommandBuffer commands, uint32_t turn) {
    const bench_params *p = &run->params;
    const VkAccessFlags copies = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const bool reads = p->to == BENCH_MEMORY;
    barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, copies);
    if (p->buffers)
        write_uniforms(run, commands, turn);
    if (run->texture_count)
        copy_texture(run, commands, reads);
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
        record(run, ring->commands[turn], turn);
        bench_vk_submit_to(bench_vk.import.handles.queue,
                           &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                           .pCommandBuffers = &ring->commands[turn]},
                           ring->fences[turn]);
        if (p->waited || i + 1 == p->calls)
            poll(ring->fences[turn]);
    }
    return p->calls;
}

static void read_uniforms(const frames *f) {
    VkCommandBuffer commands = bench_vk_begin();
    barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT);
    vkCmdCopyBuffer(commands, f->uniforms.buffer, raw_staging, 1,
                    &(VkBufferCopy){.dstOffset = RESULTS, .size = f->uniform_bytes});
    raw_host_barrier(commands);
    bench_vk_submit(commands);
    bench_vk_wait();
}

static bool check(bench_run *run) {
    const frames *f = run->state;
    if (run->params.to == BENCH_MEMORY)
        return memcmp(raw_mapping + RESULTS, f->noise, f->texture_bytes) == 0;
    read_uniforms(f);
    return memcmp(raw_mapping + RESULTS, f->noise, f->uniform_bytes) == 0 &&
           (!run->texture_count || bench_holds(run->textures, 0, f->noise));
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
        {"frame", {.size = {16, 16}, .buffers = 1, .buffer_bytes = 192, .calls = 50}},
        {"frame_waited",
         {.size = {40, 24}, .buffers = 1, .buffer_bytes = 1024, .calls = 20, .waited = true}},
        {"300_uniforms", {.buffers = 300, .buffer_bytes = 192, .calls = 8}},
        {"150_uniforms", {.buffers = 150, .buffer_bytes = 1040, .calls = 8}},
    };
    for (size_t i = 0; i < BENCH_COUNT(shapes); i++) {
        bench_params params = shapes[i].params;
        for (params.variant = 1; params.variant <= 2; params.variant++)
            bench_add("floor", &workload, params, "%s/%s", shapes[i].name,
                      params.variant == 1 ? "one_barrier" : "two_barriers");
    }
}
