// src/convert turns an external image (pixels, a video frame or a canvas) into the bytes of a
// texture format, and a format's bytes into floats. The CPU or a shader may do a conversion, and
// both must give the same bytes. So the maths for one texel is written once, in texel.h and
// its neighbours, in the little that C and GLSL have in common. It works on "lanes": in C a lane
// is one element of a vector (base/lanes.h), and in a shader it is one invocation (lanes.glsl).
//
// wtex_conversion_init, in convert.c, boils a copy down to the numbers of texel_params.h: how the
// source and the destination are stored, and which steps lie between them, such as premultiplying.
// video.c finds a frame's samples, and gamut.c the colour matrices. The caller then either runs the
// CPU's loops over those numbers (loops.h), or packs the source into a buffer (pack.c) and hands
// the numbers to the shader.
//
// Everything here takes validated input, allocates nothing and may run on many threads at once.
#ifndef WTEX_CONVERT_H
#define WTEX_CONVERT_H

#include "format/format.h"
#include <wtex/external.h>

// What convert.comp needs to know, as push constants after sink.glsl's own.
typedef struct wtex_shader_params {
    uint32_t words[20];
} wtex_shader_params;

// Rows in the caller's memory: where the first starts, and the step to the next.
typedef struct wtex_source_rows {
    const uint8_t *first;
    ptrdiff_t step;
} wtex_source_rows;

static inline const uint8_t *wtex_row(wtex_source_rows rows, size_t index) {
    return rows.first + (ptrdiff_t)index * rows.step;
}

// The rows of `part` of a plane that is `width` samples of `bytes` wide, last first if `reversed`.
static inline wtex_source_rows wtex_rows_in(wtex_video_plane plane, size_t width, size_t bytes,
                                            wtex_rect part, bool reversed) {
    size_t stride = plane.bytes_per_row ? plane.bytes_per_row : width * bytes;
    size_t top = reversed ? part.y + part.height - 1 : part.y;
    // The stride of a single row may be anything.
    ptrdiff_t step = part.height > 1 ? (ptrdiff_t)stride : 0;
    return (wtex_source_rows){(const uint8_t *)plane.data + top * stride + part.x * bytes,
                              reversed ? -step : step};
}

// One conversion of a rectangle. It points at the caller's pixels.
typedef struct wtex_conversion {
    wtex_shader_params params;
    // Set when each destination row is a source row unchanged: where the first one is, and the
    // step to the next, which is negative under flipY.
    const uint8_t *verbatim;
    ptrdiff_t verbatim_step;
    // The shader's input is `unit_count` units of `unit_bytes`, end to end. A unit is one row of
    // pixels or of video samples, padded to a multiple of 4 bytes.
    uint32_t unit_bytes;
    uint32_t unit_count;
    // Set when the caller's bytes are that input already.
    const uint8_t *packed;

    // wtex_convert_rows is slow on fewer rows than this at a time.
    uint32_t least_rows;

    // The rest is for src/convert alone. The size is that in the source, before any turn.
    uint32_t width;
    uint32_t height;
    // The pixels or luma samples, and video's alpha if it has any, in the order that they are used.
    wtex_source_rows rows, alpha;
    // The chroma samples in use, top row first. Only planar video has the second plane.
    wtex_source_rows chroma[2];
    uint32_t chroma_width;
    uint32_t chroma_height;
} wtex_conversion;

// Plans the copy of `width` x `height` pixels, neither 0, into a texture of `format`. A canvas
// source, whose format is `canvas_format`, has only `params`.
void wtex_conversion_init(wtex_conversion *conversion, const wtex_external_source *source,
                          wtex_format canvas_format, const wtex_external_dest *destination,
                          wtex_format format, uint32_t width, uint32_t height);

// Writes `count` destination rows from row `first` to `out`, tightly packed. Never reads `out`.
void wtex_convert_rows(const wtex_conversion *conversion, uint32_t first, uint32_t count,
                       uint8_t *out);

// Writes `count` units of the shader's input from unit `first` to `out`.
void wtex_conversion_pack(const wtex_conversion *conversion, uint32_t first, uint32_t count,
                          uint8_t *out);

// Decodes `count` texels of a format for which wtex_format_block gives channels; a depth format
// stands for its depth plane. Neither pointer needs alignment. `cold`: no cache is likely to hold
// `floats`.
void wtex_decode_floats(wtex_format format, const uint8_t *texels, size_t count, void *floats,
                        bool cold);

#endif
