#include "workloads/draw.h"

#include "draw_fragment.spv.h"
#include "draw_vertex.spv.h"
#include "glyph_fragment.spv.h"
#include "glyph_vertex.spv.h"
#include "halve_fragment.spv.h"

#define STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)
#define STAGE(kind, name)                                                                          \
    bench_vk_stage(VK_SHADER_STAGE_##kind##_BIT, wtex_spv_##name, sizeof wtex_spv_##name)

static void create_pass(draw_pass *draw, bench_vk_target target) {
    VkAttachmentDescription attachment = {.format = target.format,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = draw->kind == DRAW_GLYPHS
                                                        ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                        : VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .initialLayout = target.layout,
                                          .finalLayout = target.layout};
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    const VkAccessFlags writes = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    const VkAccessFlags all =
        writes | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT;
    VkSubpassDependency dependencies[] = {{VK_SUBPASS_EXTERNAL, 0, stages, stages, writes, all},
                                          {0, VK_SUBPASS_EXTERNAL, stages, stages, writes, all}};
    VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 1,
                                   .pAttachments = &attachment,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = 2,
                                   .pDependencies = dependencies};
    BENCH_VK(vkCreateRenderPass(bench_vk.device, &pass, NULL, &draw->pass));
    VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = draw->pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &target.view,
                                           .width = draw->extent.width,
                                           .height = draw->extent.height,
                                           .layers = 1};
    BENCH_VK(vkCreateFramebuffer(bench_vk.device, &framebuffer, NULL, &draw->framebuffer));
}

static void create_bindings(draw_pass *draw, draw_source source) {
    const bench_vk_target sampled = bench_vk_target_of(source.texture);
    VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR};
    BENCH_VK(vkCreateSampler(bench_vk.device, &sampler, NULL, &draw->sampler));
    VkDescriptorImageInfo image = {draw->sampler, sampled.view, sampled.layout};
    VkDescriptorBufferInfo buffer = {source.buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {.descriptorType = draw->kind == DRAW_GLYPHS
                                                        ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                        : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer};
    draw->bindings = bench_vk_bind(write, STAGES, sizeof(draw_constants));
}

static void create_pipeline(draw_pass *draw) {
    const bool glyphs = draw->kind == DRAW_GLYPHS;
    VkPipelineShaderStageCreateInfo stages[] = {
        glyphs ? STAGE(VERTEX, glyph_vertex) : STAGE(VERTEX, draw_vertex),
        glyphs                      ? STAGE(FRAGMENT, glyph_fragment)
        : draw->kind == DRAW_HALVED ? STAGE(FRAGMENT, halve_fragment)
                                    : STAGE(FRAGMENT, draw_fragment)};
    VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    VkViewport whole = {0, 0, (float)draw->extent.width, (float)draw->extent.height, 0, 1};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, &whole, 1,
        &(VkRect2D){.extent = draw->extent}};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState over = {
        .blendEnable = draw->kind == DRAW_BLENDED,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_CONSTANT_ALPHA,
        .colorWriteMask = 0xF};
    VkPipelineColorBlendStateCreateInfo blending = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        &over,
        {0.5F, 0.5F, 0.5F, 0.5F}};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blending,
                                         .layout = draw->bindings.layout,
                                         .renderPass = draw->pass};
    BENCH_VK(vkCreateGraphicsPipelines(bench_vk.device, VK_NULL_HANDLE, 1, &info, NULL,
                                       &draw->pipeline));
    for (size_t i = 0; i < BENCH_COUNT(stages); i++)
        vkDestroyShaderModule(bench_vk.device, stages[i].module, NULL);
}

draw_pass draw_create(draw_source source, bench_texture *target, draw_kind kind) {
    draw_pass draw = {kind, {target->desc.size.width, target->desc.size.height}};
    create_pass(&draw, bench_vk_target_of(target));
    create_bindings(&draw, source);
    create_pipeline(&draw);
    return draw;
}

void draw_destroy(const draw_pass *draw) {
    vkDestroyPipeline(bench_vk.device, draw->pipeline, NULL);
    bench_vk_unbind(&draw->bindings);
    vkDestroySampler(bench_vk.device, draw->sampler, NULL);
    vkDestroyFramebuffer(bench_vk.device, draw->framebuffer, NULL);
    vkDestroyRenderPass(bench_vk.device, draw->pass, NULL);
}

void draw_record(const draw_pass *draw, VkCommandBuffer commands, draw_constants constants,
                 uint32_t instances) {
    const VkClearValue black = {{{0}}};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = draw->pass,
                                   .framebuffer = draw->framebuffer,
                                   .renderArea = {.extent = draw->extent},
                                   .clearValueCount = 1,
                                   .pClearValues = &black};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw->bindings.layout, 0, 1,
                            &draw->bindings.set, 0, NULL);
    vkCmdPushConstants(commands, draw->bindings.layout, STAGES, 0, sizeof constants, &constants);
    vkCmdDraw(commands, draw->kind == DRAW_GLYPHS ? 4 : 3, instances, 0, 0);
    vkCmdEndRenderPass(commands);
}
