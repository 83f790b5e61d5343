/* The fields of joints, which are also the options that they are created with. */
#pragma once

#include "bindings/physics/members.h"

typedef enum JointField {
    JOINT_FIELD_X, /* The first twelve are the x and y of six points. */
    JOINT_FIELD_Y,
    JOINT_FIELD_AX,
    JOINT_FIELD_AY,
    JOINT_FIELD_BX,
    JOINT_FIELD_BY,
    JOINT_FIELD_DX,
    JOINT_FIELD_DY,
    JOINT_FIELD_GROUND_AX,
    JOINT_FIELD_GROUND_AY,
    JOINT_FIELD_GROUND_BX,
    JOINT_FIELD_GROUND_BY,
    JOINT_FIELD_RATIO,
    JOINT_FIELD_LENGTH,
    JOINT_FIELD_MIN,
    JOINT_FIELD_MAX,
    JOINT_FIELD_MAX_TORQUE,
    JOINT_FIELD_MAX_FORCE,
    JOINT_FIELD_MOTOR_SPEED,
    JOINT_FIELD_HERTZ,
    JOINT_FIELD_DAMPING,
    JOINT_FIELD_BREAK_FORCE,
    JOINT_FIELD_COLLIDE, /* From here on they are not numbers. */
    JOINT_FIELD_COLOR,
    JOINT_FIELD_NAME,
    JOINT_FIELD_DATA,
    JOINT_FIELD_A,
    JOINT_FIELD_B,
    JOINT_FIELD_KIND, /* From here on they can only be read. */
    JOINT_FIELD_ANGLE,
    JOINT_FIELD_POSITION,
    JOINT_FIELD_FORCE,
    JOINT_FIELD_REMOVED,
    JOINT_FIELD_COUNT
} JointField;

/* Both end in NULL. */
extern const char *const joint_field_names[], *const joint_kind_names[];

bool joint_has_field(JointKind kind, JointField field);

/* Where a def keeps a field before JOINT_FIELD_COLLIDE. For `x` and `y`, that is a grab's target,
 * or else the anchor on `a`. */
double *joint_number(JointDef *def, JointField field);

/* Pushes a field before JOINT_FIELD_NAME as the def has it. A limit that is not set is nil. */
void push_joint_setting(lua_State *L, const JointDef *def, JointField field);

/* Checks the value on top of the stack, and stores it as a field before JOINT_FIELD_A. A name or
 * data is only checked. */
void read_joint_setting(lua_State *L, JointDef *def, JointField field, const char *where);

/* Checks the settings that depend on each other. */
void check_joint_def(lua_State *L, const JointDef *def, const char *where);

/* Whether the values at `a` and `b` can be joined in the world of `core`. If so, they are stored in
 * `def`. If not, `error` says why. */
bool read_joint_ends(lua_State *L, int a, int b, const Core *core, JointDef *def, Error *error);
