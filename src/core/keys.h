/* The numbers, names and labels of keys.
 *
 * A "key" is anything that can be down or up: a position on the keyboard, a mouse button, a
 * direction of the wheel, a gamepad button, a direction of a stick, or a trigger. Its "name" is
 * what games and replays call it, and is the same everywhere. Its "label" is what a player is
 * shown. */
#pragma once

#include "core/text.h"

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

/* NULL for a number that is no key. */
const char *key_name(int key);

/* KEY_NONE if `name` is no key. */
int key_find(const char *name);
Suggestion key_suggest(const char *wrong);

#define LAYOUT_KEY_COUNT 101 /* The keys that type characters all have lower numbers. */
#define LAYOUT_LABEL_SIZE 8  /* With the terminating zero. */

/* What is printed on the keys that type characters, in UTF-8. An empty label means that of a US
 * keyboard, so a zeroed Layout is that one. */
typedef struct Layout {
    char labels[LAYOUT_KEY_COUNT][LAYOUT_LABEL_SIZE];
} Layout;

/* The character on a key of a US keyboard, or 0 for a key whose label is the same in every layout.
 */
char key_us_character(int key);

typedef struct KeyLabel {
    char text[32];
} KeyLabel;

/* Such as "Z", "Left Shift" or "Pad A". `key` must have a name. */
KeyLabel key_label(int key, const Layout *layout);
