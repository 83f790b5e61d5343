#include "bindings/physics/joint.h"

#include "bindings/args.h"

/* The acceleration that a motor can give its bodies unless the game says otherwise, in px/s². It is
 * about twenty times a usual gravity. */
#define USUAL_MOTOR_ACCELERATION 20000

void give_motor_strength(const World *world, JointDef *def) {
    if (def->has_max_force || def->motor_speed == 0) return;
    const BodyId bodies[] = {def->a, def->b};
    JointDef now = joint_defaults(world, def->kind, def->a, def->b);
    Vec2 anchor = pose_transfer(def->pose_a, now.pose_a, def->anchor_a);
    double strength = 0;
    for (int i = 0; i < 2; i++) {
        if (bodies[i] == NO_BODY || body_def(world, bodies[i])->type != BODY_DYNAMIC) continue;
        double arm = vec2_distance(anchor, body_centre_of_mass(world, bodies[i])) +
                     body_reach(world, bodies[i]);
        strength += body_def(world, bodies[i])->mass * USUAL_MOTOR_ACCELERATION *
                    (def->kind == JOINT_SLIDER ? 1 : arm);
    }
    def->max_force = fmin(strength, NUMBER_LIMIT);
    def->has_max_force = strength > 0;
}

void replace_joint(lua_State *L, int index, const JointDef *def, const char *where) {
    const Handle *handle = lua_touserdata(L, index);
    World *world = check_core(L, handle, where)->world;
    JointId old = handle->id;
    int top = lua_gettop(L);
    for (JointId id = world_first_joint(world); id != NO_JOINT; id = joint_next(world, id)) {
        const JointDef *gear = joint_def(world, id);
        if (gear->kind != JOINT_GEAR || (gear->joint_a != old && gear->joint_b != old)) continue;
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        push_member(L, index, CORE_JOINTS, id);
    }
    /* The new joint comes first, so that running out of memory leaves the old one. */
    attach_joint(L, index, index, def, where);
    joint_remove(world, old);
    for (int gear = top + 1, last = lua_gettop(L); gear <= last; gear++) {
        JointDef gear_def = ((JointHandle *)lua_touserdata(L, gear))->last.def;
        Error error;
        lua_getiuservalue(L, gear, HANDLE_A);
        lua_getiuservalue(L, gear, HANDLE_B);
        if (read_joint_ends(L, last + 1, last + 2, handle->core, &gear_def, &error))
            attach_joint(L, gear, index, &gear_def, where);
        lua_settop(L, last);
    }
    lua_settop(L, top);
}

static JointHandle *check_joint(lua_State *L, const char *where) {
    return (JointHandle *)check_member(L, 1, JOINT_META, "joint", where);
}

static int l_remove(lua_State *L) {
    const char *where = "joint:remove";
    const JointHandle *joint = check_joint(L, where);
    if (!joint_is_attached(L, joint, where)) return 0;
    detach_joint(L, 1, where);
    return finish_call(L, joint->handle.core, where, 0);
}

const luaL_Reg joint_methods[] = {{"remove", l_remove}, {0}};

/* Pushes what the key at index 2 stands for, and returns its field; or JOINT_FIELD_COUNT for a
 * method. */
static JointField look_up(lua_State *L, bool takes_methods) {
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, JOINT_KEYS);
    if (type == LUA_TNUMBER) return (JointField)lua_tointeger(L, -1);
    if (type == LUA_TFUNCTION && takes_methods) return JOINT_FIELD_COUNT;
    fail_unknown_key(L, 2, "joint", joint_field_names,
                     takes_methods ? (const luaL_Reg *[]){joint_methods, NULL} : NULL);
}

/* The user value that holds a field from JOINT_FIELD_NAME to JOINT_FIELD_B. */
static int user_value_of(JointField field) {
    static const int values[] = {HANDLE_NAME, HANDLE_DATA, HANDLE_A, HANDLE_B};
    return values[field - JOINT_FIELD_NAME];
}

/* The def, with its anchors and its axis where they are now. */
static JointDef present_def(const JointState *state) {
    JointDef def = state->def;
    def.anchor_a = state->anchors[0];
    def.anchor_b = state->anchors[1];
    def.axis = state->axis;
    return def;
}

