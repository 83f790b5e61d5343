#include "base/input.h"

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
    [KEY_PAD] = "pad_a", "pad_b", "pad_x", "pad_y", "pad_back", "pad_guide", "pad_start",
    "pad_left_stick", "pad_right_stick", "pad_left_shoulder", "pad_right_shoulder", "pad_up",
    "pad_down", "pad_left", "pad_right",
};
// clang-format on

/* WASD, the arrows and the direction pad. */
static const int left_keys[] = {4, 80, KEY_PAD + 13}, right_keys[] = {7, 79, KEY_PAD + 14};
static const int up_keys[] = {26, 82, KEY_PAD + 11}, down_keys[] = {22, 81, KEY_PAD + 12};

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
    Suggestion suggestion = {.wrong = wrong, .best = strcmp(wrong, "return") == 0 ? "enter" : NULL};
    for (int key = 0; key < KEY_COUNT; key++) {
        if (key_names[key]) suggestion_offer(&suggestion, key_names[key]);
    }
    return suggestion;
}

void input_begin_tick(Input *input) {
    for (int player = 0; player < PLAYER_COUNT; player++) {
        for (int key = 0; key <= KEY_COUNT; key++) input->keys[player][key] &= KEY_DOWN;
    }
}

void input_apply(Input *input, InputEvent event) {
    uint8_t *key = &input->keys[event.player][event.key];
    if (event.kind == INPUT_MOUSE) {
        input->mouse = event.position;
    } else if (event.kind == INPUT_PRESS && !(*key & KEY_DOWN)) {
        *key |= KEY_DOWN | KEY_PRESSED;
    } else if (event.kind == INPUT_RELEASE && *key & KEY_DOWN) {
        *key = (*key & ~KEY_DOWN) | KEY_RELEASED;
    }
}

unsigned input_key(const Input *input, int key, int player) {
    if (player != ANY_PLAYER) return input->keys[player][key];
    unsigned bits = 0;
    for (int each = 0; each < PLAYER_COUNT; each++) bits |= input->keys[each][key];
    return bits;
}

static int any_down(const Input *input, const int keys[static 3], int player) {
    unsigned bits = 0;
    for (int i = 0; i < 3; i++) bits |= input_key(input, keys[i], player);
    return (bits & KEY_DOWN) != 0;
}

Vec2 input_direction(const Input *input, int player) {
    int x = any_down(input, right_keys, player) - any_down(input, left_keys, player);
    int y = any_down(input, down_keys, player) - any_down(input, up_keys, player);
    /* sqrt(0.5) rounds up, which would make a diagonal a hair longer than 1. */
    return vec2_scale((Vec2){x, y}, x && y ? 1 / sqrt(2) : 1);
}
