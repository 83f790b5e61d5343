#include "bindings/gfx/gfx.h"

#include "bindings/host.h"

#include <stdlib.h>
#include <string.h>

Blend check_blend(lua_State *L, int index, const char *where, const char *name) {
    static const char *const blends[] = {"alpha", "add", "multiply", NULL};
    return (Blend)check_choice(L, index, where, name, blends);
}

void note_caller(lua_State *L, SourcePlace *place) {
    lua_Debug frame;
    place->line = 0;
    if (!lua_getstack(L, 1, &frame) || !lua_getinfo(L, "Sl", &frame)) return;
    _Static_assert(sizeof frame.short_src <= sizeof place->file, "a file's name must fit");
    memcpy(place->file, frame.short_src, sizeof frame.short_src);
    place->line = frame.currentline;
}

void fail_at(lua_State *L, const SourcePlace *place, const char *where, const char *problem) {
    if (place->line <= 0) fail(L, where, "%s", problem);
    lua_pushfstring(L, "%s:%d: %s: %s", place->file, place->line, where, problem);
    lua_error(L);
    abort(); /* lua_error never returns, but is not declared so. */
}

void check_pushes_undone(lua_State *L, const DrawList *draw_list, int count) {
    if (draw_list->push_count > count) {
        fail_at(L, &host_of(L)->gfx.pushes[draw_list->push_count - 1], "rt.gfx.push",
                "there is no rt.gfx.pop to match it");
    }
}
