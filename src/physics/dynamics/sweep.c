#include "physics/dynamics/sweep.h"

#include "physics/collision/distance.h"
#include "physics/collision/hull.h"

#define ADVANCE_LIMIT 16

static inline double slop_of(const Sweep *a, const Sweep *b) {
    return slop_for(lesser(a->min_extent, b->min_extent));
}

static inline bool is_circle(const Convex *shape) {
    return !shape->hull && !vec2_differ(shape->core.min, shape->core.max);
}

/* Shapes that do not turn. A path is then one segment against their Minkowski difference. */

/* Boxes that do not collide have a contact only if one passes along a face of the other. Corner to
 * corner, either axis would catch on nothing. */
static bool pass_box_face(Aabb core, Vec2 path, double slop, double margin, Impact *plane) {
    Aabb along = aabb_swept((Aabb){{0, 0}, {0, 0}}, path);
    double above = core.min.y - along.max.y, below = along.min.y - core.max.y;
    double before = core.min.x - along.max.x, after = along.min.x - core.max.x;
    double in_y = greater(above, below), in_x = greater(before, after);
    if (lesser(in_x, in_y) > -slop || greater(in_x, in_y) < -slop) return false;
    plane->normal =
        in_y >= in_x ? (Vec2){0, above > below ? -1 : 1} : (Vec2){before > after ? -1 : 1, 0};
    plane->fraction = vec2_dot(path, plane->normal) < 0;
    return greater(in_x, in_y) < margin;
}

/* The same for hulls: the face that the path stays farthest outside of. */
static bool pass_hull_face(const Difference *difference, Vec2 path, double slop, double margin,
                           Impact *plane) {
    double best = -INFINITY;
    int face = 0;
    for (int i = 0; i < difference->count; i++) {
        Edge edge = difference->edges[i];
        double least = lesser(vec2_dot(path, edge.normal), 0) - vec2_dot(edge.start, edge.normal);
        face = least > best ? i : face;
        best = greater(best, least);
    }
    Vec2 normal = plane->normal = difference->edges[face].normal;
    Vec2 end = hull_end((Hull){difference->edges, difference->count}, face);
    double along = vec2_cross(normal, path);
    plane->fraction = vec2_dot(path, normal) < 0;
    return best >= -slop && best < margin &&
           greater(along, 0) > vec2_cross(normal, difference->edges[face].start) - slop &&
           lesser(along, 0) < vec2_cross(normal, end) + slop;
}

/* Sets the one point of a meeting whose time is known. */
static void place_on_plane(const Sweep *a, const Sweep *b, Vec2 normal, double start_gap,
                           Meeting *meeting) {
    double time = meeting->time;
    double gap = start_gap + time * vec2_dot(vec2_sub(a->path, b->path), normal);
    Convex first = convex_moved(a->shape, vec2_sub(vec2_scale(a->path, time), a->centre));
    Convex second = convex_moved(b->shape, vec2_sub(vec2_scale(b->path, time), a->centre));
    Vec2 point = is_circle(&second) && !is_circle(&first)
                     ? vec2_add(second.core.min, vec2_scale(normal, second.radius + gap))
                 : is_circle(&first) ? vec2_sub(first.core.min, vec2_scale(normal, first.radius))
                                     : convex_contact_point(first, second, normal);
    meeting->start_gap = start_gap;
    meeting->late = false;
    meeting->manifold = (Manifold){
        .normal = normal, .separation = gap, .count = 1, .points = {point}, .gaps = {gap}};
}

/* Whether a circle stays over one face of a hull, which is left in `face`; or starts off a corner
 * and cannot come within `margin`, which leaves the distance infinite. */
