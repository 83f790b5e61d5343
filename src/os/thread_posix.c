#include "os/thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define NANOSECONDS 1000000000LL

#ifdef __APPLE__
#define CONDITION_CLOCK CLOCK_REALTIME /* Its conditions can use no other. */
#else
#define CONDITION_CLOCK CLOCK_MONOTONIC
#endif

struct Thread {
    pthread_t handle;
    ThreadFunction *function;
    void *context;
};

struct Mutex {
    pthread_mutex_t handle;
};

struct Condition {
    pthread_cond_t handle;
};

static void *run_thread(void *argument) {
    const Thread *thread = argument;
    thread->function(thread->context);
    return NULL;
}

Thread *thread_start(ThreadFunction *function, void *context) {
    Thread *thread = malloc(sizeof *thread);
    if (!thread) return NULL;
    *thread = (Thread){.function = function, .context = context};
    /* A new thread inherits its creator's signal mask. Faults stay unblocked, so that a debugger
     * or a sanitizer can still report them. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread) {
    if (thread) pthread_join(thread->handle, NULL);
    free(thread);
}

void thread_yield(void) {
    sched_yield();
}

int thread_core_count(void) {
#if defined(__linux__) && defined(CPU_COUNT)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int)online : 1;
}

Mutex *mutex_create(void) {
    Mutex *mutex = malloc(sizeof *mutex);
    if (mutex && pthread_mutex_init(&mutex->handle, NULL) == 0) return mutex;
    free(mutex);
    return NULL;
}

void mutex_destroy(Mutex *mutex) {
    if (mutex) pthread_mutex_destroy(&mutex->handle);
    free(mutex);
}

void mutex_lock(Mutex *mutex) {
    pthread_mutex_lock(&mutex->handle);
}

void mutex_unlock(Mutex *mutex) {
    pthread_mutex_unlock(&mutex->handle);
}

Condition *condition_create(void) {
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0) return NULL;
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CONDITION_CLOCK);
#endif
    Condition *condition = malloc(sizeof *condition);
    if (condition && pthread_cond_init(&condition->handle, &attributes) != 0) {
        free(condition);
        condition = NULL;
    }
    pthread_condattr_destroy(&attributes);
    return condition;
}

void condition_destroy(Condition *condition) {
    if (condition) pthread_cond_destroy(&condition->handle);
    free(condition);
}

void condition_wait(Condition *condition, Mutex *mutex) {
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller has the loop
    pthread_cond_wait(&condition->handle, &mutex->handle);
}

void condition_wait_for(Condition *condition, Mutex *mutex, double seconds) {
    struct timespec deadline;
    clock_gettime(CONDITION_CLOCK, &deadline);
    long long nanoseconds = deadline.tv_nsec + (long long)(seconds * NANOSECONDS);
    deadline.tv_sec += (time_t)(nanoseconds / NANOSECONDS);
    deadline.tv_nsec = (long)(nanoseconds % NANOSECONDS);
    pthread_cond_timedwait(&condition->handle, &mutex->handle, &deadline);
}

void condition_signal(Condition *condition) {
    pthread_cond_signal(&condition->handle);
}

void condition_broadcast(Condition *condition) {
    pthread_cond_broadcast(&condition->handle);
}
