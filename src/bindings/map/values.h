/* Turns a map's layers, objects, cells and properties into new, plain Lua tables.
 * lua/meta/map.lua lists their fields. Each `set_` function sets a field of the table on top of the
 * stack. */
#pragma once

#include "tilemap/map.h"

#include <lua.h>

/* Leaves the field nil if `text` is empty. */
void set_text(lua_State *L, const char *name, const char *text);

/* Sets 0 in place of -0, which would print with its sign. */
void set_float(lua_State *L, const char *name, double value);

/* Pushes a table of the properties in both lists. Where a name is in both, `own` wins. */
void push_properties(lua_State *L, const MapProperty *own, const MapProperty *inherited);

/* Sets the field "properties" to such a table. */
void set_properties(lua_State *L, const MapProperty *own, const MapProperty *inherited);

/* Pushes the value of one property, or nil if it is unset. */
void push_property(lua_State *L, const MapProperty *property);

void push_map_layer(lua_State *L, const MapLayer *layer);
void push_map_object(lua_State *L, const MapLayer *layer, const MapObject *object);

/* The cell must hold a tile. */
void push_map_cell(lua_State *L, const Map *map, const MapLayer *layer, uint32_t cell,
                   CellPlace place);
