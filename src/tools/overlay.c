#include "tools/overlay.h"

#include "tools/joint_view.h"

#include <stdio.h>

#define VELOCITY_SECONDS 0.1 /* A body's line reaches to where it would be after this long. */
#define NORMAL_POINTS 8
#define GRAPH_HEIGHT 50
#define BAR_WIDTH 2

/* The most draw commands that the overlay adds. More would be unreadable, and would slow the game
 * that is being measured. */
#define MOST_COMMANDS 60000

void overlay_update(Overlay *overlay, Session *session, double alpha, Vec2 pointer, double reach) {
    overlay->frames[overlay->frame_count++ % GRAPH_FRAMES] = session->game->stats.last_frame;
    overlay->fields.text[0] = '\0';
    profile_panel_update(&overlay->profile, session->game, overlay->shown);
    if (!overlay->shown || !session->loaded || session->over) return;
    overlay->joint = joint_under(session->game, pointer, reach, alpha);
    overlay->body = (BodyPlace){0};
    if (overlay->joint.world) {
        joint_describe(overlay->joint, &overlay->fields);
        return;
    }
    overlay->body = body_under(session->game, pointer, reach);
    if (overlay->body.world) session_describe(session, overlay->body, &overlay->fields);
}

/* The context for painting the worlds, which also counts what is in them. */
typedef struct WorldPainter {
    DrawList *draw_list;
    const World *world;
    double alpha, dt;
    uint32_t tick;
    int bodies, asleep, contacts, joints;
    Color color;      /* Of the body that is being painted. */
    double thickness; /* Of its lines, in the world's units. */
    bool marks_sensors;
} WorldPainter;

static bool has_room(const WorldPainter *painter) {
    return painter->draw_list->command_count < MOST_COMMANDS;
}

static void paint_cell(void *context, Vec2 position, Vec2 size) {
    const WorldPainter *painter = context;
    DrawList *draw_list = painter->draw_list;
    if (draw_list->command_count > MOST_COMMANDS / 4) return;
    draw_list_frame(draw_list, position.x, position.y, size.x, size.y, 1 / draw_list->view.zoom,
                    (Color){168, 85, 247, 90});
}

static void paint_capsule(const WorldPainter *painter, const DrawnOutline *outline, Color color) {
    enum { END_POINTS = 9 };
    Vec2 way = vec2_sub(outline->points[1], outline->points[0]), rim[2 * END_POINTS];
    double heading = atan2(way.y, way.x);
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i < END_POINTS; i++) {
            double angle = heading + PI * (0.5 + end + i / (END_POINTS - 1.0));
            Vec2 out = vec2_scale((Vec2){cos(angle), sin(angle)}, outline->radius);
            rim[end * END_POINTS + i] = vec2_add(outline->points[end], out);
        }
    }
    draw_list_polygon(painter->draw_list, rim, 2 * END_POINTS, painter->thickness, color);
}

static void paint_outline(void *context, const DrawnOutline *outline) {
    const WorldPainter *painter = context;
    DrawList *draw_list = painter->draw_list;
    const Vec2 *points = outline->points;
    Color color = outline->sensor && painter->marks_sensors ? INK_PINK : painter->color;
    if (outline->kind == SHAPE_CHAIN) {
        draw_list_polyline(draw_list, points, outline->count, false, painter->thickness, color);
    } else if (outline->count == 1) {
        draw_list_ring(draw_list, points->x, points->y, outline->radius, painter->thickness, color);
    } else if (outline->count == 2) {
        paint_capsule(painter, outline, color);
    } else {
        draw_list_polygon(draw_list, points, outline->count, painter->thickness, color);
    }
}

