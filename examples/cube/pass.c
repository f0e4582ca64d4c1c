#include "pass.h"

#include "pipeline.h"

// Makes a target, and describes it to Vulkan. The pass finds it in its resting layout and leaves it
// there, which is all that wtex asks.
static VkAttachmentDescription add_target(struct pass *pass, struct gpu *gpu, const char *label,
                                          wtex_format format, uint32_t sample_count) {
    bool kept = pass->target_count == TARGET_RESULT;
    wtex_texture_desc desc = {.label = label,
                              .size = {1, 1},
                              .format = format,
                              .usage =
                                  WTEX_USAGE_RENDER_ATTACHMENT |
                                  (kept ? WTEX_USAGE_COPY_SRC : WTEX_USAGE_TRANSIENT_ATTACHMENT),
                              .sample_count = sample_count};
    wtex_texture **target = &pass->targets[pass->target_count++];
    wtex_texture_create(gpu->wtex, &desc, target);
    return (VkAttachmentDescription){.format = wtex_texture_vk_format(*target),
                                     .samples = (VkSampleCountFlagBits)sample_count,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = kept ? VK_ATTACHMENT_STORE_OP_STORE
                                                     : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .initialLayout = wtex_texture_vk_layout(*target),
                                     .finalLayout = wtex_texture_vk_layout(*target)};
}

static void create_render_pass(struct pass *pass, struct gpu *gpu, const struct pass_desc *desc) {
    bool multisampled = desc->sample_count > 1;
    VkAttachmentDescription attachments[TARGET_COUNT];
    attachments[TARGET_RESULT] = add_target(pass, gpu, desc->label, desc->format, 1);
    attachments[TARGET_DEPTH] =
        add_target(pass, gpu, "depth", WTEX_FORMAT_DEPTH24_PLUS, desc->sample_count);
    if (multisampled) {
        attachments[TARGET_SAMPLES] =
            add_target(pass, gpu, "samples", desc->format, desc->sample_count);
        attachments[TARGET_RESULT].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    }

    VkAttachmentReference result = {TARGET_RESULT, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {TARGET_DEPTH, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentReference samples = {TARGET_SAMPLES, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                    .colorAttachmentCount = 1,
                                    .pColorAttachments = multisampled ? &samples : &result,
                                    .pResolveAttachments = multisampled ? &result : NULL,
                                    .pDepthStencilAttachment = &depth};

    // The frames in flight share the targets, so each waits for the one before. No barrier is
    // needed against wtex's uploads, copies and reads.
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                        VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    VkSubpassDependency previous_frame = {.srcSubpass = VK_SUBPASS_EXTERNAL,
                                          .srcStageMask = stages,
                                          .dstStageMask = stages,
                                          .srcAccessMask = writes,
                                          .dstAccessMask = writes};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = pass->target_count,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass,
                                   .dependencyCount = 1,
                                   .pDependencies = &previous_frame};
    VK(vkCreateRenderPass(gpu->device, &info, NULL, &pass->render_pass));
}

void pass_init(struct pass *pass, struct gpu *gpu, const struct pass_desc *desc) {
    *pass = (struct pass){.background = desc->background};
    create_render_pass(pass, gpu, desc);
    pass->pipeline = pipeline_create(gpu, pass->render_pass, desc);
}

// The slot's framebuffer at this size. A resize needs no wait: wtex keeps the old images until the
// frame in flight is done with them.
static VkFramebuffer framebuffer(struct pass *pass, struct gpu *gpu, uint32_t slot,
                                 VkExtent2D size) {
    for (uint32_t i = 0; i < pass->target_count; i++)
        wtex_texture_resize(pass->targets[i], size.width, size.height);

    VkFramebuffer *handle = &pass->framebuffers[slot].handle;
    uint64_t generation = wtex_texture_generation(pass->targets[TARGET_RESULT]);
    if (*handle && pass->framebuffers[slot].generation == generation)
        return *handle;

    VkImageView views[TARGET_COUNT];
    for (uint32_t i = 0; i < pass->target_count; i++)
        wtex_texture_vk_view(pass->targets[i], &views[i]);
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = pass->render_pass,
                                    .attachmentCount = pass->target_count,
                                    .pAttachments = views,
                                    .width = size.width,
                                    .height = size.height,
                                    .layers = 1};
    vkDestroyFramebuffer(gpu->device, *handle, NULL);
    VK(vkCreateFramebuffer(gpu->device, &info, NULL, handle));
    pass->framebuffers[slot].generation = generation;
    return *handle;
}

void pass_begin(struct pass *pass, struct gpu *gpu, VkCommandBuffer commands, uint32_t slot,
                VkExtent2D size, VkRect2D area) {
    VkClearValue clears[TARGET_COUNT] = {[TARGET_RESULT].color = pass->background,
                                         [TARGET_DEPTH].depthStencil = {1, 0},
                                         [TARGET_SAMPLES].color = pass->background};
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = pass->render_pass,
                                  .framebuffer = framebuffer(pass, gpu, slot, size),
                                  .renderArea = area,
                                  .clearValueCount = pass->target_count,
                                  .pClearValues = clears};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->pipeline);
    VkViewport viewport = {.width = (float)size.width, .height = (float)size.height, .maxDepth = 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

void pass_destroy(struct pass *pass, struct gpu *gpu) {
    for (uint32_t i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroyFramebuffer(gpu->device, pass->framebuffers[i].handle, NULL);
    vkDestroyPipeline(gpu->device, pass->pipeline, NULL);
    vkDestroyRenderPass(gpu->device, pass->render_pass, NULL);
    for (uint32_t i = 0; i < pass->target_count; i++)
        wtex_texture_release(pass->targets[i]);
}
