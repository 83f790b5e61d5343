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

typedef struct Search {
    const World *world;
    Vec2 point;
    double reach, best_size;
    BodyPlace best;
} Search;

static void consider(void *context, BodyId id) {
    Search *search = context;
    BodyPlace body = {search->world, id};
    Outline shape = outline_of(body, 1);
    /* `size` is the perimeter, and `outside` is how far the point lies beyond the outline. */
    double size = 2 * PI * shape.radius;
    double outside =
        shape.count ? -INFINITY : vec2_distance(search->point, shape.centre) - shape.radius;
    for (int i = 0; i < shape.count; i++) {
        Vec2 edge = vec2_sub(shape.corners[(i + 1) % shape.count], shape.corners[i]);
        Vec2 to_point = vec2_sub(search->point, shape.corners[i]);
        outside = fmax(outside, vec2_dot(to_point, (Vec2){edge.y, -edge.x}) / vec2_length(edge));
        size += vec2_length(edge);
    }
    if (outside > search->reach || size >= search->best_size) return;
    search->best = body;
    search->best_size = size;
}

BodyPlace body_under(const Game *game, Vec2 point, double reach) {
    Worlds worlds = game_worlds(game);
    Search search = {.point = point, .reach = reach, .best_size = INFINITY};
    for (int i = 0; i < worlds.count; i++) {
        search.world = worlds.all[i];
        world_visit_bodies(search.world, consider, &search);
    }
    return search.best;
}
