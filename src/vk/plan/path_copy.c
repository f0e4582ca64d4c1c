// Copies as vkCmdCopy* commands, those that WebGPU allows and Vulkan forbids included.
#include "vk/plan/state.h"

// A copy through a buffer goes in parts of this size.
#define DETOUR_BYTES (16 * WTEX_MIB)
// Vulkan's limit on the step between rows. Drivers may hold the one between layers in 32 bits too.
#define LONGEST_STEP 0x7FFFFFFFU

#define LEAST_INLINE_BESIDE_IMAGES 3U

#define SOURCE VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

static const wtex_span *span_of(const wtex_op *op) {
    return op->kind == WTEX_OP_BUFFER_TO_IMAGE ? &op->from.span : &op->to.span;
}

static const wtex_place *place_of(const wtex_op *op) {
    return op->kind == WTEX_OP_BUFFER_TO_IMAGE ? &op->to.place : &op->from.place;
}

VkBufferImageCopy wtex_buffer_region(const wtex_span *span, const wtex_place *place,
                                     wtex_size size) {
    const wtex_format_info *format_info = place->image->format_info;
    VkBufferImageCopy region = {.bufferOffset = span->offset,
                                .imageSubresource = wtex_place_layers(place, size.depth),
                                .imageOffset = wtex_place_offset(place),
                                .imageExtent = wtex_place_extent(place, size)};
    // A step that is never taken may be as large as WebGPU likes, so it is left out.
    if (size.height > format_info->block_height || size.depth > 1)
        region.bufferRowLength =
            (span->row_bytes >> wtex_log2(wtex_plane_bytes(format_info, place->planes))) *
            format_info->block_width;
    if (size.depth > 1)
        region.bufferImageHeight = span->rows * format_info->block_height;
    return region;
}

// How a copy with a buffer is cut so that its steps fit: not at all, by layers or by rows. Vulkan
// counts a row's length in texels, and checks it as if each took a whole block's bytes.
static wtex_split split_by_steps(const wtex_op *op) {
    const wtex_span *span = span_of(op);
    wtex_shape shape = wtex_shape_of(place_of(op), op->size);
    if ((uint64_t)span->row_bytes * place_of(op)->image->format_info->block_width > LONGEST_STEP)
        return wtex_split_by(shape, 1);
    if ((uint64_t)span->row_bytes * span->rows > LONGEST_STEP)
        return wtex_split_by(shape, (uint64_t)shape.row_bytes * shape.rows);
    return wtex_split_by(shape, UINT64_MAX);
}

static bool has_short_steps(const wtex_op *op) {
    const wtex_span *span = span_of(op);
    return (uint64_t)span->row_bytes * WTEX_MAX(span->rows, 16) <= LONGEST_STEP;
}

size_t wtex_copy_region_count(const wtex_op *op) {
    if (op->kind == WTEX_OP_IMAGE_TO_IMAGE || op->kind == WTEX_OP_BUFFER_TO_BUFFER ||
        has_short_steps(op))
        return 1;
    return split_by_steps(op).count;
}

static uint32_t add_buffer_regions(const wtex_op *op, VkBufferImageCopy *regions) {
    if (has_short_steps(op)) {
        regions[0] = wtex_buffer_region(span_of(op), place_of(op), op->size);
        return 1;
    }
    wtex_split split = split_by_steps(op);
    for (uint32_t i = 0; i < split.count; i++) {
        wtex_part part = wtex_split_part(&split, i);
        wtex_span span = *span_of(op);
        span.offset += ((uint64_t)part.layer * span.rows + part.row) * span.row_bytes;
        wtex_place place = wtex_part_place(&part, *place_of(op));
        regions[i] =
            wtex_buffer_region(&span, &place, wtex_part_size(&part, &place, op->size.width));
    }
    return split.count;
}

static void record_regions(wtex_plan *plan, bool to_image, const wtex_vk_buffer *buffer,
                           const wtex_place *place, uint32_t count,
                           const VkBufferImageCopy *regions) {
    const struct VolkDeviceTable *vk = &plan->context->vk;
    VkImage image = place->image->handle;
    if (to_image)
        vk->vkCmdCopyBufferToImage(plan->commands, buffer->handle, image, TARGET, count, regions);
    else
        vk->vkCmdCopyImageToBuffer(plan->commands, image, SOURCE, buffer->handle, count, regions);
    plan->stats.copy_commands++;
}

