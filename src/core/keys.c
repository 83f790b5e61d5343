#include "core/keys.h"

#include "core/assert.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// clang-format off
static const char *const key_names[KEY_COUNT] = {
    [4] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r",
    "s", "t", "u", "v", "w", "x", "y", "z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    "enter", "escape", "backspace", "tab", "space", "minus", "equals", "left_bracket",
    "right_bracket", "backslash",
    [51] = "semicolon", "apostrophe", "grave", "comma", "period", "slash", "caps_lock", "f1", "f2",
    "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "print_screen", "scroll_lock",
    "pause", "insert", "home", "page_up", "delete", "end", "page_down", "right", "left", "down",
    "up", "num_lock", "keypad_divide", "keypad_multiply", "keypad_minus", "keypad_plus",
    "keypad_enter", "keypad_1", "keypad_2", "keypad_3", "keypad_4", "keypad_5", "keypad_6",
    "keypad_7", "keypad_8", "keypad_9", "keypad_0", "keypad_period", "iso_backslash", "menu",
    [224] = "left_ctrl", "left_shift", "left_alt", "left_super", "right_ctrl", "right_shift",
    "right_alt", "right_super",
    [KEY_MOUSE] = "mouse_left", "mouse_middle", "mouse_right", "mouse_back", "mouse_forward",
    [KEY_WHEEL] = "wheel_up", "wheel_down",
    [KEY_PAD] = "pad_a", "pad_b", "pad_x", "pad_y", "pad_back", "pad_guide", "pad_start",
    "pad_left_stick", "pad_right_stick", "pad_left_shoulder", "pad_right_shoulder", "pad_up",
    "pad_down", "pad_left", "pad_right",
    [KEY_STICK] = "pad_left_stick_left", "pad_left_stick_right", "pad_left_stick_up",
    "pad_left_stick_down", "pad_right_stick_left", "pad_right_stick_right", "pad_right_stick_up",
    "pad_right_stick_down",
    [KEY_TRIGGER] = "pad_left_trigger", "pad_right_trigger",
};
// clang-format on

const char *key_name(int key) {
    return key >= 0 && key < KEY_COUNT ? key_names[key] : NULL;
}

int key_find(const char *name) {
    for (int key = 0; key < KEY_COUNT; key++) {
        if (key_names[key] && strcmp(key_names[key], name) == 0) return key;
    }
    return KEY_NONE;
}

Suggestion key_suggest(const char *wrong) {
    /* Names that other engines use, each with ours. */
    static const char *const aliases[][2] = {
        {"return", "enter"},    {"lshift", "left_shift"}, {"rshift", "right_shift"},
        {"lctrl", "left_ctrl"}, {"rctrl", "right_ctrl"},  {"lalt", "left_alt"},
        {"ralt", "right_alt"},  {"mouse1", "mouse_left"}, {"mouse2", "mouse_right"}};
    Suggestion suggestion = {.wrong = wrong};
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
        if (strcmp(wrong, aliases[i][0]) == 0) suggestion.best = aliases[i][1];
    }
    for (int key = 0; key < KEY_COUNT; key++) {
        if (key_names[key]) suggestion_offer(&suggestion, key_names[key]);
    }
    return suggestion;
}

char key_us_character(int key) {
    /* By the keys' numbers, with a space for each that types no visible character. */
    static const char characters[] = "    ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890     -=[]\\ ;'`,./";
    if (key == LAYOUT_KEY_COUNT - 1) return '\\'; /* iso_backslash */
    bool listed = key >= 0 && key < (int)sizeof characters && characters[key] != ' ';
    return (char)(listed ? characters[key] : 0);
}

KeyLabel key_label(int key, const Layout *layout) {
    ASSERT(key_name(key));
    KeyLabel label = {{key_us_character(key)}};
    if (label.text[0]) {
        if (layout->labels[key][0]) memcpy(label.text, layout->labels[key], LAYOUT_LABEL_SIZE);
        return label;
    }
    /* The name in title case. Only pads have sticks and triggers, which therefore need no "Pad". */
    snprintf(label.text, sizeof label.text, "%s",
             key_name(key) + (key >= KEY_STICK ? strlen("pad_") : 0));
    for (char *at = label.text; *at; at++) {
        if (*at == '_') *at = ' ';
        if (at == label.text || at[-1] == ' ') *at = (char)toupper((unsigned char)*at);
    }
    return label;
}
