#include "bindings/physics/body.h"

#include "bindings/args.h"
#include "bindings/physics/members.h"
#include "bindings/physics/results.h"

#define TOUCH_FIELD_COUNT 8

static int l_remove(lua_State *L) {
    const char *where = "body:remove";
    const Handle *handle = check_member(L, 1, BODY_META, "body", where);
    if (handle->id == NO_ID) return 0;
    if (handle->id < BOUND_COUNT)
        fail(L, where, "cannot remove the bounds; set world.bounds to nil");
    detach_body(L, 1, where);
    return finish_call(L, check_core(L, handle, where), where, 0);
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
    if (result.blocked_x == NO_BODY && result.blocked_y == NO_BODY) {
        lua_pushnil(L);
        lua_pushnil(L);
        return finish_call(L, body.core, where, 2);
    }
    lua_getiuservalue(L, 1, HANDLE_CORE);
    lua_getiuservalue(L, -1, CORE_BODIES);
    for (int axis = 0; axis < 2; axis++) {
        BodyId id = axis ? result.blocked_y : result.blocked_x;
        if (id == NO_BODY) lua_pushnil(L);
        if (id != NO_BODY) lua_rawgeti(L, -1 - axis, (lua_Integer)id + 1);
    }
    quick_push_number(L, result.normal.x + 0.0);
    quick_push_number(L, result.normal.y + 0.0);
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

static BodyRef check_dynamic(lua_State *L, const char *where) {
    BodyRef body = check_body(L, 1, where);
    if (body_def(body.world, body.id)->type != BODY_DYNAMIC)
        fail(L, where, "the body must have type = \"dynamic\"");
    return body;
}

/* Whether the arguments after x and y give the point that a push acts at. */
static bool has_point(lua_State *L) {
    return !lua_isnoneornil(L, 4) || !lua_isnoneornil(L, 5);
}

static int l_apply_impulse(lua_State *L) {
    const char *where = "body:apply_impulse";
    BodyRef body = check_dynamic(L, where);
    Vec2 impulse = check_vec2(L, 2, where, "x", "y");
    const BodyDef *def = body_def(body.world, body.id);
    double spin = def->spin;
    if (has_point(L))
        spin +=
            body_spin_from(body.world, body.id, impulse, check_vec2(L, 4, where, "at_x", "at_y"));
    Vec2 velocity = vec2_add(def->velocity, (Vec2){impulse.x / def->mass, impulse.y / def->mass});
    if (fmax(fmax(fabs(velocity.x), fabs(velocity.y)), fabs(spin)) > NUMBER_LIMIT)
        fail(L, where, "'x' and 'y' would take the body's speed past 1e12");
    body_set_velocity(body.world, body.id, velocity, spin);
    return 0;
}

static int l_apply_force(lua_State *L) {
    const char *where = "body:apply_force";
    BodyRef body = check_dynamic(L, where);
    Vec2 force = check_vec2(L, 2, where, "x", "y"), arm = {0, 0};
    if (has_point(L))
        arm = vec2_sub(check_vec2(L, 4, where, "at_x", "at_y"),
                       body_centre_of_mass(body.world, body.id));
    body_add_force(body.world, body.id, force, vec2_cross(arm, force));
    return 0;
}

static int l_apply_torque(lua_State *L) {
    const char *where = "body:apply_torque";
    BodyRef body = check_dynamic(L, where);
    body_add_force(body.world, body.id, (Vec2){0, 0}, check_number(L, 2, where, "torque"));
    return 0;
}

static int l_center(lua_State *L) {
    BodyRef body = check_body(L, 1, "body:center");
    Vec2 centre = body_centre_of_mass(body.world, body.id);
    lua_pushnumber(L, centre.x + 0.0);
    lua_pushnumber(L, centre.y + 0.0);
    return 2;
}

/* Counts a body's touches, or with a `L`, also writes them to the list on top of its stack. */
typedef struct TouchList {
    lua_State *L;
    uint32_t count;
} TouchList;

static void list_touch(void *context, const BodyTouch *touch) {
    TouchList *list = context;
    lua_State *L = list->L;
    list->count++;
    if (!L) return;
    lua_rawgeti(L, -1, list->count);
    fill_contact(L, 1, &(Hit){touch->body, touch->part, touch->point, touch->normal, 0});
    push_member(L, 1, CORE_PARTS, touch->own_part);
    lua_setfield(L, -2, "own_part");
    set_number(L, "force", touch->force);
    lua_pop(L, 1);
}

static int l_touching(lua_State *L) {
    const char *where = "body:touching";
    lua_settop(L, 2);
    push_result_table(L, 2, where, 0, 0);
    BodyRef body;
    TouchList list;
    do {
        body = check_body(L, 1, where);
        list = (TouchList){NULL, 0};
        body_visit_touches(body.world, body.id, list_touch, &list);
    } while (!stock_list(L, list.count, TOUCH_FIELD_COUNT));
    if (list.count) body_visit_touches(body.world, body.id, list_touch, &(TouchList){L, 0});
    cut_list(L, list.count);
    return finish_call(L, body.core, where, 1);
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
                                 {"apply_force", l_apply_force},
                                 {"apply_torque", l_apply_torque},
                                 {"center", l_center},
                                 {"touching", l_touching},
                                 {"draw_position", l_draw_position},
                                 {"draw_angle", l_draw_angle},
                                 {"remove", l_remove},
                                 {0}};
