// Runs wtex with another profile than src/vk/device/profile.c gives this GPU. The linker sends the
// library's one look-up through profile.c here, so the library needs no option for it.
#ifndef BENCH_PROFILE_H
#define BENCH_PROFILE_H

#include "harness/bench.h"

// Makes the devices that are opened later follow `unknown_gpu` and `settings` of these options.
void bench_profile_follow(const bench_options *options);

// Notes the ids of the GPU that was opened, and for each setting of paths and thresholds a list:
// its value here, and then its values on other kinds of GPU.
void bench_profile_note(void);

#endif
