// A group of copies into a raw image as one dispatch, for devices whose copy commands are slow.
// The copies are cut into tiles, and each workgroup moves one tile.
#include "vk/plan/tiles.h"

#include "scatter_buffer.spv.h"
#include "scatter_buffer_3d.spv.h"
#include "scatter_image.spv.h"
#include "scatter_image_3d.spv.h"

const wtex_variant wtex_scatter_shaders[4] = {
    WTEX_SHADER(scatter_buffer, true), WTEX_SHADER(scatter_image, true),
    WTEX_SHADER(scatter_buffer_3d, true), WTEX_SHADER(scatter_image_3d, true)};

wtex_variant wtex_raw_copy_variant(const wtex_op *op) {
    return wtex_scatter_shaders[wtex_vk_image_is_3d(op->to.place.image) * 2 +
                                (op->kind == WTEX_OP_IMAGE_TO_IMAGE)];
}

static bool has_raw_images(const wtex_op *op) {
    if (!wtex_op_copies_to_image(op) || !op->to.place.image->raw)
        return false;
    const wtex_vk_image *from = op->from.place.image;
    return op->kind != WTEX_OP_IMAGE_TO_IMAGE ||
           (from->raw && from->desc.dimension == op->to.place.image->desc.dimension);
}

#define LEAST_BUS_BOUND_BYTES (8 * WTEX_MIB)

static bool pays(const wtex_context *context, uint64_t regions, uint64_t bytes) {
    return regions >= context->profile[WTEX_LEAST_COMPUTE_COPY_REGIONS] ||
           bytes >= context->profile[WTEX_LEAST_COMPUTE_COPY_BYTES];
}

// A chain's mips are written once, so a dispatch would need a new view for each, and a change of
// layout between them. Only a mip this many times the size that otherwise pays makes up for that.
#define CHAIN_FACTOR 16U

bool wtex_is_small_link(const wtex_context *context, const wtex_op *op) {
    const wtex_vk_image *image = op->to.place.image;
    return op->kind == WTEX_OP_BUFFER_TO_IMAGE && image->desc.mips > 1 &&
           image->desc.size.depth == 1 && wtex_place_covered(&op->to.place, op->size) &&
           wtex_tiled_bytes(op) / CHAIN_FACTOR < context->profile[WTEX_LEAST_COMPUTE_COPY_BYTES];
}

bool wtex_raw_copy_may_pay(const wtex_context *context, const wtex_op *op, bool among_others) {
    return has_raw_images(op) && !wtex_is_small_link(context, op) &&
           (among_others || pays(context, op->size.depth, wtex_tiled_bytes(op)));
}

static void record(wtex_plan *plan, const wtex_group *group) {
    wtex_record_tiles(plan, group, group->head.to.place.image->format_info->block_bytes);
}

wtex_status wtex_prepare_scatter(wtex_plan *plan, wtex_group *group) {
    const wtex_op *head = &group->head;
    if (!has_raw_images(head) || wtex_is_small_link(plan->context, head))
        return WTEX_OK;
    wtex_tile_sum sum = wtex_tiles_add_up(plan, group);
    if (!wtex_tiles_fit(&sum) || !pays(plan->context, sum.regions, sum.bytes))
        return WTEX_OK;
    // The bus is then the limit, and one copy command reaches it with the least work.
    if (sum.regions == 1 && sum.bytes >= LEAST_BUS_BOUND_BYTES &&
        head->kind == WTEX_OP_BUFFER_TO_IMAGE && head->from.span.buffer->mapped)
        return WTEX_OK;
    wtex_variant variant = wtex_raw_copy_variant(head);
    group->pipeline = wtex_pipelines_find(&plan->resources->pipelines, &variant);
    if (!group->pipeline)
        return WTEX_OK;
    group->record = record;

    wtex_bindings bindings = {0};
    if (head->kind == WTEX_OP_IMAGE_TO_IMAGE)
        WTEX_TRY(wtex_bind_image(plan, &bindings, WTEX_BIND_SOURCE_IMAGE, head));
    WTEX_TRY(wtex_bind_image(plan, &bindings, WTEX_BIND_SINK_IMAGE, head));
    wtex_tile_list list;
    WTEX_TRY(wtex_tiles_begin(plan, group, &sum, &bindings, &list));
    wtex_tile *out = list.at;
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        for (uint32_t z = 0; z < op->size.depth; z++)
            out = wtex_tiles_write(op, z, list.base, 0, out);
    }
    return wtex_tiles_end(plan, group, &bindings, &list);
}
