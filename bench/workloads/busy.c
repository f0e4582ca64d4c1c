#include "workloads/busy.h"

#include "busy.spv.h"

#include <math.h>

enum {
    IN_FLIGHT = 2,
    GROUP_BYTES = 256 * 4,
    FITTING_FRAMES = 8
};

static void create_pipeline(busy_loop *loop) {
    VkWriteDescriptorSet write = {
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo = &(VkDescriptorBufferInfo){loop->results.buffer, 0, VK_WHOLE_SIZE}};
    loop->bindings = bench_vk_bind(write, VK_SHADER_STAGE_COMPUTE_BIT, sizeof loop->rounds);
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = bench_vk_stage(VK_SHADER_STAGE_COMPUTE_BIT, wtex_spv_busy, sizeof wtex_spv_busy),
        .layout = loop->bindings.layout};
    BENCH_VK(
        vkCreateComputePipelines(bench_vk.device, VK_NULL_HANDLE, 1, &info, NULL, &loop->pipeline));
    vkDestroyShaderModule(bench_vk.device, info.stage.module, NULL);
}

static void record(const busy_loop *loop, VkCommandBuffer commands) {
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(commands, stage, stage, 0, 1, &barrier, 0, NULL, 0, NULL);
    vkCmdBindPipeline(commands, compute, loop->pipeline);
    vkCmdBindDescriptorSets(commands, compute, loop->bindings.layout, 0, 1, &loop->bindings.set, 0,
                            NULL);
    vkCmdPushConstants(commands, loop->bindings.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       sizeof loop->rounds, &loop->rounds);
    vkCmdDispatch(commands, loop->groups, 1, 1);
    BENCH_VK(vkEndCommandBuffer(commands));
}

void busy_run(busy_loop *loop, size_t count, double *frame_us) {
    // The first frames only fill the queue, and the last of them marks when the timed ones begin.
    double last = 0;
    for (size_t i = 0; i <= count + IN_FLIGHT; i++) {
        uint32_t turn = bench_vk_ring_begin(&loop->ring);
        double now = bench_now();
        if (i > IN_FLIGHT)
            frame_us[i - IN_FLIGHT - 1] = now - last;
        last = now;
        record(loop, loop->ring.commands[turn]);
        bench_vk_submit_frame(&(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                              .commandBufferCount = 1,
                                              .pCommandBuffers = &loop->ring.commands[turn]},
                              loop->ring.fences[turn]);
    }
    bench_vk_ring_wait(&loop->ring);
}

busy_loop busy_create(double frame_us) {
    busy_loop loop = {.ring = bench_vk_ring_create(bench_vk.import.handles.queue_family, IN_FLIGHT),
                      .groups = bench_vk_is_cpu() ? 64 : 8192,
                      .rounds = 16};
    loop.results = bench_vk_buffer_create((size_t)loop.groups * GROUP_BYTES, false);
    create_pipeline(&loop);
    for (int attempt = 0; attempt < 6; attempt++) {
        double times[FITTING_FRAMES];
        busy_run(&loop, FITTING_FRAMES, times);
        // Short steps, since a wrong guess could make a frame that the system takes for a hang.
        loop.rounds =
            1 + (uint32_t)(loop.rounds * fmin(frame_us / bench_median(times, FITTING_FRAMES), 16));
    }
    return loop;
}

void busy_destroy(const busy_loop *loop) {
    vkDestroyPipeline(bench_vk.device, loop->pipeline, NULL);
    bench_vk_unbind(&loop->bindings);
    bench_vk_buffer_destroy(&loop->results);
    bench_vk_ring_destroy(&loop->ring);
}
