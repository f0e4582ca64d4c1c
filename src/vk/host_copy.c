#include "vk/gpu.h"

static uint32_t layout_bits(const VkImageLayout *layouts, uint32_t count) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++)
        if ((uint32_t)layouts[i] < 32)
            bits |= 1U << layouts[i];
    return bits;
}

void wtex_host_copy_open(wtex_gpu *gpu) {
    wtex_host_copy *host = &gpu->host;
    bool extension = gpu->link.enabled.host_copy_extension;
#define LOAD(name)                                                                                 \
    (PFN_##name##EXT) gpu->link.vk.vkGetDeviceProcAddr(gpu->device, extension ? #name "EXT" : #name)
    host->write = LOAD(vkCopyMemoryToImage);
    host->read = LOAD(vkCopyImageToMemory);
    host->transition = LOAD(vkTransitionImageLayout);
#undef LOAD
    if (!host->write || !host->read || !host->transition)
        return;
    VkImageLayout sources[64], targets[64];
    VkPhysicalDeviceHostImageCopyPropertiesEXT copies = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_PROPERTIES_EXT,
        .copySrcLayoutCount = WTEX_LENGTH(sources),
        .pCopySrcLayouts = sources,
        .copyDstLayoutCount = WTEX_LENGTH(targets),
        .pCopyDstLayouts = targets};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &copies};
    gpu->link.vk.vkGetPhysicalDeviceProperties2(gpu->link.adapter.handle, &all);
    host->layouts = layout_bits(sources, copies.copySrcLayoutCount) &
                    layout_bits(targets, copies.copyDstLayoutCount);
}

bool wtex_host_copy_suits(const wtex_gpu *gpu, const wtex_surface *surface) {
    const wtex_host_copy *host = &gpu->host;
    wtex_usage usage = WTEX_USAGE_COPY_DST | (host->reads ? WTEX_USAGE_COPY_SRC : 0);
    uint32_t layout = surface->desc.resting;
    return (surface->desc.usage & usage) && surface->resource.bytes <= host->largest_image &&
           layout < 32 && host->layouts >> layout & 1;
}

void wtex_host_copy_await(wtex_gpu *gpu, wtex_surface *surface) {
    if (!atomic_load(&surface->host_busy))
        return;
    pthread_mutex_lock(&gpu->host.lock);
    while (atomic_load(&surface->host_busy))
        pthread_cond_wait(&gpu->host.finished, &gpu->host.lock);
    pthread_mutex_unlock(&gpu->host.lock);
}

// One transfer, in parts that the workers share.
typedef struct transfer {
    wtex_gpu *gpu;
    const wtex_place *place;
    wtex_size size;
    const wtex_rows *rows;         // of a write
    const wtex_delivery *delivery; // of a read
    wtex_split split;
    uint8_t *bounce; // a part's worth for each thread, where the caller's bytes are not the texels
    size_t bounce_bytes;
    atomic_bool failed;
} transfer;

static bool available(wtex_gpu *gpu, wtex_surface *surface) {
    return surface->host_copyable && !surface->resource.exposed &&
           !atomic_load(&surface->host_busy) && wtex_resource_idle(gpu, &surface->resource);
}

static bool is_safe_box(const wtex_gpu *gpu, const wtex_place *place, wtex_size size) {
    return !gpu->traits.host_overruns_boxes || wtex_place_covered(place, size);
}

static bool has_blanks(const wtex_place *place, wtex_size size) {
    VkImageSubresourceLayers at = wtex_place_layers(place, size.depth);
    for (uint32_t i = 0; place->surface->blank_layers && i < at.layerCount; i++)
        if (place->surface->blank[at.baseArrayLayer + i] >> place->mip & 1)
            return true;
    return false;
}

static void clear_blanks(const wtex_place *place, wtex_size size) {
    wtex_surface *surface = place->surface;
    VkImageSubresourceLayers at = wtex_place_layers(place, size.depth);
    for (uint32_t i = 0; surface->blank_layers && i < at.layerCount; i++) {
        uint32_t layer = at.baseArrayLayer + i;
        wtex_surface_set_blank(surface, layer, surface->blank[layer] & ~(1U << place->mip));
    }
}

