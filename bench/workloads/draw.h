// The application's render pass: it covers one texture, and may sample another.
#ifndef BENCH_DRAW_H
#define BENCH_DRAW_H

#include "backends/vulkan.h"

// The Vulkan objects of a pass.
typedef struct draw_pass {
    VkExtent2D extent;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkSampler sampler;
    bench_vk_bindings bindings;
    VkPipeline pipeline;
} draw_pass;

// The constants of draw.frag.
typedef struct draw_constants {
    float flat_color[4];
    int32_t taps;
} draw_constants;

// Makes a pass that clears `target` and draws over it. With `blend`, each draw is added to half of
// what is there.
draw_pass draw_create(bench_texture *source, bench_texture *target, bool blend);
void draw_destroy(const draw_pass *draw);

// Records the pass, with `layers` draws.
void draw_record(const draw_pass *draw, VkCommandBuffer commands, draw_constants constants,
                 uint32_t layers);

#endif
