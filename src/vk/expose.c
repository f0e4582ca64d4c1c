// Handing a resource to the application, after which nothing about it may be lazy.
#include "vk/transfer.h"

wtex_status wtex_expose_surface(wtex_gpu *gpu, wtex_surface *surface) {
    wtex_resource *resource = &surface->resource;
    if (resource->exposed)
        return WTEX_OK;
    wtex_host_copy_await(gpu, surface);
    if (surface->blank_layers || surface->layout != surface->desc.resting ||
        resource->queued_in == gpu->queue.epoch)
        WTEX_TRY(wtex_queue_settle(
            gpu, &(wtex_op){.kind = WTEX_OP_SETTLE_IMAGE, .to.place.surface = surface}));
    resource->exposed = true;
    return WTEX_OK;
}

wtex_status wtex_expose_store(wtex_gpu *gpu, wtex_store *store) {
    wtex_resource *resource = &store->resource;
    if (!resource->exposed && (store->blank || resource->queued_in == gpu->queue.epoch))
        WTEX_TRY(wtex_queue_settle(
            gpu, &(wtex_op){.kind = WTEX_OP_SETTLE_BUFFER, .to.span.store = store}));
    resource->exposed = true;
    return WTEX_OK;
}
