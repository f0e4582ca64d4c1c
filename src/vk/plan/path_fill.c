// Zeroing, by a clear or a fill where one works, and otherwise by copies from a block of zeros.
#include "vk/plan/state.h"

#include <string.h>

// The source of zeros for images that cannot be cleared. It holds the longest row.
#define ZEROS_BYTES (512 * WTEX_KIB)

// Vulkan cannot clear compressed images.
static bool is_zeroed_by_copy(const wtex_plan *plan, const wtex_op *op) {
    const wtex_vk_image *image = op->to.place.image;
    return wtex_format_is_compressed(image->format_info) ||
           (wtex_vk_image_is_3d(image) &&
            op->size.depth > plan->context->profile[WTEX_DEEPEST_CLEAR]);
}

wtex_status wtex_prepare_fill(wtex_plan *plan, const wtex_group *group) {
    if (!is_zeroed_by_copy(plan, &group->head) || plan->zeros.block)
        return WTEX_OK;
    WTEX_TRY(wtex_plan_slice(plan, WTEX_ROLE_SMALL_WRITE, ZEROS_BYTES, &plan->zeros));
    memset(wtex_slice_bytes(plan->zeros), 0, ZEROS_BYTES);
    return wtex_slice_flush(plan->context, plan->zeros, ZEROS_BYTES);
}

static void copy_zeros(wtex_plan *plan, const wtex_op *op) {
    wtex_split split = wtex_split_by(wtex_shape_of(&op->to.place, op->size), ZEROS_BYTES);
    for (uint32_t i = 0; i < split.count; i++) {
        wtex_part part = wtex_split_part(&split, i);
        wtex_span zeros = {&plan->zeros.block->buffer, plan->zeros.offset, part.shape.row_bytes,
                           part.shape.rows};
        wtex_place place = wtex_part_place(&part, op->to.place);
        wtex_record_upload(plan, &zeros, &place, wtex_part_size(&part, &place, op->size.width), 1);
    }
}

void wtex_record_fill(wtex_plan *plan, const wtex_group *group) {
    const struct VolkDeviceTable *vk = &plan->context->vk;
    const wtex_op *op = &group->head;
    if (op->kind == WTEX_OP_ZERO_BUFFER) {
        VkBuffer buffer = op->to.span.buffer->handle;
        uint64_t start = op->to.span.offset, end = start + op->bytes;
        uint64_t aligned =
            WTEX_MIN(wtex_align(start, plan->context->profile[WTEX_FILL_ALIGNMENT]), end);
        if (aligned > start)
            vk->vkCmdFillBuffer(plan->commands, buffer, start, aligned - start, 0);
        if (end > aligned)
            vk->vkCmdFillBuffer(plan->commands, buffer, aligned, end - aligned, 0);
        return;
    }
    const wtex_vk_image *image = op->to.place.image;
    VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkImageSubresourceRange range = wtex_place_range(&op->to.place, op->size.depth);
    if (is_zeroed_by_copy(plan, op))
        copy_zeros(plan, op);
    else if (image->aspects == WTEX_PLANE_COLOR)
        vk->vkCmdClearColorImage(plan->commands, image->handle, layout, &(VkClearColorValue){0}, 1,
                                 &range);
    else
        vk->vkCmdClearDepthStencilImage(plan->commands, image->handle, layout,
                                        &(VkClearDepthStencilValue){0}, 1, &range);
}
