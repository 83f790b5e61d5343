#include "sim/history.h"
#include "suite.h"

#define BUDGET (12 * MEBIBYTE)

static History history;
static int64_t *counter;

static void set_up(void) {
    history = (History){arena_create(16 * MEBIBYTE), .budget = BUDGET};
    counter = arena_alloc(history.arena, MEBIBYTE);
}

static void tear_down(void) {
    history_free(&history);
    arena_destroy(history.arena);
}

static void add(int64_t tick, bool keyframe, int64_t span) {
    *counter = tick;
    ck_assert(history_add(&history, (Snapshot){.tick = tick, .keyframe = keyframe}, tick - span));
}

START_TEST(within_its_budget_it_reaches_back_as_far_as_is_wanted_and_grows_sparse_evenly) {
    for (int64_t tick = 0; tick < 300; tick++) {
        add(tick, false, 100);
        ck_assert_uint_le(history_bytes(&history), BUDGET);
        ck_assert_int_le(history.all[0].tick, tick < 100 ? 0 : tick - 100);
    }
    for (size_t i = 1; i < history.count; i++)
        ck_assert_int_le(history.all[i].tick - history.all[i - 1].tick, 40);
    const Snapshot *found = history_find(&history, 250);
    arena_restore(history.arena, &found->copy);
    ck_assert(*counter == found->tick && found[0].tick <= 250 && found[1].tick > 250);
}
END_TEST

START_TEST(no_way_forward_crosses_an_edit) {
    for (int64_t tick = 0; tick < 300; tick++) {
        add(tick, tick % 7 == 0, 1000);
        for (int64_t goal = history.all[0].tick; goal <= tick; goal++)
            ck_assert_int_ge(history_find(&history, goal)->tick, goal - goal % 7);
    }
}
END_TEST

START_TEST(a_snapshot_in_the_past_replaces_the_future) {
    for (int64_t tick = 0; tick < 5; tick++) add(tick, tick == 2, 100);
    add(2, false, 100);
    ck_assert(history.count == 3 && history.all[2].keyframe);
}
END_TEST

START_TEST(the_newest_is_kept_whatever_the_budget) {
    history.budget = 0;
    add(1, true, 100);
    add(2, false, 100);
    ck_assert(history.count == 1 && history_find(&history, 0)->tick == 2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests,
                   within_its_budget_it_reaches_back_as_far_as_is_wanted_and_grows_sparse_evenly);
    tcase_add_test(tests, no_way_forward_crosses_an_edit);
    tcase_add_test(tests, a_snapshot_in_the_past_replaces_the_future);
    tcase_add_test(tests, the_newest_is_kept_whatever_the_budget);
}
