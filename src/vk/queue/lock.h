// The lock that guards a device and all its objects. It is only ever held briefly: a call lets go
// of it for whatever is slow. Each function that may do so has a name that ends in "_unlocking",
// and its caller must expect other threads to have run by the time it returns.
#ifndef WTEX_VK_QUEUE_LOCK_H
#define WTEX_VK_QUEUE_LOCK_H

#include "base/os.h"

typedef struct wtex_lock {
    wtex_mutex mutex;
    wtex_condition changed;
    uint32_t sleepers; // on `changed`
    uint32_t away;     // calls that have let go and will come back; the device stays open for them
} wtex_lock;

#define WTEX_ASSERT_LOCKED(lock) assert(wtex_mutex_is_mine(&(lock)->mutex))

// Tells the sleepers that what they wait for may have happened.
static inline void wtex_lock_announce(wtex_lock *lock) {
    WTEX_ASSERT_LOCKED(lock);
    if (lock->sleepers)
        wtex_condition_wake_all(&lock->changed);
}

static inline void wtex_lock_note_return(wtex_lock *lock) {
    if (!--lock->away)
        wtex_lock_announce(lock);
}

// Let go of the lock in the middle of a call, and take it again. The device is not closed in
// between, but it may be lost.
static inline void wtex_unlock(wtex_lock *lock) {
    lock->away++;
    wtex_mutex_unlock(&lock->mutex);
}

static inline void wtex_relock(wtex_lock *lock) {
    wtex_mutex_lock(&lock->mutex);
    wtex_lock_note_return(lock);
}

// Sleeps until the next announcement, and lets the device be closed meanwhile.
static inline void wtex_lock_sleep_unlocking(wtex_lock *lock) {
    lock->sleepers++;
    wtex_condition_wait_unlocking(&lock->changed, &lock->mutex);
    lock->sleepers--;
}

// The same, but keeps the device open.
static inline void wtex_lock_await_unlocking(wtex_lock *lock) {
    lock->away++;
    wtex_lock_sleep_unlocking(lock);
    wtex_lock_note_return(lock);
}

#endif
