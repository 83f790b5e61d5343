#include "script/script.h"

#include "script/coverage.h"
#include "script/embedded.h"
#include "script/key_order.h"
#include "script/libraries.h"
#include "script/profiler.h"
#include "script/reload/journal.h"
#include "script/reload/library.h"
#include "script/source.h"
#include "script/vm.h"
#include "script/watchdog.h"
#include "script/weak.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#define MODULES "runtime.modules"

/* Lua's allocator. For a new object, Lua passes its type in place of the old size. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Script *script = context;
    if (size == 0) {
        arena_free(script->arena, block);
        return NULL;
    }
    if (!block && old_size >= LUA_TTABLE && old_size <= LUA_TTHREAD) {
        return arena_alloc_stamped(script->arena, size, script->state->now.next_stamp++);
    }
    /* A traced run has to tell its own upvalues from older ones. */
    if (!block && old_size == VM_UPVALUE_TYPE)
        return arena_alloc_stamped(script->arena, size, script->state->now.next_stamp);
    if (!block && old_size == VM_PROTOTYPE_TYPE)
        return arena_alloc_stamped(script->arena, size, false); /* See coverage.c. */
    return arena_resize(script->arena, block, old_size, size);
}

typedef struct NewState {
    Script *script;
    char *first_block; /* It holds the main thread. */
} NewState;

/* The allocator while lua_newstate runs. Lua seeds the hashes of strings from addresses and the
 * time, which would give `next` another order in each run. It does so just after its first
 * allocation, and makes no string before its second, so the seed can be replaced here. */
static void *allocate_and_fix_seed(void *context, void *block, size_t old_size, size_t size) {
    NewState *new_state = context;
    if (!new_state->first_block)
        return new_state->first_block = allocate(new_state->script, block, old_size, size);
    vm_thread((lua_State *)(new_state->first_block + LUA_EXTRASPACE))->global_state->seed = VM_SEED;
    return allocate(new_state->script, block, old_size, size);
}

static int make_thread(lua_State *L) {
    script_of(L)->state->thread = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);
    return 0;
}

bool script_open(Script *script) {
    arena_clear(script->arena);
    script->state = arena_alloc(script->arena, sizeof(ScriptState));
    if (!script->state) return false;
    *script->state =
        (ScriptState){.now = {.next_stamp = 1, .random = random_seeded((uint64_t)script->seed, 0)},
                      .draw_random = random_seeded((uint64_t)script->seed, 1)};
    lua_State *L = lua_newstate(allocate_and_fix_seed, &(NewState){script, NULL});
    if (!L) return false;
    lua_setallocf(L, allocate, script);
    *(Script **)lua_getextraspace(L) = script;
    lua_pushcfunction(L, make_thread);
    return lua_pcall(L, 0, 0, 0) == LUA_OK;
}

static void record_stop(Script *script, lua_State *thread, Verdict verdict) {
    if (script->outcome != OUTCOME_DONE) return;
    script->outcome = verdict == VERDICT_CLOSED ? OUTCOME_CLOSED : OUTCOME_FAILED;
    char message[128];
    snprintf(message, sizeof message,
             "stopped after %g s: an endless loop? (--watchdog SECONDS changes the limit)",
             watchdog_limit());
    script->failure = (Failure){0};
    failure_describe(&script->failure, thread, message, script->label);
    lua_State *outermost = script->state->thread;
    if (thread != outermost) failure_trace(&script->failure, outermost, script->label);
}

/* The watchdog's hook. Once the run has an outcome, this raises an error at every instruction, so
 * that no pcall can keep the run going. */
static void hook(lua_State *L, lua_Debug *event) {
    Script *script = script_of(L);
    if (script->outcome == OUTCOME_DONE) {
        if (script->marks_functions) coverage_mark_running(L);
        if (script->profiler && event->event != LUA_HOOKCOUNT)
            profiler_hook(script->profiler, L, event);
        journal_hook(L, event);
        if (event->event != LUA_HOOKCOUNT) return;
        Verdict verdict = watchdog_judge(L);
        if (verdict == VERDICT_GO_ON) return;
        record_stop(script, L, verdict);
        watchdog_enforce(verdict);
    }
    watchdog_expect_end();
    watchdog_follow(L);
    lua_pushliteral(L, "the game is stopping");
    lua_error(L);
}

int script_quit(lua_State *L) {
    Script *script = script_of(L);
    if (script->outcome == OUTCOME_DONE) script->outcome = OUTCOME_QUIT;
    hook(L, &(lua_Debug){.event = LUA_HOOKCOUNT});
    return 0;
}

static int error_text(lua_State *L) {
    if (lua_isstring(L, 1) || luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL) {
        luaL_tolstring(L, 1, NULL);
    } else {
        lua_pushfstring(L, "error raised with a %s value", luaL_typename(L, 1));
    }
    return 1;
}

/* Fills in the failure from the frames that the failed coroutine still has. Runs use a coroutine
 * instead of lua_pcall because Lua calls no message handler when it runs out of memory, and there
 * would be no traceback. */
