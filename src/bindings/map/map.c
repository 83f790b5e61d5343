/* rt.map: loading a map, its fields, and finding what is in it. */
#include "bindings/map/map.h"

#include "bindings/args.h"
#include "bindings/asset.h"
#include "bindings/host.h"
#include "bindings/map/bodies.h"
#include "bindings/map/cells.h"
#include "bindings/map/draw.h"
#include "bindings/map/handle.h"
#include "bindings/map/values.h"
#include "core/hash.h"
#include "render/image.h"
#include "script/watchdog.h"
#include "tilemap/grid.h"
#include "tilemap/tiled/tiled.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

static bool load_image(Assets *assets, const char *name, const Color *key, MapImage *image,
                       Error *error) {
    uint32_t variant = key ? IMAGE_COLOR_KEY((uint32_t)(key->r << 16 | key->g << 8 | key->b)) : 0;
    AssetId id = assets_load(assets, &image_asset, name, variant, error);
    if (id) *image = (MapImage){id, image_of(assets, id)->width, image_of(assets, id)->height};
    return id;
}

/* Maps from rt.map.new all have this name, and are told apart by their variants. */
#define DESCRIBED "rt.map.new"

/* What l_describe is loading. Once decoded, a map keeps its description itself. */
static const char *new_description;

static void *decode(Assets *assets, Asset *asset, Error *error) {
    const Map *earlier = asset->data;
    const char *description = earlier ? earlier->description : new_description;
    Map *map = tiled_read(assets, asset, description, load_image, error);
    if (map && map->warning) fputs(map->warning, stderr);
    return map;
}

static void destroy(void *map) {
    map_free(map);
}

static const AssetType map_asset = {decode, destroy};

static int l_load(lua_State *L) {
    AssetId id = check_asset_path(L, 1, "rt.map.load", &map_asset, 0);
    const Asset *asset = assets_at(host_of(L)->assets, id);
    lua_settop(L, 0);
    if (tiled_is_world(asset->name)) {
        lua_pushstring(L, asset->name);
        call_map_helper(L, "load_world", 1);
        return 1;
    }
    push_asset(L, id, MAP_META);
    bool is_changed = push_map_state(L);
    lua_settop(L, 1);
    if (is_changed) call_map_helper(L, "load_again", 1);
    return 1;
}

