#include "base/workers.h"
#include "base/base.h"
#include "base/float_mode.h"

// How long a worker stays awake for the next job: longer than the gap between two bands, since
// waking a thread takes about as long as a band does.
#define LINGER_NS 150000U

// A claimed part keeps the job alive, so the job's fields may be read only after a claim.
static void run_parts(wtex_workers *workers, uint32_t thread) {
    int left = atomic_load(&workers->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&workers->unclaimed, &left, left - 1))
            continue;
        workers->task(workers->job, workers->parts - (uint32_t)left, thread);
        atomic_fetch_add(&workers->finished, 1);
        left = atomic_load(&workers->unclaimed);
    }
}

static void wake_one(wtex_workers *workers) {
    if (!atomic_load(&workers->sleeping) || atomic_load(&workers->unclaimed) < 2)
        return;
    wtex_mutex_lock(&workers->sleep_lock);
    wtex_mutex_unlock(&workers->sleep_lock); // a thread on its way to sleep has now arrived
    wtex_condition_wake_one(&workers->wake);
}

static bool called(wtex_workers *workers) {
    return atomic_load(&workers->unclaimed) > 0 || atomic_load(&workers->stop);
}

static void await_job(wtex_workers *workers) {
    for (uint64_t until = wtex_now_ns() + LINGER_NS; wtex_now_ns() < until; wtex_spin_pause())
        if (called(workers))
            return;
    wtex_mutex_lock(&workers->sleep_lock);
    atomic_fetch_add(&workers->sleeping, 1);
    if (!called(workers))
        wtex_condition_wait_unlocking(&workers->wake, &workers->sleep_lock);
    atomic_fetch_sub(&workers->sleeping, 1);
    wtex_mutex_unlock(&workers->sleep_lock);
    // Each wakes two more, so that the caller pays for one wake-up instead of all.
    wake_one(workers);
    wake_one(workers);
}

static void work(void *argument) {
    wtex_workers *workers = argument;
    (void)wtex_float_mode_reset(); // a new thread may inherit the mode of the one that started it
    uint32_t thread = atomic_fetch_add(&workers->numbered, 1) + 1;
    while (!atomic_load(&workers->stop)) {
        run_parts(workers, thread);
        await_job(workers);
    }
}

// A thread that cannot start is done without.
static void start(wtex_workers *workers) {
    while (workers->started < workers->wanted &&
           wtex_thread_start(&workers->threads[workers->started], work, workers))
        workers->started++;
}

uint32_t wtex_workers_default(void) {
    // A few threads fill the memory bus; more only take the application's cores.
    uint32_t cores = wtex_core_count();
    return cores < 2 ? 0 : WTEX_MIN(WTEX_MAX(cores / 2 - 1, 1), 7);
}

void wtex_workers_init(wtex_workers *workers, uint32_t wanted) {
    workers->wanted = wanted;
    wtex_mutex_init(&workers->sleep_lock);
    wtex_condition_init(&workers->wake);
}

void wtex_workers_run(wtex_workers *workers, wtex_task *task, void *job, uint32_t parts) {
    if (parts < 4 || !workers->wanted || atomic_exchange(&workers->taken, true)) {
        for (uint32_t part = 0; part < parts; part++)
            task(job, part, 0);
        return;
    }
    if (!workers->started)
        start(workers);
    workers->task = task;
    workers->job = job;
    workers->parts = parts;
    atomic_store(&workers->finished, 0);
    atomic_store(&workers->unclaimed, (int)parts);
    wake_one(workers);
    run_parts(workers, 0);
    for (uint32_t spins = 0; atomic_load(&workers->finished) != parts; spins++) {
        if (spins < 2000)
            wtex_spin_pause();
        else
            wtex_thread_yield(); // the worker has lost its core, perhaps to this thread
    }
    atomic_store(&workers->taken, false);
}

void wtex_workers_stop(wtex_workers *workers) {
    wtex_mutex_lock(&workers->sleep_lock);
    atomic_store(&workers->stop, true);
    wtex_condition_wake_all(&workers->wake);
    wtex_mutex_unlock(&workers->sleep_lock);
    for (uint32_t i = 0; i < workers->started; i++)
        wtex_thread_join(&workers->threads[i]);
    wtex_condition_deinit(&workers->wake);
    wtex_mutex_deinit(&workers->sleep_lock);
}
