// Packs a conversion's source for the shader, in units of one length. Video's chroma comes first: a
// row is its U and then its V unless they are interleaved, in one unit if they have half of the
// width and else in two. The rows of pixels or of luma follow, each with its row of alpha after it.
#include "convert/convert.h"
#include "convert/texel_params.h"

#include <string.h>

// Copies one unit, and returns how many of its bytes that takes.
static size_t pack_unit(const wtex_conversion *conversion, uint32_t source, uint32_t unit,
                        uint8_t *out) {
    size_t sample = source >> LAYOUT_BYTES_SHIFT;
    uint32_t units_of_chroma = conversion->chroma_height * (source & VIDEO_HALF_WIDTH ? 1U : 2U);
    if (unit >= units_of_chroma) {
        uint32_t row = unit - units_of_chroma;
        const uint8_t *from =
            !conversion->alpha.first
                ? wtex_row(conversion->rows, row)
                : wtex_row(row % 2 ? conversion->alpha : conversion->rows, row / 2);
        memcpy(out, from, conversion->width * sample);
        return conversion->width * sample;
    }
    size_t bytes = conversion->chroma_width * sample;
    if (!(source & VIDEO_HALF_WIDTH)) {
        memcpy(out, wtex_row(conversion->chroma[unit % 2], unit / 2), bytes);
        return bytes;
    }
    size_t planes = source & VIDEO_PLANAR ? 2 : 1;
    for (size_t i = 0; i < planes; i++)
        memcpy(out + i * bytes, wtex_row(conversion->chroma[i], unit), 2 * bytes / planes);
    return 2 * bytes;
}

void wtex_conversion_pack(const wtex_conversion *conversion, uint32_t first, uint32_t count,
                          uint8_t *out) {
    Params params;
    memcpy(&params, &conversion->params, sizeof params);
    for (uint32_t unit = first; unit - first < count; unit++, out += conversion->unit_bytes) {
        size_t used = pack_unit(conversion, params.source, unit, out);
        memset(out + used, 0, conversion->unit_bytes - used);
    }
}
