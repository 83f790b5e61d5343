/* Input as plain data: the events that devices and replays give, and the state that a tick reads.
 *
 * A key is a keyboard position, a mouse button or a pad button. The keyboard and the mouse belong
 * to player 1. */
#pragma once

#include "base/text.h"
#include "base/vec2.h"

#include <stdint.h>

#define PLAYER_COUNT 4

/* Below KEY_MOUSE, a key's number is its USB usage id, as is SDL's scancode. */
enum {
    KEY_NONE = 0,
    KEY_MOUSE = 232, /* left, middle, right, back, forward */
    KEY_PAD = 240,   /* in the order of SDL_GameControllerButton */
    KEY_COUNT = 255
};

/* NULL for a number that is no key. */
const char *key_name(int key);

/* KEY_NONE if `name` is no key. */
int key_find(const char *name);
Suggestion key_suggest(const char *wrong);

typedef enum InputKind { INPUT_PRESS, INPUT_RELEASE, INPUT_MOUSE } InputKind;

typedef struct InputEvent {
    InputKind kind;
    uint8_t key;
    uint8_t player; /* From 0. */
    Vec2 position;  /* In canvas pixels. */
} InputEvent;

enum { KEY_DOWN = 1, KEY_PRESSED = 2, KEY_RELEASED = 4 };

typedef struct Input {
    uint8_t keys[PLAYER_COUNT][KEY_COUNT + 1];
    Vec2 mouse;
} Input;

/* Forgets what was pressed and released. Call it before each tick's events. */
void input_begin_tick(Input *input);

/* Pressing a key that is down, or releasing one that is up, does nothing. */
void input_apply(Input *input, InputEvent event);

#define ANY_PLAYER (-1)

/* KEY_DOWN, KEY_PRESSED and KEY_RELEASED, as bits. */
unsigned input_key(const Input *input, int key, int player);

/* WASD, the arrows and the direction pad as one vector, of length 0 or 1. */
Vec2 input_direction(const Input *input, int player);
