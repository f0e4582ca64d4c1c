// How each video format is laid out in memory, and what follows for a frame's planes and size.
// Every function here needs a frame whose format is a value of its enum.
#ifndef WTEX_SRC_FORMAT_VIDEO_H
#define WTEX_SRC_FORMAT_VIDEO_H

#include "format/format.h"

typedef struct wtex_video_layout {
    uint8_t bits;     // of a sample. More than 8 take a 16-bit word
    bool high_bits;   // they are the word's highest, not its lowest
    bool interleaved; // U and V share one plane
    bool half_width;  // a chroma sample covers two columns
    bool half_height; // and two rows
} wtex_video_layout;

static inline wtex_video_layout wtex_video_layout_of(const wtex_video_frame *frame) {
    static const wtex_video_layout layouts[] = {
        [WTEX_VIDEO_NV12] = {8, .interleaved = true, .half_width = true, .half_height = true},
        [WTEX_VIDEO_P010] = {10, .high_bits = true, .interleaved = true, .half_width = true,
                             .half_height = true},
        [WTEX_VIDEO_I420] = {8, .half_width = true, .half_height = true},
        [WTEX_VIDEO_I420P10] = {10, .half_width = true, .half_height = true},
        [WTEX_VIDEO_I420P12] = {12, .half_width = true, .half_height = true},
        [WTEX_VIDEO_I422] = {8, .half_width = true},
        [WTEX_VIDEO_I422P10] = {10, .half_width = true},
        [WTEX_VIDEO_I422P12] = {12, .half_width = true},
        [WTEX_VIDEO_I444] = {8},
        [WTEX_VIDEO_I444P10] = {10},
        [WTEX_VIDEO_I444P12] = {12}};
    return layouts[frame->format];
}

// A frame's planes by number: Y, U or both of U and V, V, and alpha.
#define WTEX_VIDEO_PLANES 4U
#define WTEX_VIDEO_ALPHA 3U

// One plane of a frame, and the samples that it must hold.
typedef struct wtex_video_samples {
    wtex_video_plane memory;
    uint32_t bytes; // of one sample, or of an interleaved pair; 0 if the frame lacks the plane
    uint32_t columns, rows;
} wtex_video_samples;

static inline wtex_video_samples wtex_video_samples_of(const wtex_video_frame *frame,
                                                       uint32_t plane) {
    wtex_video_layout layout = wtex_video_layout_of(frame);
    bool alpha = plane == WTEX_VIDEO_ALPHA;
    wtex_video_samples samples = {alpha ? frame->alpha_plane : frame->planes[plane],
                                  layout.bits > 8 ? 2U : 1U, frame->coded_width,
                                  frame->coded_height};
    if (alpha && !samples.memory.data && !samples.memory.size)
        samples.bytes = 0;
    if (alpha || plane == 0)
        return samples;
    if (layout.interleaved)
        samples.bytes *= plane == 1 ? 2U : 0U;
    samples.columns = wtex_blocks(samples.columns, layout.half_width ? 2 : 1);
    samples.rows = wtex_blocks(samples.rows, layout.half_height ? 2 : 1);
    return samples;
}

// The clockwise quarter turns, 0 to 3, of a rotation that is a multiple of 90 degrees.
static inline uint32_t wtex_video_turns(const wtex_video_frame *frame) {
    return (uint32_t)(frame->rotation / 90) % 4;
}

#endif