static VkResult write_box(const transfer *job, const wtex_part *part, const wtex_place *place,
                          wtex_size size, uint8_t *bounce) {
    const wtex_rows *rows = job->rows;
    const wtex_format_info *format = place->surface->row;
    VkMemoryToImageCopyEXT region = {.sType = VK_STRUCTURE_TYPE_MEMORY_TO_IMAGE_COPY_EXT,
                                     .pHostPointer = bounce,
                                     .imageSubresource = wtex_place_layers(place, size.depth),
                                     .imageOffset = wtex_place_offset(place),
                                     .imageExtent = wtex_place_extent(place, size)};
    if (bounce) {
        wtex_rows_gather(rows, part->first, wtex_shape_rows(part->shape), bounce);
    } else {
        uint64_t step = (uint64_t)rows->row_step;
        region.pHostPointer = rows->data + part->layer * rows->layer_step + part->row * step;
        region.memoryRowLength =
            (uint32_t)(step >> __builtin_ctz(format->block_bytes)) * format->block_width;
        if (size.depth > 1)
            region.memoryImageHeight = (uint32_t)(rows->layer_step / step) * format->block_height;
    }
    VkCopyMemoryToImageInfoEXT info = {.sType = VK_STRUCTURE_TYPE_COPY_MEMORY_TO_IMAGE_INFO_EXT,
                                       .dstImage = place->surface->handle,
                                       .dstImageLayout = place->surface->desc.resting,
                                       .regionCount = 1,
                                       .pRegions = &region};
    return job->gpu->host.write(job->gpu->device, &info);
}

static VkResult read_box(const transfer *job, const wtex_part *part, const wtex_place *place,
                         wtex_size size, uint8_t *bounce) {
    uint64_t offset = part->first * part->shape.row_bytes;
    VkImageToMemoryCopyEXT region = {.sType = VK_STRUCTURE_TYPE_IMAGE_TO_MEMORY_COPY_EXT,
                                     .pHostPointer = bounce ? bounce : job->delivery->out + offset,
                                     .imageSubresource = wtex_place_layers(place, size.depth),
                                     .imageOffset = wtex_place_offset(place),
                                     .imageExtent = wtex_place_extent(place, size)};
    VkCopyImageToMemoryInfoEXT info = {.sType = VK_STRUCTURE_TYPE_COPY_IMAGE_TO_MEMORY_INFO_EXT,
                                       .srcImage = place->surface->handle,
                                       .srcImageLayout = place->surface->desc.resting,
                                       .regionCount = 1,
                                       .pRegions = &region};
    VkResult result = job->gpu->host.read(job->gpu->device, &info);
    if (bounce && result == VK_SUCCESS)
        wtex_deliver(job->delivery, bounce, offset, wtex_shape_bytes(part->shape));
    return result;
}

static void copy_part(void *argument, uint32_t index, uint32_t thread) {
    transfer *job = argument;
    wtex_part part = wtex_split_part(&job->split, index);
    wtex_place place = wtex_part_place(&part, *job->place);
    wtex_size size = wtex_part_size(&part, &place, job->size.width);
    uint8_t *bounce = job->bounce ? job->bounce + thread * job->bounce_bytes : NULL;
    if ((job->rows ? write_box : read_box)(job, &part, &place, size, bounce) != VK_SUCCESS)
        atomic_store(&job->failed, true);
}

static void copy_all(transfer *job) {
    wtex_workers_run(&job->gpu->workers, copy_part, job, job->split.count);
    if (job->rows && !atomic_load(&job->failed))
        clear_blanks(job->place, job->size);
}

