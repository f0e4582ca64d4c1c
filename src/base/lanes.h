// Vectors of LANES 32-bit numbers, with which one piece of C works on as many texels at once. The
// including file defines LANES, which also chooses the instructions:
//
//   16  AVX-512       4  what the compiler targets anyway, such as SSE2 or NEON
//    8  AVX2          1  plain numbers, for a compiler that has no vector types
//
// A lane_u holds unsigned integers and a lane_f floats. C's arithmetic and bitwise operators work
// lane by lane, and either side may be a plain number. Comparing gives a lane_mask, for `pick`.
// lanes_scalar.h is the shortest account of what each function does. A function that uses lanes is
// declared LANE_FN, which inlines it, or LANE_LOOP, which does not.
#ifndef WTEX_BASE_LANES_H
#define WTEX_BASE_LANES_H

#include "base/cpu.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// A fused multiply-add rounds once where a shader rounds twice.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "wtex's conversions need IEEE arithmetic: compile them without fast maths"
#endif

// The most that load_strided reads past its last lane's element.
#define LANE_SLACK 80

#if LANES == 1
#include "base/lanes_scalar.h"
#else
#include "base/lanes_memory.h"
#include "base/lanes_vector.h"
#endif

#define LANE_LOOP static WTEX_NOINLINE LANE_TARGET

#endif
