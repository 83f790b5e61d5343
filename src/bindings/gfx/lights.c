/* The object keeps its lights in a plain list under "list", so a reload adds, removes and edits
 * them as it does the items of any list. */
#include "bindings/gfx/lights.h"

#include "bindings/gfx/object.h"
#include "bindings/physics/outlines.h"
#include "render/shadows.h"

#include <stddef.h>

#define LIST "list"
#define LARGEST_RADIUS 1e6

typedef struct Lights {
    Color ambient;
    bool shade_bodies;
    char unused; /* For the options that stay in Lua. */
} Lights;

typedef struct Light {
    Vec2 position;
    double radius, intensity, falloff, softness, angle, spread;
    Color color;
    bool shadows, visible;
} Light;

static void option_world(lua_State *L, const char *where, const Option *option, void *field) {
    (void)field;
    if (!is_world(L, -1)) fail_value(L, -1, where, option->name, "a world from rt.physics.world");
}

static void option_layers(lua_State *L, const char *where, const Option *option, void *field) {
    (void)field;
    if (!lua_istable(L, -1)) fail_value(L, -1, where, option->name, "a list of layers' names");
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
        check_string(L, -1, where, option->name);
}

static int l_add(lua_State *L);
static int l_remove(lua_State *L);
static int l_clear(lua_State *L);
static int l_draw(lua_State *L);

static const Option LIGHTS_OPTIONS[] = {
    {"ambient", option_color, offsetof(Lights, ambient), .text = "#000000"},
    {"world", option_world, .offset = offsetof(Lights, unused)},
    {"ignore", option_layers, .offset = offsetof(Lights, unused)},
    {"shade_bodies", option_boolean, offsetof(Lights, shade_bodies), .number = false},
    {0}};
static const luaL_Reg LIGHTS_METHODS[] = {
    {"add", l_add}, {"remove", l_remove}, {"clear", l_clear}, {"draw", l_draw}, {0}};
static const ObjectClass LIGHTS = {"lights", LIGHTS_OPTIONS, .methods = LIGHTS_METHODS};

#define ANY_NUMBER -NUMBER_LIMIT, NUMBER_LIMIT

static const Option LIGHT_OPTIONS[] = {
    {"x", option_number, offsetof(Light, position.x), ANY_NUMBER, .number = 0},
    {"y", option_number, offsetof(Light, position.y), ANY_NUMBER, .number = 0},
    {"radius", option_number, offsetof(Light, radius), -LARGEST_RADIUS, LARGEST_RADIUS,
     .number = 200},
    {"color", option_color, offsetof(Light, color), .text = "#ffffff"},
    {"intensity", option_number, offsetof(Light, intensity), -1000, 1000, .number = 1},
    {"falloff", option_number, offsetof(Light, falloff), 0, 100, .number = 2},
    {"angle", option_number, offsetof(Light, angle), ANY_NUMBER, .number = 0},
    {"spread", option_number, offsetof(Light, spread), ANY_NUMBER, .number = 2 * PI},
    {"softness", option_number, offsetof(Light, softness), 0, 1000, .number = 4},
    {"shadows", option_boolean, offsetof(Light, shadows), .number = true},
    {"visible", option_boolean, offsetof(Light, visible), .number = true},
    {0}};
static const ObjectClass LIGHT = {"light", .options = LIGHT_OPTIONS};

/* Pushes the list of the first argument's lights, and returns its length. */
static lua_Integer push_list(lua_State *L, const char *where) {
    if (!object_is(L, 1, &LIGHTS)) fail_self(L, 1, where, LIGHTS.name);
    if (!push_option(L, 1, LIST) || !lua_istable(L, -1))
        fail(L, where, "'" LIST "' must be a list");
    return (lua_Integer)lua_rawlen(L, -1);
}

static int l_add(lua_State *L) {
    const char *where = "lights:add";
    lua_settop(L, 2);
    push_list(L, where);
    object_new(L, &LIGHT, 2, where);
    lua_pushvalue(L, -1);
    lua_rawseti(L, 3, (lua_Integer)lua_rawlen(L, 3) + 1);
    return 1;
}

static int l_remove(lua_State *L) {
    const char *where = "lights:remove";
    lua_settop(L, 2);
    lua_Integer count = push_list(L, where), kept = 0;
    if (!object_is(L, 2, &LIGHT)) fail_value(L, 2, where, "light", "a light from lights:add");
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, 3, i);
        lua_pushnil(L);
        lua_rawseti(L, 3, i);
        if (lua_rawequal(L, 2, -1)) {
            lua_pop(L, 1);
        } else {
            lua_rawseti(L, 3, ++kept);
        }
    }
    return 0;
}

static int l_clear(lua_State *L) {
    for (lua_Integer i = push_list(L, "lights:clear"); i > 0; i--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, i);
    }
    return 0;
}

static void cast_shadow(void *context, const BodyOutline *outline) {
    shadows_add(context, outline->points, outline->count, outline->radius, outline->open);
}

static int l_draw(lua_State *L) {
    const char *where = "lights:draw";
    enum { SELF = 1, ALL, WORLD, IGNORE, EACH };
    lua_settop(L, SELF);
    lua_Integer count = push_list(L, where);
    Lights lights = {0};
    object_read(L, &LIGHTS, SELF, where, &lights);
    DrawList *draw_list = check_draw_list(L, where);
    bool has_world = object_push_option(L, SELF, "world") != LUA_TNIL;
    object_push_option(L, SELF, "ignore");
    Shadows shadows = {draw_list, .shade_bodies = lights.shade_bodies};
    draw_list_lights(draw_list, lights.ambient);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, IGNORE)) {
        lua_rawgeti(L, ALL, i);
        if (!object_is(L, EACH, &LIGHT)) fail_value(L, EACH, where, LIST, "a list of lights");
        Light light = {0};
        object_read(L, &LIGHT, EACH, where, &light);
        /* With a true point, rounding leaves specks of light between the shadows of two edges. */
        light.softness = fmax(light.softness, 0.5);
        LightRecord record = {.radius = (float)light.radius,
                              .falloff = (float)light.falloff,
                              .intensity = (float)light.intensity,
                              .size = (float)light.softness,
                              .angle = (float)fmod(light.angle, 2 * PI),
                              .spread = (float)light.spread};
        if (!light.visible || light.intensity <= 0 || light.spread <= 0 ||
            !draw_list_light(draw_list, light.position, &record, light.color) || !has_world ||
            !light.shadows) {
            continue;
        }
        shadows.light = light.position;
        shadows.radius = light.radius;
        shadows.size = light.softness;
        Vec2 reach = {light.radius, light.radius};
        visit_outlines(L, WORLD, IGNORE, where, vec2_sub(light.position, reach),
                       vec2_add(light.position, reach), cast_shadow, &shadows);
        shadows_finish(&shadows);
    }
    return 0;
}

static int l_lights(lua_State *L) {
    object_new(L, &LIGHTS, 1, "rt.gfx.lights");
    lua_pushliteral(L, LIST);
    lua_newtable(L);
    lua_rawset(L, -3);
    return 1;
}

void open_gfx_lights(lua_State *L) {
    object_define(L, &LIGHTS);
    object_define(L, &LIGHT);
    lua_pushcfunction(L, l_lights);
    lua_setfield(L, -2, "lights");
}
