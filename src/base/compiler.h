// What compilers spell differently. Each name falls back to plain C11, which only costs speed or
// a warning.
#ifndef WTEX_BASE_COMPILER_H
#define WTEX_BASE_COMPILER_H

#include <stdint.h>

#ifdef __GNUC__
// Keeps a rarely taken function out of its caller's fast path.
#define WTEX_NOINLINE __attribute__((noinline))
// Argument number `index` is a format for printf, and its values follow it.
#define WTEX_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define WTEX_NOINLINE
#define WTEX_PRINTF(index)
#endif

// The base-2 logarithm of a power of two.
static inline uint32_t wtex_log2(uint32_t power) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctz(power);
#else
    uint32_t log = 0;
    while (power >>= 1)
        log++;
    return log;
#endif
}

#endif
