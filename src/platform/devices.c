#include "platform/devices.h"

#include <string.h>

static void send(Devices *devices, InputEvent event) {
    input_apply(&devices->held, event);
    devices->sink(devices->context, event);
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
    InputEvent event = {.kind = kind};
    size_t length = SDL_utf8strlcpy(event.text, text, sizeof event.text);
    bool news = strcmp(event.text, kind == INPUT_TEXT ? "" : devices->held.composing) != 0;
    if (news && !text_first_invalid_line(event.text, length)) send(devices, event);
}

void devices_handle(Devices *devices, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (event->key.repeat || (int)event->key.keysym.scancode >= KEY_MOUSE) break;
        set_key(devices, 0, (int)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button < SDL_BUTTON_LEFT || event->button.button > SDL_BUTTON_X2) break;
        set_key(devices, 0, KEY_MOUSE + event->button.button - SDL_BUTTON_LEFT,
                event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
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
        send_text(devices, INPUT_COMPOSE, event->edit.text);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        plug(devices, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(devices, player_of_id(devices, event->cdevice.which));
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) devices_release(devices);
        break;
    default:
        break;
    }
}

void devices_point(Devices *devices, Vec2 position) {
    send(devices,
         (InputEvent){INPUT_MOUSE, .position = {rounded(position.x), rounded(position.y)}});
}

static void relay(void *context, InputEvent event) {
    send(context, event);
}

void devices_flush(Devices *devices) {
    Input before = devices->held, after = before;
    before.composing[0] = '\0';
    for (int player = 0; player < PLAYER_COUNT; player++) {
        after.pads[player] = devices->moved[player];
        after.pads[player].plugged = before.pads[player].plugged;
    }
    input_catch_up(&before, &after, relay, devices);
}

void devices_release(Devices *devices) {
    for (int player = 0; player < PLAYER_COUNT; player++) {
        for (int key = 0; key < KEY_STICK; key++) set_key(devices, player, key, false);
        devices->moved[player] = (Pad){0};
    }
    devices_flush(devices);
}

void devices_close(Devices *devices) {
    for (int player = 0; player < PLAYER_COUNT; player++) unplug(devices, player);
}
