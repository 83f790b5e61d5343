#include "script/state.h"

uint64_t script_stamp(lua_State *L, int index) {
    if (lua_type(L, index) < LUA_TTABLE) return 0;
    const uint64_t *stamp = arena_stamp(script_of(L)->arena, lua_topointer(L, index));
    return stamp ? *stamp : 0;
}

bool script_mute(Script *script, bool muted) {
    bool before = script->muted;
    script->muted = muted;
    return before;
}
