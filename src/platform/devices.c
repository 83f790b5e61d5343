#include "platform/devices.h"

static void send(Devices *devices, InputEvent event) {
    input_apply(&devices->held, event);
    devices->sink(devices->context, event);
}

static bool is_held(const Devices *devices, int player, int key) {
    return input_key(&devices->held, key, player) & KEY_DOWN;
}

static void set_key(Devices *devices, int player, int key, bool down) {
    if (player < 0 || !key_name(key) || is_held(devices, player, key) == down) return;
    send(devices,
         (InputEvent){down ? INPUT_PRESS : INPUT_RELEASE, (uint8_t)key, .player = (uint8_t)player});
}

static void release_from(Devices *devices, int player, int first_key) {
    for (int key = first_key; key < KEY_COUNT; key++) set_key(devices, player, key, false);
}

/* The player who has `pad`, or -1. NULL finds a free place. */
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
    }
}

static void unplug(Devices *devices, int player) {
    if (player < 0 || !devices->pads[player]) return;
    release_from(devices, player, KEY_PAD);
    SDL_GameControllerClose(devices->pads[player]);
    devices->pads[player] = NULL;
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
    case SDL_CONTROLLERDEVICEADDED:
        plug(devices, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(devices, player_of_id(devices, event->cdevice.which));
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event != SDL_WINDOWEVENT_FOCUS_LOST) break;
        for (int player = 0; player < PLAYER_COUNT; player++) release_from(devices, player, 0);
        break;
    default:
        break;
    }
}

void devices_point(Devices *devices, Vec2 position) {
    send(devices, (InputEvent){INPUT_MOUSE, .position = position});
}

void devices_resend(Devices *devices) {
    devices_point(devices, devices->held.mouse);
    for (int player = 0; player < PLAYER_COUNT; player++) {
        for (int key = 0; key < KEY_COUNT; key++) {
            if (!is_held(devices, player, key)) continue;
            send(devices, (InputEvent){INPUT_PRESS, (uint8_t)key, .player = (uint8_t)player});
        }
    }
}

void devices_close(Devices *devices) {
    for (int player = 0; player < PLAYER_COUNT; player++) unplug(devices, player);
}