static void record_layers(wtex_plan *plan, bool to_image, const wtex_vk_buffer *buffer,
                          const wtex_place *place, VkBufferImageCopy region) {
    const wtex_format_info *format_info = place->image->format_info;
    uint64_t step = (uint64_t)(region.bufferRowLength / format_info->block_width) *
                    (region.bufferImageHeight / format_info->block_height) *
                    wtex_plane_bytes(format_info, region.imageSubresource.aspectMask);
    uint32_t layers = region.imageSubresource.layerCount * region.imageExtent.depth;
    region.imageSubresource.layerCount = region.imageExtent.depth = 1;
    for (uint32_t i = 0; i < layers; i++, region.bufferOffset += step) {
        record_regions(plan, to_image, buffer, place, 1, &region);
        if (wtex_vk_image_is_3d(place->image))
            region.imageOffset.z++;
        else
            region.imageSubresource.baseArrayLayer++;
    }
}

static void copy_with_buffer(wtex_plan *plan, bool to_image, const wtex_vk_buffer *buffer,
                             const wtex_place *place, uint32_t count,
                             const VkBufferImageCopy *regions) {
    if (!plan->context->profile[WTEX_COPIES_ONE_LAYER] || place->image->desc.size.depth == 1)
        record_regions(plan, to_image, buffer, place, count, regions);
    else
        for (uint32_t i = 0; i < count; i++)
            record_layers(plan, to_image, buffer, place, regions[i]);
}

void wtex_record_upload(wtex_plan *plan, const wtex_span *from, const wtex_place *to,
                        wtex_size size, uint32_t mips) {
    VkBufferImageCopy regions[16];
    wtex_span span = *from;
    wtex_place place = *to;
    for (uint32_t i = 0; i < mips; i++, place.mip++) {
        regions[i] = wtex_buffer_region(&span, &place, size);
        span.offset += (uint64_t)span.row_bytes * span.rows * size.depth;
        size = (wtex_size){wtex_mip_side(size.width, 1), wtex_mip_side(size.height, 1), size.depth};
        span.row_bytes = size.width * to->image->format_info->block_bytes;
        span.rows = size.height;
    }
    copy_with_buffer(plan, true, from->buffer, to, mips, regions);
}

void wtex_record_download(wtex_plan *plan, const wtex_place *from, const wtex_span *to,
                          wtex_size size) {
    VkBufferImageCopy region = wtex_buffer_region(to, from, size);
    copy_with_buffer(plan, false, to->buffer, from, 1, &region);
}

// Plain Vulkan copies a 1D image only to another, and has no legal extent for whole blocks that are
// cut off by the edge of only one of the two mips.
static bool needs_detour(const wtex_op *op) {
    const wtex_place *from = &op->from.place, *to = &op->to.place;
    if ((from->image->desc.dimension == WTEX_DIMENSION_1D) !=
        (to->image->desc.dimension == WTEX_DIMENSION_1D))
        return true;
    if (from->image->format_info->block_width == 1)
        return false;
    VkExtent3D a = wtex_place_extent(from, op->size), b = wtex_place_extent(to, op->size);
    return a.width != b.width || a.height != b.height;
}

uint64_t wtex_copy_detour_bytes(const wtex_op *op) {
    if (op->kind != WTEX_OP_IMAGE_TO_IMAGE || !needs_detour(op))
        return 0;
    uint64_t bytes = wtex_shape_bytes(wtex_shape_of(&op->from.place, op->size));
    return WTEX_MIN(bytes, DETOUR_BYTES);
}

static void copy_by_detour(wtex_plan *plan, const wtex_op *op) {
    wtex_split split = wtex_split_by(wtex_shape_of(&op->from.place, op->size), DETOUR_BYTES);
    for (uint32_t i = 0; i < split.count; i++) {
        wtex_part part = wtex_split_part(&split, i);
        wtex_span span = {&plan->detour.block->buffer, plan->detour.offset, part.shape.row_bytes,
                          part.shape.rows};
        wtex_place from = wtex_part_place(&part, op->from.place);
        wtex_place to = wtex_part_place(&part, op->to.place);
        wtex_size size = wtex_part_size(&part, &from, op->size.width);
        wtex_record_detour_start(plan);
        wtex_record_download(plan, &from, &span, size);
        wtex_record_barrier(plan);
        wtex_record_upload(plan, &span, &to, size, 1);
        plan->detour_used = true;
    }
}