// The image is marked busy, so whatever else wants it waits, and all other calls go on.
static void copy_without_lock(transfer *job) {
    wtex_gpu *gpu = job->gpu;
    wtex_surface *surface = job->place->surface;
    atomic_store(&surface->host_busy, true);
    wtex_gpu_step_out(gpu);
    copy_all(job);
    pthread_mutex_lock(&gpu->host.lock);
    atomic_store(&surface->host_busy, false);
    pthread_cond_broadcast(&gpu->host.finished);
    pthread_mutex_unlock(&gpu->host.lock);
    wtex_gpu_step_in(gpu);
}

// A copy that fails may have written a part. The queue then writes all of it again.
static bool run(transfer *job, wtex_shape shape, bool bounces) {
    wtex_gpu *gpu = job->gpu;
    job->split = wtex_split_by(shape, WTEX_CHUNK);
    uint32_t threads = job->split.count > 1 ? gpu->workers.wanted + 1 : 1;
    wtex_slice slice = {0};
    if (bounces) {
        job->bounce_bytes =
            wtex_align((uint64_t)job->split.rows * job->split.layers * shape.row_bytes, 64);
        if (wtex_staging_take_now(gpu, WTEX_ROLE_UPLOAD, job->bounce_bytes * threads, &slice))
            return false;
        job->bounce = wtex_slice_bytes(slice);
    }
    if (wtex_shape_bytes(shape) < WTEX_LARGE_TRANSFER)
        copy_all(job);
    else
        copy_without_lock(job);
    if (bounces) {
        // Left in the CPU's cache, these bytes could later land on what the device writes here.
        (void)wtex_store_flush(gpu, slice.store, slice.offset, job->bounce_bytes * threads);
        wtex_staging_give_back(slice);
    }
    bool copied = !atomic_load(&job->failed);
    gpu->stats.host_copies += copied;
    return copied;
}

static bool lay_out(wtex_gpu *gpu, wtex_surface *surface) {
    VkHostImageLayoutTransitionInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_HOST_IMAGE_LAYOUT_TRANSITION_INFO_EXT,
        .image = surface->handle,
        .oldLayout = surface->layout,
        .newLayout = surface->desc.resting,
        .subresourceRange = wtex_surface_whole(surface)};
    if (gpu->host.transition(gpu->device, 1, &info) != VK_SUCCESS)
        return false;
    surface->layout = surface->desc.resting;
    return true;
}

// Whether Vulkan can step through the caller's rows: forwards, by whole blocks, and within 31 bits.
static bool steppable(const wtex_rows *rows, const wtex_format_info *format) {
    const uint64_t longest = (uint64_t)1 << 27;
    uint64_t step = (uint64_t)rows->row_step;
    return rows->data && step < longest && rows->layer_step < longest * 8 &&
           !(step & (format->block_bytes - 1U));
}

bool wtex_host_write(wtex_gpu *gpu, const wtex_place *to, wtex_size size, const wtex_rows *rows) {
    wtex_surface *surface = to->surface;
    if (!available(gpu, surface) || !is_safe_box(gpu, to, size) ||
        (has_blanks(to, size) && !wtex_place_covered(to, size)) ||
        (surface->layout != surface->desc.resting && !lay_out(gpu, surface)))
        return false;
    transfer job = {.gpu = gpu, .place = to, .size = size, .rows = rows};
    return run(&job, rows->shape, !steppable(rows, surface->row));
}

bool wtex_host_read(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                    const wtex_delivery *delivery) {
    wtex_surface *surface = from->surface;
    if (!gpu->host.reads || !surface->host_copyable || surface->resource.exposed ||
        !is_safe_box(gpu, from, size))
        return false;
    // Any read submits the batched writes. It must wait for the image's work anyway, and is then
    // one pass over the bytes instead of two.
    if (wtex_queue_flush(gpu) || wtex_queue_wait(gpu, surface->resource.last_use, WTEX_FOREVER) ||
        !available(gpu, surface) || has_blanks(from, size))
        return false;
    transfer job = {.gpu = gpu, .place = from, .size = size, .delivery = delivery};
    return run(&job, wtex_shape_of(from, size), delivery->floats);
}
