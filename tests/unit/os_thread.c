#include "os/clock.h"
#include "os/thread.h"
#include "suite.h"

#include <stdbool.h>

#define WORKER_COUNT 4
#define ROUNDS 200

typedef struct Turns {
    Mutex *mutex;
    Condition *changed;
    int joined, count;
    bool in_order;
} Turns;

/* Each worker adds one to the count whenever its own turn comes round. */
static void take_turns(void *context) {
    Turns *turns = context;
    mutex_lock(turns->mutex);
    int place = turns->joined++;
    for (int round = 0; round < ROUNDS; round++) {
        while (turns->count % WORKER_COUNT != place) condition_wait(turns->changed, turns->mutex);
        int count = turns->count;
        thread_yield();
        turns->in_order &= turns->count == count && count == round * WORKER_COUNT + place;
        turns->count = count + 1;
        condition_broadcast(turns->changed);
    }
    mutex_unlock(turns->mutex);
}

START_TEST(threads_take_turns_under_a_mutex) {
    Turns turns = {mutex_create(), condition_create(), .in_order = true};
    Thread *workers[WORKER_COUNT];
    for (int i = 0; i < WORKER_COUNT; i++) workers[i] = thread_start(take_turns, &turns);
    for (int i = 0; i < WORKER_COUNT; i++) thread_join(workers[i]);
    ck_assert_int_eq(turns.count, (long)WORKER_COUNT * ROUNDS);
    ck_assert(turns.in_order);
    condition_destroy(turns.changed);
    mutex_destroy(turns.mutex);
}
END_TEST

START_TEST(a_timed_wait_sleeps_and_then_ends_by_itself) {
    Mutex *mutex = mutex_create();
    Condition *never = condition_create();
    int waits = 0;
    mutex_lock(mutex);
    for (double end = clock_now() + 0.02; clock_now() < end; waits++) {
        condition_wait_for(never, mutex, 0.02);
    }
    mutex_unlock(mutex);
    ck_assert_int_le(waits, 3);
    condition_destroy(never);
    mutex_destroy(mutex);
}
END_TEST

START_TEST(there_is_a_core_to_run_on) {
    ck_assert_int_ge(thread_core_count(), 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, threads_take_turns_under_a_mutex);
    tcase_add_test(tests, a_timed_wait_sleeps_and_then_ends_by_itself);
    tcase_add_test(tests, there_is_a_core_to_run_on);
}
