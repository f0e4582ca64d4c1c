// Clears and resolves, as render passes with no draws. Unlike transfer commands, these honour a
// view's format, reach one slice of a 3D image, and need no usage but that of an attachment.
#include "vk/plan/state.h"

typedef struct wtex_pass {
    wtex_resource resource;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkExtent2D size;
    VkImageView views[2];
    const wtex_spare *spare;
    VkQueryPool query; // only to keep the pass from being empty
} wtex_pass;

static void free_pass(wtex_context *context, wtex_resource *resource) {
    wtex_pass *pass = (wtex_pass *)resource;
    if (pass->query)
        context->vk.vkDestroyQueryPool(context->device, pass->query, NULL);
    context->vk.vkDestroyFramebuffer(context->device, pass->framebuffer, NULL);
    context->vk.vkDestroyRenderPass(context->device, pass->render_pass, NULL);
    wtex_free(&context->allocator, pass);
}

static VkAttachmentLoadOp load_op(const wtex_op *op, const wtex_place *place, uint32_t planes) {
    return op->kind == WTEX_OP_CLEAR && (place->planes & planes) ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                                                 : VK_ATTACHMENT_LOAD_OP_LOAD;
}

static wtex_status attach(wtex_plan *plan, const wtex_group *group, const wtex_place *place,
                          VkAttachmentDescription *attachment, VkImageView *view) {
    const wtex_op *op = &group->head;
    wtex_vk_image *image = place->image;
    image->was_attachment = true;
    VkFormat format = wtex_vk_image_view_format(plan->context, image, group->detail->pass.format);
    VkImageLayout layout =
        wtex_op_layout(op, op->kind == WTEX_OP_CLEAR ? &op->to : &op->from, false);
    *attachment =
        (VkAttachmentDescription){.format = format,
                                  .samples = (VkSampleCountFlagBits)image->desc.samples,
                                  .loadOp = load_op(op, place, WTEX_PLANE_COLOR | WTEX_PLANE_DEPTH),
                                  .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                  .stencilLoadOp = load_op(op, place, WTEX_PLANE_STENCIL),
                                  .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
                                  .initialLayout = layout,
                                  .finalLayout = layout};
    wtex_view_key key = {.type = VK_IMAGE_VIEW_TYPE_2D,
                         .format = format,
                         .usage = wtex_vk_usage(WTEX_USAGE_RENDER_ATTACHMENT, image->format_info),
                         .range = {image->aspects, place->mip, 1, place->z, 1}};
    return wtex_plan_view(plan, image, &key, view);
}

// A spare image as the pass's last attachment, which it leaves in layout `after`.
static wtex_status attach_spare(wtex_plan *plan, wtex_pass *pass, VkFormat format,
                                VkImageLayout after, VkAttachmentDescription *attachment) {
    *attachment = (VkAttachmentDescription){.format = format,
                                            .samples = VK_SAMPLE_COUNT_1_BIT,
                                            .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                            .finalLayout = after};
    plan->need = (wtex_need){WTEX_NEED_SPARE, .spare = {format, pass->size}};
    pass->spare = wtex_spares_find(&plan->resources->spares, &plan->need.spare);
    return pass->spare ? WTEX_OK : WTEX_AGAIN;
}

// With two attachments, the first is resolved into the second.
static wtex_status build(wtex_context *context, wtex_pass *pass,
                         const VkAttachmentDescription *attachments, uint32_t count,
                         VkImageLayout layout, bool color) {
    const VkAttachmentReference references[2] = {{0, layout}, {1, layout}};
    VkSubpassDescription subpass = {.colorAttachmentCount = color,
                                    .pColorAttachments = references,
                                    .pResolveAttachments = count == 2 ? &references[1] : NULL,
                                    .pDepthStencilAttachment = color ? NULL : references};
    // A spare is shared, so this pass must follow the last one that wrote it, and the copy from it.
    const VkSubpassDependency after_last_use = {
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask =
            VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    VkImageView views[2] = {pass->views[0], pass->views[1]};
    if (pass->spare)
        views[count - 1] = pass->spare->view;
    VkRenderPassCreateInfo pass_info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                        .attachmentCount = count,
                                        .pAttachments = attachments,
                                        .subpassCount = 1,
                                        .pSubpasses = &subpass,
                                        .dependencyCount = pass->spare != NULL,
                                        .pDependencies = &after_last_use};
    WTEX_TRY(WTEX_CREATE(context, vkCreateRenderPass, &pass_info, &pass->render_pass));
    VkFramebufferCreateInfo framebuffer_info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                .renderPass = pass->render_pass,
                                                .attachmentCount = count,
                                                .pAttachments = views,
                                                .width = pass->size.width,
                                                .height = pass->size.height,
                                                .layers = 1};
    return WTEX_CREATE(context, vkCreateFramebuffer, &framebuffer_info, &pass->framebuffer);
}

