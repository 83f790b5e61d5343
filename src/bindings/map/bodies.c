#include "bindings/map/bodies.h"

#include "bindings/args.h"
#include "bindings/map/cells.h"
#include "bindings/map/handle.h"
#include "bindings/map/values.h"
#include "physics/physics.h"
#include "script/watchdog.h"
#include "tilemap/colliders.h"

#include <lauxlib.h>
#include <string.h>

_Static_assert(COLLIDER_MOST_CORNERS <= POLYGON_POINT_LIMIT, "every polygon must fit in one body");

/* Positions on the Lua stack: the two arguments, the memory of the colliders, the list of bodies to
 * return, the current layer's cache of `data` tables, and the options of the body being made. */
enum { MAP = 1, WORLD, COLLIDERS, BODIES, DATA_CACHE, OPTIONS };

static const char *const where = "map:add_to";

static void push_data(lua_State *L, const ColliderSource *source) {
    const MapObject *shape = source->shape;
    if (source->object) {
        push_map_object(L, source->layer, source->object);
        return;
    }
    lua_newtable(L);
    set_text(L, "layer", source->layer->name);
    set_text(L, "class", source->tile->class_name);
    if (shape) set_text(L, "class", shape->class_name);
    set_properties(L, shape ? shape->properties : NULL, source->tile->properties);
}

/* Sets the option `data`. The bodies of one object share a table, and so do those that come from
 * cells of one layer that have the same class and properties. */
static void set_data(lua_State *L, const ColliderSource *source) {
    lua_Integer key =
        source->object ? source->object - source->layer->objects : (lua_Integer)source->merge_key;
    if (lua_rawgeti(L, DATA_CACHE, key) == LUA_TNIL) {
        lua_pop(L, 1);
        push_data(L, source);
        if (!source->object && lua_istable(L, MAP)) {
            lua_pushvalue(L, MAP);
            lua_setfield(L, -2, "map");
        }
        lua_pushvalue(L, -1);
        lua_rawseti(L, DATA_CACHE, key);
    }
    lua_setfield(L, OPTIONS, "data");
}

static void set_options(lua_State *L, const ColliderSource *source) {
    static const char *const passed[] = {"friction", "restitution", "layer"};
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++) {
        const MapProperty *property = collider_property(source, passed[i]);
        if (!property) continue;
        push_property(L, property);
        lua_setfield(L, OPTIONS, passed[i]);
    }
    lua_pushboolean(L, source->one_way);
    lua_setfield(L, OPTIONS, "one_way");
    lua_pushboolean(L, source->sensor);
    lua_setfield(L, OPTIONS, "sensor");
    lua_pushboolean(L, false);
    lua_setfield(L, OPTIONS, "color");
    if (source->object) set_text(L, "name", source->object->name);
    set_data(L, source);
}

static void set_shape(lua_State *L, const Collider *collider, const MapColliders *colliders,
                      Vec2 position) {
    double r = collider->kind == COLLIDER_CIRCLE ? collider->w / 2 : 0;
    set_float(L, "x", position.x + collider->x + r);
    set_float(L, "y", position.y + collider->y + r);
    if (collider->kind == COLLIDER_CIRCLE) {
        set_float(L, "r", r);
    } else if (collider->kind == COLLIDER_BOX || collider->kind == COLLIDER_CAPSULE) {
        set_float(L, "w", collider->w);
        set_float(L, "h", collider->h);
        if (collider->angle != 0) set_float(L, "angle", collider->angle);
    } else {
        lua_createtable(L, 2 * collider->corner_count, 0);
        for (int i = 0; i < 2 * collider->corner_count; i++) {
            Vec2 corner = colliders->corners[collider->first_corner + (size_t)i / 2];
            lua_pushnumber(L, i % 2 ? corner.y : corner.x);
            lua_rawseti(L, -2, i + 1);
        }
        lua_setfield(L, OPTIONS, "points");
    }
}

/* Removes the bodies made so far, so that a map is added whole or not at all. Then raises the error
 * that is on top of the stack, naming the part of the map that caused it. */
_Noreturn static void undo_and_fail(lua_State *L, const Map *map, const ColliderSource *source) {
    const char *cause = lua_isstring(L, -1) ? lua_tostring(L, -1) : "a body could not be made";
    Error error;
    collider_explain(map, source, cause, &error);
    for (lua_Integer i = 1; lua_rawgeti(L, BODIES, i) != LUA_TNIL; i++) {
        lua_getfield(L, -1, "remove");
        lua_insert(L, -2);
        lua_call(L, 1, 0);
    }
    fail(L, where, "%s", error.message);
}

static void check_is_world(lua_State *L) {
    if (luaL_getmetafield(L, WORLD, "__name") != LUA_TSTRING || !lua_isuserdata(L, WORLD) ||
        strcmp(lua_tostring(L, -1), "world") != 0) {
        fail_value(L, WORLD, where, "world", "a physics world");
    }
}

