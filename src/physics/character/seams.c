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

static void try_neighbour(Probe *probe, ShapeId id) {
    SeamSearch *search = (SeamSearch *)probe;
    const Intruder *intruder = search->intruder;
    const Shape *other = search->other, *neighbour = shape_at(intruder->mover->world, id);
    double slack = 4 * tolerance_at(intruder->convex.core.min);
    if (search->found || neighbour == other || (neighbour->one_way && !other->one_way)) return;
    if (!mover_collides_with(intruder->mover, intruder->own, neighbour) ||
        depth_along(intruder, neighbour, search->normal) <=
            depth_along(intruder, other, search->normal) + slack ||
        !convex_overlap(intruder->convex, neighbour->convex) ||
        convex_separation(neighbour->convex, other->convex).distance > LIP) {
        return;
    }
    Difference faces;
    list_faces(intruder, neighbour, &faces);
    for (int i = 0; i < faces.count; i++) {
        Vec2 face = faces.edges[i].normal;
        if (fabs(vec2_cross(face, search->normal)) < 1e-9) continue;
        /* One-way platforms that are stacked up each keep their own top. */
        if (other->one_way && !mover_can_stand_on(intruder->mover, face)) continue;
        double depth = depth_along(intruder, neighbour, face);
        search->found |= depth < size_along(intruder, face) - slack &&
                         depth_along(intruder, other, face) <= depth + slack;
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
