/* Takes a game back in time. It decides when to add snapshots to the history, and reaches a past
 * tick by restoring a snapshot and replaying the logged input from there, muted. */
#pragma once

#include "sim/game.h"
#include "sim/history.h"

/* Set `game` and the first fields of `history`, and leave the rest zero. Times are real seconds. */
typedef struct Rewind {
    Game *game;
    History history;
    unsigned code_version; /* Which version of the source the game's present state runs. */
    double replay_cost;    /* How long the ticks since the last snapshot took to run. */
    double snapshot_cost;  /* How long rewind_snapshot_if_due took to make its last snapshot. */
    double snapshot_at;    /* When the last snapshot was made, by clock_now. */

    /* The log tick and the code version of the state in the history's checkpoint. */
    int64_t checkpoint_tick;
    unsigned checkpoint_code_version;
} Rewind;

/* Takes a snapshot of the present tick, and drops any later ones. Take a keyframe after every
 * change that replaying the log would not repeat. Returns false if malloc fails. */
bool rewind_snapshot(Rewind *rewind, bool keyframe);

/* Takes a snapshot if the time that it would save a rewind justifies its cost. Call it at the end
 * of a frame, with the seconds that are to `spare` before the next. */
void rewind_snapshot_if_due(Rewind *rewind, double spare);

/* One level of undo, separate from the history. A checkpoint can be restored any number of times,
 * until the next checkpoint or snapshot is taken. Saving returns false if malloc fails. */
bool rewind_save_checkpoint(Rewind *rewind);
void rewind_restore_checkpoint(Rewind *rewind);

/* Restores the newest snapshot at or before `tick`. */
void rewind_restore(Rewind *rewind, int64_t tick);

/* Runs the next tick muted, and leaves the game's exit status alone if it quits. */
Outcome rewind_tick(Rewind *rewind);

/* Recovers from a failed run by going back to the end of `tick`. If a tick on the way now ends
 * differently, because the game is not deterministic, it stops at the snapshot before. The
 * description of the failure is kept. */
void rewind_undo(Rewind *rewind, int64_t tick);

/* The earliest tick that can be reached. */
int64_t rewind_oldest(const Rewind *rewind);
