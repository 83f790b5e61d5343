#include "tools/trails.h"

#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PLACES 2000000 /* Of all bodies over all ticks. */
#define TICKS_TO_A_DOT 6
#define UNMOVED 1e-9

/* The bodies that can move, as they were at the start, and a place for each in every tick. */
typedef struct Cast {
    Session *session;
    Worlds worlds;
    size_t first[MOST_WORLDS + 1]; /* Where each world's bodies begin in a row; they go by id. */
    Vec2 *rows; /* One for each tick, and one to spare. NaN where there is none. */
    int ticks;
    BodyPlace chosen;

    /* Of the visit under way. */
    int world;
    Vec2 *row;
} Cast;

static size_t row_length(const Cast *cast) {
    return cast->first[cast->worlds.count];
}

static Vec2 *row_at(const Cast *cast, int tick) {
    return cast->rows + (size_t)tick * row_length(cast);
}

static BodyPlace body_at(const Cast *cast, size_t column) {
    int world = 0;
    while (column >= cast->first[world + 1]) world++;
    return (BodyPlace){cast->worlds.all[world], (BodyId)(column - cast->first[world])};
}

static bool is_chosen(const Cast *cast, BodyPlace body) {
    return body.world == cast->chosen.world && body.id == cast->chosen.id;
}

static void widen(void *context, BodyId id) {
    Cast *cast = context;
    size_t end = cast->first[cast->world] + id + 1;
    if (end > cast->first[cast->world + 1]) cast->first[cast->world + 1] = end;
}

static void place(void *context, BodyId id) {
    Cast *cast = context;
    BodyPlace body = {cast->worlds.all[cast->world], id};
    size_t column = cast->first[cast->world] + id;
    if (column < cast->first[cast->world + 1]) cast->row[column] = outline_of(body, 1).centre;
}

/* A world that the game no longer uses may have been freed. */
static void fill_row(Cast *cast, Vec2 *row) {
    for (size_t i = 0; i < row_length(cast); i++) row[i] = (Vec2){NAN, NAN};
    cast->row = row;
    Worlds now = game_worlds(cast->session->game);
    for (cast->world = 0; cast->world < cast->worlds.count; cast->world++) {
        for (int i = 0; i < now.count; i++) {
            if (now.all[i] == cast->worlds.all[cast->world])
                world_visit_bodies(now.all[i], place, cast);
        }
    }
}

static bool open_cast(Cast *cast) {
    const Session *session = cast->session;
    cast->worlds = game_worlds(session->game);
    for (cast->world = 0; cast->world < cast->worlds.count; cast->world++) {
        cast->first[cast->world + 1] = cast->first[cast->world];
        world_visit_bodies(cast->worlds.all[cast->world], widen, cast);
    }
    if (row_length(cast) == 0) return false;
    cast->ticks = (int)fmin(fmin((double)(session->newest - session->game->steps), TRAIL_TICKS),
                            MOST_PLACES / (double)row_length(cast));
    cast->rows = calloc(((size_t)cast->ticks + 2) * row_length(cast), sizeof(Vec2));
    return cast->rows;
}

/* False where the future ends. */
static bool advance(Session *session, Trails *trails) {
    const Host *host = &session->game->host;
    Outcome outcome = rewind_tick(&session->rewind);
    if (outcome == OUTCOME_CLOSED) session->over = true;
    if (outcome == OUTCOME_FAILED && trails) {
        snprintf(trails->ending, sizeof trails->ending, "Ahead: %.180s",
                 host->script.failure.message);
    }
    return outcome == OUTCOME_DONE && !host->restart_wanted;
}

static void play_as_logged(Cast *cast, Trails *trails, double deadline) {
    int most = cast->ticks;
    fill_row(cast, row_at(cast, 0));
    for (cast->ticks = 0; cast->ticks < most && clock_now() < deadline; cast->ticks++) {
        if (!advance(cast->session, trails)) break;
        fill_row(cast, row_at(cast, cast->ticks + 1));
    }
    rewind_restore_draft(&cast->session->rewind);
}

