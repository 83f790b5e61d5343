#include "app/scrubber.h"

#include <inttypes.h>
#include <stdio.h>

#define SLOW_SPEED 0.25
#define PICK_POINTS 3

/* The seconds that one frame may spend. */
#define SEEK_TIME 0.05
#define QUICK_TRACE_TIME 0.012
#define FULL_TRACE_TIME 0.4

double scrubber_speed(const Scrubber *scrubber) {
    return scrubber->pace == PACE_PLAYING ? 1 : scrubber->pace == PACE_PAUSED ? 0 : SLOW_SPEED;
}

static void pause_at(Scrubber *scrubber, const Live *live, int64_t goal) {
    int64_t oldest = past_oldest(&live->past);
    scrubber->pace = PACE_PAUSED;
    scrubber->goal = goal < oldest ? oldest : goal > live->newest ? live->newest : goal;
    scrubber->seeking |= scrubber->goal != live->game->steps;
}

static void resume(Scrubber *scrubber, Live *live, Pace pace) {
    if (scrubber->seeking) live_seek(live, scrubber->goal, INFINITY);
    live_resume(live);
    *scrubber = (Scrubber){.pace = pace};
}

void scrubber_toggle(Scrubber *scrubber, Live *live) {
    if (scrubber_is_open(scrubber)) {
        resume(scrubber, live, PACE_PLAYING);
    } else if (live->loaded) {
        scrubber->pace = PACE_PAUSED;
    }
}

bool scrubber_key(Scrubber *scrubber, Live *live, SDL_Keysym key) {
    int64_t at = scrubber->seeking ? scrubber->goal : live->game->steps;
    int64_t stride = key.mod & KMOD_SHIFT ? llround(live->game->config.tick_rate) : 1;
    switch (key.scancode) {
    case SDL_SCANCODE_LEFT:
        pause_at(scrubber, live, at - stride);
        return true;
    case SDL_SCANCODE_RIGHT:
        if (stride == 1 && !scrubber->seeking) {
            scrubber->pace = PACE_PAUSED;
            live_tick(live);
        } else {
            pause_at(scrubber, live, at + stride);
        }
        return true;
    case SDL_SCANCODE_HOME:
    case SDL_SCANCODE_END:
        pause_at(scrubber, live, key.scancode == SDL_SCANCODE_HOME ? 0 : live->newest);
        return true;
    case SDL_SCANCODE_SPACE:
        scrubber->pace = scrubber->pace == PACE_PAUSED ? PACE_REVIEWING : PACE_PAUSED;
        return true;
    case SDL_SCANCODE_RETURN:
        resume(scrubber, live, PACE_SLOW);
        return true;
    default:
        return false;
    }
}

static double track_width(const Panel *panel) {
    return fmax(panel->canvas->width - 2 * PANEL_MARGIN, 1);
}

void scrubber_drag(Scrubber *scrubber, const Live *live, const Panel *panel, Vec2 at) {
    if (!scrubber->dragging) return;
    int64_t oldest = past_oldest(&live->past);
    double share = (at.x - PANEL_MARGIN) / track_width(panel);
    pause_at(scrubber, live, oldest + llround(share * (double)(live->newest - oldest)));
}

void scrubber_press(Scrubber *scrubber, const Live *live, const Panel *panel, Vec2 at) {
    scrubber->dragging = at.y >= panel->canvas->height - SCRUBBER_HEIGHT;
    scrubber_drag(scrubber, live, panel, at);
    if (scrubber->dragging) return;
    scrubber->chosen =
        body_under(live->game, view_to_world(panel->world, at), PICK_POINTS / panel->world.zoom);
    scrubber->traced = false;
    scrubber->earlier.count = 0;
}

void scrubber_update(Scrubber *scrubber, Live *live) {
    if (scrubber->seeking) scrubber->seeking = !live_seek(live, scrubber->goal, SEEK_TIME);
    bool ended = live->game->steps == live->newest || !live_is_running(live);
    if (scrubber->pace == PACE_REVIEWING && ended) scrubber->pace = PACE_PAUSED;
}

