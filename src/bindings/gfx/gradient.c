#include "bindings/gfx/gradient.h"

#include "bindings/gfx/gfx.h"
#include "bindings/gfx/object.h"

#include <stddef.h>

typedef struct Stops {
    int count;
    Color colors[GRADIENT_MOST_COLORS];
} Stops;

typedef struct Gradient {
    Stops stops;
    double angle;
    bool radial;
} Gradient;

static void option_colors(lua_State *L, const char *where, const Option *option, void *field) {
    Stops *stops = field;
    lua_Unsigned count = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    if (count < 2 || count > GRADIENT_MOST_COLORS)
        fail(L, where, "'%s' must be a list of 2 to %d colours", option->name,
             GRADIENT_MOST_COLORS);
    stops->count = (int)count;
    for (int i = 0; i < stops->count; i++) {
        lua_rawgeti(L, -1, i + 1);
        stops->colors[i] = check_color(L, lua_gettop(L), where, option->name);
        lua_pop(L, 1);
    }
}

static const Option OPTIONS[] = {
    {"colors", option_colors, offsetof(Gradient, stops), .required = true},
    {"angle", option_number, offsetof(Gradient, angle), -NUMBER_LIMIT, NUMBER_LIMIT,
     .number = PI / 2},
    {"radial", option_boolean, offsetof(Gradient, radial), .number = false},
    {0}};

static const ObjectClass GRADIENT = {"gradient", .options = OPTIONS};

void check_paint(lua_State *L, int index, const char *where, Paint *paint) {
    int type = lua_type(L, index);
    paint->color = WHITE;
    paint->is_gradient = type == LUA_TTABLE && object_is(L, index, &GRADIENT);
    if (!paint->is_gradient) {
        if (type > LUA_TNIL) paint->color = check_color(L, index, where, "color");
        return;
    }
    Gradient gradient = {0};
    object_read(L, &GRADIENT, index, where, &gradient);
    paint->angle = gradient.angle;
    paint->gradient = (GradientRecord){.radial = gradient.radial, .count = gradient.stops.count};
    for (int i = 0; i < gradient.stops.count; i++)
        paint->gradient.colors[i] = gradient.stops.colors[i];
}

static int l_gradient(lua_State *L) {
    object_new(L, &GRADIENT, 1, "rt.gfx.gradient");
    return 1;
}

void open_gfx_gradient(lua_State *L) {
    object_define(L, &GRADIENT);
    lua_pushcfunction(L, l_gradient);
    lua_setfield(L, -2, "gradient");
}
