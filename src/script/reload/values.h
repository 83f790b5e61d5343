/* The values with which a recorded call began, as bytes. Private to this folder.
 *
 * The journal must not keep the game's objects alive, so it names an object that play made by its
 * stamp. What a load made lives on anyway, and is "pinned": kept in a Lua table, and named by its
 * number there. For a table it also keeps some fields, as they were. */
#pragma once

#include "script/reload/records.h"
#include "script/vm.h"

#define MOST_RECORDED_VALUES 200
#define VALUES_SIZE 8192

/* Writes the closure that runs in `frame`, its upvalues, its locals and its extra arguments.
 * Returns the number of bytes, or 0 if there are too many values. */
size_t values_write(lua_State *L, const VmFrame *frame, const Site *site,
                    unsigned char bytes[static VALUES_SIZE]);

/* A hash of the site, and of the numbers and strings among the locals of `frame`. */
uint64_t values_fingerprint(lua_State *L, const VmFrame *frame, const Site *site);

/* Sets "closure", "upvalues", "locals" and "tables" in the table on top of the stack, as
 * RecordedCall in lua/reload/journal.meta.lua describes. `objects` is the index of a table of live
 * objects by stamp. */
void values_read(lua_State *L, const unsigned char *bytes, size_t size, int objects);

/* Whether one of the locals is an object that a load made, and is a key of the table at `objects`.
 */
bool values_mention(lua_State *L, const unsigned char *bytes, size_t size, int objects);

/* Pushes the table of pins: each number leads to its value, and each value to its number. */
void values_push_pins(lua_State *L);

/* Drops the pins that no record uses. */
void values_release_pins(lua_State *L, const Journal *journal);
