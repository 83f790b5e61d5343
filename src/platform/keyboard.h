/* What SDL's keyboard events need before anyone reads them, and the player's layout. */
#pragma once

#include "core/input.h"

#include <SDL.h>

/* A zeroed Keyboard is ready to use. */
typedef struct Keyboard {
    uint8_t meanings[KEY_MOUSE]; /* For each position, the key that its last press stood for. */
    bool in_shortcut;            /* Ctrl was held at the last press. */
    char composition[TICK_TEXT_SIZE]; /* The whole of what an input method is composing. */
} Keyboard;

/* Call it with every event, and drop those for which it returns false. It makes three corrections:
 *
 * - A key that the player has remapped, such as Caps Lock to Escape, gets the scancode of its
 * meaning.
 * - The letter that some layouts type along with a shortcut such as Ctrl+V is dropped.
 * - Text that is being composed becomes a plain SDL_TEXTEDITING event. That is too small for a long
 *   one, so read `composition` instead of the event's own text. */
bool keyboard_correct(Keyboard *keyboard, SDL_Event *event);

/* The layout that is in use now. */
Layout keyboard_layout(void);

/* Gives `key` `character` as its label, if it is a key that is labelled by what it types. */
void keyboard_label_key(Layout *layout, int key, int character);
