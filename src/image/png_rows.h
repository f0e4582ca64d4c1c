// The fast way through a plain PNG: one that is not interlaced, and whose rows need no expanding.
// libdeflate inflates several times as fast as zlib, and libpng cannot be given another inflater.
#ifndef WTEX_IMAGE_PNG_ROWS_H
#define WTEX_IMAGE_PNG_ROWS_H

#include "image/job.h"

// How many rows wtex_png_unfilter holds at once.
#define WTEX_PNG_GROUP_ROWS 32

// png_deflate.c. Gives the whole image in tight rows, from malloc. The job has its size and its
// stored layout, and its input is at the `length` bytes of the first IDAT. At anything irregular
// this returns NULL, with no error and nothing consumed, so that libpng can say what is wrong.
uint8_t *wtex_png_inflate(wtex_job *job, uint32_t length);

// png_filter.c. Turns the inflated rows at `in`, each of which starts with its filter's number,
// into tight rows of pixels. `out` may overlap them, if it starts a group of rows earlier or more.
// False if a filter is unknown.
bool wtex_png_unfilter(uint8_t *out, const uint8_t *in, uint32_t width, uint32_t height,
                       size_t pixel_bytes);

#endif
