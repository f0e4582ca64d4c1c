// Time, for the loops that spin a little before they sleep.
#ifndef WTEX_VK_CLOCK_H
#define WTEX_VK_CLOCK_H

#include <stdint.h>
#include <time.h>

// A steady clock, in nanoseconds.
static inline uint64_t wtex_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

// Eases the core for a moment inside a loop that spins.
static inline void wtex_pause(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
}

#endif
