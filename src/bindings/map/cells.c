#include "bindings/map/cells.h"

#include "bindings/args.h"
#include "bindings/environment.h"
#include "bindings/map/handle.h"
#include "bindings/map/values.h"
#include "tilemap/grid.h"
#include "tilemap/tiled/limits.h"

#include <lauxlib.h>
#include <limits.h>
#include <string.h>

#define FARTHEST_CELL 1000000000

/* It depends only on the place, so that changes stay where they are when a map is resized. */
static lua_Integer cell_key(int column, int row) {
    return (lua_Integer)row * ((lua_Integer)1 << 32) + column - ((lua_Integer)1 << 62);
}

static const MapLayer *find_tile_layer(const Map *map, const char *name) {
    const MapLayer *layer = map->layers;
    while (layer && (layer->kind != LAYER_TILES || strcmp(layer->name, name) != 0))
        layer = layer->next;
    return layer;
}

bool push_map_state(lua_State *L) {
    if (lua_istable(L, 1)) {
        lua_pushvalue(L, 1);
        return true;
    }
    environment_push(L, ENVIRONMENT_MAPS);
    lua_pushvalue(L, 1);
    bool is_changed = lua_rawget(L, -2) == LUA_TTABLE;
    lua_replace(L, -2);
    return is_changed;
}

/* Pushes state[field][name], and returns its type. */
static int push_of_layer(lua_State *L, int state, const char *field, const char *name) {
    if (!push_option(L, state, field)) lua_pushnil(L);
    if (!lua_istable(L, -1) || !push_option(L, lua_gettop(L), name)) lua_pushnil(L);
    return lua_type(L, -1);
}

LayerCells push_layer_cells(lua_State *L, const Map *map, const MapLayer *layer) {
    LayerCells cells = {L, map, .layer = layer};
    if (!push_map_state(L) || find_tile_layer(map, layer->name) != layer) return cells;
    int state = lua_gettop(L);
    if (push_of_layer(L, state, "_changed", layer->name) == LUA_TTABLE)
        cells.changed = lua_gettop(L);
    size_t size = (size_t)map->columns * (size_t)map->rows * sizeof(uint32_t);
    if (push_of_layer(L, state, "_filled", layer->name) == LUA_TSTRING && lua_rawlen(L, -1) == size)
        cells.filled = lua_tostring(L, -1);
    return cells;
}

uint32_t read_layer_cell(const void *layer_cells, int column, int row) {
    const LayerCells *cells = layer_cells;
    const Map *map = cells->map;
    if (cells->changed) {
        int type = lua_rawgeti(cells->L, cells->changed, cell_key(column, row));
        uint32_t cell = type == LUA_TNIL ? 0 : (uint32_t)lua_tointeger(cells->L, -1);
        lua_pop(cells->L, 1);
        if (type != LUA_TNIL && map_has_cell(map, column, row)) return cell;
    }
    if (!cells->filled) return layer_cell(cells->layer, column, row);
    if (!map_has_cell(map, column, row)) return 0;
    size_t index = (size_t)(row - map->row) * (size_t)map->columns + (size_t)(column - map->column);
    uint32_t cell;
    memcpy(&cell, cells->filled + index * sizeof cell, sizeof cell);
    return cell;
}

const MapLayer *check_tile_layer(lua_State *L, int index, const char *where, const Map *map) {
    const char *name = check_string(L, index, where, "layer");
    const MapLayer *layer = find_tile_layer(map, name);
    if (layer) return layer;
    check_layer_name(L, index, where, map);
    fail(L, where, "'%s' is not a tile layer", name);
}

static CellPlace check_place(lua_State *L, int index, const char *where) {
    int column = check_whole(L, index, where, "column", -FARTHEST_CELL, FARTHEST_CELL);
    return (CellPlace){column,
                       check_whole(L, index + 1, where, "row", -FARTHEST_CELL, FARTHEST_CELL)};
}

static Vec2 check_point(lua_State *L, const char *where) {
    double x = check_number(L, 2, where, "x");
    return (Vec2){x, check_number(L, 3, where, "y")};
}

/* A tile's id, a table such as { tile = 5, flip_x = true }, or nil, false or 0 for none. */
static uint32_t check_cell(lua_State *L, int index, const char *where, const Map *map) {
    if (!lua_toboolean(L, index)) return 0;
    int top = lua_gettop(L);
    uint32_t flips = 0;
    if (lua_istable(L, index)) {
        flips = check_flips(L, index, where);
        if (push_option(L, index, "tile")) index = lua_gettop(L);
    }
    if (lua_type(L, index) != LUA_TNUMBER)
        fail_value(L, index, where, "tile", "an id, a table such as {tile = 5}, or nil");
    uint32_t id = (uint32_t)check_whole(L, index, where, "tile", 0, TILE_ID_MASK);
    if (id && !map_tile(map, id)) fail(L, where, "the map's tilesets have no tile %u", id);
    lua_settop(L, top);
    return id ? id | flips : 0;
}

