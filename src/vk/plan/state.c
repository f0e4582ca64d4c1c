// What a plan has met and taken.
#include "vk/plan/state.h"

wtex_status wtex_plan_meet_image(wtex_plan *plan, wtex_vk_image *image) {
    if (image->resource.use.plan == plan->number)
        return WTEX_OK;
    if (!WTEX_RESERVE(plan->allocator, plan->images, 1))
        return wtex_no_memory();
    if (image->host_busy) {
        plan->need = (wtex_need){WTEX_NEED_HOST_COPY, .image = image};
        return WTEX_AGAIN;
    }
    // A write that is still streaming gives way, and starts again through the main queue.
    image->fresh_mips = 0;
    image->resource.use = (wtex_use){.plan = plan->number,
                                     .index = (uint32_t)plan->images.count,
                                     .group = WTEX_END,
                                     .layout = image->layout,
                                     .final = image->desc.resting,
                                     .range = wtex_vk_image_whole(image)};
    plan->images.at[plan->images.count++] = image;
    if (!wtex_vk_image_awaits_acquire(image))
        return WTEX_OK;
    plan->last_band = WTEX_MAX(plan->last_band, image->resource.streamed.value);
    return wtex_plan_acquire(plan, image);
}

wtex_status wtex_plan_meet_buffer(wtex_plan *plan, wtex_vk_buffer *buffer) {
    if (buffer->resource.use.plan == plan->number)
        return WTEX_OK;
    if (!WTEX_RESERVE(plan->allocator, plan->buffers, 1))
        return wtex_no_memory();
    if (buffer->unflushed)
        WTEX_TRY(wtex_vk_buffer_flush(plan->context, buffer, 0, buffer->size));
    buffer->unflushed = false;
    // Bands write to scratch memory. Those that still read a block of staging are no hazard.
    const wtex_timeline *stream = &plan->resources->stream;
    uint64_t last_band = WTEX_MIN(buffer->resource.streamed.value,
                                  buffer->mapped ? stream->completed : stream->submitted);
    plan->last_band = WTEX_MAX(plan->last_band, last_band);
    buffer->resource.use = (wtex_use){.plan = plan->number, .group = WTEX_END};
    plan->buffers.at[plan->buffers.count++] = buffer;
    return WTEX_OK;
}

wtex_status wtex_plan_slice(wtex_plan *plan, wtex_role role, uint64_t size, wtex_slice *slice) {
    if (!WTEX_RESERVE(plan->allocator, plan->slices, 1))
        return wtex_no_memory();
    if (!wtex_staging_cut(&plan->resources->staging, role, size, slice)) {
        plan->need = (wtex_need){WTEX_NEED_BLOCK, role, size};
        return WTEX_AGAIN;
    }
    plan->slices.at[plan->slices.count++] = *slice;
    return wtex_plan_meet_buffer(plan, &slice->block->buffer);
}

wtex_status wtex_plan_view(wtex_plan *plan, wtex_vk_image *image, const wtex_view_key *key,
                           VkImageView *view) {
    wtex_cached_view *cached = wtex_vk_image_view(plan->context, image, key);
    if (!cached)
        return wtex_no_memory();
    *view = cached->handle;
    if (cached->handle || cached->wanted_by == plan->number)
        return WTEX_OK;
    if (!WTEX_RESERVE(plan->allocator, plan->missing_views, 1))
        return wtex_no_memory();
    cached->wanted_by = plan->number;
    plan->missing_views.at[plan->missing_views.count++] = (wtex_missing_view){image, cached};
    return WTEX_OK;
}
