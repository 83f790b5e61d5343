/* Turns SDL's keyboard, mouse, touch and gamepad events into InputEvents. Losing the focus or
 * unplugging a pad releases the keys that were down, so that none stays stuck. */
#pragma once

#include "platform/keyboard.h"

/* How SDL knows a finger. */
typedef struct FingerId {
    SDL_TouchID screen;
    SDL_FingerID finger;
} FingerId;

/* Set `sink` and `context`, and leave the rest zero. */
typedef struct Devices {
    InputSink *sink;
    void *context;
    bool sends_repeats; /* Off until a game asks, since they would fill its recordings. */
    Input held;
    Keyboard keyboard;
    FingerId fingers[FINGER_COUNT];         /* Of those that are down in `held`. */
    Pad moved[PLAYER_COUNT];                /* The latest positions of sticks and triggers. */
    SDL_GameController *pads[PLAYER_COUNT]; /* A new pad takes the first free place. */
} Devices;

/* The event must have been through keyboard_correct. It ignores events of other kinds. */
void devices_handle(Devices *devices, const SDL_Event *event);

/* Reports that the mouse pointer is at `position`, in screen pixels. */
void devices_point(Devices *devices, Vec2 position);

/* Handles the event of a finger that is at `position`, in screen pixels. */
void devices_touch(Devices *devices, const SDL_TouchFingerEvent *event, Vec2 position);

/* Sends the latest positions of the sticks and triggers. Call it after each batch of events.
 * Sending every movement would fill the input log with positions that no tick sees. */
void devices_flush(Devices *devices);

/* Lets go of every key, button and finger. */
void devices_release(Devices *devices);

/* Shakes a pad, if there is one that can. `strength` is from 0 to 1. It replaces any earlier
 * shaking. */
void devices_rumble(const Devices *devices, int player, double strength, double seconds);

void devices_close(Devices *devices);
