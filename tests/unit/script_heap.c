/* Holds host.walk against a slow walk that uses only Lua's own functions, on random graphs. */
#include "script/script.h"
#include "script/vm.h"
#include "suite.h"

#include <lauxlib.h>

static const char graph[] =
    "host = require 'host'\n"
    "outside = { 'made by the runtime', {} }\n"
    "host.next_stamp(host.STAMP_LOAD)\n"
    "objects = { {} }\n"
    "local function any() return objects[math.random(#objects)] end\n"
    "local makers = {\n"
    "  function() return { any(), nil, any(), x = any(), [any()] = 1.5, outside } end,\n"
    "  function() return setmetatable({ [any()] = any() }, { any() }) end,\n"
    "  function()\n" /* Taking the length hides the last item beyond the array's limit. */
    "    local t = {}\n"
    "    for i = 1, 14 do t[i] = i < 14 or { any() } end\n"
    "    t[12], t[13] = nil\n"
    "    return #t and t\n"
    "  end,\n"
    "  function() local a, b = any(), any() return function() return a, b end end,\n"
    "  function()\n"
    "    local thread = coroutine.create(function(kept, ...) coroutine.yield() end)\n"
    "    coroutine.resume(thread, any(), any())\n"
    "    return thread\n"
    "  end }\n"
    "for i = 2, 400 do objects[i] = makers[math.random(#makers)]() end\n"
    "root = { any(), any(), any(), objects[400] }\n"
    /* Returns what `root` leads to, as a set. Running functions are marked false. */
    "function slow_walk(root)\n"
    "  local found = {}\n"
    "  local function enter(value, running)\n"
    "    if host.stamp(value) < host.STAMP_LOAD or found[value] ~= nil then return end\n"
    "    found[value] = not running\n"
    "    if type(value) == 'table' then\n"
    "      enter(getmetatable(value))\n"
    "      for key, field in next, value do enter(key) enter(field) end\n"
    "    elseif type(value) == 'function' then\n"
    "      for i = 1, 2 do enter((select(2, debug.getupvalue(value, i)))) end\n"
    "    else\n"
    "      enter(debug.getinfo(value, 1, 'f').func, true)\n"
    "      for i = -1, 1, 2 do enter((select(2, debug.getlocal(value, 1, i)))) end\n"
    "    end\n"
    "  end\n"
    "  for _, value in next, root do enter(value) end\n"
    "  return found\n"
    "end\n"
    "function count(set) local n = 0 for _ in next, set do n = n + 1 end return n end\n";

static int run_job(lua_State *L) {
    const char *test = lua_touserdata(L, 1);
    ck_assert(vm_layout_is_known(L));
    script_open_host(L);
    if (luaL_dostring(L, graph) || luaL_dostring(L, test)) ck_abort_msg("%s", lua_tostring(L, -1));
    return 0;
}

static void run(int seed, const char *test) {
    static Script script;
    static const Folder folder = {.game.main = "main.lua"};
    script = (Script){.arena = arena_create(16 * MEBIBYTE), .folder = &folder, .seed = seed};
    ck_assert(script_open(&script));
    ck_assert_int_eq(script_run(&script, NULL, run_job, (void *)test), OUTCOME_DONE);
    arena_destroy(script.arena);
}

START_TEST(it_finds_what_a_slow_walk_finds) {
    run(_i, "local seen, functions, threads = host.walk(root)\n"
            "local expected, kinds = slow_walk(root), { ['function'] = 0, thread = 0, table = 0 }\n"
            "assert(#seen:objects() == count(expected) and count(expected) > 3)\n"
            "for object in next, expected do\n"
            "  assert(seen[object])\n"
            "  kinds[type(object)] = kinds[type(object)] + 1\n"
            "end\n"
            "assert(#functions == kinds['function'] and #threads == kinds.thread)\n"
            "assert(seen[outside] == nil and seen[outside[2]] == nil and seen[1] == nil)\n"
            "host.walk({ objects }, nil, seen)\n"
            "for _, object in ipairs(objects) do assert(seen[object] == (expected[object] ~= nil)) "
            "end");
}
END_TEST

START_TEST(a_swapped_object_is_replaced_wherever_it_was_held) {
    run(_i, "local swaps, before = {}, slow_walk(root)\n"
            "for _, object in ipairs(objects) do\n"
            "  if before[object] and math.random(3) == 1 then swaps[object] = { object = 1 } end\n"
            "end\n"
            "local key, new_key = {}, {}\n"
            "swaps[key], root.set = new_key, { [key] = 7 }\n"
            "local seen = host.walk(root, swaps)\n"
            "local after = slow_walk(root)\n"
            "assert(#seen:objects() == count(after) and root.set[new_key] == 7)\n"
            "for old in next, swaps do assert(not after[old] and not seen[old]) end\n"
            "for object in next, after do assert(seen[object]) end");
}
END_TEST

START_TEST(what_it_has_seen_stays_alive) {
    run(0, "local weak = setmetatable({ {} }, { __mode = 'v' })\n"
           "collectgarbage('stop')\n"
           "weak[1], weak[2] = {}, nil\n"
           "local seen = host.walk({ weak })\n"
           "weak[2] = {}\n"
           "host.walk({ weak[2] }, nil, seen)\n"
           "collectgarbage()\n"
           "assert(seen[weak[1]] == true and seen[weak[2]] == false)");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_finds_what_a_slow_walk_finds, 0, 20);
    tcase_add_loop_test(tests, a_swapped_object_is_replaced_wherever_it_was_held, 0, 20);
    tcase_add_test(tests, what_it_has_seen_stays_alive);
}