static void paint_body(void *context, BodyId id) {
    WorldPainter *painter = context;
    const World *world = painter->world;
    const BodyDef *def = body_def(world, id);
    bool asleep = def->type == BODY_DYNAMIC && body_is_asleep(world, id);
    painter->bodies++;
    painter->asleep += asleep;
    if (!has_room(painter)) return;
    const Color by_type[] = {
        [BODY_STATIC] = INK_BLUE, [BODY_KINEMATIC] = INK_AMBER, [BODY_DYNAMIC] = INK_GREEN};
    Color color = def->sensor ? INK_PINK : asleep ? INK_GREY : by_type[def->type];
    painter->color = color;
    painter->thickness = 1 / painter->draw_list->view.zoom;
    painter->marks_sensors = true;
    body_visit_outlines(world, id, painter->alpha, paint_outline, painter);

    /* A body that the game moves itself may have no velocity set, so use how far it went. */
    Vec2 velocity = def->velocity;
    if (def->type != BODY_DYNAMIC) {
        if (!body_was_moved(world, id, painter->tick)) return;
        Vec2 step = vec2_sub(body_draw_position(world, id, 1), body_draw_position(world, id, 0));
        velocity = vec2_scale(step, 1 / painter->dt);
    }
    if (vec2_length(velocity) <= 1) return;
    Vec2 centre = outline_of((BodyPlace){world, id}, painter->alpha).centre;
    Vec2 ahead = vec2_add(centre, vec2_scale(velocity, VELOCITY_SECONDS));
    draw_list_line(painter->draw_list, centre, ahead, painter->thickness, color);
}

static void paint_joints(WorldPainter *painter) {
    const World *world = painter->world;
    for (JointId id = world_first_joint(world); id != NO_JOINT; id = joint_next(world, id)) {
        painter->joints++;
        if (has_room(painter))
            joint_paint(painter->draw_list, (JointPlace){world, id}, painter->alpha, false);
    }
}

/* The game has not run a tick since the overlay found these, so in a live world they still exist.
 */
static void paint_pointed(const Overlay *overlay, WorldPainter *painter) {
    if (!overlay->fields.text[0]) return;
    if (overlay->joint.world == painter->world)
        joint_paint(painter->draw_list, overlay->joint, painter->alpha, true);
    if (overlay->body.world != painter->world) return;
    painter->color = INK_RED;
    painter->thickness = 2 / painter->draw_list->view.zoom;
    painter->marks_sensors = false;
    body_visit_outlines(painter->world, overlay->body.id, painter->alpha, paint_outline, painter);
}

static void paint_contact(void *context, Vec2 point, Vec2 normal) {
    WorldPainter *painter = context;
    double unit = 1 / painter->draw_list->view.zoom;
    painter->contacts++;
    if (!has_room(painter)) return;
    draw_list_circle(painter->draw_list, point.x, point.y, 2 * unit, INK_RED);
    draw_list_line(painter->draw_list, point,
                   vec2_add(point, vec2_scale(normal, NORMAL_POINTS * unit)), unit, INK_RED);
}

static WorldPainter paint_worlds(const Overlay *overlay, const Game *game, DrawList *draw_list,
                                 double alpha) {
    WorldPainter painter = {draw_list, .alpha = alpha, .dt = 1 / game->config.tick_rate,
                            .tick = (uint32_t)game->host.script.state->now.tick};
    Worlds worlds = game_worlds(game);
    Area seen = draw_list_visible(draw_list);
    for (int i = 0; i < worlds.count; i++) {
        painter.world = worlds.all[i];
        world_visit_cells(painter.world, (Vec2){seen.left, seen.top},
                          (Vec2){seen.right - seen.left, seen.bottom - seen.top}, paint_cell,
                          &painter);
        world_visit_bodies(painter.world, paint_body, &painter);
        world_visit_contacts(painter.world, paint_contact, &painter);
        paint_joints(&painter);
        paint_pointed(overlay, &painter);
    }
    return painter;
}

