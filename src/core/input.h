/* Input as plain data: the events that devices and replays give, and the state that a tick reads.
 *
 * A key is a keyboard position, a mouse button, a way of the wheel, a pad button, a way of a stick
 * or a trigger. The keyboard and the mouse belong to player 1. */
#pragma once

#include "core/text.h"
#include "core/vec2.h"

#include <stdint.h>

#define PLAYER_COUNT 4
#define EVENT_TEXT_SIZE 32 /* Both count the zero at the end. */
#define TICK_TEXT_SIZE 1024

/* Below KEY_MOUSE, a key's number is its USB usage id, as is SDL's scancode. */
enum {
    KEY_NONE = 0,
    KEY_MOUSE = 232,   /* left, middle, right, back, forward */
    KEY_WHEEL = 237,   /* up, down */
    KEY_PAD = 240,     /* in the order of SDL_GameControllerButton */
    KEY_STICK = 255,   /* left, right, up and down of the left stick; then of the right one */
    KEY_TRIGGER = 263, /* left, right */
    KEY_COUNT = 265
};

typedef enum Side { SIDE_LEFT, SIDE_RIGHT } Side;

/* NULL for a number that is no key. */
const char *key_name(int key);

/* KEY_NONE if `name` is no key. */
int key_find(const char *name);
Suggestion key_suggest(const char *wrong);

typedef enum InputKind {
    INPUT_PRESS,
    INPUT_RELEASE,
    INPUT_MOUSE,   /* `position` is in canvas pixels. */
    INPUT_WHEEL,   /* `position` is in notches, right and down. */
    INPUT_STICK,   /* `key` is a Side, and `position` is from -1 to 1 each way. */
    INPUT_TRIGGER, /* `key` is a Side, and `position.x` is from 0 to 1. */
    INPUT_PLUG,
    INPUT_UNPLUG,
    INPUT_TEXT,
    INPUT_COMPOSE, /* `text` is what an input method has so far. */
    INPUT_KIND_COUNT
} InputKind;

typedef struct InputEvent {
    InputKind kind;
    uint16_t key;
    uint8_t player; /* From 0. */
    union {
        Vec2 position;
        char text[EVENT_TEXT_SIZE]; /* UTF-8 */
    };
} InputEvent;

enum { KEY_DOWN = 1, KEY_PRESSED = 2, KEY_RELEASED = 4 };

typedef struct Pad {
    Vec2 sticks[2];
    double triggers[2];
    bool plugged;
} Pad;

typedef struct Input {
    uint8_t keys[PLAYER_COUNT][KEY_COUNT];
    Pad pads[PLAYER_COUNT];
    Vec2 mouse, wheel;
    char typed[TICK_TEXT_SIZE], composing[EVENT_TEXT_SIZE];
} Input;

/* Forgets what was pressed, released, typed and scrolled. Call it before each tick's events. */
void input_begin_tick(Input *input);

/* Pressing a key that is down, or releasing one that is up, does nothing. */
void input_apply(Input *input, InputEvent event);

typedef void InputSink(void *context, InputEvent event);

/* Sends the events that take `from` to what `to` holds. */
void input_catch_up(const Input *from, const Input *to, InputSink *sink, void *context);

#define ANY_PLAYER (-1)

/* KEY_DOWN, KEY_PRESSED and KEY_RELEASED, as bits. */
unsigned input_key(const Input *input, int key, int player);

/* These read 0 within `dead_zone`, and rise evenly from there to 1. Of several players, the one who
 * pushes furthest counts. */

/* How far a key is down. Only sticks and triggers lie between 0 and 1. */
double input_strength(const Input *input, int key, int player, double dead_zone);
Vec2 input_stick(const Input *input, Side side, int player, double dead_zone);

/* WASD, the arrows, the direction pad and the left stick as one vector. */
Vec2 input_direction(const Input *input, int player, double dead_zone);
