#include "tools/timeline.h"

#include "core/assert.h"

#include <inttypes.h>
#include <stdio.h>

#define SLOW_SPEED 0.25
#define PICK_POINTS 3 /* A click picks a body within this many points. */

/* The most real seconds that one frame may spend on seeking and on tracing trails. The quick trace
 * is used while the user moves through time, and the full one once they have stopped. */
#define SEEK_TIME 0.05
#define QUICK_TRACE_TIME 0.012
#define FULL_TRACE_TIME 0.4

double timeline_speed(const Timeline *timeline) {
    return timeline->mode == TIMELINE_PLAYING  ? 1
           : timeline->mode == TIMELINE_PAUSED ? 0
                                               : SLOW_SPEED;
}

/* Starts a seek to the reachable tick that is nearest to `goal`. */
static void pause_at(Timeline *timeline, const Session *session, int64_t goal) {
    int64_t oldest = rewind_oldest(&session->rewind);
    ASSERT(oldest <= session->newest_tick);
    timeline->mode = TIMELINE_PAUSED;
    timeline->goal = goal < oldest                 ? oldest
                     : goal > session->newest_tick ? session->newest_tick
                                                   : goal;
    timeline->seeking |= timeline->goal != session->game->log_tick;
}

static void resume(Timeline *timeline, Session *session, TimelineMode mode) {
    if (timeline->seeking) session_seek(session, timeline->goal, INFINITY);
    session_resume(session);
    *timeline = (Timeline){.mode = mode};
}

void timeline_toggle(Timeline *timeline, Session *session) {
    if (timeline_is_open(timeline)) {
        resume(timeline, session, TIMELINE_PLAYING);
    } else if (session->loaded) {
        timeline->mode = TIMELINE_PAUSED;
    }
}

bool timeline_key(Timeline *timeline, Session *session, SDL_Keysym key) {
    ASSERT(timeline_is_open(timeline));
    int64_t at = timeline->seeking ? timeline->goal : session->game->log_tick;
    int64_t stride = key.mod & KMOD_SHIFT ? llround(session->game->config.tick_rate) : 1;
    switch (key.scancode) {
    case SDL_SCANCODE_LEFT:
        pause_at(timeline, session, at - stride);
        return true;
    case SDL_SCANCODE_RIGHT:
        /* A single tick is run rather than sought, so that it can go past the newest one. */
        if (stride == 1 && !timeline->seeking) {
            timeline->mode = TIMELINE_PAUSED;
            session_tick(session);
        } else {
            pause_at(timeline, session, at + stride);
        }
        return true;
    case SDL_SCANCODE_HOME:
    case SDL_SCANCODE_END:
        pause_at(timeline, session, key.scancode == SDL_SCANCODE_HOME ? 0 : session->newest_tick);
        return true;
    case SDL_SCANCODE_SPACE:
        timeline->mode = timeline->mode == TIMELINE_PAUSED ? TIMELINE_REVIEWING : TIMELINE_PAUSED;
        return true;
    case SDL_SCANCODE_RETURN:
        resume(timeline, session, TIMELINE_SLOW_MOTION);
        return true;
    default:
        return false;
    }
}

static double track_width(const Panel *panel) {
    return fmax(panel->draw_list->width - 2 * PANEL_MARGIN, 1);
}

void timeline_drag(Timeline *timeline, const Session *session, const Panel *panel, Vec2 at) {
    if (!timeline->dragging) return;
    int64_t oldest = rewind_oldest(&session->rewind);
    double share = (at.x - PANEL_MARGIN) / track_width(panel);
    pause_at(timeline, session, oldest + llround(share * (double)(session->newest_tick - oldest)));
}

void timeline_press(Timeline *timeline, const Session *session, const Panel *panel, Vec2 at) {
    timeline->dragging = at.y >= panel->draw_list->height - TIMELINE_HEIGHT;
    timeline_drag(timeline, session, panel, at);
    if (timeline->dragging) return;
    timeline->chosen =
        body_under(session->game, view_to_world(panel->world, at), PICK_POINTS / panel->world.zoom);
    timeline->traced = false;
    timeline->earlier.count = 0;
}

void timeline_update(Timeline *timeline, Session *session) {
    if (timeline->seeking) timeline->seeking = !session_seek(session, timeline->goal, SEEK_TIME);
    bool ended = session->game->log_tick == session->newest_tick || !session_is_running(session);
    if (timeline->mode == TIMELINE_REVIEWING && ended) timeline->mode = TIMELINE_PAUSED;
    session->paused = timeline->mode == TIMELINE_PAUSED;
}

