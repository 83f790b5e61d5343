#include "platform/window.h"

#include "os/clock.h"
#include "os/system.h"
#include "platform/screensaver.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* A pixel-art screen opens enlarged until it is about this wide. */
#define COMFORTABLE_WIDTH 1000

bool window_connect(Window *window, InputSink *sink, void *context, Error *error) {
    *window = (Window){.devices = {.sink = sink, .context = context}};
    const char *chosen = getenv("SDL_VIDEODRIVER");
    bool automatic = !chosen || !*chosen;
#ifndef _WIN32
    /* Trying Wayland where there is none prints a complaint of its own. */
    if (automatic && !getenv("WAYLAND_DISPLAY")) SDL_SetHint("SDL_VIDEODRIVER", "x11,kmsdrm");
#endif
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1"); /* Or Windows would stretch the picture. */
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1"); /* devices.c minds the focus. */
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");          /* Until the game is in play. */
    SDL_SetHint("SDL_IME_SUPPORT_EXTENDED_TEXT", "1");
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    /* Left to itself, SDL falls back on drivers that show nothing. */
    if (!driver || (automatic && (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy")))) {
        return error_set(error,
                         "there is no display to open a window on (%s); use --headless to "
                         "run without one",
                         driver ? "none was found" : SDL_GetError());
    }
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* A game can be played without pads. */
    window->devices.held.layout = keyboard_layout();
    return true;
}

static Viewport natural_size(const Window *window) {
    int width = window->screen_width, height = window->screen_height;
    int zoom = window->pixel_art && width < COMFORTABLE_WIDTH ? COMFORTABLE_WIDTH / width : 1;
    SDL_Rect room = {.w = width * zoom, .h = height * zoom}, display;
    int index = window->handle ? SDL_GetWindowDisplayIndex(window->handle) : 0;
    if (SDL_GetDisplayUsableBounds(index, &display) == 0) {
        room.w = SDL_min(room.w, display.w);
        room.h = SDL_min(room.h, display.h);
    }
    Viewport size = viewport_fit(width, height, room.w, room.h, window->pixel_art);
    size.width = SDL_max(size.width, 1);
    size.height = SDL_max(size.height, 1);
    return size;
}

/* Without a graphics card OpenGL is emulated, which takes several times as long to draw a frame as
 * SDL's own software does, and longer still to start. SDL_RENDER_DRIVER overrides this. */
static bool wants_opengl(const char *chosen) {
    return chosen && *chosen ? strncmp(chosen, "opengl", 6) == 0 : system_has_graphics_card();
}

/* It stays hidden until it is known to work. */
static SDL_Window *create_hidden(const Window *window, const char *title, Uint32 flags) {
    Viewport size = natural_size(window);
    return SDL_CreateWindow(
        title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width, size.height,
        flags | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
}

/* Asks for OpenGL ES 3.0, or for OpenGL 3.3. */
static bool create_with_opengl(Window *window, const char *title, bool es) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        es ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, es ? 0 : 3);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    SDL_Window *handle = create_hidden(window, title, SDL_WINDOW_OPENGL);
    window->gl_context = handle ? SDL_GL_CreateContext(handle) : NULL;
    if (!window->gl_context) {
        if (handle) SDL_DestroyWindow(handle);
        SDL_GL_ResetAttributes();
        return false;
    }
    window->handle = handle;
    SDL_GL_SetSwapInterval(1);
    return true;
}

static bool create_for_software(Window *window, const char *title) {
    SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, "software", SDL_HINT_OVERRIDE);
    /* Only X11 is sure to take plain pixels. */
    bool x11 = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0;
    if (x11) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    window->handle = create_hidden(window, title, 0);
    if (window->handle)
        window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    return window->renderer != NULL;
}

static bool create(Window *window, const char *title, Error *error) {
    const char *chosen = getenv("SDL_RENDER_DRIVER");
    bool es = chosen && strncmp(chosen, "opengles", 8) == 0;
    bool has_gl = wants_opengl(chosen) &&
                  (create_with_opengl(window, title, es) || create_with_opengl(window, title, !es));
    if (!has_gl && !create_for_software(window, title))
        return error_set(error, "cannot open a window: %s", SDL_GetError());
    SDL_ShowWindow(window->handle);
    SDL_StopTextInput(); /* Or an input method would take the keys for itself. */
    /* Input methods and toolkits adopt the user's locale, in which 0.5 may print as 0,5. */
    setlocale(LC_NUMERIC, "C");
    setlocale(LC_COLLATE, "C");
    setlocale(LC_TIME, "C");
    setlocale(LC_CTYPE, "C");
    return true;
}

bool window_show(Window *window, const char *title, int screen_width, int screen_height,
                 bool pixel_art, Error *error) {
    bool resized = screen_width != window->screen_width || screen_height != window->screen_height;
    window->screen_width = screen_width;
    window->screen_height = screen_height;
    window->pixel_art = pixel_art;
    if (!window->handle) return create(window, title, error);
    if (strcmp(title, SDL_GetWindowTitle(window->handle)) != 0)
        SDL_SetWindowTitle(window->handle, title);
    if (resized) {
        Viewport size = natural_size(window);
        SDL_SetWindowSize(window->handle, size.width, size.height);
    }
    return true;
}

