#include "bindings/gfx/frame.h"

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
}

void gfx_end_frame(lua_State *L) {
    draw_list_look(host_of(L)->draw_list, PLAIN_VIEW);
}
