// Barriers. Each is one global memory barrier, with the changes of layout that are due.
#include "vk/plan/state.h"

VkImageMemoryBarrier wtex_transition(const wtex_vk_image *image, VkImageSubresourceRange range,
                                     VkImageLayout from, VkImageLayout to) {
    range.aspectMask = image->aspects; // depth and stencil change together
    if (wtex_vk_image_is_3d(image))
        range.layerCount = VK_REMAINING_ARRAY_LAYERS; // with maintenance9, 1 would mean one slice
    return (VkImageMemoryBarrier){.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .oldLayout = from,
                                  .newLayout = to,
                                  .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .image = image->handle,
                                  .subresourceRange = range};
}

void wtex_add_transition(wtex_plan *plan, const wtex_vk_image *image, VkImageSubresourceRange range,
                         VkImageLayout from, VkImageLayout to) {
    plan->transitions.at[plan->transitions.count++] = wtex_transition(image, range, from, to);
}

// wtex cannot see what the application did before a batch, so there the scope is the widest.
static const wtex_sync_scope everything = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                           VK_ACCESS_MEMORY_READ_BIT, VK_ACCESS_MEMORY_WRITE_BIT};

static void add_shader(wtex_sync_scope *scope, bool draws) {
    scope->reads |= VK_ACCESS_SHADER_READ_BIT | (draws ? VK_ACCESS_COLOR_ATTACHMENT_READ_BIT : 0);
    scope->writes |= draws ? VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT : VK_ACCESS_SHADER_WRITE_BIT;
    scope->stages |= draws ? VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                                 VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
                                 VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT
                           : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
}

// Between transfers alone, a barrier costs much less.
wtex_sync_scope wtex_own_scope(const wtex_plan *plan) {
    wtex_sync_scope scope = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                             VK_ACCESS_TRANSFER_WRITE_BIT};
    for (size_t i = 0; i < plan->groups.count; i++) {
        if (plan->groups.at[i].pass || plan->groups.at[i].plain_pass)
            return everything;
        if (plan->groups.at[i].pipeline)
            add_shader(&scope, plan->groups.at[i].draws);
    }
    for (size_t i = 0; i < plan->steps.count; i++)
        if (wtex_command_binds(&plan->steps.at[i]))
            add_shader(&scope, plan->steps.at[i].round->way == WTEX_BY_DRAW);
    return scope;
}

// Whether the transitions that are due name all that the plan shares with other work. A mip is in
// at most one of them. No other work uses this plan's slices of staging, and the host reads them
// only after a signal.
static bool names_all(const wtex_plan *plan) {
    size_t named_mips = 0, used_mips = 0;
    for (size_t i = 0; i < plan->transitions.count; i++)
        named_mips += plan->transitions.at[i].subresourceRange.levelCount;
    for (size_t i = 0; i < plan->images.count; i++)
        used_mips += plan->images.at[i]->resource.use.range.levelCount;
    bool all = named_mips == used_mips;
    for (size_t i = 0; all && i < plan->buffers.count; i++)
        all = plan->buffers.at[i]->is_block && plan->buffers.at[i]->mapped;
    return all;
}

// With WTEX_WEAK_TRANSITIONS, a barrier that changes layouts is sure to order only the images that
// it names. That may be enough `at_edge`, between the plan and other work.
static void barrier(wtex_plan *plan, const wtex_sync_scope *before, const wtex_sync_scope *after,
                    bool at_edge) {
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = before->writes,
                              .dstAccessMask = after->reads | after->writes};
    for (size_t i = 0; i < plan->transitions.count; i++) {
        plan->transitions.at[i].srcAccessMask = memory.srcAccessMask;
        plan->transitions.at[i].dstAccessMask = memory.dstAccessMask;
    }
    plan->context->vk.vkCmdPipelineBarrier(plan->commands, before->stages, after->stages, 0, 1,
                                           &memory, 0, NULL, (uint32_t)plan->transitions.count,
                                           plan->transitions.at);
    if (plan->transitions.count && plan->context->profile[WTEX_WEAK_TRANSITIONS] &&
        !(at_edge && names_all(plan)))
        plan->context->vk.vkCmdPipelineBarrier(plan->commands, before->stages, after->stages, 0, 1,
                                               &memory, 0, NULL, 0, NULL);
    plan->transitions.count = 0;
    plan->detour_used = plan->recorded = false;
    plan->barrier_number++;
    plan->stats.barriers++;
}

void wtex_record_barrier(wtex_plan *plan) {
    barrier(plan, &plan->scope, &plan->scope, false);
}

void wtex_record_first_barrier(wtex_plan *plan) {
    barrier(plan, &everything, &plan->scope, true);
}

void wtex_record_last_barrier(wtex_plan *plan, bool cut) {
    const VkAccessFlags access =
        wtex_later_access(plan) | (cut ? plan->scope.reads | plan->scope.writes : 0);
    const bool host = access & WTEX_HOST_ACCESS;
    const wtex_sync_scope later = {
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | (host ? VK_PIPELINE_STAGE_HOST_BIT : 0), access};
    // A plan that only takes images over from the transfer queue has ordered them already.
    if (plan->levels.count || plan->transitions.count || host || !plan->acquires.count)
        barrier(plan, &everything, &later, plan->pool);
}

void wtex_record_detour_start(wtex_plan *plan) {
    if (plan->detour_used)
        wtex_record_barrier(plan);
}
