#include "shaders.h"

#include "paint_color.spv.h"
#include "paint_depth.spv.h"
#include "paint_vert.spv.h"

uint8_t paint_code(uint32_t seed, uint32_t x, uint32_t y, uint32_t sample, uint32_t channel) {
    static const uint32_t steps[4][3] = {{5, 17, 60}, {0, 7, 45}, {3, 0, 30}, {1, 2, 15}};
    const uint32_t *step = steps[channel];
    return (uint8_t)(seed + step[0] * x + step[1] * y + step[2] * sample);
}

static bool is_color(VkFormat format) {
    return format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT;
}

VkRenderPassBeginInfo app_pass(app *a, const VkSubpassDescription *subpass, uint32_t count,
                               const VkAttachmentDescription *attachments, const VkImageView *views,
                               VkExtent3D size) {
    // Against other paints and probes. Transfers are left out on purpose.
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkPipelineStageFlags others = stages | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const VkAccessFlags uses =
        writes | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    VkSubpassDependency order[] = {
        {VK_SUBPASS_EXTERNAL, 0, others, stages, writes, uses},
        {0, VK_SUBPASS_EXTERNAL, stages, others, writes, uses | VK_ACCESS_SHADER_READ_BIT}};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = subpass,
                                   .dependencyCount = COUNT_OF(order),
                                   .pDependencies = order};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderArea.extent = {size.width, size.height}};
    VK(vkCreateRenderPass(a->vk.device, &info, NULL, &begin.renderPass));
    APP_OWN(a, RENDER_PASS, begin.renderPass);
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = begin.renderPass,
                                           .attachmentCount = count,
                                           .pAttachments = views,
                                           .width = size.width,
                                           .height = size.height,
                                           .layers = 1};
    VK(vkCreateFramebuffer(a->vk.device, &framebuffer, NULL, &begin.framebuffer));
    APP_OWN(a, FRAMEBUFFER, begin.framebuffer);
    return begin;
}

static VkRenderPassBeginInfo make_pass(app *a, const surface *target) {
    bool color = is_color(target->format);
    VkAttachmentDescription attachment = {
        .format = target->format,
        .samples = target->multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
        .initialLayout = target->layout,
        .finalLayout = target->layout}; // both aspects are loaded and stored
    VkAttachmentReference use = {0, color ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                          : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = color,
                                    .pColorAttachments = &use,
                                    .pDepthStencilAttachment = color ? NULL : &use};
    return app_pass(a, &subpass, 1, &attachment, &target->view, target->size);
}

static VkPipeline make_pipeline(app *a, const painter *p) {
    bool color = is_color(p->target.format);
    VkPipelineShaderStageCreateInfo stages[] = {
        app_stage(a, VK_SHADER_STAGE_VERTEX_BIT, wtex_spv_paint_vert, sizeof wtex_spv_paint_vert),
        app_stage(a, VK_SHADER_STAGE_FRAGMENT_BIT,
                  color ? wtex_spv_paint_color : wtex_spv_paint_depth,
                  color ? sizeof wtex_spv_paint_color : sizeof wtex_spv_paint_depth)};
    VkExtent2D size = {p->target.size.width, p->target.size.height};
    VkStencilOpState replace = {
        .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xFF};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = COUNT_OF(stages),
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .pViewports = &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1},
                .scissorCount = 1,
                .pScissors = &(VkRect2D){.extent = size}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = (VkSampleCountFlagBits)p->target.size.depth},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = VK_TRUE,
                .depthWriteEnable = VK_TRUE,
                .depthCompareOp = VK_COMPARE_OP_ALWAYS,
                .stencilTestEnable = VK_TRUE,
                .front = replace,
                .back = replace},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = color,
                .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = 1,
                .pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_STENCIL_REFERENCE}},
        .layout = p->layout,
        .renderPass = p->pass.renderPass};
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(a->vk.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    APP_OWN(a, PIPELINE, pipeline);
    return pipeline;
}

static void select_sample(const painter *p, VkCommandBuffer commands, uint32_t sample) {
    uint32_t constants[] = {p->seed, sample};
    vkCmdPushConstants(commands, p->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, sizeof constants,
                       constants);
    vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_AND_BACK, p->seed + sample);
}

painter paint_bind(app *a, VkCommandBuffer commands, const surface *target, uint32_t seed) {
    painter p = {.target = *target, .seed = seed, .pass = make_pass(a, target)};
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_FRAGMENT_BIT, 0, 8}};
    VK(vkCreatePipelineLayout(a->vk.device, &layout, NULL, &p.layout));
    APP_OWN(a, PIPELINE_LAYOUT, p.layout);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(a, &p));
    select_sample(&p, commands, 0);
    return p;
}

void paint_draw(const painter *p, VkCommandBuffer commands) {
    vkCmdBeginRenderPass(commands, &p->pass, VK_SUBPASS_CONTENTS_INLINE);
    for (uint32_t sample = 0; sample < p->target.size.depth; sample++) {
        if (sample)
            select_sample(p, commands, sample);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRenderPass(commands);
}

void paint(app *a, VkCommandBuffer commands, const surface *target, uint32_t seed) {
    painter p = paint_bind(a, commands, target, seed);
    paint_draw(&p, commands);
}

VkFence paint_frame(app *a, wtex_texture *texture, uint32_t seed, route way) {
    surface target = surface_of(texture, NULL);
    VkCommandBuffer commands = app_begin(a);
    paint(a, commands, &target, seed);
    return app_submit(a, commands, way);
}
