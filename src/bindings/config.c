#include "bindings/config.h"

#include "bindings/args.h"
#include "bindings/environment.h"

#include <stdio.h>
#include <string.h>

#define WHERE "rt.config"
#define LARGEST_SIDE 8192

static const char *const options[] = {"title",     "width",       "height",  "tick_rate",
                                      "pixel_art", "fullscreen",  "pointer", "dead_zone",
                                      "id",        "image_cache", NULL};

static int l_config(lua_State *L) {
    check_options(L, 1, WHERE, options);
    if (push_option(L, 1, "title")) check_string(L, -1, WHERE, "title");
    if (push_option(L, 1, "width")) check_whole(L, -1, WHERE, "width", 1, LARGEST_SIDE);
    if (push_option(L, 1, "height")) check_whole(L, -1, WHERE, "height", 1, LARGEST_SIDE);
    if (push_option(L, 1, "tick_rate")) check_range(L, -1, WHERE, "tick_rate", 1, 1000);
    if (push_option(L, 1, "pixel_art")) check_boolean(L, -1, WHERE, "pixel_art");
    if (push_option(L, 1, "fullscreen")) check_boolean(L, -1, WHERE, "fullscreen");
    if (push_option(L, 1, "pointer")) check_boolean(L, -1, WHERE, "pointer");
    if (push_option(L, 1, "dead_zone")) check_range(L, -1, WHERE, "dead_zone", 0, 0.9);
    bool has_budget = push_option(L, 1, "image_cache");
    size_t budget =
        has_budget ? (size_t)check_whole(L, -1, WHERE, "image_cache", 1, 4095) << 20 : 0;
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
    Config config = {
        .width = 800, .height = 600, .tick_rate = 60, .dead_zone = 0.2, .pointer = true};
    set_title(&config, default_title);
    if (!L) return config;
    environment_push(L, ENVIRONMENT_CONFIG);
    /* lua_next never allocates, whereas lua_getfield could make a string for the name. */
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        const char *name = lua_tostring(L, -2);
        if (strcmp(name, "title") == 0) set_title(&config, lua_tostring(L, -1));
        if (strcmp(name, "id") == 0)
            snprintf(config.id, sizeof config.id, "%s", lua_tostring(L, -1));
        if (strcmp(name, "width") == 0) config.width = (int)lua_tointeger(L, -1);
        if (strcmp(name, "height") == 0) config.height = (int)lua_tointeger(L, -1);
        if (strcmp(name, "tick_rate") == 0) config.tick_rate = lua_tonumber(L, -1);
        if (strcmp(name, "dead_zone") == 0) config.dead_zone = lua_tonumber(L, -1);
        if (strcmp(name, "pixel_art") == 0) config.pixel_art = lua_toboolean(L, -1);
        if (strcmp(name, "pointer") == 0) config.pointer = lua_toboolean(L, -1);
        if (strcmp(name, "fullscreen") == 0) config.fullscreen = lua_toboolean(L, -1);
    }
    lua_pop(L, 1);
    return config;
}
