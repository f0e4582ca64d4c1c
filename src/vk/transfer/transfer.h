// src/vk/transfer moves bytes between the caller's memory and the device. A write normally goes
// through staging in three steps (upload.h): reserve a slice, fill it, and commit it to the queue's
// open batch. A large one into a fresh image takes the transfer queue instead (stream.h). A read
// submits a copy into staging, and delivers from there. Where the CPU can reach an image directly,
// a host copy takes the place of both (host_copy.h). All but the briefest work on bytes is done
// without the device's lock, and shared among the workers (rows.h).
#ifndef WTEX_VK_TRANSFER_TRANSFER_H
#define WTEX_VK_TRANSFER_TRANSFER_H

#include "base/workers.h"
#include "vk/queue/queue.h"
#include "vk/transfer/rows.h"

typedef struct wtex_stream wtex_stream;

typedef struct wtex_transfers {
    wtex_queue *queue;
    wtex_ops reads;       // room for the operations of one read
    wtex_ops held_back;   // writes that must follow a host copy which is still running
    wtex_stream *streams; // the writes that are streaming now
    wtex_workers workers;
} wtex_transfers;

// Whether staging is best filled with these rows past the CPU's cache. Far past its cap, it takes
// too long to come round for any cache to keep it.
static inline bool wtex_rows_are_cold(const wtex_queue *queue, const wtex_rows *rows) {
    const wtex_staging *staging = &queue->resources->staging;
    return wtex_shape_bytes(rows->shape) >= queue->context->profile[WTEX_LEAST_UNCACHED_BYTES] ||
           staging->large.bytes > 2 * staging->cap;
}

// ---- Writes. Each is one step in queue order, and writes nothing unless it returns WTEX_OK.

wtex_status wtex_write_rows_unlocking(wtex_transfers *transfers, const wtex_place *to,
                                      wtex_size size, const wtex_rows *rows);

// WTEX_AGAIN if another thread has mapped the buffer meanwhile.
wtex_status wtex_write_bytes_unlocking(wtex_transfers *transfers, wtex_vk_buffer *buffer,
                                       uint64_t offset, const void *data, uint64_t size);

// copyExternalImageToTexture. `canvas` is the source's image, if the source is one.
wtex_status wtex_write_external_unlocking(wtex_transfers *transfers,
                                          const wtex_external_source *source, wtex_vk_image *canvas,
                                          const wtex_external_dest *destination,
                                          const wtex_place *to, wtex_size size);

// Zeroed memory that the application fills with the tight rows of a write. All zero is none.
typedef struct wtex_reserved {
    uint8_t *data;
    wtex_slice slice; // if `data` is staging
} wtex_reserved;

// WTEX_PENDING if staging is still at its cap at the timeout. Whatever the status, end it.
wtex_status wtex_reserve_unlocking(wtex_transfers *transfers, uint64_t bytes, uint64_t timeout_ns,
                                   wtex_reserved *reserved);

// Writes its rows to a box of just that many bytes.
wtex_status wtex_reserved_commit_unlocking(wtex_transfers *transfers, const wtex_reserved *reserved,
                                           const wtex_place *to, wtex_size size);

// Gives the memory back, committed or not. The device may have been closed.
void wtex_reserved_end(wtex_transfers *transfers, wtex_reserved *reserved);

// ---- Reads

// A box of an image, and what its texels are to be delivered as.
typedef struct wtex_read {
    wtex_place from;
    wtex_size size;
    wtex_read_as as;
} wtex_read;

// Reads a box into `out`, and waits for it.
wtex_status wtex_read_now_unlocking(wtex_transfers *transfers, const wtex_read *read, void *out);

// Where one part of a read lands.
typedef struct wtex_download_part {
    wtex_slice slice;
    wtex_lease *lease; // which holds the slice, if the read outlives its call
} wtex_download_part;

// A box on its way to the host. All zero is one that has no parts.
typedef struct wtex_download {
    wtex_delivery delivery; // without its `out`
    wtex_split split;
    bool banded;
    // In a frame, its commands may never run. Unless this is 0, they clear a word that lies this
    // far into the first slice, to show that they have. A small read is zeroed beforehand instead.
    uint64_t mark;
    uint32_t held;      // how many slices it has: one for each part, or one that they share
    wtex_ticket ticket; // of the last part; those of the others come just before
    wtex_download_part first, *others;
} wtex_download;

// Submits a read. Whatever the status, end the download.
wtex_status wtex_download_start_unlocking(wtex_transfers *transfers, const wtex_read *read,
                                          wtex_download *download);

// Adds the read to a frame's operations instead. It delivers zeros if they never run. Whatever the
// status, end the download.
wtex_status wtex_download_record_unlocking(wtex_transfers *transfers, const wtex_read *read,
                                           wtex_ops *ops, wtex_download *download);

// Delivers a download into `out`, or returns WTEX_PENDING if it has not come by the timeout.
// `frame_ticket` is for a frame's read, and is otherwise NULL.
wtex_status wtex_download_collect_unlocking(wtex_transfers *transfers,
                                            const wtex_download *download,
                                            const wtex_ticket *frame_ticket, uint64_t timeout_ns,
                                            void *out);

// Where a download can be used without a copy, once it has been collected into NULL. NULL if its
// bytes have to be converted or gathered.
const uint8_t *wtex_download_in_place(const wtex_download *download);

// Gives back its staging. The device may have been closed.
void wtex_download_end(const wtex_allocator *allocator, wtex_download *download);

#endif
