// A small read as a dispatch. An image that is sampled anyway then keeps its layout, and the GPU
// does not have to start its copy engine and wait for that.
#include "vk/plan/tiles.h"

#include "gather.spv.h"

#define WORKGROUP_WORDS 64U

// Mirrors `Job` in gather.comp.
typedef struct job {
    wtex_origin origin;
    uint32_t mip, width, height;
    uint32_t first_word, word_count;
    uint32_t texel_bytes, byte_channels, blue_first;
} job;

const wtex_variant wtex_gather_shader = WTEX_SHADER(gather, false);

bool wtex_gather_pays(const wtex_context *context, const wtex_place *from, wtex_size size) {
    const wtex_vk_image *image = from->image;
    if (!(image->raw || image->drawn) || wtex_vk_image_is_3d(image))
        return false;
    uint64_t bytes = wtex_shape_bytes(wtex_shape_of(from, size));
    return bytes <= context->profile[WTEX_LARGEST_GATHERED_READ] && bytes % 4 == 0;
}

static uint32_t bytes_of(const wtex_op *op) {
    return (uint32_t)wtex_shape_bytes(wtex_shape_of(&op->from.place, op->size));
}

static void record(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *op = &group->head;
    const wtex_place *from = &op->from.place;
    job constants = {{from->x, from->y, from->z},
                     from->mip,
                     op->size.width,
                     op->size.height,
                     group->sink_word,
                     bytes_of(op) / 4,
                     from->image->format_info->block_bytes,
                     from->image->drawn != VK_FORMAT_UNDEFINED,
                     from->image->drawn == VK_FORMAT_B8G8R8A8_UINT};
    wtex_record_bind(plan, group, &constants, sizeof constants);
    plan->context->vk.vkCmdDispatch(plan->commands,
                                    wtex_blocks(constants.word_count, WORKGROUP_WORDS), 1, 1);
    plan->stats.compute_copies++;
}

wtex_status wtex_prepare_gather(wtex_plan *plan, wtex_group *group) {
    const wtex_op *op = &group->head;
    const wtex_span *to = &op->to.span;
    // Only in staging are the rows tight.
    if (group->count != 1 || !to->buffer->is_block || to->offset % 4 ||
        !wtex_gather_pays(plan->context, &op->from.place, op->size))
        return WTEX_OK;
    group->pipeline = wtex_pipelines_find(&plan->resources->pipelines, &wtex_gather_shader);
    if (!group->pipeline)
        return WTEX_OK;
    group->record = record;
    wtex_bindings bindings = {0};
    WTEX_TRY(wtex_bind_bits(plan, &bindings, op->from.place.image));
    group->sink_word =
        wtex_bind_buffer(&bindings, WTEX_BIND_SINK_BUFFER, to->buffer, to->offset, bytes_of(op)) /
        4;
    return wtex_prepare_set(plan, group, &bindings);
}
