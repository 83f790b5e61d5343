/* A hash of the game's state, which a replay stores to check that it plays the same game again. */
#pragma once

#include <lua.h>
#include <stdint.h>

/* Hashes everything that can affect later ticks. The result is the same in any process and at any
 * frame rate. Call it inside script_run. */
uint64_t checksum_game(lua_State *L);
