#include "bindings/physics/joint_fields.h"

#include "bindings/args.h"

const char *const joint_field_names[] = {
    "x",           "y",         "ax",         "ay",        "bx",          "by",    "dx",
    "dy",          "ground_ax", "ground_ay",  "ground_bx", "ground_by",   "ratio", "length",
    "min",         "max",       "max_torque", "max_force", "motor_speed", "hertz", "damping",
    "break_force", "collide",   "color",      "name",      "data",        "a",     "b",
    "kind",        "angle",     "position",   "force",     "removed",     NULL};
const char *const joint_kind_names[] = {"hinge", "slider", "rod",  "rope",   "spring", "weld",
                                        "wheel", "grab",   "gear", "pulley", NULL};

/* Sets of kinds. */
enum {
    HINGE = 1 << JOINT_HINGE,
    SLIDER = 1 << JOINT_SLIDER,
    SPRING = 1 << JOINT_SPRING,
    WELD = 1 << JOINT_WELD,
    WHEEL = 1 << JOINT_WHEEL,
    GRAB = 1 << JOINT_GRAB,
    GEAR = 1 << JOINT_GEAR,
    PULLEY = 1 << JOINT_PULLEY,
    MOTORS = HINGE | SLIDER | WHEEL,
    ONE_POINT = MOTORS | WELD | GRAB,
    TWO_POINTS = 1 << JOINT_ROD | 1 << JOINT_ROPE | SPRING | PULLEY,
    ALL = ONE_POINT | TWO_POINTS | GEAR,
};

#define NUMBER(kinds, member, least)                                                               \
    { kinds, offsetof(JointDef, member), least }

/* The kinds that have each field. For a number, also where it is kept and its least value. */
static const struct {
    unsigned kinds;
    size_t offset;
    double least;
} fields[JOINT_FIELD_COUNT] = {
    [JOINT_FIELD_X] = NUMBER(ONE_POINT, anchor_a.x, -NUMBER_LIMIT),
    [JOINT_FIELD_Y] = NUMBER(ONE_POINT, anchor_a.y, -NUMBER_LIMIT),
    [JOINT_FIELD_AX] = NUMBER(TWO_POINTS, anchor_a.x, -NUMBER_LIMIT),
    [JOINT_FIELD_AY] = NUMBER(TWO_POINTS, anchor_a.y, -NUMBER_LIMIT),
    [JOINT_FIELD_BX] = NUMBER(TWO_POINTS, anchor_b.x, -NUMBER_LIMIT),
    [JOINT_FIELD_BY] = NUMBER(TWO_POINTS, anchor_b.y, -NUMBER_LIMIT),
    [JOINT_FIELD_DX] = NUMBER(SLIDER | WHEEL, axis.x, -NUMBER_LIMIT),
    [JOINT_FIELD_DY] = NUMBER(SLIDER | WHEEL, axis.y, -NUMBER_LIMIT),
    [JOINT_FIELD_GROUND_AX] = NUMBER(PULLEY, ground_a.x, -NUMBER_LIMIT),
    [JOINT_FIELD_GROUND_AY] = NUMBER(PULLEY, ground_a.y, -NUMBER_LIMIT),
    [JOINT_FIELD_GROUND_BX] = NUMBER(PULLEY, ground_b.x, -NUMBER_LIMIT),
    [JOINT_FIELD_GROUND_BY] = NUMBER(PULLEY, ground_b.y, -NUMBER_LIMIT),
    [JOINT_FIELD_RATIO] = NUMBER(GEAR | PULLEY, ratio, -NUMBER_LIMIT),
    [JOINT_FIELD_LENGTH] = NUMBER(TWO_POINTS, length, 0),
    [JOINT_FIELD_MIN] = NUMBER(MOTORS, min, -NUMBER_LIMIT),
    [JOINT_FIELD_MAX] = NUMBER(MOTORS, max, -NUMBER_LIMIT),
    [JOINT_FIELD_MAX_TORQUE] = NUMBER(HINGE | WHEEL, max_force, 0),
    [JOINT_FIELD_MAX_FORCE] = NUMBER(SLIDER | GRAB, max_force, 0),
    [JOINT_FIELD_MOTOR_SPEED] = NUMBER(MOTORS, motor_speed, -NUMBER_LIMIT),
    [JOINT_FIELD_HERTZ] = NUMBER(ONE_POINT | SPRING, hertz, 0),
    [JOINT_FIELD_DAMPING] = NUMBER(ONE_POINT | SPRING, damping, 0),
    [JOINT_FIELD_BREAK_FORCE] = NUMBER(ALL, break_force, 0),
    [JOINT_FIELD_COLLIDE] = {.kinds = ALL},
    [JOINT_FIELD_COLOR] = {.kinds = ALL},
    [JOINT_FIELD_NAME] = {.kinds = ALL},
    [JOINT_FIELD_DATA] = {.kinds = ALL},
    [JOINT_FIELD_A] = {.kinds = ALL},
    [JOINT_FIELD_B] = {.kinds = ALL & ~GRAB},
    [JOINT_FIELD_KIND] = {.kinds = ALL},
    [JOINT_FIELD_ANGLE] = {.kinds = HINGE | WELD},
    [JOINT_FIELD_POSITION] = {.kinds = SLIDER | WHEEL},
    [JOINT_FIELD_FORCE] = {.kinds = ALL},
    [JOINT_FIELD_REMOVED] = {.kinds = ALL},
};

