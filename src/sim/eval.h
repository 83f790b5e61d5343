/* Questions to a game from outside it. Each is a run, with the outcomes of game.h. */
#pragma once

#include "bindings/physics/inspect.h"
#include "sim/game.h"

/* Evaluates an expression or statements, and prints the results. */
Outcome game_eval(Game *game, const char *source);

/* Likewise for the console. `changed` is false if it only looked. */
Outcome game_command(Game *game, const char *source, Report *answer, bool *changed);

/* A body's fields, one a line. */
Outcome game_describe(Game *game, BodyPlace body, Report *fields);

/* See checksum_game. */
Outcome game_checksum(Game *game, uint64_t *hash);
