#include "bindings/physics/inspect.h"

#include "bindings/physics/handle.h"

#include <string.h>

/* In the registry: every world, held weakly, by its Core. */
static const char worlds_key = 0;

void inspect_add_world(lua_State *L, const void *core) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &worlds_key) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_newtable(L);
        lua_pushliteral(L, "v");
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &worlds_key);
    }
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, core);
    lua_pop(L, 1);
}

/* Pushes the table of worlds and nil, and returns false if there is no such table yet. */
static bool start_listing(lua_State *L) {
    bool any = lua_rawgetp(L, LUA_REGISTRYINDEX, &worlds_key) != LUA_TNIL;
    lua_pushnil(L);
    return any;
}

Worlds inspect_worlds(lua_State *L) {
    Worlds worlds = {0};
    int top = lua_gettop(L);
    int64_t latest = 0;
    for (int pass = 0; pass < 2 && start_listing(L); pass++) {
        for (; lua_next(L, -2); lua_pop(L, 1)) {
            const Core *core = lua_touserdata(L, -2);
            if (core->used_tick > latest) latest = core->used_tick;
            /* One that only rt.draw uses is a tick behind. */
            if (pass && core->world && core->used_tick >= latest - 1 && worlds.count < MOST_WORLDS)
                worlds.all[worlds.count++] = core->world;
        }
    }
    lua_settop(L, top);
    return worlds;
}

void inspect_push_body(lua_State *L, BodyPlace body) {
    int top = lua_gettop(L);
    bool found = false;
    for (bool any = start_listing(L); any && !found && lua_next(L, top + 1);) {
        found = ((const Core *)lua_touserdata(L, -2))->world == body.world;
        if (!found) lua_pop(L, 1);
    }
    if (found) {
        push_body(L, lua_gettop(L), body.id);
    } else {
        lua_pushnil(L);
    }
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
}

typedef struct StateWalk {
    lua_State *L;
    int index;
    const World *world;
    StateVisitor *visitor;
} StateWalk;

static void visit_body(void *context, BodyId id) {
    StateWalk *walk = context;
    const BodyDef *def = body_def(walk->world, id);
    const double numbers[] = {def->position.x,
                              def->position.y,
                              def->size.x,
                              def->size.y,
                              def->velocity.x,
                              def->velocity.y,
                              body_draw_angle(walk->world, id, 1)};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        walk->visitor->number(walk->visitor, numbers[i]);
    push_body(walk->L, walk->index, id);
    lua_getiuservalue(walk->L, -1, HANDLE_DATA);
    walk->visitor->value(walk->visitor);
    lua_pop(walk->L, 1);
}

bool inspect_state(lua_State *L, int index, StateVisitor *visitor) {
    if (luaL_getmetafield(L, index, "__name") != LUA_TSTRING) return false;
    if (strcmp(lua_tostring(L, -1), "world") != 0 && strcmp(lua_tostring(L, -1), "body") != 0)
        return false;
    push_core_value(L, index, CORE_WORLD);
    if (!lua_rawequal(L, -1, index)) {
        visitor->value(visitor);
        return false;
    }
    const Handle *handle = lua_touserdata(L, index);
    StateWalk walk = {L, index, handle->core->world, visitor};
    if (walk.world) world_visit_bodies(walk.world, visit_body, &walk);
    return true;
}
