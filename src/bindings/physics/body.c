#include "bindings/physics/body.h"

#include "bindings/args.h"
#include "bindings/host.h"
#include "bindings/physics/fields.h"
#include "bindings/physics/names.h"
#include "bindings/physics/results.h"

void push_new_body(lua_State *L) {
    *(Handle *)lua_newuserdatauv(L, sizeof(Handle), HANDLE_VALUE_COUNT) = (Handle){NULL, NO_BODY};
    lua_pushvalue(L, BODY_META);
    lua_setmetatable(L, -2);
}

void push_remains(lua_State *L) {
    lua_newuserdatauv(L, sizeof(Fields), 0);
}

void release_bodies(lua_State *L, int index, World *world) {
    for (BodyId id; (id = world_reclaim(world)) != NO_BODY;) {
        push_core_value(L, index, CORE_BODIES);
        lua_pushboolean(L, false); /* Not nil, so that the table stays a sequence. */
        lua_rawseti(L, -2, (lua_Integer)id + 1);
        lua_pop(L, 1);
    }
}

void attach_body(lua_State *L, int index, int world_index, const BodyDef *def, const char *where) {
    Core *core = check_world(L, world_index, where);
    release_bodies(L, world_index, core->world);
    /* The table must have its place before the world has the body, for either may fail. */
    push_core_value(L, world_index, CORE_BODIES);
    lua_Integer place = (lua_Integer)world_next_id(core->world) + 1;
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, place);
    BodyId id = body_create(core->world, def);
    if (id == NO_BODY) {
        world_take_starved(core->world);
        fail(L, where, "not enough memory");
    }
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, place);
    lua_pop(L, 1);
    *(Handle *)lua_touserdata(L, index) = (Handle){core, id};
    lua_getiuservalue(L, world_index, HANDLE_CORE);
    lua_setiuservalue(L, index, HANDLE_CORE);
    add_name(L, index);
}

void detach_body(lua_State *L, int index, int remains) {
    Handle *handle = lua_touserdata(L, index);
    World *world = handle->core->world;
    fields_copy(lua_touserdata(L, remains), body_def(world, handle->id));
    lua_pushvalue(L, remains);
    lua_setiuservalue(L, index, HANDLE_REMAINS);
    drop_name(L, index);
    body_remove(world, handle->id);
    handle->id = NO_BODY;
    release_bodies(L, index, world);
}

static int l_remove(lua_State *L) {
    const char *where = "body:remove";
    lua_settop(L, 1);
    push_remains(L);
    if (check_any_body(L, 1, where)->id == NO_BODY) return 0;
    BodyRef body = check_body(L, 1, where);
    if (body.id < BOUND_COUNT) fail(L, where, "cannot remove the bounds; set world.bounds to nil");
    detach_body(L, 1, 2);
    return finish_call(L, body.core, where, 0);
}

static BodyRef check_kinematic(lua_State *L, const char *where) {
    BodyRef body = check_body(L, 1, where);
    BodyType type = body_def(body.world, body.id)->type;
    if (type == BODY_STATIC) fail(L, where, "the body is static; give it type = \"kinematic\"");
    if (type == BODY_DYNAMIC) {
        fail(L, where, "the body is dynamic; set its vx and vy, or give it type = \"kinematic\"");
    }
    return body;
}

static int l_move(lua_State *L) {
    const char *where = "body:move";
    BodyRef body = check_kinematic(L, where);
    MoveResult result = body_move(body.world, body.id, check_vec2(L, 2, where, "dx", "dy"));
    push_body(L, 1, result.blocked_x);
    push_body(L, 1, result.blocked_y);
    if (result.blocked_x == NO_BODY && result.blocked_y == NO_BODY) {
        return finish_call(L, body.core, where, 2);
    }
    lua_pushnumber(L, result.normal.x + 0.0);
    lua_pushnumber(L, result.normal.y + 0.0);
    return finish_call(L, body.core, where, 4);
}