static wtex_status new_pass(wtex_plan *plan, wtex_size size, wtex_pass **pass) {
    *pass = wtex_allocate(plan->allocator, sizeof **pass);
    if (!*pass)
        return wtex_no_memory();
    (*pass)->size = (VkExtent2D){size.width, size.height};
    (*pass)->resource.free = free_pass;
    wtex_resource_track_briefly(&plan->resources->lifetimes, &(*pass)->resource);
    return WTEX_OK;
}

// A pass that only clears a spare image, and leaves it in layout `after`.
static wtex_status build_spare_clear(wtex_plan *plan, wtex_pass *pass, VkFormat format,
                                     VkImageLayout after) {
    VkAttachmentDescription attachment;
    WTEX_TRY(attach_spare(plan, pass, format, after, &attachment));
    attachment.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    return build(plan->context, pass, &attachment, 1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                 true);
}

wtex_status wtex_prepare_pass(wtex_plan *plan, wtex_group *group) {
    wtex_context *context = plan->context;
    const wtex_op *op = &group->head;
    WTEX_TRY(new_pass(plan, op->size, &group->pass));
    wtex_pass *pass = group->pass;
    group->alone |= context->profile[WTEX_PASSES_APART] != 0;
    if (op->kind == WTEX_OP_CLEAR_AND_COPY)
        return build_spare_clear(
            plan, pass,
            wtex_vk_image_view_format(context, op->to.place.image, group->detail->pass.format),
            VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    bool resolves = op->kind != WTEX_OP_CLEAR;
    if (resolves && context->profile[WTEX_SKIPS_EMPTY_RESOLVES]) {
        VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_OCCLUSION,
                                      .queryCount = 1};
        WTEX_TRY(WTEX_CREATE(context, vkCreateQueryPool, &info, &pass->query));
    }
    VkAttachmentDescription attachments[2];
    WTEX_TRY(attach(plan, group, resolves ? &op->from.place : &op->to.place, &attachments[0],
                    &pass->views[0]));
    if (op->kind == WTEX_OP_RESOLVE)
        WTEX_TRY(attach(plan, group, &op->to.place, &attachments[1], &pass->views[1]));
    else if (resolves)
        WTEX_TRY(attach_spare(plan, pass, attachments[0].format,
                              VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, &attachments[1]));
    if (plan->missing_views.count)
        return WTEX_OK;
    return build(context, pass, attachments, resolves ? 2 : 1, attachments[0].initialLayout,
                 op->to.place.image->aspects == WTEX_PLANE_COLOR);
}

static void record(wtex_plan *plan, const wtex_pass *pass, const VkClearValue *value) {
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass->render_pass,
                                   .framebuffer = pass->framebuffer,
                                   .renderArea.extent = pass->size,
                                   .clearValueCount = value != NULL,
                                   .pClearValues = value};
    const struct VolkDeviceTable *vk = &plan->context->vk;
    if (pass->query)
        vk->vkCmdResetQueryPool(plan->commands, pass->query, 0, 1);
    vk->vkCmdBeginRenderPass(plan->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (pass->query) {
        vk->vkCmdBeginQuery(plan->commands, pass->query, 0, 0);
        vk->vkCmdEndQuery(plan->commands, pass->query, 0);
    }
    vk->vkCmdEndRenderPass(plan->commands);
    plan->had_pass = true;
}

void wtex_record_pass(wtex_plan *plan, const wtex_group *group) {
    bool clears = wtex_op_kinds[group->head.kind].from == WTEX_OPERAND_NONE;
    record(plan, group->pass, clears ? &group->detail->pass.value : NULL);
    if (!group->pass->spare)
        return;
    const wtex_place *to = &group->head.to.place;
    VkImageCopy region = {.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                          .dstSubresource = wtex_place_layers(to, 1),
                          .dstOffset = wtex_place_offset(to),
                          .extent = wtex_place_extent(to, group->head.size)};
    wtex_record_barrier(plan);
    plan->context->vk.vkCmdCopyImage(plan->commands, group->pass->spare->image,
                                     VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to->image->handle,
                                     VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    plan->stats.copy_commands++;
}

// A pass on a 2D image follows each of wtex's passes on a slice of a 3D one. It also precedes each
// copy into depth or stencil, since the application has passes of its own.
wtex_status wtex_prepare_plain_pass(wtex_plan *plan, wtex_group *group) {
    wtex_context *context = plan->context;
    const wtex_op *op = &group->head;
    bool writes_depth =
        wtex_op_copies_to_image(op) && op->to.place.image->aspects != WTEX_PLANE_COLOR;
    bool clears_slice = op->kind == WTEX_OP_CLEAR && wtex_vk_image_is_3d(op->to.place.image);
    if (!context->profile[WTEX_REMEMBERS_3D_TARGET] || !(writes_depth || clears_slice))
        return WTEX_OK;
    WTEX_TRY(new_pass(plan, (wtex_size){1, 1, 1}, &group->plain_pass));
    return build_spare_clear(plan, group->plain_pass, VK_FORMAT_R8G8B8A8_UNORM,
                             VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
}

void wtex_record_plain_pass(wtex_plan *plan, const wtex_group *group) {
    if (group->plain_pass)
        record(plan, group->plain_pass, &(VkClearValue){0});
}
