// The application's render pass: it draws into one texture, and may read another or a buffer.
#ifndef BENCH_DRAW_H
#define BENCH_DRAW_H

#include "backends/vulkan.h"

// What a pass does. All but the last clear the target, and cover it.
typedef enum draw_kind {
    DRAW_PLAIN,   // draw.frag
    DRAW_BLENDED, // the same, but each draw is added to half of what is there
    DRAW_HALVED,  // halve.frag
    DRAW_GLYPHS   // glyph.vert and glyph.frag
} draw_kind;

// What a pass reads: the buffer for glyphs, and otherwise the texture.
typedef struct draw_source {
    bench_texture *texture;
    VkBuffer buffer;
} draw_source;

// The Vulkan objects of a pass.
typedef struct draw_pass {
    draw_kind kind;
    VkExtent2D extent;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkSampler sampler;
    bench_vk_bindings bindings;
    VkPipeline pipeline;
} draw_pass;

// The constants of draw.frag, then those of glyph.vert.
typedef struct draw_constants {
    float flat_color[4];
    int32_t taps;
    VkExtent2D glyph;
    uint32_t side; // of the target
} draw_constants;

draw_pass draw_create(draw_source source, bench_texture *target, draw_kind kind);
void draw_destroy(const draw_pass *draw);

// Records the pass, with that many instances.
void draw_record(const draw_pass *draw, VkCommandBuffer commands, draw_constants constants,
                 uint32_t instances);

#endif
