#include "physics/collision/hull.h"

#include "physics/f64x2.h"

#include <stdint.h>

Vec2 rotation_at(double angle) {
    return f64x2_vec2(f64x2_rotation_at(angle));
}

void hull_trace(const Vec2 *corners, int count, Edge *edges) {
    for (int i = 0; i < count; i++) {
        Vec2 way = vec2_sub(corners[(i + 1) % count], corners[i]);
        double length = greater(vec2_length(way), 1e-40);
        edges[i] = (Edge){corners[i], {way.y / length, -way.x / length}};
    }
}

/* How far the hull reaches behind one of its edges. */
static double width_behind(Hull hull, Edge edge) {
    double width = 0;
    for (int i = 0; i < hull.count; i++)
        width = greater(width, vec2_dot(vec2_sub(edge.start, hull.edges[i].start), edge.normal));
    return width;
}

/* Sums over a fan of triangles, first from a corner and then from the centroid. */
MassData hull_mass(Hull hull) {
    Vec2 first = hull.edges[0].start, moment = {0, 0};
    double doubled = 0;
    for (int i = 1; i < hull.count - 1; i++) {
        Vec2 a = vec2_sub(hull.edges[i].start, first), b = vec2_sub(hull_end(hull, i), first);
        doubled += vec2_cross(a, b);
        moment = vec2_add(moment, vec2_scale(vec2_add(a, b), vec2_cross(a, b)));
    }
    doubled = greater(doubled, 1e-40);
    Vec2 offset = {moment.x / (3 * doubled), moment.y / (3 * doubled)};
    MassData mass = {vec2_add(first, offset), doubled / 2, 0, INFINITY, INFINITY};
    for (int i = 0; i < hull.count; i++) {
        Vec2 a = vec2_sub(hull.edges[i].start, mass.centroid);
        Vec2 b = vec2_sub(hull_end(hull, i), mass.centroid);
        mass.unit_inertia +=
            vec2_cross(a, b) * (vec2_dot(a, a) + vec2_dot(a, b) + vec2_dot(b, b)) / (6 * doubled);
        mass.min_extent = lesser(mass.min_extent, width_behind(hull, hull.edges[i]));
        mass.inner_radius = lesser(mass.inner_radius, vec2_dot(a, hull.edges[i].normal));
    }
    return mass;
}

MassData box_mass(Vec2 size) {
    double least = lesser(size.x, size.y);
    return (MassData){{0, 0}, size.x * size.y, vec2_dot(size, size) / 12, least, least / 2};
}

MassData capsule_mass(double length, double radius) {
    double middle = 2 * radius * length, ends = PI * radius * radius;
    /* The centroid of a half circle is 4r / 3π from its flat side. */
    double of_ends = radius * radius / 2 + length * (length / 4 + 4 * radius / (3 * PI));
    double of_middle = (length * length + 4 * radius * radius) / 12;
    double unit_inertia = of_ends + (of_middle - of_ends) * (middle / (middle + ends));
    return (MassData){{0, 0}, middle + ends, unit_inertia, 2 * radius, radius};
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
