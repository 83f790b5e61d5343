/* A game that is being edited: it reloads, survives its errors, and restarts.
 * Whatever fails, the game is left in the last state that was good. */
#pragma once

#include "app/notices.h"
#include "app/undo.h"
#include "platform/watcher.h"

typedef struct Live {
    Game *game;
    Watcher *watcher;
    Undo undo;
    Notices notices;
    Canvas frame, spare; /* The last whole frame, and where the next is drawn. */
    bool loaded;         /* False until a first load succeeds. */
    bool untidy;         /* A reload has left its garbage. */
    bool over;           /* The game has quit, or the user has closed the window. */
} Live;

/* False if malloc fails. Call live_close either way. */
bool live_open(Live *live, Game *game);
void live_close(Live *live);

bool live_is_running(const Live *live);

/* Starts from the first tick. If the source does not load, the game so far goes on. */
bool live_start(Live *live);

/* Each does nothing unless the game is running. */
void live_tick(Live *live);
void live_draw(Live *live, double alpha);

/* Applies what has been saved, if anything. */
void live_follow_files(Live *live);

/* Does the work that a reload puts off until its first frame has been shown. */
void live_tidy(Live *live);
