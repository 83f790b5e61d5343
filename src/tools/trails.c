#include "tools/trails.h"

#include "core/assert.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_POSITIONS 2000000 /* The most cells in a Trace's table. */
#define MOST_SPAWNS 256 /* The table has this many spare columns in each world, for new bodies. */
#define TICKS_TO_A_DOT 6
#define UNMOVED 1e-9 /* Positions that are closer than this count as the same. */

/* A body that is created after the first tick of a trace. */
typedef struct Spawn {
    size_t column;
    int tick;
    Outline outline;
} Spawn;

/* A table of the position of every body at every tick, with a column for each body and a row for
 * each tick. A position is NaN where the body does not exist. */
typedef struct Trace {
    Session *session;
    Worlds worlds;                 /* As they were at the first tick. */
    size_t first[MOST_WORLDS + 1]; /* The column of body `id` of world `w` is first[w] + id. */
    Vec2 *rows;                    /* Rows 0 to `ticks`, and two more as scratch space. */
    int ticks;
    BodyPlace chosen;
    Spawn spawns[MOST_SPAWNS]; /* Under the logged input, in order of tick. */
    int spawn_count;

    /* For the callbacks of world_visit_bodies: the world being visited, and the row to fill. */
    int world;
    Vec2 *row;
} Trace;

static size_t row_length(const Trace *trace) {
    return trace->first[trace->worlds.count];
}

