/* Actions, and which keys and pad each player has: the part of rt.input that gives names their
 * meaning.
 *
 * It is all kept in the environment's table ENVIRONMENT_ACTIONS, so that it rewinds and reloads:
 *
 *     [name]     the keys of an action that all players share, as a list of their names
 *     [player]   a table like that, of the player's own actions; players count from 1 there
 *     [-player]  the number of the player's pad, if rt.input.use_pad has changed it
 *
 * Here players and pads count from 0. Every function must be called from a C function whose first
 * upvalue is the table that actions_push_key_numbers makes. */
#pragma once

#include "core/input.h"

#include <lua.h>

/* Pushes a table that gives the number of a key from its name. */
void actions_push_key_numbers(lua_State *L);

/* Reads the optional argument `player`. Returns ANY_PLAYER if there is none. */
int optional_player(lua_State *L, int index, const char *where);

/* The pad of a player; ANY_PLAYER for ANY_PLAYER. */
int actions_pad_of(lua_State *L, int player);

/* `device` is what core/input.h calls a player: where to read the key. It may be ANY_PLAYER. */
typedef void KeyVisitor(void *context, int key, int device);

/* Visits the keys that the string at `index` stands for, for one player or for ANY_PLAYER. It
 * raises an error if that is no key or action. `index` must be positive, and `name` is the
 * argument's name. */
void actions_visit(lua_State *L, int index, const char *where, const char *name, int player,
                   KeyVisitor *visit, void *context);

/* Visits the keys that steer one way: those of the player's own action "left", "right", "up" or
 * "down" if they have it, and otherwise `direction_keys`. */
void actions_visit_way(lua_State *L, Way way, int player, KeyVisitor *visit, void *context);

/* rt.input.bind, rt.input.bindings and rt.input.use_pad. */
int l_bind(lua_State *L);
int l_bindings(lua_State *L);
int l_use_pad(lua_State *L);
