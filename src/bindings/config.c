#include "bindings/config.h"

#include "bindings/args.h"
#include "bindings/asset.h"
#include "bindings/environment.h"
#include "render/image.h"
#include "script/watchdog.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#define WHERE "rt.config"
#define LARGEST_SIDE 8192
#define DEFAULT_WATCHDOG 2 /* In seconds. */

/* In MiB. The arena's addresses are reserved before the game has run, with room for reloading a
 * game of the default size. That leaves room for this much. */
#define MOST_CONFIGURED_MEMORY 2048

static const char *const options[] = {
    "title",     "width", "height",      "tick_rate", "pixel_art", "fullscreen", "pointer",
    "dead_zone", "id",    "image_cache", "watchdog",  "memory",    "icon",       NULL};

Limits config_limits(const Host *host, const Config *config) {
    Limits fixed = host->fixed_limits;
    return (Limits){fixed.seconds ? fixed.seconds : config->limits.seconds,
                    fixed.bytes ? fixed.bytes : config->limits.bytes};
}

/* New limits must hold for the rest of the load that sets them. This may be a reload's, which needs
 * more memory than the game. The exact limit is set once the run is over. */
static void apply_limits_at_once(lua_State *L, bool time, bool memory) {
    Config config = config_read(L, "");
    const Host *host = host_of(L);
    Limits limits = config_limits(host, &config);
    if (time) watchdog_set_limit(limits.seconds);
    if (!memory || host->fixed_limits.bytes) return;
    size_t for_reload = RELOAD_MEMORY(arena_used(host_arena(L)));
    arena_set_limit(host_arena(L), limits.bytes > for_reload ? limits.bytes : for_reload);
}

/* The option is on top of the stack. Loading the image now reports a bad file at the game's line.
 */
static void check_icon(lua_State *L) {
    size_t longest = sizeof(Config){0}.icon - 1;
    check_string(L, -1, WHERE, "icon");
    if (lua_rawlen(L, -1) > longest)
        fail(L, WHERE, "the path of 'icon' is longer than the limit of %d bytes", (int)longest);
    check_asset_path(L, lua_gettop(L), WHERE, &image_asset, 0);
}

static int l_config(lua_State *L) {
    check_options(L, 1, WHERE, options);
    luaL_checkstack(L, 2 * sizeof options / sizeof *options, NULL);
    if (push_option(L, 1, "title")) check_string(L, -1, WHERE, "title");
    if (push_option(L, 1, "width")) check_whole(L, -1, WHERE, "width", 1, LARGEST_SIDE);
    if (push_option(L, 1, "height")) check_whole(L, -1, WHERE, "height", 1, LARGEST_SIDE);
    if (push_option(L, 1, "tick_rate")) check_range(L, -1, WHERE, "tick_rate", 1, 1000);
    if (push_option(L, 1, "pixel_art")) check_boolean(L, -1, WHERE, "pixel_art");
    if (push_option(L, 1, "fullscreen")) check_boolean(L, -1, WHERE, "fullscreen");
    if (push_option(L, 1, "pointer")) check_boolean(L, -1, WHERE, "pointer");
    if (push_option(L, 1, "dead_zone")) check_range(L, -1, WHERE, "dead_zone", 0, 0.9);
    bool has_time = push_option(L, 1, "watchdog");
    if (has_time) check_range(L, -1, WHERE, "watchdog", 0.1, NUMBER_LIMIT);
    bool has_memory = push_option(L, 1, "memory");
    if (has_memory) check_whole(L, -1, WHERE, "memory", LEAST_MEMORY, MOST_CONFIGURED_MEMORY);
    bool has_budget = push_option(L, 1, "image_cache");
    size_t budget =
        has_budget ? (size_t)check_whole(L, -1, WHERE, "image_cache", 1, 4095) << 20 : 0;
    if (push_option(L, 1, "icon")) check_icon(L);
    if (push_option(L, 1, "id")) {
        script_push_entry(L, "check_id");
        lua_insert(L, -2);
        lua_call(L, 1, 0);
    }
    /* This one applies at once, to the images that the script goes on to load. */
    if (has_budget) host_of(L)->assets->cache_budget = budget;
    environment_push(L, ENVIRONMENT_CONFIG);
    for (const char *const *name = options; *name; name++) {
        if (push_option(L, 1, *name)) lua_setfield(L, -2, *name);
    }
    if (has_time || has_memory) apply_limits_at_once(L, has_time, has_memory);
    return 0;
}

void open_config(lua_State *L) {
    lua_pushcfunction(L, l_config);
    lua_setfield(L, -2, "config");
}

static void set_title(Config *config, const char *title) {
    size_t length = strnlen(title, sizeof config->title - 1);
    while (length > 0 && (title[length] & 0xc0) == 0x80) length--; /* Cut between characters. */
    snprintf(config->title, sizeof config->title, "%.*s", (int)length, title);
}

Config config_read(lua_State *L, const char *default_title) {
    Config config = {.width = 800,
                     .height = 600,
                     .tick_rate = 60,
                     .dead_zone = 0.2,
                     .pointer = true,
                     .limits = {DEFAULT_WATCHDOG, ARENA_DEFAULT_CAPACITY}};
    set_title(&config, default_title);
    if (!L) return config;
    environment_push(L, ENVIRONMENT_CONFIG);
    /* lua_next never allocates, whereas lua_getfield could make a string for the name. */
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const char *name = lua_tostring(L, -2);
        if (strcmp(name, "title") == 0) set_title(&config, lua_tostring(L, -1));
        if (strcmp(name, "icon") == 0)
            snprintf(config.icon, sizeof config.icon, "%s", lua_tostring(L, -1));
        if (strcmp(name, "id") == 0)
            snprintf(config.id, sizeof config.id, "%s", lua_tostring(L, -1));
        if (strcmp(name, "width") == 0) config.width = (int)lua_tointeger(L, -1);
        if (strcmp(name, "height") == 0) config.height = (int)lua_tointeger(L, -1);
        if (strcmp(name, "tick_rate") == 0) config.tick_rate = lua_tonumber(L, -1);
        if (strcmp(name, "dead_zone") == 0) config.dead_zone = lua_tonumber(L, -1);
        if (strcmp(name, "watchdog") == 0) config.limits.seconds = lua_tonumber(L, -1);
        if (strcmp(name, "memory") == 0)
            config.limits.bytes = (size_t)lua_tointeger(L, -1) * MEBIBYTE;
        if (strcmp(name, "pixel_art") == 0) config.pixel_art = lua_toboolean(L, -1);
        if (strcmp(name, "pointer") == 0) config.pointer = lua_toboolean(L, -1);
        if (strcmp(name, "fullscreen") == 0) config.fullscreen = lua_toboolean(L, -1);
    }
    lua_pop(L, 1);
    return config;
}