/* A stacked bar for each frame. The full height stands for the duration of one tick. */
static void paint_graph(const Overlay *overlay, DrawList *draw_list, Vec2 at, double tick_rate) {
    draw_list_rect(draw_list, at.x, at.y, GRAPH_FRAMES * BAR_WIDTH, GRAPH_HEIGHT,
                   faded(INK_DIM, 90));
    for (unsigned i = 0; i < GRAPH_FRAMES; i++) {
        Timing frame = overlay->frames[(overlay->frame_count + i) % GRAPH_FRAMES];
        const double parts[] = {frame.update, frame.physics, frame.draw};
        const Color colors[] = {INK_AMBER, INK_GREEN, INK_BLUE};
        double room = GRAPH_HEIGHT;
        for (int part = 0; part < 3; part++) {
            double height = fmin(parts[part] * tick_rate * GRAPH_HEIGHT, room);
            room -= height;
            draw_list_rect(draw_list, at.x + i * BAR_WIDTH, at.y + room, BAR_WIDTH, height,
                           colors[part]);
        }
    }
}

static void paint_stats(const Overlay *overlay, const Session *session, const Panel *panel,
                        const WorldPainter *painter) {
    enum { WIDTH = GRAPH_FRAMES * BAR_WIDTH, PADDING = 8, ROW = 17, ROWS = 7 };
    const Game *game = session->game;
    Vec2 at = {panel->draw_list->width - WIDTH - 2 * PADDING, 2 * PADDING};
    draw_list_rect(panel->draw_list, at.x - PADDING, PADDING, WIDTH + 2 * PADDING,
                   GRAPH_HEIGHT + ROWS * ROW + 3 * PADDING, INK_SLATE);
    paint_graph(overlay, panel->draw_list, at, game->config.tick_rate);
    at.y += GRAPH_HEIGHT + PADDING;

    Timing usual = game->host.usual;
    char values[ROWS][64];
    snprintf(values[0], sizeof *values, "%.2f ms", usual.update * 1000);
    snprintf(values[1], sizeof *values, "%.2f ms", usual.physics * 1000);
    snprintf(values[2], sizeof *values, "%.2f ms", usual.draw * 1000);
    snprintf(values[3], sizeof *values, "%.1f MiB, history %zu",
             (double)arena_used(game->host.script.arena) / MEBIBYTE,
             history_bytes(&session->rewind.history) / MEBIBYTE);
    snprintf(values[4], sizeof *values, "%d, %d asleep", painter->bodies, painter->asleep);
    snprintf(values[5], sizeof *values, "%d", painter->contacts);
    snprintf(values[6], sizeof *values, "%d", painter->joints);
    const char *const names[ROWS] = {"update", "physics",  "draw",  "memory",
                                     "bodies", "contacts", "joints"};
    const Color colors[ROWS] = {INK_AMBER, INK_GREEN, INK_BLUE, INK_GREY,
                                INK_GREY,  INK_GREY,  INK_GREY};
    for (int row = 0; row < ROWS; row++, at.y += ROW) {
        panel_write(panel, names[row], at, (TextStyle){.size = PANEL_TEXT}, colors[row]);
        panel_write(panel, values[row], at, (TextStyle){PANEL_TEXT, WIDTH, .align = ALIGN_RIGHT},
                    INK_WHITE);
    }
    profile_panel_paint(&overlay->profile, panel, (Vec2){at.x, at.y + 3 * PADDING}, WIDTH);
}

void overlay_paint(const Overlay *overlay, const Session *session, const Panel *panel,
                   double alpha) {
    if (!overlay->shown || !session->loaded || session->over) return;
    DrawList *draw_list = panel->draw_list;
    draw_list_look(draw_list, panel->world);
    WorldPainter painter = paint_worlds(overlay, session->game, draw_list, alpha);
    draw_list_look(draw_list, PLAIN_VIEW);
    paint_stats(overlay, session, panel, &painter);
    if (overlay->fields.text[0]) panel_card(panel, overlay->fields.text, (Vec2){8, 8});
}
