#include "bindings/physics/fields.h"

#include "bindings/args.h"
#include "bindings/physics/names.h"
#include "bindings/physics/points.h"

#include <string.h>

#define SMALLEST_DENSITY 1e-12

const char *const field_names[FIELD_COUNT] = {"x",
                                              "y",
                                              "vx",
                                              "vy",
                                              "angle",
                                              "spin",
                                              "w",
                                              "h",
                                              "r",
                                              "mass",
                                              "restitution",
                                              "friction",
                                              "drag",
                                              "gravity_scale",
                                              "rolling_friction",
                                              "max_slope",
                                              "step_height",
                                              "surface_speed",
                                              "density",
                                              "type",
                                              "points",
                                              "loop",
                                              "rotates",
                                              "sensor",
                                              "one_way",
                                              "color",
                                              "layer",
                                              "ignore",
                                              "name",
                                              "data",
                                              "shape",
                                              "removed",
                                              "sleeping",
                                              "body"};
const char *const shape_names[] = {"box", "circle", "polygon", "capsule", "chain", NULL};
static const char *const type_names[] = {"static", "kinematic", "dynamic", NULL};

/* Where each number is kept in a BodyDef or its extras, and its range. */
static const struct {
    size_t offset;
    double least, most;
} numbers[FIELD_DENSITY] = {
    [FIELD_X] = {offsetof(BodyDef, position.x), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_Y] = {offsetof(BodyDef, position.y), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_VX] = {offsetof(BodyDef, velocity.x), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_VY] = {offsetof(BodyDef, velocity.y), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_ANGLE] = {offsetof(BodyDef, angle), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_SPIN] = {offsetof(BodyDef, spin), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_W] = {offsetof(BodyDef, size.x), SMALLEST_SIZE, NUMBER_LIMIT},
    [FIELD_H] = {offsetof(BodyDef, size.y), SMALLEST_SIZE, NUMBER_LIMIT},
    [FIELD_R] = {offsetof(BodyDef, size.x), SMALLEST_SIZE, NUMBER_LIMIT},
    [FIELD_MASS] = {offsetof(BodyDef, mass), SMALLEST_MASS, NUMBER_LIMIT},
    [FIELD_RESTITUTION] = {offsetof(BodyDef, restitution), 0, 1},
    [FIELD_FRICTION] = {offsetof(BodyDef, friction), 0, NUMBER_LIMIT},
    [FIELD_DRAG] = {offsetof(BodyDef, drag), 0, NUMBER_LIMIT},
    [FIELD_GRAVITY_SCALE] = {offsetof(BodyDef, gravity_scale), -NUMBER_LIMIT, NUMBER_LIMIT},
    [FIELD_ROLLING_FRICTION] = {offsetof(BodyExtras, rolling_friction), 0, NUMBER_LIMIT},
    [FIELD_MAX_SLOPE] = {offsetof(BodyExtras, max_slope), 0, PI / 2},
    [FIELD_STEP_HEIGHT] = {offsetof(BodyExtras, step_height), 0, NUMBER_LIMIT},
    [FIELD_SURFACE_SPEED] = {offsetof(BodyExtras, surface_speed), -NUMBER_LIMIT, NUMBER_LIMIT},
};

static double *number_in(const BodyDef *def, const BodyExtras *extras, Field field) {
    return (double *)((field < FIELD_ROLLING_FRICTION ? (char *)def : (char *)extras) +
                      numbers[field].offset);
}

double def_number(const BodyDef *def, Field field) {
    return *number_in(def, def_extras(def), field);
}

Fields fields_of_body(const BodyDef *def) {
    return (Fields){*def, *def_extras(def), false, def_extras(def)->density > 0};
}

Fields fields_of_part(const PartDef *part) {
    BodyDef def = body_defaults(part->shape);
    def.position = part->position;
    def.size = part->size;
    def.angle = part->angle;
    def.layer = part->layer;
    def.ignore = part->ignore;
    def.sensor = part->sensor;
    def.hidden = part->hidden;
    def.color = part->color;
    def.restitution = part->restitution;
    def.friction = part->friction;
    BodyExtras extras = {
        .density = part->density, .points = part->points, .point_count = part->point_count};
    return (Fields){def, extras, true, part->has_density};
}

const BodyDef *fields_body_def(Fields *fields) {
    fields->def.extras = &fields->extras;
    return &fields->def;
}

PartDef fields_part_def(const Fields *fields) {
    PartDef part = part_defaults(&fields->def, fields->def.shape);
    part.position = fields->def.position;
    part.size = fields->def.size;
    part.angle = fields->def.angle;
    part.points = fields->extras.points;
    part.point_count = fields->extras.point_count;
    part.density = fields->extras.density;
    part.has_density = fields->has_density;
    return part;
}

Fields fields_at(lua_State *L, int index, bool is_part, const char *where) {
    const Handle *handle = lua_touserdata(L, index);
    if (handle->id != NO_ID) {
        const World *world = check_core(L, handle, where)->world;
        return is_part ? fields_of_part(part_def(world, handle->id))
                       : fields_of_body(body_def(world, handle->id));
    }
    lua_getiuservalue(L, index, HANDLE_REMAINS);
    Fields remains = *(const Fields *)lua_touserdata(L, -1);
    lua_pop(L, 1);
    return remains;
}

