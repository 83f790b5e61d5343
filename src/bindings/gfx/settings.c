#include "bindings/gfx/settings.h"

#include "bindings/config.h"
#include "bindings/gfx/gfx.h"
#include "bindings/host.h"
#include "render/effects.h"

#include <lauxlib.h>

#define LARGEST_SCALE 1e6

static int l_clip(lua_State *L) {
    const char *where = "rt.gfx.clip";
    DrawList *draw_list = check_draw_list(L, where);
    Area area = {0, 0, draw_list->width, draw_list->height};
    if (!lua_isnoneornil(L, 1)) {
        area.left = check_number(L, 1, where, "x");
        area.top = check_number(L, 2, where, "y");
        area.right = area.left + check_number(L, 3, where, "w");
        area.bottom = area.top + check_number(L, 4, where, "h");
    }
    draw_list_clip(draw_list, area);
    return 0;
}

static int l_blend(lua_State *L) {
    const char *where = "rt.gfx.blend";
    DrawList *draw_list = check_draw_list(L, where);
    draw_list->blend = lua_isnoneornil(L, 1) ? BLEND_ALPHA : check_blend(L, 1, where, "mode");
    return 0;
}

static int l_size(lua_State *L) {
    Config config = config_read(L, "");
    lua_pushinteger(L, config.width);
    lua_pushinteger(L, config.height);
    return 2;
}

static int l_push(lua_State *L) {
    const char *where = "rt.gfx.push";
    enum { X, Y, ANGLE, SCALE, SCALE_X, SCALE_Y };
    static const char *const options[] = {"x", "y", "angle", "scale", "scale_x", "scale_y", NULL};
    DrawList *draw_list = check_draw_list(L, where);
    double values[] = {0, 0, 0, 1, 1, 1};
    for (int option = first_option(L, 1, where, options); option >= 0;
         option = next_option(L, 1, where, options)) {
        values[option] = option < SCALE ? check_number(L, -1, where, options[option])
                                        : check_range(L, -1, where, options[option], -LARGEST_SCALE,
                                                      LARGEST_SCALE);
    }
    Vec2 scale = vec2_scale((Vec2){values[SCALE_X], values[SCALE_Y]}, values[SCALE]);
    if (!draw_list_push(draw_list,
                        transform_make((Vec2){values[X], values[Y]}, values[ANGLE], scale)))
        fail(L, where, "%d transforms are pushed already; is an rt.gfx.pop missing?", MOST_PUSHES);
    note_caller(L, &host_of(L)->gfx.pushes[draw_list->push_count - 1]);
    return 0;
}

static int l_pop(lua_State *L) {
    const char *where = "rt.gfx.pop";
    DrawList *draw_list = check_draw_list(L, where);
    if (!draw_list_pop(draw_list)) {
        fail(L, where, "there is no rt.gfx.push to match it%s",
             draw_list->push_count ? ", since the canvas or mask was begun" : "");
    }
    return 0;
}

static int l_mask(lua_State *L) {
    const char *where = "rt.gfx.mask";
    static const char *const options[] = {"invert", NULL};
    DrawList *draw_list = check_draw_list(L, where);
    if (lua_isnoneornil(L, 1)) {
        draw_list_lift_mask(draw_list);
        return 0;
    }
    if (!lua_isfunction(L, 1)) fail_value(L, 1, where, "shape", "a function that draws");
    bool inverted = false;
    for (int i = first_option(L, 2, where, options); i >= 0; i = next_option(L, 2, where, options))
        inverted = check_boolean(L, -1, where, options[i]);
    if (!draw_list_begin_mask(draw_list, inverted))
        fail(L, where, "canvases and masks can only be nested %d deep", MOST_NESTED_TARGETS);
    int depth = draw_list->target_depth, pushes = draw_list->push_count;
    SourcePlace *places = host_of(L)->gfx.targets;
    note_caller(L, &places[depth - 1]);
    lua_settop(L, 1);
    lua_call(L, 0, 0);
    if (draw_list->target_depth > depth)
        fail_at(L, &places[depth], "canvas:attach", "it is still attached when the mask is done");
    check_pushes_undone(L, draw_list, pushes);
    draw_list_end_target(draw_list);
    return 0;
}

void open_gfx_settings(lua_State *L) {
    static const luaL_Reg functions[] = {{"clip", l_clip},
                                         {"blend", l_blend},
                                         {"size", l_size},
                                         {"push", l_push},
                                         {"pop", l_pop},
                                         {"mask", l_mask},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}

/* Takes the caller's name, and the x, y, zoom and angle of a View. */
static int l_look(lua_State *L) {
    View view = {{lua_tonumber(L, 2), lua_tonumber(L, 3)}, lua_tonumber(L, 4), lua_tonumber(L, 5)};
    /* Each picture is rounded to whole pixels. Unless the camera is too, pictures whose positions
     * have different fractions would cross to the next pixel in different frames, and shake. */
    if (view.angle == 0 && config_read(L, "").pixel_art) {
        view.corner = (Vec2){ceil(view.corner.x * view.zoom - 0.5) / view.zoom,
                             ceil(view.corner.y * view.zoom - 0.5) / view.zoom};
    }
    draw_list_look(check_draw_list(L, lua_tostring(L, 1)), view);
    return 0;
}

static int l_frame(lua_State *L) {
    lua_pushnumber(L, host_of(L)->alpha);
    lua_pushnumber(L, 1 / config_read(L, "").tick_rate);
    return 2;
}

void open_host_settings(lua_State *L) {
    static const luaL_Reg functions[] = {{"look", l_look}, {"frame", l_frame}, {0}};
    luaL_setfuncs(L, functions, 0);
}
