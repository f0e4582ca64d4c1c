// Conversion and mip filtering in a shader. It stores straight into a raw image, and into any other
// by way of a buffer, which works for every format and adds no usage to the image.
#include "vk/plan.h"
#include "vk/split.h"

#define DETOUR_BYTES (32 * WTEX_MIB)
// In texels. From the first, a job gets a pipeline of its own; from the second, an invocation makes
// several rows.
#define LEAST_SPECIALISED (1U << 16)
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

uint64_t wtex_kernel_detour_bytes(const wtex_op *op) {
    uint64_t bytes = wtex_kernel_stores(op) ? 0 : wtex_shape_bytes(sink_shape(op));
    return WTEX_MIN(bytes, DETOUR_BYTES);
}

static wtex_shader shader_for(const wtex_op *op) {
    const wtex_surface *target = op->to.place.surface;
    if (op->kind == WTEX_OP_CONVERT_BUFFER)
        return wtex_kernel_stores(op) ? WTEX_SHADER_convert_buffer_image
                                      : WTEX_SHADER_convert_buffer_buffer;
    if (op->kind == WTEX_OP_CONVERT_IMAGE)
        return wtex_kernel_stores(op) ? WTEX_SHADER_convert_texture_image
                                      : WTEX_SHADER_convert_texture_buffer;
    if (wtex_surface_is_3d(target))
        return WTEX_SHADER_mipmap_3d_buffer;
    return wtex_kernel_stores(op) ? WTEX_SHADER_mipmap_2d_image : WTEX_SHADER_mipmap_2d_buffer;
}

// A specialised pipeline runs faster and builds five times sooner, but each pairing of formats
// needs its own.
static wtex_variant variant_for(const wtex_group *group) {
    const wtex_op *op = &group->head;
    const wtex_surface *target = op->to.place.surface;
    const uint32_t *words = group->detail->kernel.words;
    // All mips of a chain share one pipeline.
    wtex_size size = op->kind == WTEX_OP_MIPMAP ? target->desc.size : op->size;
    if ((uint64_t)size.width * size.height * size.depth < LEAST_SPECIALISED)
        return (wtex_variant){.shader = shader_for(op)};
    return (wtex_variant){shader_for(op), {target->row->block_bytes, words[0], words[1], words[2]}};
}

wtex_status wtex_prepare_kernel(wtex_plan *plan, wtex_group *group) {
    wtex_gpu *gpu = plan->gpu;
    const wtex_op *op = &group->head;
    wtex_bindings bindings = {0};
    if (op->kind == WTEX_OP_CONVERT_BUFFER) {
        wtex_slice source = {op->from.span.store, op->from.span.offset};
        group->source_word =
            wtex_bind_buffer(&bindings, WTEX_BIND_SOURCE_BUFFER, source, op->bytes) / 4;
    } else {
        WTEX_TRY(wtex_bind_image(gpu, &bindings, WTEX_BIND_SOURCE_IMAGE, op, false));
    }
    if (wtex_kernel_stores(op))
        WTEX_TRY(wtex_bind_image(gpu, &bindings, WTEX_BIND_SINK_IMAGE, op, true));
    else
        group->sink_word = wtex_bind_buffer(&bindings, WTEX_BIND_SINK_BUFFER, plan->detour,
                                            wtex_kernel_detour_bytes(op)) /
                           4;
    wtex_variant variant = variant_for(group);
    return wtex_compute_prepare(gpu, plan->batch, &variant, &bindings, &group->pipeline,
                                &group->set);
}

void wtex_record_kernel(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    const wtex_place *to = &op->to.place;
    bool direct = wtex_kernel_stores(op);
    wtex_split split = wtex_split_by(sink_shape(op), direct ? UINT64_MAX : DETOUR_BYTES);
    wtex_sink_params job = {
        .width = op->size.width,
        .origin = {to->x, to->y, to->z},
        .texel_bytes = to->surface->row->block_bytes,
        .sink_word = group->sink_word,
        .row_words = split.shape.row_bytes / 4,
        .source_word = group->source_word,
        .rows = (uint64_t)op->size.width * op->size.height < LARGE_JOB ? 1 : LARGE_JOB_ROWS,
        .params = group->detail->kernel};
    uint32_t invocations = direct ? job.width : WTEX_MIN(job.width, job.row_words);
    for (uint32_t i = 0; i < split.count; i++) {
        wtex_part part = wtex_split_part(&split, i);
        job.height = part.shape.rows;
        job.first_row = part.row;
        job.first_layer = part.layer;
        if (!direct)
            wtex_record_detour_start(plan);
        wtex_record_bind(plan, group, &job, sizeof job);
        plan->gpu->vk.vkCmdDispatch(plan->commands, wtex_blocks(invocations, 32),
                                    wtex_blocks(job.height, 8 * job.rows), part.shape.layers);
        plan->stats.shader_conversions++;
        if (direct)
            continue;
        wtex_span rows = {plan->detour.store, plan->detour.offset, part.shape.row_bytes,
                          part.shape.rows};
        wtex_place place = wtex_part_place(&part, *to);
        wtex_record_barrier(plan);
        wtex_record_upload(plan, &rows, &place, wtex_part_size(&part, &place, job.width));
        plan->detour_used = true;
    }
}
