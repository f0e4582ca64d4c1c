// The part of os.h that is the same on every system.
#include "base/os.h"
#include "base/compiler.h"

#ifdef _MSC_VER
#include <intrin.h>
#endif

uint64_t wtex_thread_number(void) {
    static _Atomic uint64_t given;
    static WTEX_THREAD_LOCAL uint64_t mine;
    if (!mine)
        mine = atomic_fetch_add(&given, 1) + 1;
    return mine;
}

void wtex_spin_pause(void) {
#if WTEX_GNU_C && (defined(__x86_64__) || defined(__i386__))
    __asm__ volatile("pause");
#elif WTEX_GNU_C && defined(__aarch64__)
    __asm__ volatile("yield");
#elif defined(_M_X64) || defined(_M_IX86)
    _mm_pause();
#elif defined(_M_ARM64)
    __yield();
#endif
}
