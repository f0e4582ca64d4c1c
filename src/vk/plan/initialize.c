// Lazy zero-initialisation. What is uninitialized is zeroed just before it is read or partly
// written. That is decided here, in queue order, since commands may be submitted late or never.
#include "vk/plan/state.h"

static wtex_status note(wtex_plan *plan, wtex_undo undo) {
    if (!WTEX_RESERVE(plan->allocator, plan->undo, 1))
        return wtex_no_memory();
    plan->undo.at[plan->undo.count++] = undo;
    return WTEX_OK;
}

static uint32_t range_bits(const wtex_vk_image *image, VkImageSubresourceRange range) {
    return wtex_subresource_bits(range.aspectMask & image->format_info->planes,
                                 ((1U << range.levelCount) - 1) << range.baseMipLevel);
}

static wtex_status set_range(wtex_plan *plan, wtex_vk_image *image, VkImageSubresourceRange range,
                             bool uninitialized) {
    uint32_t bits = range_bits(image, range);
    for (uint32_t i = 0; i < range.layerCount; i++) {
        uint32_t layer = range.baseArrayLayer + i, old = image->uninitialized[layer];
        uint32_t now = uninitialized ? old | bits : old & ~bits;
        if (now == old)
            continue;
        WTEX_TRY(note(plan, (wtex_undo){.image = image, .layer = layer, .bits = old}));
        wtex_vk_image_set_uninitialized(image, layer, now);
    }
    return WTEX_OK;
}

wtex_status wtex_mark_uninitialized(wtex_plan *plan, wtex_vk_image *image,
                                    VkImageSubresourceRange range) {
    return set_range(plan, image, range, true);
}

// A slice that cannot be an attachment is cleared by way of an image that can.
static wtex_status schedule_clear(wtex_plan *plan, wtex_op op, const wtex_detail *detail) {
    if (op.to.place.image->no_slice_views)
        op.kind = WTEX_OP_CLEAR_AND_COPY;
    return wtex_schedule(plan, &op, detail, false);
}

// A render pass that clears one layer or slice to zero.
static wtex_status clear_by_pass(wtex_plan *plan, wtex_place place) {
    static const wtex_detail zero = {0}; // its format stands for the image's own
    wtex_size size = wtex_vk_image_mip(place.image, place.mip);
    wtex_op op = {.kind = WTEX_OP_CLEAR, .size = {size.width, size.height, 1}, .to.place = place};
    return schedule_clear(plan, op, &zero);
}

static wtex_status zero_layers(wtex_plan *plan, wtex_place place, uint32_t layers) {
    const wtex_vk_image *image = place.image;
    wtex_size size = wtex_physical_size(image->format_info, wtex_vk_image_mip(image, place.mip));
    if (!wtex_vk_image_is_3d(image))
        size.depth = layers;
    plan->stats.zero_fills++;
    if (image->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT)
        return wtex_schedule(
            plan, &(wtex_op){.kind = WTEX_OP_ZERO_IMAGE, .size = size, .to.place = place}, NULL,
            false);
    for (uint32_t i = 0; i < size.depth; i++, place.z++)
        WTEX_TRY(clear_by_pass(plan, place));
    return WTEX_OK;
}

static uint16_t uninitialized_planes(const wtex_vk_image *image, uint32_t planes, uint32_t mip,
                                     uint32_t layer) {
    uint32_t bits = image->uninitialized[layer] >> mip;
    uint32_t uninitialized =
        (bits & 1 ? ~(uint32_t)WTEX_PLANE_STENCIL : 0) | (bits >> 16 & 1 ? WTEX_PLANE_STENCIL : 0);
    return (uint16_t)(planes & image->format_info->planes & uninitialized);
}

wtex_status wtex_initialize(wtex_plan *plan, wtex_vk_image *image, VkImageSubresourceRange range) {
    if (!image->uninitialized_layers)
        return WTEX_OK;
    uint32_t end = range.baseArrayLayer + range.layerCount;
    for (uint32_t mip = range.baseMipLevel; mip < range.baseMipLevel + range.levelCount; mip++) {
        for (uint32_t layer = range.baseArrayLayer; layer < end;) {
            uint16_t planes = uninitialized_planes(image, range.aspectMask, mip, layer);
            wtex_place place = {image, .z = layer, .mip = (uint16_t)mip, .planes = planes};
            while (layer < end &&
                   uninitialized_planes(image, range.aspectMask, mip, layer) == planes)
                layer++;
            if (planes)
                WTEX_TRY(zero_layers(plan, place, layer - place.z));
        }
    }
    return set_range(plan, image, range, false);
}

