#include "vk/plan.h"

#include "convert_buffer_buffer.spv.h"
#include "convert_buffer_image.spv.h"
#include "convert_texture_buffer.spv.h"
#include "convert_texture_image.spv.h"
#include "mipmap_2d_buffer.spv.h"
#include "mipmap_2d_image.spv.h"
#include "mipmap_3d_buffer.spv.h"
#include "scatter_buffer.spv.h"
#include "scatter_buffer_3d.spv.h"
#include "scatter_image.spv.h"
#include "scatter_image_3d.spv.h"

#include <string.h>

#define SETS_PER_POOL 64U
// Vulkan's least maxPushConstantsSize, and its largest minStorageBufferOffsetAlignment.
#define PUSH_BYTES 128U
#define BINDING_ALIGNMENT 256U

typedef struct wtex_spirv {
    const uint32_t *code;
    size_t size;
} wtex_spirv;

static const wtex_spirv shaders[WTEX_SHADER_COUNT] = {
#define WTEX_CODE(name) {wtex_spv_##name, sizeof wtex_spv_##name},
    WTEX_SHADERS(WTEX_CODE)
#undef WTEX_CODE
};

static const VkDescriptorType binding_types[WTEX_BINDING_COUNT] = {
    [WTEX_BIND_SOURCE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [WTEX_BIND_TILES] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [WTEX_BIND_SOURCE_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [WTEX_BIND_SINK_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [WTEX_BIND_SINK_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};

uint32_t wtex_bind_buffer(wtex_bindings *bindings, wtex_binding binding, wtex_slice slice,
                          uint64_t size) {
    uint32_t lead = (uint32_t)(slice.offset % BINDING_ALIGNMENT);
    bindings->buffers[binding] = (VkDescriptorBufferInfo){slice.store->handle, slice.offset - lead,
                                                          wtex_align(lead + size, 4)};
    return lead;
}

wtex_status wtex_bind_image(wtex_gpu *gpu, wtex_bindings *bindings, wtex_binding binding,
                            const wtex_op *op, bool raw) {
    bool sink = binding == WTEX_BIND_SINK_IMAGE;
    const wtex_place *place = sink ? &op->to.place : &op->from.place;
    wtex_surface *surface = place->surface;
    wtex_view_key key = {
        .type = wtex_surface_is_3d(surface) ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        .format = raw ? wtex_raw_format(surface->row->block_bytes) : surface->format,
        .usage = sink ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT,
        .range = {VK_IMAGE_ASPECT_COLOR_BIT, place->mip, 1, 0, surface->layers}};
    // Another layer may be the target, in another layout.
    if (!sink && op->kind == WTEX_OP_CONVERT_IMAGE)
        key.range = wtex_place_range(place, 1);
    bindings->images[binding].imageLayout =
        wtex_op_layout(op, sink ? &op->to : &op->from, raw || wtex_kernel_stores(op));
    return wtex_surface_view(gpu, surface, &key, &bindings->images[binding].imageView);
}

static wtex_status build_layouts(wtex_gpu *gpu) {
    wtex_compute *compute = &gpu->compute;
    VkDescriptorSetLayoutBinding bindings[WTEX_BINDING_COUNT];
    for (uint32_t i = 0; i < WTEX_BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, binding_types[i], 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = WTEX_BINDING_COUNT,
                                           .pBindings = bindings};
    if (!compute->set_layout)
        WTEX_TRY(WTEX_CREATE(gpu, vkCreateDescriptorSetLayout, &set, &compute->set_layout));
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &compute->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    return WTEX_CREATE(gpu, vkCreatePipelineLayout, &layout, &compute->layout);
}

static wtex_status build_module(wtex_gpu *gpu, const wtex_spirv *spirv, VkShaderModule *module) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = spirv->size,
                                     .pCode = spirv->code};
    return WTEX_CREATE(gpu, vkCreateShaderModule, &info, module);
}

static wtex_status build_pipeline(wtex_gpu *gpu, const wtex_variant *variant,
                                  VkPipeline *pipeline) {
    if (!gpu->compute.layout)
        WTEX_TRY(build_layouts(gpu));
    static const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}};
    VkSpecializationInfo constants = {WTEX_LENGTH(entries), entries, sizeof variant->constants,
                                      variant->constants};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = gpu->compute.layout};
    WTEX_TRY(build_module(gpu, &shaders[variant->shader], &info.stage.module));
    wtex_status status =
        WTEX_VK(gpu, vkCreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
    gpu->vk.vkDestroyShaderModule(gpu->device, info.stage.module, NULL);
    return status;
}

