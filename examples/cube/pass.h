// A render pass with its pipeline and its targets: wtex textures that resize with the window.
#ifndef CUBE_PASS_H
#define CUBE_PASS_H

#include "gpu.h"

enum {
    FRAMES_IN_FLIGHT = 2
};

// The attachments, in order. Only a multisampled pass has the last.
enum {
    TARGET_RESULT,
    TARGET_DEPTH,
    TARGET_SAMPLES,
    TARGET_COUNT
};

struct pass_desc {
    const char *label;
    wtex_format format;
    uint32_t sample_count;
    VkClearColorValue background;
    VkPipelineLayout layout;
    const uint32_t *fragment_code;
    size_t fragment_size;
};

struct pass {
    uint32_t target_count;
    wtex_texture *targets[TARGET_COUNT];
    VkClearColorValue background;
    VkRenderPass render_pass;
    VkPipeline pipeline;
    struct {
        VkFramebuffer handle;
        uint64_t generation; // of the targets when it was made
    } framebuffers[FRAMES_IN_FLIGHT];
};

void pass_init(struct pass *pass, struct gpu *gpu, const struct pass_desc *desc);

// Resizes the targets if need be, begins the render pass over `area`, and binds the pipeline. The
// frame that last used `slot` must have finished; the other one need not have.
void pass_begin(struct pass *pass, struct gpu *gpu, VkCommandBuffer commands, uint32_t slot,
                VkExtent2D size, VkRect2D area);

void pass_destroy(struct pass *pass, struct gpu *gpu);

#endif
