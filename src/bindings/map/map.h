/* What the files of rt.map share. Private to them.
 *
 * A map's Lua value is an asset's, and holds no state of the game's. What it hands out is made
 * afresh at each call, so a reload merges that like anything else that a load has built. */
#pragma once

#include "tilemap/map.h"

#include <lua.h>

/* map.c */

/* The map at index 1. It lasts until the run ends. */
Map *check_map(lua_State *L, const char *where);

/* The name at `index`, which a layer must have; or NULL for nil. */
const char *check_layer_name(lua_State *L, int index, const char *where, const Map *map);

/* True if the layer, or a group that it is in, has this name. Every layer is within NULL. */
bool layer_is_within(const MapLayer *layer, const char *name);

/* map_values.c. Each `set` works on the table on top of the stack. */

/* An empty string is left out. */
void set_text(lua_State *L, const char *name, const char *text);

/* Sets "properties" to a table of `inherited`, overlaid with `own`. */
void set_properties(lua_State *L, const MapProperty *own, const MapProperty *inherited);
void push_properties(lua_State *L, const MapProperty *own, const MapProperty *inherited);

/* Pushes nil for one that is unset. */
void push_property(lua_State *L, const MapProperty *property);
void push_map_layer(lua_State *L, const MapLayer *layer);
void push_map_object(lua_State *L, const MapLayer *layer, const MapObject *object);
void push_map_cell(lua_State *L, const Map *map, const MapLayer *layer, int column, int row);

/* map_draw.c */

int l_map_draw(lua_State *L);
int l_map_draw_tile(lua_State *L);

/* map_bodies.c */

int l_map_add_to(lua_State *L);
