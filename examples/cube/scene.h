// What is drawn: a cube and its moons, over a floor.
#ifndef CUBE_SCENE_H
#define CUBE_SCENE_H

#include "materials.h"

struct scene {
    struct materials materials;
    wtex_buffer *mesh;
    VkPipelineLayout layout;
};

// How one frame sees it.
struct shot {
    uint32_t slot;
    VkExtent2D size;
    float seconds;
    uint32_t highlight; // the id of a face, as the pick pass writes it; 0 for none
};

void scene_init(struct scene *scene, struct gpu *gpu, const char *image_path);

// Draws inside the current pass.
void scene_draw(const struct scene *scene, VkCommandBuffer commands, const struct shot *shot);

// Prints what an id stands for, as "picked: cube, face 4".
void scene_print_pick(uint32_t id);

void scene_destroy(struct scene *scene, struct gpu *gpu);

#endif
