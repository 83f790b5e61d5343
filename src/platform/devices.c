#include "platform/devices.h"

#include <string.h>

static void send(Devices *devices, InputEvent event) {
    input_apply(&devices->held, event);
    devices->sink(devices->context, event);
}

static void relay(void *context, InputEvent event) {
    send(context, event);
}

static bool is_held(const Devices *devices, int player, int key) {
    return input_key(&devices->held, key, player) & KEY_DOWN;
}

void devices_set_key(Devices *devices, int player, int key, bool down) {
    if (player < 0 || key >= KEY_STICK || !key_name(key) || is_held(devices, player, key) == down)
        return;
    if (down && key >= KEY_PAD && devices->held.unfocused) return;
    send(devices, (InputEvent){down ? INPUT_PRESS : INPUT_RELEASE, (uint16_t)key,
                               .player = (uint8_t)player});
}

/* Rounds to hundredths, which keeps recordings short and readable. Adding 0.0 turns -0 into 0. */
static double rounded(double value) {
    return round(value * 100) / 100 + 0.0;
}

void devices_set_plugged(Devices *devices, int player, bool plugged) {
    send(devices, (InputEvent){plugged ? INPUT_PLUG : INPUT_UNPLUG, .player = (uint8_t)player});
    if (!plugged) devices->moved[player] = (Pad){0};
}

void devices_move_axis(Devices *devices, int player, int axis, double push) {
    if (player < 0 || axis >= SDL_CONTROLLER_AXIS_MAX) return;
    Pad *pad = &devices->moved[player];
    push = rounded(push);
    if (axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        pad->triggers[axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT] = fmax(push, 0);
    } else {
        *(axis % 2 ? &pad->sticks[axis / 2].y : &pad->sticks[axis / 2].x) = push;
    }
}

void devices_send_text(Devices *devices, InputKind kind, const char *text) {
    bool news = strcmp(text, kind == INPUT_TEXT ? "" : devices->held.composing) != 0;
    if (news && !text_first_invalid_line(text, strlen(text)))
        input_send_text(kind, text, relay, devices);
}

void devices_repeat_key(Devices *devices, int key) {
    if (devices->sends_repeats && is_held(devices, 0, key))
        send(devices, (InputEvent){INPUT_REPEAT, .key = (uint16_t)key});
}

void devices_set_layout(Devices *devices, const Layout *layout) {
    Layout before = devices->held.layout;
    input_catch_up_layout(&before, layout, relay, devices);
}

void devices_set_focus(Devices *devices, bool focused) {
    if (!focused) devices_release(devices);
    if (focused == devices->held.unfocused)
        send(devices, (InputEvent){.kind = focused ? INPUT_FOCUS : INPUT_BLUR});
}

void devices_scroll(Devices *devices, Vec2 notches) {
    send(devices, (InputEvent){INPUT_WHEEL, .position = {rounded(notches.x), rounded(notches.y)}});
}

void devices_point(Devices *devices, Vec2 position) {
    send(devices,
         (InputEvent){INPUT_MOUSE, .position = {rounded(position.x), rounded(position.y)}});
}

static bool is_touching(const Devices *devices, int finger) {
    return devices->held.fingers[finger].state & KEY_DOWN;
}

void devices_touch(Devices *devices, FingerId id, FingerChange change, Vec2 position) {
    int place = -1, vacant = -1;
    for (int i = FINGER_COUNT - 1; i >= 0; i--) {
        FingerId known = devices->fingers[i];
        if (!is_touching(devices, i)) vacant = i;
        if (is_touching(devices, i) && known.screen == id.screen && known.finger == id.finger)
            place = i;
    }
    if (place < 0 && change == FINGER_LANDS) place = vacant;
    if (place < 0) return;
    devices->fingers[place] = id;
    send(devices, (InputEvent){change == FINGER_LIFTS ? INPUT_LIFT : INPUT_TOUCH, (uint16_t)place,
                               .position = {rounded(position.x), rounded(position.y)}});
}

/* Without the focus the sticks read 0, but are still followed, to be right when it returns. */
void devices_flush(Devices *devices) {
    for (uint8_t player = 0; player < PLAYER_COUNT; player++) {
        Pad before = devices->held.pads[player];
        Pad after = devices->held.unfocused ? (Pad){0} : devices->moved[player];
        after.plugged = before.plugged;
        input_catch_up_pad(before, after, player, relay, devices);
    }
}

void devices_release(Devices *devices) {
    for (uint16_t finger = 0; finger < FINGER_COUNT; finger++) {
        if (is_touching(devices, finger)) send(devices, (InputEvent){INPUT_LIFT, .key = finger});
    }
    for (int player = 0; player < PLAYER_COUNT; player++) {
        for (int key = 0; key < KEY_STICK; key++) devices_set_key(devices, player, key, false);
    }
}
