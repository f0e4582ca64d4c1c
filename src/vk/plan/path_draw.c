// The render pass around a draw. Drawing reaches images that a shader may not store into, such as
// sRGB ones. Render passes are kept with the pipelines and each framebuffer with its view, so a
// draw that is repeated creates nothing.
#include "vk/plan/state.h"

#include "cover.spv.h"

const wtex_vertex_shader wtex_cover_shader = {wtex_spv_cover, sizeof wtex_spv_cover};

static wtex_view_key view_key(const wtex_draw *draw) {
    return (wtex_view_key){.type = VK_IMAGE_VIEW_TYPE_2D,
                           .format = draw->format,
                           .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                           .range = wtex_place_range(&draw->to, 1)};
}

static wtex_render_pass pass_key(const wtex_draw *draw) {
    // A tiling GPU may treat whole tiles as the box, so only a whole mip goes without loading.
    wtex_size size = {draw->size.width, draw->size.height, 1};
    bool whole = draw->fills && wtex_place_covered(&draw->to, size);
    return (wtex_render_pass){draw->format, draw->layout,
                              whole ? VK_ATTACHMENT_LOAD_OP_DONT_CARE : VK_ATTACHMENT_LOAD_OP_LOAD};
}

wtex_status wtex_prepare_draw(wtex_plan *plan, const wtex_draw *draw) {
    wtex_context *context = plan->context;
    wtex_vk_image *image = draw->to.image;
    image->was_attachment = true;
    wtex_render_pass pass = pass_key(draw);
    WTEX_TRY(wtex_pipelines_render_pass(&plan->resources->pipelines, &pass));
    wtex_view_key key = view_key(draw);
    VkImageView handle;
    WTEX_TRY(wtex_plan_view(plan, image, &key, &handle));
    wtex_cached_view *view = wtex_vk_image_view(context, image, &key);
    if (!handle || view->framebuffer)
        return WTEX_OK;
    wtex_size mip = wtex_vk_image_mip(image, draw->to.mip);
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = pass.handle,
                                    .attachmentCount = 1,
                                    .pAttachments = &handle,
                                    .width = mip.width,
                                    .height = mip.height,
                                    .layers = 1};
    return WTEX_CREATE(context, vkCreateFramebuffer, &info, &view->framebuffer);
}

void wtex_record_draw(wtex_plan *plan, const wtex_group *group, const wtex_draw *draw,
                      const void *constants, uint32_t size) {
    const struct VolkDeviceTable *vk = &plan->context->vk;
    wtex_view_key key = view_key(draw);
    wtex_render_pass pass = pass_key(draw);
    (void)wtex_pipelines_render_pass(&plan->resources->pipelines, &pass); // preparing made it
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = pass.handle,
        .framebuffer = wtex_vk_image_view(plan->context, draw->to.image, &key)->framebuffer,
        .renderArea = {{(int32_t)draw->to.x, (int32_t)draw->to.y}, draw->size}};
    VkViewport viewport = {(float)draw->to.x,
                           (float)draw->to.y,
                           (float)draw->size.width,
                           (float)draw->size.height,
                           0,
                           1};
    vk->vkCmdBeginRenderPass(plan->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    wtex_record_bind(plan, group, constants, size);
    vk->vkCmdSetViewport(plan->commands, 0, 1, &viewport);
    vk->vkCmdSetScissor(plan->commands, 0, 1, &begin.renderArea);
    vk->vkCmdDraw(plan->commands, 4, draw->instances, 0, 0);
    vk->vkCmdEndRenderPass(plan->commands);
    plan->had_pass = true;
}
