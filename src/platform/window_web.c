/* The web player's window is the page's canvas. SDL has no part in it: its driver for the web knows
 * keys by their letters rather than their places, and has no clipboard, input method or rumble. */
#include "platform/window.h"

#include "os/page.h"
#include "platform/keyboard.h"

typedef struct Poll {
    Window *window;
    unsigned commands;
} Poll;

static void set_label(Devices *devices, int key, int character) {
    Layout layout = devices->held.layout;
    keyboard_label_key(&layout, key, character);
    devices_set_layout(devices, &layout);
}

static void touch(Window *window, PageEventKind kind, int finger, Vec2 at) {
    FingerChange change = kind == PAGE_TOUCH   ? FINGER_LANDS
                          : kind == PAGE_SLIDE ? FINGER_MOVES
                                               : FINGER_LIFTS;
    window->has_pointer = false;
    devices_touch(&window->devices, (FingerId){0, finger}, change, window_to_screen(window, at));
}

static void take_event(void *context, PageEventKind kind, int number, double x, double y,
                       const char *text) {
    Poll *poll = context;
    Window *window = poll->window;
    Devices *devices = &window->devices;
    switch (kind) {
    case PAGE_PRESS:
    case PAGE_RELEASE:
        devices_set_key(devices, number, key_find(text), kind == PAGE_PRESS);
        break;
    case PAGE_REPEAT:
        devices_repeat_key(devices, key_find(text));
        break;
    case PAGE_LABEL:
        set_label(devices, key_find(text), number);
        break;
    case PAGE_MOUSE:
        window->has_pointer = true;
        window->pointer = (Vec2){x, y};
        window_follow_pointer(window);
        break;
    case PAGE_WHEEL:
        devices_scroll(devices, (Vec2){x, y});
        break;
    case PAGE_TOUCH:
    case PAGE_SLIDE:
    case PAGE_LIFT:
        touch(window, kind, number, (Vec2){x, y});
        break;
    case PAGE_TEXT:
    case PAGE_COMPOSE:
        devices_send_text(devices, kind == PAGE_TEXT ? INPUT_TEXT : INPUT_COMPOSE, text);
        break;
    case PAGE_PLUG:
    case PAGE_UNPLUG:
        devices_set_plugged(devices, number, kind == PAGE_PLUG);
        break;
    case PAGE_LEFT_STICK:
    case PAGE_RIGHT_STICK:
    case PAGE_TRIGGERS:
        devices_move_axis(devices, number, 2 * (int)(kind - PAGE_LEFT_STICK), x);
        devices_move_axis(devices, number, 2 * (int)(kind - PAGE_LEFT_STICK) + 1, y);
        break;
    case PAGE_FOCUS:
    case PAGE_BLUR:
        devices_set_focus(devices, kind == PAGE_FOCUS);
        break;
    case PAGE_REPAINT:
        poll->commands |= COMMAND_REPAINT;
        break;
    case PAGE_CLOSE:
        poll->commands |= COMMAND_CLOSE;
        break;
    }
}

unsigned window_poll(Window *window) {
    Poll poll = {.window = window};
    page_take_events(take_event, &poll);
    window_follow_pointer(window);
    devices_flush(&window->devices);
    return poll.commands;
}

bool window_connect(Window *window, InputSink *sink, void *context, Error *error) {
    (void)error;
    *window = (Window){.devices = {.sink = sink, .context = context}};
    return true;
}

bool window_show(Window *window, const char *title, int screen_width, int screen_height,
                 bool pixel_art, Error *error) {
    (void)error;
    window->screen_width = screen_width;
    window->screen_height = screen_height;
    window->pixel_art = pixel_art;
    page_set_title(title);
    return true;
}

void window_close(Window *window) {
    window_keep_awake(window, false);
    window_take_text(false, (Vec2){0});
    window_show_pointer(true);
}

Viewport window_area(const Window *window) {
    (void)window;
    Viewport area = {0};
    page_canvas_size(&area.width, &area.height, &area.scale);
    return area;
}

double window_frame_time(const Window *window) {
    (void)window;
    return page_frame_time();
}

void window_wish_full_screen(Window *window, bool wanted) {
    if (wanted != window->full_screen_wanted) page_wish_full_screen(wanted);
    window->full_screen_wanted = wanted;
}

void window_show_pointer(bool shown) {
    page_show_pointer(shown);
}

void window_keep_awake(const Window *window, bool wanted) {
    (void)window;
    page_keep_awake(wanted);
}

void window_rumble(const Window *window, int player, double strength, double seconds) {
    (void)window;
    page_rumble(player, strength, seconds);
}

void window_take_text(bool wanted, Vec2 caret) {
    page_take_text(wanted, caret.x, caret.y);
}

char *window_get_clipboard(void) {
    return page_get_clipboard();
}

void window_set_clipboard(const char *text) {
    page_set_clipboard(text);
}

/* A page hears nothing while a tick runs, so no request to close is ever left waiting. */

void window_set_close_patience(double seconds) {
    (void)seconds;
}

void window_forget_close(void) {
}
