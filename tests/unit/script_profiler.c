#include "script/profiler.h"
#include "script/script.h"
#include "suite.h"

#include <lauxlib.h>
#include <string.h>

static int run_source(lua_State *L) {
    const char *source = lua_touserdata(L, 1);
    ck_assert_int_eq(luaL_loadbuffer(L, source, strlen(source), "@game.lua"), LUA_OK);
    lua_call(L, 0, 0);
    return 0;
}

START_TEST(names_the_functions_and_charges_each_for_its_own_code) {
    static Profiler profiler;
    Script script = {.arena = arena_create(16 * MEBIBYTE), .profiler = &profiler};
    ck_assert(script_open(&script));
    char source[] = "local function idle() end\n"
                    "local function busy() idle() for i = 1, 20000000 do end end\n"
                    "local function outer() busy() end\n"
                    "outer()";
    ck_assert_int_eq(script_run(&script, "rt.update", run_source, source), OUTCOME_DONE);

    ProfiledFunction top[8];
    double total, sum = 0;
    int count = profiler_take(&profiler, top, 8, &total), found = 0;
    ck_assert_int_eq(count, 4);
    for (int i = 0; i < count; i++) {
        sum += top[i].seconds;
        ck_assert(i == 0 || top[i].seconds <= top[i - 1].seconds);
        found += !strcmp(top[i].name, "busy") && !strcmp(top[i].place, "game.lua:2");
        found += !strcmp(top[i].name, "outer") && !strcmp(top[i].place, "game.lua:3");
        found += !strcmp(top[i].name, "rt.update");
    }
    ck_assert_int_eq(found, 3);
    /* The loop belongs neither to the function that returned before it, nor to the caller. */
    ck_assert_str_eq(top[0].name, "busy");
    ck_assert_double_eq_tol(sum, total, 1e-9);
    ck_assert_int_eq(profiler_take(&profiler, top, 8, &total), 0);
    arena_destroy(script.arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, names_the_functions_and_charges_each_for_its_own_code);
}
