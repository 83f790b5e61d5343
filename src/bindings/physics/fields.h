/* The fields of bodies and parts, which are also the options that they are created with. A part has
 * some of a body's fields, so the same code serves for both. */
#pragma once

#include "bindings/physics/handle.h"

typedef enum Field {
    FIELD_X,
    FIELD_Y,
    FIELD_VX,
    FIELD_VY,
    FIELD_ANGLE,
    FIELD_SPIN,
    FIELD_W,
    FIELD_H,
    FIELD_R,
    FIELD_MASS,
    FIELD_RESTITUTION,
    FIELD_FRICTION,
    FIELD_DRAG,
    FIELD_GRAVITY_SCALE,
    FIELD_ROLLING_FRICTION, /* From here on the numbers are in BodyExtras. */
    FIELD_MAX_SLOPE,
    FIELD_STEP_HEIGHT,
    FIELD_SURFACE_SPEED,
    FIELD_DENSITY, /* From here on they are not plain numbers. */
    FIELD_TYPE,
    FIELD_POINTS,
    FIELD_LOOP,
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
    FIELD_BODY,
    FIELD_COUNT
} Field;

extern const char *const field_names[FIELD_COUNT], *const shape_names[];

/* A copy of all that a game can set on a body or part. `def.extras` is not kept up to date: use
 * `fields_body_def`. The points are not copied, so those of a member that is in a world are valid
 * only until the garbage collector next runs. */
typedef struct Fields {
    BodyDef def;
    BodyExtras extras;
    bool is_part, has_density;
} Fields;

Fields fields_of_body(const BodyDef *def);
Fields fields_of_part(const PartDef *part);
const BodyDef *fields_body_def(Fields *fields);
PartDef fields_part_def(const Fields *fields);

/* Those of the body or part at `index`, which may have been removed. */
Fields fields_at(lua_State *L, int index, bool is_part, const char *where);

/* Whether a body, or a part, has a field at all. */
bool member_has_field(bool is_part, Field field);

/* Whether one of this shape has it, and whether it must be given. */
bool shape_has_field(ShapeKind shape, Field field);
bool field_is_size(Field field);

/* Writes the names of the fields below `end` that a body or part has, followed by NULL. */
void list_fields(bool is_part, Field end, const char *names[FIELD_COUNT + 1]);

/* For a field before FIELD_DENSITY. */
double def_number(const BodyDef *def, Field field);

/* Whether a field before FIELD_NAME is as `body_defaults` leaves it. */
bool field_is_default(const Fields *fields, Field field);

/* Pushes a field, up to FIELD_SHAPE, of the body or part at `index`, whose fields are `fields`. */
void push_field(lua_State *L, int index, const Fields *fields, Field field);

/* Checks the value on top of the stack and stores it in `fields`. A name or data is only checked,
 * and points must have been packed. `owner` is the index of the world whose layers are meant, or of
 * one of its members. It does not run the garbage collector. */
void read_field(lua_State *L, int owner, Fields *fields, Field field, const char *where);

/* Reads the table of options at `options` into `fields`, and gives the new body or part at `index`
 * its name and data. It leaves values on the stack that must stay there while `fields` is in use.
 */
void read_options(lua_State *L, int options, int index, int owner, Fields *fields,
                  const char *where);

/* These are shared with joints. A colour of false hides. */
void push_color_field(lua_State *L, Color color, bool hidden);
bool read_color_field(lua_State *L, Color *color, const char *where);
