// Many small copies into a compressed image, where each region of a copy command is slow. No shader
// can write to such an image without usage that would break the application's views. So one command
// copies the box around them all to a buffer, a dispatch patches that, and another copies it back.
#include "vk/plan/moves.h"

// What the device copies in the time that it takes to start one region, and the most for one box.
#define BYTES_PER_REGION (64 * WTEX_KIB)
#define LARGEST_BOX (32 * WTEX_MIB)

// The box around one side of a group's copies, and its rows in scratch memory.
typedef struct box {
    wtex_place place;
    wtex_size size;
    wtex_span rows;
} box;

// False if they lie in more than one subresource.
static bool find_box(const wtex_plan *plan, const wtex_group *group, bool source, box *out) {
    const wtex_op *op = &group->head;
    wtex_place corner = source ? op->from.place : op->to.place;
    uint32_t right = 0, bottom = 0;
    WTEX_EACH_OP (plan, group, op) {
        const wtex_place *at = source ? &op->from.place : &op->to.place;
        if (at->mip != corner.mip || at->z != corner.z || op->size.depth != 1)
            return false;
        corner.x = WTEX_MIN(corner.x, at->x);
        corner.y = WTEX_MIN(corner.y, at->y);
        right = WTEX_MAX(right, at->x + op->size.width);
        bottom = WTEX_MAX(bottom, at->y + op->size.height);
    }
    wtex_size size = {right - corner.x, bottom - corner.y, 1};
    wtex_shape shape = wtex_shape_of(&corner, size);
    *out = (box){corner, size, {.row_bytes = shape.row_bytes, .rows = shape.rows}};
    return true;
}

static uint64_t bytes_of(const box *around) {
    return (uint64_t)around->rows.row_bytes * around->rows.rows;
}

// The byte of a box's rows at which a place within it lies.
static uint64_t offset_in(const box *around, const wtex_place *at) {
    wtex_size skipped = {at->x - around->place.x, at->y - around->place.y, 1};
    wtex_shape shape = wtex_shape_of(at, skipped);
    return around->rows.offset + (uint64_t)shape.rows * around->rows.row_bytes + shape.row_bytes;
}

// The target's box and then the source's, which is empty for a buffer, share the group's scratch.
static void place_boxes(const wtex_group *group, box *to, box *from) {
    to->rows.buffer = from->rows.buffer = group->scratch.buffer;
    to->rows.offset = group->scratch.offset;
    from->rows.offset = to->rows.offset + wtex_align(bytes_of(to), 256);
}

static bool find_boxes(const wtex_plan *plan, const wtex_group *group, box *to, box *from) {
    *from = (box){0};
    if (!find_box(plan, group, false, to) ||
        (group->head.kind == WTEX_OP_IMAGE_TO_IMAGE && !find_box(plan, group, true, from)))
        return false;
    place_boxes(group, to, from);
    return true;
}

static void record(wtex_plan *plan, const wtex_group *group) {
    box to, from;
    if (!find_boxes(plan, group, &to, &from))
        return;
    VkImageSubresourceRange range = wtex_place_range(&to.place, 1);
    const VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    wtex_add_transition(plan, to.place.image, range, written, read);
    wtex_record_barrier(plan);
    wtex_record_download(plan, &to.place, &to.rows, to.size);
    if (from.place.image) {
        wtex_record_barrier(plan); // for the validation layer, which misplaces compressed blocks
        wtex_record_download(plan, &from.place, &from.rows, from.size);
    }
    wtex_record_barrier(plan);
    wtex_record_tiles(plan, group, to.rows.row_bytes / 4);
    wtex_add_transition(plan, to.place.image, range, read, written);
    wtex_record_barrier(plan);
    wtex_record_upload(plan, &to.rows, &to.place, to.size, 1);
}

static uint32_t rows_in_move(wtex_shape shape) {
    return WTEX_MAX(WTEX_MOVE_WORDS * 4 / shape.row_bytes, 1U);
}

