// BMP. Of the packaged libraries that read it, the small one, stb_image, lacks its run-length
// coding, and the others are whole toolkits. So bmp.c reads the headers, and bmp_pixels.c the rest.
// Where the format leaves room for doubt, they do as Chromium does.
#ifndef WTEX_IMAGE_BMP_H
#define WTEX_IMAGE_BMP_H

#include "image/job.h"

typedef struct wtex_bmp {
    size_t offset; // of the pixels in the input, of which nothing is consumed
    bool top_down;
    bool run_length;
    unsigned bits;           // in a pixel
    uint32_t masks[4];       // above 8 bits: where red, green, blue and alpha lie in a pixel
    uint8_t palette[256][3]; // up to 8 bits
} wtex_bmp;

// Reads the pixels into a job that has its size, its stored layout and its colour space.
bool wtex_bmp_read_pixels(wtex_job *job, const wtex_bmp *bmp);

#endif
