// The pictures, painted on the CPU so that the example needs no files. All are square and sRGB.
#ifndef CUBE_ART_H
#define CUBE_ART_H

#include <stdint.h>

// Paint `side` x `side` RGB pixels: a glazed tile, and paving that repeats.
void art_tile(uint8_t *rgb, uint32_t side);
void art_paving(uint8_t *rgb, uint32_t side);

// Paints RGBA pixels: a round dial with 1 to 6 pips, whose ring is lit for `progress` of a turn.
void art_dial(uint8_t *rgba, uint32_t side, uint32_t pips, float progress);

#endif
