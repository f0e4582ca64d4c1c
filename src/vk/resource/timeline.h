// How far one queue has come. Its work is counted twice. A batch is all that one vkQueueSubmit
// carries, and gets its number while it is still being gathered. A ticket is a value of the
// queue's timeline semaphore, and exists only once its batch has been submitted.
#ifndef WTEX_VK_RESOURCE_TIMELINE_H
#define WTEX_VK_RESOURCE_TIMELINE_H

#include "vk/device/context.h"

typedef struct wtex_timeline {
    wtex_context *context;
    VkSemaphore semaphore;
    uint64_t completed;       // the last value known to be reached
    uint64_t submitted;       // the last value that a successful submit signals
    uint64_t promised;        // the same, counting a submit that is under way
    uint64_t slow_until;      // the last value whose work takes too long to be worth watching for
    uint64_t open_batch;      // the batch that new work joins, from 1
    uint64_t submitted_batch; // the last that was submitted
} wtex_timeline;

// A point in a queue's work. All zero is one that has been reached.
typedef struct wtex_ticket {
    wtex_timeline *timeline;
    uint64_t value;
} wtex_ticket;

// Create and destroy the semaphore.
wtex_status wtex_timeline_open(wtex_timeline *timeline, const char *label);
void wtex_timeline_close(wtex_timeline *timeline);

// Asks the device how far it has come.
wtex_status wtex_timeline_read(wtex_timeline *timeline);

// The ticket that stands for all that has been submitted.
static inline wtex_ticket wtex_timeline_latest(wtex_timeline *timeline) {
    return (wtex_ticket){timeline, timeline->submitted};
}

// Whether the ticket was reached when its timeline was last read.
static inline bool wtex_ticket_is_done(wtex_ticket ticket) {
    return !ticket.value || ticket.value <= ticket.timeline->completed;
}

#endif
