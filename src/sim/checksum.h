/* A hash of the game's state, which a replay stores to check that it plays the same game again. */
#pragma once

#include <lua.h>
#include <stdint.h>

typedef enum ChecksumScope {
    /* What the functions that ticks have run can reach. It is the same in any process and at any
     * frame rate, provided that every tick has had coverage_begin (script/coverage.h). */
    CHECKSUM_TICKED_CODE,
    CHECKSUM_ALL_CODE /* Also what other functions hold, which drawing may change. */
} ChecksumScope;

/* Hashes the state that rt.update leads to. Call it inside script_run. */
uint64_t checksum_game(lua_State *L, ChecksumScope scope);