bool member_has_field(bool is_part, Field field) {
    static const bool of_part[FIELD_COUNT] = {
        [FIELD_X] = true,           [FIELD_Y] = true,        [FIELD_ANGLE] = true,
        [FIELD_W] = true,           [FIELD_H] = true,        [FIELD_R] = true,
        [FIELD_RESTITUTION] = true, [FIELD_FRICTION] = true, [FIELD_DENSITY] = true,
        [FIELD_POINTS] = true,      [FIELD_SENSOR] = true,   [FIELD_COLOR] = true,
        [FIELD_LAYER] = true,       [FIELD_IGNORE] = true,   [FIELD_NAME] = true,
        [FIELD_DATA] = true,        [FIELD_SHAPE] = true,    [FIELD_REMOVED] = true,
        [FIELD_BODY] = true};
    return is_part ? of_part[field] : field != FIELD_BODY;
}

bool field_is_size(Field field) {
    return field == FIELD_W || field == FIELD_H || field == FIELD_R || field == FIELD_POINTS;
}

bool shape_has_field(ShapeKind shape, Field field) {
    if (field == FIELD_W || field == FIELD_H) return shape == SHAPE_BOX || shape == SHAPE_CAPSULE;
    if (field == FIELD_POINTS) return shape == SHAPE_POLYGON || shape == SHAPE_CHAIN;
    if (field == FIELD_LOOP) return shape == SHAPE_CHAIN;
    return field != FIELD_R || shape == SHAPE_CIRCLE;
}

void list_fields(bool is_part, Field end, const char *names[FIELD_COUNT + 1]) {
    for (Field field = 0; field < end; field++) {
        if (member_has_field(is_part, field)) *names++ = field_names[field];
    }
    *names = NULL;
}

/* For FIELD_LOOP to FIELD_ONE_WAY. */
static bool flag_in(const Fields *fields, Field field) {
    if (field == FIELD_LOOP) return fields->extras.loop;
    if (field == FIELD_ROTATES) return fields->def.rotates;
    return field == FIELD_SENSOR ? fields->def.sensor : fields->def.one_way;
}

bool field_is_default(const Fields *fields, Field field) {
    const BodyDef *def = &fields->def, usual = body_defaults(def->shape);
    if (!shape_has_field(def->shape, field)) return true;
    if (field < FIELD_DENSITY)
        return *number_in(def, &fields->extras, field) == def_number(&usual, field);
    switch (field) {
    case FIELD_DENSITY:
        return !fields->has_density;
    case FIELD_TYPE:
        return def->type == usual.type;
    case FIELD_POINTS:
        return false;
    case FIELD_COLOR:
        return !def->hidden && memcmp(&def->color, &usual.color, sizeof(Color)) == 0;
    case FIELD_LAYER:
        return def->layer == usual.layer;
    case FIELD_IGNORE:
        return !def->ignore;
    default:
        return !flag_in(fields, field);
    }
}

void push_color_field(lua_State *L, Color color, bool hidden) {
    char text[10];
    color_format(color, text);
    if (hidden) {
        lua_pushboolean(L, false);
    } else {
        lua_pushstring(L, text);
    }
}

bool read_color_field(lua_State *L, Color *color, const char *where) {
    bool hidden = lua_isboolean(L, -1) && !lua_toboolean(L, -1);
    if (!hidden) *color = check_color(L, lua_gettop(L), where, "color");
    return hidden;
}

static void push_points(lua_State *L, int index, const Fields *fields) {
    lua_createtable(L, 2 * fields->extras.point_count, 0);
    /* Making the table may have run code that changed the points. */
    BodyExtras extras = fields_at(L, index, fields->is_part, "points").extras;
    for (lua_Integer i = 0; i < extras.point_count; i++) {
        lua_pushnumber(L, extras.points[i].x);
        lua_rawseti(L, -2, 2 * i + 1);
        lua_pushnumber(L, extras.points[i].y);
        lua_rawseti(L, -2, 2 * i + 2);
    }
}

void push_field(lua_State *L, int index, const Fields *fields, Field field) {
    const BodyDef *def = &fields->def;
    if (!shape_has_field(def->shape, field) || (field == FIELD_DENSITY && !fields->has_density)) {
        lua_pushnil(L);
        return;
    }
    switch (field) {
    case FIELD_DENSITY:
        lua_pushnumber(L, fields->extras.density);
        break;
    case FIELD_TYPE:
        lua_pushstring(L, type_names[def->type]);
        break;
    case FIELD_SHAPE:
        lua_pushstring(L, shape_names[def->shape]);
        break;
    case FIELD_POINTS:
        push_points(L, index, fields);
        break;
    case FIELD_LOOP:
    case FIELD_ROTATES:
    case FIELD_SENSOR:
    case FIELD_ONE_WAY:
        lua_pushboolean(L, flag_in(fields, field));
        break;
    case FIELD_COLOR:
        push_color_field(L, def->color, def->hidden);
        break;
    case FIELD_LAYER:
        push_member(L, index, CORE_LAYERS, def->layer);
        break;
    case FIELD_IGNORE:
        push_layers(L, index, def->ignore);
        break;
    case FIELD_NAME:
    case FIELD_DATA:
        lua_getiuservalue(L, index, field == FIELD_NAME ? HANDLE_NAME : HANDLE_DATA);
        break;
    default:
        lua_pushnumber(L, *number_in(def, &fields->extras, field));
    }
}

