/* Owns the one window: SDL's, or on the web the page's canvas.
 *
 * "Screen pixels" are the game's own coordinates.
 * "Points" are the window's, and on a high-density display each is several real pixels. */
#pragma once

#include "core/viewport.h"
#include "platform/devices.h"

/* Sees each event before the game does. Returning true hides the event from the game. */
typedef bool EventFilter(void *context, const SDL_Event *event);

typedef struct Window {
    SDL_Window *handle;
    SDL_GLContext gl_context; /* Current. NULL if the window is painted in software instead, */
    SDL_Renderer *renderer;   /* through this. */
    Devices devices;
    EventFilter *filter; /* May be NULL. It gets the same context as the sink. */
    int screen_width, screen_height;
    bool pixel_art;
    bool full_screen_wanted;
    Vec2 pointer;     /* Where the mouse last was, in points. */
    bool has_pointer; /* False until it has been seen, and after a finger has taken over. */
} Window;

/* What the user asks of the runtime rather than of the game, as bits. */
typedef enum Command {
    COMMAND_CLOSE = 1,
    COMMAND_REPAINT = 2, /* The graphics device has lost its textures. */
    COMMAND_MAY_REFUSE =
        4, /* COMMAND_CLOSE comes from the window's button, and not from a signal. */
} Command;

/* Connects to the display. Call window_close whether or not it succeeds. */
bool window_connect(Window *window, InputSink *sink, void *context, Error *error);

/* Opens the window the first time. Later it follows the game's screen only if that has changed
 * size, so a window that the user has resized stays so. */
bool window_show(Window *window, const char *title, int screen_width, int screen_height,
                 bool pixel_art, Error *error);

/* Applies the game's setting only when that changes, so as not to undo the player's F11. */
void window_wish_full_screen(Window *window, bool wanted);
void window_show_pointer(bool shown);
void window_close(Window *window);

/* Holds the screensaver off, or lets it start again. */
void window_keep_awake(const Window *window, bool wanted);

/* As devices_rumble. */
void window_rumble(const Window *window, int player, double strength, double seconds);

/* The caller frees the result with free. NULL if malloc fails. */
char *window_get_clipboard(void);
void window_set_clipboard(const char *text);

/* Hands input to the sink, and returns the commands given since the last call. */
unsigned window_poll(Window *window);

/* Where a point of the screen is, in the window's points. */
Vec2 window_point(const Window *window, Vec2 point);

/* The reverse. */
Vec2 window_to_screen(const Window *window, Vec2 point);

/* Reports where `pointer` is on the screen, if that has changed. */
void window_follow_pointer(Window *window);

/* Turns typing on or off. While it is on, an input method may take keys for itself, and offers its
 * choices at `caret`, in the window's points. */
void window_take_text(bool wanted, Vec2 caret);

/* Whether the user has asked to close the window. Every event stays queued for window_poll. It is
 * the watchdog's poll, so it may run on a helper thread while the main one is held still. */
bool window_wants_to_close(void);

/* Makes that say yes only once the request has waited this long for window_poll. It is 0 at first.
 */
void window_set_close_patience(double seconds);

/* Drops a request to close that is waiting. */
void window_forget_close(void);

/* The whole window, scaled so that text has a readable size on any display. */
Viewport window_area(const Window *window);
Viewport window_viewport(const Window *window);

/* The time between two refreshes of its display, in seconds. */
double window_frame_time(const Window *window);
