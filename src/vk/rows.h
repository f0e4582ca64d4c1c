// The CPU side of transfers: gathering the caller's rows, and delivering rows to the caller.
#ifndef WTEX_VK_ROWS_H
#define WTEX_VK_ROWS_H

#include "vk/split.h"

// From this size the CPU side runs without the lock.
#define WTEX_LARGE_TRANSFER (256 * WTEX_KIB)
// What one thread takes at a time. It stays in the core's own cache.
#define WTEX_CHUNK (128 * WTEX_KIB)

// Where the rows of an upload come from: `data`, or else `conversion`.
typedef struct wtex_rows {
    wtex_shape shape;
    const uint8_t *data;
    ptrdiff_t row_step;
    uint64_t layer_step;
    const wtex_conversion *conversion;
    bool packed; // its rows are the shader's input instead of texels
} wtex_rows;

// Writes `count` rows from row `first`, counted through all layers, tightly to `out`.
void wtex_rows_gather(const wtex_rows *rows, uint64_t first, uint64_t count, uint8_t *out);

// The same for any number of rows: many are shared among the workers. May let go of the lock.
void wtex_rows_gather_all(wtex_gpu *gpu, const wtex_rows *rows, uint64_t first, uint64_t count,
                          uint8_t *out);

// How the texels of a read reach the caller's memory.
typedef struct wtex_delivery {
    wtex_format floats; // the format to decode; UNDEFINED to deliver bytes
    uint32_t texel_bytes;
    uint32_t out_bytes; // per texel
    uint8_t *out;
} wtex_delivery;

// Delivers `size` bytes of texels that start at byte `offset` of the read.
void wtex_deliver(const wtex_delivery *delivery, const uint8_t *texels, uint64_t offset,
                  uint64_t size);

// The same for any size: a large one is shared among the workers. May let go of the lock.
void wtex_deliver_all(wtex_gpu *gpu, const wtex_delivery *delivery, const uint8_t *texels,
                      uint64_t offset, uint64_t size);

#endif
