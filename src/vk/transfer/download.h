// Where the parts of a download lie, for the file that starts one and the file that collects it.
#ifndef WTEX_VK_TRANSFER_DOWNLOAD_H
#define WTEX_VK_TRANSFER_DOWNLOAD_H

#include "vk/transfer/transfer.h"

#define WTEX_MARK_BYTES 4U

static inline const wtex_download_part *wtex_download_part_at(const wtex_download *download,
                                                              uint32_t index) {
    return index ? &download->others[index - 1] : &download->first;
}

// Whether the parts follow each other in one slice.
static inline bool wtex_download_is_whole(const wtex_download *download) {
    return !download->others;
}

static inline uint64_t wtex_download_slice_bytes(const wtex_download *download, uint32_t index) {
    return wtex_shape_bytes(wtex_download_is_whole(download)
                                ? download->split.shape
                                : wtex_split_part(&download->split, index).shape);
}

static inline wtex_slice wtex_download_slice(const wtex_download *download, uint32_t index,
                                             const wtex_part *part) {
    if (!wtex_download_is_whole(download))
        return wtex_download_part_at(download, index)->slice;
    wtex_slice slice = download->first.slice;
    slice.offset += part->first * part->shape.row_bytes;
    return slice;
}

static inline wtex_slice wtex_download_mark(const wtex_download *download) {
    return (wtex_slice){download->first.slice.block, download->first.slice.offset + download->mark};
}

// Zeroes all of its staging.
wtex_status wtex_download_zero_unlocking(const wtex_queue *queue, const wtex_download *download);

#endif
