/* rt.map: loading a map, its fields, and finding what is in it. */
#include "bindings/map/map.h"

#include "bindings/args.h"
#include "bindings/asset.h"
#include "bindings/host.h"
#include "bindings/map/bodies.h"
#include "bindings/map/draw.h"
#include "bindings/map/handle.h"
#include "bindings/map/values.h"
#include "render/image.h"
#include "tilemap/tiled/tiled.h"

#include <lauxlib.h>
#include <string.h>

static bool load_image(Assets *assets, const char *name, const Color *key, MapImage *image,
                       Error *error) {
    uint32_t variant = key ? IMAGE_COLOR_KEY((uint32_t)(key->r << 16 | key->g << 8 | key->b)) : 0;
    AssetId id = assets_load(assets, &image_asset, name, variant, error);
    if (id) *image = (MapImage){id, image_of(assets, id)->width, image_of(assets, id)->height};
    return id;
}

static void *decode(Assets *assets, Asset *asset, Error *error) {
    return tiled_read(assets, asset, load_image, error);
}

static void destroy(void *map) {
    map_free(map);
}

static const AssetType map_asset = {decode, destroy};

/* Whether the layer, or a group that contains it, has this name. A NULL name matches any layer. */
static bool layer_is_within(const MapLayer *layer, const char *name) {
    while (name && layer && strcmp(layer->name, name) != 0) layer = layer->group;
    return layer;
}

static int l_load(lua_State *L) {
    push_asset(L, check_asset_path(L, 1, "rt.map.load", &map_asset, 0), MAP_META);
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

static int cell_at(double position, int size) {
    return (int)fmin(fmax(floor(position / size), INT_MIN), INT_MAX);
}

static int l_tile_at(lua_State *L) {
    const char *where = "map:tile_at";
    const Map *map = check_map(L, where);
    double x = check_number(L, 2, where, "x"), y = check_number(L, 3, where, "y");
    const char *name = check_layer_name(L, 4, where, map);
    const MapLayer *front = NULL;
    int column = 0, row = 0;
    for (const MapLayer *layer = map->layers; layer; layer = layer->next) {
        int across = cell_at(x - layer->offset.x, map->tile_width);
        int down = cell_at(y - layer->offset.y, map->tile_height);
        if (!layer_is_within(layer, name) || !(layer_cell(layer, across, down) & TILE_ID_MASK))
            continue;
        front = layer;
        column = across;
        row = down;
    }
    lua_pushnil(L);
    if (front) push_map_cell(L, map, front, column, row);
    return 1;
}

static const luaL_Reg methods[] = {{"draw", l_map_draw},
                                   {"draw_tile", l_map_draw_tile},
                                   {"add_to", l_map_add_to},
                                   {"layers", l_layers},
                                   {"layer", l_layer},
                                   {"objects", l_objects},
                                   {"object", l_object},
                                   {"tile_at", l_tile_at},
                                   {0}};

/* The fields before FIELD_CLASS are whole numbers. */
enum { FIELD_CLASS = 8, FIELD_BACKGROUND, FIELD_PROPERTIES, FIELD_COUNT };
static const char *const fields[FIELD_COUNT] = {
    "x",          "y",           "width", "height",     "columns",   "rows",
    "tile_width", "tile_height", "class", "background", "properties"};

static void push_field(lua_State *L, const Map *map, int field) {
    lua_Integer w = map->tile_width, h = map->tile_height;
    const lua_Integer numbers[FIELD_CLASS] = {map->column * w,
                                              map->row * h,
                                              map->columns * w,
                                              map->rows * h,
                                              map->columns,
                                              map->rows,
                                              w,
                                              h};
    char color[10];
    color_format(map->background, color);
    if (field < FIELD_CLASS) lua_pushinteger(L, numbers[field]);
    if (field == FIELD_CLASS) lua_pushstring(L, map->class_name[0] ? map->class_name : NULL);
    if (field == FIELD_BACKGROUND) lua_pushstring(L, map->has_background ? color : NULL);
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
