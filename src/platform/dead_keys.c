#include "platform/dead_keys.h"

#include <SDL.h>
#include <string.h>

#define FIRST_DEAD_KEYSYM 0xfe50
#define CORE_KEYBOARD 0x100

/* From dead_grave to dead_horn, in the order of X11/keysymdef.h. Each is the accent by itself. */
static const int ACCENTS[] = {'`',   0xb4, '^',   '~',   0xaf,   0x2d8,  0x2d9, 0xa8,  0x2da, 0x2dd,
                              0x2c7, 0xb8, 0x2db, 0x37a, 0x309b, 0x309c, '.',   0x2c0, 0x2bc};

/* X's number for each key that types a character, by its scancode. Linux fixes these. */
static const uint8_t KEYCODES[LAYOUT_KEY_COUNT] = {
    // clang-format off
    [SDL_SCANCODE_A] = 38, 56, 54, 40, 26, 41, 42, 43, 31, 44, 45, 46, 58,
    [SDL_SCANCODE_N] = 57, 32, 33, 24, 27, 39, 28, 30, 55, 25, 53, 29, 52,
    [SDL_SCANCODE_1] = 10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
    [SDL_SCANCODE_MINUS] = 20, 21, 34, 35, 51,
    [SDL_SCANCODE_SEMICOLON] = 47, 48, 49, 59, 60, 61,
    [SDL_SCANCODE_NONUSBACKSLASH] = 94
    // clang-format on
};

/* XkbStateRec, of which only the first field is wanted. */
typedef struct KeyboardState {
    unsigned char group; /* Which of the user's layouts is in use. */
    unsigned short rest[16];
} KeyboardState;

/* Loaded at run time, as SDL does, so that the program starts where there is no X11. */
typedef struct Xlib {
    void *(*open)(const char *name);
    int (*close)(void *display);
    int (*get_state)(void *display, unsigned device, KeyboardState *state);
    unsigned long (*get_keysym)(void *display, unsigned char keycode, int group, int level);
} Xlib;

static bool load(void *library, const char *name, void *function) {
    void *address = SDL_LoadFunction(library, name);
    memcpy(function, &address, sizeof address);
    return address;
}

static void ask_server(const Xlib *xlib, int accents[static LAYOUT_KEY_COUNT]) {
    void *display = xlib->open(NULL);
    if (!display) return;
    KeyboardState state = {0};
    xlib->get_state(display, CORE_KEYBOARD, &state);
    for (int key = 0; key < LAYOUT_KEY_COUNT; key++) {
        if (!KEYCODES[key]) continue;
        unsigned long keysym = xlib->get_keysym(display, KEYCODES[key], state.group, 0);
        if (keysym - FIRST_DEAD_KEYSYM < SDL_arraysize(ACCENTS))
            accents[key] = ACCENTS[keysym - FIRST_DEAD_KEYSYM];
    }
    xlib->close(display);
}

void dead_keys_find(int accents[static LAYOUT_KEY_COUNT]) {
    const char *driver = SDL_GetCurrentVideoDriver();
    void *library = driver && strcmp(driver, "x11") == 0 ? SDL_LoadObject("libX11.so.6") : NULL;
    if (!library) return;
    Xlib xlib;
    if (load(library, "XOpenDisplay", &xlib.open) && load(library, "XCloseDisplay", &xlib.close) &&
        load(library, "XkbGetState", &xlib.get_state) &&
        load(library, "XkbKeycodeToKeysym", &xlib.get_keysym)) {
        ask_server(&xlib, accents);
    }
    SDL_UnloadObject(library);
}
