#include "physics/geometry.h"

#include <string.h>

const BodyExtras *def_extras(const BodyDef *def) {
    static const BodyExtras none = {0};
    return def->extras ? def->extras : &none;
}

bool def_needs_geometry(const BodyDef *def) {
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

static void weigh(Geometry *geometry, const BodyDef *def) {
    double r = def->size.x;
    geometry->mass_data = def->shape == SHAPE_CIRCLE ? (MassData){{0, 0}, r * r / 2, 2 * r, r, r}
                                                     : hull_mass(geometry->unturned);
    if (def->shape == SHAPE_BOX) {
        geometry->pivot = vec2_scale(def->size, 0.5);
        geometry->mass_data.centroid = (Vec2){0, 0};
    }
    for (int i = 0; i < geometry->unturned.count; i++) {
        geometry->swing = greater(geometry->swing, vec2_length(geometry->unturned.edges[i].start));
    }
}

Geometry *geometry_create(Pool *pool, const BodyDef *def) {
    Edge edges[POINT_LIMIT];
    BodyExtras extras = *def_extras(def);
    if (def->shape != SHAPE_POLYGON) extras.point_count = 0;
    int count = trace_outline(def, edges);
    size_t edge_bytes = (size_t)count * sizeof(Edge);
    size_t point_bytes = (size_t)extras.point_count * sizeof(Vec2);
    size_t bytes = sizeof(Geometry) + 2 * edge_bytes + point_bytes;
    Geometry *geometry = arena_alloc(pool->arena, bytes);
    if (!geometry) {
        pool->starved = true;
        return NULL;
    }
    pool->bytes += bytes;
    Edge *unturned = geometry->room + count;
    *geometry =
        (Geometry){.extras = extras, .unturned = {unturned, count}, .bytes = (uint32_t)bytes};
    memcpy(unturned, edges, edge_bytes);
    geometry->extras.points =
        point_bytes ? memcpy(unturned + count, extras.points, point_bytes) : 0;
    weigh(geometry, def);
    geometry_set_angle(geometry, extras.angle);
    return geometry;
}

void geometry_destroy(Pool *pool, Geometry *geometry) {
    if (geometry) array_release(pool, geometry, geometry->bytes);
}

void geometry_set_angle(Geometry *geometry, double angle) {
    geometry->extras.angle = clamp(angle, -NUMBER_LIMIT, NUMBER_LIMIT);
    if (!geometry->unturned.count) return;
    geometry->axis = rotation_at(geometry->extras.angle);
    geometry->centre =
        vec2_add(geometry->pivot, vec2_turned(geometry->mass_data.centroid, geometry->axis));
    Aabb box = hull_turn(geometry->unturned, geometry->axis, geometry->room);
    geometry->box = (Aabb){vec2_add(box.min, geometry->pivot), vec2_add(box.max, geometry->pivot)};
    bool upright = angle == 0 && !geometry->extras.point_count;
    geometry->hull = (Hull){geometry->room, upright ? 0 : geometry->unturned.count};
}
