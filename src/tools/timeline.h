/* The timeline (F6): pauses the game, and moves it back and forth through the ticks that have been
 * played. It is the user interface; sim/session.h does the rewinding.
 *
 * Ticks are counted as in `Game.log_tick`, and positions are in window points. A zeroed Timeline is
 * closed, with the game playing normally. */
#pragma once

#include "tools/trails.h"

#include <SDL_keyboard.h>

/* The height of the bar at the bottom of the window. */
#define TIMELINE_HEIGHT 62

/* In the last two modes the timeline is open: its bar shows, and it takes the keys and the mouse.
 */
typedef enum TimelineMode {
    TIMELINE_PLAYING,
    TIMELINE_SLOW_MOTION, /* The player is in control, at a quarter speed. */
    TIMELINE_PAUSED,
    TIMELINE_REVIEWING, /* The logged input plays, at a quarter speed. */
} TimelineMode;

typedef struct Timeline {
    TimelineMode mode;
    bool seeking;  /* The game has yet to reach the tick `goal`, which can take several frames. */
    bool dragging; /* A mouse button went down on the bar, and is still held. */
    int64_t goal;
    BodyPlace chosen; /* The body that the user clicked on, if any. */

    Trails trails, earlier; /* `earlier` is from before the last edit, for comparison. */

    /* What `trails` was traced from, to tell when it is out of date. */
    bool traced;
    bool traced_fully; /* It was given the long time limit, not the one used while seeking. */
    int64_t traced_tick;
    unsigned traced_changes, traced_code_version;
} Timeline;

static inline bool timeline_is_open(const Timeline *timeline) {
    return timeline->mode >= TIMELINE_PAUSED;
}

/* How many seconds of game time pass in one real second. */
double timeline_speed(const Timeline *timeline);

/* Opens the timeline; or closes it and plays on from the tick shown, discarding the later ones. */
void timeline_toggle(Timeline *timeline, Session *session);

/* Handles a key while the timeline is open. Returns false if the key means nothing to it. */
bool timeline_key(Timeline *timeline, Session *session, SDL_Keysym key);

/* Handle the mouse. A press on the bar starts a drag; one elsewhere chooses the body to trace. */
void timeline_press(Timeline *timeline, const Session *session, const Panel *panel, Vec2 at);
void timeline_drag(Timeline *timeline, const Session *session, const Panel *panel, Vec2 at);

/* Moves the game towards `goal`. Call it once a frame, before rt.draw. */
void timeline_update(Timeline *timeline, Session *session);

/* Traces the trails again if they are out of date. Call it once a frame, after rt.draw. */
void timeline_trace(Timeline *timeline, Session *session);

void timeline_paint(const Timeline *timeline, const Session *session, const Panel *panel);
