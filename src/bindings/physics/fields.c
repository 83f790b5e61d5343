#include "bindings/physics/fields.h"

#include "bindings/args.h"
#include "bindings/physics/names.h"
#include "bindings/physics/points.h"

#include <string.h>

#define MOST_KEYS 48

const char *const body_fields[] = {"x",         "y",        "w",
                                   "h",         "r",        "vx",
                                   "vy",        "mass",     "restitution",
                                   "friction",  "drag",     "gravity_scale",
                                   "angle",     "spin",     "rolling_friction",
                                   "max_slope", "type",     "points",
                                   "rotates",   "sensor",   "one_way",
                                   "color",     "layer",    "ignore",
                                   "name",      "data",     "shape",
                                   "removed",   "sleeping", NULL};
const char *const shape_names[] = {"box", "circle", "polygon", NULL};
static const char *const type_names[] = {"static", "kinematic", "dynamic", NULL};

/* Where each number is kept, and its range. */
static const struct {
    size_t offset;
    double least, most;
} numbers[FIELD_TYPE] = {
    [FIELD_X] = {offsetof(Fields, def.position.x), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_Y] = {offsetof(Fields, def.position.y), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_W] = {offsetof(Fields, def.size.x), SMALLEST_SIZE, NUMBER_LIMIT},
    [FIELD_H] = {offsetof(Fields, def.size.y), SMALLEST_SIZE, NUMBER_LIMIT},
    [FIELD_R] = {offsetof(Fields, def.size.x), SMALLEST_SIZE, NUMBER_LIMIT},
    [FIELD_VX] = {offsetof(Fields, def.velocity.x), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_VY] = {offsetof(Fields, def.velocity.y), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_MASS] = {offsetof(Fields, def.mass), SMALLEST_MASS, NUMBER_LIMIT},
    [FIELD_RESTITUTION] = {offsetof(Fields, def.restitution), 0, 1},
    [FIELD_FRICTION] = {offsetof(Fields, def.friction), 0, NUMBER_LIMIT},
    [FIELD_DRAG] = {offsetof(Fields, def.drag), 0, NUMBER_LIMIT},
    [FIELD_GRAVITY_SCALE] = {offsetof(Fields, def.gravity_scale), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_ANGLE] = {offsetof(Fields, extras.angle), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_SPIN] = {offsetof(Fields, extras.spin), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_ROLLING_FRICTION] = {offsetof(Fields, extras.rolling_friction), 0, NUMBER_LIMIT},
    [FIELD_MAX_SLOPE] = {offsetof(Fields, extras.max_slope), 0, PI / 2},
};

static double number_in(const BodyDef *def, Field field) {
    size_t offset = numbers[field].offset;
    if (field < FIELD_ANGLE) return *(const double *)((const char *)def + offset);
    return *(const double *)((const char *)def_extras(def) + (offset - offsetof(Fields, extras)));
}

bool field_is_size(Field field) {
    return field == FIELD_W || field == FIELD_H || field == FIELD_R || field == FIELD_POINTS;
}

bool shape_has_field(ShapeKind shape, Field field) {
    if (field == FIELD_W || field == FIELD_H) return shape == SHAPE_BOX;
    if (field == FIELD_POINTS) return shape == SHAPE_POLYGON;
    return field != FIELD_R || shape == SHAPE_CIRCLE;
}

const BodyDef *def_of(lua_State *L, int index, const char *where) {
    const Handle *handle = check_any_body(L, index, where);
    if (handle->id != NO_BODY) return body_def(check_core(L, handle, where)->world, handle->id);
    lua_getiuservalue(L, index, HANDLE_REMAINS);
    const BodyDef *remains = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return remains;
}

bool field_is_default(const BodyDef *def, Field field) {
    BodyDef usual = body_defaults(def->shape);
    switch (field) {
    case FIELD_TYPE:
        return def->type == usual.type;
    case FIELD_POINTS:
        return def->shape != SHAPE_POLYGON;
    case FIELD_ROTATES:
        return !def->rotates;
    case FIELD_SENSOR:
        return !def->sensor;
    case FIELD_ONE_WAY:
        return !def->one_way;
    case FIELD_COLOR:
        return !def->hidden && memcmp(&def->color, &usual.color, sizeof(Color)) == 0;
    case FIELD_LAYER:
        return def->layer == usual.layer;
    case FIELD_IGNORE:
        return !def->ignore;
    default:
        return !shape_has_field(def->shape, field) ||
               number_in(def, field) == number_in(&usual, field);
    }
}

