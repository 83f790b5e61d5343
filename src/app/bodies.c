#include "app/bodies.h"

Worlds game_worlds(const Game *game) {
    return inspect_worlds(game->host.script.state->thread);
}

Silhouette silhouette_of(BodyPlace body, double alpha) {
    Silhouette shape;
    shape.count = body_outline(body.world, body.id, alpha, shape.corners);
    shape.radius = shape.count ? 0 : body_def(body.world, body.id)->size.x;
    shape.centre = shape.count ? (Vec2){0, 0} : body_draw_position(body.world, body.id, alpha);
    for (int i = 0; i < shape.count; i++)
        shape.centre = vec2_add(shape.centre, vec2_scale(shape.corners[i], 1.0 / shape.count));
    return shape;
}

void silhouette_draw(Canvas *canvas, const Silhouette *silhouette, double points, Color color) {
    double thickness = points / canvas->view.zoom;
    Vec2 centre = silhouette->centre;
    if (silhouette->count) {
        canvas_polygon(canvas, silhouette->corners, silhouette->count, thickness, color);
    } else {
        canvas_ring(canvas, centre.x, centre.y, silhouette->radius, thickness, color);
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
    Silhouette shape = silhouette_of(body, 1);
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
