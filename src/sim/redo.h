/* Redo: loads the game afresh and plays the whole input log again, muted, up to the present tick.
 * The result is the game as it would have been had the newest source been there from the start.
 *
 * The work is done in slices, so that the window stays responsive. It uses the game's own arena,
 * and the game from before waits in the rewind's checkpoint. So from redo_begin until the redo
 * ends, nothing else may run the game, read its state, or take a snapshot. */
#pragma once

#include "sim/replay_session.h"
#include "sim/rewind.h"

/* A zeroed Redo is not active. */
typedef struct Redo {
    bool active;
    bool loaded;     /* The source has been loaded, and the ticks have begun. */
    int64_t reached; /* The last tick that was run; after a failure, the one that failed. */
    int64_t goal;
    Rewind *rewind;
    ReplaySession *replay_session;
} Redo;

/* Returns false, having changed nothing, if there is no memory for the checkpoint. */
bool redo_begin(Redo *redo, Rewind *rewind, ReplaySession *replay_session);

/* Works for about `seconds`. While it returns OUTCOME_DONE and `active` is set, call it again. If
 * `active` is clear, the game has been replaced by the redone one. Any other outcome says how the
 * new code stopped early, and the game is back as it was before redo_begin. */
Outcome redo_advance(Redo *redo, double seconds);

/* Puts the game back as it was before redo_begin. */
void redo_cancel(Redo *redo);
