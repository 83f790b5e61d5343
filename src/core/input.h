/* Input as plain data: the events that come from devices or replays, and the state that a tick
 * reads.
 *
 * A "key" is anything that can be down or up: a position on the keyboard, a mouse button, a
 * direction of the wheel, a gamepad button, a direction of a stick, or a trigger. Players are
 * numbered from 0 here, and the keyboard and the mouse belong to the first. */
#pragma once

#include "core/text.h"
#include "core/vec2.h"

#include <stdint.h>

#define PLAYER_COUNT 4
#define EVENT_TEXT_SIZE 32 /* Both sizes include the terminating zero. */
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
    INPUT_COMPOSE, /* `text` is what an input method is still composing. */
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

/* Sends `sink` the events that would change the state `from` into `to`. */
void input_catch_up(const Input *from, const Input *to, InputSink *sink, void *context);

#define ANY_PLAYER (-1)

/* Returns KEY_DOWN, KEY_PRESSED and KEY_RELEASED, as bits. `player` may be ANY_PLAYER. */
unsigned input_key(const Input *input, int key, int player);

/* The functions below give 0 while a stick or trigger is within `dead_zone`, and rise linearly from
 * there to 1. With ANY_PLAYER, the player who pushes furthest counts. */

/* How far a key is down. Only sticks and triggers lie between 0 and 1. */
double input_strength(const Input *input, int key, int player, double dead_zone);
Vec2 input_stick(const Input *input, Side side, int player, double dead_zone);

/* WASD, the arrows, the direction pad and the left stick as one vector. */
Vec2 input_direction(const Input *input, int player, double dead_zone);
