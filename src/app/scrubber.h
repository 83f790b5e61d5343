/* F6: pauses the game, and moves it through its past. Zero is a game that plays. */
#pragma once

#include "app/trails.h"

#include <SDL_keyboard.h>

#define SCRUBBER_HEIGHT 62

typedef enum Pace {
    PACE_PLAYING,
    PACE_SLOW,      /* The player is in control, in slow motion. */
    PACE_PAUSED,    /* From here on the timeline shows, and has the keyboard and the mouse. */
    PACE_REVIEWING, /* The logged input plays slowly. */
} Pace;

typedef struct Scrubber {
    Pace pace;
    bool seeking, dragging;
    int64_t goal;
    BodyPlace chosen;

    Trails trails, earlier; /* `earlier` is from before the last edit. */
    bool traced, traced_fully;
    int64_t traced_steps;
    unsigned traced_changes, traced_code;
} Scrubber;

static inline bool scrubber_is_open(const Scrubber *scrubber) {
    return scrubber->pace >= PACE_PAUSED;
}

/* Game seconds to a real one. */
double scrubber_speed(const Scrubber *scrubber);

/* Pauses, or resumes from the tick that shows. */
void scrubber_toggle(Scrubber *scrubber, Live *live);

/* For an open one. False if the key is not its own. */
bool scrubber_key(Scrubber *scrubber, Live *live, SDL_Keysym key);

/* `at` is in the window's points. A press outside the bar chooses a body. */
void scrubber_press(Scrubber *scrubber, const Live *live, const Panel *panel, Vec2 at);
void scrubber_drag(Scrubber *scrubber, const Live *live, const Panel *panel, Vec2 at);

/* Once a frame, before it is drawn: seeks. */
void scrubber_update(Scrubber *scrubber, Live *live);

/* Once a frame, after it is drawn: brings the trails up to date. */
void scrubber_trace(Scrubber *scrubber, Live *live);
void scrubber_paint(const Scrubber *scrubber, const Live *live, const Panel *panel);
