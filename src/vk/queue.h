// The queue: batched writes, submits and the timeline.
#ifndef WTEX_VK_QUEUE_H
#define WTEX_VK_QUEUE_H

#include "vk/ops.h"

// What one submit is recorded with. It is reused once its ticket is done.
typedef struct wtex_batch {
    struct wtex_batch *next;
    uint64_t ticket;
    VkCommandPool pool;
    WTEX_ARRAY(VkCommandBuffer) buffers;
    WTEX_ARRAY(VkDescriptorPool) descriptor_pools;
    size_t buffers_used;
    size_t sets_used;
} wtex_batch;

// What a VkSubmitInfo of wtex's points to.
typedef struct wtex_signal {
    VkTimelineSemaphoreSubmitInfo info;
    uint64_t ticket;
} wtex_signal;

typedef struct wtex_queue {
    VkSemaphore timeline;
    uint64_t submitted; // the last ticket given out
    uint64_t completed; // the last ticket known to be done
    uint64_t epoch;     // counts the batches of writes, from 1
    wtex_ops writes;    // batched, and not yet submitted
    uint64_t write_bytes;
    wtex_ops reads;   // room for the operations of one read
    bool signal_owed; // a frame has ended, and no submit has covered it yet
    wtex_batch *spare;
    wtex_batch *oldest, *newest; // in flight
    uint32_t in_flight;
    WTEX_ARRAY(VkSubmitInfo) submits;
    WTEX_ARRAY(wtex_signal) signals;
} wtex_queue;

wtex_status wtex_queue_open(wtex_gpu *gpu);

// Submits what is batched and waits for all that is on the queue, whatever fails. Keeps the lock.
void wtex_queue_drain(wtex_gpu *gpu);

// Frees the queue's objects. It must be drained.
void wtex_queue_close(wtex_gpu *gpu);

// The application's part of a submit.
typedef struct wtex_raw_submit {
    uint32_t count;
    const VkSubmitInfo *submits;
    VkFence fence;
} wtex_raw_submit;

// Submits the batched writes, then the linked lists `ops`, then `raw`, in one vkQueueSubmit. Both
// are optional. On failure nothing was submitted, and the writes stay batched.
wtex_status wtex_queue_submit(wtex_gpu *gpu, const wtex_ops *ops, const wtex_raw_submit *raw);

// Submits the batched writes, if there are any.
static inline wtex_status wtex_queue_flush(wtex_gpu *gpu) {
    return wtex_queue_submit(gpu, NULL, NULL);
}

// Submits the batched writes and then one operation that has no detail.
wtex_status wtex_queue_settle(wtex_gpu *gpu, wtex_op *op);

// Adds a write of `bytes` to the batch, in room reserved in `writes`.
void wtex_queue_write(wtex_gpu *gpu, const wtex_op *op, const wtex_detail *detail, uint64_t bytes);

// Keeps the device busy and memory flat: submits a batch that has grown large, and waits a little
// if very many are in flight. Called as each call ends. May let go of the lock.
void wtex_queue_pace(wtex_gpu *gpu);

// Learns how far the device has come, and frees what waited for that.
wtex_status wtex_queue_poll(wtex_gpu *gpu);

// Whether a ticket is done. Frees nothing.
bool wtex_queue_done(wtex_gpu *gpu, uint64_t ticket);

// Waits for a ticket without the lock. WTEX_PENDING at the timeout.
wtex_status wtex_queue_wait(wtex_gpu *gpu, uint64_t ticket, uint64_t timeout_ns);

// Take and give back the lock of the VkQueue.
void wtex_queue_lock(wtex_gpu *gpu);
void wtex_queue_unlock(wtex_gpu *gpu);

// A batch that is ready to be recorded; it stays first among the spares until wtex_batch_launch.
wtex_status wtex_batch_take(wtex_gpu *gpu, wtex_batch **out);

// Begins the batch's next command buffer.
wtex_status wtex_batch_begin(wtex_gpu *gpu, wtex_batch *batch, VkCommandBuffer *commands);

// Moves the taken batch into flight until `ticket`.
void wtex_batch_launch(wtex_queue *queue, uint64_t ticket);

// Makes spares of the batches that are done.
void wtex_batch_collect(wtex_queue *queue);

void wtex_batch_free_spares(wtex_gpu *gpu);

#endif
