#include "bindings/map/handle.h"

#include "bindings/args.h"
#include "bindings/asset.h"
#include "bindings/host.h"

#include <string.h>

Map *check_map(lua_State *L, const char *where) {
    bool has_base = lua_istable(L, 1) && push_option(L, 1, "_base");
    AssetId id = check_asset(L, has_base ? lua_gettop(L) : 1, where, "self", MAP_META, "a map");
    if (has_base) lua_pop(L, 1);
    return asset_data_to_build_from(L, id);
}

/* The registry's key for the table of helpers. */
#define HELPERS "runtime.map_helpers"

void call_map_helper(lua_State *L, const char *name, int count) {
    lua_getfield(L, LUA_REGISTRYINDEX, HELPERS);
    lua_getfield(L, -1, name);
    lua_replace(L, -2);
    lua_insert(L, -count - 1);
    lua_call(L, count, 1);
}

int l_map_hand_over(lua_State *L) {
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, HELPERS);
    return 0;
}

const MapLayer *find_layer(const Map *map, const char *name) {
    const MapLayer *layer = map->layers;
    while (layer && strcmp(layer->name, name) != 0) layer = layer->next;
    return layer;
}

const char *check_layer_name(lua_State *L, int index, const char *where, const Map *map) {
    if (lua_isnoneornil(L, index)) return NULL;
    const char *name = check_string(L, index, where, "layer");
    if (find_layer(map, name)) return name;
    Suggestion suggestion = {.wrong = name};
    for (const MapLayer *layer = map->layers; layer; layer = layer->next)
        suggestion_offer(&suggestion, layer->name);
    Error error;
    suggestion_explain(&suggestion, "layer", &error);
    fail(L, where, "%s: %s", map->name, error.message);
}

bool layer_is_within(const MapLayer *layer, const char *name) {
    while (name && layer && strcmp(layer->name, name) != 0) layer = layer->group;
    return layer;
}

static uint32_t check_flip(lua_State *L, int index, const char *where, const char *name,
                           uint32_t flip) {
    if (!push_option(L, index, name)) return 0;
    bool is_set = check_boolean(L, -1, where, name);
    lua_pop(L, 1);
    return is_set ? flip : 0;
}

uint32_t check_flips(lua_State *L, int index, const char *where) {
    uint32_t flips = check_flip(L, index, where, "flip_x", TILE_FLIP_X);
    flips |= check_flip(L, index, where, "flip_y", TILE_FLIP_Y);
    return flips | check_flip(L, index, where, "flip_diagonal", TILE_FLIP_DIAGONAL);
}

Vec2 optional_position(lua_State *L, int index, const char *where) {
    Vec2 position = {0, 0};
    if (!lua_isnoneornil(L, index)) position.x = check_number(L, index, where, "x");
    if (!lua_isnoneornil(L, index + 1)) position.y = check_number(L, index + 1, where, "y");
    return position;
}
