#include "core/input.h"

#include "core/assert.h"

#include <string.h>

/* A stick or trigger counts as pressed above the first threshold, and as released below the second.
 * The gap keeps a trembling thumb from pressing it many times. */
#define PUSHED 0.5
#define LET_GO 0.4

/* The auto-repeat of pads, in seconds. */
#define REPEAT_DELAY 0.4
#define REPEAT_PERIOD 0.1

const int direction_keys[WAY_COUNT][KEYS_PER_WAY] = {{4, 80, KEY_PAD + 13, KEY_STICK + WAY_LEFT},
                                                     {7, 79, KEY_PAD + 14, KEY_STICK + WAY_RIGHT},
                                                     {26, 82, KEY_PAD + 11, KEY_STICK + WAY_UP},
                                                     {22, 81, KEY_PAD + 12, KEY_STICK + WAY_DOWN}};

void input_begin_tick(Input *input) {
    for (int player = 0; player < PLAYER_COUNT; player++) {
        for (int key = 0; key < KEY_COUNT; key++) input->keys[player][key] &= KEY_DOWN;
        for (int key = KEY_PAD; key < KEY_COUNT; key++) {
            uint32_t *held = &input->ticks_held[player][key - KEY_PAD];
            *held = input->keys[player][key] ? *held + 1 : 0;
        }
    }
    for (int i = 0; i < FINGER_COUNT; i++) input->fingers[i].state &= KEY_DOWN;
    input->focus_changes = 0;
    input->closing = false;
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

static void move_finger(Input *input, InputEvent event) {
    ASSERT(event.key < FINGER_COUNT);
    Finger *finger = &input->fingers[event.key];
    bool down = event.kind == INPUT_TOUCH, was_down = finger->state & KEY_DOWN;
    if (!down && !was_down) return;
    if (!was_down) {
        finger->order = ++input->landings;
        finger->is_mouse = true;
        for (int i = 0; i < FINGER_COUNT; i++)
            finger->is_mouse &= !(input->fingers[i].state & KEY_DOWN);
    }
    if (down) finger->position = event.position;
    set_key(&finger->state, down);
    if (!finger->is_mouse) return;
    input->mouse = finger->position;
    set_key(&input->keys[0][KEY_MOUSE], down);
}

static void append_if_it_fits(char text[static TICK_TEXT_SIZE], const char *piece) {
    size_t length = strlen(text), added = strlen(piece);
    if (length + added < TICK_TEXT_SIZE) memcpy(text + length, piece, added + 1);
}

void input_apply(Input *input, InputEvent event) {
    ASSERT(event.kind < INPUT_KIND_COUNT && event.key < KEY_COUNT && event.player < PLAYER_COUNT);
    uint8_t *keys = input->keys[event.player];
    Pad *pad = &input->pads[event.player];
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
        append_if_it_fits(input->typed, event.text);
        input->composing[0] = '\0';
        break;
    case INPUT_COMPOSE:
        if (!event.continues) input->composing[0] = '\0';
        append_if_it_fits(input->composing, event.text);
        break;
    case INPUT_REPEAT:
        if (keys[event.key] & KEY_DOWN) keys[event.key] |= KEY_REPEATED;
        break;
    case INPUT_TOUCH:
    case INPUT_LIFT:
        move_finger(input, event);
        break;
    case INPUT_LABEL:
        ASSERT(event.key < LAYOUT_KEY_COUNT && strlen(event.text) < LAYOUT_LABEL_SIZE);
        memcpy(input->layout.labels[event.key], event.text, LAYOUT_LABEL_SIZE);
        break;
    case INPUT_FOCUS:
    case INPUT_BLUR:
        input->focus_changes += input->unfocused != (event.kind == INPUT_BLUR);
        input->unfocused = event.kind == INPUT_BLUR;
        break;
    default:
        input->closing |= event.kind == INPUT_CLOSE;
        break;
    }
}

