#include "vk/transfer/host_copy.h"
#include "vk/transfer/upload.h"

// One transfer, in parts that the workers share.
typedef struct transfer {
    wtex_context *context;
    wtex_transfers *transfers;
    const wtex_place *place;
    wtex_size size;
    const wtex_rows *rows;         // of a write
    const wtex_delivery *delivery; // of a read
    wtex_split split;
    // Where the caller's bytes are not the texels, each thread has room for one part here.
    wtex_slice bounce;
    size_t bounce_bytes, bounce_threads;
    // Staging for the whole of a write, in case the driver fails halfway through it.
    wtex_upload *fallback;
    atomic_bool failed;
} transfer;

static VkResult write_box(const transfer *job, const wtex_part *part, const wtex_place *place,
                          wtex_size size, uint8_t *bounce) {
    const wtex_rows *rows = job->rows;
    const wtex_format_info *format = place->image->format_info;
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
            (uint32_t)(step >> wtex_log2(format->block_bytes)) * format->block_width;
        if (size.depth > 1)
            region.memoryImageHeight = (uint32_t)(rows->layer_step / step) * format->block_height;
    }
    VkCopyMemoryToImageInfoEXT info = {.sType = VK_STRUCTURE_TYPE_COPY_MEMORY_TO_IMAGE_INFO_EXT,
                                       .dstImage = place->image->handle,
                                       .dstImageLayout = place->image->desc.resting,
                                       .regionCount = 1,
                                       .pRegions = &region};
    return job->context->host_copy.write(job->context->device, &info);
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
                                       .srcImage = place->image->handle,
                                       .srcImageLayout = place->image->desc.resting,
                                       .regionCount = 1,
                                       .pRegions = &region};
    VkResult result = job->context->host_copy.read(job->context->device, &info);
    if (bounce && result == VK_SUCCESS)
        wtex_deliver(job->delivery, bounce, offset, wtex_shape_bytes(part->shape));
    return result;
}

static void copy_part(void *argument, uint32_t index, uint32_t thread) {
    transfer *job = argument;
    wtex_part part = wtex_split_part(&job->split, index);
    wtex_place place = wtex_part_place(&part, *job->place);
    wtex_size size = wtex_part_size(&part, &place, job->size.width);
    uint8_t *bounce =
        job->bounce.block ? wtex_slice_bytes(job->bounce) + thread * job->bounce_bytes : NULL;
    if ((job->rows ? write_box : read_box)(job, &part, &place, size, bounce) != VK_SUCCESS)
        atomic_store(&job->failed, true);
}

// Needs no lock.
static void copy_all(transfer *job) {
    wtex_workers *workers = &job->transfers->workers;
    wtex_workers_run(workers, copy_part, job, job->split.count);
    // Left in the CPU's cache, these bytes could later land on what the device writes here.
    if (job->bounce.block)
        (void)wtex_slice_flush(job->context, job->bounce, job->bounce_bytes * job->bounce_threads);
    if (!job->fallback || !job->failed)
        return;
    const wtex_piece *piece = job->fallback->pieces, *end = piece + job->fallback->reserved;
    for (uint64_t first = 0; piece < end; first += piece++->row_count)
        wtex_rows_gather_together(workers, job->rows, first, piece->row_count,
                                  wtex_slice_bytes(piece->slice));
}

static bool is_brief(const transfer *job) {
    return wtex_shape_bytes(job->split.shape) < WTEX_BRIEF_BYTES;
}

static bool suits(const transfer *job) {
    const uint64_t *profile = job->context->profile;
    const wtex_vk_image *image = job->place->image;
    if (profile[WTEX_HOST_COPY_OVERRUNS] && !wtex_place_covered(job->place, job->size))
        return false;
    // Whatever else wants the image must wait for a copy that runs without the lock. So one is made
    // only where no other thread is likely to: by the thread that created the image.
    return is_brief(job) || (!image->contended && (profile[WTEX_HOST_COPY_FORCED] ||
                                                   image->creator == wtex_thread_number()));
}

// How many of the subresources that the box touches are uninitialized.
static uint32_t count_uninitialized(const transfer *job) {
    const wtex_vk_image *image = job->place->image;
    VkImageSubresourceLayers at = wtex_place_layers(job->place, job->size.depth);
    uint32_t count = 0;
    for (uint32_t i = 0; image->uninitialized_layers && i < at.layerCount; i++)
        count += image->uninitialized[at.baseArrayLayer + i] >> at.mipLevel & 1;
    return count;
}

static void mark_initialized(const transfer *job) {
    wtex_vk_image *image = job->place->image;
    VkImageSubresourceLayers at = wtex_place_layers(job->place, job->size.depth);
    for (uint32_t i = 0; image->uninitialized_layers && i < at.layerCount; i++) {
        uint32_t layer = at.baseArrayLayer + i;
        wtex_vk_image_set_uninitialized(image, layer,
                                        image->uninitialized[layer] & ~(1U << at.mipLevel));
    }
}

// Whether the copy can start now. Letting go of the lock may change the answer.
static bool can_start(const transfer *job) {
    const wtex_vk_image *image = job->place->image;
    if (image->resource.exposed || image->host_busy || !wtex_resource_is_idle(&image->resource))
        return false;
    if (!job->rows)
        return !count_uninitialized(job);
    return !(image->was_attachment && job->context->profile[WTEX_HOST_WRITES_RACE]) &&
           (!count_uninitialized(job) || wtex_place_covered(job->place, job->size));
}