int l_map_get_tile(lua_State *L) {
    const char *where = "map:get_tile";
    const Map *map = check_map(L, where);
    const MapLayer *layer = check_tile_layer(L, 2, where, map);
    CellPlace place = check_place(L, 3, where);
    LayerCells cells = push_layer_cells(L, map, layer);
    const MapTile *tile = map_tile(map, read_layer_cell(&cells, place.column, place.row));
    lua_pushnil(L);
    if (tile) lua_pushinteger(L, tile->id);
    return 1;
}

int l_map_tile_at(lua_State *L) {
    const char *where = "map:tile_at";
    const Map *map = check_map(L, where);
    Vec2 point = check_point(L, where);
    const char *name = check_layer_name(L, 4, where, map);
    const MapLayer *front = NULL;
    CellPlace front_place = {0};
    uint32_t front_cell = 0;
    for (const MapLayer *layer = map->layers; layer; layer = layer->next) {
        if (layer->kind != LAYER_TILES || !layer_is_within(layer, name)) continue;
        lua_settop(L, 4);
        CellPlace place = map_cell_at(map, vec2_sub(point, layer->offset));
        LayerCells cells = push_layer_cells(L, map, layer);
        uint32_t cell = read_layer_cell(&cells, place.column, place.row);
        if (!map_tile(map, cell)) continue;
        front = layer;
        front_place = place;
        front_cell = cell;
    }
    lua_pushnil(L);
    if (front) push_map_cell(L, map, front, front_cell, front_place);
    return 1;
}

int l_map_cell_at(lua_State *L) {
    const Map *map = check_map(L, "map:cell_at");
    CellPlace place = map_cell_at(map, check_point(L, "map:cell_at"));
    lua_pushinteger(L, place.column);
    lua_pushinteger(L, place.row);
    return 2;
}

int l_map_cell_center(lua_State *L) {
    const Map *map = check_map(L, "map:cell_center");
    CellPlace place = check_place(L, 2, "map:cell_center");
    MapBox box = map_cell_bounds(map, place.column, place.row);
    lua_pushnumber(L, box.x + box.w / 2);
    lua_pushnumber(L, box.y + box.h / 2);
    return 2;
}

int l_map_set_tile(lua_State *L) {
    const char *where = "map:set_tile";
    const Map *map = check_map(L, where);
    const MapLayer *layer = check_tile_layer(L, 2, where, map);
    CellPlace place = check_place(L, 3, where);
    if (!map_has_cell(map, place.column, place.row)) {
        fail(L, where, "column %d, row %d is outside the map, which runs from %d, %d to %d, %d",
             place.column, place.row, map->column, map->row, map->column + map->columns - 1,
             map->row + map->rows - 1);
    }
    if (cell_range_count(map->extent) > MAP_MOST_CELLS) {
        fail(L, where,
             "the tiles of %s lie too far apart to be changed; the limit is a box of 8192 by 8192",
             map->name);
    }
    uint32_t cell = check_cell(L, 5, where, map);
    LayerCells cells = push_layer_cells(L, map, layer);
    uint32_t old = read_layer_cell(&cells, place.column, place.row);
    lua_settop(L, 2);
    lua_pushinteger(L, place.column);
    lua_pushinteger(L, place.row);
    lua_pushinteger(L, cell_key(place.column, place.row));
    lua_pushinteger(L, old);
    lua_pushinteger(L, cell);
    call_map_helper(L, "set", lua_gettop(L));
    return 0;
}

int l_map_fill(lua_State *L) {
    enum { ROWS = 2, CELLS, ROW };
    const char *where = "rt.map.new";
    const Map *map = check_map(L, where);
    lua_settop(L, ROWS);
    size_t size = (size_t)map->columns * (size_t)map->rows * sizeof(uint32_t);
    uint32_t *cells = lua_newuserdatauv(L, size, 0), *cell = cells;
    for (int row = 1; row <= map->rows; row++) {
        lua_settop(L, CELLS);
        bool has_row = lua_rawgeti(L, ROWS, row) != LUA_TNIL;
        if (has_row && !lua_istable(L, ROW)) fail_value(L, ROW, where, "row", "a list of tiles");
        for (int column = 1; column <= map->columns; column++) {
            if (has_row) lua_rawgeti(L, ROW, column);
            *cell++ = has_row ? check_cell(L, ROW + 1, where, map) : 0;
            lua_settop(L, ROW);
        }
    }
    lua_pushlstring(L, (const char *)cells, size);
    return 1;
}
