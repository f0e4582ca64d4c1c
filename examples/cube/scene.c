#include "scene.h"

#include "mesh.h"

#include <math.h>
#include <stdio.h>

enum {
    IDS_PER_OBJECT = 8 // an id is (the object's index + 1) * 8 + the face
};

static const VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

// The push constants of shaders/object.glsl.
struct constants {
    float center[3], scale;
    float tint[3], repeats;
    float yaw, pitch, aspect;
    uint32_t id, highlight;
};

struct object {
    const char *name;
    enum material material;
    float tint[3];
    float scale, repeats, height;
    float orbit, phase; // the radius of its circle, and where on it it starts
    float yaw, pitch;   // how it is turned at the start
    float spin;         // in radians a second
};

// Back to front would need no depth test. This order does.
static const struct object objects[] = {
    {"coral moon", MATERIAL_PLAIN, {0.9F, 0.16F, 0.1F}, 0.22F, 1, -0.1F, 2.3F, -0.5F, 1, 2, 1.1F},
    {"amber moon", MATERIAL_PLAIN, {0.9F, 0.5F, 0.06F}, 0.3F, 1, 0.2F, 2.3F, 1.45F, 2, 1, 0.9F},
    {"mint moon", MATERIAL_PLAIN, {0.1F, 0.7F, 0.5F}, 0.27F, 1, 0.5F, 2.7F, 3.85F, 0, 1, 1.3F},
    {"cube", MATERIAL_CUBE, {1, 1, 1}, 1, 1, 0, 0, 0, -0.62F, 0.16F, 0.4F},
    // The top of a cube so large that its edges are lost in the haze.
    {"floor", MATERIAL_FLOOR, {1, 1, 1}, 30, 28, -31.75F, 0, 0, 0.45F, 0, 0}};

void scene_init(struct scene *scene, struct gpu *gpu, const char *image_path) {
    materials_init(&scene->materials, gpu, image_path);
    scene->mesh = mesh_create(gpu->wtex);
    VkPushConstantRange range = {stages, 0, sizeof(struct constants)};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &scene->materials.set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &range};
    VK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &scene->layout));
}

void scene_draw(const struct scene *scene, VkCommandBuffer commands, const struct shot *shot) {
    VkBuffer vertices;
    wtex_buffer_vk_buffer(scene->mesh, &vertices);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});

    for (uint32_t i = 0; i < COUNT_OF(objects); i++) {
        const struct object *object = &objects[i];
        float around = object->phase - 0.3F * shot->seconds;
        struct constants constants = {
            .center = {object->orbit * sinf(around), object->height, object->orbit * cosf(around)},
            .scale = object->scale,
            .tint = {object->tint[0], object->tint[1], object->tint[2]},
            .repeats = object->repeats,
            .yaw = object->yaw + object->spin * shot->seconds,
            .pitch = object->pitch,
            .aspect = (float)shot->size.width / (float)shot->size.height,
            .id = (i + 1) * IDS_PER_OBJECT,
            .highlight = object->material == MATERIAL_FLOOR ? 0 : shot->highlight};
        vkCmdPushConstants(commands, scene->layout, stages, 0, sizeof constants, &constants);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->layout, 0, 1,
                                &scene->materials.sets[shot->slot][object->material], 0, NULL);
        vkCmdDraw(commands, MESH_VERTICES, 1, 0, 0);
    }
}

void scene_print_pick(uint32_t id) {
    uint32_t index = id / IDS_PER_OBJECT - 1;
    if (index < COUNT_OF(objects))
        printf("picked: %s, face %u\n", objects[index].name, id % IDS_PER_OBJECT + 1);
    else
        puts("picked: nothing");
}

void scene_destroy(struct scene *scene, struct gpu *gpu) {
    vkDestroyPipelineLayout(gpu->device, scene->layout, NULL);
    wtex_buffer_release(scene->mesh);
    materials_destroy(&scene->materials, gpu);
}
