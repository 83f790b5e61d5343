/* Converts between the window's points and the game's screen, alike on every system. */
#include "platform/window.h"

Viewport window_viewport(const Window *window) {
    Viewport area = window_area(window);
    return viewport_fit(window->screen_width, window->screen_height, area.width, area.height,
                        window->pixel_art);
}

Vec2 window_to_screen(const Window *window, Vec2 point) {
    Viewport view = window_viewport(window);
    double density = window_area(window).scale;
    return (Vec2){(point.x * density - view.x) / view.scale,
                  (point.y * density - view.y) / view.scale};
}

Vec2 window_point(const Window *window, Vec2 point) {
    Viewport view = window_viewport(window), area = window_area(window);
    return (Vec2){fmax(fmin(view.x + point.x * view.scale, area.width), 0) / area.scale,
                  fmax(fmin(view.y + point.y * view.scale, area.height), 0) / area.scale};
}

void window_follow_pointer(Window *window) {
    if (!window->has_pointer) return;
    Vec2 position = window_to_screen(window, window->pointer);
    if (vec2_length(vec2_sub(position, window->devices.held.mouse)) > 0.01)
        devices_point(&window->devices, position);
}
