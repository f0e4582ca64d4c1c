#include "vk/transfer/host_copy.h"
#include "vk/transfer/upload.h"

// The texels that a transfer reaches.
typedef struct box {
    wtex_context *context;
    const wtex_place *place;
    wtex_size size;
} box;

// One transfer, in parts that the workers share.
typedef struct transfer {
    box where;
    wtex_transfers *transfers;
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

static bool is_brief(const transfer *job) {
    return wtex_shape_bytes(job->split.shape) < WTEX_BRIEF_BYTES;
}

WTEX_INLINE VkResult write_box(const wtex_context *context, const wtex_rows *rows,
                               const wtex_part *part, const wtex_place *place, wtex_size size,
                               uint8_t *bounce) {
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
    return context->host_copy.write(context->device, &info);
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
    VkResult result = job->where.context->host_copy.read(job->where.context->device, &info);
    if (bounce && result == VK_SUCCESS)
        wtex_deliver(job->delivery, bounce, offset, wtex_shape_bytes(part->shape));
    return result;
}

static void copy_part(void *argument, uint32_t index, uint32_t thread) {
    transfer *job = argument;
    // Another thread is waiting for the image. A copy that has spoilt nothing gives way to it, and
    // starts again through the queue.
    if (job->where.place->image->contended && !job->fallback && !is_brief(job))
        job->failed = true;
    if (job->failed)
        return;
    wtex_part part = wtex_split_part(&job->split, index);
    wtex_place place = wtex_part_place(&part, *job->where.place);
    wtex_size size = wtex_part_size(&part, &place, job->where.size.width);
    uint8_t *bounce =
        job->bounce.block ? wtex_slice_bytes(job->bounce) + thread * job->bounce_bytes : NULL;
    VkResult result = job->rows
                          ? write_box(job->where.context, job->rows, &part, &place, size, bounce)
                          : read_box(job, &part, &place, size, bounce);
    if (result != VK_SUCCESS)
        atomic_store(&job->failed, true);
}

// Needs no lock.
static void copy_all(transfer *job) {
    wtex_workers *workers = &job->transfers->workers;
    wtex_workers_run(workers, copy_part, job, job->split.count,
                     job->bounce.block ? WTEX_CONVERT_SHARE : WTEX_COPY_SHARE);
    // Left in the CPU's cache, these bytes could later land on what the device writes here.
    if (job->bounce.block)
        (void)wtex_slice_flush(job->where.context, job->bounce,
                               job->bounce_bytes * job->bounce_threads);
    if (!job->fallback || !job->failed)
        return;
    const wtex_piece *piece = job->fallback->pieces, *end = piece + job->fallback->reserved;
    for (uint64_t first = 0; piece < end; first += piece++->row_count)
        wtex_rows_gather_together(workers, job->rows, first, piece->row_count,
                                  wtex_slice_bytes(piece->slice), WTEX_INTO_CACHE);
}

WTEX_INLINE bool suits(const box *where) {
    return !where->context->profile[WTEX_HOST_COPY_OVERRUNS] ||
           wtex_place_covered(where->place, where->size);
}

// How many of the subresources that the box touches are uninitialized.
WTEX_INLINE uint32_t count_uninitialized(const box *where) {
    return wtex_vk_image_count_uninitialized(where->place->image,
                                             wtex_place_layers(where->place, where->size.depth));
}

WTEX_INLINE void note_written(const wtex_queue *queue, const box *where) {
    wtex_vk_image_note_written(where->place->image,
                               wtex_place_layers(where->place, where->size.depth),
                               queue->timeline->open_batch);
}

// Whether a copy can start now. Letting go of the lock may change the answers.
WTEX_INLINE bool is_available(const wtex_vk_image *image) {
    return !image->resource.exposed && !image->host_busy && !wtex_vk_image_awaits_acquire(image) &&
           (wtex_resource_was_idle(&image->resource) || wtex_resource_is_idle(&image->resource));
}

WTEX_INLINE bool can_write(const box *where) {
    const wtex_vk_image *image = where->place->image;
    return is_available(image) &&
           !(image->was_attachment && where->context->profile[WTEX_HOST_WRITES_RACE]) &&
           (!count_uninitialized(where) || wtex_place_covered(where->place, where->size));
}

static bool can_read(const box *where) {
    return is_available(where->place->image) && !count_uninitialized(where);
}

// Once a thread has had to wait for an image, no copy of it lets go of the lock again.
static bool is_welcome(const transfer *job) {
    return suits(&job->where) && (is_brief(job) || !job->where.place->image->contended);
}

static bool lay_out(const wtex_context *context, wtex_vk_image *image) {
    if (image->layout == image->desc.resting)
        return true;
    VkHostImageLayoutTransitionInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_HOST_IMAGE_LAYOUT_TRANSITION_INFO_EXT,
        .image = image->handle,
        .oldLayout = image->layout,
        .newLayout = image->desc.resting,
        .subresourceRange = wtex_vk_image_whole(image)};
    if (context->host_copy.transition(context->device, 1, &info) != VK_SUCCESS)
        return false;
    image->layout = image->desc.resting;
    image->fresh_mips = 0;
    return true;
}

