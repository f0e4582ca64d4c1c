// The chunks that describe a PNG's colours. They are read here and not by libpng, whose versions
// differ in which they know and in how they treat a conflict.
#ifndef WTEX_IMAGE_PNG_COLOR_H
#define WTEX_IMAGE_PNG_COLOR_H

#include "image/job.h"

// The first usable chunk of each kind. Zero is absent.
typedef struct wtex_png_color {
    bool has_cicp, has_iccp, has_srgb, has_chrm;
    uint8_t cicp[4];
    uint8_t *profile; // inflated; the owner frees it
    size_t profile_size;
    double gamma;
    uint32_t peak_nits;
    wtex_primaries primaries;
} wtex_png_color;

// Notes a chunk if it is about colour. False if memory runs out.
bool wtex_png_color_add(wtex_png_color *chunks, const char *type, const uint8_t *data, size_t size);

// Gives the job the colour space of the chunk that ranks highest.
bool wtex_png_color_apply(const wtex_png_color *chunks, wtex_job *job);

#endif
