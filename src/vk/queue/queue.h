// src/vk/queue is where work meets time. It gathers writes into a batch, has the planner record
// it, and submits it (submit.c); sends bands to the transfer queue (stream.c); waits for tickets
// (wait.c); frees what finished work has left behind (reclaim.c); and makes a thread that moves
// many bytes wait for staging (pressure.c). It also does the slow steps that the folders below only
// ask for: allocating and compiling (supply.c). Every function is called with the device's lock,
// and lets go of it for each such step, vkQueueSubmit included. So one thread's slow step never
// holds up another's frame.
#ifndef WTEX_VK_QUEUE_QUEUE_H
#define WTEX_VK_QUEUE_QUEUE_H

#include "vk/plan/plan.h"
#include "vk/queue/lock.h"

// What a VkSubmitInfo of wtex's points to.
typedef struct wtex_signal {
    VkTimelineSemaphoreSubmitInfo info;
    uint64_t value, awaited;
} wtex_signal;

// What such a submit points to as a VkSubmitInfo2.
typedef struct wtex_submit2_parts {
    VkSemaphoreSubmitInfo wait, signal;
    VkCommandBufferSubmitInfo commands;
} wtex_submit2_parts;

// The command pools of one queue: those in flight, oldest first, and those that wait for more work.
typedef struct wtex_pools {
    uint32_t queue_family;
    wtex_command_pool *oldest, *newest, *idle;
    uint32_t idle_count;
} wtex_pools;

// A submit that had more than writes, as a frame has.
typedef struct wtex_frame_mark {
    uint64_t value, thread;
} wtex_frame_mark;

typedef struct wtex_queue {
    wtex_context *context;
    wtex_lock *lock;
    wtex_resources *resources;
    wtex_timeline *timeline;

    // The open batch.
    wtex_ops writes;
    uint64_t write_bytes;
    size_t promised_writes; // room in `writes` that is kept for calls which must not fail
    uint64_t owed_batch;    // it is submitted even if empty, to follow the application's work

    uint64_t settling_batch; // the last that an exposure was left to
    bool may_go_unannounced; // the application may submit by itself without a call to wtex first

    // One thread submits at a time, and has these to itself even while it has let go of the lock.
    bool submitting;
    wtex_plan *plan;
    WTEX_ARRAY(VkSubmitInfo) submits;
    WTEX_ARRAY(wtex_signal) signals;
    WTEX_ARRAY(VkSubmitInfo2) submits2;
    WTEX_ARRAY(wtex_submit2_parts) parts2;
    wtex_mutex vk_queue_mutex; // unless the application has a lock of its own for the VkQueue

    wtex_plan *frame_plan; // so that frames can be recorded during a submit

    wtex_pools pools;

    // The transfer queue. One band is submitted at a time, while its ticket is only promised.
    struct {
        wtex_timeline *timeline;
        wtex_pools pools;
        uint64_t followed;  // the last ticket that a submit to the main queue has waited for
        uint32_t waiting;   // submits to the main queue, whose turn comes before the next band's
        uint64_t to_follow; // one that the next must wait for, whatever it uses
    } stream;

    uint32_t sharing_calls;  // that are allocating from VMA's shared blocks
    uint32_t sweeping_calls; // that are freeing garbage

    // The last submit that had more than writes, and the last such by another thread than that.
    wtex_frame_mark frames[2];
    // While its timeline stays at `stalled_at`, staging may grow to `stalled_bytes` with no wait.
    wtex_ticket stalled_at;
    uint64_t stalled_bytes;
} wtex_queue;

// Whether another thread is on its way to the transfer queue with a band.
static inline bool wtex_queue_is_sending_band(const wtex_queue *queue) {
    return queue->stream.timeline->promised != queue->stream.timeline->submitted;
}

// ---- queue.c

// Start from zero with the first four members, and close the queue even if opening it fails.
wtex_status wtex_queue_open(wtex_queue *queue);

// Flushes, and waits for all work on both queues.
wtex_status wtex_queue_wait_idle_unlocking(wtex_queue *queue, uint64_t timeout_ns);

// Submits what is batched and waits for all that is on the queue, whatever fails.
void wtex_queue_drain_unlocking(wtex_queue *queue);

// Ends a drained queue. Its command pools become garbage.
void wtex_queue_close(wtex_queue *queue);

// ---- reclaim.c

// Learns how far the device has come, and makes garbage of what waited for that.
wtex_status wtex_queue_poll(wtex_queue *queue);

// The second half of a poll, for a caller that has learnt it in another way.
void wtex_queue_collect(wtex_queue *queue);

// Frees the garbage. Unless it is `urgent`, that is put off where it would have to wait.
void wtex_queue_sweep_unlocking(wtex_queue *queue, bool urgent);

// Gives up the memory that is only kept for reuse.
void wtex_queue_trim(wtex_queue *queue);

// Gives a pool that is ready to be recorded. Launch it once it is submitted, or else put it back.
wtex_status wtex_queue_take_pool(wtex_queue *queue, wtex_pools *pools, wtex_command_pool **pool);
void wtex_pools_launch(wtex_pools *pools, wtex_command_pool *pool, wtex_ticket ticket);
void wtex_queue_put_back_pool(wtex_queue *queue, wtex_pools *pools, wtex_command_pool *pool);

