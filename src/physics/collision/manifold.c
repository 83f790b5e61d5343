/* The separating axis theorem picks a face, and the other shape's nearest edge is clipped to it
 * (Gregorius, "Robust ContactPlane Creation for Physics Simulations", 2015). Each function here
 * finds the manifold with the face on b. */
#include "physics/collision/manifold.h"

typedef struct Face {
    int index;
    double separation;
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

static void collide_circle(const Outline *a, const Outline *b, Face face, Manifold *manifold) {
    Edge edge = b->hull.edges[face.index];
    Vec2 centre = vec2_sub(a->offset, b->offset), normal = edge.normal;
    Vec2 from_start = vec2_sub(centre, edge.start);
    Vec2 from_end = vec2_sub(centre, hull_end(b->hull, face.index));
    bool before = vec2_cross(normal, from_start)<0, after = vec2_cross(normal, from_end)> 0;
    manifold->on_face = face.separation < TOUCH_TOLERANCE || !(before || after);
    if (!manifold->on_face) {
        Vec2 away = before ? from_start : from_end;
        face.separation = vec2_length(away);
        normal = vec2_scale(away, 1 / face.separation);
    }
    manifold->normal = normal;
    manifold->separation = manifold->gaps[0] = face.separation - a->radius;
    manifold->points[0] = vec2_sub(a->offset, vec2_scale(normal, a->radius));
    manifold->count = 1;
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

static inline void collide_hull(const Outline *a, const Outline *b, Face face, double slop,
                                Manifold *manifold) {
    Edge edge = b->hull.edges[face.index];
    Vec2 normal = edge.normal, origin = vec2_add(edge.start, b->offset);
    int facing = 0;
    double least = INFINITY;
    for (int i = 0; i < a->hull.count; i++) {
        double alike = vec2_dot(a->hull.edges[i].normal, normal);
        facing = alike < least ? i : facing;
        least = lesser(least, alike);
    }
    /* In the face's own terms: x runs along it from its start, and y is the height above it. */
    Vec2 shift = vec2_sub(a->offset, origin), tangent = {-normal.y, normal.x};
    Vec2 from = vec2_add(hull_end(a->hull, facing), shift);
    Vec2 to = vec2_add(a->hull.edges[facing].start, shift);
    Vec2 ends[2] = {{vec2_dot(from, tangent), vec2_dot(from, normal)},
                    {vec2_dot(to, tangent), vec2_dot(to, normal)}};
    double width = vec2_dot(vec2_sub(hull_end(b->hull, face.index), edge.start), tangent);
    double outside = greater(-ends[1].x, ends[0].x - width);
    manifold->normal = normal;
    manifold->separation = face.separation;
    manifold->on_face = true;
    if (outside > -slop) {
        bool deep = face.separation < -slop;
        manifold->count = deep || (outside < slop && !are_abreast(a, b, normal, slop));
        ends[0] = ends[1] = ends[deep ? ends[1].y < ends[0].y : -ends[1].x == outside];
    } else {
        double rise = (ends[1].y - ends[0].y) / greater(ends[1].x - ends[0].x, 1e-40);
        double before = greater(-ends[0].x, 0), after = greater(ends[1].x - width, 0);
        ends[0] = (Vec2){ends[0].x + before, ends[0].y + before * rise};
        ends[1] = (Vec2){ends[1].x - after, ends[1].y - after * rise};
        manifold->count = 2;
    }
    for (int i = 0; i < 2; i++) {
        Vec2 out = vec2_add(vec2_scale(tangent, ends[i].x), vec2_scale(normal, ends[i].y));
        manifold->points[i] = vec2_add(origin, out);
        manifold->gaps[i] = ends[i].y;
    }
}

static inline void touch(const Outline *a, const Outline *b, Face face, double slop,
                         Manifold *manifold) {
    manifold->of_a = false;
    if (a->hull.count) {
        collide_hull(a, b, face, slop, manifold);
    } else {
        collide_circle(a, b, face, manifold);
    }
}

void manifold_flip(Manifold *manifold) {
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
    Face of_b = best_face(a, b), of_a = best_face(b, a);
    /* Of two faces that lie together it is always b's, so that rounding does not choose. */
    bool flipped = of_a.separation > of_b.separation + slop / 8;
    touch(flipped ? b : a, flipped ? a : b, flipped ? of_a : of_b, slop, manifold);
    if (flipped) manifold_flip(manifold);
}

void manifold_on_face(const Outline *a, const Outline *b, Vec2 normal, double slop,
                      Manifold *manifold) {
    manifold->count = 0;
    for (int i = 0; i < b->hull.count; i++) {
        if (vec2_extent(vec2_sub(b->hull.edges[i].normal, normal)) > 1e-9) continue;
        Vec2 apart = vec2_sub(vec2_sub(a->offset, b->offset), b->hull.edges[i].start);
        touch(a, b, (Face){i, a->hull.count ? 0 : vec2_dot(apart, normal)}, slop, manifold);
    }
}
