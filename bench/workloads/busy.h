// The application's frame loop: dispatches that keep the device busy, with two frames in flight.
#ifndef BENCH_BUSY_H
#define BENCH_BUSY_H

#include "backends/vulkan.h"

// The Vulkan objects of the loop.
typedef struct busy_loop {
    bench_vk_ring ring;
    bench_vk_buffer results;
    bench_vk_bindings bindings;
    VkPipeline pipeline;
    uint32_t groups, rounds; // of each dispatch
} busy_loop;

// Makes a loop whose frames take about `frame_us` when the device has nothing else to do.
busy_loop busy_create(double frame_us);
void busy_destroy(const busy_loop *loop);

// Runs `count` frames, and gives the microseconds from the end of each to the end of the next.
void busy_run(busy_loop *loop, size_t count, double *frame_us);

#endif
