// The Vulkan objects that outlive a call, and how long each must live.
#ifndef WTEX_VK_RESOURCE_H
#define WTEX_VK_RESOURCE_H

#include "format/format.h"
#include "base/allocator.h"
#include "vk/loader.h"
#include <stdatomic.h>
#include <vk_mem_alloc.h>

typedef struct wtex_gpu wtex_gpu;
typedef struct wtex_resource wtex_resource;

// A box of texels in one mip. `end` is exclusive.
typedef struct wtex_texel_box {
    uint32_t start[3], end[3];
} wtex_texel_box;

// What the planner knows of a resource. It holds only while `plan` is the current plan's number.
typedef struct wtex_use {
    uint64_t plan;
    uint32_t index; // among the plan's resources
    uint32_t level; // the last that uses it; the rest of this paragraph is about that level
    uint32_t read_mips, written_mips; // a buffer has one mip
    VkImageLayout wanted;
    uint32_t large, large_count; // the list of large boxes written
    uint32_t marked_mips;        // those with small boxes, which are marked in cells
    uint64_t start, end;         // the bounds of a buffer's written bytes
    uint32_t group;              // the last group that writes it
    // While recording:
    VkImageLayout layout, final;
    VkImageSubresourceRange range;
    uint64_t chosen_for;   // the planner's `choice` when `layout` was last chosen
    uint64_t stored_since; // the barrier since which `stored_mips` were stored into by shaders
    uint32_t stored_mips;
} wtex_use;

// A list of resources, oldest first.
typedef struct wtex_resources {
    wtex_resource *first, *last;
} wtex_resources;

// The start of each object that is freed by the timeline.
struct wtex_resource {
    void (*free)(wtex_gpu *gpu, wtex_resource *resource); // the Vulkan objects and the memory
    wtex_resource *previous, *next;
    uint64_t bytes;
    uint64_t last_use;  // the ticket of the last submit that used it
    uint64_t queued_in; // equals the queue's epoch while a batched write uses it
    uint64_t due;       // once retired: the frame, and then the ticket, that it waits for
    uint32_t pins;      // calls that use it without the lock
    bool exposed;       // the application's own commands may use it
    bool retired;
    wtex_use use;
};

// One of the application's open frames.
typedef struct wtex_open_frame {
    uint64_t number;
    struct wtex_open_frame *next;
} wtex_open_frame;

// Every resource is in one of these lists, and moves down them in order.
typedef struct wtex_lifetimes {
    wtex_resources live;
    wtex_resources framed;    // retired, and waiting for frames to end
    wtex_resources unstamped; // waiting for the next submit, whose ticket it takes
    wtex_resources dying;     // waiting for its ticket
    uint64_t unstamped_bytes;
    uint64_t frames_begun;
    wtex_open_frame *frames; // oldest first
} wtex_lifetimes;

// Starts to track a resource, which `free` will end.
void wtex_resource_add(wtex_gpu *gpu, wtex_resource *resource,
                       void (*free)(wtex_gpu *, wtex_resource *));

// The same for one that is retired at once: it lasts until the open frames and the next submit are
// done.
void wtex_resource_add_briefly(wtex_gpu *gpu, wtex_resource *resource,
                               void (*free)(wtex_gpu *, wtex_resource *));

// Frees the resource, now or once no work and no pin can still use it.
void wtex_resource_retire(wtex_gpu *gpu, wtex_resource *resource);

// Gives back a pin, taken by `pins++` to keep the resource while the lock is let go.
void wtex_resource_unpin(wtex_gpu *gpu, wtex_resource *resource);

// Whether none of wtex's batched or unfinished work uses the resource.
bool wtex_resource_idle(wtex_gpu *gpu, const wtex_resource *resource);

// After a submit: whatever waited for one now waits for `ticket`.
void wtex_lifetimes_stamp(wtex_lifetimes *lifetimes, uint64_t ticket);

// Frees what waited for work that is known to have finished.
void wtex_lifetimes_collect(wtex_gpu *gpu);

// Frees everything. The queue must be idle.
void wtex_lifetimes_close(wtex_gpu *gpu);

// Open and close a frame. Closing lets go of what only this frame kept.
void wtex_lifetimes_open_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame);
void wtex_lifetimes_close_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame);

#endif
