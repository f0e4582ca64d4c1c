// The CPU's side of a transfer: gathering the caller's rows, and delivering texels to the caller.
// Nothing here needs the lock.
#ifndef WTEX_VK_TRANSFER_ROWS_H
#define WTEX_VK_TRANSFER_ROWS_H

#include "base/workers.h"
#include "vk/plan/split.h"

// Fewer bytes than this take a few microseconds, so they are moved without letting go of the lock.
#define WTEX_BRIEF_BYTES (64 * WTEX_KIB)
// What one thread takes at a time. It stays in the core's own cache.
#define WTEX_CHUNK (128 * WTEX_KIB)

// The fewest of those that repay waking a thread: to copy, and to convert.
#define WTEX_COPY_SHARE 8U
#define WTEX_CONVERT_SHARE 3U

// Where the rows of a write come from: `data`, or else `unpadded`, or else `produce`.
typedef struct wtex_rows {
    wtex_shape shape;
    const uint8_t *data;
    ptrdiff_t row_step;
    uint64_t layer_step;
    void (*produce)(const wtex_conversion *, uint32_t first, uint32_t count, uint8_t *out);
    const wtex_conversion *conversion;
    const struct wtex_rows *unpadded; // shorter rows, each the start of one of these
} wtex_rows;

// Writes `count` rows from row `first`, counted through all layers, tightly to `out`.
void wtex_rows_gather(const wtex_rows *rows, uint64_t first, uint64_t count, uint8_t *out);

// The same for only one of the chunks that threads take of those rows. Past the last chunk it does
// nothing. `cold`: no cache is likely to hold `out`.
void wtex_rows_gather_chunk(const wtex_rows *rows, uint64_t first, uint64_t count, uint8_t *out,
                            uint32_t chunk, bool cold);
uint32_t wtex_rows_chunks(const wtex_rows *rows, uint64_t count);

static inline uint32_t wtex_rows_share(const wtex_rows *rows) {
    return rows->data ? WTEX_COPY_SHARE : WTEX_CONVERT_SHARE;
}

// Where the bytes that the CPU stores go.
typedef enum wtex_stores {
    WTEX_INTO_CACHE,
    WTEX_PAST_CACHE,
    WTEX_ACROSS_BUS
} wtex_stores;

// The same for all chunks, shared among the workers.
void wtex_rows_gather_together(wtex_workers *workers, const wtex_rows *rows, uint64_t first,
                               uint64_t count, uint8_t *out, wtex_stores stores);

// How the texels of a read reach the caller's memory.
typedef struct wtex_delivery {
    wtex_format floats; // the format to decode; UNDEFINED to deliver bytes
    uint32_t texel_bytes;
    uint32_t out_bytes; // per texel
    uint8_t *out;
    bool cold; // no cache would hold all of `out`
} wtex_delivery;

// Delivers `size` bytes of texels that start at byte `offset` of the read.
void wtex_deliver(const wtex_delivery *delivery, const uint8_t *texels, uint64_t offset,
                  uint64_t size);

// A part of a read that is in staging.
typedef struct wtex_arrival {
    const uint8_t *texels;
    uint64_t offset, size;
} wtex_arrival;

// The same for several of those, shared among the workers.
void wtex_deliver_together(wtex_workers *workers, const wtex_delivery *delivery,
                           const wtex_arrival *arrivals, uint32_t count);

#endif
