// copyExternalImageToTexture in float64, from the specifications and with none of wtex's maths.
#ifndef WTEX_TESTS_IDEAL_H
#define WTEX_TESTS_IDEAL_H

#include "stored.h"

// A few roundings of a float32.
#define ROUNDING 3e-7

// One copy. The destination's texture is left for the test to set.
typedef struct copy {
    wtex_external_source source;
    wtex_external_dest destination;
    wtex_format format;
    uint32_t width, height;
    // For a canvas: its colours, as rows of `canvas_width`.
    const ideal *canvas_colors;
    uint32_t canvas_width;
} copy;

// The sRGB curve, each way, mirrored for negative numbers.
double ideal_linear(double encoded);
double ideal_encoded(double linear);

// From PQ or HLG signals to linear light, of which 1 is 203 nits.
void ideal_hdr_light(ideal *c, wtex_video_transfer transfer);

// Takes light of up to `peak_nits` to 1 or less.
void ideal_tone_map(ideal *c, double peak_nits);

// A video format, by what its name says.
#define VIDEO_FORMATS 11
typedef struct video_format {
    const char *name; // in a browser, if it has the format
    const char *ffmpeg_name;
    uint32_t bits, bytes;  // of a sample
    uint32_t across, down; // the pixels that one chroma sample covers
    uint32_t chroma_planes;
} video_format;
extern const video_format video_formats[VIDEO_FORMATS];

// The encoded colour of a pixel of the frame as it is shown: cropped, turned and mirrored.
ideal ideal_video_pixel(const wtex_video_frame *frame, uint32_t x, uint32_t y);

// The pixels' layout, as if it were a format.
stored_format ideal_pixel_format(const wtex_pixels *pixels);

// What the copy should give its destination's texel (x, y).
ideal ideal_texel(const copy *job, uint32_t x, uint32_t y);

// Fails unless each of the tightly packed texels is the ideal one, correctly rounded.
void ideal_check(const copy *job, const uint8_t *texels);

// The bytes of the copy's texels.
size_t copy_bytes(const copy *job);

#endif
