#include "bindings/map/handle.h"

#include "bindings/args.h"
#include "bindings/asset.h"
#include "bindings/host.h"

#include <string.h>

Map *check_map(lua_State *L, const char *where) {
    AssetId id = check_asset(L, 1, where, "self", MAP_META, "a map");
    return asset_data_to_build_from(L, id);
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
