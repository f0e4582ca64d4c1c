// Transfers straight between the caller's memory and an image, by VK_EXT_host_image_copy. They
// bypass the queue, so they are only for an image that is unexposed and idle.
#ifndef WTEX_VK_TRANSFER_HOST_COPY_H
#define WTEX_VK_TRANSFER_HOST_COPY_H

#include "vk/transfer/transfer.h"

// False where neither of the functions below could work.
static inline bool wtex_may_host_copy(const wtex_vk_image *image) {
    return image->host_copyable && !image->resource.exposed;
}

// Writes a box of a pinned image if it can, and then returns true and sets `*status`. Otherwise
// nothing has changed, and the queue must do it.
bool wtex_host_write_unlocking(wtex_transfers *transfers, const wtex_place *to, wtex_size size,
                               const wtex_rows *rows, wtex_status *status);

// Reads a box of a pinned image if it can, and says whether it did.
bool wtex_host_read_unlocking(wtex_transfers *transfers, const wtex_place *from, wtex_size size,
                              const wtex_delivery *delivery);

#endif
