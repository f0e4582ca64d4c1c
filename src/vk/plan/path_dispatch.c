// Turns the rounds of conversions, mipmaps and blits into commands. Each command of an operation
// needs a barrier after the one before. So a level's first commands make one phase, its second ones
// the next, and any number of operations share those barriers.
//
// A round that can neither store nor draw goes by way of the detour, which works for every format
// and adds no usage to the image. The operations of a level lie side by side there. When it is
// full, the rest wait for phases of their own.
#include "vk/plan/state.h"

// From this many texels, each invocation makes several rows.
#define LARGE_JOB (1U << 20)
#define LARGE_JOB_ROWS 8U

// Mirrors `Job` in job.glsl.
typedef struct wtex_sink_params {
    uint32_t width, height;
    uint32_t first_row, first_layer;
    uint32_t origin[3];
    uint32_t texel_bytes;
    uint32_t sink_word, row_words;
    uint32_t source_word, rows;
    wtex_shader_params params;
} wtex_sink_params;

static bool makes_several_mips(const wtex_command *command) {
    return command->op->kind == WTEX_OP_MIPMAP && command->round->filter.mips;
}

wtex_place wtex_command_target(const wtex_command *command) {
    wtex_place to = command->op->to.place;
    if (command->op->kind == WTEX_OP_MIPMAP)
        to.mip = (uint16_t)(command->round->mip + 1);
    return to;
}

static wtex_place source_of(const wtex_command *command) {
    wtex_place from = command->op->from.place;
    from.mip = command->round->mip;
    return from;
}

// A round's rows in a buffer, which are whole words, in parts that fit the detour.
static wtex_split split_of(const wtex_op *op, const wtex_round *round) {
    wtex_size size = round->size;
    uint64_t row_bytes = wtex_align((uint64_t)size.width * wtex_round_texel_bytes(op, round), 4);
    return wtex_split_by((wtex_shape){(uint32_t)row_bytes, size.height, size.depth},
                         round->way == WTEX_BY_BUFFER ? WTEX_DISPATCH_DETOUR_BYTES : UINT64_MAX);
}

static uint64_t sink_bytes(const wtex_op *op, const wtex_round *round) {
    if (round->way != WTEX_BY_BUFFER)
        return 0;
    wtex_split split = split_of(op, round);
    uint64_t bytes = (uint64_t)split.shape.row_bytes * split.rows * split.layers;
    for (uint32_t i = 1; i < round->mips; i++)
        bytes += (uint64_t)wtex_mip_side(round->size.width, i) *
                 wtex_mip_side(round->size.height, i) * round->size.depth *
                 wtex_round_texel_bytes(op, round);
    return bytes;
}

// The tallies, sums or mips that an operation keeps at the start of its part of the detour.
static uint64_t side_bytes(const wtex_op *op) {
    return op->kind == WTEX_OP_CONVERT_BUFFER ? 0 : wtex_align(op->bytes, WTEX_BINDING_ALIGNMENT);
}

// Stores want GENERAL, and a chain of them reads in it too, so that it needs no transitions. Two
// layers of one mip share a layout, which only a buffer in between can change.
static bool is_general(const wtex_command *command) {
    wtex_way way = command->round->way;
    return (way == WTEX_BY_STORE && wtex_op_is_within(command->op)) ||
           (way == WTEX_BY_DRAW && wtex_op_is_within_mip(command->op));
}

