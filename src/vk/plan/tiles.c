#include "vk/plan/tiles.h"

// Vulkan's least maxComputeWorkGroupCount is one less than twice this.
#define GRID_WIDTH 32768U

wtex_tile_sum wtex_tiles_add_up(const wtex_plan *plan, const wtex_group *group) {
    wtex_tile_sum sum = {.start = UINT64_MAX};
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        uint64_t bytes = wtex_tiled_bytes(op);
        sum.tiles += (uint64_t)wtex_tiles_in_layer(op->size) * op->size.depth;
        sum.bytes += bytes;
        sum.regions += op->size.depth;
        if (op->kind == WTEX_OP_BUFFER_TO_IMAGE) { // rows in a block are tight
            sum.start = WTEX_MIN(sum.start, op->from.span.offset);
            sum.end = WTEX_MAX(sum.end, op->from.span.offset + bytes);
        }
    }
    return sum;
}

wtex_status wtex_tiles_begin(wtex_plan *plan, wtex_group *group, const wtex_tile_sum *sum,
                             wtex_bindings *bindings, wtex_tile_list *list) {
    const wtex_op *head = &group->head;
    uint64_t bytes = sum->tiles * sizeof(wtex_tile);
    WTEX_TRY(wtex_plan_slice(plan, WTEX_ROLE_SMALL_WRITE, bytes, &list->slice));
    list->at = wtex_slice_bytes(list->slice);
    list->base = 0;
    if (head->kind != WTEX_OP_IMAGE_TO_IMAGE)
        list->base =
            sum->start - wtex_bind_buffer(bindings, WTEX_BIND_SOURCE_BUFFER, head->from.span.buffer,
                                          sum->start, sum->end - sum->start);
    group->tiles = (uint32_t)sum->tiles;
    uint32_t start = wtex_bind_buffer(bindings, WTEX_BIND_TILES, &list->slice.block->buffer,
                                      list->slice.offset, bytes);
    group->first_tile = start / (uint32_t)sizeof(wtex_tile);
    return WTEX_OK;
}

wtex_status wtex_tiles_end(wtex_plan *plan, wtex_group *group, const wtex_bindings *bindings,
                           const wtex_tile_list *list) {
    WTEX_TRY(wtex_slice_flush(plan->context, list->slice, group->tiles * sizeof(wtex_tile)));
    return wtex_prepare_set(plan, bindings, &group->set);
}

void wtex_record_tiles(wtex_plan *plan, const wtex_group *group, uint32_t constant) {
    const uint32_t job[] = {group->tiles, group->first_tile, constant};
    wtex_record_bind(plan, group, job, sizeof job);
    uint32_t rows = wtex_blocks(group->tiles, GRID_WIDTH);
    plan->context->vk.vkCmdDispatch(plan->commands, wtex_blocks(group->tiles, rows), rows, 1);
    plan->stats.compute_copies++;
}