static int l_cast(lua_State *L) {
    const char *where = "body:cast";
    lua_settop(L, 4);
    push_result_table(L, 4, where, 0, HIT_FIELD_COUNT);
    BodyRef body = check_body(L, 1, where);
    Hit hit;
    if (body_cast(body.world, body.id, check_vec2(L, 2, where, "dx", "dy"), &hit)) {
        fill_hit(L, 1, &hit);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

static int l_overlaps(lua_State *L) {
    const char *where = "body:overlaps";
    BodyRef body = check_body(L, 1, where);
    Vec2 offset = lua_gettop(L) == 1 ? (Vec2){0, 0} : check_vec2(L, 2, where, "dx", "dy");
    push_body(L, 1, body_overlaps(body.world, body.id, offset));
    return 1;
}

static int l_push(lua_State *L) {
    const char *where = "body:push";
    BodyRef body = check_kinematic(L, where);
    Vec2 delta = check_vec2(L, 2, where, "dx", "dy");
    double turn = lua_isnoneornil(L, 4) ? 0 : check_number(L, 4, where, "turn");
    /* The list is made beforehand, and kept in the Core until some push needs it. */
    lua_settop(L, 1);
    lua_getiuservalue(L, 1, HANDLE_CORE);
    if (lua_getiuservalue(L, 2, CORE_SPARE_LIST) == LUA_TNIL) {
        lua_newtable(L);
        body = check_kinematic(L, where);
    }
    BodyList crushed = body_push(body.world, body.id, delta, turn);
    lua_pushnil(L);
    if (!crushed.count) lua_insert(L, -2);
    lua_setiuservalue(L, 2, CORE_SPARE_LIST);
    if (crushed.count) fill_list(L, 1, crushed);
    return finish_call(L, body.core, where, 1);
}

static int l_drop_through(lua_State *L) {
    const char *where = "body:drop_through";
    BodyRef body = check_body(L, 1, where);
    if (body_def(body.world, body.id)->type == BODY_STATIC) check_kinematic(L, where);
    lua_pushboolean(L, body_drop_through(body.world, body.id));
    return finish_call(L, body.core, where, 1);
}

static int l_apply_impulse(lua_State *L) {
    const char *where = "body:apply_impulse";
    BodyRef body = check_body(L, 1, where);
    Vec2 impulse = check_vec2(L, 2, where, "x", "y");
    Fields fields;
    fields_copy(&fields, body_def(body.world, body.id));
    BodyDef *def = &fields.def;
    if (def->type != BODY_DYNAMIC) fail(L, where, "the body must have type = \"dynamic\"");
    if (!lua_isnoneornil(L, 4) || !lua_isnoneornil(L, 5)) {
        Vec2 point = check_vec2(L, 4, where, "at_x", "at_y");
        fields.extras.spin += body_spin_from(body.world, body.id, impulse, point);
    }
    def->velocity = vec2_add(def->velocity, (Vec2){impulse.x / def->mass, impulse.y / def->mass});
    if (fmax(fmax(fabs(def->velocity.x), fabs(def->velocity.y)), fabs(fields.extras.spin)) >
        NUMBER_LIMIT) {
        fail(L, where, "'x' and 'y' would take the body's speed past 1e12");
    }
    body_set(body.world, body.id, def);
    return finish_call(L, body.core, where, 0);
}

static int l_draw_position(lua_State *L) {
    BodyRef body = check_body(L, 1, "body:draw_position");
    Vec2 position = body_draw_position(body.world, body.id, host_of(L)->alpha);
    lua_pushnumber(L, position.x);
    lua_pushnumber(L, position.y);
    return 2;
}

static int l_draw_angle(lua_State *L) {
    BodyRef body = check_body(L, 1, "body:draw_angle");
    lua_pushnumber(L, body_draw_angle(body.world, body.id, host_of(L)->alpha));
    return 1;
}

const luaL_Reg body_methods[] = {{"move", l_move},
                                 {"cast", l_cast},
                                 {"overlaps", l_overlaps},
                                 {"push", l_push},
                                 {"drop_through", l_drop_through},
                                 {"apply_impulse", l_apply_impulse},
                                 {"draw_position", l_draw_position},
                                 {"draw_angle", l_draw_angle},
                                 {"remove", l_remove},
                                 {0}};

static int l_index(lua_State *L) {
    const char *where = "body";
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, BODY_KEYS);
    if (type == LUA_TFUNCTION) return 1;
    if (type == LUA_TNIL) fail_unknown_key(L, 2, where, body_fields, body_methods, NULL);
    Field field = (Field)lua_tointeger(L, -1);
    if (field <= FIELD_SHAPE) {
        push_field(L, 1, def_of(L, 1, where), field);
        return 1;
    }
    const Handle *handle = check_any_body(L, 1, where);
    if (field == FIELD_REMOVED || handle->id == NO_BODY) {
        lua_pushboolean(L, field == FIELD_REMOVED && handle->id == NO_BODY);
    } else {
        lua_pushboolean(L, body_is_asleep(check_core(L, handle, where)->world, handle->id));
    }
    return 1;
}

static int l_newindex(lua_State *L) {
    const char *where = "body";
    lua_pushvalue(L, 2);
    if (lua_rawget(L, BODY_KEYS) != LUA_TNUMBER)
        fail_unknown_key(L, 2, where, body_fields, NULL, NULL);
    Field field = (Field)lua_tointeger(L, -1);
    lua_settop(L, 3);
    if (check_any_body(L, 1, where)->id == NO_BODY) {
        fail(L, where, "cannot set '%s': the body has been removed", body_fields[field]);
    }
    BodyRef body = check_body(L, 1, where);
    if (body.id < BOUND_COUNT) {
        fail(L, where, "cannot set '%s' of the bounds; assign world.bounds", body_fields[field]);
    }
    Fields fields;
    fields_copy(&fields, body_def(body.world, body.id));
    read_field(L, 1, &fields, field, where);
    if (field == FIELD_NAME) {
        rename_body(L, 1);
    } else if (field == FIELD_DATA) {
        lua_setiuservalue(L, 1, HANDLE_DATA);
    } else {
        body_set(body.world, body.id, &fields.def);
    }
    return finish_call(L, body.core, where, 0);
}

const luaL_Reg body_metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
