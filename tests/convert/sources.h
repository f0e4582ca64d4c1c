// Seeded random sources. Their memory ends with their last pixel and lasts as long as the case.
#ifndef WTEX_TESTS_SOURCES_H
#define WTEX_TESTS_SOURCES_H

#include "ideal.h"

// The formats that an external image can be copied to.
#define DESTINATIONS 17
extern const wtex_format destinations[DESTINATIONS];

// Layouts are numbered: each channel order of each type, then the video formats.
#define PIXEL_LAYOUTS 20
#define LAYOUTS (PIXEL_LAYOUTS + VIDEO_FORMATS)

// The three alpha modes and two colour spaces of a source, with the two of each of a destination.
#define MEANINGS 24

// What float pixels hold.
typedef enum contents {
    PLAUSIBLE, // colours a little outside 0..1
    ANY_BITS   // also NaN, infinity, subnormals and the largest floats
} contents;

// A number below `limit`, from the case's generator.
uint32_t below(uint32_t limit);

// A copy of `width` x `height` from a somewhat larger source, with a random origin, flip, stride
// and alignment. Video also gets a random visible rectangle, matrix, range, primaries, siting,
// alpha plane and orientation.
copy random_copy(uint32_t layout, uint32_t meaning, wtex_format format, uint32_t width,
                 uint32_t height, contents floats);

// Gives a copy from random_copy any curve, primaries and peak, and its destination any colour space
// and way to premultiply.
void vary_light(copy *job);

// A copy of all of `pixels`.
copy whole_copy(const wtex_pixels *pixels, wtex_format format);

// Sets the copy's destination, and a source's two fields, to one of the MEANINGS.
void set_meaning(copy *job, uint32_t meaning, wtex_alpha *alpha, wtex_color_space *space);

#endif
