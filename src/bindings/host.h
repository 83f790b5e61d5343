/* What the functions of `rt` see of the program that runs them. */
#pragma once

#include "assets/assets.h"
#include "assets/saves.h"
#include "render/draw_list.h"
#include "render/text/fonts.h"
#include "script/script.h"

/* What rt.config has set. */
typedef struct Config {
    char title[256];
    int width, height;
    double tick_rate, dead_zone;
    bool pixel_art, fullscreen, pointer;
} Config;

/* In seconds. `physics` is world:step, and `update` the rest of the ticks. */
typedef struct Timing {
    double update, physics, draw;
} Timing;

typedef struct Host {
    Script script;
    Assets *assets;
    Fonts fonts;
    Saves *saves;
    Bytes inherited_saves; /* What the game wrote before rt.restart, as lua/saves.lua packs it. */
    DrawList *draw_list;   /* NULL outside rt.draw. */
    double alpha;          /* As given to rt.draw; 1 outside it. */
    char **arguments;
    int argument_count;
    bool reloadable; /* Loads are remembered, to be merged with later ones. */

    Timing usual; /* Of one tick and one frame, averaged over about a second. */

    /* Left by a run, for the frame loop. */
    int quit_status;
    double step_seconds;
    bool restart_wanted;
    bool text_wanted; /* rt.input.text has been called. */
    Vec2 caret;       /* Where it said that the typing shows, in canvas pixels. */
} Host;

static inline Host *host_of(lua_State *L) {
    return script_of(L)->host;
}

static inline Arena *host_arena(lua_State *L) {
    return script_of(L)->arena;
}

/* rt.tick: 0 while loading, 1 in the first update and the draws that follow it. */
static inline int64_t host_tick(lua_State *L) {
    return script_of(L)->state->now.tick;
}
