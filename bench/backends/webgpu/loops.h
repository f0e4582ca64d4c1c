// The loops that a peer's user would write: on one thread, for the compiler to vectorise with AVX2.
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include "harness/texel.h"

// Decodes `count` texels to one float for each channel.
void loops_decode(const bench_texel *texel, const void *restrict data, float *restrict out,
                  size_t count);

// Converts `count` pixels, whose channels are from 0 to 1, to texels.
void loops_convert(const bench_texel *from, const uint8_t *pixels, const bench_texel *to,
                   uint8_t *out, size_t count);

#endif