// ---- wait.c

// Waits for a ticket, and polls. WTEX_PENDING at the timeout; one of 0 keeps the lock.
wtex_status wtex_queue_wait_unlocking(wtex_queue *queue, wtex_ticket ticket, uint64_t timeout_ns);

// Notes how many bytes the work of a timeline's latest ticket moves, which tells a wait whether it
// may end soon.
void wtex_ticket_note_bytes(wtex_ticket ticket, uint64_t bytes);

// Only the wait, for a caller that has let go of the lock. It spins for `watch_ns`, then sleeps.
VkResult wtex_ticket_wait(wtex_ticket ticket, uint64_t timeout_ns, uint64_t watch_ns);

// Waits until the band that is being submitted, if any, is on the queue or has failed. No other
// starts before the caller next lets go of the lock.
void wtex_queue_await_band_unlocking(wtex_queue *queue);

// Waits until no host copy uses a pinned image.
void wtex_queue_await_host_copy_unlocking(wtex_queue *queue, wtex_vk_image *image);

// ---- supply.c

// One allocation of device memory.
typedef struct wtex_allocation {
    const char *what;
    VkResult (*allocate)(wtex_context *context, void *order); // called without the lock
    void *order;
    uint64_t bytes;
    bool shares_blocks; // it need not be dedicated: see vk/resource/memory.h
    VkResult result;
} wtex_allocation;

// Allocates. If the device is out of memory, it frees what is idle and tries once more.
wtex_status wtex_queue_allocate_unlocking(wtex_queue *queue, wtex_allocation *allocation);

// Adds a block from which a slice of this role and size can be cut.
wtex_status wtex_queue_add_block_unlocking(wtex_queue *queue, wtex_role role, uint64_t size,
                                           VkResult *result);

// Supplies what a plan lacked. WTEX_AGAIN if it did.
wtex_status wtex_queue_supply_unlocking(wtex_queue *queue, wtex_need need);

// Creates a view for later plans now. The image must be pinned.
wtex_status wtex_queue_create_view_unlocking(wtex_queue *queue, wtex_vk_image *image,
                                             const wtex_view_key *key);

// Gives a variant's pipeline, and compiles it first if it has to.
wtex_status wtex_queue_pipeline_unlocking(wtex_queue *queue, const wtex_variant *variant,
                                          VkPipeline *pipeline);

// Builds the pipeline with which a plan could make this copy, for when wtex_scatter_is_missing.
wtex_status wtex_queue_build_scatter_unlocking(wtex_queue *queue, const wtex_op *op);

// ---- submit.c

// Take and give back the lock of both VkQueues. It is one lock, so that an application which holds
// it may call vkDeviceWaitIdle. Called without the device's.
void wtex_vk_queue_lock(wtex_queue *queue);
void wtex_vk_queue_unlock(wtex_queue *queue);

// A submit of one command buffer, or of none, that signals `ticket` after waiting for `after`
// unless that is 0. It points into `signal`.
VkSubmitInfo wtex_signalling_submit(wtex_signal *signal, const VkCommandBuffer *commands,
                                    wtex_ticket ticket, wtex_ticket after);

// vkQueueSubmit. It can block for a long time, behind the application's present or a full queue,
// so other calls go on meanwhile. With no `submits`, it is vkQueueSubmit2 of the queue's
// `submits2`.
wtex_status wtex_vk_submit_unlocking(wtex_queue *queue, VkQueue to, uint32_t count,
                                     const VkSubmitInfo *submits, VkFence fence);

// Makes room for more writes, so that adding them cannot fail.
static inline wtex_status wtex_queue_reserve_writes(wtex_queue *queue, size_t count,
                                                    size_t details) {
    return wtex_ops_reserve(&queue->context->allocator, &queue->writes,
                            queue->promised_writes + count, details)
               ? WTEX_OK
               : wtex_no_memory();
}

// Whether there is room for one more write that has no detail.
static inline bool wtex_queue_has_room(const wtex_queue *queue) {
    return queue->writes.list.count + queue->promised_writes < queue->writes.list.capacity;
}

// Notes a write that has been put in the open batch's list.
WTEX_INLINE void wtex_queue_note_write(wtex_queue *queue, const wtex_op *op) {
    WTEX_ASSERT_LOCKED(queue->lock);
    wtex_resource_join_batch(op->from.resource, queue->timeline);
    wtex_resource_join_batch(op->to.resource, queue->timeline);
    queue->write_bytes += op->bytes;
    // A later write must not overtake this one on the transfer queue.
    if (op->kind == WTEX_OP_BUFFER_TO_IMAGE) {
        op->to.place.image->fresh_mips &= ~(1U << op->to.place.mip);
        return;
    }
    if (wtex_op_kinds[op->kind].from == WTEX_OPERAND_IMAGE)
        op->from.place.image->fresh_mips = 0;
    if (wtex_op_kinds[op->kind].to == WTEX_OPERAND_IMAGE)
        op->to.place.image->fresh_mips = 0;
}

