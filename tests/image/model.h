// Colour in float64, written apart from the library and from Little CMS.
#ifndef WTEX_TESTS_IMAGE_MODEL_H
#define WTEX_TESTS_IMAGE_MODEL_H

#include "image/files.h"

// Red, green, blue and alpha.
typedef struct rgba {
    double v[4];
} rgba;

// The light of a stored value. Negative values take the mirrored curve.
double model_light(const rgb_space *space, double value);

// The same colour in a space that has the sRGB curve, unclipped.
rgba model_convert(rgba color, const rgb_space *from, const rgb_space *to);

// The stored values of the pixel at `index` in tight rows. Grey fills three channels.
rgba model_pixel(const wtex_pixels *pixels, size_t index);

// The same, converted from the pixels' own colour space to `space`.
rgba model_pixel_in(const wtex_pixels *pixels, size_t index, const rgb_space *space);

// Describes TEST_WIDTH x TEST_HEIGHT tight pixels of 1 to 4 channels and 8 or 16 bits.
wtex_pixels model_source(const void *data, unsigned channels, int depth);

// Each channel is within `tolerance`.
void expect_near(rgba got, rgba want, double tolerance, size_t index);

// `got` has the size of `stored`, and the colours that `stored` has in `space`. They are compared
// in the colour space of `got`.
void expect_colors(const wtex_pixels *got, const wtex_pixels *stored, const rgb_space *space,
                   double tolerance);

#endif
