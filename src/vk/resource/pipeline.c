#include "vk/resource/pipeline.h"
#include "vk/device/shader.h"

#include <string.h>

// Vulkan's least maxPushConstantsSize.
#define PUSH_BYTES 128U

wtex_status wtex_pipelines_open(wtex_pipelines *pipelines, wtex_context *context) {
    pipelines->context = context;
    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                         .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                         .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    WTEX_TRY(WTEX_CREATE(context, vkCreateSampler, &nearest, &pipelines->sampler));
    VkDescriptorSetLayoutBinding bindings[WTEX_BINDING_COUNT];
    for (uint32_t i = 0; i < WTEX_BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            i, wtex_binding_type(i), 1,
            i < WTEX_BIND_SINK_IMAGE ? WTEX_SHADER_STAGES : VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    bindings[WTEX_BIND_SAMPLER].stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT;
    bindings[WTEX_BIND_SAMPLER].pImmutableSamplers = &pipelines->sampler;
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = WTEX_BINDING_COUNT,
                                           .pBindings = bindings};
    WTEX_TRY(WTEX_CREATE(context, vkCreateDescriptorSetLayout, &set, &pipelines->set_layout));
    VkPushConstantRange constants = {WTEX_SHADER_STAGES, 0, PUSH_BYTES};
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
    for (size_t i = 0; i < pipelines->render_passes.count; i++)
        context->vk.vkDestroyRenderPass(context->device, pipelines->render_passes.at[i].handle,
                                        NULL);
    wtex_free(&context->allocator, pipelines->render_passes.at);
    context->vk.vkDestroyPipelineLayout(context->device, pipelines->layout, NULL);
    context->vk.vkDestroyDescriptorSetLayout(context->device, pipelines->set_layout, NULL);
    context->vk.vkDestroySampler(context->device, pipelines->sampler, NULL);
}

static VkPipeline find_exactly(const wtex_pipelines *pipelines, const wtex_variant *variant) {
    for (size_t i = 0; i < pipelines->built.count; i++) {
        const wtex_pipeline *built = &pipelines->built.at[i];
        if (built->variant.code == variant->code && built->variant.target == variant->target &&
            !memcmp(built->variant.constants, variant->constants, sizeof variant->constants))
            return built->handle;
    }
    return VK_NULL_HANDLE;
}

VkPipeline wtex_pipelines_find(const wtex_pipelines *pipelines, const wtex_variant *variant) {
    VkPipeline found = find_exactly(pipelines, variant);
    if (found || !pipelines->warm)
        return found;
    return find_exactly(pipelines, &(wtex_variant){variant->code, .target = variant->target});
}

static wtex_status create_render_pass(wtex_context *context, wtex_render_pass *pass) {
    VkAttachmentDescription attachment = {.format = pass->format,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = pass->load,
                                          .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                          .initialLayout = pass->layout,
                                          .finalLayout = pass->layout};
    VkAttachmentReference reference = {0, pass->layout};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &reference};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    return WTEX_CREATE(context, vkCreateRenderPass, &info, &pass->handle);
}

wtex_status wtex_pipelines_render_pass(wtex_pipelines *pipelines, wtex_render_pass *pass) {
    for (size_t i = 0; i < pipelines->render_passes.count; i++) {
        const wtex_render_pass *known = &pipelines->render_passes.at[i];
        if (known->format == pass->format && known->layout == pass->layout &&
            known->load == pass->load) {
            *pass = *known;
            return WTEX_OK;
        }
    }
    if (!WTEX_RESERVE(&pipelines->context->allocator, pipelines->render_passes, 1))
        return wtex_no_memory();
    WTEX_TRY(create_render_pass(pipelines->context, pass));
    pipelines->render_passes.at[pipelines->render_passes.count++] = *pass;
    return WTEX_OK;
}

static wtex_status link_draw(const wtex_pipelines *pipelines,
                             const VkPipelineShaderStageCreateInfo stages[2], VkRenderPass pass,
                             VkPipeline *handle) {
    static const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    static const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    static const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    static const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    static const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    static const VkPipelineColorBlendAttachmentState all_channels = {.colorWriteMask = 0xF};
    static const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &all_channels};
    static const VkDynamicState box[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    static const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = WTEX_LENGTH(box),
        .pDynamicStates = box};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = pipelines->layout,
                                         .renderPass = pass};
    wtex_context *context = pipelines->context;
    return WTEX_VK(context, vkCreateGraphicsPipelines, context->import.pipeline_cache, 1, &info,
                   NULL, handle);
}

// The list of render passes needs the lock, so this makes a compatible one of its own.
static wtex_status compile_draw(const wtex_pipelines *pipelines, const wtex_variant *variant,
                                const VkPipelineShaderStageCreateInfo *fragment,
                                VkPipeline *handle) {
    wtex_context *context = pipelines->context;
    VkPipelineShaderStageCreateInfo stages[2] = {*fragment, *fragment};
    stages[0].stage = VK_SHADER_STAGE_VERTEX_BIT;
    WTEX_TRY(wtex_create_shader(context, variant->vertex->code, variant->vertex->code_bytes,
                                &stages[0].module));
    wtex_render_pass pass = {variant->target, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    wtex_status status = create_render_pass(context, &pass);
    if (status == WTEX_OK)
        status = link_draw(pipelines, stages, pass.handle, handle);
    context->vk.vkDestroyRenderPass(context->device, pass.handle, NULL);
    context->vk.vkDestroyShaderModule(context->device, stages[0].module, NULL);
    return status;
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
                  .stage =
                      variant->vertex ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = pipelines->layout};
    WTEX_TRY(wtex_create_shader(context, variant->code, variant->code_bytes, &info.stage.module));
    wtex_status status = variant->vertex
                             ? compile_draw(pipelines, variant, &info.stage, handle)
                             : WTEX_VK(context, vkCreateComputePipelines,
                                       context->import.pipeline_cache, 1, &info, NULL, handle);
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
