#include "crew.h"

#include <stdio.h>

static void join_members(void *object) {
    crew *all = object;
    while (all->count)
        pthread_join(all->members[--all->count].thread, NULL);
}

crew *crew_of(wtex_device *device, void *shared) {
    crew *all = test_alloc(sizeof *all);
    all->device = device;
    all->shared = shared;
    test_defer(join_members, all);
    return all;
}

static void *run_member(void *argument) {
    member *self = argument;
    self->work(self);
    return NULL;
}

void crew_add(crew *all, uint32_t count, void (*work)(member *self)) {
    for (CHECK(all->count + count <= CREW_SIZE); count--; all->count++) {
        member *next = &all->members[all->count];
        *next = (member){all, all->count, {test_rng_next(test_random())}, .work = work};
        CHECK_EQ(pthread_create(&next->thread, NULL, run_member, next), 0);
    }
}

void crew_join(crew *all) {
    join_members(all);
    CHECK_MSG(!all->failed, "%s", all->failure);
}

static bool note_failure(member *self, int line, const char *text, const char *outcome) {
    if (!atomic_exchange(&self->crew->failed, true))
        snprintf(self->crew->failure, sizeof self->crew->failure, "thread %u, line %d: %.160s: %s",
                 self->index, line, text, outcome);
    return false;
}

bool member_holds(member *self, bool condition, int line, const char *text) {
    return condition || note_failure(self, line, text, "false");
}

bool member_works(member *self, wtex_status status, int line, const char *text) {
    return status == WTEX_OK || note_failure(self, line, text, wtex_status_name(status));
}
