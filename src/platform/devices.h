/* Turns what the keyboard, the mouse, fingers and gamepads do into InputEvents. Losing the focus or
 * unplugging a pad releases the keys that were down, so that none stays stuck. */
#pragma once

#include "platform/keyboard.h"

/* How the system knows a finger. */
typedef struct FingerId {
    SDL_TouchID screen;
    SDL_FingerID finger;
} FingerId;

typedef enum FingerChange { FINGER_LANDS, FINGER_MOVES, FINGER_LIFTS } FingerChange;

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

/* Each of these ignores a key that has no name, and a `player` of -1. */
void devices_set_key(Devices *devices, int player, int key, bool down);
void devices_repeat_key(Devices *devices, int key);

/* The axes are the left stick's x and y, the right stick's, and the left and right triggers. */
void devices_move_axis(Devices *devices, int player, int axis, double push);

void devices_set_plugged(Devices *devices, int player, bool plugged);
void devices_set_focus(Devices *devices, bool focused);
void devices_set_layout(Devices *devices, const Layout *layout);

/* `kind` is INPUT_TEXT or INPUT_COMPOSE. */
void devices_send_text(Devices *devices, InputKind kind, const char *text);

/* `notches` are right and down. */
void devices_scroll(Devices *devices, Vec2 notches);

/* Reports that the mouse pointer is at `position`, in screen pixels. */
void devices_point(Devices *devices, Vec2 position);

/* Handles the event of a finger that is at `position`, in screen pixels. */
void devices_touch(Devices *devices, FingerId id, FingerChange change, Vec2 position);

/* Sends the latest positions of the sticks and triggers. Call it after each batch of events.
 * Sending every movement would fill the input log with positions that no tick sees. */
void devices_flush(Devices *devices);

/* Lets go of every key, button and finger. */
void devices_release(Devices *devices);

/* The rest are for SDL's devices. */

/* The event must have been through keyboard_correct. It ignores events of other kinds. */
void devices_handle(Devices *devices, const SDL_Event *event);

/* Shakes a pad, if there is one that can. `strength` is from 0 to 1. It replaces any earlier
 * shaking. */
void devices_rumble(const Devices *devices, int player, double strength, double seconds);

void devices_close(Devices *devices);
