// The application's frames.
#include "api/encoder.h"

static wtex_status begin(wtex_call *call, wtex_frame **frame) {
    wtex_gpu *gpu = wtex_gpu_of(call);
    WTEX_NEED(call, frame);
    WTEX_TRY(wtex_queue_poll(&gpu->queue));
    const char *no_label = NULL;
    wtex_frame *made = wtex_object_new(call->device, sizeof *made, &no_label);
    if (!made)
        return wtex_no_memory();
    made->device = call->device;
    made->refs = 1;
    wtex_gpu_open_frame(gpu, &made->open);
    *frame = made;
    return WTEX_OK;
}

wtex_status wtex_frame_begin(wtex_device *device, wtex_frame **frame) {
    if (frame)
        *frame = NULL;
    WTEX_ENTRY(device, device, begin(&call, frame));
}

void wtex_frame_unref(wtex_frame *frame) {
    if (!--frame->refs)
        wtex_object_free(frame->device, frame);
}

wtex_status wtex_frame_signal_unlocking(wtex_frame *frame) {
    wtex_gpu *gpu = &frame->device->gpu;
    WTEX_TRY(wtex_queue_flush_unlocking(&gpu->queue));
    frame->ticket = wtex_gpu_latest(gpu);
    wtex_ticket_note_bytes(frame->ticket, frame->open.bytes);
    return WTEX_OK;
}

static wtex_status end_unlocking(wtex_frame *frame, uint64_t *ticket) {
    wtex_gpu_close_frame(&frame->device->gpu, &frame->open);
    frame->ended = frame->ending = true;
    wtex_status status = wtex_frame_signal_unlocking(frame);
    frame->ending = false;
    if (ticket && status == WTEX_OK)
        *ticket = frame->ticket.value;
    wtex_frame_unref(frame);
    return status;
}

wtex_status wtex_frame_end(wtex_frame *frame, uint64_t *ticket) {
    if (ticket)
        *ticket = 0;
    WTEX_ENTRY(frame, frame->device, end_unlocking(frame, ticket));
}
