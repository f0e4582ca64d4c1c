// Walks a schedule: prepares each group, then records levels with the barriers between them.
#include "vk/plan.h"

static bool is_copy(const wtex_group *group) {
    return group->head.kind <= WTEX_OP_BUFFER_TO_BUFFER;
}

static bool is_kernel(const wtex_group *group) {
    return group->head.kind >= WTEX_OP_CONVERT_BUFFER && group->head.kind <= WTEX_OP_MIPMAP;
}

// Finds the room that recording the group's copy commands takes.
static size_t measure_copies(wtex_plan *plan, const wtex_group *group) {
    size_t regions = 0;
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        regions += wtex_copy_region_count(op);
        uint64_t detour = wtex_copy_detour_bytes(op);
        plan->detour_bytes = WTEX_MAX(plan->detour_bytes, detour);
    }
    return regions;
}

wtex_status wtex_prepare(wtex_plan *plan) {
    size_t regions = 1;
    for (size_t i = 0; i < plan->groups.count; i++) {
        wtex_group *group = &plan->groups.at[i];
        wtex_op_kind kind = group->head.kind;
        WTEX_TRY(wtex_prepare_plain_pass(plan, group));
        if (is_copy(group)) {
            WTEX_TRY(wtex_prepare_scatter(plan, group));
            size_t needed = group->pipeline ? 0 : measure_copies(plan, group);
            regions = WTEX_MAX(regions, needed);
        } else if (is_kernel(group)) {
            uint64_t detour = wtex_kernel_detour_bytes(&group->head);
            plan->detour_bytes = WTEX_MAX(plan->detour_bytes, detour);
        } else if (kind >= WTEX_OP_CLEAR && kind <= WTEX_OP_RESOLVE_AND_COPY) {
            WTEX_TRY(wtex_prepare_pass(plan, group));
        } else if (kind == WTEX_OP_ZERO_IMAGE) {
            WTEX_TRY(wtex_prepare_zero(plan, group));
        }
    }
    if (plan->detour_bytes)
        WTEX_TRY(wtex_plan_slice(plan, WTEX_ROLE_DETOUR, plan->detour_bytes, &plan->detour));
    for (size_t i = 0; i < plan->groups.count; i++)
        if (is_kernel(&plan->groups.at[i]))
            WTEX_TRY(wtex_prepare_kernel(plan, &plan->groups.at[i]));
    if (!WTEX_RESERVE(&plan->gpu->heap, plan->regions, regions) ||
        !WTEX_RESERVE(&plan->gpu->heap, plan->transitions, plan->surfaces.count))
        return wtex_no_memory(plan->gpu);
    return WTEX_OK;
}

// Adds a change of layout to the next barrier.
static void add_transition(wtex_plan *plan, const wtex_surface *surface,
                           VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to) {
    range.aspectMask = surface->aspects; // depth and stencil change together
    if (wtex_surface_is_3d(surface))
        range.layerCount = VK_REMAINING_ARRAY_LAYERS; // with maintenance9, 1 would mean one slice
    plan->transitions.at[plan->transitions.count++] =
        (VkImageMemoryBarrier){.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                               .oldLayout = from,
                               .newLayout = to,
                               .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .image = surface->handle,
                               .subresourceRange = range};
}

// Has the next barrier bring an image into `layout`, unless another was chosen for it first.
static void choose_layout(wtex_plan *plan, wtex_surface *surface, VkImageLayout layout) {
    wtex_use *use = &surface->resource.use;
    if (use->chosen_for == plan->choice)
        return;
    use->chosen_for = plan->choice;
    if (use->layout != layout)
        add_transition(plan, surface, use->range, use->layout, layout);
    use->layout = layout;
}

// wtex cannot see what the application does around a batch, so there the scopes are the widest.
static const wtex_sync_scope everything = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                           VK_ACCESS_MEMORY_READ_BIT, VK_ACCESS_MEMORY_WRITE_BIT};
static const wtex_sync_scope everything_and_host = {
    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_HOST_READ_BIT,
    VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_WRITE_BIT};

// All that the plan's own commands do. Between transfers alone, a barrier costs much less.
static wtex_sync_scope own_scope(const wtex_plan *plan) {
    wtex_sync_scope scope = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                             VK_ACCESS_TRANSFER_WRITE_BIT};
    for (size_t i = 0; i < plan->groups.count; i++) {
        if (plan->groups.at[i].pass || plan->groups.at[i].plain_pass)
            return everything;
        if (plan->groups.at[i].pipeline) {
            scope.stages |= VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
            scope.reads |= VK_ACCESS_SHADER_READ_BIT;
            scope.writes |= VK_ACCESS_SHADER_WRITE_BIT;
        }
    }
    return scope;
}

static void barrier(wtex_plan *plan, const wtex_sync_scope *before, const wtex_sync_scope *after) {
    if (plan->unordered)
        return;
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = before->writes,
                              .dstAccessMask = after->reads | after->writes};
    for (size_t i = 0; i < plan->transitions.count; i++) {
        plan->transitions.at[i].srcAccessMask = memory.srcAccessMask;
        plan->transitions.at[i].dstAccessMask = memory.dstAccessMask;
    }
    plan->gpu->vk.vkCmdPipelineBarrier(plan->commands, before->stages, after->stages, 0, 1, &memory,
                                       0, NULL, (uint32_t)plan->transitions.count,
                                       plan->transitions.at);

    if (plan->transitions.count && plan->gpu->traits.weak_transitions)
        plan->gpu->vk.vkCmdPipelineBarrier(plan->commands, before->stages, after->stages, 0, 1,
                                           &memory, 0, NULL, 0, NULL);
    plan->transitions.count = 0;
    plan->detour_used = plan->recorded = false;
    plan->stats.barriers++;
}

