// A plan from its beginning to its commit or undoing.
#include "vk/plan/state.h"

static wtex_plan empty_plan(wtex_resources *resources) {
    wtex_context *context = resources->timeline.context;
    return (wtex_plan){context, &context->allocator, resources};
}

wtex_plan *wtex_plan_create(wtex_resources *resources) {
    wtex_plan *plan = wtex_allocate(&resources->timeline.context->allocator, sizeof *plan);
    if (plan)
        *plan = empty_plan(resources);
    return plan;
}

void wtex_plan_trim(wtex_plan *plan) {
    void *arrays[] = {plan->buffers.at, plan->images.at,  plan->levels.at,     plan->groups.at,
                      plan->members.at, plan->undo.at,    plan->slices.at,     plan->steps.at,
                      plan->phases.at,  plan->regions.at, plan->transitions.at};
    for (size_t i = 0; i < WTEX_LENGTH(arrays); i++)
        wtex_free(plan->allocator, arrays[i]);
    wtex_free(plan->allocator, plan->tile_draws.at);
    wtex_free(plan->allocator, plan->missing_views.at);
    wtex_free(plan->allocator, plan->acquires.at);
    wtex_free(plan->allocator, plan->awaited.at);
    wtex_overlap_free(&plan->overlap, plan->allocator);
    *plan = empty_plan(plan->resources);
}

void wtex_plan_free(wtex_plan *plan) {
    if (!plan)
        return;
    wtex_plan_trim(plan);
    wtex_free(plan->allocator, plan);
}

wtex_need wtex_plan_need(const wtex_plan *plan) {
    return plan->need;
}

static void begin(wtex_plan *plan, wtex_command_pool *pool) {
    plan->number = ++plan->resources->plans;
    plan->sets = plan->pool = pool;
    plan->floor = 0;
    plan->label = NULL;
    plan->buffers.count = plan->images.count = plan->levels.count = 0;
    plan->groups.count = plan->members.count = plan->undo.count = 0;
    plan->missing_views.count = plan->tile_draws.count = plan->acquires.count = 0;
    plan->detour_bytes = plan->patch_bytes = plan->last_band = 0;
    plan->buffer_copies = 0;
    plan->zeros.block = NULL;
    plan->stats = (wtex_stats){0};
    wtex_overlap_clear(&plan->overlap);
}

static void give_back_slices(wtex_plan *plan) {
    while (plan->slices.count)
        wtex_slice_give_back(plan->slices.at[--plan->slices.count]);
}

static wtex_status pass_slices_to_need(wtex_plan *plan, wtex_status status) {
    if (status == WTEX_AGAIN) {
        plan->need.held = plan->slices;
        plan->slices = (wtex_slices){0};
    }
    return status;
}

static wtex_status schedule_all(wtex_plan *plan, const wtex_ops *ops) {
    for (; ops; ops = ops->next) {
        if (!WTEX_RESERVE(plan->allocator, plan->members, ops->list.count))
            return wtex_no_memory();
        const wtex_label *upcoming = ops->labels.first;
        plan->label = NULL;
        for (size_t i = 0; i < ops->list.count; i++) {
            const wtex_op *op = &ops->list.at[i];
            bool relabelled = ops->labels.first && wtex_find_label(plan, &upcoming, i);
            if (!i || relabelled || !wtex_schedule_repeat(plan, op - 1, op))
                WTEX_TRY(wtex_schedule_initialized(plan, op,
                                                   wtex_op_is(op, WTEX_IS_PASS | WTEX_IS_DISPATCH)
                                                       ? &ops->details.at[op->detail]
                                                       : NULL));
        }
    }
    return WTEX_OK;
}

static wtex_status plan_batch(wtex_plan *plan, const wtex_ops *ops) {
    WTEX_TRY(schedule_all(plan, ops));
    WTEX_TRY(wtex_prepare(plan));
    return wtex_record(plan);
}

wtex_status wtex_plan_batch(wtex_plan *plan, const wtex_ops *ops, wtex_timeline *timeline,
                            wtex_command_pool *pool) {
    begin(plan, pool);
    WTEX_TRY(pass_slices_to_need(plan, plan_batch(plan, ops)));
    for (size_t i = 0; i < plan->buffers.count; i++)
        wtex_resource_join_batch(&plan->buffers.at[i]->resource, timeline);
    for (size_t i = 0; i < plan->images.count; i++)
        wtex_resource_join_batch(&plan->images.at[i]->resource, timeline);
    return WTEX_OK;
}

uint64_t wtex_plan_last_band(const wtex_plan *plan, size_t index) {
    return plan->awaited.at[index];
}

static bool is_on_host(const wtex_side *side, wtex_operand operand) {
    return operand == WTEX_OPERAND_BUFFER && side->span.buffer->mapped;
}

uint64_t wtex_plan_bytes(const wtex_plan *plan) {
    uint64_t total = 0;
    for (size_t i = 0; i < plan->levels.count && !plan->levels.at[i].cut; i++) {
        for (uint32_t k = plan->levels.at[i].first; k != WTEX_END; k = plan->groups.at[k].next) {
            const wtex_op *op = &plan->groups.at[k].head;
            const wtex_op_traits *kind = &wtex_op_kinds[op->kind];
            uint64_t bytes = op->bytes;
            if (kind->to == WTEX_OPERAND_IMAGE || kind->from == WTEX_OPERAND_IMAGE)
                bytes = wtex_shape_bytes(wtex_shape_of(
                    kind->to == WTEX_OPERAND_IMAGE ? &op->to.place : &op->from.place, op->size));
            bool crosses = is_on_host(&op->from, kind->from) || is_on_host(&op->to, kind->to);
            total += crosses ? bytes : bytes / 16; // the device's own memory is that much faster
        }
    }
    return total;
}

