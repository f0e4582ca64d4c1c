// os.h for Linux, Android and macOS.
#include "base/base.h"
#include "base/os.h"

#ifndef _WIN32

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

void wtex_mutex_init(wtex_mutex *mutex) {
    pthread_mutex_init(&mutex->native, NULL);
    atomic_init(&mutex->holder, 0);
}

void wtex_mutex_deinit(wtex_mutex *mutex) {
    pthread_mutex_destroy(&mutex->native);
}

void wtex_condition_init(wtex_condition *condition) {
    pthread_cond_init(&condition->native, NULL);
}

void wtex_condition_deinit(wtex_condition *condition) {
    pthread_cond_destroy(&condition->native);
}

void wtex_condition_wait_unlocking(wtex_condition *condition, wtex_mutex *mutex) {
    assert(wtex_mutex_is_mine(mutex));
    WTEX_NOTE_HOLDER(mutex, 0);
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con*): the callers loop
    pthread_cond_wait(&condition->native, &mutex->native);
    WTEX_NOTE_HOLDER(mutex, wtex_thread_number());
}

void wtex_condition_wake_one(wtex_condition *condition) {
    pthread_cond_signal(&condition->native);
}

void wtex_condition_wake_all(wtex_condition *condition) {
    pthread_cond_broadcast(&condition->native);
}

static void *run_thread(void *argument) {
    const wtex_thread *thread = argument;
    thread->body(thread->argument);
    return NULL;
}

bool wtex_thread_start(wtex_thread *thread, void (*body)(void *), void *argument) {
    // A thread that raises one of these while it blocks it kills the process. Garbage collectors,
    // emulators and crash reporters count on their handlers seeing a fault in their memory.
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < WTEX_LENGTH(faults); i++)
        sigdelset(&blocked, faults[i]);
    thread->body = body;
    thread->argument = argument;
    pthread_sigmask(SIG_SETMASK, &blocked, &before); // the new thread inherits the mask
    bool started = pthread_create(&thread->native, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void wtex_thread_join(wtex_thread *thread) {
    pthread_join(thread->native, NULL);
}

void wtex_thread_nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 10000}, NULL);
}

void wtex_thread_yield(void) {
    sched_yield();
}

uint32_t wtex_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)WTEX_MAX(cores, 1);
}

uint64_t wtex_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