// `from` and `to` count from the start of their bindings.
static wtex_move *write_moves(wtex_shape shape, uint64_t from, uint32_t from_step, uint64_t to,
                              uint32_t to_step, wtex_move *out) {
    const uint32_t most = rows_in_move(shape);
    for (uint32_t row = 0; row < shape.rows; row += most)
        *out++ = (wtex_move){((uint32_t)from + row * from_step) / 4, from_step / 4,
                             ((uint32_t)to + row * to_step) / 4,
                             shape.row_bytes / 4 | WTEX_MIN(shape.rows - row, most) << 16};
    return out;
}

static wtex_tile_sum add_up(const wtex_plan *plan, const wtex_group *group) {
    wtex_tile_sum sum = {.start = UINT64_MAX};
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        wtex_shape shape = wtex_shape_of(&op->to.place, op->size);
        sum.tiles += wtex_blocks(shape.rows, rows_in_move(shape));
        if (op->kind == WTEX_OP_BUFFER_TO_IMAGE) {
            const wtex_span *from = &op->from.span;
            sum.start = WTEX_MIN(sum.start, from->offset);
            sum.end = WTEX_MAX(sum.end, from->offset + (uint64_t)from->row_bytes * shape.rows);
        }
    }
    return sum;
}

static wtex_status prepare_moves(wtex_plan *plan, wtex_group *group, const wtex_tile_sum *sum,
                                 const box *to, const box *from) {
    wtex_bindings bindings = {0};
    wtex_tile_list list;
    WTEX_TRY(wtex_tiles_begin(plan, group, sum, &bindings, &list));
    const wtex_vk_buffer *scratch = group->scratch.buffer;
    uint64_t base = to->rows.offset - wtex_bind_buffer(&bindings, WTEX_BIND_SINK_BUFFER, scratch,
                                                       to->rows.offset, bytes_of(to));
    if (from->place.image)
        list.base =
            from->rows.offset - wtex_bind_buffer(&bindings, WTEX_BIND_SOURCE_BUFFER, scratch,
                                                 from->rows.offset, bytes_of(from));
    wtex_move *out = list.at;
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        wtex_span source = from->place.image ? from->rows : op->from.span;
        if (from->place.image)
            source.offset = offset_in(from, &op->from.place);
        out = write_moves(wtex_shape_of(&op->to.place, op->size), source.offset - list.base,
                          source.row_bytes, offset_in(to, &op->to.place) - base, to->rows.row_bytes,
                          out);
    }
    return wtex_tiles_end(plan, group, &bindings, &list);
}

wtex_status wtex_prepare_patch(wtex_plan *plan, wtex_group *group) {
    box to, from;
    if (group->count < plan->context->profile[WTEX_LEAST_PATCHED_REGIONS] ||
        wtex_op_is_within(&group->head) || !find_boxes(plan, group, &to, &from))
        return WTEX_OK;
    const uint64_t bytes = from.rows.offset + bytes_of(&from);
    const wtex_tile_sum sum = add_up(plan, group);
    if (bytes > WTEX_MIN(group->count * BYTES_PER_REGION, LARGEST_BOX) ||
        (sum.end && sum.end - sum.start > LARGEST_BOX))
        return WTEX_OK;
    group->pipeline = wtex_pipelines_find(&plan->resources->pipelines, &wtex_move_shader);
    if (!group->pipeline)
        return WTEX_OK;
    group->record = record;
    group->alone = true; // it writes back texels that another group of its level may change
    // Patches take turns with one slice, since each has a barrier before and after it.
    if (bytes > plan->patch_bytes) {
        uint64_t size = WTEX_MAX(bytes, WTEX_MIN(2 * plan->patch_bytes, LARGEST_BOX));
        WTEX_TRY(
            wtex_plan_slice(plan, WTEX_ROLE_DETOUR, WTEX_MAX(size, 4 * WTEX_KIB), &plan->patch));
        plan->patch_bytes = size;
    }
    group->scratch = (wtex_span){&plan->patch.block->buffer, plan->patch.offset};
    place_boxes(group, &to, &from);
    return prepare_moves(plan, group, &sum, &to, &from);
}