static void push_color(lua_State *L, const BodyDef *def) {
    char text[10];
    color_format(def->color, text);
    if (def->hidden) {
        lua_pushboolean(L, false);
    } else {
        lua_pushstring(L, text);
    }
}

void push_field(lua_State *L, int index, const BodyDef *def, Field field) {
    switch (field) {
    case FIELD_TYPE:
        lua_pushstring(L, type_names[def->type]);
        break;
    case FIELD_SHAPE:
        lua_pushstring(L, shape_names[def->shape]);
        break;
    case FIELD_POINTS:
        push_points(L, def);
        break;
    case FIELD_ROTATES:
        lua_pushboolean(L, def->rotates);
        break;
    case FIELD_SENSOR:
    case FIELD_ONE_WAY:
        lua_pushboolean(L, field == FIELD_SENSOR ? def->sensor : def->one_way);
        break;
    case FIELD_COLOR:
        push_color(L, def);
        break;
    case FIELD_LAYER:
        push_core_value(L, index, CORE_LAYERS);
        lua_rawgeti(L, -1, def->layer + 1);
        lua_replace(L, -2);
        break;
    case FIELD_IGNORE:
        push_layers(L, index, def->ignore);
        break;
    case FIELD_NAME:
    case FIELD_DATA:
        lua_getiuservalue(L, index, field == FIELD_NAME ? HANDLE_NAME : HANDLE_DATA);
        break;
    default:
        if (shape_has_field(def->shape, field)) {
            lua_pushnumber(L, number_in(def, field));
        } else {
            lua_pushnil(L);
        }
    }
}

static void read_number(lua_State *L, Fields *fields, Field field, const char *where) {
    const char *name = body_fields[field];
    double least = numbers[field].least;
    *(double *)((char *)fields + numbers[field].offset) =
        least == -NUMBER_LIMIT ? check_number(L, -1, where, name)
                               : check_range(L, -1, where, name, least, numbers[field].most);
}

void read_field(lua_State *L, int index, Fields *fields, Field field, const char *where) {
    static const char *const sizes[] = {"'w' and 'h'", "'r'", "'points'"};
    const char *name = body_fields[field];
    BodyDef *def = &fields->def;
    if (!shape_has_field(def->shape, field)) {
        fail(L, where, "a %s has no '%s' (its size is %s)", shape_names[def->shape], name,
             sizes[def->shape]);
    }
    switch (field) {
    case FIELD_POINTS:
        read_points(L, fields, where);
        break;
    case FIELD_ROTATES:
        def->rotates = check_boolean(L, -1, where, name);
        break;
    case FIELD_TYPE:
        def->type = (uint8_t)check_choice(L, -1, where, name, type_names);
        break;
    case FIELD_SENSOR:
        def->sensor = check_boolean(L, -1, where, name);
        break;
    case FIELD_ONE_WAY:
        def->one_way = check_boolean(L, -1, where, name);
        break;
    case FIELD_COLOR:
        def->hidden = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
        if (!def->hidden) def->color = check_color(L, lua_gettop(L), where, name);
        break;
    case FIELD_LAYER:
        def->layer = (uint8_t)__builtin_ctzll(read_layer(L, index, true, where, name));
        break;
    case FIELD_IGNORE:
        def->ignore = read_layers(L, index, true, where, name);
        break;
    case FIELD_NAME:
        if (!lua_isnil(L, -1)) check_string(L, -1, where, name);
        break;
    case FIELD_DATA:
        break;
    default:
        if (field >= FIELD_SHAPE) fail(L, where, "'%s' can only be read", name);
        read_number(L, fields, field, where);
    }
}

void fail_unknown_key(lua_State *L, int index, const char *where, const char *const *fields,
                      const luaL_Reg *methods, const luaL_Reg *more) {
    const char *names[MOST_KEYS] = {0};
    int count = 0;
    while (*fields) names[count++] = *fields++;
    for (; methods && methods->name; methods++) names[count++] = methods->name;
    for (; more && more->name; more++) names[count++] = more->name;
    fail_unknown(L, index, where, "field", names);
}
