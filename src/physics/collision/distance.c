#include "physics/collision/distance.h"

#include "physics/collision/hull.h"

int convex_edges(const Convex *shape, Vec2 origin, Edge *edges) {
    Vec2 low = vec2_sub(shape->core.min, origin), high = vec2_sub(shape->core.max, origin);
    if (shape->hull && shape->hull->count == 2) {
        /* A segment gets an edge of no length at each end, so that it has faces on all sides. */
        for (size_t i = 0; i < 2; i++) {
            Edge edge = shape->hull->edges[i];
            Vec2 start = vec2_add(low, edge.start);
            edges[2 * i] = (Edge){start, {edge.normal.y, -edge.normal.x}};
            edges[2 * i + 1] = (Edge){start, edge.normal};
        }
        return 4;
    }
    if (shape->hull) {
        for (int i = 0; i < shape->hull->count; i++) {
            Edge edge = shape->hull->edges[i];
            edges[i] = (Edge){vec2_add(low, edge.start), edge.normal};
        }
        return shape->hull->count;
    }
    box_edges((Aabb){low, high}, edges);
    return vec2_differ(low, high) ? 4 : 0;
}

double convex_support(const Convex *shape, Vec2 origin, Vec2 direction) {
    Aabb core = shape->core;
    if (!shape->hull) {
        Vec2 corner = {direction.x > 0 ? core.max.x : core.min.x,
                       direction.y > 0 ? core.max.y : core.min.y};
        return vec2_dot(vec2_sub(corner, origin), direction) + shape->radius;
    }
    double most = -INFINITY;
    for (int i = 0; i < shape->hull->count; i++) {
        most = greater(most, vec2_dot(shape->hull->edges[i].start, direction));
    }
    return vec2_dot(vec2_sub(core.min, origin), direction) + most + shape->radius;
}

bool hull_excludes_box(const Convex *shape, Aabb box) {
    for (int i = 0; i < shape->hull->count; i++) {
        Edge edge = shape->hull->edges[i];
        Vec2 corner = {edge.normal.x > 0 ? box.min.x : box.max.x,
                       edge.normal.y > 0 ? box.min.y : box.max.y};
        if (vec2_dot(vec2_sub(vec2_sub(corner, shape->core.min), edge.start), edge.normal) >
            shape->radius)
            return true;
    }
    return false;
}

/* One shape's edges, taken in the order of their bearings. */
typedef struct EdgeCursor {
    Edge edges[POINT_LIMIT];
    double bearings[POINT_LIMIT];
    int count, at, left;
} EdgeCursor;

static void start_cursor(EdgeCursor *cursor, const Convex *shape, Vec2 origin, double sign) {
    cursor->count = cursor->left = convex_edges(shape, origin, cursor->edges);
    cursor->at = 0;
    for (int i = 0; i == 0 || i < cursor->count; i++) {
        Edge *edge = &cursor->edges[i];
        *edge = (Edge){vec2_scale(edge->start, sign), vec2_scale(edge->normal, sign)};
        cursor->bearings[i] = bearing_of(edge->normal);
        if (cursor->bearings[i] < cursor->bearings[cursor->at]) cursor->at = i;
    }
}

static void pass_edge(EdgeCursor *cursor) {
    cursor->left--;
    cursor->at = cursor->at + 1 < cursor->count ? cursor->at + 1 : 0;
}

/* Merges the edges of both (de Berg et al., Computational Geometry, 13.3). */
void difference_trace(Difference *difference, const Convex *mover, const Convex *obstacle) {
    if (!mover->hull && !vec2_differ(mover->core.min, mover->core.max)) {
        difference->count = convex_edges(obstacle, mover->core.min, difference->edges);
        return;
    }
    EdgeCursor a, b;
    start_cursor(&a, mover, mover->core.min, -1);
    start_cursor(&b, obstacle, mover->core.min, 1);
    while (a.left + b.left > 0) {
        double first = a.left ? a.bearings[a.at] : 5, second = b.left ? b.bearings[b.at] : 5;
        difference->edges[difference->count++] =
            (Edge){vec2_add(a.edges[a.at].start, b.edges[b.at].start),
                   (first < second ? a.edges[a.at] : b.edges[b.at]).normal};
        if (first <= second) pass_edge(&a);
        if (second <= first) pass_edge(&b);
    }
}

static double height_over(Edge edge, Vec2 point) {
    return vec2_dot(vec2_sub(point, edge.start), edge.normal);
}

/* Whether `point` is abreast of an edge. If not, `corner` is the end that it is beyond. */
static bool is_abreast(const Difference *difference, int index, Vec2 point, Vec2 *corner) {
    Edge edge = difference->edges[index];
    *corner = edge.start;
    if (vec2_cross(edge.normal, vec2_sub(point, *corner)) < 0) return false;
    *corner = hull_end((Hull){difference->edges, difference->count}, index);
    return vec2_cross(edge.normal, vec2_sub(point, *corner)) <= 0;
}

Separation edges_separation(const Difference *difference, Vec2 point) {
    Separation face = {-INFINITY, {0, 0}}, nearest = {INFINITY, {0, 0}};
    for (int i = 0; i < difference->count; i++) {
        double height = height_over(difference->edges[i], point);
        Vec2 corner;
        if (height > face.distance) face = (Separation){height, difference->edges[i].normal};
        if (height <= 0) continue;
        if (is_abreast(difference, i, point, &corner)) {
            return (Separation){height - difference->box.radius, difference->edges[i].normal};
        }
        Vec2 away = vec2_sub(point, corner);
        double length = vec2_length(away);
        if (length < nearest.distance) nearest = (Separation){length, vec2_scale(away, 1 / length)};
    }
    /* The way from a corner that is all but touched is only rounding. */
    if (face.distance <= 0 || nearest.distance < TOUCH_TOLERANCE) nearest = face;
    nearest.distance -= difference->box.radius;
    return nearest;
}

