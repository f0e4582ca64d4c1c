// Walks a schedule: prepares each group, then records levels with the barriers between them.
#include "vk/plan/state.h"

// Finds the room that recording the group's copy commands takes.
static size_t measure_copies(wtex_plan *plan, const wtex_group *group) {
    if (group->head.kind == WTEX_OP_BUFFER_TO_BUFFER) {
        plan->buffer_copies += group->count;
        return group->count;
    }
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
        WTEX_TRY(wtex_prepare_plain_pass(plan, group));
        if (wtex_op_is(&group->head, WTEX_IS_COPY)) {
            WTEX_TRY(wtex_prepare_shader_copy(plan, group));
            size_t needed = group->pipeline ? 0 : measure_copies(plan, group);
            regions = WTEX_MAX(regions, needed);
        } else if (wtex_op_is(&group->head, WTEX_IS_PASS)) {
            WTEX_TRY(wtex_prepare_pass(plan, group));
        } else if (group->head.kind == WTEX_OP_ZERO_IMAGE) {
            WTEX_TRY(wtex_prepare_fill(plan, group));
        }
    }
    WTEX_TRY(wtex_lay_out_commands(plan));
    if (plan->detour_bytes)
        WTEX_TRY(wtex_plan_slice(plan, WTEX_ROLE_DETOUR, plan->detour_bytes, &plan->detour));
    WTEX_TRY(wtex_prepare_commands(plan));
    if (plan->missing_views.count) {
        plan->need = (wtex_need){WTEX_NEED_VIEWS, .views = plan->missing_views};
        plan->missing_views = (wtex_missing_views){0};
        return WTEX_AGAIN;
    }
    size_t transitions = plan->images.count;
    for (size_t i = 0; plan->steps.count && i < plan->images.count; i++)
        transitions += plan->images.at[i]->desc.mips - 1;
    if (!WTEX_RESERVE(plan->allocator, plan->regions, regions) ||
        !WTEX_RESERVE(plan->allocator, plan->transitions, transitions))
        return wtex_no_memory();
    return WTEX_OK;
}

// Has the next barrier bring an image into `layout`, unless another was chosen for it first.
static void choose_layout(wtex_plan *plan, wtex_vk_image *image, VkImageLayout layout) {
    wtex_choose_layout(plan, image, WTEX_ALL_MIPS, layout);
}

// Whether a shader writes the group's target.
static bool stores(const wtex_group *group) {
    return group->pipeline && !group->draws && !group->scratch.buffer;
}