void scrubber_trace(Scrubber *scrubber, Live *live) {
    if (!scrubber_is_open(scrubber) || live->untidy) return;
    bool same_tick = scrubber->traced && scrubber->traced_steps == live->game->steps;
    bool unchanged = same_tick && scrubber->traced_changes == live->changes;
    bool edited = same_tick && scrubber->traced_code != live->code;
    bool settled = scrubber->pace == PACE_PAUSED && !scrubber->seeking && (unchanged || edited);
    if (unchanged && (scrubber->traced_fully || !settled)) return;
    if (edited) scrubber->earlier = scrubber->trails;
    if (!same_tick) scrubber->earlier.count = 0;
    trails_trace(&scrubber->trails, live, scrubber->chosen,
                 settled ? FULL_TRACE_TIME : QUICK_TRACE_TIME);
    scrubber->traced = true;
    scrubber->traced_fully = settled;
    scrubber->traced_steps = live->game->steps;
    scrubber->traced_changes = live->changes;
    scrubber->traced_code = live->code;
}

static void paint_track(const Scrubber *scrubber, const Live *live, const Panel *panel, double y) {
    Canvas *canvas = panel->canvas;
    const History *history = &live->past.history;
    int64_t oldest = past_oldest(&live->past);
    double width = track_width(panel), tick = width / fmax((double)(live->newest - oldest), 1);
    double reached = (double)(live->game->steps - oldest) * tick;
    canvas_rect(canvas, PANEL_MARGIN, y - 2, width, 4, INK_DIM);
    canvas_rect(canvas, PANEL_MARGIN, y - 2, reached, 4, INK_BLUE);
    for (size_t i = 1; i < history->count; i++) {
        double x = PANEL_MARGIN + (double)(history->all[i].steps - oldest) * tick;
        if (history->all[i].fixed) canvas_rect(canvas, x - 1, y - 6, 2, 12, INK_AMBER);
    }
    double knob = scrubber->seeking ? (double)(scrubber->goal - oldest) * tick : reached;
    canvas_circle(canvas, PANEL_MARGIN + knob, y, 7, INK_WHITE);
}

static void paint_bar(const Scrubber *scrubber, const Live *live, const Panel *panel) {
    const Game *game = live->game;
    double top = panel->canvas->height - SCRUBBER_HEIGHT;
    canvas_rect(panel->canvas, 0, top, panel->canvas->width, SCRUBBER_HEIGHT, INK_SLATE);
    paint_track(scrubber, live, panel, top + 18);
    char place[80];
    snprintf(place, sizeof place, "tick %" PRId64 "   %+.2f s", game->steps,
             (double)(game->steps - live->newest) / game->config.tick_rate);
    Vec2 at = {PANEL_MARGIN, top + 35};
    TextStyle style = {.size = PANEL_TEXT};
    panel_write(panel, place, at, style, INK_WHITE);
    double room = track_width(panel) - panel_measure(panel, place, style).x - PANEL_MARGIN;
    const char *ending = scrubber->trails.ending;
    const char *hint = ending[0] ? ending
                                 : "← → step (Shift: a second)    Space: watch slowly    "
                                   "Enter: play slowly    F6: play";
    style.size *= (float)fmin(fmax(room, 0) / panel_measure(panel, hint, style).x, 1);
    style.align = ALIGN_RIGHT;
    at.x += track_width(panel);
    panel_write(panel, hint, at, style, ending[0] ? INK_PINK : INK_GREY);
}

void scrubber_paint(const Scrubber *scrubber, const Live *live, const Panel *panel) {
    if (scrubber->pace == PACE_SLOW)
        panel_card(panel, "Slow motion. F6 pauses.", (Vec2){8, panel->canvas->height - 40});
    if (!scrubber_is_open(scrubber)) return;
    if (live_is_running(live)) {
        canvas_look(panel->canvas, panel->world);
        trails_paint(&scrubber->earlier, panel->canvas, (Color){148, 163, 184, 255});
        trails_paint(&scrubber->trails, panel->canvas, INK_RED);
        canvas_look(panel->canvas, PLAIN_VIEW);
    }
    paint_bar(scrubber, live, panel);
}
