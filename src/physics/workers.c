#include "physics/workers.h"

#include "os/thread.h"

#include <stdatomic.h>
#include <stddef.h>

#define MOST_BY_DEFAULT 8
/* How many times an idle thread looks for work before it sleeps: about a millisecond's worth. */
#define IDLE_SPINS 40000
/* A waiting thread offers its core to others this often, in case there are too few cores. */
#define SPINS_PER_YIELD 2048

/* The tasks that one thread begins with. Others take from it when they have finished their own. */
typedef struct Share {
    _Alignas(64) _Atomic uint64_t range; /* The end in the high half, and the next in the low. */
    Thread *thread;
} Share;

static struct {
    Share shares[WORKER_LIMIT];
    _Alignas(64) atomic_uint job_number;
    _Alignas(64) atomic_uint unfinished;
    WorkerTask *task; /* These two may be read only by a thread that holds an unfinished task. */
    void *context;
    atomic_int sleepers;
    atomic_bool stopping;
    int wanted, count; /* `count` is 0 until the threads are started. */
    Mutex *mutex;
    Condition *wake;
} crew;

static void spin(unsigned times) {
    if (times % SPINS_PER_YIELD == 0) thread_yield();
    thread_spin_hint();
}

static void work(int worker) {
    for (int i = 0; i < crew.count; i++) {
        _Atomic uint64_t *range = &crew.shares[(worker + i) % crew.count].range;
        uint64_t seen = atomic_load(range);
        while ((uint32_t)seen < seen >> 32) {
            if (!atomic_compare_exchange_weak(range, &seen, seen + 1)) continue;
            crew.task(crew.context, (uint32_t)seen, worker);
            atomic_fetch_sub(&crew.unfinished, 1);
            seen = atomic_load(range);
        }
    }
}

static void wait_for_job(unsigned done) {
    for (unsigned spins = 1; spins < IDLE_SPINS; spins++) {
        if (atomic_load(&crew.job_number) != done) return;
        spin(spins);
    }
    mutex_lock(crew.mutex);
    atomic_fetch_add(&crew.sleepers, 1);
    while (atomic_load(&crew.job_number) == done) condition_wait(crew.wake, crew.mutex);
    atomic_fetch_sub(&crew.sleepers, 1);
    mutex_unlock(crew.mutex);
}

static void serve(void *share) {
    for (;;) {
        unsigned job = atomic_load(&crew.job_number);
        if (atomic_load(&crew.stopping)) return;
        work((int)((Share *)share - crew.shares));
        wait_for_job(job);
    }
}

static void announce_job(void) {
    atomic_fetch_add(&crew.job_number, 1);
    if (!atomic_load(&crew.sleepers)) return;
    mutex_lock(crew.mutex);
    condition_broadcast(crew.wake);
    mutex_unlock(crew.mutex);
}

static void start_threads(void) {
    int cores = thread_core_count();
    crew.count = crew.wanted ? crew.wanted : cores < MOST_BY_DEFAULT ? cores : MOST_BY_DEFAULT;
    if (!crew.mutex) crew.mutex = mutex_create();
    if (!crew.wake) crew.wake = condition_create();
    if (!crew.mutex || !crew.wake) crew.count = 1;
    for (int i = 1; i < crew.count; i++)
        crew.shares[i].thread = thread_start(serve, &crew.shares[i]);
}

void workers_set_count(int count) {
    atomic_store(&crew.stopping, true);
    announce_job();
    for (int i = 1; i < crew.count; i++) thread_join(crew.shares[i].thread);
    atomic_store(&crew.stopping, false);
    crew.wanted = count;
    crew.count = 0;
}

int workers_count(bool shared) {
    if (shared && !crew.count) start_threads();
    return shared ? crew.count : 1;
}

void workers_run(WorkerTask *task, void *context, uint32_t count, bool shared) {
    if (workers_count(shared && count > 1) == 1) {
        for (uint32_t i = 0; i < count; i++) task(context, i, 0);
        return;
    }
    crew.task = task;
    crew.context = context;
    atomic_store(&crew.unfinished, count);
    for (uint64_t i = 0, threads = (uint64_t)crew.count; i < threads; i++)
        atomic_store(&crew.shares[i].range, count * (i + 1) / threads << 32 | count * i / threads);
    announce_job();
    work(0);
    for (unsigned spins = 1; atomic_load(&crew.unfinished); spins++) spin(spins);
}
