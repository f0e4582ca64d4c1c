// Puts each operation in the lowest level that its hazards allow, and in a group there.
#include "vk/plan/tiles.h"

#include <stddef.h>
#include <string.h>

// One side of an operation, as far as hazards go.
typedef struct access {
    wtex_use *use; // NULL if there is none to track
    uint32_t mip_bit;
    VkImageLayout layout; // GENERAL stands for the two layouts of an operation within one image
} access;

static access access_of(const wtex_op *op, const wtex_side *side, wtex_operand operand) {
    // A mip chain counts as reading and writing all of its mips, so it shares a level with no use
    // of any.
    if (op->kind == WTEX_OP_MIPMAP)
        return (access){&side->place.image->resource.use,
                        ((4U << op->more_mips) - 1) << op->from.place.mip, VK_IMAGE_LAYOUT_GENERAL};
    if (operand == WTEX_OPERAND_IMAGE)
        return (access){&side->place.image->resource.use, 1U << side->place.mip,
                        wtex_op_is_within(op) ? VK_IMAGE_LAYOUT_GENERAL
                                              : wtex_op_layout(op, side, false)};
    // The device uses each slice of staging once, so those have no hazards.
    if (operand == WTEX_OPERAND_NONE || (side->span.buffer->is_block && side->span.buffer->mapped))
        return (access){0};
    return (access){.use = &side->span.buffer->resource.use, .mip_bit = 1};
}

// The lowest level for an access that clashes with the mips in `clashing`.
static uint32_t lowest_level(const access *at, uint32_t clashing) {
    const wtex_use *use = at->use;
    bool used = use->read_mips | use->written_mips;
    return use->level + ((clashing & at->mip_bit) || (used && use->wanted != at->layout));
}

static void move_up(const access *at, uint32_t level) {
    wtex_use *use = at->use;
    use->wanted = at->layout;
    if (use->level == level)
        return;
    use->level = level;
    use->read_mips = use->written_mips = use->marked_mips = use->large_count = 0;
}

static uint64_t written_bytes(const wtex_op *op) {
    if (op->kind != WTEX_OP_IMAGE_TO_BUFFER)
        return op->bytes;
    // A little more than is written, since the last layer and row may be shorter.
    return (uint64_t)op->to.span.row_bytes * op->to.span.rows * op->size.depth;
}

// Buffers are tracked by the bounds of what is written, which suits writes that go one way.
static wtex_claim claim_bytes(wtex_use *use, const wtex_op *op) {
    uint64_t start = op->to.span.offset, end = start + written_bytes(op);
    if (!use->written_mips) {
        use->start = start;
        use->end = end;
    } else if (start < use->end && use->start < end) {
        return WTEX_CLAIM_OVERLAPS;
    }
    use->start = WTEX_MIN(use->start, start);
    use->end = WTEX_MAX(use->end, end);
    return WTEX_CLAIMED;
}

static inline wtex_claim claim(wtex_plan *plan, wtex_use *use, const wtex_op *op) {
    if (wtex_op_kinds[op->kind].to == WTEX_OPERAND_BUFFER)
        return claim_bytes(use, op);
    const wtex_place *to = &op->to.place;
    wtex_texel_box box = {
        {to->x, to->y, to->z},
        {to->x + op->size.width, to->y + op->size.height, to->z + op->size.depth}};
    return wtex_overlap_claim(&plan->overlap, plan->allocator, use, to->mip, &box);
}

