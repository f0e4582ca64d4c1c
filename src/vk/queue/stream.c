// Submitting to the transfer queue. Its work waits for nothing, so it is never behind a frame.
#include "vk/queue/queue.h"

static wtex_status record(wtex_context *context, wtex_command_pool *pool, const wtex_band *band) {
    VkCommandBuffer commands;
    WTEX_TRY(wtex_command_pool_begin(context, pool, &commands));
    wtex_record_band(context, commands, band);
    return wtex_vk_check(context, context->vk.vkEndCommandBuffer(commands), "vkEndCommandBuffer");
}

// Host copies that come while the lock is let go must see that the band is on its way.
static wtex_status submit_unlocking(wtex_queue *queue, const wtex_command_pool *pool,
                                    wtex_resource *from, wtex_resource *to) {
    wtex_timeline *stream = queue->stream.timeline;
    const wtex_ticket from_before = from->streamed, to_before = to->streamed;
    stream->promised = stream->submitted + 1;
    from->streamed = to->streamed = (wtex_ticket){stream, stream->promised};
    // The main queue has finished with this memory, and a wait that is already over says so.
    wtex_signal signal;
    VkSubmitInfo submit =
        wtex_signalling_submit(&signal, pool->buffers.at, to->streamed,
                               (wtex_ticket){queue->timeline, queue->timeline->completed});
    wtex_status status = wtex_vk_submit_unlocking(queue, queue->context->import.transfer_queue, 1,
                                                  &submit, VK_NULL_HANDLE);
    if (status == WTEX_OK) {
        stream->submitted = stream->promised;
    } else {
        stream->promised = stream->submitted;
        from->streamed = from_before;
        to->streamed = to_before;
    }
    return status;
}

wtex_status wtex_queue_try_band_unlocking(wtex_queue *queue, const wtex_band *band) {
    WTEX_ASSERT_LOCKED(queue->lock);
    wtex_context *context = queue->context;
    wtex_timeline *stream = queue->stream.timeline;
    if (wtex_queue_is_sending_band(queue) || queue->stream.waiting) {
        wtex_lock_await_unlocking(queue->lock);
        return WTEX_AGAIN;
    }
    WTEX_TRY(wtex_alive(context));
    const wtex_op *op = &band->op;
    wtex_command_pool *pool;
    WTEX_TRY(wtex_queue_take_pool(queue, &queue->stream.pools, &pool));
    wtex_status status = record(context, pool, band);
    if (status == WTEX_OK)
        status = submit_unlocking(
            queue, pool, op->from.resource ? op->from.resource : op->to.resource, op->to.resource);
    if (status != WTEX_OK) {
        wtex_queue_put_back_pool(queue, &queue->stream.pools, pool);
        return status;
    }
    wtex_pools_launch(&queue->stream.pools, pool, wtex_timeline_latest(stream));
    wtex_ticket_note_bytes(wtex_timeline_latest(stream), op->bytes);
    if (op->from.resource && wtex_has_second_queue(context))
        wtex_counter_add(&context->counters.streamed_bytes, op->bytes);
    return WTEX_OK;
}

void wtex_queue_follow_stream(wtex_queue *queue) {
    const wtex_timeline *stream = queue->stream.timeline;
    if (stream->submitted <= WTEX_MAX(stream->completed, queue->stream.followed))
        return;
    queue->stream.to_follow = stream->submitted;
    queue->owed_batch = queue->timeline->open_batch;
}
