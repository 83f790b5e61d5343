#include "physics/shape.h"

static Vec2 nearest_in(Aabb box, Vec2 point) {
    return (Vec2){clamp(point.x, box.min.x, box.max.x), clamp(point.y, box.min.y, box.max.y)};
}

Separation shape_separation(Shape shape, Vec2 point) {
    Aabb core = shape.core;
    Vec2 away = vec2_sub(point, nearest_in(core, point));
    double length = vec2_length(away);
    if (length > 0) return (Separation){length - shape.radius, {away.x / length, away.y / length}};

    Separation best = {core.min.y - point.y, {0, -1}};
    if (point.y - core.max.y > best.distance) best = (Separation){point.y - core.max.y, {0, 1}};
    if (core.min.x - point.x > best.distance) best = (Separation){core.min.x - point.x, {-1, 0}};
    if (point.x - core.max.x > best.distance) best = (Separation){point.x - core.max.x, {1, 0}};
    best.distance -= shape.radius;
    return best;
}

bool slab_clip(double low, double high, double speed, double *enter, double *leave) {
    if (speed == 0) return low <= 0 && high >= 0 && *enter <= *leave;
    *enter = greater(*enter, (speed > 0 ? low : high) / speed);
    *leave = lesser(*leave, (speed > 0 ? high : low) / speed);
    return *enter <= *leave;
}

/* Works from the point of closest approach, which keeps its precision on long paths where the
 * quadratic formula loses it (Haines et al., Ray Tracing Gems, chapter 7). */
static bool sweep_corner(Vec2 centre, double radius, Vec2 delta, double tolerance, Impact *impact) {
    double length = vec2_length(delta), inner = radius - tolerance;
    if (length == 0) return false;
    Vec2 along = {delta.x / length, delta.y / length};
    double ahead = vec2_dot(centre, along), aside = centre.x * along.y - centre.y * along.x;
    double beyond = greater(ahead - length, 0);
    if (ahead <= 0 || aside * aside + beyond * beyond >= inner * inner) return false;

    double back = lesser(sqrt(radius * radius - aside * aside), ahead);
    Vec2 out = {-back * along.x - aside * along.y, -back * along.y + aside * along.x};
    double size = vec2_length(out);
    if (size == 0) return false;
    *impact = (Impact){(ahead - back) / length, {out.x / size, out.y / size}};
    return true;
}

/* A ray against the enclosing box, then against a corner's circle if it enters beside one
 * (Ericson, Real-Time Collision Detection, 5.5.7). */
bool shape_sweep(Shape shape, Vec2 delta, double tolerance, Impact *impact) {
    Aabb outer = shape_bounds(shape), inner = aabb_grown(outer, -tolerance);
    double enter_x = -INFINITY, enter_y = -INFINITY, leave = INFINITY;
    if (!slab_clip(inner.min.x, inner.max.x, delta.x, &enter_x, &leave)) return false;
    if (!slab_clip(inner.min.y, inner.max.y, delta.y, &enter_y, &leave)) return false;
    double enter = greater(enter_x, enter_y);
    if (enter >= leave || enter >= 1 || leave <= 0) return false;

    if (shape.radius > tolerance) {
        Vec2 entry = vec2_scale(delta, greater(enter, 0)), corner = nearest_in(shape.core, entry);
        if (corner.x != entry.x && corner.y != entry.y) {
            if (vec2_length(corner) < shape.radius - tolerance) return false;
            return sweep_corner(corner, shape.radius, delta, tolerance, impact);
        }
    }
    if (enter < 0) return false;
    if (enter_x > enter_y) {
        *impact = delta.x > 0 ? (Impact){outer.min.x / delta.x, {-1, 0}}
                              : (Impact){outer.max.x / delta.x, {1, 0}};
    } else {
        *impact = delta.y > 0 ? (Impact){outer.min.y / delta.y, {0, -1}}
                              : (Impact){outer.max.y / delta.y, {0, 1}};
    }
    impact->fraction = greater(impact->fraction, 0);
    return true;
}

static double squared_distance(Aabb box, Vec2 point) {
    Vec2 away = vec2_sub(point, nearest_in(box, point));
    return vec2_dot(away, away);
}

/* A segment is nearest to a box at one of its own ends or abreast of one of the corners. */
double shape_closest_approach(Shape shape, Vec2 delta) {
    Aabb core = shape.core;
    double span = vec2_dot(delta, delta), best = 0, least = squared_distance(core, (Vec2){0, 0});
    if (span == 0) return 0;
    for (int i = 0; i < 5; i++) {
        Vec2 corner = {i & 1 ? core.max.x : core.min.x, i & 2 ? core.max.y : core.min.y};
        double time = i == 4 ? 1 : clamp(vec2_dot(corner, delta) / span, 0, 1);
        double distance = squared_distance(core, vec2_scale(delta, time));
        if (distance < least || (distance == least && time < best)) {
            least = distance;
            best = time;
        }
    }
    return best;
}

Vec2 shapes_contact_point(Shape a, Shape b, Vec2 normal) {
    Vec2 middle = {(greater(a.core.min.x, b.core.min.x) + lesser(a.core.max.x, b.core.max.x)) / 2,
                   (greater(a.core.min.y, b.core.min.y) + lesser(a.core.max.y, b.core.max.y)) / 2};
    return vec2_sub(nearest_in(a.core, middle), vec2_scale(normal, a.radius));
}