static wtex_status find_level(wtex_plan *plan, const wtex_op *op, uint32_t *out) {
    const wtex_op_traits *kind = &wtex_op_kinds[op->kind];
    access from = access_of(op, &op->from, kind->from);
    access to = access_of(op, &op->to, kind->to);
    // A render pass stores even the attachment that it only resolves from.
    bool stores_source = kind->from_layout == VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    uint32_t level = plan->floor;
    if (from.use) {
        uint32_t lowest =
            lowest_level(&from, from.use->written_mips | (stores_source ? from.use->read_mips : 0));
        level = WTEX_MAX(level, lowest);
    }
    if (to.use) {
        uint32_t lowest = lowest_level(&to, to.use->read_mips);
        level = WTEX_MAX(level, lowest);
        wtex_claim claimed;
        for (;; level++) {
            move_up(&to, level);
            claimed = claim(plan, to.use, op);
            if (claimed != WTEX_CLAIM_OVERLAPS)
                break;
        }
        if (claimed == WTEX_CLAIM_NO_MEMORY)
            return wtex_no_memory();
        to.use->written_mips |= to.mip_bit;
    }
    if (from.use) {
        move_up(&from, level);
        from.use->read_mips |= from.mip_bit;
        if (stores_source)
            from.use->written_mips |= from.mip_bit;
    }
    *out = level;
    return WTEX_OK;
}

static bool may_join(const wtex_plan *plan, const wtex_group *group, const wtex_op *op,
                     uint32_t level) {
    const wtex_op *head = &group->head;
    wtex_operand from = wtex_op_kinds[op->kind].from;
    if (group->level != level || head->kind != op->kind || !wtex_op_is(op, WTEX_IS_COPY) ||
        head->from.resource != op->from.resource)
        return false;
    // Within one image, the written subresources change their layout for the whole group.
    if (wtex_op_is_within(op) &&
        (head->to.place.mip != op->to.place.mip || head->to.place.z != op->to.place.z ||
         head->size.depth != op->size.depth))
        return false;
    if (wtex_op_kinds[op->kind].to != WTEX_OPERAND_IMAGE || !op->to.place.image->raw)
        return true;
    // A dispatch has one view, and so one mip, of each image.
    if (head->to.place.mip != op->to.place.mip)
        return wtex_is_small_link(plan->context, head) && wtex_is_small_link(plan->context, op);
    return from != WTEX_OPERAND_IMAGE || head->from.place.mip == op->from.place.mip;
}

static wtex_status reach_level(wtex_plan *plan, uint32_t level) {
    while (plan->levels.count <= level) {
        if (!WTEX_RESERVE(plan->allocator, plan->levels, 1))
            return wtex_no_memory();
        plan->levels.at[plan->levels.count++] = (wtex_level){WTEX_END, WTEX_END, false};
    }
    return WTEX_OK;
}

static wtex_status add_group(wtex_plan *plan, const wtex_op *op, const wtex_detail *detail,
                             uint32_t level) {
    WTEX_TRY(reach_level(plan, level));
    if (!WTEX_RESERVE(plan->allocator, plan->groups, 1))
        return wtex_no_memory();
    uint32_t index = (uint32_t)plan->groups.count++;
    plan->groups.at[index] = (wtex_group){.head = *op,
                                          .detail = detail,
                                          .label = plan->label,
                                          .level = level,
                                          .next = WTEX_END,
                                          .first = WTEX_END};
    wtex_level *list = &plan->levels.at[level];
    *(list->first == WTEX_END ? &list->first : &plan->groups.at[list->last].next) = index;
    list->last = index;
    return WTEX_OK;
}

// The validation layer, which applications run with, misplaces compressed blocks unless their box
// is the top rows of a 2D mip. It then sees hazards that are none, even with other images.
static bool misplaced(const wtex_op *op, const wtex_side *side, wtex_operand operand) {
    const wtex_place *place = &side->place;
    return operand == WTEX_OPERAND_IMAGE && wtex_format_is_compressed(place->image->format_info) &&
           (place->y || op->size.width < wtex_vk_image_mip(place->image, place->mip).width ||
            wtex_vk_image_is_3d(place->image) || op->kind == WTEX_OP_ZERO_IMAGE);
}

static wtex_status cut(wtex_plan *plan) {
    plan->floor = (uint32_t)plan->levels.count;
    WTEX_TRY(reach_level(plan, plan->floor));
    plan->levels.at[plan->floor].cut = true;
    return WTEX_OK;
}