static bool circle_keeps_to_face(const Sweep *a, const Sweep *b, Vec2 path, double margin,
                                 Separation *face) {
    Hull hull = *b->shape.hull;
    Vec2 from = vec2_sub(a->shape.core.min, b->shape.core.min);
    double radius = a->shape.radius + b->shape.radius, nearest = INFINITY;
    bool is_outside = false;
    for (int i = 0; i < hull.count; i++) {
        Edge edge = hull.edges[i];
        Vec2 out = vec2_sub(from, edge.start);
        double height = vec2_dot(out, edge.normal), along = vec2_cross(edge.normal, out);
        nearest = lesser(nearest, vec2_dot(out, out));
        if (height <= 0) continue;
        is_outside = true;
        double width = vec2_cross(edge.normal, vec2_sub(hull_end(hull, i), edge.start));
        if (along < 0 || along > width) continue;
        along += vec2_cross(edge.normal, path);
        *face = (Separation){height - radius, edge.normal};
        return along >= 0 && along <= width;
    }
    double clear = radius + margin + fabs(path.x) + fabs(path.y);
    *face = (Separation){INFINITY, {0, 0}};
    return is_outside && nearest > clear * clear;
}

static bool meet_without_turning(const Sweep *a, const Sweep *b, double margin, Meeting *meeting) {
    Separation face;
    Vec2 path = vec2_sub(a->path, b->path);
    if (b->shape.hull && is_circle(&a->shape) && circle_keeps_to_face(a, b, path, margin, &face)) {
        if (face.distance == INFINITY) return false;
        double closing = -vec2_dot(path, face.normal);
        if (face.distance - greater(closing, 0) >= margin) return false;
        meeting->time = closing > 0 ? clamp(face.distance / closing, 0, 1) : 0;
        place_on_plane(a, b, face.normal, face.distance, meeting);
        meeting->manifold.on_face = true;
        return true;
    }
    Difference difference;
    difference_of(&difference, a->shape, b->shape);
    Separation start = difference_separation(&difference, (Vec2){0, 0});
    double slop = slop_of(a, b), tolerance = difference.box.radius > 0 ? 0 : slop;
    Impact plane = {0, start.normal};
    if (start.distance >= -tolerance && !difference_cast(&difference, path, tolerance, &plane)) {
        if (difference.box.radius > 0) {
            plane.fraction = difference_closest_approach(&difference, path);
            Separation nearest =
                difference_separation(&difference, vec2_scale(path, plane.fraction));
            if (nearest.distance >= margin) return false;
            plane.normal = nearest.normal;
        } else if (difference.count
                       ? !pass_hull_face(&difference, path, slop, margin, &plane)
                       : !pass_box_face(difference.box.core, path, slop, margin, &plane)) {
            return false;
        }
    }
    meeting->time = plane.fraction;
    place_on_plane(a, b, plane.normal, convex_distance_along(&a->shape, &b->shape, plane.normal),
                   meeting);
    meeting->manifold.on_face = difference_has_face(&difference, plane.normal);
    return true;
}

/* Shapes of which at least one turns. */

/* The shape at `time`, from `origin`. `room` is for its edges, if they must be worked out. */
static inline Outline outline_at(const Sweep *sweep, double time, Vec2 origin, Edge *room) {
    const Convex *shape = &sweep->shape;
    Vec2 gone = vec2_scale(sweep->path, time);
    double turn = sweep->turn * (time - sweep->posed);
    if (turn == 0) {
        Vec2 offset = vec2_add(vec2_sub(shape->core.min, origin), gone);
        if (shape->hull) return (Outline){*shape->hull, offset, shape->radius};
        if (is_circle(shape)) return (Outline){{room, 0}, offset, shape->radius};
        return (Outline){{room, convex_edges(shape, origin, room)}, gone, shape->radius};
    }
    int count = convex_edges(shape, sweep->centre, room);
    Vec2 rotation = rotation_at(turn), offset = vec2_add(vec2_sub(sweep->centre, origin), gone);
    if (count == 0) offset = vec2_add(offset, vec2_turned(room[0].start, rotation));
    for (int i = 0; i < count; i++)
        room[i] =
            (Edge){vec2_turned(room[i].start, rotation), vec2_turned(room[i].normal, rotation)};
    return (Outline){{room, count}, offset, shape->radius};
}