static Vec2 *row_at(const Trace *trace, int tick) {
    ASSERT(tick >= 0 && tick <= trace->ticks + 2);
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

/* Sizes and allocates the table. False if there are no worlds, or no memory. */
static bool open_table(Trace *trace) {
    const Session *session = trace->session;
    trace->worlds = game_worlds(session->game);
    for (trace->world = 0; trace->world < trace->worlds.count; trace->world++) {
        trace->first[trace->world + 1] = trace->first[trace->world];
        world_visit_bodies(trace->worlds.all[trace->world], add_column, trace);
        trace->first[trace->world + 1] += MOST_SPAWNS;
    }
    if (row_length(trace) == 0) return false;
    trace->ticks =
        (int)fmin(fmin((double)(session->newest_tick - session->game->log_tick), TRAIL_TICKS),
                  MOST_POSITIONS / (double)row_length(trace));
    trace->rows = calloc(((size_t)trace->ticks + 3) * row_length(trace), sizeof(Vec2));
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

static bool has_appeared(const Vec2 *before, const Vec2 *after, size_t column) {
    return isnan(before[column].x) && !isnan(after[column].x);
}

/* Call it with the game at `tick`, whose row is filled. */
static void note_spawns(Trace *trace, int tick) {
    const Vec2 *before = row_at(trace, tick - 1), *after = row_at(trace, tick);
    for (size_t i = 0; i < row_length(trace) && trace->spawn_count < MOST_SPAWNS; i++) {
        if (has_appeared(before, after, i))
            trace->spawns[trace->spawn_count++] =
                (Spawn){i, tick, outline_of(body_at(trace, i), 1)};
    }
}

/* Fills the table, and leaves `ticks` at the number that there was time to run. */
static void play_as_logged(Trace *trace, Trails *trails, double deadline) {
    int most = trace->ticks;
    fill_row(trace, row_at(trace, 0));
    for (trace->ticks = 0; trace->ticks < most && clock_now() < deadline; trace->ticks++) {
        if (!run_tick(trace->session, trails)) break;
        fill_row(trace, row_at(trace, trace->ticks + 1));
        note_spawns(trace, trace->ticks + 1);
    }
    rewind_restore_checkpoint(&trace->session->rewind);
}

/* Adds the trail of the body that is in `column` from tick `first`, and has `outline` then, unless
 * a trail already starts at the same point and time. */
static void add_trail_from(Trails *trails, const Trace *trace, size_t column, int first,
                           Outline outline) {
    Vec2 start = row_at(trace, first)[column];
    if (trails->count == MOST_TRAILS) return;
    for (const Trail *other = trails->all; other < trails->all + trails->count; other++) {
        if (other->start == first && vec2_distance(other->points[0], start) == 0) return;
    }
    ASSERT(trace->ticks <= TRAIL_TICKS);
    Trail *trail = &trails->all[trails->count++];
    trail->start = first;
    for (trail->count = 0; first + trail->count <= trace->ticks; trail->count++) {
        Vec2 point = row_at(trace, first + trail->count)[column];
        if (isnan(point.x)) break;
        trail->points[trail->count] = point;
    }
    trail->end = outline;
    Vec2 shift = vec2_sub(trail->points[trail->count - 1], start);
    trail->end.centre = vec2_add(trail->end.centre, shift);
    for (int i = 0; i < trail->end.count; i++)
        trail->end.corners[i] = vec2_add(trail->end.corners[i], shift);
}

/* For a body that exists now. The game must be at the first tick. */
static void add_trail(Trails *trails, const Trace *trace, size_t column) {
    if (!isnan(row_at(trace, 0)[column].x))
        add_trail_from(trails, trace, column, 0, outline_of(body_at(trace, column), 1));
}

/* Whether the body that is in `column` from tick `first` ever leaves the place where it is then. */
static bool moves(const Trace *trace, size_t column, int first) {
    Vec2 start = row_at(trace, first)[column];
    for (int tick = first + 1; tick <= trace->ticks && !isnan(row_at(trace, tick)[column].x);
         tick++) {
        if (vec2_distance(row_at(trace, tick)[column], start) > UNMOVED) return true;
    }
    return false;
}

static void add_spawn_trail(Trails *trails, const Trace *trace, const Spawn *spawn) {
    if (moves(trace, spawn->column, spawn->tick))
        add_trail_from(trails, trace, spawn->column, spawn->tick, spawn->outline);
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

/* What a run without one player's input has shown. */
typedef struct Influence {
    size_t moved[MOST_TRAILS]; /* The columns of the bodies whose paths changed first. */
    int moved_count;
    bool spawned[MOST_SPAWNS]; /* Which of the trace's spawns did not happen. */
} Influence;

/* Notes the bodies that are furthest from where they were traced. An enemy that chases the player
 * leaves its path in the same tick, but by less, so bodies within half that distance are left out.
 */
static void note_moved(Influence *influence, const Trace *trace, const Vec2 *played,
                       const Vec2 *idle) {
    const Vec2 *first = row_at(trace, 0);
    double furthest = 0;
    for (size_t i = 0; i < row_length(trace); i++) {
        if (!isnan(first[i].x)) furthest = fmax(furthest, vec2_distance(played[i], idle[i]));
    }
    for (size_t i = 0; furthest > UNMOVED && i < row_length(trace); i++) {
        bool far = !isnan(first[i].x) && vec2_distance(played[i], idle[i]) > furthest / 2;
        if (far && influence->moved_count < MOST_TRAILS)
            influence->moved[influence->moved_count++] = i;
    }
}

/* Whether some body appears at `place` between two rows. Its column tells nothing, since the ids of
 * new bodies differ once the two runs have parted. */
static bool appears_at(const Trace *trace, const Vec2 *before, const Vec2 *after, Vec2 place) {
    for (size_t i = 0; i < row_length(trace); i++) {
        if (has_appeared(before, after, i) && vec2_distance(after[i], place) <= UNMOVED)
            return true;
    }
    return false;
}

/* The log must lack the player's input. Once the input has moved or created a body, any other path
 * that changes may only be an effect of that, so from there on only spawns are compared. */
static Influence play_without_input(Trace *trace, double deadline) {
    Influence influence = {0};
    bool parted = false;
    const Vec2 *before = row_at(trace, 0);
    int next = 0;
    for (int tick = 1; tick <= trace->ticks && (!parted || next < trace->spawn_count); tick++) {
        if (clock_now() > deadline || !run_tick(trace->session, NULL)) break;
        Vec2 *idle = row_at(trace, trace->ticks + 1 + tick % 2);
        fill_row(trace, idle);
        if (!parted) note_moved(&influence, trace, row_at(trace, tick), idle);
        for (; next < trace->spawn_count && trace->spawns[next].tick == tick; next++) {
            Vec2 place = trace->spawns[next].outline.centre;
            influence.spawned[next] = !appears_at(trace, before, idle, place);
            parted |= influence.spawned[next];
        }
        parted |= influence.moved_count > 0;
        before = idle;
    }
    return influence;
}

static void add_trails_of_player(Trails *trails, Trace *trace, int player, double deadline) {
    Game *game = trace->session->game;
    InputLog log = game->log;
    take_input_away(game, player, trace->ticks);
    Influence influence = play_without_input(trace, deadline);
    input_log_free(&game->log);
    game->log = log;
    rewind_restore_checkpoint(&trace->session->rewind);
    for (int i = 0; i < influence.moved_count; i++) add_trail(trails, trace, influence.moved[i]);
    for (int i = 0; i < trace->spawn_count; i++) {
        if (influence.spawned[i]) add_spawn_trail(trails, trace, &trace->spawns[i]);
    }
}

static bool is_moving_character(const Trace *trace, size_t column) {
    if (isnan(row_at(trace, 0)[column].x)) return false;
    BodyPlace body = body_at(trace, column);
    return body_def(body.world, body.id)->type == BODY_KINEMATIC && moves(trace, column, 0);
}

static void choose_trails(Trails *trails, Trace *trace, double deadline) {
    for (size_t i = 0; trace->chosen.world && i < row_length(trace); i++) {
        if (is_chosen(trace, body_at(trace, i))) add_trail(trails, trace, i);
    }
    if (trails->count) return;
    const Input *input = &trace->session->game->host.script.state->now.input;
    for (int player = 0; player < PLAYER_COUNT && !trace->session->over; player++) {
        if (player == 0 || input->pads[player].plugged)
            add_trails_of_player(trails, trace, player, deadline);
    }
    if (trails->count) return;
    /* In the middle of a jump, taking the input away may change nothing. */
    for (size_t i = 0; i < row_length(trace); i++) {
        if (is_moving_character(trace, i)) add_trail(trails, trace, i);
    }
    for (int i = 0; i < trace->spawn_count; i++) add_spawn_trail(trails, trace, &trace->spawns[i]);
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
