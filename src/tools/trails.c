#include "tools/trails.h"

#include "core/assert.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_POSITIONS 2000000 /* The most cells in a Trace's table. */
#define TICKS_TO_A_DOT 6
#define UNMOVED 1e-9 /* Positions that are closer than this count as the same. */

/* A table of the position of every body at every tick, with a column for each body and a row for
 * each tick. A position is NaN where the body does not exist. */
typedef struct Trace {
    Session *session;
    Worlds worlds;                 /* As they were at the first tick. */
    size_t first[MOST_WORLDS + 1]; /* The column of body `id` of world `w` is first[w] + id. */
    Vec2 *rows;                    /* Rows 0 to `ticks`, and one more as scratch space. */
    int ticks;
    BodyPlace chosen;

    /* For the callbacks of world_visit_bodies: the world being visited, and the row to fill. */
    int world;
    Vec2 *row;
} Trace;

static size_t row_length(const Trace *trace) {
    return trace->first[trace->worlds.count];
}

static Vec2 *row_at(const Trace *trace, int tick) {
    ASSERT(tick >= 0 && tick <= trace->ticks + 1);
    return trace->rows + (size_t)tick * row_length(trace);
}

static BodyPlace body_at(const Trace *trace, size_t column) {
    ASSERT(column < row_length(trace));
    int world = 0;
    while (column >= trace->first[world + 1]) world++;
    return (BodyPlace){trace->worlds.all[world], (BodyId)(column - trace->first[world])};
}

static bool is_chosen(const Trace *trace, BodyPlace body) {
    return body.world == trace->chosen.world && body.id == trace->chosen.id;
}

static void add_column(void *context, BodyId id) {
    Trace *trace = context;
    size_t end = trace->first[trace->world] + id + 1;
    if (end > trace->first[trace->world + 1]) trace->first[trace->world + 1] = end;
}

static void store_position(void *context, BodyId id) {
    Trace *trace = context;
    BodyPlace body = {trace->worlds.all[trace->world], id};
    size_t column = trace->first[trace->world] + id;
    if (column < trace->first[trace->world + 1]) trace->row[column] = outline_of(body, 1).centre;
}

/* Visits only the worlds that the game still has, since the others may have been freed. */
static void fill_row(Trace *trace, Vec2 *row) {
    for (size_t i = 0; i < row_length(trace); i++) row[i] = (Vec2){NAN, NAN};
    trace->row = row;
    Worlds now = game_worlds(trace->session->game);
    for (trace->world = 0; trace->world < trace->worlds.count; trace->world++) {
        for (int i = 0; i < now.count; i++) {
            if (now.all[i] == trace->worlds.all[trace->world])
                world_visit_bodies(now.all[i], store_position, trace);
        }
    }
}

/* Sizes and allocates the table. False if there are no bodies, or no memory. */
static bool open_table(Trace *trace) {
    const Session *session = trace->session;
    trace->worlds = game_worlds(session->game);
    for (trace->world = 0; trace->world < trace->worlds.count; trace->world++) {
        trace->first[trace->world + 1] = trace->first[trace->world];
        world_visit_bodies(trace->worlds.all[trace->world], add_column, trace);
    }
    if (row_length(trace) == 0) return false;
    trace->ticks =
        (int)fmin(fmin((double)(session->newest_tick - session->game->log_tick), TRAIL_TICKS),
                  MOST_POSITIONS / (double)row_length(trace));
    trace->rows = calloc(((size_t)trace->ticks + 2) * row_length(trace), sizeof(Vec2));
    return trace->rows;
}

/* Runs one tick. False if the game fails, quits or restarts, which ends every trail. */
static bool run_tick(Session *session, Trails *trails) {
    const Host *host = &session->game->host;
    Outcome outcome = rewind_tick(&session->rewind);
    if (outcome == OUTCOME_CLOSED) session->over = true;
    if (outcome == OUTCOME_FAILED && trails) {
        snprintf(trails->ending, sizeof trails->ending, "Ahead: %.180s",
                 host->script.failure.message);
    }
    return outcome == OUTCOME_DONE && !host->restart_wanted;
}

/* Fills the table, and leaves `ticks` at the number that there was time to run. */
static void play_as_logged(Trace *trace, Trails *trails, double deadline) {
    int most = trace->ticks;
    fill_row(trace, row_at(trace, 0));
    for (trace->ticks = 0; trace->ticks < most && clock_now() < deadline; trace->ticks++) {
        if (!run_tick(trace->session, trails)) break;
        fill_row(trace, row_at(trace, trace->ticks + 1));
    }
    rewind_restore_checkpoint(&trace->session->rewind);
}

