/* Turns SDL's keyboard, mouse and pad events into input events. A key is never left held by a
 * release that went elsewhere: losing focus, or a pad, releases its keys. */
#pragma once

#include "core/input.h"

#include <SDL.h>

/* Set `sink` and `context`, and leave the rest zero. */
typedef struct Devices {
    InputSink *sink;
    void *context;
    Input held;
    Pad moved[PLAYER_COUNT];                /* What devices_flush is to send. */
    SDL_GameController *pads[PLAYER_COUNT]; /* A new pad takes the first free place. */
} Devices;

/* Ignores events of other kinds. */
void devices_handle(Devices *devices, const SDL_Event *event);

/* The pointer is at `position`, in canvas pixels. */
void devices_point(Devices *devices, Vec2 position);

/* Sends where the sticks and triggers are. Call it after each batch of events: they would
 * otherwise fill the log with places that no tick sees. */
void devices_flush(Devices *devices);

/* Lets go of every key, as if the focus were lost. */
void devices_release(Devices *devices);
void devices_close(Devices *devices);
