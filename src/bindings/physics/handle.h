/* The userdata that stand for worlds and their members (bodies, parts and joints) in Lua, and the
 * checks that every method of rt.physics starts and ends with.
 *
 * Each is a userdata that starts with a Handle. Its first user value is the world's Core: a hidden
 * userdata that owns the World, and whose own user values are the tables that belong to that world.
 *
 * Creating a table, string or userdata can run the garbage collector, and so a game's finalizer,
 * which may change or destroy any world. So a function first creates what it needs, and only then
 * looks at its world. Setting a field of a table never runs a finalizer. */
#pragma once

#include "bindings/quick.h"
#include "physics/physics.h"

#include <lauxlib.h>

/* NO_BODY, NO_PART and NO_JOINT. */
#define NO_ID UINT32_MAX
/* The first so many of a body's fields are the ones that games use in every tick. */
#define HOT_FIELD_COUNT 6

typedef struct Core {
    World *world;         /* NULL once finalized. */
    size_t charged_bytes; /* What the collector has been told of. */
    int64_t used_tick;    /* When the game last used it. */
    /* The names of the hot fields. Lua keeps one copy of each short string, so a key is recognised
     * by its address, without a lookup. */
    const void *hot_keys[HOT_FIELD_COUNT];
} Core;

enum {
    CORE_BODIES = 1, /* id + 1 -> body */
    CORE_PARTS,      /* Likewise. */
    CORE_JOINTS,
    CORE_LAYERS,     /* name -> number, and number + 1 -> name */
    CORE_NAMES,      /* See names.c. */
    CORE_SPARE_LIST, /* An empty table, or nil. */
    CORE_WORLD,
    CORE_VALUE_COUNT = CORE_WORLD
};

typedef struct Handle {
    Core *core;
    uint32_t id; /* NO_ID for a world, and for a member that is in no world. */
    /* A reload has given it to this world before the bodies that it belongs to. See mirror.c. */
    bool is_waiting;
} Handle;

enum {
    HANDLE_CORE = 1,
    HANDLE_DATA,
    HANDLE_NAME,
    HANDLE_REMAINS, /* Of a removed body or part: a userdata that holds its last fields. */
    BODY_VALUE_COUNT = HANDLE_REMAINS,
    HANDLE_A, /* A part's body, or what a joint joins. */
    HANDLE_B,
    MEMBER_VALUE_COUNT = HANDLE_B
};

/* Every function of rt.physics has these upvalues. Each table of keys maps a field's name to its
 * number, and a method's name to the method. */
enum {
    UPVALUE_BODY_META = 1,
    UPVALUE_PART_META,
    UPVALUE_JOINT_META,
    UPVALUE_WORLD_META,
    UPVALUE_CORE_META,
    UPVALUE_BODY_KEYS,
    UPVALUE_PART_KEYS,
    UPVALUE_JOINT_KEYS,
    UPVALUE_WORLD_KEYS,
    UPVALUE_COUNT = UPVALUE_WORLD_KEYS
};

#define BODY_META lua_upvalueindex(UPVALUE_BODY_META)
#define PART_META lua_upvalueindex(UPVALUE_PART_META)
#define JOINT_META lua_upvalueindex(UPVALUE_JOINT_META)
#define WORLD_META lua_upvalueindex(UPVALUE_WORLD_META)
#define CORE_META lua_upvalueindex(UPVALUE_CORE_META)
#define BODY_KEYS lua_upvalueindex(UPVALUE_BODY_KEYS)
#define PART_KEYS lua_upvalueindex(UPVALUE_PART_KEYS)
#define JOINT_KEYS lua_upvalueindex(UPVALUE_JOINT_KEYS)
#define WORLD_KEYS lua_upvalueindex(UPVALUE_WORLD_KEYS)

typedef struct BodyRef {
    World *world;
    BodyId id;
    Core *core;
} BodyRef;

/* Pushes a new list of the upvalues above, each an empty table, and keeps it for
 * `set_physics_functions`. */
void create_physics_upvalues(lua_State *L);

/* Adds functions, with the upvalues above, to the table on top of the stack. */
void set_physics_functions(lua_State *L, const luaL_Reg *functions);

/* Pushes a userdata of `size` zeroed bytes, for a member that is in no world yet. */
Handle *push_new_handle(lua_State *L, size_t size, int value_count, int metatable);

/* NULL unless the value has that metatable, which is one of the upvalues above. */
static inline Handle *to_handle(lua_State *L, int index, int metatable) {
    const VmValue *value = quick_argument(L, index > 0 ? index : lua_absindex(L, index));
    if (vm_type(value) != LUA_TUSERDATA) return NULL;
    VmUserdata *userdata = value->pointer;
    bool matches = userdata->metatable == quick_upvalue(L, LUA_REGISTRYINDEX - metatable)->pointer;
    return matches ? vm_userdata_memory(userdata) : NULL;
}

/* Tells a world that a new tick has begun, or raises an error if it has been finalized. */
void catch_up_core(lua_State *L, Core *core, const char *where);

/* These three also tell the world the tick. */
static inline Core *check_core(lua_State *L, const Handle *handle, const char *where) {
    Core *core = handle->core;
    if (!core->world || core->used_tick != host_tick(L)) catch_up_core(L, core, where);
    return core;
}

Core *check_world(lua_State *L, int index, const char *where);
BodyRef check_body(lua_State *L, int index, const char *where);

/* A member that may have been removed. `noun` is "body", "part" or "joint". */
Handle *check_member(lua_State *L, int index, int metatable, const char *noun, const char *where);

static inline Vec2 check_vec2(lua_State *L, int index, const char *where, const char *x,
                              const char *y) {
    double first = quick_number(L, index, where, x);
    return (Vec2){first, quick_number(L, index + 1, where, y)};
}

/* Pushes one of the Core's values, for the world or member at `index`. */
void push_core_value(lua_State *L, int index, int value);

/* Pushes the member `id` from a table such as CORE_BODIES, or nil for NO_ID. `index` is that of its
 * world, or of any member of that world. */
void push_member(lua_State *L, int index, int table, uint32_t id);

static inline void push_body(lua_State *L, int index, BodyId id) {
    push_member(L, index, CORE_BODIES, id);
}

/* A member joins a world in two stages, because either the table or the world may run out of
 * memory. The first makes a place for `id` in one of the tables of the world that `owner` is or
 * belongs to. The second puts the member at `index` there, or raises an error if `id` is NO_ID. */
void reserve_member(lua_State *L, int owner, int table, uint32_t id);
void enrol_member(lua_State *L, int index, int owner, int table, uint32_t id, const char *where);

/* Makes the member at `index` belong to the same world as the value at `owner`. */
void share_core(lua_State *L, int index, int owner);

/* Raises an error for the key at `index`, suggesting one of `fields` or of the methods in `lists`,
 * which ends in NULL. */
_Noreturn void fail_unknown_key(lua_State *L, int index, const char *where,
                                const char *const *fields, const luaL_Reg *const *lists);

/* Ends a call that may have allocated: raises an error if memory ran out, and tells the collector
 * of what was taken, which may run it. Returns `results`. */
int finish_call(lua_State *L, Core *core, const char *where, int results);
