// Reading textures into the caller's memory: at once, or through a readback.
#include "api/encoder.h"

#include <string.h>

struct wtex_readback {
    wtex_device *device;
    const char *label; // the texture's
    wtex_read_info info;
    wtex_download download;
    wtex_frame *frame; // if it is a frame's command
    void *copy;        // what wtex_readback_map gives, where that cannot be the staging
};

// A read, before and after its validation.
typedef struct request {
    const wtex_texture_copy *source;
    wtex_read_as as;
    wtex_read_info info;
} request;

static wtex_status check_whole(wtex_call *call, request *read) {
    return wtex_validate_texture_read(call->name, &read->source->texture->info, read->as,
                                      &read->info, &call->error);
}

static wtex_status check_box(wtex_call *call, request *read, wtex_extent extent) {
    return wtex_validate_read_texture(call->name, &call->device->info, read->source,
                                      wtex_copy_info_of(read->source), extent, read->as,
                                      &read->info, &call->error);
}

static wtex_read box_of(const request *read) {
    return (wtex_read){wtex_place_of(read->source), read->info.texels.size, read->as};
}

// `count` is of floats or, without `floats`, of bytes.
static wtex_status read_now_unlocking(wtex_call *call, wtex_status verdict, const request *read,
                                      void *data, size_t count, bool floats) {
    WTEX_TRY(verdict);
    call->label = read->source->texture->info.label;
    WTEX_TRY(wtex_validate_read_destination(call->name, call->label, read->info.bytes, data, count,
                                            floats, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    if (!read->info.bytes)
        return wtex_queue_flush_unlocking(&wtex_gpu_of(call)->queue);
    wtex_read box = box_of(read);
    return wtex_read_now_unlocking(&wtex_gpu_of(call)->transfers, &box, data);
}

wtex_status wtex_texture_read(wtex_texture *texture, void *data, size_t size) {
    request read = {.source = &(wtex_texture_copy){.texture = texture}, .as = WTEX_READ_BYTES};
    WTEX_ENTRY(texture, texture->device,
               read_now_unlocking(&call, check_whole(&call, &read), &read, data, size, false));
}

wtex_status wtex_texture_read_floats(wtex_texture *texture, float *data, size_t count) {
    request read = {.source = &(wtex_texture_copy){.texture = texture}, .as = WTEX_READ_FLOATS};
    WTEX_ENTRY(texture, texture->device,
               read_now_unlocking(&call, check_whole(&call, &read), &read, data, count, true));
}

wtex_status wtex_read_texture(wtex_device *device, const wtex_texture_copy *source,
                              wtex_extent extent, wtex_read_as as, void *data, size_t size) {
    request read = {.source = source, .as = as};
    WTEX_ENTRY(
        device, device,
        read_now_unlocking(&call, check_box(&call, &read, extent), &read, data, size, false));
}

static void free_readback(wtex_readback *readback) {
    wtex_download_end(wtex_allocator_of(readback->device), &readback->download);
    wtex_free(wtex_allocator_of(readback->device), readback->copy);
    if (readback->frame)
        wtex_frame_unref(readback->frame);
    wtex_object_free(readback->device, readback);
}

// With an encoder, the read is a command of its frame.
static wtex_status start_unlocking(wtex_call *call, wtex_status verdict, const request *read,
                                   wtex_encoder *encoder, wtex_readback **readback) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_TRY(verdict);
    WTEX_NEED(call, readback);
    WTEX_TRY(wtex_gpu_alive(gpu));
    wtex_texture *texture = read->source->texture;
    const char *label = call->label = texture->info.label;
    wtex_readback *made = wtex_object_new(call->device, sizeof *made, &label);
    if (!made)
        return wtex_no_memory();
    *made = (wtex_readback){.device = call->device, .label = label, .info = read->info};
    wtex_read box = box_of(read);
    wtex_status status = WTEX_OK;
    if (encoder) {
        made->frame = encoder->frame;
        made->frame->refs++;
        if (wtex_encoder_use_texture(encoder, texture, texture->generation) && read->info.bytes)
            status = wtex_download_record_unlocking(&gpu->transfers, &box, &encoder->recording.ops,
                                                    &made->download);
    } else {
        status = read->info.bytes
                     ? wtex_download_start_unlocking(&gpu->transfers, &box, &made->download)
                     : wtex_queue_flush_unlocking(&gpu->queue);
    }
    if (status == WTEX_OK)
        *readback = made;
    else
        free_readback(made);
    return status;
}

wtex_status wtex_texture_read_async(wtex_texture *texture, wtex_read_as as,
                                    wtex_readback **readback) {
    if (readback)
        *readback = NULL;
    request read = {.source = &(wtex_texture_copy){.texture = texture}, .as = as};
    WTEX_ENTRY(texture, texture->device,
               start_unlocking(&call, check_whole(&call, &read), &read, NULL, readback));
}

wtex_status wtex_read_texture_async(wtex_device *device, const wtex_texture_copy *source,
                                    wtex_extent extent, wtex_read_as as, wtex_readback **readback) {
    if (readback)
        *readback = NULL;
    request read = {.source = source, .as = as};
    WTEX_ENTRY(device, device,
               start_unlocking(&call, check_box(&call, &read, extent), &read, NULL, readback));
}

static wtex_status check_command(wtex_call *call, wtex_encoder *encoder, request *read,
                                 wtex_extent extent) {
    // No other command can depend on a read, so a refused one need not take them with it.
    WTEX_TRY(wtex_validate_encoder_read(call->name, &encoder->info, read->source,
                                        wtex_copy_info_of(read->source), extent, read->as,
                                        &read->info, &call->error));
    return wtex_encoder_accept(call, encoder, WTEX_OK, 0, 0);
}

wtex_status wtex_encoder_read(wtex_encoder *encoder, const wtex_texture_copy *source,
                              wtex_extent extent, wtex_read_as as, wtex_readback **readback) {
    if (readback)
        *readback = NULL;
    request read = {.source = source, .as = as};
    WTEX_ENTRY(encoder, encoder->device,
               start_unlocking(&call, check_command(&call, encoder, &read, extent), &read, encoder,
                               readback));
}

size_t wtex_readback_size(const wtex_readback *readback) {
    return readback ? (size_t)readback->info.bytes : 0;
}

wtex_extent wtex_readback_extent(const wtex_readback *readback) {
    if (!readback)
        return (wtex_extent){0};
    wtex_size size = readback->info.texels.size;
    return wtex_extent_of(size.width, size.height, size.depth);
}

// WTEX_OK once the read's frame has a ticket that covers its work.
static wtex_status await_frame_unlocking(wtex_call *call, wtex_frame *frame, bool wait) {
    if (!frame->ended)
        return wait ? wtex_validate_readback_wait(call->name, true, &call->error) : WTEX_PENDING;
    if (frame->ticket.timeline)
        return WTEX_OK;
    return frame->ending && !wait ? WTEX_PENDING : wtex_frame_signal_unlocking(frame);
}

// With `data` NULL it only waits, and makes the bytes readable where they are.
static wtex_status deliver_unlocking(wtex_call *call, wtex_readback *readback, void *data,
                                     uint64_t timeout_ns) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    wtex_frame *frame = readback->frame;
    call->label = readback->label;
    WTEX_TRY(wtex_gpu_alive(gpu));
    if (frame)
        WTEX_TRY(await_frame_unlocking(call, frame, timeout_ns));
    WTEX_TRY(wtex_download_collect_unlocking(&gpu->transfers, &readback->download,
                                             frame ? &frame->ticket : NULL, timeout_ns, data));
    // A frame's read of a destroyed texture has no parts, and never ran.
    if (!readback->download.held && readback->info.bytes && data) {
        wtex_unlock(&gpu->lock);
        memset(data, 0, (size_t)readback->info.bytes);
        wtex_relock(&gpu->lock);
    }
    return WTEX_OK;
}

