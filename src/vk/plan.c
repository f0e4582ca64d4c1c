// A plan's life: what it has met and taken, and its commit or undoing.
#include "vk/plan.h"

wtex_status wtex_plan_create(wtex_gpu *gpu) {
    gpu->plan = wtex_allocate(&gpu->heap, sizeof *gpu->plan);
    if (!gpu->plan)
        return wtex_no_memory(gpu);
    gpu->plan->gpu = gpu;
    return WTEX_OK;
}

void wtex_plan_trim(wtex_gpu *gpu) {
    wtex_plan *plan = gpu->plan;
    void *arrays[] = {plan->stores.at, plan->surfaces.at, plan->levels.at,
                      plan->groups.at, plan->members.at,  plan->undo.at,
                      plan->slices.at, plan->regions.at,  plan->transitions.at};
    for (size_t i = 0; i < WTEX_LENGTH(arrays); i++)
        wtex_free(&gpu->heap, arrays[i]);
    wtex_overlap_free(&plan->overlap, &gpu->heap);
    *plan = (wtex_plan){.gpu = gpu, .number = plan->number};
}

void wtex_plan_free(wtex_gpu *gpu) {
    if (gpu->plan)
        wtex_plan_trim(gpu);
    wtex_free(&gpu->heap, gpu->plan);
    gpu->plan = NULL;
}

wtex_status wtex_plan_meet_surface(wtex_plan *plan, wtex_surface *surface) {
    if (surface->resource.use.plan == plan->number)
        return WTEX_OK;
    if (!WTEX_RESERVE(&plan->gpu->heap, plan->surfaces, 1))
        return wtex_no_memory(plan->gpu);
    wtex_host_copy_await(plan->gpu, surface);
    surface->resource.use = (wtex_use){.plan = plan->number,
                                       .index = (uint32_t)plan->surfaces.count,
                                       .group = WTEX_END,
                                       .layout = surface->layout,
                                       .final = surface->desc.resting,
                                       .range = wtex_surface_whole(surface)};
    plan->surfaces.at[plan->surfaces.count++] = surface;
    return WTEX_OK;
}

wtex_status wtex_plan_meet_store(wtex_plan *plan, wtex_store *store) {
    if (store->resource.use.plan == plan->number)
        return WTEX_OK;
    if (!WTEX_RESERVE(&plan->gpu->heap, plan->stores, 1))
        return wtex_no_memory(plan->gpu);
    store->resource.use = (wtex_use){.plan = plan->number, .group = WTEX_END};
    plan->stores.at[plan->stores.count++] = &store->resource;
    return WTEX_OK;
}

wtex_status wtex_plan_slice(wtex_plan *plan, wtex_role role, uint64_t size, wtex_slice *slice) {
    wtex_gpu *gpu = plan->gpu;
    if (!WTEX_RESERVE(&gpu->heap, plan->slices, 1))
        return wtex_no_memory(gpu);
    WTEX_TRY(wtex_staging_take_now(gpu, role, size, slice));
    plan->slices.at[plan->slices.count++] = *slice;
    if (plan->batch)
        return wtex_plan_meet_store(plan, slice->store);
    WTEX_TRY(wtex_staging_give_back_later(gpu, *slice));
    plan->slices.count--;
    return WTEX_OK;
}

static wtex_plan *begin(wtex_gpu *gpu, wtex_batch *batch) {
    wtex_plan *plan = gpu->plan;
    plan->number++;
    plan->batch = batch;
    plan->floor = 0;
    plan->stores.count = plan->surfaces.count = plan->levels.count = 0;
    plan->groups.count = plan->members.count = plan->undo.count = 0;
    plan->detour_bytes = 0;
    plan->zeros.store = NULL;
    plan->stats = (wtex_stats){0};
    wtex_overlap_clear(&plan->overlap);
    return plan;
}

static void end(wtex_plan *plan) {
    while (plan->slices.count)
        wtex_staging_give_back(plan->slices.at[--plan->slices.count]);
}

static bool has_detail(const wtex_op *op) {
    return op->kind >= WTEX_OP_CLEAR && op->kind <= WTEX_OP_MIPMAP;
}

static wtex_status schedule_all(wtex_plan *plan, const wtex_ops *ops) {
    for (; ops; ops = ops->next) {
        if (!WTEX_RESERVE(&plan->gpu->heap, plan->members, ops->list.count))
            return wtex_no_memory(plan->gpu);
        for (size_t i = 0; i < ops->list.count; i++) {
            const wtex_op *op = &ops->list.at[i];
            if (!i || !wtex_schedule_repeat(plan, op - 1, op))
                WTEX_TRY(wtex_schedule_zeroed(
                    plan, op, has_detail(op) ? &ops->details.at[op->detail] : NULL));
        }
    }
    return WTEX_OK;
}

