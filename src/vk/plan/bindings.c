// The descriptors of a dispatch.
#include "vk/plan/state.h"

uint32_t wtex_bind_buffer(wtex_bindings *bindings, wtex_binding binding,
                          const wtex_vk_buffer *buffer, uint64_t offset, uint64_t size) {
    uint32_t lead = (uint32_t)(offset % WTEX_BINDING_ALIGNMENT);
    bindings->buffers[binding] =
        (VkDescriptorBufferInfo){buffer->handle, offset - lead, wtex_align(lead + size, 4)};
    return lead;
}

// It has only those layers, since in a frame the others may be in any layout.
wtex_view_key wtex_sampled_view_key(const wtex_place *place, uint32_t layers) {
    return (wtex_view_key){.type = wtex_vk_image_is_3d(place->image) ? VK_IMAGE_VIEW_TYPE_3D
                                                                     : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                           .format = place->image->vk_format,
                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                           .range = wtex_place_range(place, layers)};
}

wtex_status wtex_bind_view(wtex_plan *plan, wtex_bindings *bindings, wtex_binding binding,
                           wtex_vk_image *image, const wtex_view_key *key, VkImageLayout layout) {
    bindings->images[binding].imageLayout = layout;
    return wtex_plan_view(plan, image, key, &bindings->images[binding].imageView);
}

wtex_status wtex_bind_image(wtex_plan *plan, wtex_bindings *bindings, wtex_binding binding,
                            const wtex_op *op) {
    bool sink = binding == WTEX_BIND_SINK_IMAGE;
    const wtex_place *place = sink ? &op->to.place : &op->from.place;
    wtex_vk_image *image = place->image;
    wtex_view_key key = {.type = wtex_vk_image_is_3d(image) ? VK_IMAGE_VIEW_TYPE_3D
                                                            : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                         .format = wtex_raw_format(image->format_info->block_bytes),
                         .usage = sink ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT,
                         .range = {VK_IMAGE_ASPECT_COLOR_BIT, place->mip, 1, 0, image->layers}};
    return wtex_bind_view(plan, bindings, binding, image, &key,
                          wtex_op_layout(op, sink ? &op->to : &op->from, true));
}

// No ticket of wtex's marks the end of a frame's commands, so their sets wait for the frame.
static wtex_status find_sets(wtex_plan *plan) {
    if (plan->sets)
        return WTEX_OK;
    WTEX_TRY(wtex_command_pool_create_for_sets(plan->context, &plan->sets));
    wtex_resource_track_briefly(&plan->resources->lifetimes, &plan->sets->resource);
    return WTEX_OK;
}

wtex_status wtex_prepare_set(wtex_plan *plan, const wtex_bindings *bindings, VkDescriptorSet *set) {
    if (plan->missing_views.count)
        return WTEX_OK;
    WTEX_TRY(find_sets(plan));
    WTEX_TRY(wtex_command_pool_next_set(plan->context, plan->sets,
                                        plan->resources->pipelines.set_layout, set));
    VkWriteDescriptorSet writes[WTEX_BINDING_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < WTEX_BINDING_COUNT; i++)
        if (bindings->buffers[i].buffer || bindings->images[i].imageView)
            writes[count++] =
                (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = *set,
                                       .dstBinding = i,
                                       .descriptorCount = 1,
                                       .descriptorType = wtex_binding_type(i),
                                       .pImageInfo = &bindings->images[i],
                                       .pBufferInfo = &bindings->buffers[i]};
    plan->context->vk.vkUpdateDescriptorSets(plan->context->device, count, writes, 0, NULL);
    return WTEX_OK;
}

void wtex_record_bind(wtex_plan *plan, const wtex_group *group, const void *constants,
                      uint32_t size) {
    const struct VolkDeviceTable *vk = &plan->context->vk;
    VkPipelineLayout layout = plan->resources->pipelines.layout;
    VkPipelineBindPoint point =
        group->draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    if (plan->bound != group->pipeline)
        vk->vkCmdBindPipeline(plan->commands, point, group->pipeline);
    plan->bound = group->pipeline;
    vk->vkCmdBindDescriptorSets(plan->commands, point, layout, 0, 1, &group->set, 0, NULL);
    vk->vkCmdPushConstants(plan->commands, layout, WTEX_SHADER_STAGES, 0, size, constants);
}
