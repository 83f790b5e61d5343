#include "bindings/gfx/frame.h"

#include "bindings/gfx/gfx.h"
#include "bindings/gfx/shader.h"
#include "bindings/gfx/surface.h"
#include "bindings/host.h"
#include "script/watchdog.h"

static void shield(bool raised) {
    if (raised) {
        watchdog_shield();
    } else {
        watchdog_unshield();
    }
}

void gfx_begin_frame(lua_State *L) {
    host_of(L)->draw_list->shield = shield;
    surfaces_begin_frame(L);
    shaders_begin_frame(L);
}

void gfx_end_frame(lua_State *L) {
    DrawList *draw_list = host_of(L)->draw_list;
    if (draw_list->target_depth > 0) {
        const SourcePlace *place = &host_of(L)->gfx.targets[draw_list->target_depth - 1];
        if (!draw_list_canvas(draw_list))
            fail_at(L, place, "rt.gfx.mask", "an error in its function left the mask unfinished");
        fail_at(L, place, "canvas:attach",
                "the canvas is still attached at the end of rt.draw; call canvas:detach");
    }
    check_pushes_undone(L, draw_list, 0);
    draw_list_look(draw_list, PLAIN_VIEW);
    surfaces_end_frame(L);
}
