/* Turns SDL's keyboard, mouse and pad events into input events. A key is never left held by a
 * release that went elsewhere: losing focus, or a pad, releases its keys. */
#pragma once

#include "base/input.h"

#include <SDL.h>

typedef void InputSink(void *context, InputEvent event);

/* Set `sink` and `context`, and leave the rest zero. */
typedef struct Devices {
    InputSink *sink;
    void *context;
    Input held;
    SDL_GameController *pads[PLAYER_COUNT]; /* A new pad takes the first free place. */
} Devices;

/* Ignores events of other kinds. */
void devices_handle(Devices *devices, const SDL_Event *event);

/* The pointer is at `position`, in canvas pixels. */
void devices_point(Devices *devices, Vec2 position);

/* Sends what is held, and where the pointer is, once more: for a sink that has started afresh. */
void devices_resend(Devices *devices);
void devices_close(Devices *devices);
