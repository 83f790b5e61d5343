/* Turns SDL's keyboard, mouse and gamepad events into InputEvents. Losing the focus or unplugging a
 * pad releases the keys that were down, so that none stays stuck. */
#pragma once

#include "core/input.h"

#include <SDL.h>

/* Set `sink` and `context`, and leave the rest zero. */
typedef struct Devices {
    InputSink *sink;
    void *context;
    Input held;
    Pad moved[PLAYER_COUNT];                /* The latest positions of sticks and triggers. */
    SDL_GameController *pads[PLAYER_COUNT]; /* A new pad takes the first free place. */
} Devices;

/* Ignores events of other kinds. */
void devices_handle(Devices *devices, const SDL_Event *event);

/* Reports that the mouse pointer is at `position`, in canvas pixels. */
void devices_point(Devices *devices, Vec2 position);

/* Sends the latest positions of the sticks and triggers. Call it after each batch of events.
 * Sending every movement would fill the input log with positions that no tick sees. */
void devices_flush(Devices *devices);

/* Lets go of every key, as if the focus were lost. */
void devices_release(Devices *devices);
void devices_close(Devices *devices);
