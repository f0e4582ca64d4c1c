// A thread's floating-point mode: its rounding, whether it flushes tiny numbers to zero, and which
// exceptions trap. Applications change it (audio code does, and so does linking with -ffast-math),
// but wtex's results must not change with it. So each entry point switches to IEEE 754's default
// and restores the caller's mode before it returns or runs a callback.
#ifndef WTEX_BASE_FLOAT_MODE_H
#define WTEX_BASE_FLOAT_MODE_H

#include "base/compiler.h"

#include <stdint.h>

// On x86 and Arm the mode is in registers that are much cheaper to read than <fenv.h>'s state.
#if WTEX_GNU_C && (defined(__i386__) || (defined(__x86_64__) && defined(__MINGW32__)))
// These systems' maths libraries use the x87, whose mode goes in the high half.
#include <xmmintrin.h>
typedef uint32_t wtex_float_mode;
#define WTEX_DEFAULT_FLOAT_MODE 0x037F1F80U
#define WTEX_GET_FLOAT_MODE(mode) ((mode) = wtex_x87_mode() << 16U | (_mm_getcsr() & 0xFFC0U))
#define WTEX_SET_FLOAT_MODE(mode)                                                                  \
    (wtex_set_x87_mode((uint16_t)((mode) >> 16U)),                                                 \
     _mm_setcsr(((mode)&0xFFFFU) | (_mm_getcsr() & 0x3FU)))

static inline uint32_t wtex_x87_mode(void) {
    uint16_t mode;
    __asm__ volatile("fnstcw %0" : "=m"(mode));
    return mode;
}

static inline void wtex_set_x87_mode(uint16_t mode) {
    // The x87 would trap at once on an exception that was raised while it was masked.
    if ((mode & 0x3FU) != 0x3FU)
        __asm__ volatile("fnclex");
    __asm__ volatile("fldcw %0" : : "m"(mode) : "memory");
}
#elif defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
typedef uint32_t wtex_float_mode;
#define WTEX_DEFAULT_FLOAT_MODE 0x1F80U
#define WTEX_GET_FLOAT_MODE(mode) ((mode) = _mm_getcsr() & ~0x3FU) // less the exceptions raised
#define WTEX_SET_FLOAT_MODE(mode) _mm_setcsr((mode) | (_mm_getcsr() & 0x3FU))
#elif defined(__aarch64__) && WTEX_GNU_C
typedef uint64_t wtex_float_mode;
#define WTEX_DEFAULT_FLOAT_MODE UINT64_C(0)
#define WTEX_GET_FLOAT_MODE(mode) __asm__ volatile("mrs %0, fpcr" : "=r"(mode))
#define WTEX_SET_FLOAT_MODE(mode) __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory")
#else
#include <fenv.h>
typedef fenv_t wtex_float_mode;
#endif

// Switches the calling thread to the default mode, and returns the one that it had.
static inline wtex_float_mode wtex_float_mode_reset(void) {
    wtex_float_mode before;
#ifdef WTEX_DEFAULT_FLOAT_MODE
    WTEX_GET_FLOAT_MODE(before);
    if (before != WTEX_DEFAULT_FLOAT_MODE)
        WTEX_SET_FLOAT_MODE(WTEX_DEFAULT_FLOAT_MODE);
#else
    fegetenv(&before);
    fesetenv(FE_DFL_ENV);
#endif
    return before;
}

// Undoes wtex_float_mode_reset.
static inline void wtex_float_mode_restore(wtex_float_mode before) {
#ifdef WTEX_DEFAULT_FLOAT_MODE
    if (before != WTEX_DEFAULT_FLOAT_MODE)
        WTEX_SET_FLOAT_MODE(before);
#else
    fesetenv(&before);
#endif
}

#endif