static void follow(Trails *trails, const Cast *cast, size_t column) {
    Vec2 start = row_at(cast, 0)[column];
    if (trails->count == MOST_TRAILS || isnan(start.x)) return;
    for (int i = 0; i < trails->count; i++) {
        if (vec2_distance(trails->all[i].points[0], start) == 0) return;
    }
    Trail *trail = &trails->all[trails->count++];
    for (trail->count = 0; trail->count <= cast->ticks; trail->count++) {
        Vec2 point = row_at(cast, trail->count)[column];
        if (isnan(point.x)) break;
        trail->points[trail->count] = point;
    }
    trail->end = outline_of(body_at(cast, column), 1);
    Vec2 shift = vec2_sub(trail->points[trail->count - 1], start);
    trail->end.centre = vec2_add(trail->end.centre, shift);
    for (int i = 0; i < trail->end.count; i++)
        trail->end.corners[i] = vec2_add(trail->end.corners[i], shift);
}

/* Lets go of what the player holds, and gives the game a log without their events. */
static void take_input_away(Game *game, int player, int ticks) {
    InputLog others = {0};
    size_t end = input_log_find(&game->log, game->steps + ticks + 1);
    for (size_t i = input_log_find(&game->log, game->steps + 1); i < end; i++) {
        const LoggedEvent *logged = &game->log.events[i];
        if (logged->event.player != player) input_log_add(&others, logged->tick, logged->event);
    }
    game->log = others;
    Input *input = &game->host.script.state->now.input;
    memset(input->keys[player], 0, sizeof input->keys[player]);
    input->pads[player] = (Pad){.plugged = input->pads[player].plugged};
}

/* What chases the player changes its path in the same tick, but by less. */
static void follow_moved_by(Trails *trails, Cast *cast, int player, double deadline) {
    Game *game = cast->session->game;
    InputLog log = game->log;
    take_input_away(game, player, cast->ticks);
    Vec2 *idle = row_at(cast, cast->ticks + 1);
    double furthest = UNMOVED;
    int tick = 0;
    while (furthest == UNMOVED && tick < cast->ticks && clock_now() < deadline &&
           advance(cast->session, NULL)) {
        const Vec2 *played = row_at(cast, ++tick);
        fill_row(cast, idle);
        for (size_t i = 0; i < row_length(cast); i++) {
            if (isnan(row_at(cast, 0)[i].x)) idle[i].x = NAN;
            furthest = fmax(furthest, vec2_distance(played[i], idle[i]));
        }
    }
    input_log_free(&game->log);
    game->log = log;
    rewind_restore_draft(&cast->session->rewind);
    for (size_t i = 0; furthest > UNMOVED && i < row_length(cast); i++) {
        if (vec2_distance(row_at(cast, tick)[i], idle[i]) > furthest / 2) follow(trails, cast, i);
    }
}

static bool is_moving_character(const Cast *cast, size_t column) {
    Vec2 start = row_at(cast, 0)[column];
    BodyPlace body = body_at(cast, column);
    if (isnan(start.x) || body_def(body.world, body.id)->type != BODY_KINEMATIC) return false;
    for (int tick = 1; tick <= cast->ticks; tick++) {
        if (vec2_distance(row_at(cast, tick)[column], start) > UNMOVED) return true;
    }
    return false;
}

static void choose(Trails *trails, Cast *cast, double deadline) {
    for (size_t i = 0; cast->chosen.world && i < row_length(cast); i++) {
        if (is_chosen(cast, body_at(cast, i))) follow(trails, cast, i);
    }
    if (trails->count) return;
    const Input *input = &cast->session->game->host.script.state->now.input;
    for (int player = 0; player < PLAYER_COUNT && !cast->session->over; player++) {
        if (player == 0 || input->pads[player].plugged)
            follow_moved_by(trails, cast, player, deadline);
    }
    if (trails->count) return;
    /* In the middle of a jump, the input may have done its work already. */
    for (size_t i = 0; i < row_length(cast); i++) {
        if (is_moving_character(cast, i)) follow(trails, cast, i);
    }
}

void trails_trace(Trails *trails, Session *session, BodyPlace chosen, double seconds) {
    trails->count = 0;
    trails->ending[0] = '\0';
    if (!session_is_running(session) || session->game->steps == session->newest) return;
    Cast cast = {.session = session, .chosen = chosen};
    double start = clock_now();
    if (open_cast(&cast) && rewind_keep_draft(&session->rewind)) {
        play_as_logged(&cast, trails, start + seconds / 2);
        choose(trails, &cast, clock_now() + seconds / 2);
    }
    free(cast.rows);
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
