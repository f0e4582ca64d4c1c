// Read before each C file of the libraries under WTEX_PLAIN_C, in which clang denies being gcc or
// clang. It still knows their extensions, and allows these words even to a pedant, so using one is
// made an error. The system's headers come first, since they are not in question.
#include <assert.h>
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These declare ordinary words such as `access`, so only the files that use them get them.
#ifdef WTEX_CALLS_POSIX
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>
#endif

// glibc has defined this away, and clang's own header needs it.
#undef __attribute__
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#undef __extension__
#pragma GCC poison __attribute__ __asm__ __asm __typeof__ __extension__ __int128 __auto_type
#pragma GCC poison __builtin_ctz __builtin_clz __builtin_popcount __builtin_expect
#pragma GCC poison __builtin_add_overflow __builtin_mul_overflow __builtin_prefetch
#pragma GCC poison __builtin_unreachable __builtin_convertvector __builtin_shufflevector
