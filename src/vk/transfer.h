// Writes and reads, by the path that suits the device and the size. All may let go of the lock.
#ifndef WTEX_VK_TRANSFER_H
#define WTEX_VK_TRANSFER_H

#include "vk/gpu.h"

// No slice is larger, so that one fits any buffer and any binding.
#define WTEX_PIECE (64 * WTEX_MIB)

// The size of the bands for a transfer of `bytes`, or 0 if it is better moved whole.
uint64_t wtex_band_bytes(const wtex_gpu *gpu, uint64_t bytes);

// Each of these is one step in queue order, and on failure writes nothing.
wtex_status wtex_upload_rows(wtex_gpu *gpu, const wtex_place *to, wtex_size size,
                             const wtex_rows *rows);
wtex_status wtex_upload_bytes(wtex_gpu *gpu, wtex_store *store, uint64_t offset, const void *data,
                              uint64_t size);

// copyExternalImageToTexture. `canvas` is the source's image, if the source is one.
wtex_status wtex_upload_external(wtex_gpu *gpu, const wtex_external_source *source,
                                 wtex_surface *canvas, const wtex_external_dest *destination,
                                 const wtex_place *to, wtex_size size);

// A write that is staged in pieces, which join the batch together or not at all. Start from zero.
typedef struct wtex_upload {
    wtex_ops pieces;
} wtex_upload;

// Stages `count` rows from `first` as the source of `op`, and adds that as a piece. With `bands`
// they may travel to the device at once, and wait there.
wtex_status wtex_upload_piece(wtex_gpu *gpu, wtex_upload *upload, const wtex_rows *rows,
                              uint64_t first, uint64_t count, bool bands, wtex_op op,
                              const wtex_detail *detail);

// Ends the upload: if `status` is WTEX_OK, its pieces join the batch. Returns the final status.
wtex_status wtex_upload_finish(wtex_gpu *gpu, wtex_upload *upload, wtex_status status);

// A box on its way to the host.
typedef struct wtex_download {
    wtex_delivery delivery; // without its `out`
    wtex_split split;
    uint32_t held;     // how many slices it holds
    uint64_t ticket;   // of the last part; those of the others come just before
    wtex_slice first;  // of the first part
    wtex_slice *other; // of the rest
} wtex_download;

// Reads a box into `out` and waits for it.
wtex_status wtex_download_now(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                              wtex_read_as as, void *out);

// Submits the read of a box. Whatever the status, end the download.
wtex_status wtex_download_start(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                                wtex_read_as as, wtex_download *download);

// Adds the read of a box to a frame's operations instead. It delivers zeros if they never run. The
// caller sets `ticket` when the frame ends. Whatever the status, end the download.
wtex_status wtex_download_record(wtex_gpu *gpu, const wtex_place *from, wtex_size size,
                                 wtex_read_as as, wtex_ops *ops, wtex_download *download);

// Delivers the box into `out`. With `banded`, each part is delivered as soon as it has come.
wtex_status wtex_download_collect(wtex_gpu *gpu, const wtex_download *download, bool banded,
                                  void *out);

void wtex_download_end(wtex_gpu *gpu, wtex_download *download);

// Submits the zeroing and the transitions that a resource still lacks, and exposes it.
wtex_status wtex_expose_surface(wtex_gpu *gpu, wtex_surface *surface);
wtex_status wtex_expose_store(wtex_gpu *gpu, wtex_store *store);

#endif
