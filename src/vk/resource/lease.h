// A slice of staging that is held beyond its call. The commands that use it have one share, which
// ends when they have finished; an open read has another.
#ifndef WTEX_VK_RESOURCE_LEASE_H
#define WTEX_VK_RESOURCE_LEASE_H

#include "vk/resource/staging.h"

typedef struct wtex_lease {
    wtex_resource resource;
    const wtex_staging *staging;
    wtex_slice slice;
    uint32_t shares;
} wtex_lease;

// Takes over the hold of a slice, and gives the caller the only share. NULL if memory ran out; the
// caller then still holds the slice.
wtex_lease *wtex_lease_new(const wtex_staging *staging, wtex_slice slice);

// Add the commands' share, once: until all that has been submitted is done, or until the frames
// that are open now have ended and their work is done.
void wtex_lease_until_submitted_work(wtex_lease *lease);
void wtex_lease_until_frames(wtex_lease *lease);

// Ends the caller's share. The device may have been closed.
void wtex_lease_release(wtex_lease *lease);

#endif
