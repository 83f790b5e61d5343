#include "core/input.h"

#include "core/assert.h"

#include <string.h>

/* A stick or trigger counts as pressed above the first threshold, and as released below the second.
 * The gap keeps a trembling thumb from pressing it many times. */
#define PUSHED 0.5
#define LET_GO 0.4

typedef enum Way { WAY_LEFT, WAY_RIGHT, WAY_UP, WAY_DOWN, WAY_COUNT } Way;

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

/* WASD, the arrows, the direction pad and the left stick. */
static const int direction_keys[WAY_COUNT][4] = {{4, 80, KEY_PAD + 13, KEY_STICK + WAY_LEFT},
                                                 {7, 79, KEY_PAD + 14, KEY_STICK + WAY_RIGHT},
                                                 {26, 82, KEY_PAD + 11, KEY_STICK + WAY_UP},
                                                 {22, 81, KEY_PAD + 12, KEY_STICK + WAY_DOWN}};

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

void input_begin_tick(Input *input) {
    for (int player = 0; player < PLAYER_COUNT; player++) {
        for (int key = 0; key < KEY_COUNT; key++) input->keys[player][key] &= KEY_DOWN;
    }
    input->wheel = (Vec2){0, 0};
    input->typed[0] = '\0';
}

static void set_key(uint8_t *key, bool down) {
    if (down && !(*key & KEY_DOWN)) *key |= KEY_DOWN | KEY_PRESSED;
    if (!down && *key & KEY_DOWN) *key = (*key & ~KEY_DOWN) | KEY_RELEASED;
}

static void push_key(uint8_t *key, double push) {
    set_key(key, push > (*key & KEY_DOWN ? LET_GO : PUSHED));
}

static double push_towards(Vec2 stick, int way) {
    const double pushes[WAY_COUNT] = {-stick.x, stick.x, -stick.y, stick.y};
    return pushes[way];
}

void input_apply(Input *input, InputEvent event) {
    ASSERT(event.kind < INPUT_KIND_COUNT && event.key < KEY_COUNT && event.player < PLAYER_COUNT);
    uint8_t *keys = input->keys[event.player];
    Pad *pad = &input->pads[event.player];
    size_t typed;
    switch (event.kind) {
    case INPUT_PRESS:
    case INPUT_RELEASE:
        set_key(&keys[event.key], event.kind == INPUT_PRESS);
        pad->plugged |= event.kind == INPUT_PRESS && event.key >= KEY_PAD;
        break;
    case INPUT_MOUSE:
        input->mouse = event.position;
        break;
    case INPUT_WHEEL:
        input->wheel = vec2_add(input->wheel, event.position);
        if (event.position.y != 0)
            keys[KEY_WHEEL + (event.position.y > 0)] |= KEY_PRESSED | KEY_RELEASED;
        break;
    case INPUT_STICK:
        pad->sticks[event.key] = event.position;
        pad->plugged = true;
        for (int way = 0; way < WAY_COUNT; way++)
            push_key(&keys[KEY_STICK + event.key * WAY_COUNT + way],
                     push_towards(event.position, way));
        break;
    case INPUT_TRIGGER:
        pad->triggers[event.key] = event.position.x;
        pad->plugged = true;
        push_key(&keys[KEY_TRIGGER + event.key], event.position.x);
        break;
    case INPUT_PLUG:
        pad->plugged = true;
        break;
    case INPUT_UNPLUG:
        *pad = (Pad){0};
        for (int key = KEY_PAD; key < KEY_COUNT; key++) set_key(&keys[key], false);
        break;
    case INPUT_TEXT:
        typed = strlen(input->typed);
        if (typed + strlen(event.text) < TICK_TEXT_SIZE)
            memcpy(input->typed + typed, event.text, strlen(event.text) + 1);
        input->composing[0] = '\0';
        break;
    default:
        memcpy(input->composing, event.text, EVENT_TEXT_SIZE);
        break;
    }
}

