// A thread's floating-point mode: its rounding, whether it flushes tiny numbers to zero, and which
// exceptions trap. Applications change it (audio code does, and so does linking with -ffast-math),
// but wtex's results must not change with it. So each entry point switches to IEEE 754's default
// and restores the caller's mode before it returns or runs a callback.
#ifndef WTEX_BASE_FLOAT_MODE_H
#define WTEX_BASE_FLOAT_MODE_H

#include <stdint.h>

// On x86-64 and Arm the mode is one register, which is much cheaper to read than <fenv.h>'s state.
#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
typedef uint32_t wtex_float_mode;
#define WTEX_DEFAULT_FLOAT_MODE 0x1F80U
#define WTEX_GET_FLOAT_MODE(mode) ((mode) = _mm_getcsr() & ~0x3FU) // less the exceptions raised
#define WTEX_SET_FLOAT_MODE(mode) _mm_setcsr((mode) | (_mm_getcsr() & 0x3FU))
#elif defined(__aarch64__) && defined(__GNUC__)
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