static VkImageCopy image_region(const wtex_op *op) {
    const wtex_place *from = &op->from.place, *to = &op->to.place;
    // Between 2D and 3D, the extent's depth counts the slices of one and the layers of the other.
    return (VkImageCopy){wtex_place_layers(from, op->size.depth), wtex_place_offset(from),
                         wtex_place_layers(to, op->size.depth), wtex_place_offset(to),
                         wtex_place_extent(wtex_vk_image_is_3d(from->image) ? from : to, op->size)};
}

static void copy_images(wtex_plan *plan, const wtex_group *group) {
    VkImageCopy *regions = &plan->regions.at->image;
    uint32_t count = 0;
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        if (!needs_detour(op))
            regions[count++] = image_region(op);
    }
    if (count) {
        plan->context->vk.vkCmdCopyImage(plan->commands, group->head.from.place.image->handle,
                                         SOURCE, group->head.to.place.image->handle, TARGET, count,
                                         regions);
        plan->stats.copy_commands++;
    }
    if (count == group->count)
        return;
    if (count && group->alone)
        wtex_record_barrier(plan);
    WTEX_EACH_OP (plan, group, op) {
        if (needs_detour(op))
            copy_by_detour(plan, op);
    }
}

// Whether the bytes of a write should ride in the command itself. Beside a copy of an image, a
// few that do are slower. Only a band of a texture may be other than whole words.
static bool goes_inline(const wtex_plan *plan, const wtex_group *group,
                        const VkBufferCopy *region) {
    return region->size <= plan->context->profile[WTEX_LARGEST_INLINE_WRITE] &&
           wtex_is_staged(&group->head) && !((region->dstOffset | region->size) % 4) &&
           (!plan->images.count || plan->buffer_copies >= LEAST_INLINE_BESIDE_IMAGES);
}

static void copy_buffers(wtex_plan *plan, const wtex_group *group) {
    VkBufferCopy *regions = &plan->regions.at->buffer;
    uint32_t merged = 0, count = 0;
    const wtex_op *op = NULL, *before = NULL;
    WTEX_EACH_OP (plan, group, op) {
        if (!before || !wtex_write_continues(before, op))
            regions[merged++] = (VkBufferCopy){op->from.span.offset, wtex_written_offset(op)};
        regions[merged - 1].size = op->from.span.offset + op->bytes - regions[merged - 1].srcOffset;
        before = op;
    }
    const struct VolkDeviceTable *vk = &plan->context->vk;
    const wtex_vk_buffer *from = group->head.from.span.buffer;
    VkBuffer to = wtex_written_buffer(&group->head)->handle;
    for (uint32_t i = 0; i < merged; i++) {
        if (goes_inline(plan, group, &regions[i]))
            vk->vkCmdUpdateBuffer(plan->commands, to, regions[i].dstOffset, regions[i].size,
                                  from->mapped + regions[i].srcOffset);
        else
            regions[count++] = regions[i];
    }
    if (count)
        vk->vkCmdCopyBuffer(plan->commands, from->handle, to, count, regions);
    plan->stats.copy_commands += merged - count + (count != 0);
}

void wtex_record_copies(wtex_plan *plan, const wtex_group *group) {
    const wtex_op *head = &group->head;
    if (head->kind == WTEX_OP_IMAGE_TO_IMAGE) {
        copy_images(plan, group);
    } else if (head->kind == WTEX_OP_BUFFER_TO_BUFFER) {
        copy_buffers(plan, group);
    } else {
        VkBufferImageCopy *regions = &plan->regions.at->mixed;
        uint32_t count = 0;
        const wtex_op *op = NULL;
        WTEX_EACH_OP (plan, group, op) {
            count += add_buffer_regions(op, regions + count);
        }
        copy_with_buffer(plan, head->kind == WTEX_OP_BUFFER_TO_IMAGE, span_of(head)->buffer,
                         place_of(head), count, regions);
    }
}
