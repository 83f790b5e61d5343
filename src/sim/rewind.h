/* A game's past: when to take snapshots, and how to get back to a tick. That is always to restore
 * a snapshot, and run the logged input forward from it with sound, printing and saving muted. */
#pragma once

#include "sim/game.h"
#include "sim/history.h"

/* Set `game`, and the history's first fields. */
typedef struct Rewind {
    Game *game;
    History history;
    unsigned code;        /* Which version of the source the game runs now. */
    double replay_cost;   /* Seconds that the ticks since the last snapshot took. */
    double snapshot_cost; /* Seconds that the last one which was not urgent took. */
    double snapshot_at;
    int64_t draft_steps;
    unsigned draft_code;
} Rewind;

/* Takes a snapshot, and drops those after it. Do so, with `fixed`, after any change that the log
 * cannot repeat. False if malloc fails. */
bool rewind_snapshot(Rewind *rewind, bool fixed);

/* Takes one if that shortens the way back enough for what it costs. Call it when there is time to
 * spare; `spare` says how many seconds. */
void rewind_snapshot_if_due(Rewind *rewind, double spare);

/* One level of undo, apart from the history: good until the next mark. False if malloc fails. */
bool rewind_keep_draft(Rewind *rewind);
void rewind_restore_draft(Rewind *rewind);

/* Restores the newest snapshot at or before `steps`. */
void rewind_restore(Rewind *rewind, int64_t steps);

/* Runs the next tick, muted. */
Outcome rewind_tick(Rewind *rewind);

/* Goes back to just after tick `steps`, or to a snapshot before it if the game does not run the
 * same way twice. The script's failure is kept. */
void rewind_undo(Rewind *rewind, int64_t steps);

/* The first tick that can be reached. */
int64_t rewind_oldest(const Rewind *rewind);
