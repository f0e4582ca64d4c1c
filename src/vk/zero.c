// Lazy zero-initialisation: what is blank is zeroed just before it is read or partly written.
#include "vk/plan.h"
#include "vk/split.h"

#include <string.h>

// The source of zeros for images that cannot be cleared. It holds the longest row.
#define ZEROS_BYTES (512 * WTEX_KIB)

static wtex_status note(wtex_plan *plan, wtex_undo undo) {
    if (!WTEX_RESERVE(&plan->gpu->heap, plan->undo, 1))
        return wtex_no_memory(plan->gpu);
    plan->undo.at[plan->undo.count++] = undo;
    return WTEX_OK;
}

static uint32_t range_bits(const wtex_surface *surface, VkImageSubresourceRange range) {
    return wtex_blank_bits(range.aspectMask & surface->row->planes, ((1U << range.levelCount) - 1)
                                                                        << range.baseMipLevel);
}

static wtex_status set_range(wtex_plan *plan, wtex_surface *surface, VkImageSubresourceRange range,
                             bool blank) {
    uint32_t bits = range_bits(surface, range);
    for (uint32_t i = 0; i < range.layerCount; i++) {
        uint32_t layer = range.baseArrayLayer + i, old = surface->blank[layer];
        uint32_t now = blank ? old | bits : old & ~bits;
        if (now == old)
            continue;
        WTEX_TRY(note(plan, (wtex_undo){.surface = surface, .layer = layer, .bits = old}));
        wtex_surface_set_blank(surface, layer, now);
    }
    return WTEX_OK;
}

wtex_status wtex_mark_blank(wtex_plan *plan, wtex_surface *surface, VkImageSubresourceRange range) {
    return set_range(plan, surface, range, true);
}

// A render pass that clears one layer or slice to zero.
static wtex_status clear_by_pass(wtex_plan *plan, wtex_place place) {
    static const wtex_detail zero = {0}; // its format stands for the image's own
    wtex_size size = wtex_surface_mip(place.surface, place.mip);
    wtex_op op = {.kind = WTEX_OP_CLEAR, .size = {size.width, size.height, 1}, .to.place = place};
    return wtex_schedule(plan, &op, &zero, false);
}

static wtex_status zero_layers(wtex_plan *plan, wtex_place place, uint32_t layers) {
    const wtex_surface *surface = place.surface;
    wtex_size size = wtex_physical_size(surface->row, wtex_surface_mip(surface, place.mip));
    if (!wtex_surface_is_3d(surface))
        size.depth = layers;
    plan->stats.zero_fills++;
    if (surface->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT)
        return wtex_schedule(
            plan, &(wtex_op){.kind = WTEX_OP_ZERO_IMAGE, .size = size, .to.place = place}, NULL,
            false);
    for (uint32_t i = 0; i < size.depth; i++, place.z++)
        WTEX_TRY(clear_by_pass(plan, place));
    return WTEX_OK;
}

static uint16_t blank_planes(const wtex_surface *surface, uint32_t planes, uint32_t mip,
                             uint32_t layer) {
    uint32_t bits = surface->blank[layer] >> mip;
    uint32_t blank =
        (bits & 1 ? ~(uint32_t)WTEX_PLANE_STENCIL : 0) | (bits >> 16 & 1 ? WTEX_PLANE_STENCIL : 0);
    return (uint16_t)(planes & surface->row->planes & blank);
}

wtex_status wtex_zero_blanks(wtex_plan *plan, wtex_surface *surface,
                             VkImageSubresourceRange range) {
    if (!surface->blank_layers)
        return WTEX_OK;
    uint32_t end = range.baseArrayLayer + range.layerCount;
    for (uint32_t mip = range.baseMipLevel; mip < range.baseMipLevel + range.levelCount; mip++) {
        for (uint32_t layer = range.baseArrayLayer; layer < end;) {
            uint16_t planes = blank_planes(surface, range.aspectMask, mip, layer);
            wtex_place place = {surface, .z = layer, .mip = (uint16_t)mip, .planes = planes};
            while (layer < end && blank_planes(surface, range.aspectMask, mip, layer) == planes)
                layer++;
            if (planes)
                WTEX_TRY(zero_layers(plan, place, layer - place.z));
        }
    }
    return set_range(plan, surface, range, false);
}

static wtex_status ready_image(wtex_plan *plan, const wtex_op *op, const wtex_place *place,
                               bool written) {
    wtex_surface *surface = place->surface;
    if (surface->resource.use.plan != plan->number)
        WTEX_TRY(wtex_plan_meet_surface(plan, surface));
    if (!surface->blank_layers)
        return WTEX_OK;
    if (written && (op->completes || wtex_place_covered(place, op->size)))
        return set_range(plan, surface, wtex_place_range(place, op->size.depth), false);
    return wtex_zero_blanks(plan, surface, wtex_place_range(place, op->size.depth));
}

static bool fills_buffer(const wtex_op *op) {
    const wtex_span *to = &op->to.span;
    if (op->kind != WTEX_OP_IMAGE_TO_BUFFER)
        return op->completes || op->bytes == to->store->size;
    // The rows lie within the buffer and apart, so they fill it if they add up to its size.
    return wtex_shape_bytes(wtex_shape_of(&op->from.place, op->size)) == to->store->size;
}

