// Threads, locks, the clock and the core count. Nothing here can fail but starting a thread.
// os_posix.c and os_windows.c each implement it for their systems.
#ifndef WTEX_BASE_OS_H
#define WTEX_BASE_OS_H

#include "base/system_mutex.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
typedef void *wtex_system_condition; // a CONDITION_VARIABLE
typedef void *wtex_system_thread;    // a HANDLE
#else
typedef pthread_cond_t wtex_system_condition;
typedef pthread_t wtex_system_thread;
#endif

// Gives each thread its own copy of a static variable.
#ifdef _MSC_VER
#define WTEX_THREAD_LOCAL __declspec(thread)
#else
#define WTEX_THREAD_LOCAL _Thread_local
#endif

// A number for the calling thread, from 1. Unlike the system's ids, none is ever given out again.
uint64_t wtex_thread_number(void);

// A lock that one thread holds at a time. It is not recursive.
typedef struct wtex_mutex {
    wtex_system_mutex native;
    _Atomic uint64_t holder; // the thread's number; kept only in builds with assertions
} wtex_mutex;

// Initializes a mutex with static storage, which needs neither of the two functions below.
#define WTEX_MUTEX_INITIALIZER                                                                     \
    { WTEX_SYSTEM_MUTEX_INITIALIZER }

void wtex_mutex_init(wtex_mutex *mutex);
void wtex_mutex_deinit(wtex_mutex *mutex);

#ifdef NDEBUG
#define WTEX_NOTE_HOLDER(mutex, thread) ((void)0)
#else
#define WTEX_NOTE_HOLDER(mutex, thread)                                                            \
    atomic_store_explicit(&(mutex)->holder, thread, memory_order_relaxed)
#endif

// Whether the calling thread holds the mutex. Only for use in an assertion.
static inline bool wtex_mutex_is_mine(wtex_mutex *mutex) {
    return atomic_load_explicit(&mutex->holder, memory_order_relaxed) == wtex_thread_number();
}

static inline void wtex_mutex_lock(wtex_mutex *mutex) {
    assert(!wtex_mutex_is_mine(mutex));
    wtex_system_mutex_lock(&mutex->native);
    WTEX_NOTE_HOLDER(mutex, wtex_thread_number());
}

static inline void wtex_mutex_unlock(wtex_mutex *mutex) {
    assert(wtex_mutex_is_mine(mutex));
    WTEX_NOTE_HOLDER(mutex, 0);
    wtex_system_mutex_unlock(&mutex->native);
}

// A condition variable.
typedef struct wtex_condition {
    wtex_system_condition native;
} wtex_condition;

void wtex_condition_init(wtex_condition *condition);
void wtex_condition_deinit(wtex_condition *condition);

// Lets go of `mutex`, sleeps until woken, and takes it again. It may also wake for no reason.
void wtex_condition_wait_unlocking(wtex_condition *condition, wtex_mutex *mutex);

void wtex_condition_wake_one(wtex_condition *condition);
void wtex_condition_wake_all(wtex_condition *condition);

// A thread of wtex's own. It must stay where it is until it is joined.
typedef struct wtex_thread {
    wtex_system_thread native;
    void (*body)(void *argument);
    void *argument;
} wtex_thread;

// Starts `body` on a new thread, and says whether it could. The thread takes none of the signals
// that are sent to the process, but a fault of its own reaches the application's handler.
bool wtex_thread_start(wtex_thread *thread, void (*body)(void *), void *argument);
void wtex_thread_join(wtex_thread *thread);

// Sleeps for a small part of a millisecond, or only yields on a system that cannot.
void wtex_thread_nap(void);

// Lets another thread that is ready have this core.
void wtex_thread_yield(void);

// Eases the core for a moment inside a loop that spins.
void wtex_spin_pause(void);

// How many cores the process may run on; at least 1.
uint32_t wtex_core_count(void);

// A steady clock, in nanoseconds.
uint64_t wtex_now_ns(void);

#endif
