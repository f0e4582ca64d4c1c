// A write on its way through staging, in one piece or several: reserve each, fill each, and commit
// them to the open batch together or not at all. Until then no other thread can see any of it.
#ifndef WTEX_VK_TRANSFER_UPLOAD_H
#define WTEX_VK_TRANSFER_UPLOAD_H

#include "vk/transfer/bands.h"

// No slice is larger, so that one fits any buffer and any binding.
#define WTEX_PIECE_BYTES (64 * WTEX_MIB)

// One copy command reads one buffer. So the small levels of a mip chain follow its large ones into
// their block, if it has room. Cuts the slice for such a write, or returns false.
static inline bool wtex_cut_after_larger_mips(wtex_staging *staging, const wtex_op *op,
                                              wtex_slice *slice) {
    wtex_staging_block *block = staging->current[WTEX_ROLE_UPLOAD];
    return op->kind == WTEX_OP_BUFFER_TO_IMAGE && op->to.place.mip && block &&
           wtex_resource_is_batched(&op->to.place.image->resource) &&
           wtex_resource_is_batched(&block->buffer.resource) &&
           wtex_staging_cut_next(staging, block, op->bytes, slice);
}

// One operation of a write, with the slice that it reads.
typedef struct wtex_piece {
    wtex_op op;
    wtex_slice slice;
    uint64_t row_count;
    uint64_t band_bytes; // if set, the slice is on the device, and is filled by bands of this size
    wtex_detail detail;  // for a dispatch
} wtex_piece;

typedef struct wtex_upload {
    wtex_transfers *transfers;
    wtex_resource *target;
    wtex_role role;
    uint64_t band_bytes; // if set, the size of every piece's bands
    wtex_backlog backlog;
    uint32_t reserved;
    wtex_piece *pieces;
    wtex_piece only; // the storage for a write of one piece
} wtex_upload;

// Begins a write of `bytes` in at most `count` pieces, and pins its target. Whatever the status,
// end it.
wtex_status wtex_upload_begin(wtex_upload *upload, wtex_transfers *transfers, wtex_resource *target,
                              uint64_t bytes, uint32_t count);

// The piece that is reserved next. Set its `op`, but for the source, before that.
static inline wtex_piece *wtex_upload_next(const wtex_upload *upload) {
    return &upload->pieces[upload->reserved];
}

// Reserves the next piece, for rows of this shape. With `early` they may travel to the device while
// the piece is filled, in bands or directly, and wait there.
wtex_status wtex_upload_reserve_unlocking(wtex_upload *upload, wtex_shape shape, bool early);

// Fills a piece with the rows from `first`.
wtex_status wtex_upload_fill_unlocking(wtex_upload *upload, const wtex_piece *piece,
                                       const wtex_rows *rows, uint64_t first);

// Adds the pieces to the open batch. No host copy may be using the target.
wtex_status wtex_upload_commit(wtex_upload *upload);

// In place of that, while a host copy is using the target of a box: keeps the pieces until that
// copy ends and lets them go on. Only wtex can see such an image, so nothing can tell that they are
// late.
wtex_status wtex_upload_hold_back(wtex_upload *upload);
void wtex_uploads_go_on(wtex_transfers *transfers, const wtex_vk_image *image);

// Gives back what the write holds, committed or not, and returns `status`.
wtex_status wtex_upload_end(wtex_upload *upload, wtex_status status);

// Begins the write of a box, and reserves all its pieces. They follow each other row by row.
wtex_status wtex_upload_reserve_box_unlocking(wtex_upload *upload, wtex_transfers *transfers,
                                              const wtex_place *to, wtex_size size,
                                              wtex_shape shape, bool early);

#endif
