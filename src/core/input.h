/* Input as plain data: the events that come from devices or replays, and the state that a tick
 * reads.
 *
 * core/keys.h says what a key is. Players are numbered from 0 here. A player is the place of a pad,
 * and the keyboard and the mouse belong to the first. A game may assign them otherwise: see
 * bindings/actions.h. */
#pragma once

#include "core/keys.h"
#include "core/vec2.h"

#include <stdint.h>

#define PLAYER_COUNT 4
#define FINGER_COUNT 10
#define EVENT_TEXT_SIZE 32 /* Both sizes include the terminating zero. */
#define TICK_TEXT_SIZE 1024
#define LONGEST_CLIPBOARD (1 << 20) /* In bytes. */

typedef enum Side { SIDE_LEFT, SIDE_RIGHT } Side;

typedef enum InputKind {
    INPUT_PRESS,
    INPUT_RELEASE,
    INPUT_MOUSE,   /* `position` is in screen pixels. */
    INPUT_WHEEL,   /* `position` is in notches, right and down. */
    INPUT_STICK,   /* `key` is a Side, and `position` is from -1 to 1 each way. */
    INPUT_TRIGGER, /* `key` is a Side, and `position.x` is from 0 to 1. */
    INPUT_PLUG,
    INPUT_UNPLUG,
    INPUT_TEXT,
    INPUT_COMPOSE, /* `text` is what an input method is still composing. */
    INPUT_REPEAT,  /* The system's auto-repeat of a key that is held. */
    INPUT_TOUCH,   /* Finger number `key` lands at `position`, or moves there. */
    INPUT_LIFT,
    INPUT_LABEL,     /* `text` is now printed on `key`. */
    INPUT_CLIPBOARD, /* `text` is what the game found there. Only sim/clipboard.h reads it. */
    INPUT_FOCUS,
    INPUT_BLUR,  /* The window loses the focus. */
    INPUT_CLOSE, /* The player asks to close the window. */
    INPUT_KIND_COUNT
} InputKind;

typedef struct InputEvent {
    InputKind kind;
    uint16_t key;
    uint8_t player; /* From 0. */
    bool continues; /* `text` is the next piece of the text of the event before. */
    union {
        Vec2 position;
        char text[EVENT_TEXT_SIZE]; /* UTF-8 */
    };
} InputEvent;

enum { KEY_DOWN = 1, KEY_PRESSED = 2, KEY_RELEASED = 4, KEY_REPEATED = 8 };

typedef struct Pad {
    Vec2 sticks[2];
    double triggers[2];
    bool plugged;
} Pad;

typedef struct Finger {
    Vec2 position;
    uint32_t order; /* Higher for a finger that landed later. */
    uint8_t state;  /* KEY_DOWN, KEY_PRESSED and KEY_RELEASED. */
    bool is_mouse;  /* It landed while no other was down. */
} Finger;

typedef struct Input {
    uint8_t keys[PLAYER_COUNT][KEY_COUNT];
    uint32_t ticks_held[PLAYER_COUNT][KEY_COUNT - KEY_PAD]; /* For the auto-repeat of pads. */
    Pad pads[PLAYER_COUNT];
    Vec2 mouse, wheel;
    Finger fingers[FINGER_COUNT];
    uint32_t landings; /* How many fingers have ever landed. */
    char typed[TICK_TEXT_SIZE], composing[TICK_TEXT_SIZE];
    Layout layout;
    bool unfocused;
    int focus_changes; /* In this tick. */
    bool closing;      /* There was an INPUT_CLOSE in this tick. */
} Input;

/* Forgets what was pressed, released, typed and scrolled. Call it before each tick's events. */
void input_begin_tick(Input *input);

/* Pressing a key that is down, or releasing one that is up, does nothing. */
void input_apply(Input *input, InputEvent event);

typedef void InputSink(void *context, InputEvent event);

/* Sends UTF-8 text as one event, or as several if it is long, which are cut between characters. */
void input_send_text(InputKind kind, const char *text, InputSink *sink, void *context);

/* Sends `sink` the events that would change the state `from` into `to`. */
void input_catch_up(const Input *from, const Input *to, InputSink *sink, void *context);

/* The same, for a layout alone, and for the sticks and triggers of one pad. */
void input_catch_up_layout(const Layout *from, const Layout *to, InputSink *sink, void *context);
void input_catch_up_pad(Pad from, Pad to, uint8_t player, InputSink *sink, void *context);

#define ANY_PLAYER (-1)

/* Returns KEY_DOWN and the like, as bits. `player` may be ANY_PLAYER. */
unsigned input_key(const Input *input, int key, int player);

bool input_has_pad(const Input *input, int player);

/* Whether the key was pressed or auto-repeated in this tick. The system repeats the keyboard's
 * keys, and those of pads are timed here, by `tick_rate`. */
bool input_repeated(const Input *input, int key, int player, double tick_rate);

/* The functions below give 0 while a stick or trigger is within `dead_zone`, and rise linearly from
 * there to 1. With ANY_PLAYER, the player who pushes furthest counts. */

/* How far a key is down. Only sticks and triggers lie between 0 and 1. */
double input_strength(const Input *input, int key, int player, double dead_zone);
Vec2 input_stick(const Input *input, Side side, int player, double dead_zone);

typedef enum Way { WAY_LEFT, WAY_RIGHT, WAY_UP, WAY_DOWN, WAY_COUNT } Way;

/* The keys that steer each way: WASD, the arrows, the direction pad and the left stick. */
#define KEYS_PER_WAY 4
extern const int direction_keys[WAY_COUNT][KEYS_PER_WAY];

/* Combines how far each way is pushed into a vector no longer than 1. */
Vec2 input_steer(const double pushes[WAY_COUNT]);

/* All of `direction_keys` as one vector. */
Vec2 input_direction(const Input *input, int player, double dead_zone);