static wtex_status take_bounce_unlocking(transfer *job) {
    const wtex_split *split = &job->split;
    job->bounce_threads = split->count > 1 ? job->transfers->workers.wanted + 1 : 1;
    job->bounce_bytes =
        (size_t)wtex_align((uint64_t)split->rows * split->layers * split->shape.row_bytes, 64);
    return wtex_queue_stage_unlocking(job->transfers->queue, WTEX_ROLE_SMALL_WRITE,
                                      job->bounce_bytes * job->bounce_threads, NULL, &job->bounce);
}

// The write cannot be taken back, so it is finished by steps that cannot fail. The flush is left to
// the submit, which can be repeated.
static void fall_back(const transfer *job) {
    for (uint32_t i = 0; i < job->fallback->reserved; i++)
        job->fallback->pieces[i].slice.block->buffer.unflushed = true;
    (void)wtex_upload_commit(job->fallback); // its room was promised
}

// Says whether the transfer was made, in one way or the other.
static bool copy_unlocking(transfer *job) {
    wtex_queue *queue = job->transfers->queue;
    wtex_vk_image *image = job->where.place->image;
    if (is_brief(job)) {
        copy_all(job);
    } else {
        uint32_t pieces = job->fallback ? job->fallback->reserved : 0;
        queue->promised_writes += pieces;
        image->host_busy = true;
        wtex_unlock(queue->lock);
        copy_all(job);
        wtex_relock(queue->lock);
        image->host_busy = false;
        queue->promised_writes -= pieces;
        wtex_lock_announce(queue->lock);
    }
    if (!job->failed) {
        if (job->rows)
            note_written(queue, &job->where);
        wtex_counter_add(&job->where.context->counters.host_copies, 1);
    } else if (job->fallback) {
        fall_back(job);
    }
    wtex_uploads_go_on(job->transfers, image);
    return !job->failed || job->fallback;
}

// ---- Writes

// Whether a write that failed halfway would spoil texels that can be read.
WTEX_INLINE bool has_contents(const box *where) {
    return count_uninitialized(where) <
           wtex_place_layers(where->place, where->size.depth).layerCount;
}

bool wtex_host_write_briefly(const wtex_queue *queue, const wtex_place *to, wtex_size size,
                             const wtex_rows *rows, bool sure_to_redo) {
    wtex_context *context = queue->context;
    const box where = {context, to, size};
    if (!suits(&where) || !can_write(&where) || (!sure_to_redo && has_contents(&where)) ||
        !lay_out(context, to->image) ||
        write_box(context, rows, &(wtex_part){rows->shape}, to, size, NULL) != VK_SUCCESS)
        return false;
    note_written(queue, &where);
    wtex_counter_add(&context->counters.host_copies, 1);
    return true;
}

static bool write_unlocking(transfer *job) {
    wtex_queue *queue = job->transfers->queue;
    wtex_vk_image *image = job->where.place->image;
    uint32_t pieces = job->fallback ? job->fallback->reserved : 0;
    if (!can_write(&job->where) || (!pieces && has_contents(&job->where)) ||
        (pieces && wtex_queue_reserve_writes(queue, pieces, 0) != WTEX_OK) ||
        !lay_out(job->where.context, image))
        return false;
    return copy_unlocking(job);
}

bool wtex_host_write_unlocking(wtex_transfers *transfers, const wtex_place *to, wtex_size size,
                               const wtex_rows *rows, wtex_status *status) {
    transfer job = {{transfers->queue->context, to, size},
                    transfers,
                    rows,
                    .split = wtex_split_by(rows->shape, WTEX_CHUNK)};
    if (!is_welcome(&job) || !can_write(&job.where))
        return false;
    wtex_upload fallback;
    *status = WTEX_OK;
    if (has_contents(&job.where)) {
        job.fallback = &fallback;
        *status =
            wtex_upload_reserve_box_unlocking(&fallback, transfers, to, size, rows->shape, false);
    }
    if (*status == WTEX_OK && !wtex_host_can_step(rows, to->image))
        *status = take_bounce_unlocking(&job);
    bool done = *status != WTEX_OK || write_unlocking(&job);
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
    transfer job = {{queue->context, from, size},
                    transfers,
                    .delivery = delivery,
                    .split = wtex_split_by(wtex_shape_of(from, size), WTEX_CHUNK)};
    if (!queue->context->profile[WTEX_HOST_COPY_READS] || !from->image->host_readable ||
        !is_welcome(&job))
        return false;
    // Any read submits the batched writes. It must wait for the image's work anyway, and is then
    // one pass over the bytes instead of two.
    if (wtex_queue_flush_unlocking(queue) ||
        wtex_queue_wait_unlocking(queue, from->image->resource.last_use, WTEX_FOREVER) ||
        (delivery->floats && take_bounce_unlocking(&job)))
        return false;
    bool copied = can_read(&job.where) && copy_unlocking(&job);
    if (job.bounce.block)
        wtex_slice_give_back(job.bounce);
    return copied;
}
