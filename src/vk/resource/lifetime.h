// How long each Vulkan object must live. Its owner retires it when the application is done with
// it, but it is freed only when no call, frame or work on the queue can still use it.
#ifndef WTEX_VK_RESOURCE_LIFETIME_H
#define WTEX_VK_RESOURCE_LIFETIME_H

#include "vk/resource/timeline.h"

typedef struct wtex_resource wtex_resource;

// The planner's notes on a resource. They are kept in the resource so that the planner never has
// to search for them, and hold only while `plan` is the number of the plan being made.
typedef struct wtex_use {
    uint64_t plan;
    uint32_t index; // among the plan's images
    // While scheduling:
    uint32_t group;                   // the last group that writes it
    uint32_t level;                   // the last level that uses it, in which it...
    uint32_t read_mips, written_mips; // ...has these mips used (a buffer has one),
    VkImageLayout wanted;             // ...needs this layout,
    uint32_t large, large_count;      // ...has this list of large boxes written,
    uint32_t marked_mips;             // ...has small boxes written in these mips,
    uint64_t start, end;              // ...and, if a buffer, is written within these bytes
    // While recording:
    VkImageLayout layout, final;   // now, and after the last command
    VkImageSubresourceRange range; // the part whose layout changes
    uint64_t chosen_for;           // the planner's `choice` when `layout` was last chosen
    uint16_t chosen_mips;          // for which it was
    uint16_t apart_mips;           // those that are not in `layout`, but in one of Vulkan 1.0's:
    uint8_t mip_layouts[16];
    uint64_t stored_since; // the barrier since which shaders stored into `stored_mips`
    uint32_t stored_mips;
} wtex_use;

// Ends a resource's Vulkan objects and its host memory.
typedef void wtex_destructor(wtex_context *context, wtex_resource *resource);

// The first member of each object that has such a lifetime.
struct wtex_resource {
    wtex_destructor *free;
    wtex_resource *previous, *next;
    uint64_t bytes;
    wtex_ticket last_use; // of the last submit that used it
    uint64_t batch;       // the last batch on that timeline that uses it, submitted or not
    wtex_ticket streamed; // of the last band that used it, from when that is being submitted
    uint64_t settled_in;  // the batch that finishes its exposure, if that was put off
    uint64_t due;         // once retired: the frame, batch or ticket that its list waits for
    uint32_t pins;        // calls that will use it after letting go of the lock
    bool exposed;         // the application's own commands may use it
    bool retiring;        // it was retired, and waits among the live ones for its pins to go
    bool has_views;
    bool needs_lock; // `free` is quick, and edits what the lock guards
    wtex_use use;
};

// A list of resources, oldest first.
typedef struct wtex_resource_list {
    wtex_resource *first, *last;
} wtex_resource_list;

// One of the application's open frames.
typedef struct wtex_open_frame {
    uint64_t number;
    struct wtex_open_frame *next;
    uint64_t bytes; // that wtex's commands in it move, as wtex_plan_bytes counts them
} wtex_open_frame;

// Every tracked resource is in one of these lists, and moves down them, skipping some.
typedef struct wtex_lifetimes {
    wtex_timeline *timeline; // of the queue that the application shares
    wtex_resource_list live;
    wtex_resource_list framed;      // retired, and waiting for frames to end
    wtex_resource_list unsubmitted; // waiting for a batch to be submitted
    wtex_resource_list unfinished;  // waiting for that batch's ticket
    wtex_resource_list streaming;   // waiting for the transfer queue
    wtex_resource_list garbage;     // freeing can be slow, so these wait for the lock to be let go
    uint64_t unsubmitted_bytes, garbage_bytes;
    bool garbage_has_views;
    uint64_t frames_begun;
    wtex_open_frame *frames; // oldest first
} wtex_lifetimes;

// Notes that the timeline's open batch uses the resource.
static inline void wtex_resource_join_batch(wtex_resource *resource, wtex_timeline *timeline) {
    resource->last_use.timeline = timeline;
    resource->batch = timeline->open_batch;
}

// Whether work that is not yet submitted uses the resource.
static inline bool wtex_resource_is_batched(const wtex_resource *resource) {
    return resource->batch && resource->batch > resource->last_use.timeline->submitted_batch;
}

// Whether all of wtex's work on the resource had finished when the timelines were last read.
static inline bool wtex_resource_was_idle(const wtex_resource *resource) {
    return !wtex_resource_is_batched(resource) && wtex_ticket_is_done(resource->last_use) &&
           wtex_ticket_is_done(resource->streamed);
}

// The same, but reads them if that could change the answer.
bool wtex_resource_is_idle(const wtex_resource *resource);

// Starts to track a resource whose `free` is set.
void wtex_resource_track(wtex_lifetimes *lifetimes, wtex_resource *resource);

// Gives up a tracked resource. It becomes garbage once nothing can still use it.
void wtex_resource_retire(wtex_lifetimes *lifetimes, wtex_resource *resource);

// Tracks and retires at once a resource that commands being recorded use. It lasts until the open
// frames and the open batch are done.
void wtex_resource_track_briefly(wtex_lifetimes *lifetimes, wtex_resource *resource);

// The same for one that only submitted work uses.
void wtex_resource_track_in_flight(wtex_lifetimes *lifetimes, wtex_resource *resource);

// Makes garbage of an untracked resource that nothing uses.
void wtex_resource_discard(wtex_lifetimes *lifetimes, wtex_resource *resource);

// A pin keeps a resource while its call has let go of the lock, even if it is or gets retired.
static inline void wtex_resource_pin(wtex_resource *resource) {
    resource->pins++;
}

static inline void wtex_resource_unpin(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    if (!--resource->pins && resource->retiring)
        wtex_resource_retire(lifetimes, resource);
}

// Open and close a frame. Closing lets go of what only this frame kept.
void wtex_lifetimes_open_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame);
void wtex_lifetimes_close_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame);

// Moves resources on, after the timeline has learnt of a submit or of finished work.
void wtex_lifetimes_advance(wtex_lifetimes *lifetimes);

// Takes the garbage, and frees what was taken. The second needs no lock.
wtex_resource *wtex_lifetimes_take_garbage(wtex_lifetimes *lifetimes);
void wtex_garbage_free(wtex_context *context, wtex_resource *garbage);

// Makes garbage of every resource. The queue must be idle.
void wtex_lifetimes_close(wtex_lifetimes *lifetimes);

#endif
