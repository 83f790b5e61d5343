/* The web player plays only packed games, so it leaves the tools out of the download. It paints no
 * notices either: the page shows an error as text. */
#include "tools/tools.h"

#include <stdlib.h>

Tools *tools_create(Session *session, Window *window, Renderer *const *renderer) {
    Tools *tools = malloc(sizeof *tools);
    if (tools) *tools = (Tools){session, window, .renderer = renderer};
    return tools;
}

void tools_destroy(Tools *tools) {
    free(tools);
}

bool tools_take_event(void *context, const SDL_Event *event) {
    (void)context, (void)event;
    return false;
}

void tools_log_input(void *context, InputEvent event) {
    Game *game = ((Tools *)context)->session->game;
    if (game->log_tick >= game->replay_end) input_log_add(&game->log, game->log_tick + 1, event);
}

bool tools_want_pointer(const Tools *tools) {
    return !session_is_running(tools->session);
}

void tools_begin_frame(Tools *tools) {
    (void)tools;
}

void tools_update(Tools *tools, double alpha) {
    (void)tools, (void)alpha;
}

void tools_paint(Tools *tools, Renderer *renderer, Viewport area, Viewport viewport) {
    (void)tools, (void)renderer, (void)area, (void)viewport;
}

void tools_paint_notices(void *context, Renderer *renderer, Viewport area) {
    (void)context, (void)renderer, (void)area;
}
