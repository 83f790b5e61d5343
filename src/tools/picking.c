#include "tools/picking.h"

#include "core/assert.h"

Worlds game_worlds(const Game *game) {
    return inspect_worlds(game->host.script.state->thread);
}

Outline outline_of(BodyPlace body, double alpha) {
    ASSERT(body.world);
    Outline shape;
    shape.count = body_outline(body.world, body.id, alpha, shape.corners);
    shape.radius = shape.count ? 0 : body_def(body.world, body.id)->size.x;
    shape.centre = shape.count ? (Vec2){0, 0} : body_draw_position(body.world, body.id, alpha);
    for (int i = 0; i < shape.count; i++)
        shape.centre = vec2_add(shape.centre, vec2_scale(shape.corners[i], 1.0 / shape.count));
    return shape;
}

void outline_draw(DrawList *draw_list, const Outline *outline, double points, Color color) {
    double thickness = points / draw_list->view.zoom;
    Vec2 centre = outline->centre;
    if (outline->count) {
        draw_list_polygon(draw_list, outline->corners, outline->count, thickness, color);
    } else {
        draw_list_ring(draw_list, centre.x, centre.y, outline->radius, thickness, color);
    }
}

static double distance_to_segment(Vec2 point, Vec2 from, Vec2 to) {
    Vec2 edge = vec2_sub(to, from), offset = vec2_sub(point, from);
    double length_squared = vec2_dot(edge, edge);
    double along = length_squared > 0 ? vec2_dot(offset, edge) / length_squared : 0;
    return vec2_distance(offset, vec2_scale(edge, fmin(fmax(along, 0), 1)));
}

/* Whether the segment crosses the level ray that goes right from `point`. */
static bool crosses_ray(Vec2 point, Vec2 from, Vec2 to) {
    if ((from.y > point.y) == (to.y > point.y)) return false;
    return point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y);
}

typedef struct Search {
    BodyPlace current, best;
    Vec2 point;
    double reach, best_perimeter;
} Search;

static void consider_outline(void *context, const DrawnOutline *outline) {
    Search *search = context;
    double perimeter = 2 * PI * outline->radius, distance = INFINITY;
    bool is_line = outline->kind == SHAPE_CHAIN, inside = false;
    for (int i = 0; i < outline->count - is_line; i++) {
        Vec2 from = outline->points[i], to = outline->points[(i + 1) % outline->count];
        distance = fmin(distance, distance_to_segment(search->point, from, to));
        inside ^= !is_line && crosses_ray(search->point, from, to);
        perimeter += vec2_distance(from, to);
    }
    if (!inside && distance > outline->radius + search->reach) return;
    if (perimeter >= search->best_perimeter) return;
    search->best = search->current;
    search->best_perimeter = perimeter;
}

static void consider_body(void *context, BodyId id) {
    Search *search = context;
    search->current.id = id;
    body_visit_outlines(search->current.world, id, 1, consider_outline, search);
}

BodyPlace body_under(const Game *game, Vec2 point, double reach) {
    Worlds worlds = game_worlds(game);
    Search search = {.point = point, .reach = reach, .best_perimeter = INFINITY};
    for (int i = 0; i < worlds.count; i++) {
        search.current.world = worlds.all[i];
        world_visit_bodies(worlds.all[i], consider_body, &search);
    }
    return search.best;
}

static double distance_to_joint(const World *world, JointId id, Vec2 point, double alpha) {
    const JointDef *def = joint_def(world, id);
    Vec2 ends[2];
    joint_anchors(world, id, alpha, ends);
    switch (def->kind) {
    case JOINT_PULLEY:
        return fmin(distance_to_segment(point, ends[0], def->ground_a),
                    distance_to_segment(point, ends[1], def->ground_b));
    case JOINT_GEAR: /* Its ends are those of two other joints. */
        return vec2_distance(point, vec2_scale(vec2_add(ends[0], ends[1]), 0.5));
    default:
        return distance_to_segment(point, ends[0], ends[1]);
    }
}

JointPlace joint_under(const Game *game, Vec2 point, double reach, double alpha) {
    Worlds worlds = game_worlds(game);
    JointPlace best = {0};
    for (int i = 0; i < worlds.count; i++) {
        const World *world = worlds.all[i];
        for (JointId id = world_first_joint(world); id != NO_JOINT; id = joint_next(world, id)) {
            double distance = distance_to_joint(world, id, point, alpha);
            if (distance > reach) continue;
            best = (JointPlace){world, id};
            reach = distance;
        }
    }
    return best;
}
