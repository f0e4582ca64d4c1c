// The back end's life: opening its layers, tidying up after calls, and closing them.
#include "vk/gpu.h"

void wtex_gpu_init(wtex_gpu *gpu, const wtex_allocator *allocator) {
    gpu->context.allocator = *allocator;
    gpu->queue = (wtex_queue){&gpu->context, &gpu->lock, &gpu->resources, &gpu->resources.timeline};
    gpu->transfers.queue = &gpu->queue;
    wtex_mutex_init(&gpu->lock.mutex);
    wtex_condition_init(&gpu->lock.changed);
    wtex_mutex_init(&gpu->queue.vk_queue_mutex);
}

void wtex_gpu_deinit(wtex_gpu *gpu) {
    wtex_mutex_deinit(&gpu->queue.vk_queue_mutex);
    wtex_condition_deinit(&gpu->lock.changed);
    wtex_mutex_deinit(&gpu->lock.mutex);
}

wtex_status wtex_gpu_open(wtex_gpu *gpu, const wtex_tuning *tuning, const char *label) {
    WTEX_TRY(wtex_context_open(&gpu->context, tuning));
    gpu->opened = true;
    uint32_t workers = wtex_count_or(tuning->worker_threads, wtex_workers_default());
    wtex_workers_init(&gpu->transfers.workers, WTEX_MIN(workers, WTEX_MAX_WORKERS));
    WTEX_TRY(wtex_resources_open(&gpu->resources, &gpu->context, tuning->staging_cap, label));
    return wtex_queue_open(&gpu->queue);
}

static void await_other_calls_unlocking(wtex_lock *lock) {
    while (lock->away)
        wtex_lock_sleep_unlocking(lock);
}

static void close_layers_unlocking(wtex_gpu *gpu) {
    await_other_calls_unlocking(&gpu->lock);
    if (gpu->queue.plan && gpu->queue.frame_plan)
        wtex_queue_drain_unlocking(&gpu->queue);
    await_other_calls_unlocking(&gpu->lock);
    wtex_workers_stop(&gpu->transfers.workers);
    wtex_ops_free(&gpu->context.allocator, &gpu->transfers.reads);
    wtex_ops_free(&gpu->context.allocator, &gpu->transfers.held_back);
    wtex_queue_close(&gpu->queue);
    gpu->closed = true;
    wtex_resources_close(&gpu->resources);
}

void wtex_gpu_close_unlocking(wtex_gpu *gpu) {
    gpu->context.lost = true;
    if (gpu->closing) {
        while (!gpu->closed)
            wtex_lock_sleep_unlocking(&gpu->lock);
        return;
    }
    gpu->closing = true;
    if (gpu->opened)
        close_layers_unlocking(gpu);
    gpu->closed = true;
    wtex_context_close(&gpu->context);
    wtex_lock_announce(&gpu->lock);
}

void wtex_gpu_tidy_unlocking(wtex_gpu *gpu, bool may_submit) {
    // Behind another thread's submit this call would have to wait, so that thread does it instead.
    if (may_submit && !gpu->context.lost && !gpu->queue.submitting &&
        wtex_queue_is_heavy(&gpu->queue) && !wtex_queue_is_sending_band(&gpu->queue))
        (void)wtex_queue_flush_unlocking(&gpu->queue);
    wtex_queue_sweep_unlocking(&gpu->queue, false);
}

void wtex_gpu_trim_unlocking(wtex_gpu *gpu) {
    if (wtex_queue_poll(&gpu->queue) != WTEX_OK)
        return;
    wtex_queue_trim(&gpu->queue);
    wtex_queue_sweep_unlocking(&gpu->queue, true);
    wtex_unlock(&gpu->lock);
    (void)wtex_memory_trim(&gpu->context);
    wtex_relock(&gpu->lock);
}

wtex_stats wtex_gpu_stats(const wtex_gpu *gpu) {
    const wtex_counters *now = &gpu->context.counters;
    return (wtex_stats){.staging_bytes = now->staging_bytes,
                        .peak_staging_bytes = now->peak_staging_bytes,
                        .scratch_bytes = now->scratch_bytes,
                        .used_bytes = now->used_bytes,
                        .reserved_bytes = now->reserved_bytes,
                        .images = now->images,
                        .submits = now->submits,
                        .barriers = now->barriers,
                        .copy_commands = now->copy_commands,
                        .zero_fills = now->zero_fills,
                        .compute_copies = now->compute_copies,
                        .shader_conversions = now->shader_conversions,
                        .host_copies = now->host_copies,
                        .bands = now->bands,
                        .draw_copies = now->draw_copies,
                        .streamed_bytes = now->streamed_bytes,
                        .blits = now->blits};
}
