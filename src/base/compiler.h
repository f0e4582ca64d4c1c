// What compilers spell differently. Each name falls back to plain C11, which only costs speed or
// a warning.
#ifndef WTEX_BASE_COMPILER_H
#define WTEX_BASE_COMPILER_H

#include <stdbool.h>
#include <stdint.h>

// Whether the compiler has gcc's extensions. clang-cl has them, but does not define __GNUC__.
#if defined(__GNUC__) || defined(__clang__)
#define WTEX_GNU_C 1
#else
#define WTEX_GNU_C 0
#endif

#if WTEX_GNU_C
// Keeps a rarely taken function out of its caller's fast path.
#define WTEX_NOINLINE __attribute__((noinline))
// Argument number `index` is a format for printf, and its values follow it.
#define WTEX_PRINTF(index) __attribute__((format(WTEX_PRINTF_DIALECT, index, (index) + 1)))
// Starts to bring the memory at `address` into the cache. Any address will do.
#define WTEX_PREFETCH(address) __builtin_prefetch(address)
// Lets the optimiser count on `condition`, which must be true.
#define WTEX_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
// Unrolls the loop that follows, of four rounds.
#define WTEX_UNROLL_4 _Pragma("GCC unroll 4")
// No turn of the next loop reads what another writes, so it may be vectorised with no checks.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" // it need not be, as under a sanitizer
#define WTEX_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define WTEX_INDEPENDENT _Pragma("GCC ivdep")
#endif
#else
#define WTEX_UNROLL_4
#define WTEX_INDEPENDENT
#define WTEX_NOINLINE
#define WTEX_PRINTF(index)
#define WTEX_PREFETCH(address) ((void)(address))
#define WTEX_ASSUME(condition) ((void)0)
#endif

// Starts to bring a byte's line into the cache, and to take it from all others for a store. Every
// x86-64 CPU with Vulkan has that instruction or ignores it, but compilers do not assume so.
static inline void wtex_prefetch_for_store(const uint8_t *byte) {
#if WTEX_GNU_C && defined(__x86_64__)
    __asm__ volatile("prefetchw %0" : : "m"(*byte));
#elif WTEX_GNU_C
    __builtin_prefetch(byte, 1);
#else
    (void)byte;
#endif
}

// Whether clang-tidy is reading the code, and not a compiler.
#ifdef __clang_analyzer__
#define WTEX_ANALYZED 1
#else
#define WTEX_ANALYZED 0
#endif

// To MinGW's gcc, plain `printf` means that of the oldest Windows, which has no %zu.
#if defined(__MINGW32__) && !defined(__clang__)
#define WTEX_PRINTF_DIALECT gnu_printf
#else
#define WTEX_PRINTF_DIALECT printf
#endif

// The base-2 logarithm of a power of two.
static inline uint32_t wtex_log2(uint32_t power) {
#if WTEX_GNU_C
    return (uint32_t)__builtin_ctz(power);
#else
    uint32_t log = 0;
    while (power >>= 1)
        log++;
    return log;
#endif
}

// Starts a function of a header that must be inlined, because a call would cost more than its work.
// An unoptimised build keeps the call, so that coverage counts the function's branches only once.
#if WTEX_GNU_C && defined(__OPTIMIZE__)
#define WTEX_INLINE static inline __attribute__((always_inline))
#else
#define WTEX_INLINE static inline
#endif

// Marks a function that only failures call, so that the code that leads to it is moved aside.
#if WTEX_GNU_C
#define WTEX_COLD __attribute__((cold))
#else
#define WTEX_COLD
#endif

// A sum and a product that stop at UINT64_MAX, where plain arithmetic would wrap round.
WTEX_INLINE uint64_t wtex_saturating_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

WTEX_INLINE uint64_t wtex_saturating_multiply(uint64_t a, uint64_t b) {
#if WTEX_GNU_C
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
#else
    return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
#endif
}

// Whether a number's least significant byte comes first in memory. Compilers fold it to a constant.
static inline bool wtex_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const unsigned char *)&one == 1;
}

// Adds four floats to four others, as one vector instruction. Given the plain loop inside a longer
// one, gcc vectorises the longer one instead, which is slower where that looks up tables.
static inline void wtex_add_four(float sum[4], const float more[4]) {
#ifdef __GNUC__
    typedef float four __attribute__((vector_size(16), aligned(4), may_alias));
    *(four *)sum += *(const four *)more;
#else
    for (int i = 0; i < 4; i++)
        sum[i] += more[i];
#endif
}

#endif
