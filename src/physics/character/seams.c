#include "physics/character/seams.h"

#include "physics/character/neighbours.h"
#include "physics/collision/distance.h"

/* How far the intruder must go along `normal` to be out of `other`. */
static double depth_along(const Intruder *intruder, const Shape *other, Vec2 normal) {
    return -convex_distance_along(&intruder->convex, &other->convex, normal);
}

static double size_along(const Intruder *intruder, Vec2 normal) {
    const Convex *convex = &intruder->convex;
    return convex_support(convex, convex->core.min, normal) +
           convex_support(convex, convex->core.min, vec2_scale(normal, -1));
}

/* Fills `faces` with edges whose normals are those of both shapes' faces, pointing out of `other`.
 */
static void list_faces(const Intruder *intruder, const Shape *other, Difference *faces) {
    difference_of(faces, intruder->convex, other->convex);
    if (faces->count) return;
    box_edges(faces->box.core, faces->edges);
    faces->count = 4;
}

typedef struct SeamSearch {
    Probe probe;
    const Intruder *intruder;
    const Shape *other;
    Vec2 normal;
    bool found;
} SeamSearch;

/* A platform that has crushed a character against a wall is not one with that wall, so only bodies
 * of one type form slabs. */
static bool can_form_slab(const World *world, const Shape *neighbour, const Shape *other) {
    if (neighbour == other || (neighbour->one_way && !other->one_way)) return false;
    return body_at(world, neighbour->body)->def.type == body_at(world, other->body)->def.type;
}

static void try_neighbour(Probe *probe, ShapeId id) {
    SeamSearch *search = (SeamSearch *)probe;
    const Intruder *intruder = search->intruder;
    const Shape *other = search->other, *neighbour = shape_at(intruder->mover->world, id);
    double slack = 4 * tolerance_at(intruder->convex.core.min);
    if (search->found || !can_form_slab(intruder->mover->world, neighbour, other)) return;
    if (!mover_collides_with(intruder->mover, intruder->own, neighbour) ||
        depth_along(intruder, neighbour, search->normal) <=
            depth_along(intruder, other, search->normal) + slack ||
        !convex_overlap(intruder->convex, neighbour->convex)) {
        return;
    }
    double apart = convex_separation(neighbour->convex, other->convex).distance;
    if (apart > LIP) return;
    Difference faces;
    list_faces(intruder, neighbour, &faces);
    for (int i = 0; i < faces.count; i++) {
        Vec2 face = faces.edges[i].normal;
        if (fabs(vec2_cross(face, search->normal)) < 1e-9) continue;
        /* One-way platforms that are stacked up each keep their own top. */
        if (other->one_way && !mover_can_stand_on(intruder->mover, face)) continue;
        double depth = depth_along(intruder, neighbour, face);
        double behind = depth - depth_along(intruder, other, face);
        /* Two shapes that overlap are a slab only if their faces are flush. */
        search->found |= depth < size_along(intruder, face) - slack && behind >= -slack &&
                         (apart >= -LIP || behind <= slack);
    }
}

bool is_seam(const Intruder *intruder, const Shape *other, Vec2 normal) {
    Probe probe = {
        convex_bounds(intruder->convex), {0, 0}, 1, 0, try_neighbour, intruder->own->ignore};
    SeamSearch search = {probe, intruder, other, normal, false};
    neighbours_search(intruder->mover->world, intruder->mover->body, &search.probe);
    return search.found;
}

bool find_way_out(const Intruder *intruder, const Shape *other, Vec2 *normal) {
    Difference faces;
    list_faces(intruder, other, &faces);
    Vec2 shortest = *normal;
    double least = INFINITY;
    for (int i = -1; i < faces.count; i++) {
        Vec2 way = i < 0 ? shortest : faces.edges[i].normal;
        double depth = depth_along(intruder, other, way);
        if (depth >= lesser(least, size_along(intruder, way) / 2) || is_seam(intruder, other, way))
            continue;
        least = depth;
        *normal = way;
        if (i < 0) break;
    }
    return least < INFINITY;
}
