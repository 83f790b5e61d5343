#include "os/thread.h"

#include "os/wide.h"

#include <process.h>
#include <stdlib.h>

struct Thread {
    HANDLE handle;
    ThreadFunction *function;
    void *context;
};

/* All zeros is the initial state of both of these, and neither needs to be destroyed. */
struct Mutex {
    SRWLOCK lock;
};

struct Condition {
    CONDITION_VARIABLE variable;
};

static unsigned WINAPI run_thread(void *thread) {
    ((Thread *)thread)->function(((Thread *)thread)->context);
    return 0;
}

Thread *thread_start(ThreadFunction *function, void *context) {
    Thread *thread = malloc(sizeof *thread);
    if (!thread) return NULL;
    *thread = (Thread){NULL, function, context};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as numbers
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    if (thread->handle) return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread) {
    if (!thread) return;
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

void thread_yield(void) {
    SwitchToThread();
}

int thread_core_count(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    /* The mask is empty if the process spans several groups of 64 cores. */
    return allowed ? __builtin_popcountll(allowed)
                   : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

Mutex *mutex_create(void) {
    return calloc(1, sizeof(Mutex));
}

void mutex_destroy(Mutex *mutex) {
    free(mutex);
}

void mutex_lock(Mutex *mutex) {
    AcquireSRWLockExclusive(&mutex->lock);
}

void mutex_unlock(Mutex *mutex) {
    ReleaseSRWLockExclusive(&mutex->lock);
}

Condition *condition_create(void) {
    return calloc(1, sizeof(Condition));
}

void condition_destroy(Condition *condition) {
    free(condition);
}

void condition_wait(Condition *condition, Mutex *mutex) {
    SleepConditionVariableSRW(&condition->variable, &mutex->lock, INFINITE, 0);
}

void condition_wait_for(Condition *condition, Mutex *mutex, double seconds) {
    DWORD milliseconds = seconds > 0 ? (DWORD)(seconds * 1000) + 1 : 0;
    SleepConditionVariableSRW(&condition->variable, &mutex->lock, milliseconds, 0);
}

void condition_signal(Condition *condition) {
    WakeConditionVariable(&condition->variable);
}

void condition_broadcast(Condition *condition) {
    WakeAllConditionVariable(&condition->variable);
}