void wtex_record_barrier(wtex_plan *plan) {
    barrier(plan, &plan->scope, &plan->scope);
}

void wtex_record_detour_start(wtex_plan *plan) {
    if (plan->detour_used)
        wtex_record_barrier(plan);
}

static bool stores(const wtex_group *group) {
    return group->pipeline && (is_copy(group) || wtex_kernel_stores(&group->head));
}

// Within one image, the source's layout is chosen.
static void choose_layouts(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    if (wtex_op_kinds[op->kind].from == WTEX_OPERAND_IMAGE)
        choose_layout(plan, op->from.place.surface, wtex_op_layout(op, &op->from, stores(group)));
    if (wtex_op_kinds[op->kind].to == WTEX_OPERAND_IMAGE)
        choose_layout(plan, op->to.place.surface, wtex_op_layout(op, &op->to, stores(group)));
}

// The dispatches of a level write different texels. But the validation layer, which applications
// run with, takes a shader to store into the whole of a mip.
static void keep_stores_apart(wtex_plan *plan, const wtex_place *to) {
    wtex_use *use = &to->surface->resource.use;
    if (use->stored_since == plan->stats.barriers && use->stored_mips >> to->mip & 1)
        wtex_record_barrier(plan);
    if (use->stored_since != plan->stats.barriers)
        use->stored_mips = 0;
    use->stored_since = plan->stats.barriers;
    use->stored_mips |= 1U << to->mip;
}

static void record_commands(wtex_plan *plan, const wtex_group *group) {
    if (is_kernel(group)) {
        wtex_record_kernel(plan, group);
    } else if (group->pipeline) {
        wtex_record_scatter(plan, group);
    } else if (is_copy(group)) {
        wtex_record_plain_pass(plan, group);
        wtex_record_copies(plan, group);
    } else if (group->pass) {
        wtex_record_pass(plan, group);
        wtex_record_plain_pass(plan, group);
    } else {
        wtex_record_zero(plan, group);
    }
}

// The written subresources leave the layout of the rest of the image for as long as it takes.
static void record_within(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    const wtex_surface *surface = op->to.place.surface;
    VkImageSubresourceRange written = wtex_place_range(&op->to.place, op->size.depth);
    VkImageLayout rest = surface->resource.use.layout, target = wtex_op_layout(op, &op->to, false);
    add_transition(plan, surface, written, rest, target);
    if (!is_kernel(group)) // a kernel has a barrier of its own before it writes the image
        wtex_record_barrier(plan);
    record_commands(plan, group);
    add_transition(plan, surface, written, target, rest);
    wtex_record_barrier(plan);
}

static void record_group(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    // The level's barrier has seen to the layouts, unless its groups took different paths.
    plan->choice++;
    choose_layouts(plan, group);
    if (plan->transitions.count || (plan->recorded && (group->alone || plan->last_alone)))
        wtex_record_barrier(plan);
    if (stores(group))
        keep_stores_apart(plan, &op->to.place);
    if (!stores(group) && wtex_op_is_within(op)) {
        record_within(plan, group);
    } else {
        record_commands(plan, group);
        plan->recorded = true;
    }
    plan->last_alone = group->alone;
}

static wtex_status begin(wtex_plan *plan) {
    plan->bound = VK_NULL_HANDLE;
    return plan->batch ? wtex_batch_begin(plan->gpu, plan->batch, &plan->commands) : WTEX_OK;
}

static wtex_status end(wtex_plan *plan) {
    barrier(plan, &everything, &everything_and_host);
    if (!plan->batch)
        return WTEX_OK;
    return wtex_vk_check(plan->gpu, plan->gpu->vk.vkEndCommandBuffer(plan->commands),
                         "vkEndCommandBuffer");
}

// Whether the plan only moves bands between wtex's own blocks, which no other work is using.
static bool needs_no_barrier(const wtex_plan *plan) {
    for (size_t i = 0; i < plan->stores.count; i++)
        if (!((const wtex_store *)plan->stores.at[i])->block)
            return false;
    return plan->batch && !plan->surfaces.count && plan->levels.count == 1;
}

wtex_status wtex_record(wtex_plan *plan) {
    plan->unordered = needs_no_barrier(plan);
    plan->scope = own_scope(plan);
    plan->transitions.count = 0;
    WTEX_TRY(begin(plan));
    for (size_t i = 0; i < plan->levels.count; i++) {
        const wtex_level *level = &plan->levels.at[i];
        plan->choice++;
        for (uint32_t k = level->first; k != WTEX_END; k = plan->groups.at[k].next)
            choose_layouts(plan, &plan->groups.at[k]);
        if (level->cut) {
            WTEX_TRY(end(plan));
            WTEX_TRY(begin(plan));
        } else if (!i || plan->recorded || plan->transitions.count) {
            barrier(plan, i ? &plan->scope : &everything, &plan->scope);
        }
        for (uint32_t k = level->first; k != WTEX_END; k = plan->groups.at[k].next)
            record_group(plan, &plan->groups.at[k]);
    }
    plan->choice++;
    for (size_t i = 0; i < plan->surfaces.count; i++)
        choose_layout(plan, plan->surfaces.at[i], plan->surfaces.at[i]->resource.use.final);
    return end(plan);
}
