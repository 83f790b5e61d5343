/* The userdata that stand for worlds and bodies in Lua, and the checks that every method of
 * rt.physics starts and ends with.
 *
 * A world and each of its bodies is a userdata that holds a Handle. Its first user value is the
 * world's Core: a hidden userdata that owns the World, and whose own user values are the tables
 * that belong to that world.
 *
 * Creating a table, string or userdata can run the garbage collector, and so a game's finalizer,
 * which may change or destroy any world. So a function first creates what it needs, and only then
 * looks at its world. Setting a field of a table never runs a finalizer. */
#pragma once

#include "physics/physics.h"

#include <lauxlib.h>

typedef struct Core {
    World *world;         /* NULL once finalized. */
    size_t charged_bytes; /* What the collector has been told of. */
    int64_t used_tick;    /* When the game last used it. */
} Core;

enum {
    CORE_BODIES = 1, /* id + 1 -> body */
    CORE_LAYERS,     /* name -> number, and number + 1 -> name */
    CORE_NAMES,      /* See names.c. */
    CORE_SPARE_LIST, /* An empty table, or nil. */
    CORE_WORLD,
    CORE_VALUE_COUNT = CORE_WORLD
};

/* The userdata of a world or a body. */
typedef struct Handle {
    Core *core;
    BodyId id; /* NO_BODY for a world, or a body that has been removed. */
} Handle;

enum {
    HANDLE_CORE = 1,
    HANDLE_DATA,
    HANDLE_NAME,
    HANDLE_REMAINS, /* Of a removed body: a userdata that holds its last Fields. */
    HANDLE_VALUE_COUNT = HANDLE_REMAINS
};

/* Every function of rt.physics has these upvalues. */
#define BODY_META lua_upvalueindex(1)
#define WORLD_META lua_upvalueindex(2)
#define CORE_META lua_upvalueindex(3)
#define BODY_KEYS lua_upvalueindex(4) /* A field's name -> its number, or a method's -> itself. */
#define WORLD_KEYS lua_upvalueindex(5)
#define UPVALUE_COUNT 5

typedef struct BodyRef {
    World *world;
    BodyId id;
    Core *core;
} BodyRef;

/* A copy of all that a game can set on a body. `def.extras` and `extras.points` point into it, so
 * it is copied only by `fields_copy`. */
typedef struct Fields {
    BodyDef def;
    BodyExtras extras;
    Vec2 points[POINT_LIMIT];
} Fields;

void fields_copy(Fields *fields, const BodyDef *def);

/* Pushes a new list of the upvalues above, each an empty table, and keeps it for
 * `set_physics_functions`. */
void create_physics_upvalues(lua_State *L);

/* Adds functions, with the upvalues above, to the table on top of the stack. */
void set_physics_functions(lua_State *L, const luaL_Reg *functions);

/* NULL unless the value has that metatable. */
static inline Handle *to_handle(lua_State *L, int index, int metatable) {
    Handle *handle = lua_touserdata(L, index);
    if (!handle || !lua_getmetatable(L, index)) return NULL;
    bool matches = lua_topointer(L, -1) == lua_topointer(L, metatable);
    lua_pop(L, 1);
    return matches ? handle : NULL;
}

/* These also tell the world the tick. */
Core *check_core(lua_State *L, const Handle *handle, const char *where);
Core *check_world(lua_State *L, int index, const char *where);
BodyRef check_body(lua_State *L, int index, const char *where);

/* A body that may have been removed. */
Handle *check_any_body(lua_State *L, int index, const char *where);
Vec2 check_vec2(lua_State *L, int index, const char *where, const char *x, const char *y);

/* Pushes one of the Core's values, for the world or body at `index`. */
void push_core_value(lua_State *L, int index, int value);

/* Pushes body `id`, or nil for NO_BODY, of the world that the value at `index` is or belongs to. */
void push_body(lua_State *L, int index, BodyId id);

/* Ends a call that may have allocated: raises an error if memory ran out, and tells the collector
 * of what was taken, which may run it. Returns `results`. */
int finish_call(lua_State *L, Core *core, const char *where, int results);