// The layout that the image on one side of a prepared group must be in.
static VkImageLayout layout_of(const wtex_group *group, const wtex_side *side) {
    if (!group->draws)
        return wtex_op_layout(&group->head, side, stores(group));
    return side == &group->head.to ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                   : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

// An image that is both source and target gets the source's layout: see record_within.
static void choose_layouts(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    if (wtex_op_is(op, WTEX_IS_DISPATCH)) // each of its commands chooses
        return;
    if (wtex_op_kinds[op->kind].from == WTEX_OPERAND_IMAGE)
        choose_layout(plan, op->from.place.image, layout_of(group, &op->from));
    if (wtex_op_kinds[op->kind].to == WTEX_OPERAND_IMAGE)
        choose_layout(plan, op->to.place.image, layout_of(group, &op->to));
}

// The dispatches of a level write different texels. But the validation layer, which applications
// run with, takes a shader to store into the whole of a mip. And a render pass really may load and
// store more than it draws.
static void keep_stores_apart(wtex_plan *plan, const wtex_op *op, uint32_t mips) {
    wtex_use *use = &op->to.resource->use;
    if (use->stored_since == plan->barrier_number && (use->stored_mips & mips))
        wtex_record_barrier(plan);
    if (use->stored_since != plan->barrier_number)
        use->stored_mips = 0;
    use->stored_since = plan->barrier_number;
    use->stored_mips |= mips;
}

static void record_commands(wtex_plan *plan, const wtex_group *group) {
    if (group->record) {
        group->record(plan, group);
    } else if (wtex_op_is(&group->head, WTEX_IS_COPY)) {
        wtex_record_plain_pass(plan, group);
        wtex_record_copies(plan, group);
    } else if (group->pass) {
        wtex_record_pass(plan, group);
        wtex_record_plain_pass(plan, group);
    } else {
        wtex_record_fill(plan, group);
    }
}

// The written subresources leave the layout of the rest of the image for as long as it takes.
static void record_within(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    const wtex_vk_image *image = op->to.place.image;
    VkImageSubresourceRange written = wtex_place_range(&op->to.place, op->size.depth);
    VkImageLayout rest = image->resource.use.layout, target = layout_of(group, &op->to);
    wtex_add_transition(plan, image, written, rest, target);
    wtex_record_barrier(plan);
    record_commands(plan, group);
    wtex_add_transition(plan, image, written, target, rest);
    wtex_record_barrier(plan);
}

static void record_group(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    wtex_record_label(plan, group->label);
    // The level's barrier has seen to the layouts, unless its groups took different paths.
    plan->choice++;
    choose_layouts(plan, group);
    if (plan->transitions.count || (plan->recorded && (group->alone || plan->last_alone)))
        wtex_record_barrier(plan);
    // Drawn copies may go to any mip.
    if ((stores(group) || group->draws) && wtex_op_kinds[op->kind].to == WTEX_OPERAND_IMAGE)
        keep_stores_apart(plan, op, group->draws ? UINT32_MAX : 1U << op->to.place.mip);
    if (!stores(group) && wtex_op_is_within(op)) {
        record_within(plan, group);
    } else {
        record_commands(plan, group);
        plan->recorded = true;
    }
    plan->last_alone = group->alone;
}

static wtex_status begin(wtex_plan *plan, uint64_t last_band) {
    if (!WTEX_RESERVE(plan->allocator, plan->awaited, 1))
        return wtex_no_memory();
    plan->awaited.at[plan->awaited.count++] = last_band;
    plan->bound = VK_NULL_HANDLE;
    plan->had_pass = false;
    plan->recorded_label = NULL;
    return plan->pool ? wtex_command_pool_begin(plan->context, plan->pool, &plan->commands)
                      : WTEX_OK;
}

static wtex_status end(wtex_plan *plan, bool cut) {
    wtex_record_last_barrier(plan, cut);
    wtex_record_label(plan, NULL);
    if (!plan->pool)
        return WTEX_OK;
    return wtex_vk_check(plan->context, plan->context->vk.vkEndCommandBuffer(plan->commands),
                         "vkEndCommandBuffer");
}

// A frame's command buffer is the application's, which alone can end it.
static wtex_status ready_for_dispatch(wtex_plan *plan) {
    if (!plan->had_pass || !plan->pool || !plan->context->profile[WTEX_DISPATCH_AFTER_PASS_CRASHES])
        return WTEX_OK;
    WTEX_TRY(end(plan, true));
    return begin(plan, 0);
}

static void choose_phase_layouts(wtex_plan *plan, const wtex_phase *phase) {
    for (uint32_t k = phase->first; k != WTEX_END; k = plan->steps.at[k].next)
        wtex_choose_command_layouts(plan, &plan->steps.at[k]);
}

static wtex_status record_phase(wtex_plan *plan, const wtex_phase *phase) {
    for (uint32_t k = phase->first; k != WTEX_END; k = plan->steps.at[k].next) {
        const wtex_command *command = &plan->steps.at[k];
        wtex_way way = command->round->way;
        bool alone = way == WTEX_BY_DRAW && plan->context->profile[WTEX_PASSES_APART];
        if (wtex_command_binds(command) && way != WTEX_BY_DRAW)
            WTEX_TRY(ready_for_dispatch(plan));
        wtex_record_label(plan, command->label);
        // The phase's barrier has seen to the layouts, unless two commands differ about a mip.
        plan->choice++;
        wtex_choose_command_layouts(plan, command);
        if (plan->transitions.count || (plan->recorded && (alone || plan->last_alone)))
            wtex_record_barrier(plan);
        if (way == WTEX_BY_STORE || way == WTEX_BY_DRAW)
            keep_stores_apart(plan, command->op, 1U << wtex_command_target(command).mip);
        wtex_record_command(plan, command);
        plan->recorded = true;
        plan->last_alone = alone;
    }
    return WTEX_OK;
}

// The operations that have rounds come last in their level, and all together.
static wtex_status record_phases(wtex_plan *plan, const wtex_level *level) {
    for (uint32_t i = level->first_phase; i < level->end_phase; i++) {
        plan->choice++;
        choose_phase_layouts(plan, &plan->phases.at[i]);
        if (i > level->first_phase || plan->transitions.count || plan->detour_used)
            wtex_record_barrier(plan);
        WTEX_TRY(record_phase(plan, &plan->phases.at[i]));
    }
    return WTEX_OK;
}

static wtex_status record_level(wtex_plan *plan, const wtex_level *level) {
    for (uint32_t k = level->first; k != WTEX_END; k = plan->groups.at[k].next) {
        const wtex_group *group = &plan->groups.at[k];
        if (group->pipeline && !group->draws)
            WTEX_TRY(ready_for_dispatch(plan));
        if (!wtex_op_is(&group->head, WTEX_IS_DISPATCH))
            record_group(plan, group);
    }
    return record_phases(plan, level);
}

wtex_status wtex_record(wtex_plan *plan) {
    plan->scope = wtex_own_scope(plan);
    plan->transitions.count = plan->awaited.count = 0;
    WTEX_TRY(begin(plan, plan->last_band));
    wtex_record_acquires(plan);
    for (size_t i = 0; i < plan->levels.count; i++) {
        const wtex_level *level = &plan->levels.at[i];
        plan->choice++;
        for (uint32_t k = level->first; k != WTEX_END; k = plan->groups.at[k].next)
            choose_layouts(plan, &plan->groups.at[k]);
        if (level->first_phase < level->end_phase)
            choose_phase_layouts(plan, &plan->phases.at[level->first_phase]);
        if (!i && level->first != WTEX_END) // the first barrier belongs to it
            wtex_record_label(plan, plan->groups.at[level->first].label);
        if (level->cut) {
            WTEX_TRY(end(plan, true));
            WTEX_TRY(begin(plan, level->last_band));
        } else if (!i) {
            wtex_record_first_barrier(plan);
        } else if (plan->recorded || plan->transitions.count) {
            wtex_record_barrier(plan);
        }
        WTEX_TRY(record_level(plan, level));
    }
    plan->choice++;
    for (size_t i = 0; i < plan->images.count; i++)
        choose_layout(plan, plan->images.at[i], plan->images.at[i]->resource.use.final);
    return end(plan, false);
}
