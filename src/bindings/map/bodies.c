#include "bindings/map/bodies.h"

#include "bindings/args.h"
#include "bindings/map/cells.h"
#include "bindings/map/handle.h"
#include "bindings/map/values.h"
#include "physics/physics.h"
#include "script/watchdog.h"
#include "tilemap/colliders.h"
#include "tilemap/tiled/limits.h"

#include <lauxlib.h>
#include <string.h>

_Static_assert(COLLIDER_MOST_CORNERS <= POLYGON_POINT_LIMIT, "every polygon must fit in one body");

/* Positions on the Lua stack: the two arguments, a list with each layer's colliders, the list to
 * return, the current layer's cache of `data` tables, and the options of the body being made. */
enum { MAP = 1, WORLD, COLLIDERS, RESULTS, DATA_CACHE, OPTIONS };

/* What stays the same during one call. */
typedef struct Job {
    const char *where;
    const Map *map;
    Vec2 position;
    size_t count; /* Of the colliders in COLLIDERS. */
} Job;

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

static void mark_tile_data(lua_State *L, const ColliderSource *source, Vec2 position) {
    lua_pushvalue(L, MAP);
    lua_setfield(L, -2, "map");
    lua_pushinteger(L, (lua_Integer)(source->merge_key ^ collider_layer_hash(source->layer)));
    lua_setfield(L, -2, "_kind");
    if (position.x != 0) set_float(L, "_x", position.x);
    if (position.y != 0) set_float(L, "_y", position.y);
}

/* Sets the option `data`. The bodies of one object share a table, and so do those that come from
 * cells of one layer that have the same class and properties. */
