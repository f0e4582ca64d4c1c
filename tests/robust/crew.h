// Threads for a case. They cannot use the harness's checks, so their first failure is kept.
#ifndef WTEX_TESTS_ROBUST_CREW_H
#define WTEX_TESTS_ROBUST_CREW_H

#include "common.h"
#include <pthread.h>

#define CREW_SIZE 9U

typedef struct crew crew;

typedef struct member {
    crew *crew;
    uint32_t index;
    test_rng rng;
    pthread_t thread;
    void (*work)(struct member *self);
} member;

struct crew {
    wtex_device *device;
    void *shared;
    uint32_t count;
    member members[CREW_SIZE];
    atomic_bool failed;
    char failure[256];
};

// A crew with no members yet. Any that are still running when the case ends are joined.
crew *crew_of(wtex_device *device, void *shared);

// Starts `count` more threads on `work`.
void crew_add(crew *all, uint32_t count, void (*work)(member *self));

// Waits for all members, and fails the case if one of them failed.
void crew_join(crew *all);

// A member's checks. Each says whether it passed.
#define HOLDS(self, condition) member_holds(self, condition, __LINE__, #condition)
#define WORKS(self, call) member_works(self, call, __LINE__, #call)
bool member_holds(member *self, bool condition, int line, const char *text);
bool member_works(member *self, wtex_status status, int line, const char *text);

#endif