void input_send_text(InputKind kind, const char *text, InputSink *sink, void *context) {
    const char *at = text;
    do {
        InputEvent event = {kind, .continues = at > text};
        size_t length = strnlen(at, EVENT_TEXT_SIZE - 1);
        while (length > 1 && (at[length] & 0xc0) == 0x80) length--;
        memcpy(event.text, at, length);
        at += length;
        sink(context, event);
    } while (*at);
}

void input_catch_up_pad(Pad from, Pad to, uint8_t player, InputSink *sink, void *context) {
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

void input_catch_up_layout(const Layout *from, const Layout *to, InputSink *sink, void *context) {
    for (uint16_t key = 0; key < LAYOUT_KEY_COUNT; key++) {
        if (strcmp(from->labels[key], to->labels[key]) == 0) continue;
        InputEvent event = {INPUT_LABEL, key, .text = ""};
        memcpy(event.text, to->labels[key], LAYOUT_LABEL_SIZE);
        sink(context, event);
    }
}

void input_catch_up(const Input *from, const Input *to, InputSink *sink, void *context) {
    if (from->unfocused != to->unfocused)
        sink(context, (InputEvent){.kind = to->unfocused ? INPUT_BLUR : INPUT_FOCUS});
    input_catch_up_layout(&from->layout, &to->layout, sink, context);
    for (uint16_t i = 0; i < FINGER_COUNT; i++) {
        if (to->fingers[i].state & KEY_DOWN) {
            sink(context, (InputEvent){INPUT_TOUCH, i, .position = to->fingers[i].position});
        } else if (from->fingers[i].state & KEY_DOWN) {
            sink(context, (InputEvent){INPUT_LIFT, .key = i});
        }
    }
    if (vec2_differ(from->mouse, to->mouse))
        sink(context, (InputEvent){INPUT_MOUSE, .position = to->mouse});
    if (from->composing[0]) sink(context, (InputEvent){INPUT_COMPOSE, .text = ""});
    for (uint8_t player = 0; player < PLAYER_COUNT; player++) {
        input_catch_up_pad(from->pads[player], to->pads[player], player, sink, context);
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

bool input_has_pad(const Input *input, int player) {
    bool found = false;
    for (int each = 0; each < PLAYER_COUNT; each++)
        found |= (player == ANY_PLAYER || player == each) && input->pads[each].plugged;
    return found;
}

bool input_repeated(const Input *input, int key, int player, double tick_rate) {
    if (input_key(input, key, player) & (KEY_PRESSED | KEY_REPEATED)) return true;
    if (key < KEY_PAD) return false;
    uint32_t delay = (uint32_t)fmax(round(REPEAT_DELAY * tick_rate), 1);
    uint32_t period = (uint32_t)fmax(round(REPEAT_PERIOD * tick_rate), 1);
    for (int each = 0; each < PLAYER_COUNT; each++) {
        uint32_t held = input->ticks_held[each][key - KEY_PAD];
        if ((player == ANY_PLAYER || player == each) && input->keys[each][key] & KEY_DOWN &&
            held >= delay && (held - delay) % period == 0) {
            return true;
        }
    }
    return false;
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

Vec2 input_steer(const double pushes[WAY_COUNT]) {
    Vec2 sum = {pushes[WAY_RIGHT] - pushes[WAY_LEFT], pushes[WAY_DOWN] - pushes[WAY_UP]};
    double length = fmax(vec2_length(sum), 1);
    return (Vec2){sum.x / length, sum.y / length};
}

Vec2 input_direction(const Input *input, int player, double dead_zone) {
    double pushes[WAY_COUNT] = {0};
    for (int way = 0; way < WAY_COUNT; way++) {
        for (int i = 0; i < KEYS_PER_WAY; i++)
            pushes[way] =
                fmax(pushes[way], input_strength(input, direction_keys[way][i], player, dead_zone));
    }
    return input_steer(pushes);
}
