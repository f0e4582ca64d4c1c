// The back end's half of the application's objects: images, views, buffers and frames.
#include "vk/gpu.h"

wtex_status wtex_gpu_create_image_unlocking(wtex_gpu *gpu, const wtex_vk_image_desc *desc,
                                            const char *label, wtex_vk_image **image) {
    wtex_image_order order;
    WTEX_TRY(wtex_vk_image_design(&gpu->context, &gpu->resources.support, desc, &order));
    wtex_resource *resource = &order.image->resource;
    wtex_allocation allocation = {"creating an image", wtex_vk_image_allocate, &order,
                                  resource->bytes, .shares_blocks = true};
    wtex_status status = wtex_queue_allocate_patiently_unlocking(&gpu->queue, &allocation);
    if (status != WTEX_OK) {
        wtex_vk_image_free(&gpu->context, resource);
        return status;
    }
    gpu->context.counters.used_bytes += wtex_memory_bytes(&gpu->context, order.image->memory);
    wtex_vk_name(&gpu->context, VK_OBJECT_TYPE_IMAGE, (uint64_t)order.image->handle, label);
    wtex_resource_track(&gpu->resources.lifetimes, resource);
    *image = order.image;
    return WTEX_OK;
}

wtex_status wtex_gpu_wrap_image_unlocking(wtex_gpu *gpu, const wtex_vk_image_desc *desc,
                                          const wtex_vulkan_image *given, const char *label,
                                          wtex_vk_image **image) {
    // The image may be one of wtex's own, and the planner cannot tell that the two are the same.
    WTEX_TRY(wtex_queue_finish_exposures_unlocking(&gpu->queue));
    wtex_vk_image *wrapped = wtex_vk_image_wrap(&gpu->context, desc, given);
    if (!wrapped)
        return wtex_no_memory();
    wtex_resource_track(&gpu->resources.lifetimes, &wrapped->resource);
    wtex_status status;
    do
        status = wtex_queue_expose_image_unlocking(&gpu->queue, wrapped, true);
    while (status == WTEX_AGAIN);
    if (status != WTEX_OK) {
        wtex_gpu_retire(gpu, &wrapped->resource);
        return status;
    }
    wtex_vk_name(&gpu->context, VK_OBJECT_TYPE_IMAGE, (uint64_t)wrapped->handle, label);
    *image = wrapped;
    return WTEX_OK;
}

wtex_status wtex_gpu_lend_view_unlocking(wtex_gpu *gpu, wtex_vk_image *image,
                                         const wtex_view_key *key, const char *label,
                                         wtex_lent_view **view) {
    // Some drivers hold up the creation of a view for as long as their queue is running a submit.
    wtex_resource_pin(&image->resource);
    wtex_unlock(&gpu->lock);
    wtex_status status = wtex_lent_view_create(&gpu->context, image->handle, key, view);
    wtex_relock(&gpu->lock);
    if (status == WTEX_OK) {
        wtex_vk_name(&gpu->context, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)(*view)->handle, label);
        wtex_resource_track(&gpu->resources.lifetimes, &(*view)->resource);
    }
    wtex_resource_unpin(&gpu->resources.lifetimes, &image->resource);
    return status;
}

static wtex_status find_slot_unlocking(wtex_gpu *gpu, wtex_buffer_order *order) {
    if (!wtex_arena_suits(order) || wtex_arenas_take_slot(&gpu->resources.arenas, order))
        return WTEX_OK;
    wtex_arena *arena = NULL;
    wtex_allocation allocation = {"creating a buffer", wtex_arena_allocate, (void *)&arena,
                                  WTEX_ARENA_BYTES, .shares_blocks = true};
    WTEX_TRY(wtex_queue_allocate_patiently_unlocking(&gpu->queue, &allocation));
    wtex_arenas_receive(&gpu->resources.arenas, arena, order);
    return WTEX_OK;
}

wtex_status wtex_gpu_create_buffer_unlocking(wtex_gpu *gpu, wtex_buffer_order order,
                                             const char *label, wtex_vk_buffer **buffer) {
    wtex_allocation allocation = {"creating a buffer", wtex_vk_buffer_allocate, &order, order.size,
                                  .shares_blocks = true};
    WTEX_TRY(find_slot_unlocking(gpu, &order));
    wtex_status status = wtex_queue_allocate_patiently_unlocking(&gpu->queue, &allocation);
    wtex_arena_end_order(&order);
    WTEX_TRY(status);
    *buffer = order.buffer;
    wtex_vk_name(&gpu->context, VK_OBJECT_TYPE_BUFFER, (uint64_t)order.buffer->handle, label);
    wtex_resource_track(&gpu->resources.lifetimes, &order.buffer->resource);
    return WTEX_OK;
}

static void free_shadow(wtex_context *context, wtex_resource *resource) {
    wtex_free(&context->allocator, resource);
}

wtex_shadow *wtex_gpu_create_shadow_unlocking(wtex_gpu *gpu, uint64_t size) {
    if (size > SIZE_MAX - sizeof(wtex_shadow))
        return NULL;
    wtex_unlock(&gpu->lock);
    wtex_shadow *shadow = wtex_allocate(&gpu->context.allocator, sizeof *shadow + (size_t)size);
    wtex_relock(&gpu->lock);
    if (shadow)
        shadow->resource.free = free_shadow;
    return shadow;
}

void wtex_gpu_drop_shadow(wtex_gpu *gpu, wtex_shadow *shadow) {
    if (gpu->closed)
        free_shadow(&gpu->context, &shadow->resource);
    else
        wtex_resource_discard(&gpu->resources.lifetimes, &shadow->resource);
}

void wtex_gpu_retire(wtex_gpu *gpu, wtex_resource *resource) {
    if (gpu->closed)
        return;
    // The next ticket must cover the application's submits, even if a pin or a frame keeps it.
    if (resource->exposed)
        gpu->queue.owed_batch = gpu->resources.timeline.open_batch;
    wtex_resource_retire(&gpu->resources.lifetimes, resource);
}

void wtex_gpu_open_frame(wtex_gpu *gpu, wtex_open_frame *frame) {
    wtex_lifetimes_open_frame(&gpu->resources.lifetimes, frame);
}

void wtex_gpu_close_frame(wtex_gpu *gpu, wtex_open_frame *frame) {
    wtex_lifetimes_close_frame(&gpu->resources.lifetimes, frame);
    gpu->queue.owed_batch = gpu->resources.timeline.open_batch;
}

wtex_status wtex_gpu_record_frame_unlocking(wtex_gpu *gpu, wtex_open_frame *frame,
                                            const wtex_frame_commands *commands) {
    wtex_plan *plan = gpu->queue.frame_plan;
    wtex_status status = wtex_plan_frame(plan, commands);
    if (status == WTEX_OK)
        frame->bytes += wtex_plan_bytes(plan);
    return status == WTEX_AGAIN ? wtex_queue_supply_unlocking(&gpu->queue, wtex_plan_need(plan))
                                : status;
}
