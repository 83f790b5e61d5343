/* The Host: all that the functions of `rt` can reach outside the Lua state.
 *
 * sim/game.h owns it and fills it in, and a binding gets it with host_of. It is not part of a
 * snapshot, so it must hold nothing that a rewind should undo.
 *
 * The "host table" is a different thing: it is the Lua table of C functions that the runtime's own
 * Lua gets from `require "host"`. lua/host.meta.lua describes it. */
#pragma once

#include "assets/assets.h"
#include "assets/saves.h"
#include "bindings/gfx/state.h"
#include "render/draw_list.h"
#include "render/text/fonts.h"
#include "script/script.h"

/* How long one tick, frame or load may run, and how much memory the game may hold. */
typedef struct Limits {
    double seconds;
    size_t bytes;
} Limits;

/* The memory limit during a reload, for a game that uses `used` bytes. A reload holds two copies of
 * the program, and must work even when the game has reached its own limit. */
#define RELOAD_MEMORY(used) clamp_size(3 * (uint64_t)(used) + 64 * MEBIBYTE)

/* The options of rt.config, which lua/meta/rt.lua describes. */
typedef struct Config {
    char title[256];
    char icon[256];     /* Empty if it was not given. */
    char id[NAME_SIZE]; /* Empty if it was not given. */
    int width, height;
    double tick_rate, dead_zone;
    Limits limits;
    bool pixel_art, fullscreen, pointer;
} Config;

/* Real time in seconds. `physics` is the time in world:step, and `update` is the rest of the time
 * in rt.update. */
typedef struct Timing {
    double update, physics, draw;
} Timing;

/* What the game last put on the clipboard. `entry` is what ClipboardAccess.write returned then. */
typedef struct CopiedText {
    const char *text; /* NULL if it has copied nothing. */
    size_t entry;
} CopiedText;

/* sim/clipboard.h provides these. */
typedef struct ClipboardAccess {
    void *context;
    /* The result is valid until the next call. NULL if malloc fails. */
    const char *(*read)(void *context, CopiedText copied);
    size_t (*write)(void *context, const char *text, bool muted);
} ClipboardAccess;

/* A call of rt.input.rumble that has not yet reached its pad. */
typedef struct Rumble {
    bool wanted;
    double strength, seconds;
} Rumble;

typedef struct Host {
    Script script;
    Assets *assets;
    Fonts fonts;
    Saves *saves;
    Limits fixed_limits; /* Those that are not 0 overrule rt.config's. */
    ClipboardAccess clipboard;
    Bytes inherited_saves; /* Saves written before rt.restart, packed by lua/saves.lua. */
    DrawList *draw_list;   /* NULL outside rt.draw. */
    double alpha;          /* As given to rt.draw; 1 outside it. */
    GfxState gfx;
    char **arguments; /* rt.args. */
    int argument_count;
    bool reloadable; /* Whether to record what a load builds, which a later reload needs. */

    Timing usual; /* The cost of one tick and one frame, averaged over about a second. */

    /* Set by the bindings while the game runs, and read by the caller afterwards. */
    int quit_status;              /* The argument of rt.quit. */
    double step_seconds;          /* Real time spent in world:step. */
    Rumble rumbles[PLAYER_COUNT]; /* By pad. */
    Vec2 caret;                   /* The position given to rt.input.text, in screen pixels. */
    bool text_wanted;             /* rt.input.text has been called. */
    bool repeats_wanted;          /* rt.input.repeated has been called. */
    bool restart_wanted;          /* rt.restart has been called. */
    bool has_closing;             /* The game has defined rt.closing. */
    bool warned_of_quit;          /* The author has been told that the game replaces rt.quit. */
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