static void catch_up_pad(Pad from, Pad to, uint8_t player, InputSink *sink, void *context) {
    if (from.plugged != to.plugged)
        sink(context, (InputEvent){to.plugged ? INPUT_PLUG : INPUT_UNPLUG, .player = player});
    for (uint16_t side = SIDE_LEFT; to.plugged && side <= SIDE_RIGHT; side++) {
        if (vec2_differ(from.sticks[side], to.sticks[side]))
            sink(context, (InputEvent){INPUT_STICK, side, player, .position = to.sticks[side]});
        if (from.triggers[side] != to.triggers[side])
            sink(context,
                 (InputEvent){INPUT_TRIGGER, side, player, .position.x = to.triggers[side]});
    }
}

void input_catch_up(const Input *from, const Input *to, InputSink *sink, void *context) {
    if (vec2_differ(from->mouse, to->mouse))
        sink(context, (InputEvent){INPUT_MOUSE, .position = to->mouse});
    if (from->composing[0]) sink(context, (InputEvent){INPUT_COMPOSE, .text = ""});
    for (uint8_t player = 0; player < PLAYER_COUNT; player++) {
        catch_up_pad(from->pads[player], to->pads[player], player, sink, context);
        for (int key = 0; key < KEY_COUNT; key++) {
            bool down = to->keys[player][key] & KEY_DOWN;
            if (down == (from->keys[player][key] & KEY_DOWN)) continue;
            sink(context,
                 (InputEvent){down ? INPUT_PRESS : INPUT_RELEASE, (uint16_t)key, .player = player});
        }
    }
}

unsigned input_key(const Input *input, int key, int player) {
    ASSERT(key >= 0 && key < KEY_COUNT && player >= ANY_PLAYER && player < PLAYER_COUNT);
    if (player != ANY_PLAYER) return input->keys[player][key];
    unsigned bits = 0;
    for (int each = 0; each < PLAYER_COUNT; each++) bits |= input->keys[each][key];
    return bits;
}

static double apply_dead_zone(double push, double dead_zone) {
    return push > dead_zone ? (fmin(push, 1) - dead_zone) / (1 - dead_zone) : 0;
}

Vec2 input_stick(const Input *input, Side side, int player, double dead_zone) {
    Vec2 stick = {0, 0};
    for (int each = 0; each < PLAYER_COUNT; each++) {
        Vec2 other = input->pads[each].sticks[side];
        if ((player == ANY_PLAYER || player == each) &&
            vec2_dot(other, other) > vec2_dot(stick, stick))
            stick = other;
    }
    double length = vec2_length(stick), share = apply_dead_zone(length, dead_zone);
    return share > 0 ? (Vec2){stick.x / length * share, stick.y / length * share} : (Vec2){0, 0};
}

static double strength_for(const Input *input, int key, int player, double dead_zone) {
    const Pad *pad = &input->pads[player];
    if (key >= KEY_TRIGGER && pad->triggers[key - KEY_TRIGGER] > 0)
        return apply_dead_zone(pad->triggers[key - KEY_TRIGGER], dead_zone);
    Side side = key < KEY_STICK + WAY_COUNT ? SIDE_LEFT : SIDE_RIGHT;
    if (key >= KEY_STICK && key < KEY_TRIGGER && !vec2_is_zero(pad->sticks[side])) {
        double push = push_towards(input_stick(input, side, player, dead_zone),
                                   (key - KEY_STICK) % WAY_COUNT);
        return push > 0 ? push : 0;
    }
    return input->keys[player][key] & KEY_DOWN;
}

double input_strength(const Input *input, int key, int player, double dead_zone) {
    if (player != ANY_PLAYER) return strength_for(input, key, player, dead_zone);
    double most = 0;
    for (int each = 0; each < PLAYER_COUNT; each++)
        most = fmax(most, strength_for(input, key, each, dead_zone));
    return most;
}

Vec2 input_direction(const Input *input, int player, double dead_zone) {
    double ways[WAY_COUNT] = {0};
    for (int way = 0; way < WAY_COUNT; way++) {
        for (int i = 0; i < 4; i++)
            ways[way] =
                fmax(ways[way], input_strength(input, direction_keys[way][i], player, dead_zone));
    }
    Vec2 sum = {ways[WAY_RIGHT] - ways[WAY_LEFT], ways[WAY_DOWN] - ways[WAY_UP]};
    double length = fmax(vec2_length(sum), 1);
    return (Vec2){sum.x / length, sum.y / length};
}
