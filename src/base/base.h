// src/base is all that wtex takes from the C library, the operating system and the compiler, so
// that a port to another system changes this folder alone. It knows nothing of textures or Vulkan.
// This header has the small helpers that every folder uses. Beside it, allocator.h has host memory
// and growing arrays, os.h has threads, locks and the clock, float_mode.h keeps arithmetic
// independent of the caller's settings, and workers.h shares a job among threads. file.h reads
// files. compiler.h holds what compilers spell differently, lanes.h has vectors of numbers, and
// cpu.h says how wide those may be on this CPU.
#ifndef WTEX_BASE_BASE_H
#define WTEX_BASE_BASE_H

#include "base/compiler.h"
#include <wtex/types.h>

#define WTEX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WTEX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WTEX_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define WTEX_KIB ((uint64_t)1 << 10)
#define WTEX_MIB ((uint64_t)1 << 20)

// Returns from the calling function with any status but WTEX_OK.
#define WTEX_TRY(call)                                                                             \
    do {                                                                                           \
        wtex_status tried = (call);                                                                \
        if (tried != WTEX_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

// `value` rounded up to a multiple of `alignment`, a power of two.
static inline uint64_t wtex_align(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

#endif
