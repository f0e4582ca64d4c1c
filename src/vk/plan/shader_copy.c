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

wtex_status wtex_prepare_shader_copy(wtex_plan *plan, wtex_group *group) {
    const wtex_op *head = &group->head;
    // In a frame, a shader would replace the application's pipeline. And the application's buffers
    // may lack storage usage.
    if (!plan->pool || (wtex_op_kinds[head->kind].from == WTEX_OPERAND_BUFFER &&
                        !head->from.span.buffer->is_block))
        return WTEX_OK;
    if (head->kind == WTEX_OP_BUFFER_TO_BUFFER)
        return wtex_prepare_moves(plan, group);
    if (head->kind == WTEX_OP_IMAGE_TO_BUFFER)
        return wtex_prepare_gather(plan, group);
    const wtex_vk_image *image = head->to.place.image;
    if (image->patched)
        return wtex_prepare_patch(plan, group);
    return image->drawn ? wtex_prepare_drawn_copies(plan, group)
                        : wtex_prepare_scatter(plan, group);
}