static void count_work(const wtex_plan *plan) {
    wtex_counters *total = &plan->context->counters;
    wtex_counter_add(&total->barriers, plan->stats.barriers);
    wtex_counter_add(&total->copy_commands, plan->stats.copy_commands);
    wtex_counter_add(&total->zero_fills, plan->stats.zero_fills);
    wtex_counter_add(&total->compute_copies, plan->stats.compute_copies);
    wtex_counter_add(&total->draw_copies, plan->stats.draw_copies);
    wtex_counter_add(&total->shader_conversions, plan->stats.shader_conversions);
    wtex_counter_add(&total->blits, plan->stats.blits);
}

void wtex_plan_commit(wtex_plan *plan, wtex_ticket ticket) {
    for (size_t i = 0; i < plan->buffers.count; i++)
        plan->buffers.at[i]->resource.last_use = ticket;
    for (size_t i = 0; i < plan->images.count; i++) {
        wtex_vk_image *image = plan->images.at[i];
        image->resource.last_use = ticket;
        image->layout = image->desc.resting;
    }
    count_work(plan);
    give_back_slices(plan);
}

void wtex_plan_abandon(wtex_plan *plan) {
    while (plan->undo.count) {
        const wtex_undo *undo = &plan->undo.at[--plan->undo.count];
        if (undo->image)
            wtex_vk_image_set_uninitialized(undo->image, undo->layer, undo->bits);
        else
            undo->buffer->uninitialized = true;
    }
    give_back_slices(plan);
}

// ---- In the application's command buffer

// Widens `range`, which is empty at first, by `more`.
static void widen(VkImageSubresourceRange *range, VkImageSubresourceRange more) {
    more.aspectMask = range->aspectMask;
    if (!range->levelCount)
        *range = more;
    uint32_t mip_end =
        WTEX_MAX(range->baseMipLevel + range->levelCount, more.baseMipLevel + more.levelCount);
    uint32_t layer_end =
        WTEX_MAX(range->baseArrayLayer + range->layerCount, more.baseArrayLayer + more.layerCount);
    range->baseMipLevel = WTEX_MIN(range->baseMipLevel, more.baseMipLevel);
    range->baseArrayLayer = WTEX_MIN(range->baseArrayLayer, more.baseArrayLayer);
    range->levelCount = mip_end - range->baseMipLevel;
    range->layerCount = layer_end - range->baseArrayLayer;
}

static wtex_status widen_side(wtex_plan *plan, const wtex_op *op, const wtex_side *side,
                              wtex_operand operand) {
    if (operand != WTEX_OPERAND_IMAGE)
        return WTEX_OK;
    wtex_use *use = &side->place.image->resource.use;
    if (use->plan != plan->number) {
        WTEX_TRY(wtex_plan_meet_image(plan, side->place.image));
        use->range.levelCount = 0;
    }
    widen(&use->range, wtex_op_range(op, &side->place));
    return WTEX_OK;
}

// No ticket of wtex's marks the end of these commands, so their slices wait for the frame.
static wtex_status lease_slices(wtex_plan *plan) {
    for (; plan->slices.count; plan->slices.count--) {
        wtex_lease *lease =
            wtex_lease_new(&plan->resources->staging, plan->slices.at[plan->slices.count - 1]);
        if (!lease)
            return wtex_no_memory();
        wtex_lease_until_frames(lease);
        wtex_lease_release(lease);
    }
    return WTEX_OK;
}

// Within a frame the application may have the rest of an image in any layout, so only the
// subresources in use change theirs.
static wtex_status plan_frame(wtex_plan *plan, const wtex_frame_commands *frame) {
    const wtex_ops *ops = frame->ops;
    const wtex_stated_layouts *stated = frame->stated;
    for (size_t i = 0; i < ops->list.count; i++) {
        const wtex_op *op = &ops->list.at[i];
        WTEX_TRY(widen_side(plan, op, &op->from, wtex_op_kinds[op->kind].from));
        WTEX_TRY(widen_side(plan, op, &op->to, wtex_op_kinds[op->kind].to));
    }
    for (size_t i = 0; i < frame->stated_count; i++) {
        wtex_vk_image *image = stated[i].image;
        WTEX_TRY(wtex_plan_meet_image(plan, image));
        image->resource.use.layout = stated[i].before;
        image->resource.use.final = stated[i].after;
        if (stated[i].before == VK_IMAGE_LAYOUT_UNDEFINED)
            WTEX_TRY(wtex_mark_uninitialized(plan, image, image->resource.use.range));
    }
    WTEX_TRY(schedule_all(plan, ops));
    for (size_t i = 0; i < frame->stated_count; i++)
        WTEX_TRY(wtex_initialize(plan, stated[i].image, stated[i].image->resource.use.range));
    WTEX_TRY(wtex_prepare(plan));
    WTEX_TRY(lease_slices(plan));
    return wtex_record(plan);
}

wtex_status wtex_plan_frame(wtex_plan *plan, const wtex_frame_commands *frame) {
    begin(plan, NULL);
    plan->commands = frame->command_buffer;
    plan->may_bind = frame->may_bind;
    wtex_status status = pass_slices_to_need(plan, plan_frame(plan, frame));
    if (status == WTEX_OK)
        count_work(plan);
    // Exposed resources have nothing uninitialized, before or after, so there is nothing to commit.
    wtex_plan_abandon(plan);
    return status;
}
