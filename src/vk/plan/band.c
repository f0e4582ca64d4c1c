// Both sides of a fresh image's way through the transfer queue: the bands that fill and release
// it, and the barrier with which a plan acquires it.
#include "vk/plan/band.h"
#include "vk/plan/state.h"

#define UNDEFINED VK_IMAGE_LAYOUT_UNDEFINED
#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
#define TRANSFER VK_PIPELINE_STAGE_TRANSFER_BIT
#define ALL_COMMANDS VK_PIPELINE_STAGE_ALL_COMMANDS_BIT

// A release and its acquire must name the same range and layouts, so each has one layer of one mip.
static VkImageMemoryBarrier handover(const wtex_context *context, const wtex_vk_image *image,
                                     uint32_t mip, uint32_t layer) {
    VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 1, layer, 1};
    VkImageMemoryBarrier barrier = wtex_transition(image, range, TARGET, image->desc.resting);
    if (wtex_has_second_family(context)) {
        barrier.srcQueueFamilyIndex = context->import.transfer_queue_family;
        barrier.dstQueueFamilyIndex = context->import.handles.queue_family;
    }
    return barrier;
}

static void record_barriers(wtex_context *context, VkCommandBuffer commands,
                            VkPipelineStageFlags before, VkPipelineStageFlags after, uint32_t count,
                            const VkImageMemoryBarrier *barriers) {
    context->vk.vkCmdPipelineBarrier(commands, before, after, 0, 0, NULL, 0, NULL, count, barriers);
    wtex_counter_add(&context->counters.barriers, 1);
}

static void release(wtex_context *context, VkCommandBuffer commands, const wtex_vk_image *image,
                    VkImageSubresourceRange range) {
    VkImageMemoryBarrier barriers[16];
    for (uint32_t done = 0; done < range.layerCount;) {
        uint32_t count = 0;
        for (; count < WTEX_LENGTH(barriers) && done < range.layerCount; count++, done++) {
            barriers[count] =
                handover(context, image, range.baseMipLevel, range.baseArrayLayer + done);
            barriers[count].srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
        }
        record_barriers(context, commands, TRANSFER, ALL_COMMANDS, count, barriers);
    }
}

static void copy_to_image(wtex_context *context, VkCommandBuffer commands, const wtex_band *band) {
    const wtex_op *op = &band->op;
    const wtex_vk_image *image = op->to.place.image;
    if (band->first) {
        VkImageMemoryBarrier take = wtex_transition(image, band->range, UNDEFINED, TARGET);
        // A write that failed halfway may have been here before.
        take.srcAccessMask = take.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
        record_barriers(context, commands, TRANSFER, TRANSFER, 1, &take);
    }
    VkBufferImageCopy region = wtex_buffer_region(&op->from.span, &op->to.place, op->size);
    context->vk.vkCmdCopyBufferToImage(commands, op->from.span.buffer->handle, image->handle,
                                       TARGET, 1, &region);
    if (band->last)
        release(context, commands, image, band->range);
}

static void zero_for_host(wtex_context *context, VkCommandBuffer commands, const wtex_op *op) {
    context->vk.vkCmdFillBuffer(commands, op->to.span.buffer->handle, op->to.span.offset, op->bytes,
                                0);
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                              WTEX_HOST_ACCESS};
    context->vk.vkCmdPipelineBarrier(commands, TRANSFER, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory,
                                     0, NULL, 0, NULL);
    wtex_counter_add(&context->counters.barriers, 1);
}

void wtex_record_band(wtex_context *context, VkCommandBuffer commands, const wtex_band *band) {
    const wtex_op *op = &band->op;
    if (op->kind == WTEX_OP_ZERO_BUFFER) {
        zero_for_host(context, commands, op);
        return;
    }
    if (op->kind == WTEX_OP_BUFFER_TO_IMAGE)
        copy_to_image(context, commands, band);
    else
        context->vk.vkCmdCopyBuffer(
            commands, op->from.span.buffer->handle, op->to.span.buffer->handle, 1,
            &(VkBufferCopy){op->from.span.offset, op->to.span.offset, op->bytes});
    wtex_counter_add(&context->counters.copy_commands, 1);
}

// A granularity of 0 allows only whole sides.
static uint32_t round_up(uint32_t count, uint32_t step, uint32_t whole) {
    return step ? WTEX_MIN(wtex_blocks(count, step) * step, whole) : whole;
}

// The granularity counts blocks, and a box may fall short of it at a mip's edge. Bands are as wide
// as the mip. Layers have no granularity, but slices do.
wtex_split wtex_split_for_bands(const wtex_context *context, const wtex_vk_image *image,
                                wtex_shape shape, uint64_t bytes) {
    wtex_split split = wtex_split_by(shape, bytes);
    split.rows = round_up(split.rows, context->granularity.height, shape.rows);
    if (wtex_vk_image_is_3d(image))
        split.layers = round_up(split.layers, context->granularity.depth, shape.layers);
    if (split.layers > 1)
        split.rows = shape.rows;
    split.per_layer = wtex_blocks(shape.rows, split.rows);
    split.count = split.per_layer * wtex_blocks(shape.layers, split.layers);
    return split;
}

// Only bands have written the image, so they filled just the subresources that are initialized.
wtex_status wtex_plan_acquire(wtex_plan *plan, wtex_vk_image *image) {
    for (uint32_t mip = 0; mip < image->desc.mips; mip++) {
        for (uint32_t layer = 0; layer < image->layers;) {
            if (!WTEX_RESERVE(plan->allocator, plan->acquires, 1))
                return wtex_no_memory();
            VkImageSubresourceRange unused = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 1, layer, 0};
            for (; layer < image->layers && image->uninitialized[layer] >> mip & 1; layer++)
                unused.layerCount++;
            VkImageMemoryBarrier barrier =
                unused.layerCount ? wtex_transition(image, unused, UNDEFINED, image->desc.resting)
                                  : handover(plan->context, image, mip, layer++);
            // A write that gave way may have been here.
            barrier.srcAccessMask = unused.layerCount ? VK_ACCESS_TRANSFER_WRITE_BIT : 0;
            barrier.dstAccessMask =
                wtex_later_image_access(image) & ~(VkAccessFlags)WTEX_HOST_ACCESS;
            // Within one family the release has done it all.
            if (unused.layerCount || wtex_has_second_family(plan->context))
                plan->acquires.at[plan->acquires.count++] = barrier;
        }
    }
    image->resource.use.layout = image->desc.resting;
    return WTEX_OK;
}

void wtex_record_acquires(wtex_plan *plan) {
    if (plan->acquires.count)
        record_barriers(plan->context, plan->commands, ALL_COMMANDS, ALL_COMMANDS,
                        (uint32_t)plan->acquires.count, plan->acquires.at);
}
