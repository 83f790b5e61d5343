/* F6: pauses the game, and moves it through its past. Zero is a game that plays. */
#pragma once

#include "tools/trails.h"

#include <SDL_keyboard.h>

#define TIMELINE_HEIGHT 62

typedef enum Pace {
    PACE_PLAYING,
    PACE_SLOW,      /* The player is in control, in slow motion. */
    PACE_PAUSED,    /* From here on the timeline shows, and has the keyboard and the mouse. */
    PACE_REVIEWING, /* The logged input plays slowly. */
} Pace;

typedef struct Timeline {
    Pace pace;
    bool seeking, dragging;
    int64_t goal;
    BodyPlace chosen;

    Trails trails, earlier; /* `earlier` is from before the last edit. */
    bool traced, traced_fully;
    int64_t traced_steps;
    unsigned traced_changes, traced_code;
} Timeline;

static inline bool timeline_is_open(const Timeline *timeline) {
    return timeline->pace >= PACE_PAUSED;
}

/* Game seconds to a real one. */
double timeline_speed(const Timeline *timeline);

/* Pauses, or resumes from the tick that shows. */
void timeline_toggle(Timeline *timeline, Session *session);

/* For an open one. False if the key is not its own. */
bool timeline_key(Timeline *timeline, Session *session, SDL_Keysym key);

/* `at` is in the window's points. A press outside the bar chooses a body. */
void timeline_press(Timeline *timeline, const Session *session, const Panel *panel, Vec2 at);
void timeline_drag(Timeline *timeline, const Session *session, const Panel *panel, Vec2 at);

/* Once a frame, before it is drawn: seeks. */
void timeline_update(Timeline *timeline, Session *session);

/* Once a frame, after it is drawn: brings the trails up to date. */
void timeline_trace(Timeline *timeline, Session *session);
void timeline_paint(const Timeline *timeline, const Session *session, const Panel *panel);
