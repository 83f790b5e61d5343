#include "bindings/physics/mirror_fields.h"

#include "bindings/args.h"
#include "bindings/physics/points.h"
#include "bindings/physics/results.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const where = "reload";

/* Replaces the list on top of the stack with its strings, joined by commas. */
static void join_names(lua_State *L) {
    int list = lua_gettop(L);
    lua_rawgeti(L, list, 1);
    for (lua_Integer i = 2; i <= (lua_Integer)lua_rawlen(L, list); i++) {
        lua_pushliteral(L, ",");
        lua_rawgeti(L, list, i);
        lua_concat(L, 3);
    }
    lua_replace(L, list);
}

/* The reverse. */
static void split_names(lua_State *L) {
    const char *text = check_string(L, -1, where, "ignore");
    lua_newtable(L);
    for (lua_Integer i = 1; *text; i++) {
        size_t length = strcspn(text, ",");
        lua_pushlstring(L, text, length);
        lua_rawseti(L, -2, i);
        text += length + (text[length] == ',');
    }
    lua_replace(L, -2);
}

/* Replaces the list of numbers on top of the stack with one string that has all their digits. */
static void join_numbers(lua_State *L) {
    int list = lua_gettop(L);
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, list); i++) {
        char text[32];
        lua_rawgeti(L, list, i);
        snprintf(text, sizeof text, "%s%.17g", i > 1 ? " " : "", lua_tonumber(L, -1));
        lua_pop(L, 1);
        luaL_addstring(&buffer, text);
    }
    luaL_pushresult(&buffer);
    lua_replace(L, list);
}

/* The reverse. */
static void split_numbers(lua_State *L) {
    const char *text = check_string(L, -1, where, "points");
    lua_newtable(L);
    for (lua_Integer i = 1;; i++) {
        char *end;
        double number = strtod(text, &end);
        if (end == text) break;
        lua_pushnumber(L, number);
        lua_rawseti(L, -2, i);
        text = end;
    }
    lua_replace(L, -2);
}

static void set_from_user_value(lua_State *L, const char *name, int index, int value) {
    lua_getiuservalue(L, index, value);
    lua_setfield(L, -2, name);
}

static void set_string(lua_State *L, const char *name, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, name);
}

static void set_true(lua_State *L, const char *name) {
    lua_pushboolean(L, true);
    lua_setfield(L, -2, name);
}

void push_mirror_of_shape(lua_State *L, int index, bool is_part) {
    const Handle *handle = lua_touserdata(L, index);
    Fields fields = fields_at(L, index, is_part, where);
    fields.def.mass = def_given_mass(fields_body_def(&fields));
    lua_createtable(L, 0, 8);
    for (Field field = 0; field <= FIELD_SHAPE; field++) {
        if (field < FIELD_NAME && field_is_default(&fields, field)) continue;
        push_field(L, index, &fields, field);
        if (field == FIELD_POINTS) join_numbers(L);
        if (field == FIELD_IGNORE) join_names(L);
        lua_setfield(L, -2, field_names[field]);
    }
    if (handle->id == NO_ID && !handle->is_waiting) set_true(L, "removed");
    if (!is_part) return;
    set_string(L, "member", "part");
    set_from_user_value(L, "body", index, HANDLE_A);
}

/* A merge may leave settings that belong to another shape, which are skipped. */
Fields read_mirror_of_shape(lua_State *L, int table, int owner, bool is_part) {
    lua_getfield(L, table, "shape");
    BodyDef def = body_defaults((ShapeKind)check_choice(L, -1, where, "shape", shape_names));
    Fields fields = fields_of_body(&def);
    fields.is_part = is_part;
    for (Field field = 0; field <= FIELD_NAME; field++) {
        if (!shape_has_field(def.shape, field) || !member_has_field(is_part, field)) continue;
        if (lua_getfield(L, table, field_names[field]) == LUA_TNIL && !field_is_size(field)) {
            lua_pop(L, 1);
            continue;
        }
        if (field == FIELD_IGNORE) split_names(L);
        if (field == FIELD_POINTS) {
            split_numbers(L);
            pack_points(L, -1, where);
            lua_copy(L, -1, -2);
        }
        /* The game may have made dynamic a polygon that the source now makes a chain. */
        bool is_refused = field == FIELD_TYPE && def.shape == SHAPE_CHAIN &&
                          !strcmp(check_string(L, -1, where, "type"), "dynamic");
        if (!is_refused) read_field(L, owner, &fields, field, where);
        lua_pop(L, 1);
    }
    return fields;
}

