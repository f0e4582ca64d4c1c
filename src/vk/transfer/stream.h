// Writes into a fresh image, which the main queue has not used yet. Nobody can see its texels, so
// the bands go straight into it on the transfer queue. The main queue acquires the image at its
// first use or exposure, which keeps WebGPU's order.
#ifndef WTEX_VK_TRANSFER_STREAM_H
#define WTEX_VK_TRANSFER_STREAM_H

#include "vk/transfer/transfer.h"

// False where a write of `bytes` to this mip would not stream.
static inline bool wtex_may_stream(const wtex_queue *queue, const wtex_place *to, uint64_t bytes) {
    return bytes >= queue->context->profile[WTEX_LEAST_STREAMED_BYTES] &&
           to->image->fresh_mips >> to->mip & 1;
}

// Streams a box of a pinned image if it can, and then returns true and sets `*status`. Otherwise
// nothing has changed, and the main queue must do it. The bytes are `rows` or, if it is given,
// already in the held slice `staged`, in their shape.
bool wtex_stream_unlocking(wtex_transfers *transfers, const wtex_place *to, wtex_size size,
                           const wtex_rows *rows, const wtex_slice *staged, wtex_status *status);

#endif
