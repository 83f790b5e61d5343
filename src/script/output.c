/* `print`, `warn` and io.write. All that a game prints passes through here, so that it can be
 * muted, and copied to the console. */
#include "script/libraries.h"
#include "script/tostring.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

static void emit(const Script *script, FILE *stream, const char *text, size_t size) {
    if (script->muted) return;
    if (script->echo) {
        size_t used = strlen(script->echo), room = script->echo_size - used - 1;
        memcpy(script->echo + used, text, size < room ? size : room);
        script->echo[used + (size < room ? size : room)] = '\0';
    }
    watchdog_shield();
    if (stream == stderr) fflush(stdout); /* Keeps the order when both go to one place. */
    fwrite(text, 1, size, stream);
    watchdog_unshield();
}

static int l_print(lua_State *L) {
    int count = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        size_t size;
        const char *text = script_tolstring(L, i, &size);
        if (i > 1) emit(script_of(L), stdout, "\t", 1);
        emit(script_of(L), stdout, text, size);
        lua_pop(L, 1);
    }
    emit(script_of(L), stdout, "\n", 1);
    return 0;
}

/* Warnings are always on, since they are the only trace of an error in a finalizer. */
static void on_warning(void *context, const char *text, int continues) {
    Script *script = context;
    if (!script->warning_open && !continues && text[0] == '@') return;
    if (!script->warning_open) emit(script, stderr, "warning: ", strlen("warning: "));
    emit(script, stderr, text, strlen(text));
    if (!continues) emit(script, stderr, "\n", 1);
    script->warning_open = continues;
}

void open_output(lua_State *L) {
    lua_setwarnf(L, on_warning, script_of(L));
    lua_pushcfunction(L, l_print);
    lua_setfield(L, -2, "print");
}

static int l_write(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    emit(script_of(L), lua_toboolean(L, 2) ? stderr : stdout, text, size);
    return 0;
}

static int l_flush(lua_State *L) {
    (void)L;
    watchdog_shield();
    fflush(stdout);
    watchdog_unshield();
    return 0;
}

static int l_mute(lua_State *L) {
    lua_pushboolean(L, script_mute(script_of(L), lua_toboolean(L, 1)));
    return 1;
}

void open_host_output(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"write", l_write}, {"flush", l_flush}, {"mute", l_mute}, {0}};
    luaL_setfuncs(L, functions, 0);
}
