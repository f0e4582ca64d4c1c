// The sampled textures, and the descriptor sets that pair them up as a base colour and a decal.
#ifndef CUBE_MATERIALS_H
#define CUBE_MATERIALS_H

#include "loader.h"
#include "pass.h"

enum material {
    MATERIAL_PLAIN,
    MATERIAL_CUBE,
    MATERIAL_FLOOR,
    MATERIAL_COUNT
};

struct materials {
    wtex_texture *white;       // 1x1: the base colour where there is none, or none yet
    wtex_texture *transparent; // 1x1: the decal where there is none
    wtex_texture *atlas;
    struct loader loader;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet sets[FRAMES_IN_FLIGHT][MATERIAL_COUNT];
};

void materials_init(struct materials *materials, struct gpu *gpu, const char *image_path);

// Repaints the atlas, and points the slot's sets at whatever has been loaded by now.
void materials_update(struct materials *materials, struct gpu *gpu, uint32_t slot, float seconds);

void materials_destroy(struct materials *materials, struct gpu *gpu);

#endif
