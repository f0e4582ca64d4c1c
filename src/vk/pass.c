// Clears and resolves, as render passes with no draws. Unlike transfer commands, these honour a
// view's format, reach one slice of a 3D image, and need no usage but that of an attachment.
#include "vk/memory.h"
#include "vk/plan.h"

typedef struct wtex_pass {
    wtex_resource resource;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkExtent2D size;
    VkImageView views[2];
    VkImage spare;
    VmaAllocation spare_memory;
} wtex_pass;

wtex_op_kind wtex_resolve_kind(const wtex_gpu *gpu, const wtex_place *to) {
    bool direct = gpu->traits.resolves_anywhere || (!to->mip && !to->z) ||
                  !(to->surface->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    return direct ? WTEX_OP_RESOLVE : WTEX_OP_RESOLVE_AND_COPY;
}

static void free_pass(wtex_gpu *gpu, wtex_resource *resource) {
    wtex_pass *pass = (wtex_pass *)resource;
    gpu->vk.vkDestroyFramebuffer(gpu->device, pass->framebuffer, NULL);
    gpu->vk.vkDestroyRenderPass(gpu->device, pass->render_pass, NULL);
    for (size_t i = 0; i < WTEX_LENGTH(pass->views); i++)
        gpu->vk.vkDestroyImageView(gpu->device, pass->views[i], NULL);
    vmaDestroyImage(gpu->vma, pass->spare, pass->spare_memory);
    wtex_free(&gpu->heap, pass);
}

static VkAttachmentLoadOp load_op(const wtex_op *op, const wtex_place *place, uint32_t planes) {
    return op->kind == WTEX_OP_CLEAR && (place->planes & planes) ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                                                 : VK_ATTACHMENT_LOAD_OP_LOAD;
}

static wtex_status attach(wtex_gpu *gpu, const wtex_group *group, const wtex_place *place,
                          VkAttachmentDescription *attachment, VkImageView *view) {
    const wtex_op *op = &group->head;
    const wtex_surface *surface = place->surface;
    VkFormat format = wtex_surface_view_format(gpu, surface, group->detail->pass.format);
    VkImageLayout layout =
        wtex_op_layout(op, op->kind == WTEX_OP_CLEAR ? &op->to : &op->from, false);
    *attachment =
        (VkAttachmentDescription){.format = format,
                                  .samples = (VkSampleCountFlagBits)surface->desc.samples,
                                  .loadOp = load_op(op, place, WTEX_PLANE_COLOR | WTEX_PLANE_DEPTH),
                                  .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                  .stencilLoadOp = load_op(op, place, WTEX_PLANE_STENCIL),
                                  .stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE,
                                  .initialLayout = layout,
                                  .finalLayout = layout};
    wtex_view_key key = {.type = VK_IMAGE_VIEW_TYPE_2D,
                         .format = format,
                         .usage = wtex_vk_usage(WTEX_USAGE_RENDER_ATTACHMENT, surface->row),
                         .range = {surface->aspects, place->mip, 1, place->z, 1}};
    return wtex_create_view(gpu, surface->handle, &key, view);
}

// A new image of the pass's own as an attachment.
static wtex_status attach_spare(wtex_gpu *gpu, wtex_pass *pass, VkFormat format,
                                VkAttachmentDescription *attachment, VkImageView *view) {
    *attachment = (VkAttachmentDescription){.format = format,
                                            .samples = VK_SAMPLE_COUNT_1_BIT,
                                            .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                            .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = format,
                              .extent = {pass->size.width, pass->size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    WTEX_TRY(wtex_vk_check(gpu, wtex_create_image(gpu, &info, &pass->spare, &pass->spare_memory),
                           "creating a spare image"));
    wtex_view_key key = {.type = VK_IMAGE_VIEW_TYPE_2D,
                         .format = format,
                         .usage = info.usage,
                         .range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    return wtex_create_view(gpu, pass->spare, &key, view);
}

// With two attachments, the first is resolved into the second.
static wtex_status build(wtex_gpu *gpu, wtex_pass *pass, const VkAttachmentDescription *attachments,
                         uint32_t count, VkImageLayout layout, bool color) {
    const VkAttachmentReference references[2] = {{0, layout}, {1, layout}};
    VkSubpassDescription subpass = {.colorAttachmentCount = color,
                                    .pColorAttachments = references,
                                    .pResolveAttachments = count == 2 ? &references[1] : NULL,
                                    .pDepthStencilAttachment = color ? NULL : references};
    VkRenderPassCreateInfo pass_info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                        .attachmentCount = count,
                                        .pAttachments = attachments,
                                        .subpassCount = 1,
                                        .pSubpasses = &subpass};
    WTEX_TRY(WTEX_CREATE(gpu, vkCreateRenderPass, &pass_info, &pass->render_pass));
    VkFramebufferCreateInfo framebuffer_info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                .renderPass = pass->render_pass,
                                                .attachmentCount = count,
                                                .pAttachments = pass->views,
                                                .width = pass->size.width,
                                                .height = pass->size.height,
                                                .layers = 1};
    return WTEX_CREATE(gpu, vkCreateFramebuffer, &framebuffer_info, &pass->framebuffer);
}

static wtex_status new_pass(wtex_gpu *gpu, wtex_size size, wtex_pass **pass) {
    *pass = wtex_allocate(&gpu->heap, sizeof **pass);
    if (!*pass)
        return wtex_no_memory(gpu);
    (*pass)->size = (VkExtent2D){size.width, size.height};
    wtex_resource_add_briefly(gpu, &(*pass)->resource, free_pass);
    return WTEX_OK;
}

wtex_status wtex_prepare_pass(wtex_plan *plan, wtex_group *group) {
    wtex_gpu *gpu = plan->gpu;
    const wtex_op *op = &group->head;
    WTEX_TRY(new_pass(gpu, op->size, &group->pass));
    wtex_pass *pass = group->pass;
    // lavapipe keeps a scene for each pass that was in flight at once, and searches all of them for
    // every region that it copies from then on.
    group->alone |= gpu->link.adapter.info.type == WTEX_ADAPTER_CPU;
    bool resolves = op->kind != WTEX_OP_CLEAR;
    VkAttachmentDescription attachments[2];
    WTEX_TRY(attach(gpu, group, resolves ? &op->from.place : &op->to.place, &attachments[0],
                    &pass->views[0]));
    if (op->kind == WTEX_OP_RESOLVE)
        WTEX_TRY(attach(gpu, group, &op->to.place, &attachments[1], &pass->views[1]));
    else if (resolves)
        WTEX_TRY(attach_spare(gpu, pass, attachments[0].format, &attachments[1], &pass->views[1]));
    return build(gpu, pass, attachments, resolves ? 2 : 1, attachments[0].initialLayout,
                 op->to.place.surface->aspects == WTEX_PLANE_COLOR);
}

static void record(wtex_plan *plan, const wtex_pass *pass, const VkClearValue *value) {
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass->render_pass,
                                   .framebuffer = pass->framebuffer,
                                   .renderArea.extent = pass->size,
                                   .clearValueCount = value != NULL,
                                   .pClearValues = value};
    plan->gpu->vk.vkCmdBeginRenderPass(plan->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    plan->gpu->vk.vkCmdEndRenderPass(plan->commands);
}

void wtex_record_pass(wtex_plan *plan, const wtex_group *group) {
    record(plan, group->pass,
           group->head.kind == WTEX_OP_CLEAR ? &group->detail->pass.value : NULL);
    if (!group->pass->spare)
        return;
    const wtex_place *to = &group->head.to.place;
    VkImageCopy region = {.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                          .dstSubresource = wtex_place_layers(to, 1),
                          .extent = wtex_place_extent(to, group->head.size)};
    wtex_record_barrier(plan);
    plan->gpu->vk.vkCmdCopyImage(plan->commands, group->pass->spare,
                                 VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to->surface->handle,
                                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    plan->stats.copy_commands++;
}

// NVIDIA's driver writes depth and stencil by drawing, and loses the device if the last colour
// attachment on the queue was a slice of a 3D image. So a pass on a 2D image follows each of wtex's
// passes on a slice and, since the application has its own, precedes each such write.
wtex_status wtex_prepare_plain_pass(wtex_plan *plan, wtex_group *group) {
    wtex_gpu *gpu = plan->gpu;
    const wtex_op *op = &group->head;
    bool writes_depth =
        op->kind <= WTEX_OP_IMAGE_TO_IMAGE && op->to.place.surface->aspects != WTEX_PLANE_COLOR;
    bool clears_slice = op->kind == WTEX_OP_CLEAR && wtex_surface_is_3d(op->to.place.surface);
    if (!gpu->traits.remembers_3d_target || !(writes_depth || clears_slice))
        return WTEX_OK;
    WTEX_TRY(new_pass(gpu, (wtex_size){1, 1, 1}, &group->plain_pass));
    wtex_pass *pass = group->plain_pass;
    VkAttachmentDescription attachment;
    WTEX_TRY(attach_spare(gpu, pass, VK_FORMAT_R8G8B8A8_UNORM, &attachment, &pass->views[0]));
    attachment.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    return build(gpu, pass, &attachment, 1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, true);
}

void wtex_record_plain_pass(wtex_plan *plan, const wtex_group *group) {
    if (group->plain_pass)
        record(plan, group->plain_pass, &(VkClearValue){0});
}
