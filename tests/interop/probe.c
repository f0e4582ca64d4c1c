#include "shaders.h"

#include "probe_1d.spv.h"
#include "probe_2d.spv.h"
#include "probe_2d_uint.spv.h"
#include "probe_3d.spv.h"
#include "probe_array.spv.h"
#include "probe_cube.spv.h"
#include "probe_cube_array.spv.h"
#include "probe_samples.spv.h"
#include "probe_samples_uint.spv.h"

#include <string.h>

#define SHADER(name)                                                                               \
    { wtex_spv_probe_##name, sizeof wtex_spv_probe_##name }
static const struct {
    const uint32_t *code;
    size_t size;
} shaders[] = {[PROBE_1D] = SHADER(1d),
               [PROBE_2D] = SHADER(2d),
               [PROBE_2D_UINT] = SHADER(2d_uint),
               [PROBE_ARRAY] = SHADER(array),
               [PROBE_3D] = SHADER(3d),
               [PROBE_CUBE] = SHADER(cube),
               [PROBE_CUBE_ARRAY] = SHADER(cube_array),
               [PROBE_SAMPLES] = SHADER(samples),
               [PROBE_SAMPLES_UINT] = SHADER(samples_uint)};

static const VkDescriptorSetLayoutBinding bindings[] = {
    {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};

static VkDescriptorSet make_set(app *a, VkDescriptorSetLayout layout, const surface *source,
                                VkBuffer result) {
    VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1},
                                    {bindings[1].descriptorType, 1}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
    VK(vkCreateDescriptorPool(a->vk.device, &pool, NULL, &info.descriptorPool));
    APP_OWN(a, DESCRIPTOR_POOL, info.descriptorPool);
    VkDescriptorSet set;
    VK(vkAllocateDescriptorSets(a->vk.device, &info, &set));

    VkDescriptorImageInfo image = {.imageView = source->view, .imageLayout = source->layout};
    VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VK(vkCreateSampler(a->vk.device, &nearest, NULL, &image.sampler));
    APP_OWN(a, SAMPLER, image.sampler);
    for (uint32_t i = 0; i < COUNT_OF(bindings); i++) {
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set,
                                      .dstBinding = i,
                                      .descriptorCount = 1,
                                      .descriptorType = bindings[i].descriptorType,
                                      .pImageInfo = &image,
                                      .pBufferInfo =
                                          &(VkDescriptorBufferInfo){result, 0, VK_WHOLE_SIZE}};
        vkUpdateDescriptorSets(a->vk.device, 1, &write, 0, NULL);
    }
    return set;
}

texels probe_bind(app *a, VkCommandBuffer commands, const surface *source, probe_kind kind) {
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = COUNT_OF(bindings),
        .pBindings = bindings};
    VkDescriptorSetLayout set_layout;
    VK(vkCreateDescriptorSetLayout(a->vk.device, &set_info, NULL, &set_layout));
    APP_OWN(a, DESCRIPTOR_SET_LAYOUT, set_layout);

    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &set_layout};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = app_stage(a, VK_SHADER_STAGE_COMPUTE_BIT, shaders[kind].code, shaders[kind].size)};
    VK(vkCreatePipelineLayout(a->vk.device, &layout, NULL, &info.layout));
    APP_OWN(a, PIPELINE_LAYOUT, info.layout);
    VkPipeline pipeline;
    VK(vkCreateComputePipelines(a->vk.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    APP_OWN(a, PIPELINE, pipeline);

    VkExtent3D size = source->size;
    size_t bytes = (size_t)size.width * size.height * size.depth * 4 * sizeof(float);
    host_buffer result = app_buffer(a, bytes);
    memset(result.data, 0xFF, bytes); // NaN, so that a probe that never ran matches nothing
    VkDescriptorSet set = make_set(a, set_layout, source, result.handle);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, info.layout, 0, 1, &set, 0,
                            NULL);
    return (texels){size, result.data};
}

void probe_dispatch(const texels *result, VkCommandBuffer commands) {
    vkCmdDispatch(commands, result->size.width, result->size.height, result->size.depth);
    show_to_host(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT);
}

texels probe(app *a, VkCommandBuffer commands, const surface *source, probe_kind kind) {
    texels result = probe_bind(a, commands, source, kind);
    probe_dispatch(&result, commands);
    return result;
}

texels probe_now(app *a, wtex_texture *texture, const wtex_view_desc *desc, probe_kind kind) {
    surface source = surface_of(texture, desc);
    VkCommandBuffer commands = app_begin(a);
    texels result = probe(a, commands, &source, kind);
    app_run(a, commands, THROUGH_WTEX);
    return result;
}
