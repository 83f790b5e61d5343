/* Games read positions and write velocities for every body in every tick, so those fields have a
 * short path of their own. It does not check that the first argument is a body: Lua calls these
 * functions only for bodies, and a game cannot get at the metatable to call them itself. */
#include "bindings/physics/body_index.h"

#include "bindings/args.h"
#include "bindings/physics/body.h"
#include "bindings/physics/fields.h"
#include "bindings/physics/names.h"
#include "bindings/physics/part.h"
#include "bindings/physics/points.h"

_Static_assert(HOT_FIELD_COUNT == FIELD_SPIN + 1, "the hot fields are x to spin");

static const char *const where = "body";

static inline const Handle *own_handle(lua_State *L) {
    return vm_userdata_memory(quick_argument(L, 1)->pointer);
}

/* The hot field that the key at index 2 names, if the body is in a world. Otherwise FIELD_COUNT. */
static inline Field find_hot_field(lua_State *L, const Handle *handle) {
    const void *key = quick_name(L, 2);
    if (handle->id == NO_ID) return FIELD_COUNT;
    for (Field field = 0; field < HOT_FIELD_COUNT; field++) {
        if (handle->core->hot_keys[field] == key) return field;
    }
    return FIELD_COUNT;
}

_Noreturn static void fail_key(lua_State *L, bool takes_methods) {
    const char *names[FIELD_COUNT + 1];
    list_fields(false, FIELD_COUNT, names);
    fail_unknown_key(L, 2, where, names,
                     takes_methods ? (const luaL_Reg *[]){body_methods, body_part_methods, NULL}
                                   : NULL);
}

static double hot_number(const BodyDef *def, Field field) {
    static const size_t offsets[HOT_FIELD_COUNT] = {
        offsetof(BodyDef, position.x), offsetof(BodyDef, position.y), offsetof(BodyDef, velocity.x),
        offsetof(BodyDef, velocity.y), offsetof(BodyDef, angle),      offsetof(BodyDef, spin)};
    return *(const double *)((const char *)def + offsets[field]);
}

static int push_any_field(lua_State *L, const Handle *handle, Field field) {
    bool needs_world = handle->id != NO_ID && field != FIELD_REMOVED;
    const World *world = needs_world ? check_core(L, handle, where)->world : NULL;
    const BodyDef *def = world ? body_def(world, handle->id) : NULL;
    if (field == FIELD_REMOVED || field == FIELD_SLEEPING) {
        lua_pushboolean(L, field == FIELD_REMOVED ? handle->id == NO_ID
                                                  : world && body_is_asleep(world, handle->id));
    } else if (field == FIELD_NAME || field == FIELD_DATA) {
        lua_getiuservalue(L, 1, field == FIELD_NAME ? HANDLE_NAME : HANDLE_DATA);
    } else if (def && field < FIELD_DENSITY && shape_has_field(def->shape, field)) {
        lua_pushnumber(L, def_number(def, field));
    } else {
        Fields fields = fields_at(L, 1, false, where);
        push_field(L, 1, &fields, field);
    }
    return 1;
}

static int l_index(lua_State *L) {
    const Handle *handle = own_handle(L);
    Field field = find_hot_field(L, handle);
    if (field != FIELD_COUNT) {
        quick_push_number(
            L, hot_number(body_def(check_core(L, handle, where)->world, handle->id), field));
        return 1;
    }
    VmValue found = quick_field(quick_upvalue(L, UPVALUE_BODY_KEYS)->pointer, quick_name(L, 2));
    if (vm_type(&found) == LUA_TNIL) fail_key(L, true);
    if (found.tag == VM_INTEGER) return push_any_field(L, handle, (Field)found.integer);
    vm_push(L, &found);
    return 1;
}

/* Assigning a mass ends the body's own density. Parts that have theirs keep their share of it. */
static void take_mass(lua_State *L, BodyRef body, Fields *fields) {
    double of_parts = body_mass_of_dense_parts(body.world, body.id);
    if (fields->def.mass - of_parts < SMALLEST_MASS)
        fail(L, where, "'mass' must be more than the %.14g of the parts that have a density",
             of_parts);
    fields->def.mass -= of_parts;
    fields->extras.density = fields->extras.given_mass = 0;
}

static int set_any_field(lua_State *L, const Handle *handle) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, BODY_KEYS) != LUA_TNUMBER) fail_key(L, false);
    Field field = (Field)lua_tointeger(L, -1);
    lua_settop(L, 3);
    if (field == FIELD_POINTS) pack_points(L, 3, where);
    if (handle->id == NO_ID)
        fail(L, where, "cannot set '%s': the body has been removed", field_names[field]);
    BodyRef body = check_body(L, 1, where);
    if (body.id < BOUND_COUNT)
        fail(L, where, "cannot set '%s' of the bounds; assign world.bounds", field_names[field]);
    Fields fields = fields_of_body(body_def(body.world, body.id));
    read_field(L, 1, &fields, field, where);
    if (field == FIELD_MASS) take_mass(L, body, &fields);
    if (field == FIELD_NAME) {
        rename_body(L, 1);
    } else if (field == FIELD_DATA) {
        lua_setiuservalue(L, 1, HANDLE_DATA);
    } else {
        body_set(body.world, body.id, fields_body_def(&fields));
    }
    return finish_call(L, body.core, where, 0);
}

static int l_newindex(lua_State *L) {
    const Handle *handle = own_handle(L);
    Field field = find_hot_field(L, handle);
    if (field == FIELD_COUNT || field == FIELD_ANGLE || handle->id < BOUND_COUNT)
        return set_any_field(L, handle);
    double value = quick_number(L, 3, where, field_names[field]);
    World *world = check_core(L, handle, where)->world;
    const BodyDef *def = body_def(world, handle->id);
    if (field <= FIELD_Y) {
        body_set_position(world, handle->id,
                          (Vec2){field == FIELD_X ? value : def->position.x,
                                 field == FIELD_Y ? value : def->position.y});
        return finish_call(L, handle->core, where, 0);
    }
    Vec2 velocity = {field == FIELD_VX ? value : def->velocity.x,
                     field == FIELD_VY ? value : def->velocity.y};
    body_set_velocity(world, handle->id, velocity, field == FIELD_SPIN ? value : def->spin);
    return 0;
}

const luaL_Reg body_metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
