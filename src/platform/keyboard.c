#include "platform/keyboard.h"

#include "platform/dead_keys.h"

#include <string.h>
#include <utf8proc.h>

#define LONGEST_CHARACTER 4 /* In bytes of UTF-8. */
#define SHARP_S 0xdf        /* It has a capital, which no keyboard shows. */

/* Systems offer to swap these keys among themselves, or to make one of them Backspace. They are
 * known by what they do, not by where they are. */
static bool is_often_remapped(SDL_Scancode key) {
    return key == SDL_SCANCODE_ESCAPE || key == SDL_SCANCODE_CAPSLOCK ||
           key == SDL_SCANCODE_BACKSPACE || (key >= SDL_SCANCODE_LCTRL && key <= SDL_SCANCODE_RGUI);
}

static SDL_Scancode meaning_of(SDL_Keysym key) {
    SDL_Scancode meaning = key.sym == SDLK_ESCAPE      ? SDL_SCANCODE_ESCAPE
                           : key.sym == SDLK_BACKSPACE ? SDL_SCANCODE_BACKSPACE
                           : key.sym & SDLK_SCANCODE_MASK
                               ? (SDL_Scancode)(key.sym & ~SDLK_SCANCODE_MASK)
                               : key.scancode;
    return is_often_remapped(key.scancode) && is_often_remapped(meaning) ? meaning : key.scancode;
}

static void correct_key(Keyboard *keyboard, SDL_KeyboardEvent *event) {
    SDL_Keysym *key = &event->keysym;
    if ((int)key->scancode >= KEY_MOUSE) return;
    uint8_t *meaning = &keyboard->meanings[key->scancode];
    if (event->type == SDL_KEYDOWN && !event->repeat) *meaning = (uint8_t)meaning_of(*key);
    if (*meaning) key->scancode = (SDL_Scancode)*meaning;
    /* Windows reports AltGr, which types characters, as Ctrl and Alt together. */
    keyboard->in_shortcut =
        event->type == SDL_KEYDOWN && key->mod & KMOD_CTRL && !(key->mod & KMOD_ALT);
}

/* Without SDL_TEXTEDITING_EXT, a long text comes in full pieces, each of which gives as its start
 * the number of characters before it. */
static void add_piece(char *text, const SDL_TextEditingEvent *event) {
    size_t length = strlen(text);
    bool continues = length + LONGEST_CHARACTER >= sizeof event->text &&
                     event->start == (int)SDL_utf8strlen(text) && event->length > 0 &&
                     event->length == (int)SDL_utf8strlen(event->text);
    if (!continues) length = 0;
    SDL_utf8strlcpy(text + length, event->text, TICK_TEXT_SIZE - length);
}

bool keyboard_correct(Keyboard *keyboard, SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        correct_key(keyboard, &event->key);
        break;
    case SDL_TEXTINPUT:
        /* Ctrl+Enter and the like may commit what an input method has composed. */
        if (keyboard->in_shortcut && !keyboard->composition[0] &&
            SDL_utf8strlen(event->text.text) == 1)
            return false;
        keyboard->composition[0] = '\0';
        break;
    case SDL_TEXTEDITING:
        add_piece(keyboard->composition, &event->edit);
        break;
#if SDL_VERSION_ATLEAST(2, 0, 22)
    case SDL_TEXTEDITING_EXT:
        SDL_utf8strlcpy(keyboard->composition, event->editExt.text ? event->editExt.text : "",
                        TICK_TEXT_SIZE);
        SDL_free(event->editExt.text);
        *event = (SDL_Event){.type = SDL_TEXTEDITING};
        break;
#endif
    default:
        break;
    }
    return true;
}

void keyboard_label_key(Layout *layout, int key, int character) {
    if (!key_us_character(key) || character <= ' ' || !utf8proc_codepoint_valid(character)) return;
    memset(layout->labels[key], 0, LAYOUT_LABEL_SIZE);
    if (character != key_us_character(key))
        utf8proc_encode_char(character, (utf8proc_uint8_t *)layout->labels[key]);
}

static int capital_of(int character) {
    bool has_one = character != SHARP_S && utf8proc_codepoint_valid(character);
    return has_one ? utf8proc_toupper(character) : character;
}

Layout keyboard_layout(void) {
    Layout layout = {0};
    /* For a key that types a character, SDL's keycode is that character. A dead key has none. */
    int characters[LAYOUT_KEY_COUNT];
    for (int key = 0; key < LAYOUT_KEY_COUNT; key++)
        characters[key] = SDL_GetKeyFromScancode((SDL_Scancode)key);
    dead_keys_find(characters);
    for (int key = 0; key < LAYOUT_KEY_COUNT; key++)
        keyboard_label_key(&layout, key, capital_of(characters[key]));
    return layout;
}
