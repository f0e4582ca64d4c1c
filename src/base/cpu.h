// Which vector instructions the CPU has, of those that lanes.h can be compiled for.
#ifndef WTEX_BASE_CPU_H
#define WTEX_BASE_CPU_H

#include "base/compiler.h"

// Whether this build has code for AVX2 and AVX-512, beside that for the baseline.
#if WTEX_GNU_C && (defined(__x86_64__) || defined(__i386__))
#define WTEX_HAS_AVX 1
#define WTEX_AVX2_TARGET __attribute__((target("avx2,f16c"))) // for a function that needs that set
#else
#define WTEX_HAS_AVX 0
#define WTEX_AVX2_TARGET
#endif

// How many lanes the baseline has: SSE2 and NEON hold four, and plain C has no vectors.
#if WTEX_GNU_C
#define WTEX_BASELINE_LANES 4
#else
#define WTEX_BASELINE_LANES 1
#endif

// Sets of instructions. A CPU that has one has those before it.
typedef enum wtex_vectors {
    WTEX_VECTORS_BASELINE,
    WTEX_VECTORS_AVX2,  // with F16C
    WTEX_VECTORS_AVX512 // F, BW, DQ, VL and VBMI
} wtex_vectors;

// The widest set that this CPU, its operating system and this build all have.
wtex_vectors wtex_widest_vectors(void);

#endif
