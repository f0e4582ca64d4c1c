// What the tests know about formats. It is read off WebGPU's names, not taken from wtex's table.
#ifndef WTEX_TESTS_FACTS_H
#define WTEX_TESTS_FACTS_H

#include <harness.h>

// One aspect of a format.
typedef struct plane_facts {
    wtex_aspect aspect;
    uint32_t bytes; // of a block
    bool writable;  // from linear data
    bool readable;  // into linear data
} plane_facts;

// What a colour channel holds.
typedef enum channel_kind {
    KIND_UNORM,
    KIND_SNORM,
    KIND_UINT,
    KIND_SINT,
    KIND_FLOAT
} channel_kind;

typedef struct format_facts {
    uint32_t block_width, block_height;
    bool compressed;
    bool depth_stencil;
    bool srgb;
    uint32_t plane_count;
    plane_facts planes[2];
    // Of uncompressed colour:
    channel_kind kind;
    uint32_t channels;
    uint32_t bits[4]; // from the lowest
} format_facts;

format_facts facts_of(wtex_format format);

// Whether the device can make textures of this format and dimension.
bool format_allows(wtex_device *device, wtex_format format, wtex_dimension dimension);

// The format that differs only by -srgb, or the format itself.
wtex_format srgb_sibling(wtex_format format);

// A random clear value that a renderable format holds exactly, and its texel in each plane.
typedef struct exact_clear {
    wtex_clear_value value;
    uint8_t texels[2][16];
} exact_clear;
exact_clear pick_exact_clear(wtex_format format);

#endif
