// Which path could make a copy in a shader. That depends on its target, whose usage was chosen for
// at most one of them.
#include "vk/plan/moves.h"

bool wtex_scatter_may_pay(const wtex_context *context, const wtex_op *op, bool among_others) {
    const wtex_vk_image *image = op->to.place.image;
    if (image->patched)
        return among_others && wtex_op_copies_to_image(op) &&
               !wtex_place_covered(&op->to.place, op->size);
    return image->drawn ? wtex_drawn_copy_may_pay(context, op, among_others)
                        : wtex_raw_copy_may_pay(context, op, among_others);
}

wtex_variant wtex_scatter_variant(const wtex_op *op) {
    const wtex_vk_image *image = op->to.place.image;
    if (image->patched)
        return wtex_move_shader;
    return image->drawn ? wtex_drawn_copy_variant(op) : wtex_raw_copy_variant(op);
}

// Whether a shader can reach one side of a copy. The application's buffers may lack storage usage.
// A view has all of its image, of which a frame may have a part in another layout.
static bool is_reachable(const wtex_side *side, wtex_operand operand) {
    if (operand == WTEX_OPERAND_BUFFER)
        return side->span.buffer->is_block;
    const wtex_vk_image *image = side->place.image;
    const VkImageSubresourceRange *used = &image->resource.use.range;
    return used->levelCount == image->desc.mips && used->layerCount == image->layers;
}

wtex_status wtex_prepare_shader_copy(wtex_plan *plan, wtex_group *group) {
    const wtex_op *head = &group->head;
    if (!(plan->pool || plan->may_bind) ||
        !is_reachable(&head->from, wtex_op_kinds[head->kind].from))
        return WTEX_OK;
    if (head->kind == WTEX_OP_BUFFER_TO_BUFFER)
        return wtex_prepare_moves(plan, group);
    if (head->kind == WTEX_OP_IMAGE_TO_BUFFER)
        return WTEX_OK;
    const wtex_vk_image *image = head->to.place.image;
    if (image->patched)
        return wtex_prepare_patch(plan, group);
    if (image->drawn)
        return wtex_prepare_drawn_copies(plan, group);
    return is_reachable(&head->to, WTEX_OPERAND_IMAGE) ? wtex_prepare_scatter(plan, group)
                                                       : WTEX_OK;
}