static int l_index(lua_State *L) {
    const char *where = "joint";
    const JointHandle *joint = check_joint(L, where);
    JointField field = look_up(L, true);
    JointKind kind = joint->last.def.kind;
    if (field == JOINT_FIELD_COUNT) return 1;
    if (!joint_has_field(kind, field)) {
        lua_pushnil(L);
    } else if (field >= JOINT_FIELD_NAME && field <= JOINT_FIELD_B) {
        lua_getiuservalue(L, 1, user_value_of(field));
    } else if (field == JOINT_FIELD_KIND) {
        lua_pushstring(L, joint_kind_names[kind]);
    } else if (field == JOINT_FIELD_REMOVED) {
        lua_pushboolean(L, !joint_is_attached(L, joint, where));
    } else {
        JointState state = joint_state(L, joint, where);
        JointDef def = present_def(&state);
        if (field < JOINT_FIELD_NAME) push_joint_setting(L, &def, field);
        if (field > JOINT_FIELD_KIND)
            lua_pushnumber(L, (field == JOINT_FIELD_FORCE ? state.force : state.coordinate) + 0.0);
    }
    return 1;
}

/* Moves an anchor or turns the axis. The game gives it as it is to be now, and the def has it as it
 * would have been at the def's own poses. */
static void move_anchor(lua_State *L, const World *world, JointState *state, JointField field,
                        const char *where) {
    JointDef *def = &state->def, wanted = present_def(state),
             now = joint_defaults(world, def->kind, def->a, def->b);
    read_joint_setting(L, &wanted, field, where);
    if (field >= JOINT_FIELD_DX) {
        double turn = def->b == NO_BODY ? 0 : now.pose_a.angle - def->pose_a.angle;
        def->axis = pose_transfer((Pose){{0, 0}, turn}, (Pose){{0, 0}, 0}, wanted.axis);
        return;
    }
    /* The two anchors of a joint that has one point move together. */
    if (field <= JOINT_FIELD_Y && def->kind != JOINT_GRAB)
        wanted.anchor_b = vec2_add(wanted.anchor_b, vec2_sub(wanted.anchor_a, state->anchors[0]));
    if (vec2_differ(wanted.anchor_a, state->anchors[0]))
        def->anchor_a = pose_transfer(now.pose_a, def->pose_a, wanted.anchor_a);
    if (vec2_differ(wanted.anchor_b, state->anchors[1]))
        def->anchor_b = pose_transfer(now.pose_b, def->pose_b, wanted.anchor_b);
}

/* Gives the joint another `a` or `b`, as if it had been created where its anchors are now. */
static void rejoin(lua_State *L, Core *core, const JointState *state, JointField field,
                   const char *where) {
    enum { JOINT = 1, VALUE = 3, OTHER };
    bool is_a = field == JOINT_FIELD_A;
    JointDef def = present_def(state);
    Error error;
    lua_getiuservalue(L, JOINT, is_a ? HANDLE_B : HANDLE_A);
    if (!read_joint_ends(L, is_a ? VALUE : OTHER, is_a ? OTHER : VALUE, core, &def, &error))
        fail(L, where, "%s", error.message);
    const JointDef *old = &state->def;
    if (def.a == old->a && def.b == old->b &&
        (def.kind != JOINT_GEAR || (def.joint_a == old->joint_a && def.joint_b == old->joint_b)))
        return;
    JointDef now = joint_defaults(core->world, def.kind, def.a, def.b);
    def.pose_a = now.pose_a;
    def.pose_b = now.pose_b;
    replace_joint(L, JOINT, &def, where);
    lua_pushvalue(L, VALUE);
    lua_setiuservalue(L, JOINT, user_value_of(field));
}

static int l_newindex(lua_State *L) {
    const char *where = "joint";
    JointHandle *joint = check_joint(L, where);
    JointField field = look_up(L, false);
    const char *name = joint_field_names[field];
    JointKind kind = joint->last.def.kind;
    lua_settop(L, 3);
    if (!joint_has_field(kind, field))
        fail(L, where, "a %s has no '%s'", joint_kind_names[kind], name);
    if (field >= JOINT_FIELD_KIND) fail(L, where, "'%s' can only be read", name);
    if (!joint_is_attached(L, joint, where))
        fail(L, where, "cannot set '%s': the joint has been removed", name);
    Core *core = joint->handle.core;
    JointState state = joint_state(L, joint, where);
    if (field >= JOINT_FIELD_A) {
        rejoin(L, core, &state, field, where);
        return finish_call(L, core, where, 0);
    }
    if (field <= JOINT_FIELD_DY) {
        move_anchor(L, core->world, &state, field, where);
    } else {
        read_joint_setting(L, &state.def, field, where);
    }
    if (field >= JOINT_FIELD_NAME) {
        lua_setiuservalue(L, 1, user_value_of(field));
        return 0;
    }
    check_joint_def(L, &state.def, where);
    give_motor_strength(core->world, &state.def);
    joint_set(core->world, joint->handle.id, &state.def);
    joint->last = joint_state(L, joint, where);
    return finish_call(L, core, where, 0);
}

const luaL_Reg joint_metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {0}};
