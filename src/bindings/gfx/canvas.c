#include "bindings/gfx/canvas.h"

#include "bindings/config.h"
#include "bindings/gfx/gfx.h"
#include "bindings/gfx/pose.h"
#include "bindings/gfx/shader.h"
#include "bindings/gfx/surface.h"
#include "bindings/host.h"

#include <string.h>

static bool is_attached(const DrawList *draw_list, const Surface *canvas) {
    for (int i = 0; canvas->id && i < draw_list->target_depth; i++) {
        if (draw_list->outer[i].surface == canvas->id) return true;
    }
    return false;
}

static int l_attach(lua_State *L) {
    const char *where = "canvas:attach";
    Surface *canvas = check_surface(L, CANVAS, where);
    DrawList *draw_list = check_draw_list(L, where);
    surface_prepare(L, 1);
    if (is_attached(draw_list, canvas)) fail(L, where, "it is attached already");
    if (!draw_list_begin_canvas(draw_list, canvas->id, canvas->width, canvas->height))
        fail(L, where, "canvases and masks can only be nested %d deep", MOST_NESTED_TARGETS);
    note_caller(L, &host_of(L)->gfx.targets[draw_list->target_depth - 1]);
    shader_restore(L, where); /* This notices if one of its uniforms is this very canvas. */
    return 0;
}

static int l_detach(lua_State *L) {
    const char *where = "canvas:detach";
    Surface *canvas = check_surface(L, CANVAS, where);
    DrawList *draw_list = check_draw_list(L, where);
    if (!is_attached(draw_list, canvas)) fail(L, where, "it is not attached");
    if (draw_list_canvas(draw_list) != canvas->id)
        fail(L, where, "a canvas or a mask that was begun after it has not been finished");
    check_pushes_undone(L, draw_list, draw_list->first_push);
    draw_list_end_target(draw_list);
    if (!canvas->painted) canvas->edits = host_of(L)->gfx.edits;
    canvas->painted = true;
    shader_restore(L, where);
    return 0;
}

static int l_draw(lua_State *L) {
    const char *where = "canvas:draw";
    const Surface *canvas = check_surface(L, CANVAS, where);
    draw_region(L, 2, where, use_texture(L, 1, where, "self"),
                (Region){0, 0, canvas->width, canvas->height});
    return 0;
}

/* Outside rt.draw it is always true, so that no game can tell from it that it was rewound. */
static bool is_blank(lua_State *L, Surface *canvas) {
    DrawList *draw_list = host_of(L)->draw_list;
    if (!draw_list || !surface_has_texture(L, canvas)) return true;
    /* An edit may have changed what the canvas should show. A game that asks can paint it again,
     * and so has it emptied. One that never asks keeps its content. */
    if (canvas->painted && canvas->edits != host_of(L)->gfx.edits &&
        draw_list_begin_canvas(draw_list, canvas->id, canvas->width, canvas->height)) {
        draw_list_clear(draw_list, (Color){0});
        draw_list_end_target(draw_list);
        canvas->painted = false;
    }
    return !canvas->painted;
}

static int l_index(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"draw", l_draw}, {"attach", l_attach}, {"detach", l_detach}, {0}};
    static const char *const names[] = {"draw",  "attach", "detach", "blank",
                                        "width", "height", NULL};
    if (lua_type(L, 2) != LUA_TSTRING || strcmp(lua_tostring(L, 2), "blank") != 0)
        return surface_index(L, CANVAS, methods, names);
    lua_pushboolean(L, is_blank(L, lua_touserdata(L, 1)));
    return 1;
}

static int l_canvas(lua_State *L) {
    const char *where = "rt.gfx.canvas";
    Config screen = {0};
    if (lua_isnone(L, 1)) screen = config_read(L, "");
    int width =
        screen.width ? screen.width : check_whole(L, 1, where, "w", 1, SURFACE_LARGEST_SIDE);
    int height =
        screen.width ? screen.height : check_whole(L, 2, where, "h", 1, SURFACE_LARGEST_SIDE);
    surface_new(L, CANVAS, width, height);
    return 1;
}

void open_gfx_canvas(lua_State *L) {
    surface_define(L, CANVAS, l_index);
    lua_pushcfunction(L, l_canvas);
    lua_setfield(L, -2, "canvas");
}
