// The CPU's loops, which are compiled once for each instruction set. All give the same bytes.
#ifndef WTEX_LOOPS_H
#define WTEX_LOOPS_H

#include "convert/convert.h"

#if defined(__x86_64__) || defined(__i386__)
#define WTEX_X86 1
#else
#define WTEX_X86 0
#endif

// wtex_convert_rows, and wtex_decode_floats for a layout of texel_params.h.
struct wtex_loops {
    void (*convert)(const wtex_conversion *conversion, uint32_t first, uint32_t count,
                    uint8_t *out);
    void (*decode)(uint32_t layout, const uint8_t *texels, size_t count, uint8_t *floats);
};

extern const wtex_loops wtex_loops_baseline;
#if WTEX_X86
extern const wtex_loops wtex_loops_avx2;
extern const wtex_loops wtex_loops_avx512;
#endif

// The loops that this CPU can run, from the fastest at `rank` 0; NULL past the last.
const wtex_loops *wtex_loops_ranked(uint32_t rank);

// The layout of a format's texels. Compressed formats count as floats.
uint32_t wtex_texel_layout(wtex_format format);

#endif
