// The CPU's two loops. Each is written once, in loop_convert.h and loop_decode.h, and compiled for
// each set of instructions by a file loops_<set>.c. Every set gives the same bytes.
#ifndef WTEX_LOOPS_H
#define WTEX_LOOPS_H

#include "base/cpu.h"
#include "convert/convert.h"

// Converts `part` of the conversion's source to tight rows, neither turned nor mirrored.
typedef void wtex_convert_loop(const wtex_conversion *conversion, wtex_rect part, uint8_t *out);
// wtex_decode_floats for a layout of texel_params.h.
typedef void wtex_decode_loop(uint32_t layout, const uint8_t *texels, size_t count, uint8_t *floats,
                              bool cold);

// No one table names both kinds, so that a program that only reads floats links no conversions.
extern wtex_convert_loop *const wtex_convert_baseline, *const wtex_convert_avx2,
                                                           *const wtex_convert_avx512;
extern wtex_decode_loop *const wtex_decode_baseline, *const wtex_decode_avx2,
                                                         *const wtex_decode_avx512;

// The loop for a set no wider than wtex_widest_vectors.
wtex_convert_loop *wtex_convert_loop_for(wtex_vectors vectors);
wtex_decode_loop *wtex_decode_loop_for(wtex_vectors vectors);

// wtex_convert_rows by one of those loops. Of a frame on its side, it makes so many rows together.
#define WTEX_SIDEWAYS_ROWS 128U
void wtex_convert_rows_by(wtex_convert_loop *loop, const wtex_conversion *conversion,
                          uint32_t first, uint32_t count, uint8_t *out);

#endif
