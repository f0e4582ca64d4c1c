// Counts what a decode costs, so that no test of cost needs a clock.
#ifndef WTEX_TESTS_IMAGE_METER_H
#define WTEX_TESTS_IMAGE_METER_H

#include "image/decode.h"

enum {
    SMALL_COST = 400 << 10 // more than any small file may allocate or inflate
};

typedef struct cost {
    wtex_status status;
    uint64_t allocated; // by wtex::image, which also allocates for libpng and Little CMS
    uint64_t inflated;  // by zlib, for libpng
} cost;

// Decodes the file and frees its pixels.
cost measure(blob file);

// The file is refused with these words, and little was allocated on the way.
void expect_cheap_refusal(blob file, const char *words);

// Skips the case on a system where `inflated` stays 0.
void need_inflate_count(void);

#endif
