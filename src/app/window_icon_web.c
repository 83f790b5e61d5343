#include "app/window_icon.h"

/* A page's icon is a file beside it, which `runtime pack` has painted. */
void window_icon_follow(WindowIcon *shown, const Window *window, Game *game) {
    (void)shown, (void)window, (void)game;
}
