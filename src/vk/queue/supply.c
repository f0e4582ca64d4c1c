// The slow steps that make things: allocating device memory, creating views, and compiling. The
// thread that needs a thing makes it, without the lock.
#include "vk/queue/queue.h"

static VkResult allocate_once_unlocking(wtex_queue *queue, const wtex_allocation *allocation,
                                        bool urgent) {
    wtex_queue_sweep_unlocking(queue, urgent); // its memory may be just what is needed
    queue->sharing_calls += allocation->shares_blocks;
    // A sweep that has begun may be a render thread's, which must not end up behind this call.
    while (allocation->shares_blocks && queue->sweeping_calls)
        wtex_lock_await_unlocking(queue->lock);
    wtex_unlock(queue->lock);
    VkResult result = allocation->allocate(queue->context, allocation->order);
    wtex_relock(queue->lock);
    queue->sharing_calls -= allocation->shares_blocks;
    return result;
}

wtex_status wtex_queue_allocate_unlocking(wtex_queue *queue, wtex_allocation *allocation) {
    wtex_context *context = queue->context;
    wtex_resources *resources = queue->resources;
    if (allocation->bytes > context->adapter.max_allocation)
        return wtex_too_large(allocation->bytes, context->adapter.max_allocation);
    if ((resources->lifetimes.unfinished.first || resources->lifetimes.streaming.first) &&
        !context->lost)
        WTEX_TRY(wtex_queue_poll(queue));
    allocation->result = allocate_once_unlocking(queue, allocation, allocation->shares_blocks);
    if (allocation->result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        wtex_staging_trim(&resources->staging);
        if (resources->lifetimes.garbage.first)
            allocation->result = allocate_once_unlocking(queue, allocation, true);
    }
    return wtex_vk_check(context, allocation->result, allocation->what);
}

wtex_status wtex_queue_add_block_unlocking(wtex_queue *queue, wtex_role role, uint64_t size,
                                           VkResult *result) {
    wtex_staging *staging = &queue->resources->staging;
    wtex_staging_block_order order = wtex_staging_order(staging, role, size);
    wtex_allocation allocation = {"creating staging memory", wtex_staging_block_allocate, &order,
                                  order.bytes};
    wtex_status status = wtex_queue_allocate_unlocking(queue, &allocation);
    wtex_staging_receive(staging, &order);
    *result = allocation.result;
    return status;
}

// Most drivers create a view at once, but lavapipe first waits for the submit that it is running.
static wtex_status create_view_unlocking(wtex_queue *queue, wtex_missing_view missing) {
    wtex_context *context = queue->context;
    VkImageView made;
    wtex_unlock(queue->lock);
    wtex_status status =
        wtex_create_view(context, missing.image->handle, &missing.view->key, &made);
    wtex_relock(queue->lock);
    if (!missing.view->handle) {
        missing.view->handle = made;
    } else { // another thread was quicker
        wtex_unlock(queue->lock);
        context->vk.vkDestroyImageView(context->device, made, NULL);
        wtex_relock(queue->lock);
    }
    return status;
}

wtex_status wtex_queue_create_view_unlocking(wtex_queue *queue, wtex_vk_image *image,
                                             const wtex_view_key *key) {
    wtex_cached_view *view = wtex_vk_image_view(queue->context, image, key);
    if (!view)
        return wtex_no_memory();
    return view->handle ? WTEX_OK : create_view_unlocking(queue, (wtex_missing_view){image, view});
}

static wtex_status create_views_unlocking(wtex_queue *queue, wtex_missing_views missing) {
    for (size_t i = 0; i < missing.count; i++)
        wtex_resource_pin(&missing.at[i].image->resource);
    wtex_status status = WTEX_OK;
    for (size_t i = 0; i < missing.count; i++) {
        if (status == WTEX_OK && !missing.at[i].view->handle)
            status = create_view_unlocking(queue, missing.at[i]);
        wtex_resource_unpin(&queue->resources->lifetimes, &missing.at[i].image->resource);
    }
    wtex_free(&queue->context->allocator, missing.at);
    return status;
}

static wtex_status meet_need_unlocking(wtex_queue *queue, wtex_need need) {
    if (need.kind == WTEX_NEED_BLOCK) {
        VkResult result;
        WTEX_TRY(wtex_queue_add_block_unlocking(queue, need.role, need.size, &result));
    } else if (need.kind == WTEX_NEED_SPARE) {
        wtex_allocation allocation = {"creating a spare image", wtex_spare_allocate, &need.spare};
        WTEX_TRY(wtex_queue_allocate_unlocking(queue, &allocation));
        wtex_spares_receive(&queue->resources->spares, need.spare.spare);
    } else if (need.kind == WTEX_NEED_VIEWS) {
        WTEX_TRY(create_views_unlocking(queue, need.views));
    } else {
        wtex_resource_pin(&need.image->resource);
        wtex_queue_await_host_copy_unlocking(queue, need.image);
        wtex_resource_unpin(&queue->resources->lifetimes, &need.image->resource);
    }
    return WTEX_AGAIN;
}

wtex_status wtex_queue_supply_unlocking(wtex_queue *queue, wtex_need need) {
    wtex_status status = meet_need_unlocking(queue, need);
    for (size_t i = 0; i < need.held.count; i++)
        wtex_slice_give_back(need.held.at[i]);
    wtex_free(&queue->context->allocator, need.held.at);
    return status;
}

wtex_status wtex_queue_pipeline_unlocking(wtex_queue *queue, const wtex_variant *variant,
                                          VkPipeline *pipeline) {
    wtex_pipelines *pipelines = &queue->resources->pipelines;
    *pipeline = wtex_pipelines_find(pipelines, variant);
    if (*pipeline)
        return WTEX_OK;
    VkPipeline compiled;
    wtex_unlock(queue->lock);
    wtex_status status = wtex_pipelines_compile(pipelines, variant, &compiled);
    wtex_relock(queue->lock);
    WTEX_TRY(status);
    WTEX_TRY(wtex_pipelines_add(pipelines, variant, compiled));
    *pipeline = wtex_pipelines_find(pipelines, variant);
    return WTEX_OK;
}

wtex_status wtex_queue_build_scatter_unlocking(wtex_queue *queue, const wtex_op *op) {
    wtex_vk_image *image = op->to.place.image;
    wtex_variant variant = wtex_scatter_variant(op);
    VkPipeline pipeline;
    wtex_resource_pin(&image->resource);
    wtex_status status = wtex_queue_pipeline_unlocking(queue, &variant, &pipeline);
    if (status == WTEX_OK)
        image->scatters_built |= wtex_scatter_bit(op);
    wtex_resource_unpin(&queue->resources->lifetimes, &image->resource);
    return status;
}
