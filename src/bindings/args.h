/* Checks on what a script passes to `rt`. Each raises an error such as
 * "walls.lua:12: world:circle: 'r' must be a number, not a string".
 *
 * `where` names the call and `name` the argument, option or field. Nothing is coerced, and tables
 * are read raw, so no script code runs during a check. */
#pragma once

#include "core/color.h"
#include "core/error.h"
#include "render/draw_list.h"

#include <lua.h>

/* Raises "where: ..." at the caller's line. */
_Noreturn void fail(lua_State *L, const char *where, const char *format, ...) PRINTF_LIKE(3, 4);

/* Raises "'name' must be EXPECTED, not ...", describing the value at `index`. */
_Noreturn void fail_value(lua_State *L, int index, const char *where, const char *name,
                          const char *expected);

/* Raises "unknown KIND ..." for the key at `index`, suggesting the nearest of `names`, which ends
 * in NULL. */
_Noreturn void fail_unknown(lua_State *L, int index, const char *where, const char *kind,
                            const char *const *names);

/* For an __index or __newindex metamethod: raises an error for the key at index 2, which the table
 * at index 1 lacks. It suggests one of that table's keys or of `more`, which ends in NULL. */
_Noreturn void fail_missing_field(lua_State *L, const char *where, const char *const *more);

/* Within NUMBER_LIMIT. */
double check_number(lua_State *L, int index, const char *where, const char *name);
double check_range(lua_State *L, int index, const char *where, const char *name, double low,
                   double high);
double check_size(lua_State *L, int index, const char *where, const char *name);
int check_whole(lua_State *L, int index, const char *where, const char *name, int low, int high);
bool check_boolean(lua_State *L, int index, const char *where, const char *name);
const char *check_string(lua_State *L, int index, const char *where, const char *name);
Color check_color(lua_State *L, int index, const char *where, const char *name);

/* The position of the string at `index` in `names`, which ends in NULL. */
int check_choice(lua_State *L, int index, const char *where, const char *name,
                 const char *const *names);

/* A table with no keys but `names`, which ends in NULL. */
void check_options(lua_State *L, int index, const char *where, const char *const *names);

/* Go through a table of options, or through none if it is nil, in no fixed order. Each returns the
 * position in `names` of the next, with its value on top of the stack; or -1 at the end. */
int first_option(lua_State *L, int index, const char *where, const char *const *names);
int next_option(lua_State *L, int index, const char *where, const char *const *names);

/* Pushes the option and returns true, unless it is nil. */
bool push_option(lua_State *L, int index, const char *name);

/* The frame being drawn. Outside rt.draw it is an error. */
DrawList *check_draw_list(lua_State *L, const char *where);
