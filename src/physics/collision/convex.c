#include "physics/collision/convex.h"

Separation rounded_separation(const Convex *difference, Vec2 point) {
    Aabb core = difference->core;
    Vec2 away = vec2_sub(point, aabb_nearest(core, point));
    double length = vec2_length(away);
    if (length > 0)
        return (Separation){length - difference->radius, {away.x / length, away.y / length}};

    Separation best = {core.min.y - point.y, {0, -1}};
    if (point.y - core.max.y > best.distance) best = (Separation){point.y - core.max.y, {0, 1}};
    if (core.min.x - point.x > best.distance) best = (Separation){core.min.x - point.x, {-1, 0}};
    if (point.x - core.max.x > best.distance) best = (Separation){point.x - core.max.x, {1, 0}};
    best.distance -= difference->radius;
    return best;
}

/* Works from the point of closest approach, which keeps its precision on long paths where the
 * quadratic formula loses it (Haines et al., Ray Tracing Gems, chapter 7). */
bool circle_cast(Vec2 centre, double radius, Vec2 delta, double tolerance, Impact *impact) {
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
bool rounded_cast(const Convex *difference, Vec2 delta, double tolerance, Impact *impact) {
    Aabb outer = convex_bounds(*difference), inner = aabb_grown(outer, -tolerance);
    double enter_x = -INFINITY, enter_y = -INFINITY, leave = INFINITY;
    if (!slab_clip(inner.min.x, inner.max.x, delta.x, &enter_x, &leave)) return false;
    if (!slab_clip(inner.min.y, inner.max.y, delta.y, &enter_y, &leave)) return false;
    double enter = greater(enter_x, enter_y);
    if (enter >= leave || enter >= 1 || leave <= 0) return false;

    if (difference->radius > tolerance) {
        Vec2 entry = vec2_scale(delta, greater(enter, 0)),
             corner = aabb_nearest(difference->core, entry);
        if (corner.x != entry.x && corner.y != entry.y) {
            if (vec2_length(corner) < difference->radius - tolerance) return false;
            return circle_cast(corner, difference->radius, delta, tolerance, impact);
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
    Vec2 away = vec2_sub(point, aabb_nearest(box, point));
    return vec2_dot(away, away);
}

/* A segment is nearest to a box at one of its own ends or abreast of one of the corners. */
double rounded_closest_approach(const Convex *difference, Vec2 delta) {
    Aabb core = difference->core;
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
