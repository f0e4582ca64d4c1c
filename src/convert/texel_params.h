// How one conversion is described to the shared maths. Both C and GLSL include this.
#ifndef WTEX_TEXEL_PARAMS_H
#define WTEX_TEXEL_PARAMS_H

// C's spelling of what lanes.glsl defines and explains for shaders.
#ifndef RECORD
#include <stdint.h>
#define EXACT
#define MAKE(name, ...) ((name){__VA_ARGS__})
#define RECORD(name)                                                                               \
    typedef struct name name;                                                                      \
    struct name
#endif

// A layout says how a pixel or a texel is stored. It has one of these encodings, of which the
// first four equal wtex_channel_type.
#define AS_UNORM8 0U
#define AS_UNORM16 1U
#define AS_FLOAT16 2U
#define AS_FLOAT32 3U
#define AS_RGB10A2 4U
#define AS_RG11B10 5U
#define AS_RGB9E5 6U
#define AS_SNORM8 7U
#define AS_SNORM16 8U
#define AS_MASK 0xFU

// A layout also has the size in bytes, in its high byte, and any of these flags.
#define LAYOUT_BYTES_SHIFT 24U
#define LAYOUT_BGR 0x10U        // blue comes first
#define LAYOUT_GREY 0x20U       // one value stands for red, green and blue; alpha may follow it
#define LAYOUT_OPAQUE 0x40U     // alpha is 1, whatever is stored
#define LAYOUT_SRGB 0x80U       // a shader that samples it gets linear light
#define LAYOUT_HIGH_BYTE 0x100U // of each 16-bit channel, only the high byte counts
#define LAYOUT_VIDEO 0x200U     // the size and the encoding are those of a luma sample

// The flags that only video has.
#define VIDEO_PLANAR 0x400U      // U and V are not interleaved
#define VIDEO_12_BITS 0x800U     // a 16-bit sample has 12 bits, not 10
#define VIDEO_HIGH_BITS 0x1000U  // and they are its highest
#define VIDEO_HALF_WIDTH 0x2000U // a chroma sample covers two columns
#define VIDEO_HALF_HEIGHT 0x4000U
#define VIDEO_LEFT_SITED 0x8000U // it lies on the first of the two, not between them
#define VIDEO_TOP_SITED 0x10000U
#define VIDEO_FULL_RANGE 0x20000U
#define VIDEO_GBR 0x40000U       // the planes are green, blue and red
#define VIDEO_MIRRORED 0x80000U  // its columns are taken from right to left
#define VIDEO_SIDEWAYS 0x100000U // and become the destination's rows

// The steps between a source's colour and the destination's, in the order that they are taken.
#define STEP_TAME 0x1U // the source has floats, which may be anything
#define STEP_UNPREMULTIPLY 0x2U
#define STEP_FROM_SRGB 0x4U // these three give linear light
#define STEP_FROM_PQ 0x8U
#define STEP_FROM_HLG 0x10U
#define STEP_GAMUT 0x20U
#define STEP_TONE_MAP 0x40U
#define STEP_PREMULTIPLY_LIGHT 0x80U
#define STEP_TO_SRGB 0x100U
#define STEP_PREMULTIPLY 0x200U

// The steps that are taken in linear light, or lead to it or from it.
#define STEPS_IN_LIGHT 0x1FCU
#define STEPS_FROM_HDR (STEP_FROM_PQ | STEP_FROM_HLG)
#define STEPS_AFTER (STEP_PREMULTIPLY_LIGHT | STEP_TO_SRGB | STEP_PREMULTIPLY)

// PQ's constants. PQ_K is both 1 - c1 and c2 - c3, and with it no near numbers are subtracted.
#define PQ_M1 0.1593017578125F
#define PQ_M2 78.84375F
#define PQ_C3 18.6875F
#define PQ_K 0.1640625F

// A matrix between linear colours that share a white. Each row sums to 1, so its diagonal is left
// out: `rg` is the weight of green in the new red.
RECORD(Gamut) {
    float rg, rb, gr, gb, br, bg;
};

// From a luma code, less black, and sixteen times the chroma codes, less their middle, to R'G'B'.
RECORD(Yuv) {
    float luma, r_v, g_u, g_v, b_u;
};

// The push constants of convert.comp: wtex_shader_params, with names.
RECORD(Params) {
    uint32_t source; // layouts
    uint32_t target;
    uint32_t steps;
    // The destination's first row starts at (x, y): in the canvas, or for video in luma samples
    // from the first chroma sample in use, with the last column that is copied in x's high half.
    uint32_t x, y;
    uint32_t z; // the step in y from row to row, 1 or -1
    // The packed input is units of `unit_bytes`, as pack.c lays them out.
    uint32_t unit_bytes;
    uint32_t chroma_size; // the last column in use, and above it the last row, in 16 bits each
    Gamut gamut;
    Yuv yuv;
    float peak; // the PQ signal that tone mapping takes to white
};

#endif