bool joint_has_field(JointKind kind, JointField field) {
    return fields[field].kinds >> kind & 1;
}

double *joint_number(JointDef *def, JointField field) {
    if (def->kind == JOINT_GRAB && field <= JOINT_FIELD_Y) field += JOINT_FIELD_BX;
    return (double *)((char *)def + fields[field].offset);
}

void push_joint_setting(lua_State *L, const JointDef *def, JointField field) {
    if (field == JOINT_FIELD_COLLIDE) {
        lua_pushboolean(L, def->collide);
    } else if (field == JOINT_FIELD_COLOR) {
        push_color_field(L, def->color, def->hidden);
    } else if (isinf(*joint_number((JointDef *)def, field))) {
        lua_pushnil(L);
    } else {
        lua_pushnumber(L, *joint_number((JointDef *)def, field) + 0.0);
    }
}

static double read_number(lua_State *L, const JointDef *def, JointField field, const char *where) {
    const char *name = joint_field_names[field];
    bool is_limit = field == JOINT_FIELD_MIN || field == JOINT_FIELD_MAX ||
                    field == JOINT_FIELD_BREAK_FORCE ||
                    (field == JOINT_FIELD_MAX_FORCE && def->kind == JOINT_GRAB);
    if (is_limit && lua_isnil(L, -1)) return field == JOINT_FIELD_MIN ? -INFINITY : INFINITY;
    return fields[field].least == 0 ? check_size(L, -1, where, name)
                                    : check_number(L, -1, where, name);
}

void read_joint_setting(lua_State *L, JointDef *def, JointField field, const char *where) {
    if (field == JOINT_FIELD_COLLIDE) {
        def->collide = check_boolean(L, -1, where, "collide");
    } else if (field == JOINT_FIELD_COLOR) {
        def->hidden = read_color_field(L, &def->color, where);
    } else if (field == JOINT_FIELD_NAME) {
        if (!lua_isnil(L, -1)) check_string(L, -1, where, "name");
    } else if (field != JOINT_FIELD_DATA) {
        *joint_number(def, field) = read_number(L, def, field, where);
        def->has_max_force |= field == JOINT_FIELD_MAX_TORQUE || field == JOINT_FIELD_MAX_FORCE;
    }
}

void check_joint_def(lua_State *L, const JointDef *def, const char *where) {
    if (def->min > def->max)
        fail(L, where, "'min' (%.14g) must not be over 'max' (%.14g)", def->min, def->max);
    if (joint_has_field(def->kind, JOINT_FIELD_DX) && vec2_length(def->axis) == 0)
        fail(L, where, "'dx' and 'dy' give the direction of the line, so they cannot both be 0");
    if (def->kind == JOINT_GEAR && def->ratio == 0) fail(L, where, "'ratio' must not be 0");
    if (def->kind == JOINT_PULLEY && def->ratio <= 0)
        fail(L, where, "'ratio' must be above 0, not %.14g", def->ratio);
}

static const char *describe(lua_State *L, int index) {
    if (to_handle(L, index, PART_META)) return "part (use part.body)";
    if (to_handle(L, index, BODY_META)) return "body";
    const JointHandle *joint = (JointHandle *)to_handle(L, index, JOINT_META);
    return joint ? joint_kind_names[joint->last.def.kind] : luaL_typename(L, index);
}

/* Reads the id of one end: a body, or for a gear, a hinge or slider. */
static bool read_end(lua_State *L, int index, const char *name, const Core *core, bool of_gear,
                     uint32_t *id, Error *error) {
    const Handle *handle = to_handle(L, index, of_gear ? JOINT_META : BODY_META);
    if (handle && of_gear &&
        !(1U << ((const JointHandle *)handle)->last.def.kind & (HINGE | SLIDER)))
        handle = NULL;
    if (!handle) {
        return error_set(error, "'%s' must be a %s, not %s%s", name,
                         of_gear ? "hinge or a slider" : "body", lua_isnil(L, index) ? "" : "a ",
                         describe(L, index));
    }
    if (handle->core != core) return error_set(error, "'%s' belongs to another world", name);
    if (handle->id == NO_ID || (of_gear && joint_is_removed(core->world, handle->id)))
        return error_set(error, "'%s' has been removed", name);
    if (!of_gear && handle->id < BOUND_COUNT)
        return error_set(error, "'%s' is one of the bounds; leave out 'b' to join 'a' to the world",
                         name);
    *id = handle->id;
    return true;
}

bool read_joint_ends(lua_State *L, int a, int b, const Core *core, JointDef *def, Error *error) {
    bool of_gear = def->kind == JOINT_GEAR;
    uint32_t first = NO_ID, second = NO_ID;
    if (!read_end(L, a, "a", core, of_gear, &first, error)) return false;
    if ((of_gear || !lua_isnil(L, b)) && !read_end(L, b, "b", core, of_gear, &second, error))
        return false;
    if (first == second)
        return error_set(error, "'a' and 'b' are the same %s; it cannot be joined to itself",
                         of_gear ? "joint" : "body");
    def->a = of_gear ? NO_BODY : first;
    def->b = of_gear ? NO_BODY : second;
    def->joint_a = of_gear ? first : NO_JOINT;
    def->joint_b = of_gear ? second : NO_JOINT;
    return true;
}
