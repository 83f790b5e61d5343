/* The lists and hits that methods return. */
#pragma once

#include "bindings/physics/handle.h"

/* Pushes the table at `index`, which a game has given to be reused; or a new one, if that is nil or
 * absent. It has no metatable, so filling it runs no code. */
void push_result_table(lua_State *L, int index, const char *where, int items, int fields);
bool is_plain_table(lua_State *L, int index);

/* Clears the list on top of the stack after its first `count` items. */
void cut_list(lua_State *L, uint32_t count);

/* Makes the table on top of the stack hold just `list`. `index` is as for `push_member`. */
void fill_list(lua_State *L, int index, BodyList list);

/* Makes each of the first `count` items of the list on top of the stack a table that can be filled,
 * with room for that many fields. Returns false if it had to create one, which may have run code
 * that changed the count. */
bool stock_list(lua_State *L, uint32_t count, int fields);

#define HIT_FIELD_COUNT 7

/* Sets the fields of the table on top of the stack. `index` is as for `push_member`. */
void fill_hit(lua_State *L, int index, const Hit *hit);

/* The same without the fraction. */
void fill_contact(lua_State *L, int index, const Hit *hit);

void set_number(lua_State *L, const char *name, double value);
