// os.h for Windows.
#include "base/base.h"
#include "base/os.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

_Static_assert(sizeof(wtex_system_mutex) == sizeof(SRWLOCK), "it stands in for one");
_Static_assert(sizeof(wtex_system_condition) == sizeof(CONDITION_VARIABLE), "it stands in for one");

void wtex_system_mutex_deinit(wtex_system_mutex *mutex) {
    (void)mutex; // it owns nothing
}

void wtex_system_mutex_lock(wtex_system_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool wtex_system_mutex_try_lock(wtex_system_mutex *mutex) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex) != 0;
}

void wtex_system_mutex_unlock(wtex_system_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void wtex_mutex_init(wtex_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)&mutex->native);
    atomic_init(&mutex->holder, 0);
}

void wtex_mutex_deinit(wtex_mutex *mutex) {
    wtex_system_mutex_deinit(&mutex->native);
}

static CONDITION_VARIABLE *variable_of(wtex_condition *condition) {
    return (CONDITION_VARIABLE *)&condition->native;
}

void wtex_condition_init(wtex_condition *condition) {
    InitializeConditionVariable(variable_of(condition));
}

void wtex_condition_deinit(wtex_condition *condition) {
    (void)condition; // it owns nothing
}

void wtex_condition_wait_unlocking(wtex_condition *condition, wtex_mutex *mutex) {
    assert(wtex_mutex_is_mine(mutex));
    WTEX_NOTE_HOLDER(mutex, 0);
    SleepConditionVariableSRW(variable_of(condition), (SRWLOCK *)&mutex->native, INFINITE, 0);
    WTEX_NOTE_HOLDER(mutex, wtex_thread_number());
}

void wtex_condition_wake_one(wtex_condition *condition) {
    WakeConditionVariable(variable_of(condition));
}

void wtex_condition_wake_all(wtex_condition *condition) {
    WakeAllConditionVariable(variable_of(condition));
}

static unsigned __stdcall run_thread(void *argument) {
    const wtex_thread *thread = argument;
    thread->body(thread->argument);
    return 0;
}

bool wtex_thread_start(wtex_thread *thread, void (*body)(void *), void *argument) {
    thread->body = body;
    thread->argument = argument;
    thread->native = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->native != NULL;
}

void wtex_thread_join(wtex_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

void wtex_thread_nap(void) {
    SwitchToThread();
}

void wtex_thread_yield(void) {
    SwitchToThread();
}

uint32_t wtex_core_count(void) {
    DWORD_PTR allowed, all;
    uint32_t cores = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all))
        for (; allowed; allowed &= allowed - 1)
            cores++;
    // The mask is empty once a process has threads in more than one group of 64 cores.
    if (!cores)
        cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return WTEX_MAX(cores, 1);
}

uint64_t wtex_now_ns(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)now.QuadPart;
    uint64_t each_second = (uint64_t)frequency.QuadPart;
    // In two parts, because the ticks times a billion overflow within an hour.
    return ticks / each_second * 1000000000U + ticks % each_second * 1000000000U / each_second;
}

#endif
