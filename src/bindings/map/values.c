
#include "bindings/map/values.h"

#include "core/assert.h"
#include "tilemap/grid.h"

#include <lauxlib.h>

void set_text(lua_State *L, const char *name, const char *text) {
    if (!text[0]) return;
    lua_pushstring(L, text);
    lua_setfield(L, -2, name);
}

void set_float(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value + 0.0); /* No negative zero. */
    lua_setfield(L, -2, name);
}

static void set_integer(lua_State *L, const char *name, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

static void set_boolean(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

static void push_list(lua_State *L, const MapProperty *item) {
    lua_newtable(L);
    for (lua_Integer count = 0; item; item = item->next) {
        if (item->kind == PROPERTY_UNSET) {
            lua_pushboolean(L, false);
        } else {
            push_property(L, item);
        }
        lua_rawseti(L, -2, ++count);
    }
}

void push_property(lua_State *L, const MapProperty *property) {
    luaL_checkstack(L, 4, NULL);
    switch (property->kind) {
    case PROPERTY_UNSET:
        lua_pushnil(L);
        break;
    case PROPERTY_BOOLEAN:
        lua_pushboolean(L, property->number != 0);
        break;
    case PROPERTY_INTEGER:
        lua_pushinteger(L, (lua_Integer)property->number);
        break;
    case PROPERTY_FLOAT:
        lua_pushnumber(L, property->number);
        break;
    case PROPERTY_STRING:
        lua_pushstring(L, property->string);
        break;
    case PROPERTY_CLASS:
        push_properties(L, property->members, NULL);
        break;
    case PROPERTY_LIST:
        push_list(L, property->members);
        break;
    }
}

void push_properties(lua_State *L, const MapProperty *own, const MapProperty *inherited) {
    const MapProperty *const chains[] = {own, inherited};
    lua_newtable(L);
    /* Passes 0 and 1 add the properties of each list, and the first with a given name wins. An
     * unset property must hide those that it overrides, so a light userdata stands in for it.
     * Passes 2 and 3 turn those stand-ins into nil. */
    for (int pass = 0; pass < 4; pass++) {
        for (const MapProperty *property = chains[pass % 2]; property; property = property->next) {
            int held = lua_getfield(L, -1, property->name);
            lua_pop(L, 1);
            if (held != (pass < 2 ? LUA_TNIL : LUA_TLIGHTUSERDATA)) continue;
            if (pass < 2 && property->kind == PROPERTY_UNSET) {
                lua_pushlightuserdata(L, NULL);
            } else {
                push_property(L, property);
            }
            lua_setfield(L, -2, property->name);
        }
    }
}

void set_properties(lua_State *L, const MapProperty *own, const MapProperty *inherited) {
    push_properties(L, own, inherited);
    lua_setfield(L, -2, "properties");
}

void push_map_layer(lua_State *L, const MapLayer *layer) {
    static const char *const kinds[] = {"tiles", "objects", "image", "group"};
    lua_newtable(L);
    lua_pushstring(L, layer->name);
    lua_setfield(L, -2, "name");
    set_text(L, "kind", kinds[layer->kind]);
    set_text(L, "class", layer->class_name);
    lua_pushstring(L, layer->group ? layer->group->name : NULL);
    lua_setfield(L, -2, "group");
    set_boolean(L, "visible", layer->visible);
    set_float(L, "opacity", layer->opacity);
    set_float(L, "x", layer->offset.x);
    set_float(L, "y", layer->offset.y);
    set_properties(L, layer->properties, NULL);
}

static void set_box(lua_State *L, MapBox box) {
    set_float(L, "x", box.x);
    set_float(L, "y", box.y);
    set_float(L, "w", box.w);
    set_float(L, "h", box.h);
}

static void set_tile(lua_State *L, const MapTile *tile, uint32_t flips) {
    set_integer(L, "tile", tile->id);
    set_text(L, "tileset", tile->tileset->name);
    set_integer(L, "index", tile->id - tile->tileset->first_id);
    set_boolean(L, "flip_x", flips & TILE_FLIP_X);
    set_boolean(L, "flip_y", flips & TILE_FLIP_Y);
    set_boolean(L, "flip_diagonal", flips & TILE_FLIP_DIAGONAL);
}

static void set_points(lua_State *L, const MapObject *object) {
    lua_createtable(L, 2 * (int)object->point_count, 0);
    for (size_t i = 0; i < object->point_count; i++) {
        Vec2 point = map_turn(object->points[i], object->box.angle);
        lua_pushnumber(L, point.x + 0.0);
        lua_rawseti(L, -2, 2 * (lua_Integer)i + 1);
        lua_pushnumber(L, point.y + 0.0);
        lua_rawseti(L, -2, 2 * (lua_Integer)i + 2);
    }
    lua_setfield(L, -2, "points");
}

void push_map_object(lua_State *L, const MapLayer *layer, const MapObject *object) {
    static const char *const shapes[] = {"rect",    "ellipse",  "capsule", "point",
                                         "polygon", "polyline", "text",    "tile"};
    bool has_points = object->shape == MAP_POLYGON || object->shape == MAP_POLYLINE;
    lua_createtable(L, 0, 16);
    set_integer(L, "id", object->id);
    set_text(L, "name", object->name);
    set_text(L, "class", object->class_name);
    set_text(L, "layer", layer->name);
    set_text(L, "shape", shapes[object->shape]);
    set_box(L, object->box);
    set_float(L, "angle", has_points ? 0 : object->box.angle);
    set_boolean(L, "visible", object->visible);
    set_float(L, "opacity", object->opacity * layer->opacity);
    if (has_points) set_points(L, object);
    if (object->tile) set_tile(L, object->tile, object->box.flips);
    lua_pushstring(L, object->shape == MAP_TEXT ? object->text : NULL);
    lua_setfield(L, -2, "text");
    set_properties(L, object->properties, object->tile ? object->tile->properties : NULL);
}

void push_map_cell(lua_State *L, const Map *map, const MapLayer *layer, uint32_t cell,
                   CellPlace place) {
    const MapTile *tile = map_tile(map, cell);
    ASSERT(tile);
    MapBox box = map_cell_box(map, tile, cell, place.column, place.row, layer->offset);
    lua_createtable(L, 0, 16);
    set_tile(L, tile, box.flips);
    if (box.angle != 0) set_float(L, "angle", box.angle);
    set_text(L, "class", tile->class_name);
    set_text(L, "layer", layer->name);
    set_integer(L, "column", place.column);
    set_integer(L, "row", place.row);
    set_box(L, box);
    set_properties(L, tile->properties, NULL);
}
