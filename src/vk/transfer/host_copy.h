// Transfers straight between the caller's memory and an image, by VK_EXT_host_image_copy. They
// bypass the queue, so they are only for an image that is unexposed and idle.
#ifndef WTEX_VK_TRANSFER_HOST_COPY_H
#define WTEX_VK_TRANSFER_HOST_COPY_H

#include "vk/transfer/transfer.h"

// False where none of the functions below could work.
static inline bool wtex_may_host_copy(const wtex_vk_image *image) {
    return image->host_copyable && !image->resource.exposed;
}

// Whether Vulkan can step through the caller's rows: forwards, by whole blocks, and within 31 bits.
static inline bool wtex_host_can_step(const wtex_rows *rows, const wtex_vk_image *image) {
    const uint64_t longest = (uint64_t)1 << 27;
    uint64_t step = (uint64_t)rows->row_step;
    return rows->data && step < longest && rows->layer_step < longest * 8 &&
           !(step & (image->format_info->block_bytes - 1U));
}

// Writes such rows in one call, with the lock, and says whether it did. A driver that fails may
// have written a part, so texels that can be read are left alone unless the caller is
// `sure_to_redo` it.
bool wtex_host_write_briefly(const wtex_queue *queue, const wtex_place *to, wtex_size size,
                             const wtex_rows *rows, bool sure_to_redo);

// Writes a box of a pinned image if it can, and then returns true and sets `*status`. Otherwise
// nothing has changed, and the queue must do it.
bool wtex_host_write_unlocking(wtex_transfers *transfers, const wtex_place *to, wtex_size size,
                               const wtex_rows *rows, wtex_status *status);

// Reads a box of a pinned image if it can, and says whether it did.
bool wtex_host_read_unlocking(wtex_transfers *transfers, const wtex_place *from, wtex_size size,
                              const wtex_delivery *delivery);

#endif