// Adds a write to the open batch. No host copy may be using its images.
WTEX_INLINE void wtex_queue_write(wtex_queue *queue, const wtex_op *op, const wtex_detail *detail) {
    wtex_ops_add(&queue->writes, op, detail);
    wtex_queue_note_write(queue, op);
}

// The application's part of a submit.
typedef struct wtex_raw_submit {
    uint32_t count;
    const VkSubmitInfo *submits;
    VkFence fence;
    const VkSubmitInfo2 *submits2; // in place of `submits`, if `count` is not 0
} wtex_raw_submit;

// Fills the queue's `submits2` from its `submits`, with those of `raw` before the last of them.
wtex_status wtex_list_submits2(wtex_queue *queue, const wtex_raw_submit *raw);

// Submits the batched writes, then the linked lists `ops`, then `raw`, in one vkQueueSubmit. Both
// are optional. It reads `ops` before it first lets go of the lock, or else returns WTEX_AGAIN.
// Unless it returns WTEX_OK nothing was submitted, and the writes stay batched.
wtex_status wtex_queue_try_submit_unlocking(wtex_queue *queue, const wtex_ops *ops,
                                            const wtex_raw_submit *raw);

// The same even on a device that is being destroyed.
wtex_status wtex_queue_try_last_submit_unlocking(wtex_queue *queue);

// Submits the batched writes, if there are any.
wtex_status wtex_queue_flush_unlocking(wtex_queue *queue);

// Whether the device had much work ahead of it when the timeline was last read. Submitting early
// gains nothing then, and drivers make vkQueueSubmit wait once enough submits are in flight.
static inline bool wtex_queue_is_behind(const wtex_queue *queue) {
    return queue->timeline->submitted - queue->timeline->completed >= 8;
}

// Whether so much is batched, or retired and waiting for a submit, that one is worth making
// unasked. The device then works while the CPU goes on, and memory stays flat.
static inline bool wtex_queue_is_heavy(const wtex_queue *queue) {
    return (queue->write_bytes >= 2 * WTEX_MIB &&
            (queue->write_bytes >= 16 * WTEX_MIB || !wtex_queue_is_behind(queue))) ||
           queue->writes.list.count >= 4096 ||
           queue->resources->lifetimes.unsubmitted_bytes >= 64 * WTEX_MIB;
}

// ---- stream.c

// Submits a band. WTEX_AGAIN if it only waited for its turn. Its resources must be held or pinned.
wtex_status wtex_queue_try_band_unlocking(wtex_queue *queue, const wtex_band *band);

// Makes the main queue's next ticket stand for the bands so far as well.
void wtex_queue_follow_stream(wtex_queue *queue);

// ---- pressure.c

// All the work that there is now. A transfer notes it when it begins.
static inline wtex_backlog wtex_queue_backlog(const wtex_queue *queue) {
    return (wtex_backlog){queue->timeline->open_batch - !queue->writes.list.count,
                          queue->stream.timeline->submitted, WTEX_FOREVER};
}

// Whether a frame that another thread submitted was unfinished when the timeline was last read.
bool wtex_queue_is_behind_anothers_frame(const wtex_queue *queue);

// Cuts a slice, and holds it. At the cap it waits for the blocks of `backlog`, which is NULL for a
// call that must not wait, and after that it passes the cap.
wtex_status wtex_queue_stage_unlocking(wtex_queue *queue, wtex_role role, uint64_t size,
                                       const wtex_backlog *backlog, wtex_slice *slice);

// As wtex_queue_allocate_unlocking, but waits a while for work that holds memory before it fails.
wtex_status wtex_queue_allocate_patiently_unlocking(wtex_queue *queue, wtex_allocation *allocation);

// ---- settle.c

// Expose a resource, and submit the zeroing, change of layout and writes that were put off. If a
// write to it has yet to be flushed, all that joins the open batch instead, unless it is needed
// `at_once`. They return WTEX_AGAIN if they let go of the lock.
wtex_status wtex_queue_expose_image_unlocking(wtex_queue *queue, wtex_vk_image *image,
                                              bool at_once);
wtex_status wtex_queue_expose_buffer_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer,
                                               bool at_once);

// Notes a wtex_flush. Before its first one, the application may not submit by itself.
void wtex_queue_note_flush(wtex_queue *queue);

// Submits the exposures that joined a batch, before the application takes the queue.
wtex_status wtex_queue_finish_exposures_unlocking(wtex_queue *queue);

// Submits all that must come before the host sees a buffer, which is then `host_owned`. Once
// `*ticket` is done, the buffer may be invalidated and used.
wtex_status wtex_queue_start_map_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer,
                                           wtex_ticket *ticket);

// Ends the mapping. `dirty`: the host has written to it, and has not flushed that.
void wtex_queue_end_map(wtex_vk_buffer *buffer, bool dirty);

// Flushes a range of a mapped buffer for the device or, with `to_host`, invalidates it.
wtex_status wtex_queue_sync_mapping_unlocking(wtex_queue *queue, wtex_vk_buffer *buffer,
                                              uint64_t offset, uint64_t size, bool to_host);

#endif
