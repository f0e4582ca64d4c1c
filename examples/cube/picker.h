// Finds the face under the pointer without stalling: a frame draws ids and reads one texel, and
// later frames poll for it.
#ifndef CUBE_PICKER_H
#define CUBE_PICKER_H

#include "scene.h"

struct picker {
    struct pass pass;
    wtex_readback *read; // NULL unless one is under way
    uint32_t id;         // the latest answer
};

void picker_init(struct picker *picker, struct gpu *gpu, const struct scene *scene);

// Collects the answer if it has arrived, and prints it if it is new.
void picker_poll(struct picker *picker);

// Records a pick into the frame's command buffer, unless one is still under way.
void picker_record(struct picker *picker, struct gpu *gpu, wtex_frame *frame,
                   VkCommandBuffer commands, const struct scene *scene, const struct shot *shot,
                   VkOffset2D at);

void picker_destroy(struct picker *picker, struct gpu *gpu);

#endif
