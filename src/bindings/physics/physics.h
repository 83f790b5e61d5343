/* What the files of rt.physics share. Private to them.
 *
 * A world and each of its bodies is a userdata whose first uservalue is the world's Core: a hidden
 * userdata that owns the World, and whose uservalues are the tables that go with it.
 *
 * Making a table, string or userdata can run a game's finalizer, which may change any world, or
 * finalize one. So a function makes what it needs first and looks at its world after. Setting a
 * table's field runs no finalizer. */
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
    CORE_NAMES,      /* See physics_names.c. */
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

/* physics.c */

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

/* Pushes the table at `index`, which a game has given to be reused; or a new one, if that is nil or
 * absent. It has no metatable, so filling it runs no code. */
void push_result_table(lua_State *L, int index, const char *where, int items, int fields);
bool is_plain_table(lua_State *L, int index);

/* Clears the list on top of the stack after its first `count` items. */
void cut_list(lua_State *L, uint32_t count);

/* Makes the table on top of the stack hold just `list`. `index` is as for `push_body`. */
void fill_list(lua_State *L, int index, BodyList list);

#define HIT_FIELD_COUNT 6

/* Sets the fields of the table on top of the stack. `index` is as for `push_body`. */
void fill_hit(lua_State *L, int index, const Hit *hit);
void set_number(lua_State *L, const char *name, double value);

/* Ends a call that may have allocated: raises an error if memory ran out, and tells the collector
 * of what was taken, which may run it. Returns `results`. */
int finish_call(lua_State *L, Core *core, const char *where, int results);

/* physics_world.c */

extern const luaL_Reg world_methods[], world_metamethods[];
extern const char *const world_fields[];
int l_new_world(lua_State *L);

/* physics_query.c */

extern const luaL_Reg query_methods[];
int l_bodies(lua_State *L);

/* physics_body.c */

extern const luaL_Reg body_methods[];

/* Pushes a body that is in no world yet. */
void push_new_body(lua_State *L);

/* Pushes a userdata for `detach_body` to keep a body's fields in. */
void push_remains(lua_State *L);

/* Gives the body at `index`, which is in no world, a place in the world at `world_index`. */
void attach_body(lua_State *L, int index, int world_index, const BodyDef *def, const char *where);

/* Takes the body at `index` out of its world. `remains` is the index of a `push_remains` value. */
void detach_body(lua_State *L, int index, int remains);

/* Lets go of the removed bodies that no event names. `index` is as for `push_body`. */
void release_bodies(lua_State *L, int index, World *world);

/* physics_fields.c */

typedef enum Field {
    FIELD_X,
    FIELD_Y,
    FIELD_W,
    FIELD_H,
    FIELD_R,
    FIELD_VX,
    FIELD_VY,
    FIELD_MASS,
    FIELD_RESTITUTION,
    FIELD_FRICTION,
    FIELD_DRAG,
    FIELD_GRAVITY_SCALE,
    FIELD_ANGLE,
    FIELD_SPIN,
    FIELD_ROLLING_FRICTION,
    FIELD_MAX_SLOPE,
    FIELD_TYPE,
    FIELD_POINTS,
    FIELD_ROTATES,
    FIELD_SENSOR,
    FIELD_ONE_WAY,
    FIELD_COLOR,
    FIELD_LAYER,
    FIELD_IGNORE,
    FIELD_NAME,
    FIELD_DATA,
    FIELD_SHAPE, /* From here on they can only be read. */
    FIELD_REMOVED,
    FIELD_SLEEPING,
    FIELD_COUNT
} Field;

extern const luaL_Reg body_metamethods[];
extern const char *const body_fields[], *const shape_names[];

void fields_copy(Fields *fields, const BodyDef *def);

/* Whether a field gives the size of some shape, and whether this shape has it. */
bool field_is_size(Field field);
bool shape_has_field(ShapeKind shape, Field field);

/* The fields of the body at `index`, which may have been removed. */
const BodyDef *def_of(lua_State *L, int index, const char *where);

/* Whether a field from FIELD_X to FIELD_IGNORE is as `body_defaults` leaves it. */
bool field_is_default(const BodyDef *def, Field field);

/* Pushes a field, from FIELD_X to FIELD_SHAPE, of the body at `index`, whose def is `def`. */
void push_field(lua_State *L, int index, const BodyDef *def, Field field);

/* Checks the value on top of the stack and stores it in `fields`; a name or data is only checked.
 * `index` is as for `push_body`, and says whose layers are meant. */
void read_field(lua_State *L, int index, Fields *fields, Field field, const char *where);

/* Raises an error for the key at `index`, suggesting one of `fields` or of two lists of methods,
 * either of which may be NULL. */
_Noreturn void fail_unknown_key(lua_State *L, int index, const char *where,
                                const char *const *fields, const luaL_Reg *methods,
                                const luaL_Reg *more);

/* physics_points.c */

/* Checks the list on top of the stack, and makes it the points of `fields`. */
void read_points(lua_State *L, Fields *fields, const char *where);
void push_points(lua_State *L, const BodyDef *def);

/* physics_names.c. Each `index` is as for `push_body`. */

/* The bit of the layer named on top of the stack. A new name is added if `add`, else gives 0. */
uint64_t read_layer(lua_State *L, int index, bool add, const char *where, const char *name);

/* Likewise, for a list of names. */
uint64_t read_layers(lua_State *L, int index, bool add, const char *where, const char *name);

/* Pushes the list of the names of `layers`, sorted. */
void push_layers(lua_State *L, int index, uint64_t layers);

/* Enters the body at `index` under its name, if it has one, or takes it out. */
void add_name(lua_State *L, int index);
void drop_name(lua_State *L, int index);

/* Pops a string or nil, and makes it the name of the body at `index`. */
void rename_body(lua_State *L, int index);

/* To be called when the creation order changes. */
void forget_oldest_names(lua_State *L, int index);

/* The oldest body with the name on top of the stack, or NO_BODY. */
BodyId find_named(lua_State *L, int index, World *world);
