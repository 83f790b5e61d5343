/* Takes a game back to an earlier tick: restores a snapshot, and runs the logged input forward
 * from there with output muted. Zero is an Undo with no snapshot. */
#pragma once

#include "app/game.h"

typedef struct Undo {
    ArenaSnapshot snapshot;
    int64_t steps; /* Of the game, when the snapshot was taken. */
    double next_due;
} Undo;

/* Takes a snapshot. Do so after any change that the log cannot repeat. False if malloc fails. */
bool undo_mark(Undo *undo, const Game *game);

/* Takes one if enough time has passed that snapshots cost only a small share of it. */
void undo_mark_if_due(Undo *undo, const Game *game);

/* Goes back to just after tick `steps`, or to the snapshot if the game does not run the same way
 * twice. The script's failure is kept. */
void undo_to(const Undo *undo, Game *game, int64_t steps);
void undo_free(Undo *undo);