static Impact impact_on(const Difference *difference, int index, Vec2 delta) {
    Edge edge = difference->edges[index];
    double room = height_over(edge, (Vec2){0, 0}) - difference->box.radius;
    return (Impact){greater(room / -vec2_dot(delta, edge.normal), 0), edge.normal};
}

/* Clips a path to the faces, each moved in by `inset` (Cyrus and Beck, 1978). Returns the face that
 * it enters by, or -1. */
static int clip_path(const Difference *difference, Vec2 delta, double inset, double *enter,
                     double *leave) {
    int face = -1;
    for (int i = 0; i < difference->count; i++) {
        double room =
            height_over(difference->edges[i], (Vec2){0, 0}) - difference->box.radius + inset;
        double closing = -vec2_dot(delta, difference->edges[i].normal);
        if (closing < 0) {
            *leave = lesser(*leave, room / closing);
        } else if (closing == 0) {
            if (room >= 0) *leave = -INFINITY;
        } else if (room / closing > *enter) {
            *enter = room / closing;
            face = i;
        }
    }
    return face;
}

static bool cast_rounded(const Difference *difference, Vec2 delta, double tolerance,
                         Impact *impact) {
    double radius = difference->box.radius;
    if (edges_separation(difference, (Vec2){0, 0}).distance < -tolerance) return false;
    for (int i = 0; i < difference->count; i++) {
        double height = height_over(difference->edges[i], (Vec2){0, 0});
        double closing = -vec2_dot(delta, difference->edges[i].normal),
               room = height - radius + tolerance;
        Vec2 corner;
        if (height < 0 || closing <= 0 || room >= closing) continue;
        if (!is_abreast(difference, i, vec2_scale(delta, greater(room, 0) / closing), &corner))
            continue;
        *impact = impact_on(difference, i, delta);
        return true;
    }
    Impact first = {INFINITY, {0, 0}}, next;
    for (int i = 0; i < difference->count; i++) {
        if (!circle_cast(difference->edges[i].start, radius, delta, tolerance, &next)) continue;
        if (next.fraction < first.fraction) first = next;
    }
    if (first.fraction == INFINITY) return false;
    *impact = first;
    return true;
}

bool edges_cast(const Difference *difference, Vec2 delta, double tolerance, Impact *impact) {
    double enter = -INFINITY, leave = INFINITY;
    int face = clip_path(difference, delta, tolerance, &enter, &leave);
    if (face < 0 || enter >= leave || enter >= 1 || leave <= 0) return false;
    if (difference->box.radius > tolerance)
        return cast_rounded(difference, delta, tolerance, impact);
    if (enter < 0) return false;
    *impact = impact_on(difference, face, delta);
    return true;
}

void difference_clip(const Difference *difference, Vec2 delta, double *enter, double *leave) {
    Aabb core = difference->box.core;
    slab_clip(core.min.x, core.max.x, delta.x, enter, leave);
    slab_clip(core.min.y, core.max.y, delta.y, enter, leave);
    clip_path(difference, delta, 0, enter, leave);
}

/* A segment is nearest at one of its own ends or abreast of one of the corners. */
double edges_closest_approach(const Difference *difference, Vec2 delta) {
    double span = vec2_dot(delta, delta), best = 0;
    if (span == 0) return 0;
    double least = edges_separation(difference, (Vec2){0, 0}).distance;
    for (int i = 0; i < difference->count; i++) {
        Vec2 corner = difference->edges[i].start;
        double time = clamp(vec2_dot(corner, delta) / span, 0, 1);
        double distance =
            vec2_length(vec2_sub(corner, vec2_scale(delta, time))) - difference->box.radius;
        if (distance < least) {
            least = distance;
            best = time;
        }
    }
    return edges_separation(difference, delta).distance < least ? 1 : best;
}

bool difference_has_face(const Difference *difference, Vec2 normal) {
    for (int i = 0; i < difference->count; i++) {
        if (!vec2_differ(difference->edges[i].normal, normal)) return true;
    }
    return !difference->count && vec2_is_axis_aligned(normal);
}

/* The corner or edge of a shape that is farthest along `direction`, as a range along `across`. */
static void find_foremost(const Convex *shape, Vec2 origin, Vec2 direction, Vec2 across,
                          double *low, double *high) {
    Edge edges[POINT_LIMIT];
    int count = convex_edges(shape, origin, edges);
    double most = -INFINITY;
    for (int i = 0; i < count; i++) most = greater(most, vec2_dot(edges[i].start, direction));
    if (count <= 0) {
        *low = *high = vec2_dot(vec2_sub(shape->core.min, origin), across);
        return;
    }
    *low = INFINITY;
    *high = -INFINITY;
    for (int i = 0; i < count; i++) {
        if (vec2_dot(edges[i].start, direction) < most - tolerance_at(origin)) continue;
        *low = lesser(*low, vec2_dot(edges[i].start, across));
        *high = greater(*high, vec2_dot(edges[i].start, across));
    }
}

Vec2 edges_contact_point(const Convex *a, const Convex *b, Vec2 normal) {
    Vec2 origin = a->core.min, inward = vec2_scale(normal, -1), across = {-normal.y, normal.x};
    double a_low, a_high, b_low, b_high;
    find_foremost(a, origin, inward, across, &a_low, &a_high);
    find_foremost(b, origin, normal, across, &b_low, &b_high);
    double middle = clamp((greater(a_low, b_low) + lesser(a_high, b_high)) / 2, a_low, a_high);
    return vec2_add(origin, vec2_add(vec2_scale(across, middle),
                                     vec2_scale(inward, convex_support(a, origin, inward))));
}