static void set_data(lua_State *L, const ColliderSource *source, Vec2 position) {
    lua_Integer key =
        source->object ? source->object - source->layer->objects : (lua_Integer)source->merge_key;
    if (lua_rawgeti(L, DATA_CACHE, key) == LUA_TNIL) {
        lua_pop(L, 1);
        push_data(L, source);
        if (!source->object) mark_tile_data(L, source, position);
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
_Noreturn static void undo_and_fail(lua_State *L, const Job *job, const ColliderSource *source) {
    const char *cause = lua_isstring(L, -1) ? lua_tostring(L, -1) : "a body could not be made";
    Error error;
    collider_explain(job->map, source, cause, &error);
    for (lua_Integer i = 1; lua_rawgeti(L, RESULTS, i) != LUA_TNIL; i++) {
        lua_getfield(L, -1, "remove");
        lua_insert(L, -2);
        lua_call(L, 1, 0);
    }
    fail(L, job->where, "%s", error.message);
}

static void check_is_world(lua_State *L, const char *where) {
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

/* Works out the colliders of a layer, and appends them to COLLIDERS. `cells` may be NULL. */
static void collect_layer(lua_State *L, Job *job, const MapLayer *layer, const CellSource *cells) {
    Error error;
    MapColliders built;
    watchdog_shield();
    bool ok =
        colliders_of_layer(job->map, layer, cells, MAP_MOST_COLLIDERS - job->count, &built, &error);
    job->count += built.count;
    lua_pushcfunction(L, copy_colliders);
    lua_pushlightuserdata(L, &built);
    int status = lua_pcall(L, 1, 1, 0);
    colliders_free(&built);
    watchdog_unshield();
    if (status != LUA_OK) lua_error(L);
    if (!ok) fail(L, job->where, "%s", error.message);
    lua_rawseti(L, COLLIDERS, (lua_Integer)lua_rawlen(L, COLLIDERS) + 1);
}

static void collect_layers(lua_State *L, Job *job, bool with_objects) {
    lua_settop(L, WORLD);
    lua_newtable(L);
    for (const MapLayer *layer = job->map->layers; layer; layer = layer->next) {
        if (layer->kind != LAYER_TILES && !(with_objects && layer->object_count)) continue;
        LayerCells cells = push_layer_cells(L, job->map, layer);
        CellSource source = {job->map->extent, read_layer_cell, &cells};
        bool differs = cells.changed || cells.filled;
        /* An edit may have spread the tiles of a changed map beyond what set_tile allows. */
        if (differs && cell_range_count(source.range) > MAP_MOST_CELLS)
            fail(L, job->where, "the tiles of %s lie too far apart to be changed", job->map->name);
        collect_layer(L, job, layer, differs ? &source : NULL);
        lua_settop(L, COLLIDERS);
    }
}

static const char *const constructors[] = {"box", "circle", "capsule", "polygon", "chain"};

/* Each of these pushes what becomes of a collider, whose OPTIONS have been set. */
typedef void Maker(lua_State *L, const Job *job, const Collider *collider);

static void push_body_of(lua_State *L, const Job *job, const Collider *collider) {
    lua_getfield(L, WORLD, constructors[collider->kind]);
    lua_pushvalue(L, WORLD);
    lua_pushvalue(L, OPTIONS);
    if (lua_pcall(L, 2, 1, 0) != LUA_OK) undo_and_fail(L, job, &collider->source);
}

static void push_wall_of(lua_State *L, const Job *job, const Collider *collider) {
    lua_createtable(L, 0, 6);
    set_text(L, "shape", constructors[collider->kind]);
    set_float(L, "x", job->position.x + collider->x);
    set_float(L, "y", job->position.y + collider->y);
    set_float(L, "w", collider->w);
    set_float(L, "h", collider->h);
    lua_pushvalue(L, OPTIONS);
    lua_setfield(L, -2, "options");
}

/* Leaves RESULTS on top of the stack. */
static void make_all(lua_State *L, const Job *job, Maker *make) {
    lua_settop(L, COLLIDERS);
    lua_createtable(L, (int)job->count, 0);
    lua_Integer made = 0;
    for (lua_Integer layer = 1; lua_rawgeti(L, COLLIDERS, layer) != LUA_TNIL; layer++) {
        const MapColliders *colliders = lua_touserdata(L, -1);
        lua_pop(L, 1);
        if (colliders->count) lua_newtable(L);
        for (size_t i = 0; i < colliders->count; i++) {
            const Collider *collider = &colliders->all[i];
            lua_settop(L, DATA_CACHE);
            lua_createtable(L, 0, 8);
            set_shape(L, collider, colliders, job->position);
            set_options(L, &collider->source);
            set_data(L, &collider->source, job->position);
            make(L, job, collider);
            lua_rawseti(L, RESULTS, ++made);
        }
        lua_settop(L, RESULTS);
    }
    lua_settop(L, RESULTS);
}

static int add_bodies(lua_State *L) {
    Job job = {.where = "map:add_to"};
    job.map = check_map(L, job.where);
    job.position = optional_position(L, 3, job.where);
    lua_settop(L, WORLD);
    check_is_world(L, job.where);
    collect_layers(L, &job, true);
    make_all(L, &job, push_body_of);
    lua_pushvalue(L, MAP);
    lua_pushvalue(L, WORLD);
    lua_pushnumber(L, job.position.x);
    lua_pushnumber(L, job.position.y);
    call_map_helper(L, "note_placement", 4);
    lua_settop(L, RESULTS);
    return 1;
}

int l_map_add_to(lua_State *L) {
    return watchdog_excuse(L, add_bodies);
}

static Job start_job(lua_State *L, const char *where) {
    const Map *map = check_map(L, where);
    return (Job){where, map, .position = optional_position(L, 2, where)};
}

int l_map_walls(lua_State *L) {
    Job job = start_job(L, "map:add_to");
    collect_layers(L, &job, false);
    make_all(L, &job, push_wall_of);
    return 1;
}

static uint32_t read_only_cell(const void *cell, int column, int row) {
    (void)column;
    (void)row;
    return *(const uint32_t *)cell;
}

int l_map_cell_walls(lua_State *L) {
    enum { LAYER = 4, COLUMN, ROW, CELL };
    Job job = start_job(L, "map:set_tile");
    const MapLayer *layer = check_tile_layer(L, LAYER, job.where, job.map);
    int column = (int)luaL_checkinteger(L, COLUMN), row = (int)luaL_checkinteger(L, ROW);
    uint32_t cell = (uint32_t)luaL_checkinteger(L, CELL);
    lua_settop(L, WORLD);
    lua_newtable(L);
    CellSource source = {{column, row, column + 1, row + 1}, read_only_cell, &cell};
    if (cell) collect_layer(L, &job, layer, &source);
    make_all(L, &job, push_wall_of);
    return 1;
}
