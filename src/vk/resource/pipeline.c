#include "vk/resource/pipeline.h"
#include "vk/device/shader.h"

#include <string.h>

// Vulkan's least maxPushConstantsSize.
#define PUSH_BYTES 128U

wtex_status wtex_pipelines_open(wtex_pipelines *pipelines, wtex_context *context) {
    pipelines->context = context;
    VkDescriptorSetLayoutBinding bindings[WTEX_BINDING_COUNT];
    for (uint32_t i = 0; i < WTEX_BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, wtex_binding_type(i), 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = WTEX_BINDING_COUNT,
                                           .pBindings = bindings};
    WTEX_TRY(WTEX_CREATE(context, vkCreateDescriptorSetLayout, &set, &pipelines->set_layout));
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &pipelines->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    return WTEX_CREATE(context, vkCreatePipelineLayout, &layout, &pipelines->layout);
}

void wtex_pipelines_close(wtex_pipelines *pipelines) {
    const wtex_context *context = pipelines->context;
    for (size_t i = 0; i < pipelines->built.count; i++)
        context->vk.vkDestroyPipeline(context->device, pipelines->built.at[i].handle, NULL);
    wtex_free(&context->allocator, pipelines->built.at);
    context->vk.vkDestroyPipelineLayout(context->device, pipelines->layout, NULL);
    context->vk.vkDestroyDescriptorSetLayout(context->device, pipelines->set_layout, NULL);
}

static VkPipeline find_exactly(const wtex_pipelines *pipelines, const wtex_variant *variant) {
    for (size_t i = 0; i < pipelines->built.count; i++) {
        const wtex_pipeline *built = &pipelines->built.at[i];
        if (built->variant.code == variant->code &&
            !memcmp(built->variant.constants, variant->constants, sizeof variant->constants))
            return built->handle;
    }
    return VK_NULL_HANDLE;
}

VkPipeline wtex_pipelines_find(const wtex_pipelines *pipelines, const wtex_variant *variant) {
    VkPipeline found = find_exactly(pipelines, variant);
    return found || !pipelines->warm ? found
                                     : find_exactly(pipelines, &(wtex_variant){variant->code});
}

wtex_status wtex_pipelines_compile(const wtex_pipelines *pipelines, const wtex_variant *variant,
                                   VkPipeline *handle) {
    wtex_context *context = pipelines->context;
    static const VkSpecializationMapEntry entries[] = {
        {0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}, {4, 16, 4}, {5, 20, 4}, {6, 24, 4}};
    // The variant's constants, and then the device's. A shader ignores those that it lacks.
    uint32_t values[] = {[4] = context->profile[WTEX_FAULTY_PACKING] != 0,
                         [5] = wtex_workgroup_rows(context),
                         [6] = context->adapter.workgroup_size};
    memcpy(values, variant->constants, sizeof variant->constants);
    VkSpecializationInfo constants = {WTEX_LENGTH(entries), entries, sizeof values, values};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = pipelines->layout};
    WTEX_TRY(wtex_create_shader(context, variant->code, variant->code_bytes, &info.stage.module));
    wtex_status status = WTEX_VK(context, vkCreateComputePipelines, context->import.pipeline_cache,
                                 1, &info, NULL, handle);
    context->vk.vkDestroyShaderModule(context->device, info.stage.module, NULL);
    return status;
}

wtex_status wtex_pipelines_add(wtex_pipelines *pipelines, const wtex_variant *variant,
                               VkPipeline handle) {
    const wtex_context *context = pipelines->context;
    // Two threads that need one variant both compile it, so that neither waits for the other.
    bool known = find_exactly(pipelines, variant);
    if (!known && WTEX_RESERVE(&context->allocator, pipelines->built, 1)) {
        pipelines->built.at[pipelines->built.count++] = (wtex_pipeline){*variant, handle};
        return WTEX_OK;
    }
    context->vk.vkDestroyPipeline(context->device, handle, NULL);
    return known ? WTEX_OK : wtex_no_memory();
}