static wtex_status collect_unlocking(wtex_call *call, wtex_readback *readback, void *data,
                                     size_t size, uint64_t timeout_ns) {
    WTEX_TRY(wtex_validate_read_destination(call->name, readback->label, readback->info.bytes, data,
                                            size, false, &call->error));
    return deliver_unlocking(call, readback, data, timeout_ns);
}

wtex_status wtex_readback_poll(wtex_readback *readback, void *data, size_t size) {
    WTEX_ENTRY(readback, readback->device, collect_unlocking(&call, readback, data, size, 0));
}

wtex_status wtex_readback_wait(wtex_readback *readback, void *data, size_t size) {
    WTEX_ENTRY(readback, readback->device,
               collect_unlocking(&call, readback, data, size, WTEX_FOREVER));
}

// For a finished read that is not the caller's bytes as it lies.
static wtex_status copy_out_unlocking(wtex_call *call, wtex_readback *readback) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    if (readback->info.bytes > SIZE_MAX)
        return wtex_no_memory();
    const wtex_allocator *allocator = &gpu->context.allocator;
    wtex_unlock(&gpu->lock);
    void *copy = wtex_allocate_unzeroed(allocator, (size_t)WTEX_MAX(readback->info.bytes, 1));
    wtex_relock(&gpu->lock);
    wtex_status status = copy ? deliver_unlocking(call, readback, copy, 0) : wtex_no_memory();
    if (status == WTEX_OK)
        readback->copy = copy;
    else
        wtex_free(allocator, copy);
    return status;
}

static wtex_status map_unlocking(wtex_call *call, wtex_readback *readback, uint64_t timeout_ns,
                                 const void **data) {
    WTEX_NEED(call, data);
    WTEX_TRY(deliver_unlocking(call, readback, NULL, timeout_ns));
    const void *in_place = wtex_download_in_place(&readback->download);
    if (!in_place && !readback->copy)
        WTEX_TRY(copy_out_unlocking(call, readback));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call))); // a destroy may be about to free the staging
    *data = in_place ? in_place : readback->copy;
    return WTEX_OK;
}

wtex_status wtex_readback_map(wtex_readback *readback, uint64_t timeout_ns, const void **data) {
    if (data)
        *data = NULL;
    WTEX_ENTRY(readback, readback->device, map_unlocking(&call, readback, timeout_ns, data));
}

void wtex_readback_release(wtex_readback *readback) {
    WTEX_QUIET_ENTRY(readback, readback->device, free_readback(readback));
}
