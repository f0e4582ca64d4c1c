// Many small writes to one buffer, or to the buffers of one arena, as one dispatch.
#include "vk/plan/moves.h"

#include "move.spv.h"

// Vulkan's least maxStorageBufferRange, less what aligning a binding may add.
#define LARGEST_BINDING (127 * WTEX_MIB)
// A copy command moves larger writes as fast.
#define LARGEST_MEAN_BYTES (64 * WTEX_KIB)

const wtex_variant wtex_move_shader = WTEX_SHADER(move, false);

static void record(wtex_plan *plan, const wtex_group *group) {
    wtex_record_tiles(plan, group, 0);
}

wtex_status wtex_prepare_moves(wtex_plan *plan, wtex_group *group) {
    const wtex_op *op = &group->head, *before = NULL;
    const wtex_vk_buffer *target = wtex_written_buffer(op);
    const uint64_t least = plan->context->profile[WTEX_LEAST_MOVED_WRITES];
    if (group->count < least || !wtex_is_staged(op) || !target->storable || target->is_block)
        return WTEX_OK;
    wtex_tile_sum sum = {.start = UINT64_MAX};
    uint64_t start = UINT64_MAX, end = 0;
    WTEX_EACH_OP (plan, group, op) {
        sum.tiles += (op->bytes - 1) / 4 / WTEX_MOVE_WORDS + 1;
        sum.bytes += op->bytes;
        sum.regions += !before || !wtex_write_continues(before, op);
        sum.start = WTEX_MIN(sum.start, op->from.span.offset);
        sum.end = WTEX_MAX(sum.end, op->from.span.offset + op->bytes);
        start = WTEX_MIN(start, wtex_written_offset(op));
        end = WTEX_MAX(end, wtex_written_offset(op) + op->bytes);
        before = op;
    }
    if (sum.regions < least || sum.bytes > sum.regions * LARGEST_MEAN_BYTES ||
        WTEX_MAX(end - start, sum.end - sum.start) > LARGEST_BINDING || !wtex_tiles_fit(&sum))
        return WTEX_OK;
    group->pipeline = wtex_pipelines_find(&plan->resources->pipelines, &wtex_move_shader);
    if (!group->pipeline)
        return WTEX_OK;
    group->record = record;
    // The validation layer takes the shader to write all that lies between the writes.
    group->alone = true;

    wtex_bindings bindings = {0};
    start -= wtex_bind_buffer(&bindings, WTEX_BIND_SINK_BUFFER, target, start, end - start);
    wtex_tile_list list;
    WTEX_TRY(wtex_tiles_begin(plan, group, &sum, &bindings, &list));
    wtex_move *out = list.at;
    WTEX_EACH_OP (plan, group, op) {
        uint32_t from = (uint32_t)(op->from.span.offset - list.base) / 4;
        uint32_t to = (uint32_t)(wtex_written_offset(op) - start) / 4;
        uint32_t words = (uint32_t)op->bytes / 4;
        for (uint32_t done = 0; done < words; done += WTEX_MOVE_WORDS)
            *out++ = (wtex_move){from + done, 0, to + done,
                                 WTEX_MIN(words - done, WTEX_MOVE_WORDS) | 1U << 16};
    }
    return wtex_tiles_end(plan, group, &bindings, &list);
}