/* Adds the trail of one body, unless a trail already starts at the same point. */
static void add_trail(Trails *trails, const Trace *trace, size_t column) {
    Vec2 start = row_at(trace, 0)[column];
    if (trails->count == MOST_TRAILS || isnan(start.x)) return;
    for (int i = 0; i < trails->count; i++) {
        if (vec2_distance(trails->all[i].points[0], start) == 0) return;
    }
    ASSERT(trace->ticks <= TRAIL_TICKS);
    Trail *trail = &trails->all[trails->count++];
    for (trail->count = 0; trail->count <= trace->ticks; trail->count++) {
        Vec2 point = row_at(trace, trail->count)[column];
        if (isnan(point.x)) break;
        trail->points[trail->count] = point;
    }
    trail->end = outline_of(body_at(trace, column), 1);
    Vec2 shift = vec2_sub(trail->points[trail->count - 1], start);
    trail->end.centre = vec2_add(trail->end.centre, shift);
    for (int i = 0; i < trail->end.count; i++)
        trail->end.corners[i] = vec2_add(trail->end.corners[i], shift);
}

/* Releases the player's keys and sticks, and replaces the game's log with one that lacks their
 * events. The caller must keep the old log, and put it back. */
static void take_input_away(Game *game, int player, int ticks) {
    InputLog others = {0};
    size_t end = input_log_find(&game->log, game->log_tick + ticks + 1);
    for (size_t i = input_log_find(&game->log, game->log_tick + 1); i < end; i++) {
        const LoggedEvent *logged = &game->log.events[i];
        if (logged->event.player != player) input_log_add(&others, logged->tick, logged->event);
    }
    game->log = others;
    Input *input = &game->host.script.state->now.input;
    memset(input->keys[player], 0, sizeof input->keys[player]);
    input->pads[player] = (Pad){.plugged = input->pads[player].plugged};
}

/* Runs ahead without one player's input, up to the first tick at which some body is off its traced
 * path, and adds the trails of the bodies that are furthest off. An enemy that chases the player
 * leaves its path in the same tick, but by less, so bodies within half that distance are left out.
 */
static void add_trails_moved_by(Trails *trails, Trace *trace, int player, double deadline) {
    Game *game = trace->session->game;
    InputLog log = game->log;
    take_input_away(game, player, trace->ticks);
    Vec2 *idle = row_at(trace, trace->ticks + 1);
    double furthest = UNMOVED;
    int tick = 0;
    while (furthest == UNMOVED && tick < trace->ticks && clock_now() < deadline &&
           run_tick(trace->session, NULL)) {
        const Vec2 *played = row_at(trace, ++tick);
        fill_row(trace, idle);
        for (size_t i = 0; i < row_length(trace); i++) {
            if (isnan(row_at(trace, 0)[i].x)) idle[i].x = NAN;
            furthest = fmax(furthest, vec2_distance(played[i], idle[i]));
        }
    }
    input_log_free(&game->log);
    game->log = log;
    rewind_restore_checkpoint(&trace->session->rewind);
    for (size_t i = 0; furthest > UNMOVED && i < row_length(trace); i++) {
        if (vec2_distance(row_at(trace, tick)[i], idle[i]) > furthest / 2)
            add_trail(trails, trace, i);
    }
}

static bool is_moving_character(const Trace *trace, size_t column) {
    Vec2 start = row_at(trace, 0)[column];
    BodyPlace body = body_at(trace, column);
    if (isnan(start.x) || body_def(body.world, body.id)->type != BODY_KINEMATIC) return false;
    for (int tick = 1; tick <= trace->ticks; tick++) {
        if (vec2_distance(row_at(trace, tick)[column], start) > UNMOVED) return true;
    }
    return false;
}

static void choose_trails(Trails *trails, Trace *trace, double deadline) {
    for (size_t i = 0; trace->chosen.world && i < row_length(trace); i++) {
        if (is_chosen(trace, body_at(trace, i))) add_trail(trails, trace, i);
    }
    if (trails->count) return;
    const Input *input = &trace->session->game->host.script.state->now.input;
    for (int player = 0; player < PLAYER_COUNT && !trace->session->over; player++) {
        if (player == 0 || input->pads[player].plugged)
            add_trails_moved_by(trails, trace, player, deadline);
    }
    if (trails->count) return;
    /* In the middle of a jump, taking the input away may change nothing. */
    for (size_t i = 0; i < row_length(trace); i++) {
        if (is_moving_character(trace, i)) add_trail(trails, trace, i);
    }
}

void trails_trace(Trails *trails, Session *session, BodyPlace chosen, double seconds) {
    trails->count = 0;
    trails->ending[0] = '\0';
    if (!session_is_running(session) || session->game->log_tick == session->newest_tick) return;
    Trace trace = {.session = session, .chosen = chosen};
    double start = clock_now();
    if (open_table(&trace) && rewind_save_checkpoint(&session->rewind)) {
        play_as_logged(&trace, trails, start + seconds / 2);
        choose_trails(trails, &trace, clock_now() + seconds / 2);
    }
    free(trace.rows);
}

void trails_paint(const Trails *trails, DrawList *draw_list, Color color) {
    double unit = 1 / draw_list->view.zoom;
    for (const Trail *trail = trails->all; trail < trails->all + trails->count; trail++) {
        for (int i = 1; i < trail->count; i++) {
            Vec2 point = trail->points[i];
            draw_list_line(draw_list, trail->points[i - 1], point, 2 * unit, color);
            if (i % TICKS_TO_A_DOT == 0)
                draw_list_circle(draw_list, point.x, point.y, 3 * unit, color);
        }
        outline_draw(draw_list, &trail->end, 2, color);
    }
}
