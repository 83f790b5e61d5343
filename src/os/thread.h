/* Threads, mutexes and condition variables. For atomics, use C11's <stdatomic.h>.
 *
 * Each object belongs to the caller that made it, and is in malloc's memory, so a pointer to one
 * must not be kept in an arena. Making one returns NULL on failure. A system with no threads, such
 * as a web page, always fails to start one, so callers must be able to do their work alone. */
#pragma once

typedef struct Thread Thread;
typedef struct Mutex Mutex;
typedef struct Condition Condition;

typedef void ThreadFunction(void *context);

/* Runs `function(context)` on a new thread, which never receives the process's signals. */
Thread *thread_start(ThreadFunction *function, void *context);

/* Waits for the thread's function to return, and frees the Thread. `thread` may be NULL. */
void thread_join(Thread *thread);

/* Lets another thread that is ready to run have this core. */
void thread_yield(void);

/* Tells the processor that this thread is spinning on an atomic. It makes no system call. */
static inline void thread_spin_hint(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* The number of logical cores on which this process is allowed to run: at least 1. */
int thread_core_count(void);

/* A mutex is not recursive. It must be unlocked when it is destroyed, and may then be NULL. */
Mutex *mutex_create(void);
void mutex_destroy(Mutex *mutex);
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

/* No thread may be waiting on a condition when it is destroyed. It may then be NULL. */
Condition *condition_create(void);
void condition_destroy(Condition *condition);

/* Unlocks `mutex`, sleeps until woken, and locks it again. It can also return for no reason, so
 * call it in a loop that tests what is being waited for. */
void condition_wait(Condition *condition, Mutex *mutex);

/* As condition_wait, but sleeps for at most `seconds`. */
void condition_wait_for(Condition *condition, Mutex *mutex, double seconds);

/* Wake one of the waiting threads, or all of them. */
void condition_signal(Condition *condition);
void condition_broadcast(Condition *condition);