/* Moves colliders into a userdata, which it pushes, so that a later error cannot leak them. */
static int copy_colliders(lua_State *L) {
    const MapColliders *from = lua_touserdata(L, 1);
    size_t all_size = from->count * sizeof(Collider),
           corners_size = from->corner_count * sizeof(Vec2);
    MapColliders *copy = lua_newuserdatauv(L, sizeof *copy + all_size + corners_size, 0);
    *copy = *from;
    copy->all = (Collider *)(copy + 1);
    copy->corners = (Vec2 *)(copy->all + from->count);
    if (all_size) memcpy(copy->all, from->all, all_size);
    if (corners_size) memcpy(copy->corners, from->corners, corners_size);
    return 1;
}

/* Ends the shield under which `built` was made, and frees it. Pushes and returns a copy. */
static const MapColliders *push_colliders(lua_State *L, MapColliders *built) {
    lua_pushcfunction(L, copy_colliders);
    lua_pushlightuserdata(L, built);
    int status = lua_pcall(L, 1, 1, 0);
    colliders_free(built);
    watchdog_unshield();
    if (status != LUA_OK) lua_error(L);
    return lua_touserdata(L, -1);
}

static const char *const constructors[] = {"box", "circle", "capsule", "polygon", "chain"};

static int add_bodies(lua_State *L) {
    const Map *map = check_map(L, where);
    Vec2 position = optional_position(L, 3, where);
    lua_settop(L, WORLD);
    check_is_world(L);
    Error error;
    MapColliders built;
    lua_settop(L, WORLD);
    watchdog_shield();
    bool ok = colliders_of_map(map, !lua_istable(L, MAP), &built, &error);
    const MapColliders *colliders = push_colliders(L, &built);
    if (!ok) fail(L, where, "%s", error.message);

    lua_createtable(L, (int)colliders->count, 0);
    for (size_t i = 0; i < colliders->count; i++) {
        const Collider *collider = &colliders->all[i];
        bool same_layer = i > 0 && collider->source.layer == collider[-1].source.layer;
        lua_settop(L, same_layer ? DATA_CACHE : BODIES);
        if (!same_layer) lua_newtable(L);
        lua_createtable(L, 0, 8);
        set_shape(L, collider, colliders, position);
        set_options(L, &collider->source);
        lua_getfield(L, WORLD, constructors[collider->kind]);
        lua_pushvalue(L, WORLD);
        lua_pushvalue(L, OPTIONS);
        if (lua_pcall(L, 2, 1, 0) != LUA_OK) undo_and_fail(L, map, &collider->source);
        lua_rawseti(L, BODIES, (lua_Integer)i + 1);
    }
    lua_settop(L, BODIES);
    return 1;
}

int l_map_add_to(lua_State *L) {
    return watchdog_excuse(L, add_bodies);
}

int l_map_extent(lua_State *L) {
    CellRange extent = check_map(L, where)->extent;
    lua_pushinteger(L, extent.left);
    lua_pushinteger(L, extent.top);
    lua_pushinteger(L, extent.right - 1);
    lua_pushinteger(L, extent.bottom - 1);
    return 4;
}

int l_map_walls(lua_State *L) {
    /* The arguments are then rearranged, so that set_options finds the stack as it expects. */
    enum { LAYER = 2, LEFT, TOP, SIDE, KNOWN_ARGUMENT, CACHE_ARGUMENT };
    enum { KNOWN = WORLD, WALLS = BODIES };
    const Map *map = check_map(L, where);
    const MapLayer *layer = check_tile_layer(L, LAYER, where, map);
    int left = (int)luaL_checkinteger(L, LEFT), top = (int)luaL_checkinteger(L, TOP);
    int side = (int)luaL_checkinteger(L, SIDE);
    luaL_checktype(L, KNOWN_ARGUMENT, LUA_TTABLE);
    luaL_checktype(L, CACHE_ARGUMENT, LUA_TTABLE);
    LayerCells cells = push_layer_cells(L, map, layer);
    Error error;
    MapColliders built;
    watchdog_shield();
    bool ok = colliders_of_cells(map, layer, (CellRange){left, top, left + side, top + side},
                                 read_layer_cell, &cells, &built, &error);
    const MapColliders *colliders = push_colliders(L, &built);
    if (!ok) fail(L, where, "%s", error.message);
    lua_replace(L, COLLIDERS);
    lua_copy(L, KNOWN_ARGUMENT, KNOWN);
    lua_copy(L, CACHE_ARGUMENT, DATA_CACHE);
    lua_createtable(L, 3 * (int)colliders->count, 0);
    lua_replace(L, WALLS);

    uint64_t layer_hash = collider_layer_hash(layer);
    for (size_t i = 0; i < colliders->count; i++) {
        const Collider *collider = &colliders->all[i];
        lua_Integer key = (lua_Integer)(collider_hash(colliders, collider) ^ layer_hash);
        lua_Integer first = 3 * (lua_Integer)i + 1;
        bool is_known = lua_rawgeti(L, KNOWN, key) != LUA_TNIL;
        lua_settop(L, DATA_CACHE);
        lua_pushinteger(L, key);
        lua_rawseti(L, WALLS, first);
        lua_pushstring(L, constructors[collider->kind]);
        lua_rawseti(L, WALLS, first + 1);
        if (is_known) {
            lua_pushboolean(L, false);
        } else {
            lua_createtable(L, 0, 8);
            set_shape(L, collider, colliders, (Vec2){0, 0});
            set_options(L, &collider->source);
        }
        lua_rawseti(L, WALLS, first + 2);
    }
    lua_settop(L, WALLS);
    return 1;
}
