/* The half of devices.h that speaks to SDL: its events and its gamepads. */
#include "platform/devices.h"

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
        if (devices->pads[player]) devices_set_plugged(devices, player, true);
    }
}

static void unplug(Devices *devices, int player) {
    if (player < 0 || !devices->pads[player]) return;
    devices_set_plugged(devices, player, false);
    SDL_GameControllerClose(devices->pads[player]);
    devices->pads[player] = NULL;
}

static void handle_key(Devices *devices, const SDL_KeyboardEvent *event) {
    int key = (int)event->keysym.scancode;
    if (key >= KEY_MOUSE) return;
    if (event->repeat) {
        devices_repeat_key(devices, key);
    } else {
        devices_set_key(devices, 0, key, event->type == SDL_KEYDOWN);
    }
}

static void send_layout(Devices *devices) {
    Layout layout = keyboard_layout();
    devices_set_layout(devices, &layout);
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
        devices_set_key(devices, 0, KEY_MOUSE + event->button.button - SDL_BUTTON_LEFT,
                        event->type == SDL_MOUSEBUTTONDOWN);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        devices_set_key(devices, player_of_id(devices, event->cbutton.which),
                        KEY_PAD + event->cbutton.button, event->type == SDL_CONTROLLERBUTTONDOWN);
        break;
    case SDL_CONTROLLERAXISMOTION:
        devices_move_axis(devices, player_of_id(devices, event->caxis.which), event->caxis.axis,
                          (double)event->caxis.value / SDL_JOYSTICK_AXIS_MAX);
        break;
    case SDL_MOUSEWHEEL:
        devices_scroll(devices, (Vec2){event->wheel.preciseX, -event->wheel.preciseY});
        break;
    case SDL_TEXTINPUT:
        devices_send_text(devices, INPUT_TEXT, event->text.text);
        break;
    case SDL_TEXTEDITING:
        devices_send_text(devices, INPUT_COMPOSE, devices->keyboard.composition);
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
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) devices_set_focus(devices, false);
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_GAINED) devices_set_focus(devices, true);
        break;
    default:
        break;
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
