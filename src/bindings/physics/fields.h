/* A body's fields, which are also the options that it is created with. */
#pragma once

#include "bindings/physics/handle.h"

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

extern const char *const body_fields[], *const shape_names[];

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
