#include "materials.h"

#include "atlas.h"

enum {
    TEXTURES_PER_SET = 2
};

static wtex_texture *one_texel(wtex_device *device, const char *label, uint32_t rgba) {
    wtex_texture *texture = NULL;
    wtex_texture_create(
        device,
        &(wtex_texture_desc){.label = label,
                             .size = {1, 1},
                             .format = WTEX_FORMAT_RGBA8_UNORM,
                             .usage = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_DST},
        &texture);
    wtex_write_texture(device, &(wtex_texture_copy){.texture = texture}, &rgba, sizeof rgba, NULL,
                       (wtex_extent){1, 1});
    return texture;
}

static void create_sets(struct materials *materials, struct gpu *gpu) {
    VkDescriptorSetLayoutBinding binding = {.descriptorType =
                                                VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                            .descriptorCount = TEXTURES_PER_SET,
                                            .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &binding};
    VK(vkCreateDescriptorSetLayout(gpu->device, &layout, NULL, &materials->set_layout));

    const uint32_t set_count = FRAMES_IN_FLIGHT * MATERIAL_COUNT;
    VkDescriptorPoolSize size = {binding.descriptorType, set_count * TEXTURES_PER_SET};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = set_count,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    VK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &materials->pool));

    VkDescriptorSetAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = materials->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &materials->set_layout};
    for (uint32_t slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        for (uint32_t i = 0; i < MATERIAL_COUNT; i++)
            VK(vkAllocateDescriptorSets(gpu->device, &one, &materials->sets[slot][i]));
}

void materials_init(struct materials *materials, struct gpu *gpu, const char *image_path) {
    loader_start(&materials->loader, gpu->wtex, image_path);
    materials->white = one_texel(gpu->wtex, "white", 0xFFFFFFFF);
    materials->transparent = one_texel(gpu->wtex, "transparent", 0);
    materials->atlas = atlas_create(gpu->wtex);

    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .anisotropyEnable = gpu->anisotropy,
                                   .maxAnisotropy = 8,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    VK(vkCreateSampler(gpu->device, &sampler, NULL, &materials->sampler));
    create_sets(materials, gpu);
}

static VkDescriptorImageInfo describe(const struct materials *materials, wtex_texture *texture) {
    VkDescriptorImageInfo info = {.sampler = materials->sampler,
                                  .imageLayout = wtex_texture_vk_layout(texture)};
    wtex_texture_vk_view(texture, &info.imageView);
    return info;
}

void materials_update(struct materials *materials, struct gpu *gpu, uint32_t slot, float seconds) {
    atlas_update(gpu->wtex, materials->atlas, seconds);

    wtex_texture *pairs[MATERIAL_COUNT][TEXTURES_PER_SET] = {
        [MATERIAL_PLAIN] = {NULL, materials->transparent},
        [MATERIAL_CUBE] = {materials->loader.picture, materials->atlas},
        [MATERIAL_FLOOR] = {materials->loader.paving, materials->transparent}};
    for (uint32_t i = 0; i < MATERIAL_COUNT; i++) {
        VkDescriptorImageInfo images[TEXTURES_PER_SET] = {
            describe(materials, pairs[i][0] ? pairs[i][0] : materials->white),
            describe(materials, pairs[i][1])};
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = materials->sets[slot][i],
                                      .descriptorCount = TEXTURES_PER_SET,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                      .pImageInfo = images};
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
}

void materials_destroy(struct materials *materials, struct gpu *gpu) {
    vkDestroyDescriptorPool(gpu->device, materials->pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, materials->set_layout, NULL);
    vkDestroySampler(gpu->device, materials->sampler, NULL);
    loader_destroy(&materials->loader);
    wtex_texture_release(materials->atlas);
    wtex_texture_release(materials->transparent);
    wtex_texture_release(materials->white);
}
