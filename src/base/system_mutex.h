// The system's own lock. os.h builds wtex_mutex on it, and VMA, which is C++, takes it as it is.
#ifndef WTEX_BASE_SYSTEM_MUTEX_H
#define WTEX_BASE_SYSTEM_MUTEX_H

#include <stdbool.h>
#ifndef _WIN32
#include <pthread.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32

// An SRWLOCK. <windows.h> takes too many ordinary words for macros to be included everywhere.
typedef struct wtex_system_mutex {
    void *state;
} wtex_system_mutex;
#define WTEX_SYSTEM_MUTEX_INITIALIZER                                                              \
    { 0 }

void wtex_system_mutex_deinit(wtex_system_mutex *mutex);
void wtex_system_mutex_lock(wtex_system_mutex *mutex);
bool wtex_system_mutex_try_lock(wtex_system_mutex *mutex);
void wtex_system_mutex_unlock(wtex_system_mutex *mutex);

#else

typedef pthread_mutex_t wtex_system_mutex;
#define WTEX_SYSTEM_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER

static inline void wtex_system_mutex_deinit(wtex_system_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

static inline void wtex_system_mutex_lock(wtex_system_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

static inline bool wtex_system_mutex_try_lock(wtex_system_mutex *mutex) {
    return pthread_mutex_trylock(mutex) == 0;
}

static inline void wtex_system_mutex_unlock(wtex_system_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

#endif

#ifdef __cplusplus
}
#endif
#endif