static void describe_error(Script *script, lua_State *L, int status) {
    lua_State *thread = script->state->thread;
    lua_xmove(thread, L, 1);
    coroutines_push_last_error(L);
    if (!lua_rawequal(L, -1, -2) || lua_isnil(L, -1)) script->failure.traceback[0] = '\0';
    lua_pop(L, 1);
    char lack[128];
    const char *message = "out of memory (--memory MIB changes the limit)";
    if (status == LUA_ERRMEM && arena_is_unlimited(script->arena)) {
        snprintf(lack, sizeof lack, "out of memory (this system has room for at most %d MiB)",
                 (int)(arena_capacity(script->arena) / MEBIBYTE));
        message = lack;
    } else if (status != LUA_ERRMEM) {
        lua_pushcfunction(L, error_text);
        lua_insert(L, -2);
        watchdog_follow(L);
        lua_pcall(L, 1, 1, 0);
        message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error in __tostring";
    }
    if (script->outcome != OUTCOME_DONE) return;
    script->outcome = OUTCOME_FAILED;
    failure_describe(&script->failure, thread, message, script->label);
}

static lua_State *main_thread(lua_State *thread) {
    lua_rawgeti(thread, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *L = lua_tothread(thread, -1);
    lua_pop(thread, 1);
    return L;
}

static void run_job(Script *script, lua_State *L, lua_CFunction job, void *context) {
    lua_State *thread = script->state->thread;
    journal_begin_run(L);
    if (script->profiler) {
        profiler_begin_run(script->profiler, script->label);
        watchdog_share_hook(HOOK_PROFILER, LUA_MASKCALL | LUA_MASKRET);
    }
    lua_pushcfunction(thread, job);
    lua_pushlightuserdata(thread, context);
    int results, status = lua_resume(thread, L, 1, &results);
    if (status != LUA_OK && script->outcome == OUTCOME_DONE) describe_error(script, L, status);
    if (script->outcome == OUTCOME_FAILED) {
        failure_quote_source(&script->failure, L, source_find);
    } else if (status != LUA_OK) {
        lua_resetthread(thread);
    }
    lua_settop(L, 0);
    if (script->outcome != OUTCOME_FAILED) lua_settop(thread, 0);
}

Outcome script_run(Script *script, const char *label, lua_CFunction job, void *context) {
    lua_State *volatile L = main_thread(script->state->thread);
    script->outcome = OUTCOME_DONE;
    script->label = label;
    script->close_depth = 0;
    script->holds_weak_tables = script->marks_functions = false;
    script->failure.source[0] = script->failure.traceback[0] = '\0';
    jmp_buf escape;
    switch (setjmp(escape)) {
    case 0:
        watchdog_follow(script->state->thread);
        watchdog_arm(hook, &escape);
        run_job(script, L, job, context);
        watchdog_disarm();
        break;
    case VERDICT_CLOSED:
        watchdog_disarm();
        script->outcome = OUTCOME_CLOSED;
        break;
    default:
        watchdog_disarm();
        if (script->outcome == OUTCOME_QUIT)
            script->outcome = OUTCOME_DONE; /* The game called rt.quit, but then got stuck. */
        record_stop(script, watchdog_running(), VERDICT_OVERDUE);
        failure_quote_source(&script->failure, L, source_find);
    }
    return script->outcome;
}

/* `require`, for the runtime's own Lua. Its modules see the real standard library, which is the
 * upvalue, and none of a game's globals. */
static int require_embedded(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, MODULES);
    if (lua_getfield(L, 2, name) != LUA_TNIL) return 1;
    const char *path = lua_pushfstring(L, "%s.lua", luaL_gsub(L, name, ".", "/"));
    const EmbeddedFile *module = embedded_files;
    while (module->name && strcmp(module->name, path) != 0) module++;
    if (!module->name) return luaL_error(L, "the runtime has no module '%s'", name);
    const char *chunk = lua_pushfstring(L, RUNTIME_CHUNK "%s", name);
    if (luaL_loadbuffer(L, (const char *)module->text, module->size, chunk) != LUA_OK) lua_error(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, 2, name);
    return 1;
}

void script_open_host(lua_State *L) {
    if (!vm_layout_is_known(L)) luaL_error(L, "the runtime needs Lua 5.4, from 5.4.3 on");
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_OSLIBNAME, luaopen_os},     {LUA_DBLIBNAME, luaopen_debug}};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    lua_pushglobaltable(L);
    open_order(L);
    open_random(L);
    open_coroutines(L);
    open_output(L);
    open_string_pack(L);
    lua_pushcclosure(L, require_embedded, 1);
    lua_setglobal(L, "require");

    luaL_getsubtable(L, LUA_REGISTRYINDEX, MODULES);
    luaL_getsubtable(L, -1, "host");
    lua_remove(L, -2);
    open_host_output(L);
    open_host_source(L);
    open_host_system(L);
    open_host_heap(L);
    open_host_journal(L);
    open_host_tables(L);
    open_host_weak(L);
}

/* Of the standard library and of `rt`. */
static void name_functions(lua_State *L) {
    lua_pushglobaltable(L);
    key_order_name_functions(L, -1);
    lua_getfield(L, LUA_REGISTRYINDEX, MODULES);
    lua_getfield(L, -1, "host");
    if (lua_getfield(L, -1, "rt") == LUA_TTABLE) key_order_name_functions(L, -1);
    lua_pop(L, 4);
}

void script_push_entry(lua_State *L, const char *name) {
    lua_getfield(L, LUA_REGISTRYINDEX, MODULES);
    if (lua_getfield(L, -1, "main") == LUA_TNIL) {
        lua_pop(L, 1);
        lua_getglobal(L, "require");
        lua_pushliteral(L, "main");
        lua_call(L, 1, 1);
        name_functions(L);
    }
    lua_getfield(L, -1, name);
    lua_replace(L, -3);
    lua_pop(L, 1);
}