static void read_number(lua_State *L, Fields *fields, Field field, const char *where) {
    const char *name = field_names[field];
    double least = numbers[field].least;
    *number_in(&fields->def, &fields->extras, field) =
        least == -NUMBER_LIMIT ? check_number(L, -1, where, name)
                               : check_range(L, -1, where, name, least, numbers[field].most);
}

/* A part may weigh nothing, but a body may not. */
static void read_density(lua_State *L, Fields *fields, const char *where) {
    double least = fields->is_part ? 0 : SMALLEST_DENSITY;
    fields->has_density = !lua_isnil(L, -1);
    fields->extras.density =
        fields->has_density ? check_range(L, -1, where, "density", least, NUMBER_LIMIT) : 0;
}

void read_field(lua_State *L, int owner, Fields *fields, Field field, const char *where) {
    static const char *const sizes[] = {"'w' and 'h'", "'r'", "'points'", "'w' and 'h'",
                                        "'points'"};
    const char *name = field_names[field];
    BodyDef *def = &fields->def;
    if (!shape_has_field(def->shape, field)) {
        if (field == FIELD_LOOP)
            fail(L, where, "a %s has no 'loop' (only a chain has)", shape_names[def->shape]);
        fail(L, where, "a %s has no '%s' (its size is %s)", shape_names[def->shape], name,
             sizes[def->shape]);
    }
    switch (field) {
    case FIELD_DENSITY:
        read_density(L, fields, where);
        break;
    case FIELD_TYPE:
        def->type = (uint8_t)check_choice(L, -1, where, name, type_names);
        if (def->type == BODY_DYNAMIC && def->shape == SHAPE_CHAIN)
            fail(L, where,
                 "'type' of a chain must be 'static' or 'kinematic'; a polygon can be dynamic");
        break;
    case FIELD_POINTS:
        read_points(L, def->shape, &fields->extras, where);
        break;
    case FIELD_LOOP:
        fields->extras.loop = check_boolean(L, -1, where, name);
        break;
    case FIELD_ROTATES:
        def->rotates = check_boolean(L, -1, where, name);
        break;
    case FIELD_SENSOR:
        def->sensor = check_boolean(L, -1, where, name);
        break;
    case FIELD_ONE_WAY:
        def->one_way = check_boolean(L, -1, where, name);
        break;
    case FIELD_COLOR:
        def->hidden = read_color_field(L, &def->color, where);
        break;
    case FIELD_LAYER:
        def->layer = (uint8_t)__builtin_ctzll(read_layer(L, owner, true, where, name));
        break;
    case FIELD_IGNORE:
        def->ignore = read_layers(L, owner, true, where, name);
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

_Noreturn static void fail_option(lua_State *L, int key, const Fields *fields, const char *where) {
    const char *names[FIELD_COUNT] = {0};
    int count = 0;
    for (Field field = 0; field < FIELD_SHAPE; field++) {
        if (member_has_field(fields->is_part, field) && shape_has_field(fields->def.shape, field))
            names[count++] = field_names[field];
    }
    fail_unknown(L, key, where, "option", names);
}

void read_options(lua_State *L, int options, int index, int owner, Fields *fields,
                  const char *where) {
    if (!lua_istable(L, options)) fail_value(L, options, where, "options", "a table");
    /* The options are laid out by field, to be read in an order that is the same in every run. */
    int values = lua_gettop(L) + 1;
    luaL_checkstack(L, FIELD_SHAPE + LUA_MINSTACK, NULL);
    lua_settop(L, values + FIELD_SHAPE - 1);
    for (lua_pushnil(L); lua_next(L, options);) {
        lua_pushvalue(L, -2);
        int field = lua_rawget(L, fields->is_part ? PART_KEYS : BODY_KEYS) == LUA_TNUMBER
                        ? (int)lua_tointeger(L, -1)
                        : FIELD_COUNT;
        if (field >= FIELD_SHAPE) fail_option(L, -3, fields, where);
        lua_pop(L, 1);
        lua_replace(L, values + field);
    }
    if (shape_has_field(fields->def.shape, FIELD_POINTS))
        pack_points(L, values + FIELD_POINTS, where);
    for (Field field = 0; field < FIELD_SHAPE; field++) {
        bool needed = field_is_size(field) && shape_has_field(fields->def.shape, field);
        if (!needed && lua_isnil(L, values + (int)field)) continue;
        lua_pushvalue(L, values + (int)field);
        read_field(L, owner, fields, field, where);
        lua_pop(L, 1);
    }
    lua_setiuservalue(L, index, HANDLE_DATA);
    lua_setiuservalue(L, index, HANDLE_NAME);
}
