#include "physics/collision/hull.h"

#include <string.h>

/* Taylor's series, within an eighth of a turn of the nearest quarter. */
Vec2 rotation_at(double angle) {
    static const double sine_ratios[] = {1.0 / 272, 1.0 / 210, 1.0 / 156, 1.0 / 110,
                                         1.0 / 72,  1.0 / 42,  1.0 / 20,  1.0 / 6};
    static const double cosine_ratios[] = {1.0 / 240, 1.0 / 182, 1.0 / 132, 1.0 / 90,
                                           1.0 / 56,  1.0 / 30,  1.0 / 12,  1.0 / 2};
    int64_t quarters = (int64_t)(angle * (2 / PI) + copysign(0.5, angle));
    double rest = angle - (double)quarters * (PI / 2), squared = rest * rest, sine = 1, cosine = 1;
    for (int i = squared < 1e-4 ? 5 : 0; i < 8; i++) {
        sine = 1 - squared * sine_ratios[i] * sine;
        cosine = 1 - squared * cosine_ratios[i] * cosine;
    }
    Vec2 axis = quarters & 1 ? (Vec2){-sine * rest, cosine} : (Vec2){cosine, sine * rest};
    return vec2_scale(axis, quarters & 2 ? -1 : 1);
}

/* Twice the area; positive if the points go clockwise on the screen. */
static double signed_area(const Vec2 *points, int count) {
    double area = 0;
    for (int i = 2; i < count; i++) {
        area += vec2_cross(vec2_sub(points[i - 1], points[0]), vec2_sub(points[i], points[0]));
    }
    return area;
}

/* Whether `point` is on the way from one of its neighbours to the other. */
static bool is_on_the_way(Vec2 from, Vec2 point, Vec2 to) {
    Vec2 way = vec2_sub(to, from), out = vec2_sub(point, from);
    double along = clamp(vec2_dot(out, way) / (vec2_dot(way, way) + 1e-40), 0, 1);
    return vec2_length(vec2_sub(out, vec2_scale(way, along))) <= tolerance_at(point);
}

static int keep_corners(const Vec2 *points, int count, Vec2 *corners) {
    memcpy(corners, points, (size_t)count * sizeof *points);
    for (int i = 0; i < count && count > 2; i++) {
        if (!is_on_the_way(corners[(i + count - 1) % count], corners[i], corners[(i + 1) % count]))
            continue;
        memmove(corners + i, corners + i + 1, (size_t)(--count - i) * sizeof *corners);
        i = -1;
    }
    return count;
}

int hull_trace(const Vec2 *points, int count, Edge *edges) {
    Vec2 corners[POINT_LIMIT];
    count = keep_corners(points, count, corners);
    bool reversed = signed_area(corners, count) < 0;
    for (int i = 0; i < count; i++) edges[i].start = corners[reversed ? count - 1 - i : i];
    for (int i = 0; i < count; i++) {
        Vec2 way = vec2_sub(edges[(i + 1) % count].start, edges[i].start);
        double length = greater(vec2_length(way), 1e-40);
        edges[i].normal = (Vec2){way.y / length, -way.x / length};
    }
    return count;
}

/* How far the hull's corners lie beyond an edge, at most, and how far behind it. */
static void measure_across(Hull hull, Edge edge, double *beyond, double *behind) {
    *beyond = *behind = 0;
    for (int i = 0; i < hull.count; i++) {
        double out = vec2_dot(vec2_sub(hull.edges[i].start, edge.start), edge.normal);
        *beyond = greater(*beyond, out);
        *behind = greater(*behind, -out);
    }
}

static bool straddles(Edge edge, Vec2 a, Vec2 b, double tolerance) {
    double first = vec2_dot(vec2_sub(a, edge.start), edge.normal);
    double second = vec2_dot(vec2_sub(b, edge.start), edge.normal);
    return lesser(first, second) < -tolerance && greater(first, second) > tolerance;
}

static bool has_crossing(Hull hull, double tolerance) {
    const Edge *edges = hull.edges;
    for (int i = 0; i < hull.count; i++) {
        for (int j = 0; j < i; j++) {
            if (straddles(edges[i], edges[j].start, hull_end(hull, j), tolerance) &&
                straddles(edges[j], edges[i].start, hull_end(hull, i), tolerance)) {
                return true;
            }
        }
    }
    return false;
}

PolygonFault polygon_fault(const Vec2 *points, int count) {
    Edge edges[POINT_LIMIT];
    Hull hull = {edges, hull_trace(points, count, edges)};
    double tolerance = 0, bulge = 0, min_extent = INFINITY;
    int laps = 0;
    for (int i = 0; i < hull.count; i++) {
        double beyond, behind;
        measure_across(hull, edges[i], &beyond, &behind);
        tolerance = greater(tolerance, tolerance_at(edges[i].start));
        bulge = greater(bulge, beyond);
        min_extent = lesser(min_extent, beyond + behind);
    }
    if (hull.count < 3 || min_extent < greater(SMALLEST_SIZE, 4 * tolerance)) return POLYGON_FLAT;
    if (has_crossing(hull, tolerance)) return POLYGON_CROSSED;
    if (bulge > tolerance) return POLYGON_CONCAVE;
    for (int i = 0; i < hull.count; i++) {
        laps += bearing_of(edges[(i + 1) % hull.count].normal) + 1 < bearing_of(edges[i].normal);
    }
    return laps > 1 ? POLYGON_CROSSED : POLYGON_SOUND;
}

/* Sums over a fan of triangles, first from a corner and then from the centroid. */
MassData hull_mass(Hull hull) {
    Vec2 first = hull.edges[0].start, moment = {0, 0};
    double area = 0;
    for (int i = 1; i < hull.count - 1; i++) {
        Vec2 a = vec2_sub(hull.edges[i].start, first), b = vec2_sub(hull_end(hull, i), first);
        area += vec2_cross(a, b);
        moment = vec2_add(moment, vec2_scale(vec2_add(a, b), vec2_cross(a, b)));
    }
    MassData mass_data = {vec2_add(first, (Vec2){moment.x / (3 * area), moment.y / (3 * area)}), 0,
                          INFINITY, INFINITY, 0};
    for (int i = 0; i < hull.count; i++) {
        Vec2 a = vec2_sub(hull.edges[i].start, mass_data.centroid);
        Vec2 b = vec2_sub(hull_end(hull, i), mass_data.centroid);
        double beyond, behind;
        measure_across(hull, hull.edges[i], &beyond, &behind);
        mass_data.unit_inertia +=
            vec2_cross(a, b) * (vec2_dot(a, a) + vec2_dot(a, b) + vec2_dot(b, b)) / (6 * area);
        mass_data.min_extent = lesser(mass_data.min_extent, behind);
        mass_data.core = lesser(mass_data.core, vec2_dot(a, hull.edges[i].normal));
        mass_data.reach = greater(mass_data.reach, vec2_length(a));
    }
    return mass_data;
}

Aabb hull_turn(Hull hull, Vec2 axis, Edge *turned) {
    Aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < hull.count; i++) {
        Vec2 start = vec2_turned(hull.edges[i].start, axis);
        turned[i] = (Edge){start, vec2_turned(hull.edges[i].normal, axis)};
        box = aabb_union(box, (Aabb){start, start});
    }
    for (int i = 0; i < hull.count; i++) turned[i].start = vec2_sub(turned[i].start, box.min);
    return box;
}
