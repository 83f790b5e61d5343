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

static void set_key(Devices *devices, int player, int key, bool down) {
    if (player < 0 || key >= KEY_STICK || !key_name(key) || is_held(devices, player, key) == down)
        return;
    send(devices, (InputEvent){down ? INPUT_PRESS : INPUT_RELEASE, (uint16_t)key,
                               .player = (uint8_t)player});
}

/* Rounds to hundredths, which keeps recordings short and readable. Adding 0.0 turns -0 into 0. */
static double rounded(double value) {
    return round(value * 100) / 100 + 0.0;
}

/* The player who has `pad`, or -1. Given NULL, it finds a player who has none. */
static int player_of(const Devices *devices, const SDL_GameController *pad) {
    for (int player = 0; player < PLAYER_COUNT; player++) {
        if (devices->pads[player] == pad) return player;
    }
    return -1;
}

static int player_of_id(const Devices *devices, SDL_JoystickID id) {
    const SDL_GameController *pad = SDL_GameControllerFromInstanceID(id);
    return pad ? player_of(devices, pad) : -1;
}

static void plug(Devices *devices, int device) {
    int player = player_of(devices, NULL);
    if (player >= 0 && player_of_id(devices, SDL_JoystickGetDeviceInstanceID(device)) < 0) {
        devices->pads[player] = SDL_GameControllerOpen(device);
        if (devices->pads[player])
            send(devices, (InputEvent){INPUT_PLUG, .player = (uint8_t)player});
    }
}

static void unplug(Devices *devices, int player) {
    if (player < 0 || !devices->pads[player]) return;
    send(devices, (InputEvent){INPUT_UNPLUG, .player = (uint8_t)player});
    devices->moved[player] = (Pad){0};
    SDL_GameControllerClose(devices->pads[player]);
    devices->pads[player] = NULL;
}

static void move_axis(Devices *devices, const SDL_ControllerAxisEvent *event) {
    int player = player_of_id(devices, event->which), axis = event->axis;
    if (player < 0 || axis >= SDL_CONTROLLER_AXIS_MAX) return;
    Pad *pad = &devices->moved[player];
    double push = rounded((double)event->value / SDL_JOYSTICK_AXIS_MAX);
    if (axis >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        pad->triggers[axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT] = fmax(push, 0);
    } else {
        *(axis % 2 ? &pad->sticks[axis / 2].y : &pad->sticks[axis / 2].x) = push;
    }
}

static void send_text(Devices *devices, InputKind kind, const char *text) {
    bool news = strcmp(text, kind == INPUT_TEXT ? "" : devices->held.composing) != 0;
    if (news && !text_first_invalid_line(text, strlen(text)))
        input_send_text(kind, text, relay, devices);
}

static void handle_key(Devices *devices, const SDL_KeyboardEvent *event) {
    int key = (int)event->keysym.scancode;
    if (key >= KEY_MOUSE) return;
    if (!event->repeat) {
        set_key(devices, 0, key, event->type == SDL_KEYDOWN);
    } else if (devices->sends_repeats && is_held(devices, 0, key)) {
        send(devices, (InputEvent){INPUT_REPEAT, .key = (uint16_t)key});
    }
}

static void send_layout(Devices *devices) {
    Layout before = devices->held.layout, after = keyboard_layout();
    input_catch_up_layout(&before, &after, relay, devices);
}

static void set_focus(Devices *devices, bool focused) {
    if (!focused) devices_release(devices);
    if (focused == devices->held.unfocused)
        send(devices, (InputEvent){.kind = focused ? INPUT_FOCUS : INPUT_BLUR});
}

void devices_handle(Devices *devices, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        handle_key(devices, &event->key);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.which == SDL_TOUCH_MOUSEID) break; /* core/input.c does that itself. */
        if (event->button.button < SDL_BUTTON_LEFT || event->button.button > SDL_BUTTON_X2) break;
        set_key(devices, 0, KEY_MOUSE + event->button.button - SDL_BUTTON_LEFT,
                event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (devices->held.unfocused) break;
        set_key(devices, player_of_id(devices, event->cbutton.which),
                KEY_PAD + event->cbutton.button, event->type == SDL_CONTROLLERBUTTONDOWN);
        break;
    case SDL_CONTROLLERAXISMOTION:
        move_axis(devices, &event->caxis);
        break;
    case SDL_MOUSEWHEEL:
        send(devices, (InputEvent){INPUT_WHEEL, .position = {rounded(event->wheel.preciseX),
                                                             rounded(-event->wheel.preciseY)}});
        break;
    case SDL_TEXTINPUT:
        send_text(devices, INPUT_TEXT, event->text.text);
        break;
    case SDL_TEXTEDITING:
        send_text(devices, INPUT_COMPOSE, devices->keyboard.composition);
        break;
    case SDL_KEYMAPCHANGED:
        send_layout(devices);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        plug(devices, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(devices, player_of_id(devices, event->cdevice.which));
        /* A pad that found no free place may have been waiting for this one. */
        for (int device = 0; device < SDL_NumJoysticks(); device++) {
            if (SDL_IsGameController(device)) plug(devices, device);
        }
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) set_focus(devices, false);
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_GAINED) set_focus(devices, true);
        break;
    default:
        break;
    }
}

void devices_point(Devices *devices, Vec2 position) {
    send(devices,
         (InputEvent){INPUT_MOUSE, .position = {rounded(position.x), rounded(position.y)}});
}

static bool is_touching(const Devices *devices, int finger) {
    return devices->held.fingers[finger].state & KEY_DOWN;
}

void devices_touch(Devices *devices, const SDL_TouchFingerEvent *event, Vec2 position) {
    /* The fingers on a laptop's touchpad are not on the picture. */
    if (SDL_GetTouchDeviceType(event->touchId) > SDL_TOUCH_DEVICE_DIRECT) return;
    int place = -1, vacant = -1;
    for (int i = FINGER_COUNT - 1; i >= 0; i--) {
        FingerId id = devices->fingers[i];
        if (!is_touching(devices, i)) vacant = i;
        if (is_touching(devices, i) && id.screen == event->touchId && id.finger == event->fingerId)
            place = i;
    }
    if (place < 0 && event->type == SDL_FINGERDOWN) place = vacant;
    if (place < 0) return;
    devices->fingers[place] = (FingerId){event->touchId, event->fingerId};
    send(devices,
         (InputEvent){event->type == SDL_FINGERUP ? INPUT_LIFT : INPUT_TOUCH, (uint16_t)place,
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
        for (int key = 0; key < KEY_STICK; key++) set_key(devices, player, key, false);
    }
}

void devices_rumble(const Devices *devices, int player, double strength, double seconds) {
    /* To SDL, a time of zero means for ever. */
    Uint32 milliseconds = (Uint32)ceil(seconds * 1000);
    Uint16 level = milliseconds ? (Uint16)round(strength * UINT16_MAX) : 0;
    if (devices->pads[player])
        SDL_GameControllerRumble(devices->pads[player], level, level, milliseconds);
}

void devices_close(Devices *devices) {
    for (int player = 0; player < PLAYER_COUNT; player++) unplug(devices, player);
}
