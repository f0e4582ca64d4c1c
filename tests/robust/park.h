// Parks one thread inside its slow steps, so that a case can see what other threads can do
// meanwhile.
#ifndef WTEX_TESTS_ROBUST_PARK_H
#define WTEX_TESTS_ROBUST_PARK_H

#include "crew.h"

// The slow steps, as bits. Those that move bytes count only from 64 KiB.
enum {
    COMPILING = 1 << 0,
    ALLOCATING = 1 << 1, // device memory, or mapping it
    FREEING = 1 << 2,
    CREATING_VIEW = 1 << 3,
    COPYING_ON_HOST = 1 << 4,
    FLUSHING_CACHES = 1 << 5,
    WAITING = 1 << 6,
    SUBMITTING = 1 << 7,
    ZEROING = 1 << 8, // wtex_allocator, for a large block that is zeroed next
    CREATING_IMAGE = 1 << 9,
    HOLDING_LOCK = 1 << 10, // wtex_allocator, for an object's few bytes; not slow at all
    SLOW_STEPS = HOLDING_LOCK - 1
};

// A private device whose slow steps can be parked. It has no workers, which would take them over.
wtex_device *parking_device(test_setup setup);

// Starts `work` on a thread that parks in each of `steps`.
crew *parked_start(wtex_device *device, uint32_t steps, void (*work)(member *self), void *shared);

// Lets it go on, and returns the next step in which it is parked; 0 once it has finished.
uint32_t parked_next(void);

// Lets it finish without parking again. Fails the case if it ever had to give up waiting, which
// means that the case's own thread was held up for as long as it was parked.
void parked_finish(crew *all);

// How often threads that do not park have waited for the GPU.
unsigned unparked_waits(void);

#endif
