/* A game's past: when to take snapshots, and how to get back to a tick. That is always to restore
 * a snapshot, and run the logged input forward from it with sound, printing and saving muted. */
#pragma once

#include "app/game.h"
#include "timeline/history.h"

/* Set `game`, and the history's first fields. */
typedef struct Past {
    Game *game;
    History history;
    unsigned code;      /* Which version of the source the game runs now. */
    double replay_cost; /* Seconds that the ticks since the last snapshot took. */
    double mark_cost;   /* Seconds that the last one which was not urgent took. */
    double marked_at;
    int64_t draft_steps;
    unsigned draft_code;
} Past;

/* Takes a snapshot, and drops those after it. Do so, with `fixed`, after any change that the log
 * cannot repeat. False if malloc fails. */
bool past_mark(Past *past, bool fixed);

/* Takes one if that shortens the way back enough for what it costs. Call it when there is time to
 * spare; `spare` says how many seconds. */
void past_mark_if_due(Past *past, double spare);

/* One level of undo, apart from the history: good until the next mark. False if malloc fails. */
bool past_keep_draft(Past *past);
void past_restore_draft(Past *past);

/* Restores the newest snapshot at or before `steps`. */
void past_restore(Past *past, int64_t steps);

/* Runs the next tick, muted. */
Outcome past_tick(Past *past);

/* Goes back to just after tick `steps`, or to a snapshot before it if the game does not run the
 * same way twice. The script's failure is kept. */
void past_undo(Past *past, int64_t steps);

/* The first tick that can be reached. */
int64_t past_oldest(const Past *past);
