// The frame loop's body, with two frames in flight.
#ifndef CUBE_RENDERER_H
#define CUBE_RENDERER_H

#include "picker.h"
#include "swapchain.h"

// What one frame in flight has to itself.
struct slot {
    VkCommandBuffer commands;
    VkSemaphore acquired;
    VkFence finished;
};

struct renderer {
    struct gpu *gpu;
    struct swapchain swapchain; // unused when headless
    struct scene scene;
    struct pass pass;
    struct picker picker;
    VkCommandPool pool;
    struct slot slots[FRAMES_IN_FLIGHT];
    uint32_t frames_drawn;
};

struct frame_desc {
    VkExtent2D size;
    VkOffset2D pick;
    float scene_seconds;
    float dial_seconds;
    const char *screenshot; // optional: where to save this frame
};

void renderer_init(struct renderer *renderer, struct gpu *gpu, const char *image_path);

// Submits one frame and presents it. Draws none if the window is changing size.
void renderer_draw(struct renderer *renderer, const struct frame_desc *desc);

// Waits for the frames in flight, and reports the last pick.
void renderer_destroy(struct renderer *renderer);

#endif
