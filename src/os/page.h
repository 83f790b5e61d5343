/* The web page that the web player runs in: its canvas, its input and its sound.
 *
 * These functions are written in JavaScript, in players/web/bridge.js, and exist only in the web
 * player. A page must never wait, so it has no loop of its own: the browser calls it for each
 * frame. "Points" are CSS pixels, from the canvas's top left corner. Text is UTF-8. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Has `frame` called at each refresh of the display, until page_finish. There are no frames while
 * the page is hidden or WebGL's context is lost, but for one after PAGE_BLUR or PAGE_CLOSE. */
void page_start_frames(void (*frame)(void));

/* Tells the player that the game is over. If it `failed`, the page shows its standard error. */
void page_finish(int status, bool failed);

/* The usual time between two frames, in seconds. */
double page_frame_time(void);

/* In pixels. It changes only between frames. `density` is the number of pixels to a point. */
void page_canvas_size(int *width, int *height, float *density);

/* The canvas's WebGL 2 context is always current. While it is lost, every call to it fails. */
bool page_context_is_lost(void);

/* The name of the graphics card, or of what emulates one. The string is static. */
const char *page_graphics_card(void);

void page_set_title(const char *title);
void page_show_pointer(bool shown);
void page_keep_awake(bool wanted);

/* A browser allows full screen only just after a click or a key, so it may begin at the next. */
void page_wish_full_screen(bool wanted);

/* bridge.js lists these in the same order. */
typedef enum PageEventKind {
    PAGE_PRESS, /* `text` is the name of a key, as in core/keys.h. `number` is the player. */
    PAGE_RELEASE,
    PAGE_REPEAT,
    PAGE_LABEL, /* The key named by `text` shows the character whose code point is `number`. */
    PAGE_MOUSE, /* `x` and `y` are in points. */
    PAGE_WHEEL, /* `x` and `y` are in notches, right and down. */
    PAGE_TOUCH, /* The finger `number` lands at `x` and `y`, in points. */
    PAGE_SLIDE,
    PAGE_LIFT,
    PAGE_TEXT,
    PAGE_COMPOSE, /* `text` is what an input method is still composing. */
    PAGE_PLUG,    /* `number` is the player, here and in the next four. */
    PAGE_UNPLUG,
    PAGE_LEFT_STICK,
    PAGE_RIGHT_STICK,
    PAGE_TRIGGERS, /* `x` is the left one, and `y` the right. */
    PAGE_FOCUS,
    PAGE_BLUR,
    PAGE_REPAINT, /* WebGL's context is back, with nothing in it. */
    PAGE_CLOSE    /* The player is leaving the page, and this frame is the last. */
} PageEventKind;

typedef void PageListener(void *context, PageEventKind kind, int number, double x, double y,
                          const char *text);

/* Gives the listener each event since the last call, in order. */
void page_take_events(PageListener *listener, void *context);

/* Turns typing on or off. An input method offers its choices at `x` and `y`, in points. */
void page_take_text(bool wanted, double x, double y);

/* A page may not read the clipboard at will, so this is the text that was last pasted into it or
 * copied from it. The caller frees the result. */
char *page_get_clipboard(void);
void page_set_clipboard(const char *text);

/* As normal_form_of, in assets/normal_form.h. */
char *page_normalize(const char *text, bool ignore_case);

/* `strength` is from 0 to 1. */
void page_rumble(int player, double strength, double seconds);

/* Fills `size` bytes with frames of two 16-bit samples. */
typedef void PageSoundSource(void *context, uint8_t *bytes, int size);

/* Has `source` called between frames, for `rate` frames of sound a second. Until the first click or
 * key, browsers allow no sound, and what it gives is thrown away. False if there is no sound. */
bool page_start_sound(int rate, PageSoundSource *source, void *context);
void page_stop_sound(void);