static inline void look_at(const Sweep *a, const Sweep *b, double time, Meeting *meeting) {
    Edge rooms[2][POINT_LIMIT];
    Outline first = outline_at(a, time, a->centre, rooms[0]);
    Outline second = outline_at(b, time, a->centre, rooms[1]);
    meeting->time = time;
    manifold_find(&first, &second, slop_of(a, b), &meeting->manifold);
}

/* The least gap that the solver would see, were both to keep to their paths. */
static double least_gap(const Sweep *a, const Sweep *b, const Meeting *meeting) {
    Vec2 normal = meeting->manifold.normal;
    double least = INFINITY;
    for (int i = 0; i < meeting->manifold.count; i++) {
        double change = vec2_dot(vec2_sub(a->path, b->path), normal) +
                        a->turn * vec2_cross(meeting_arm(a, a, meeting, i), normal) -
                        b->turn * vec2_cross(meeting_arm(a, b, meeting, i), normal);
        double start = meeting->manifold.gaps[i] - meeting->time * change;
        least = lesser(least, start + lesser(change, 0));
    }
    return least;
}

/* Conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems",
 * 1996): go on for as long as the two could not cross the plane that parts them, and look again. It
 * aims a little way inside, where faces have some length in common. */
static bool advance(const Sweep *a, const Sweep *b, double margin, Meeting *meeting) {
    Vec2 path = vec2_sub(a->path, b->path);
    double swing = fabs(a->turn) * a->reach + fabs(b->turn) * b->reach, slop = slop_of(a, b);
    double travel = vec2_extent(path) + swing;
    double short_way = lesser(a->min_extent, b->min_extent) * SHORT_WAY;
    double time = travel < short_way ? 1 : short_way / travel, nearest = INFINITY;
    Meeting miss;
    for (int i = 0; i < ADVANCE_LIMIT; i++) {
        look_at(a, b, time, meeting);
        meeting->late = i > 0;
        const Manifold *manifold = &meeting->manifold;
        double closing = swing - vec2_dot(path, manifold->normal), left = 1 - time;
        double room = manifold->separation, way = greater(room, 0) + 2 * slop;
        if (manifold->count && room < slop) return true;
        if (travel < short_way) return manifold->count && room < margin + travel;
        bool may_cross = way < closing * left;
        if (manifold->count && may_cross && i == ADVANCE_LIMIT - 1) return true;
        if (manifold->count && room < nearest) {
            double least = least_gap(a, b, meeting);
            if (least < 0 && room * travel < short_way * closing && !manifold->of_a &&
                manifold->on_face) {
                return true;
            }
            if (least > -4 * slop && least < margin) {
                miss = *meeting;
                nearest = room;
            }
        }
        if (!may_cross) break;
        time += way / closing;
    }
    if (nearest == INFINITY) return false;
    *meeting = miss;
    return true;
}

bool sweeps_meet(const Sweep *a, const Sweep *b, double margin, Meeting *meeting) {
    if (a->reach + b->reach == 0) return meet_without_turning(a, b, margin, meeting);
    if (!advance(a, b, margin, meeting)) return false;
    meeting->start_gap =
        b->reach > 0 ? meeting->manifold.separation
                     : convex_distance_along(&a->shape, &b->shape, meeting->manifold.normal);
    return true;
}

bool sweeps_meet_on_plane(const Sweep *a, const Sweep *b, Vec2 normal, double gap,
                          Meeting *meeting) {
    if (a->reach == 0) {
        place_on_plane(a, b, normal, gap, meeting);
        return true;
    }
    Edge rooms[2][POINT_LIMIT];
    Outline first = outline_at(a, meeting->time, a->centre, rooms[0]);
    Outline second = outline_at(b, meeting->time, a->centre, rooms[1]);
    meeting->start_gap = gap;
    manifold_on_face(&first, &second, normal, slop_of(a, b), &meeting->manifold);
    return meeting->manifold.count > 0;
}
