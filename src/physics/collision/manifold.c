/* The separating axis theorem picks a reference face, and the other shape's nearest edge is clipped
 * to it (Gregorius, "Robust Contact Creation for Physics Simulations", GDC 2015). The static
 * functions here all take the reference face to be on b. */
#include "physics/collision/manifold.h"

typedef struct Face {
    int index;
    double separation; /* Of the cores, without their radii. */
} Face;

/* The face of b that a lies farthest outside of. */
static inline Face best_face(const Outline *a, const Outline *b) {
    Vec2 apart = vec2_sub(a->offset, b->offset);
    Face best = {0, -INFINITY};
    for (int i = 0; i < b->hull.count; i++) {
        Edge edge = b->hull.edges[i];
        double least = a->hull.count ? INFINITY : 0;
        for (int j = 0; j < a->hull.count; j++)
            least = lesser(least, vec2_dot(a->hull.edges[j].start, edge.normal));
        least += vec2_dot(vec2_sub(apart, edge.start), edge.normal);
        best.index = least > best.separation ? i : best.index;
        best.separation = greater(best.separation, least);
    }
    return best;
}

/* The manifold of a corner of a's core, at `corner`, and one of b's that it is `away` from. */
static void collide_corners(const Outline *a, const Outline *b, Vec2 corner, Vec2 away,
                            Manifold *manifold) {
    double distance = vec2_length(away), gap = distance - a->radius - b->radius;
    Vec2 normal = distance > 0 ? (Vec2){away.x / distance, away.y / distance} : (Vec2){0, -1};
    *manifold = (Manifold){.normal = normal,
                           .separation = gap,
                           .count = 1,
                           .points = {vec2_sub(corner, vec2_scale(normal, a->radius))},
                           .gaps = {gap}};
}

/* Whether two hulls overlap by less than `slop` as seen along `normal`. */
static bool are_abreast(const Outline *a, const Outline *b, Vec2 normal, double slop) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int side = 0; side < 2; side++) {
        const Outline *outline = side ? b : a;
        for (int i = 0; i < outline->hull.count; i++) {
            double at = vec2_cross(normal, vec2_add(outline->hull.edges[i].start, outline->offset));
            low[side] = lesser(low[side], at);
            high[side] = greater(high[side], at);
        }
    }
    return lesser(high[0] - low[1], high[1] - low[0]) < slop;
}

/* Writes the ends of a's edge that most nearly faces against `normal`, in the face's own terms: x
 * runs along the face from `origin`, and y is the height above it. */
static inline void find_incident_edge(const Outline *a, Vec2 origin, Vec2 normal, Vec2 ends[2]) {
    Vec2 shift = vec2_sub(a->offset, origin), points[2] = {shift, shift};
    double least = INFINITY;
    int facing = 0;
    for (int i = 0; i < a->hull.count; i++) {
        double alike = vec2_dot(a->hull.edges[i].normal, normal);
        facing = alike < least ? i : facing;
        least = lesser(least, alike);
    }
    if (a->hull.count) {
        points[0] = vec2_add(hull_end(a->hull, facing), shift);
        points[1] = vec2_add(a->hull.edges[facing].start, shift);
    }
    for (int i = 0; i < 2; i++)
        ends[i] = (Vec2){vec2_cross(normal, points[i]), vec2_dot(points[i], normal)};
}

/* Turns a vector from those terms back into the world's. */
static inline Vec2 from_face(Vec2 way, Vec2 normal) {
    return (Vec2){way.y * normal.x - way.x * normal.y, way.y * normal.y + way.x * normal.x};
}

static inline void collide(const Outline *a, const Outline *b, Face face, double slop,
                           Manifold *manifold) {
    Edge edge = b->hull.edges[face.index];
    Vec2 normal = edge.normal, origin = vec2_add(edge.start, b->offset), ends[2];
    find_incident_edge(a, origin, normal, ends);
    double width = vec2_cross(normal, vec2_sub(hull_end(b->hull, face.index), edge.start));
    double outside = greater(-ends[1].x, ends[0].x - width), radius = a->radius + b->radius;
    bool deep = face.separation < -slop;
    int nearest = outside > 0 && !deep ? -ends[1].x == outside : ends[1].y < ends[0].y;
    Vec2 away = {ends[nearest].x - clamp(ends[nearest].x, 0, width), ends[nearest].y};
    if (radius > 0 && !deep && away.x != 0 &&
        (outside > 0 || vec2_dot(away, vec2_sub(ends[!nearest], ends[nearest])) >= 0)) {
        collide_corners(a, b, vec2_add(origin, from_face(ends[nearest], normal)),
                        from_face(away, normal), manifold);
        return;
    }
    *manifold =
        (Manifold){.normal = normal, .separation = face.separation - radius, .on_face = true};
    if (!a->hull.count || outside > (radius > 0 ? 0 : -slop)) {
        manifold->count =
            radius > 0 || deep || (outside < slop && !are_abreast(a, b, normal, slop));
        ends[0] = ends[1] = ends[deep ? ends[1].y < ends[0].y : -ends[1].x == outside];
    } else {
        double rise = (ends[1].y - ends[0].y) / greater(ends[1].x - ends[0].x, 1e-40);
        double before = greater(-ends[0].x, 0), after = greater(ends[1].x - width, 0);
        ends[0] = (Vec2){ends[0].x + before, ends[0].y + before * rise};
        ends[1] = (Vec2){ends[1].x - after, ends[1].y - after * rise};
        manifold->count = 2;
    }
    for (int i = 0; i < 2; i++) {
        Vec2 on_surface = {ends[i].x, ends[i].y - a->radius};
        manifold->points[i] = vec2_add(origin, from_face(on_surface, normal));
        manifold->gaps[i] = ends[i].y - radius;
    }
}

/* Exchanges a and b. */
static void flip(Manifold *manifold) {
    Manifold old = *manifold;
    for (int i = 0; i < old.count; i++) {
        int from = old.count - 1 - i;
        manifold->points[i] = vec2_sub(old.points[from], vec2_scale(old.normal, old.gaps[from]));
        manifold->gaps[i] = old.gaps[from];
    }
    manifold->normal = vec2_scale(old.normal, -1);
    manifold->of_a = !old.of_a;
}

void manifold_find(const Outline *a, const Outline *b, double slop, Manifold *manifold) {
    if (a->hull.count + b->hull.count == 0) {
        collide_corners(a, b, a->offset, vec2_sub(a->offset, b->offset), manifold);
        return;
    }
    Face of_b = best_face(a, b), of_a = best_face(b, a);
    /* Of two faces that lie together it is always b's, so that rounding does not choose. */
    bool flipped = of_a.separation > of_b.separation + slop / 8;
    collide(flipped ? b : a, flipped ? a : b, flipped ? of_a : of_b, slop, manifold);
    if (flipped) flip(manifold);
}

void manifold_on_face(const Outline *a, const Outline *b, Vec2 normal, double slop,
                      Manifold *manifold) {
    manifold->count = 0;
    for (int i = 0; i < b->hull.count; i++) {
        if (vec2_extent(vec2_sub(b->hull.edges[i].normal, normal)) > 1e-9) continue;
        collide(a, b, (Face){i, 0}, slop, manifold);
        if (!manifold->on_face) manifold->count = 0;
    }
}
