#include "base/cpu.h"

#if WTEX_HAS_AVX

#include <cpuid.h>
#include <stdatomic.h>
#include <stdbool.h>

// Bits of XCR0: the registers that the operating system keeps when it switches threads.
#define KEEPS_AVX 0x06U
#define KEEPS_AVX512 0xE6U

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

// __builtin_cpu_supports would need the compiler's runtime, which the MSVC ABI does not link.
static wtex_vectors ask_cpu(void) {
    uint32_t a, b, c, d, kept;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_F16C))
        return WTEX_VECTORS_BASELINE;
    __asm__ volatile("xgetbv" : "=a"(kept), "=d"(d) : "c"(0));
    if (!has_all(kept, KEEPS_AVX) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2))
        return WTEX_VECTORS_BASELINE;
    bool avx512 = has_all(kept, KEEPS_AVX512) && (c & bit_AVX512VBMI) &&
                  has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
    return avx512 ? WTEX_VECTORS_AVX512 : WTEX_VECTORS_AVX2;
}

// The answer is kept, because asking takes tens of microseconds in a virtual machine.
wtex_vectors wtex_widest_vectors(void) {
    static atomic_int known = -1;
    int widest = atomic_load_explicit(&known, memory_order_relaxed);
    if (widest < 0) {
        widest = (int)ask_cpu();
        atomic_store_explicit(&known, widest, memory_order_relaxed);
    }
    return (wtex_vectors)widest;
}

#else

wtex_vectors wtex_widest_vectors(void) {
    return WTEX_VECTORS_BASELINE;
}

#endif
