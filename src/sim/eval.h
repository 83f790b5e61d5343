/* Runs the runtime's own Lua inside a game, to inspect or change it: for --eval, the console, the
 * overlay and the checks of a replay. lua/eval.lua and lua/describe.lua do the work.
 *
 * Each function can fail like any other run of the game's code; see sim/game.h. */
#pragma once

#include "bindings/physics/inspect.h"
#include "sim/game.h"

/* For --eval: runs an expression or statements in the game's scope, and prints the results. */
Outcome game_eval(Game *game, const char *source);

/* For the console: runs an expression or statements, and puts what they printed and returned in
 * `answer`. `changed` becomes false if `source` was an expression that left the game as it was. */
Outcome game_command(Game *game, const char *source, Report *answer, bool *changed);

/* Lists a body's fields, one on each line. */
Outcome game_describe(Game *game, BodyPlace body, Report *fields);

/* Hashes the game's state; see sim/checksum.h. */
Outcome game_checksum(Game *game, uint64_t *hash);
