#include "physics/figure.h"

#include <string.h>

const BodyExtras *def_extras(const BodyDef *def) {
    static const BodyExtras none = {0};
    return def->extras ? def->extras : &none;
}

bool def_needs_figure(const BodyDef *def) {
    const BodyExtras *extras = def->extras;
    return def->rotates ||
           (extras && (extras->point_count || extras->angle != 0 || extras->spin != 0 ||
                       extras->max_slope != 0 || extras->rolling_friction != 0));
}

bool defs_share_outline(const BodyDef *a, const BodyDef *b) {
    if (a->shape != b->shape) return false;
    if (a->shape != SHAPE_POLYGON) return !vec2_differ(a->size, b->size);
    int count = a->extras->point_count;
    if (count != b->extras->point_count) return false;
    for (int i = 0; i < count; i++) {
        if (vec2_differ(a->extras->points[i], b->extras->points[i])) return false;
    }
    return true;
}

static int trace_outline(const BodyDef *def, Edge *edges) {
    if (def->shape == SHAPE_CIRCLE) return 0;
    if (def->shape == SHAPE_POLYGON)
        return hull_trace(def->extras->points, def->extras->point_count, edges);
    box_edges((Aabb){vec2_scale(def->size, -0.5), vec2_scale(def->size, 0.5)}, edges);
    return 4;
}

static void weigh(Figure *figure, const BodyDef *def) {
    double r = def->size.x;
    figure->bulk = def->shape == SHAPE_CIRCLE ? (Bulk){{0, 0}, r * r / 2, 2 * r, r, r}
                                              : hull_bulk(figure->unturned);
    if (def->shape == SHAPE_BOX) {
        figure->pivot = vec2_scale(def->size, 0.5);
        figure->bulk.centroid = (Vec2){0, 0};
    }
    for (int i = 0; i < figure->unturned.count; i++) {
        figure->swing = greater(figure->swing, vec2_length(figure->unturned.edges[i].start));
    }
}

Figure *figure_create(Pool *pool, const BodyDef *def) {
    Edge edges[POINT_LIMIT];
    BodyExtras extras = *def_extras(def);
    if (def->shape != SHAPE_POLYGON) extras.point_count = 0;
    int count = trace_outline(def, edges);
    size_t edge_bytes = (size_t)count * sizeof(Edge);
    size_t point_bytes = (size_t)extras.point_count * sizeof(Vec2);
    size_t bytes = sizeof(Figure) + 2 * edge_bytes + point_bytes;
    Figure *figure = arena_alloc(pool->arena, bytes);
    if (!figure) {
        pool->starved = true;
        return NULL;
    }
    pool->bytes += bytes;
    Edge *unturned = figure->room + count;
    *figure = (Figure){.extras = extras, .unturned = {unturned, count}, .bytes = (uint32_t)bytes};
    memcpy(unturned, edges, edge_bytes);
    figure->extras.points = point_bytes ? memcpy(unturned + count, extras.points, point_bytes) : 0;
    weigh(figure, def);
    figure_set_angle(figure, extras.angle);
    return figure;
}

void figure_destroy(Pool *pool, Figure *figure) {
    if (figure) array_release(pool, figure, figure->bytes);
}

void figure_set_angle(Figure *figure, double angle) {
    figure->extras.angle = clamp(angle, -NUMBER_LIMIT, NUMBER_LIMIT);
    if (!figure->unturned.count) return;
    figure->axis = axis_at(figure->extras.angle);
    figure->centre = vec2_add(figure->pivot, vec2_turned(figure->bulk.centroid, figure->axis));
    Aabb box = hull_turn(figure->unturned, figure->axis, figure->room);
    figure->box = (Aabb){vec2_add(box.min, figure->pivot), vec2_add(box.max, figure->pivot)};
    bool upright = angle == 0 && !figure->extras.point_count;
    figure->hull = (Hull){figure->room, upright ? 0 : figure->unturned.count};
}