static bool lay_out(const wtex_context *context, wtex_vk_image *image) {
    VkHostImageLayoutTransitionInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_HOST_IMAGE_LAYOUT_TRANSITION_INFO_EXT,
        .image = image->handle,
        .oldLayout = image->layout,
        .newLayout = image->desc.resting,
        .subresourceRange = wtex_vk_image_whole(image)};
    if (context->host_copy.transition(context->device, 1, &info) != VK_SUCCESS)
        return false;
    image->layout = image->desc.resting;
    return true;
}

static wtex_status take_bounce_unlocking(transfer *job) {
    const wtex_split *split = &job->split;
    job->bounce_threads = split->count > 1 ? job->transfers->workers.wanted + 1 : 1;
    job->bounce_bytes =
        wtex_align((uint64_t)split->rows * split->layers * split->shape.row_bytes, 64);
    return wtex_queue_stage_unlocking(job->transfers->queue, WTEX_ROLE_SMALL_WRITE,
                                      job->bounce_bytes * job->bounce_threads, 0, &job->bounce);
}

// Says whether every part was copied.
static bool copy_unlocking(transfer *job) {
    wtex_lock *lock = job->transfers->queue->lock;
    wtex_vk_image *image = job->place->image;
    if (is_brief(job)) {
        copy_all(job);
    } else {
        image->host_busy = true;
        wtex_unlock(lock);
        copy_all(job);
        wtex_relock(lock);
        image->host_busy = false;
        wtex_lock_announce(lock);
    }
    if (!job->failed)
        wtex_counter_add(&job->context->counters.host_copies, 1);
    return !job->failed;
}

// ---- Writes

// Whether Vulkan can step through the caller's rows: forwards, by whole blocks, and within 31 bits.
static bool steppable(const wtex_rows *rows, const wtex_format_info *format) {
    const uint64_t longest = (uint64_t)1 << 27;
    uint64_t step = (uint64_t)rows->row_step;
    return rows->data && step < longest && rows->layer_step < longest * 8 &&
           !(step & (format->block_bytes - 1U));
}

// Whether a write that failed halfway would spoil texels that can be read.
static bool has_contents(const transfer *job) {
    return count_uninitialized(job) < wtex_place_layers(job->place, job->size.depth).layerCount;
}

static bool write_unlocking(transfer *job, wtex_status *status) {
    wtex_queue *queue = job->transfers->queue;
    wtex_vk_image *image = job->place->image;
    uint32_t pieces = job->fallback ? job->fallback->reserved : 0;
    if (!can_start(job) || (!pieces && has_contents(job)) ||
        (pieces && wtex_queue_reserve_writes(queue, pieces, 0) != WTEX_OK) ||
        (image->layout != image->desc.resting && !lay_out(job->context, image)))
        return false;
    queue->promised_writes += pieces;
    bool copied = copy_unlocking(job);
    queue->promised_writes -= pieces;
    if (copied)
        mark_initialized(job);
    if (copied || !pieces)
        return copied;
    // The write cannot be taken back now, so it is finished by steps that cannot fail. The flush
    // is left to the submit, which can be repeated.
    for (uint32_t i = 0; i < pieces; i++)
        job->fallback->pieces[i].slice.block->buffer.unflushed = true;
    *status = wtex_upload_commit(job->fallback);
    return true;
}

bool wtex_host_write_unlocking(wtex_transfers *transfers, const wtex_place *to, wtex_size size,
                               const wtex_rows *rows, wtex_status *status) {
    transfer job = {transfers->queue->context,
                    transfers,
                    to,
                    size,
                    rows,
                    .split = wtex_split_by(rows->shape, WTEX_CHUNK)};
    if (!suits(&job) || !can_start(&job))
        return false;
    wtex_upload fallback;
    *status = WTEX_OK;
    if (has_contents(&job)) {
        job.fallback = &fallback;
        *status =
            wtex_upload_reserve_box_unlocking(&fallback, transfers, to, size, rows->shape, false);
    }
    if (*status == WTEX_OK && !steppable(rows, to->image->format_info))
        *status = take_bounce_unlocking(&job);
    bool done = *status != WTEX_OK || write_unlocking(&job, status);
    if (job.bounce.block)
        wtex_slice_give_back(job.bounce);
    if (job.fallback)
        (void)wtex_upload_end(&fallback, WTEX_OK);
    return done;
}

// ---- Reads

bool wtex_host_read_unlocking(wtex_transfers *transfers, const wtex_place *from, wtex_size size,
                              const wtex_delivery *delivery) {
    wtex_queue *queue = transfers->queue;
    transfer job = {queue->context,
                    transfers,
                    from,
                    size,
                    .delivery = delivery,
                    .split = wtex_split_by(wtex_shape_of(from, size), WTEX_CHUNK)};
    if (!queue->context->profile[WTEX_HOST_COPY_READS] || !suits(&job))
        return false;
    // Any read submits the batched writes. It must wait for the image's work anyway, and is then
    // one pass over the bytes instead of two.
    if (wtex_queue_flush_unlocking(queue) ||
        wtex_queue_wait_unlocking(queue, from->image->resource.last_use, WTEX_FOREVER) ||
        (delivery->floats && take_bounce_unlocking(&job)))
        return false;
    bool copied = can_start(&job) && copy_unlocking(&job);
    if (job.bounce.block)
        wtex_slice_give_back(job.bounce);
    return copied;
}