wtex_status wtex_plan_batch(wtex_gpu *gpu, const wtex_ops *ops, wtex_batch *batch) {
    wtex_plan *plan = begin(gpu, batch);
    WTEX_TRY(schedule_all(plan, ops));
    WTEX_TRY(wtex_prepare(plan));
    return wtex_record(plan);
}

static void count_work(wtex_stats *total, const wtex_stats *plan) {
    total->barriers += plan->barriers;
    total->copy_commands += plan->copy_commands;
    total->zero_fills += plan->zero_fills;
    total->compute_copies += plan->compute_copies;
    total->shader_conversions += plan->shader_conversions;
}

void wtex_plan_commit(wtex_gpu *gpu, uint64_t ticket) {
    wtex_plan *plan = gpu->plan;
    for (size_t i = 0; i < plan->stores.count; i++)
        plan->stores.at[i]->last_use = ticket;
    for (size_t i = 0; i < plan->surfaces.count; i++) {
        wtex_surface *surface = plan->surfaces.at[i];
        surface->resource.last_use = ticket;
        surface->layout = surface->desc.resting;
    }
    count_work(&gpu->stats, &plan->stats);
    end(plan);
}

void wtex_plan_abandon(wtex_gpu *gpu) {
    wtex_plan *plan = gpu->plan;
    while (plan->undo.count) {
        const wtex_undo *undo = &plan->undo.at[--plan->undo.count];
        if (undo->surface)
            wtex_surface_set_blank(undo->surface, undo->layer, undo->bits);
        else
            undo->store->blank = true;
    }
    end(plan);
}

// Widens `range`, which is empty at first, by what a box at `place` lies in.
static void widen(VkImageSubresourceRange *range, const wtex_place *place, uint32_t depth) {
    VkImageSubresourceLayers at = wtex_place_layers(place, depth);
    if (!range->levelCount)
        *range = (VkImageSubresourceRange){range->aspectMask, at.mipLevel, 1, at.baseArrayLayer,
                                           at.layerCount};
    uint32_t mip_end = WTEX_MAX(range->baseMipLevel + range->levelCount, at.mipLevel + 1);
    uint32_t layer_end =
        WTEX_MAX(range->baseArrayLayer + range->layerCount, at.baseArrayLayer + at.layerCount);
    range->baseMipLevel = WTEX_MIN(range->baseMipLevel, at.mipLevel);
    range->baseArrayLayer = WTEX_MIN(range->baseArrayLayer, at.baseArrayLayer);
    range->levelCount = mip_end - range->baseMipLevel;
    range->layerCount = layer_end - range->baseArrayLayer;
}

static wtex_status widen_side(wtex_plan *plan, const wtex_op *op, const wtex_side *side,
                              wtex_operand operand) {
    if (operand != WTEX_OPERAND_IMAGE)
        return WTEX_OK;
    wtex_use *use = &side->place.surface->resource.use;
    if (use->plan != plan->number) {
        WTEX_TRY(wtex_plan_meet_surface(plan, side->place.surface));
        use->range.levelCount = 0;
    }
    widen(&use->range, &side->place, op->size.depth);
    return WTEX_OK;
}

// Within a frame the application may have the rest of an image in any layout, so only the
// subresources in use change theirs.
static wtex_status plan_frame(wtex_plan *plan, const wtex_ops *ops,
                              const wtex_stated_layouts *stated, size_t stated_count) {
    for (size_t i = 0; i < ops->list.count; i++) {
        const wtex_op *op = &ops->list.at[i];
        WTEX_TRY(widen_side(plan, op, &op->from, wtex_op_kinds[op->kind].from));
        WTEX_TRY(widen_side(plan, op, &op->to, wtex_op_kinds[op->kind].to));
    }
    for (size_t i = 0; i < stated_count; i++) {
        wtex_surface *surface = stated[i].surface;
        WTEX_TRY(wtex_plan_meet_surface(plan, surface));
        surface->resource.use.layout = stated[i].before;
        surface->resource.use.final = stated[i].after;
        if (stated[i].before == VK_IMAGE_LAYOUT_UNDEFINED)
            WTEX_TRY(wtex_mark_blank(plan, surface, surface->resource.use.range));
    }
    WTEX_TRY(schedule_all(plan, ops));
    for (size_t i = 0; i < stated_count; i++)
        WTEX_TRY(wtex_zero_blanks(plan, stated[i].surface, stated[i].surface->resource.use.range));
    WTEX_TRY(wtex_prepare(plan));
    return wtex_record(plan);
}

wtex_status wtex_plan_frame(wtex_gpu *gpu, const wtex_ops *ops, const wtex_stated_layouts *stated,
                            size_t stated_count, VkCommandBuffer commands) {
    wtex_plan *plan = begin(gpu, NULL);
    plan->commands = commands;
    wtex_status status = plan_frame(plan, ops, stated, stated_count);
    if (status == WTEX_OK)
        count_work(&gpu->stats, &plan->stats);
    // The operands are exposed, so they had no blanks before and are left with none.
    wtex_plan_abandon(gpu);
    return status;
}
