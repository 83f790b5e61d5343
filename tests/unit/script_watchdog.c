#include "os/clock.h"
#include "script/script.h"
#include "script/watchdog.h"
#include "suite.h"

#include <lauxlib.h>

#define LIMIT 0.05

static bool work_finished;

/* Stands for a physics step that runs far past both the limit and the hook's time of grace. */
static int slow_work(lua_State *L) {
    (void)L;
    for (double end = clock_thread_time() + 0.6; clock_thread_time() < end;) continue;
    work_finished = true;
    return 0;
}

static int work_and_then_loop(lua_State *L) {
    ck_assert_int_eq(luaL_loadstring(L, "(...)() while true do end"), LUA_OK);
    lua_pushcfunction(L, slow_work);
    lua_call(L, 1, 0);
    return 0;
}

START_TEST(an_overdue_run_is_not_stopped_inside_the_runtimes_own_code) {
    static Script script;
    script.arena = arena_create(8 * MEBIBYTE);
    ck_assert(script_open(&script));
    watchdog_start(LIMIT, NULL);
    ck_assert_int_eq(script_run(&script, NULL, work_and_then_loop, NULL), OUTCOME_FAILED);
    watchdog_stop();
    ck_assert(work_finished);
    arena_destroy(script.arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_overdue_run_is_not_stopped_inside_the_runtimes_own_code);
}