static int l_world(lua_State *L) {
    const Map *file =
        asset_data_to_build_from(L, check_asset_path(L, 1, "rt.map.load", &map_asset, 0));
    lua_newtable(L);
    for (size_t i = 0; file->world && i < file->world->count; i++) {
        const WorldEntry *entry = &file->world->entries[i];
        lua_newtable(L);
        lua_pushstring(L, entry->file ? entry->file : entry->regexp);
        lua_setfield(L, -2, entry->file ? "path" : "regexp");
        set_float(L, "x", entry->position.x);
        set_float(L, "y", entry->position.y);
        set_float(L, "step_x", entry->step.x);
        set_float(L, "step_y", entry->step.y);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* The grid, layers and tilesets of a map made in Lua are an asset, so that they follow the files of
 * their images and tilesets. Equal descriptions share one. */
static int l_describe(lua_State *L) {
    const char *description = luaL_checkstring(L, 1);
    Assets *assets = host_of(L)->assets;
    uint32_t variant = (uint32_t)hash_bytes(description, strlen(description)) | 1;
    for (;; variant += 2) {
        Error error;
        watchdog_shield();
        new_description = description;
        AssetId id = assets_load(assets, &map_asset, DESCRIBED, variant, &error);
        new_description = NULL;
        watchdog_unshield();
        if (!id) {
            size_t prefix = strlen(DESCRIBED ": ");
            bool is_named = strncmp(error.message, DESCRIBED ": ", prefix) == 0;
            fail(L, DESCRIBED, "%s", error.message + (is_named ? prefix : 0));
        }
        const Map *map = assets_at(assets, id)->data;
        if (strcmp(map->description, description) != 0) continue;
        push_asset(L, id, MAP_META);
        return 1;
    }
}

static int l_name(lua_State *L) {
    lua_pushstring(L, check_map(L, "map")->name);
    return 1;
}

static int l_layers(lua_State *L) {
    const Map *map = check_map(L, "map:layers");
    lua_newtable(L);
    lua_Integer count = 0;
    for (const MapLayer *layer = map->layers; layer; layer = layer->next) {
        push_map_layer(L, layer);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int l_layer(lua_State *L) {
    const char *where = "map:layer";
    const Map *map = check_map(L, where);
    const MapLayer *layer = find_layer(map, check_string(L, 2, where, "name"));
    lua_pushnil(L);
    if (layer) push_map_layer(L, layer);
    return 1;
}

static int l_objects(lua_State *L) {
    const char *where = "map:objects";
    const Map *map = check_map(L, where);
    const char *name = check_layer_name(L, 2, where, map);
    lua_newtable(L);
    lua_Integer count = 0;
    for (const MapLayer *layer = map->layers; layer; layer = layer->next) {
        if (!layer_is_within(layer, name)) continue;
        for (size_t i = 0; i < layer->object_count; i++) {
            push_map_object(L, layer, &layer->objects[i]);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

static int l_object(lua_State *L) {
    const char *where = "map:object";
    const Map *map = check_map(L, where);
    if (!lua_isstring(L, 2)) fail_value(L, 2, where, "key", "an object's name or id");
    const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : NULL;
    int id = name ? 0 : check_whole(L, 2, where, "key", 0, INT_MAX);
    for (const MapLayer *layer = map->layers; layer; layer = layer->next) {
        for (size_t i = 0; i < layer->object_count; i++) {
            const MapObject *object = &layer->objects[i];
            if (name ? strcmp(object->name, name) != 0 : object->id != id) continue;
            push_map_object(L, layer, object);
            return 1;
        }
    }
    lua_pushnil(L);
    return 1;
}

static int l_copy(lua_State *L) {
    check_map(L, "map:copy");
    lua_settop(L, 1);
    call_map_helper(L, "copy", 1);
    return 1;
}

static const luaL_Reg methods[] = {{"draw", l_map_draw},
                                   {"draw_tile", l_map_draw_tile},
                                   {"add_to", l_map_add_to},
                                   {"layers", l_layers},
                                   {"layer", l_layer},
                                   {"objects", l_objects},
                                   {"object", l_object},
                                   {"tile_at", l_map_tile_at},
                                   {"get_tile", l_map_get_tile},
                                   {"set_tile", l_map_set_tile},
                                   {"cell_at", l_map_cell_at},
                                   {"cell_center", l_map_cell_center},
                                   {"copy", l_copy},
                                   {0}};

/* The fields before FIELD_CLASS are whole numbers. */
enum { FIELD_CLASS = 8, FIELD_BACKGROUND, FIELD_PROPERTIES, FIELD_ORIENTATION, FIELD_COUNT };
static const char *const fields[FIELD_COUNT] = {
    "x",          "y",           "width", "height",     "columns",    "rows",
    "tile_width", "tile_height", "class", "background", "properties", "orientation"};

static void push_field(lua_State *L, const Map *map, int field) {
    MapBox box = map_bounds(map);
    const lua_Integer numbers[FIELD_CLASS] = {llround(box.x),  llround(box.y),  llround(box.w),
                                              llround(box.h),  map->columns,    map->rows,
                                              map->tile_width, map->tile_height};
    char color[10];
    color_format(map->background, color);
    if (field < FIELD_CLASS) lua_pushinteger(L, numbers[field]);
    if (field == FIELD_CLASS) lua_pushstring(L, map->class_name[0] ? map->class_name : NULL);
    if (field == FIELD_BACKGROUND) lua_pushstring(L, map->has_background ? color : NULL);
    if (field == FIELD_ORIENTATION) lua_pushstring(L, map_orientations[map->orientation]);
    if (field == FIELD_PROPERTIES) push_properties(L, map->properties, NULL);
}

/* The maps' __index. Its upvalue is a table from each name to a method, or to a field's number. */
static int l_index(lua_State *L) {
    const Map *map = check_map(L, "map");
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, lua_upvalueindex(1));
    if (type == LUA_TNUMBER) push_field(L, map, (int)lua_tointeger(L, -1));
    if (type != LUA_TNIL) return 1;
    lua_copy(L, lua_upvalueindex(1), 1);
    fail_missing_field(L, "map", (const char *const[]){NULL});
}

static int l_newindex(lua_State *L) {
    fail(L, "map", "its fields can only be read");
}

void open_map(lua_State *L) {
    luaL_newmetatable(L, MAP_META);
    luaL_newlib(L, methods);
    for (int field = 0; field < FIELD_COUNT; field++) {
        lua_pushinteger(L, field);
        lua_setfield(L, -2, fields[field]);
    }
    lua_pushcclosure(L, l_index, 1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, l_newindex);
    lua_setfield(L, -2, "__newindex");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);

    lua_newtable(L);
    lua_pushcfunction(L, l_load);
    lua_setfield(L, -2, "load");
}

void open_host_map(lua_State *L) {
    static const luaL_Reg functions[] = {{"map_describe", l_describe},
                                         {"map_hand_over", l_map_hand_over},
                                         {"map_world", l_world},
                                         {"map_name", l_name},
                                         {"map_fill", l_map_fill},
                                         {"map_walls", l_map_walls},
                                         {"map_cell_walls", l_map_cell_walls},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "map_methods");
}
