/* Checks on the arguments that a game passes to `rt`.
 *
 * A check returns the value, or raises a Lua error that gives the game's file and line, such as
 * "walls.lua:12: world:circle: 'r' must be a number, not a string". Raising an error jumps out of
 * the calling C function, so that function must hold no memory that the collector does not own.
 *
 * The parameters that most functions share:
 *   index   the value's position on the Lua stack
 *   where   the name of the call, such as "world:circle"
 *   name    the name of the argument, option or field, such as "r"
 *   names   a list of strings that ends in NULL
 *
 * Nothing is coerced, so the string "1" is not a number. Tables are read without metamethods, so
 * none of the game's code runs during a check. */
#pragma once

#include "core/color.h"
#include "core/error.h"
#include "render/draw_list.h"

#include <lua.h>

/* Raises "FILE:LINE: WHERE: " followed by the formatted message. */
_Noreturn void fail(lua_State *L, const char *where, const char *format, ...) PRINTF_LIKE(3, 4);

/* Raises "'NAME' must be EXPECTED, not ...", with a description of the value at `index`. */
_Noreturn void fail_value(lua_State *L, int index, const char *where, const char *name,
                          const char *expected);

/* Raises "unknown KIND ..." for the key at `index`, and suggests the most similar of `names`.
 * `kind` is a word such as "option" or "field". */
_Noreturn void fail_unknown(lua_State *L, int index, const char *where, const char *kind,
                            const char *const *names);

/* For an __index or __newindex metamethod: raises an error for the key at index 2, which the table
 * at index 1 lacks. It suggests one of that table's keys or of `more`, which ends in NULL. */
_Noreturn void fail_missing_field(lua_State *L, const char *where, const char *const *more);

/* A number from -NUMBER_LIMIT to NUMBER_LIMIT, and so neither infinite nor NaN. */
double check_number(lua_State *L, int index, const char *where, const char *name);

/* A number from `low` to `high`, both included. */
double check_range(lua_State *L, int index, const char *where, const char *name, double low,
                   double high);

/* A number from 0 to NUMBER_LIMIT. */
double check_size(lua_State *L, int index, const char *where, const char *name);

/* A whole number from `low` to `high`. A float such as 3.0 counts as whole. */
int check_whole(lua_State *L, int index, const char *where, const char *name, int low, int high);

bool check_boolean(lua_State *L, int index, const char *where, const char *name);

/* Lua owns the string, which is valid while the value stays on the stack. */
const char *check_string(lua_State *L, int index, const char *where, const char *name);

/* A string such as "#6b88a6", or a list of 3 or 4 numbers from 0 to 1. */
Color check_color(lua_State *L, int index, const char *where, const char *name);

/* A string that is one of `names`. Returns its position in that list. */
int check_choice(lua_State *L, int index, const char *where, const char *name,
                 const char *const *names);

/* A table whose keys are all among `names`. Its values are not checked. */
void check_options(lua_State *L, int index, const char *where, const char *const *names);

/* Iterate over a table of options, in no fixed order; nil counts as an empty table. Each call
 * returns the position in `names` of the next key and leaves its value on top of the stack, or
 * returns -1 at the end. An unknown key is an error. `index` must be positive, and the stack must
 * be as the last call left it:
 *
 *     for (int i = first_option(L, 2, where, names); i >= 0; i = next_option(L, 2, where, names))
 */
int first_option(lua_State *L, int index, const char *where, const char *const *names);
int next_option(lua_State *L, int index, const char *where, const char *const *names);

/* Pushes the field `name` of the table at `index` and returns true. If that field is nil, pushes
 * nothing and returns false. */
bool push_option(lua_State *L, int index, const char *name);

/* Returns the draw list of the frame being drawn. Outside rt.draw it raises an error. */
DrawList *check_draw_list(lua_State *L, const char *where);