static wtex_status ready_image(wtex_plan *plan, const wtex_op *op, const wtex_place *place,
                               bool written) {
    wtex_vk_image *image = place->image;
    if (image->resource.use.plan != plan->number)
        WTEX_TRY(wtex_plan_meet_image(plan, image));
    if (!image->uninitialized_layers)
        return WTEX_OK;
    if (image->zeroed_together)
        return wtex_initialize(plan, image, wtex_vk_image_whole(image));
    if (written && (op->completes || wtex_place_covered(place, op->size)))
        return set_range(plan, image, wtex_op_range(op, place), false);
    return wtex_initialize(plan, image, wtex_place_range(place, op->size.depth));
}

static bool fills_buffer(const wtex_op *op) {
    const wtex_span *to = &op->to.span;
    if (op->kind != WTEX_OP_IMAGE_TO_BUFFER)
        return op->completes || op->bytes == to->buffer->size;
    // The rows lie within the buffer and apart, so they fill it if they add up to its size.
    return wtex_shape_bytes(wtex_shape_of(&op->from.place, op->size)) == to->buffer->size;
}

static wtex_status ready_buffer(wtex_plan *plan, const wtex_op *op, wtex_vk_buffer *buffer,
                                bool written) {
    if (buffer->resource.use.plan != plan->number)
        WTEX_TRY(wtex_plan_meet_buffer(plan, buffer));
    if (!buffer->uninitialized)
        return WTEX_OK;
    WTEX_TRY(note(plan, (wtex_undo){.buffer = buffer}));
    buffer->uninitialized = false;
    if (written && fills_buffer(op))
        return WTEX_OK;
    plan->stats.zero_fills++;
    wtex_op zero = {.kind = WTEX_OP_ZERO_BUFFER, .to.span.buffer = buffer, .bytes = buffer->size};
    return wtex_schedule(plan, &zero, NULL, false);
}

static wtex_status ready(wtex_plan *plan, const wtex_op *op, const wtex_side *side,
                         wtex_operand operand, bool written) {
    if (operand == WTEX_OPERAND_IMAGE)
        return ready_image(plan, op, &side->place, written);
    return operand == WTEX_OPERAND_BUFFER ? ready_buffer(plan, op, side->span.buffer, written)
                                          : WTEX_OK;
}

// A discard only marks its subresource, unless it covers just a part (a slice of a 3D image) or the
// application could see the image before wtex uses it again.
static wtex_status discard(wtex_plan *plan, const wtex_op *op) {
    const wtex_place *place = &op->to.place;
    wtex_vk_image *image = place->image;
    WTEX_TRY(wtex_plan_meet_image(plan, image));
    if (!wtex_place_covered(place, op->size)) {
        WTEX_TRY(ready_image(plan, op, place, true));
        return clear_by_pass(plan, *place);
    }
    WTEX_TRY(wtex_mark_uninitialized(plan, image, wtex_place_range(place, op->size.depth)));
    return image->resource.exposed
               ? wtex_initialize(plan, image, wtex_place_range(place, op->size.depth))
               : WTEX_OK;
}

wtex_status wtex_schedule_initialized(wtex_plan *plan, const wtex_op *op,
                                      const wtex_detail *detail) {
    switch (op->kind) {
    case WTEX_OP_DISCARD:
        return discard(plan, op);
    case WTEX_OP_SETTLE_IMAGE:
        WTEX_TRY(wtex_plan_meet_image(plan, op->to.place.image));
        return wtex_initialize(plan, op->to.place.image, wtex_vk_image_whole(op->to.place.image));
    case WTEX_OP_SETTLE_BUFFER:
        return ready_buffer(plan, op, op->to.span.buffer, false);
    case WTEX_OP_CLEAR:
        WTEX_TRY(ready_image(plan, op, &op->to.place, true));
        return schedule_clear(plan, *op, detail);
    default:
        if (op->waits_apart)
            WTEX_TRY(wtex_schedule_wait(plan, op->from.span.buffer));
        WTEX_TRY(ready(plan, op, &op->from, wtex_op_kinds[op->kind].from, false));
        WTEX_TRY(ready(plan, op, &op->to, wtex_op_kinds[op->kind].to, true));
        return wtex_schedule(plan, op, detail, true);
    }
}
