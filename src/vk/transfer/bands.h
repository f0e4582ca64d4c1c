// Sends the rows of a large write over the bus in bands. The workers fill several as one job, and
// the calling thread submits each as soon as it is full, while they go on with the next.
#ifndef WTEX_VK_TRANSFER_BANDS_H
#define WTEX_VK_TRANSFER_BANDS_H

#include "vk/transfer/transfer.h"

// The size of the bands for a transfer of `bytes`, or 0 if that is below the threshold.
uint64_t wtex_band_bytes(const wtex_queue *queue, uint64_t bytes, wtex_setting threshold);

// The same for a write. Its bands are submits, which are only in the way on a busy main queue.
uint64_t wtex_write_band_bytes(const wtex_queue *queue, uint64_t bytes);

// Tries to submit band `index`, whose rows are in `slice`, as wtex_queue_try_band_unlocking does.
// Any status but WTEX_OK and WTEX_AGAIN ends the write.
typedef wtex_status wtex_band_sender(void *owner, uint32_t index, wtex_slice slice);

typedef struct wtex_bands {
    wtex_transfers *transfers;
    const wtex_rows *rows;
    uint64_t first_row; // of those, at which `split` starts
    wtex_split split;
    wtex_backlog *backlog; // grows by the bands that are sent
    wtex_band_sender *send_unlocking;
    void *owner;
} wtex_bands;

wtex_status wtex_bands_send_unlocking(const wtex_bands *bands);

#endif
