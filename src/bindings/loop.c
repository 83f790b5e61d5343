#include "bindings/loop.h"

#include "bindings/args.h"
#include "bindings/environment.h"
#include "bindings/host.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

enum { FIELD_TICK, FIELD_TIME, FIRST_CALLBACK };
static const char *const fields[] = {"tick",     "time",    "init",    "update", "draw",
                                     "reloaded", "closing", "focused", NULL};

/* Returns the position in `fields` of the key at index 2, or raises an error. */
static int check_field(lua_State *L) {
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    for (int i = 0; fields[i]; i++) {
        if (strcmp(key, fields[i]) == 0) return i;
    }
    /* LÖVE calls it love.load. */
    if (strcmp(key, "load") == 0) fail(L, "rt", "unknown field 'load' (did you mean 'init'?)");
    fail_missing_field(L, "rt", fields);
}

int loop_index(lua_State *L) {
    int field = check_field(L);
    if (field == FIELD_TICK) lua_pushinteger(L, host_tick(L));
    if (field == FIELD_TIME) lua_pushnumber(L, script_of(L)->state->now.time);
    return field < FIRST_CALLBACK;
}

int loop_newindex(lua_State *L) {
    int field = check_field(L);
    if (field < FIRST_CALLBACK) fail(L, "rt", "'%s' can only be read", fields[field]);
    if (!lua_isnil(L, 3) && !lua_isfunction(L, 3))
        fail_value(L, 3, "rt", fields[field], "a function");
    lua_rawset(L, 1);
    return 0;
}

bool loop_push_callback(lua_State *L, const char *name) {
    environment_push(L, ENVIRONMENT_RT);
    bool found = push_option(L, -1, name);
    if (found && !lua_isfunction(L, -1)) fail_value(L, -1, "rt", name, "a function");
    lua_remove(L, found ? -2 : -1);
    return found;
}

/* This is also the sandbox's os.exit, which is why it accepts true and false. */
static int l_quit(lua_State *L) {
    int status = 0;
    if (lua_isboolean(L, 1)) {
        status = !lua_toboolean(L, 1);
    } else if (!lua_isnoneornil(L, 1)) {
        status = check_whole(L, 1, "rt.quit", "status", 0, 255);
    }
    host_of(L)->quit_status = status;
    return script_quit(L);
}

/* The label is what a traceback calls the callback. It stays if the callback fails. */
static void call_labelled(lua_State *L, const char *label, int arguments) {
    Script *script = script_of(L);
    const char *outer = script->label;
    script->label = label;
    lua_call(L, arguments, 1);
    script->label = outer;
}

void loop_announce_events(lua_State *L) {
    const Input *input = &script_of(L)->state->now.input;
    /* The focus may have gone and come back since the last tick. */
    for (int later = input->focus_changes - 1; later >= 0; later--) {
        if (!loop_push_callback(L, "focused")) break;
        lua_pushboolean(L, input->unfocused == later % 2);
        call_labelled(L, "rt.focused", 1);
        lua_pop(L, 1);
    }
    if (!input->closing) return;
    if (loop_push_callback(L, "closing")) {
        call_labelled(L, "rt.closing", 0);
        bool refused = lua_isboolean(L, -1) && lua_toboolean(L, -1);
        lua_pop(L, 1);
        if (refused) return;
    }
    host_of(L)->quit_status = 0;
    script_quit(L);
}

void loop_review_callbacks(lua_State *L) {
    Host *host = host_of(L);
    int top = lua_gettop(L);
    environment_push(L, ENVIRONMENT_RT);
    host->has_closing = push_option(L, top + 1, "closing");
    if (!host->warned_of_quit && push_option(L, top + 1, "quit") && lua_isfunction(L, -1) &&
        !lua_iscfunction(L, -1)) {
        lua_Debug function;
        lua_getinfo(L, ">S", &function);
        fflush(stdout);
        fprintf(stderr,
                "%s:%d: warning: rt.quit is the function that ends the game, and this replaces it. "
                "To run code when the window closes, define rt.closing\n",
                function.short_src, function.linedefined);
        host->warned_of_quit = true;
    }
    lua_settop(L, top);
}

static int l_restart(lua_State *L) {
    if (host_tick(L) == 0) fail(L, "rt.restart", "a game cannot restart before its first tick");
    host_of(L)->restart_wanted = true;
    return 0;
}

static int l_timing(lua_State *L) {
    const Host *host = host_of(L);
    if (!host->draw_list)
        fail(L, "rt.timing", "it only works inside rt.draw, since it differs from run to run");
    lua_pushnumber(L, host->usual.update);
    lua_pushnumber(L, host->usual.physics);
    lua_pushnumber(L, host->usual.draw);
    return 3;
}

void open_loop(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"quit", l_quit}, {"restart", l_restart}, {"timing", l_timing}, {0}};
    luaL_setfuncs(L, functions, 0);
    const Host *host = host_of(L);
    lua_createtable(L, host->argument_count, 0);
    for (int i = 0; i < host->argument_count; i++) {
        lua_pushstring(L, host->arguments[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "args");
}
