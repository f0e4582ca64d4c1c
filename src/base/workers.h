// A few threads that share the CPU side of a large transfer. They sleep between jobs.
#ifndef WTEX_BASE_WORKERS_H
#define WTEX_BASE_WORKERS_H

#include "base/os.h"

#define WTEX_MAX_WORKERS 15U

// Does part `part` of a job. `thread` is 0 on the caller, and at most the number of workers.
typedef void wtex_task(void *job, uint32_t part, uint32_t thread);

typedef struct wtex_workers {
    uint32_t wanted;
    uint32_t started;
    wtex_thread threads[WTEX_MAX_WORKERS];
    atomic_uint numbered; // how many threads have taken their number
    atomic_bool taken;    // one job at a time
    wtex_task *task;
    void *job;
    atomic_int unclaimed; // parts are claimed by counting this down
    atomic_uint unfinished;
    uint32_t parts;
    wtex_mutex sleep_lock; // guards what follows
    wtex_condition wake, done;
    uint32_t calls; // how many more workers the job wants
    bool stop;
} wtex_workers;

// How many workers suit this machine.
uint32_t wtex_workers_default(void);

// Prepares `wanted` workers, in zeroed memory. They start with the first job.
void wtex_workers_init(wtex_workers *workers, uint32_t wanted);

// Runs every part, on the caller and on the workers if they are free, and returns when all are
// done. Waking a thread costs CPU time, so one is woken for each `least_share` parts.
void wtex_workers_run(wtex_workers *workers, wtex_task *task, void *job, uint32_t parts,
                      uint32_t least_share);

// Ends the threads. No job may be running.
void wtex_workers_stop(wtex_workers *workers);

#endif