static wtex_status find_pipeline(wtex_gpu *gpu, const wtex_variant *variant, VkPipeline *pipeline) {
    wtex_compute *compute = &gpu->compute;
    for (size_t i = 0; i < compute->pipelines.count; i++) {
        if (!memcmp(&compute->pipelines.at[i].variant, variant, sizeof *variant)) {
            *pipeline = compute->pipelines.at[i].handle;
            return WTEX_OK;
        }
    }
    if (!WTEX_RESERVE(&gpu->heap, compute->pipelines, 1))
        return wtex_no_memory(gpu);
    WTEX_TRY(build_pipeline(gpu, variant, pipeline));
    compute->pipelines.at[compute->pipelines.count++] = (wtex_pipeline){*variant, *pipeline};
    return WTEX_OK;
}

static wtex_status allocate_set(wtex_gpu *gpu, wtex_batch *batch, VkDescriptorSet *set) {
    size_t pool = batch->sets_used / SETS_PER_POOL;
    if (pool == batch->descriptor_pools.count) {
        VkDescriptorPoolSize sizes[WTEX_BINDING_COUNT];
        for (size_t i = 0; i < WTEX_BINDING_COUNT; i++)
            sizes[i] = (VkDescriptorPoolSize){binding_types[i], SETS_PER_POOL};
        VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                           .maxSets = SETS_PER_POOL,
                                           .poolSizeCount = WTEX_BINDING_COUNT,
                                           .pPoolSizes = sizes};
        if (!WTEX_RESERVE(&gpu->heap, batch->descriptor_pools, 1))
            return wtex_no_memory(gpu);
        WTEX_TRY(
            WTEX_CREATE(gpu, vkCreateDescriptorPool, &info, &batch->descriptor_pools.at[pool]));
        batch->descriptor_pools.count++;
    }
    batch->sets_used++;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = batch->descriptor_pools.at[pool],
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &gpu->compute.set_layout};
    return WTEX_VK(gpu, vkAllocateDescriptorSets, &info, set);
}

wtex_status wtex_compute_prepare(wtex_gpu *gpu, wtex_batch *batch, const wtex_variant *variant,
                                 const wtex_bindings *bindings, VkPipeline *pipeline,
                                 VkDescriptorSet *set) {
    WTEX_TRY(find_pipeline(gpu, variant, pipeline));
    WTEX_TRY(allocate_set(gpu, batch, set));
    VkWriteDescriptorSet writes[WTEX_BINDING_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < WTEX_BINDING_COUNT; i++)
        if (bindings->buffers[i].buffer || bindings->images[i].imageView)
            writes[count++] =
                (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = *set,
                                       .dstBinding = i,
                                       .descriptorCount = 1,
                                       .descriptorType = binding_types[i],
                                       .pImageInfo = &bindings->images[i],
                                       .pBufferInfo = &bindings->buffers[i]};
    gpu->vk.vkUpdateDescriptorSets(gpu->device, count, writes, 0, NULL);
    return WTEX_OK;
}

void wtex_record_bind(wtex_plan *plan, const wtex_group *group, const void *constants,
                      uint32_t size) {
    const struct VolkDeviceTable *vk = &plan->gpu->vk;
    VkPipelineLayout layout = plan->gpu->compute.layout;
    if (plan->bound != group->pipeline)
        vk->vkCmdBindPipeline(plan->commands, VK_PIPELINE_BIND_POINT_COMPUTE, group->pipeline);
    plan->bound = group->pipeline;
    vk->vkCmdBindDescriptorSets(plan->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                &group->set, 0, NULL);
    vk->vkCmdPushConstants(plan->commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, size, constants);
}

void wtex_compute_close(wtex_gpu *gpu) {
    for (size_t i = 0; i < gpu->compute.pipelines.count; i++)
        gpu->vk.vkDestroyPipeline(gpu->device, gpu->compute.pipelines.at[i].handle, NULL);
    wtex_free(&gpu->heap, gpu->compute.pipelines.at);
    gpu->vk.vkDestroyPipelineLayout(gpu->device, gpu->compute.layout, NULL);
    gpu->vk.vkDestroyDescriptorSetLayout(gpu->device, gpu->compute.set_layout, NULL);
}
