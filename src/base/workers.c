#include "base/workers.h"
#include "base/base.h"
#include "base/float_mode.h"

// The last parts of a job end within microseconds of each other, unless a worker has lost its core.
#define SPIN_NS 30000U

// A claimed part keeps the job alive, so the job's fields may be read only after a claim. Says
// whether this thread finished the job's last part.
static bool run_parts(wtex_workers *workers, uint32_t thread) {
    bool last = false;
    int left = atomic_load(&workers->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&workers->unclaimed, &left, left - 1))
            continue;
        workers->task(workers->job, workers->parts - (uint32_t)left, thread);
        last = atomic_fetch_sub(&workers->unfinished, 1) == 1;
        left = atomic_load(&workers->unclaimed);
    }
    return last;
}

// False once the workers are to stop.
static bool await_job(wtex_workers *workers, bool finished_last) {
    wtex_mutex_lock(&workers->sleep_lock);
    if (finished_last)
        wtex_condition_wake_one(&workers->done);
    while (!workers->calls && !workers->stop)
        wtex_condition_wait_unlocking(&workers->wake, &workers->sleep_lock);
    bool called = !workers->stop;
    workers->calls -= called;
    wtex_mutex_unlock(&workers->sleep_lock);
    return called;
}

static void work(void *argument) {
    wtex_workers *workers = argument;
    (void)wtex_float_mode_reset(); // a new thread may inherit the mode of the one that started it
    uint32_t thread = atomic_fetch_add(&workers->numbered, 1) + 1;
    for (bool finished_last = false; await_job(workers, finished_last);)
        finished_last = run_parts(workers, thread);
}

// A thread that cannot start is done without.
static void start(wtex_workers *workers) {
    while (workers->started < workers->wanted &&
           wtex_thread_start(&workers->threads[workers->started], work, workers))
        workers->started++;
}

static void call(wtex_workers *workers, uint32_t helpers) {
    wtex_mutex_lock(&workers->sleep_lock);
    workers->calls = helpers;
    wtex_mutex_unlock(&workers->sleep_lock);
    // Waking takes long enough that a thread which only passed it on would make the others late.
    for (uint32_t i = 0; i < helpers; i++)
        wtex_condition_wake_one(&workers->wake);
}

static void await_last_part(wtex_workers *workers) {
    const uint64_t until = wtex_now_ns() + SPIN_NS;
    while (atomic_load(&workers->unfinished) && wtex_now_ns() < until)
        wtex_spin_pause();
    wtex_mutex_lock(&workers->sleep_lock);
    workers->calls = 0;
    while (atomic_load(&workers->unfinished))
        wtex_condition_wait_unlocking(&workers->done, &workers->sleep_lock);
    wtex_mutex_unlock(&workers->sleep_lock);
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
    wtex_condition_init(&workers->done);
}

void wtex_workers_run(wtex_workers *workers, wtex_task *task, void *job, uint32_t parts,
                      uint32_t least_share) {
    const uint32_t helpers = WTEX_MIN(parts / least_share, workers->wanted);
    if (!helpers || atomic_exchange(&workers->taken, true)) {
        for (uint32_t part = 0; part < parts; part++)
            task(job, part, 0);
        return;
    }
    if (!workers->started)
        start(workers);
    workers->task = task;
    workers->job = job;
    workers->parts = parts;
    atomic_store(&workers->unfinished, parts);
    atomic_store(&workers->unclaimed, (int)parts);
    call(workers, helpers);
    (void)run_parts(workers, 0);
    await_last_part(workers);
    atomic_store(&workers->taken, false);
}

void wtex_workers_stop(wtex_workers *workers) {
    wtex_mutex_lock(&workers->sleep_lock);
    workers->stop = true;
    wtex_condition_wake_all(&workers->wake);
    wtex_mutex_unlock(&workers->sleep_lock);
    for (uint32_t i = 0; i < workers->started; i++)
        wtex_thread_join(&workers->threads[i]);
    wtex_condition_deinit(&workers->done);
    wtex_condition_deinit(&workers->wake);
    wtex_mutex_deinit(&workers->sleep_lock);
}