static wtex_status ready_buffer(wtex_plan *plan, const wtex_op *op, wtex_store *store,
                                bool written) {
    if (store->resource.use.plan != plan->number)
        WTEX_TRY(wtex_plan_meet_store(plan, store));
    if (!store->blank)
        return WTEX_OK;
    WTEX_TRY(note(plan, (wtex_undo){.store = store}));
    store->blank = false;
    if (written && fills_buffer(op))
        return WTEX_OK;
    plan->stats.zero_fills++;
    wtex_op zero = {.kind = WTEX_OP_ZERO_BUFFER, .to.span.store = store, .bytes = store->size};
    return wtex_schedule(plan, &zero, NULL, false);
}

static wtex_status ready(wtex_plan *plan, const wtex_op *op, const wtex_side *side,
                         wtex_operand operand, bool written) {
    if (operand == WTEX_OPERAND_IMAGE)
        return ready_image(plan, op, &side->place, written);
    return operand == WTEX_OPERAND_BUFFER ? ready_buffer(plan, op, side->span.store, written)
                                          : WTEX_OK;
}

// Blanks are kept by subresource, and only where the application cannot see them.
static wtex_status discard(wtex_plan *plan, const wtex_op *op) {
    const wtex_place *place = &op->to.place;
    wtex_surface *surface = place->surface;
    WTEX_TRY(wtex_plan_meet_surface(plan, surface));
    if (!wtex_place_covered(place, op->size)) {
        WTEX_TRY(ready_image(plan, op, place, true));
        return clear_by_pass(plan, *place);
    }
    WTEX_TRY(wtex_mark_blank(plan, surface, wtex_place_range(place, op->size.depth)));
    return surface->resource.exposed
               ? wtex_zero_blanks(plan, surface, wtex_place_range(place, op->size.depth))
               : WTEX_OK;
}

wtex_status wtex_schedule_zeroed(wtex_plan *plan, const wtex_op *op, const wtex_detail *detail) {
    switch (op->kind) {
    case WTEX_OP_DISCARD:
        return discard(plan, op);
    case WTEX_OP_SETTLE_IMAGE:
        WTEX_TRY(wtex_plan_meet_surface(plan, op->to.place.surface));
        return wtex_zero_blanks(plan, op->to.place.surface,
                                wtex_surface_whole(op->to.place.surface));
    case WTEX_OP_SETTLE_BUFFER:
        return ready_buffer(plan, op, op->to.span.store, false);
    default:
        WTEX_TRY(ready(plan, op, &op->from, wtex_op_kinds[op->kind].from, false));
        WTEX_TRY(ready(plan, op, &op->to, wtex_op_kinds[op->kind].to, true));
        return wtex_schedule(plan, op, detail, true);
    }
}

// Vulkan cannot clear compressed images, and NVIDIA's clear leaves out the slices past these.
#define DEEPEST_CLEAR 1024U

static bool is_zeroed_by_copy(const wtex_op *op) {
    const wtex_surface *surface = op->to.place.surface;
    return wtex_format_is_compressed(surface->row) ||
           (wtex_surface_is_3d(surface) && op->size.depth > DEEPEST_CLEAR);
}

wtex_status wtex_prepare_zero(wtex_plan *plan, const wtex_group *group) {
    if (!is_zeroed_by_copy(&group->head) || plan->zeros.store)
        return WTEX_OK;
    WTEX_TRY(wtex_plan_slice(plan, WTEX_ROLE_UPLOAD, ZEROS_BYTES, &plan->zeros));
    memset(wtex_slice_bytes(plan->zeros), 0, ZEROS_BYTES);
    return wtex_store_flush(plan->gpu, plan->zeros.store, plan->zeros.offset, ZEROS_BYTES);
}

static void copy_zeros(wtex_plan *plan, const wtex_op *op) {
    wtex_split split = wtex_split_by(wtex_shape_of(&op->to.place, op->size), ZEROS_BYTES);
    for (uint32_t i = 0; i < split.count; i++) {
        wtex_part part = wtex_split_part(&split, i);
        wtex_span zeros = {plan->zeros.store, plan->zeros.offset, part.shape.row_bytes,
                           part.shape.rows};
        wtex_place place = wtex_part_place(&part, op->to.place);
        wtex_record_upload(plan, &zeros, &place, wtex_part_size(&part, &place, op->size.width));
    }
}

void wtex_record_zero(wtex_plan *plan, const wtex_group *group) {
    const struct VolkDeviceTable *vk = &plan->gpu->vk;
    const wtex_op *op = &group->head;
    if (op->kind == WTEX_OP_ZERO_BUFFER) {
        // NVIDIA has filled the wrong range when a long fill began off a multiple of 16.
        VkBuffer buffer = op->to.span.store->handle;
        uint64_t start = op->to.span.offset, end = start + op->bytes;
        uint64_t aligned = WTEX_MIN(wtex_align(start, 16), end);
        if (aligned > start)
            vk->vkCmdFillBuffer(plan->commands, buffer, start, aligned - start, 0);
        if (end > aligned)
            vk->vkCmdFillBuffer(plan->commands, buffer, aligned, end - aligned, 0);
        return;
    }
    const wtex_surface *surface = op->to.place.surface;
    VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkImageSubresourceRange range = wtex_place_range(&op->to.place, op->size.depth);
    if (is_zeroed_by_copy(op))
        copy_zeros(plan, op);
    else if (surface->aspects == WTEX_PLANE_COLOR)
        vk->vkCmdClearColorImage(plan->commands, surface->handle, layout, &(VkClearColorValue){0},
                                 1, &range);
    else
        vk->vkCmdClearDepthStencilImage(plan->commands, surface->handle, layout,
                                        &(VkClearDepthStencilValue){0}, 1, &range);
}
