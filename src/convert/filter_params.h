// How mipmaps and blits are described to their shaders. Both C and GLSL include this.
#ifndef WTEX_FILTER_PARAMS_H
#define WTEX_FILTER_PARAMS_H

#include "convert/texel_params.h"

// What is done to texels besides averaging them.
#define FILTER_FROM_SRGB 0x1U // the source is encoded, though its format does not say so
#define FILTER_TO_SRGB 0x2U   // the same of the destination
#define FILTER_BY_ALPHA 0x4U  // colour is weighted by alpha
#define FILTER_NORMALS 0x8U   // red, green and blue are a unit vector...
#define FILTER_BIASED 0x10U   // ...in which 0 to 1 stands for -1 to 1,
#define FILTER_NO_Z 0x20U     // ...of which only X and Y are stored
#define FILTER_COVERAGE 0x40U // alpha is moved by the threshold in the tally

// Where the texels come from.
#define FILTER_HALVES 0x100U       // the mip before: two texels each way, unless...
#define FILTER_THREE_ACROSS 0x200U // ...a side may be odd
#define FILTER_THREE_DOWN 0x400U
#define FILTER_FROM_SUMS 0x800U   // rows of rgba32float in a buffer
#define FILTER_FROM_CODES 0x1000U // the mip before, as four bytes for each texel in a buffer
#define FILTER_SAME_SIZE 0x2000U  // one for each that is made
#define FILTER_FLIPS 0x4000U      // upside down; only for vkCmdBlitImage

// To keep alpha-test coverage, each layer has a tally of this many words: how many texels have each
// alpha from 0 to TALLY_TOP, and then two results. The mean of four bytes is a whole bin.
#define TALLY_WORDS 1024U
#define TALLY_TOP 1020U
#define TALLY_SHARE 1021U     // of the first mip's texels that pass, as a float
#define TALLY_THRESHOLD 1022U // the lowest bin that is to pass in the next mip

// The tasks of coverage.comp. All but the first end by emptying the bins.
#define TALLY_COUNT 0U
#define TALLY_EMPTY 1U
#define TALLY_FIND_SHARE 2U
#define TALLY_FIND_THRESHOLD 3U

// The most mips that mipmap.comp makes at once: Vulkan's least maxPerStageDescriptorStorageImages.
#define MIPS_AT_ONCE 4U

// The push constants of those shaders, in place of Params.
RECORD(Filter) {
    uint32_t source; // for coverage.comp, its task
    uint32_t target; // a layout
    uint32_t steps;
    uint32_t x, y; // where the source's box starts
    uint32_t from_width, from_height, from_depth;
    uint32_t to_width, to_height, to_depth; // both depths are 1 unless the image is 3D
    uint32_t mips;                          // that mipmap.comp makes
    uint32_t cutoff;                        // the lowest bin that passes the alpha test
    float passing, failing;                 // the storable alphas on either side of the test
};

#endif
