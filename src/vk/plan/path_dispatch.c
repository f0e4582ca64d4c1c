// Conversion and mip filtering in a shader. It stores straight into a raw image, and into any other
// by way of a buffer, which works for every format and adds no usage to the image.
#include "vk/plan/state.h"

#include "convert_buffer_buffer.spv.h"
#include "convert_buffer_image.spv.h"
#include "convert_texture_buffer.spv.h"
#include "convert_texture_image.spv.h"
#include "mipmap_2d_buffer.spv.h"
#include "mipmap_2d_image.spv.h"
#include "mipmap_3d_buffer.spv.h"

#define DETOUR_BYTES (32 * WTEX_MIB)
// From this many texels, each invocation makes several rows.
#define LARGE_JOB (1U << 20)
#define LARGE_JOB_ROWS 8U

// Mirrors `Job` in sink.glsl.
typedef struct wtex_sink_params {
    uint32_t width, height;
    uint32_t first_row, first_layer;
    uint32_t origin[3];
    uint32_t texel_bytes;
    uint32_t sink_word, row_words;
    uint32_t source_word, rows;
    wtex_shader_params params;
} wtex_sink_params;

// The rows that the shader writes to a buffer, which are whole words.
static wtex_shape sink_shape(const wtex_op *op) {
    wtex_shape shape = wtex_shape_of(&op->to.place, op->size);
    shape.row_bytes = (uint32_t)wtex_align(shape.row_bytes, 4);
    return shape;
}

uint64_t wtex_dispatch_detour_bytes(const wtex_op *op) {
    uint64_t bytes = wtex_dispatch_stores(op) ? 0 : wtex_shape_bytes(sink_shape(op));
    return WTEX_MIN(bytes, DETOUR_BYTES);
}

// A shader is named for its source and then its sink.
const wtex_variant wtex_convert_shaders[4] = {
    WTEX_SHADER(convert_buffer_buffer, false), WTEX_SHADER(convert_buffer_image, true),
    WTEX_SHADER(convert_texture_buffer, false), WTEX_SHADER(convert_texture_image, true)};
const wtex_variant wtex_mipmap_shaders[3] = {WTEX_SHADER(mipmap_2d_buffer, false),
                                             WTEX_SHADER(mipmap_2d_image, true),
                                             WTEX_SHADER(mipmap_3d_buffer, false)};

static wtex_variant specialised(const wtex_context *context, const wtex_variant *general,
                                wtex_size job, const wtex_op *op,
                                const wtex_shader_params *params) {
    if ((uint64_t)job.width * job.height * job.depth <
        context->profile[WTEX_LEAST_SPECIALISED_TEXELS])
        return *general;
    const uint32_t *words = params->words;
    return (wtex_variant){
        general->code,
        general->code_bytes,
        general->stores,
        {op->to.place.image->format_info->block_bytes, words[0], words[1], words[2]}};
}

wtex_variant wtex_convert_variant(const wtex_context *context, const wtex_op *op,
                                  const wtex_shader_params *params) {
    int shader = (op->kind == WTEX_OP_CONVERT_IMAGE) * 2 + wtex_dispatch_stores(op);
    return specialised(context, &wtex_convert_shaders[shader], op->size, op, params);
}

wtex_variant wtex_mipmap_variant(const wtex_context *context, const wtex_op *op,
                                 const wtex_shader_params *params) {
    const wtex_vk_image *image = op->to.place.image;
    int shader = wtex_vk_image_is_3d(image) ? 2 : wtex_dispatch_stores(op);
    // The first mip's size stands for the job, so that a chain needs two pipelines at most.
    return specialised(context, &wtex_mipmap_shaders[shader], image->desc.size, op, params);
}

wtex_status wtex_prepare_dispatch(wtex_plan *plan, wtex_group *group) {
    const wtex_op *op = &group->head;
    wtex_bindings bindings = {0};
    if (op->kind == WTEX_OP_CONVERT_BUFFER) {
        const wtex_span *from = &op->from.span;
        group->source_word = wtex_bind_buffer(&bindings, WTEX_BIND_SOURCE_BUFFER, from->buffer,
                                              from->offset, op->bytes) /
                             4;
    } else {
        WTEX_TRY(wtex_bind_image(plan, &bindings, WTEX_BIND_SOURCE_IMAGE, op, false));
    }
    if (wtex_dispatch_stores(op))
        WTEX_TRY(wtex_bind_image(plan, &bindings, WTEX_BIND_SINK_IMAGE, op, true));
    else
        group->sink_word =
            wtex_bind_buffer(&bindings, WTEX_BIND_SINK_BUFFER, &plan->detour.block->buffer,
                             plan->detour.offset, wtex_dispatch_detour_bytes(op)) /
            4;
    group->pipeline = group->detail->dispatch.pipeline;
    return wtex_prepare_set(plan, group, &bindings);
}

void wtex_record_dispatch(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    const wtex_place *to = &op->to.place;
    bool direct = wtex_dispatch_stores(op);
    wtex_split split = wtex_split_by(sink_shape(op), direct ? UINT64_MAX : DETOUR_BYTES);
    wtex_sink_params job = {
        .width = op->size.width,
        .origin = {to->x, to->y, to->z},
        .texel_bytes = to->image->format_info->block_bytes,
        .sink_word = group->sink_word,
        .row_words = split.shape.row_bytes / 4,
        .source_word = group->source_word,
        .rows = (uint64_t)op->size.width * op->size.height < LARGE_JOB ? 1 : LARGE_JOB_ROWS,
        .params = group->detail->dispatch.params};
    uint32_t invocations = direct ? job.width : WTEX_MIN(job.width, job.row_words);
    for (uint32_t i = 0; i < split.count; i++) {
        wtex_part part = wtex_split_part(&split, i);
        job.height = part.shape.rows;
        job.first_row = part.row;
        job.first_layer = part.layer;
        if (!direct)
            wtex_record_detour_start(plan);
        wtex_record_bind(plan, group, &job, sizeof job);
        plan->context->vk.vkCmdDispatch(
            plan->commands, wtex_blocks(invocations, WTEX_WORKGROUP_WIDTH),
            wtex_blocks(job.height, wtex_workgroup_rows(plan->context) * job.rows),
            part.shape.layers);
        plan->stats.shader_conversions++;
        if (direct)
            continue;
        wtex_span rows = {&plan->detour.block->buffer, plan->detour.offset, part.shape.row_bytes,
                          part.shape.rows};
        wtex_place place = wtex_part_place(&part, *to);
        wtex_record_barrier(plan);
        wtex_record_upload(plan, &rows, &place, wtex_part_size(&part, &place, job.width));
        plan->detour_used = true;
    }
}
