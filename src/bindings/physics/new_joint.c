#include "bindings/physics/new_joint.h"

#include "bindings/args.h"
#include "bindings/physics/joint.h"
#include "bindings/physics/results.h"

/* The places on the stack. The options follow, laid out by field. */
enum { WORLD = 1, OPTIONS, JOINT, VALUES };

static bool is_given(lua_State *L, int field) {
    return !lua_isnil(L, VALUES + field);
}

_Noreturn static void fail_option(lua_State *L, int key, JointKind kind, const char *where) {
    const char *names[JOINT_FIELD_COUNT] = {0};
    int count = 0;
    for (JointField field = 0; field < JOINT_FIELD_KIND; field++) {
        if (joint_has_field(kind, field)) names[count++] = joint_field_names[field];
    }
    fail_unknown(L, key, where, "option", names);
}

static void lay_out_options(lua_State *L, JointKind kind, const char *where) {
    if (!lua_istable(L, OPTIONS)) fail_value(L, OPTIONS, where, "options", "a table");
    luaL_checkstack(L, JOINT_FIELD_KIND + LUA_MINSTACK, NULL);
    lua_settop(L, VALUES + JOINT_FIELD_KIND - 1);
    for (lua_pushnil(L); lua_next(L, OPTIONS);) {
        lua_pushvalue(L, -2);
        int field = lua_rawget(L, JOINT_KEYS) == LUA_TNUMBER ? (int)lua_tointeger(L, -1)
                                                             : JOINT_FIELD_COUNT;
        if (field >= JOINT_FIELD_KIND || !joint_has_field(kind, (JointField)field))
            fail_option(L, -3, kind, where);
        lua_pop(L, 1);
        lua_replace(L, VALUES + field);
    }
}

/* Anchors that are left out are at the bodies' centres of mass. */
static void place_at_centres(const World *world, JointDef *def) {
    if (def->kind == JOINT_GEAR) return;
    def->anchor_a = body_centre_of_mass(world, def->a);
    def->anchor_b = body_centre_of_mass(world, def->b == NO_BODY ? def->a : def->b);
    if (joint_has_field(def->kind, JOINT_FIELD_X)) def->anchor_a = def->anchor_b;
}

/* Whether a point's x or y has to be given. */
static bool is_needed(lua_State *L, const JointDef *def, JointField field) {
    if (field >= JOINT_FIELD_RATIO || field == JOINT_FIELD_DX || field == JOINT_FIELD_DY)
        return false;
    if (field >= JOINT_FIELD_GROUND_AX || is_given(L, (int)field ^ 1)) return true;
    return field >= JOINT_FIELD_BX && def->b == NO_BODY;
}

static void read_settings(lua_State *L, JointDef *def, const char *where) {
    if (def->kind == JOINT_SLIDER || is_given(L, JOINT_FIELD_DX) || is_given(L, JOINT_FIELD_DY))
        def->axis = (Vec2){0, 0};
    for (JointField field = 0; field < JOINT_FIELD_A; field++) {
        if (!joint_has_field(def->kind, field) ||
            !(is_given(L, (int)field) || is_needed(L, def, field)))
            continue;
        lua_pushvalue(L, VALUES + (int)field);
        read_joint_setting(L, def, field, where);
        lua_pop(L, 1);
    }
    if (def->kind == JOINT_GRAB) {
        def->anchor_a = def->anchor_b;
    } else if (joint_has_field(def->kind, JOINT_FIELD_X)) {
        def->anchor_b = def->anchor_a;
    }
    check_joint_def(L, def, where);
    if (joint_has_field(def->kind, JOINT_FIELD_LENGTH) && !is_given(L, JOINT_FIELD_LENGTH))
        def->length = fmin(joint_natural_length(def), NUMBER_LIMIT);
}

static int new_joint(lua_State *L, JointKind kind, const char *where) {
    lua_settop(L, OPTIONS);
    push_new_handle(L, sizeof(JointHandle), MEMBER_VALUE_COUNT, JOINT_META);
    Core *core = check_world(L, WORLD, where);
    lay_out_options(L, kind, where);
    JointDef ends = {.kind = (uint8_t)kind};
    Error error;
    if (!read_joint_ends(L, VALUES + JOINT_FIELD_A, VALUES + JOINT_FIELD_B, core, &ends, &error))
        fail(L, where, "%s", error.message);
    JointDef def = joint_defaults(core->world, kind, ends.a, ends.b);
    def.joint_a = ends.joint_a;
    def.joint_b = ends.joint_b;
    place_at_centres(core->world, &def);
    read_settings(L, &def, where);
    give_motor_strength(core->world, &def);
    lua_setiuservalue(L, JOINT, HANDLE_B);
    lua_setiuservalue(L, JOINT, HANDLE_A);
    lua_setiuservalue(L, JOINT, HANDLE_DATA);
    lua_setiuservalue(L, JOINT, HANDLE_NAME);
    attach_joint(L, JOINT, WORLD, &def, where);
    lua_settop(L, JOINT);
    return finish_call(L, core, where, 1);
}

static int l_hinge(lua_State *L) {
    return new_joint(L, JOINT_HINGE, "world:hinge");
}

static int l_slider(lua_State *L) {
    return new_joint(L, JOINT_SLIDER, "world:slider");
}

static int l_rod(lua_State *L) {
    return new_joint(L, JOINT_ROD, "world:rod");
}

static int l_rope(lua_State *L) {
    return new_joint(L, JOINT_ROPE, "world:rope");
}

static int l_spring(lua_State *L) {
    return new_joint(L, JOINT_SPRING, "world:spring");
}

static int l_weld(lua_State *L) {
    return new_joint(L, JOINT_WELD, "world:weld");
}

static int l_wheel(lua_State *L) {
    return new_joint(L, JOINT_WHEEL, "world:wheel");
}

static int l_grab(lua_State *L) {
    return new_joint(L, JOINT_GRAB, "world:grab");
}

static int l_gear(lua_State *L) {
    return new_joint(L, JOINT_GEAR, "world:gear");
}

static int l_pulley(lua_State *L) {
    return new_joint(L, JOINT_PULLEY, "world:pulley");
}

static int l_joints(lua_State *L) {
    const char *where = "world:joints";
    lua_settop(L, 2);
    push_result_table(L, 2, where, 0, 0);
    const World *world = check_world(L, 1, where)->world;
    uint32_t count = 0;
    for (JointId id = world_first_joint(world); id != NO_JOINT; id = joint_next(world, id)) {
        push_member(L, 1, CORE_JOINTS, id);
        lua_rawseti(L, -2, ++count);
    }
    cut_list(L, count);
    return 1;
}

const luaL_Reg world_joint_methods[] = {
    {"hinge", l_hinge},   {"slider", l_slider}, {"rod", l_rod},       {"rope", l_rope},
    {"spring", l_spring}, {"weld", l_weld},     {"wheel", l_wheel},   {"grab", l_grab},
    {"gear", l_gear},     {"pulley", l_pulley}, {"joints", l_joints}, {0}};