static VkImageLayout source_layout(const wtex_command *command) {
    if (is_general(command))
        return VK_IMAGE_LAYOUT_GENERAL;
    return command->round->way == WTEX_BY_BLIT ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
                                               : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

static VkImageLayout target_layout(const wtex_command *command) {
    if (is_general(command) || command->round->way == WTEX_BY_STORE)
        return VK_IMAGE_LAYOUT_GENERAL;
    return command->round->way == WTEX_BY_DRAW ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                               : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
}

// All the mips that are yet to be written change at once, and before the dispatch whose results
// will be copied there, so that later barriers have less to do.
void wtex_choose_command_layouts(wtex_plan *plan, const wtex_command *command) {
    const wtex_op *op = command->op;
    if (!command->uploads && op->kind != WTEX_OP_CONVERT_BUFFER)
        wtex_choose_layout(plan, op->from.place.image, 1U << command->round->mip,
                           source_layout(command));
    uint32_t written =
        (2U << (op->to.place.mip + op->more_mips)) - (1U << wtex_command_target(command).mip);
    if (command->round->way != WTEX_TO_SIDE)
        wtex_choose_layout(plan, op->to.place.image, written, target_layout(command));
}

// ---- Laying the commands out

static wtex_status add_command(wtex_plan *plan, uint32_t phase, wtex_command command) {
    if (!WTEX_RESERVE(plan->allocator, plan->phases, 1) ||
        !WTEX_RESERVE(plan->allocator, plan->steps, 1))
        return wtex_no_memory();
    if (phase == plan->phases.count)
        plan->phases.at[plan->phases.count++] = (wtex_phase){WTEX_END, WTEX_END};
    wtex_phase *list = &plan->phases.at[phase];
    uint32_t index = (uint32_t)plan->steps.count++;
    command.next = WTEX_END;
    plan->steps.at[index] = command;
    *(list->first == WTEX_END ? &list->first : &plan->steps.at[list->last].next) = index;
    list->last = index;
    return WTEX_OK;
}

static const wtex_detail *next_round(const wtex_detail *detail) {
    return detail->round.last ? NULL : detail + 1;
}

static wtex_status add_commands(wtex_plan *plan, const wtex_group *group, uint32_t phase,
                                uint64_t offset) {
    for (const wtex_detail *detail = group->detail; detail; detail = next_round(detail)) {
        wtex_command command = {&group->head, &detail->round, group->label, offset};
        for (; command.part < split_of(command.op, command.round).count; command.part++) {
            command.uploads = command.round->way == WTEX_FROM_SIDE;
            WTEX_TRY(add_command(plan, phase++, command));
            command.uploads = true;
            if (command.round->way == WTEX_BY_BUFFER)
                WTEX_TRY(add_command(plan, phase++, command));
        }
    }
    return WTEX_OK;
}

static uint64_t detour_bytes(const wtex_group *group) {
    uint64_t most = 0;
    for (const wtex_detail *detail = group->detail; detail; detail = next_round(detail)) {
        uint64_t bytes = sink_bytes(&group->head, &detail->round);
        most = WTEX_MAX(most, bytes);
    }
    return side_bytes(&group->head) + wtex_align(most, WTEX_BINDING_ALIGNMENT);
}

static wtex_status lay_out_level(wtex_plan *plan, wtex_level *level) {
    uint32_t phase = level->first_phase = (uint32_t)plan->phases.count;
    uint64_t used = 0;
    for (uint32_t k = level->first; k != WTEX_END; k = plan->groups.at[k].next) {
        const wtex_group *group = &plan->groups.at[k];
        if (!wtex_op_is(&group->head, WTEX_IS_DISPATCH))
            continue;
        uint64_t bytes = detour_bytes(group);
        if (bytes && used && used + bytes > WTEX_DISPATCH_DETOUR_BYTES) {
            phase = (uint32_t)plan->phases.count;
            used = 0;
        }
        WTEX_TRY(add_commands(plan, group, phase, used));
        used += bytes;
        plan->detour_bytes = WTEX_MAX(plan->detour_bytes, used);
    }
    level->end_phase = (uint32_t)plan->phases.count;
    return WTEX_OK;
}

wtex_status wtex_lay_out_commands(wtex_plan *plan) {
    plan->steps.count = plan->phases.count = 0;
    for (size_t i = 0; i < plan->levels.count; i++)
        WTEX_TRY(lay_out_level(plan, &plan->levels.at[i]));
    // A smaller slice may start off the bindings' alignment. They would then overlap their
    // neighbours, which the validation layer takes for a hazard.
    if (plan->detour_bytes)
        plan->detour_bytes = WTEX_MAX(plan->detour_bytes, 4 * WTEX_KIB);
    return WTEX_OK;
}

// ---- Preparing

static wtex_draw draw_of(const wtex_command *command) {
    return (wtex_draw){.to = wtex_command_target(command),
                       .size = {command->round->size.width, command->round->size.height},
                       .format = command->op->to.place.image->vk_format,
                       .layout = target_layout(command),
                       .fills = true,
                       .instances = 1};
}

// Binds a part of the operation's share of the detour, and returns the word at which it starts.
static uint32_t bind_detour(const wtex_plan *plan, wtex_bindings *bindings, wtex_binding binding,
                            const wtex_command *command, uint64_t skipped, uint64_t bytes) {
    return wtex_bind_buffer(bindings, binding, &plan->detour.block->buffer,
                            plan->detour.offset + command->offset + skipped, bytes) /
           4;
}

static wtex_status bind_source(wtex_plan *plan, wtex_bindings *bindings, wtex_command *command) {
    const wtex_op *op = command->op;
    if (op->kind == WTEX_OP_CONVERT_BUFFER) {
        const wtex_span *from = &op->from.span;
        command->source_word = wtex_bind_buffer(bindings, WTEX_BIND_SOURCE_BUFFER, from->buffer,
                                                from->offset, op->bytes) /
                               4;
        return WTEX_OK;
    }
    wtex_place from = source_of(command);
    wtex_view_key key = wtex_sampled_view_key(&from, op->size.depth);
    return wtex_bind_view(plan, bindings, WTEX_BIND_SOURCE_IMAGE, from.image, &key,
                          source_layout(command));
}

// A shader needs each binding that it names, so the last mip stands in for those that it skips.
static wtex_status bind_mips(wtex_plan *plan, wtex_bindings *bindings,
                             const wtex_command *command) {
    wtex_place to = wtex_command_target(command);
    for (uint32_t i = 0; i < (makes_several_mips(command) ? MIPS_AT_ONCE : 1); i++) {
        wtex_view_key key = {.type = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                             .format = wtex_raw_format(to.image->format_info->block_bytes),
                             .usage = VK_IMAGE_USAGE_STORAGE_BIT,
                             .range = wtex_place_range(&to, command->op->size.depth)};
        key.range.baseMipLevel += WTEX_MIN(i, command->round->mips - 1U);
        WTEX_TRY(wtex_bind_view(plan, bindings,
                                i ? WTEX_BIND_MORE_SINK_IMAGES + i - 1 : WTEX_BIND_SINK_IMAGE,
                                to.image, &key, VK_IMAGE_LAYOUT_GENERAL));
    }
    return WTEX_OK;
}

static wtex_status prepare_command(wtex_plan *plan, wtex_command *command) {
    const wtex_op *op = command->op;
    const wtex_round *round = command->round;
    const uint64_t side = side_bytes(op), sink = sink_bytes(op, round);
    wtex_bindings bindings = {0};
    WTEX_TRY(bind_source(plan, &bindings, command));
    if (round->way == WTEX_BY_STORE) {
        WTEX_TRY(bind_mips(plan, &bindings, command));
    } else if (round->way == WTEX_BY_DRAW) {
        wtex_draw draw = draw_of(command);
        WTEX_TRY(wtex_prepare_draw(plan, &draw));
    } else {
        command->sink_word = bind_detour(plan, &bindings, WTEX_BIND_SINK_BUFFER, command,
                                         sink ? side : 0, sink ? sink : side);
    }
    // Where there is nothing on the side, a buffer that is the sink stands in for it.
    if (op->kind != WTEX_OP_CONVERT_BUFFER && (side || sink))
        command->source_word =
            bind_detour(plan, &bindings, WTEX_BIND_SOURCE_BUFFER, command, 0, side ? side : sink);
    return wtex_prepare_set(plan, &bindings, &command->set);
}

wtex_status wtex_prepare_commands(wtex_plan *plan) {
    for (size_t i = 0; i < plan->steps.count; i++)
        if (wtex_command_binds(&plan->steps.at[i]))
            WTEX_TRY(prepare_command(plan, &plan->steps.at[i]));
    return WTEX_OK;
}

// ---- Recording

static void record_blit(wtex_plan *plan, const wtex_command *command) {
    const wtex_op *op = command->op;
    const Filter *filter = &command->round->filter;
    const wtex_place from = source_of(command), to = wtex_command_target(command);
    VkImageBlit region = {wtex_place_layers(&from, op->size.depth),
                          {wtex_place_offset(&from),
                           {(int32_t)(from.x + filter->from_width),
                            (int32_t)(from.y + filter->from_height), (int32_t)filter->from_depth}},
                          wtex_place_layers(&to, op->size.depth),
                          {wtex_place_offset(&to),
                           {(int32_t)(to.x + filter->to_width), (int32_t)(to.y + filter->to_height),
                            (int32_t)filter->to_depth}}};
    if (filter->steps & FILTER_FLIPS) {
        region.srcOffsets[0].y = region.srcOffsets[1].y;
        region.srcOffsets[1].y = (int32_t)from.y;
    }
    bool scales = filter->from_width != filter->to_width ||
                  filter->from_height != filter->to_height ||
                  filter->from_depth != filter->to_depth;
    plan->context->vk.vkCmdBlitImage(plan->commands, from.image->handle, source_layout(command),
                                     to.image->handle, target_layout(command), 1, &region,
                                     scales ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    plan->stats.blits++;
}

static void record_upload(wtex_plan *plan, const wtex_command *command, const wtex_part *part) {
    uint64_t skipped = command->round->way == WTEX_FROM_SIDE ? 0 : side_bytes(command->op);
    wtex_span rows = {&plan->detour.block->buffer, plan->detour.offset + command->offset + skipped,
                      part->shape.row_bytes, part->shape.rows};
    wtex_place place = wtex_part_place(part, wtex_command_target(command));
    wtex_record_upload(plan, &rows, &place,
                       wtex_part_size(part, &place, command->round->size.width),
                       command->round->mips);
}

static void record_shader(wtex_plan *plan, const wtex_command *command, const wtex_part *part) {
    const wtex_round *round = command->round;
    const wtex_place *to = &command->op->to.place;
    wtex_sink_params job = {
        .width = round->size.width,
        .height = part->shape.rows,
        .first_row = part->row,
        .first_layer = part->layer,
        .origin = {to->x, to->y, 0},
        .texel_bytes = wtex_round_texel_bytes(command->op, round),
        .sink_word = command->sink_word + round->to_word,
        .row_words = part->shape.row_bytes / 4,
        .source_word = command->source_word + round->from_word,
        .rows = (uint64_t)round->size.width * round->size.height < LARGE_JOB ? 1 : LARGE_JOB_ROWS,
        .params = round->params};
    const wtex_group group = {
        .pipeline = round->pipeline, .draws = round->way == WTEX_BY_DRAW, .set = command->set};
    plan->stats.shader_conversions++;
    if (group.draws) {
        wtex_draw draw = draw_of(command);
        wtex_record_draw(plan, &group, &draw, &job, sizeof job);
        return;
    }
    uint32_t columns =
        round->way == WTEX_BY_BUFFER ? WTEX_MIN(job.width, job.row_words) : job.width;
    if (makes_several_mips(command)) { // an invocation makes two by two
        columns = wtex_blocks(columns, 2);
        job.rows = 2;
    }
    wtex_record_bind(plan, &group, &job, sizeof job);
    plan->context->vk.vkCmdDispatch(
        plan->commands, wtex_blocks(columns, WTEX_WORKGROUP_WIDTH),
        wtex_blocks(job.height, wtex_workgroup_rows(plan->context) * job.rows), part->shape.layers);
}

void wtex_record_command(wtex_plan *plan, const wtex_command *command) {
    wtex_split split = split_of(command->op, command->round);
    wtex_part part = wtex_split_part(&split, command->part);
    if (command->uploads)
        record_upload(plan, command, &part);
    else if (command->round->way == WTEX_BY_BLIT)
        record_blit(plan, command);
    else
        record_shader(plan, command, &part);
}