static void set_full_screen(const Window *window, bool full) {
    SDL_SetWindowFullscreen(window->handle, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void window_wish_full_screen(Window *window, bool wanted) {
    if (wanted != window->full_screen_wanted) set_full_screen(window, wanted);
    window->full_screen_wanted = wanted;
}

void window_show_pointer(bool shown) {
    SDL_ShowCursor(shown);
}

void window_keep_awake(const Window *window, bool wanted) {
    screensaver_hold_off(window->handle, wanted);
}

void window_rumble(const Window *window, int player, double strength, double seconds) {
    devices_rumble(&window->devices, player, strength, seconds);
}

char *window_get_clipboard(void) {
    char *text = SDL_GetClipboardText(), *copy = text ? strdup(text) : NULL;
    SDL_free(text);
    return copy;
}

void window_set_clipboard(const char *text) {
    SDL_SetClipboardText(text);
}

void window_close(Window *window) {
    devices_close(&window->devices);
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    if (window->gl_context) SDL_GL_DeleteContext(window->gl_context);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

Viewport window_area(const Window *window) {
    Viewport area = {0};
    int points;
    if (window->renderer) {
        SDL_GetRendererOutputSize(window->renderer, &area.width, &area.height);
    } else {
        SDL_GL_GetDrawableSize(window->handle, &area.width, &area.height);
    }
    SDL_GetWindowSize(window->handle, &points, NULL);
    area.scale = (float)SDL_max(area.width, 1) / (float)SDL_max(points, 1);
    return area;
}

static void point(Window *window, Uint32 mouse, int x, int y) {
    window->has_pointer = mouse != SDL_TOUCH_MOUSEID;
    window->pointer = (Vec2){x, y};
    if (window->has_pointer)
        devices_point(&window->devices, window_to_screen(window, window->pointer));
}

/* The screen can move under a pointer that is at rest, and no event then tells of the pointer. */
static void follow_resting_pointer(Window *window, bool window_moved) {
    if (!window->has_pointer) return;
    /* Other drivers, such as Wayland's, cannot tell where things are on the screen. */
    const char *driver = SDL_GetCurrentVideoDriver();
    bool knows = !strcmp(driver, "x11") || !strcmp(driver, "windows") || !strcmp(driver, "cocoa");
    if (window_moved && knows && SDL_GetMouseFocus() == window->handle) {
        int x, y, left, top;
        SDL_GetGlobalMouseState(&x, &y);
        SDL_GetWindowPosition(window->handle, &left, &top);
        window->pointer = (Vec2){x - left, y - top};
    }
    window_follow_pointer(window);
}

static void locate(Window *window, const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION)
        point(window, event->motion.which, event->motion.x, event->motion.y);
    if (event->type == SDL_MOUSEBUTTONDOWN)
        point(window, event->button.which, event->button.x, event->button.y);
    if (event->type != SDL_FINGERDOWN && event->type != SDL_FINGERMOTION &&
        event->type != SDL_FINGERUP)
        return;
    int width, height;
    SDL_GetWindowSize(window->handle, &width, &height);
    Vec2 at = {event->tfinger.x * (double)width, event->tfinger.y * (double)height};
    window->has_pointer = false;
    /* The fingers on a laptop's touchpad are not on the picture. */
    if (SDL_GetTouchDeviceType(event->tfinger.touchId) > SDL_TOUCH_DEVICE_DIRECT) return;
    FingerChange change = event->type == SDL_FINGERDOWN ? FINGER_LANDS
                          : event->type == SDL_FINGERUP ? FINGER_LIFTS
                                                        : FINGER_MOVES;
    devices_touch(&window->devices, (FingerId){event->tfinger.touchId, event->tfinger.fingerId},
                  change, window_to_screen(window, at));
}

static bool is_window_event(const SDL_Event *event, SDL_WindowEventID kind) {
    return event->type == SDL_WINDOWEVENT && event->window.event == kind;
}

/* For window_wants_to_close, which has no Window: how long a request may wait, and since when one
 * has. */
static double close_patience, close_asked_at;

unsigned window_poll(Window *window) {
    unsigned commands = 0;
    bool moved = false;
    SDL_Event event;
    close_asked_at = 0;
    while (SDL_PollEvent(&event)) {
        if (!keyboard_correct(&window->devices.keyboard, &event)) continue;
        if (event.type == SDL_QUIT) commands |= COMMAND_CLOSE;
        if (is_window_event(&event, SDL_WINDOWEVENT_CLOSE))
            commands |= COMMAND_CLOSE | COMMAND_MAY_REFUSE;
        if (event.type == SDL_RENDER_DEVICE_RESET) commands |= COMMAND_REPAINT;
        moved |= is_window_event(&event, SDL_WINDOWEVENT_MOVED);
        locate(window, &event);
        if (event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_F11) {
            bool full = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
            if (!event.key.repeat) set_full_screen(window, !full);
        } else if (!window->filter || !window->filter(window->devices.context, &event)) {
            devices_handle(&window->devices, &event);
        }
    }
    follow_resting_pointer(window, moved);
    devices_flush(&window->devices);
    return commands;
}

void window_take_text(bool wanted, Vec2 caret) {
    if (wanted) SDL_SetTextInputRect(&(SDL_Rect){(int)caret.x, (int)caret.y, 1, 1});
    if (wanted && !SDL_IsTextInputActive()) SDL_StartTextInput();
    if (!wanted && SDL_IsTextInputActive()) SDL_StopTextInput();
}

bool window_wants_to_close(void) {
    SDL_PumpEvents();
    if (!SDL_HasEvent(SDL_QUIT)) return false;
    if (close_asked_at == 0) close_asked_at = clock_now();
    return clock_now() >= close_asked_at + close_patience;
}

void window_set_close_patience(double seconds) {
    close_patience = seconds;
}

void window_forget_close(void) {
    SDL_FlushEvent(SDL_QUIT);
}

double window_frame_time(const Window *window) {
    SDL_DisplayMode mode;
    bool known = SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode) == 0;
    return 1.0 / (known && mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}