wtex_status wtex_schedule_wait(wtex_plan *plan, wtex_vk_buffer *scratch) {
    const uint64_t before = plan->last_band;
    WTEX_TRY(cut(plan));
    WTEX_TRY(wtex_plan_meet_buffer(plan, scratch));
    plan->levels.at[plan->floor].last_band = plan->last_band;
    plan->last_band = before;
    return WTEX_OK;
}

static void add_member(wtex_plan *plan, wtex_group *group, const wtex_op *op) {
    uint32_t member = (uint32_t)plan->members.count++;
    plan->members.at[member] = (wtex_member){op, WTEX_END};
    *(group->count++ ? &plan->members.at[group->last].next : &group->first) = member;
    group->last = member;
}

static bool same_subresources(const wtex_place *a, const wtex_place *b) {
    return a->image == b->image && a->mip == b->mip && a->planes == b->planes && a->z == b->z;
}

// A buffer that the plan has not met has no hazard, so its write can join any group of its arena.
static bool repeat_write(wtex_plan *plan, const wtex_op *before, const wtex_op *op) {
    wtex_vk_buffer *buffer = op->to.span.buffer, *arena = buffer->slot.whole;
    if (!arena || arena != before->to.span.buffer->slot.whole || !wtex_is_staged(op) ||
        op->from.span.buffer != before->from.span.buffer || buffer->uninitialized ||
        buffer->resource.use.plan == plan->number || plan->buffers.count == plan->buffers.capacity)
        return false;
    wtex_group *group = &plan->groups.at[arena->resource.use.group];
    plan->buffers.at[plan->buffers.count++] = buffer;
    buffer->resource.use = (wtex_use){.plan = plan->number,
                                      .group = WTEX_END,
                                      .level = group->level,
                                      .written_mips = 1,
                                      .start = op->to.span.offset,
                                      .end = op->to.span.offset + op->bytes};
    add_member(plan, group, op);
    return true;
}

bool wtex_schedule_repeat(wtex_plan *plan, const wtex_op *before, const wtex_op *op) {
    if (op->kind == WTEX_OP_BUFFER_TO_BUFFER && before->kind == op->kind)
        return repeat_write(plan, before, op);
    if (op->kind != before->kind || !wtex_op_copies_to_image(op) ||
        op->size.depth != before->size.depth ||
        !same_subresources(&op->to.place, &before->to.place) ||
        wtex_format_is_compressed(op->to.place.image->format_info))
        return false;
    if (op->kind == WTEX_OP_BUFFER_TO_IMAGE
            ? op->from.span.buffer != before->from.span.buffer
            : !same_subresources(&op->from.place, &before->from.place) || wtex_op_is_within(op))
        return false;
    wtex_use *target = &op->to.place.image->resource.use;
    if (claim(plan, target, op) != WTEX_CLAIMED)
        return false;
    add_member(plan, &plan->groups.at[target->group], op);
    return true;
}

wtex_status wtex_schedule(wtex_plan *plan, const wtex_op *op, const wtex_detail *detail,
                          bool lasting) {
    if (op->kind == WTEX_OP_CUT)
        return cut(plan);
    uint32_t level = 0;
    WTEX_TRY(find_level(plan, op, &level));
    const wtex_op_traits *kind = &wtex_op_kinds[op->kind];
    wtex_use *target = &op->to.resource->use;
    if (wtex_is_staged(op)) {
        WTEX_TRY(wtex_plan_meet_buffer(plan, wtex_written_buffer(op)));
        target = &wtex_written_buffer(op)->resource.use;
    }
    if (target->group == WTEX_END || plan->groups.at[target->group].label != plan->label ||
        !may_join(plan, &plan->groups.at[target->group], op, level)) {
        WTEX_TRY(add_group(plan, op, detail, level));
        target->group = (uint32_t)plan->groups.count - 1;
    }
    wtex_group *group = &plan->groups.at[target->group];
    group->alone |= misplaced(op, &op->from, kind->from) || misplaced(op, &op->to, kind->to);
    if (lasting)
        add_member(plan, group, op);
    return WTEX_OK;
}
