// Turns and mirrors video on the CPU. The loops read along the frame's own rows, so a frame that
// does not lie as the destination does is converted in tiles, whose texels are then moved.
#include "base/base.h"
#include "convert/loops.h"
#include "convert/texel_params.h"

#include <string.h>

// A tile stays in the first-level cache. On its side, it gives each of the destination's rows this
// many bytes at a time, which are whole cache lines.
#define SIDEWAYS_BYTES 128U
#define TILE_BYTES ((size_t)WTEX_SIDEWAYS_ROWS * SIDEWAYS_BYTES)

static inline void gather(uint8_t *to, const uint8_t *from, ptrdiff_t step, size_t count,
                          size_t bytes) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * bytes, from + (ptrdiff_t)i * step, bytes);
}

// Lays texels that are `step` bytes apart end to end. A constant size makes each a single move.
static void gather_texels(uint8_t *to, const uint8_t *from, ptrdiff_t step, size_t count,
                          size_t bytes) {
    if (bytes == 4)
        gather(to, from, step, count, 4);
    else if (bytes == 8)
        gather(to, from, step, count, 8);
    else
        gather(to, from, step, count, bytes);
}

static void convert_mirrored(wtex_convert_loop *loop, const wtex_conversion *conversion,
                             size_t bytes, uint32_t row, uint8_t *out) {
    uint8_t tile[TILE_BYTES];
    for (uint32_t end = conversion->width; end > 0;) {
        uint32_t count = WTEX_MIN(end, (uint32_t)(TILE_BYTES / bytes));
        end -= count;
        loop(conversion, (wtex_rect){end, row, count, 1}, tile);
        gather_texels(out, tile + (count - 1) * bytes, -(ptrdiff_t)bytes, count, bytes);
        out += count * bytes;
    }
}

// `count` columns of the frame from `x` become rows of the destination, the last first if mirrored.
static void convert_sideways(wtex_convert_loop *loop, const wtex_conversion *conversion,
                             size_t bytes, uint32_t x, uint32_t count, bool mirrored,
                             uint8_t *out) {
    uint8_t tile[TILE_BYTES];
    uint32_t rows = (uint32_t)(SIDEWAYS_BYTES / bytes);
    // Converting a few columns too many costs less than a vector that is only partly filled.
    uint32_t columns = WTEX_MIN(wtex_blocks(count, 16) * 16, conversion->width - x);
    for (uint32_t y = 0; y < conversion->height; y += rows) {
        wtex_rect part = {x, y, columns, WTEX_MIN(rows, conversion->height - y)};
        loop(conversion, part, tile);
        for (size_t i = 0; i < count; i++)
            gather_texels(out + (i * conversion->height + y) * bytes,
                          tile + (mirrored ? count - 1 - i : i) * bytes,
                          (ptrdiff_t)(columns * bytes), part.height, bytes);
    }
}

void wtex_convert_rows_by(wtex_convert_loop *loop, const wtex_conversion *conversion,
                          uint32_t first, uint32_t count, uint8_t *out) {
    Params params;
    memcpy(&params, &conversion->params, sizeof params);
    size_t bytes = params.target >> LAYOUT_BYTES_SHIFT;
    bool mirrored = params.source & VIDEO_MIRRORED;
    if (params.source & VIDEO_SIDEWAYS) {
        for (uint32_t done = 0; done < count; done += WTEX_SIDEWAYS_ROWS) {
            uint32_t rows = WTEX_MIN(count - done, WTEX_SIDEWAYS_ROWS);
            uint32_t x = mirrored ? conversion->width - first - done - rows : first + done;
            convert_sideways(loop, conversion, bytes, x, rows, mirrored,
                             out + (size_t)done * conversion->height * bytes);
        }
    } else if (mirrored) {
        for (uint32_t i = 0; i < count; i++)
            convert_mirrored(loop, conversion, bytes, first + i,
                             out + (size_t)i * conversion->width * bytes);
    } else {
        loop(conversion, (wtex_rect){0, first, conversion->width, count}, out);
    }
}