void timeline_trace(Timeline *timeline, Session *session) {
    if (!timeline_is_open(timeline) || session->has_garbage) return;
    bool same_tick = timeline->traced && timeline->traced_tick == session->game->log_tick;
    bool unchanged = same_tick && timeline->traced_changes == session->changes;
    bool edited = same_tick && timeline->traced_code_version != session->code_version;
    bool settled = timeline->mode == TIMELINE_PAUSED && !timeline->seeking && (unchanged || edited);
    if (unchanged && (timeline->traced_fully || !settled)) return;
    if (edited) timeline->earlier = timeline->trails;
    if (!same_tick) timeline->earlier.count = 0;
    trails_trace(&timeline->trails, session, timeline->chosen,
                 settled ? FULL_TRACE_TIME : QUICK_TRACE_TIME);
    timeline->traced = true;
    timeline->traced_fully = settled;
    timeline->traced_tick = session->game->log_tick;
    timeline->traced_changes = session->changes;
    timeline->traced_code_version = session->code_version;
}

static void paint_track(const Timeline *timeline, const Session *session, const Panel *panel,
                        double y) {
    DrawList *draw_list = panel->draw_list;
    const History *history = &session->rewind.history;
    int64_t oldest = rewind_oldest(&session->rewind);
    double width = track_width(panel),
           tick = width / fmax((double)(session->newest_tick - oldest), 1);
    double reached = (double)(session->game->log_tick - oldest) * tick;
    draw_list_rect(draw_list, PANEL_MARGIN, y - 2, width, 4, INK_DIM);
    draw_list_rect(draw_list, PANEL_MARGIN, y - 2, reached, 4, INK_BLUE);
    /* Mark the edits and restarts, and the last redo. */
    for (size_t i = 1; i < history->count; i++) {
        double x = PANEL_MARGIN + (double)(history->all[i].tick - oldest) * tick;
        Color ink = history->all[i].tick == session->redone_tick ? INK_GREEN : INK_AMBER;
        if (history->all[i].keyframe) draw_list_rect(draw_list, x - 1, y - 6, 2, 12, ink);
    }
    double knob = timeline->seeking ? (double)(timeline->goal - oldest) * tick : reached;
    draw_list_circle(draw_list, PANEL_MARGIN + knob, y, 7, INK_WHITE);
}

static void paint_bar(const Timeline *timeline, const Session *session, const Panel *panel) {
    const Game *game = session->game;
    double top = panel->draw_list->height - TIMELINE_HEIGHT;
    draw_list_rect(panel->draw_list, 0, top, panel->draw_list->width, TIMELINE_HEIGHT, INK_SLATE);
    paint_track(timeline, session, panel, top + 18);
    char place[80];
    snprintf(place, sizeof place, "tick %" PRId64 "   %+.2f s", game->log_tick,
             (double)(game->log_tick - session->newest_tick) / game->config.tick_rate);
    Vec2 at = {PANEL_MARGIN, top + 35};
    TextStyle style = {.size = PANEL_TEXT};
    panel_write(panel, place, at, style, INK_WHITE);
    double room = track_width(panel) - panel_measure(panel, place, style).x - PANEL_MARGIN;
    const char *ending = timeline->trails.ending;
    const char *hint = ending[0] ? ending
                                 : "← → step (Shift: a second)    Space: watch slowly    "
                                   "Enter: play slowly    F6: play";
    style.size *= (float)fmin(fmax(room, 0) / panel_measure(panel, hint, style).x, 1);
    style.align = ALIGN_RIGHT;
    at.x += track_width(panel);
    panel_write(panel, hint, at, style, ending[0] ? INK_PINK : INK_GREY);
}

void timeline_paint(const Timeline *timeline, const Session *session, const Panel *panel) {
    if (timeline->mode == TIMELINE_SLOW_MOTION)
        panel_card(panel, "Slow motion. F6 pauses.", (Vec2){8, panel->draw_list->height - 40});
    if (!timeline_is_open(timeline)) return;
    if (session_is_running(session)) {
        draw_list_look(panel->draw_list, panel->world);
        trails_paint(&timeline->earlier, panel->draw_list, (Color){148, 163, 184, 255});
        trails_paint(&timeline->trails, panel->draw_list, INK_RED);
        draw_list_look(panel->draw_list, PLAIN_VIEW);
    }
    paint_bar(timeline, session, panel);
}