static void set_pose(lua_State *L, const char *name, Pose pose) {
    char text[96];
    snprintf(text, sizeof text, "%.17g %.17g %.17g", pose.pivot.x + 0.0, pose.pivot.y + 0.0,
             pose.angle + 0.0);
    set_string(L, name, text);
}

static Pose get_pose(lua_State *L, int table, const char *name) {
    Pose pose = {{0, 0}, 0};
    if (lua_getfield(L, table, name) == LUA_TSTRING) {
        char *rest;
        pose.pivot.x = strtod(lua_tostring(L, -1), &rest);
        pose.pivot.y = strtod(rest, &rest);
        pose.angle = strtod(rest, NULL);
    }
    lua_pop(L, 1);
    return pose;
}

/* A joint that has one point still has two anchors. `x` and `y` give one of them. The other is the
 * same unless the game has moved them, and then it is given by this field and the next. */
static JointField second_anchor(JointKind kind) {
    return kind == JOINT_GRAB ? JOINT_FIELD_AX : JOINT_FIELD_BX;
}

void push_mirror_of_joint(lua_State *L, int index) {
    const JointHandle *joint = lua_touserdata(L, index);
    JointDef def = joint_state(L, joint, where).def;
    bool is_removed = !joint_is_attached(L, joint, where) && !joint->handle.is_waiting;
    bool is_parted =
        joint_has_field(def.kind, JOINT_FIELD_X) && vec2_differ(def.anchor_a, def.anchor_b);
    lua_createtable(L, 0, 16);
    for (JointField field = 0; field < JOINT_FIELD_NAME; field++) {
        bool is_strength = field == JOINT_FIELD_MAX_TORQUE || field == JOINT_FIELD_MAX_FORCE;
        bool is_second = is_parted && (field & ~1U) == second_anchor(def.kind);
        if (!is_second && !joint_has_field(def.kind, field)) continue;
        if (is_strength && !def.has_max_force && def.max_force == 0) continue;
        push_joint_setting(L, &def, field);
        lua_setfield(L, -2, joint_field_names[field]);
    }
    if (def.kind != JOINT_GEAR) {
        set_pose(L, "pose_a", def.pose_a);
        set_pose(L, "pose_b", def.pose_b);
    }
    if (is_removed) set_true(L, "removed");
    set_string(L, "member", "joint");
    set_string(L, "kind", joint_kind_names[def.kind]);
    set_from_user_value(L, "name", index, HANDLE_NAME);
    set_from_user_value(L, "data", index, HANDLE_DATA);
    set_from_user_value(L, "a", index, HANDLE_A);
    set_from_user_value(L, "b", index, HANDLE_B);
}

static void read_joint_field(lua_State *L, int table, JointDef *def, JointField field) {
    if (lua_getfield(L, table, joint_field_names[field]) != LUA_TNIL)
        read_joint_setting(L, def, field, where);
    lua_pop(L, 1);
}

JointDef read_mirror_of_joint(lua_State *L, int table, const World *world) {
    lua_getfield(L, table, "kind");
    JointKind kind = (JointKind)check_choice(L, -1, where, "kind", joint_kind_names);
    lua_pop(L, 1);
    /* A gear has no bodies to take defaults from, and every setting that has another default is in
     * the table. */
    JointDef def = joint_defaults(world, JOINT_GEAR, NO_BODY, NO_BODY);
    def.kind = (uint8_t)kind;
    if (kind == JOINT_GRAB) def.max_force = INFINITY;
    def.pose_a = get_pose(L, table, "pose_a");
    def.pose_b = get_pose(L, table, "pose_b");
    for (JointField field = 0; field <= JOINT_FIELD_NAME; field++) {
        if (joint_has_field(kind, field)) read_joint_field(L, table, &def, field);
    }
    if (joint_has_field(kind, JOINT_FIELD_X)) {
        def.anchor_a = def.anchor_b = kind == JOINT_GRAB ? def.anchor_b : def.anchor_a;
        read_joint_field(L, table, &def, second_anchor(kind));
        read_joint_field(L, table, &def, second_anchor(kind) + 1);
    }
    /* The source may have changed one limit, and the game the other. */
    def.min = fmin(def.min, def.max);
    check_joint_def(L, &def, where);
    return def;
}
